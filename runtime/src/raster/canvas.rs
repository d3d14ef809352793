//! The frame buffer. It is addressed with y upwards from the bottom left, and clips.

use std::ops::Range;

use fearless_simd::Level;

use super::brush::Brush;
use super::mask::Mask;

/// `0x00RRGGBB`, which is what window systems take.
pub type Colour = u32;

pub const WHITE: Colour = 0xff_ffff;

#[inline]
pub fn colour([red, green, blue]: [f64; 3]) -> Colour {
    u32::from_be_bytes([0, byte(red), byte(green), byte(blue)])
}

/// Mixes in `over` with a weight of `alpha` in 255. The top byte of `over` is ignored.
#[inline]
pub fn blend(under: Colour, over: Colour, alpha: u32) -> Colour {
    let channel = |shift: u32| {
        let sum = (over >> shift & 255) * alpha + (under >> shift & 255) * (255 - alpha);
        ((sum + 127) / 255) << shift
    };
    channel(16) | channel(8) | channel(0)
}

/// Multiplies the colours, and keeps the top byte.
#[inline]
pub fn tinted(pixel: u32, tint: Colour) -> u32 {
    let channel =
        |shift: u32| (((pixel >> shift & 255) * (tint >> shift & 255) + 127) / 255) << shift;
    if tint == WHITE { pixel } else { pixel & !WHITE | channel(16) | channel(8) | channel(0) }
}

/// Converts a value from 0 to 1 into one from 0 to 255.
#[inline]
pub fn byte(share: f64) -> u8 {
    // The cast saturates, and turns NaN into 0.
    (share * 255.0 + 0.5) as u8
}

#[derive(Clone, Copy)]
pub struct Paint {
    pub colour: Colour,
    pub alpha: u8,
}

pub struct Canvas {
    pub width: u32,
    pub height: u32,
    /// Top row first.
    pub pixels: Vec<Colour>,
    /// While opaque things are drawn from the front to the back, the pixels that are settled.
    settled: Mask<Vec<u8>>,
    is_front_to_back: bool,
    pub(crate) simd_level: Level,
}

impl Canvas {
    pub(crate) fn new(width: u32, height: u32) -> Canvas {
        Canvas {
            width,
            height,
            pixels: vec![0; width as usize * height as usize],
            settled: Mask::default(),
            is_front_to_back: false,
            simd_level: Level::new(),
        }
    }

    /// Three bytes for each pixel, top row first.
    pub fn to_rgb(&self) -> Vec<u8> {
        self.pixels
            .iter()
            .flat_map(|pixel| [16, 8, 0].map(|shift| (pixel >> shift) as u8))
            .collect()
    }

    pub(crate) fn clear(&mut self, colour: Colour) {
        self.pixels.fill(colour);
    }

    /// Starts or stops drawing from front to back. Then only the brush is used, and the first shape
    /// to reach a pixel keeps it.
    pub(crate) fn set_front_to_back(&mut self, is_wanted: bool) {
        self.is_front_to_back = is_wanted;
        if is_wanted {
            self.settled.reset(self.pixels.len());
        }
    }

    /// Returns those of the rows that are in the window.
    #[inline]
    pub(crate) fn rows(&self, rows: Range<i64>) -> Range<i64> {
        clip(rows, self.height)
    }

    #[inline]
    pub(crate) fn columns(&self, columns: Range<i64>) -> Range<i64> {
        clip(columns, self.width)
    }

    #[inline(always)]
    pub(crate) fn brush(&mut self) -> Brush<'_> {
        Brush {
            pixels: &mut self.pixels,
            settled: self.is_front_to_back.then(|| self.settled.lend()),
        }
    }

    /// Where a row's pixels are, for those of the columns that are in the window.
    #[inline(always)]
    pub(crate) fn positions(&self, y: i64, columns: Range<i64>) -> Range<usize> {
        let Range { start, end } = self.columns(columns);
        let row = (i64::from(self.height) - 1 - y) * i64::from(self.width);
        (row + start) as usize..(row + end) as usize
    }

    #[inline]
    pub(crate) fn span(&mut self, y: i64, columns: Range<i64>) -> &mut [Colour] {
        let positions = self.positions(y, columns);
        &mut self.pixels[positions]
    }
}

#[inline(always)]
fn clip(range: Range<i64>, size: u32) -> Range<i64> {
    let start = range.start.max(0).min(size.into());
    start..range.end.max(start).min(size.into())
}

/// The pixels whose centres lie from `low` up to `high`. A centre that is just on the boundary of
/// two shapes belongs to one of them.
#[inline(always)]
pub fn centres(low: f64, high: f64) -> Range<i64> {
    (low - 0.5).ceil() as i64..(high - 0.5).ceil() as i64
}
