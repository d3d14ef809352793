//! Adds up the sounds that are playing. It is on the speaker's thread, and takes orders from the game's.

use std::ops::Range;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use super::decoding::Decoder;
use super::looping::Looped;
use super::resampling::{Frame, Resampler};
use super::tone::Tone;
use super::{MAX_VOICES, SAMPLE_RATE};

/// No gain changes in fewer frames than this, since a jump would click.
pub const MIN_RAMP: u32 = 128;

/// Each has the number of its voice.
pub enum Order {
    Start(i32, Material, Setting),
    /// The change takes so many frames.
    Change(i32, Setting, u32),
    /// With `None` it is for every voice.
    Stop(Option<i32>),
    /// These voices are to wait, and no others.
    Hold(Vec<i32>),
}

pub enum Material {
    /// It has the frames that are to be repeated, if it loops.
    File {
        bytes: Arc<[u8]>,
        section: Option<Range<u64>>,
    },
    Tone(Tone),
}

#[derive(Clone, Copy)]
pub struct Setting {
    pub gains: Frame,
    pub pitch: f64,
}

pub struct Mixer {
    orders: Receiver<Order>,
    channels: Vec<Channel>,
    mixed: Vec<Frame>,
}

struct Channel {
    voice: i32,
    /// It is opened when it is first heard, which a sound that is stopped at once never is.
    material: Option<Material>,
    frames: Option<Resampler>,
    gains: Frame,
    target: Setting,
    /// How many frames it has left to reach its target in.
    ramp: u32,
    is_stopping: bool,
    is_held: bool,
}

impl Mixer {
    pub fn new() -> (Sender<Order>, Mixer) {
        let (sender, orders) = mpsc::channel();
        (sender, Mixer { orders, channels: Vec::new(), mixed: Vec::new() })
    }

    /// The samples of the next frames, left and right in turn.
    pub fn mix(&mut self, frame_count: usize) -> Vec<i16> {
        while let Ok(order) = self.orders.try_recv() {
            self.obey(order);
        }
        self.mixed.clear();
        self.mixed.resize(frame_count, [0.0; 2]);
        self.channels.retain_mut(|channel| match channel.is_held {
            true => !channel.is_stopping,
            false => channel.add_to(&mut self.mixed).is_some(),
        });
        // The cast clips what is too loud.
        let samples = self.mixed.as_flattened().iter();
        samples.map(|sample| (sample * f32::from(i16::MAX)) as i16).collect()
    }

    fn obey(&mut self, order: Order) {
        match order {
            Order::Start(voice, material, target) => {
                // A game that runs faster than the clock takes its sounds to have ended before they have.
                let is_full = self.channels.len() >= 2 * MAX_VOICES;
                self.channels.extend((!is_full).then_some(Channel {
                    voice,
                    material: Some(material),
                    frames: None,
                    gains: target.gains,
                    target,
                    ramp: 0,
                    is_stopping: false,
                    is_held: false,
                }))
            }
            Order::Change(voice, target, ramp) => {
                let is_meant = |own: &&mut Channel| own.voice == voice && !own.is_stopping;
                for channel in self.channels.iter_mut().filter(is_meant) {
                    (channel.target, channel.ramp) = (target, ramp);
                    if channel.frames.is_none() && ramp == MIN_RAMP {
                        channel.gains = target.gains;
                    }
                }
            }
            Order::Hold(voices) => {
                self.channels.iter_mut().for_each(|own| own.is_held = voices.contains(&own.voice))
            }
            Order::Stop(voice) => self.channels.retain_mut(|channel| {
                if voice.is_none_or(|voice| voice == channel.voice) {
                    (channel.target.gains, channel.ramp) = ([0.0; 2], MIN_RAMP);
                    channel.is_stopping = true;
                }
                channel.frames.is_some() || !channel.is_stopping
            }),
        }
    }
}

impl Channel {
    /// Returns `None` when it has ended.
    fn add_to(&mut self, mixed: &mut [Frame]) -> Option<()> {
        if let Some(material) = self.material.take() {
            self.frames = material.open();
        }
        let frames = self.frames.as_mut()?;
        frames.set_pitch(self.target.pitch);
        for sum in mixed {
            if self.ramp > 0 {
                let step =
                    |side: usize| (self.target.gains[side] - self.gains[side]) / self.ramp as f32;
                self.gains = [0, 1].map(|side| self.gains[side] + step(side));
                self.ramp -= 1;
            }
            let frame = frames.next().filter(|_| self.ramp > 0 || !self.is_stopping)?;
            *sum = [0, 1].map(|side| sum[side] + frame[side] * self.gains[side]);
        }
        Some(())
    }
}

impl Material {
    fn open(self) -> Option<Resampler> {
        let (bytes, section) = match self {
            Material::Tone(tone) => return Some(Resampler::new(Box::new(tone), SAMPLE_RATE)),
            Material::File { bytes, section } => (bytes, section),
        };
        let decoder = Decoder::new(bytes.clone()).ok()?;
        let rate = decoder.rate();
        Some(match section {
            Some(section) => Resampler::new(Box::new(Looped::new(bytes, decoder, section)), rate),
            None => Resampler::new(Box::new(decoder), rate),
        })
    }
}
