//! The reference interpreter. It walks the IR as the checker made it, and takes no short cut that
//! native code takes, so that a fault in the optimiser or the code generator shows as a difference.

pub mod operators;

use std::ops::ControlFlow;

use gpl_runtime::attribute::Attribute;
use gpl_runtime::collision::Boxes;
use gpl_runtime::game::Code;
use gpl_runtime::manifest::BlockId;
use gpl_runtime::value::Value;
use gpl_runtime::world::World;

use crate::ir::{Expression, Operation, Place, Program, Statement, Target};

pub struct Interpreter<'a> {
    program: &'a Program,
    locals: Vec<Value>,
    /// The operands of the operations under way.
    stack: Vec<Value>,
}

impl Code for Interpreter<'_> {
    fn run(&mut self, world: &mut World, block: BlockId) {
        self.call(world, block, None);
    }

    fn animate(&mut self, world: &mut World) {
        for object in world.objects_in_order() {
            let block = world.memory.int(Attribute::AnimationBlock, object);
            if block != 0 && world.ending.is_none() {
                self.call(world, BlockId(block as u32), Some(object));
            }
        }
    }
}

impl<'a> Interpreter<'a> {
    pub fn new(program: &'a Program) -> Interpreter<'a> {
        Interpreter { program, locals: Vec::new(), stack: Vec::new() }
    }

    fn call(&mut self, world: &mut World, block: BlockId, object: Option<usize>) {
        let block = &self.program.blocks[block.index()];
        self.locals.clear();
        self.locals.extend(block.locals.iter().map(|ty| ty.zero()));
        if let Some(object) = object {
            self.locals[block.parameters[0].index()] = Value::Int(object as i32);
        }
        let _ = self.execute_all(world, &block.body);
    }

    /// Breaks when the block returns.
    fn execute_all(&mut self, world: &mut World, body: &[Statement]) -> ControlFlow<()> {
        body.iter().try_for_each(|statement| self.execute(world, statement))
    }

    fn execute(&mut self, world: &mut World, statement: &Statement) -> ControlFlow<()> {
        match statement {
            Statement::Assign(target, value) => self.assign(world, target, value),
            Statement::Evaluate(expression) => _ = self.evaluate(world, expression),
            Statement::If { condition, then, otherwise } => {
                let holds = self.evaluate(world, condition).int() != 0;
                self.execute_all(world, if holds { then } else { otherwise })?;
            }
            Statement::Loop { condition, body, step } => {
                while self.evaluate(world, condition).int() != 0 {
                    self.execute_all(world, body)?;
                    self.execute_all(world, step)?;
                }
            }
            Statement::Return(_) => return ControlFlow::Break(()),
        }
        ControlFlow::Continue(())
    }

    fn assign(&mut self, world: &mut World, target: &Target, value: &Expression) {
        let index =
            target.index.as_ref().map_or(0, |index| self.evaluate(world, index).int() as usize);
        let value = if let Operation::Join(_) = value.operation {
            // The target lets go of its string first, or appending to it would copy it every time.
            let base = self.push_operands(world, value);
            self.store(world, target.place, index, value.ty.zero());
            self.apply(world, &value.operation, base)
        } else {
            self.evaluate(world, value)
        };
        self.store(world, target.place, index, value);
    }

    fn store(&mut self, world: &mut World, place: Place, index: usize, value: Value) {
        match place {
            Place::Local(local) => self.locals[local.index()] = value,
            Place::Global(table) | Place::Element(table) => world.memory.set(table, index, value),
        }
    }

    fn evaluate(&mut self, world: &mut World, expression: &Expression) -> Value {
        let operands = &expression.operands;
        match &expression.operation {
            Operation::Constant(value) => value.clone(),
            Operation::Load(Place::Local(local)) => self.locals[local.index()].clone(),
            Operation::Load(Place::Global(table)) => world.memory.get(*table, 0),
            Operation::Load(Place::Element(table)) => {
                let index = self.evaluate(world, &operands[0]).int();
                world.memory.get(*table, index as usize)
            }
            operation @ (Operation::And | Operation::Or) => {
                let left = self.evaluate(world, &operands[0]);
                operators::short_circuit(operation, &left)
                    .unwrap_or_else(|| (self.evaluate(world, &operands[1]).int() != 0).into())
            }
            operation => {
                let base = self.push_operands(world, expression);
                self.apply(world, operation, base)
            }
        }
    }

    /// Returns where they start on the stack.
    fn push_operands(&mut self, world: &mut World, expression: &Expression) -> usize {
        let base = self.stack.len();
        for operand in &expression.operands {
            let value = self.evaluate(world, operand);
            self.stack.push(value);
        }
        base
    }

    /// Pops the operands.
    fn apply(&mut self, world: &mut World, operation: &Operation, base: usize) -> Value {
        let operands = &mut self.stack[base..];
        let result = match operation {
            Operation::Call(builtin) => builtin.call(Some(world), operands),
            Operation::Collides(reach) => {
                let boxes = Boxes::new(&world.memory, *reach);
                boxes.collide(operands[0].int() as usize, operands[1].int() as usize).into()
            }
            _ => operators::apply(operation, operands, |site, fault| world.report(site, fault))
                .expect("the operations that need the world are handled above"),
        };
        self.stack.truncate(base);
        result
    }
}
