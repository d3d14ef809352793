//! Sprites: loops of cels, each with an anchor. Every kind of sprite file is turned into this form
//! when the game is built.

use serde::{Deserialize, Serialize};

/// The colours of SCI0's views, and of priority and control images.
pub const EGA_COLOURS: [u32; 16] = [
    0x000000, 0x0000aa, 0x00aa00, 0x00aaaa, 0xaa0000, 0xaa00aa, 0xaa5500, 0xaaaaaa, 0x555555,
    0x5555ff, 0x55ff55, 0x55ffff, 0xff5555, 0xff55ff, 0xffff55, 0xffffff,
];

/// It has at least one loop, and each of those at least one cel.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SpriteSheet {
    /// It has a number only if it is from a numbered view file.
    pub number: Option<i32>,
    pub loops: Vec<Loop>,
    /// PNG files, which are decoded when they are first shown.
    pub pictures: Vec<Vec<u8>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Loop {
    pub name: String,
    pub cels: Vec<Cel>,
    /// Whether it stays on its last cel, where others start again.
    pub has_end: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Cel {
    /// A position in the sheet's pictures.
    pub picture: usize,
    pub width: i32,
    pub height: i32,
    /// The pixel that is at the object's position, from the cel's top left.
    pub anchor: (i32, i32),
    /// How long it is shown, or 0 if its file does not say.
    pub milliseconds: i32,
}

impl Cel {
    /// Magnified about its anchor.
    #[inline]
    pub fn scaled(self, scale: f64) -> Cel {
        let scaled = |length: i32| (f64::from(length) * scale).round().clamp(-1e9, 1e9) as i32;
        let anchor = (scaled(self.anchor.0), scaled(self.anchor.1));
        Cel { width: scaled(self.width), height: scaled(self.height), anchor, ..self }
    }
}

impl SpriteSheet {
    /// Both numbers wrap round.
    #[inline]
    pub fn cel(&self, loop_number: i32, cel: i32) -> &Cel {
        wrapped(&self.loop_at(loop_number).cels, cel)
    }

    #[inline]
    pub fn loop_at(&self, number: i32) -> &Loop {
        wrapped(&self.loops, number)
    }
}

#[inline]
fn wrapped<T>(items: &[T], number: i32) -> &T {
    items
        .get(number as usize)
        .unwrap_or_else(|| &items[number.rem_euclid(items.len() as i32) as usize])
}
