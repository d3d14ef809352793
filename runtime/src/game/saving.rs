//! Carries out what the program has asked of its save slots, and the flags that do the same.

use std::mem::swap;
use std::path::Path;

use gpl_abi::fault::Fault;
use gpl_abi::manifest::SiteId;

use super::results::{as_png, cannot_write};
use super::{Code, Failure, Game, publish_pointer};
use crate::draw::Painter;
use crate::input::Event;
use crate::save::format::{self, Checkpoint, Cover, Header, State};
use crate::scripts::Occasion;
use crate::sketch::Sketch;
use crate::world::World;
use crate::world::checkpoints::Checkpoints;
use crate::world::saves::Request;

/// The most pixels along a side of a save's picture.
const PICTURE_SIDE: u32 = 192;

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
            Request::Save { slot, note, has_picture } => {
                let picture = has_picture.then(|| as_png(&self.draw().shrunk(PICTURE_SIDE)));
                let bytes = self.encode_save(&note, picture.unwrap_or_default());
                let written = self.world.session.slots.write(&slot, bytes);
                written
                    .map(|()| Event::Saved)
                    .map_err(|reason| format!("cannot save `{slot}`: {reason}"))
            }
            Request::Restore { slot } => {
                self.world.store_globals(true);
                let bytes = self.world.session.slots.read(&slot);
                bytes
                    .and_then(|bytes| self.restore(&bytes, true))
                    .map(|_| Event::Restored)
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
        let bytes = self.encode_save("", Vec::new());
        self.host.files().replace(path, &bytes).map_err(|error| cannot_write(path, error))
    }

    pub(super) fn start_from(&mut self, path: &Path) -> Result<(), Failure> {
        let bytes = self.host.files().read(path).map_err(|error| error.to_string());
        let restored = bytes.and_then(|bytes| self.restore(&bytes, false));
        self.clock = restored.map_err(|reason| {
            Failure::System(format!("cannot restore {}: {reason}", path.display()))
        })?;
        self.fire(Event::Restored);
        Ok(())
    }

    /// The input file goes on from the save's tick, with the keys and the pointer as they were by then.
    fn skip_input_until(&mut self, clock: u64) {
        while let Some(input) = self.replay.next_due(clock) {
            self.world.session.controls.apply(&input);
        }
        self.world.session.controls.end_event();
        self.world.session.controls.end_tick();
    }

    fn encode_save(&mut self, note: &str, picture: Vec<u8>) -> Vec<u8> {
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
        let bytes =
            format::encode(&header, &Cover { clock: self.clock, picture }, &state, &checkpoints);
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

    /// Goes on from a save, and returns the tick at which it was made. A game that `has_begun` keeps its unsaved globals.
    fn restore(&mut self, bytes: &[u8], has_begun: bool) -> Result<u64, String> {
        let (cover, mut state, mut checkpoints) =
            format::decode(bytes, &self.world.manifest.game_name)?;
        let mut world = self.restored_world(&mut state, &mut checkpoints)?;
        world.story.checkpoints = Checkpoints::new(self.can_save(), checkpoints, world.story.ticks);
        if !has_begun {
            self.skip_input_until(cover.clock);
        }
        // Before its first tick, a game has drawn nothing.
        let mut sketch = if cover.clock == 0 {
            Sketch::default()
        } else {
            self.sketch_of(&mut state, has_begun)?
        };
        let old = self.switch_to(world, &state);
        if has_begun {
            self.world.take_unsaved(&old);
        }
        self.world.story.sketch.take_over(&mut sketch);
        self.world.measure();
        Ok(cover.clock)
    }

    /// Returns what `on draw` draws of a state. That runs in a world of its own, since it may change things.
    fn sketch_of(&mut self, state: &mut State, has_begun: bool) -> Result<Sketch, String> {
        if !self.world.manifest.events.contains_key(&Event::Draw) {
            return Ok(Sketch::default());
        }
        let mut world = self.restored_world(state, &mut Vec::new())?;
        world.story.sketch = Sketch::default();
        if has_begun {
            world.take_unsaved(&self.world);
        }
        world.session.controls.pointer = self.world.session.controls.pointer;
        publish_pointer(&mut world);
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
        // The library knows whether the save was paused, and says so when it hears of the restore.
        new.story.is_paused = false;
        new.session.sound.hold(false);
        new.session.sound.restore(&state.sound, new.manifest);
        self.painter = Painter::new(&self.settings);
        self.restore_count += 1;
        publish_pointer(&mut self.world);
        old
    }
}
