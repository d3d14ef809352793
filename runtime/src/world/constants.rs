//! Notes which variables a game has changed, and gives the others their constants after a restore.
//! `save::constants` explains why.

use gpl_abi::memory::TableId;
use gpl_abi::value::Value;
use rustc_hash::FxHashSet;

use super::World;
use crate::objects::Renumbering;
use crate::save::format::{self, Column, State};
use crate::save::keys;

/// The program's variables that have had one value ever since the game began. One that has changed and
/// changed back is the player's, although it is equal to its constant.
#[derive(Default)]
pub(crate) struct Unchanged(Vec<(TableId, Value)>);

impl Unchanged {
    pub fn tables(&self) -> FxHashSet<TableId> {
        self.0.iter().map(|(table, _)| *table).collect()
    }
}

pub(super) fn is_watched(variable: &keys::Variable) -> bool {
    variable.can_change && !variable.is_array && !variable.key.name.starts_with('@')
}

impl World<'_> {
    pub(crate) fn watch_for_changes(&mut self, except: &FxHashSet<TableId>) {
        let watched = self
            .manifest
            .keys
            .variables
            .iter()
            .filter(|own| is_watched(own) && !except.contains(&own.table));
        self.story.unchanged = Unchanged(
            watched.map(|own| (own.table, self.story.heap.memory.get(own.table, 0))).collect(),
        );
    }

    #[inline]
    pub(crate) fn note_changes(&mut self) {
        self.story
            .unchanged
            .0
            .retain(|(table, value)| self.story.heap.memory.get(*table, 0) == *value);
    }

    /// Gives all that a restored state marks as untouched the value that it has among these constants.
    pub(crate) fn take_constants(
        &mut self,
        state: &State,
        constants: &World,
        renumbering: &Renumbering,
    ) {
        let own = &self.manifest.keys.variables;
        let positions =
            keys::pair(state.variables.iter().map(|one| &one.key), own.iter().map(|one| &one.key));
        let mut touched = FxHashSet::default();
        for (saved, own) in state
            .variables
            .iter()
            .zip(positions)
            .filter_map(|(saved, position)| Some((saved, &own[position?])))
        {
            match saved.is_untouched && own.can_change {
                true => self.take_table(own.table, constants),
                false => _ = touched.insert(own.table),
            }
        }
        self.watch_for_changes(&touched);
        // Only an array whose size comes from storage can make them differ.
        if self.story.heap.groups == constants.story.heap.groups {
            self.take_constant_cells(&state.objects.columns, constants, renumbering);
        }
    }

    fn take_constant_cells(
        &mut self,
        saved: &[Column],
        constants: &World,
        renumbering: &Renumbering,
    ) {
        let own = self.story.heap.saved_columns();
        let positions =
            keys::pair(saved.iter().map(|column| &column.key), own.iter().map(|(key, _)| key));
        for (column, position) in saved.iter().zip(positions) {
            let Some((_, table)) = position.map(|position| &own[position]) else { continue };
            let marks = renumbering.objects.iter().zip(format::elements(&column.are_untouched));
            for object in
                marks.filter(|(_, is_untouched)| **is_untouched).map(|(object, _)| *object as usize)
            {
                let model =
                    self.story.heap.model_of(object).filter(|_| self.story.heap.exists(object));
                if self.manifest.holders.contains_key(table) {
                    let value = model.and_then(|model| constants.lasting_data(*table, model));
                    value
                        .into_iter()
                        .for_each(|value| self.story.heap.write_holder(*table, object, &value));
                    continue;
                }
                let value = model.and_then(|model| constants.lasting(*table, model));
                if let Some(value) =
                    value.filter(|value| self.lasting(*table, object).as_ref() != Some(value))
                {
                    self.change_cell(*table, object, value);
                }
            }
        }
    }
}
