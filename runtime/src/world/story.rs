//! The part of a world that a restore replaces.

use gpl_abi::fault::Fault;
use gpl_abi::manifest::Manifest;

use super::checkpoints::Checkpoints;
use super::constants::Unchanged;
use super::kept::StoredGlobals;
use super::saves::Saves;
use super::{Ending, Settings};
use crate::media::maps::Maps;
use crate::objects::Heap;
use crate::random::Random;
use crate::save::format::Lens;
use crate::scripts::Scripts;
use crate::sketch::Sketch;
use crate::sketch::made_images::MadeImages;
use crate::stage::Stage;

/// All that the program has made of the game so far. What `World::capture` leaves out of a save is,
/// after a restore, as it is in a new game.
pub struct Story<'a> {
    pub heap: Heap<'a>,
    pub scripts: Scripts,
    pub stage: Stage,
    pub(crate) maps: Maps<'a>,
    /// How many ticks have begun.
    pub ticks: u64,
    pub seed: u32,
    pub random: Random,
    /// The point of the game's world that is at the window's origin.
    pub camera: (i32, i32),
    pub lens: Lens,
    pub(crate) sketch: Sketch,
    pub(crate) made_images: MadeImages,
    /// The handles of the fonts to try for a character that a text's own lacks.
    pub fallback_fonts: Vec<i32>,
    pub(crate) checkpoints: Checkpoints,
    pub(crate) unchanged: Unchanged,
    pub(super) ending: Option<Ending>,
    /// This is `None` until the declarations have run.
    pub(super) settings: Option<Settings>,
    pub(crate) saves: Saves,
    pub(super) stored: StoredGlobals,
    pub is_pointer_hidden: bool,
    /// Whether ticks follow one another at once, unseen and unheard.
    pub is_skipping: bool,
    pub is_paused: bool,
    /// Whether this game is started only to find the program's constant initial values.
    pub is_finding_constants: bool,
}

impl<'a> Story<'a> {
    pub fn new(manifest: &'a Manifest, seed: u32) -> Story<'a> {
        Story {
            heap: Heap::new(manifest),
            scripts: Scripts::new(manifest),
            stage: Stage::default(),
            maps: Maps::new(manifest),
            ticks: 0,
            seed,
            random: Random::new(seed),
            camera: (0, 0),
            lens: Lens::default(),
            sketch: Sketch::default(),
            made_images: MadeImages::default(),
            fallback_fonts: Vec::new(),
            checkpoints: Checkpoints::default(),
            unchanged: Unchanged::default(),
            ending: None,
            settings: None,
            saves: Saves::default(),
            stored: StoredGlobals::default(),
            is_pointer_hidden: false,
            is_skipping: false,
            is_paused: false,
            is_finding_constants: false,
        }
    }

    /// Changes to the scene with this value. The old scene's scripts, picture and visitors go with it.
    pub fn enter(&mut self, value: i32) -> Result<(), Fault> {
        self.heap.scenes.change_to(value)?;
        let left = self.heap.scenes.previous;
        if left != 0 {
            self.scripts.stop_those_of(left, &mut self.heap);
            self.stage.clear_picture();
            self.heap.leave(left);
        }
        self.heap.welcome_residents();
        Ok(())
    }

    pub fn end_all_scripts(&mut self) {
        self.scripts.end_all(&mut self.heap);
    }
}
