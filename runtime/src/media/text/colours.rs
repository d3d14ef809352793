//! Colours within a text.
//!
//! The library's `colored` marks them with private characters, so no ordinary text is ever taken for markup.
//! Two characters with twelve bits each begin a colour, and a third kind ends it.

use std::borrow::Cow;

use crate::raster::canvas::Colour;

const HIGH_HALF: u32 = 0x10d;
const LOW_HALF: u32 = 0x10e;
const END: u32 = 0x10f;

/// It has as many bytes as a marker. Shaping, the order of directions and line breaking all look through it.
pub const STAND_IN: &str = "\u{1d173}";

pub fn is_marker(character: char) -> bool {
    u32::from(character) >> 12 >= HIGH_HALF
}

pub fn without_markers(text: &str) -> Cow<'_, str> {
    if !text.is_ascii() && text.contains(is_marker) {
        text.replace(is_marker, STAND_IN).into()
    } else {
        text.into()
    }
}

/// The bytes at which the colour changes, each with the new one. `None` is the text's own.
pub fn changes(text: &str) -> Vec<(usize, Option<Colour>)> {
    let (mut changes, mut open, mut high) = (Vec::new(), Vec::new(), 0);
    for (position, marker) in text.char_indices().filter(|(_, character)| is_marker(*character)) {
        let bits = u32::from(marker) & 0xfff;
        match u32::from(marker) >> 12 {
            LOW_HALF => open.push(high << 12 | bits),
            END => _ = open.pop(),
            _ => high = bits,
        }
        changes.push((position, open.last().copied()));
    }
    changes
}
