//! Paints the world on the CPU, so that a picture is the same on every machine.

mod cast;
mod fingerprint;
pub mod magnify;
mod maps;
mod pictures;
mod shapes;
mod subject;

pub use crate::raster::canvas::Canvas;
pub(crate) use fingerprint::fingerprint;

use std::iter::Peekable;

use gpl_abi::attribute::{Attribute, Shape};

use crate::media::text::{Fonts, Ink, Style};
use crate::objects::order;
use crate::raster::canvas;
use crate::raster::easel::{Easel, Queue};
use crate::raster::transform::Transform;
use crate::sketch::lens::View;
use crate::sketch::pen::Pen;
use crate::sketch::{Artist, Mark};
use crate::world::{Settings, World};
use cast::Cast;
use subject::{Scene, Subject};

pub(crate) struct Painter {
    canvas: Canvas,
    queue: Queue,
    settings: Settings,
    cast: Cast,
}

impl Painter {
    pub fn new(settings: &Settings) -> Painter {
        Painter {
            canvas: Canvas::new(settings.width, settings.height),
            queue: Queue::default(),
            settings: settings.clone(),
            cast: Cast::default(),
        }
    }

    pub fn exchange(&mut self, mut spare: Canvas) -> Canvas {
        if (spare.width, spare.height) != (self.canvas.width, self.canvas.height) {
            spare = Canvas::new(self.canvas.width, self.canvas.height);
        }
        std::mem::replace(&mut self.canvas, spare)
    }

    pub fn paint(&mut self, world: &mut World) -> &Canvas {
        world.assets.images.trim();
        cast::refresh(world);
        let scene = &Scene::new(world, &self.settings);
        let World { story, assets, session, .. } = world;
        let cores = |job: &(dyn Fn() + Sync)| session.host.run_on_all_cores(job);
        let easel = &mut Easel::new(&mut self.canvas, &mut self.queue, session.simd_level, &cores);
        easel.set_background(canvas::colour(self.settings.background));
        if let Some(image) = story.stage.backdrop {
            pictures::backdrop(easel, assets.images.sprite(image), &scene.view);
        }
        let (memory, fallbacks) = (&story.heap.memory, &story.fallback_fonts[..]);
        let [visible, orders] =
            [Attribute::Visible, Attribute::DrawingOrder].map(|column| memory.table::<i32>(column));
        let marks = &mut story.sketch.shown.marks().peekable();
        for object in
            order::objects(story.heap.order.runs(orders)).filter(|object| visible[*object] != 0)
        {
            if marks.peek().is_some_and(|(_, pen)| pen.layer < orders[object]) {
                draw_marks(
                    easel,
                    marks,
                    orders[object].into(),
                    &scene.view,
                    &mut assets.fonts,
                    fallbacks,
                );
            }
            let subject = &Subject { memory, scene, object, shape: story.heap.shapes[object] };
            match subject.shape {
                _ if object == story.stage.host => self.cast.paint(
                    easel,
                    &story.stage,
                    &mut assets.images,
                    &assets.sheets,
                    &scene.view,
                ),
                Shape::Rectangle => shapes::fill(easel, shapes::rectangle(subject), subject),
                Shape::Circle => shapes::fill(easel, shapes::circle(subject), subject),
                Shape::Triangle => shapes::fill(easel, shapes::triangle(subject), subject),
                Shape::Line => shapes::fill(easel, shapes::line(subject), subject),
                Shape::Textbox => draw_textbox(easel, &mut assets.fonts, fallbacks, subject),
                Shape::Pixmap => pictures::pixmap(
                    easel,
                    &mut assets.images,
                    &mut story.made_images,
                    &story.maps,
                    subject,
                ),
                Shape::Object => {
                    pictures::object(easel, &mut assets.images, &assets.sheets, subject)
                }
            }
        }
        draw_marks(easel, marks, i64::MAX, &scene.view, &mut assets.fonts, fallbacks);
        easel.paint();
        &self.canvas
    }
}

/// Draws the marks that are behind an object with this `drawing_order`.
#[inline(never)]
fn draw_marks<'a>(
    easel: &mut Easel,
    marks: &mut Peekable<impl Iterator<Item = (&'a Mark, &'a Pen)>>,
    order: i64,
    view: &View,
    fonts: &mut Fonts,
    fallbacks: &[i32],
) {
    while let Some(&(_, pen)) = marks.peek().filter(|(_, pen)| i64::from(pen.layer) < order) {
        let artist = Artist::new(easel, pen, view);
        while let Some((mark, _)) = marks.next_if(|(_, next)| std::ptr::eq(*next, pen)) {
            artist.draw(easel, (fonts, fallbacks), &mark.figure, mark.paint);
        }
    }
    easel.set_clip(None);
}

fn draw_textbox(easel: &mut Easel, fonts: &mut Fonts, fallbacks: &[i32], subject: &Subject) {
    let (style, text) = (
        Style::of_textbox(subject.memory, subject.object),
        subject.memory.text(Attribute::Text, subject.object),
    );
    let (x, y) = subject.corner(subject.int(Attribute::Height));
    let transform = Transform::moving((x as f64, y as f64))
        .then(&subject.adjustment().unwrap_or(Transform::NONE));
    let outline = subject.int(Attribute::Outline) as i32;
    fonts.lay_out(text, &style, fallbacks);
    fonts.draw(easel, text, Ink { transform, paint: subject.paint(), outline });
}
