//! Queues what is to be drawn, and paints it band by band.
//!
//! A band is small enough to stay in the processor's cache while all of its things are drawn. No pixel
//! depends on where a band ends, so the picture is the same for any number of threads.

use std::sync::{Arc, Mutex};

use fearless_simd::{Level, Simd, dispatch};

use super::band::Band;
use super::canvas::{Canvas, Colour, Paint};
use super::geometry::Area;
use super::mask::Mask;
use super::outline::Outline;
use super::placement::{Part, Placement};
use super::sampling::{Buffers, Picture};
use super::sprite::Sprite;

const BAND_HEIGHT: usize = 64;
/// So many solid things in a row are drawn from the front to the back, which skips hidden pixels.
const MIN_CROWD: usize = 32;
/// Starting a thread takes about as long as drawing a tenth of this.
const MIN_SHARED_PIXELS: usize = 1 << 19;
/// The queue is painted early when it has so many things, or keeps so many bytes of images alive.
const MAX_THINGS: usize = 1 << 15;
const MAX_HELD_BYTES: usize = 128 << 20;

/// Runs a job on each core at once, and returns when all have finished.
pub type Cores<'a> = &'a dyn Fn(&(dyn Fn() + Sync));

enum Thing {
    Shape(Outline, Paint),
    Picture(Picture),
}

/// What waits to be drawn. It lasts from frame to frame to save on allocating.
#[derive(Default)]
pub struct Queue {
    /// The colour to clear the canvas to first.
    background: Option<Colour>,
    /// Each with its bounds within the canvas.
    things: Vec<(Thing, Area)>,
    /// For each band from the top down, the positions of the things that reach into it.
    bands: Vec<Vec<u32>>,
    pixel_count: usize,
    held_bytes: usize,
}

pub struct Easel<'a> {
    canvas: &'a mut Canvas,
    queue: &'a mut Queue,
    level: Level,
    cores: Cores<'a>,
}

impl<'a> Easel<'a> {
    /// Begins a frame.
    pub fn new(
        canvas: &'a mut Canvas,
        queue: &'a mut Queue,
        background: Colour,
        level: Level,
        cores: Cores<'a>,
    ) -> Easel<'a> {
        queue.bands.resize((canvas.height as usize).div_ceil(BAND_HEIGHT), Vec::new());
        queue.background = Some(background);
        queue.pixel_count = canvas.pixels.len();
        Easel { canvas, queue, level, cores }
    }

    #[inline(always)]
    pub fn area(&self) -> Area {
        Area { columns: 0..self.canvas.width.into(), rows: 0..self.canvas.height.into() }
    }

    #[inline(always)]
    pub fn fill(&mut self, outline: Outline, paint: Paint) {
        let area = outline.bounds().within(&self.area());
        if area.pixel_count() > 0 && paint.alpha > 0 {
            self.add(Thing::Shape(outline, paint), area);
        }
    }

    #[inline(always)]
    pub fn show(&mut self, sprite: &Arc<Sprite>, part: Part, placement: Placement) {
        let area = placement.bounds().within(&self.area());
        let has_size =
            part.width.min(part.height) > 0 && placement.size.0 > 0.0 && placement.size.1 > 0.0;
        if area.pixel_count() > 0 && has_size && placement.paint.alpha > 0 {
            // Until now only a cache has held it, which may drop it before it is drawn.
            if Arc::strong_count(sprite) == 1 {
                self.queue.held_bytes += sprite.bytes();
            }
            self.add(Thing::Picture(Picture { sprite: sprite.clone(), part, placement }), area);
        }
    }

    #[inline(always)]
    fn add(&mut self, thing: Thing, area: Area) {
        let queue = &mut *self.queue;
        let band_of = |row: i64| (i64::from(self.canvas.height) - 1 - row) as usize / BAND_HEIGHT;
        for band in &mut queue.bands[band_of(area.rows.end - 1)..=band_of(area.rows.start)] {
            band.push(queue.things.len() as u32);
        }
        queue.pixel_count = queue.pixel_count.saturating_add(area.pixel_count());
        queue.things.push((thing, area));
        if queue.things.len() == MAX_THINGS || queue.held_bytes > MAX_HELD_BYTES {
            self.paint();
        }
    }

    /// Draws all that waits.
    #[inline(never)]
    pub fn paint(&mut self) -> &mut Canvas {
        let (whole, level, queue) = (self.area(), self.level, &*self.queue);
        let pieces = self.canvas.pixels.chunks_mut(self.canvas.width as usize * BAND_HEIGHT);
        let tops = (1..=whole.rows.end).rev().step_by(BAND_HEIGHT);
        let unpainted = Mutex::new(pieces.zip(tops).zip(&queue.bands));
        let job = || {
            let mut tools = Tools::default();
            while let Some(((pixels, top), things)) =
                unpainted.lock().ok().and_then(|mut bands| bands.next())
            {
                let area = Area { rows: (top - BAND_HEIGHT as i64).max(0)..top, ..whole.clone() };
                dispatch!(level, simd => queue.paint_band(simd, pixels, area, things, &mut tools));
            }
        };
        if queue.pixel_count >= MIN_SHARED_PIXELS {
            (self.cores)(&job)
        } else {
            job()
        }
        self.queue.clear();
        self.canvas
    }
}

/// What a thread needs for painting.
#[derive(Default)]
struct Tools {
    settled: Mask<Vec<u8>>,
    buffers: Buffers,
}

impl Queue {
    fn clear(&mut self) {
        self.things.clear();
        self.bands.iter_mut().for_each(Vec::clear);
        (self.background, self.pixel_count, self.held_bytes) = Default::default();
    }

    #[inline(always)]
    fn paint_band<S: Simd>(
        &self,
        simd: S,
        pixels: &mut [Colour],
        area: Area,
        positions: &[u32],
        tools: &mut Tools,
    ) {
        self.background.into_iter().for_each(|colour| pixels.fill(colour));
        let is_solid = |position: &u32| self.things[*position as usize].0.is_solid();
        for alike in positions.chunk_by(|one, next| is_solid(one) == is_solid(next)) {
            let is_crowd = alike.len() >= MIN_CROWD && is_solid(&alike[0]);
            let settled = is_crowd.then(|| {
                tools.settled.reset(pixels.len());
                tools.settled.lend()
            });
            let mut band = Band { area: area.clone(), pixels, settled };
            for turn in 0..alike.len() {
                let (thing, bounds) = &self.things
                    [alike[if is_crowd { alike.len() - 1 - turn } else { turn }] as usize];
                let shown = bounds.within(&area);
                match thing {
                    Thing::Shape(outline, paint) => {
                        outline.fill(simd, &mut band, shown.rows, *paint)
                    }
                    Thing::Picture(picture) => {
                        picture.draw(simd, &mut band, shown, &mut tools.buffers)
                    }
                }
            }
        }
    }
}

impl Thing {
    #[inline(always)]
    fn is_solid(&self) -> bool {
        match self {
            Thing::Shape(_, paint) => paint.alpha == u8::MAX,
            Thing::Picture(picture) => picture.is_solid(),
        }
    }
}
