//! Paints the stage. What stands still is kept in layers, so a frame draws only the running views.

use std::sync::Arc;

use fearless_simd::Level;

use crate::media::images::Images;
use crate::media::sheets::Sheets;
use crate::raster::canvas::{CLEAR, Canvas, WHITE, blend};
use crate::raster::easel::{Easel, painted_apart};
use crate::raster::placement::Placement;
use crate::raster::sprite::{Sprite, Surface};
use crate::sketch::lens::View;
use crate::stage::{Figure, Look, Pose, Stage};
use crate::world::World;

/// A layer is as large as the window. A pixel's top byte is its transparency, and its colour is
/// premultiplied.
#[derive(Clone, Default)]
struct Layer {
    pixels: Vec<u32>,
    priorities: Vec<u8>,
}

#[derive(Default)]
pub struct Cast {
    /// The priority image, and the views that were added to the picture.
    painted: Layer,
    /// The camera and the picture that it was made for, and how many figures it has.
    painted_for: Option<((i32, i32), u32)>,
    painted_count: usize,
    /// The same with the stopped views.
    still: Layer,
    stopped_changes: u64,
    /// The same with the running ones.
    priorities: Vec<u8>,
}

/// Brings the figures up to date with their objects.
pub fn refresh(world: &mut World) {
    let mut stopped = std::mem::take(&mut world.story.stage.stopped);
    let mut running = std::mem::take(&mut world.story.stage.running);
    for figure in stopped.values_mut() {
        let look = Look::of(&world.story.heap, figure.owner);
        world.story.stage.stopped_changes +=
            u64::from(std::mem::replace(&mut figure.look, look) != look);
    }
    running.iter_mut().for_each(|figure| figure.look = Look::of(&world.story.heap, figure.owner));
    running.sort_unstable_by_key(|figure| figure.turn);
    world.story.stage.stopped = stopped;
    world.story.stage.running = running;
}

impl Cast {
    /// Priorities are worked out pixel by pixel, so under a zoom the cast is painted apart and then magnified.
    pub fn paint<'a>(
        &mut self,
        easel: &mut Easel,
        stage: &Stage,
        images: &mut Images<'a>,
        sheets: &Sheets<'a>,
        view: &View,
    ) {
        let camera =
            (view.camera.0.saturating_add(view.jolt.0), view.camera.1.saturating_add(view.jolt.1));
        let Some(zooming) = view.zooming(1.0) else {
            return self.paint_on(easel.paint(), stage, images, sheets, camera);
        };
        let mut apart = Canvas::clear(view.width as u32, view.height as u32);
        self.paint_on(&mut apart, stage, images, sheets, camera);
        apart
            .pixels
            .iter_mut()
            .filter(|pixel| (1..255).contains(&(**pixel >> 24)))
            .for_each(|pixel| *pixel = at_full_strength(*pixel));
        let sprite = Arc::new(Sprite::of_canvas(&apart));
        easel.show(
            &sprite,
            sprite.whole(),
            Placement::upright((0, 0), (view.width, view.height)).through(&zooming),
        );
    }

    fn paint_on<'a>(
        &mut self,
        canvas: &mut Canvas,
        stage: &Stage,
        images: &mut Images<'a>,
        sheets: &Sheets<'a>,
        camera: (i32, i32),
    ) {
        let (width, size) = (canvas.width as usize, (canvas.width.into(), canvas.height.into()));
        let mut draw = |pixels: &mut [u32], priorities: &mut [u8], figures: &[Figure]| {
            let mut surface = Surface { pixels, priorities, width };
            for figure in figures.iter().filter(|figure| figure.look.alpha > 0) {
                let Some(sheet) = sheets.get(figure.sprite) else { continue };
                let corner = (
                    i64::from(figure.left) - i64::from(camera.0),
                    i64::from(figure.top) - i64::from(camera.1),
                );
                let cel = images.cel(figure.sprite, sheet, figure.picture);
                let posed =
                    (figure.pose != Pose::PLAIN).then(|| posed(cel, figure.pose, corner, size));
                let (cel, corner) =
                    posed.as_ref().map_or((cel, corner), |(cel, corner)| (cel, *corner));
                cel.draw_by_priority(
                    &mut surface,
                    corner,
                    figure.priority,
                    figure.look.tint & WHITE,
                    figure.look.alpha,
                );
            }
        };
        let is_new = self.painted_for.replace((camera, stage.picture_count))
            != Some((camera, stage.picture_count));
        if is_new {
            self.painted = Layer::blank(canvas, stage, camera);
            self.painted_count = 0;
        }
        let unpainted =
            &stage.painted[std::mem::replace(&mut self.painted_count, stage.painted.len())..];
        draw(&mut self.painted.pixels, &mut self.painted.priorities, unpainted);
        if std::mem::replace(&mut self.stopped_changes, stage.stopped_changes)
            != stage.stopped_changes
            || is_new
            || !unpainted.is_empty()
        {
            let mut stopped: Vec<_> = stage.stopped.values().copied().collect();
            stopped.sort_unstable_by_key(|figure| figure.turn);
            self.still.clone_from(&self.painted);
            draw(&mut self.still.pixels, &mut self.still.priorities, &stopped);
        }
        if canvas.has_alpha {
            canvas.pixels.clone_from(&self.still.pixels);
        } else if !stage.painted.is_empty() || !stage.stopped.is_empty() {
            self.still.lay_over(canvas);
        }
        self.priorities.clone_from(&self.still.priorities);
        draw(&mut canvas.pixels, &mut self.priorities, &stage.running);
    }
}

