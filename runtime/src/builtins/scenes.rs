//! Builtins for scenes.

use gpl_abi::manifest::SiteId;
use gpl_abi::memory::TableId;

use crate::world::World;

#[inline]
pub fn current_scene(world: &mut World) -> i32 {
    let scenes = &world.story.heap.scenes;
    scenes.value_of(scenes.current)
}

#[inline]
pub fn previous_scene(world: &mut World) -> i32 {
    let scenes = &world.story.heap.scenes;
    scenes.value_of(scenes.previous)
}

#[inline]
pub fn scene_entries(world: &mut World) -> i32 {
    world.story.heap.scenes.entries as i32
}

#[inline]
pub fn was_scene_lost(world: &mut World) -> i32 {
    world.story.heap.scenes.was_lost.into()
}

#[inline]
pub fn enrol(world: &mut World, first: usize, count: usize, scene: i32) {
    world
        .story
        .heap
        .enrol(first..first + count, world.story.heap.scenes.numbered(scene).unwrap_or(0))
}

#[inline]
pub fn enter(world: &mut World, scene: i32, site: SiteId) -> i32 {
    let entered = world.story.enter(scene).map(|()| 1);
    world.or_report(entered, site)
}

#[inline]
pub fn list_residents(world: &mut World, list: TableId, scene: i32) {
    world.story.heap.list_residents(list, scene)
}
