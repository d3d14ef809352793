//! Builtins that report what has gone wrong.

use gpl_abi::fault::Fault;
use gpl_abi::manifest::SiteId;
use gpl_abi::text::Text;

use crate::world::World;

#[inline]
pub fn bad_index(world: &mut World, index: i32, length: i32, spare: i32, site: SiteId) {
    world.replace_bad_index(index, length, spare, site);
}

#[inline]
pub fn spare_index(world: &mut World, spare: i32) {
    world.story.heap.spare_index(spare);
}

#[inline]
pub fn destroyed(world: &mut World, object: usize, site: SiteId) {
    world.check_alive(object, site);
}

#[inline]
pub fn bad_position(world: &mut World, index: i32, length: i32, site: SiteId) {
    world.report(site, Fault::BadPosition { index, length })
}

#[inline]
pub fn division_by_zero(world: &mut World, site: SiteId) {
    world.report(site, Fault::DivisionByZero)
}

#[inline]
pub fn remainder_by_zero(world: &mut World, site: SiteId) {
    world.report(site, Fault::RemainderByZero)
}

#[inline]
pub fn no_object(world: &mut World, site: SiteId) {
    world.report_none(site)
}

#[inline]
pub fn too_deep(world: &mut World, site: SiteId) {
    world.fail(site, Fault::TooDeep)
}

#[inline]
pub fn fail_assertion(world: &mut World, words: &Text, site: SiteId) {
    world.fail(site, Fault::Assertion(words.to_string()))
}

#[inline]
pub fn reach_assertion(world: &mut World, site: SiteId) {
    world.session.unreached_assertions.retain(|own| *own != site)
}

#[inline]
pub fn no_argument(world: &mut World, site: SiteId) {
    world.report(site, Fault::NoArgument)
}

#[inline]
pub fn odd_coordinates(world: &mut World, count: i32, site: SiteId) {
    world.report(site, Fault::OddCoordinates(count))
}

#[inline]
pub fn unbound_action(world: &mut World, name: &Text, site: SiteId) {
    world.report(site, Fault::UnboundAction(name.to_string()))
}

#[inline]
pub fn no_sprite(world: &mut World, handle: i32, site: SiteId) {
    world.report(site, Fault::BadHandle { handle, kind: "a sprite" })
}

#[inline]
pub fn no_method(world: &mut World, object: usize, site: SiteId) {
    world.report(site, Fault::NoMethod(world.story.heap.name_of(object)))
}

#[inline]
pub fn empty_list(world: &mut World, site: SiteId) {
    world.report(site, Fault::EmptyList)
}

#[inline]
pub fn no_function(world: &mut World, site: SiteId) {
    world.report(site, Fault::NoFunction)
}

pub fn no_tag(world: &mut World, tag: &Text, site: SiteId) {
    world.report(site, Fault::NoTag(tag.to_string()))
}
