//! Some neighbouring rows of the canvas, which one thread paints.

use fearless_simd::Simd;

use super::brush::Brush;
use super::canvas::Colour;
use super::geometry::Area;
use super::lanes::Mixing;
use super::mask::Mask;

pub struct Band<'a> {
    /// It has all the columns.
    pub area: Area,
    /// Top row first.
    pub pixels: &'a mut [Colour],
    /// While opaque things are drawn from the front to the back, the pixels that are settled.
    pub settled: Option<Mask<&'a mut [u8]>>,
    pub mixing: Mixing,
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

    /// Runs some drawing as a function of its own, in which it has all the registers. That is compiled twice, so that
    /// the usual way of mixing needs no test in its loops.
    #[inline(never)]
    pub fn apart<S: Simd>(&mut self, simd: S, draw: impl FnOnce(&mut Band)) {
        simd.vectorize(
            #[inline(always)]
            || match self.mixing == Mixing::USUAL {
                true => draw(&mut self.with(Mixing::USUAL)),
                false => draw(&mut self.with(self.mixing)),
            },
        )
    }

    #[inline(always)]
    fn with(&mut self, mixing: Mixing) -> Band<'_> {
        Band {
            area: self.area.clone(),
            pixels: self.pixels,
            settled: self.settled.as_mut().map(Mask::lend),
            mixing,
        }
    }

    #[inline(always)]
    pub fn brush(&mut self) -> Brush<'_> {
        Brush {
            pixels: self.pixels,
            settled: self.settled.as_mut().map(Mask::lend),
            mixing: self.mixing,
        }
    }
}
