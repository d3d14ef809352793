//! Fonts, and where each character of a textbox goes.
//!
//! Lengths are in the language's text units, which are pixels at `size` 1.

use gpl_abi::attribute::{Attribute, Shape};
use gpl_abi::manifest::{Manifest, Resource};
use rustc_hash::FxHashMap;
use skrifa::charmap::Charmap;
use skrifa::instance::{LocationRef, Size};
use skrifa::metrics::GlyphMetrics;
use skrifa::outline::{OutlineGlyphCollection, OutlinePen};
use skrifa::{FontRef, GlyphId, MetadataProvider};
use zeno::{Command, PathBuilder, Transform};

use crate::memory::Memory;

pub const CAPITAL_HEIGHT: f64 = 100.0;

const FONT_FILE: &[u8] = include_bytes!("../../font/DejaVuSans-subset.ttf");

/// The advances from the space to `~`. Games lay themselves out by these, whatever the font.
#[rustfmt::skip]
const ASCII_ADVANCES: [u8; 95] = [
    105, 27, 51, 79, 76, 97, 102, 14, 47, 48, 59, 97, 26, 101, 26, 82,
    77, 67, 78, 77, 80, 78, 74, 77, 78, 74, 26, 26, 82, 97, 82, 74,
    74, 80, 84, 84, 85, 78, 79, 90, 89, 21, 60, 79, 71, 97, 89, 89,
    86, 88, 82, 81, 72, 89, 82, 101, 72, 80, 74, 46, 78, 46, 90, 104,
    84, 67, 70, 69, 70, 69, 39, 71, 71, 29, 36, 63, 19, 124, 71, 72,
    71, 71, 49, 62, 39, 71, 61, 80, 56, 66, 62, 42, 24, 41, 91,
];

/// The least share of an ASCII advance that is left blank, so that letters never run together.
const BLANK_SHARE: f32 = 0.06;

/// The distance from one baseline to the next.
pub const LINE_HEIGHT: f64 = 160.0;

pub struct Font<'a> {
    characters: Charmap<'a>,
    metrics: GlyphMetrics<'a>,
    outlines: OutlineGlyphCollection<'a>,
    /// Text units for each of the font's own.
    scale: f32,
    /// Only the bundled font is fitted to gpl's advances.
    is_bundled: bool,
}

/// One line of a textbox, with what is needed to place its characters.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub text: &'a str,
    pub size: f64,
    pub spacing: f64,
}

impl<'a> Font<'a> {
    pub fn bundled() -> Font<'static> {
        Font { is_bundled: true, ..Font::new(FONT_FILE).expect("the bundled font is sound") }
    }

    pub fn new(file: &'a [u8]) -> Result<Font<'a>, String> {
        let font =
            FontRef::from_index(file, 0).map_err(|_| "it is not a TrueType or OpenType font")?;
        let characters = font.charmap();
        let outlines = font.outline_glyphs();
        if !characters.has_map() || outlines.format().is_none() {
            return Err("it has no outlines for Unicode characters, or is damaged".into());
        }
        let metrics = font.glyph_metrics(Size::unscaled(), LocationRef::default());
        let em =
            f32::from(font.metrics(Size::unscaled(), LocationRef::default()).units_per_em.max(1));
        let capital =
            characters.map('H').and_then(|glyph| metrics.bounds(glyph)).map(|ink| ink.y_max);
        let scale =
            CAPITAL_HEIGHT as f32 / capital.filter(|height| *height > 0.2 * em).unwrap_or(0.7 * em);
        Ok(Font { characters, metrics, outlines, scale, is_bundled: false })
    }

    /// Calls `place` with each character of a line and its x. Returns the x after the last.
    #[inline]
    pub fn lay_out(&self, line: Line, mut pen: f64, mut place: impl FnMut(char, f64)) -> f64 {
        for character in line.text.chars() {
            place(character, pen);
            pen += (self.advance(character) + line.spacing) * line.size;
        }
        pen
    }

    #[inline]
    fn advance(&self, character: char) -> f64 {
        match character {
            ' '..='~' if self.is_bundled => {
                ASCII_ADVANCES[character as usize - ' ' as usize].into()
            }
            _ if character.is_control() => 0.0,
            _ => (self.metrics.advance_width(self.glyph(character)).unwrap_or(0.0) * self.scale)
                .into(),
        }
    }

    /// A character that the font lacks shows as an empty box.
    fn glyph(&self, character: char) -> GlyphId {
        self.characters.map(character).unwrap_or(GlyphId::NOTDEF)
    }

    /// The character's shape, with y upwards from the baseline and x from the pen.
    pub fn outline(&self, character: char) -> Vec<Command> {
        let glyph = self.glyph(character);
        let mut path = Path(Vec::new());
        if let Some(outline) = self.outlines.get(glyph).filter(|_| !character.is_control())
            && outline.draw(Size::unscaled(), &mut path).is_err()
        {
            return Vec::new();
        }
        let transform = self.fit(character, glyph);
        path.0.iter().map(|command| command.transform(&transform)).collect()
    }

    /// Centres an ASCII glyph in its fixed advance, and narrows it if it is too wide for that.
    fn fit(&self, character: char, glyph: GlyphId) -> Transform {
        let Some(ink) =
            self.metrics.bounds(glyph).filter(|_| self.is_bundled && character.is_ascii_graphic())
        else {
            return Transform::scale(self.scale, self.scale);
        };
        let advance = self.advance(character) as f32;
        let narrowed = self.scale.min(advance * (1.0 - BLANK_SHARE) / (ink.x_max - ink.x_min));
        let shift = (advance - (ink.x_min + ink.x_max) * narrowed) / 2.0;
        Transform::scale(narrowed, self.scale).then_translate(shift, 0.0)
    }
}

