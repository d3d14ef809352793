//! Drops the checks that a method's object still exists, where nothing can have destroyed it.
//!
//! ```text
//! %1 = refer(%0)
//! .fuel[dereference(%1)] = 3    =>    .fuel[%0] = 3
//! ```

use gpl_abi::builtins::Builtin;

use crate::ir::{self, CallGraph, Function, Operation, Place, Program, Statement};

pub fn run(program: &mut Program) {
    let mut destroys = |statement: &Statement| {
        statement.expressions().any(|expression| {
            expression.any(&mut |part| {
                matches!(part.operation, Operation::Call(Builtin::Destroy | Builtin::Enter))
            })
        })
    };
    let mut may_destroy: Vec<_> = program
        .functions
        .iter()
        .map(|function| function.body.iter().any(|statement| statement.any(&mut destroys)))
        .collect();
    CallGraph::new(&program.functions).spread_to_callers(&mut may_destroy);
    for (function, _) in
        program.functions.iter_mut().zip(may_destroy).filter(|(_, may_destroy)| !may_destroy)
    {
        trust_receivers(function);
    }
}

fn trust_receivers(function: &mut Function) {
    for receiver in std::mem::take(&mut function.receivers) {
        let mut assignments = 0;
        ir::visit_statements(&function.body, &mut |statement| {
            assignments += u32::from(statement.sets(receiver))
        });
        if assignments != 1 {
            continue;
        }
        let object = function.load(function.parameters[0]);
        ir::replace_statements(&mut function.body, &mut |mut statement, output| {
            for expression in statement.expressions_mut() {
                expression.visit_mut(&mut |part| {
                    if matches!(part.operation, Operation::Dereference(_) | Operation::Resolve)
                        && part.operands[0].is_load_of(Place::Local(receiver))
                    {
                        part.replace_with(object.clone());
                    }
                });
            }
            output.push(statement);
        });
    }
}
