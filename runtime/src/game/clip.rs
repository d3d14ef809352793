//! Writes the animated GIF for `--gif`. Choosing colours is slow, so that is done on another thread.

use std::io::{BufWriter, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use gif::{Encoder, EncodingError, Frame, Repeat};

use crate::draw::Canvas;
use crate::host::{Host, OutputFile};

/// The format counts in hundredths of a second, and viewers slow down anything much faster than this.
const MIN_HUNDREDTHS: u128 = 3;
const QUEUED_FRAMES: usize = 16;
/// How hastily colours are chosen, from 1, which looks best, to 30.
const QUANTISER_SPEED: i32 = 15;

/// RGB rows, and the hundredth at which they are first shown.
type Picture = (Vec<u8>, u128);

pub struct Clip {
    pictures: SyncSender<Picture>,
    /// The encoder sends this once, when it has finished.
    outcome: Receiver<Result<(), EncodingError>>,
    elapsed: Duration,
    next_due: u128,
}

impl Clip {
    pub fn create(
        host: &dyn Host,
        path: &Path,
        width: u32,
        height: u32,
    ) -> Result<Clip, EncodingError> {
        let mut encoder = Encoder::new(
            BufWriter::new(host.files().create(path)?),
            width as u16,
            height as u16,
            &[],
        )?;
        encoder.set_repeat(Repeat::Infinite)?;
        let (pictures, queue) = mpsc::sync_channel(QUEUED_FRAMES);
        let (sender, outcome) = mpsc::channel();
        host.spawn(Box::new(move || _ = sender.send(encode(encoder, width as usize, queue))))?;
        Ok(Clip { pictures, outcome, elapsed: Duration::ZERO, next_due: 0 })
    }

    /// Adds the tick that has just been played. `draw` is called only if it gets a frame.
    pub fn add<'c>(&mut self, tick: Duration, draw: impl FnOnce() -> &'c Canvas) {
        let now = self.elapsed.as_millis() / 10;
        if now >= self.next_due {
            // If the encoder has failed, `finish` says why.
            let _ = self.pictures.send((draw().to_rgb(), now));
            self.next_due = now + MIN_HUNDREDTHS;
        }
        self.elapsed += tick;
    }

    /// The last picture is always there, and is held for a moment.
    pub fn finish(self, last: &Canvas) -> Result<(), EncodingError> {
        let _ =
            self.pictures.send((last.to_rgb(), self.next_due.max(self.elapsed.as_millis() / 10)));
        drop(self.pictures);
        self.outcome.recv().expect("the encoder does not panic")
    }
}

/// A frame has only the rows that differ from the one before, and waits to learn how long it lasts.
fn encode(
    mut encoder: Encoder<BufWriter<Box<dyn OutputFile>>>,
    width: usize,
    queue: Receiver<Picture>,
) -> Result<(), EncodingError> {
    let mut shown = Vec::<u8>::new();
    let mut waiting = None;
    let mut end = 0;
    let mut write = |frame: Option<(Frame, u128)>, until: u128| {
        frame.into_iter().try_for_each(|(frame, since)| {
            encoder
                .write_frame(&Frame { delay: (until - since).min(u16::MAX.into()) as u16, ..frame })
        })
    };
    for (picture, time) in queue {
        let row = |number: usize| 3 * width * number..3 * width * (number + 1);
        let mut changed = (0..picture.len() / (3 * width))
            .filter(|number| shown.get(row(*number)) != picture.get(row(*number)));
        if let Some(top) = changed.next() {
            let bottom = changed.next_back().unwrap_or(top);
            let pixels = &picture[row(top).start..row(bottom).end];
            let frame = Frame::from_rgb_speed(
                width as u16,
                (bottom + 1 - top) as u16,
                pixels,
                QUANTISER_SPEED,
            );
            write(waiting.replace((Frame { top: top as u16, ..frame }, time)), time)?;
        }
        shown = picture;
        end = time + MIN_HUNDREDTHS;
    }
    write(waiting, end)?;
    Ok(encoder.into_inner()?.flush()?)
}
