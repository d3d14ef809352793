//! Draws an image that has been rotated.
//!
//! It goes over the band's share of the image several times, with a little work in each pass. One loop that
//! did it all would keep the processor waiting for each step in turn.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f64x4, i32x8, u32x8};

use super::band::Band;
use super::canvas::Paint;
use super::geometry::Area;
use super::lanes::{LANES, gathered, shaded};
use super::sampling::{Picture, blend_row};

#[derive(Default)]
pub struct Slanted {
    spans: Vec<Span>,
    /// For one span after another, the offsets of the pixels within the image, and then those pixels.
    samples: Vec<u32>,
}

/// The part of a row that the image covers.
struct Span {
    target: usize,
    count: usize,
    /// Where in the image it starts, in fixed point.
    x: i32,
    y: i32,
}

impl Slanted {
    #[inline(always)]
    pub fn draw<S: Simd>(&mut self, simd: S, picture: &Picture, band: &mut Band, area: Area) {
        let Picture { sprite, part, placement } = picture;
        let [across, up] = placement.steps(*part);
        let axes = [Axis::new(part.width, across.0, up.0), Axis::new(part.height, across.1, up.1)];
        self.find_spans(simd, picture, &axes, band, &area);
        self.samples.resize(self.samples.len().max(area.pixel_count() + LANES), 0);
        let count = self.find_offsets(simd, &axes, sprite.width);
        let (image, paint) = (&sprite.pixels[picture.origin()..], placement.paint);
        for samples in self.samples[..count.next_multiple_of(LANES)].as_chunks_mut::<LANES>().0 {
            shaded(simd, gathered(simd, image, samples), paint).store_slice(samples);
        }
        let mut brush = band.brush();
        let mut rest = &self.samples[..];
        for span in &self.spans {
            blend_row(simd, &mut brush, span.target, rest, span.count, Paint::PLAIN);
            rest = &rest[span.count..];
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
            let (starts, counts) = (rounded(left), rounded(right - left));
            self.spans.extend((0..(area.rows.end - first).min(4) as usize).map(|lane| Span {
                target: band.position(starts[lane].into(), first + lane as i64),
                count: counts[lane] as usize,
                x: x[lane],
                y: y[lane],
            }));
        }
    }

    /// Returns how many there are.
    #[inline(always)]
    fn find_offsets<S: Simd>(
        &mut self,
        simd: S,
        [horizontal, vertical]: &[Axis; 2],
        width: u32,
    ) -> usize {
        let lanes = i32x8::from_fn(simd, |lane| lane as i32);
        let ramps = (lanes * horizontal.step, lanes * vertical.step);
        let samples = &mut self.samples[..];
        let mut count = 0;
        for span in &self.spans {
            let (mut x, mut y) = (ramps.0 + span.x, ramps.1 + span.y);
            for first in (0..span.count.div_ceil(LANES)).map(|vector| count + vector * LANES) {
                (vertical.whole(y) * width + horizontal.whole(x))
                    .store_slice(&mut samples[first..first + LANES]);
                x += horizontal.step.wrapping_mul(LANES as i32);
                y += vertical.step.wrapping_mul(LANES as i32);
            }
            count += span.count;
        }
        count
    }
}

/// One coordinate within the image.
struct Axis {
    length: u32,
    /// How it changes for a pixel across the canvas and for one up, and how many pixels across change it by 1.
    across: f64,
    up: f64,
    pixels_per_unit: f64,
    /// Its bits after the point, which are as many as the image's size leaves.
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

    /// Rounding can lead just outside the image, and a vector's spare lanes far outside.
    #[inline(always)]
    fn whole<S: Simd>(&self, fixed: i32x8<S>) -> u32x8<S> {
        (fixed >> self.precision).max(0).min(self.length as i32 - 1).bitcast()
    }
}

#[inline(always)]
pub(super) fn rounded<S: Simd>(numbers: f64x4<S>) -> [i32; 4] {
    // Adding this leaves a whole number in the low bits.
    const SHIFT: f64 = 1.5 / f64::EPSILON;
    let shifted = numbers + SHIFT;
    [0, 1, 2, 3].map(|lane| shifted[lane].to_bits() as i32)
}
