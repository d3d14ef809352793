//! Writes out each round of a short loop whose number of rounds is known, such as one over a cell's
//! neighbours. The counter may become a constant, and the loop around it may become an innermost one.

use gpl_abi::value::Type;

use super::loops::Count;
use crate::ir::effects::Scope;
use crate::ir::{self, Comparison, Expression, Operation, Program, Statement};

/// The most rounds that are written out, and the most statements and operations in all of those together.
#[derive(Clone, Copy)]
struct Limits {
    rounds: i64,
    size: usize,
}

const USUAL: Limits = Limits { rounds: 4, size: 400 };
/// For a loop that is reached again and again. That is enough for eight directions or three cells by three.
const BUSY: Limits = Limits { rounds: 9, size: 800 };

pub fn run(program: &mut Program) {
    let mut has_changed = false;
    super::with_scopes(program, |function, scope| {
        // What has been folded leaves more to tidy, and that may give a loop its constant bounds.
        super::tidy::run(function);
        if unroll_loops(&mut function.body, scope, if function.is_hot { BUSY } else { USUAL }) {
            super::tidy::run(function);
            has_changed = true;
        }
    });
    if has_changed {
        super::fold::run(program);
    }
}

/// Returns whether the body had a loop to write out.
fn unroll_loops(body: &mut Vec<Statement>, scope: &Scope, limits: Limits) -> bool {
    let mut has_changed = false;
    for mut statement in std::mem::take(body) {
        let within = if matches!(statement, Statement::Loop { .. }) { BUSY } else { limits };
        statement.bodies_mut().for_each(|inner| has_changed |= unroll_loops(inner, scope, within));
        let rounds = unrolled(body.last(), &statement, scope, limits);
        has_changed |= rounds.is_some();
        match rounds {
            Some(rounds) => body.extend(rounds),
            None => body.push(statement),
        }
    }
    has_changed
}

fn unrolled(
    before: Option<&Statement>,
    statement: &Statement,
    scope: &Scope,
    limits: Limits,
) -> Option<Vec<Statement>> {
    let (Statement::Assign(target, start), Statement::Loop { condition, body, step }) =
        (before?, statement)
    else {
        return None;
    };
    let count = Count::recognise(condition, step).filter(|count| count.counter == target.place)?;
    let (base, first) = split_off_constant(start);
    let (limit_base, limit) = split_off_constant(count.limit);
    let rounds = (i64::from(limit) - i64::from(first)) * i64::from(count.stride)
        + i64::from(!count.is_exclusive);
    if base != limit_base
        || !(1..=limits.rounds).contains(&rounds)
        || rounds as usize * ir::size(body) > limits.size
    {
        return None;
    }
    let writes = scope.writes(body);
    if writes.include(count.counter) || writes.may_change(count.limit) {
        return None;
    }
    let counter = Expression::load(count.counter, Type::Int);
    let value = |round: i32| {
        start.as_int().map(|start| Expression::int(start.wrapping_add(round * count.stride)))
    };
    let mut code = Vec::new();
    for round in 0..rounds as i32 {
        let mut copy = body.clone();
        value(round)
            .into_iter()
            .for_each(|value| ir::replace_expression(&mut copy, &counter, &value));
        code.extend(copy);
        let next = value(round + 1).unwrap_or_else(|| counter.clone().plus(count.stride));
        code.push(Statement::store(counter.clone(), next).with_span(statement.span()));
    }
    // The count is right unless the counter wraps round on the way.
    let end = start.clone().plus(rounds as i32 * count.stride);
    let is_right = start
        .clone()
        .compare(if count.stride == 1 { Comparison::Less } else { Comparison::Greater }, end);
    match ir::operators::constant_value(&is_right) {
        Some(verdict) => (verdict.int() != 0).then_some(code),
        None => Some(vec![
            Statement::If {
                condition: is_right,
                then: code,
                otherwise: vec![Statement::Seldom, statement.clone()],
            }
            .with_span(statement.span()),
        ]),
    }
}

/// An int as what is not constant in it, if anything, and the constant that is added to that.
fn split_off_constant(value: &Expression) -> (Option<&Expression>, i32) {
    match (&value.operation, &value.operands[..]) {
        (Operation::Add, [base, offset]) if let Some(offset) = offset.as_int() => {
            (Some(base), offset)
        }
        (Operation::Subtract, [base, offset]) if let Some(offset) = offset.as_int() => {
            (Some(base), offset.wrapping_neg())
        }
        _ => value.as_int().map_or((Some(value), 0), |constant| (None, constant)),
    }
}
