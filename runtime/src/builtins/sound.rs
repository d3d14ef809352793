//! Builtins that play sounds.

use gpl_abi::fault::Fault;
use gpl_abi::manifest::{Resource, SiteId};

use crate::media::sound::Tone;
use crate::save::format::{Fade, Voice, VoiceKind};
use crate::world::World;

/// A number that is no kind's stands for the whole mix.
fn kind_numbered(number: usize) -> Option<VoiceKind> {
    [VoiceKind::Effects, VoiceKind::Music, VoiceKind::Speech].get(number).copied()
}

#[inline]
pub fn sound_length(world: &mut World, handle: i32, site: SiteId) -> f64 {
    match world.manifest.resource(handle) {
        Some(Resource::Sound(file)) => file.seconds,
        _ => world.or_report(Err(Fault::BadHandle { handle, kind: "a sound" }), site),
    }
}

#[inline]
pub fn play(
    world: &mut World,
    handle: i32,
    is_looped: bool,
    kind: usize,
    volume: f64,
    pan: f64,
    site: SiteId,
) -> i32 {
    let seconds = sound_length(world, handle, site);
    let kind = kind_numbered(kind).unwrap_or(VoiceKind::Effects);
    let voice = Voice {
        handle,
        kind,
        volume,
        pan,
        seconds_left: (!is_looped).then_some(seconds),
        ..Voice::PLAIN
    };
    if seconds > 0.0 { world.session.sound.play(voice, world.manifest) } else { 0 }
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
    world.session.sound.change(voice, |voice| *voice = Voice { volume, pan, fade: None, ..*voice })
}

#[inline]
pub fn set_pitch(world: &mut World, voice: i32, pitch: f64) {
    world.session.sound.change(voice, |voice| voice.pitch = pitch)
}

#[inline]
pub fn fade_voice(world: &mut World, voice: i32, volume: f64, seconds: f64, stops: bool) {
    world.session.sound.change(voice, |voice| voice.fade = Some(Fade { volume, seconds, stops }))
}

#[inline]
pub fn is_playing(world: &mut World, voice: i32) -> i32 {
    world.session.sound.is_playing(voice).into()
}

#[inline]
pub fn stop_voice(world: &mut World, voice: i32) {
    world.session.sound.stop((voice != -1).then_some(voice))
}

#[inline]
pub fn set_volume(world: &mut World, kind: usize, volume: f64) {
    world.session.sound.set_volume(kind_numbered(kind), volume)
}
