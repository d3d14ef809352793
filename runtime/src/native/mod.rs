//! The boundary with generated code. This is the only place that knows a calling convention.
//!
//! On x86-64, calls follow the System V convention even on Windows, so that the code is the same for both systems.

mod exports;

use std::ops::Range;

use gpl_abi::attribute::Attribute;
use gpl_abi::manifest::FunctionId;
use gpl_abi::memory::Layout;

use crate::world::{Code, World};

/// The generated entry function, which [`gpl_abi::native::EXPORTS`] describes.
#[cfg(target_arch = "x86_64")]
pub type Entry =
    unsafe extern "sysv64" fn(arena: *mut u64, function: u32, first: i32, end: i32) -> i32;
#[cfg(not(target_arch = "x86_64"))]
pub type Entry = unsafe extern "C" fn(arena: *mut u64, function: u32, first: i32, end: i32) -> i32;

pub struct NativeCode {
    entry: Entry,
    /// This tick's copy of the order.
    stretches: Vec<Stretch>,
    queue: Vec<i32>,
}

/// A run that is shorter than this goes through the queue, as does a batch that is.
const SHORT: usize = 16;

enum Stretch {
    /// Neighbours, from the last down to the first.
    Run(Range<usize>),
    /// Positions in the queue, which has the objects of the short runs.
    Queued(Range<usize>),
}

impl NativeCode {
    /// # Safety
    /// `entry` must have been compiled together with the manifest of any game that it is given to.
    pub unsafe fn new(entry: Entry) -> NativeCode {
        exports::keep_all();
        NativeCode { entry, stretches: Vec::new(), queue: Vec::new() }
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
            // - A batch's objects, those in the queue, and the object in any reference, are below the length of every column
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

    fn copy_order(&mut self, world: &mut World) {
        let heap = &mut world.story.heap;
        self.stretches.clear();
        self.queue.clear();
        let mut queued = 0;
        for objects in heap
            .order
            .runs(heap.memory.table(Attribute::DrawingOrder))
            .iter()
            .map(|run| run.objects())
        {
            match objects.len() {
                1 => self.queue.push(objects.start as i32),
                ..SHORT => self.queue.extend(objects.rev().map(|object| object as i32)),
                _ => {
                    self.stretches
                        .extend([Stretch::Queued(queued..self.queue.len()), Stretch::Run(objects)]);
                    queued = self.queue.len();
                }
            }
        }
        self.stretches.push(Stretch::Queued(queued..self.queue.len()));
    }

    /// `entries` is the count of changes of scene when the tick began.
    fn animate_run(&self, world: &mut World, mut rest: Range<usize>, entries: u32) {
        // Where one batch is short the next are likely to be.
        const STRETCH: usize = 256;
        while let Some((block, mut batch)) = world
            .story
            .heap
            .schedule
            .last_batch(rest.clone(), world.story.heap.memory.table(Attribute::AnimationBlock))
            && world.ending().is_none()
        {
            // A change of scene takes objects out of play, so after one each is looked at.
            if batch.len() < SHORT && batch.start > rest.start
                || world.story.heap.scenes.entries != entries
            {
                batch.start = rest.start.max(batch.end.saturating_sub(STRETCH));
                let objects: [i32; STRETCH] =
                    std::array::from_fn(|position| batch.end as i32 - 1 - position as i32);
                self.animate_each(world, &objects[..batch.len()]);
                rest.end = batch.start;
            } else if world.story.heap.order.contains(batch.end - 1) {
                rest.end = self.enter(world, block, batch.start as i32, batch.end as i32) as usize;
            } else {
                rest.end = batch.end - 1;
            }
        }
    }

    /// The mixed function takes as many as it can at a time.
    fn animate_each(&self, world: &mut World, objects: &[i32]) {
        let mixed =
            world.manifest.mixed_animations.as_ref().filter(|_| world.session.profile.is_none());
        if let Some(mixed) = mixed {
            world.story.heap.memory.lengthen(
                mixed.queue,
                objects.len().max(world.story.heap.memory.length(mixed.queue)),
            );
            world.story.heap.memory.table_mut(mixed.queue)[..objects.len()]
                .copy_from_slice(objects);
        }
        let mut position = 0;
        while let Some(&object) = objects.get(position).filter(|_| world.ending().is_none()) {
            let block = FunctionId(
                world.story.heap.memory.int(Attribute::AnimationBlock, object as usize) as u32,
            );
            let is_animated = block.0 != 0 && world.story.heap.order.contains(object as usize);
            match mixed.filter(|mixed| is_animated && mixed.blocks.contains(&block)) {
                Some(mixed) => {
                    position =
                        self.enter(world, mixed.function, position as i32, objects.len() as i32)
                            as usize
                }
                None => {
                    is_animated.then(|| self.enter(world, block, object, object + 1));
                    position += 1;
                }
            }
        }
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
        if world.manifest.keys.animations.is_empty() {
            return;
        }
        self.copy_order(world);
        let entries = world.story.heap.scenes.entries;
        for stretch in &self.stretches {
            match stretch {
                Stretch::Run(objects) => self.animate_run(world, objects.clone(), entries),
                Stretch::Queued(positions) => {
                    self.animate_each(world, &self.queue[positions.clone()])
                }
            }
        }
    }
}
