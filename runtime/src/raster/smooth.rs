//! Discs, rings and four-sided shapes with smooth edges.
//!
//! How much of a pixel a shape covers is judged by how far the pixel's centre is from each edge, which needs
//! no buffer. A large shape goes row by row, and the core of each row is simply filled. A small or thin one is
//! nearly all edge, and goes in upright strips of one vector, whose loops the processor can foresee.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f64x4};

use super::band::Band;
use super::canvas::Paint;
use super::geometry::{Area, Point, centres, clip, is_in_reach};
use super::lanes::{LANES, covered};
use super::slant::rounded;

/// A shape that is no thicker than this goes in strips.
const MAX_THIN: f64 = 48.0;

#[derive(Clone, Copy)]
pub enum Smooth {
    Ring(Ring),
    /// It is convex. A triangle has one of its corners twice.
    Polygon([Point; 4]),
}

#[derive(Clone, Copy)]
pub struct Ring {
    pub middle: Point,
    pub outer: f64,
    /// A disc has 0 or less.
    pub inner: f64,
    /// Whether each pixel is wholly in or out after all, as in pixel art.
    pub is_sharp: bool,
}

impl Smooth {
    /// `None` if there is nothing to draw.
    #[inline(always)]
    pub fn bounds(&self) -> Option<Area> {
        match *self {
            Smooth::Ring(Ring { middle: (x, y), outer, inner, .. }) => {
                let corners = [(x - outer, y - outer), (x + outer, y + outer)];
                (outer > 0.0 && outer > inner && corners.into_iter().all(is_in_reach))
                    .then(|| Area::touched_by(corners.into_iter()))
            }
            Smooth::Polygon(corners) => (corners.into_iter().all(is_in_reach)
                && doubled_area(corners) != 0.0)
                .then(|| Area::touched_by(corners.into_iter())),
        }
    }

    #[inline(always)]
    pub(super) fn fill<S: Simd>(&self, simd: S, band: &mut Band, area: Area, paint: Paint) {
        match *self {
            Smooth::Ring(ring) if 2.0 * ring.outer <= MAX_THIN => {
                fill_strips(simd, band, area, &ring, paint)
            }
            Smooth::Ring(ring) => fill_rows(simd, band, area, &ring, paint, ring.inner <= 0.0),
            Smooth::Polygon(corners) => match Sides::new(simd, corners) {
                sides if sides.is_thin => fill_strips(simd, band, area, &sides, paint),
                sides => fill_rows(simd, band, area, &sides, paint, true),
            },
        }
    }
}

pub(super) trait Edges<S: Simd> {
    /// For the middles of four rows, where the shape starts, where its core starts and ends, and where the
    /// shape ends. All of a core is covered, or in a ring none of it.
    fn spans(&self, heights: f64x4<S>) -> [f64x4<S>; 4];

    /// The rows in which it may cover some of eight columns, given the middle of the first.
    fn rows_in_strip(&self, first: f64) -> Range<i64>;

    /// The shares that it covers of the pixels that lie so far to the right of a point, and so far above it.
    fn shares(&self, from: Point, runs: f32x8<S>, rise: f32) -> f32x8<S>;
}

/// Visits each row with the columns that [`Edges::spans`] gives, in rising order.
#[inline(always)]
pub(super) fn visit_rows<S: Simd>(
    simd: S,
    area: &Area,
    edges: &impl Edges<S>,
    mut visit: impl FnMut(i64, [i64; 4]),
) {
    let (least, most) = (area.columns.start as f64, area.columns.end as f64);
    for first in area.rows.clone().step_by(4) {
        let [start, core_start, core_end, end] =
            edges.spans(f64x4::from_fn(simd, |lane| lane as f64 + 0.5) + first as f64);
        let start = (start - 0.5).ceil().max(least).min(most);
        let end = (end - 0.5).ceil().max(start).min(most);
        let core_start = (core_start - 0.5).ceil().max(start).min(end);
        let core_end = (core_end - 0.5).ceil().max(core_start).min(end);
        let columns = [rounded(start), rounded(core_start), rounded(core_end), rounded(end)];
        for (lane, row) in (first..area.rows.end).take(4).enumerate() {
            visit(row, [0, 1, 2, 3].map(|which| columns[which][lane & 3].into()));
        }
    }
}

