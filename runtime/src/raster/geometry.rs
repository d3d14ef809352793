//! Points, as shapes and turned images need them.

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
