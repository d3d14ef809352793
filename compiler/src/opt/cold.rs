//! Takes the mark of being cold off each function that has a loop, and so may run for long.
//!
//! A loop that waits does not count, since it goes round once in a tick at most.

use crate::ir::{Function, LocalId, Purpose, Statement};

pub fn run(function: &mut Function) {
    // Each wait sets the resume point.
    let point = (function.purpose == Purpose::Resumable).then(|| function.parameters[1]);
    function.is_cold = function.is_cold && !has_busy_loop(&function.body, point);
}

fn has_busy_loop(body: &[Statement], point: Option<LocalId>) -> bool {
    body.iter().any(|statement| match statement {
        Statement::Loop { .. }
            if point.is_none_or(|point| !statement.any(&mut |inner| inner.sets(point))) =>
        {
            true
        }
        _ => statement.bodies().any(|inner| has_busy_loop(inner, point)),
    })
}
