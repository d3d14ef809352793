//! Carries out what the program has asked of its save slots, and the flags that do the same.

use std::mem::swap;
use std::path::Path;

use gpl_abi::fault::Fault;
use gpl_abi::manifest::SiteId;

use super::results::cannot_write;
use super::{Code, Failure, Game};
use crate::draw::Painter;
use crate::input::Event;
use crate::save::format::{self, Checkpoint, Header, State};
use crate::scripts::Occasion;
use crate::sketch::Sketch;
use crate::world::World;
use crate::world::checkpoints::Checkpoints;
use crate::world::saves::Request;

impl<'a, C: Code> Game<'a, C> {
    pub(super) fn can_save(&self) -> bool {
        self.world.manifest.saves || self.options.save.is_some()
    }

    /// Saves and restores as the program has asked. The requests wait for the end of the tick if a
    /// script has just been started, so that it has its first turn.
    #[cold]
    pub(super) fn serve_requests(&mut self) {
        if self.world.story.scripts.has_fresh() {
            return;
        }
        let mut outcomes = Vec::new();
        for (request, site) in std::mem::take(&mut self.world.story.saves.requests) {
            outcomes.push(self.serve(request, site));
        }
        outcomes.into_iter().for_each(|outcome| self.run_blocks(outcome));
        self.world.measure();
    }

    /// Makes the saves that are still asked for as the game ends. There is no point in restoring
    /// then.
    pub(super) fn save_last_requests(&mut self) {
        for (request, site) in std::mem::take(&mut self.world.story.saves.requests) {
            if let Request::Save { .. } = request {
                self.serve(request, site);
            }
        }
    }

    fn serve(&mut self, request: Request, site: SiteId) -> Event {
        let outcome = match request {
            Request::Save { slot, note } => {
                let bytes = self.encode_save(&note);
                let written = self.world.session.slots.write(&slot, bytes);
                written
                    .map(|()| Event::Saved)
                    .map_err(|reason| format!("cannot save `{slot}`: {reason}"))
            }
            Request::Restore { slot } => {
                self.world.store_globals(true);
                let bytes = self.world.session.slots.read(&slot);
                let restored = bytes.and_then(|bytes| self.restore(&bytes));
                let restored = restored.map(|(_, old)| self.world.take_unsaved(&old));
                restored
                    .map(|()| Event::Restored)
                    .map_err(|reason| format!("cannot restore `{slot}`: {reason}"))
            }
        };
        self.world.story.saves.error = outcome.clone().err().unwrap_or_default();
        outcome.unwrap_or_else(|message| {
            self.world.report(site, Fault::Storage(message));
            Event::SaveFailed
        })
    }

    pub(super) fn save_for_flag(&mut self) -> Result<(), Failure> {
        let Some(path) = &self.options.save else { return Ok(()) };
        let bytes = self.encode_save("");
        self.host.files().replace(path, &bytes).map_err(|error| cannot_write(path, error))
    }

    /// The input file goes on from the save's tick, with the keys and the pointer as they were by then.
    pub(super) fn start_from(&mut self, path: &Path) -> Result<(), Failure> {
        let bytes = self.host.files().read(path).map_err(|error| error.to_string());
        let restored = bytes.and_then(|bytes| self.restore(&bytes));
        (self.clock, _) = restored.map_err(|reason| {
            Failure::System(format!("cannot restore {}: {reason}", path.display()))
        })?;
        while let Some(input) = self.replay.next_due(self.clock) {
            self.world.session.controls.apply(&input);
        }
        self.world.session.controls.end_event();
        self.world.session.controls.end_tick();
        self.publish_pointer();
        self.fire(Event::Restored);
        Ok(())
    }

    fn encode_save(&mut self, note: &str) -> Vec<u8> {
        self.world.note_changes();
        let mut state = self.world.capture();
        self.world.drop_unused_checkpoints(usize::MAX);
        let mut kept = std::mem::take(&mut self.world.story.checkpoints.kept);
        for kept in kept.iter_mut().filter(|kept| !kept.is_marked) {
            kept.checkpoint.state.iter_mut().for_each(|state| self.mark_untouched(state));
            kept.is_marked = true;
        }
        self.mark_untouched(&mut state);
        let header = Header { game: self.world.manifest.game_name.clone(), note: note.into() };
        let checkpoints: Vec<_> = kept.iter().map(|kept| &kept.checkpoint).collect();
        let bytes = format::encode(&header, &state, &checkpoints);
        self.world.story.checkpoints.kept = kept;
        bytes
    }

