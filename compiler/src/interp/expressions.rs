//! Evaluates expressions, and reads and writes places.

use gpl_abi::memory::TableId;
use gpl_abi::value::Value;
use gpl_runtime::builtins;
use gpl_runtime::memory::collision::Boxes;
use gpl_runtime::world::World;

use super::Interpreter;
use crate::ir::operators;
use crate::ir::{Destination, Expression, LocalId, Operation, Place};

/// A place whose operands have been evaluated.
#[derive(Clone, Copy)]
enum Location {
    Local(LocalId),
    Element(TableId, usize),
    Length(TableId),
    Capacity(TableId),
}

impl Interpreter<'_> {
    pub(super) fn assign(&mut self, world: &mut World, target: &Destination, value: &Expression) {
        let location = self.locate(world, target.place, &target.operands);
        let value = if let Operation::Join(_) = value.operation {
            // The target lets go of its string first, or appending to it would copy it every time.
            let base = self.push_operands(world, value);
            self.store(world, location, value.ty.zero());
            self.apply(world, &value.operation, base)
        } else {
            self.evaluate(world, value)
        };
        self.store(world, location, value);
    }

    fn locate(&mut self, world: &mut World, place: Place, operands: &[Expression]) -> Location {
        let mut operand = |position: usize| self.evaluate(world, &operands[position]).int() as u32;
        match place {
            Place::Local(local) => Location::Local(local),
            Place::Global(table) => Location::Element(table, 0),
            Place::Element(table) => Location::Element(table, operand(0) as usize),
            Place::Indirect => Location::Element(TableId(operand(0)), operand(1) as usize),
            Place::Length => Location::Length(TableId(operand(0))),
            Place::Capacity => Location::Capacity(TableId(operand(0))),
        }
    }

    fn store(&mut self, world: &mut World, location: Location, value: Value) {
        match location {
            Location::Local(local) => *self.local(local) = value,
            Location::Element(TableId::EMPTY, _) => {}
            Location::Element(table, index) => world.memory_mut().set(table, index, value),
            Location::Length(table) => world.memory_mut().resize(table, value.int() as usize),
            Location::Capacity(_) => unreachable!("only the runtime sets a capacity"),
        }
    }

    pub(super) fn evaluate(&mut self, world: &mut World, expression: &Expression) -> Value {
        let operands = &expression.operands;
        match &expression.operation {
            Operation::Constant(value) => value.clone(),
            Operation::Load(place) => match self.locate(world, *place, operands) {
                Location::Local(local) => self.local(local).clone(),
                Location::Element(TableId::EMPTY, _) => expression.ty.zero(),
                Location::Element(table, index) => world.memory().get(table, index),
                Location::Length(table) => Value::Int(world.memory().length(table) as i32),
                Location::Capacity(table) => Value::Int(world.memory().capacity(table) as i32),
            },
            operation @ (Operation::And | Operation::Or) => {
                let left = self.evaluate(world, &operands[0]);
                operators::short_circuit(operation, &left)
                    .unwrap_or_else(|| self.holds(world, &operands[1]).into())
            }
            Operation::Select => {
                let chosen = if self.holds(world, &operands[0]) { 1 } else { 2 };
                self.evaluate(world, &operands[chosen])
            }
            operation => {
                let base = self.push_operands(world, expression);
                self.apply(world, operation, base)
            }
        }
    }

    /// Evaluates the operands onto the stack, and returns the position of the first.
    fn push_operands(&mut self, world: &mut World, expression: &Expression) -> usize {
        let base = self.stack.len();
        for operand in &expression.operands {
            let value = self.evaluate(world, operand);
            self.stack.push(value);
        }
        base
    }

    /// Applies the operation to the values on the stack from `base` up, and pops them.
    fn apply(&mut self, world: &mut World, operation: &Operation, base: usize) -> Value {
        let result = match (operation, &mut self.stack[base..]) {
            (Operation::Call(builtin), arguments) => builtins::call(*builtin, world, arguments),
            (Operation::Collides(reach), [one, other]) => {
                let objects = [one.int() as usize, other.int() as usize];
                let boxes = Boxes::new(world.memory(), *reach);
                (!objects.contains(&0) && boxes.collide(objects[0], objects[1])).into()
            }
            (
                Operation::CheckIndex(site),
                &mut [Value::Int(index), Value::Int(length), Value::Int(spare)],
            ) if !(0..length).contains(&index) => {
                Value::Int(world.replace_bad_index(index, length, spare, *site))
            }
            (Operation::OrSpare, [Value::Int(..0), spare]) => {
                Value::Int(world.spare_index(spare.int()))
            }
            (Operation::CheckAlive(site, _), [object]) => {
                Value::Int(world.check_alive(object.int() as usize, *site) as i32)
            }
            (Operation::Refer, [object]) => Value::Reference(world.refer(object.int() as usize)),
            (Operation::Resolve, [Value::Reference(reference)]) => {
                Value::Int(world.resolve(*reference) as i32)
            }
            (Operation::Dereference(site), [Value::Reference(reference)]) => {
                Value::Int(world.dereference(*reference, *site) as i32)
            }
            (_, operands) => {
                operators::apply(operation, operands, |site, fault| world.report(site, fault))
                    .expect("the operations that need the world are handled above")
            }
        };
        self.stack.truncate(base);
        result
    }
}
