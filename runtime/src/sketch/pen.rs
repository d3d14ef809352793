//! The settings that a drawing call does not take as arguments.

use crate::media::text::Style;
use crate::raster::canvas::Paint;
use crate::raster::geometry::Point;
use crate::raster::transform::Transform;

#[derive(Clone)]
pub struct Pen {
    /// Its colour is the tint for images.
    pub paint: Paint,
    pub transform: Transform,
    /// That of lines.
    pub width: f64,
    /// `None` leaves it to the game's setting.
    pub is_smooth: Option<bool>,
    /// A mark is in front of the objects whose `drawing_order` is no higher.
    pub layer: i32,
    pub parallax: f64,
    /// A corner and a size, which neither the transform nor the camera moves.
    pub clip: Option<[Point; 2]>,
    /// The handle of the image to draw into, or 0 for the window.
    pub target: i32,
    pub style: Style,
    pub outline: i32,
}

impl Default for Pen {
    fn default() -> Pen {
        Pen {
            paint: Paint::PLAIN,
            transform: Transform::NONE,
            width: 1.0,
            is_smooth: None,
            layer: 0,
            parallax: 1.0,
            clip: None,
            target: 0,
            style: Style { font: 0, size: 0.1, spacing: 0, room: None, align: 0 },
            outline: 0,
        }
    }
}

impl Pen {
    /// Adds a step that comes before those that it has, so that it works in the pen's own directions.
    #[inline]
    pub fn prepend(&mut self, step: Transform) {
        self.transform = step.then(&self.transform);
    }
}
