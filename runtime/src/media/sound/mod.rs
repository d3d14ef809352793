//! Sound effects and music, mixed by rodio.
//!
//! Nothing here reaches back into the game, so it plays the same with speakers and without.

mod tone;
mod voice;

use std::io::{BufWriter, Cursor};
use std::num::NonZero;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use gpl_abi::manifest::{Manifest, Resource};
use hound::{SampleFormat, WavSpec, WavWriter};
use rodio::mixer::{self, Mixer, MixerSource};
use rodio::{Decoder, Source};
use rustc_hash::FxHashMap;

use crate::host::{Files, Host, OutputFile};
use crate::save::format::{self, Loop};
use voice::{Faders, Level, Voice};

pub use crate::host::Samples;
pub(crate) use tone::Tone;

pub const SAMPLE_RATE: u32 = 44_100;
pub const CHANNELS: u16 = 2;
/// Beyond this the oldest effect is cut off.
const MAX_VOICES: usize = 64;

/// The mix: left and right in turn, without end.
struct Mix {
    mixed: MixerSource,
    volume: Arc<Level>,
}

impl Iterator for Mix {
    type Item = i16;

    fn next(&mut self) -> Option<i16> {
        // The cast clips what is too loud.
        Some((self.mixed.next().unwrap_or(0.0) * self.volume.get() * f32::from(i16::MAX)) as i16)
    }
}

struct Recording {
    samples: Mix,
    file: hound::Result<WavWriter<BufWriter<Box<dyn OutputFile>>>>,
    elapsed: Duration,
}

struct Playing {
    number: i32,
    is_looped: bool,
    faders: Arc<Faders>,
}

#[derive(Default)]
pub(crate) struct Sound<'a> {
    /// It is opened with the first sound, so a silent game never loads an audio library.
    speaker: Option<&'a dyn Host>,
    mixer: Option<Mixer>,
    recording: Option<Recording>,
    volume: Arc<Level>,
    /// The audio thread needs bytes of its own. By handle.
    files: FxHashMap<i32, Arc<[u8]>>,
    playing: Vec<Playing>,
    /// What loops, whether or not it can be heard.
    loops: Vec<Loop>,
    last_number: i32,
    is_muted: bool,
}

