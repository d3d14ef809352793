//! Carries out what the program has asked of its save slots, and the flags that do the same.

use std::mem::swap;
use std::path::Path;

use super::results::cannot_write;
use super::{Code, Failure, Game};
use crate::draw::Painter;
use crate::fault::Fault;
use crate::files;
use crate::input::Event;
use crate::manifest::{BlockId, Manifest, SiteId, Upgrade};
use crate::save::Request;
use crate::save::format::{self, State};
use crate::translations::Translations;
use crate::world::{Host, World};

impl<'a, C: Code> Game<'a, C> {
    /// They wait for the end of the tick if a script has just been started, since that is not data yet.
    #[cold]
    pub(super) fn serve_requests(&mut self) {
        if self.world.scripts.has_fresh() {
            return;
        }
        let mut outcomes = Vec::new();
        for (request, site) in std::mem::take(&mut self.world.saves.requests) {
            outcomes.push(self.serve(request, site));
        }
        outcomes.into_iter().for_each(|outcome| self.run_blocks(outcome));
        self.world.measure();
    }

    /// As the game ends, there is no point in restoring.
    pub(super) fn save_last_requests(&mut self) {
        for (request, site) in std::mem::take(&mut self.world.saves.requests) {
            if let Request::Save { .. } = request {
                self.serve(request, site);
            }
        }
    }

    fn serve(&mut self, request: Request, site: SiteId) -> Event {
        let outcome = match request {
            Request::Save { slot, note } => {
                let bytes = self.world.encode_save(&note);
                let written = self.world.saves.slots.write(&slot, bytes);
                written
                    .map(|()| Event::Saved)
                    .map_err(|reason| format!("cannot save `{slot}`: {reason}"))
            }
            Request::Restore { slot } => {
                let restored =
                    self.world.saves.slots.read(&slot).and_then(|bytes| self.restore(&bytes));
                restored
                    .map(|()| Event::Restored)
                    .map_err(|reason| format!("cannot restore `{slot}`: {reason}"))
            }
        };
        self.world.saves.error = outcome.clone().err().unwrap_or_default();
        outcome.unwrap_or_else(|message| {
            self.world.report(site, Fault::Storage(message));
            Event::SaveFailed
        })
    }

    pub(super) fn save_for_flag(&mut self) -> Result<(), Failure> {
        let Some(path) = &self.options.save else { return Ok(()) };
        files::replace(path, &self.world.encode_save("")).map_err(|error| cannot_write(path, error))
    }

    /// The input file goes on from the save's tick, with the keys and the pointer as they were by then.
    pub(super) fn start_from(&mut self, path: &Path) -> Result<(), Failure> {
        let bytes = files::read(path).map_err(|error| error.to_string());
        let restored = bytes.and_then(|bytes| self.restore(&bytes));
        restored.map_err(|reason| {
            Failure::System(format!("cannot restore {}: {reason}", path.display()))
        })?;
        self.clock = self.world.ticks;
        while let Some(input) = self.replay.next_due(self.clock) {
            self.world.controls.apply(&input);
        }
        self.world.controls.end_event();
        self.world.controls.end_tick();
        self.publish_pointer();
        self.fire(Event::Restored);
        Ok(())
    }

    fn restore(&mut self, bytes: &[u8]) -> Result<(), String> {
        let state = format::decode(bytes, &self.world.manifest.game_name)?;
        let mut world = self.rehearse(self.world.manifest, state.seed)?;
        world.overlay(&state, Upgrade::End)?;
        let old = self.switch_to(world, &state);
        (self.world.console, self.world.profile) = (old.console, old.profile);
        self.world.unreached_assertions = old.unreached_assertions;
        self.world.measure();
        Ok(())
    }

    /// A new game as it is before any script has had a turn. Nothing that it does gets out.
    pub(super) fn rehearse(
        &mut self,
        manifest: &'a Manifest,
        seed: u32,
    ) -> Result<World<'a>, String> {
        let home = self.world.images.home.clone();
        let mut world = World::new(manifest, seed, self.options, Host { home, ..Host::default() });
        world.storage = self.world.storage.clone();
        world.translations =
            Translations::new(&manifest.catalogues, self.world.translations.language)
                .unwrap_or_default();
        world.console.is_muted = true;
        swap(&mut world.saves.slots, &mut self.world.saves.slots);
        self.code.run(&mut world, BlockId::DECLARATIONS);
        world.fix_settings();
        let is_declared = world.ending().is_none();
        for block in manifest.events.get(&Event::Initialization).into_iter().flatten() {
            if world.ending().is_none() {
                self.code.run(&mut world, *block);
            }
        }
        world.set_ending(None);
        swap(&mut world.saves.slots, &mut self.world.saves.slots);
        if is_declared { Ok(world) } else { Err("the game cannot be started again".into()) }
    }

    /// What belongs to the player and the machine, and not to the story, moves to the new world.
    /// The rest of the old one is returned.
    pub(super) fn switch_to(&mut self, world: World<'a>, state: &State) -> World<'a> {
        let mut old = std::mem::replace(&mut self.world, world);
        let new = &mut self.world;
        swap(&mut new.controls, &mut old.controls);
        swap(&mut new.sound, &mut old.sound);
        swap(&mut new.storage, &mut old.storage);
        swap(&mut new.saves.slots, &mut old.saves.slots);
        (new.saves.requests, new.is_fullscreen, new.is_skipping) =
            (Vec::new(), old.is_fullscreen, false);
        new.sound.restore(&state.sound, new.manifest);
        self.painter = Painter::new(&self.settings);
        self.restore_count += 1;
        self.publish_pointer();
        old
    }
}
