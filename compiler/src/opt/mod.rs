//! Rewrites the IR into one that gives the same results faster.
//!
//! Cranelift optimises within a function, but knows nothing of the whole program, of loops, or of
//! what `touches` means. These passes do, in this order:
//!
//! | Pass | Does |
//! |---|---|
//! | `cold` | Settles which blocks are not worth the rest |
//! | `receiver` | Trusts that a method's object exists, unless the method could destroy it |
//! | `inline` | Copies small functions, methods and dispatchers into their callers |
//! | `fold` | Works out constants, which gives the later passes known lengths, bounds and methods |
//! | `unroll` | Writes out the shortest loops |
//! | `forward` | Drops the copies of strings that inlining leaves |
//! | `scan` | Makes loops over collisions skip to their next hit |
//! | `mixed`, `tick` | Turn animation blocks into loops over a batch of objects |
//! | `lengths`, `promote`, `hoist` | Keep lengths, globals and attributes in registers during loops |
//! | `vectorise` | Does several rounds of a loop at once |
//! | `select` | Turns small branches into arithmetic |
//! | `ranges` | Drops the checks that cannot fail |
//! | `split` | Moves a short loop's other checks into its condition |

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
mod tick;
mod unroll;
mod vectorise;

use gpl_abi::manifest::FunctionId;

use crate::ir::{Function, Program};

/// A program in the form that the code generator takes.
pub struct Optimised(Program);

impl Optimised {
    pub fn program(&self) -> &Program {
        &self.0
    }
}

pub fn optimise(mut program: Program) -> Optimised {
    program.functions.iter_mut().for_each(cold::run);
    receiver::run(&mut program);
    inline::run(&mut program);
    fold::run(&mut program);
    let mut has_unrolled = false;
    for block in warm(&mut program.functions) {
        loops::move_steps(&mut block.body);
        has_unrolled |= unroll::run(block);
    }
    if has_unrolled {
        fold::run(&mut program);
    }
    for block in warm(&mut program.functions) {
        forward::run(block);
        scan::run(block);
    }
    mixed::run(&mut program);
    for (id, block) in (0..).map(FunctionId).zip(&mut program.functions) {
        tick::run(block, id, !program.manifest.scenes.is_empty());
    }
    warm(&mut program.functions).for_each(lengths::run);
    promote::run(&mut program);
    let tables =
        vectorise::Tables { plans: &program.manifest.tables, shared: &program.shared_tables };
    for block in warm(&mut program.functions) {
        hoist::run(block);
        vectorise::run(block, &tables);
        select::run(block);
        ranges::run(block);
        split::run(block);
    }
    Optimised(program)
}

fn warm(blocks: &mut [Function]) -> impl Iterator<Item = &mut Function> {
    blocks.iter_mut().filter(|block| !block.is_cold)
}
