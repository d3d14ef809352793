//! Rewrites the IR into one that gives the same results faster.
//!
//! Cranelift optimises within a function, but knows nothing of the whole program or of what
//! `touches` means. These passes use both, in this order:
//!
//! 1. `inline` copies small functions into their callers.
//! 2. `fold` works out constants, which gives the later passes known lengths and bounds.
//! 3. `scan` makes loops over collisions skip to their next hit.
//! 4. `tick` turns each animation block into a loop over a batch of objects.
//! 5. `promote` keeps globals in registers during loops, that one included.

mod fold;
mod inline;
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
        scan::run(block);
        tick::run(block, id);
    }
    promote::run(&mut program);
    Optimised(program)
}
