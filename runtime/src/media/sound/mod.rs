//! Sound effects, music and speech.
//!
//! The voices are followed here by the game's own time. Nothing comes back from the mixer, so a game
//! plays the same with speakers and without.

mod containers;
mod decoding;
mod looping;
mod mixer;
mod output;
mod resampling;
mod tone;

use std::sync::Arc;
use std::time::Duration;

use gpl_abi::manifest::{Manifest, Resource};
use rustc_hash::FxHashMap;

use crate::host::Host;
use crate::save::format::{self, Fade, Voice, VoiceKind};
use mixer::{MIN_RAMP, Material, Order, Setting};
use output::Output;

pub use crate::host::Samples;
pub use decoding::check;
pub(crate) use tone::Tone;

pub const SAMPLE_RATE: u32 = 44_100;
pub const CHANNELS: u16 = 2;
/// Beyond this the oldest effect is cut off.
const MAX_VOICES: usize = 64;
/// Less time than this is what is left over from adding up ticks.
const INSTANT: f64 = 1e-6;

pub(crate) struct Sound<'a> {
    pub output: Output<'a>,
    /// Those that are playing, whether or not they can be heard.
    voices: Vec<Voice>,
    /// The numbers of those that wait for a pause to end.
    held: Vec<i32>,
    last_number: i32,
    volume: f64,
    /// They are the player's own, so no save holds them.
    kind_volumes: [f64; 3],
    /// The mixer's thread needs bytes of its own. By handle.
    files: FxHashMap<i32, Arc<[u8]>>,
    /// While no new sound is to start, the numbers of the loops that go on being heard.
    despite_muting: Option<Vec<i32>>,
}

