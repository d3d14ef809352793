//! Puts a constant in place of a parameter that every call gives that constant.
//!
//! An array is passed as its number. So this tells a function that is too large to inline, such as
//! `sort`, which table it works on.

use crate::ir::{self, CallGraph, Expression, Function, Place, Program, Statement};

/// What the calls so far have passed for one parameter.
#[derive(Clone, Copy, PartialEq)]
enum Passed {
    Nothing,
    Always(i32),
    Various,
}

pub fn run(program: &mut Program) {
    let mut passed: Vec<_> = program
        .functions
        .iter()
        .map(|function| vec![Passed::Nothing; function.parameters.len()])
        .collect();
    for group in CallGraph::new(&program.functions).groups().into_iter().rev() {
        if let [index] = group[..]
            && !program.functions[index].is_cold
        {
            note_calls(&program.functions[index], index, &mut passed, |callee| callee == index);
            substitute(&mut program.functions[index], &passed[index]);
        }
        group.iter().for_each(|index| {
            note_calls(&program.functions[*index], *index, &mut passed, |_| true)
        });
    }
}

fn note_calls(
    caller: &Function,
    index: usize,
    passed: &mut [Vec<Passed>],
    is_wanted: impl Fn(usize) -> bool,
) {
    ir::visit_statements(&caller.body, &mut |statement| {
        let Statement::Call { function, arguments, .. } = statement else { return };
        for (position, argument) in
            arguments.iter().enumerate().filter(|_| is_wanted(function.index()))
        {
            let is_handed_on = function.index() == index
                && argument.as_local() == Some(caller.parameters[position]);
            let known = &mut passed[function.index()][position];
            *known = match argument.as_int().map(Passed::Always) {
                _ if is_handed_on => *known,
                Some(constant) if [Passed::Nothing, constant].contains(known) => constant,
                _ => Passed::Various,
            };
        }
    });
}

fn substitute(function: &mut Function, passed: &[Passed]) {
    for (&parameter, passed) in function.parameters.iter().zip(passed) {
        if let Passed::Always(constant) = passed
            && !function
                .body
                .iter()
                .any(|statement| statement.any(&mut |inner| inner.sets(parameter)))
        {
            ir::substitute(
                &mut function.body,
                Place::Local(parameter),
                &Expression::int(*constant),
            );
        }
    }
}
