//! Changes to lists, bad indexes, and the sizes of arrays that are made while the game runs.

use crate::fault::{Budget, Fault};
use crate::limits::{MAX_ARRAY_LENGTH, MAX_ELEMENTS};
use crate::manifest::SiteId;
use crate::memory::{Layout, Memory, TableId};
use crate::world::World;

const FIRST_CAPACITY: usize = 8;

impl World<'_> {
    pub(crate) fn check_array_size(
        &self,
        size: i32,
        outer: i32,
        holds_objects: bool,
    ) -> Result<(), Fault> {
        let budget = Budget {
            objects: self.objects.shapes.len(),
            elements: self.memory.allocated_elements(),
        };
        budget.check(size, outer, holds_objects)
    }

    /// Reports an index outside its array, and returns the one to use. The classic format means the
    /// gpl course's exact behaviour, which is to use element 0.
    pub fn replace_bad_index(&mut self, index: i32, length: i32, spare: i32, site: SiteId) -> i32 {
        self.report(site, Fault::BadIndex { index, length });
        self.spare_index(if self.console.is_classic() && length > 0 { 0 } else { spare })
    }

    /// An index at which a read gives zero and a write is lost. A positive `spare` is the number of
    /// the table whose spare element is meant. Any other is the index itself, and may lead to object 0.
    pub fn spare_index(&mut self, spare: i32) -> i32 {
        let index = match spare {
            1.. => self.memory.clear_spare(TableId(spare as u32)) as i32,
            _ => {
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
}

/// A function takes an array as it takes a list, so only now can the two be told apart.
fn require_list(memory: &Memory, list: TableId) -> Result<(), Fault> {
    if memory.is_fixed(list) { Err(Fault::FixedSize) } else { Ok(()) }
}

/// Makes room for one more element.
pub fn grow(memory: &mut Memory, list: TableId) -> Result<(), Fault> {
    require_list(memory, list)?;
    let length = memory.length(list);
    if length == memory.capacity(list) {
        let room = MAX_ELEMENTS
            .saturating_sub(memory.allocated_elements())
            .min((MAX_ARRAY_LENGTH as usize).saturating_sub(length));
        if room == 0 {
            return Err(Fault::ListFull);
        }
        memory.reserve(list, length + length.max(FIRST_CAPACITY).min(room));
    }
    Ok(())
}

/// Opens a gap at the index.
pub fn insert(memory: &mut Memory, list: TableId, index: i32) -> Result<(), Fault> {
    let length = memory.length(list);
    if !(0..=length as i32).contains(&index) {
        return Err(Fault::BadPosition { index, length: length as i32 });
    }
    grow(memory, list)?;
    memory.resize(list, length + 1);
    memory.rotate(list, index as usize..length + 1, false);
    Ok(())
}

#[inline]
pub fn remove(memory: &mut Memory, list: TableId, index: i32) -> Result<(), Fault> {
    require_list(memory, list)?;
    let length = memory.length(list);
    if !(0..length as i32).contains(&index) {
        return Err(Fault::BadPosition { index, length: length as i32 });
    }
    if index as usize + 1 < length {
        memory.rotate(list, index as usize..length, true);
    }
    memory.resize(list, length - 1);
    Ok(())
}

pub fn clear(memory: &mut Memory, list: TableId) -> Result<(), Fault> {
    require_list(memory, list).map(|()| memory.resize(list, 0))
}
