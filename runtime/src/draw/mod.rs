//! Paints the world on the CPU, so that a picture is the same on every machine.

mod canvas;
mod glyphs;
mod shapes;
mod sprite;

pub use canvas::Canvas;
pub(crate) use sprite::Sprite;

use crate::attribute::{Attribute, Shape};
use crate::memory::Memory;
use crate::order;
use crate::settings::Settings;
use crate::world::World;
use canvas::Colour;
use glyphs::Glyphs;

pub(crate) struct Painter {
    canvas: Canvas,
    background: Colour,
    glyphs: Glyphs,
}

impl Painter {
    pub fn new(settings: &Settings) -> Painter {
        Painter {
            canvas: Canvas::new(settings.width, settings.height),
            background: canvas::colour(settings.background),
            glyphs: Glyphs::default(),
        }
    }

    pub fn paint(&mut self, world: &mut World) -> &Canvas {
        let (canvas, memory) = (&mut self.canvas, &world.memory);
        canvas.clear(self.background);
        let visible = memory.table::<i32>(Attribute::Visible);
        let runs = world.order.runs(memory.table(Attribute::DrawingOrder));
        for object in order::objects(runs).filter(|object| visible[*object] != 0) {
            match world.shapes[object] {
                Shape::Rectangle => shapes::rectangle(canvas, memory, object),
                Shape::Circle => shapes::circle(canvas, memory, object),
                Shape::Triangle => shapes::triangle(canvas, memory, object),
                Shape::Textbox => self.glyphs.draw_textbox(canvas, &world.font, memory, object),
                Shape::Pixmap => {
                    let sprite = world.images.sprite(memory.int(Attribute::Image, object));
                    sprite.draw(canvas, corner(memory, object));
                }
            }
        }
        canvas
    }
}

/// An object's `x` and `y`, in a type that no sum of coordinates overflows.
#[inline]
fn corner(memory: &Memory, object: usize) -> (i64, i64) {
    (memory.int(Attribute::X, object).into(), memory.int(Attribute::Y, object).into())
}

#[inline]
fn colour_of(memory: &Memory, object: usize) -> Colour {
    let channel = |attribute| memory.double(attribute, object);
    canvas::colour([channel(Attribute::Red), channel(Attribute::Green), channel(Attribute::Blue)])
}
