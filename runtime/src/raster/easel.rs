//! Queues what is to be drawn, and paints it band by band.
//!
//! A band is small enough to stay in the processor's cache while all of its things are drawn. No pixel
//! depends on where a band ends, so the picture is the same for any number of threads.

use std::sync::{Arc, Mutex};

use fearless_simd::{Level, Simd, dispatch};

use super::band::Band;
use super::canvas::{Blend, Canvas, Colour, Paint};
use super::filter::Filter;
use super::geometry::{Area, Point};
use super::lanes::Mixing;
use super::mask::Mask;
use super::outline::Outline;
use super::path::{Cells, Path};
use super::placement::{Part, Placement};
use super::sampling::{Buffers, Picture};
use super::shifted::Shifted;
use super::smooth::Smooth;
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
    Smooth(Smooth, Paint),
    Path(Path, Paint),
    Picture(Picture),
    Filtered(Picture),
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
    shifted: Shifted,
}

pub struct Easel<'a> {
    canvas: &'a mut Canvas,
    queue: &'a mut Queue,
    pub level: Level,
    cores: Cores<'a>,
    /// Nothing is drawn outside this, which lies within the canvas.
    clip: Area,
}

/// Returns a picture of what is drawn on a clear canvas of its own.
pub fn painted_apart(
    (width, height): (u32, u32),
    level: Level,
    draw: impl FnOnce(&mut Easel),
) -> Arc<Sprite> {
    let (mut canvas, mut queue) = (Canvas::clear(width, height), Queue::default());
    let mut easel = Easel::new(&mut canvas, &mut queue, level, &|job| job());
    draw(&mut easel);
    Arc::new(Sprite::of_canvas(easel.paint()))
}

