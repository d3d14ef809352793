//! Where the mix goes: to the speaker, to a file or nowhere.

use std::io::BufWriter;
use std::path::Path;
use std::sync::mpsc::Sender;
use std::time::Duration;

use hound::{SampleFormat, WavSpec, WavWriter};

use super::mixer::{Mixer, Order};
use super::{CHANNELS, SAMPLE_RATE};
use crate::host::{Files, Host, OutputFile};

/// The speaker hears of new orders after so many frames.
const BLOCK: usize = 256;

#[derive(Default)]
pub struct Output<'a> {
    /// It is opened with the first sound, so a silent game never loads an audio library.
    speaker: Option<&'a dyn Host>,
    orders: Option<Sender<Order>>,
    recording: Option<Recording>,
}

struct Recording {
    mixer: Mixer,
    file: hound::Result<WavWriter<BufWriter<Box<dyn OutputFile>>>>,
    elapsed: Duration,
}

impl<'a> Output<'a> {
    pub fn new(speaker: Option<&'a dyn Host>) -> Output<'a> {
        Output { speaker, ..Output::default() }
    }

    /// Opens the speaker if that has not been tried yet, and returns whether anything can be heard.
    pub fn open(&mut self) -> bool {
        if let Some(speaker) = self.speaker.take() {
            let (orders, mut mixer) = Mixer::new();
            let samples = std::iter::repeat_with(move || mixer.mix(BLOCK)).flatten();
            self.orders = speaker.start_speaker(Box::new(samples)).then_some(orders);
        }
        self.orders.is_some()
    }

    pub fn send(&self, order: Order) {
        if let Some(orders) = &self.orders {
            // The speaker may have been taken away.
            let _ = orders.send(order);
        }
    }

    /// Sends the mix to a file, a tick at a time, in place of the speaker.
    pub fn record_to(&mut self, files: &dyn Files, path: &Path) -> hound::Result<()> {
        let format = WavSpec {
            channels: CHANNELS,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        let file = Ok(WavWriter::new(BufWriter::new(files.create(path)?), format)?);
        let (orders, mixer) = Mixer::new();
        let recording = Some(Recording { mixer, file, elapsed: Duration::ZERO });
        *self = Output { speaker: None, orders: Some(orders), recording };
        Ok(())
    }

    #[inline]
    pub fn record(&mut self, tick: Duration) {
        let Some(Recording { mixer, file, elapsed }) = &mut self.recording else { return };
        let Ok(writer) = file else { return };
        *elapsed += tick;
        let due = (elapsed.as_secs_f64() * f64::from(SAMPLE_RATE)).round() as usize;
        // The format counts its bytes in 32 bits.
        let samples = mixer.mix(due.min((1 << 30) - 32) - writer.duration() as usize);
        if let Err(error) = samples.into_iter().try_for_each(|sample| writer.write_sample(sample)) {
            *file = Err(error);
        }
    }

    pub fn finish_recording(&mut self) -> hound::Result<()> {
        self.recording.take().map_or(Ok(()), |recording| recording.file?.finalize())
    }
}
