//! Rewrites the IR into one that gives the same results faster. A program is correct without it.
//!
//! Cranelift optimises within a function, but knows nothing of the whole program, of loops, or of
//! what `touches` means. The passes here do. [`PASSES`] lists them in the order in which they run.

mod arguments;
mod borrow;
mod checks;
mod facts;
mod fold;
mod frames;
mod heat;
mod hoist;
mod inline;
mod lengths;
mod lineups;
mod loops;
mod mixed;
mod promote;
mod ranges;
mod scan;
mod select;
mod split;
mod thread;
mod tidy;
mod unroll;
mod unswitch;
mod vectorise;

use crate::ir::effects::{Analysis, Scope};
use crate::ir::{self, Function, Program};

/// One rewrite of the whole program. It takes any valid IR in which it has not run, and leaves valid IR.
pub struct Pass {
    pub name: &'static str,
    pub run: fn(&mut Program),
}

/// Makes the table of passes, and its documentation from the same rows.
macro_rules! passes {
    ($(#[doc = $summary:literal] $name:ident: $run:expr,)*) => {
        /// The passes, in the order in which they run.
        ///
        $(#[doc = concat!("1. `", stringify!($name), "`:", $summary)])*
        pub const PASSES: &[Pass] = &[$(Pass { name: stringify!($name), run: $run }),*];
    };
}

passes! {
    /// Settles how often each function runs. The other passes leave most of the cold ones alone.
    heat: heat::run,
    /// Gives a function the arguments that are the same constant in every call.
    arguments: arguments::run,
    /// Reads lists where they lie, in place of the copies that loops and parameters make.
    borrow: borrow::run,
    /// Gives local arrays of a constant size tables of their own.
    frames: frames::run,
    /// Drops the checks of references that are known to have an object.
    facts: |program| with_scopes(program, facts::run),
    /// Copies functions, methods and dispatchers into their callers.
    inline: inline::run,
    /// Drops the locals that only carry a value, and the labels that nothing jumps to.
    tidy: |program| warm(&mut program.functions).for_each(tidy::run),
    /// Works out constants, which gives the later passes known lengths, bounds and methods.
    fold: fold::run,
    /// Makes a `while` that counts look like a `for`, which the later passes recognise.
    steps: |program| warm(&mut program.functions).for_each(loops::move_steps),
    /// Writes out the shortest loops, and folds the constants that their counters become.
    unroll: unroll::run,
    /// Makes loops over collisions skip to their next hit.
    scan: scan::run,
    /// Adds one loop for objects that are not neighbours, or hold different animation blocks.
    mixed: mixed::run,
    /// Turns animation blocks into loops early, so that the remaining passes work on those too.
    batch: ir::batch::run,
    /// Keeps the lengths of lists and strings in locals during loops.
    lengths: |program| with_scopes(program, lengths::run),
    /// Keeps globals in locals during loops.
    promote: promote::run,
    /// Loads the attributes and members that a loop does not change before it.
    hoist: hoist::run,
    /// Does several rounds of a loop at once.
    vectorise: vectorise::run,
    /// Turns small branches into arithmetic.
    select: |program| warm(&mut program.functions).for_each(select::run),
    /// Drops the checks of indexes that cannot fail.
    ranges: |program| with_scopes(program, ranges::run),
    /// Makes an innermost loop's checks before it, where they are the same in every round or follow its counter.
    unswitch: |program| with_scopes(program, unswitch::run),
    /// Moves a short loop's other checks into its condition.
    split: |program| with_scopes(program, split::run),
    /// Jumps from where a flag is worked out to the branch that it chooses.
    thread: |program| warm(&mut program.functions).for_each(thread::run),
    /// Tells the runtime of the moves that matter to its searches of lists.
    lineups: lineups::run,
    /// Makes each check that is left once, with its failure out of the way.
    checks: |program| with_scopes(program, checks::run),
}

/// Runs all the passes. With `verify`, it panics as soon as one of them leaves invalid IR.
pub fn optimise(program: &mut Program, verify: bool) {
    for pass in PASSES {
        (pass.run)(program);
        if verify {
            ir::verify::assert_valid(program, pass.name);
        }
    }
}

/// Runs a pass over each function that is not cold, with what is known of the program's effects.
fn with_scopes(program: &mut Program, mut pass: impl FnMut(&mut Function, &Scope)) {
    let analysis = Analysis::new(program);
    for function in warm(&mut program.functions) {
        let scope = analysis.scope(function);
        pass(function, &scope);
    }
}

/// The functions that run often enough to be worth optimising.
fn warm(functions: &mut [Function]) -> impl Iterator<Item = &mut Function> {
    functions.iter_mut().filter(|function| !function.is_cold)
}
