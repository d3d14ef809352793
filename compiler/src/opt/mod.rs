//! Rewrites the IR into one that gives the same results faster.
//!
//! Cranelift optimises within a function, but knows nothing of the whole program or of what
//! `touches` means. These passes use both, in this order:
//!
//! 1. `receiver` trusts that a method's object exists, unless the method could destroy it.
//! 2. `inline` copies small functions into their callers.
//! 3. `fold` works out constants, which gives the later passes known lengths and bounds.
//! 4. `forward` drops the copies of strings that inlining leaves.
//! 5. `scan` makes loops over collisions skip to their next hit.
//! 6. `tick` turns each animation block into a loop over a batch of objects.
//! 7. `lengths` keeps the lengths of lists and strings in registers during loops.
//! 8. `promote` does the same for globals.

mod cold;
mod fold;
mod forward;
mod inline;
mod lengths;
mod promote;
mod receiver;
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
    program.blocks.iter_mut().for_each(cold::run);
    receiver::run(&mut program);
    inline::run(&mut program);
    fold::run(&mut program);
    for (id, block) in (0..).map(BlockId).zip(&mut program.blocks) {
        forward::run(block);
        scan::run(block);
        tick::run(block, id, program.manifest.scene_count > 0);
        lengths::run(block);
    }
    promote::run(&mut program);
    Optimised(program)
}
