//! Some neighbouring rows of the canvas, which one thread paints.

use super::brush::Brush;
use super::canvas::Colour;
use super::geometry::Area;
use super::mask::Mask;

pub struct Band<'a> {
    /// It has all the columns.
    pub area: Area,
    /// Top row first.
    pub pixels: &'a mut [Colour],
    /// While opaque things are drawn from the front to the back, the pixels that are settled.
    pub settled: Option<Mask<&'a mut [u8]>>,
}

impl Band<'_> {
    #[inline(always)]
    pub fn width(&self) -> usize {
        self.area.columns.end as usize
    }

    /// Where one of its pixels is.
    #[inline(always)]
    pub fn position(&self, column: i64, row: i64) -> usize {
        (self.area.rows.end - 1 - row) as usize * self.width() + column as usize
    }

    #[inline(always)]
    pub fn brush(&mut self) -> Brush<'_> {
        Brush { pixels: self.pixels, settled: self.settled.as_mut().map(Mask::lend) }
    }
}
