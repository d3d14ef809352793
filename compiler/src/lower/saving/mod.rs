//! What the runtime needs to carry a save through an update of the game.
//!
//! `keys` gives a name to all that a save holds, and `origins` does so for the functions that wait.
//! `constants` and `varying` tell the initial values that an update may change from those that play has set.

mod constants;
mod keys;
mod origins;
mod varying;

use gpl_abi::builtins::Builtin;

use super::Lowerer;
use crate::ir::{CallGraph, Function, Operation, Program, Statement};
pub use constants::SetUp;
pub use keys::{extents, fingerprint, key};

impl Lowerer<'_> {
    pub(super) fn describe_for_saves(&mut self, waits: &[bool]) {
        self.name_numbers();
        self.name_resources();
        self.find_changing_globals();
        self.name_waiting_functions(waits);
    }
}

/// A game keeps a checkpoint before each of these, in case an update ends a script that it begins.
pub fn find_starting_events(program: &mut Program, graph: &CallGraph) {
    let has = |function: &Function, mut test: fn(&Statement) -> bool| {
        function.body.iter().any(|statement| statement.any(&mut test))
    };
    let mut starts: Vec<_> =
        program.functions.iter().map(|function| has(function, Statement::starts_script)).collect();
    graph.spread_to_callers(&mut starts);
    let manifest = &mut program.manifest;
    let starting = manifest
        .events
        .iter()
        .filter(|(_, handlers)| handlers.iter().any(|handler| starts[handler.index()]));
    manifest.starting_events = starting.map(|(event, _)| *event).collect();
    let asks_for_date = |statement: &Statement| {
        statement
            .expressions()
            .any(|value| value.any(&mut |part| part.operation == Operation::Call(Builtin::Today)))
    };
    manifest.reads_date = program.functions.iter().any(|function| has(function, asks_for_date));
    manifest.saves = program
        .functions
        .iter()
        .any(|function| has(function, |statement| statement.builtin() == Some(Builtin::Save)));
}
