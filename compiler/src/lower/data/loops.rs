//! `for (item in collection)`, where that is a dictionary, or a list that has to be reached through a path.

use gpl_abi::value::Type;

use super::dictionaries::mark;
use super::{Access, Path};
use crate::check::tree::{self, Each};
use crate::ir::{Comparison, Expression, Operation, Statement};
use crate::lower::{Lowered, Lowerer};
use crate::resolve::definitions::DefinitionId;
use crate::resolve::element::Element;
use crate::source::Span;

impl Lowerer<'_> {
    pub(in crate::lower) fn each_in_path(&mut self, each: &Each) {
        let span = each.collection.span;
        // A grid is gone through as the one list that it is.
        let mut path = self.path_to(&each.collection).flattened();
        self.pin(&path);
        let threat = self.threat_to(&each.collection, &each.body);
        // The tables that a path has led to are good only until something can free them.
        let is_unsteady = threat.is_open && path.variable().is_none();
        match path.element {
            Element::Dictionary(_) => {
                self.each_entry(each, path, threat.may_change || threat.is_open)
            }
            _ if self.is_ref(each.item)
                && (threat.may_resize || is_unsteady || path.may_end_in_default()) =>
            {
                self.freeze(&mut path);
                let length = self.length_of(&path, span);
                let at_first = self.frozen(length);
                self.each_element(each, &path, Some(at_first));
            }
            _ if !self.is_ref(each.item) && (threat.may_change || is_unsteady) => {
                let value = self.read(&path, span);
                let copy = Path::of(self.copy_of(value, path.element), path.element, &path.name);
                self.pin(&copy);
                self.each_element(each, &copy, None);
            }
            _ => {
                let list = self.followed(path, span);
                self.each_element(each, &list, None);
            }
        }
    }

    /// A path that starts where this one ends.
    fn followed(&mut self, path: Path, span: Span) -> Path {
        match path.variable() {
            Some(_) => path,
            None => Path::of(self.tables(&path, span, Access::Read), path.element, &path.name),
        }
    }

    /// A list that may change is gone through no further than it reached at first.
    fn each_element(&mut self, each: &Each, list: &Path, at_first: Option<Expression>) {
        let span = each.collection.span;
        let position = self.new_position();
        let test = |lowerer: &mut Self| {
            let is_within = |limit| position.clone().compare(Comparison::Less, limit);
            let is_there = is_within(lowerer.length_of(list, span));
            at_first
                .into_iter()
                .map(is_within)
                .fold(is_there, |both, other| both.combine(Operation::And, other))
        };
        let test = self.collect(test);
        let element = list.clone().index(vec![position.clone()]);
        let (prologue, is_wanted) =
            self.collect(|lowerer| lowerer.bind_item(each.item, each.item_type, element, span));
        self.counted_loop(position, test, prologue, is_wanted, &each.body);
    }

    fn each_entry(&mut self, each: &Each, mut dictionary: Path, needs_copy: bool) {
        let span = each.collection.span;
        self.freeze(&mut dictionary);
        let whole = self.followed(dictionary.clone(), span);
        let tables = whole.variable().expect("it has been followed").clone();
        let is_ref = each.value.is_some_and(|value| self.is_ref(value));
        let wanted = if each.value.is_some() && !is_ref { 2 } else { 1 };
        let mut lists: Vec<_> = (0..wanted).map(|side| self.part_of(whole.clone(), side)).collect();
        if needs_copy {
            lists = lists.iter().map(|list| self.without_removed(list, &tables, span)).collect();
        }
        let position = self.new_position();
        let test = self.collect(|lowerer| {
            position.clone().compare(Comparison::Less, lowerer.length_of(&lists[0], span))
        });
        let bind = |lowerer: &mut Self| {
            let mut elements = lists.iter().map(|list| list.clone().index(vec![position.clone()]));
            let key = elements.next().expect("there are keys");
            let is_wanted = lowerer.bind_item(each.item, each.item_type, key.clone(), span);
            if let Some(id) = each.value {
                let value = elements.next().unwrap_or_else(|| {
                    let key = lowerer.read(&key, span);
                    let key = lowerer.copy_of(key, dictionary.element.parts()[0]);
                    dictionary.key(key)
                });
                lowerer.bind_item(id, each.value_type, value, span);
            }
            is_wanted
        };
        let (prologue, is_alive) = self.collect(bind);
        let is_kept = (!needs_copy).then(|| is_kept(&tables, &position));
        let is_wanted = is_kept
            .into_iter()
            .chain(is_alive)
            .reduce(|one, other| one.combine(Operation::And, other));
        self.counted_loop(position, test, prologue, is_wanted, &each.body);
    }

    /// A copy of a dictionary's keys or values.
    fn without_removed(&mut self, list: &Path, tables: &[Expression], span: Span) -> Path {
        let copy = self.local_holder(list.element, &[]);
        let target = self.certain_list(copy.clone(), list.element.parts()[0], span);
        let position = self.new_local(Type::Int);
        let (push, ()) = self.collect(|lowerer| {
            let element = lowerer.read(&list.clone().index(vec![position.clone()]), span);
            lowerer.push(&target, element);
        });
        let count = self.length_of(list, span);
        self.count_to(&position, count, vec![Statement::when(is_kept(tables, &position), push)]);
        Path::of(copy, list.element, &list.name)
    }

    fn new_position(&mut self) -> Expression {
        let position = self.new_local(Type::Int);
        self.name_local(&position, "for");
        position
    }

    /// A single value is copied into a local, and anything else is read where it lies. Returns the condition
    /// that it is not a destroyed object, if it may be.
    fn bind_item(
        &mut self,
        id: DefinitionId,
        ty: tree::Type,
        element: Path,
        span: Span,
    ) -> Option<Expression> {
        let mut item = element;
        if !self.is_ref(id) && item.element.is_single() {
            let value =
                Lowered { ir: self.read(&item, span).remove(0), ty: item.element.into(), span };
            let value = self.convert(value, ty);
            let own = ty.element().expect("it is a value");
            item = Path::of(self.local_holder(own, &[]), own, self.names.definition(id).name.text);
            self.write(&item, vec![value], span);
        }
        let is_alive = matches!(item.element, Element::Object(_))
            .then(|| self.read(&item, span).remove(0).resolved());
        self.bind_path(id, item);
        is_alive
    }

    /// `test` is the condition, after the statements that it takes.
    fn counted_loop(
        &mut self,
        position: Expression,
        test: (Vec<Statement>, Expression),
        mut round: Vec<Statement>,
        is_wanted: Option<Expression>,
        body: &[tree::Statement],
    ) {
        let (body, end) = self.loop_body(body);
        match is_wanted {
            Some(condition) => round.push(Statement::when(condition, body)),
            None => round.extend(body),
        }
        self.emit(Statement::store(position.clone(), Expression::int(0)));
        self.emit_loop(
            test,
            round,
            vec![Statement::store(position.clone(), position.plus(1))],
            end,
        );
    }
}

fn is_kept(tables: &[Expression], position: &Expression) -> Expression {
    mark(tables, position.clone().plus(1)).compare(Comparison::Equal, Expression::int(0))
}