impl Layer {
    fn blank(canvas: &Canvas, stage: &Stage, camera: (i32, i32)) -> Layer {
        let mut priorities = vec![0; canvas.pixels.len()];
        for (y, row) in (i64::from(camera.1)..).zip(priorities.chunks_mut(canvas.width as usize)) {
            let shown = stage.priorities.row(y).iter().skip(camera.0.max(0) as usize);
            row.iter_mut()
                .skip(camera.0.min(0).unsigned_abs() as usize)
                .zip(shown)
                .for_each(|(priority, given)| *priority = *given);
        }
        Layer { pixels: vec![CLEAR; canvas.pixels.len()], priorities }
    }

    /// Blends the layer over the canvas in short stretches, since most are wholly clear or wholly
    /// opaque.
    fn lay_over(&self, canvas: &mut Canvas) {
        const STRETCH: usize = 16;
        for (under, over) in canvas.pixels.chunks_mut(STRETCH).zip(self.pixels.chunks(STRETCH)) {
            let pairs = under.iter_mut().zip(over);
            match over
                .iter()
                .fold((CLEAR, 0), |(all, any), pixel| (all & pixel, any | pixel & CLEAR))
            {
                (CLEAR, _) => {}
                (_, 0) => pairs.for_each(|(under, over)| *under = *over),
                _ => pairs
                    .for_each(|(under, over)| *under = add(blend(0, *under, over >> 24), *over)),
            }
        }
    }
}

/// As much of a posed cel as lies in the window, and where the top left of that is.
fn posed(
    cel: &Arc<Sprite>,
    pose: Pose,
    (left, top): (i64, i64),
    window: (i64, i64),
) -> (Arc<Sprite>, (i64, i64)) {
    let [width, height] =
        [cel.width, cel.height].map(|side| (f64::from(side) * pose.scale).round() as i64);
    // However it is turned, it reaches no further than this beyond its upright box.
    let margin = if pose.rotation == 0.0 { 0 } else { width.max(height) / 2 + 1 };
    let [columns, rows] =
        [(left, width, window.0), (top, height, window.1)].map(|(start, length, most)| {
            let first = (start - margin).clamp(0, most - 1);
            first..(start + length + margin).clamp(first + 1, most)
        });
    let placement = Placement {
        rotation: pose.rotation,
        turns: [pose.flips[0], pose.flips[1], false],
        ..Placement::upright((left - columns.start, rows.end - top - height), (width, height))
    };
    let size = ((columns.end - columns.start) as u32, (rows.end - rows.start) as u32);
    let sprite = painted_apart(size, Level::new(), |easel| easel.show(cel, cel.whole(), placement));
    (sprite, (columns.start, rows.start))
}

/// Undoes the premultiplying of a pixel that is not wholly transparent.
fn at_full_strength(pixel: u32) -> u32 {
    let channel = |shift: u32| ((pixel >> shift & 255) * 255 / (!pixel >> 24)).min(255) << shift;
    pixel & CLEAR | channel(16) | channel(8) | channel(0)
}

/// Rounding can take a channel just past its top.
#[inline]
fn add(one: u32, other: u32) -> u32 {
    let (one, other) = (one.to_le_bytes(), other.to_le_bytes());
    u32::from_le_bytes(std::array::from_fn(|channel| one[channel].saturating_add(other[channel])))
        & WHITE
}
