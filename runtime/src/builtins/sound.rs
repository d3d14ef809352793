//! Builtins that play sounds.

use gpl_abi::fault::Fault;
use gpl_abi::manifest::{Resource, SiteId};

use crate::media::sound::Tone;
use crate::world::World;

#[inline]
pub fn play(
    world: &mut World,
    handle: i32,
    is_looped: bool,
    volume: f64,
    pan: f64,
    site: SiteId,
) -> i32 {
    match world.manifest.resource(handle) {
        Some(Resource::Sound(file)) => {
            world.session.sound.play(handle, file, is_looped, volume, pan)
        }
        _ => world.or_report(Err(Fault::BadHandle { handle, kind: "a sound" }), site),
    }
}

#[inline]
pub fn play_tone(
    world: &mut World,
    wave: i32,
    start_hertz: f64,
    end_hertz: f64,
    seconds: f64,
    volume: f64,
) -> i32 {
    world.session.sound.play_tone(Tone::new(wave, start_hertz, end_hertz, seconds), volume)
}

#[inline]
pub fn adjust_voice(world: &mut World, voice: i32, volume: f64, pan: f64) {
    world.session.sound.adjust(voice, volume, pan)
}

#[inline]
pub fn stop_voice(world: &mut World, voice: i32) {
    world.session.sound.stop((voice != -1).then_some(voice))
}

#[inline]
pub fn set_volume(world: &mut World, volume: f64) {
    world.session.sound.set_volume(volume)
}
