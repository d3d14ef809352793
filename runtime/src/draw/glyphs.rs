//! Draws text from smoothed masks of its glyphs, each rasterised once for a size.

use gpl_abi::attribute::Attribute;
use rustc_hash::FxHashMap;
use zeno::{Join, Placement, Stroke, Transform};

use super::Subject;
use crate::media::font::{self, Font, Fonts, LINE_HEIGHT};
use crate::raster::canvas::{Canvas, Paint, blend, centres};

/// A pen is placed to a quarter of a pixel, which keeps small text evenly spaced.
const PHASES: f64 = 4.0;
/// Larger text is this size magnified, so that no glyph takes unbounded time or memory.
const MAX_MASK_SIZE: f64 = 8.0;
/// Text that grows or shrinks meets a new size every tick, so the cache is emptied when full.
const MAX_CACHE_BYTES: usize = 32 << 20;
/// A glyph that reaches further from its pen than this many text units is not drawn.
const MAX_REACH: f64 = 400.0;

const MAX_OUTLINE: i64 = 4;

struct Mask {
    /// Bottom row first.
    coverage: Vec<u8>,
    /// `left` and `top` locate the first pixel from the pen. As y grows upwards, that is the bottom.
    placement: Placement,
}

#[derive(Default)]
pub struct Glyphs {
    /// The key is the font, the character, the bits of the size, the phase and the spread.
    masks: FxHashMap<(i32, char, u32, u8, u8), Mask>,
    bytes: usize,
}

impl Glyphs {
    pub fn draw_textbox(&mut self, canvas: &mut Canvas, fonts: &Fonts, subject: &Subject) {
        let paint = subject.paint();
        // All of the outline comes first, lest one letter's cover its neighbour.
        if let spread @ 1.. = subject.int(Attribute::Outline).clamp(0, MAX_OUTLINE) as u8 {
            self.draw_text(canvas, fonts, subject, Paint { colour: 0, ..paint }, spread);
        }
        self.draw_text(canvas, fonts, subject, paint, 0);
    }

    /// `spread` is by how many pixels each letter is fattened.
    fn draw_text(
        &mut self,
        canvas: &mut Canvas,
        fonts: &Fonts,
        subject: &Subject,
        paint: Paint,
        spread: u8,
    ) {
        let Subject { memory, object, .. } = *subject;
        let (x, y) = subject.corner(subject.int(Attribute::Height));
        let size = subject.double(Attribute::TextSize);
        let share = font::share_on_the_left(memory, object);
        let font = fonts.of(memory, object);
        let reach = MAX_REACH * size.abs();
        let mask_size = size.clamp(-MAX_MASK_SIZE, MAX_MASK_SIZE);
        for (lines_below, line) in font::lines(memory, object).rev().enumerate() {
            let baseline = y as f64 + (lines_below as f64 * LINE_HEIGHT * size).floor();
            if !size.is_normal()
                || canvas.rows(centres(baseline - reach, baseline + reach)).is_empty()
            {
                continue;
            }
            let shift = if share == 0.0 {
                0.0
            } else {
                (share * font.0.lay_out(line, 0.0, |_, _| {})).floor()
            };
            font.0.lay_out(line, x as f64 - shift, |character, pen| {
                if !canvas.columns(centres(pen - reach, pen + reach)).is_empty() {
                    let pen = (pen * PHASES).round() / PHASES;
                    let phase = if size == mask_size { (pen - pen.floor()) * PHASES } else { 0.0 };
                    let mask = self.mask(font, character, mask_size as f32, phase as u8, spread);
                    mask.draw(canvas, (pen.floor(), baseline), size / mask_size, paint);
                }
            });
        }
    }

    fn mask(
        &mut self,
        (font, handle): (&Font, i32),
        character: char,
        size: f32,
        phase: u8,
        spread: u8,
    ) -> &Mask {
        if self.bytes > MAX_CACHE_BYTES {
            *self = Glyphs::default();
        }
        self.masks.entry((handle, character, size.to_bits(), phase, spread)).or_insert_with(|| {
            let mut outline = font.outline(character);
            let zeno::Bounds { min, max } = zeno::bounds(&outline, zeno::Fill::NonZero, None);
            if [min.x, min.y, max.x, max.y].iter().any(|edge| f64::from(edge.abs()) > MAX_REACH) {
                outline.clear();
            }
            let transform =
                Transform::scale(size, size).then_translate(f32::from(phase) / PHASES as f32, 0.0);
            let mut mask = zeno::Mask::new(&outline);
            if spread > 0 {
                // The letter itself is drawn over the middle of the stroke.
                mask.style(*Stroke::new(2.0 * f32::from(spread) / size.abs()).join(Join::Round));
            }
            let (coverage, placement) = mask.transform(Some(transform)).render();
            self.bytes += coverage.len() + size_of::<Mask>();
            Mask { coverage, placement }
        })
    }
}

impl Mask {
    fn draw(&self, canvas: &mut Canvas, pen: (f64, f64), zoom: f64, paint: Paint) {
        let Placement { left, top: bottom, width, height } = self.placement;
        let (left, bottom) = (pen.0 + f64::from(left) * zoom, pen.1 + f64::from(bottom) * zoom);
        let columns = canvas.columns(centres(left, left + f64::from(width) * zoom));
        let shrink = zoom.recip();
        let sample = |pixel: i64, origin: f64, count: u32| {
            (((pixel as f64 + 0.5 - origin) * shrink) as usize).min(count as usize - 1)
        };
        for row in canvas.rows(centres(bottom, bottom + f64::from(height) * zoom)) {
            let coverage = &self.coverage[sample(row, bottom, height) * width as usize..];
            for (column, pixel) in columns.clone().zip(canvas.span(row, columns.clone())) {
                let weight =
                    u32::from(coverage[sample(column, left, width)]) * u32::from(paint.alpha) / 255;
                *pixel = blend(*pixel, paint.colour, weight);
            }
        }
    }
}
