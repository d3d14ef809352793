//! Points and areas, with y upwards from the bottom left of the canvas.

use std::ops::Range;

use gpl_abi::trigonometry::sine_and_cosine;

pub type Point = (f64, f64);

#[inline(always)]
pub fn rotate<const N: usize>(points: [Point; N], centre: Point, degrees: f64) -> [Point; N] {
    let (sine, cosine) = sine_and_cosine(degrees);
    points.map(|(x, y)| {
        let across = x - centre.0;
        let up = y - centre.1;
        (centre.0 + (across * cosine - up * sine), centre.1 + (across * sine + up * cosine))
    })
}

#[inline]
pub fn extremes(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::INFINITY, f64::NEG_INFINITY), |(least, greatest), value| {
        (if value < least { value } else { least }, if value > greatest { value } else { greatest })
    })
}

/// The corners of a box, counter-clockwise.
#[inline(always)]
pub fn corners((left, bottom): Point, (width, height): Point) -> [Point; 4] {
    let (right, top) = (left + width, bottom + height);
    [(left, bottom), (right, bottom), (right, top), (left, top)]
}

/// Whether a point is near enough to be drawn with smooth edges. One that is not a number is not.
#[inline(always)]
pub fn is_in_reach((x, y): Point) -> bool {
    const REACH: f64 = 1e12;
    x.abs() < REACH && y.abs() < REACH
}

/// The pixels in these columns and rows.
#[derive(Clone, PartialEq)]
pub struct Area {
    pub columns: Range<i64>,
    pub rows: Range<i64>,
}

impl Area {
    /// The pixels whose centres lie in the least box that holds some points.
    #[inline(always)]
    pub fn around<const N: usize>(points: [Point; N]) -> Area {
        let [columns, rows] = [points.map(|(x, _)| x), points.map(|(_, y)| y)].map(|coordinates| {
            let (low, high) = extremes(coordinates.into_iter());
            centres(low, high)
        });
        Area { columns, rows }
    }

    /// All the pixels that the least box around some points reaches into.
    #[inline(always)]
    pub fn touched_by(points: impl Iterator<Item = Point> + Clone) -> Area {
        let (left, right) = extremes(points.clone().map(|(x, _)| x));
        let (bottom, top) = extremes(points.map(|(_, y)| y));
        Area {
            columns: left.floor() as i64..right.ceil() as i64,
            rows: bottom.floor() as i64..top.ceil() as i64,
        }
    }

    #[inline(always)]
    pub fn corners(&self) -> [Point; 4] {
        let Area { columns, rows } = self;
        corners(
            (columns.start as f64, rows.start as f64),
            ((columns.end - columns.start) as f64, (rows.end - rows.start) as f64),
        )
    }

    #[inline(always)]
    pub fn within(&self, limits: &Area) -> Area {
        Area { columns: clip(&self.columns, &limits.columns), rows: clip(&self.rows, &limits.rows) }
    }

    /// It has to lie within a canvas.
    #[inline(always)]
    pub fn pixel_count(&self) -> usize {
        ((self.columns.end - self.columns.start) * (self.rows.end - self.rows.start)) as usize
    }
}

/// The result never ends before it starts.
#[inline(always)]
pub fn clip(range: &Range<i64>, limits: &Range<i64>) -> Range<i64> {
    let start = range.start.max(limits.start).min(limits.end);
    start..range.end.max(start).min(limits.end)
}

/// The pixels whose centres lie from `low` up to `high`. A centre that is just on the boundary of
/// two shapes belongs to one of them.
#[inline(always)]
pub fn centres(low: f64, high: f64) -> Range<i64> {
    (low - 0.5).ceil() as i64..(high - 0.5).ceil() as i64
}
