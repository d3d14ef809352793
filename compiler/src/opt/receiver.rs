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
        .map(|block| block.body.iter().any(|statement| statement.any(&mut destroys)))
        .collect();
    CallGraph::new(&program.functions).spread_to_callers(&mut may_destroy);
    for (block, _) in
        program.functions.iter_mut().zip(may_destroy).filter(|(_, may_destroy)| !may_destroy)
    {
        trust_receivers(block);
    }
}

fn trust_receivers(block: &mut Function) {
    for receiver in std::mem::take(&mut block.receivers) {
        let mut assignments = 0;
        ir::visit_statements(&block.body, &mut |statement| {
            assignments += u32::from(statement.sets(receiver))
        });
        if assignments != 1 {
            continue;
        }
        let object = block.load(block.parameters[0]);
        ir::replace_statements(&mut block.body, &mut |mut statement, output| {
            for expression in statement.expressions_mut() {
                expression.visit_mut(&mut |part| {
                    if matches!(part.operation, Operation::Dereference(_) | Operation::Resolve)
                        && part.operands[0].is_load_of(Place::Local(receiver))
                    {
                        *part = object.clone();
                    }
                });
            }
            output.push(statement);
        });
    }
}
