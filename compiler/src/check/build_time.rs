//! Runs the declarations as far as they can be known before the game starts.
//!
//! What depends on `random` or on a collision is unknown, which is `None` here, and is checked at
//! start-up instead.

use gpl_runtime::attribute::{Attribute, Shape};
use gpl_runtime::builtins::Builtin;
use gpl_runtime::fault::Fault;
use gpl_runtime::manifest::SiteId;
use gpl_runtime::memory::TableId;
use gpl_runtime::value::{Type, Value};
use rustc_hash::FxHashMap;

use crate::interp::operators;
use crate::ir::{Expression, Operation, Place, Statement};

/// A longer string counts as unknown, so that declarations that double one cannot fill memory.
const MAX_KNOWN_BYTES: usize = 1 << 12;

#[derive(Default)]
pub struct Evaluator {
    /// For the checker to take and report.
    pub faults: Vec<(SiteId, Fault)>,
    /// By table and index. All else holds its default.
    written: FxHashMap<(TableId, i32), Option<Value>>,
    /// The first object of each declaration, and its shape.
    groups: Vec<(i32, Shape)>,
    object_count: i32,
}

impl Evaluator {
    pub fn execute(&mut self, statement: &Statement) {
        match statement {
            Statement::Assign(target, value) => {
                let index =
                    self.index(target.index.as_ref()).expect("a declaration knows its own object");
                let value = self.evaluate(value);
                self.written.insert(
                    (target.place.table().expect("declarations have no locals"), index),
                    value,
                );
            }
            Statement::Evaluate(expression) => _ = self.evaluate(expression),
            _ => unreachable!("declarations have no control flow"),
        }
    }

    pub fn evaluate(&mut self, expression: &Expression) -> Option<Value> {
        let Expression { ty, operation, operands } = expression;
        match operation {
            Operation::Load(place) => {
                let index = self.index(operands.first())?;
                self.load(*place, index, *ty)
            }
            Operation::And | Operation::Or => {
                let left = self.evaluate(&operands[0])?;
                operators::short_circuit(operation, &left)
                    .or_else(|| Some((self.evaluate(&operands[1])?.int() != 0).into()))
            }
            _ => {
                let values = operands.iter().map(|operand| self.evaluate(operand)).collect();
                self.apply(operation, *ty, values)
            }
        }
    }

    fn index(&mut self, index: Option<&Expression>) -> Option<i32> {
        index.map_or(Some(0), |index| Some(self.evaluate(index)?.int()))
    }

    fn load(&self, place: Place, index: i32, ty: Type) -> Option<Value> {
        let table = place.table().expect("declarations have no locals");
        if let Some(value) = self.written.get(&(table, index)) {
            return value.clone();
        }
        let shape = || self.groups[self.groups.partition_point(|(first, _)| *first <= index) - 1].1;
        Some(Attribute::of_column(table).map_or(ty.zero(), |attribute| attribute.default(shape())))
    }

    fn apply(
        &mut self,
        operation: &Operation,
        ty: Type,
        operands: Vec<Option<Value>>,
    ) -> Option<Value> {
        match (operation, &operands[..]) {
            // Unlike a running game, the checker objects to a double divided by zero too.
            (Operation::Divide(site), [_, Some(divisor)]) if divisor.double() == 0.0 => {
                self.faults.push((*site, Fault::DivisionByZero));
                Some(ty.zero())
            }
            (Operation::Remainder(site), [_, Some(Value::Int(0))]) => {
                self.faults.push((*site, Fault::RemainderByZero));
                Some(ty.zero())
            }
            (
                Operation::Call(Builtin::RandomInt | Builtin::RandomDouble),
                [Some(range), Some(site)],
            ) => {
                if (range.double() as i32) < 1 {
                    self.faults
                        .push((SiteId(site.int() as u32), Fault::BadRandomRange(range.clone())));
                }
                None
            }
            (
                Operation::Call(Builtin::CreateObjects | Builtin::CreatePlaceholder),
                [Some(shape), count @ ..],
            ) => Some(
                self.create(Shape::ALL[shape.int() as usize], count.first().cloned().flatten()),
            ),
            _ => {
                let mut operands: Vec<_> = operands.into_iter().collect::<Option<_>>()?;
                let value = operators::apply(operation, &mut operands, |site, fault| {
                    self.faults.push((site, fault))
                });
                value.filter(
                    |value| !matches!(value, Value::String(text) if text.len() > MAX_KNOWN_BYTES),
                )
            }
        }
    }

    /// An array of unknown length counts as one object, since no index into it is ever known.
    fn create(&mut self, shape: Shape, count: Option<Value>) -> Value {
        let first = self.object_count;
        self.groups.push((first, shape));
        self.object_count += count.map_or(1, |count| count.int());
        Value::Int(first)
    }
}
