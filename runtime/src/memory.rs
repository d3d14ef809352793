//! A game's variables, laid out so that native code reaches them with no help.
//!
//! Everything is a *table*: a global is a table of one element, an array is a table, and so is each
//! attribute's column. All tables hang off one zeroed arena:
//!
//! ```text
//! | the world's address | each table's address ... | the elements of the inline tables ... |
//! ```
//!
//! A table whose length is known at build time lies inline, at a constant offset, so one register
//! addresses them all. Any other has an allocation of its own, which can grow.

use serde::{Deserialize, Serialize};

use crate::text::Text;
use crate::value::{Type, Value};

const WORD: usize = size_of::<u64>();
const CACHE_LINE: usize = 64;
/// Keeps every inline offset well within the 32-bit displacement of an instruction.
const MAX_INLINE_BYTES: usize = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TableId(pub u32);

impl TableId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct TablePlan {
    pub ty: Type,
    /// `None` if it is decided while the game runs. A column that nothing uses has the length 0.
    pub length: Option<u32>,
}

/// Where things lie in the arena, in bytes. The compiler and the game each work this out.
pub struct Layout {
    inline_offsets: Vec<Option<usize>>,
    size: usize,
}

impl Layout {
    pub const WORLD_OFFSET: usize = 0;

    pub fn new(plans: &[TablePlan]) -> Layout {
        let mut size = (1 + plans.len()) * WORD;
        let mut place = |plan: &TablePlan| {
            let bytes = (plan.length? as usize * plan.ty.size()).next_multiple_of(WORD);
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

    pub fn inline_offset(&self, table: TableId) -> Option<usize> {
        self.inline_offsets[table.index()]
    }

    /// Where the address of the table's first element is kept.
    pub fn address_offset(table: TableId) -> usize {
        (1 + table.index()) * WORD
    }
}

/// A type that tables hold.
///
/// # Safety
/// It must be the only type with its `TYPE`, be valid when zeroed, and need at most word alignment.
pub unsafe trait Element {
    const TYPE: Type;
}

// SAFETY: the only `Int`, and any bits are valid.
unsafe impl Element for i32 {
    const TYPE: Type = Type::Int;
}

// SAFETY: the only `Double`, and any bits are valid.
unsafe impl Element for f64 {
    const TYPE: Type = Type::Double;
}

// SAFETY: the only `String`. It is one pointer, and null is the empty string.
unsafe impl Element for Text {
    const TYPE: Type = Type::String;
}

struct Table {
    ty: Type,
    /// Points to `length` elements, in the arena or in `allocation`.
    start: *mut u64,
    length: usize,
    /// Zero beyond the elements.
    allocation: Vec<u64>,
}

pub struct Memory {
    /// Owns the arena, which is only ever reached through `base`.
    _arena: Vec<u64>,
    base: *mut u64,
    tables: Vec<Table>,
}

impl Memory {
    pub fn new(plans: &[TablePlan]) -> Memory {
        let layout = Layout::new(plans);
        let mut arena = zeroed_words(layout.size + CACHE_LINE);
        let base = arena.as_mut_ptr().map_addr(|address| address.next_multiple_of(CACHE_LINE));
        let empty =
            |plan: &TablePlan| Table { ty: plan.ty, start: base, length: 0, allocation: vec![] };
        let mut memory = Memory { _arena: arena, base, tables: plans.iter().map(empty).collect() };
        for (table, plan) in (0..).map(TableId).zip(plans) {
            let length = plan.length.unwrap_or(0) as usize;
            match layout.inline_offset(table) {
                Some(offset) => memory.locate(table, base.wrapping_byte_add(offset), length),
                None => memory.lengthen(table, length),
            }
        }
        memory
    }

    /// The arena's address, which native code is given.
    pub(crate) fn base(&mut self) -> *mut u64 {
        self.base
    }

    /// Adds zeros to a table that is shorter than `length`. Inline tables never are.
    pub fn lengthen(&mut self, id: TableId, length: usize) {
        let table = &mut self.tables[id.index()];
        if length <= table.length {
            return;
        }
        let (needed, held) = (length * table.ty.size(), table.allocation.len() * WORD);
        if needed > held {
            let mut larger = zeroed_words(needed.max(held + held / 2));
            larger[..table.allocation.len()].copy_from_slice(&table.allocation);
            table.allocation = larger;
        }
        let start = table.allocation.as_mut_ptr();
        self.locate(id, start, length);
    }

    fn locate(&mut self, id: TableId, start: *mut u64, length: usize) {
        let table = &mut self.tables[id.index()];
        (table.start, table.length) = (start, length);
        // SAFETY: the layout begins with a word for every table.
        unsafe { self.base.byte_add(Layout::address_offset(id)).cast::<*mut u64>().write(start) };
    }

    pub fn length(&self, table: TableId) -> usize {
        self.tables[table.index()].length
    }

    pub fn ty(&self, table: TableId) -> Type {
        self.tables[table.index()].ty
    }

    #[inline]
    fn elements<T: Element>(&self, table: TableId) -> *mut [T] {
        let table = &self.tables[table.index()];
        assert!(table.ty == T::TYPE, "a table is read as another type");
        std::ptr::slice_from_raw_parts_mut(table.start.cast(), table.length)
    }

    #[inline]
    pub fn table<T: Element>(&self, table: impl Into<TableId>) -> &[T] {
        // SAFETY: the elements are valid `T`s, and native code cannot run while `self` is borrowed.
        unsafe { &*self.elements(table.into()) }
    }

    #[inline]
    pub fn table_mut<T: Element>(&mut self, table: impl Into<TableId>) -> &mut [T] {
        // SAFETY: as in `table`, and `self` is borrowed exclusively.
        unsafe { &mut *self.elements(table.into()) }
    }

    #[inline]
    pub fn int(&self, table: impl Into<TableId>, index: usize) -> i32 {
        self.table(table)[index]
    }

    #[inline]
    pub fn double(&self, table: impl Into<TableId>, index: usize) -> f64 {
        self.table(table)[index]
    }

    #[inline]
    pub fn text(&self, table: impl Into<TableId>, index: usize) -> &Text {
        &self.table(table)[index]
    }

    pub fn get(&self, table: TableId, index: usize) -> Value {
        match self.ty(table) {
            Type::Int => Value::Int(self.int(table, index)),
            Type::Double => Value::Double(self.double(table, index)),
            Type::String => Value::String(self.text(table, index).clone()),
        }
    }

    pub fn set(&mut self, table: TableId, index: usize, value: Value) {
        self.fill(table, index..index + 1, value);
    }

    pub fn fill(&mut self, table: TableId, range: std::ops::Range<usize>, value: Value) {
        match value {
            Value::Int(value) => self.table_mut(table)[range].fill(value),
            Value::Double(value) => self.table_mut(table)[range].fill(value),
            Value::String(value) => self.table_mut(table)[range].fill(value),
        }
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        for table in self.tables.iter().filter(|table| table.ty == Type::String) {
            let strings =
                std::ptr::slice_from_raw_parts_mut(table.start.cast::<Text>(), table.length);
            // SAFETY: the table owns these strings, and nothing reads it again.
            unsafe { strings.drop_in_place() };
        }
    }
}

/// The system commits a zeroed page only when it is first written, so untouched elements are free.
fn zeroed_words(bytes: usize) -> Vec<u64> {
    bytemuck::try_zeroed_vec(bytes.div_ceil(WORD)).unwrap_or_else(|()| {
        eprintln!("error: the game needs {} MB for its variables, and cannot get it", bytes >> 20);
        std::process::exit(1)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_keeps_its_elements_as_it_grows() {
        let mut memory = Memory::new(&[TablePlan { ty: Type::String, length: None }]);
        for length in 1..100 {
            memory.lengthen(TableId(0), length);
            assert_eq!(&**memory.text(TableId(0), length - 1), "");
            memory.set(TableId(0), length - 1, Value::String(length.to_string().as_str().into()));
        }
        assert!((1..100).all(|length| **memory.text(TableId(0), length - 1) == length.to_string()));
    }

    #[test]
    fn a_table_too_far_for_an_instruction_is_not_inline() {
        let large = TablePlan { ty: Type::Double, length: Some(100 << 20) };
        let layout = Layout::new(&[large, large, TablePlan { ty: Type::Int, length: Some(1) }]);
        let inline = [0, 1, 2].map(|table| layout.inline_offset(TableId(table)).is_some());
        assert_eq!(inline, [true, false, true]);
    }
}
