//! Loops, and the jumps out of them.

use gpl_abi::attribute::Attribute;
use gpl_abi::builtins::Builtin;
use gpl_abi::frame_plan::Standing;
use gpl_abi::value::Type;

use super::arrays::{Array, Storage};
use super::builder::Exits;

use super::saving::extents;
use super::{Lowered, Lowerer};
use crate::check::tree::{self, Each, Loop};
use crate::ir::{Comparison, Expression, Label, Place, Statement};
use crate::resolve::element::Element;
use crate::syntax::ast::Kind;

/// What a `for (item in ...)` goes through.
enum Collection {
    /// These are visited in place, so the item needs no local.
    DeclaredObjects(Array),
    Table(Array),
    /// A class's heirs are listed in a table that nothing else can change.
    Heirs(Array),
    Text(Expression),
}

impl Lowerer<'_> {
    /// `for (start; condition; step)` and `while (condition)`.
    pub(super) fn repeat(&mut self, repeat: &Loop) {
        self.statements(&repeat.start);
        let test = self.collect(|lowerer| lowerer.expression(&repeat.condition).ir);
        let step = self.body(&repeat.step);
        let (body, end) = self.loop_body(&repeat.body);
        self.emit_loop(test, body, step, end);
    }

    /// Runs some code with a local at each number from 0 up to a count.
    pub(super) fn count_to(
        &mut self,
        position: &Expression,
        count: Expression,
        body: Vec<Statement>,
    ) {
        self.emit(Statement::store(position.clone(), Expression::int(0)));
        let step = vec![Statement::store(position.clone(), position.clone().plus(1))];
        self.emit(Statement::Loop {
            condition: position.clone().compare(Comparison::Less, count),
            body,
            step,
        });
    }

    /// The condition comes after the statements that it takes, and `end` is the label for a `break`.
    pub(super) fn emit_loop(
        &mut self,
        (mut test, mut condition): (Vec<Statement>, Expression),
        mut body: Vec<Statement>,
        step: Vec<Statement>,
        mut end: Option<Label>,
    ) {
        // A condition that takes statements is tested at the top of the body.
        if !test.is_empty() {
            let leave = Statement::Break(*end.get_or_insert_with(|| self.function().add_label()));
            let condition = std::mem::replace(&mut condition, Expression::int(1));
            test.push(Statement::If { condition, then: Vec::new(), otherwise: vec![leave] });
            body.splice(0..0, test);
        }
        self.builder
            .code
            .extend(Statement::labelled(end, vec![Statement::Loop { condition, body, step }]));
    }

    /// Also returns the label for after the loop, if a `break` needs one.
    pub(super) fn loop_body(
        &mut self,
        body: &[tree::Statement],
    ) -> (Vec<Statement>, Option<Label>) {
        self.builder.exits.push(Exits { is_loop: true, ..Exits::default() });
        let body = self.body(body);
        let exits = self.builder.exits.pop().unwrap_or_default();
        (Statement::labelled(exits.end_of_round, body), exits.end)
    }

    /// `continue`, or else `break`.
    pub(super) fn jump(&mut self, is_continue: bool) {
        let exits = self
            .builder
            .exits
            .iter_mut()
            .rfind(|exits| exits.is_loop || !is_continue)
            .expect("a jump is in a loop or a switch");
        let label = if is_continue { &mut exits.end_of_round } else { &mut exits.end };
        let label = *label.get_or_insert_with(|| {
            self.program.functions[self.builder.function.index()].add_label()
        });
        self.emit(Statement::Break(label));
    }

    pub(super) fn each(&mut self, each: &Each) {
        let is_plain =
            each.collection.root_variable().is_some_and(|id| self.arrays.contains_key(&id))
                && !self.is_ref(each.item);
        if each.collection.ty.is_compound() && !is_plain {
            return self.each_in_path(each);
        }
        let collection = self.collection(&each.collection);
        let position = self.new_local(Type::Int);
        let (item, dimensions) = match &collection {
            Collection::DeclaredObjects(array) => {
                (array.at(position.clone()), extents(&array.dimensions))
            }
            _ => (self.new_local(each.item_type.storage()), Vec::new()),
        };
        self.mark(&position, Standing::Position { dimensions });
        self.name_local(&position, "for");
        self.bind(each.item, item.clone());
        let (mut body, end) = self.loop_body(&each.body);
        // An object that has been destroyed is passed over.
        match &collection {
            Collection::DeclaredObjects(Array { element: Element::Object(kind), .. })
                if self.may_be_destroyed(*kind) =>
            {
                body = vec![Statement::when(item.clone().is_alive(), body)]
            }
            _ if item.ty == Type::Reference => {
                body = vec![Statement::when(item.clone().resolved(), body)]
            }
            _ => {}
        }
        let (count, element) = self.elements(collection, &position, &body);
        if let Some(ir) = element {
            let element = Lowered { ty: tree::Type::Scalar(ir.ty), ir, span: each.collection.span };
            body.insert(0, Statement::store(item, self.convert(element, each.item_type)));
        }
        let condition = position.clone().compare(Comparison::Less, count);
        let step = vec![Statement::store(position.clone(), position.clone().plus(1))];
        self.emit(Statement::store(position, Expression::int(0)));
        self.builder
            .code
            .extend(Statement::labelled(end, vec![Statement::Loop { condition, body, step }]));
    }

    fn collection(&mut self, collection: &tree::Expression) -> Collection {
        match self.plain_array(collection) {
            Some(array @ Array { storage: Storage::Objects(_), .. }) => {
                Collection::DeclaredObjects(array)
            }
            Some(array) => Collection::Table(array),
            None => match self.expression(collection) {
                class if class.ty == tree::Type::OBJECT => Collection::Heirs(self.heirs(class)),
                text => Collection::Text(text.ir),
            },
        }
    }

    /// The number of rounds, and the element at a position unless it needs no copying. A loop visits the
    /// elements that there were when it began, so one whose body may change them works on a copy. The optimiser
    /// knows better what a body does, and drops most of those.
    fn elements(
        &mut self,
        collection: Collection,
        position: &Expression,
        body: &[Statement],
    ) -> (Expression, Option<Expression>) {
        let array = match collection {
            Collection::DeclaredObjects(array) => return (array.element_count(), None),
            Collection::Table(array) if may_change(&array, body) => self.snapshot(&array),
            Collection::Table(array) | Collection::Heirs(array) => array,
            Collection::Text(text) => {
                let copy = Expression::local(self.temporary(Type::String), Type::String);
                self.emit(Statement::store(copy.clone(), text));
                let character = Expression::call(Builtin::CharAt, [copy.clone(), position.clone()]);
                return (Expression::call(Builtin::TextLength, [copy]), Some(character));
            }
        };
        (array.element_count(), Some(array.at(position.clone())))
    }

    /// The objects in play that inherit from a class, as they are now.
    fn heirs(&mut self, class: Lowered) -> Array {
        let class = self.object_itself(class);
        let roster = self.function().add_local(Type::Int);
        self.function().added_since_version_1.push(roster);
        self.emit(Statement::set_local(roster, Expression::call(Builtin::Roster, [class])));
        self.snapshot(&Array::list(
            Expression::local(roster, Type::Int),
            Element::Object(Kind::OBJECT),
        ))
    }

    fn snapshot(&mut self, array: &Array) -> Array {
        let copy = self.local_table(tree::Type::from(array.element).storage(), Vec::new(), None);
        self.emit(Statement::call(Builtin::CopyTable, [copy.clone(), array.storage.number()]));
        Array::list(copy, array.element)
    }
}

fn may_change(array: &Array, body: &[Statement]) -> bool {
    let is_in_array = |place| match (place, &array.storage) {
        (Place::Element(written), Storage::Table(own)) => written == *own,
        (Place::Element(written), _) => Attribute::of_column(written).is_none(),
        _ => matches!(place, Place::Indirect | Place::Length),
    };
    let mut changes = |statement: &Statement| match statement {
        Statement::Call { .. } => true,
        Statement::Assign(target, _) if is_in_array(target.place) => true,
        _ => statement.changes_memory(),
    };
    body.iter().any(|statement| statement.any(&mut changes))
}
