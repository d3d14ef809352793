//! Shapes, each filled as one span for every row that it crosses.

use fearless_simd::f64x4;
use fearless_simd::prelude::*;

use super::band::Band;
use super::canvas::Paint;
use super::geometry::{Area, Point};

#[derive(Clone)]
pub enum Outline {
    Box(Area),
    Circle {
        middle: (i64, i64),
        radius: i64,
    },
    /// It is convex. A triangle has one of its corners twice.
    Polygon([Point; 4]),
}

impl Outline {
    #[inline(always)]
    pub fn bounds(&self) -> Area {
        match *self {
            Outline::Box(ref area) => area.clone(),
            Outline::Circle { middle: (x, y), radius } => {
                Area { columns: x - radius..x + radius, rows: y - radius..y + radius }
            }
            Outline::Polygon(corners) => Area::around(corners),
        }
    }

    /// The area is that of its bounds which is to be drawn in the band.
    #[inline(always)]
    pub(super) fn fill<S: Simd>(&self, simd: S, band: &mut Band, area: Area, paint: Paint) {
        match *self {
            Outline::Box(Area { ref columns, .. }) => {
                let span = [
                    f64x4::splat(simd, columns.start as f64),
                    f64x4::splat(simd, columns.end as f64),
                ];
                fill_rows(
                    simd,
                    band,
                    area,
                    paint,
                    #[inline(always)]
                    |_| span,
                )
            }
            Outline::Circle { middle: (x, y), radius } => {
                circle(simd, band, area, (x as f64, y as f64), (radius * radius) as f64, paint)
            }
            Outline::Polygon(corners) => convex_polygon(simd, band, area, corners, paint),
        }
    }
}

/// `square` is that of the radius.
#[inline(always)]
fn circle<S: Simd>(simd: S, band: &mut Band, area: Area, middle: Point, square: f64, paint: Paint) {
    fill_rows(
        simd,
        band,
        area,
        paint,
        #[inline(always)]
        |heights| {
            let rise = heights - middle.1;
            let reach = ((-(rise * rise) + square).sqrt() + 0.5).floor();
            [-reach + middle.0, reach + middle.0]
        },
    );
}

/// A corner that is not a number leaves no row or no span, so nothing is drawn.
#[inline(always)]
fn convex_polygon<S: Simd>(
    simd: S,
    band: &mut Band,
    area: Area,
    corners: [Point; 4],
    paint: Paint,
) {
    let edges: [Edge; 4] =
        std::array::from_fn(|index| Edge::new(corners[index], corners[(index + 1) % 4]));
    fill_rows(
        simd,
        band,
        area,
        paint,
        #[inline(always)]
        |heights| {
            let mut left = f64x4::splat(simd, f64::INFINITY);
            let mut right = f64x4::splat(simd, f64::NEG_INFINITY);
            for Edge { lower, top, slope } in edges {
                let is_crossed = heights.simd_ge(lower.1) & heights.simd_lt(top);
                let x = (heights - lower.1) * slope + lower.0;
                (left, right) = (
                    (is_crossed & x.simd_lt(left)).select(x, left),
                    (is_crossed & x.simd_gt(right)).select(x, right),
                );
            }
            // As `centres` does it.
            [(left - 0.5).ceil(), (right - 0.5).ceil()]
        },
    );
}

/// `spans` takes the middles of four rows, and gives the first column of each and the one after its last.
#[inline(always)]
fn fill_rows<S: Simd>(
    simd: S,
    band: &mut Band,
    area: Area,
    paint: Paint,
    spans: impl Fn(f64x4<S>) -> [f64x4<S>; 2],
) {
    // Adding this leaves a whole number in the low bits.
    const SHIFT: f64 = 1.0 / f64::EPSILON;
    let width = band.width() as f64;
    let (rows, least, most) = (area.rows, area.columns.start as f64, area.columns.end as f64);
    let height = band.area.rows.end as f64;
    let mut brush = band.brush();
    let mut heights = f64x4::from_fn(simd, |lane| lane as f64 + 0.5) + rows.start as f64;
    let mut left_over = rows.end - rows.start;
    while left_over > 0 {
        let [left, right] = spans(heights);
        let row_starts = (-heights + (height - 0.5)) * width + SHIFT;
        let starts = (left.max(least).min(most) + row_starts).to_array();
        let ends = (right.max(least).min(most) + row_starts).to_array();
        for (start, end) in starts.into_iter().zip(ends).take(left_over.min(4) as usize) {
            brush.fill(simd, start.to_bits() as u32 as usize..end.to_bits() as u32 as usize, paint);
        }
        (heights, left_over) = (heights + 4.0, left_over - 4);
    }
}

#[derive(Clone, Copy)]
struct Edge {
    lower: Point,
    top: f64,
    slope: f64,
}

impl Edge {
    #[inline(always)]
    fn new(one: Point, other: Point) -> Edge {
        let (lower, upper) = if one.1 < other.1 { (one, other) } else { (other, one) };
        Edge { lower, top: upper.1, slope: (upper.0 - lower.0) / (upper.1 - lower.1) }
    }
}
