//! The symbols and the layouts by which generated code and the player find each other.

use std::io::Read;
use std::mem::ManuallyDrop;

use serde::{Deserialize, Serialize};

use crate::text::{Piece, Text};
use crate::value::Type;

/// The symbols that the compiler's object file defines: the serialised manifest after its length as
/// a `u64`, and the entry function.
///
/// That is `fn(arena: *mut u64, function: u32, first: i32, end: i32) -> i32`, and it runs the function
/// with that number. An animation block runs for the objects from `end - 1` down to `first`, and
/// returns the last one that it ran for, which is above `first` if the blocks changed under it. A
/// function that waits takes a frame and a resume point in their place.
pub const EXPORTS: [&str; 2] = ["gpl.manifest", "gpl.entry"];

/// The player's array of two `i64`, which the linker sets to the distances from it to the exports.
pub const EXPORT_OFFSETS_SYMBOL: &str = "gpl.export_offsets";
pub const DEREFERENCE_SYMBOL: &str = "gpl.dereference";
pub const SINES_SYMBOL: &str = "gpl.sines_and_cosines";
pub const SHARE_TEXT_SYMBOL: &str = "gpl.share_text";
pub const RELEASE_TEXT_SYMBOL: &str = "gpl.release_text";
pub const JOIN_TEXT_SYMBOL: &str = "gpl.join_text";
pub const APPEND_TEXT_SYMBOL: &str = "gpl.append_text";

/// Code in a browser calls this now and then, so that it can be stopped if it is stuck.
pub const STILL_RUNNING_SYMBOL: &str = "gpl.still_running";

/// A game's code and manifest, for a player that is running already.
#[derive(Serialize, Deserialize)]
pub struct Patch {
    pub bytes: Vec<u8>,
    /// Where the [`EXPORTS`] are in those.
    pub exports: [usize; 2],
    /// The distance from [`EXPORT_OFFSETS_SYMBOL`] that they were linked for.
    pub distance: isize,
    /// Where they have a 32-bit distance to something in the player.
    pub calls: Vec<usize>,
}

impl Patch {
    /// The status of a game that was too stuck to take one. Any other that takes them ends with 0, 1 or 2.
    pub const STUCK: u8 = 3;

    /// Serialises the patch with its length before it, so that several can follow one another
    /// through a pipe.
    pub fn to_message(&self) -> Vec<u8> {
        let bytes = postcard::to_vec(self).expect("postcard has these types");
        [&(bytes.len() as u64).to_le_bytes()[..], &bytes].concat()
    }

    pub fn read(pipe: &mut impl Read) -> Option<Patch> {
        let mut length = [0; size_of::<u64>()];
        let mut bytes = Vec::new();
        pipe.read_exact(&mut length).ok()?;
        pipe.take(u64::from_le_bytes(length)).read_to_end(&mut bytes).ok()?;
        postcard::from_bytes(&bytes).ok()
    }
}

/// A [`Piece`] as generated code lays it out: its type in one word and its value in the next.
#[repr(C, u64)]
pub enum NativePiece {
    Int(i32) = Type::Int as u64,
    Double(f64) = Type::Double as u64,
    Text(ManuallyDrop<Text>) = Type::String as u64,
    InFull(f64) = NativePiece::IN_FULL,
}

impl NativePiece {
    pub const IN_FULL: u64 = Type::ALL.len() as u64;
    pub const VALUE_OFFSET: usize = size_of::<u64>();

    /// Whether this piece has the same word as a string.
    #[inline]
    pub fn is(&self, text: &Text) -> bool {
        matches!(self, NativePiece::Text(own) if own.is(text))
    }

    #[inline]
    pub fn piece(&self) -> Piece<'_> {
        match self {
            NativePiece::Int(value) => Piece::Int(*value),
            NativePiece::Double(value) => Piece::Double(*value),
            NativePiece::InFull(value) => Piece::InFull(*value),
            NativePiece::Text(text) => Piece::Text(text),
        }
    }
}
