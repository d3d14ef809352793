//! The names under which a game's state is saved. Numbers change with every edit, and names seldom do.

use serde::{Deserialize, Serialize};

use crate::attribute::Shape;
use crate::frame_plan::Extent;
use crate::memory::TableId;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Key {
    /// After its scene's and a dot, if it is in one. The library's start with `@`.
    pub name: String,
    /// It counts only where two have one name, so a declaration can move to another file. A file that
    /// is not beside the main one has a `#` and a hash of its folder after its name.
    pub file: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Keys {
    pub variables: Vec<Variable>,
    /// The members, each with its first column.
    pub members: Vec<(Key, TableId)>,
    /// For each declaration of objects, in the order that they run.
    pub groups: Vec<Group>,
    /// The numbers of the animation blocks.
    pub animations: Vec<Number>,
    /// The numbers of the scenes, the notifications and the resources, which any int may hold.
    pub numbers: Vec<Number>,
    /// The hashes of the program's string literals, in order, if the library asks for those.
    pub texts: Vec<u32>,
    /// The shapes that the program can spawn.
    pub spawned: Vec<Shape>,
    /// What the declarations set to something that is not a constant: a whole table, or one object's
    /// element of a column.
    pub varying: Vec<(TableId, Option<u32>)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Variable {
    pub key: Key,
    pub table: TableId,
    /// A list has none.
    pub dimensions: Vec<Extent>,
    /// What the program cannot change is not saved, so an update decides it.
    pub can_change: bool,
    /// Whether it is more than one element of one table.
    pub is_array: bool,
    pub keeping: Keeping,
}

/// What keeps a global's value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Keeping {
    #[default]
    Saved,
    /// No save holds it, and a restore leaves it as it is.
    Unsaved,
    /// The same, and it lasts between runs as a stored value.
    Stored,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Group {
    pub key: Key,
    pub dimensions: Vec<Extent>,
    /// A hash of the words in its block, or 0. By this it is known again after it has been renamed.
    pub fingerprint: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Number {
    pub key: Key,
    pub value: i32,
    /// A hash of the words in its block, by which it is known again after it has been renamed.
    pub fingerprint: u32,
}

/// The int that stands for a name in every version of a game, unless another name has taken that.
/// It is above the numbers of view files.
pub fn number_for(name: &str, is_taken: impl Fn(i32) -> bool) -> i32 {
    let first = (crc32fast::hash(name.as_bytes()) >> 2) as i32 + 1001;
    (first..).find(|number| !is_taken(*number)).expect("there are far more numbers than names")
}
