//! Reads an input file, and plays it.
#![no_main]

mod game;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    game::play("recording-1", "--input", bytes);
});
