//! Keeps the lengths that a loop asks for in locals.
//!
//! ```text
//!                                      %2 = @text_length(%1)
//! while %0 < @text_length(%1)    =>    while %0 < %2
//! ```
//!
//! An innermost loop keeps the length of a list that it changes too. That is still stored whenever it
//! changes, but the next `push` need not wait to load it.

use gpl_abi::builtins::Builtin;
use gpl_abi::value::Type;

use crate::ir::effects::Scope;
use crate::ir::{self, Expression, Function, Operation, Place, Statement};

/// The most values that one loop keeps in locals. More would not fit in the registers.
const MAX_KEPT: usize = 4;

/// Each level walks all that is inside it, so the levels are bounded.
const MAX_LEVELS: u32 = 6;

pub fn run(function: &mut Function, scope: &Scope) {
    let mut body = std::mem::take(&mut function.body);
    walk(function, scope, &mut body, 0);
    function.body = body;
}

fn walk(function: &mut Function, scope: &Scope, body: &mut Vec<Statement>, level: u32) {
    for statement in std::mem::take(body) {
        let is_loop = matches!(statement, Statement::Loop { .. });
        let is_wanted = is_loop && (level < MAX_LEVELS || statement.is_innermost_loop());
        let lengths = if is_wanted { steady_lengths(&statement, scope) } else { Vec::new() };
        let span = statement.span();
        let mut code = vec![statement];
        for (length, may_change) in lengths {
            let local = Expression::local(function.add_local(Type::Int), Type::Int);
            let load = Statement::store(local.clone(), length.clone()).with_span(span);
            ir::replace_expression(&mut code, &length, &local);
            if may_change {
                follow_changes(&mut code, &length, &local, scope);
            }
            body.push(load);
        }
        code[0]
            .bodies_mut()
            .for_each(|inner| walk(function, scope, inner, level + u32::from(is_loop)));
        body.extend(code);
    }
}

/// The lengths of what is the same list or string in every round, each with whether it may change.
fn steady_lengths(statement: &Statement, scope: &Scope) -> Vec<(Expression, bool)> {
    let code = std::slice::from_ref(statement);
    let writes = scope.writes(code);
    let is_innermost = statement.is_innermost_loop();
    let mut lengths = Vec::new();
    ir::visit_expressions(code, &mut |length| {
        if let Operation::Load(Place::Length) | Operation::Call(Builtin::TextLength) =
            length.operation
            && length.operands[0].operands.is_empty()
            && !writes.may_change(&length.operands[0])
            && lengths.len() < MAX_KEPT
            && lengths.iter().all(|(known, _)| known != length)
        {
            let may_change = writes.may_change(length);
            lengths.extend((is_innermost || !may_change).then(|| (length.clone(), may_change)));
        }
    });
    lengths
}

/// Keeps a local equal to a list's length, through all that changes that.
fn follow_changes(
    code: &mut Vec<Statement>,
    length: &Expression,
    local: &Expression,
    scope: &Scope,
) {
    ir::replace_statements(code, &mut |statement, output| {
        let span = statement.span();
        match statement {
            Statement::Assign(target, value)
                if target.place == Place::Length && target.operands == length.operands =>
            {
                output.push(Statement::store(local.clone(), value));
                output.push(Statement::Assign(target, local.clone()).with_span(span));
            }
            _ if statement.bodies().next().is_none()
                && statement.builtin() != Some(Builtin::Grow)
                && scope.writes(std::slice::from_ref(&statement)).may_change(length) =>
            {
                output.extend([
                    statement,
                    Statement::store(local.clone(), length.clone()).with_span(span),
                ])
            }
            _ => output.push(statement),
        }
    });
}