#[inline(always)]
fn fill_rows<S: Simd>(
    simd: S,
    band: &mut Band,
    area: Area,
    edges: &impl Edges<S>,
    paint: Paint,
    is_core_filled: bool,
) {
    let lanes = f32x8::from_fn(simd, |lane| lane as f32);
    visit_rows(
        simd,
        &area,
        edges,
        #[inline(always)]
        |row, [start, core_start, core_end, end]| {
            let left = band.position(0, row);
            let mut brush = band.brush();
            if is_core_filled {
                brush.fill(simd, left + core_start as usize..left + core_end as usize, paint);
            }
            for (start, end) in [(start, core_start), (core_end, end)] {
                let first = (start as f64 + 0.5, row as f64 + 0.5);
                brush.blend(
                    left + start as usize..left + end as usize,
                    #[inline(always)]
                    |done| {
                        covered(
                            edges.shares(first, lanes + done as i32 as f32, 0.0),
                            paint.colour,
                            paint.alpha,
                        )
                    },
                );
            }
        },
    );
}

#[inline(always)]
fn fill_strips<S: Simd>(simd: S, band: &mut Band, area: Area, edges: &impl Edges<S>, paint: Paint) {
    let (lanes, width) = (f32x8::from_fn(simd, |lane| lane as f32), band.width());
    for column in area.columns.clone().step_by(LANES) {
        let rows = clip(&edges.rows_in_strip(column as f64 + 0.5), &area.rows);
        if rows.is_empty() {
            continue;
        }
        let (first, count) = (
            (column as f64 + 0.5, rows.start as f64 + 0.5),
            LANES.min((area.columns.end - column) as usize),
        );
        let (mut target, mut rise) = (band.position(column, rows.start), 0.0);
        let mut brush = band.brush();
        for _ in rows {
            brush.blend_one(
                target,
                count,
                covered(edges.shares(first, lanes, rise), paint.colour, paint.alpha),
            );
            (target, rise) = (target.wrapping_sub(width), rise + 1.0);
        }
    }
}

#[inline(always)]
fn share<S: Simd>(depths: f32x8<S>) -> f32x8<S> {
    depths.max(0.0).min(1.0)
}

/// Makes each pixel wholly covered, or not at all.
#[inline(always)]
pub(super) fn sharpened<S: Simd>(shares: f32x8<S>) -> f32x8<S> {
    (shares + 0.5).floor()
}

impl<S: Simd> Edges<S> for Ring {
    #[inline(always)]
    fn spans(&self, heights: f64x4<S>) -> [f64x4<S>; 4] {
        let squares = (heights - self.middle.1) * (heights - self.middle.1);
        let core = ((if self.inner > 0.0 { self.inner } else { self.outer }) - 0.5).max(0.0);
        let whole = (-squares + (self.outer + 0.5) * (self.outer + 0.5)).max(0.0).sqrt();
        let core = (-squares + core * core).max(0.0).sqrt();
        [-whole + self.middle.0, -core + self.middle.0, core + self.middle.0, whole + self.middle.0]
    }

    #[inline(always)]
    fn rows_in_strip(&self, first: f64) -> Range<i64> {
        let run = (first - self.middle.0).max(self.middle.0 - first - (LANES - 1) as f64).max(0.0);
        let reach = ((self.outer + 0.5) * (self.outer + 0.5) - run * run).max(0.0).sqrt();
        centres(self.middle.1 - reach, self.middle.1 + reach)
    }

    #[inline(always)]
    fn shares(&self, from: Point, runs: f32x8<S>, rise: f32) -> f32x8<S> {
        let (runs, rise) =
            (runs + (from.0 - self.middle.0) as f32, rise + (from.1 - self.middle.1) as f32);
        let radii = (runs * runs + rise * rise).sqrt();
        // A disc's other edge is its far side, which makes one that is smaller than a pixel fade away.
        let inner = if self.inner > 0.0 { self.inner } else { -self.outer };
        let shares =
            share(-radii + (self.outer + 0.5) as f32) - share(-radii + (inner + 0.5) as f32);
        if self.is_sharp { sharpened(shares) } else { shares }
    }
}

