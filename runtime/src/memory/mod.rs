//! The tables that hold a running game's variables. [`gpl_abi::memory`] describes their layout.

pub(crate) mod bit_set;
pub mod collision;
pub(crate) mod lists;
mod nested;
mod row;

use std::mem::offset_of;
use std::ops::Range;

use gpl_abi::attribute::{Attribute, Shape};
use gpl_abi::memory::{CACHE_LINE, KEPT_CAPACITY, Layout, TableId, TablePlan, WORD};
use gpl_abi::reference;
use gpl_abi::text::Text;
use gpl_abi::value::{Type, Value};

pub use row::Row;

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

// SAFETY: the only `String`. It is one word, and zero is the empty string.
unsafe impl Element for Text {
    const TYPE: Type = Type::String;
}

// SAFETY: the only `Reference`, and any bits are valid.
unsafe impl Element for u64 {
    const TYPE: Type = Type::Reference;
}

/// What names a table: its number, or the attribute whose column it is.
pub trait Name: Copy {
    fn elements<T: Element>(self, memory: &Memory) -> *mut [T];
}

impl Name for TableId {
    #[inline(always)]
    fn elements<T: Element>(self, memory: &Memory) -> *mut [T] {
        memory.elements(self)
    }
}

/// For a constant attribute this checks nothing while the game runs, which much of the runtime gains from.
impl Name for Attribute {
    #[inline(always)]
    fn elements<T: Element>(self, memory: &Memory) -> *mut [T] {
        assert!(self.info().ty == T::TYPE, "a column is read as another type");
        // SAFETY: `Memory::new` has checked that the column is there, with that type, and it is never freed.
        let table = unsafe { memory.tables.get_unchecked(self.column().index()) };
        std::ptr::slice_from_raw_parts_mut(table.start.cast(), table.length as usize)
    }
}

/// Evaluates the expression with `$element` as the Rust type of `$ty`.
macro_rules! for_type {
    ($ty:expr, $element:ident => $expression:expr) => {
        match $ty {
            Type::Int => {
                type $element = i32;
                $expression
            }
            Type::Double => {
                type $element = f64;
                $expression
            }
            Type::String => {
                type $element = Text;
                $expression
            }
            Type::Reference => {
                type $element = u64;
                $expression
            }
        }
    };
}

/// An entry of the directory.
///
/// It has room for its capacity and for the spare element. All between its length and the spare is zero.
#[repr(C)]
struct Table {
    length: u32,
    /// The length that a list can reach without moving. That of an array is its length.
    capacity: u32,
    /// It points into the arena, or into `allocation`. In a list that has lost its first elements, that is not at the start.
    start: *mut u64,
    ty: Type,
    is_fixed: bool,
    role: Role,
    /// Whether each element is the number of a table that this one owns.
    owns: bool,
    allocation: Vec<u64>,
}

/// Who decides a table's length. Only a script's own count towards its limits.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Script,
    Runtime,
    /// It has an element for each object.
    Column,
}

// Generated code finds these fields by the offsets in `Layout`.
const _: () = {
    assert!(size_of::<Table>() == Layout::entry_size(size_of::<usize>()));
    assert!(offset_of!(Table, start) == Layout::START_OFFSET);
    assert!(offset_of!(Table, length) == Layout::LENGTH_OFFSET);
    assert!(offset_of!(Table, capacity) == Layout::CAPACITY_OFFSET);
};

impl Table {
    fn empty(ty: Type) -> Table {
        let mut allocation = vec![0];
        Table {
            start: allocation.as_mut_ptr(),
            length: 0,
            capacity: 0,
            ty,
            is_fixed: false,
            role: Role::Script,
            owns: false,
            allocation,
        }
    }

    #[cold]
    fn give_up_allocation(&mut self) {
        *self = Table { owns: self.owns, ..Table::empty(self.ty) };
    }

    /// Whether its elements hold nothing that has to be freed.
    #[inline(always)]
    fn is_plain(&self) -> bool {
        self.ty != Type::String && !self.owns
    }