impl<'a> Sound<'a> {
    pub fn new(speaker: Option<&'a dyn Host>) -> Sound<'a> {
        let sound = Sound { speaker, ..Sound::default() };
        sound.set_volume(1.0);
        sound
    }

    pub fn set_volume(&self, volume: f64) {
        self.volume.set(volume);
    }

    fn new_mixer(&self) -> (Mixer, Mix) {
        let (mixer, mixed) = mixer::mixer(
            const { NonZero::new(CHANNELS).unwrap() },
            const { NonZero::new(SAMPLE_RATE).unwrap() },
        );
        (mixer, Mix { mixed, volume: self.volume.clone() })
    }

    /// Opens the speaker if that has not been tried yet, and returns whether anything can be heard.
    fn open(&mut self) -> bool {
        if let Some(speaker) = self.speaker.take() {
            let (mixer, samples) = self.new_mixer();
            self.mixer = speaker.start_speaker(Box::new(samples)).then_some(mixer);
        }
        self.mixer.is_some() && !self.is_muted
    }

    /// Returns the number of the new voice.
    pub fn play(
        &mut self,
        handle: i32,
        file: &[u8],
        is_looped: bool,
        volume: f64,
        pan: f64,
    ) -> i32 {
        let played = Loop { voice: self.next_number(), handle, volume, pan };
        if is_looped {
            if self.loops.len() == MAX_VOICES {
                self.stop(Some(self.loops[0].voice));
            }
            self.loops.push(played);
        }
        self.play_file(played, file, is_looped);
        played.voice
    }

    pub fn play_tone(&mut self, tone: Tone, volume: f64) -> i32 {
        let number = self.next_number();
        if self.open() {
            self.start(number, Box::new(tone), false, volume, 0.0);
        }
        number
    }

    fn next_number(&mut self) -> i32 {
        self.last_number = self.last_number.rem_euclid(i32::MAX) + 1;
        self.last_number
    }

    fn play_file(
        &mut self,
        Loop { voice, handle, volume, pan }: Loop,
        file: &[u8],
        is_looped: bool,
    ) {
        if !self.open() {
            return;
        }
        let file = Cursor::new(self.files.entry(handle).or_insert_with(|| file.into()).clone());
        let source: Option<Box<dyn Source + Send>> = match is_looped {
            true => Decoder::new_looped(file).ok().map(|decoder| Box::new(decoder) as _),
            false => Decoder::new(file).ok().map(|decoder| Box::new(decoder) as _),
        };
        if let Some(source) = source {
            self.start(voice, source, is_looped, volume, pan);
        }
    }

    fn start(
        &mut self,
        number: i32,
        source: Box<dyn Source + Send>,
        is_looped: bool,
        volume: f64,
        pan: f64,
    ) {
        // The mixer drops a voice that has ended.
        self.playing.retain(|playing| Arc::strong_count(&playing.faders) > 1);
        if self.playing.len() == MAX_VOICES {
            let oldest = self.playing.iter().position(|playing| !playing.is_looped).unwrap_or(0);
            self.playing.remove(oldest).faders.stop();
        }
        let faders = Arc::new(Faders::default());
        faders.set(volume, pan);
        self.mixer.as_ref().expect("it is open").add(Voice::new(source, faders.clone()));
        self.playing.push(Playing { number, is_looped, faders });
    }

    /// Cuts off the effects, and starts no new sound until `unmute`.
    pub fn mute(&mut self) {
        self.is_muted = true;
        self.playing
            .extract_if(.., |playing| !playing.is_looped)
            .for_each(|effect| effect.faders.stop());
    }

    /// Starts the loops that should be playing by now.
    pub fn unmute(&mut self, manifest: &Manifest) {
        self.is_muted = false;
        for wanted in self.loops.clone() {
            if let Some(Resource::Sound(file)) = manifest.resource(wanted.handle)
                && self.playing.iter().all(|playing| playing.number != wanted.voice)
            {
                self.play_file(wanted, file, true);
            }
        }
    }

    pub fn capture(&self) -> format::Sound {
        format::Sound {
            volume: self.volume.get().into(),
            last_voice: self.last_number,
            loops: self.loops.clone(),
        }
    }

    /// A loop that the save has too plays on without a break.
    pub fn restore(&mut self, saved: &format::Sound, manifest: &Manifest) {
        self.mute();
        // A reload may have changed the files.
        self.files.retain(|handle, bytes| match manifest.resource(*handle) {
            Some(Resource::Sound(file)) => **file == **bytes,
            _ => false,
        });
        for old in self.loops.clone() {
            let is_same = |new: &&Loop| {
                (new.voice, new.handle) == (old.voice, old.handle)
                    && self.files.contains_key(&old.handle)
            };
            match saved.loops.iter().find(is_same) {
                Some(new) => self.adjust(new.voice, new.volume, new.pan),
                None => self.stop(Some(old.voice)),
            }
        }
        self.loops = saved.loops.iter().copied().take(MAX_VOICES).collect();
        self.last_number = saved.last_voice;
        self.set_volume(saved.volume);
        self.unmute(manifest);
    }

    pub fn adjust(&mut self, number: i32, volume: f64, pan: f64) {
        for adjusted in self.loops.iter_mut().filter(|own| own.voice == number) {
            adjusted.volume = volume;
            adjusted.pan = pan;
        }
        self.playing
            .iter()
            .filter(|playing| playing.number == number)
            .for_each(|playing| playing.faders.set(volume, pan));
    }

    /// Stops the voice with a number, or every voice for `None`.
    pub fn stop(&mut self, number: Option<i32>) {
        self.loops.retain(|own| number.is_some_and(|number| number != own.voice));
        let is_meant = |playing: &mut Playing| number.is_none_or(|number| number == playing.number);
        self.playing.extract_if(.., is_meant).for_each(|playing| playing.faders.stop());
    }

    /// Sends the mix to a file, a tick at a time, in place of the speaker.
    pub fn record_to(&mut self, files: &dyn Files, path: &Path) -> hound::Result<()> {
        let format = WavSpec {
            channels: CHANNELS,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        let (mixer, samples) = self.new_mixer();
        let file = Ok(WavWriter::new(BufWriter::new(files.create(path)?), format)?);
        self.speaker = None;
        self.mixer = Some(mixer);
        self.recording = Some(Recording { samples, file, elapsed: Duration::ZERO });
        Ok(())
    }

    #[inline]
    pub fn advance(&mut self, tick: Duration) {
        let Some(Recording { samples, file, elapsed }) = &mut self.recording else { return };
        let (Ok(writer), false) = (file.as_mut(), self.is_muted) else { return };
        *elapsed += tick;
        let due = (elapsed.as_secs_f64() * f64::from(SAMPLE_RATE)).round() as usize
            * usize::from(CHANNELS);
        // The format counts its bytes in 32 bits.
        let count = due.min(i32::MAX as usize - 63) - writer.len() as usize;
        if let Err(error) = samples.take(count).try_for_each(|sample| writer.write_sample(sample)) {
            *file = Err(error);
        }
    }

    pub fn finish_recording(&mut self) -> hound::Result<()> {
        self.recording.take().map_or(Ok(()), |recording| recording.file?.finalize())
    }
}

/// Says what is wrong with a file, if it cannot be played.
pub fn check(file: &[u8]) -> Result<(), String> {
    /// Decoding all of a long piece of music would slow every build.
    const CHECKED_SAMPLES: usize = 1 << 18;
    let decoder = Decoder::new(Cursor::new(Arc::<[u8]>::from(file)));
    let decoder = decoder
        .map_err(|_| "it is not an uncompressed WAV or an Ogg Vorbis file, or is damaged")?;
    let samples_a_second =
        f64::from(decoder.sample_rate().get()) * f64::from(decoder.channels().get());
    let promised =
        decoder.total_duration().map_or(0.0, |duration| duration.as_secs_f64() * samples_a_second)
            as usize;
    match decoder.take(CHECKED_SAMPLES).count() {
        0 => Err("it holds no sound".into()),
        decoded if decoded + 16 < promised.min(CHECKED_SAMPLES) => Err("it is cut short".into()),
        _ => Ok(()),
    }
}
