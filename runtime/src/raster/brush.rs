//! Writes a canvas's pixels many at a time, with no branch that depends on which of those are wanted.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use super::canvas::{CLEAR, Colour, Paint};
use super::lanes::{LANES, Mixing};
use super::mask::{Mask, PIECE, first_bits};

/// A local borrow of the canvas, so that a loop keeps all of it in registers.
pub struct Brush<'a> {
    pub pixels: &'a mut [Colour],
    /// The pixels to leave alone, if drawing goes from the front to the back.
    pub settled: Option<Mask<&'a mut [u8]>>,
    pub mixing: Mixing,
}

impl Brush<'_> {
    /// `end` may be before `start`.
    #[inline(always)]
    pub fn fill<S: Simd>(
        &mut self,
        simd: S,
        Range { mut start, end }: Range<usize>,
        paint @ Paint { colour, alpha, .. }: Paint,
    ) {
        if !paint.is_opaque() {
            let pixel = u32::from(!alpha) << 24 | colour;
            self.blend(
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
        span: Range<usize>,
        mut source: impl FnMut(usize) -> u32x8<S>,
    ) {
        let mut start = span.start;
        while start < span.end {
            self.blend_one(start, (span.end - start).min(LANES), source(start - span.start));
            start += LANES;
        }
    }

    /// Lays from one to eight pixels over those from `start` on.
    #[inline(always)]
    pub fn blend_one<S: Simd>(&mut self, start: usize, count: usize, over: u32x8<S>) {
        /// Any eight of these in a row make the last few pixels of a vector clear.
        const TAILS: [[u32; LANES]; 2] = [[0; LANES], [CLEAR; LANES]];
        let simd = over.simd;
        let over = over
            | u32x8::from_slice(
                simd,
                &TAILS.as_flattened()[count.wrapping_neg() % LANES..][..LANES],
            );
        match self.pixels.get_mut(start..start + LANES) {
            Some(target) => {
                self.mixing.mix(u32x8::from_slice(simd, target), over).store_slice(target)
            }
            None => blend_last(simd, self.mixing, &mut self.pixels[start..], over.to_array()),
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
#[inline(never)]
fn blend_last<S: Simd>(simd: S, mixing: Mixing, target: &mut [Colour], over: [u32; LANES]) {
    let mut padded = [0; LANES];
    padded[..target.len()].copy_from_slice(target);
    simd.vectorize(
        #[inline(always)]
        || {
            mixing
                .mix(u32x8::from_slice(simd, &padded), u32x8::from_slice(simd, &over))
                .store_slice(&mut padded)
        },
    );
    target.copy_from_slice(&padded[..target.len()]);
}
