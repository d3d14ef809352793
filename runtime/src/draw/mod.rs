//! Paints the world on the CPU, so that a picture is the same on every machine.

mod cast;
mod fingerprint;
mod glyphs;
mod pictures;
mod shapes;

pub use crate::raster::canvas::Canvas;
pub(crate) use fingerprint::fingerprint;

use std::time::Duration;

use gpl_abi::attribute::{Attribute, Shape};

use crate::memory::Memory;
use crate::objects::order;
use crate::raster::canvas::{self, Colour, Paint};
use crate::raster::easel::{Easel, Queue};
use crate::world::{Settings, World};
use cast::Cast;
use glyphs::Glyphs;

pub(crate) struct Painter {
    canvas: Canvas,
    queue: Queue,
    background: Colour,
    is_y_down: bool,
    tick_interval: Duration,
    glyphs: Glyphs,
    cast: Cast,
}

impl Painter {
    pub fn new(settings: &Settings) -> Painter {
        Painter {
            canvas: Canvas::new(settings.width, settings.height),
            queue: Queue::default(),
            background: canvas::colour(settings.background),
            is_y_down: settings.is_y_down,
            tick_interval: settings.tick_interval,
            glyphs: Glyphs::default(),
            cast: Cast::default(),
        }
    }

    pub fn paint(&mut self, world: &mut World) -> &Canvas {
        cast::refresh(world);
        let milliseconds =
            (self.tick_interval.as_micros() as u64).wrapping_mul(world.story.ticks) / 1000;
        let view = &View {
            camera: world.story.camera,
            is_y_down: self.is_y_down,
            height: self.canvas.height.into(),
            milliseconds,
        };
        let World { story, assets, session, .. } = world;
        let cores = |job: &(dyn Fn() + Sync)| session.host.run_on_all_cores(job);
        let easel = &mut Easel::new(
            &mut self.canvas,
            &mut self.queue,
            self.background,
            session.simd_level,
            &cores,
        );
        if let Some(image) = story.stage.backdrop {
            pictures::backdrop(easel, assets.images.sprite(image), story.camera);
        }
        let memory = &story.heap.memory;
        let visible = memory.table::<i32>(Attribute::Visible);
        let runs = story.heap.order.runs(memory.table(Attribute::DrawingOrder));
        for object in order::objects(runs).filter(|object| visible[*object] != 0) {
            let subject = &Subject { memory, view, object, shape: story.heap.shapes[object] };
            match subject.shape {
                _ if object == story.stage.host => self.cast.paint(
                    easel.paint(),
                    &story.stage,
                    &mut assets.images,
                    &assets.sheets,
                    story.camera,
                ),
                Shape::Rectangle => easel.fill(shapes::rectangle(subject), subject.paint()),
                Shape::Circle => easel.fill(shapes::circle(subject), subject.paint()),
                Shape::Triangle => easel.fill(shapes::triangle(subject), subject.paint()),
                Shape::Line => easel.fill(shapes::line(subject), subject.paint()),
                Shape::Textbox => self.glyphs.draw_textbox(easel, &assets.fonts, subject),
                Shape::Pixmap => pictures::pixmap(easel, &mut assets.images, &story.maps, subject),
                Shape::Object => {
                    pictures::object(easel, &mut assets.images, &assets.sheets, subject)
                }
            }
        }
        easel.paint();
        &self.canvas
    }
}

/// How the game's world maps onto the canvas in this frame.
struct View {
    camera: (i32, i32),
    is_y_down: bool,
    height: i64,
    /// The game's own time, for animated tiles.
    milliseconds: u64,
}

/// The object being drawn.
#[derive(Clone, Copy)]
struct Subject<'a> {
    memory: &'a Memory,
    view: &'a View,
    object: usize,
    shape: Shape,
}

impl Subject<'_> {
    /// Returns an int attribute, in a type that no sum of coordinates overflows.
    #[inline(always)]
    fn int(&self, attribute: Attribute) -> i64 {
        self.memory.int_or_default(attribute, self.shape, self.object).into()
    }

    #[inline(always)]
    fn double(&self, attribute: Attribute) -> f64 {
        self.memory.double_or_default(attribute, self.shape, self.object)
    }

    /// Where the bottom left of its box is on the canvas, if the box is this high.
    #[inline(always)]
    fn corner(&self, height: i64) -> (i64, i64) {
        self.corner_with(height, (1.0, 1.0))
    }

    /// Returns the corner as `corner` does, for a part that has a parallax of its own as well.
    #[inline(always)]
    fn corner_with(&self, height: i64, parallax: (f64, f64)) -> (i64, i64) {
        let own = self.double(Attribute::Parallax);
        let shift =
            |camera: i32, parallax: f64| i64::from((f64::from(camera) * own * parallax) as i32);
        let x = self.int(Attribute::X) - shift(self.view.camera.0, parallax.0);
        let y = self.int(Attribute::Y) - shift(self.view.camera.1, parallax.1);
        (x, if self.view.is_y_down { self.view.height - y - height } else { y })
    }

    #[inline(always)]
    fn paint(&self) -> Paint {
        let colour = canvas::colour(
            [Attribute::Red, Attribute::Green, Attribute::Blue].map(|channel| self.double(channel)),
        );
        Paint { colour, alpha: canvas::byte(self.double(Attribute::Alpha)) }
    }
}
