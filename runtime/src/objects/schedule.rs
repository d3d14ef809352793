//! Cuts a tick into batches: neighbours in the order that share an animation block.
//!
//! Native code animates a batch in one loop, with no call or lookup for each object.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use gpl_abi::manifest::FunctionId;

use crate::memory::bit_set::last_in;

/// Bounds the search for a batch's start, which is repeated when a block ends its batch early.
const MAX_BATCH: usize = 1 << 14;

#[derive(Default)]
pub struct Schedule {
    /// The objects whose block differs from that of the object before them.
    boundaries: FixedBitSet,
}

impl Schedule {
    pub fn lengthen(&mut self, object_count: usize) {
        self.boundaries.grow(object_count);
    }

    #[inline]
    pub fn block_changed(&mut self, object: usize, blocks: &[i32]) {
        for later in object.max(1)..blocks.len().min(object + 2) {
            self.boundaries.set(later, blocks[later] != blocks[later - 1]);
        }
    }

    /// The batch at the end of `objects`, or `None` if none of them has a block.
    #[inline]
    pub fn last_batch(
        &self,
        objects: Range<usize>,
        blocks: &[i32],
    ) -> Option<(FunctionId, Range<usize>)> {
        let Range { start, mut end } = objects;
        if start < end && blocks[end - 1] == 0 {
            end = last_in(&self.boundaries, start..end).unwrap_or(start);
        }
        (start < end).then(|| {
            let earliest = start.max(end.saturating_sub(MAX_BATCH));
            let first = last_in(&self.boundaries, earliest..end).unwrap_or(earliest);
            (FunctionId(blocks[end - 1] as u32), first..end)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_cover_just_the_objects_with_a_block() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut blocks = vec![0; 300];
        let mut schedule = Schedule::default();
        schedule.lengthen(blocks.len());
        for _ in 0..500 {
            let start = random.usize(..300);
            let block = random.i32(0..3);
            for object in start..random.usize(start..=300) {
                blocks[object] = block;
                schedule.block_changed(object, &blocks);
            }
            let mut rest = random.usize(..150)..random.usize(150..=300);
            let animated = rest.clone().rev().map(|object| (object, blocks[object]));
            let expected: Vec<_> = animated.filter(|(_, block)| *block != 0).collect();
            let mut visited = Vec::new();
            while let Some((block, batch)) = schedule.last_batch(rest.clone(), &blocks) {
                rest.end = batch.start;
                visited.extend(batch.rev().map(|object| (object, block.0 as i32)));
            }
            assert_eq!(visited, expected);
        }
    }
}
