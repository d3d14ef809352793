//! All that the runtime is told about a program, apart from its code.
//!
//! The compiler serialises this into the executable, so the format never outlives one build.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::attribute::Shape;
use crate::input::Event;
use crate::memory::{TableId, TablePlan};
use crate::tile_map::TileMap;

/// Numbers a block of statements. As the value of `animation_block`, 0 means none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BlockId(pub u32);

impl BlockId {
    /// The block that runs the declarations, which can never be an animation block.
    pub const DECLARATIONS: BlockId = BlockId(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Numbers a [`Site`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SiteId(pub u32);

/// A place in the source where something can go wrong while the game runs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Site {
    /// A position in [`Manifest::files`].
    pub file: u32,
    pub line: u32,
    pub column: u32,
    /// Of the array, reference or function there, if any.
    pub name: String,
}

/// What a global name stands for.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Symbol {
    Variable(TableId),
    Array(TableId),
    /// `group` counts the declarations of objects that run before this one.
    Objects {
        shape: Shape,
        group: u32,
        is_array: bool,
    },
    Animation,
}

/// The blocks that each event runs, in source order.
pub type EventTable = BTreeMap<Event, Vec<BlockId>>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EmbeddedImage<'a> {
    pub name: String,
    /// The file as it was saved. It is decoded when the game first shows it.
    #[serde(borrow)]
    pub bytes: Cow<'a, [u8]>,
}

/// The compiler has made sure that each can be decoded.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Resource<'a> {
    Image(#[serde(borrow)] Cow<'a, [u8]>),
    Sound(#[serde(borrow)] Cow<'a, [u8]>),
    Font(#[serde(borrow)] Cow<'a, [u8]>),
    Map(TileMap),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Manifest<'a> {
    /// The sources, without their folders, which are the author's own business.
    pub files: Vec<String>,
    /// Names the folder of the game's stored values.
    pub game_name: String,
    pub tables: Vec<TablePlan>,
    /// How many objects the compiler has numbered, from 1 up. Any others come after them.
    pub placed_objects: u32,
    /// Indexed by `BlockId`.
    pub block_names: Vec<String>,
    /// The globals that the runtime reads or writes. Where two have one name, the first counts.
    pub reserved: Vec<(String, TableId)>,
    pub reads_gamepads: bool,
    /// The most that native code can put on the stack.
    pub stack_bytes: u64,
    /// A table of strings that starts with these values, for native code to point at.
    pub literals: Option<(TableId, Vec<String>)>,
    pub symbols: BTreeMap<String, Symbol>,
    pub events: EventTable,
    pub sites: Vec<Site>,
    #[serde(borrow)]
    pub images: Vec<EmbeddedImage<'a>>,
    /// A handle is a position here, counted from 1.
    #[serde(borrow)]
    pub resources: Vec<Resource<'a>>,
}

impl<'a> Manifest<'a> {
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("a manifest has only types that postcard supports")
    }

    pub fn from_bytes(bytes: &'a [u8]) -> Option<Manifest<'a>> {
        postcard::from_bytes(bytes).ok()
    }

    /// The tables of the reserved variables with this name.
    pub fn variables(&self, name: &str) -> impl Iterator<Item = TableId> {
        self.reserved.iter().filter(move |(own, _)| own == name).map(|(_, table)| *table)
    }

    pub fn resource(&self, handle: i32) -> Option<&Resource<'a>> {
        self.resources.get(usize::try_from(handle).ok()?.checked_sub(1)?)
    }
}
