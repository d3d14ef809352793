//! Which objects wait to be measured, and the measurements that need no asset.

use fixedbitset::FixedBitSet;
use gpl_abi::attribute::{Attribute, TRIANGLE_HEIGHT};

use super::Heap;
use crate::memory::Memory;

#[derive(Default)]
pub struct Unmeasured {
    pub objects: Vec<usize>,
    pub is_listed: FixedBitSet,
}

impl Unmeasured {
    pub fn lengthen(&mut self, object_count: usize) {
        self.is_listed.grow(object_count);
    }
}

/// The y of a triangle's top corner.
pub fn apex(memory: &Memory, triangle: usize) -> i32 {
    (triangle_height(memory, triangle) + f64::from(memory.int(Attribute::Y, triangle))) as i32
}

pub fn triangle_height(memory: &Memory, triangle: usize) -> f64 {
    let size = f64::from(memory.int(Attribute::TriangleSize, triangle));
    TRIANGLE_HEIGHT * size * memory.double(Attribute::Skew, triangle)
}

impl Heap<'_> {
    #[inline]
    pub(crate) fn remeasure(&mut self, object: usize) {
        if self.shapes[object].is_measured() && !self.unmeasured.is_listed.put(object) {
            self.unmeasured.objects.push(object);
        }
    }

    /// The box of a line that runs left or down starts at its far end.
    pub(crate) fn place_box_of_line(&mut self, object: usize) {
        for [_, size, offset] in Attribute::AXES {
            let start = self.memory.int(size, object).min(0);
            if let Some(slot) = self.memory.table_mut(offset).get_mut(object) {
                *slot = start;
            }
        }
    }
}
