//! Saved games.
//!
//! A program only *asks* to save or restore. That is done between blocks, when all of its state is
//! data. To restore, a new game is started unseen and the save is laid over it, name by name. So what
//! an update has added is as in a new game, and a refusal leaves the running one untouched.

use gpl_abi::manifest::SiteId;

use super::{World, constants};
use crate::objects::Renumbering;
use crate::save::format::{self, State, Variable};
use crate::save::keys;
use crate::scripts::{Losses, Occasion};

#[derive(PartialEq)]
pub(crate) enum Request {
    Save { slot: String, note: String, has_picture: bool },
    Restore { slot: String },
}

#[derive(Default)]
pub(crate) struct Saves {
    pub requests: Vec<(Request, SiteId)>,
    /// Why the last request failed, or empty.
    pub error: String,
    /// How many scripts could not go on at the last restore.
    pub lost_scripts: usize,
    /// Whether that restore went back to before they began.
    pub went_back: bool,
    /// Whether it was not a restore at all, but an edit under `--watch`.
    pub is_reload: bool,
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
    /// Returns the note of a slot's save, or `None` unless the slot has a whole save of this game.
    pub(crate) fn note_in(&self, slot: &str) -> Option<String> {
        let bytes = self.session.slots.read(slot).ok()?;
        Some(format::open(&bytes, &self.manifest.game_name).ok()?.0.note)
    }

    pub(crate) fn capture(&mut self) -> State {
        let changing = self.manifest.keys.variables.iter().filter(|variable| variable.can_change);
        let unchanged = self.story.unchanged.tables();
        let variable = |own: &keys::Variable| Variable {
            key: own.key.clone(),
            inner_dimensions: self.story.heap.inner_dimensions(&own.dimensions),
            values: self.story.heap.capture_variable(own.table),
            // So far this only says that it may be. `mark_untouched` decides.
            is_untouched: !constants::is_watched(own) || unchanged.contains(&own.table),
        };
        let (stage, figure_poses) = self.story.stage.capture(&self.story.heap);
        State {
            seed: self.story.seed,
            random: self.story.random.terms(),
            ticks: self.story.ticks,
            variables: changing.map(variable).collect(),
            objects: self.story.heap.capture_objects(),
            scene: self.story.heap.scenes.capture(),
            scripts: self.story.scripts.capture(&self.story.heap, self.story.ticks),
            stage,
            figure_poses,
            sound: self.session.sound.capture(),
            tiles: self.story.maps.edits(self.manifest),
            markers: self.story.maps.changed_markers(self.manifest),
            camera: self.story.camera,
            lens: self.story.lens,
            images: self.story.made_images.capture(),
            fallback_fonts: self.story.fallback_fonts.clone(),
            numbers: self.manifest.keys.numbers.clone(),
        }
    }

    /// Lays a save over a world that has just been started. After an error the world is of no use.
    pub(crate) fn overlay(
        &mut self,
        state: &mut State,
        occasion: Occasion,
    ) -> Result<(Renumbering, Losses), String> {
        if state.ticks >= format::MAX_TICKS
            || state.values_mut().any(|values| values.have_overlong_string())
        {
            return Err(format::damaged());
        }
        state.renumber(&self.manifest.keys.numbers);
        self.story.end_all_scripts();
        self.story.ticks = state.ticks;
        let renumbering = self.story.heap.restore_objects(&state.objects, &state.scene)?;
        self.restore_variables(&state.variables, &renumbering)?;
        let losses = self.story.scripts.restore(
            &state.scripts,
            &mut self.story.heap,
            state.ticks,
            &renumbering,
            occasion,
        )?;
        if self.story.heap.has_references() {
            self.stagehand().restore(&state.stage, &state.figure_poses, &renumbering);
        }
        self.story.maps.restore(&state.tiles, &state.markers, self.manifest);
        self.story.random.set_terms(state.random);
        self.story.camera = state.camera;
        self.story.lens = state.lens;
        self.story.lens.set_zoom(state.lens.zoom);
        self.story.made_images.restore(&state.images)?;
        // An update may have added to them, as it does for a new language.
        let added = std::mem::replace(&mut self.story.fallback_fonts, state.fallback_fonts.clone());
        self.story
            .fallback_fonts
            .extend(added.into_iter().filter(|font| !state.fallback_fonts.contains(font)));
        Ok((renumbering, losses))
    }

    fn restore_variables(
        &mut self,
        saved: &[Variable],
        renumbering: &Renumbering,
    ) -> Result<(), String> {
        let own = &self.manifest.keys.variables;
        let positions =
            keys::pair(saved.iter().map(|one| &one.key), own.iter().map(|one| &one.key));
        for (saved, position) in saved.iter().zip(positions) {
            let Some(own) = position.map(|position| &own[position]) else { continue };
            if own.can_change && self.manifest.holders.contains_key(&own.table) {
                self.story.heap.restore_global(own, saved, renumbering)?;
                continue;
            }
            if !own.can_change || !saved.values.fit(self.story.heap.memory.ty(own.table)) {
                continue;
            }
            self.story.heap.check_room(saved.values.count())?;
            if !self.story.heap.memory.is_fixed(own.table) {
                self.story.heap.memory.resize(own.table, saved.values.count());
            }
            let length = self.story.heap.memory.length(own.table);
            let inner = self.story.heap.inner_dimensions(&own.dimensions);
            self.story.heap.fill_from(own.table, &saved.values, renumbering, |index| {
                keys::moved(index, [&saved.inner_dimensions, &inner], length)
            });
        }
        Ok(())
    }
}
