//! Images of glyphs, each rasterised once for a size.

use std::sync::Arc;

use image::{Rgba, RgbaImage};
use rustc_hash::FxHashMap;
use zeno::{Join, Stroke, Transform};

use super::font::Font;
use crate::raster::geometry::Point;
use crate::raster::sprite::Sprite;

/// A pen is placed to a quarter of a pixel, which keeps small text evenly spaced.
pub const PHASES: f64 = 4.0;
/// Larger text is this size magnified, so that no glyph takes unbounded time or memory.
pub const MAX_SIZE: f64 = 8.0;
/// A glyph that reaches further from its pen than this many text units is not drawn.
pub const MAX_REACH: f64 = 400.0;
/// Text that grows or shrinks meets a new size every tick, so the cache is emptied when full.
const MAX_CACHE_BYTES: usize = 64 << 20;

/// All that an image depends on. Numbers that are not whole are given by their bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    pub font: u16,
    pub id: u16,
    pub fixed_advance: Option<u32>,
    pub size: u32,
    pub phases: [u8; 2],
    /// By how many pixels the glyph is fattened.
    pub spread: u8,
}

pub struct Mask {
    /// It is white, and as transparent as the glyph leaves each pixel uncovered.
    pub sprite: Arc<Sprite>,
    /// From the pen to its bottom left.
    pub offset: Point,
}

#[derive(Default)]
pub struct Masks {
    all: FxHashMap<Key, Mask>,
    bytes: usize,
}

impl Masks {
    #[inline]
    pub fn get(&mut self, fonts: &[Font], key: Key) -> &Mask {
        if self.bytes > MAX_CACHE_BYTES {
            *self = Masks::default();
        }
        self.all.entry(key).or_insert_with(|| {
            let mask = Mask::new(&fonts[usize::from(key.font)], key);
            self.bytes += mask.sprite.bytes() + size_of::<(Key, Mask)>();
            mask
        })
    }
}

impl Mask {
    #[cold]
    fn new(font: &Font, key: Key) -> Mask {
        let mut outline = font.outline(key.id.into(), key.fixed_advance.map(f32::from_bits));
        let zeno::Bounds { min, max } = zeno::bounds(&outline[..], zeno::Fill::NonZero, None);
        if ![min.x, min.y, max.x, max.y].iter().all(|edge| f64::from(edge.abs()) <= MAX_REACH) {
            outline.clear();
        }
        let (size, [right, up]) =
            (f32::from_bits(key.size), key.phases.map(|phase| f32::from(phase) / PHASES as f32));
        let is_pixelated = font.pixel_height.is_some();
        let mut mask = zeno::Mask::new(&outline[..]);
        if key.spread > 0 {
            // The letter itself is drawn over the middle of the stroke.
            let join = if is_pixelated { Join::Miter } else { Join::Round };
            mask.style(*Stroke::new(2.0 * f32::from(key.spread) / size.abs()).join(join));
        }
        let (coverage, zeno::Placement { left, top, width, height }) =
            mask.transform(Some(Transform::scale(size, size).then_translate(right, up))).render();
        // As y grows upwards, the first row of the coverage is the lowest, and `top` is its bottom.
        let pixel = |x, y| {
            let share = coverage[((height - 1 - y) * width + x) as usize];
            Rgba([255, 255, 255, if is_pixelated { share / 128 * 255 } else { share }])
        };
        Mask {
            sprite: Arc::new(Sprite::new(&RgbaImage::from_fn(width, height, pixel))),
            offset: (left.into(), top.into()),
        }
    }
}
