//! The bundled font, and where each character of a textbox goes.
//!
//! Lengths are in the language's text units, which are pixels at `size` 1.

use skrifa::charmap::Charmap;
use skrifa::instance::{LocationRef, Size};
use skrifa::metrics::GlyphMetrics;
use skrifa::outline::{OutlineGlyphCollection, OutlinePen};
use skrifa::{FontRef, GlyphId, MetadataProvider};
use zeno::{Command, PathBuilder, Transform};

use crate::attribute::Attribute;
use crate::memory::Memory;

pub const CAPITAL_HEIGHT: f64 = 100.0;

const FONT_FILE: &[u8] = include_bytes!("../font/DejaVuSans-subset.ttf");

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

pub struct Font {
    characters: Charmap<'static>,
    metrics: GlyphMetrics<'static>,
    outlines: OutlineGlyphCollection<'static>,
    /// Text units for each of the font's own.
    scale: f32,
}

impl Font {
    pub fn new() -> Font {
        let font = FontRef::new(FONT_FILE).expect("the bundled font is sound");
        let characters = font.charmap();
        let metrics = font.glyph_metrics(Size::unscaled(), LocationRef::default());
        let capital = characters.map('H').and_then(|glyph| metrics.bounds(glyph));
        let scale = CAPITAL_HEIGHT as f32 / capital.expect("the bundled font has an H").y_max;
        Font { characters, metrics, outlines: font.outline_glyphs(), scale }
    }

    /// Calls `place` with each character of a textbox and its x. Returns the x after the last.
    #[inline]
    pub fn lay_out(
        &self,
        memory: &Memory,
        textbox: usize,
        mut place: impl FnMut(char, f64),
    ) -> f64 {
        let size = memory.double(Attribute::TextSize, textbox);
        let spacing = f64::from(memory.int(Attribute::Spacing, textbox));
        let mut pen = f64::from(memory.int(Attribute::X, textbox));
        for character in memory.text(Attribute::Text, textbox).chars() {
            place(character, pen);
            pen += (self.advance(character) + spacing) * size;
        }
        pen
    }

    #[inline]
    fn advance(&self, character: char) -> f64 {
        match character {
            ' '..='~' => ASCII_ADVANCES[character as usize - ' ' as usize].into(),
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
        if let Some(outline) = self.outlines.get(glyph).filter(|_| !character.is_control()) {
            outline.draw(Size::unscaled(), &mut path).expect("the bundled font is sound");
        }
        let transform = self.fit(character, glyph);
        path.0.iter().map(|command| command.transform(&transform)).collect()
    }

    /// Centres an ASCII glyph in its fixed advance, and narrows it if it is too wide for that.
    fn fit(&self, character: char, glyph: GlyphId) -> Transform {
        let Some(ink) = self.metrics.bounds(glyph).filter(|_| character.is_ascii_graphic()) else {
            return Transform::scale(self.scale, self.scale);
        };
        let advance = self.advance(character) as f32;
        let narrowed = self.scale.min(advance * (1.0 - BLANK_SHARE) / (ink.x_max - ink.x_min));
        let shift = (advance - (ink.x_min + ink.x_max) * narrowed) / 2.0;
        Transform::scale(narrowed, self.scale).then_translate(shift, 0.0)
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
        let font = Font::new();
        for character in '!'..='~' {
            let zeno::Bounds { min, max } = ink(&font, character);
            let is_inside = min.x >= 0.0 && f64::from(max.x) <= font.advance(character);
            assert!(is_inside && min.x < max.x && min.y >= -34.0 && max.y <= 120.0, "{character}");
        }
        assert_eq!(ink(&font, 'E').max.y.round(), 100.0);
    }

    #[test]
    fn accents_have_their_own_glyphs() {
        let font = Font::new();
        assert!("éñüßçøŁžőΩЖ€".chars().all(|character| font.glyph(character) != GlyphId::NOTDEF));
        assert!(ink(&font, 'é').max.y > ink(&font, 'e').max.y + 15.0);
    }
}
