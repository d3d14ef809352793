//! Turns the collision shapes of a tile into upright boxes, so that a slope is as exact as its pixels.

use gpl_abi::tile_map::{Point, Rectangle};

/// A larger tile is cut into coarser strips.
const MAX_STRIPS: u32 = 256;

/// The parts of a tile of this size that are within some polygon, in shares of its width and height.
pub fn parts_within(polygons: &[Vec<Point>], (width, height): (u32, u32)) -> Vec<Rectangle> {
    let (strips, height) = (width.min(MAX_STRIPS), f64::from(height));
    let spans_in = |strip: u32| {
        let x = (f64::from(strip) + 0.5) * f64::from(width) / f64::from(strips);
        spans_at(polygons, x, height)
    };
    let all: Vec<_> = (0..strips).take_while(|_| !polygons.is_empty()).map(spans_in).collect();
    let (mut parts, mut start) = (Vec::new(), 0);
    for alike in all.chunk_by(|one, next| one == next) {
        let [left, across] = [start, alike.len()].map(|count| count as f64 / f64::from(strips));
        parts.extend(
            alike[0]
                .iter()
                .map(|(top, bottom)| [left, top / height, across, (bottom - top) / height]),
        );
        start += alike.len();
    }
    parts
}

/// From where to where an upright line is within the polygons, in whole pixels.
fn spans_at(polygons: &[Vec<Point>], x: f64, height: f64) -> Vec<(f64, f64)> {
    let mut spans = Vec::new();
    for polygon in polygons {
        let sides = polygon.iter().zip(polygon.iter().cycle().skip(1));
        let crossing = sides.filter(|(from, to)| (from.0 <= x) != (to.0 <= x));
        let mut heights: Vec<_> = crossing
            .map(|(from, to)| from.1 + (to.1 - from.1) * (x - from.0) / (to.0 - from.0))
            .collect();
        heights.sort_by(f64::total_cmp);
        // A pixel whose middle is on an edge counts, so that a slope reaches its corners whichever way it runs.
        let whole = |&[top, bottom]: &[f64; 2]| {
            ((top - 0.5 - 1e-9).ceil().max(0.0), (bottom + 0.5 + 1e-9).floor().min(height))
        };
        spans.extend(heights.as_chunks().0.iter().map(whole).filter(|(top, bottom)| top < bottom));
    }
    spans
}
