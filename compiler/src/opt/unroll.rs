//! Writes out each round of a short loop whose bounds are constants, such as one over a cell's
//! neighbours. The counter becomes a constant, and the loop around it may become an innermost one.

use gpl_abi::value::Type;

use super::loops::Count;
use crate::ir::effects::Scope;
use crate::ir::{self, Expression, Function, Program, Statement};

const MAX_ROUNDS: i64 = 4;

/// The most statements and operations that all the copies of a loop's body may have together.
const MAX_SIZE: usize = 400;

pub fn run(program: &mut Program) {
    let mut has_changed = false;
    super::with_scopes(program, |function, scope| {
        // What has been folded leaves more to tidy, and that may give a loop its constant bounds.
        super::tidy::run(function);
        if unroll_loops(function, scope) {
            super::tidy::run(function);
            has_changed = true;
        }
    });
    if has_changed {
        super::fold::run(program);
    }
}

/// Returns whether the function had a loop to write out.
fn unroll_loops(function: &mut Function, scope: &Scope) -> bool {
    let mut has_changed = false;
    ir::replace_statements(&mut function.body, &mut |statement, output| match unrolled(
        output.last(),
        &statement,
        scope,
    ) {
        Some(rounds) => {
            has_changed = true;
            output.extend(rounds);
        }
        None => output.push(statement),
    });
    has_changed
}

fn unrolled(
    before: Option<&Statement>,
    statement: &Statement,
    scope: &Scope,
) -> Option<Vec<Statement>> {
    let (Statement::Assign(target, start), Statement::Loop { condition, body, step }) =
        (before?, statement)
    else {
        return None;
    };
    let count = Count::recognise(condition, step).filter(|count| count.counter == target.place)?;
    let start = start.as_int()?;
    let limit = count.limit.as_int()?;
    let rounds = (i64::from(limit) - i64::from(start)) * i64::from(count.stride)
        + i64::from(!count.is_exclusive);
    let never_ends = !count.is_exclusive && limit.checked_add(count.stride).is_none();
    if !(1..=MAX_ROUNDS).contains(&rounds)
        || never_ends
        || rounds as usize * ir::size(body) > MAX_SIZE
        || scope.writes(body).include(count.counter)
    {
        return None;
    }
    let counter = Expression::load(count.counter, Type::Int);
    let mut code = Vec::new();
    for value in (0..rounds as i32).map(|round| start + round * count.stride) {
        let mut round = body.clone();
        ir::replace_expression(&mut round, &counter, &Expression::int(value));
        code.extend(round);
        let step = Statement::store(counter.clone(), Expression::int(value + count.stride));
        code.push(step.with_span(statement.span()));
    }
    Some(code)
}
