//! Gives a short loop a twin without checks, which runs first and for as long as they would pass.
//!
//! ```text
//! while (j < n) a[check(j, 9)] = 1   =>   while (j < n && j >= 0 && j < 9) a[j] = 1
//!                                         while (j < n) a[check(j, 9)] = 1
//! ```
//!
//! A check is cheap in itself, but its way round through the runtime costs the loop its registers.

use super::loops::{Writes, is_innermost};
use crate::ir::{self, Comparison, Expression, Function, Operation, Place, Statement};

const MAX_SIZE: usize = 30;

pub fn run(function: &mut Function) {
    ir::replace_statements(&mut function.body, &mut |statement, output| {
        output.extend(unchecked_twin(&statement));
        output.push(statement);
    });
}

fn unchecked_twin(statement: &Statement) -> Option<Statement> {
    let Statement::Loop { condition, body, step } = statement else { return None };
    let is_plain =
        |inner: &Statement| !matches!(inner, Statement::Sweep(_) | Statement::Call { .. });
    if !is_innermost(statement)
        || ir::size(body) > MAX_SIZE
        || statement.any(&mut |inner| !is_plain(inner))
        || condition.any(&mut Expression::has_own_effect)
    {
        return None;
    }
    let checks = checks_known_in_advance(body)?;
    let mut condition = condition.clone();
    let mut body = body.clone();
    for check in &checks {
        let [index, length] = [0, 1].map(|position| check.operands[position].clone());
        ir::replace_expression(&mut body, check, &index);
        condition = condition
            .combine(
                Operation::And,
                index.clone().compare(Comparison::GreaterOrEqual, Expression::int(0)),
            )
            .combine(Operation::And, index.compare(Comparison::Less, length));
    }
    ir::replace_statements(&mut body, &mut |mut statement, output| {
        statement
            .expressions_mut()
            .for_each(|expression| expression.visit_mut(&mut Expression::drop_needless_spare));
        output.push(statement);
    });
    Some(Statement::Loop { condition, body, step: step.clone() }.with_span(statement.span()))
}

/// All the checks of a round, if it has any and all are of values that it does not change.
fn checks_known_in_advance(body: &[Statement]) -> Option<Vec<Expression>> {
    let mut checks = Vec::new();
    let writes = Writes::of(body);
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
