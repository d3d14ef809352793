//! Which part of an image is shown, where and how.

use super::canvas::Paint;
use super::geometry::{Area, Point, rotate};

/// A rectangle that lies within an image.
#[derive(Clone, Copy)]
pub struct Part {
    pub(super) left: u32,
    pub(super) bottom: u32,
    pub(super) width: u32,
    pub(super) height: u32,
}

#[derive(Clone, Copy)]
pub struct Placement {
    /// The bottom left, before any rotation.
    pub corner: Point,
    pub size: Point,
    pub rotation: f64,
    /// Whether it is mirrored left to right, top to bottom, and before those about its falling diagonal.
    pub turns: [bool; 3],
    pub paint: Paint,
}

impl Placement {
    /// One that neither turns nor tints the image.
    #[inline(always)]
    pub fn upright(corner: (i64, i64), size: (i64, i64)) -> Placement {
        let [corner, size] = [corner, size].map(|(x, y)| (x as f64, y as f64));
        Placement { corner, size, rotation: 0.0, turns: [false; 3], paint: Paint::PLAIN }
    }

    #[inline(always)]
    pub(super) fn centre(&self) -> Point {
        (self.corner.0 + self.size.0 / 2.0, self.corner.1 + self.size.1 / 2.0)
    }

    #[inline(always)]
    pub(super) fn bounds(&self) -> Area {
        let (left, bottom) = self.corner;
        let (right, top) = (left + self.size.0, bottom + self.size.1);
        match self.rotation == 0.0 {
            true => Area::around([(left, bottom), (right, top)]),
            false => Area::around(rotate(
                [(left, bottom), (right, bottom), (right, top), (left, top)],
                self.centre(),
                self.rotation,
            )),
        }
    }

    /// Whether each pixel of the part lands on one of the canvas, in the same order.
    #[inline(always)]
    pub(super) fn is_one_to_one(&self, part: Part) -> bool {
        (self.rotation, self.turns, self.size)
            == (0.0, [false; 3], (part.width.into(), part.height.into()))
            && self.corner == (self.corner.0.floor(), self.corner.1.floor())
    }

    /// How far one pixel across the canvas, and one up, move within the part.
    pub(super) fn steps(&self, part: Part) -> [Point; 2] {
        let [flip_x, flip_y, is_transposed] = self.turns;
        let sign = |is_flipped| if is_flipped { -1.0 } else { 1.0 };
        rotate([(1.0, 0.0), (0.0, 1.0)], (0.0, 0.0), -self.rotation).map(|(x, y)| {
            let (x, y) = (sign(flip_x) * x / self.size.0, sign(flip_y) * y / self.size.1);
            let (x, y) = if is_transposed { (-y, -x) } else { (x, y) };
            (x * f64::from(part.width), y * f64::from(part.height))
        })
    }
}
