//! Starts a program again, unseen, to have a world to lay a save over or to compare one with.

use std::mem::swap;

use gpl_abi::manifest::{FunctionId, Manifest};

use super::{Code, Game};
use crate::input::Event;
use crate::media::translations::Translations;
use crate::save::format;
use crate::world::{Session, World};

impl<'a, C: Code> Game<'a, C> {
    /// A new game as it is before any script has had a turn. Nothing that it does gets out.
    pub(super) fn rehearse(
        &mut self,
        manifest: &'a Manifest,
        seed: u32,
    ) -> Result<World<'a>, String> {
        self.rehearse_with(manifest, seed, |_| {})
    }

    /// Starts a new game as `rehearse` does, but `prepare` sees the world before any code has run.
    pub(super) fn rehearse_with(
        &mut self,
        manifest: &'a Manifest,
        seed: u32,
        prepare: impl FnOnce(&mut World),
    ) -> Result<World<'a>, String> {
        let session =
            Session::new(manifest, self.options, self.host, self.options.data_dir.clone());
        let mut world = World::new(manifest, seed, session);
        world.session.storage = self.world.session.storage.clone();
        world.assets.translations =
            Translations::new(&manifest.catalogues, self.world.assets.translations.language)
                .unwrap_or_default();
        world.session.console.is_muted = true;
        world.session.is_rehearsal = true;
        if self.world.session.date != 0 {
            world.session.date = self.world.session.date;
        }
        prepare(&mut world);
        swap(&mut world.session.slots, &mut self.world.session.slots);
        self.code.run(&mut world, FunctionId::DECLARATIONS);
        world.fix_settings();
        let is_declared = world.ending().is_none();
        // What `initialization` does is part of the play. Only the library's first block is not, which
        // runs the objects' own.
        let has_objects = !manifest.classes.declarations.is_empty();
        let count =
            if world.story.is_finding_constants { usize::from(has_objects) } else { usize::MAX };
        for block in manifest.events.get(&Event::Initialization).into_iter().flatten().take(count) {
            if world.ending().is_none() {
                self.code.run(&mut world, *block);
            }
        }
        world.set_ending(None);
        swap(&mut world.session.slots, &mut self.world.session.slots);
        if is_declared { Ok(world) } else { Err("the game cannot be started again".into()) }
    }

    /// Has a rehearsal go straight to a scene, if the program has that. Its `enter` event is left to run.
    pub(super) fn go_to_scene(&mut self, world: &mut World, scene: &format::Scene) -> bool {
        let is_there =
            world.story.heap.scenes.numbered(scene.current).is_some_and(|scene| scene != 0);
        if is_there {
            world.story.end_all_scripts();
            world.story.heap.restore_scene(scene);
            // The first of these blocks is the library's, which then enters the current scene afresh.
            world.story.heap.scenes.was_lost = true;
            self.code.run(world, world.manifest.events[&Event::Restored][0]);
            world.set_ending(None);
        }
        is_there
    }

    /// The program's constant initial values: those of every scene's objects, and one scene's room.
    pub(super) fn find_constants(&mut self, seed: u32, scene: i32) -> Result<World<'a>, String> {
        let manifest = self.world.manifest;
        let mut world =
            self.rehearse_with(manifest, seed, |world| world.story.is_finding_constants = true)?;
        let others = manifest.scenes.iter().filter(|other| **other != scene);
        for (entries, current) in (0..).step_by(2).zip(others.copied().chain([scene])) {
            if self.go_to_scene(&mut world, &format::Scene { current, previous: 0, entries })
                && current == scene
            {
                world.run_fresh_scripts(&mut self.code);
            }
        }
        world.set_ending(None);
        world.measure();
        Ok(world)
    }
}
