//! Clears away the locals and the labels that lowering and inlining leave.
//!
//! ```text
//! %1 = %0
//! %2 = .x[%1]
//! if %2 > 3 { ... }    =>    if .x[%0] > 3 { ... }
//! ```
//!
//! Cranelift would do as much for numbers. But the later passes then see what a condition or an index is
//! made of, and a string that is not copied needs no count of its sharers.

use gpl_abi::value::Type;
use rustc_hash::FxHashSet;

use crate::ir::{self, Comparison, Expression, Function, LocalId, Operation, Place, Statement};

/// Each use is compared with all the copies that are known, so only the latest are.
const MAX_COPIES: usize = 16;

/// A longer switch is left to the back end, which may make a table of it.
const MAX_CASES: usize = 3;

pub fn run(function: &mut Function) {
    propagate(&mut function.body, Vec::new());
    // Dropping one local may leave another unread.
    for _ in 0..2 {
        let reads = ir::count_reads(&function.body, function.locals.len());
        drop_and_forward(&mut function.body, &reads);
    }
    flatten(&mut function.body);
}

/// Drops what cannot be reached and the labels that nothing jumps to, and makes `if`s of short switches.
fn flatten(body: &mut Vec<Statement>) {
    let mut targets = FxHashSet::default();
    ir::replace_statements(body, &mut |statement, output| match statement {
        _ if output.last().is_some_and(Statement::is_jump) => {}
        Statement::Break(label) => {
            targets.insert(label);
            output.push(statement);
        }
        Statement::Labelled(label, inner) if !targets.remove(&label) => output.extend(inner),
        Statement::Switch { value, cases, otherwise } if is_short(&value, &cases) => {
            let test = |otherwise, (labels, then): (Vec<i32>, _)| {
                let condition =
                    value.clone().compare(Comparison::Equal, Expression::int(labels[0]));
                vec![Statement::If { condition, then, otherwise }.with_span(value.span)]
            };
            output.extend(cases.into_iter().rev().fold(otherwise, test));
        }
        other => output.push(other),
    });
}

fn is_short(value: &Expression, cases: &[(Vec<i32>, Vec<Statement>)]) -> bool {
    cases.iter().all(|(labels, _)| labels.len() == 1)
        && (cases.len() == 1 || cases.len() <= MAX_CASES && value.as_local().is_some())
}

/// Puts a constant or another local in place of a local that has just been given it.
fn propagate(body: &mut [Statement], mut copies: Vec<(LocalId, Expression)>) {
    for statement in body {
        if let Statement::Loop { .. } = statement {
            copies.retain(|(_, value)| !is_in_memory(value));
            forget(&mut copies, statement);
        }
        // An error may clear what a copy was loaded from.
        if !statement.expressions().all(Expression::is_silent) {
            copies.retain(|(_, value)| !is_in_memory(value));
        }
        for expression in statement.expressions_mut().filter(|_| !copies.is_empty()) {
            expression.visit_mut(&mut |part| {
                if let Some((_, value)) =
                    part.as_local().and_then(|local| copies.iter().find(|(copy, _)| *copy == local))
                {
                    part.replace_with(value.clone());
                }
            });
        }
        statement.bodies_mut().for_each(|inner| propagate(inner, copies.clone()));
        forget(&mut copies, statement);
        if let (Some(local), Statement::Assign(_, value)) = (statement.local_set(), &*statement)
            && is_worth_repeating(value)
            && !value.any(&mut |part| part.as_local() == Some(local))
        {
            copies.truncate(MAX_COPIES - 1);
            copies.insert(0, (local, value.clone()));
        }
    }
}

/// To load a string again is cheaper than to own it.
fn is_worth_repeating(value: &Expression) -> bool {
    let is_plain = |part: &Expression| {
        matches!(part.operation, Operation::Constant(_) | Operation::Load(_) | Operation::Referent)
    };
    !value.any(&mut |part| !is_plain(part)) && (value.ty == Type::String || !is_in_memory(value))
}

fn is_in_memory(value: &Expression) -> bool {
    value.as_constant().is_none() && value.as_local().is_none()
}

fn forget(copies: &mut Vec<(LocalId, Expression)>, statement: &Statement) {
    statement.any(&mut |inner| {
        if let Some(set) = inner.local_set() {
            copies.retain(|(copy, value)| {
                *copy != set && !value.any(&mut |part| part.as_local() == Some(set))
            });
        }
        let is_harmless = match inner {
            Statement::Assign(target, _) => target.place.local().is_some(),
            _ => !matches!(inner, Statement::Call { .. }),
        };
        if !is_harmless || !inner.expressions().all(Expression::is_silent) {
            copies.retain(|(_, value)| !is_in_memory(value));
        }
        copies.is_empty()
    });
}

/// Drops the locals that are never read, and those that only carry a value to the next statement.
fn drop_and_forward(body: &mut Vec<Statement>, reads: &[u32]) {
    let reads_of = |statement: &Statement| statement.local_set().map(|local| reads[local.index()]);
    ir::replace_statements(body, &mut |mut statement, output| {
        while let Some(last @ Statement::Assign(target, value)) = output.last()
            && reads_of(last) == Some(1)
            && !last.changes_memory()
            && can_move_into(&statement, target.place, value)
        {
            statement
                .expressions_mut()
                .for_each(|expression| expression.substitute(target.place, value));
            output.pop();
        }
        let is_unread = reads_of(&statement) == Some(0);
        match statement {
            Statement::Assign(_, value) if is_unread => {
                output.extend((!value.is_silent()).then_some(Statement::Evaluate(value)))
            }
            Statement::If { condition, then, otherwise }
                if then.is_empty() && otherwise.is_empty() && condition.is_silent() => {}
            other => output.push(other),
        }
    });
}

/// Expressions write nothing, so a value can be worked out later unless it may report an error.
fn can_move_into(statement: &Statement, place: Place, value: &Expression) -> bool {
    let has_use = |expression: &Expression| expression.any(&mut |part| part.is_load_of(place));
    match statement {
        Statement::Loop { .. } => false,
        Statement::Assign(target, copy)
            if copy.is_load_of(place) && target.operands.iter().all(Expression::is_silent) =>
        {
            true
        }
        Statement::Return(Some(copy))
        | Statement::If { condition: copy, .. }
        | Statement::Switch { value: copy, .. }
            if copy.is_load_of(place) =>
        {
            true
        }
        // The `checks` pass may repeat an index, so a dear one stays in its local.
        _ => {
            value.is_silent()
                && (value.ty == Type::String || !is_dear(value))
                && statement.expressions().any(has_use)
        }
    }
}

fn is_dear(value: &Expression) -> bool {
    value.any(&mut |part| matches!(part.operation, Operation::Call(_) | Operation::Select))
}
