//! Reads WAV, Ogg Vorbis, MP3 and FLAC files, a packet at a time.

use std::io::{Cursor, ErrorKind};
use std::sync::Arc;

use gpl_abi::manifest::SoundFile;
use symphonia::core::audio::Channels;
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::{Error, Result};
use symphonia::core::formats::{FormatReader, Track, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::packet::Packet;
use symphonia::default::{get_codecs, get_probe};

use super::containers::{is_cut_ogg, is_streamed_wav, sampler_loop, tagged_loop, without_tags};
use super::resampling::{Frame, Source};

const RATES: std::ops::RangeInclusive<u32> = 1000..=768_000;

pub struct Decoder {
    reader: Box<dyn FormatReader>,
    codec: Box<dyn AudioDecoder>,
    track: Track,
    samples: Vec<f32>,
}

impl Decoder {
    pub fn new(file: Arc<[u8]>) -> Result<Decoder> {
        let stream = MediaSourceStream::new(Box::new(Cursor::new(file)), Default::default());
        let (hint, format, tags) = Default::default();
        let reader = get_probe().probe(&hint, stream, format, tags)?;
        let (track, codec) = open_track(&*reader)?;
        Ok(Decoder { reader, codec, track, samples: Vec::new() })
    }

    pub fn rate(&self) -> u32 {
        self.codec.codec_params().sample_rate.unwrap_or(0)
    }

    fn next_packet(&mut self) -> Result<Option<Packet>> {
        loop {
            match self.reader.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track.id => {}
                // An Ogg file can be several streams, one after another.
                Err(Error::ResetRequired) => {
                    let rate = self.rate();
                    (self.track, self.codec) = open_track(&*self.reader)?;
                    if self.rate() != rate {
                        return Err(Error::Unsupported("its sample rate changes as it plays"));
                    }
                }
                Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => {
                    return Ok(None);
                }
                packet => return packet,
            }
        }
    }

    fn decode(&mut self, packet: &Packet, frames: &mut Vec<Frame>) -> Result<()> {
        let decoded = self.codec.decode(packet)?;
        decoded.copy_to_vec_interleaved(&mut self.samples);
        let shares = shares_of(decoded.spec().channels());
        frames.extend(self.samples.chunks_exact(shares.len().max(1)).map(|samples| {
            [0, 1].map(|side| samples.iter().zip(&shares).map(|(one, own)| one * own[side]).sum())
        }));
        Ok(())
    }
}

fn open_track(reader: &dyn FormatReader) -> Result<(Track, Box<dyn AudioDecoder>)> {
    let track = reader.default_track(TrackType::Audio);
    let parameters = track.and_then(|track| track.codec_params.as_ref()?.audio());
    let (track, parameters) = track.zip(parameters).ok_or(Error::Unsupported("no sound track"))?;
    Ok((track.clone(), get_codecs().make_audio_decoder(parameters, &Default::default())?))
}

/// How much of each channel goes to the left and to the right.
fn shares_of(channels: &Channels) -> Vec<Frame> {
    // These are the speakers' bits in a WAV file's mask of channels.
    const LEFT: u64 = 0b00_1001_0010_0101_0001;
    const RIGHT: u64 = 0b10_0100_0100_1010_0010;
    let speakers = match channels {
        _ if channels.count() == 1 => return vec![[1.0; 2]],
        Channels::Positioned(speakers) => speakers.bits(),
        _ => return (0..channels.count()).map(|n| [[1.0, 0.0], [0.0, 1.0]][n % 2]).collect(),
    };
    let share = |speaker: u64| {
        let level = if speaker <= 0b10 { 1.0 } else { std::f32::consts::FRAC_1_SQRT_2 };
        [RIGHT, LEFT].map(|other_side| if speaker & other_side == 0 { level } else { 0.0 })
    };
    (0..64).map(|bit| speakers & 1 << bit).filter(|speaker| *speaker != 0).map(share).collect()
}

impl Source for Decoder {
    fn read(&mut self, frames: &mut Vec<Frame>) -> bool {
        // A packet that cannot be decoded is left out, as in any player.
        let packet = self.next_packet().ok().flatten();
        packet.map(|packet| self.decode(&packet, frames)).is_some()
    }
}

/// Returns what a game needs of a file, or why it cannot be played.
pub fn check(file: &[u8]) -> std::result::Result<SoundFile<'static>, String> {
    let file = without_tags(file);
    let refusal = |error| {
        let cause = match error {
            _ if file.get(28..36) == Some(b"OpusHead") => {
                " (it is Opus; convert it to Vorbis)".into()
            }
            Error::Unsupported(cause) if cause.starts_with("core") => String::new(),
            Error::Unsupported(cause) | Error::DecodeError(cause) => format!(" ({cause})"),
            _ => String::new(),
        };
        format!("it is damaged, or is not a WAV, Ogg Vorbis, MP3 or FLAC file{cause}")
    };
    let mut decoder = Decoder::new(file.into()).map_err(refusal)?;
    if !RATES.contains(&decoder.rate()) {
        return Err(format!("its rate must be from {} to {} Hz", RATES.start(), RATES.end()));
    }
    let tagged = decoder.reader.metadata().current().map(|own| tagged_loop(&own.media.tags));
    let section = tagged.transpose()?.flatten().or(sampler_loop(file)?).unwrap_or(0..u64::MAX);
    // The length of an MP3 file may be only a guess, and a WAV file that was piped states the greatest.
    let is_stated =
        decoder.track.delay.is_some() || decoder.reader.format_info().short_name != "mp3";
    let promised = decoder.track.num_frames.filter(|_| is_stated && !is_streamed_wav(file));
    match count_frames(&mut decoder).map_err(refusal)? {
        0 => Err("it holds no sound".into()),
        count if count + 16 < promised.unwrap_or(0) || is_cut_ogg(file) => {
            Err("it is cut short".into())
        }
        count if section.start >= section.end.min(count) => {
            Err("its loop holds no sound; move or remove its loop points".into())
        }
        count => {
            // The last packet may be counted with its padding. A greater excess is a further Ogg stream.
            let count = promised.filter(|promised| count < promised + 2304).unwrap_or(count);
            let seconds = count as f64 / f64::from(decoder.rate());
            Ok(SoundFile { bytes: file.to_vec().into(), seconds, section })
        }
    }
}

/// Only the start is decoded, since all of a long piece of music would slow every build.
fn count_frames(decoder: &mut Decoder) -> Result<u64> {
    const DECODED_FRAMES: usize = 1 << 16;
    let (mut decoded, mut others) = (Vec::new(), 0);
    while let Some(packet) = decoder.next_packet()? {
        match decoded.len() < DECODED_FRAMES {
            true => decoder.decode(&packet, &mut decoded)?,
            false => others += packet.dur.get(),
        }
    }
    Ok(decoded.len() as u64 + others)
}
