//! Runs the declarations as far as they can be known before the game starts.
//!
//! What depends on `random`, a collision or a call is unknown, which is `None` here, and is checked
//! at start-up instead. A call may write anything, so what was known before it is unknown after.

use gpl_abi::attribute::{Attribute, Shape};
use gpl_abi::builtins::{Builtin, Effect};
use gpl_abi::fault::Fault;
use gpl_abi::manifest::{FunctionId, SiteId};
use gpl_abi::memory::TableId;
use gpl_abi::value::{Type, Value};
use rustc_hash::FxHashMap;

use crate::ir::operators;
use crate::ir::{Expression, Operation, Place, Statement, visit_statements};

/// A longer string counts as unknown, so that declarations that double one cannot fill memory.
const MAX_KNOWN_BYTES: usize = 1 << 12;

/// Counts the calls so far, which is all that matters about when something happened.
type Time = u32;

#[derive(Default)]
pub struct Evaluator {
    /// For the checker to take and report.
    pub faults: Vec<(SiteId, Fault)>,
    /// How many of the start-up statements have been run.
    done: usize,
    /// By place and operand. All else holds its default.
    written: FxHashMap<(Place, i32), (Option<Value>, Time)>,
    declared: FxHashMap<TableId, Time>,
    /// The first object of each declaration, its shape, and when it was made.
    groups: Vec<(i32, Shape, Time)>,
    object_count: i32,
    now: Time,
    /// Of the last call that could see the program's variables. The library's functions cannot.
    last_own_call: Time,
}

impl Evaluator {
    pub fn declare(&mut self, table: TableId) {
        self.declared.insert(table, self.now);
    }

    pub fn catch_up(&mut self, start_up: &[Statement], is_library: &dyn Fn(FunctionId) -> bool) {
        let done = std::mem::replace(&mut self.done, start_up.len());
        start_up[done..].iter().for_each(|statement| self.execute(statement, is_library));
    }

    fn execute(&mut self, statement: &Statement, is_library: &dyn Fn(FunctionId) -> bool) {
        match statement {
            Statement::Assign(target, value) => {
                let (operand, value) = (self.operand(&target.operands), self.evaluate(value));
                match operand {
                    Some(operand) => {
                        _ = self.written.insert((target.place, operand), (value, self.now))
                    }
                    None => self.now += 1,
                }
            }
            Statement::Evaluate(expression) => _ = self.evaluate(expression),
            _ => {
                statement.expressions().for_each(|expression| _ = self.evaluate(expression));
                visit_statements(std::slice::from_ref(statement), &mut |inner| {
                    self.forget(inner, is_library)
                });
            }
        }
    }

    /// Allows for a statement whose effect is not worked out.
    fn forget(&mut self, statement: &Statement, is_library: &dyn Fn(FunctionId) -> bool) {
        self.now += 1;
        match statement {
            Statement::Call { function, result, .. } => {
                result.iter().for_each(|local| _ = self.written.remove(&(Place::Local(*local), 0)));
                if !is_library(*function) {
                    self.last_own_call = self.now;
                }
            }
            Statement::Assign(target, _) => _ = self.written.remove(&(target.place, 0)),
            _ => {}
        }
    }

    pub fn evaluate(&mut self, expression: &Expression) -> Option<Value> {
        let Expression { ty, operation, operands, .. } = expression;
        match operation {
            Operation::Load(place) => {
                let operand = self.operand(operands)?;
                self.load(*place, operand, *ty)
            }
            Operation::And | Operation::Or => {
                let left = self.evaluate(&operands[0])?;
                operators::short_circuit(operation, &left)
                    .or_else(|| Some((self.evaluate(&operands[1])?.int() != 0).into()))
            }
            Operation::Select => {
                let chosen = if self.evaluate(&operands[0])?.int() != 0 { 1 } else { 2 };
                self.evaluate(&operands[chosen])
            }
            // The checker has evaluated the size already, and would report its faults twice.
            Operation::Call(Builtin::ArrayLength) => None,
            _ => {
                let values = operands.iter().map(|operand| self.evaluate(operand)).collect();
                self.apply(operation, *ty, values)
            }
        }
    }

    fn operand(&mut self, operands: &[Expression]) -> Option<i32> {
        match operands {
            [] => Some(0),
            [only] => Some(self.evaluate(only)?.int()),
            _ => None,
        }
    }

    /// The group that an object is in, with its shape and when it was made.
    fn group_of(&self, object: i32) -> Option<(i32, Shape, Time)> {
        let groups_up_to = self.groups.partition_point(|(first, ..)| *first <= object);
        Some(self.groups[groups_up_to.checked_sub(1)?])
    }

    fn shape_of(&self, object: i32) -> Option<Shape> {
        self.group_of(object).map(|(_, shape, _)| shape)
    }

    fn load(&self, place: Place, operand: i32, ty: Type) -> Option<Value> {
        let (value, since) = match (self.written.get(&(place, operand)), place.table()) {
            (Some(written), _) => written.clone(),
            (None, Some(table)) if let Some(attribute) = Attribute::of_column(table) => {
                let (_, shape, made) = self.group_of(operand)?;
                (Some(attribute.default(shape)), made)
            }
            (None, table) => (Some(ty.zero()), *self.declared.get(&table?)?),
        };
        let last_danger = match place {
            Place::Local(_) => 0,
            Place::Global(_) => self.last_own_call,
            _ => self.now,
        };
        value.filter(|_| since >= last_danger)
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
            (Operation::Call(builtin), arguments) if builtin.signature().effect != Effect::Pure => {
                self.call(*builtin, arguments)
            }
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

    fn call(&mut self, builtin: Builtin, arguments: &[Option<Value>]) -> Option<Value> {
        match (builtin, arguments) {
            (Builtin::RandomInt | Builtin::RandomDouble, [Some(range), Some(site)])
                if (range.double() as i32) < 1 =>
            {
                self.faults.push((SiteId(site.int() as u32), Fault::BadRandomRange(range.clone())));
            }
            (Builtin::CreateObjects | Builtin::CreatePlaceholder, [Some(shape), _, count]) => {
                let first = self.object_count + 1;
                self.groups.push((first, Shape::ALL[shape.int() as usize], self.now));
                // An array of unknown length counts as one object, since no index into it is known.
                self.object_count += count.as_ref().map_or(1, Value::int);
                return Some(Value::Int(first));
            }
            (Builtin::CreateNamedObjects, [Some(count)]) => self.object_count += count.int(),
            (Builtin::Allocate, [Some(table), length, _]) => {
                self.written.insert((Place::Length, table.int()), (length.clone(), self.now));
            }
            // It changes only sizes, and those of a line not at all.
            (Builtin::Measure, [Some(object)])
                if self.shape_of(object.int()) == Some(Shape::Line) => {}
            _ if builtin.signature().effect == Effect::Memory => self.now += 1,
            _ => {}
        }
        None
    }
}
