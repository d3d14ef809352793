//! Builtins that start, suspend and stop scripts.

use gpl_abi::manifest::SiteId;

use crate::world::World;

#[inline]
pub fn start_script(world: &mut World, site: SiteId) -> i32 {
    world.start_script(site).into()
}

#[inline]
pub fn newest_script(world: &mut World) -> i32 {
    world.story.scripts.newest_handle()
}

#[inline]
pub fn own_script(world: &mut World) -> i32 {
    world.story.scripts.own_handle()
}

#[inline]
pub fn is_running(world: &mut World, handle: i32) -> i32 {
    world.story.scripts.is_running(handle).into()
}

#[inline]
pub fn trigger(world: &mut World, verb: usize, target: usize, site: SiteId) -> i32 {
    world.trigger(verb, target, site).into()
}

#[inline]
pub fn notify(
    world: &mut World,
    notification: i32,
    target: usize,
    scene: i32,
    site: SiteId,
) -> i32 {
    world
        .notify(notification, target, world.story.heap.scenes.numbered(scene).unwrap_or(0), site)
        .into()
}

pub fn pass_on(world: &mut World, site: SiteId) -> i32 {
    world.pass_on(site).into()
}

#[inline]
pub fn push_frame(world: &mut World, plan: usize) -> i32 {
    world.story.scripts.push_frame(plan, &mut world.story.heap) as i32
}

#[inline]
pub fn sleep(world: &mut World, ticks: i32) {
    world.story.scripts.sleep(ticks)
}

#[inline]
pub fn stop_script(world: &mut World, handle: i32) {
    world.story.scripts.stop(handle, &mut world.story.heap)
}
