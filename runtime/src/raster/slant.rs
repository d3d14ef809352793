//! Draws an image that has been rotated.
//!
//! It goes over the band's share of the image several times, with a little work in each pass. One loop that
//! did it all would keep the processor waiting for each step in turn.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f64x4, i16x16, i32x4, i32x8, u32x8};

use super::band::Band;
use super::geometry::Area;
use super::lanes::{LANES, shaded};
use super::sampling::Picture;

#[derive(Default)]
pub struct Slanted {
    spans: Vec<Span>,
    /// The spans again, in pieces of up to eight pixels. Passing over these takes no branch that cannot be foreseen.
    pieces: Vec<Span>,
    samples: Vec<Samples>,
}

/// A part of a row that the image covers: its position in the band, its length, and the x and y in the image at
/// which it starts, in fixed point.
type Span = [i32; 4];

impl Slanted {
    #[inline(always)]
    pub fn draw<S: Simd>(&mut self, simd: S, picture: &Picture, band: &mut Band, area: Area) {
        let Picture { part, placement, .. } = picture;
        let [across, up] = placement.steps(*part);
        let axes = [Axis::new(part.width, across.0, up.0), Axis::new(part.height, across.1, up.1)];
        self.find_spans(simd, picture, &axes, band, &area);
        let count = self.cut_spans(simd, &axes, &area);
        self.find_pixels(simd, picture, &axes, count);
        let mut brush = band.brush();
        for (pixels, &[target, length, ..]) in self.samples[..count].iter().zip(&self.pieces) {
            let pixels = u32x8::from_slice(simd, &pixels.0);
            brush.blend_one(target as u32 as usize, length as usize, pixels);
        }
    }

    /// Each row starts afresh from exact numbers, so that it is the same in whichever band it lies.
    #[inline(always)]
    fn find_spans<S: Simd>(
        &mut self,
        simd: S,
        picture: &Picture,
        [horizontal, vertical]: &[Axis; 2],
        band: &Band,
        area: &Area,
    ) {
        let centre = picture.placement.centre();
        let (least, most) = (area.columns.start as f64, area.columns.end as f64);
        let squared_reach = picture.squared_reach();
        self.spans.clear();
        for first in area.rows.clone().step_by(4) {
            let rises = f64x4::from_fn(simd, |lane| lane as f64 + 0.5) + first as f64 - centre.1;
            let [one, other] = [horizontal.runs_within(rises), vertical.runs_within(rises)];
            let reach = (-(rises * rises) + squared_reach).max(0.0).sqrt();
            // As `centres` does it.
            let left = (one.start.max_precise(other.start).max_precise(-reach) + centre.0 - 0.5)
                .ceil()
                .max_precise(least)
                .min(most);
            let right = (one.end.min_precise(other.end).min_precise(reach) + centre.0 - 0.5)
                .ceil()
                .max_precise(left)
                .min(most);
            let runs = left + 0.5 - centre.0;
            let (x, y) = (horizontal.at(runs, rises), vertical.at(runs, rises));
            let rows = f64x4::from_fn(simd, |lane| lane as f64) * band.width() as f64;
            let targets = left - rows + band.position(0, first) as f64;
            let (targets, counts) = (rounded(targets), rounded(right - left));
            self.spans.extend((0..4).map(|lane| [targets[lane], counts[lane], x[lane], y[lane]]));
        }
        self.spans.truncate((area.rows.end - area.rows.start) as usize);
    }

    /// Returns how many pieces there are. It writes eight at a time, which is enough for most spans.
    #[inline(always)]
    fn cut_spans<S: Simd>(
        &mut self,
        simd: S,
        [horizontal, vertical]: &[Axis; 2],
        area: &Area,
    ) -> usize {
        let most = area.pixel_count() / LANES + self.spans.len() + LANES;
        self.pieces.resize(self.pieces.len().max(most), Span::default());
        let step = i32x4::from_slice(simd, &[1, -1, horizontal.step, vertical.step]) * LANES as i32;
        let (second, stride) = (i32x4::splat(simd, 0).combine(step), step.combine(step) * 2);
        let limits =
            i32x8::from_fn(simd, |lane| if lane % 4 == 1 { LANES as i32 } else { i32::MAX });
        let (pieces, mut count) = (&mut self.pieces[..], 0);
        for span in &self.spans {
            let own = i32x4::from_slice(simd, span);
            let mut pair = own.combine(own) + second;
            let end = count + (span[1] as u32 as usize).div_ceil(LANES);
            while count < end {
                for room in pieces[count..count + 8].as_chunks_mut::<2>().0 {
                    pair.min(limits).store_slice(room.as_flattened_mut());
                    pair += stride;
                }
                count += 8;
            }
            count = end;
        }
        count
    }

