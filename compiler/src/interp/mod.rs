//! The reference interpreter. It walks the IR as the checker made it, and takes no short cut that
//! native code takes, so that a fault in the optimiser or the code generator shows as a difference.
//!
//! What remains to be done is a list of tasks and not the Rust stack, so recursion costs only heap.

mod expressions;

use gpl_abi::attribute::Attribute;
use gpl_abi::manifest::FunctionId;
use gpl_abi::value::Value;
use gpl_runtime::game::Code;
use gpl_runtime::world::World;

use crate::ir::{Expression, Label, LocalId, Program, Statement};

pub struct Interpreter<'a> {
    program: &'a Program,
    /// What remains to be done. The next task is the last in the list.
    tasks: Vec<Task<'a>>,
    /// The locals of all the calls under way. Those of the running function start at `base`.
    locals: Vec<Value>,
    base: usize,
    /// The operands of the operations under way.
    stack: Vec<Value>,
}

enum Task<'a> {
    Execute(&'a [Statement]),
    /// Where a `break` goes on.
    EndOf(Label),
    /// Where a `return` goes on.
    EndOfCall {
        callers_base: usize,
        result: Option<LocalId>,
    },
}

impl Code for Interpreter<'_> {
    fn run(&mut self, world: &mut World, function: FunctionId) {
        self.call(function, Vec::new(), None);
        world.timed(Some(function), |world| self.finish(world));
    }

    fn resume(&mut self, world: &mut World, function: FunctionId, frame: i32, point: i32) -> i32 {
        // The result goes to a local that lies below the function's own.
        self.locals.push(Value::Int(0));
        self.call(function, vec![Value::Int(frame), Value::Int(point)], Some(LocalId(0)));
        world.timed(Some(function), |world| self.finish(world));
        self.locals.pop().map_or(0, |result| result.int())
    }

    fn animate(&mut self, world: &mut World) {
        for object in world.objects_in_order() {
            let function = world.memory().int(Attribute::AnimationBlock, object);
            if function != 0 && world.is_in_play(object) && world.ending().is_none() {
                self.call(FunctionId(function as u32), vec![Value::Int(object as i32)], None);
                world.timed(Some(FunctionId(function as u32)), |world| self.finish(world));
            }
        }
    }
}

impl<'a> Interpreter<'a> {
    pub fn new(program: &'a Program) -> Interpreter<'a> {
        Interpreter { program, tasks: Vec::new(), locals: Vec::new(), base: 0, stack: Vec::new() }
    }

    fn finish(&mut self, world: &mut World) {
        while let Some(task) = self.tasks.last_mut() {
            match *task {
                Task::Execute([statement, rest @ ..]) => {
                    *task = Task::Execute(rest);
                    self.execute(world, statement);
                }
                Task::Execute([]) | Task::EndOf(_) => _ = self.tasks.pop(),
                Task::EndOfCall { .. } => self.leave(None),
            }
        }
    }

    fn execute(&mut self, world: &mut World, statement: &'a Statement) {
        match statement {
            Statement::Assign(target, value) => self.assign(world, target, value),
            Statement::Evaluate(expression) => _ = self.evaluate(world, expression),
            Statement::Call { function, arguments, result, .. } => {
                let arguments =
                    arguments.iter().map(|argument| self.evaluate(world, argument)).collect();
                self.call(*function, arguments, *result);
            }
            Statement::If { condition, then, otherwise } => {
                let chosen = if self.holds(world, condition) { then } else { otherwise };
                self.tasks.push(Task::Execute(chosen));
            }
            Statement::Loop { condition, body, step } => {
                // A finished task is dropped first, or an endless loop would pile them up.
                self.tasks.pop_if(|task| matches!(task, Task::Execute([])));
                if self.holds(world, condition) {
                    self.tasks
                        .extend([std::slice::from_ref(statement), step, body].map(Task::Execute));
                }
            }
            Statement::Switch { value, cases, otherwise } => {
                let value = self.evaluate(world, value).int();
                let case = cases.iter().find(|(labels, _)| labels.contains(&value));
                self.tasks.push(Task::Execute(case.map_or(otherwise, |(_, body)| body)));
            }
            Statement::Labelled(label, body) => {
                self.tasks.extend([Task::EndOf(*label), Task::Execute(body)])
            }
            Statement::Break(label) => {
                while !matches!(self.tasks.pop(), Some(Task::EndOf(own)) if own == *label) {}
            }
            Statement::Return(value) => {
                let value = value.as_ref().map(|value| self.evaluate(world, value));
                self.leave(value);
            }
            Statement::Sweep(_) | Statement::Seldom => {
                unreachable!("the interpreter runs the IR before it is optimised")
            }
            Statement::Abandon => *self = Interpreter::new(self.program),
        }
    }

    fn holds(&mut self, world: &mut World, condition: &Expression) -> bool {
        self.evaluate(world, condition).int() != 0
    }

    fn call(&mut self, function: FunctionId, arguments: Vec<Value>, result: Option<LocalId>) {
        let function = &self.program.functions[function.index()];
        self.tasks.extend([
            Task::EndOfCall { callers_base: self.base, result },
            Task::Execute(&function.body),
        ]);
        self.base = self.locals.len();
        self.locals.extend(function.locals.iter().map(|ty| ty.zero()));
        for (parameter, argument) in function.parameters.iter().zip(arguments) {
            *self.local(*parameter) = argument;
        }
    }

    fn leave(&mut self, value: Option<Value>) {
        while let Some(task) = self.tasks.pop() {
            if let Task::EndOfCall { callers_base, result } = task {
                self.locals.truncate(self.base);
                self.base = callers_base;
                if let Some((result, value)) = result.zip(value) {
                    *self.local(result) = value;
                }
                return;
            }
        }
    }

    fn local(&mut self, local: LocalId) -> &mut Value {
        &mut self.locals[self.base + local.index()]
    }
}
