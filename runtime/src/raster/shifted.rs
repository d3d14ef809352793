//! Keeps copies of small images that are shifted by quarters of a pixel, so that one which lies between
//! pixels, or is turned, is drawn smoothly at the cost of showing its nearest pixels.

use std::sync::Arc;

use fearless_simd::Level;
use rustc_hash::FxHashMap;

use super::canvas::Canvas;
use super::easel::painted_apart;
use super::geometry::Point;
use super::placement::{Part, Placement};
use super::sprite::Sprite;

pub const PHASES: u32 = 4;
const MAX_PIXELS: u32 = 128 * 128;
/// A turned image needs all its shifts at once.
const MAX_TURNED_PIXELS: u32 = 64 * 64;
/// Beyond these its edge would be too hard or too soft, and its quarters would show.
const TURNED_SCALES: std::ops::RangeInclusive<f64> = 0.5..=2.0;
/// The cache is emptied when it is full.
const MAX_BYTES: usize = 128 << 20;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Version {
    /// How it is mirrored, and its shift.
    One([bool; 3], [u8; 2]),
    /// Every shift, woven into an image that is `PHASES` times as fine.
    Woven,
}

#[derive(Default)]
pub struct Shifted {
    /// Each copy comes after its original, which is kept so that no other image gets its address.
    copies: FxHashMap<(usize, Part, Version), [Arc<Sprite>; 2]>,
    bytes: usize,
    made_bytes: usize,
}

impl Shifted {
    pub fn suits(part: Part, placement: &Placement) -> bool {
        let pixels = part.width * part.height;
        if placement.is_upright() {
            return placement.keeps_size_of(part) && pixels <= MAX_PIXELS;
        }
        let scales =
            [placement.size.0 / f64::from(part.width), placement.size.1 / f64::from(part.height)];
        pixels <= MAX_TURNED_PIXELS
            && !placement.turns[2]
            && scales.iter().all(|scale| TURNED_SCALES.contains(scale))
    }

    /// Returns a copy, and where all of that goes.
    pub fn find(
        &mut self,
        sprite: &Arc<Sprite>,
        part: Part,
        placement: Placement,
        level: Level,
    ) -> (Arc<Sprite>, Placement) {
        let Placement { corner, size, turns, paint, .. } = placement;
        if !placement.is_upright() {
            let copy = self.copy(sprite, part, Version::Woven, || woven(sprite, part, level));
            // It has half a pixel more on each side.
            let extra = (size.0 / f64::from(part.width), size.1 / f64::from(part.height));
            let corner = (corner.0 - extra.0 / 2.0, corner.1 - extra.1 / 2.0);
            return (
                copy,
                Placement {
                    corner,
                    size: (size.0 + extra.0, size.1 + extra.1),
                    is_smooth: false,
                    ..placement
                },
            );
        }
        let phases = f64::from(PHASES);
        let [x, y] = [corner.0, corner.1].map(|exact| (exact * phases + 0.5).floor() / phases);
        let shift = [x - x.floor(), y - y.floor()];
        let version = Version::One(turns, shift.map(|shift| (shift * phases) as u8));
        let copy =
            self.copy(sprite, part, version, || shifted(sprite, part, turns, shift.into(), level));
        let size = (copy.width.into(), copy.height.into());
        (copy, Placement { paint, ..Placement::at((x.floor(), y.floor()), size) })
    }

    /// How much has been copied since this was last asked.
    pub fn take_made_bytes(&mut self) -> usize {
        std::mem::take(&mut self.made_bytes)
    }

    fn copy(
        &mut self,
        sprite: &Arc<Sprite>,
        part: Part,
        version: Version,
        make: impl FnOnce() -> Arc<Sprite>,
    ) -> Arc<Sprite> {
        if self.bytes > MAX_BYTES {
            *self = Shifted::default();
        }
        let [_, copy] =
            self.copies.entry((Arc::as_ptr(sprite).addr(), part, version)).or_insert_with(|| {
                let copy = make();
                self.made_bytes += copy.bytes();
                // An image that nothing but its owner holds may be kept alive by this alone.
                self.bytes +=
                    copy.bytes() + if Arc::strong_count(sprite) <= 2 { sprite.bytes() } else { 0 };
                [sprite.clone(), copy]
            });
        copy.clone()
    }
}

fn shifted(
    sprite: &Arc<Sprite>,
    part: Part,
    turns: [bool; 3],
    shift: Point,
    level: Level,
) -> Arc<Sprite> {
    let within = Placement {
        is_smooth: true,
        turns,
        ..Placement::at(shift, (part.width.into(), part.height.into()))
    };
    painted_apart((part.width + 1, part.height + 1), level, |easel| {
        easel.filter(sprite, part, within)
    })
}

fn woven(sprite: &Arc<Sprite>, part: Part, level: Level) -> Arc<Sprite> {
    let mut fine = Canvas::clear(PHASES * (part.width + 1), PHASES * (part.height + 1));
    let (width, step) = (fine.width as usize, PHASES as usize);
    for (across, down) in (0..step).flat_map(|across| (0..step).map(move |down| (across, down))) {
        let share = |phase: usize| (phase as f64 + 0.5) / f64::from(PHASES);
        let copy = shifted(sprite, part, [false; 3], (1.0 - share(across), share(down)), level)
            .to_canvas();
        let rows = fine.pixels.chunks_mut(width).skip(down).step_by(step);
        let targets = rows.flat_map(|row| row[across..].iter_mut().step_by(step));
        targets.zip(copy.pixels).for_each(|(target, pixel)| *target = pixel);
    }
    Arc::new(Sprite::of_canvas(&fine))
}
