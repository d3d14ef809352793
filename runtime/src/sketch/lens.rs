//! The camera's zoom and shake, and how it all maps a game's world onto a canvas.

use gpl_abi::trigonometry::sine_and_cosine;

use crate::raster::geometry::Point;
use crate::raster::transform::Transform;
use crate::save::format::Lens;

/// This angle never repeats, so a shake looks random without using up the game's random numbers.
const GOLDEN_ANGLE: f64 = 137.507_764;

impl Lens {
    pub(crate) fn set_zoom(&mut self, zoom: f64) {
        self.zoom = if zoom.is_nan() { 1.0 } else { zoom.clamp(0.01, 256.0) };
    }

    /// A weaker shake does not cut a stronger one short.
    pub(crate) fn start_shake(&mut self, strength: f64, ticks: i32, now: u64) {
        if ticks > 0 && strength >= self.strength(now) {
            (self.shake, self.shake_ticks, self.shake_end) =
                (strength, ticks as u32, now + ticks as u64);
        }
    }

    fn strength(&self, now: u64) -> f64 {
        self.shake * self.shake_end.saturating_sub(now) as f64 / f64::from(self.shake_ticks.max(1))
    }

    /// By how much the shake moves the picture. It is by whole pixels, which are the fastest to draw.
    pub(crate) fn jolt(&self, now: u64) -> (i32, i32) {
        let (sine, cosine) = sine_and_cosine((now % 360_000) as f64 * GOLDEN_ANGLE);
        [cosine, sine]
            .map(|share| (share * self.strength(now)).round().clamp(-1e6, 1e6) as i32)
            .into()
    }
}

/// How the game's world maps onto a canvas in one frame.
#[derive(Clone, Copy)]
pub struct View {
    pub camera: (i32, i32),
    /// How far it is beyond that. What lies on whole pixels ignores this unless it is zoomed, and so stays sharp.
    pub fraction: Point,
    pub jolt: (i32, i32),
    pub zoom: f64,
    pub is_y_down: bool,
    pub is_pixel_art: bool,
    pub width: i64,
    pub height: i64,
}

impl View {
    /// How far the camera has moved a thing with this parallax along each axis.
    #[inline(always)]
    pub fn shift(&self, parallax: Point) -> (i64, i64) {
        let shift = |camera: i32, jolt: i32, parallax: f64| {
            i64::from((f64::from(camera) * parallax).floor() as i32)
                + if parallax == 0.0 { 0 } else { i64::from(jolt) }
        };
        (
            shift(self.camera.0, self.jolt.0, parallax.0),
            shift(self.camera.1, self.jolt.1, parallax.1),
        )
    }

    /// What the zoom does to the canvas, if anything. What is far away is zoomed less.
    #[inline(always)]
    pub fn zooming(&self, parallax: f64) -> Option<Transform> {
        (self.zoom != 1.0 && parallax > 0.0).then(|| self.exactly(parallax))
    }

    /// What the camera's fraction and the zoom do to the canvas.
    #[inline]
    pub fn exactly(&self, parallax: f64) -> Transform {
        let zoom = 1.0 + (self.zoom - 1.0) * parallax.clamp(0.0, 1.0);
        let (x, y) =
            self.turning_over().step((-self.fraction.0 * parallax, -self.fraction.1 * parallax));
        let kept = |shift: f64, side: i64| shift * zoom + side as f64 / 2.0 * (1.0 - zoom);
        Transform {
            origin: (kept(x, self.width), kept(y, self.height)),
            ..Transform::scaling((zoom, zoom))
        }
    }

    /// From the window's own pixels, as the game counts them, to the canvas.
    pub fn turning_over(&self) -> Transform {
        let over =
            Transform { origin: (0.0, self.height as f64), ..Transform::scaling((1.0, -1.0)) };
        if self.is_y_down { over } else { Transform::NONE }
    }

    pub fn to_canvas(self, parallax: f64) -> Transform {
        let (x, y) = self.shift((parallax, parallax));
        let unzoomed = Transform::moving((-x as f64, -y as f64)).then(&self.turning_over());
        unzoomed.then(&self.exactly(parallax))
    }
}
