//! Builtins for chance, time, printing and the end of the game.

use std::io::Write;

use gpl_abi::manifest::SiteId;
use gpl_abi::text::Text;
use gpl_abi::value::Value;

use crate::world::{Ending, World};

pub fn seed_random(world: &mut World, seed: i32) {
    world.story.random.reseed(seed);
}

#[inline]
pub fn random_int(world: &mut World, range: i32, site: SiteId) -> i32 {
    world.random_below(range, || Value::Int(range), site)
}

#[inline]
pub fn random_double(world: &mut World, range: f64, site: SiteId) -> i32 {
    world.random_below(range as i32, || Value::Double(range), site)
}

#[inline]
pub fn print(world: &mut World, text: &Text, line: i32) {
    world.session.console.print(line, text)
}

#[inline]
pub fn exit(world: &mut World, status: i32, line: i32) {
    world.set_ending(Some(Ending::Exit { status, line }));
}

#[inline]
pub fn is_finding_constants(world: &mut World) -> i32 {
    world.story.is_finding_constants.into()
}

#[inline]
pub fn set_skipping(world: &mut World, is_wanted: bool) {
    match (std::mem::replace(&mut world.story.is_skipping, is_wanted), is_wanted) {
        (false, true) => world.session.sound.mute(),
        (true, false) => world.session.sound.unmute(world.manifest),
        _ => {}
    }
}

pub fn set_paused(world: &mut World, is_wanted: bool) {
    world.set_paused(is_wanted)
}

pub fn is_authoring(world: &mut World) -> i32 {
    world.session.is_authoring.into()
}

#[inline]
pub fn transcribe(world: &mut World, line: &Text) {
    if world.session.has_transcript {
        world.session.console.write(|output| writeln!(output, "{}", &**line))
    }
}

#[inline]
pub fn ticks(world: &mut World) -> i32 {
    world.story.ticks as i32
}

#[inline]
pub fn tick_microseconds(world: &mut World) -> i32 {
    world.setting(|settings| settings.tick_interval.as_micros() as i32)
}

pub fn today(world: &mut World) -> i32 {
    world.session.date
}
