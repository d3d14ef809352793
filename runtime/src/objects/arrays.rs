//! The sizes of arrays that are made while the game runs, bad indexes, and lists of objects.

use gpl_abi::fault::{Budget, Fault};
use gpl_abi::frame_plan::Extent;
use gpl_abi::limits::{MAX_ELEMENTS, MAX_OBJECTS, MAX_SPAWNED};
use gpl_abi::memory::{Layout, TableId};

use super::Heap;
use crate::save::format;

impl Heap<'_> {
    pub(crate) fn check_array_size(
        &self,
        size: i32,
        outer: i32,
        holds_objects: bool,
    ) -> Result<(), Fault> {
        let budget =
            Budget { objects: self.shapes.len(), elements: self.memory.allocated_elements() };
        budget.check(size, outer, holds_objects)
    }

    /// An index at which a read gives zero and a write is lost. A positive `spare` is the number of
    /// the table whose spare element is meant. Any other is the index itself, and may lead to object 0.
    pub fn spare_index(&mut self, spare: i32) -> i32 {
        let index = match spare {
            1.. => self.memory.clear_spare(TableId(spare as u32)) as i32,
            _ => {
                // Spare 0 is also that of the empty table.
                self.memory.clear_spare(TableId::EMPTY);
                self.clear_no_object();
                spare
            }
        };
        self.memory.set_word(Layout::SPARE_OFFSET, index.cast_unsigned() as usize);
        index
    }

    /// Makes a table one of references to these objects.
    pub(crate) fn list_objects(
        &mut self,
        table: TableId,
        objects: impl ExactSizeIterator<Item = usize>,
        is_fixed: bool,
    ) {
        self.memory.allocate(table, objects.len(), is_fixed);
        for (index, object) in objects.enumerate() {
            self.memory.table_mut(table)[index] = self.refer(object);
        }
    }

    /// No game can have made an array of more elements than this allows. The longest lists all objects.
    pub(crate) fn check_room(&self, count: usize) -> Result<(), String> {
        let fits = count <= MAX_OBJECTS + MAX_SPAWNED
            && self.memory.allocated_elements() + count <= 2 * MAX_ELEMENTS;
        if fits { Ok(()) } else { Err(format::damaged()) }
    }

    /// Returns the value of an extent that is a constant or a global.
    pub(crate) fn global_extent(&self, extent: Extent) -> i32 {
        match extent {
            Extent::Constant(value) => value,
            Extent::Global(table) => self.memory.int(table, 0),
            Extent::Slot(_) => unreachable!("a global's size is not in a frame"),
        }
    }

    pub(crate) fn inner_dimensions(&self, dimensions: &[Extent]) -> Vec<u32> {
        dimensions.iter().skip(1).map(|extent| self.global_extent(*extent) as u32).collect()
    }
}