    fn mark_untouched(&mut self, state: &mut State) {
        let is_for_state =
            |known: &State| known.seed == state.seed && known.scene.current == state.scene.current;
        if !self.constants.as_ref().is_some_and(is_for_state) {
            let mut constants = self
                .find_constants(state.seed, state.scene.current)
                .ok()
                .map(|mut world| world.capture());
            constants
                .iter_mut()
                .for_each(|constants| constants.scene.current = state.scene.current);
            self.constants = constants;
        }
        match &self.constants {
            Some(constants) => state.mark_untouched(constants, self.world.manifest),
            None => state.variables.iter_mut().for_each(|variable| variable.is_untouched = false),
        }
    }

    /// Goes on from a save, and returns the tick at which the save was made, and the world as it was until now.
    fn restore(&mut self, bytes: &[u8]) -> Result<(u64, World<'a>), String> {
        let (mut state, mut checkpoints) = format::decode(bytes, &self.world.manifest.game_name)?;
        let saved_at = state.ticks;
        let mut world = self.restored_world(&mut state, &mut checkpoints)?;
        world.story.checkpoints = Checkpoints::new(self.can_save(), checkpoints, world.story.ticks);
        let mut sketch = self.sketch_of(&mut state)?;
        let old = self.switch_to(world, &state);
        self.world.story.sketch.take_over(&mut sketch);
        self.world.measure();
        Ok((saved_at, old))
    }

    /// Returns what `on draw` draws of a state. That runs in a world of its own, since it may change things.
    fn sketch_of(&mut self, state: &mut State) -> Result<Sketch, String> {
        // Before its first tick, a game has drawn nothing.
        if state.ticks == 0 || !self.world.manifest.events.contains_key(&Event::Draw) {
            return Ok(Sketch::default());
        }
        let mut world = self.restored_world(state, &mut Vec::new())?;
        world.story.sketch = Sketch::default();
        world.take_unsaved(&self.world);
        world.run_draw_blocks(&mut self.code);
        world.story.sketch.end_tick();
        Ok(world.story.sketch)
    }

    /// While some script cannot go on and has a checkpoint, that takes the place of the state.
    fn restored_world(
        &mut self,
        state: &mut State,
        checkpoints: &mut Vec<Checkpoint>,
    ) -> Result<World<'a>, String> {
        let mut lost_at_first = None;
        loop {
            let mut world = self.rehearse(self.world.manifest, state.seed)?;
            let (renumbering, losses) = world.overlay(state, Occasion::Restore)?;
            let Some(position) =
                checkpoints.iter().position(|own| losses.checkpoints.contains(&own.number))
            else {
                let constants = self.find_constants(state.seed, state.scene.current)?;
                world.take_constants(state, &constants, &renumbering);
                world.story.saves.lost_scripts = lost_at_first.unwrap_or(losses.count);
                world.story.saves.went_back = lost_at_first.is_some();
                return Ok(world);
            };
            lost_at_first.get_or_insert(losses.count);
            let checkpoint =
                checkpoints.drain(position..).next().and_then(|checkpoint| checkpoint.state);
            *state = match checkpoint {
                Some(earlier) => earlier,
                None => self.new_game(state.seed)?,
            };
        }
    }

    /// Returns a new game, as a state that has no initial value to take from anywhere else.
    fn new_game(&mut self, seed: u32) -> Result<State, String> {
        let mut state = self.rehearse(self.world.manifest, seed)?.capture();
        state.variables.iter_mut().for_each(|variable| variable.is_untouched = false);
        Ok(state)
    }

    /// Goes on with another world's story, in this run's session. Returns the old story, with the
    /// session that the other world had.
    pub(super) fn switch_to(&mut self, world: World<'a>, state: &State) -> World<'a> {
        let mut old = std::mem::replace(&mut self.world, world);
        let new = &mut self.world;
        swap(&mut new.session, &mut old.session);
        new.story.heap.align_positions();
        new.story.sketch.take_over(&mut old.story.sketch);
        // An edit may have begun to ask for the date.
        new.session.date = new.session.date.max(old.session.date);
        // The unseen start may have asked for these.
        new.story.saves.requests.clear();
        new.story.is_skipping = false;
        new.session.sound.restore(&state.sound, new.manifest);
        self.painter = Painter::new(&self.settings);
        self.restore_count += 1;
        self.publish_pointer();
        old
    }
}