/// The lines of a textbox, from the top down.
#[inline]
pub fn lines(memory: &Memory, textbox: usize) -> impl DoubleEndedIterator<Item = Line<'_>> {
    let size = memory.double(Attribute::TextSize, textbox);
    let spacing = memory.int(Attribute::Spacing, textbox).into();
    memory.text(Attribute::Text, textbox).split('\n').map(move |text| Line { text, size, spacing })
}

/// The share of a line's width that lies to the left of `x`.
#[inline]
pub fn share_on_the_left(memory: &Memory, textbox: usize) -> f64 {
    f64::from(memory.int_or_default(Attribute::Align, Shape::Textbox, textbox).clamp(0, 2)) / 2.0
}

/// The game's fonts, by handle. The bundled font is 0, and stands in for any handle that is not a
/// font's.
pub struct Fonts<'a>(FxHashMap<i32, Font<'a>>);

impl<'a> Fonts<'a> {
    pub fn new(manifest: &'a Manifest) -> Fonts<'a> {
        let own = manifest.resources.iter().filter_map(|(handle, resource)| match resource {
            Resource::Font(file) => Some((*handle, Font::new(file).ok()?)),
            _ => None,
        });
        Fonts(own.chain([(0, Font::bundled())]).collect())
    }

    /// The font of a textbox, and the handle that it really has.
    #[inline]
    pub fn of(&self, memory: &Memory, textbox: usize) -> (&Font<'a>, i32) {
        let wanted = memory.int_or_default(Attribute::Font, Shape::Textbox, textbox);
        let find = |handle: i32| Some((self.0.get(&handle)?, handle));
        find(wanted).or_else(|| find(0)).expect("the bundled font is there")
    }
}

/// Passes an outline from the font reader to the rasteriser.
struct Path(Vec<Command>);

impl OutlinePen for Path {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to((x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to((x, y));
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        self.0.quad_to((control_x, control_y), (x, y));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.curve_to((x1, y1), (x2, y2), (x, y));
    }

    fn close(&mut self) {
        self.0.close();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ink(font: &Font, character: char) -> zeno::Bounds {
        zeno::bounds(&font.outline(character), zeno::Fill::NonZero, None)
    }

    #[test]
    fn every_ascii_glyph_stays_in_its_box() {
        let font = Font::bundled();
        for character in '!'..='~' {
            let zeno::Bounds { min, max } = ink(&font, character);
            let is_inside = min.x >= 0.0 && f64::from(max.x) <= font.advance(character);
            assert!(is_inside && min.x < max.x && min.y >= -34.0 && max.y <= 120.0, "{character}");
        }
        assert_eq!(ink(&font, 'E').max.y.round(), 100.0);
    }

    #[test]
    fn accents_have_their_own_glyphs() {
        let font = Font::bundled();
        assert!("éñüßçøŁžőΩЖ€".chars().all(|character| font.glyph(character) != GlyphId::NOTDEF));
        assert!(ink(&font, 'é').max.y > ink(&font, 'e').max.y + 15.0);
    }
}
