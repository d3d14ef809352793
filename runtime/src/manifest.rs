//! All that the runtime is told about a program, apart from its code.
//!
//! The compiler serialises this into the executable, so the format never outlives one build.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::attribute::Shape;
use crate::input::Event;
use crate::memory::{TableId, TablePlan};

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
    pub line: u32,
    pub column: u32,
    /// The array that is indexed or declared there, if any.
    pub array: String,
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
    Animation(BlockId),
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

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Manifest<'a> {
    /// Without its folder, which is the author's own business.
    pub source_name: String,
    pub tables: Vec<TablePlan>,
    /// A table of strings that starts with these values, for native code to point at.
    pub literals: Option<(TableId, Vec<String>)>,
    pub symbols: BTreeMap<String, Symbol>,
    pub events: EventTable,
    pub sites: Vec<Site>,
    #[serde(borrow)]
    pub images: Vec<EmbeddedImage<'a>>,
}

impl<'a> Manifest<'a> {
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("a manifest has only types that postcard supports")
    }

    pub fn from_bytes(bytes: &'a [u8]) -> Option<Manifest<'a>> {
        postcard::from_bytes(bytes).ok()
    }

    /// The table of the global variable with this name, unless it is an array.
    pub fn variable(&self, name: &str) -> Option<TableId> {
        match self.symbols.get(name) {
            Some(Symbol::Variable(table)) => Some(*table),
            _ => None,
        }
    }
}
