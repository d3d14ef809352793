//! The functions that are part of the language, most of which work on lists of any type.
//!
//! A list of structs has a table for each leaf, and what is done to one is done to them all.

use gpl_abi::builtins::Builtin;
use gpl_abi::data::Leaf;
use gpl_abi::manifest::SiteId;
use gpl_abi::value::Type;

use super::Lowerer;
use super::arguments::Argument;
use super::arrays::Array;
use super::data::{Access, Parts, Path};
use super::expressions::reference_to;
use crate::check::tree::{self, Call};
use crate::ir::{Comparison, Expression, Operation, Place, Statement};
use crate::resolve::Intrinsic;
use crate::resolve::definitions::{DefinitionId, Growth};
use crate::resolve::element::Element;
use crate::semantics::operators::compare;
use crate::source::Span;

/// A list that is being changed.
pub struct List {
    tables: Parts,
    element: Element,
    /// The leaves of each element.
    leaves: Vec<Leaf>,
    /// A parameter may turn out to be an array of a fixed size.
    is_certain: bool,
    site: SiteId,
}

impl Lowerer<'_> {
    /// Returns the result, if there is one.
    pub(super) fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        call: &Call,
        mut given: Vec<Argument>,
    ) -> Option<Parts> {
        let first = given.remove(0);
        let span = call.span;
        let result = match (intrinsic, first) {
            (Intrinsic::Hash | Intrinsic::IsSameKey, key) => {
                let element = call.arguments[0].ty.element().expect("a key is a value");
                let key = self.parts_of(key, element, span);
                match given.pop().map(|other| self.parts_of(other, element, span)) {
                    Some(other) => self.is_same_key(key, other),
                    None => self.hash(key),
                }
            }
            (_, Argument::Path(path @ Path { element: Element::Dictionary(_), .. })) => {
                self.dictionary_operation(intrinsic, &path, given.pop(), span)?
            }
            (Intrinsic::Length, Argument::Array(array)) => array.dimensions[0].clone(),
            (Intrinsic::Length, Argument::Path(list)) => self.length_of(&list, span),
            (Intrinsic::Length, text) => {
                Expression::call(Builtin::TextLength, [text.into_value().ir])
            }
            (Intrinsic::IndexOf, list) => {
                let (elements, wanted) = self.prepare_search(list, given.remove(0), span);
                self.index_of(&elements, wanted, span)
            }
            (Intrinsic::Assert, condition) => {
                self.assertion(condition.into_value(), given.pop().map(Argument::into_value), span);
                return None;
            }
            (Intrinsic::Destroy, object) => {
                self.emit(Statement::call(
                    Builtin::Destroy,
                    [reference_to(object.into_value().ir).resolved()],
                ));
                return None;
            }
            (_, list) => return self.change_list(intrinsic, call, list, given),
        };
        Some(vec![result])
    }

    pub(super) fn certain_list(&mut self, tables: Parts, element: Element, span: Span) -> List {
        List {
            tables,
            element,
            leaves: self.leaves(element),
            is_certain: true,
            site: self.site(span, ""),
        }
    }

    fn change_list(
        &mut self,
        intrinsic: Intrinsic,
        call: &Call,
        list: Argument,
        mut given: Vec<Argument>,
    ) -> Option<Parts> {
        let tree::Type::Array(form) = call.arguments[0].ty else {
            unreachable!("the first argument is the list")
        };
        let span = call.span;
        let is_by_index = match call.arguments.get(1).map(|which| which.ty) {
            Some(which) if intrinsic == Intrinsic::Remove => {
                which == tree::Type::INT || which.is_enum() && which != form.element.into()
            }
            _ => intrinsic == Intrinsic::Insert,
        };
        let mut index = is_by_index.then(|| given.remove(0).into_value().ir);
        if intrinsic == Intrinsic::Insert || !matches!(list, Argument::Array(_)) {
            index = index.map(|index| self.keep(index));
        }
        let value = given.pop().map(|value| self.new_element(value, form.element, span));
        let (tables, name) = match list {
            Argument::Path(path) => (self.tables(&path, span, Access::Write), path.name),
            Argument::Array(array) => {
                let id = call.arguments[0].root_variable().expect("an array is a variable");
                (vec![array.storage.number()], self.names.definition(id).name.text.into())
            }
            _ => unreachable!("a list is the caller's own"),
        };
        let is_certain = form.growth == Growth::List
            && !call.arguments[0].root_variable().is_some_and(|id| self.may_be_fixed(id));
        let list = List {
            tables,
            element: form.element,
            leaves: self.leaves(form.element),
            is_certain,
            site: self.site(span, &name),
        };
        match (intrinsic, index, value) {
            (Intrinsic::Push, _, Some(value)) => self.push_kept(&list, value),
            (Intrinsic::Insert, Some(index), Some(value)) => self.insert(&list, index, value),
            (Intrinsic::Remove, Some(index), _) => self.builder.code.extend(list.remove_at(&index)),
            (Intrinsic::Remove, _, Some(value)) => self.remove_value(&list, value, span),
            (Intrinsic::Pop, ..) => return Some(self.pop(&list)),
            _ => self
                .builder
                .code
                .extend(list.each(|table, site| Statement::call(Builtin::Clear, [table, site]))),
        }
        None
    }

    /// Whether a variable whose type is that of a list may still be given an array.
    fn may_be_fixed(&self, id: DefinitionId) -> bool {
        self.heading(self.builder.routine)
            .parameters
            .iter()
            .any(|parameter| parameter.id == Some(id))
    }

    /// Evaluates a new element before the list moves, as it may be one of the list's own.
    fn new_element(&mut self, value: Argument, element: Element, span: Span) -> Parts {
        self.parts_of(value, element, span).into_iter().map(|part| self.keep(part)).collect()
    }

    pub(super) fn push(&mut self, list: &List, value: Parts) {
        let value = self.new_element(Argument::Parts(value), list.element, Span::default());
        self.push_kept(list, value);
    }

    /// The runtime is called only when the list is full.
    fn push_kept(&mut self, list: &List, value: Parts) {
        let end = self.keep(list.length());
        let lengthen =
            list.each(|table, _| Statement::store(Expression::length(table), end.clone().plus(1)));
        let append = lengthen.into_iter().chain(self.put(list, &end, value)).collect();
        self.with_room(list, &end, append);
    }

    /// No table gets longer unless all of them can.
    fn with_room(&mut self, list: &List, length: &Expression, code: Vec<Statement>) {
        let done = self.function().add_label();
        let make_room = list.each(|table, _| {
            let capacity =
                Expression::new(Type::Int, Operation::Load(Place::Capacity), [table.clone()]);
            let is_full = length.clone().compare(Comparison::Equal, capacity);
            let grow = Statement::call(Builtin::Grow, [table, list.site.into()]);
            Statement::when(
                is_full.clone(),
                [grow, Statement::when(is_full, [Statement::Break(done)])],
            )
        });
        self.emit(Statement::Labelled(done, [make_room, code].concat()));
    }

    /// Writes the element at a position that is known to be in range.
    fn put(&self, list: &List, position: &Expression, value: Parts) -> Vec<Statement> {
        let put = |((table, leaf), part): ((&Expression, &Leaf), Expression)| match leaf.is_list() {
            true => Statement::call(
                Builtin::PutList,
                [table.clone(), position.clone(), part.clone(), self.may_move(&part)],
            ),
            false => Statement::store(
                Expression::element(leaf.ty, table.clone(), position.clone()),
                part,
            ),
        };
        list.tables.iter().zip(&list.leaves).zip(value).map(put).collect()
    }

    fn insert(&mut self, list: &List, index: Expression, value: Parts) {
        let has_room = Expression::local(self.temporary(Type::Int), Type::Int);
        let open = |table, site| {
            Statement::store(
                has_room.clone(),
                Expression::call(Builtin::Insert, [table, index.clone(), site]),
            )
        };
        let mut code = list.each(open);
        code.push(Statement::when(has_room, self.put(list, &index, value)));
        if list.tables.len() == 1 {
            return self.builder.code.extend(code);
        }
        let length = self.keep(list.length());
        self.with_room(list, &length, code);
    }

    /// The runtime is called only if there may be something to report, or a list to free.
    fn pop(&mut self, list: &List) -> Parts {
        let last = self.keep(list.length().plus(-1));
        let element = list.at(&last);
        let value = match list.element.is_single() {
            true => vec![Expression::local(self.temporary(element[0].ty), element[0].ty)],
            false => self.temporary_holder(list.element),
        };
        let (mut then, ()) =
            self.collect(|lowerer| lowerer.copy_parts(&value, element.clone(), list.element));
        if list.is_certain && list.leaves.iter().all(|leaf| !leaf.is_list()) {
            then.extend(
                element.into_iter().map(|part| {
                    Statement::store(part.clone(), Expression::constant(part.ty.zero()))
                }),
            );
            then.extend(
                list.each(|table, _| Statement::store(Expression::length(table), last.clone())),
            );
        } else {
            then.extend(list.remove_at(&last));
        }
        let default = self.default_parts(list.element);
        let (mut otherwise, ()) =
            self.collect(|lowerer| lowerer.copy_parts(&value, default, list.element));
        otherwise.push(Statement::call(
            Builtin::BadPosition,
            [last.clone(), Expression::int(0), list.site.into()],
        ));
        self.emit(Statement::If {
            condition: last.compare(Comparison::GreaterOrEqual, Expression::int(0)),
            then,
            otherwise,
        });
        value
    }

    /// The element need not be there.
    fn remove_value(&mut self, list: &List, value: Parts, span: Span) {
        let elements = match list.element.is_plain() {
            true => Elements::Plain(Array::list(list.tables[0].clone(), list.element)),
            false => Elements::Other(Path::of(list.tables.clone(), list.element.listed(), "")),
        };
        let index = self.index_of(&elements, value, span);
        self.emit(Statement::when(
            index.clone().compare(Comparison::GreaterOrEqual, Expression::int(0)),
            list.remove_at(&index),
        ));
    }

    fn prepare_search(
        &mut self,
        list: Argument,
        wanted: Argument,
        span: Span,
    ) -> (Elements, Parts) {
        match list {
            Argument::Array(array) => {
                let wanted = self.new_element(wanted, array.element, span);
                (Elements::Plain(array), wanted)
            }
            Argument::Path(path) => {
                let wanted = self.new_element(wanted, path.element.parts()[0], span);
                (
                    Elements::Other(Path::of(
                        self.tables(&path, span, Access::Read),
                        path.element,
                        "",
                    )),
                    wanted,
                )
            }
            _ => unreachable!("a list is the caller's own"),
        }
    }

    fn index_of(&mut self, elements: &Elements, wanted: Parts, span: Span) -> Expression {
        let index = Expression::local(self.temporary(Type::Int), Type::Int);
        let found = self.function().add_label();
        // It is compared again and again, so none of it can be moved.
        self.pin(&Path::of(wanted.clone(), Element::INT, ""));
        let (mut body, (count, is_match)) = self.collect(|lowerer| match elements {
            Elements::Plain(array) => {
                (array.element_count(), is_same(array.at(index.clone()), wanted[0].clone()))
            }
            Elements::Other(list) => {
                let element = lowerer.read(&list.clone().index(vec![index.clone()]), span);
                (
                    lowerer.length_of(list, span),
                    lowerer.are_equal(element, wanted, list.element.parts()[0]),
                )
            }
        });
        body.push(Statement::when(is_match, [Statement::Break(found)]));
        let (mut search, ()) = self.collect(|lowerer| lowerer.count_to(&index, count, body));
        search.push(Statement::store(index.clone(), Expression::int(-1)));
        self.emit(Statement::Labelled(found, search));
        index
    }
}

