//! What the globals hold after the declarations so far.
//!
//! A call may write anything, so what was known before it is unknown after it.

use gpl_abi::attribute::{Attribute, Shape};
use gpl_abi::builtins::{Builtin, Effect};
use gpl_abi::fault::Fault;
use gpl_abi::memory::TableId;
use gpl_abi::value::Value;
use rustc_hash::FxHashMap;

use crate::check::tree::Expression;
use crate::check::types::{Scalar, Type};
use crate::ir::{self, Operation, Place, Statement, operators};
use crate::resolve::definitions::DefinitionId;
use crate::resolve::fields::Field;
use crate::semantics::attributes;
use crate::source::Span;

/// It counts the calls so far, which is all that matters about when something happened.
type Time = u32;

#[derive(Default)]
pub struct Evaluator {
    /// What has been written, and when. An element or an attribute that is not here has its default.
    cells: FxHashMap<Cell, (Option<Value>, Time)>,
    /// The number of the first object of each declaration that makes some.
    objects: FxHashMap<DefinitionId, i32>,
    /// The same numbers in order, each with the shape and when the objects were made.
    groups: Vec<(i32, Shape, Time)>,
    object_count: i32,
    now: Time,
    /// The time of the last call that could change the program's variables.
    last_own_call: Time,
    failures: Vec<Failure>,
    /// Where the last failure began, even if it has been taken since.
    last_failure: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Cell {
    Variable(DefinitionId),
    Length(DefinitionId),
    Element(DefinitionId, i32),
    Field(i32, TableId),
}

/// Something that has gone wrong in a declaration, for the checker to report.
pub struct Failure {
    pub fault: Fault,
    /// The name of the array that it concerns, if any.
    pub array: String,
    pub span: Span,
    pub is_follow_on: bool,
}

impl Evaluator {
    pub fn declare_variable(&mut self, id: DefinitionId, value: Option<Value>) {
        self.set(Cell::Variable(id), value);
    }

    pub fn declare_array(&mut self, id: DefinitionId, length: Option<i32>) {
        self.set(Cell::Length(id), length.map(Value::Int));
    }

    /// An array of unknown length counts as one object, since no index into it is known.
    pub fn declare_objects(&mut self, id: DefinitionId, shape: Shape, count: Option<i32>) {
        self.objects.insert(id, self.object_count + 1);
        self.groups.push((self.object_count + 1, shape, self.now));
        self.object_count += count.unwrap_or(1);
        // An `object` has existed from the very start, so an earlier call may have changed it.
        if shape == Shape::Object {
            self.allow_for_changed_tables();
        }
    }

    pub fn set_element(&mut self, array: DefinitionId, position: i32, value: Option<Value>) {
        self.set(Cell::Element(array, position), value);
    }

    /// Gives a declared object's field a value, with all that this entails.
    pub fn set_field(
        &mut self,
        id: DefinitionId,
        field: Field,
        column: TableId,
        value: Option<Value>,
    ) {
        let object = self.objects[&id];
        let attribute = match field {
            Field::Member(_) => return self.set(Cell::Field(object, column), value),
            Field::Attribute(Attribute::Class) | Field::Position => {
                return self.allow_for_any_change();
            }
            Field::Attribute(attribute) => attribute,
        };
        let unknown = || ir::Expression::local(ir::LocalId(0), attribute.info().ty);
        let value = value.map_or_else(unknown, ir::Expression::constant);
        let (shape, _) = self.group_of(object);
        for statement in
            attributes::write(shape, attribute, &ir::Expression::int(object), value, None)
        {
            self.execute(&statement, object, shape);
        }
    }

    /// Runs one statement of a write to an attribute. Those name no object but the one that is written.
    fn execute(&mut self, statement: &Statement, object: i32, shape: Shape) {
        match (statement, statement.builtin()) {
            (Statement::Assign(target, value), _) if let Place::Element(column) = target.place => {
                self.set(Cell::Field(object, column), self.run(value, object))
            }
            // Measuring changes only sizes, and those of a line not at all.
            (_, Some(Builtin::Measure)) if shape == Shape::Line => {}
            (Statement::Evaluate(_), builtin)
                if builtin.is_none_or(|builtin| builtin.signature().effect != Effect::Memory) => {}
            _ => self.allow_for_changed_tables(),
        }
    }

    fn run(&self, code: &ir::Expression, object: i32) -> Option<Value> {
        match code.operation {
            Operation::Load(Place::Element(column)) => self.field(object, column),
            _ => operators::on_constants(
                &code.operation,
                code.operands
                    .iter()
                    .map(|operand| self.run(operand, object))
                    .collect::<Option<_>>()?,
            ),
        }
    }

    pub fn allow_for_changed_tables(&mut self) {
        self.now += 1;
    }

    pub fn allow_for_any_change(&mut self) {
        self.now += 1;
        self.last_own_call = self.now;
    }

    fn set(&mut self, cell: Cell, value: Option<Value>) {
        self.cells.insert(cell, (value, self.now));
    }

    pub(super) fn object(&self, id: DefinitionId) -> Option<i32> {
        self.objects.get(&id).copied()
    }

    pub(super) fn variable(&self, id: DefinitionId) -> Option<Value> {
        let (value, since) = self.cells.get(&Cell::Variable(id))?;
        value.clone().filter(|_| *since >= self.last_own_call)
    }

    pub(super) fn length(&self, list: DefinitionId) -> Option<i32> {
        self.load(Cell::Length(list), || None).map(|length| length.int())
    }

    pub(super) fn element(&self, array: DefinitionId, position: i32, ty: Scalar) -> Option<Value> {
        self.load(Cell::Element(array, position), || {
            Some((ty.zero(), self.cells.get(&Cell::Length(array))?.1))
        })
    }

    pub(super) fn field(&self, object: i32, column: TableId) -> Option<Value> {
        let (shape, made) = self.group_of(object);
        self.load(Cell::Field(object, column), || {
            Some((Attribute::of_column(column)?.default(shape), made))
        })
    }

    fn load(&self, cell: Cell, default: impl FnOnce() -> Option<(Value, Time)>) -> Option<Value> {
        let (value, since) = self
            .cells
            .get(&cell)
            .cloned()
            .or_else(|| default().map(|(value, since)| (Some(value), since)))?;
        value.filter(|_| since == self.now)
    }

    fn group_of(&self, object: i32) -> (Shape, Time) {
        let (_, shape, made) =
            self.groups[self.groups.partition_point(|(first, ..)| *first <= object) - 1];
        (shape, made)
    }

    pub(super) fn fail(&mut self, fault: Fault, array: &str, place: &Expression) {
        let is_follow_on = self.follows_a_mistake(place);
        self.failures.push(Failure {
            fault,
            array: array.into(),
            span: place.bare_span,
            is_follow_on,
        });
        self.last_failure = Some(place.bare_span.start);
    }

    /// The 0 that stands for an earlier mistake is a bad divisor, size and range.
    pub fn follows_a_mistake(&self, value: &Expression) -> bool {
        self.last_failure.is_some_and(|start| value.span.range().contains(&(start as usize)))
            || value.any(&|part| part.ty == Type::Invalid)
    }

    pub fn take_failures(&mut self) -> Vec<Failure> {
        std::mem::take(&mut self.failures)
    }
}