    /// Makes the samples of the first `count` pieces.
    #[inline(always)]
    fn find_pixels<S: Simd>(
        &mut self,
        simd: S,
        picture: &Picture,
        [horizontal, vertical]: &[Axis; 2],
        count: usize,
    ) {
        let (image, width) = (&picture.sprite.pixels[picture.origin()..], picture.sprite.width);
        let (right, top) = (horizontal.length - 1, vertical.length - 1);
        assert!(
            right.max(top).max(width) < 1 << 15 && image.len() > (top * width + right) as usize
        );
        // Each x and y become the two halves of a lane, so that they are limited and added up together.
        let halves = |x: u32, y: u32| u32x8::splat(simd, x | y << 16).bitcast::<i16x16<S>>();
        let (last, strides) = (halves(right, top), halves(1, width));
        let lanes = i32x8::from_fn(simd, |lane| lane as i32);
        let ramps = (lanes * horizontal.step, lanes * vertical.step);
        self.samples.resize(self.samples.len().max(count), Samples::default());
        for (offsets, &[.., x, y]) in self.samples[..count].iter_mut().zip(&self.pieces) {
            let (x, y) =
                ((ramps.0 + x) >> horizontal.precision, (ramps.1 + y) >> (vertical.precision - 16));
            // Rounding can lead just outside the image, and a piece's spare lanes far outside.
            let places = (x & 0xffff | y & !0xffff).bitcast::<i16x16<S>>().max(0).min(last);
            offsets.0 = places.pairwise_dot_product(strides).bitcast::<u32x8<S>>().to_array();
        }
        let paint = picture.placement.paint;
        for Samples(samples) in &mut self.samples[..count] {
            // SAFETY: no offset is beyond that of `right` and `top`, which has been found to be in the image.
            let pixels = samples.map(|offset| unsafe { *image.get_unchecked(offset as usize) });
            *samples = shaded(simd, u32x8::from_slice(simd, &pixels), paint).to_array();
        }
    }
}

/// The offsets of a piece's pixels within the image, and then those pixels.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Samples([u32; LANES]);

/// One coordinate within the image.
struct Axis {
    length: u32,
    /// How it changes for a pixel across the canvas and for one up, and how many pixels across change it by 1.
    across: f64,
    up: f64,
    pixels_per_unit: f64,
    /// Its bits after the point, which are as many as the image's size leaves, and at least 16.
    precision: u32,
    /// `across`, in fixed point.
    step: i32,
}

impl Axis {
    #[inline(always)]
    fn new(length: u32, across: f64, up: f64) -> Axis {
        let precision = length.leading_zeros() - 2;
        let step = (across * f64::from(1 << precision)).round_ties_even() as i32;
        Axis { length, across, up, pixels_per_unit: across.recip(), precision, step }
    }

    /// From where to where four rows lie within the image. Runs and rises are from the picture's centre.
    #[inline(always)]
    fn runs_within<S: Simd>(&self, rises: f64x4<S>) -> Range<f64x4<S>> {
        let reach = (f64::from(self.length) / 2.0).copysign(self.pixels_per_unit);
        let middle = -(rises * self.up);
        (middle - reach) * self.pixels_per_unit..(middle + reach) * self.pixels_per_unit
    }

    /// In fixed point.
    #[inline(always)]
    fn at<S: Simd>(&self, runs: f64x4<S>, rises: f64x4<S>) -> [i32; 4] {
        rounded(
            (rises * self.up + f64::from(self.length) / 2.0 + runs * self.across)
                * f64::from(1 << self.precision),
        )
    }
}

#[inline(always)]
pub(super) fn rounded<S: Simd>(numbers: f64x4<S>) -> [i32; 4] {
    // Adding this leaves a whole number in the low bits.
    const SHIFT: f64 = 1.5 / f64::EPSILON;
    let shifted = numbers + SHIFT;
    [0, 1, 2, 3].map(|lane| shifted[lane].to_bits() as i32)
}
