//! Masks, which mark out the parts of a room. Every kind of mask file is turned into this form when the game is built.

use serde::{Deserialize, Serialize};

use crate::region::{Region, Stretch};

#[derive(Default, Serialize, Deserialize)]
pub struct Mask {
    pub layers: Vec<Layer>,
}

/// A layer of an Aseprite file, an object of a map, or a whole image.
#[derive(Default, Serialize, Deserialize)]
pub struct Layer {
    /// A game can ask for it by any of these.
    pub names: Vec<String>,
    pub painted: Region,
    /// The colours of what is painted, in order. They are taken from every `1 << coarseness`th row and column.
    pub colours: Vec<(Stretch, u32)>,
    pub coarseness: u32,
}

impl Mask {
    /// A manifest holds it in this form, so that a game reads only those of the rooms that it enters.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_vec(self).expect("a mask has only types that postcard supports")
    }

    pub fn from_bytes(bytes: &[u8]) -> Mask {
        postcard::from_bytes(bytes).expect("the compiler has written them")
    }

    /// The empty name stands for them all.
    pub fn layers_called(&self, name: &str) -> impl DoubleEndedIterator<Item = &Layer> {
        let is_called = move |own: &String| own.eq_ignore_ascii_case(name);
        self.layers.iter().filter(move |layer| name.is_empty() || layer.names.iter().any(is_called))
    }
}

impl Layer {
    pub fn colour_at(&self, x: i32, y: i32) -> Option<u32> {
        let (x, y) = (x >> self.coarseness, y >> self.coarseness);
        let position = self.colours.partition_point(|(own, _)| (own.y, own.right) <= (y, x));
        self.colours
            .get(position)
            .filter(|(own, _)| own.y == y && own.left <= x)
            .map(|(_, colour)| *colour)
    }

    /// All that is painted in one colour.
    pub fn stretches_of(&self, colour: u32) -> impl Iterator<Item = Stretch> {
        let step = 1 << self.coarseness;
        self.colours.iter().filter(move |(_, own)| *own == colour).flat_map(move |(own, _)| {
            (0..step).map(move |row| Stretch {
                y: own.y * step + row,
                left: own.left * step,
                right: own.right * step,
            })
        })
    }
}
