//! Plays the mix on the default device.

use std::num::NonZero;

use gpl_runtime::sound::{CHANNELS, SAMPLE_RATE, Samples};
use rodio::{ChannelCount, DeviceSinkBuilder, Sample, SampleRate, Source};

/// Returns whether there is a device.
pub fn start_speaker(samples: Samples) -> bool {
    // The sound goes on for as long as the device is kept.
    DeviceSinkBuilder::open_default_sink()
        .map(|device| Box::leak(Box::new(device)).mixer().add(Mix(samples)))
        .is_ok()
}

struct Mix(Samples);

impl Iterator for Mix {
    type Item = Sample;

    fn next(&mut self) -> Option<Sample> {
        self.0.next().map(|sample| Sample::from(sample) / Sample::from(i16::MAX))
    }
}

impl Source for Mix {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        const { NonZero::new(CHANNELS).unwrap() }
    }

    fn sample_rate(&self) -> SampleRate {
        const { NonZero::new(SAMPLE_RATE).unwrap() }
    }

    fn total_duration(&self) -> Option<std::time::Duration> {
        None
    }
}
