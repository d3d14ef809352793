//! Paints the world on the CPU, so that a picture is the same on every machine.

mod cast;
mod fingerprint;
mod glyphs;
mod pictures;
mod shapes;

pub use crate::raster::canvas::Canvas;
pub(crate) use fingerprint::fingerprint;

use std::time::Duration;

use fearless_simd::{Simd, dispatch};
use gpl_abi::attribute::{Attribute, Shape};

use crate::memory::Memory;
use crate::objects::order;
use crate::raster::canvas::{self, Colour, Paint};
use crate::world::{Settings, World};
use cast::Cast;
use glyphs::Glyphs;

/// So many solid objects in a row are drawn from the front to the back, which skips hidden pixels.
const MIN_CROWD: usize = 256;

pub(crate) struct Painter {
    canvas: Canvas,
    background: Colour,
    is_y_down: bool,
    tick_interval: Duration,
    glyphs: Glyphs,
    cast: Cast,
    /// The visible objects, in order.
    shown: Vec<u32>,
}

impl Painter {
    pub fn new(settings: &Settings) -> Painter {
        Painter {
            canvas: Canvas::new(settings.width, settings.height),
            background: canvas::colour(settings.background),
            is_y_down: settings.is_y_down,
            tick_interval: settings.tick_interval,
            glyphs: Glyphs::default(),
            cast: Cast::default(),
            shown: Vec::new(),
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
        self.canvas.clear(self.background);
        if let Some(image) = world.story.stage.backdrop {
            pictures::backdrop(
                &mut self.canvas,
                world.assets.images.sprite(image),
                world.story.camera,
            );
        }
        let mut shown = std::mem::take(&mut self.shown);
        let visible = world.story.heap.memory.table::<i32>(Attribute::Visible);
        let runs =
            world.story.heap.order.runs(world.story.heap.memory.table(Attribute::DrawingOrder));
        shown.clear();
        shown.extend(
            order::objects(runs).filter(|object| visible[*object] != 0).map(|object| object as u32),
        );
        let mut rest = &mut shown[..];
        while !rest.is_empty() {
            let solid_count =
                rest.iter().take_while(|object| is_solid(world, view, **object as usize)).count();
            let is_crowd = solid_count >= MIN_CROWD;
            let objects = rest
                .split_off_mut(
                    ..if is_crowd { solid_count } else { rest.len().min(solid_count + 1) },
                )
                .expect("there are so many");
            if is_crowd {
                objects.reverse();
            }
            self.canvas.set_front_to_back(is_crowd);
            dispatch!(self.canvas.simd_level, simd => for object in objects { self.draw(simd, world, view, *object as usize) });
        }
        self.canvas.set_front_to_back(false);
        self.shown = shown;
        &self.canvas
    }

    #[inline(always)]
    fn draw<S: Simd>(&mut self, simd: S, world: &mut World, view: &View, object: usize) {
        let canvas = &mut self.canvas;
        let subject = &Subject {
            memory: &world.story.heap.memory,
            view,
            object,
            shape: world.story.heap.shapes[object],
        };
        match subject.shape {
            _ if object == world.story.stage.host => self.cast.paint(
                canvas,
                &world.story.stage,
                &mut world.assets.images,
                &world.assets.sheets,
                world.story.camera,
            ),
            Shape::Rectangle => shapes::rectangle(simd, canvas, subject),
            Shape::Circle => shapes::circle(simd, canvas, subject),
            Shape::Triangle => shapes::triangle(simd, canvas, subject),
            Shape::Line => shapes::line(simd, canvas, subject),
            Shape::Textbox => self.glyphs.draw_textbox(canvas, &world.assets.fonts, subject),
            Shape::Pixmap => {
                pictures::pixmap(canvas, &mut world.assets.images, &world.story.maps, subject)
            }
            Shape::Object => {
                pictures::object(canvas, &mut world.assets.images, &world.assets.sheets, subject)
            }
        }
    }
}

/// Whether an object hides all that is behind each pixel that it touches.
#[inline]
fn is_solid(world: &World, view: &View, object: usize) -> bool {
    let subject = &Subject {
        memory: &world.story.heap.memory,
        view,
        object,
        shape: world.story.heap.shapes[object],
    };
    match subject.shape {
        Shape::Pixmap => pictures::is_solid(&world.assets.images, subject),
        Shape::Textbox | Shape::Object => false,
        _ => subject.double(Attribute::Alpha) >= 1.0 && object != world.story.stage.host,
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
