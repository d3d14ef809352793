//! Draws text as tinted images of its glyphs, each rasterised once for a size.

use std::sync::Arc;

use gpl_abi::attribute::Attribute;
use image::{Rgba, RgbaImage};
use rustc_hash::FxHashMap;
use zeno::{Join, Stroke, Transform};

use super::Subject;
use crate::media::font::{self, Font, Fonts, LINE_HEIGHT};
use crate::raster::canvas::Paint;
use crate::raster::easel::Easel;
use crate::raster::geometry::{Point, centres, clip};
use crate::raster::placement::Placement;
use crate::raster::sprite::Sprite;

/// A pen is placed to a quarter of a pixel, which keeps small text evenly spaced.
const PHASES: f64 = 4.0;
/// Larger text is this size magnified, so that no glyph takes unbounded time or memory.
const MAX_MASK_SIZE: f64 = 8.0;
/// Text that grows or shrinks meets a new size every tick, so the cache is emptied when full.
const MAX_CACHE_BYTES: usize = 64 << 20;
/// A glyph that reaches further from its pen than this many text units is not drawn.
const MAX_REACH: f64 = 400.0;

const MAX_OUTLINE: i64 = 4;

struct Mask {
    /// It is white, and as transparent as the glyph leaves each pixel uncovered.
    sprite: Arc<Sprite>,
    /// From the pen to its bottom left.
    offset: Point,
}

#[derive(Default)]
pub struct Glyphs {
    /// The key is the font, the character, the bits of the size, the phase and the spread.
    masks: FxHashMap<(i32, char, u32, u8, u8), Mask>,
    bytes: usize,
}

impl Glyphs {
    pub fn draw_textbox(&mut self, easel: &mut Easel, fonts: &Fonts, subject: &Subject) {
        let paint = subject.paint();
        // All of the outline comes first, lest one letter's cover its neighbour.
        if let spread @ 1.. = subject.int(Attribute::Outline).clamp(0, MAX_OUTLINE) as u8 {
            self.draw_text(easel, fonts, subject, Paint { colour: 0, ..paint }, spread);
        }
        self.draw_text(easel, fonts, subject, paint, 0);
    }

    /// `spread` is by how many pixels each letter is fattened.
    fn draw_text(
        &mut self,
        easel: &mut Easel,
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
        let window = easel.area();
        let mask_size = size.clamp(-MAX_MASK_SIZE, MAX_MASK_SIZE);
        for (lines_below, line) in font::lines(memory, object).rev().enumerate() {
            let baseline = y as f64 + (lines_below as f64 * LINE_HEIGHT * size).floor();
            if !size.is_normal()
                || clip(&centres(baseline - reach, baseline + reach), &window.rows).is_empty()
            {
                continue;
            }
            let shift = if share == 0.0 {
                0.0
            } else {
                (share * font.0.lay_out(line, 0.0, |_, _| {})).floor()
            };
            font.0.lay_out(line, x as f64 - shift, |character, pen| {
                if !clip(&centres(pen - reach, pen + reach), &window.columns).is_empty() {
                    let pen = (pen * PHASES).round() / PHASES;
                    let phase = if size == mask_size { (pen - pen.floor()) * PHASES } else { 0.0 };
                    let mask = self.mask(font, character, mask_size as f32, phase as u8, spread);
                    mask.draw(easel, (pen.floor(), baseline), size / mask_size, paint);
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
            let mask = Mask::new(mask.transform(Some(transform)).render());
            self.bytes += mask.sprite.bytes() + size_of::<Mask>();
            mask
        })
    }
}

impl Mask {
    /// As y grows upwards, the first row of the coverage is the lowest, and `top` is its bottom.
    fn new(
        (coverage, zeno::Placement { left, top, width, height }): (Vec<u8>, zeno::Placement),
    ) -> Mask {
        let pixel = |x, y| Rgba([255, 255, 255, coverage[((height - 1 - y) * width + x) as usize]]);
        let sprite = Arc::new(Sprite::new(&RgbaImage::from_fn(width, height, pixel)));
        Mask { sprite, offset: (left.into(), top.into()) }
    }

    fn draw(&self, easel: &mut Easel, pen: Point, zoom: f64, paint: Paint) {
        let corner = (pen.0 + self.offset.0 * zoom, pen.1 + self.offset.1 * zoom);
        let size = (f64::from(self.sprite.width) * zoom, f64::from(self.sprite.height) * zoom);
        easel.show(
            &self.sprite,
            self.sprite.whole(),
            Placement { corner, size, rotation: 0.0, turns: [false; 3], paint },
        );
    }
}
