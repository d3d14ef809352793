//! Keeps copies of small images that are shifted by quarters of a pixel, so that one which lies between
//! pixels is drawn as fast as one which does not.

use std::sync::Arc;

use fearless_simd::Level;
use rustc_hash::FxHashMap;

use super::easel::painted_apart;
use super::placement::{Part, Placement};
use super::sprite::Sprite;

const PHASES: f64 = 4.0;
const MAX_PIXELS: u32 = 128 * 128;
/// The cache is emptied when it is full.
const MAX_BYTES: usize = 64 << 20;

/// The image's address, its part, how that is mirrored, and the shift.
type Key = (usize, Part, [bool; 3], [u8; 2]);

#[derive(Default)]
pub struct Shifted {
    /// Each copy comes after its original, which is kept so that no other image gets its address.
    copies: FxHashMap<Key, [Arc<Sprite>; 2]>,
    bytes: usize,
}

impl Shifted {
    pub fn suits(part: Part, placement: &Placement) -> bool {
        placement.keeps_size_of(part) && part.width * part.height <= MAX_PIXELS
    }

    /// Returns a copy, and where all of that goes.
    pub fn find(
        &mut self,
        sprite: &Arc<Sprite>,
        part: Part,
        placement: Placement,
        level: Level,
    ) -> (Arc<Sprite>, Placement) {
        if self.bytes > MAX_BYTES {
            *self = Shifted::default();
        }
        let [x, y] = [placement.corner.0, placement.corner.1]
            .map(|exact| (exact * PHASES + 0.5).floor() / PHASES);
        let shift = [x - x.floor(), y - y.floor()];
        let key = (
            Arc::as_ptr(sprite).addr(),
            part,
            placement.turns,
            shift.map(|shift| (shift * PHASES) as u8),
        );
        let [_, copy] = self.copies.entry(key).or_insert_with(|| {
            let within = Placement {
                is_smooth: true,
                turns: placement.turns,
                ..Placement::at(shift.into(), placement.size)
            };
            let copy = painted_apart((part.width + 1, part.height + 1), level, |easel| {
                easel.filter(sprite, part, within)
            });
            // An image that nothing but its owner holds may be kept alive by this alone.
            self.bytes +=
                copy.bytes() + if Arc::strong_count(sprite) <= 2 { sprite.bytes() } else { 0 };
            [sprite.clone(), copy]
        });
        let size = (copy.width.into(), copy.height.into());
        (
            copy.clone(),
            Placement { paint: placement.paint, ..Placement::at((x.floor(), y.floor()), size) },
        )
    }
}
