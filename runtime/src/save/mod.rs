//! Saved games.
//!
//! A program only *asks* to save or restore. That is done between blocks, when all of its state is
//! data. To restore, a new game is started unseen and the save is laid over it, name by name. So what
//! an update has added is as in a new game, and a refusal leaves the running one untouched.

pub(crate) mod edits;
pub mod format;
pub mod keys;
mod objects;
mod slots;
mod values;

use crate::limits::{MAX_ARRAY_LENGTH, MAX_ELEMENTS};
use crate::manifest::{SiteId, Upgrade};
use crate::memory::TableId;
use crate::world::World;
use format::{Header, State, Values, Variable};
pub(crate) use slots::Slots;
pub(crate) use values::Translation;

#[derive(PartialEq)]
pub(crate) enum Request {
    Save { slot: String, note: String },
    Restore { slot: String },
}

#[derive(Default)]
pub(crate) struct Saves {
    pub slots: Slots,
    pub requests: Vec<(Request, SiteId)>,
    /// Why the last request failed, or empty.
    pub error: String,
    /// How many scripts the last restore had to end.
    pub lost_scripts: usize,
}

impl Saves {
    /// All are carried out at one moment, so asking twice in a row is asking once.
    pub fn ask(&mut self, request: Request, site: SiteId) {
        if self.requests.last().is_none_or(|(last, _)| *last != request) {
            self.requests.push((request, site));
        }
    }
}

impl World<'_> {
    /// `None` unless the slot has a whole save of this game.
    pub(crate) fn note_in(&self, slot: &str) -> Option<String> {
        let bytes = self.saves.slots.read(slot).ok()?;
        Some(format::open(&bytes, &self.manifest.game_name).ok()?.0.note)
    }

    pub(crate) fn encode_save(&mut self, note: &str) -> Vec<u8> {
        let header = Header { game: self.manifest.game_name.clone(), note: note.into() };
        format::encode(&header, &self.capture())
    }

    pub(crate) fn capture(&mut self) -> State {
        let changing = self.manifest.keys.variables.iter().filter(|variable| variable.can_change);
        let variable = |own: &keys::Variable| Variable {
            key: own.key.clone(),
            row_length: own.row_length,
            is_empty: self.memory.length(own.table) == 0,
            values: self.capture_table(own.table),
        };
        State {
            seed: self.seed,
            random: self.random.terms(),
            ticks: self.ticks,
            variables: changing.map(variable).collect(),
            objects: self.capture_objects(),
            scene: self.scenes.capture(),
            scripts: self.capture_scripts(),
            stage: self.capture_stage(),
            sound: self.sound.capture(),
            tiles: self.maps.edits(self.manifest),
            camera: self.camera,
        }
    }

    /// For a world that has just been started. After an error it is of no use.
    /// `upgrade` is for the waiting calls of the program's own functions.
    pub(crate) fn overlay(&mut self, state: &State, upgrade: Upgrade) -> Result<(), String> {
        self.end_all_scripts();
        // Far beyond any game, and far below an overflow.
        self.ticks =
            Some(state.ticks).filter(|ticks| *ticks < 1 << 60).ok_or_else(format::damaged)?;
        let mut translation = self.restore_objects(&state.objects, &state.scene)?;
        self.restore_variables(&state.variables, &mut translation)?;
        self.saves.lost_scripts = self.restore_scripts(&state.scripts, &translation, upgrade)?;
        if self.has_references() {
            self.restore_stage(&state.stage, &translation);
        }
        self.maps.restore(&state.tiles, self.manifest);
        self.random.set_terms(state.random);
        self.camera = state.camera;
        Ok(())
    }

    fn restore_variables(
        &mut self,
        saved: &[Variable],
        translation: &mut Translation,
    ) -> Result<(), String> {
        let own = &self.manifest.keys.variables;
        let positions =
            keys::pair(saved.iter().map(|one| &one.key), own.iter().map(|one| &one.key));
        for (saved, position) in saved.iter().zip(positions) {
            let Some(own) = position.map(|position| &own[position]) else { continue };
            if !own.can_change || !saved.values.fit(self.memory.ty(own.table)) {
                continue;
            }
            if !self.memory.is_fixed(own.table) {
                self.make_room(own.table, &saved.values, saved.is_empty)?;
            }
            let (rows, length) =
                ([saved.row_length, own.row_length], self.memory.length(own.table).max(1));
            let count = saved.values.count();
            translation.has_shrunk |= own.is_array && (length < count || rows[0] != rows[1]);
            if count > MAX_ARRAY_LENGTH as usize {
                return Err(format::damaged());
            }
            self.fill_from(own.table, &saved.values, translation, |index| {
                keys::moved(index, rows, length)
            });
        }
        Ok(())
    }

    /// Makes a list as long as the values are.
    pub(crate) fn make_room(
        &mut self,
        list: TableId,
        values: &Values,
        is_empty: bool,
    ) -> Result<(), String> {
        let count = values.count();
        if is_empty && count != 1
            || count > MAX_ARRAY_LENGTH as usize
            || self.memory.allocated_elements() + count > 2 * MAX_ELEMENTS
        {
            return Err(format::damaged());
        }
        self.memory.resize(list, if is_empty { 0 } else { count });
        Ok(())
    }
}