    /// Moves some elements by one place, onto one that owns nothing, and leaves zero where none is any longer.
    #[inline(always)]
    fn move_elements(&mut self, source: Range<usize>, target: usize) {
        let size = self.ty.size();
        // SAFETY: these are the table's own elements. Each is moved as bytes, and none is left twice.
        let bytes = unsafe {
            std::slice::from_raw_parts_mut(self.start.cast::<u8>(), self.length as usize * size)
        };
        if !source.is_empty() {
            bytes.copy_within(source.start * size..source.end * size, target * size);
        }
        let vacant = if target < source.start { source.end - 1 } else { source.start };
        match size {
            WORD => bytes[vacant * size..][..WORD].fill(0),
            _ => bytes[vacant * size..][..size_of::<i32>()].fill(0),
        }
    }

    /// Moves the elements back to the start of the allocation. The spare has to be clear.
    #[inline]
    fn rewind(&mut self) {
        let skipped = self.start.addr() - self.allocation.as_ptr().addr();
        if skipped > 0 {
            let used = self.length as usize * self.ty.size();
            let bytes = bytemuck::cast_slice_mut::<u64, u8>(&mut self.allocation);
            bytes.copy_within(skipped..skipped + used, 0);
            bytes[used.max(skipped)..used + skipped].fill(0);
            self.start = self.allocation.as_mut_ptr();
        }
    }
}

pub struct Memory {
    /// Owns the arena, which is only ever reached through `base`.
    _arena: Vec<u64>,
    base: *mut u64,
    tables: Vec<Table>,
    /// Tables of locals that have been freed.
    spare_tables: Vec<TableId>,
    /// The lists that stand in for one whose owner is a spare element or object 0. They never grow.
    stand_ins: Vec<TableId>,
    /// The room in the allocations of all arrays and lists, in words or ints.
    allocated_elements: usize,
    /// The latest strings that an error has cleared away, which generated code may still be reading.
    discarded: Vec<Text>,
}

impl Memory {
    pub fn new(plans: &[TablePlan]) -> Memory {
        let has_column =
            |attribute: &Attribute| plans[attribute.column().index()].ty == attribute.info().ty;
        assert!(Attribute::ALL.iter().all(has_column), "a column has another type");
        let layout = Layout::new(plans);
        let mut arena = zeroed_words(layout.size() + CACHE_LINE);
        let base = arena.as_mut_ptr().map_addr(|address| address.next_multiple_of(CACHE_LINE));
        let mut memory = Memory {
            _arena: arena,
            base,
            tables: Vec::new(),
            spare_tables: Vec::new(),
            stand_ins: Vec::new(),
            allocated_elements: 0,
            discarded: Vec::new(),
        };
        for plan in plans {
            let id = memory.add_table(plan.ty, plan.owns);
            match (plan.inline_capacity(), layout.inline_offset(id)) {
                (Some(capacity @ 1..), Some(offset)) => {
                    let table = &mut memory.tables[id.index()];
                    table.start = base.wrapping_byte_add(offset);
                    table.allocation = Vec::new();
                    table.capacity = capacity;
                    table.length = plan.length.unwrap_or(0);
                    table.is_fixed = plan.length.is_some();
                }
                _ => plan
                    .length
                    .into_iter()
                    .for_each(|length| memory.allocate(id, length as usize, true)),
            }
        }
        memory
    }

    /// The arena's address, which native code is given.
    pub(crate) fn base(&mut self) -> *mut u64 {
        self.base
    }

    /// Sets one of the words before the tables.
    pub(crate) fn set_word(&mut self, offset: usize, word: usize) {
        assert!(offset <= Layout::SPARE_OFFSET);
        // SAFETY: the arena starts with these words.
        unsafe { self.base.byte_add(offset).write(word as u64) };
    }

    /// Makes an empty list.
    #[inline(always)]
    pub fn add_table(&mut self, ty: Type, owns: bool) -> TableId {
        let Some(spare) = self.spare_tables.pop() else { return self.add_new_table(ty, owns) };
        self.open(spare, ty, owns)
    }

    /// Makes an empty list out of a local's table, if it has one.
    #[inline(always)]
    pub fn renew_table(&mut self, id: TableId, ty: Type, owns: bool) -> TableId {
        if id == TableId::EMPTY {
            return self.add_table(ty, owns);
        }
        self.wipe(id);
        self.open(id, ty, owns)
    }

    /// A table that has been wiped starts with all the room that it has, so that most pushes find enough.
    #[inline(always)]
    fn open(&mut self, id: TableId, ty: Type, owns: bool) -> TableId {
        let table = &mut self.tables[id.index()];
        let words = table.allocation.len() as u32;
        table.capacity = if ty == Type::Int { 2 * words } else { words } - 1;
        (table.ty, table.owns) = (ty, owns);
        self.allocated_elements += table.capacity as usize;
        id
    }

