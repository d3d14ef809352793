//! Stops a runaway recursion before the stack is full, and marks what may be cut short as the game ends.

use gpl_abi::builtins::Builtin;
use gpl_abi::limits::{LIBRARY_RECURSION, NATIVE_RECURSION, WEB_RECURSION};
use gpl_abi::value::Type;

use crate::ir::{self, CallGraph, Comparison, Expression, Function, Program, Purpose, Statement};
use crate::resolve::Names;

/// Each function that can lead to a recursion takes its depth as one more argument, and checks it.
pub fn limit(program: &mut Program, graph: &CallGraph, names: &Names) {
    let mut is_counted = vec![true; program.functions.len()];
    graph.leaves_first().into_iter().for_each(|function| is_counted[function] = false);
    for (index, function) in
        program.functions.iter_mut().enumerate().filter(|(index, _)| is_counted[*index])
    {
        // The library gets some more room, so that the error is at a line of the program.
        let routine = names.routines.get(index).and_then(|routine| routine.signature());
        let limit = if names.project.is_for_web { WEB_RECURSION } else { NATIVE_RECURSION }
            + if routine.is_some_and(|routine| routine.is_library) { LIBRARY_RECURSION } else { 0 };
        let inner_depth = check_depth(function, limit as i32);
        ir::append_argument(&mut function.body, &is_counted, &inner_depth);
    }
}

/// Returns the depth for the function to pass on to those that it calls.
fn check_depth(function: &mut Function, limit: i32) -> Expression {
    if !matches!(function.purpose, Purpose::Function { .. }) {
        return Expression::int(1);
    }
    let depth = Expression::local(function.add_parameter(Type::Int), Type::Int);
    let Some(site) = function.site else { return depth };
    let is_too_deep = depth.clone().compare(Comparison::Greater, Expression::int(limit));
    function.body.insert(
        0,
        Statement::when(
            is_too_deep,
            [Statement::call(Builtin::TooDeep, [site.into()]), Statement::Abandon],
        ),
    );
    depth.plus(1)
}

pub fn mark_abandoners(program: &mut Program, graph: &CallGraph) {
    let abandons = |function: &Function| {
        function
            .body
            .iter()
            .any(|statement| statement.any(&mut |inner| *inner == Statement::Abandon))
    };
    let mut may_abandon: Vec<_> = program.functions.iter().map(abandons).collect();
    graph.spread_to_callers(&mut may_abandon);
    program
        .functions
        .iter_mut()
        .zip(may_abandon)
        .for_each(|(function, may_abandon)| function.may_abandon = may_abandon);
}
