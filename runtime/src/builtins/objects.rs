//! Builtins for the lives of objects, their classes and their collisions.

use gpl_abi::attribute::{Attribute, Shape};
use gpl_abi::collision::Reach;
use gpl_abi::manifest::SiteId;
use gpl_abi::memory::TableId;

use crate::memory::collision::Boxes;
use crate::world::World;

#[inline]
pub fn shape_of(world: &mut World, object: usize) -> i32 {
    world.story.heap.shapes[object] as i32
}

#[inline]
pub fn reorder(world: &mut World, object: usize) {
    world.story.heap.order.reorder(object, world.story.heap.memory.table(Attribute::DrawingOrder))
}

#[inline]
pub fn reschedule(world: &mut World, object: usize) {
    world.story.heap.reschedule(object)
}

#[inline]
pub fn remeasure(world: &mut World, object: usize) {
    world.story.heap.remeasure(object)
}

#[inline]
pub fn first_hit(
    world: &mut World,
    reach: Reach,
    subject: usize,
    start: usize,
    end: usize,
    minds_destroyed: bool,
) -> i32 {
    let boxes = Boxes::new(&world.story.heap.memory, reach);
    let hit = boxes.first_hit(world.session.simd_level, subject, start..end).unwrap_or(end);
    world.story.heap.destroyed_among(start..hit, minds_destroyed).next().unwrap_or(hit) as i32
}

#[inline]
pub fn last_hit(
    world: &mut World,
    reach: Reach,
    subject: usize,
    start: usize,
    end: usize,
    minds_destroyed: bool,
) -> i32 {
    let boxes = Boxes::new(&world.story.heap.memory, reach);
    let hit = boxes.last_hit(world.session.simd_level, subject, start..end).unwrap_or(start - 1);
    world.story.heap.destroyed_among(hit + 1..end, minds_destroyed).next_back().unwrap_or(hit)
        as i32
}

#[inline]
pub fn holder(world: &mut World, start: usize, declaration: i32) -> i32 {
    world
        .story
        .heap
        .chain(start)
        .find(|link| world.story.heap.declaration_of(*link) == declaration as u32)
        .unwrap_or(0) as i32
}

#[inline]
pub fn is_in_play(world: &mut World, object: usize) -> i32 {
    world.story.heap.is_in_play(object).into()
}

#[inline]
pub fn create_objects(world: &mut World, shape: Shape, first: usize, count: usize) -> i32 {
    world.story.heap.create_objects(shape, first, count, true) as i32
}

#[inline]
pub fn create_placeholder(world: &mut World, shape: Shape, first: usize, count: usize) -> i32 {
    world.story.heap.create_objects(shape, first, count, false) as i32
}

#[inline]
pub fn create_named_objects(world: &mut World, count: usize) {
    world.story.heap.create_named_objects(count)
}

#[inline]
pub fn declare(world: &mut World, first: usize, count: usize, declaration: i32) {
    world.story.heap.declare(first..first + count, declaration as u32)
}

#[inline]
pub fn link(world: &mut World, heir: usize, class: usize, site: SiteId) -> i32 {
    let linked = world.story.heap.link(heir, class).map(|()| 1);
    world.or_report(linked, site)
}

#[inline]
pub fn list_heirs(world: &mut World, list: TableId, class: usize) {
    world.story.heap.list_heirs(list, class)
}

#[inline]
pub fn list_in_play(world: &mut World, list: TableId) {
    world.story.heap.list_objects_in_play(list)
}

#[inline]
pub fn spawn(world: &mut World, shape: Shape, site: SiteId) -> i32 {
    let object = world.story.heap.spawn(shape);
    world.or_report(object, site) as i32
}

#[inline]
pub fn destroy(world: &mut World, object: usize) {
    world.story.heap.destroy(object)
}

#[inline]
pub fn measure(world: &mut World, object: usize) {
    world.measure_object(object)
}
