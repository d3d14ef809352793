//! Makes the checks of an innermost loop once, before it.
//!
//! ```text
//!                                           if within(row, 9) && within(i, n) && within(last, n) {
//! for (; i <= last; i++)              =>        for (; i <= last; i++) a[i] = b[row]
//!     a[check(i, n)] = b[check(row, 9)]     } else {
//!                                               the loop as it was
//!                                           }
//! ```

use gpl_abi::value::Type;

use super::facts::{claim_of, drop_check, is_check};
use super::loops::{Count, conjuncts};
use crate::ir::effects::{Scope, Writes};
use crate::ir::{self, Comparison, Expression, Function, Operation, Place, Statement};

/// The largest loop that is compiled twice for this.
const MAX_SIZE: usize = 160;

/// With more, a loop of a few rounds would lose.
const MAX_TESTS: usize = 10;

pub fn run(function: &mut Function, scope: &Scope) {
    ir::replace_statements(&mut function.body, &mut |statement, output| {
        output.push(match without_checks(&statement, scope) {
            Some((condition, fast)) => {
                let span = statement.span();
                Statement::If { condition, then: vec![fast], otherwise: vec![statement] }
                    .with_span(span)
            }
            None => statement,
        })
    });
}

/// A twin of a loop with fewer checks, and the condition under which it does the same.
fn without_checks(statement: &Statement, scope: &Scope) -> Option<(Expression, Statement)> {
    let Statement::Loop { condition, body, step } = statement else { return None };
    let code = std::slice::from_ref(statement);
    if !statement.is_innermost_loop()
        || ir::size(code) > MAX_SIZE
        || statement.any(&mut |inner| matches!(inner, Statement::Sweep(_)))
    {
        return None;
    }
    let writes = scope.writes(code);
    let count = Count::recognise(conjuncts(condition)[0], step).filter(|count| {
        is_steady(count.limit, &writes) && !scope.writes(body).include(count.counter)
    });
    let mut tests = Vec::new();
    let mut claims = Vec::new();
    for check in likely_checks(body) {
        let claim = claim_of(check)?;
        let needed = match &count {
            _ if is_steady(&claim, &writes) => vec![claim.clone()],
            Some(count) if let Some(ends) = tests_of_ends(&claim, count, &writes) => ends,
            _ => continue,
        };
        let new: Vec<_> = needed.into_iter().filter(|test| !tests.contains(test)).collect();
        if tests.len() + new.len() <= MAX_TESTS {
            tests.extend(new);
            claims.push(claim);
        }
    }
    let mut fast = statement.clone();
    ir::change_expressions(fast.bodies_mut().next()?, &mut |part| match claim_of(part) {
        Some(claim) if claims.contains(&claim) => drop_check(part),
        _ => part.drop_needless_spare(),
    });
    Some((tests.into_iter().reduce(|one, other| one.combine(Operation::And, other))?, fast))
}

/// The checks that are made before any test which could be there to keep them from failing.
fn likely_checks(body: &[Statement]) -> Vec<&Expression> {
    let mut checks = Vec::new();
    let mut tested = Vec::new();
    ir::visit_expressions(body, &mut |part| match part.operation {
        Operation::Compare(_) | Operation::Resolve => add_locals(part, &mut tested),
        _ if is_check(part)
            && !part.operands[0].any(&mut |inner| {
                inner.as_local().is_some_and(|local| tested.contains(&local))
            }) =>
        {
            checks.push(part)
        }
        _ => {}
    });
    checks
}

/// The locals that a value is made of by arithmetic alone.
fn add_locals(value: &Expression, locals: &mut Vec<ir::LocalId>) {
    match value.operation {
        Operation::Load(place) => locals.extend(place.local()),
        _ => value.operands.iter().for_each(|operand| add_locals(operand, locals)),
    }
}

/// Whether it is the same in every round, and can be worked out although no round may ask for it.
fn is_steady(value: &Expression, writes: &Writes) -> bool {
    let mut is_element = |part: &Expression| {
        matches!(
            part.operation,
            Operation::Load(Place::Element(_) | Place::Indirect) | Operation::Call(_)
        )
    };
    !writes.may_change(value) && !value.any(&mut is_element)
}

/// For an index that moves with the counter, the tests that it is in range in the first and the last round.
fn tests_of_ends(claim: &Expression, count: &Count, writes: &Writes) -> Option<Vec<Expression>> {
    let (Operation::Within, [index, length]) = (&claim.operation, &claim.operands[..]) else {
        return None;
    };
    (is_steady(length, writes) && follows_counter(index, count, writes)).then_some(())?;
    let last_round = count.limit.clone().plus(if count.is_exclusive { -count.stride } else { 0 });
    let mut last = index.clone();
    last.substitute(count.counter, &last_round);
    let [low, high] = if count.stride == 1 { [index.clone(), last] } else { [last, index.clone()] };
    let within = |index: &Expression| {
        Expression::new(Type::Int, Operation::Within, [index.clone(), length.clone()])
    };
    // The last of these fails if the index wraps round on the way.
    Some(vec![within(&low), within(&high), low.compare(Comparison::LessOrEqual, high)])
}

fn follows_counter(index: &Expression, count: &Count, writes: &Writes) -> bool {
    match (&index.operation, &index.operands[..]) {
        (Operation::Add | Operation::Subtract, [moving, steady])
        | (Operation::Add, [steady, moving])
            if is_steady(steady, writes) =>
        {
            follows_counter(moving, count, writes)
        }
        _ => index.is_load_of(count.counter),
    }
}