    /// The same for one that is never freed, and does not count towards a script's limits.
    pub(crate) fn add_runtime_table(&mut self, ty: Type) -> TableId {
        let table = self.add_new_table(ty, false);
        self.tables[table.index()].role = Role::Runtime;
        table
    }

    #[cold]
    fn add_new_table(&mut self, ty: Type, owns: bool) -> TableId {
        self.tables.push(Table { owns, ..Table::empty(ty) });
        let directory = self.tables.as_mut_ptr().expose_provenance();
        self.set_word(Layout::DIRECTORY_OFFSET, directory);
        TableId(self.tables.len() as u32 - 1)
    }

    #[inline(always)]
    pub fn free_table(&mut self, id: TableId) {
        if id != TableId::EMPTY {
            self.wipe(id);
            self.spare_tables.push(id);
        }
    }

    /// Leaves a table with no elements and no capacity. A short one keeps its allocation, which is then all zeros.
    #[inline(always)]
    fn wipe(&mut self, id: TableId) {
        if !self.tables[id.index()].is_plain() {
            self.give_up_elements(id);
        }
        let table = &mut self.tables[id.index()];

        let skipped = table.start.addr() - table.allocation.as_ptr().addr();
        let word_of = |index: u32| (skipped + index as usize * table.ty.size()) / WORD;
        let (end, spare) = (word_of(table.length), word_of(table.capacity));
        table.allocation[spare] = 0;
        let used = &mut table.allocation[skipped / WORD..];
        // Most lists are short, and a few stores are quicker than a call.
        match used.first_chunk_mut::<4>() {
            Some(first) if end - skipped / WORD < 4 => *first = [0; 4],
            _ => used[..=end - skipped / WORD].fill(0),
        }
        self.allocated_elements -= std::mem::take(&mut table.capacity) as usize;
        table.length = 0;
        table.is_fixed = false;
        table.start = table.allocation.as_mut_ptr();
        if table.allocation.len() > KEPT_CAPACITY {
            table.give_up_allocation();
        }
    }

    #[inline(never)]
    fn give_up_elements(&mut self, id: TableId) {
        self.resize(id, 0);
        self.clear_spare(id);
    }

    /// Lengthens a table, such as an array that has just been declared. The new elements are zero.
    pub fn allocate(&mut self, id: TableId, length: usize, is_fixed: bool) {
        self.resize(id, length);
        if is_fixed && self.capacity(id) > length {
            self.clear_spare(id);
            self.allocated_elements -= self.capacity(id) - length;
            self.tables[id.index()].capacity = length as u32;
        }
        self.tables[id.index()].is_fixed = is_fixed;
    }

    /// Lengthens one of the runtime's own tables, such as a column, with room to spare.
    #[inline]
    pub fn lengthen(&mut self, id: TableId, length: usize) {
        if !self.is_column(id) {
            self.tables[id.index()].role = Role::Runtime;
        }
        if length > self.capacity(id) {
            self.reserve(id, length.max(self.length(id) * 3 / 2));
        }
        self.resize(id, length);
    }

    /// Sets a table's length. New elements are zero.
    #[inline]
    pub fn resize(&mut self, id: TableId, length: usize) {
        let old_length = self.length(id);
        if length > self.capacity(id) {
            self.reserve(id, length);
        } else if length < old_length {
            self.clear_range(id, length..old_length);
        }
        self.tables[id.index()].length = length as u32;
    }

    #[inline]
    pub(crate) fn clear_range(&mut self, id: TableId, range: Range<usize>) {
        self.free_owned(id, range.clone());
        for_type!(self.ty(id), T => self.table_mut::<T>(id)[range].fill(T::default()));
    }

    /// Raises the capacity.
    pub fn reserve(&mut self, id: TableId, capacity: usize) {
        self.clear_spare(id);
        let table = &mut self.tables[id.index()];
        assert!(!table.allocation.is_empty(), "a table in the arena has outgrown its room");
        table.rewind();
        let bytes = (capacity + 1) * table.ty.size();
        if bytes > table.allocation.len() * WORD {
            let mut larger = zeroed_words(bytes);
            larger[..table.allocation.len()].copy_from_slice(&table.allocation);
            table.allocation = larger;
            table.start = table.allocation.as_mut_ptr();
        }
        if table.role == Role::Script {
            self.allocated_elements += capacity - table.capacity as usize;
        }
        table.capacity = capacity as u32;
    }

