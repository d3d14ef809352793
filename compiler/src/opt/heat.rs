//! Settles how often each function runs, which says how much work the other passes put into it.
//!
//! A *cold* function runs once, or once for something that the player does, and is only compiled quickly.
//! A *hot* one is called from a loop or a recursion. The rest are in between.

use gpl_abi::builtins::Builtin;

use crate::ir::{CallGraph, Function, LocalId, Program, Purpose, Statement};

/// A game with more `object` blocks is mostly made of things that are set up once.
const MAX_WARM_BLOCKS: usize = 24;

#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
enum Heat {
    Cold,
    Warm,
    Hot,
}

pub fn run(program: &mut Program) {
    let graph = CallGraph::new(&program.functions);
    let are_blocks_replayed = are_blocks_replayed(&program.functions);
    let mut heats: Vec<_> = program.functions.iter().map(own_heat).collect();
    for group in graph.groups().into_iter().rev() {
        for &index in &group {
            let function = &mut program.functions[index];
            if function.is_light {
                function.is_cold = true;
                continue;
            }
            let given = match graph.is_recursion(&group) {
                _ if function.is_object_block && !are_blocks_replayed => Heat::Cold,
                true => Heat::Hot,
                false => heats[index],
            };
            let point = (function.purpose == Purpose::Resumable).then(|| function.parameters[1]);
            let has_loop = warm_callees(&function.body, given, point, &mut heats);
            function.is_cold = given == Heat::Cold && !has_loop;
            function.is_hot = given == Heat::Hot;
        }
    }
}

fn own_heat(function: &Function) -> Heat {
    match function.purpose {
        Purpose::Animation => Heat::Hot,
        Purpose::Handler | Purpose::Resumable if !function.is_cold => Heat::Warm,
        _ => Heat::Cold,
    }
}

/// Whether the blocks of the classes are worth compiling well, because each `spawn` runs some.
fn are_blocks_replayed(functions: &[Function]) -> bool {
    let mut spawns = |statement: &Statement| statement.builtin() == Some(Builtin::SpawnHeir);
    functions.iter().filter(|function| function.is_object_block).count() <= MAX_WARM_BLOCKS
        && functions
            .iter()
            .flat_map(|function| &function.body)
            .any(|statement| statement.any(&mut spawns))
}

/// Passes heat on to the functions that a body calls, and returns whether it has a busy loop.
///
/// A loop that waits is not busy, since it goes round once in a tick at most. Each wait sets `point`.
fn warm_callees(
    body: &[Statement],
    heat: Heat,
    point: Option<LocalId>,
    heats: &mut [Heat],
) -> bool {
    let mut has_busy_loop = false;
    for statement in body {
        let inner_heat = match statement {
            Statement::Call { function, .. } => {
                heats[function.index()] = heats[function.index()].max(heat);
                continue;
            }
            Statement::Loop { .. }
                if point.is_some_and(|point| statement.any(&mut |inner| inner.sets(point))) =>
            {
                heat.max(Heat::Warm)
            }
            Statement::Loop { .. } => {
                has_busy_loop = true;
                Heat::Hot
            }

            _ => heat,
        };
        statement
            .bodies()
            .for_each(|inner| has_busy_loop |= warm_callees(inner, inner_heat, point, heats));
    }
    has_busy_loop
}