/// What is being searched.
enum Elements {
    Plain(Array),
    Other(Path),
}

impl List {
    fn length(&self) -> Expression {
        Expression::length(self.tables[0].clone())
    }

    /// The parts of the element at a position that is known to be in range.
    fn at(&self, position: &Expression) -> Parts {
        let load = |(table, leaf): (&Expression, &Leaf)| {
            Expression::element(leaf.storage(), table.clone(), position.clone())
        };
        self.tables.iter().zip(&self.leaves).map(load).collect()
    }

    /// A statement for each table. They all go wrong alike, so only the first has a site that reports.
    fn each(&self, statement: impl Fn(Expression, Expression) -> Statement) -> Vec<Statement> {
        let sites = [self.site].into_iter().chain(std::iter::repeat(SiteId::SILENT));
        self.tables
            .iter()
            .zip(sites)
            .map(|(table, site)| statement(table.clone(), site.into()))
            .collect()
    }

    fn remove_at(&self, index: &Expression) -> Vec<Statement> {
        self.each(|table, site| Statement::call(Builtin::Remove, [table, index.clone(), site]))
    }
}

/// All references to objects that are gone are equal, although their bits differ.
fn is_same(element: Expression, wanted: Expression) -> Expression {
    if wanted.ty != Type::Reference {
        return compare(element, Comparison::Equal, wanted);
    }
    let element = reference_to(element);
    let is_none =
        |reference: Expression| reference.resolved().compare(Comparison::Equal, Expression::int(0));
    let is_equal = element.clone().compare(Comparison::Equal, wanted.clone());
    is_equal.combine(Operation::Or, is_none(wanted).combine(Operation::And, is_none(element)))
}
