//! One sound as it plays, with a volume and a pan that the game can change from its own thread.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::time::Duration;

use rodio::source::UniformSourceIterator;
use rodio::{ChannelCount, Sample, SampleRate, Source};

use super::{CHANNELS, SAMPLE_RATE};

/// A gain moves no more than this from one sample to the next, since a jump would click.
const MAX_STEP: f32 = 1.0 / 128.0;

/// A gain that two threads share.
#[derive(Default)]
pub struct Level(AtomicU32);

impl Level {
    /// The gain is held to at most 4, and NaN counts as 0.
    pub fn set(&self, gain: f64) {
        self.0.store(if gain > 0.0 { gain.min(4.0) as f32 } else { 0.0 }.to_bits(), Relaxed);
    }

    pub fn get(&self) -> f32 {
        f32::from_bits(self.0.load(Relaxed))
    }
}

#[derive(Default)]
pub struct Faders {
    /// Left and right.
    levels: [Level; 2],
    is_stopped: AtomicBool,
}

impl Faders {
    /// `pan` goes from -1 on the left to 1 on the right, and turns only the other side down.
    pub fn set(&self, volume: f64, pan: f64) {
        self.levels[0].set(volume * (1.0 - pan).clamp(0.0, 1.0));
        self.levels[1].set(volume * (1.0 + pan).clamp(0.0, 1.0));
    }

    pub fn stop(&self) {
        self.set(0.0, 0.0);
        self.is_stopped.store(true, Relaxed);
    }
}

pub struct Voice {
    samples: UniformSourceIterator<Box<dyn Source + Send>>,
    faders: Arc<Faders>,
    /// Taken from the faders with the first sample.
    gains: Option<[f32; 2]>,
    side: usize,
}

impl Voice {
    pub fn new(source: Box<dyn Source + Send>, faders: Arc<Faders>) -> Voice {
        let samples = UniformSourceIterator::new(
            source,
            const { ChannelCount::new(CHANNELS).unwrap() },
            const { SampleRate::new(SAMPLE_RATE).unwrap() },
        );
        Voice { samples, faders, gains: None, side: 0 }
    }
}

impl Iterator for Voice {
    type Item = Sample;

    fn next(&mut self) -> Option<Sample> {
        let gains = self.gains.get_or_insert_with(|| self.faders.levels.each_ref().map(Level::get));
        if *gains == [0.0; 2] && self.faders.is_stopped.load(Relaxed) {
            return None;
        }
        let gain = &mut gains[self.side];
        *gain = self.faders.levels[self.side].get().clamp(*gain - MAX_STEP, *gain + MAX_STEP);
        self.side = 1 - self.side;
        Some(self.samples.next()? * *gain)
    }
}

impl Source for Voice {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        self.samples.channels()
    }

    fn sample_rate(&self) -> SampleRate {
        self.samples.sample_rate()
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}
