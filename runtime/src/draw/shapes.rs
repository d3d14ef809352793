//! The outlines of rectangles, circles, triangles and lines on the canvas.

use gpl_abi::attribute::Attribute;

use super::Subject;
use crate::objects::boxes;
use crate::raster::geometry::{Area, rotate};
use crate::raster::outline::Outline;

pub fn rectangle(subject: &Subject) -> Outline {
    let (width, height) = (subject.int(Attribute::Width), subject.int(Attribute::Height));
    let (x, y) = subject.corner(height);
    let right = x + width;
    let top = y + height;
    let rotation = subject.double(Attribute::Rotation);
    if rotation == 0.0 {
        return Outline::Box(Area {
            columns: x.min(right)..x.max(right),
            rows: y.min(top)..y.max(top),
        });
    }
    let corners = [(x, y), (right, y), (right, top), (x, top)].map(|(x, y)| (x as f64, y as f64));
    let centre = ((x + right) as f64 / 2.0, (y + top) as f64 / 2.0);
    Outline::Polygon(rotate(corners, centre, rotation))
}

pub fn circle(subject: &Subject) -> Outline {
    let radius = subject.int(Attribute::Radius);
    let (x, y) = subject.corner(2 * radius);
    Outline::Circle { middle: (x + radius, y + radius), radius }
}

pub fn triangle(subject: &Subject) -> Outline {
    let Subject { memory, object, .. } = *subject;
    let height = i64::from(boxes::apex(memory, object)) - subject.int(Attribute::Y);
    let (x, y) = subject.corner(height);
    let own_x = subject.int(Attribute::X) as f64;
    let x = x as f64;
    let y = y as f64;
    let size = subject.int(Attribute::TriangleSize) as f64;
    let apex = (x + ((own_x + size / 2.0).trunc() - own_x), y + height as f64);
    let mut corners = [(x, y), (x + size, y), apex];
    let rotation = subject.double(Attribute::Rotation);
    if rotation != 0.0 {
        corners = rotate(
            corners,
            (x + size / 2.0, y + boxes::triangle_height(memory, object) / 2.0),
            rotation,
        );
    }
    Outline::Polygon([corners[0], corners[1], corners[2], corners[2]])
}

/// A line runs between the centres of its end pixels, and overlaps each end by half its
/// thickness.
pub fn line(subject: &Subject) -> Outline {
    let (x, y) = subject.corner(1);
    let up =
        subject.int(Attribute::Height) as f64 * if subject.view.is_y_down { -1.0 } else { 1.0 };
    let across = subject.int(Attribute::Width) as f64;
    let half = subject.double(Attribute::Thickness).max(0.0) / 2.0;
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
    Outline::Polygon([corner(0.0, -1.0), corner(1.0, -1.0), corner(1.0, 1.0), corner(0.0, 1.0)])
}
