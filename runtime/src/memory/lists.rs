//! Changes to lists.

use gpl_abi::fault::Fault;
use gpl_abi::limits::{MAX_ARRAY_LENGTH, MAX_ELEMENTS};
use gpl_abi::memory::TableId;

use super::{Memory, Role};

const FIRST_CAPACITY: usize = 8;

/// A function takes an array as it takes a list, so only now can the two be told apart.
#[inline(always)]
fn require_list(memory: &Memory, list: TableId) -> Result<(), Fault> {
    if memory.is_fixed(list) && !memory.is_stand_in(list) { Err(Fault::FixedSize) } else { Ok(()) }
}

/// Makes room for one more element.
pub fn grow(memory: &mut Memory, list: TableId) -> Result<(), Fault> {
    // The error that has led here has been reported.
    if memory.is_stand_in(list) {
        return Ok(());
    }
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

/// Opens a gap at the index, and returns whether it has.
pub fn insert(memory: &mut Memory, list: TableId, index: i32) -> Result<bool, Fault> {
    if memory.is_stand_in(list) {
        return Ok(false);
    }
    let length = memory.length(list);
    if !(0..=length as i32).contains(&index) {
        return Err(Fault::BadPosition { index, length: length as i32 });
    }
    grow(memory, list)?;
    memory.resize(list, length + 1);
    memory.shift_up(list, index as usize);
    Ok(true)
}

#[inline(always)]
pub fn remove(memory: &mut Memory, list: TableId, index: i32) -> Result<(), Fault> {
    require_list(memory, list)?;
    let length = memory.length(list);
    if !(0..length as i32).contains(&index) {
        return Err(Fault::BadPosition { index, length: length as i32 });
    }
    close_gap(memory, list, index as usize);
    Ok(())
}

/// Removes an element by moving those on its shorter side, so a list is a quick queue too.
#[inline(always)]
pub fn close_gap(memory: &mut Memory, list: TableId, index: usize) {
    // A short list is better off keeping its capacity.
    const SHORT: usize = 16;
    if !memory.tables[list.index()].is_plain() {
        memory.clear(list, index);
    }
    let table = &mut memory.tables[list.index()];
    let later = table.length as usize - 1 - index;
    if index + SHORT < later {
        table.move_elements(0..index, 1);
        table.start = table.start.wrapping_byte_add(table.ty.size());
        table.capacity -= 1;
        memory.allocated_elements -= usize::from(table.role == Role::Script);
    } else {
        table.move_elements(index + 1..index + 1 + later, index);
    }
    table.length -= 1;
}

pub fn clear(memory: &mut Memory, list: TableId) -> Result<(), Fault> {
    require_list(memory, list).map(|()| memory.resize(list, 0))
}
