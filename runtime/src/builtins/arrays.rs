//! Builtins that size, copy and change arrays and lists.

use gpl_abi::manifest::SiteId;
use gpl_abi::memory::TableId;
use gpl_abi::value::Type;

use crate::memory::lists;
use crate::world::World;

#[inline]
pub fn array_length(
    world: &mut World,
    size: i32,
    outer: i32,
    holds_objects: bool,
    site: SiteId,
) -> i32 {
    let length = world.story.heap.check_array_size(size, outer, holds_objects).map(|()| size);
    world.or_report(length, site).max(1)
}

#[inline]
pub fn allocate(world: &mut World, table: TableId, length: usize, is_fixed: bool) {
    world.story.heap.memory.allocate(table, length, is_fixed)
}

#[inline]
pub fn zero(world: &mut World, table: TableId) {
    world.story.heap.memory.clear_range(table, 0..world.story.heap.memory.length(table))
}

#[inline]
pub fn empty_table(world: &mut World, table: TableId) {
    let memory = &mut world.story.heap.memory;
    memory.renew_table(table, memory.ty(table), memory.owns(table));
}

#[inline]
pub fn free_table(world: &mut World, table: TableId) -> i32 {
    world.story.heap.memory.free_table(table);
    0
}

#[inline]
pub fn renew_table(world: &mut World, table: TableId, ty: Type, owns: bool) -> i32 {
    world.story.heap.memory.renew_table(table, ty, owns).0 as i32
}

#[inline]
pub fn copy_table(world: &mut World, target: TableId, source: TableId) {
    world.story.heap.memory.copy(target, source)
}

#[inline]
pub fn list_objects(world: &mut World, table: TableId, first: usize, count: usize) {
    world.story.heap.list_objects(table, first..first + count, true)
}

#[inline]
pub fn grow(world: &mut World, list: TableId, site: SiteId) {
    let grown = lists::grow(&mut world.story.heap.memory, list);
    world.or_report(grown, site)
}

#[inline]
pub fn insert(world: &mut World, list: TableId, index: i32, site: SiteId) -> i32 {
    let inserted = lists::insert(&mut world.story.heap.memory, list, index);
    world.or_report(inserted, site).into()
}

#[inline(always)]
pub fn remove(world: &mut World, list: TableId, index: i32, site: SiteId) {
    let removed = lists::remove(&mut world.story.heap.memory, list, index);
    world.or_report(removed, site)
}

#[inline]
pub fn clear(world: &mut World, list: TableId, site: SiteId) {
    let cleared = lists::clear(&mut world.story.heap.memory, list);
    world.or_report(cleared, site)
}
