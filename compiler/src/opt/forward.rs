//! Removes a string local that only carries a value to the next statement.
//!
//! ```text
//! %1 = @slice(name, 0, 3)
//! label = %1                  =>   label = @slice(name, 0, 3)
//! ```
//!
//! Calls leave many of these. Cranelift removes those of numbers, but a string's copy is a call.

use gpl_abi::value::Type;

use crate::ir::{self, Destination, Expression, Function, Operation, Place, Statement};

pub fn run(function: &mut Function) {
    let mut reads = vec![0; function.locals.len()];
    ir::visit_expressions(&function.body, &mut |expression| {
        if let Operation::Load(Place::Local(local)) = expression.operation {
            reads[local.index()] += 1;
        }
    });
    ir::replace_statements(&mut function.body, &mut |mut statement, output| {
        while let Some(Statement::Assign(
            Destination { place: place @ Place::Local(local), .. },
            value,
        )) = output.last()
            && value.ty == Type::String
            && reads[local.index()] == 1
            && can_move_into(&statement, *place, value)
        {
            statement.expressions_mut().for_each(|expression| expression.substitute(*place, value));
            output.pop();
        }
        output.push(statement);
    });
}

/// Expressions write nothing, so a value can be worked out later unless it may report an error.
fn can_move_into(statement: &Statement, place: Place, value: &Expression) -> bool {
    let is_silent = |expression: &Expression| !expression.any(&mut Expression::has_own_effect);
    match statement {
        Statement::Loop { .. } => false,
        Statement::Assign(target, copy)
            if copy.is_load_of(place) && target.operands.iter().all(is_silent) =>
        {
            true
        }
        Statement::Return(Some(copy)) if copy.is_load_of(place) => true,
        _ => {
            is_silent(value)
                && statement
                    .expressions()
                    .any(|expression| expression.any(&mut |part| part.is_load_of(place)))
        }
    }
}
