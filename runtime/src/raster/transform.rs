//! Moves, turns and stretches the plane.

use gpl_abi::trigonometry::sine_and_cosine;

use super::geometry::Point;

/// It says where the point (0, 0) goes, and what a step along each axis becomes.
#[derive(Clone, Copy, PartialEq)]
pub struct Transform {
    pub across: Point,
    pub up: Point,
    pub origin: Point,
}

impl Transform {
    pub const NONE: Transform = Transform::moving((0.0, 0.0));

    pub const fn moving(origin: Point) -> Transform {
        Transform { across: (1.0, 0.0), up: (0.0, 1.0), origin }
    }

    pub const fn scaling((x, y): Point) -> Transform {
        Transform { across: (x, 0.0), up: (0.0, y), origin: (0.0, 0.0) }
    }

    /// From the x axis towards the y axis.
    #[inline]
    pub fn turning(degrees: f64) -> Transform {
        let (sine, cosine) = if degrees == 0.0 { (0.0, 1.0) } else { sine_and_cosine(degrees) };
        Transform { across: (cosine, sine), up: (-sine, cosine), origin: (0.0, 0.0) }
    }

    /// The same, with this point in the place of (0, 0).
    pub fn about(self, (x, y): Point) -> Transform {
        Transform::moving((-x, -y)).then(&self).then(&Transform::moving((x, y)))
    }

    #[inline]
    pub fn then(self, next: &Transform) -> Transform {
        Transform {
            across: next.step(self.across),
            up: next.step(self.up),
            origin: next.apply(self.origin),
        }
    }

    #[inline]
    pub fn apply(&self, point: Point) -> Point {
        let (x, y) = self.step(point);
        (self.origin.0 + x, self.origin.1 + y)
    }

    /// What becomes of a difference between two points.
    #[inline]
    pub fn step(&self, (x, y): Point) -> Point {
        (self.across.0 * x + self.up.0 * y, self.across.1 * x + self.up.1 * y)
    }

    /// By how much it enlarges areas. That is negative if it mirrors.
    #[inline]
    pub fn determinant(&self) -> f64 {
        self.across.0 * self.up.1 - self.across.1 * self.up.0
    }

    /// By how much it enlarges lengths, on average.
    #[inline]
    pub fn magnification(&self) -> f64 {
        self.determinant().abs().sqrt()
    }

    /// Whether it keeps the axes where they are, though perhaps not their directions.
    #[inline]
    pub fn is_upright(&self) -> bool {
        self.across.1 == 0.0 && self.up.0 == 0.0
    }

    /// Whether a circle stays one.
    #[inline]
    pub fn keeps_circles(&self) -> bool {
        let (x, y) = self.across;
        self.up == (-y, x) || self.up == (y, -x)
    }

    pub fn inverse(&self) -> Transform {
        let share = self.determinant().recip();
        let linear = Transform {
            across: (self.up.1 * share, -self.across.1 * share),
            up: (-self.up.0 * share, self.across.0 * share),
            origin: (0.0, 0.0),
        };
        Transform::moving((-self.origin.0, -self.origin.1)).then(&linear)
    }
}
