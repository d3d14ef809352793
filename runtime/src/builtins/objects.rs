//! Builtins for the lives of objects, their classes and their collisions.

use gpl_abi::attribute::Shape;
use gpl_abi::collision::Reach;
use gpl_abi::fault::Fault;
use gpl_abi::manifest::SiteId;
use gpl_abi::memory::TableId;

use crate::memory::collision::Boxes;
use crate::objects::Search;
use crate::world::World;

#[inline]
pub fn shape_of(world: &mut World, object: usize) -> i32 {
    world.story.heap.shapes[object] as i32
}

#[inline]
pub fn reorder(world: &mut World, object: usize) {
    world.story.heap.order.reorder(object)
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
    let hit = boxes
        .next_hit(world.session.simd_level, boxes.edges(subject), start..end, true)
        .unwrap_or(end);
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
    let hit = boxes
        .next_hit(world.session.simd_level, boxes.edges(subject), start..end, false)
        .unwrap_or(start - 1);
    world.story.heap.destroyed_among(hit + 1..end, minds_destroyed).next_back().unwrap_or(hit)
        as i32
}

#[inline]
pub fn first_hit_in(
    world: &mut World,
    list: TableId,
    reach: Reach,
    subject: usize,
    start: usize,
    end: usize,
    minds_destroyed: bool,
) -> i32 {
    let search = Search { list, reach, minds_destroyed };
    world
        .story
        .heap
        .hit_in_list(world.session.simd_level, search, subject, start..end, true)
        .unwrap_or(end) as i32
}

#[inline]
pub fn last_hit_in(
    world: &mut World,
    list: TableId,
    reach: Reach,
    subject: usize,
    start: usize,
    end: usize,
    minds_destroyed: bool,
) -> i32 {
    let search = Search { list, reach, minds_destroyed };
    let hit =
        world.story.heap.hit_in_list(world.session.simd_level, search, subject, start..end, false);
    hit.map_or(start as i32 - 1, |position| position as i32)
}

#[inline]
pub fn note_move(world: &mut World, object: usize) {
    world.story.heap.note_move(object)
}

#[inline]
pub fn note_moves(world: &mut World) {
    world.story.heap.disband_lineups()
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
pub fn roster(world: &mut World, class: usize) -> i32 {
    world.story.heap.roster_of(class).0 as i32
}

#[inline]
pub fn list_in_play(world: &mut World, list: TableId) {
    world.story.heap.list_objects_in_play(list)
}

#[inline(always)]
pub fn spawn(world: &mut World, shape: Shape, site: SiteId) -> i32 {
    world
        .story
        .heap
        .spawn(shape)
        .map_or_else(|| refuse_to_spawn(world, site), |object| object as i32)
}

#[inline(always)]
pub fn spawn_heir(world: &mut World, class: usize, site: SiteId) -> i32 {
    world
        .story
        .heap
        .spawn_heir(class)
        .map_or_else(|| refuse_to_spawn(world, site), |object| object as i32)
}

#[cold]
fn refuse_to_spawn(world: &mut World, site: SiteId) -> i32 {
    world.report(site, Fault::TooManySpawned);
    0
}

#[inline(always)]
pub fn destroy(world: &mut World, object: usize) {
    world.story.heap.destroy(object)
}

#[inline]
pub fn measure(world: &mut World, object: usize) {
    world.measure_object(object)
}
