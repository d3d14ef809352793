//! Plays the mix through ALSA, which PipeWire and PulseAudio serve too.
//!
//! The library is loaded when the first sound plays, so a game starts on a machine without it.

use std::ffi::{c_char, c_int, c_long, c_uint, c_ulong, c_void};

use gpl_runtime::sound::{CHANNELS, SAMPLE_RATE, Samples};
use libloading::Library;

// From alsa/pcm.h.
const STREAM_PLAYBACK: c_int = 0;
const FORMAT_S16_LE: c_int = 2;
const ACCESS_RW_INTERLEAVED: c_int = 3;

const LATENCY_MICROSECONDS: c_uint = 50_000;
const FRAMES_PER_WRITE: usize = 256;

type Pcm = *mut c_void;
type SetParameters =
    unsafe extern "C" fn(Pcm, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int;

struct Device {
    pcm: Pcm,
    write: unsafe extern "C" fn(Pcm, *const i16, c_ulong) -> c_long,
    recover: unsafe extern "C" fn(Pcm, c_int, c_int) -> c_int,
}

// SAFETY: a PCM handle may be used from any one thread at a time.
unsafe impl Send for Device {}

/// Returns whether there is a device.
pub fn start_speaker(mut samples: Samples) -> bool {
    let Some(device) = Device::open() else { return false };
    let play = move || {
        let mut buffer = [0; FRAMES_PER_WRITE * CHANNELS as usize];
        let mut is_working = true;
        // With the device gone the mix is still used up, or finished sounds would pile up in it.
        loop {
            buffer.iter_mut().zip(&mut samples).for_each(|(slot, sample)| *slot = sample);
            is_working = is_working && device.write(&buffer);
            if !is_working {
                std::thread::sleep(
                    std::time::Duration::from_secs(FRAMES_PER_WRITE as u64) / SAMPLE_RATE,
                );
            }
        }
    };
    std::thread::Builder::new().name("sound".into()).spawn(play).is_ok()
}

impl Device {
    fn open() -> Option<Device> {
        /// ALSA explains at length, on standard error, that a machine has no sound card.
        extern "C" fn ignore_error() {}
        // SAFETY: these are the functions' C signatures, and the library is never unloaded. The
        // handler reads none of the arguments that it is called with.
        unsafe {
            let library = Box::leak(Box::new(Library::new("libasound.so.2").ok()?));
            let set_error_handler = library
                .get::<unsafe extern "C" fn(extern "C" fn()) -> c_int>(b"snd_lib_error_set_handler")
                .ok()?;
            let open = library
                .get::<unsafe extern "C" fn(*mut Pcm, *const c_char, c_int, c_int) -> c_int>(
                    b"snd_pcm_open",
                )
                .ok()?;
            let configure = library.get::<SetParameters>(b"snd_pcm_set_params").ok()?;
            let write = *library.get(b"snd_pcm_writei").ok()?;
            let recover = *library.get(b"snd_pcm_recover").ok()?;
            let mut pcm = std::ptr::null_mut();
            set_error_handler(ignore_error);
            let is_ready = open(&mut pcm, c"default".as_ptr(), STREAM_PLAYBACK, 0) == 0
                && configure(
                    pcm,
                    FORMAT_S16_LE,
                    ACCESS_RW_INTERLEAVED,
                    CHANNELS.into(),
                    SAMPLE_RATE,
                    1,
                    LATENCY_MICROSECONDS,
                ) == 0;
            is_ready.then_some(Device { pcm, write, recover })
        }
    }

    /// Waits until the device has taken the samples, and returns whether it still works.
    fn write(&self, samples: &[i16]) -> bool {
        // SAFETY: the handle is open, and the buffer holds this many frames.
        unsafe {
            let written = (self.write)(
                self.pcm,
                samples.as_ptr(),
                (samples.len() / usize::from(CHANNELS)) as c_ulong,
            );
            written >= 0 || (self.recover)(self.pcm, written as c_int, 1) == 0
        }
    }
}
