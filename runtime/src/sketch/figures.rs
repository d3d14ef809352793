//! What can be drawn, and how each kind is put on an easel.

use std::sync::Arc;

use gpl_abi::trigonometry::sine_and_cosine;

use super::lens::View;
use super::pen::Pen;
use crate::media::text::{Fonts, Ink};
use crate::raster::canvas::Paint;
use crate::raster::easel::Easel;
use crate::raster::geometry::{Area, Point, corners};
use crate::raster::outline::Outline;
use crate::raster::path::Path;
use crate::raster::placement::{Part, Placement};
use crate::raster::smooth::{Ring, Smooth};
use crate::raster::sprite::Sprite;
use crate::raster::stroke::{bar, direction, stroke};
use crate::raster::transform::Transform;

const MAX_ARC_STEPS: f64 = 720.0;

/// Its points are in the game's world, before the pen's transform.
#[derive(Clone)]
pub enum Figure {
    Pixel(Point),
    Line(Point, Point),
    Rectangle {
        corner: Point,
        size: Point,
        is_filled: bool,
    },
    Circle {
        middle: Point,
        radius: f64,
        is_filled: bool,
    },
    /// A filled one is a slice. The angles are its first and its last.
    Arc {
        middle: Point,
        radius: f64,
        angles: (f64, f64),
        is_filled: bool,
    },
    Polygon(Box<[Point]>, Trace),
    Image(Stamp),
    Text(Box<str>, Point),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Trace {
    Filled,
    Closed,
    Open,
}

#[derive(Clone)]
pub struct Stamp {
    pub sprite: Arc<Sprite>,
    pub part: Part,
    /// The point of the part, from its top left, that is put at `place`, and turned and scaled about.
    pub anchor: (f32, f32),
    pub place: Point,
    pub rotation: f64,
    pub scale: Point,
    /// The bytes of a made image that were copied for this alone.
    pub copied: u32,
}

impl Figure {
    /// The memory that it holds besides its own.
    #[inline]
    pub(super) fn bytes(&self) -> usize {
        match self {
            Figure::Polygon(corners, _) => size_of_val(&**corners),
            Figure::Image(stamp) => stamp.copied as usize,
            Figure::Text(text, _) => text.len(),
            _ => 0,
        }
    }
}

/// Draws figures with one pen.
pub struct Artist<'a> {
    pen: &'a Pen,
    /// From the figures' points to the canvas.
    transform: Transform,
    is_y_down: bool,
    is_smooth: bool,
    /// That of lines, on the canvas.
    width: f64,
}

