//! Sound effects and music, mixed by rodio.
//!
//! Nothing here reaches back into the game, so it plays the same with speakers and without.

mod tone;
mod voice;

use std::fs::File;
use std::io::{BufWriter, Cursor};
use std::num::NonZero;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use hound::{SampleFormat, WavSpec, WavWriter};
use rodio::mixer::{self, Mixer, MixerSource};
use rodio::{Decoder, Source};
use rustc_hash::FxHashMap;

pub(crate) use tone::Tone;
use voice::{Faders, Level, Voice};

pub const SAMPLE_RATE: u32 = 44_100;
pub const CHANNELS: u16 = 2;
/// Beyond this the oldest effect is cut off.
const MAX_VOICES: usize = 64;

/// Starts sending samples to a device, and says whether there is one.
pub type Speaker = fn(Samples) -> bool;

/// The mix: left and right in turn, without end.
pub struct Samples {
    mixed: MixerSource,
    volume: Arc<Level>,
}

impl Iterator for Samples {
    type Item = i16;

    fn next(&mut self) -> Option<i16> {
        // The cast clips what is too loud.
        Some((self.mixed.next().unwrap_or(0.0) * self.volume.get() * f32::from(i16::MAX)) as i16)
    }
}

struct Recording {
    samples: Samples,
    file: hound::Result<WavWriter<BufWriter<File>>>,
    elapsed: Duration,
}

struct Playing {
    number: i32,
    is_looped: bool,
    faders: Arc<Faders>,
}

#[derive(Default)]
pub(crate) struct Sound {
    /// It is opened with the first sound, so a silent game never loads an audio library.
    speaker: Option<Speaker>,
    mixer: Option<Mixer>,
    recording: Option<Recording>,
    volume: Arc<Level>,
    /// The audio thread needs bytes of its own. By handle.
    files: FxHashMap<i32, Arc<[u8]>>,
    playing: Vec<Playing>,
    last_number: i32,
}

impl Sound {
    pub fn new(speaker: Option<Speaker>) -> Sound {
        let sound = Sound { speaker, ..Sound::default() };
        sound.set_volume(1.0);
        sound
    }

    pub fn set_volume(&self, volume: f64) {
        self.volume.set(volume);
    }

    fn new_mixer(&self) -> (Mixer, Samples) {
        let (mixer, mixed) = mixer::mixer(
            const { NonZero::new(CHANNELS).unwrap() },
            const { NonZero::new(SAMPLE_RATE).unwrap() },
        );
        (mixer, Samples { mixed, volume: self.volume.clone() })
    }

    /// Whether anything can be heard.
    fn open(&mut self) -> bool {
        if let Some(speaker) = self.speaker.take() {
            let (mixer, samples) = self.new_mixer();
            self.mixer = speaker(samples).then_some(mixer);
        }
        self.mixer.is_some()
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
        let mut source: Option<Box<dyn Source + Send>> = None;
        if self.open() {
            let file = Cursor::new(self.files.entry(handle).or_insert_with(|| file.into()).clone());
            source = match is_looped {
                true => Decoder::new_looped(file).ok().map(|decoder| Box::new(decoder) as _),
                false => Decoder::new(file).ok().map(|decoder| Box::new(decoder) as _),
            };
        }
        self.start(source, is_looped, volume, pan)
    }

    pub fn play_tone(&mut self, tone: Tone, volume: f64) -> i32 {
        let source = self.open().then(|| Box::new(tone) as _);
        self.start(source, false, volume, 0.0)
    }

    fn start(
        &mut self,
        source: Option<Box<dyn Source + Send>>,
        is_looped: bool,
        volume: f64,
        pan: f64,
    ) -> i32 {
        self.last_number = self.last_number % i32::MAX + 1;
        if let Some((mixer, source)) = self.mixer.as_ref().zip(source) {
            // The mixer drops a voice that has ended.
            self.playing.retain(|playing| Arc::strong_count(&playing.faders) > 1);
            if self.playing.len() == MAX_VOICES {
                let oldest =
                    self.playing.iter().position(|playing| !playing.is_looped).unwrap_or(0);
                self.playing.remove(oldest).faders.stop();
            }
            let faders = Arc::new(Faders::default());
            faders.set(volume, pan);
            mixer.add(Voice::new(source, faders.clone()));
            self.playing.push(Playing { number: self.last_number, is_looped, faders });
        }
        self.last_number
    }

    pub fn adjust(&self, number: i32, volume: f64, pan: f64) {
        self.playing
            .iter()
            .filter(|playing| playing.number == number)
            .for_each(|playing| playing.faders.set(volume, pan));
    }

    /// `None` stops every voice.
    pub fn stop(&mut self, number: Option<i32>) {
        let is_meant = |playing: &mut Playing| number.is_none_or(|number| number == playing.number);
        self.playing.extract_if(.., is_meant).for_each(|playing| playing.faders.stop());
    }

    /// Sends the mix to a file, a tick at a time, in place of the speaker.
    pub fn record_to(&mut self, path: &Path) -> hound::Result<()> {
        let format = WavSpec {
            channels: CHANNELS,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        let ((mixer, samples), file) = (self.new_mixer(), Ok(WavWriter::create(path, format)?));
        (self.speaker, self.mixer) = (None, Some(mixer));
        self.recording = Some(Recording { samples, file, elapsed: Duration::ZERO });
        Ok(())
    }

    #[inline]
    pub fn advance(&mut self, tick: Duration) {
        let Some(Recording { samples, file, elapsed }) = &mut self.recording else { return };
        let Ok(writer) = file else { return };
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
