//! What the runtime is told of a function that waits: where its locals are, and how to know them and
//! its waits again after an edit.

use serde::{Deserialize, Serialize};

use crate::data::Schema;
use crate::keys::Key;
use crate::manifest::{FunctionId, SiteId};
use crate::memory::TableId;
use crate::value::Type;

/// The locals that outlast a wait are in tables, which have an element for each call under way.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FramePlan {
    /// The function that the compiler has made of it, which takes a frame and a resume point.
    pub function: FunctionId,
    pub site: SiteId,
    pub slots: Vec<Slot>,
    /// For each parameter, the position of its first leaf among the slots.
    pub parameters: Vec<u32>,
    /// The resume point of each is its position plus 1.
    pub waits: Vec<Wait>,
    /// For each resume point from 0, which is the start, the slots that have a value there.
    pub held: Vec<Vec<Held>>,
    pub key: Key,
    pub role: Role,
    /// Version 1 of the save format knows the function by this. It is of all its tokens and its layout.
    pub fingerprint: u32,
}

/// Who has written a function, which decides what becomes of a saved call that cannot go on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Role {
    /// One of the program's, which may leave something half done.
    Task,
    /// One of the program's that never ends.
    Background,
    /// Starting one of these again does no harm.
    Library,
    /// The compiler's own. It only passes a call on, so it is not saved once it has done that.
    #[default]
    Relay,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Slot {
    pub table: TableId,
    /// The name of the local, in small letters. A temporary has none.
    pub name: String,
    pub standing: Standing,
    /// Whether a save of version 1 has a value for it.
    pub is_in_version_1: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Held {
    /// A position among the slots.
    pub slot: u32,
    /// Whether the code may read it from here on. Parameters and `this` are held even if not, since an
    /// update may begin to use them.
    pub is_live: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wait {
    /// The name of what is called, in small letters. It is empty for a `delay`.
    pub callee: String,
    /// One bit for each word of its source, so that two waits that read alike share most bits.
    pub words: u64,
}

/// What an int in a frame stands for. Generated code trusts all but a plain one, so a restore checks them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Standing {
    Plain,
    Object,
    Site,
    Animation,
    /// The number of a table that the call has made, and has to free.
    OwnArray {
        ty: Type,
        /// There are none if the code asks the table for its length.
        dimensions: Vec<Extent>,
        /// If it lists an array of declared objects for a callee, the first of those.
        first_object: Option<Extent>,
    },
    /// The number of a table that it has been given. A grid's dimensions are parameters too.
    GivenArray {
        ty: Type,
        dimensions: Vec<Extent>,
    },
    Dimension,
    /// The first leaf of a value that is saved as a whole. The call owns its lists. It has dimensions if it
    /// is an array.
    Data {
        schema: Schema,
        dimensions: Vec<Extent>,
    },
    /// A later leaf of such a value.
    Leaf,
    /// How far a `for (item in ...)` has come. In an array of declared objects that selects the item
    /// with no further check, so the array's dimensions are given.
    Position {
        dimensions: Vec<Extent>,
    },
}

/// Where to find an int that describes an array.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Extent {
    Constant(i32),
    Global(TableId),
    /// A position among the slots. Until those are chosen, the compiler has a local's number here.
    Slot(u32),
}

impl Standing {
    pub fn extents_mut(&mut self) -> &mut [Extent] {
        match self {
            Standing::OwnArray { dimensions, .. }
            | Standing::GivenArray { dimensions, .. }
            | Standing::Data { dimensions, .. }
            | Standing::Position { dimensions } => dimensions,
            _ => &mut [],
        }
    }
}