impl<'a> Artist<'a> {
    /// It sets the easel's clip.
    pub fn new(easel: &mut Easel, pen: &'a Pen, view: &View) -> Artist<'a> {
        let on_canvas = |[corner, size]: [Point; 2]| {
            Area::around(corners(corner, size).map(|point| view.turning_over().apply(point)))
        };
        easel.set_clip(pen.clip.map(on_canvas));
        let transform = pen.transform.then(&view.to_canvas(pen.parallax));
        let is_smooth = pen.is_smooth.unwrap_or(!view.is_pixel_art);
        let width = pen.width * transform.magnification();
        let width = if is_smooth || width <= 0.0 { width } else { width.round().max(1.0) };
        Artist { pen, transform, is_y_down: view.is_y_down, is_smooth, width }
    }

    pub fn draw(
        &self,
        easel: &mut Easel,
        fonts: (&mut Fonts, &[i32]),
        figure: &Figure,
        paint: Paint,
    ) {
        match *figure {
            Figure::Pixel((x, y)) => {
                self.fill_box(easel, (x.floor(), y.floor()), (1.0, 1.0), paint)
            }
            Figure::Line(from, to) => self.line(easel, self.on_line(from), self.on_line(to), paint),
            Figure::Rectangle { corner, size, is_filled: true } => {
                self.fill_box(easel, corner, size, paint)
            }
            Figure::Rectangle { corner, size, .. } => self.frame(easel, corner, size, paint),
            Figure::Circle { middle, radius, is_filled } => {
                self.circle(easel, middle, radius, is_filled, paint)
            }
            Figure::Arc { middle, radius, angles, is_filled } => {
                self.arc(easel, middle, radius, angles, is_filled, paint)
            }
            Figure::Polygon(ref corners, Trace::Filled) => self.fill_polygon(easel, corners, paint),
            Figure::Polygon(ref corners, trace) => {
                self.lines(easel, corners, trace == Trace::Closed, paint)
            }
            Figure::Image(ref stamp) => self.image(easel, stamp, paint),
            Figure::Text(ref text, place) => self.text(easel, fonts, text, place, paint),
        }
    }

    /// Whether a point has whole coordinates in the game's world. What has such corners may be one of many
    /// tiles. It gets sharp edges wherever the camera puts it, or seams would show between them.
    #[inline]
    fn is_on_grid(&self, point: Point) -> bool {
        let (x, y) = self.pen.transform.apply(point);
        x == x as i32 as f64 && y == y as i32 as f64
    }

    fn fill_box(&self, easel: &mut Easel, corner: Point, size: Point, paint: Paint) {
        let is_sharp = !self.is_smooth
            || self.is_on_grid(corner) && self.is_on_grid((corner.0 + size.0, corner.1 + size.1));
        let corners = corners(corner, size).map(|corner| self.transform.apply(corner));
        if self.transform.is_upright() && is_sharp {
            easel.fill(Outline::Box(Area::around([corners[0], corners[2]])), paint)
        } else {
            easel.fill_convex(corners, self.is_smooth, paint)
        }
    }

    /// The line lies just inside the rectangle.
    fn frame(&self, easel: &mut Easel, corner: Point, size: Point, paint: Paint) {
        let (left, bottom) = (corner.0 + size.0.min(0.0), corner.1 + size.1.min(0.0));
        let (width, height, line) =
            (size.0.abs(), size.1.abs(), self.width.max(0.0) / self.transform.magnification());
        if 2.0 * line >= width.min(height) {
            return self.fill_box(easel, corner, size, paint);
        }
        let inner =
            corners((left + line, bottom + line), (width - 2.0 * line, height - 2.0 * line));
        let [mut outer, mut hole] = [corners((left, bottom), (width, height)), inner]
            .map(|corners| corners.map(|corner| self.transform.apply(corner)));
        if !self.is_smooth && self.transform.is_upright() {
            [outer, hole] = [outer, hole]
                .map(|corners| corners.map(|(x, y)| ((x - 0.5).ceil(), (y - 0.5).ceil())));
        }
        hole.reverse();
        let mut path = Path::new(8, !self.is_smooth);
        [outer, hole].iter().for_each(|corners| path.add_loop(corners));
        easel.fill_path(path, paint);
    }

    /// Where a line passes on the canvas. If its width is odd, that is through the middle of the pixel
    /// with these coordinates, so that it covers whole pixels.
    #[inline]
    fn on_line(&self, point: Point) -> Point {
        let (x, y) = self.transform.apply(point);
        let (x, y) = match (self.is_smooth, self.is_y_down) {
            (true, _) => (x, y),
            (false, true) => (x.floor(), y.ceil()),
            (false, false) => (x.floor(), y.floor()),
        };
        let half = if self.width < 1.5 || (self.width + 0.5) as i64 % 2 == 1 { 0.5 } else { 0.0 };
        (x + half, if self.is_y_down { y - half } else { y + half })
    }

    fn line(&self, easel: &mut Easel, from: Point, to: Point, paint: Paint) {
        let mut width = self.width;
        if !self.is_smooth && width == 1.0 {
            // This leaves just one pixel in each row of a steep line, and in each column of a flat one.
            let (run, rise) = direction(from, to);
            width = run.abs().max(rise.abs());
        }
        // The nudge settles which pixel gets a line that passes just between two.
        let nudge = if self.is_smooth { 0.0 } else { 1e-6 };
        if width > 0.0 {
            easel.fill_convex(
                bar(from, to, width).map(|(x, y)| (x + nudge, y + 3.0 * nudge)),
                self.is_smooth,
                paint,
            );
        }
    }

    fn lines(&self, easel: &mut Easel, corners: &[Point], is_closed: bool, paint: Paint) {
        let points: Vec<_> = corners.iter().map(|corner| self.on_line(*corner)).collect();
        if !self.is_smooth && self.width == 1.0 {
            let ends = points.iter().skip(1).chain(points.first().filter(|_| is_closed));
            points.iter().zip(ends).for_each(|(from, to)| self.line(easel, *from, *to, paint));
        } else if self.width > 0.0 {
            easel.fill_path(stroke(points, self.width, is_closed, !self.is_smooth), paint);
        }
    }

    fn fill_polygon(&self, easel: &mut Easel, corners: &[Point], paint: Paint) {
        let corners: Vec<_> = corners.iter().map(|corner| self.transform.apply(*corner)).collect();
        if let [first, second, third] = corners[..] {
            return easel.fill_convex([first, second, third, third], self.is_smooth, paint);
        }
        let mut path = Path::new(corners.len(), !self.is_smooth);
        path.add_loop(&corners);
        easel.fill_path(path, paint);
    }

    /// The line lies just inside the circle.
    fn circle(&self, easel: &mut Easel, middle: Point, radius: f64, is_filled: bool, paint: Paint) {
        if !self.transform.keeps_circles() {
            return self.arc(easel, middle, radius, (0.0, 360.0), is_filled, paint);
        }
        let (x, y) = self.transform.apply(middle);
        let outer = radius * self.transform.magnification();
        let middle = if self.is_smooth { (x, y) } else { ((x + 0.5).floor(), (y + 0.5).floor()) };
        let inner = if is_filled { 0.0 } else { outer - self.width };
        easel.fill_smooth(
            Smooth::Ring(Ring { middle, outer, inner, is_sharp: !self.is_smooth }),
            paint,
        );
    }

    fn arc(
        &self,
        easel: &mut Easel,
        middle: Point,
        radius: f64,
        (first, last): (f64, f64),
        is_filled: bool,
        paint: Paint,
    ) {
        let (sweep, magnification) =
            ((last - first).clamp(-360.0, 360.0), self.transform.magnification());
        if radius <= 0.0 || sweep == 0.0 {
            return;
        }
        // With so many straight steps, none is a tenth of a pixel from the curve.
        let steps =
            (sweep.abs() / 40.0 * (radius * magnification).sqrt()).ceil().clamp(4.0, MAX_ARC_STEPS);
        let curve = |radius: f64| {
            (0..=steps as u32).map(move |step| {
                let (sine, cosine) = sine_and_cosine(first + sweep * f64::from(step) / steps);
                (middle.0 + radius * cosine, middle.1 + radius * sine)
            })
        };
        let inner =
            if is_filled { 0.0 } else { (radius - self.width.max(0.0) / magnification).max(0.0) };
        self.fill_polygon(
            easel,
            &curve(radius).chain(curve(inner).rev()).collect::<Vec<_>>(),
            paint,
        );
    }

    /// What stands upright in the game's world has to be turned over where y counts down.
    #[inline]
    fn standing(&self) -> f64 {
        if self.is_y_down { -1.0 } else { 1.0 }
    }

    fn image(&self, easel: &mut Easel, stamp: &Stamp, paint: Paint) {
        let size = (f64::from(stamp.part.width), f64::from(stamp.part.height));
        let corner = (-f64::from(stamp.anchor.0), f64::from(stamp.anchor.1) - size.1);
        let own = Transform::scaling((stamp.scale.0, stamp.scale.1 * self.standing()))
            .then(&Transform::turning(stamp.rotation));
        let transform = Transform { origin: stamp.place, ..own }.then(&self.transform);
        let is_tile = stamp.rotation == 0.0
            && stamp.scale == (1.0, 1.0)
            && self.is_on_grid(stamp.place)
            && transform.is_upright();
        let placement = Placement {
            paint,
            is_smooth: self.is_smooth && !is_tile,
            ..Placement::at(corner, size)
        };
        easel.show(
            &stamp.sprite,
            stamp.part,
            Placement { is_smooth: self.is_smooth, ..placement.through(&transform) },
        );
    }

    fn text(
        &self,
        easel: &mut Easel,
        (fonts, fallbacks): (&mut Fonts, &[i32]),
        text: &str,
        (x, y): Point,
        paint: Paint,
    ) {
        let Pen { style, outline, .. } = self.pen;
        let height = fonts.lay_out(text, style, fallbacks).height();
        let origin = (x, if self.is_y_down { y + height.round() } else { y });
        let transform = Transform { origin, ..Transform::scaling((1.0, self.standing())) }
            .then(&self.transform);
        fonts.draw(easel, text, Ink { transform, paint, outline: *outline });
    }
}