    /// Opens a gap at an index, by moving the later elements onto the last one, which has to be zero.
    pub(crate) fn shift_up(&mut self, id: TableId, index: usize) {
        let table = &mut self.tables[id.index()];
        table.move_elements(index..table.length as usize - 1, index + 1);
    }

    /// Copies all elements into `target`. That must be another table, which is empty and of the
    /// same type.
    pub fn copy(&mut self, target: TableId, source: TableId) {
        assert!(target != source);
        if self.length(source) == 0 {
            return;
        }
        self.resize(target, self.length(source));
        if self.owns(source) {
            return self.copy_owned(target, source);
        }
        // SAFETY: both are valid, and the elements of two tables never overlap.
        for_type!(self.ty(source), T => unsafe { (*self.elements::<T>(target)).clone_from_slice(self.table(source)) });
    }

    pub fn length(&self, table: TableId) -> usize {
        self.tables[table.index()].length as usize
    }

    pub fn capacity(&self, table: TableId) -> usize {
        self.tables[table.index()].capacity as usize
    }

    pub fn mark_as_column(&mut self, table: TableId) {
        self.tables[table.index()].role = Role::Column;
    }

    #[inline]
    pub fn is_column(&self, table: TableId) -> bool {
        self.tables[table.index()].role == Role::Column
    }

    pub fn is_fixed(&self, table: TableId) -> bool {
        self.tables[table.index()].is_fixed
    }

    pub fn ty(&self, table: TableId) -> Type {
        self.tables[table.index()].ty
    }

    /// Returns the number of elements in all tables together.
    pub fn element_count(&self) -> usize {
        self.tables.iter().map(|table| table.length as usize).sum()
    }

    pub fn allocated_elements(&self) -> usize {
        self.allocated_elements
    }

    #[inline]
    fn elements<T: Element>(&self, table: TableId) -> *mut [T] {
        let table = &self.tables[table.index()];
        assert!(table.ty == T::TYPE, "a table is read as another type");
        std::ptr::slice_from_raw_parts_mut(table.start.cast(), table.length as usize)
    }

    /// The address of one of the elements, or of the spare.
    #[inline]
    fn element<T: Element>(&self, table: TableId, index: usize) -> *mut T {
        let elements = self.elements::<T>(table);
        assert!(
            index < elements.len() || index == self.capacity(table),
            "an index is out of bounds"
        );
        elements.cast::<T>().wrapping_add(index)
    }

    /// Clears a table's spare element, and returns its index.
    #[inline]
    pub(crate) fn clear_spare(&mut self, table: TableId) -> usize {
        self.discard(table, self.capacity(table));
        self.capacity(table)
    }

    /// Clears an element that an error has led to. That can be in the middle of an expression which has
    /// borrowed its string, so that is kept for longer than any one expression could need it.
    #[inline]
    pub(crate) fn discard(&mut self, table: TableId, index: usize) {
        if self.ty(table) == Type::String {
            self.keep_discarded(table, index);
        } else {
            self.clear(table, index);
        }
    }

    fn keep_discarded(&mut self, table: TableId, index: usize) {
        // SAFETY: it is a valid element, and `self` is borrowed exclusively.
        let text = std::mem::take(unsafe { &mut *self.element::<Text>(table, index) });
        if text.as_word().is_none() {
            // One expression can clear no more strings than there are tables, as it writes none.
            if self.discarded.len() > 2 * self.tables.len() {
                self.discarded.drain(..self.tables.len());
            }
            self.discarded.push(text);
        }
    }

    #[inline]
    pub fn table<T: Element>(&self, table: impl Name) -> &[T] {
        // SAFETY: the elements are valid `T`s, and native code cannot run while `self` is borrowed.
        unsafe { &*table.elements(self) }
    }

    #[inline]
    pub fn table_mut<T: Element>(&mut self, table: impl Name) -> &mut [T] {
        // SAFETY: as in `table`, and `self` is borrowed exclusively.
        unsafe { &mut *table.elements(self) }
    }

    #[inline]
    pub fn int(&self, table: impl Name, index: usize) -> i32 {
        self.table(table)[index]
    }

    #[inline]
    pub fn double(&self, table: impl Name, index: usize) -> f64 {
        self.table(table)[index]
    }

