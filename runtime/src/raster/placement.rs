//! Which part of an image is shown, where and how.

use gpl_abi::builtins::pure::atan2;

use super::canvas::Paint;
use super::geometry::{Area, Point, corners, rotate};
use super::transform::Transform;

/// A rectangle that lies within an image.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Part {
    pub(super) left: u32,
    pub(super) bottom: u32,
    pub width: u32,
    pub height: u32,
}

#[derive(Clone, Copy)]
pub struct Placement {
    /// The bottom left, before any rotation.
    pub corner: Point,
    pub size: Point,
    pub rotation: f64,
    /// By how much each row lies to the right of the one below, before any rotation.
    pub shear: f64,
    /// Whether neighbouring pixels of the image are mixed. Otherwise the nearest is shown.
    pub is_smooth: bool,
    /// Whether it is mirrored left to right, top to bottom, and before those about its falling diagonal.
    pub turns: [bool; 3],
    pub paint: Paint,
}

impl Placement {
    /// One that neither turns nor tints the image.
    #[inline(always)]
    pub fn upright(corner: (i64, i64), size: (i64, i64)) -> Placement {
        let [corner, size] = [corner, size].map(|(x, y)| (x as f64, y as f64));
        Placement::at(corner, size)
    }

    #[inline(always)]
    pub fn at(corner: Point, size: Point) -> Placement {
        Placement {
            corner,
            size,
            rotation: 0.0,
            shear: 0.0,
            is_smooth: false,
            turns: [false; 3],
            paint: Paint::PLAIN,
        }
    }

    /// Where it ends up if the canvas is transformed.
    #[inline]
    pub fn through(self, transform: &Transform) -> Placement {
        match self.is_upright() && transform.is_upright() {
            true => self.stretched_by(transform),
            false => self.slanted_by(transform),
        }
    }

    #[inline]
    fn stretched_by(self, transform: &Transform) -> Placement {
        let [near, _, far, _] =
            corners(self.corner, self.size).map(|corner| transform.apply(corner));
        let [flip_x, flip_y, is_transposed] = self.turns;
        let turns = [flip_x ^ (far.0 < near.0), flip_y ^ (far.1 < near.1), is_transposed];
        let (low, high) =
            ((near.0.min(far.0), near.1.min(far.1)), (near.0.max(far.0), near.1.max(far.1)));
        if self.is_smooth {
            let (width, height) = transform.step(self.size);
            return Placement { corner: low, size: (width.abs(), height.abs()), turns, ..self };
        }
        // With each edge between two pixels, neighbouring tiles leave no gap.
        let [low, high] = [low, high].map(|(x, y)| ((x + 0.5).floor(), (y + 0.5).floor()));
        Placement { corner: low, size: (high.0 - low.0, high.1 - low.1), turns, ..self }
    }

    fn slanted_by(self, transform: &Transform) -> Placement {
        let sides = Transform {
            across: (self.size.0, 0.0),
            up: (self.shear * self.size.1, self.size.1),
            origin: (0.0, 0.0),
        };
        let sides = sides.then(&Transform::turning(self.rotation)).then(transform);
        let (across, up, centre) = (sides.across, sides.up, transform.apply(self.centre()));
        let width = (across.0 * across.0 + across.1 * across.1).sqrt();
        let height = sides.determinant() / width;
        let [flip_x, flip_y, is_transposed] = self.turns;
        Placement {
            corner: (centre.0 - width / 2.0, centre.1 - height.abs() / 2.0),
            size: (width, height.abs()),
            rotation: atan2(across.1, across.0),
            shear: (across.0 * up.0 + across.1 * up.1) / (width * height),
            turns: [flip_x, flip_y ^ (height < 0.0), is_transposed],
            ..self
        }
    }

    #[inline(always)]
    pub(super) fn is_upright(&self) -> bool {
        self.rotation == 0.0 && self.shear == 0.0
    }

    #[inline(always)]
    pub fn corners(&self) -> [Point; 4] {
        let centre = self.centre();
        let sheared =
            corners(self.corner, self.size).map(|(x, y)| (x + self.shear * (y - centre.1), y));
        rotate(sheared, centre, self.rotation)
    }

    #[inline(always)]
    pub(super) fn centre(&self) -> Point {
        (self.corner.0 + self.size.0 / 2.0, self.corner.1 + self.size.1 / 2.0)
    }

    #[inline(always)]
    pub(super) fn bounds(&self) -> Area {
        let (left, bottom) = self.corner;
        let (right, top) = (left + self.size.0, bottom + self.size.1);
        match self.is_upright() {
            true => Area::around([(left, bottom), (right, top)]),
            false => Area::around(self.corners()),
        }
    }

    /// Whether each pixel of the part lands on one of the canvas, in the same order.
    #[inline(always)]
    pub(super) fn is_one_to_one(&self, part: Part) -> bool {
        self.keeps_size_of(part)
            && self.turns == [false; 3]
            && self.corner == (self.corner.0.floor(), self.corner.1.floor())
    }

    #[inline(always)]
    pub fn keeps_size_of(&self, part: Part) -> bool {
        self.is_upright() && self.size == (part.width.into(), part.height.into())
    }

    /// How far one pixel across the canvas, and one up, move within the part.
    pub(super) fn steps(&self, part: Part) -> [Point; 2] {
        let [flip_x, flip_y, is_transposed] = self.turns;
        let sign = |is_flipped| if is_flipped { -1.0 } else { 1.0 };
        rotate([(1.0, 0.0), (0.0, 1.0)], (0.0, 0.0), -self.rotation).map(|(x, y)| {
            let (x, y) =
                (sign(flip_x) * (x - self.shear * y) / self.size.0, sign(flip_y) * y / self.size.1);
            let (x, y) = if is_transposed { (-y, -x) } else { (x, y) };
            (x * f64::from(part.width), y * f64::from(part.height))
        })
    }
}
