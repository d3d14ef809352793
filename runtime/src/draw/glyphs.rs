//! Draws text from smoothed masks of its glyphs, each rasterised once for a size.

use rustc_hash::FxHashMap;
use zeno::{Placement, Transform};

use super::canvas::{Canvas, Colour, blend, centres};
use super::{colour_of, corner};
use crate::attribute::Attribute;
use crate::font::Font;
use crate::memory::Memory;

/// A pen is placed to a quarter of a pixel, which keeps small text evenly spaced.
const PHASES: f64 = 4.0;
/// Larger text is this size magnified, so that no glyph takes unbounded time or memory.
const MAX_MASK_SIZE: f64 = 8.0;
/// Text that grows or shrinks meets a new size every tick, so the cache is emptied when full.
const MAX_CACHE_BYTES: usize = 32 << 20;
/// No glyph reaches further from its pen than this many text units.
const MAX_REACH: f64 = 200.0;

struct Mask {
    /// Bottom row first.
    coverage: Vec<u8>,
    /// `left` and `top` locate the first pixel from the pen. As y grows upwards, that is the bottom.
    placement: Placement,
}

#[derive(Default)]
pub struct Glyphs {
    /// By character, the bits of the size, and phase.
    masks: FxHashMap<(char, u32, u8), Mask>,
    bytes: usize,
}

impl Glyphs {
    pub fn draw_textbox(
        &mut self,
        canvas: &mut Canvas,
        font: &Font,
        memory: &Memory,
        object: usize,
    ) {
        let size = memory.double(Attribute::TextSize, object);
        let (baseline, colour) = (corner(memory, object).1 as f64, colour_of(memory, object));
        let reach = MAX_REACH * size.abs();
        if !size.is_normal() || canvas.rows(centres(baseline - reach, baseline + reach)).is_empty()
        {
            return;
        }
        let mask_size = size.clamp(-MAX_MASK_SIZE, MAX_MASK_SIZE);
        font.lay_out(memory, object, |character, pen| {
            if !canvas.columns(centres(pen - reach, pen + reach)).is_empty() {
                let pen = (pen * PHASES).round() / PHASES;
                let phase = if size == mask_size { (pen - pen.floor()) * PHASES } else { 0.0 };
                let mask = self.mask(font, character, mask_size as f32, phase as u8);
                mask.draw(canvas, (pen.floor(), baseline), size / mask_size, colour);
            }
        });
    }

    fn mask(&mut self, font: &Font, character: char, size: f32, phase: u8) -> &Mask {
        if self.bytes > MAX_CACHE_BYTES {
            *self = Glyphs::default();
        }
        self.masks.entry((character, size.to_bits(), phase)).or_insert_with(|| {
            let shift = f32::from(phase) / PHASES as f32;
            let transform = Transform::scale(size, size).then_translate(shift, 0.0);
            let (coverage, placement) =
                zeno::Mask::new(&font.outline(character)).transform(Some(transform)).render();
            self.bytes += coverage.len() + size_of::<Mask>();
            Mask { coverage, placement }
        })
    }
}

impl Mask {
    fn draw(&self, canvas: &mut Canvas, pen: (f64, f64), zoom: f64, colour: Colour) {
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
                *pixel = blend(*pixel, colour, coverage[sample(column, left, width)].into());
            }
        }
    }
}
