//! Builtins that ask about sprites, and put them on the stage.

use gpl_abi::manifest::SiteId;
use gpl_abi::text::Text;

use crate::stage::Area;
use crate::world::World;

#[inline]
pub fn loop_count(world: &mut World, sprite: i32) -> i32 {
    world.assets.sheets.get(sprite).map_or(0, |sheet| sheet.loops.len() as i32)
}

#[inline]
pub fn cel_count(world: &mut World, sprite: i32, loop_number: i32) -> i32 {
    world.assets.sheets.get(sprite).map_or(0, |sheet| sheet.loop_at(loop_number).cels.len() as i32)
}

#[inline]
pub fn loop_has_end(world: &mut World, sprite: i32, loop_number: i32) -> i32 {
    world.assets.sheets.get(sprite).is_some_and(|sheet| sheet.loop_at(loop_number).has_end).into()
}

#[inline]
pub fn loop_named(world: &mut World, sprite: i32, name: &Text) -> i32 {
    let mut loops = world.assets.sheets.get(sprite).into_iter().flat_map(|sheet| &sheet.loops);
    loops.position(|own| own.name.eq_ignore_ascii_case(name)).map_or(-1, |number| number as i32)
}

#[inline]
pub fn cel_width(world: &mut World, sprite: i32, loop_number: i32, cel: i32) -> i32 {
    world.assets.sheets.get(sprite).map_or(0, |sheet| sheet.cel(loop_number, cel).width)
}

#[inline]
pub fn cel_height(world: &mut World, sprite: i32, loop_number: i32, cel: i32) -> i32 {
    world.assets.sheets.get(sprite).map_or(0, |sheet| sheet.cel(loop_number, cel).height)
}

#[inline]
pub fn cel_anchor_x(world: &mut World, sprite: i32, loop_number: i32, cel: i32) -> i32 {
    world.assets.sheets.get(sprite).map_or(0, |sheet| sheet.cel(loop_number, cel).anchor.0)
}

#[inline]
pub fn cel_anchor_y(world: &mut World, sprite: i32, loop_number: i32, cel: i32) -> i32 {
    world.assets.sheets.get(sprite).map_or(0, |sheet| sheet.cel(loop_number, cel).anchor.1)
}

#[inline]
pub fn cel_milliseconds(world: &mut World, sprite: i32, loop_number: i32, cel: i32) -> i32 {
    world.assets.sheets.get(sprite).map_or(0, |sheet| sheet.cel(loop_number, cel).milliseconds)
}

#[inline]
pub fn host_cast(world: &mut World, object: usize) {
    world.story.stage.host = object
}

#[inline]
pub fn set_picture(world: &mut World, backdrop: i32, priorities: i32, controls: i32, site: SiteId) {
    let set = world.stagehand().set_picture([backdrop, priorities, controls]);
    world.or_report(set, site)
}

#[inline]
pub fn begin_frame(world: &mut World) {
    world.story.stage.begin_frame()
}

#[inline]
pub fn end_frame(world: &mut World) {
    world.story.stage.end_frame()
}

#[inline]
#[expect(clippy::too_many_arguments)]
pub fn show(
    world: &mut World,
    object: usize,
    layer: i32,
    sprite: i32,
    loop_number: i32,
    cel: i32,
    priority: i32,
    z: i32,
    joined: i32,
) {
    world.stagehand().show(object, layer, [sprite, loop_number, cel], priority, [z, joined])
}

#[inline]
pub fn erase(world: &mut World, object: usize) {
    world.story.stage.erase(object)
}

#[inline]
pub fn occupy(
    world: &mut World,
    object: usize,
    left: i32,
    top: i32,
    right: i32,
    bottom: i32,
    bits: i32,
) {
    world.stagehand().occupy(object, Area { left, top, right, bottom }, bits)
}

#[inline]
pub fn is_blocked(
    world: &mut World,
    object: usize,
    left: i32,
    top: i32,
    right: i32,
    bottom: i32,
    mask: i32,
) -> i32 {
    world
        .story
        .stage
        .is_blocked(&world.story.heap, object, Area { left, top, right, bottom }, mask)
        .into()
}