/// It is positive if the corners go counter-clockwise.
#[inline(always)]
fn doubled_area([first, second, third, fourth]: [Point; 4]) -> f64 {
    (third.0 - first.0) * (fourth.1 - second.1) - (third.1 - first.1) * (fourth.0 - second.0)
}

/// For each side of a polygon, `across * x + up * y + constant` is the share of a pixel that lies within it.
pub(super) struct Sides<S: Simd> {
    across: f64x4<S>,
    up: f64x4<S>,
    constant: f64x4<S>,
    /// The reciprocals of the first two, which say how many pixels further that share has grown by 1.
    run_per_share: f64x4<S>,
    rise_per_share: f64x4<S>,
    is_thin: bool,
}

/// This stands in for 0, so that a level side, an upright one and one with no length need no care of their own.
const TINY: f64 = 1e-30;

#[inline(always)]
fn not_zero<S: Simd>(numbers: f64x4<S>) -> f64x4<S> {
    numbers.abs().simd_lt(TINY).select(f64x4::splat(numbers.simd, TINY), numbers)
}

impl<S: Simd> Sides<S> {
    #[inline(always)]
    pub fn new(simd: S, corners: [Point; 4]) -> Sides<S> {
        let (x, y) = (
            f64x4::from_fn(simd, |side| corners[side].0),
            f64x4::from_fn(simd, |side| corners[side].1),
        );
        let (runs, rises, area) = (x.slide::<1>(x) - x, y.slide::<1>(y) - y, doubled_area(corners));
        let lengths = (runs * runs + rises * rises).sqrt();
        let factors = f64x4::splat(simd, area.signum()) / lengths.max(TINY);
        let (across, up, ones) =
            (not_zero(-rises * factors), not_zero(runs * factors), f64x4::splat(simd, 1.0));
        Sides {
            across,
            up,
            constant: lengths.simd_lt(TINY).select(ones + ones, -(across * x + up * y) + 0.5),
            run_per_share: ones / across,
            rise_per_share: ones / up,
            is_thin: lengths.simd_ge(area.abs() / (2.0 * MAX_THIN)).any_true(),
        }
    }
}

impl<S: Simd> Edges<S> for Sides<S> {
    #[inline(always)]
    fn spans(&self, heights: f64x4<S>) -> [f64x4<S>; 4] {
        let far = f64x4::splat(heights.simd, f64::INFINITY);
        let [mut start, mut core_start, mut core_end, mut end] = [-far, -far, far, far];
        for side in 0..4 {
            let reach = self.run_per_share[side];
            let outside = (heights * self.up[side] + self.constant[side]) * -reach;
            if reach > 0.0 {
                (start, core_start) = (start.max(outside), core_start.max(outside + reach));
            } else {
                (end, core_end) = (end.min(outside), core_end.min(outside + reach));
            }
        }
        [start, core_start, core_end, end]
    }

    #[inline(always)]
    fn rows_in_strip(&self, first: f64) -> Range<i64> {
        let deepest =
            (self.across * first).max(self.across * (first + (LANES - 1) as f64)) + self.constant;
        let (limits, is_floor) = (-deepest * self.rise_per_share, self.up.simd_gt(0.0));
        let far = f64x4::splat(limits.simd, f64::INFINITY);
        centres(
            is_floor.select(limits, -far).reduce_max(),
            is_floor.select(far, limits).reduce_min(),
        )
    }

    /// Opposite sides are taken together, which is exact for a line that is thinner than a pixel.
    #[inline(always)]
    fn shares(&self, from: Point, runs: f32x8<S>, rise: f32) -> f32x8<S> {
        let depths = self.across * from.0 + self.up * from.1 + self.constant;
        let rises = f32x8::splat(runs.simd, rise);
        let mut shares = [runs; 4];
        for (side, within) in shares.iter_mut().enumerate() {
            *within = share(
                runs * self.across[side] as f32
                    + depths[side] as f32
                    + rises * self.up[side] as f32,
            );
        }
        (shares[0] + shares[2] - 1.0).max(0.0) * (shares[1] + shares[3] - 1.0).max(0.0)
    }
}
