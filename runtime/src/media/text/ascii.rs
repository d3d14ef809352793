//! Lays out ASCII in a bundled font from a table, which is many times as fast as shaping it.
//!
//! Those fonts have no ligatures, so a letter's advance depends only on the next. The shaper is asked about
//! each pair once.

use super::font::Font;
use super::shaping::{Glyph, Shaper};

/// The advances from the space to `~` in the gpl course's stroke font. Its programs lay themselves out by these.
#[rustfmt::skip]
const COURSE_ADVANCES: [u8; 95] = [
    105, 27, 51, 79, 76, 97, 102, 14, 47, 48, 59, 97, 26, 101, 26, 82,
    77, 67, 78, 77, 80, 78, 74, 77, 78, 74, 26, 26, 82, 97, 82, 74,
    74, 80, 84, 84, 85, 78, 79, 90, 89, 21, 60, 79, 71, 97, 89, 89,
    86, 88, 82, 81, 72, 89, 82, 101, 72, 80, 74, 46, 78, 46, 90, 104,
    84, 67, 70, 69, 70, 69, 39, 71, 71, 29, 36, 63, 19, 124, 71, 72,
    71, 71, 49, 62, 39, 71, 61, 80, 56, 66, 62, 42, 24, 41, 91,
];

const CHARACTERS: usize = 128;

/// For each character and the next, which is 0 at the end, the first one's glyph and advance.
#[derive(Default)]
pub struct Pairs(Vec<Option<(Option<u16>, f32)>>);

impl Pairs {
    #[inline]
    pub fn lay_out(
        &mut self,
        shaper: &mut Shaper,
        fonts: &[Font],
        font: u16,
        line: &[u8],
        glyphs: &mut Vec<Glyph>,
    ) {
        self.0.resize(CHARACTERS * CHARACTERS, None);
        glyphs.extend(line.iter().enumerate().map(|(position, &character)| {
            let next = line.get(position + 1).copied().unwrap_or(0);
            let known = &mut self.0[usize::from(character) * CHARACTERS + usize::from(next)];
            let (id, advance) =
                *known.get_or_insert_with(|| first_of_pair(shaper, fonts, font, [character, next]));
            Glyph {
                font,
                id,
                cluster: position as u32,
                is_spaced: true,
                is_fitted: false,
                advance,
                offset: (0.0, 0.0),
            }
        }));
    }
}

#[cold]
fn first_of_pair(
    shaper: &mut Shaper,
    fonts: &[Font],
    font: u16,
    pair: [u8; 2],
) -> (Option<u16>, f32) {
    let first =
        shaper.shape_anew(fonts, &[font], &String::from_iter(pair.map(char::from)), false)[0];
    (first.id, first.advance)
}

/// Gives each ASCII character that stands alone the course's advance.
#[inline]
pub fn use_course_advances(line: &str, glyphs: &mut [Glyph]) {
    for cluster in glyphs.chunk_by_mut(|one, next| one.cluster == next.cluster) {
        if let [glyph] = cluster
            && let [character @ b' '..=b'~', ref rest @ ..] =
                line.as_bytes()[glyph.cluster as usize..]
            && !starts_with_accent(rest)
        {
            (glyph.advance, glyph.is_fitted) =
                (COURSE_ADVANCES[usize::from(character - b' ')].into(), true);
        }
    }
}

/// Whether UTF-8 starts with a character from U+0300 to U+036F, which may have been joined to the letter before.
fn starts_with_accent(bytes: &[u8]) -> bool {
    matches!(bytes, [0xcc, ..] | [0xcd, ..0xb0, ..])
}
