//! Works out at build time what does not depend on the game's state.
//!
//! gpl has no constants, so a global that nothing writes after its declaration is treated as one.

use gpl_runtime::manifest::BlockId;
use gpl_runtime::settings::MOUSE_VARIABLES;
use gpl_runtime::value::{Type, Value};

use crate::interp::operators;
use crate::ir::{Expression, Operation, Place, Program, Statement, Target, visit_statements};

/// A longer string is left to be joined by the game, or it would swell the executable.
const MAX_FOLDED_BYTES: usize = 1 << 10;

pub fn run(program: &mut Program) {
    let mut folder = Folder { globals: fixed_globals(program) };
    let (declarations, others) =
        program.blocks.split_first_mut().expect("the declarations come first");
    // In order, as each value may be made of the earlier ones.
    for statement in &mut declarations.body {
        statement.expressions_mut().for_each(|expression| folder.expression(expression));
        if let Statement::Assign(Target { place: Place::Global(table), .. }, value) = statement
            && let known @ Some(_) = &mut folder.globals[table.index()]
        {
            *known = value.as_constant().cloned();
        }
    }
    others.iter_mut().for_each(|block| folder.body(&mut block.body));
}

/// For each table that only the declarations write, the value that it has before they do.
fn fixed_globals(program: &Program) -> Vec<Option<Value>> {
    let mut globals: Vec<_> =
        program.manifest.tables.iter().map(|plan| Some(plan.ty.zero())).collect();
    for table in MOUSE_VARIABLES.into_iter().filter_map(|name| program.manifest.variable(name)) {
        globals[table.index()] = None;
    }
    for block in &program.blocks[BlockId::DECLARATIONS.index() + 1..] {
        visit_statements(&block.body, &mut |statement| {
            if let Statement::Assign(Target { place: Place::Global(table), .. }, _) = statement {
                globals[table.index()] = None;
            }
        });
    }
    globals
}

struct Folder {
    /// By table, the values of the globals that are constant.
    globals: Vec<Option<Value>>,
}

impl Folder {
    fn body(&self, body: &mut Vec<Statement>) {
        for mut statement in std::mem::take(body) {
            statement.expressions_mut().for_each(|expression| self.expression(expression));
            statement.bodies_mut().for_each(|inner| self.body(inner));
            match statement {
                Statement::If { condition, then, otherwise }
                    if let Some(truth) = condition.as_int() =>
                {
                    body.extend(if truth != 0 { then } else { otherwise });
                }
                Statement::Loop { condition, .. } if condition.as_int() == Some(0) => {}
                statement => body.push(statement),
            }
        }
    }

    fn expression(&self, expression: &mut Expression) {
        expression.visit_mut(&mut |expression| {
            if let Some(value) = self.value_of(expression) {
                *expression = Expression::constant(value);
            } else if let Some(position) = unchanged_operand(expression) {
                *expression = expression.operands.swap_remove(position);
            }
        });
    }

    fn value_of(&self, Expression { operation, operands, .. }: &Expression) -> Option<Value> {
        if let Operation::Load(Place::Global(table)) = operation {
            return self.globals[table.index()].clone();
        }
        if let Some(decided) = operators::short_circuit(operation, operands.first()?.as_constant()?)
        {
            return Some(decided);
        }
        let mut values: Vec<_> =
            operands.iter().map(|operand| operand.as_constant().cloned()).collect::<Option<_>>()?;
        // What goes wrong has to be reported by the game, each time.
        let mut is_faulty = false;
        let value = operators::apply(operation, &mut values, |_, _| is_faulty = true)?;
        let is_too_long = value.ty() == Type::String && value.text().len() > MAX_FOLDED_BYTES;
        (!is_faulty && !is_too_long).then_some(value)
    }
}

/// The position of the operand that the operation gives back as it is.
fn unchanged_operand(expression: &Expression) -> Option<usize> {
    let [left, right] = &expression.operands[..] else { return None };
    match (&expression.operation, left.as_int(), right.as_int()) {
        (Operation::Add, Some(0), _) | (Operation::Multiply, Some(1), _) => Some(1),
        (Operation::Add | Operation::Subtract, _, Some(0)) | (Operation::Multiply, _, Some(1)) => {
            Some(0)
        }
        _ => None,
    }
}
