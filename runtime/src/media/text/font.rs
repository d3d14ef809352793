//! One font: which characters it has, and their shapes.
//!
//! Lengths are in the language's text units, which are pixels at `size` 1.

use std::cell::OnceCell;

use skrifa::charmap::Charmap;
use skrifa::instance::{LocationRef, Size};
use skrifa::metrics::GlyphMetrics;
use skrifa::outline::{OutlineGlyphCollection, OutlinePen};
use skrifa::{FontRef, GlyphId, MetadataProvider};
use zeno::{Command, PathBuilder, Transform};

pub const CAPITAL_HEIGHT: f64 = 100.0;
/// The distance from one baseline to the next.
pub const LINE_HEIGHT: f64 = 160.0;

/// The smooth font, and the pixel font.
pub const BUNDLED: [&[u8]; 2] = [
    include_bytes!("../../../font/DejaVuSans-subset.ttf"),
    include_bytes!("../../../font/Pixel.ttf"),
];

/// The least share of a fixed advance that is left blank, so that letters never run together.
const BLANK_SHARE: f32 = 0.06;

pub struct Font<'a> {
    file: &'a [u8],
    characters: Charmap<'a>,
    metrics: GlyphMetrics<'a>,
    outlines: OutlineGlyphCollection<'a>,
    /// Text units for each of the font's own.
    pub(super) scale: f32,
    /// In a pixel font, how many pixels high a capital is.
    pub(super) pixel_height: Option<u8>,
    for_shaping: OnceCell<Option<harfrust::Font>>,
}

impl<'a> Font<'a> {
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
        let font = Font {
            file,
            characters,
            metrics,
            outlines,
            scale,
            pixel_height: None,
            for_shaping: OnceCell::new(),
        };
        Ok(Font { pixel_height: font.find_pixel_height(), ..font })
    }

    pub fn has(&self, character: char) -> bool {
        self.characters.map(character).is_some()
    }

    /// The shaper keeps a copy of the file, so it gets one only if the font is used.
    pub(super) fn for_shaping(&self) -> Option<&harfrust::Font> {
        self.for_shaping.get_or_init(|| harfrust::Font::new(self.file.to_vec(), 0)).as_ref()
    }

    /// A glyph's shape, with y upwards from the baseline and x from the pen. Given an advance, it is
    /// centred in that, and narrowed if it is too wide.
    pub(super) fn outline(&self, glyph: u32, fixed_advance: Option<f32>) -> Vec<Command> {
        let glyph = GlyphId::new(glyph);
        let mut path = Path(Vec::new());
        if self
            .outlines
            .get(glyph)
            .is_none_or(|outline| outline.draw(Size::unscaled(), &mut path).is_err())
        {
            return Vec::new();
        }
        let mut transform = Transform::scale(self.scale, self.scale);
        if let Some((advance, ink)) = fixed_advance.zip(self.metrics.bounds(glyph)) {
            let narrowed = self.scale.min(advance * (1.0 - BLANK_SHARE) / (ink.x_max - ink.x_min));
            let shift = (advance - (ink.x_min + ink.x_max) * narrowed) / 2.0;
            transform = Transform::scale(narrowed, self.scale).then_translate(shift, 0.0);
        }
        path.0.iter().map(|command| command.transform(&transform)).collect()
    }

    /// No file says that it is a pixel font, but even its round letters have only corners, on a coarse grid.
    fn find_pixel_height(&self) -> Option<u8> {
        let glyphs = "HEIOSag".chars().filter_map(|letter| self.characters.map(letter));
        let mut coordinates = Vec::new();
        for command in glyphs.flat_map(|glyph| self.outline(glyph.to_u32(), None)) {
            match command {
                Command::MoveTo(point) | Command::LineTo(point) => {
                    coordinates.extend([point.x, point.y])
                }
                Command::Close => {}
                _ => return None,
            }
        }
        let is_grid = |height: &u8| {
            let mut in_pixels =
                coordinates.iter().map(|units| units * f32::from(*height) / CAPITAL_HEIGHT as f32);
            in_pixels.all(|pixels| (pixels - pixels.round()).abs() < 0.07)
        };
        (4..=32).find(is_grid).filter(|_| !coordinates.is_empty())
    }
}

/// Whether a character needs a glyph. Those that only steer the layout do not.
pub fn is_seen(character: char) -> bool {
    use unicode_bidi::BidiClass::{BN, FSI, LRE, LRI, LRO, PDF, PDI, RLE, RLI, RLO};
    let steers = matches!(
        unicode_bidi::bidi_class(character),
        BN | FSI | LRE | LRI | LRO | PDF | PDI | RLE | RLI | RLO
    ) || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}');
    !(steers
        || character.is_control()
        || character.is_whitespace()
        || super::colours::is_marker(character))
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
