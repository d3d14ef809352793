//! A game's variables, laid out so that native code reaches them with no help.
//!
//! Everything is a *table*: a global is a table of one element, an array is a table, and so is each
//! attribute's column. All tables hang off one zeroed arena:
//!
//! ```text
//! | the world's address | the directory's address | is ending | a spare's index | the inline tables ... |
//! ```
//!
//! A table whose length is known at build time lies inline, at a constant offset, so one register
//! addresses them all. Any other has an allocation of its own, which can grow, and is found through
//! the *directory* of all tables. The busiest columns lie inline too, with room for every object that can
//! be spawned, which costs nothing until it is touched.
//!
//! Each table has one *spare* element, just past its capacity. A bad index selects that after it has
//! been cleared, so a read gives zero and a write is lost.
//!
//! A list that lies in another table is the number of a table of its own. The outer table *owns* that
//! one, so it frees it with the element and copies it with the element. Table 0 is always empty, so zeroed
//! memory holds empty lists.

use serde::{Deserialize, Serialize};

use crate::value::Type;

/// The bytes in a word of the arena, on every target.
pub const WORD: usize = size_of::<u64>();
/// The arena starts at a multiple of this many bytes.
pub const CACHE_LINE: usize = 64;
/// A local list keeps room for so many elements when it is done with, since its function may be called often.
pub const KEPT_CAPACITY: usize = 1 << 11;

/// Keeps every inline offset well within the 32-bit displacement of an instruction.
const MAX_INLINE_BYTES: usize = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TableId(pub u32);

impl TableId {
    pub const EMPTY: TableId = TableId(0);
    /// The members' columns follow the attributes'.
    pub const FIRST_MEMBER: TableId = TableId(1 + crate::attribute::Attribute::ALL.len() as u32);

    /// The tables from this one on, which hold the leaves of one value.
    pub fn and_next(self, count: usize) -> impl Iterator<Item = TableId> + Clone {
        (self.0..self.0 + count as u32).map(TableId)
    }
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct TablePlan {
    pub ty: Type,
    /// The length is `None` if it is decided while the game runs. A column that nothing uses has
    /// the length 0.
    pub length: Option<u32>,
    /// Whether each element is the number of a table that this one owns.
    pub owns: bool,
    /// If this is not 0, a table that grows lies inline all the same, with room for so many elements.
    pub room: u32,
}

impl TablePlan {
    pub fn new(ty: Type, length: Option<u32>) -> TablePlan {
        TablePlan { ty, length, owns: false, room: 0 }
    }

    /// The tables that every game starts with: the empty one, and an unused column for each attribute.
    pub fn of_attributes() -> Vec<TablePlan> {
        let types = crate::attribute::Attribute::ALL.iter().map(|attribute| attribute.info().ty);
        // The empty table's spare element may be read as any type, so it is of the widest.
        [Type::Reference].into_iter().chain(types).map(|ty| TablePlan::new(ty, Some(0))).collect()
    }

    /// The elements that it takes in the arena, if it is to lie there.
    pub fn inline_capacity(&self) -> Option<u32> {
        self.length.or((self.room > 0).then_some(self.room))
    }
}

/// Where things lie in the arena, in bytes. The compiler and the game each work this out.
pub struct Layout {
    inline_offsets: Vec<Option<usize>>,
    size: usize,
}

impl Layout {
    pub const WORLD_OFFSET: usize = 0;
    pub const DIRECTORY_OFFSET: usize = WORD;
    /// A word that is not 0 while the game is ending.
    pub const ENDING_OFFSET: usize = 2 * WORD;
    /// The index to use in place of the last bad one.
    pub const SPARE_OFFSET: usize = 3 * WORD;

    /// Where the fields of an entry in the directory are. The runtime checks these, and the size,
    /// against its own type when it is compiled.
    pub const LENGTH_OFFSET: usize = 0;
    pub const CAPACITY_OFFSET: usize = size_of::<u32>();
    pub const START_OFFSET: usize = WORD;

    /// The size of an entry where an address has so many bytes.
    pub const fn entry_size(pointer: usize) -> usize {
        (pointer + 12).next_multiple_of(pointer) + 3 * pointer
    }

    pub fn new(plans: &[TablePlan]) -> Layout {
        let mut size = Layout::SPARE_OFFSET + WORD;
        let mut place = |plan: &TablePlan| {
            let with_spare = plan.inline_capacity()? as usize + 1;
            let bytes = (with_spare * plan.ty.size()).next_multiple_of(WORD);
            // Long tables start on a cache line and leave one free, lest columns whose size is a
            // power of two all compete for the same cache sets.
            let is_long = bytes >= CACHE_LINE;
            let offset =
                if is_long { size.next_multiple_of(CACHE_LINE) + CACHE_LINE } else { size };
            (offset + bytes <= MAX_INLINE_BYTES).then(|| {
                size = offset + bytes;
                offset
            })
        };
        Layout { inline_offsets: plans.iter().map(&mut place).collect(), size }
    }

    /// Returns the bytes in the whole arena.
    pub fn size(&self) -> usize {
        self.size
    }

    pub fn inline_offset(&self, table: TableId) -> Option<usize> {
        self.inline_offsets[table.index()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_too_far_for_an_instruction_is_not_inline() {
        let large = TablePlan::new(Type::Double, Some(100 << 20));
        let layout = Layout::new(&[large, large, TablePlan::new(Type::Int, Some(1))]);
        let inline = [0, 1, 2].map(|table| layout.inline_offset(TableId(table)).is_some());
        assert_eq!(inline, [true, false, true]);
    }
}
