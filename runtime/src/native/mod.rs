//! The boundary with generated x86-64 code. This is the only place that knows a calling convention.
//!
//! Calls follow the System V convention even on Windows, so that the code is the same for both systems.

mod exports;

use std::ops::Range;

use gpl_abi::attribute::Attribute;
use gpl_abi::manifest::FunctionId;
use gpl_abi::memory::Layout;

use crate::world::{Code, World};

/// The generated entry function, which [`gpl_abi::native::EXPORTS`] describes.
pub type Entry =
    unsafe extern "sysv64" fn(arena: *mut u64, function: u32, first: i32, end: i32) -> i32;

pub struct NativeCode {
    entry: Entry,
    /// This tick's copy of the order.
    runs: Vec<Range<usize>>,
}

impl NativeCode {
    /// # Safety
    /// `entry` must have been compiled together with the manifest of any game that it is given to.
    pub unsafe fn new(entry: Entry) -> NativeCode {
        exports::keep_all();
        NativeCode { entry, runs: Vec::new() }
    }

    #[inline]
    fn enter(&self, world: &mut World, function: FunctionId, first: i32, end: i32) -> i32 {
        world.timed(Some(function), |world| {
            let address = std::ptr::from_mut(world).expose_provenance();
            world.story.heap.memory.set_word(Layout::WORLD_OFFSET, address);
            // SAFETY: `new` requires that the code was compiled with this world's manifest, so it agrees
            // on the arena's layout and on the type of each table. The code checks the indexes that a
            // script computes. It uses these without a check, so the runtime has to keep them true:
            // - `function`, and each value of `animation_block`, numbers a function of that kind.
            // - A batch's objects, and the object in any reference, are below the length of every column
            //   in use. Columns only ever grow, and all together.
            // - A frame is below the length of its function's tables, and a point is one of its waits.
            // - A local that stands for an object, a table, a dimension or a position in an array is in
            //   range. A restore checks each against its `Standing` before it fills a frame.
            // - An object's `methods` is the start of a whole row in the table of methods.
            // - Each table has a spare element past its capacity, and no length is beyond the `limits`.
            // `world` is borrowed exclusively, and until the code returns it is reached only through the
            // address that has just been stored.
            unsafe { (self.entry)(world.story.heap.memory.base(), function.0, first, end) }
        })
    }

    /// Animates a batch, and returns the last object that it has dealt with, which may be as low as
    /// `floor`.
    #[inline]
    fn run_batch(
        &self,
        world: &mut World,
        block: FunctionId,
        batch: Range<usize>,
        floor: usize,
    ) -> usize {
        // Where one batch is short the next are likely to be, so a stretch goes to the mixed loop.
        const SHORT: usize = 16;
        const STRETCH: usize = 256;
        if let Some(mixed) = world.manifest.mixed_animations.filter(|_| {
            batch.len() < SHORT && batch.start > floor && world.session.profile.is_none()
        }) {
            let reached = self.enter(
                world,
                mixed,
                floor.max(batch.end.saturating_sub(STRETCH)) as i32,
                batch.end as i32,
            ) as usize;
            if reached < batch.end || world.ending().is_some() {
                return reached;
            }
        }
        self.enter(world, block, batch.start as i32, batch.end as i32) as usize
    }
}

impl Code for NativeCode {
    fn run(&mut self, world: &mut World, function: FunctionId) {
        self.enter(world, function, 0, 0);
    }

    #[inline]
    fn resume(&mut self, world: &mut World, function: FunctionId, frame: i32, point: i32) -> i32 {
        self.enter(world, function, frame, point)
    }

    fn animate(&mut self, world: &mut World) {
        let order =
            world.story.heap.order.runs(world.story.heap.memory.table(Attribute::DrawingOrder));
        self.runs.clear();
        self.runs.extend(order.iter().map(|run| run.objects.clone()));
        let entries = world.story.heap.scenes.entries;
        for mut rest in self.runs.iter().cloned() {
            while let Some((block, mut batch)) = world
                .story
                .heap
                .schedule
                .last_batch(rest.clone(), world.story.heap.memory.table(Attribute::AnimationBlock))
            {
                // A change of scene takes objects out of play, so after one each is looked at.
                if world.story.heap.scenes.entries != entries {
                    batch.start = batch.end - 1;
                }
                rest.end = match world.story.heap.order.contains(batch.end - 1) {
                    true => self.run_batch(world, block, batch, rest.start),
                    false => batch.end - 1,
                };
                if world.ending().is_some() {
                    return;
                }
            }
        }
    }
}
