//! The names under which a game's state is saved. Numbers change with every edit, and names seldom do.

use std::hash::Hash;

use rustc_hash::FxHashMap;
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
    /// Of the members, in the order of their columns.
    pub members: Vec<Key>,
    /// For each declaration of objects, in the order that they run.
    pub groups: Vec<Group>,
    /// The numbers of the animation blocks.
    pub animations: Vec<Number>,
    /// Those of the scenes, the notifications and the resources, which any int may hold.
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
    pub is_array: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Group {
    pub key: Key,
    pub dimensions: Vec<Extent>,
    /// Of the words in its block, or 0. By this it is known again after it has been renamed.
    pub fingerprint: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Number {
    pub key: Key,
    pub value: i32,
    /// The same as a group's.
    pub fingerprint: u32,
}

/// For each saved key, the position of the one that it is now.
pub fn pair<'a>(
    saved: impl Iterator<Item = &'a Key>,
    current: impl Iterator<Item = &'a Key>,
) -> Vec<Option<usize>> {
    pair_or_rename(saved.map(|key| (key, 0)), current.map(|key| (key, 0)))
}

/// The same for keys that come with fingerprints. Each step pairs what the earlier ones have left.
pub fn pair_or_rename<'a>(
    saved: impl Iterator<Item = (&'a Key, u32)>,
    current: impl Iterator<Item = (&'a Key, u32)>,
) -> Vec<Option<usize>> {
    let sides = [saved.map(Some).collect::<Vec<_>>(), current.map(Some).collect()];
    let mut pairing = Pairing { positions: vec![None; sides[0].len()], sides };
    let file_name = |key: &'a Key| key.file.split('#').next();
    pairing.by(|(key, _)| Some(key), Namesakes::InOrder);
    pairing.by(|(key, _)| Some((&key.name, file_name(key))), Namesakes::InOrder);
    pairing.by(|(key, _)| Some(&key.name), Namesakes::LeftOut);
    pairing.by(|(key, _)| Some((key.name.to_ascii_lowercase(), &key.file)), Namesakes::LeftOut);
    pairing.by(|(key, _)| Some(key.name.to_ascii_lowercase()), Namesakes::LeftOut);
    pairing.by(|(_, fingerprint)| (fingerprint != 0).then_some(fingerprint), Namesakes::LeftOut);
    pairing.positions
}

/// What to do where a step cannot tell several keys apart.
#[derive(PartialEq)]
enum Namesakes {
    InOrder,
    LeftOut,
}

struct Pairing<'a> {
    /// The saved keys and the current ones. Each is taken out when it has been paired.
    sides: [Vec<Option<(&'a Key, u32)>>; 2],
    positions: Vec<Option<usize>>,
}

impl<'a> Pairing<'a> {
    fn by<T: Hash + Eq>(
        &mut self,
        mark: impl Fn((&'a Key, u32)) -> Option<T>,
        namesakes: Namesakes,
    ) {
        if self.positions.iter().all(Option::is_some) {
            return;
        }
        let mut alike = FxHashMap::<T, [Vec<usize>; 2]>::default();
        for (side, keys) in self.sides.iter().enumerate() {
            for (position, key) in keys.iter().enumerate() {
                if let Some(mark) = key.and_then(&mark) {
                    alike.entry(mark).or_default()[side].push(position);
                }
            }
        }
        for [saved, current] in alike.into_values() {
            if namesakes == Namesakes::InOrder || saved.len() == 1 && current.len() == 1 {
                for (then, now) in saved.into_iter().zip(current) {
                    self.positions[then] = Some(now);
                    self.sides[0][then] = None;
                    self.sides[1][now] = None;
                }
            }
        }
    }
}

/// Where an element of a saved array belongs, given all dimensions but the first, then and now.
pub fn moved(index: usize, [old, new]: [&[u32]; 2], length: usize) -> Option<usize> {
    let mut rest = index;
    let mut moved = 0;
    let mut stride = 1;
    if old.len() == new.len() && old != new {
        for (old, new) in old.iter().zip(new).rev().map(|(old, new)| (*old as usize, *new as usize))
        {
            moved += stride * rest.checked_rem(old).filter(|column| *column < new)?;
            rest /= old;
            stride *= new;
        }
    }
    Some(moved + rest * stride).filter(|index| *index < length)
}

/// The int that stands for a name in every version of a game, unless another name has taken that.
/// It is above the numbers of view files.
pub fn number_for(name: &str, is_taken: impl Fn(i32) -> bool) -> i32 {
    let first = (crc32fast::hash(name.as_bytes()) >> 2) as i32 + 1001;
    (first..).find(|number| !is_taken(*number)).expect("there are far more numbers than names")
}
