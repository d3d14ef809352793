//! The names under which a game's state is saved. Numbers change with every edit, and names seldom do.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::attribute::Shape;
use crate::manifest::BlockId;
use crate::memory::TableId;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Key {
    /// After its scene's and a dot, if it is in one. The library's start with `@`.
    pub name: String,
    /// It counts only where two have one name, so a declaration can move to another file.
    pub file: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Keys {
    pub variables: Vec<Variable>,
    /// Of the members, in the order of their columns.
    pub members: Vec<Key>,
    /// For each declaration of objects, in the order that they run, with the length of a row.
    pub groups: Vec<(Key, u32)>,
    pub animations: Vec<(Key, BlockId)>,
    /// The shapes that the program can spawn.
    pub spawned: Vec<Shape>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Variable {
    pub key: Key,
    pub table: TableId,
    /// 0 unless it has two dimensions.
    pub row_length: u32,
    /// What the program cannot change is not saved, so an update decides it.
    pub can_change: bool,
    pub is_array: bool,
}

/// For each saved key, the position of the one that it is now.
pub fn pair<'a>(
    saved: impl Iterator<Item = &'a Key> + Clone,
    current: impl Iterator<Item = &'a Key>,
) -> Vec<Option<usize>> {
    let mut namesakes = FxHashMap::<&str, (usize, Vec<_>)>::default();
    for (position, key) in current.enumerate() {
        namesakes.entry(&key.name).or_default().1.push((position, key));
    }
    saved.clone().for_each(|key| namesakes.entry(&key.name).or_default().0 += 1);
    let find = |key: &Key| {
        let (saved_count, candidates) = namesakes.get_mut(&*key.name)?;
        let is_alone = *saved_count == 1 && candidates.len() == 1;
        let found = candidates.iter().position(|(_, own)| is_alone || own.file == key.file)?;
        Some(candidates.remove(found).0)
    };
    saved.map(find).collect()
}

/// Where an element of a saved array belongs, given the lengths of a row then and now.
pub fn moved(index: usize, [old_row, new_row]: [u32; 2], length: usize) -> Option<usize> {
    let (old_row, new_row) = (old_row as usize, new_row as usize);
    let index = match index.checked_rem(old_row).filter(|_| new_row != 0) {
        Some(column) => (column < new_row).then_some(index / old_row * new_row + column)?,
        None => index,
    };
    (index < length).then_some(index)
}

/// The int that stands for a name in every version of a game, unless another name has taken that.
/// It is above the numbers of view files.
pub fn number_for(name: &str, is_taken: impl Fn(i32) -> bool) -> i32 {
    let first = (crc32fast::hash(name.as_bytes()) >> 2) as i32 + 1001;
    (first..).find(|number| !is_taken(*number)).expect("there are far more numbers than names")
}
