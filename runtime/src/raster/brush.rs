//! Writes a canvas's pixels many at a time, with no branch that depends on which of those are wanted.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use super::canvas::{CLEAR, Colour, Paint, blend};
use super::lanes::{LANES, blended};
use super::mask::{Mask, PIECE, first_bits};

/// A local borrow of the canvas, so that a loop keeps all of it in registers.
pub struct Brush<'a> {
    pub pixels: &'a mut [Colour],
    /// The pixels to leave alone, if drawing goes from the front to the back.
    pub settled: Option<Mask<&'a mut [u8]>>,
}

impl Brush<'_> {
    /// `end` may be before `start`.
    #[inline(always)]
    pub fn fill<S: Simd>(
        &mut self,
        simd: S,
        Range { mut start, end }: Range<usize>,
        Paint { colour, alpha }: Paint,
    ) {
        if alpha < u8::MAX {
            let pixel = u32::from(!alpha) << 24 | colour;
            self.blend(
                simd,
                start..end,
                #[inline(always)]
                |_| u32x8::splat(simd, pixel),
            );
        } else if self.settled.is_none() && end > start + 2 * PIECE {
            self.pixels[start..end].fill(colour);
        } else {
            while start < end {
                self.stamp(
                    simd,
                    start,
                    first_bits(end - start),
                    #[inline(always)]
                    |_| u32x8::splat(simd, colour),
                );
                start += PIECE;
            }
        }
    }

    /// Lays an image's pixels over a span. `source` gives the next eight each time, and is told how many came before.
    #[inline(always)]
    pub fn blend<S: Simd>(
        &mut self,
        simd: S,
        span: Range<usize>,
        mut source: impl FnMut(usize) -> u32x8<S>,
    ) {
        let positions = u32x8::from_fn(simd, |lane| lane as u32);
        let mut start = span.start;
        while start < span.end {
            let is_wanted = positions.simd_lt((span.end - start) as u32);
            let over = is_wanted.select(source(start - span.start), u32x8::splat(simd, CLEAR));
            match self.pixels[start..].first_chunk_mut::<LANES>() {
                Some(target) => blended(u32x8::from_slice(simd, target), over).store_slice(target),
                None => blend_last(&mut self.pixels[start..], over.to_array()),
            }
            start += LANES;
        }
    }

    /// Sets those pixels of a piece whose bits are set. `source` gives eight from a position in it on.
    #[inline(always)]
    pub fn stamp<S: Simd>(
        &mut self,
        simd: S,
        start: usize,
        mut bits: u32,
        source: impl Fn(usize) -> u32x8<S>,
    ) {
        if let Some(settled) = &mut self.settled {
            bits &= !settled.get(start);
            if bits == 0 {
                return;
            }
            settled.add(start, bits);
        }
        let Some(target) = self.pixels[start..].first_chunk_mut::<PIECE>() else {
            return stamp_last(
                &mut self.pixels[start..],
                bits,
                [0, 8, 16, 24].map(|first| source(first).to_array()).as_flattened(),
            );
        };
        let all_bits = u32x8::splat(simd, bits);
        for first in [0, 8, 16, 24] {
            let is_kept = (all_bits & u32x8::from_fn(simd, |lane| 1 << (first + lane))).simd_eq(0);
            let target = &mut target[first..first + 8];
            is_kept.select(u32x8::from_slice(simd, target), source(first)).store_slice(target);
        }
    }
}

/// Stamps a piece that would otherwise go past the end of the canvas.
#[cold]
fn stamp_last(target: &mut [Colour], bits: u32, piece: &[Colour]) {
    for (position, pixel) in
        target.iter_mut().enumerate().filter(|(position, _)| bits >> position & 1 != 0)
    {
        *pixel = piece[position];
    }
}

#[cold]
fn blend_last(target: &mut [Colour], pixels: [u32; LANES]) {
    target
        .iter_mut()
        .zip(pixels)
        .for_each(|(under, over)| *under = blend(*under, over, !over >> 24));
}
