//! Goes on with an edited program, for `gplc run --watch`. It is a save and a restore, with two
//! differences: an initial value that was edited counts, and a script whose code has changed starts that again.

use super::{Code, Failure, Game};
use crate::input::Event;
use crate::manifest::{Manifest, Upgrade};
use crate::profile::Profile;
use crate::save::edits::Starts;
use crate::save::format::State;
use crate::world::World;

impl<'a, C: Code> Game<'a, C> {
    /// After success nothing refers to the old manifest or code, and after an error to the new.
    pub fn reload(&mut self, manifest: &'a Manifest, code: C) -> Result<(), String> {
        self.run_fresh_scripts();
        if self.is_over() {
            return Err("the game is over".into());
        }
        let now = self.world.capture();
        let start = self.rehearse_scene(self.world.manifest, &now, now.seed)?.capture();
        let old_code = std::mem::replace(&mut self.code, code);
        let mut world =
            self.edited_world(manifest, &start, &now).inspect_err(|_| self.code = old_code)?;
        (world.console.is_muted, world.profile) =
            (false, self.options.profile.then(Profile::default));
        let old_settings = std::mem::replace(&mut self.settings, world.setting(Clone::clone));
        if (old_settings.width, old_settings.height) != (self.settings.width, self.settings.height)
        {
            self.finish_clip().map_err(Failure::report).unwrap_or_default();
        }
        self.handles_ticks = manifest.events.contains_key(&Event::Tick);
        self.switch_to(world, &now).console.report_counts();
        self.fire(Event::Restored);
        Ok(())
    }

    fn edited_world(
        &mut self,
        manifest: &'a Manifest,
        start: &State,
        now: &State,
    ) -> Result<World<'a>, String> {
        let mut rehearse = |seed| self.rehearse_scene(manifest, now, seed);
        let (before, after, reseeded) =
            (rehearse(now.seed)?, rehearse(now.seed)?, rehearse(!now.seed)?);
        let (mut starts, mut world) = (Starts { before, after, reseeded }, rehearse(now.seed)?);
        starts.before.overlay(start, Upgrade::End)?;
        world.overlay(now, Upgrade::Restart)?;
        world.take_edits(&starts);
        Ok(world)
    }

    /// A new game that has gone straight to the scene, so that what sets that up counts as initial too.
    fn rehearse_scene(
        &mut self,
        manifest: &'a Manifest,
        now: &State,
        seed: u32,
    ) -> Result<World<'a>, String> {
        let mut world = self.rehearse(manifest, seed)?;
        if world.scenes.numbered(now.scene.current).is_some_and(|scene| scene != 0) {
            world.end_all_scripts();
            world.restore_scene(&now.scene);
            // The first of these blocks is the library's, which then enters the current scene afresh.
            world.scenes.was_lost = true;
            self.code.run(&mut world, manifest.events[&Event::Restored][0]);
            world.run_fresh_scripts(&mut self.code);
            world.set_ending(None);
        }
        Ok(world)
    }
}
