//! The boundary with generated code: how it is entered, and how it builds strings.
//!
//! To generated code a string is the address of a [`Text`]. Only places own strings, so it never
//! counts a reference or frees anything. Calls follow the System V convention even on Windows, so
//! that the code is the same for both systems.

use std::io::Read;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::attribute::Attribute;
use crate::builtins::Builtin;
use crate::fault::Fault;
use crate::game::Code;
use crate::manifest::{FunctionId, SiteId};
use crate::memory::Layout;
use crate::text::{Piece, Text};
use crate::trigonometry;
use crate::value::Type;
use crate::world::World;

/// The symbols that the compiler's object file defines: the serialised manifest after its length as
/// a `u64`, and an [`Entry`].
pub const EXPORTS: [&str; 2] = ["gpl.manifest", "gpl.entry"];
/// The player's array of two `i64`, which the linker sets to the distances from it to the exports.
pub const EXPORT_OFFSETS_SYMBOL: &str = "gpl.export_offsets";
pub const DEREFERENCE_SYMBOL: &str = "gpl.dereference";
pub const SINES_SYMBOL: &str = "gpl.sines_and_cosines";
pub const COPY_TEXT_SYMBOL: &str = "gpl.copy_text";
pub const MOVE_TEXT_SYMBOL: &str = "gpl.move_text";
pub const JOIN_TEXT_SYMBOL: &str = "gpl.join_text";
pub const TEMPORARY_TEXT_SYMBOL: &str = "gpl.temporary_text";

/// Runs a block. An animation block runs for the objects from `end - 1` down to `first`, and
/// returns the last one that it ran for, which is above `first` if the blocks changed under it.
/// One that waits takes a frame and a resume point in their place.
pub type Entry =
    unsafe extern "sysv64" fn(arena: *mut u64, block: u32, first: i32, end: i32) -> i32;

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

    /// With its length before it, so that several can follow one another through a pipe.
    pub fn to_message(&self) -> Vec<u8> {
        let bytes = postcard::to_stdvec(self).expect("postcard has these types");
        [&(bytes.len() as u64).to_le_bytes()[..], &bytes].concat()
    }

    pub fn read(pipe: &mut impl Read) -> Option<Patch> {
        let (mut length, mut bytes) = ([0; size_of::<u64>()], Vec::new());
        pipe.read_exact(&mut length).ok()?;
        pipe.take(u64::from_le_bytes(length)).read_to_end(&mut bytes).ok()?;
        postcard::from_bytes(&bytes).ok()
    }
}

pub struct NativeCode {
    entry: Entry,
    /// This tick's copy of the order.
    runs: Vec<Range<usize>>,
}

impl NativeCode {
    /// # Safety
    /// `entry` must have been compiled together with the manifest of any game that it is given to.
    pub unsafe fn new(entry: Entry) -> NativeCode {
        // Only the game's code calls these, and it is not there when the player is linked.
        let helpers = [
            dereference as *const (),
            sines_and_cosines as *const (),
            copy_text as *const (),
            move_text as *const (),
            join_text as *const (),
            temporary_text as *const (),
        ];
        for function in Builtin::ALL.iter().map(|builtin| builtin.address()).chain(helpers) {
            std::hint::black_box(function);
        }
        NativeCode { entry, runs: Vec::new() }
    }

    #[inline]
    fn enter(&self, world: &mut World, block: FunctionId, first: i32, end: i32) -> i32 {
        world.timed(Some(block), |world| {
            let address = std::ptr::from_mut(world).expose_provenance();
            world.memory.set_word(Layout::WORLD_OFFSET, address);
            // SAFETY: the code was compiled for this arena's layout.
            unsafe { (self.entry)(world.memory.base(), block.0, first, end) }
        })
    }

    /// Returns the last object that it has dealt with, which may be as low as `floor`.
    #[inline]
    fn run_batch(
        &self,
        world: &mut World,
        block: FunctionId,
        batch: Range<usize>,
        floor: usize,
    ) -> usize {
        // Where one batch is short the next are likely to be, so a stretch goes to the mixed loop.
        const SHORT: usize = 16;
        const STRETCH: usize = 256;
        if let Some(mixed) = world
            .manifest
            .mixed_animations
            .filter(|_| batch.len() < SHORT && batch.start > floor && world.profile.is_none())
        {
            let reached = self.enter(
                world,
                mixed,
                floor.max(batch.end.saturating_sub(STRETCH)) as i32,
                batch.end as i32,
            ) as usize;
            if reached < batch.end || world.ending().is_some() {
                return reached;
            }
        }
        self.enter(world, block, batch.start as i32, batch.end as i32) as usize
    }
}

impl Code for NativeCode {
    fn run(&mut self, world: &mut World, block: FunctionId) {
        self.enter(world, block, 0, 0);
    }

    #[inline]
    fn resume(&mut self, world: &mut World, block: FunctionId, frame: i32, point: i32) -> i32 {
        self.enter(world, block, frame, point)
    }

