//! Rewrites the IR into one that gives the same results faster. A program is correct without it.
//!
//! Cranelift optimises within a function, but knows nothing of the whole program, of loops, or of
//! what `touches` means. The passes here do. [`PASSES`] lists them in the order in which they run.

mod cold;
mod fold;
mod forward;
mod hoist;
mod inline;
mod lengths;
mod loops;
mod mixed;
mod promote;
mod ranges;
mod receiver;
mod scan;
mod select;
mod split;
mod unroll;
mod vectorise;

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
    /// Settles which functions run too seldom to be worth the other passes.
    cold: |program| program.functions.iter_mut().for_each(cold::run),
    /// Trusts that a method's object exists, unless the method could destroy it.
    receiver: receiver::run,
    /// Copies small functions, methods and dispatchers into their callers.
    inline: inline::run,
    /// Works out constants, which gives the later passes known lengths, bounds and methods.
    fold: fold::run,
    /// Makes a `while` that counts look like a `for`, which the later passes recognise.
    steps: |program| warm(&mut program.functions).for_each(loops::move_steps),
    /// Writes out the shortest loops, and folds the constants that their counters become.
    unroll: unroll::run,
    /// Drops the copies of strings that inlining leaves.
    forward: |program| warm(&mut program.functions).for_each(forward::run),
    /// Makes loops over collisions skip to their next hit.
    scan: |program| warm(&mut program.functions).for_each(scan::run),
    /// Adds one loop for neighbouring objects that hold different animation blocks.
    mixed: mixed::run,
    /// Turns animation blocks into loops early, so that the remaining passes work on those too.
    batch: ir::batch::run,
    /// Keeps the lengths of lists and strings in locals during loops.
    lengths: |program| warm(&mut program.functions).for_each(lengths::run),
    /// Keeps globals in locals during loops.
    promote: promote::run,
    /// Loads the attributes that a loop does not change before it.
    hoist: |program| warm(&mut program.functions).for_each(hoist::run),
    /// Does several rounds of a loop at once.
    vectorise: vectorise::run,
    /// Turns small branches into arithmetic.
    select: |program| warm(&mut program.functions).for_each(select::run),
    /// Drops the checks of indexes that cannot fail.
    ranges: |program| warm(&mut program.functions).for_each(ranges::run),
    /// Moves a short loop's other checks into its condition.
    split: |program| warm(&mut program.functions).for_each(split::run),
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

/// The functions that run often enough to be worth optimising.
fn warm(functions: &mut [Function]) -> impl Iterator<Item = &mut Function> {
    functions.iter_mut().filter(|function| !function.is_cold)
}
