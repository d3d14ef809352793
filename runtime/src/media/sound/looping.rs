//! Plays a file up to the end of its loop, and then that loop for ever.

use std::ops::Range;
use std::sync::Arc;

use super::decoding::Decoder;
use super::resampling::{Frame, Source};

/// A loop of up to so many frames is decoded only once.
const MAX_KEPT_FRAMES: usize = 1 << 17;

pub struct Looped {
    file: Arc<[u8]>,
    section: Range<u64>,
    /// There is none once `round` is whole.
    current: Option<Pass>,
    /// It decodes its way to the loop's start meanwhile, since seeking is not exact in every format.
    next: Option<Pass>,
    /// The frames since the loop last started, or just more of them than are ever kept.
    round: Vec<Frame>,
}

/// One way through the file.
struct Pass {
    decoder: Decoder,
    /// They have been decoded and not yet played. The position is that of the first.
    frames: Vec<Frame>,
    position: u64,
}

impl Pass {
    fn new(decoder: Decoder) -> Pass {
        Pass { decoder, frames: Vec::new(), position: 0 }
    }

    /// Takes up to a packet of the frames before `end`, unless there are no more.
    fn take(&mut self, end: u64) -> Option<impl ExactSizeIterator<Item = Frame>> {
        if self.position >= end || self.frames.is_empty() && !self.decoder.read(&mut self.frames) {
            return None;
        }
        let count = (end - self.position).min(self.frames.len() as u64);
        self.position += count;
        Some(self.frames.drain(..count as usize))
    }
}

impl Looped {
    pub fn new(file: Arc<[u8]>, decoder: Decoder, section: Range<u64>) -> Looped {
        Looped { file, section, current: Some(Pass::new(decoder)), next: None, round: Vec::new() }
    }

    /// Takes the next pass up to so many packets nearer to the loop's start.
    fn prepare(&mut self, packets: usize) {
        if self.next.is_none() {
            self.next = Decoder::new(self.file.clone()).ok().map(Pass::new);
        }
        if let Some(next) = &mut self.next {
            (0..packets).all(|_| next.take(self.section.start).is_some());
        }
    }
}

impl Source for Looped {
    fn read(&mut self, frames: &mut Vec<Frame>) -> bool {
        let Some(current) = &mut self.current else {
            frames.extend(&self.round);
            return !self.round.is_empty();
        };
        let (start, is_short) = (frames.len(), self.round.len() <= MAX_KEPT_FRAMES);
        let before_loop = self.section.start.saturating_sub(current.position);
        let goes_on = current.take(self.section.end).map(|own| frames.extend(own)).is_some();
        match (goes_on, is_short) {
            (true, true) => self.round.extend(frames[start..].iter().skip(before_loop as usize)),
            (true, false) => self.prepare(8),
            (false, true) => self.current = None,
            (false, false) => {
                self.prepare(usize::MAX);
                (self.current, self.round) = (self.next.take(), Vec::new())
            }
        }
        true
    }
}
