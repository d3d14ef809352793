//! The object that is being drawn, and where the camera puts it.

use gpl_abi::attribute::{Attribute, Shape};

use crate::memory::Memory;
use crate::raster::canvas::{self, Paint, WHITE};
use crate::raster::transform::Transform;
use crate::sketch::lens::View;
use crate::world::{Settings, World};

/// What holds for all the objects of one frame.
pub struct Scene {
    pub view: View,
    /// The game's own time, for animated tiles.
    pub milliseconds: u64,
    /// Whether edges are smooth.
    pub is_smooth: bool,
    /// Whether an object can lie between pixels.
    has_fractions: bool,
}

impl Scene {
    pub fn new(World { story, manifest, .. }: &World, settings: &Settings) -> Scene {
        let &Settings { width, height, is_y_down, is_pixel_art, tick_interval, .. } = settings;
        let (jolt, zoom) = (story.lens.jolt(story.ticks), story.lens.zoom);
        let is_used = |[_, exact]: [Attribute; 2]| story.heap.memory.length(exact.column()) > 0;
        Scene {
            view: View {
                camera: story.camera,
                fraction: if is_pixel_art { (0.0, 0.0) } else { story.lens.fraction },
                jolt,
                zoom,
                is_y_down,
                is_pixel_art,
                width: width.into(),
                height: height.into(),
            },
            milliseconds: (tick_interval.as_micros() as u64).wrapping_mul(story.ticks) / 1000,
            is_smooth: !manifest.is_plain && !is_pixel_art,
            has_fractions: !is_pixel_art && Attribute::POSITION.into_iter().any(is_used),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub memory: &'a Memory,
    pub scene: &'a Scene,
    pub object: usize,
    pub shape: Shape,
}

impl Subject<'_> {
    /// Returns an int attribute, in a type that no sum of coordinates overflows.
    #[inline(always)]
    pub fn int(&self, attribute: Attribute) -> i64 {
        self.memory.int_or_default(attribute, self.shape, self.object).into()
    }

    #[inline(always)]
    pub fn double(&self, attribute: Attribute) -> f64 {
        self.memory.double_or_default(attribute, self.shape, self.object)
    }

    /// Where the bottom left of its box is on the canvas before any adjustment, if the box is this high.
    #[inline(always)]
    pub fn corner(&self, height: i64) -> (i64, i64) {
        self.corner_with(height, (1.0, 1.0))
    }

    /// Returns the corner as `corner` does, for a part that has a parallax of its own as well.
    #[inline(always)]
    pub fn corner_with(&self, height: i64, parallax: (f64, f64)) -> (i64, i64) {
        let (own, view) = (self.double(Attribute::Parallax), &self.scene.view);
        let shift = view.shift((own * parallax.0, own * parallax.1));
        let (x, y) = (self.int(Attribute::X) - shift.0, self.int(Attribute::Y) - shift.1);
        (x, if view.is_y_down { view.height - y - height } else { y })
    }

    /// What the fractions of its position and the zoom then do to it, if anything.
    #[inline(always)]
    pub fn adjustment(&self) -> Option<Transform> {
        let (view, parallax) = (&self.scene.view, self.double(Attribute::Parallax));
        let fraction = |[_, exact]: [Attribute; 2]| self.double(exact) - self.double(exact).floor();
        match self.scene.has_fractions.then(|| Attribute::POSITION.map(fraction)) {
            Some([x, y]) if x > 0.0 || y > 0.0 => Some(
                Transform::moving(view.turning_over().step((x, y))).then(&view.exactly(parallax)),
            ),
            _ => view.zooming(parallax),
        }
    }

    #[inline(always)]
    pub fn paint(&self) -> Paint {
        let colour = canvas::colour(
            [Attribute::Red, Attribute::Green, Attribute::Blue].map(|channel| self.double(channel)),
        );
        Paint::new(colour, canvas::byte(self.double(Attribute::Alpha)))
    }

    /// The paint for a picture, whose tint is in this attribute.
    #[inline(always)]
    pub fn tint(&self, filter: Attribute) -> Paint {
        Paint::new(self.int(filter) as u32 & WHITE, canvas::byte(self.double(Attribute::Alpha)))
    }
}
