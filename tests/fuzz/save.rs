//! Restores a save, and plays on. Its checksum is put right, or nothing would get past that.
#![no_main]

mod game;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let body = &bytes[..bytes.len().saturating_sub(4)];
    game::play("save-1", "--restore", &[body, &crc32fast::hash(body).to_le_bytes()].concat());
});
