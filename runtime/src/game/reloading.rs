//! Goes on with an edited program, for `gplc run --watch`. It is a save and a restore, with two
//! differences: any initial value that was edited counts, and a call that cannot go on starts again.

use std::path::Path;

use gpl_abi::manifest::Manifest;
use rustc_hash::FxHashSet;

use super::player_data::follow_new_name;
use super::{Code, Game};
use crate::input::Event;
use crate::save::format::{self, Fate, State};
use crate::scripts::Occasion;
use crate::world::World;
use crate::world::checkpoints::Checkpoints;
use crate::world::edits::Starts;
use crate::world::profile::Profile;

impl<'a, C: Code> Game<'a, C> {
    /// After success nothing refers to the old manifest or code, and after an error to the new.
    pub fn reload(&mut self, manifest: &'a Manifest, code: C) -> Result<(), String> {
        self.run_fresh_scripts();
        if self.is_over() {
            return Err("the game is over".into());
        }
        self.world.store_globals(true);
        let mut now = self.world.capture();
        let mut first = self.rehearse(self.world.manifest, now.seed)?;
        let old_beginnings = beginnings(&first.capture());
        let mut start = self.in_scene(first, &now).capture();
        let old_code = std::mem::replace(&mut self.code, code);
        let edited = self.edited_world(manifest, &mut start, &mut now, old_beginnings);
        let mut world = edited.inspect_err(|_| self.code = old_code)?;
        world.story.checkpoints = Checkpoints::new(
            manifest.saves || self.options.save.is_some(),
            Vec::new(),
            world.story.ticks,
        );
        self.constants = None;
        world.session.console.is_muted = false;
        world.session.profile = self.options.profile.then(Profile::default);
        let old_settings = std::mem::replace(&mut self.settings, world.setting(Clone::clone));
        if (old_settings.width, old_settings.height) != (self.settings.width, self.settings.height)
        {
            self.finish_clip().map_err(|failure| failure.report_to(self.host)).unwrap_or_default();
        }
        self.handles_ticks = super::handles_ticks(manifest);
        self.write_storage(true);
        let mut old = self.switch_to(world, &now);
        self.world.session.swap_reports(&mut old.session);
        old.session.console.report_counts();
        if old.manifest.game_name != manifest.game_name {
            let folder = self.world.session.storage.folder().map(Path::to_owned);
            follow_new_name(&mut self.world, folder.as_deref());
        }
        self.fire(Event::Restored);
        Ok(())
    }

    fn edited_world(
        &mut self,
        manifest: &'a Manifest,
        start: &mut State,
        now: &mut State,
        old_beginnings: (usize, Vec<String>),
    ) -> Result<World<'a>, String> {
        now.renumber(&manifest.keys.numbers);
        let mut first = self
            .rehearse_with(manifest, now.seed, |world| world.session.console.tells_errors = true)?;
        first.session.console.tells_errors = false;
        if beginnings(&first.capture()) != old_beginnings {
            first.session.console.note(
                "what `initialization` spawns or starts has changed, which shows only in a new \
                 game",
            );
        }
        let after = self.in_scene(first, now);
        let mut rehearse = |seed, skew| {
            let world = self.rehearse_with(manifest, seed, |world| world.story.random.skew = skew);
            world.map(|world| self.in_scene(world, now))
        };
        let mut before = rehearse(now.seed, 0)?;
        let mut world = rehearse(now.seed, 0)?;
        let others = vec![rehearse(now.seed, 1)?, rehearse(!now.seed, 0)?, rehearse(!now.seed, 1)?];
        before.overlay(start, Occasion::Reload)?;
        let (_, losses) = world.overlay(now, Occasion::Reload)?;
        world.story.saves.lost_scripts = losses.count;
        world.story.saves.is_reload = true;
        world.take_unsaved(&self.world);
        world.take_edits(&Starts { before, after, others });
        let touched = now
            .variables
            .iter()
            .filter(|variable| !variable.is_untouched)
            .map(|variable| &variable.key);
        let touched: FxHashSet<_> = touched.collect();
        let variables = manifest.keys.variables.iter().filter(|own| touched.contains(&own.key));
        world.watch_for_changes(&variables.map(|own| own.table).collect());
        Ok(world)
    }

    /// Has a new game go straight to the scene, so that what sets that up counts as initial too.
    fn in_scene(&mut self, mut world: World<'a>, now: &State) -> World<'a> {
        if self.go_to_scene(&mut world, &now.scene) {
            world.run_fresh_scripts(&mut self.code);
            world.set_ending(None);
        }
        world
    }
}

/// How many objects a new game has spawned, and the names of the scripts that it has started. A reload
/// cannot do those again.
fn beginnings(start: &State) -> (usize, Vec<String>) {
    let fates = format::elements(&start.objects.fates);
    let spawned = fates.filter(|fate| matches!(fate, Fate::Spawned | Fate::Visiting)).count();
    let name = |script: &format::Script| {
        start.scripts.functions[script.calls[0].function as usize].key.name.clone()
    };
    (spawned, start.scripts.waiting.iter().map(name).collect())
}
