//! Plays a stream of samples at any speed, through a windowed sinc filter.
//!
//! Its place in the stream is an exact fraction, so a loop never drifts. Its arithmetic is the same on
//! every machine, and so is the sound.

use std::f64::consts::PI;
use std::sync::LazyLock;

use super::SAMPLE_RATE;

/// Left and right.
pub type Frame = [f32; 2];

pub trait Source: Send {
    /// Adds any number of frames, or returns false at the end.
    fn read(&mut self, frames: &mut Vec<Frame>) -> bool;
}

const PITCH_STEPS: f64 = 65536.0;
/// The denominator of a place between two frames.
const WHOLE: u64 = SAMPLE_RATE as u64 * PITCH_STEPS as u64;

/// The filter crosses zero so many times on each side, and has so many entries between two crossings.
const CROSSINGS: usize = 12;
const DETAIL: usize = 1024;
/// The filter is this much wider than it could be, so that it has room to fall off.
const MARGIN: f32 = 1.1;
/// It is widened to keep out what would be too high to hear, but by no more than this.
const MAX_WIDENING: usize = 8;
const MAX_REACH: usize = CROSSINGS * MAX_WIDENING + 1;

/// One half of the filter, under a Blackman window.
static FILTER: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let weight = |entry: usize| {
        let angle = (entry as f64 + 0.5) / DETAIL as f64 * PI;
        let along = angle / CROSSINGS as f64;
        libm::sin(angle) / angle * (0.42 + 0.5 * libm::cos(along) + 0.08 * libm::cos(2.0 * along))
    };
    (0..CROSSINGS * DETAIL).map(|entry| weight(entry) as f32).collect()
});

pub struct Resampler {
    source: Box<dyn Source>,
    rate: u32,
    /// What is near the present place, with silence before the start and after the end.
    frames: Vec<Frame>,
    position: usize,
    fraction: u64,
    step: u64,
    /// The position at which the source has ended.
    end: Option<usize>,
}

impl Resampler {
    pub fn new(source: Box<dyn Source>, rate: u32) -> Resampler {
        let frames = vec![[0.0; 2]; MAX_REACH];
        Resampler { source, rate, frames, position: MAX_REACH, fraction: 0, step: WHOLE, end: None }
    }

    pub fn set_pitch(&mut self, pitch: f64) {
        self.step = u64::from(self.rate) * (pitch * PITCH_STEPS).round() as u64;
    }

    fn read_ahead(&mut self) {
        while self.end.is_none() && self.frames.len() <= self.position + MAX_REACH {
            let passed = (self.position - MAX_REACH).min(self.frames.len());
            self.frames.drain(..passed);
            self.position -= passed;
            if !self.source.read(&mut self.frames) {
                self.end = Some(self.frames.len());
                self.frames.extend([[0.0; 2]; MAX_REACH]);
            }
        }
    }

    fn filtered(&self) -> Frame {
        let speed = self.step as f32 / WHOLE as f32;
        let widening = (speed.max(1.0) * MARGIN).min(MAX_WIDENING as f32);
        // Places in the filter have 16 bits of fraction.
        let stride = ((DETAIL << 16) as f32 / widening) as u64;
        let (filter, behind) = (&FILTER[..], self.fraction * stride / WHOLE);
        let mut sums = [0.0; 3];
        let mut add = |mut place: u64, frames: &mut dyn Iterator<Item = &Frame>| {
            while let Some((weight, [left, right])) =
                filter.get((place >> 16) as usize).zip(frames.next())
            {
                sums = [sums[0] + left * weight, sums[1] + right * weight, sums[2] + weight];
                place += stride;
            }
        };
        let (past, coming) = self.frames.split_at(self.position + 1);
        add(behind, &mut past.iter().rev());
        add(stride - behind, &mut coming.iter());
        [sums[0] / sums[2], sums[1] / sums[2]]
    }
}

impl Iterator for Resampler {
    type Item = Frame;

    fn next(&mut self) -> Option<Frame> {
        self.read_ahead();
        if self.end.is_some_and(|end| self.position >= end) {
            return None;
        }
        let is_unchanged = (self.step, self.fraction) == (WHOLE, 0);
        let frame = if is_unchanged { self.frames[self.position] } else { self.filtered() };
        self.fraction += self.step;
        self.position += (self.fraction / WHOLE) as usize;
        self.fraction %= WHOLE;
        Some(frame)
    }
}
