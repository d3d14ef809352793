//! Keeps the lengths that an innermost loop asks for in locals.
//!
//! ```text
//!                                      %2 = @text_length(%1)
//! while %0 < @text_length(%1)    =>    while %0 < %2
//! ```
//!
//! A list's length is still stored whenever it changes, but the next `push` need not wait to load it.

use gpl_abi::builtins::Builtin;
use gpl_abi::value::Type;

use super::loops::is_innermost;
use crate::ir::{self, Expression, Function, Operation, Place, Statement};

/// The most values that one loop keeps in locals. More would not fit in the registers.
const MAX_KEPT: usize = 3;

pub fn run(function: &mut Function) {
    let mut body = std::mem::take(&mut function.body);
    let mut locals = Vec::new();
    ir::replace_statements(&mut body, &mut |statement, output| {
        let lengths = steady_lengths(&statement);
        let mut code = vec![statement];
        for (position, length) in lengths.iter().enumerate() {
            if position == locals.len() {
                locals.push(Expression::local(function.add_local(Type::Int), Type::Int));
            }
            keep(&mut code, length, &locals[position]);
        }
        output.extend(code);
    });
    function.body = body;
}

/// The lengths, in an innermost loop, of what is the same list or string in every round.
fn steady_lengths(statement: &Statement) -> Vec<Expression> {
    if !is_innermost(statement) {
        return Vec::new();
    }
    let mut lengths = Vec::new();
    ir::visit_expressions(std::slice::from_ref(statement), &mut |expression| {
        if let Operation::Load(Place::Length) | Operation::Call(Builtin::TextLength) =
            expression.operation
            && lengths.len() < MAX_KEPT
            && !lengths.contains(expression)
        {
            lengths.push(expression.clone());
        }
    });
    lengths.retain(|length| match length.operands[0].operation {
        Operation::Load(Place::Local(local)) => !statement.any(&mut |inner| inner.sets(local)),
        _ => length.operands[0].as_int().is_some(),
    });
    lengths
}

fn keep(code: &mut Vec<Statement>, length: &Expression, local: &Expression) {
    let load = Statement::store(local.clone(), length.clone()).with_span(code[0].span());
    ir::replace_expression(code, length, local);
    ir::replace_statements(code, &mut |statement, output| match statement {
        _ if !length.is_load_of(Place::Length) => output.push(statement),
        Statement::Assign(target, value)
            if target.place == Place::Length && target.operands == length.operands =>
        {
            let span = value.span;
            output.push(Statement::store(local.clone(), value));
            output.push(Statement::Assign(target, local.clone()).with_span(span));
        }
        _ if may_resize(&statement, &length.operands[0]) => {
            output.extend([statement, load.clone()])
        }
        _ => output.push(statement),
    });
    code.insert(0, load);
}

fn may_resize(statement: &Statement, table: &Expression) -> bool {
    match statement {
        Statement::Call { .. } => true,
        // Only two constants are known to be two tables.
        Statement::Assign(target, _) if target.place == Place::Length => {
            table.as_int().and(target.operands[0].as_int()).is_none()
        }
        _ => statement.changes_memory(),
    }
}
