//! Beeps that are made on the spot, so that a game needs no sound file.

use std::f64::consts::TAU;

use super::SAMPLE_RATE;
use super::resampling::{Frame, Source};
use crate::random::Random;

const MAX_SECONDS: f64 = 60.0;
/// A tone swells for this many samples, so that it starts without a click, and then dies away.
const ATTACK: f64 = 100.0;

pub struct Tone {
    /// The value of a `WAVE_` constant.
    wave: i32,
    /// The pitch at the start and at the end.
    hertz: (f64, f64),
    length: u32,
    position: u32,
    /// The phase is measured in cycles.
    phase: f64,
    noise: Random,
    held_noise: f64,
}

impl Tone {
    pub fn new(wave: i32, start_hertz: f64, end_hertz: f64, seconds: f64) -> Tone {
        let audible = |hertz: f64| if hertz > 0.0 { hertz.min(20_000.0) } else { 0.0 };
        let hertz = (audible(start_hertz), audible(end_hertz));
        let length = (seconds.clamp(0.0, MAX_SECONDS) * f64::from(SAMPLE_RATE)) as u32;
        Tone {
            wave,
            hertz,
            length,
            position: 0,
            phase: 0.0,
            noise: Random::new(1),
            held_noise: 0.0,
        }
    }

    pub fn seconds(&self) -> f64 {
        f64::from(self.length) / f64::from(SAMPLE_RATE)
    }

    fn height(&self) -> f64 {
        match self.wave {
            1 => libm::sin(self.phase * TAU),
            2 => 1.0 - 4.0 * (self.phase - 0.5).abs(),
            3 => 2.0 * self.phase - 1.0,
            4 => self.held_noise,
            _ => (0.5 - self.phase).signum(),
        }
    }
}

impl Iterator for Tone {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.position == self.length {
            return None;
        }
        let progress = f64::from(self.position) / f64::from(self.length);
        let sample = self.height() * (f64::from(self.position) / ATTACK).min(1.0 - progress);
        self.position += 1;
        self.phase +=
            (self.hertz.0 + (self.hertz.1 - self.hertz.0) * progress) / f64::from(SAMPLE_RATE);
        if self.phase >= 1.0 {
            self.phase -= 1.0;
            self.held_noise = f64::from(self.noise.next()) / f64::from(1 << 30) - 1.0;
        }
        Some(sample as f32)
    }
}

impl Source for Tone {
    fn read(&mut self, frames: &mut Vec<Frame>) -> bool {
        let has_more = self.position < self.length;
        frames.extend(self.take(256).map(|sample| [sample; 2]));
        has_more
    }
}
