//! Rectangles, circles, triangles and lines, each filled as one span for every row that it crosses.

use super::Subject;
use super::canvas::{Canvas, Paint, centres};
use crate::attribute::Attribute;
use crate::measure;
use crate::trigonometry::sine_and_cosine;

pub type Point = (f64, f64);

pub fn rectangle(canvas: &mut Canvas, subject: &Subject) {
    let (width, height) = (subject.int(Attribute::Width), subject.int(Attribute::Height));
    let ((x, y), paint) = (subject.corner(height), subject.paint());
    let (right, top, rotation) = (x + width, y + height, subject.double(Attribute::Rotation));
    if rotation == 0.0 {
        for row in canvas.rows(y.min(top)..y.max(top)) {
            canvas.fill(row, x.min(right)..x.max(right), paint);
        }
        return;
    }
    let corners = [(x, y), (right, y), (right, top), (x, top)].map(|(x, y)| (x as f64, y as f64));
    let centre = ((x + right) as f64 / 2.0, (y + top) as f64 / 2.0);
    convex_polygon(canvas, rotate(corners, centre, rotation), paint);
}

pub fn circle(canvas: &mut Canvas, subject: &Subject) {
    let radius = subject.int(Attribute::Radius);
    let ((x, y), paint) = (subject.corner(2 * radius), subject.paint());
    for row in canvas.rows(y..y + 2 * radius) {
        let rise = (row - y - radius) as f64 + 0.5;
        let reach = (((radius * radius) as f64 - rise * rise).sqrt() + 0.5) as i64;
        canvas.fill(row, x + radius - reach..x + radius + reach, paint);
    }
}

pub fn triangle(canvas: &mut Canvas, subject: &Subject) {
    let Subject { memory, object, .. } = *subject;
    let height = i64::from(measure::apex(memory, object)) - subject.int(Attribute::Y);
    let ((x, y), own_x) = (subject.corner(height), subject.int(Attribute::X) as f64);
    let (x, y, size) = (x as f64, y as f64, subject.int(Attribute::TriangleSize) as f64);
    let apex = (x + ((own_x + size / 2.0).trunc() - own_x), y + height as f64);
    let (mut corners, rotation) =
        ([(x, y), (x + size, y), apex], subject.double(Attribute::Rotation));
    if rotation != 0.0 {
        corners = rotate(
            corners,
            (x + size / 2.0, y + measure::triangle_height(memory, object) / 2.0),
            rotation,
        );
    }
    convex_polygon(canvas, corners, subject.paint());
}

/// It runs between the centres of its end pixels, and overlaps each end by half its thickness.
pub fn line(canvas: &mut Canvas, subject: &Subject) {
    let (x, y) = subject.corner(1);
    let up =
        subject.int(Attribute::Height) as f64 * if subject.view.is_y_down { -1.0 } else { 1.0 };
    let (across, half) =
        (subject.int(Attribute::Width) as f64, subject.double(Attribute::Thickness).max(0.0) / 2.0);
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
        canvas,
        [corner(0.0, -1.0), corner(1.0, -1.0), corner(1.0, 1.0), corner(0.0, 1.0)],
        subject.paint(),
    );
}

pub fn rotate<const N: usize>(points: [Point; N], centre: Point, degrees: f64) -> [Point; N] {
    let (sine, cosine) = sine_and_cosine(degrees);
    points.map(|(x, y)| {
        let (across, up) = (x - centre.0, y - centre.1);
        (centre.0 + (across * cosine - up * sine), centre.1 + (across * sine + up * cosine))
    })
}

/// A corner that is not a number leaves no row or no span, so nothing is drawn.
fn convex_polygon<const N: usize>(canvas: &mut Canvas, corners: [Point; N], paint: Paint) {
    let edges: [Edge; N] =
        std::array::from_fn(|index| Edge::new(corners[index], corners[(index + 1) % N]));
    let (bottom, top) = extremes(corners.into_iter().map(|(_, y)| y));
    for row in canvas.rows(centres(bottom, top)) {
        let (left, right) =
            extremes(edges.iter().filter_map(|edge| edge.crossing(row as f64 + 0.5)));
        canvas.fill(row, centres(left, right), paint);
    }
}

#[inline]
pub fn extremes(values: impl Iterator<Item = f64>) -> (f64, f64) {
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
