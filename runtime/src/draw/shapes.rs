//! The outlines of rectangles, circles, triangles and lines on the canvas.

use gpl_abi::attribute::{Attribute, Shape};

use super::Subject;
use crate::objects::boxes;
use crate::raster::easel::Easel;
use crate::raster::geometry::{Area, rotate};
use crate::raster::outline::Outline;
use crate::raster::smooth::{Ring, Smooth};
use crate::raster::stroke::bar;
use crate::raster::transform::Transform;

#[inline(always)]
pub fn fill(easel: &mut Easel, outline: Outline, subject: &Subject) {
    let adjustment = subject.adjustment();
    // These lie on whole pixels, and would only be blurred.
    let is_square = match subject.shape {
        Shape::Line => subject.int(Attribute::Width) == 0 || subject.int(Attribute::Height) == 0,
        _ => matches!(outline, Outline::Box(_)),
    };
    match adjustment.is_none() && (!subject.scene.is_smooth || is_square) {
        true => easel.fill(outline, subject.paint()),
        false => fill_exactly(easel, outline, &adjustment.unwrap_or(Transform::NONE), subject),
    }
}

fn fill_exactly(easel: &mut Easel, outline: Outline, transform: &Transform, subject: &Subject) {
    let corners = match outline {
        Outline::Box(area) => area.corners(),
        Outline::Polygon(corners) => corners,
        Outline::Circle { middle: (x, y), radius } => {
            let (middle, outer) =
                (transform.apply((x as f64, y as f64)), radius as f64 * transform.across.0);
            let ring = Ring { middle, outer, inner: 0.0, is_sharp: !subject.scene.is_smooth };
            return easel.fill_smooth(Smooth::Ring(ring), subject.paint());
        }
    };
    easel.fill_convex(
        corners.map(|corner| transform.apply(corner)),
        subject.scene.is_smooth,
        subject.paint(),
    )
}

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
    let up = subject.int(Attribute::Height) as f64
        * if subject.scene.view.is_y_down { -1.0 } else { 1.0 };
    let (from, across) = ((x as f64 + 0.5, y as f64 + 0.5), subject.int(Attribute::Width) as f64);
    Outline::Polygon(bar(
        from,
        (from.0 + across, from.1 + up),
        subject.double(Attribute::Thickness).max(0.0),
    ))
}
