//! The calls that scripts are waiting in. Each has a *frame*: one element in each of the tables that
//! hold its function's locals.

use gpl_abi::frame_plan::Standing;
use gpl_abi::manifest::{FunctionId, Manifest};
use gpl_abi::memory::TableId;

use crate::memory::Memory;

/// A call under way. With its frame, this is all the state that it has.
#[derive(Clone, Copy)]
pub struct Call {
    pub function: FunctionId,
    /// A position in the manifest's frames.
    pub plan: u32,
    pub frame: u32,
    /// Where it goes on. 0 is the start.
    pub point: i32,
}

/// The frames of one function.
#[derive(Clone, Default)]
struct Pool {
    count: u32,
    free: Vec<u32>,
}

#[derive(Default)]
pub struct Frames {
    /// There is one pool for each frame plan.
    pools: Vec<Pool>,
    pub in_use: usize,
}

impl Frames {
    pub fn new(manifest: &Manifest) -> Frames {
        Frames { pools: vec![Pool::default(); manifest.frames.len()], in_use: 0 }
    }

    /// A call at its start, whose locals are zero.
    pub fn open(&mut self, plan: usize, manifest: &Manifest, memory: &mut Memory) -> Call {
        let pool = &mut self.pools[plan];
        let layout = &manifest.frames[plan];
        let frame = pool.free.pop().unwrap_or_else(|| {
            pool.count += 1;
            layout.slots.iter().for_each(|slot| memory.lengthen(slot.table, pool.count as usize));
            pool.count - 1
        });
        self.in_use += 1;
        Call { function: layout.function, plan: plan as u32, frame, point: 0 }
    }

    pub fn close(&mut self, call: Call, manifest: &Manifest, memory: &mut Memory) {
        let layout = &manifest.frames[call.plan as usize];
        let frame = call.frame as usize;
        for slot in &layout.slots {
            if let Standing::OwnArray { .. } = slot.standing {
                memory.free_table(TableId(memory.int(slot.table, frame) as u32));
            }
            memory.clear(slot.table, frame);
        }
        self.pools[call.plan as usize].free.push(call.frame);
        self.in_use -= 1;
    }
}
