//! What a save needs to know of a frame, beyond its values.

use gpl_abi::data::Leaf;
use gpl_abi::frame_plan::{Extent, Held, Slot, Standing, Wait};
use rustc_hash::FxHashMap;

use super::Context;
use super::liveness::Live;
use crate::ir::{self, Function, LocalId, Program, Statement};

/// The locals that have a value at every wait, whether or not the code reads them afterwards.
pub fn always_held(function: &Function) -> Live {
    let this = function
        .names
        .iter()
        .filter(|(_, name)| name == "this" || name == "super")
        .map(|(local, _)| *local);
    function.parameters.iter().copied().chain(this).collect()
}

/// The leaves of whole values that are lists.
pub fn own_lists(function: &Function) -> FxHashMap<LocalId, Leaf> {
    let leaves = function.standings.iter().flat_map(|(first, standing)| match standing {
        Standing::Data { schema, .. } => (first.0..).map(LocalId).zip(schema.leaves()).collect(),
        _ => Vec::new(),
    });
    leaves.filter(|(_, leaf)| leaf.is_list()).collect()
}

/// Makes a table for each of the kept locals.
pub fn slots(
    function: &Function,
    kept: &Live,
    in_version_1: &[LocalId],
    program: &mut Program,
) -> Vec<Slot> {
    let names: FxHashMap<_, _> = function.names.iter().cloned().collect();
    let mut standings: FxHashMap<_, _> = function.standings.iter().cloned().collect();
    let lists = own_lists(function);
    let slot = |local: &LocalId| {
        let mut standing = standings.remove(local).unwrap_or(Standing::Plain);
        for extent in standing.extents_mut() {
            if let Extent::Slot(number) = extent {
                *number = position_among(kept, LocalId(*number));
            }
        }
        Slot {
            table: program.add_table_for(
                format!("{}.%{}", function.name, local.0),
                lists.get(local).copied().unwrap_or(Leaf::scalar(function.locals[local.index()])),
                None,
            ),
            name: names.get(local).map(|name| name.to_ascii_lowercase()).unwrap_or_default(),
            standing,
            is_in_version_1: in_version_1.binary_search(local).is_ok(),
        }
    };
    kept.iter().map(slot).collect()
}

pub fn position_among(kept: &Live, local: LocalId) -> u32 {
    kept.range(..local).count() as u32
}

/// For each resume point, the slots that have a value there.
pub fn held(function: &Function, kept: &Live, live: &[Live]) -> Vec<Vec<Held>> {
    let positions: FxHashMap<_, _> = kept.iter().zip(0..).collect();
    let at_start = function.parameters.iter().copied().collect();
    let later = always_held(function);
    let held_at = |(point, live): (usize, &Live)| {
        // At the start, any other local that the code reads is meant to be zero.
        let locals = if point == 0 { Live::clone(&at_start) } else { &later | live };
        locals
            .iter()
            .map(|local| Held { slot: positions[local], is_live: live.contains(local) })
            .collect()
    };
    live.iter().enumerate().map(held_at).collect()
}

/// The name of the function that each wait calls, which is empty for a `delay`.
pub fn callees(function: &Function, program: &Program, context: &Context) -> Vec<String> {
    let name = |wait: &Statement| match wait {
        Statement::Call { function, .. } => {
            program.functions[function.index()].name.trim_end_matches(".begin").into()
        }
        _ => String::new(),
    };
    waits_in(function, context).into_iter().map(name).collect()
}

pub fn waits(function: &Function, callees: &[String], context: &Context) -> Vec<Wait> {
    let describe = |(wait, callee): (&Statement, &String)| {
        let span = match wait {
            Statement::Call { span, .. } => *span,
            _ => wait.expressions().next().expect("a sleep is an expression").span,
        };
        let words =
            context.sources.slice(span).split(|character: char| !character.is_alphanumeric());
        let bit = |word: &str| 1 << (crc32fast::hash(word.to_lowercase().as_bytes()) % u64::BITS);
        Wait {
            callee: callee.trim_end_matches(".dispatch").to_ascii_lowercase(),
            words: words
                .filter(|word| !word.is_empty())
                .map(bit)
                .fold(0, |all: u64, bit: u64| all | bit),
        }
    };
    waits_in(function, context).into_iter().zip(callees).map(describe).collect()
}

fn waits_in<'a>(function: &'a Function, context: &Context) -> Vec<&'a Statement> {
    let mut waits = Vec::new();
    ir::visit_statements(&function.body, &mut |statement| {
        waits.extend(context.is_wait(statement).then_some(statement))
    });
    waits
}
