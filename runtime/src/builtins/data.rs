//! Builtins for lists that lie in other tables, and for values as a whole.

use gpl_abi::fault::Fault;
use gpl_abi::limits::{MAX_NESTING, MAX_STRING_BYTES};
use gpl_abi::manifest::SiteId;
use gpl_abi::memory::TableId;
use gpl_abi::text::Text;
use gpl_abi::value::Type;

use crate::world::World;

#[inline]
pub fn own_list(world: &mut World, table: TableId, index: usize, ty: Type, owns: bool) -> i32 {
    world.memory_mut().own_list(table, index, ty, owns).0 as i32
}

#[inline]
pub fn assign_list(
    world: &mut World,
    target: TableId,
    source: TableId,
    is_moved: bool,
    site: SiteId,
) {
    let assigned = world.memory_mut().assign_list(target, source, is_moved);
    world.or_report(assigned, site)
}

#[inline]
pub fn put_list(world: &mut World, table: TableId, index: usize, source: TableId, is_moved: bool) {
    world.memory_mut().put_list(table, index, source, is_moved)
}

pub fn are_lists_equal(world: &mut World, one: TableId, other: TableId) -> i32 {
    world.memory().are_lists_equal(one, other).into()
}

pub fn are_equal(world: &mut World, one: TableId, other: TableId) -> i32 {
    let heap = &world.story.heap;
    heap.read_holder(one, 0).equals(&heap.read_holder(other, 0)).into()
}

pub fn describe(world: &mut World, holder: TableId, site: SiteId) -> Text {
    let mut text = world.story.heap.describe(holder, 0);
    if text.len() > MAX_STRING_BYTES {
        world.report(site, Fault::StringTooLong);
        text.truncate(text.floor_char_boundary(MAX_STRING_BYTES));
    }
    text.into()
}

pub fn is_too_nested(world: &mut World, captures: TableId, site: SiteId) -> i32 {
    let is_too_nested = world.memory().nesting(captures) > MAX_NESTING;
    if is_too_nested {
        world.fail(site, Fault::TooNested);
    }
    is_too_nested.into()
}
