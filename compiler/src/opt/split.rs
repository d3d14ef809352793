//! Gives a short loop a twin without checks, which runs first and for as long as they would pass.
//!
//! ```text
//! while (j < n) a[check(j, 9)] = 1   =>   while (j < n && j >= 0 && j < 9) a[j] = 1
//!                                         while (j < n) a[check(j, 9)] = 1
//! ```
//!
//! A check is cheap in itself, but its way round through the runtime costs the loop its registers.

use super::facts::claim_of;
use crate::ir::effects::Scope;
use crate::ir::{self, Expression, Function, Operation, Place, Statement};

const MAX_SIZE: usize = 30;

pub fn run(function: &mut Function, scope: &Scope) {
    ir::replace_statements(&mut function.body, &mut |statement, output| {
        output.extend(unchecked_twin(&statement, scope));
        output.push(statement);
    });
}

fn unchecked_twin(statement: &Statement, scope: &Scope) -> Option<Statement> {
    let Statement::Loop { condition, body, step } = statement else { return None };
    let is_plain =
        |inner: &Statement| !matches!(inner, Statement::Sweep(_) | Statement::Call { .. });
    if !statement.is_innermost_loop()
        || ir::size(body) > MAX_SIZE
        || statement.any(&mut |inner| !is_plain(inner))
        || condition.any(&mut Expression::has_own_effect)
    {
        return None;
    }
    let checks = checks_known_in_advance(body, scope)?;
    let mut condition = condition.clone();
    let mut body = body.clone();
    for check in &checks {
        ir::replace_expression(&mut body, check, &check.operands[0]);
        condition = condition.combine(Operation::And, claim_of(check)?);
    }
    ir::change_expressions(&mut body, &mut Expression::drop_needless_spare);
    Some(Statement::Loop { condition, body, step: step.clone() }.with_span(statement.span()))
}

/// All the checks of a round, if it has any and all are of values that it does not change.
fn checks_known_in_advance(body: &[Statement], scope: &Scope) -> Option<Vec<Expression>> {
    let mut checks = Vec::new();
    let writes = scope.writes(body);
    ir::visit_expressions(body, &mut |expression| {
        checks.extend(
            matches!(expression.operation, Operation::CheckIndex(_)).then(|| expression.clone()),
        );
    });
    let is_steady = |operand: &Expression| match operand.operation {
        Operation::Load(place @ Place::Local(_)) => !writes.include(place),
        _ => operand.as_int().is_some(),
    };
    let are_known = checks.iter().flat_map(|check| &check.operands[..2]).all(is_steady);
    (are_known && !checks.is_empty()).then_some(checks)
}