    fn animate(&mut self, world: &mut World) {
        let order = world.order.runs(world.memory.table(Attribute::DrawingOrder));
        self.runs.clear();
        self.runs.extend(order.iter().map(|run| run.objects.clone()));
        let entries = world.scenes.entries;
        for mut rest in self.runs.iter().cloned() {
            while let Some((block, mut batch)) = world
                .schedule
                .last_batch(rest.clone(), world.memory.table(Attribute::AnimationBlock))
            {
                // A change of scene takes objects out of play, so after one each is looked at.
                if world.scenes.entries != entries {
                    batch.start = batch.end - 1;
                }
                rest.end = match world.order.contains(batch.end - 1) {
                    true => self.run_batch(world, block, batch, rest.start),
                    false => batch.end - 1,
                };
                if world.ending().is_some() {
                    return;
                }
            }
        }
    }
}

/// A string on its way from a builtin to a place, in a register. Zero is the empty one.
#[repr(transparent)]
pub struct OwnedWord(*const ());

impl OwnedWord {
    pub fn new(text: Text) -> OwnedWord {
        // SAFETY: a `Text` is one pointer, whose ownership passes to the word.
        unsafe { std::mem::transmute(text) }
    }

    pub fn into_text(self) -> Text {
        // SAFETY: the word is null or came from `new`, and is used up here.
        unsafe { std::mem::transmute(self) }
    }
}

/// A [`Piece`] as generated code lays it out: its type in one word and its value in the next.
#[repr(C, u64)]
pub enum NativePiece {
    Int(i32) = Type::Int as u64,
    Double(f64) = Type::Double as u64,
    Text(*const Text) = Type::String as u64,
    InFull(f64) = NativePiece::IN_FULL,
}

impl NativePiece {
    pub const IN_FULL: u64 = Type::ALL.len() as u64;
    pub const VALUE_OFFSET: usize = size_of::<u64>();

    fn is(&self, text: *const Text) -> bool {
        matches!(self, NativePiece::Text(own) if *own == text)
    }

    /// # Safety
    /// A string must be live, and not be written while the piece is in use.
    #[inline]
    unsafe fn piece(&self) -> Piece<'_> {
        match *self {
            NativePiece::Int(value) => Piece::Int(value),
            NativePiece::Double(value) => Piece::Double(value),
            NativePiece::InFull(value) => Piece::InFull(value),
            // SAFETY: passed on to the caller.
            NativePiece::Text(text) => Piece::Text(unsafe { &*text }),
        }
    }
}

/// For code that is too seldom run to have this inline.
#[unsafe(export_name = "gpl.dereference")]
extern "sysv64" fn dereference(world: &mut World, reference: u64, site: u32) -> i32 {
    world.dereference(reference, SiteId(site)) as i32
}

#[unsafe(export_name = "gpl.sines_and_cosines")]
extern "sysv64" fn sines_and_cosines(world: &World, angles: &mut [[f64; 4]; 2]) {
    trigonometry::four_at_once(world.simd_level, angles);
}

#[unsafe(export_name = "gpl.copy_text")]
unsafe extern "sysv64" fn copy_text(target: *mut Text, source: *const Text) {
    // SAFETY: both are live strings. They may be one, so the copy is made before the write.
    unsafe { *target = (*source).clone() }
}

/// Takes over a string that a builtin has returned. The empty one releases a local.
#[unsafe(export_name = "gpl.move_text")]
extern "sysv64" fn move_text(target: &mut Text, word: OwnedWord) {
    *target = word.into_text();
}

/// Sets `target` to the pieces one after another, in its own buffer wherever that is possible.
#[unsafe(export_name = "gpl.join_text")]
unsafe extern "sysv64" fn join_text(
    world: &mut World,
    target: *mut Text,
    pieces: *const NativePiece,
    count: u32,
    site: u32,
) {
    // SAFETY: generated code passes `count` pieces, at least one, and only live strings. No piece
    // that is read refers to `target` while that is written.
    let outcome = unsafe {
        let pieces = std::slice::from_raw_parts(pieces, count as usize);
        let read = |skipped: usize| pieces[skipped..].iter().map(|piece| piece.piece());
        if pieces[1..].iter().any(|piece| piece.is(target)) {
            let mut fresh = Text::default();
            let outcome = fresh.extend(read(0));
            *target = fresh;
            outcome
        } else {
            let is_appending = pieces[0].is(target);
            if !is_appending {
                (*target).clear();
            }
            (*target).extend(read(is_appending.into()))
        }
    };
    if outcome.is_err() {
        world.report(SiteId(site), Fault::StringTooLong);
    }
}

/// A place for the nth string that a statement makes and does not assign.
#[unsafe(export_name = "gpl.temporary_text")]
extern "sysv64" fn temporary_text(world: &mut World, number: u32) -> *mut Text {
    while world.temporaries.len() <= number as usize {
        world.temporaries.push(Box::default());
    }
    &raw mut *world.temporaries[number as usize]
}
