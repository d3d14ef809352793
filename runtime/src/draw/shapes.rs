//! Rectangles, circles, triangles and lines, each filled as one span for every row that it crosses.

use std::ops::Range;

use fearless_simd::f64x4;
use fearless_simd::prelude::*;
use gpl_abi::attribute::Attribute;

use super::Subject;
use crate::objects::boxes;
use crate::raster::canvas::{Canvas, Paint, centres};
use crate::raster::geometry::{Point, extremes, rotate};

#[inline(always)]
pub fn rectangle<S: Simd>(simd: S, canvas: &mut Canvas, subject: &Subject) {
    let (width, height) = (subject.int(Attribute::Width), subject.int(Attribute::Height));
    let (x, y) = subject.corner(height);
    let paint = subject.paint();
    let right = x + width;
    let top = y + height;
    let rotation = subject.double(Attribute::Rotation);
    if rotation == 0.0 {
        let span = [x.min(right), x.max(right)].map(|edge| f64x4::splat(simd, edge as f64));
        return fill_rows(
            simd,
            canvas,
            y.min(top)..y.max(top),
            paint,
            #[inline(always)]
            |_| span,
        );
    }
    let corners = [(x, y), (right, y), (right, top), (x, top)].map(|(x, y)| (x as f64, y as f64));
    let centre = ((x + right) as f64 / 2.0, (y + top) as f64 / 2.0);
    convex_polygon(simd, canvas, rotate(corners, centre, rotation), paint);
}

#[inline(always)]
pub fn circle<S: Simd>(simd: S, canvas: &mut Canvas, subject: &Subject) {
    let radius = subject.int(Attribute::Radius);
    let (x, y) = subject.corner(2 * radius);
    let paint = subject.paint();
    let middle = ((x + radius) as f64, (y + radius) as f64);
    let square = (radius * radius) as f64;
    fill_rows(
        simd,
        canvas,
        y..y + 2 * radius,
        paint,
        #[inline(always)]
        |heights| {
            let rise = heights - middle.1;
            let reach = ((-(rise * rise) + square).sqrt() + 0.5).floor();
            [-reach + middle.0, reach + middle.0]
        },
    );
}

#[inline(always)]
pub fn triangle<S: Simd>(simd: S, canvas: &mut Canvas, subject: &Subject) {
    let Subject { memory, object, .. } = *subject;
    let height = i64::from(boxes::apex(memory, object)) - subject.int(Attribute::Y);
    let (x, y) = subject.corner(height);
    let own_x = subject.int(Attribute::X) as f64;
    let x = x as f64;
    let y = y as f64;
    let size = subject.int(Attribute::TriangleSize) as f64;
    let apex = (x + ((own_x + size / 2.0).trunc() - own_x), y + height as f64);
    let mut corners = [(x, y), (x + size, y), apex];
    let rotation = subject.double(Attribute::Rotation);
    if rotation != 0.0 {
        corners = rotate(
            corners,
            (x + size / 2.0, y + boxes::triangle_height(memory, object) / 2.0),
            rotation,
        );
    }
    convex_polygon(simd, canvas, corners, subject.paint());
}

/// Draws a line. It runs between the centres of its end pixels, and overlaps each end by half its
/// thickness.
#[inline(always)]
pub fn line<S: Simd>(simd: S, canvas: &mut Canvas, subject: &Subject) {
    let (x, y) = subject.corner(1);
    let up =
        subject.int(Attribute::Height) as f64 * if subject.view.is_y_down { -1.0 } else { 1.0 };
    let across = subject.int(Attribute::Width) as f64;
    let half = subject.double(Attribute::Thickness).max(0.0) / 2.0;
    let length = (across * across + up * up).sqrt();
    let along =
        if length == 0.0 { (half, 0.0) } else { (across / length * half, up / length * half) };
    let corner = |end: f64, side: f64| {
        let outwards = 2.0 * end - 1.0;
        (
            x as f64 + 0.5 + end * across + outwards * along.0 - side * along.1,
            y as f64 + 0.5 + end * up + outwards * along.1 + side * along.0,
        )
    };
    convex_polygon(
        simd,
        canvas,
        [corner(0.0, -1.0), corner(1.0, -1.0), corner(1.0, 1.0), corner(0.0, 1.0)],
        subject.paint(),
    );
}

/// A corner that is not a number leaves no row or no span, so nothing is drawn.
#[inline(always)]
fn convex_polygon<S: Simd, const N: usize>(
    simd: S,
    canvas: &mut Canvas,
    corners: [Point; N],
    paint: Paint,
) {
    let edges: [Edge; N] =
        std::array::from_fn(|index| Edge::new(corners[index], corners[(index + 1) % N]));
    let (bottom, top) = extremes(corners.into_iter().map(|(_, y)| y));
    fill_rows(
        simd,
        canvas,
        centres(bottom, top),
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
    canvas: &mut Canvas,
    rows: Range<i64>,
    paint: Paint,
    spans: impl Fn(f64x4<S>) -> [f64x4<S>; 2],
) {
    // Adding this leaves a whole number in the low bits.
    const SHIFT: f64 = 1.0 / f64::EPSILON;
    let rows = canvas.rows(rows);
    let width = f64::from(canvas.width);
    let height = f64::from(canvas.height);
    let mut brush = canvas.brush();
    let mut heights = f64x4::from_fn(simd, |lane| lane as f64 + 0.5) + rows.start as f64;
    let mut left_over = rows.end - rows.start;
    while left_over > 0 {
        let [left, right] = spans(heights);
        let row_starts = (-heights + (height - 0.5)) * width + SHIFT;
        let starts = (left.max(0.0).min(width) + row_starts).to_array();
        let ends = (right.max(0.0).min(width) + row_starts).to_array();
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