    #[inline]
    pub fn text(&self, table: impl Name, index: usize) -> &Text {
        &self.table(table)[index]
    }

    /// An attribute whose column may not exist, or else its default for a shape that has it.
    #[inline]
    pub fn int_or_default(&self, attribute: Attribute, shape: Shape, object: usize) -> i32 {
        self.table(attribute).get(object).copied().unwrap_or(attribute.default_number(shape) as i32)
    }

    #[inline]
    pub fn double_or_default(&self, attribute: Attribute, shape: Shape, object: usize) -> f64 {
        self.table(attribute).get(object).copied().unwrap_or(attribute.default_number(shape))
    }

    /// The object that a reference leads to, or 0 if there is none.
    #[inline]
    pub fn resolve(&self, reference: u64) -> usize {
        let object = reference::object(reference);
        let generation = self.table::<i32>(Attribute::Generation).get(object);
        if generation == Some(&reference::generation(reference)) { object } else { 0 }
    }

    pub fn get(&self, table: TableId, index: usize) -> Value {
        // SAFETY: it is a valid element, and native code cannot run while `self` is borrowed.
        for_type!(self.ty(table), T => Value::from(unsafe { (*self.element::<T>(table, index)).to_owned() }))
    }

    #[inline]
    pub fn set(&mut self, table: TableId, index: usize, value: Value) {
        match value {
            Value::Int(value) => self.put(table, index, value),
            Value::Double(value) => self.put(table, index, value),
            Value::String(value) => self.put(table, index, value),
            Value::Reference(value) => self.put(table, index, value),
        }
    }

    #[inline]
    fn put<T: Element>(&mut self, table: TableId, index: usize, value: T) {
        // SAFETY: it is a valid element, and `self` is borrowed exclusively.
        unsafe { *self.element(table, index) = value }
    }

    #[inline]
    pub fn clear(&mut self, table: TableId, index: usize) {
        self.free_owned(table, index..index + 1);
        for_type!(self.ty(table), T => self.put(table, index, T::default()));
    }

    pub fn fill(&mut self, table: TableId, range: Range<usize>, value: Value) {
        match value {
            Value::Int(value) => self.table_mut(table)[range].fill(value),
            Value::Double(value) => self.table_mut(table)[range].fill(value),
            Value::String(value) => self.table_mut(table)[range].fill(value),
            Value::Reference(value) => self.table_mut(table)[range].fill(value),
        }
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        for table in (0..self.tables.len() as u32).map(TableId) {
            if self.ty(table) == Type::String {
                self.clear_spare(table);
                // SAFETY: the table owns these strings, and nothing reads it again.
                unsafe { std::ptr::drop_in_place(self.elements::<Text>(table)) };
            }
        }
    }
}

/// The system commits a zeroed page only when it is first written, so untouched elements are free.
fn zeroed_words(bytes: usize) -> Vec<u64> {
    vec![0; bytes.div_ceil(WORD)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_agrees_with_a_vector_at_both_ends() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut memory = Memory::new(&TablePlan::of_attributes());
        for _ in 0..20 {
            let list = memory.add_table(Type::Int, false);
            let mut expected = Vec::new();
            for value in 1..2000 {
                let index =
                    random.usize(..=expected.len().min(random.clone().choice([2, 2000]).unwrap()));
                if index < expected.len() && random.u8(..9) < 4 {
                    lists::remove(&mut memory, list, index as i32).unwrap();
                    expected.remove(index);
                } else {
                    assert!(
                        lists::insert(&mut memory, list, index as i32)
                            .is_ok_and(|has_room| has_room)
                    );
                    assert_eq!(std::mem::replace(&mut memory.table_mut(list)[index], value), 0);
                    expected.insert(index, value);
                }
                assert_eq!(memory.table::<i32>(list), expected);
            }
            memory.free_table(list);
            assert_eq!(memory.allocated_elements(), 0);
        }
    }

    #[test]
    fn a_table_keeps_its_elements_as_it_grows() {
        let mut memory = Memory::new(&TablePlan::of_attributes());
        let table = memory.add_table(Type::String, false);
        for length in 1..100 {
            memory.resize(table, length);
            assert_eq!(&**memory.text(table, length - 1), "");
            memory.set(table, length - 1, Value::String(length.to_string().as_str().into()));
        }
        assert!((1..100).all(|length| **memory.text(table, length - 1) == length.to_string()));
    }
}
