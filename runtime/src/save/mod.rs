//! Saved games.
//!
//! A program only *asks* to save or restore. That is done between blocks, when all of its state is
//! data. To restore, a new game is started unseen and the save is laid over it, name by name. So what
//! an update has added is as in a new game, and a refusal leaves the running one untouched.

pub(crate) mod checkpoints;
pub(crate) mod constants;
pub(crate) mod edits;
pub mod format;
pub mod keys;
mod numbers;
mod objects;
mod slots;
mod values;
mod version_1;

use crate::frame_plan::Extent;
use crate::limits::{MAX_ELEMENTS, MAX_OBJECTS, MAX_SPAWNED};
use crate::manifest::SiteId;
use crate::scripts::{Losses, Occasion};
use crate::world::World;
use format::{State, Variable};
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
    /// How many scripts could not go on at the last restore.
    pub lost_scripts: usize,
    /// Whether that restore went back to before they began.
    pub went_back: bool,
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

    pub(crate) fn capture(&mut self) -> State {
        let changing = self.manifest.keys.variables.iter().filter(|variable| variable.can_change);
        let unchanged = self.unchanged.tables();
        let variable = |own: &keys::Variable| Variable {
            key: own.key.clone(),
            inner_dimensions: self.inner_dimensions(&own.dimensions),
            values: self.capture_table(own.table),
            // So far this only says that it may be. `mark_untouched` decides.
            is_untouched: !constants::is_watched(own) || unchanged.contains(&own.table),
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
            numbers: self.manifest.keys.numbers.clone(),
        }
    }

    /// For a world that has just been started. After an error it is of no use.
    pub(crate) fn overlay(
        &mut self,
        state: &mut State,
        occasion: Occasion,
    ) -> Result<(Translation, Losses), String> {
        // The limit is far beyond any game, and far below an overflow.
        if state.ticks >= 1 << 40 || state.values_mut().any(|values| values.have_overlong_string())
        {
            return Err(format::damaged());
        }
        state.renumber(&self.manifest.keys.numbers);
        self.end_all_scripts();
        self.ticks = state.ticks;
        let translation = self.restore_objects(&state.objects, &state.scene)?;
        self.restore_variables(&state.variables, &translation)?;
        let losses = self.restore_scripts(&state.scripts, &translation, occasion)?;
        if self.has_references() {
            self.restore_stage(&state.stage, &translation);
        }
        self.maps.restore(&state.tiles, self.manifest);
        self.random.set_terms(state.random);
        self.camera = state.camera;
        Ok((translation, losses))
    }

    fn restore_variables(
        &mut self,
        saved: &[Variable],
        translation: &Translation,
    ) -> Result<(), String> {
        let own = &self.manifest.keys.variables;
        let positions =
            keys::pair(saved.iter().map(|one| &one.key), own.iter().map(|one| &one.key));
        for (saved, position) in saved.iter().zip(positions) {
            let Some(own) = position.map(|position| &own[position]) else { continue };
            if !own.can_change || !saved.values.fit(self.memory.ty(own.table)) {
                continue;
            }
            self.check_room(saved.values.count())?;
            if !self.memory.is_fixed(own.table) {
                self.memory.resize(own.table, saved.values.count());
            }
            let length = self.memory.length(own.table);
            let inner = self.inner_dimensions(&own.dimensions);
            self.fill_from(own.table, &saved.values, translation, |index| {
                keys::moved(index, [&saved.inner_dimensions, &inner], length)
            });
        }
        Ok(())
    }

    /// No game can have made an array of more elements than this allows. The longest lists all objects.
    pub(crate) fn check_room(&self, count: usize) -> Result<(), String> {
        let fits = count <= MAX_OBJECTS + MAX_SPAWNED
            && self.memory.allocated_elements() + count <= 2 * MAX_ELEMENTS;
        if fits { Ok(()) } else { Err(format::damaged()) }
    }

    /// For an extent that is not in a frame.
    pub(crate) fn global_extent(&self, extent: Extent) -> i32 {
        match extent {
            Extent::Constant(value) => value,
            Extent::Global(table) => self.memory.int(table, 0),
            Extent::Slot(_) => unreachable!("a global's size is not in a frame"),
        }
    }

    fn inner_dimensions(&self, dimensions: &[Extent]) -> Vec<u32> {
        dimensions.iter().skip(1).map(|extent| self.global_extent(*extent) as u32).collect()
    }
}
