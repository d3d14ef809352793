//! Rectangles, circles and triangles, each filled as one span for every row that it crosses.

use super::canvas::{Canvas, Colour, centres};
use super::{colour_of, corner};
use crate::attribute::Attribute;
use crate::memory::Memory;
use crate::{measure, number};

type Point = (f64, f64);

pub fn rectangle(canvas: &mut Canvas, memory: &Memory, object: usize) {
    let (x, y) = corner(memory, object);
    let right = x + i64::from(memory.int(Attribute::Width, object));
    let top = y + i64::from(memory.int(Attribute::Height, object));
    let (rotation, colour) =
        (memory.double(Attribute::Rotation, object), colour_of(memory, object));
    if rotation == 0.0 {
        for row in canvas.rows(y.min(top)..y.max(top)) {
            canvas.span(row, x.min(right)..x.max(right)).fill(colour);
        }
        return;
    }
    let corners = [(x, y), (right, y), (right, top), (x, top)].map(|(x, y)| (x as f64, y as f64));
    let centre = ((x + right) as f64 / 2.0, (y + top) as f64 / 2.0);
    convex_polygon(canvas, rotate(corners, centre, rotation), colour);
}

pub fn circle(canvas: &mut Canvas, memory: &Memory, object: usize) {
    let (x, y) = corner(memory, object);
    let (radius, colour) =
        (i64::from(memory.int(Attribute::Radius, object)), colour_of(memory, object));
    for row in canvas.rows(y..y + 2 * radius) {
        let rise = (row - y - radius) as f64 + 0.5;
        let reach = (((radius * radius) as f64 - rise * rise).sqrt() + 0.5) as i64;
        canvas.span(row, x + radius - reach..x + radius + reach).fill(colour);
    }
}

pub fn triangle(canvas: &mut Canvas, memory: &Memory, object: usize) {
    let [x, y, size] = [Attribute::X, Attribute::Y, Attribute::TriangleSize]
        .map(|attribute| f64::from(memory.int(attribute, object)));
    let middle = x + size / 2.0;
    let mut corners =
        [(x, y), (x + size, y), (middle.trunc(), measure::apex(memory, object).into())];
    let rotation = memory.double(Attribute::Rotation, object);
    if rotation != 0.0 {
        corners =
            rotate(corners, (middle, y + measure::triangle_height(memory, object) / 2.0), rotation);
    }
    convex_polygon(canvas, corners, colour_of(memory, object));
}

fn rotate<const N: usize>(points: [Point; N], centre: Point, degrees: f64) -> [Point; N] {
    let (sine, cosine) = libm::sincos(number::radians(degrees));
    points.map(|(x, y)| {
        let (across, up) = (x - centre.0, y - centre.1);
        (centre.0 + (across * cosine - up * sine), centre.1 + (across * sine + up * cosine))
    })
}

/// A corner that is not a number leaves no row or no span, so nothing is drawn.
fn convex_polygon<const N: usize>(canvas: &mut Canvas, corners: [Point; N], colour: Colour) {
    let edges: [Edge; N] =
        std::array::from_fn(|index| Edge::new(corners[index], corners[(index + 1) % N]));
    let (bottom, top) = extremes(corners.into_iter().map(|(_, y)| y));
    for row in canvas.rows(centres(bottom, top)) {
        let (left, right) =
            extremes(edges.iter().filter_map(|edge| edge.crossing(row as f64 + 0.5)));
        canvas.span(row, centres(left, right)).fill(colour);
    }
}

#[inline]
fn extremes(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::INFINITY, f64::NEG_INFINITY), |(least, greatest), value| {
        (if value < least { value } else { least }, if value > greatest { value } else { greatest })
    })
}

struct Edge {
    lower: Point,
    top: f64,
    slope: f64,
}

impl Edge {
    fn new(one: Point, other: Point) -> Edge {
        let (lower, upper) = if one.1 < other.1 { (one, other) } else { (other, one) };
        Edge { lower, top: upper.1, slope: (upper.0 - lower.0) / (upper.1 - lower.1) }
    }

    /// The x at which the edge passes this y.
    #[inline]
    fn crossing(&self, y: f64) -> Option<f64> {
        (self.lower.1 <= y && y < self.top)
            .then_some(self.lower.0 + (y - self.lower.1) * self.slope)
    }
}
