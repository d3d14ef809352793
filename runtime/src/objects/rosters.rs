//! The lists that `for (each in Class)` goes through.
//!
//! A class that is looped over gets a *roster* of its heirs that are in play. A change to an object is only
//! noted, and a roster catches up when it is next asked for. So a loop costs nothing before its first round.

use gpl_abi::memory::TableId;
use gpl_abi::reference;
use gpl_abi::value::Type;
use rustc_hash::FxHashMap;

use super::Heap;
use crate::memory::lists;

/// With more changes than this, it is quicker to go through the whole roster once.
const FEW: usize = 8;

#[derive(Default)]
pub struct Rosters {
    /// By the class's number. The classes that were spawned all share the one for 0.
    all: FxHashMap<usize, Roster>,
    /// The objects that have come, gone or changed their class.
    changes: Vec<u32>,
    /// How many changes came before those.
    forgotten: usize,
}

#[derive(Clone, Copy)]
struct Roster {
    /// It has references, in the order of their places.
    table: TableId,
    class: u64,
    /// How many changes it has caught up with.
    seen: usize,
}

impl Rosters {
    #[inline(always)]
    pub fn note_change(&mut self, object: usize, object_count: usize) {
        if !self.all.is_empty() {
            self.add_change(object, object_count);
        }
    }

    #[inline(never)]
    fn add_change(&mut self, object: usize, object_count: usize) {
        self.changes.push(object as u32);
        if self.changes.len() > object_count + FEW {
            self.forget();
        }
    }

    /// Has every roster made anew.
    pub fn forget(&mut self) {
        self.forgotten += self.changes.drain(..).len() + 1;
    }
}

impl Heap<'_> {
    /// The table stays as it is until this is next called for the class, or for another that was spawned.
    pub(crate) fn roster_of(&mut self, class: usize) -> TableId {
        let key = if self.was_spawned(class) { 0 } else { class };
        let now = self.rosters.forgotten + self.rosters.changes.len();
        let reference = self.refer(class);
        let new = || Roster {
            table: self.memory.add_runtime_table(Type::Reference),
            class: u64::MAX,
            seen: 0,
        };
        let roster = self.rosters.all.entry(key).or_insert_with(new);
        let old = std::mem::replace(roster, Roster { class: reference, seen: now, ..*roster });
        match old.seen.checked_sub(self.rosters.forgotten).filter(|_| old.class == reference) {
            _ if old.seen == now && old.class == reference => return old.table,
            Some(first) if now - old.seen <= FEW => {
                (first..self.rosters.changes.len()).for_each(|change| {
                    self.catch_up(old.table, class, self.rosters.changes[change] as usize)
                })
            }
            Some(first) => {
                let listed =
                    self.memory.table::<u64>(old.table).iter().map(|heir| reference::object(*heir));
                let changed = self.rosters.changes[first..].iter().map(|object| *object as usize);
                self.fill_roster(old.table, class, listed.chain(changed).collect())
            }
            None => self.fill_roster(old.table, class, self.descendants(class)),
        }
        self.lineups.doubt_lists();
        old.table
    }

    fn belongs_on_roster(&self, object: usize, class: usize) -> bool {
        self.order.contains(object)
            && self.has_class(object)
            && self.chain(object).skip(1).any(|link| link == class)
    }

    fn fill_roster(&mut self, table: TableId, class: usize, mut candidates: Vec<usize>) {
        candidates.retain(|object| self.belongs_on_roster(*object, class));
        // Most are in order already, which this kind of sort makes use of.
        candidates.sort();
        candidates.dedup();
        self.memory.lengthen(table, candidates.len());
        self.list_objects(table, candidates.into_iter(), false);
    }

    fn catch_up(&mut self, table: TableId, class: usize, object: usize) {
        let found = self
            .memory
            .table::<u64>(table)
            .binary_search_by_key(&object, |heir| reference::object(*heir));
        match (found, self.belongs_on_roster(object, class)) {
            (Ok(position), false) => lists::close_gap(&mut self.memory, table, position),
            (Err(_), false) => {}
            (Ok(position) | Err(position), true) => {
                if found.is_err() {
                    self.memory.lengthen(table, self.memory.length(table) + 1);
                    self.memory.shift_up(table, position);
                }
                self.memory.table_mut(table)[position] = self.refer(object);
            }
        }
    }
}