impl<'a> Easel<'a> {
    pub fn new(
        canvas: &'a mut Canvas,
        queue: &'a mut Queue,
        level: Level,
        cores: Cores<'a>,
    ) -> Easel<'a> {
        queue.bands.resize((canvas.height as usize).div_ceil(BAND_HEIGHT), Vec::new());
        let clip = Area { columns: 0..canvas.width.into(), rows: 0..canvas.height.into() };
        Easel { canvas, queue, level, cores, clip }
    }

    /// Begins a frame.
    pub fn set_background(&mut self, colour: Colour) {
        self.queue.background = Some(colour);
        self.queue.pixel_count = self.canvas.pixels.len();
    }

    /// The pixels that can be drawn on.
    #[inline(always)]
    pub fn area(&self) -> Area {
        self.clip.clone()
    }

    #[inline(always)]
    fn whole(&self) -> Area {
        Area { columns: 0..self.canvas.width.into(), rows: 0..self.canvas.height.into() }
    }

    pub fn set_clip(&mut self, clip: Option<Area>) {
        self.clip = clip.map_or(self.whole(), |clip| clip.within(&self.whole()));
    }

    #[inline]
    pub fn fill_smooth(&mut self, shape: Smooth, paint: Paint) {
        if let Some(area) = self.shown(shape.bounds(), paint) {
            self.add(Thing::Smooth(shape, paint), area);
        }
    }

    /// A triangle has one of its corners twice.
    #[inline]
    pub fn fill_convex(&mut self, corners: [Point; 4], is_smooth: bool, paint: Paint) {
        match is_smooth {
            true => self.fill_smooth(Smooth::Polygon(corners), paint),
            false => self.fill(Outline::Polygon(corners), paint),
        }
    }

    pub fn fill_path(&mut self, path: Path, paint: Paint) {
        if let Some(area) = self.shown(path.bounds(), paint) {
            self.queue.held_bytes += path.bytes();
            self.add(Thing::Path(path, paint), area);
        }
    }

    /// The part of a thing's bounds that can be drawn on, unless nothing of it would show.
    #[inline(always)]
    fn shown(&self, bounds: Option<Area>, paint: Paint) -> Option<Area> {
        Some(bounds?.within(&self.clip)).filter(|area| area.pixel_count() > 0 && paint.alpha > 0)
    }

    #[inline(always)]
    pub fn fill(&mut self, outline: Outline, paint: Paint) {
        if let Some(area) = self.shown(Some(outline.bounds()), paint) {
            self.add(Thing::Shape(outline, paint), area);
        }
    }

    #[inline(always)]
    pub fn show(&mut self, sprite: &Arc<Sprite>, part: Part, placement: Placement) {
        match placement.is_smooth && !placement.is_one_to_one(part) {
            true => self.show_smoothly(sprite, part, placement),
            false => {
                self.add_picture(Thing::Picture, sprite, part, placement, Some(placement.bounds()))
            }
        }
    }

    fn show_smoothly(&mut self, sprite: &Arc<Sprite>, part: Part, placement: Placement) {
        if !Shifted::suits(part, &placement) {
            self.filter(sprite, part, placement);
        } else if self
            .shown(Smooth::Polygon(placement.corners()).bounds(), placement.paint)
            .is_some()
        {
            let (copy, placement) = self.queue.shifted.find(sprite, part, placement, self.level);
            // The cache may be emptied before this is drawn.
            self.queue.held_bytes += self.queue.shifted.take_made_bytes();
            self.add_picture(
                Thing::Picture,
                &copy,
                copy.whole(),
                placement,
                Some(placement.bounds()),
            );
        }
    }

    pub(super) fn filter(&mut self, sprite: &Arc<Sprite>, part: Part, placement: Placement) {
        self.add_picture(
            Thing::Filtered,
            sprite,
            part,
            placement,
            Smooth::Polygon(placement.corners()).bounds(),
        );
    }

    #[inline(always)]
    fn add_picture(
        &mut self,
        kind: fn(Picture) -> Thing,
        sprite: &Arc<Sprite>,
        part: Part,
        placement: Placement,
        bounds: Option<Area>,
    ) {
        let has_size =
            part.width.min(part.height) > 0 && placement.size.0 > 0.0 && placement.size.1 > 0.0;
        if has_size && let Some(area) = self.shown(bounds, placement.paint) {
            // Until now only a cache has held it, which may drop it before it is drawn.
            if Arc::strong_count(sprite) == 1 {
                self.queue.held_bytes += sprite.bytes();
            }
            self.add(kind(Picture { sprite: sprite.clone(), part, placement }), area);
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
        let (whole, queue) = (self.whole(), &*self.queue);
        #[cfg(target_arch = "x86_64")]
        let avx2 = self.level.as_avx2();
        let has_alpha = self.canvas.has_alpha;
        let pieces = self.canvas.pixels.chunks_mut(self.canvas.width as usize * BAND_HEIGHT);
        let tops = (1..=whole.rows.end).rev().step_by(BAND_HEIGHT);
        let bands = pieces.zip(tops).zip(&queue.bands);
        let unpainted = Mutex::new(
            bands.filter(|(_, things)| queue.background.is_some() || !things.is_empty()),
        );
        let job = || {
            let mut tools = Default::default();
            while let Some(((pixels, top), things)) =
                unpainted.lock().ok().and_then(|mut bands| bands.next())
            {
                let area = Area { rows: (top - BAND_HEIGHT as i64).max(0)..top, ..whole.clone() };
                queue.background.into_iter().for_each(|colour| pixels.fill(colour));
                // Nothing here is wider than AVX2, and a copy for AVX-512 would only make each game larger.
                #[cfg(target_arch = "x86_64")]
                if let Some(simd) = avx2 {
                    simd.vectorize(
                        #[inline(always)]
                        || queue.paint_band(simd, (pixels, has_alpha), area, things, &mut tools),
                    );
                    continue;
                }
                dispatch!(Level::baseline(), simd => queue.paint_band(simd, (pixels, has_alpha), area, things, &mut tools));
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
    buffers: Buffers,
    cells: Cells,
    filter: Filter,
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
        (pixels, has_alpha): (&mut [Colour], bool),
        area: Area,
        positions: &[u32],
        (settled, tools): &mut (Mask<Vec<u8>>, Tools),
    ) {
        // Another core has queued these. Asking for them all at once saves waiting for each in turn.
        for position in positions {
            std::hint::black_box(self.things[*position as usize].1.rows.start);
        }
        let is_solid = |position: &u32| self.things[*position as usize].0.is_solid();
        for alike in positions.chunk_by(|one, next| is_solid(one) == is_solid(next)) {
            let is_crowd = alike.len() >= MIN_CROWD && is_solid(&alike[0]);
            let settled = is_crowd.then(|| {
                settled.reset(pixels.len());
                settled.lend()
            });
            let mut band = Band {
                area: area.clone(),
                pixels,
                settled,
                mixing: Mixing { blend: Blend::Normal, has_alpha },
            };
            for turn in 0..alike.len() {
                let (thing, bounds) = &self.things
                    [alike[if is_crowd { alike.len() - 1 - turn } else { turn }] as usize];
                thing.draw(simd, &mut band, bounds.within(&area), tools);
            }
        }
    }
}

impl Thing {
    #[inline(always)]
    fn draw<S: Simd>(&self, simd: S, band: &mut Band, area: Area, tools: &mut Tools) {
        band.mixing.blend = match self {
            Thing::Shape(_, paint) | Thing::Smooth(_, paint) | Thing::Path(_, paint) => paint.blend,
            Thing::Picture(picture) | Thing::Filtered(picture) => picture.placement.paint.blend,
        };
        match self {
            Thing::Shape(outline, paint) => band.apart(
                simd,
                #[inline(always)]
                |band| outline.fill(simd, band, area, *paint),
            ),
            Thing::Smooth(shape, paint) => band.apart(
                simd,
                #[inline(always)]
                |band| shape.fill(simd, band, area, *paint),
            ),
            Thing::Path(path, paint) => band.apart(
                simd,
                #[inline(always)]
                |band| tools.cells.fill(simd, path, band, area, *paint),
            ),
            Thing::Picture(picture) => picture.draw(simd, band, area, &mut tools.buffers),
            Thing::Filtered(picture) => band.apart(
                simd,
                #[inline(always)]
                |band| tools.filter.draw(simd, picture, band, area),
            ),
        }
    }

    #[inline(always)]
    fn is_solid(&self) -> bool {
        match self {
            Thing::Shape(_, paint) => paint.is_opaque(),
            Thing::Picture(picture) => picture.is_solid(),
            _ => false,
        }
    }
}
