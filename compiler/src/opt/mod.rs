//! Rewrites the IR into one that gives the same results faster.
//!
//! Cranelift optimises within a function, but knows nothing of the whole program or of what
//! `touches` means. These passes use both, in this order:
//!
//! 1. `inline` copies small functions into their callers.
//! 2. `fold` works out constants, which gives the later passes known lengths and bounds.
//! 3. `forward` drops the copies of strings that inlining leaves.
//! 4. `scan` makes loops over collisions skip to their next hit.
//! 5. `tick` turns each animation block into a loop over a batch of objects.
//! 6. `lengths` keeps the lengths of lists and strings in registers during loops.
//! 7. `promote` does the same for globals.

mod fold;
mod forward;
mod inline;
mod lengths;
mod promote;
mod scan;
mod tick;

use gpl_runtime::manifest::BlockId;

use crate::ir::Program;

/// A program in the form that the code generator takes.
pub struct Optimised(Program);

impl Optimised {
    pub fn program(&self) -> &Program {
        &self.0
    }
}

pub fn optimise(mut program: Program) -> Optimised {
    inline::run(&mut program);
    fold::run(&mut program);
    for (id, block) in (0..).map(BlockId).zip(&mut program.blocks) {
        forward::run(block);
        scan::run(block);
        tick::run(block, id);
        lengths::run(block);
    }
    promote::run(&mut program);
    Optimised(program)
}
