//! Finds the outline of a line that has a width.

use super::geometry::Point;
use super::path::Path;

/// The point of a corner reaches at most so many half widths from it. A sharper corner is cut off.
const MAX_POINT: f64 = 2.0;
/// One more than the cosine of a turn of 25 degrees.
const NEARLY_STRAIGHT: f64 = 1.9;

/// The direction from one point to another, with the length 1. It is along the x axis if they are one.
#[inline]
pub fn direction(from: Point, to: Point) -> Point {
    let (run, rise) = (to.0 - from.0, to.1 - from.1);
    let length = (run * run + rise * rise).sqrt();
    if length == 0.0 { (1.0, 0.0) } else { (run / length, rise / length) }
}

/// The corners of a straight line. It goes on beyond each end by half its width.
#[inline]
pub fn bar(from: Point, to: Point, width: f64) -> [Point; 4] {
    let (x, y) = direction(from, to);
    let (x, y) = (x * width / 2.0, y * width / 2.0);
    [
        (from.0 - x + y, from.1 - y - x),
        (to.0 + x + y, to.1 + y - x),
        (to.0 + x - y, to.1 + y + x),
        (from.0 - x - y, from.1 - y + x),
    ]
}

/// The outline of a line through some points, as one path, so that no pixel is blended twice.
pub fn stroke(mut points: Vec<Point>, width: f64, is_closed: bool, is_sharp: bool) -> Path {
    points.dedup();
    points.truncate(
        points.len()
            - usize::from(is_closed && points.len() > 1 && points.first() == points.last()),
    );
    let mut path = Path::new(4 * points.len(), is_sharp);
    if points.len() < 3 {
        points
            .first()
            .zip(points.last())
            .into_iter()
            .for_each(|(from, to)| path.add_loop(&bar(*from, *to, width)));
        return path;
    }
    let mut outline = Vec::with_capacity(4 * points.len());
    for _ in ["the right side", "the left side"] {
        add_side(&mut outline, &points, width / 2.0, is_closed);
        if is_closed {
            path.add_loop(&outline);
            outline.clear();
        }
        points.reverse();
    }
    path.add_loop(&outline);
    path
}

/// Adds the points that lie `reach` to the right of a line.
fn add_side(outline: &mut Vec<Point>, points: &[Point], reach: f64, is_closed: bool) {
    let last = points.len() - 1;
    let mut before = direction(points[last], points[0]);
    for (position, &(x, y)) in points.iter().enumerate() {
        let after = direction((x, y), points[if position == last { 0 } else { position + 1 }]);
        let mut add = |(run, rise): Point, forwards: f64, aside: f64| {
            outline.push((
                x + (run * forwards + rise * aside) * reach,
                y + (rise * forwards - run * aside) * reach,
            ))
        };
        // This is 2 where the line goes straight on, and 0 where it turns back.
        let straightness = 1.0 + before.0 * after.0 + before.1 * after.1;
        if !is_closed && position == 0 {
            add(after, -1.0, 1.0);
        } else if !is_closed && position == last {
            add(before, 1.0, 1.0);
        } else if before.0 * after.1 < before.1 * after.0 && straightness < NEARLY_STRAIGHT {
            // On the inside of a turn, a short cut could leave a hole in a line that is wider than it is long.
            add(before, 0.0, 1.0);
            add(before, 0.0, 0.0);
            add(after, 0.0, 1.0);
        } else if straightness >= 2.0 / (MAX_POINT * MAX_POINT) {
            add((before.0 + after.0, before.1 + after.1), 0.0, straightness.recip());
        } else {
            add(before, 0.0, 1.0);
            add(after, 0.0, 1.0);
        }
        before = after;
    }
}
