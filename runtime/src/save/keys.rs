//! Finds what the names in a save stand for in the program that it is restored into.

use std::hash::Hash;

use gpl_abi::attribute::{Attribute, Shape};
use gpl_abi::manifest::Manifest;
use gpl_abi::memory::TableId;
use rustc_hash::FxHashMap;

pub use gpl_abi::keys::{Key, Number, Variable};

/// Returns, for each saved key, the position of the current key that it stands for.
pub fn pair<'a>(
    saved: impl Iterator<Item = &'a Key>,
    current: impl Iterator<Item = &'a Key>,
) -> Vec<Option<usize>> {
    pair_or_rename(saved.map(|key| (key, 0)), current.map(|key| (key, 0)))
}

/// Pairs keys as [`pair`] does, when they come with fingerprints. Each step pairs what the earlier
/// ones have left.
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

/// Two attributes can have one name, so each goes by its first shape too.
pub fn key_of(attribute: Attribute) -> Key {
    let shape = Shape::ALL.into_iter().find(|shape| attribute.belongs_to(*shape));
    let shape = shape.expect("some shape has it");
    Key { name: format!("{shape}.{}", attribute.info().name), file: String::new() }
}

pub fn column_keys(manifest: &Manifest) -> impl Iterator<Item = (Key, TableId)> {
    let attributes =
        Attribute::ALL.iter().map(|attribute| (key_of(*attribute), attribute.column()));
    attributes.chain(manifest.keys.members.iter().cloned())
}