impl<'a> Sound<'a> {
    pub fn new(speaker: Option<&'a dyn Host>) -> Sound<'a> {
        Sound {
            output: Output::new(speaker),
            voices: Vec::new(),
            held: Vec::new(),
            last_number: 0,
            volume: 1.0,
            kind_volumes: [1.0; 3],
            files: FxHashMap::default(),
            despite_muting: None,
        }
    }

    /// Sets the volume of one kind, or with `None` of the whole mix.
    pub fn set_volume(&mut self, kind: Option<VoiceKind>, volume: f64) {
        *kind.map_or(&mut self.volume, |kind| &mut self.kind_volumes[kind as usize]) = volume;
        self.voices.iter().for_each(|voice| self.tell_of(voice, MIN_RAMP));
    }

    /// Gives a voice its number, and returns that.
    pub fn play(&mut self, voice: Voice, manifest: &Manifest) -> i32 {
        let voice = self.admit(voice);
        self.start_file(&voice, manifest);
        voice.number
    }

    pub fn play_tone(&mut self, tone: Tone, volume: f64) -> i32 {
        let voice =
            self.admit(Voice { volume, seconds_left: Some(tone.seconds()), ..Voice::PLAIN });
        if self.is_heard() {
            self.output.send(Order::Start(
                voice.number,
                Material::Tone(tone),
                self.setting(&voice),
            ));
        }
        voice.number
    }

    fn admit(&mut self, voice: Voice) -> Voice {
        if self.voices.len() >= MAX_VOICES {
            let effect =
                self.voices.iter().find(|own| !own.is_looped() && own.kind == VoiceKind::Effects);
            self.stop(Some(effect.unwrap_or(&self.voices[0]).number));
        }
        self.last_number = self.last_number.rem_euclid(i32::MAX) + 1;
        *self.voices.push_mut(Voice { number: self.last_number, ..voice })
    }

    fn is_heard(&mut self) -> bool {
        self.despite_muting.is_none() && self.output.open()
    }

    fn start_file(&mut self, voice: &Voice, manifest: &Manifest) {
        if self.is_heard()
            && let Some(Resource::Sound(file)) = manifest.resource(voice.handle)
        {
            let bytes =
                self.files.entry(voice.handle).or_insert_with(|| (*file.bytes).into()).clone();
            let section = voice.is_looped().then(|| file.section.clone());
            let material = Material::File { bytes, section };
            self.output.send(Order::Start(voice.number, material, self.setting(voice)));
        }
    }

    /// A pan turns only the other side down.
    fn setting(&self, voice: &Voice) -> Setting {
        let shared = gain(self.volume) * gain(self.kind_volumes[voice.kind as usize]);
        let side = |share: f64| (gain(voice.volume * share.clamp(0.0, 1.0)) * shared) as f32;
        Setting { gains: [1.0 - voice.pan, 1.0 + voice.pan].map(side), pitch: voice.speed() }
    }

    fn tell_of(&self, voice: &Voice, ramp: u32) {
        self.output.send(Order::Change(voice.number, self.setting(voice), ramp));
    }

    pub fn is_playing(&self, number: i32) -> bool {
        self.voices.iter().any(|voice| voice.number == number)
    }

    pub fn change(&mut self, number: i32, change: impl FnOnce(&mut Voice)) {
        if let Some(position) = self.voices.iter().position(|voice| voice.number == number) {
            change(&mut self.voices[position]);
            self.tell_of(&self.voices[position], MIN_RAMP);
        }
    }

    /// Stops the voice with a number, or every voice for `None`.
    pub fn stop(&mut self, number: Option<i32>) {
        self.voices.retain(|voice| number.is_some_and(|number| number != voice.number));
        self.output.send(Order::Stop(number));
    }

    /// Has all that is playing wait where it is, except for music, or lets that go on.
    pub fn hold(&mut self, is_wanted: bool) {
        let waiting =
            self.voices.iter().filter(|voice| is_wanted && voice.kind != VoiceKind::Music);
        self.held = waiting.map(|voice| voice.number).collect();
        self.output.send(Order::Hold(self.held.clone()));
    }

    /// Cuts off all but the loops, and starts no new sound until `unmute`.
    pub fn mute(&mut self) {
        let (loops, others): (Vec<&Voice>, _) = self.voices.iter().partition(|own| own.is_looped());
        others.iter().for_each(|voice| self.output.send(Order::Stop(Some(voice.number))));
        self.despite_muting.get_or_insert(loops.iter().map(|voice| voice.number).collect());
    }

    /// Starts the loops that should be playing by now.
    pub fn unmute(&mut self, manifest: &Manifest) {
        let Some(heard) = self.despite_muting.take() else { return };
        for voice in self.voices.clone() {
            if voice.is_looped() && !heard.contains(&voice.number) {
                self.start_file(&voice, manifest);
            }
        }
    }

    pub fn capture(&self) -> format::Sound {
        format::Sound {
            volume: self.volume,
            last_voice: self.last_number,
            voices: self.voices.clone(),
        }
    }

    /// A loop that the save has too plays on without a break.
    pub fn restore(&mut self, saved: &format::Sound, manifest: &Manifest) {
        // A reload may have changed the files.
        self.files.retain(|handle, bytes| match manifest.resource(*handle) {
            Some(Resource::Sound(file)) => *file.bytes == **bytes,
            _ => false,
        });
        for old in self.voices.clone() {
            let is_same = |new: &Voice| (new.number, new.handle) == (old.number, old.handle);
            if !saved.voices.iter().any(is_same) || !self.files.contains_key(&old.handle) {
                self.stop(Some(old.number));
            }
        }
        self.mute();
        let kept = &self.voices;
        let heard = self.despite_muting.as_mut().expect("it is muted");
        heard.retain(|number| kept.iter().any(|voice| voice.number == *number));
        self.voices = saved.voices.iter().copied().take(MAX_VOICES).collect();
        self.last_number = saved.last_voice;
        self.set_volume(None, saved.volume);
        self.unmute(manifest);
    }

    /// Lets a tick pass.
    #[inline]
    pub fn advance(&mut self, tick: Duration) {
        let seconds = tick.as_secs_f64();
        let mut faded_out = Vec::new();
        for position in 0..self.voices.len() {
            if self.held.contains(&self.voices[position].number) {
                continue;
            }
            let fade = self.voices[position].fade;
            self.voices[position].advance(seconds);
            let voice = &self.voices[position];
            if let Some(fade) = fade {
                self.tell_of(voice, (MIN_RAMP + 1).max((seconds * f64::from(SAMPLE_RATE)) as u32));
                faded_out.extend((fade.stops && voice.fade.is_none()).then_some(voice.number));
            }
        }
        if self.despite_muting.is_none() {
            self.output.record(tick);
        }
        faded_out.into_iter().for_each(|number| self.stop(Some(number)));
        self.voices.retain(|voice| voice.seconds_left.is_none_or(|left| left > INSTANT));
    }
}

/// A gain is held to at most 4, and NaN counts as 0.
fn gain(volume: f64) -> f64 {
    if volume > 0.0 { volume.min(4.0) } else { 0.0 }
}

impl Voice {
    /// A looped effect, as it is.
    pub const PLAIN: Voice = Voice {
        number: 0,
        handle: 0,
        kind: VoiceKind::Effects,
        volume: 1.0,
        pan: 0.0,
        pitch: 1.0,
        seconds_left: None,
        fade: None,
    };

    fn is_looped(&self) -> bool {
        self.seconds_left.is_none()
    }

    fn speed(&self) -> f64 {
        if self.pitch.is_nan() { 1.0 } else { self.pitch.clamp(1.0 / 16.0, 16.0) }
    }

    fn advance(&mut self, seconds: f64) {
        self.seconds_left = self.seconds_left.map(|left| left - seconds * self.speed());
        let Some(fade) = self.fade.take() else { return };
        let (from, to) = (gain(self.volume), gain(fade.volume));
        self.volume = to;
        if fade.seconds > seconds + INSTANT {
            self.volume = from + (to - from) * seconds / fade.seconds;
            self.fade = Some(Fade { seconds: fade.seconds - seconds, ..fade });
        }
    }
}
