//! The state of a running game: its memory, and all that is kept in step with that.

use std::io::Read;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use fearless_simd::Level;

use crate::classes::Classes;
use crate::console::Console;
use crate::controls::Controls;
use crate::events::Handlers;
use crate::fault::Fault;
use crate::font::Fonts;
use crate::images::Images;
use crate::manifest::{Manifest, SiteId};
use crate::measure::Unmeasured;
use crate::memory::{Layout, Memory};
use crate::objects::Objects;
use crate::options::GameOptions;
use crate::order::Order;
use crate::profile::Profile;
use crate::random::Random;
use crate::save::checkpoints::Checkpoints;
use crate::save::constants::Unchanged;
use crate::save::{Saves, Slots};
use crate::scenes::Scenes;
use crate::schedule::Schedule;
use crate::scripts::Scripts;
use crate::settings::Settings;
use crate::sound::{Sound, Speaker};
use crate::sprites::Sheets;
use crate::stage::Stage;
use crate::storage::Storage;
use crate::text::Text;
use crate::tile_map::Maps;
use crate::translations::Translations;
use crate::value::Value;

/// What a game has of the machine that it runs on.
#[derive(Default)]
pub struct Host {
    /// The first folder to search for an image that is not embedded.
    pub home: PathBuf,
    /// Where stored values go, unless a flag says otherwise. Without one they last only for this run.
    pub data_folder: Option<PathBuf>,
    pub speaker: Option<Speaker>,
    /// Once this is set, the game ends as if its window had been closed.
    pub quit_request: Option<&'static AtomicBool>,
    /// What `--stdin` reads, if not the process's own.
    pub standard_input: Option<fn() -> Box<dyn Read>>,
}

/// Why the game is ending.
#[derive(Clone, Copy)]
pub enum Ending {
    Quit,
    Exit {
        status: i32,
        line: i32,
    },
    /// An error that has been reported.
    Fault,
}

pub struct World<'a> {
    pub memory: Memory,
    ending: Option<Ending>,
    pub(crate) manifest: &'a Manifest<'a>,
    /// Until the declarations have run, `None`.
    settings: Option<Settings>,
    pub(crate) ticks: u64,
    pub(crate) console: Console<'a>,
    pub(crate) seed: u32,
    pub(crate) random: Random,
    pub(crate) objects: Objects,
    pub(crate) classes: Classes,
    pub(crate) handlers: Handlers,
    pub(crate) scenes: Scenes,
    pub(crate) scripts: Scripts,
    pub(crate) stage: Stage,
    pub(crate) order: Order,
    pub(crate) schedule: Schedule,
    pub(crate) unmeasured: Unmeasured,
    pub(crate) images: Images<'a>,
    pub(crate) sheets: Sheets<'a>,
    pub(crate) fonts: Fonts<'a>,
    pub(crate) maps: Maps<'a>,
    /// The point of the game's world that is at the window's origin.
    pub(crate) camera: (i32, i32),
    pub(crate) is_fullscreen: bool,
    pub(crate) is_pointer_hidden: bool,
    /// Ticks follow one another at once, unseen and unheard.
    pub(crate) is_skipping: bool,
    pub(crate) has_transcript: bool,
    pub(crate) controls: Controls,
    pub(crate) sound: Sound,
    pub(crate) storage: Storage,
    pub(crate) saves: Saves,
    pub(crate) checkpoints: Checkpoints,
    pub(crate) unchanged: Unchanged,
    /// Whether this world is started only to find the program's constant initial values.
    pub(crate) is_finding_constants: bool,
    pub(crate) translations: Translations<'a>,
    /// Holds the strings that native code makes in the middle of an expression. It keeps their
    /// addresses, so each is boxed.
    #[expect(clippy::vec_box)]
    pub(crate) temporaries: Vec<Box<Text>>,
    pub(crate) simd_level: Level,
    pub(crate) profile: Option<Profile>,
    pub(crate) unreached_assertions: Vec<SiteId>,
}

impl<'a> World<'a> {
    pub(crate) fn new(
        manifest: &'a Manifest,
        seed: u32,
        options: &GameOptions,
        host: Host,
    ) -> World<'a> {
        let mut memory = Memory::new(&manifest.tables);
        if let Some((table, literals)) = &manifest.literals {
            for (slot, literal) in memory.table_mut::<Text>(*table).iter_mut().zip(literals) {
                *slot = literal.as_str().into();
            }
        }
        let data_folder = options.data_dir.clone().or(host.data_folder);
        let mut world = World {
            memory,
            ending: None,
            manifest,
            settings: None,
            ticks: 0,
            console: Console::new(manifest, options.error_format),
            seed,
            random: Random::new(seed),
            objects: Objects::new(manifest),
            classes: Classes::default(),
            handlers: manifest.handlers.iter().copied().collect(),
            scenes: Scenes::new(&manifest.scenes),
            scripts: Scripts::new(manifest),
            stage: Stage::default(),
            order: Order::default(),
            schedule: Schedule::default(),
            unmeasured: Unmeasured::default(),
            images: Images::new(&manifest.images, host.home),
            sheets: Sheets::new(manifest),
            fonts: Fonts::new(manifest),
            maps: Maps::new(manifest),
            camera: (0, 0),
            is_fullscreen: false,
            is_pointer_hidden: false,
            is_skipping: false,
            has_transcript: options.transcript,
            controls: Controls::default(),
            sound: Sound::new(host.speaker),
            saves: Saves {
                slots: Slots::new(data_folder.as_deref(), &manifest.game_name),
                ..Saves::default()
            },
            storage: Storage::new(data_folder, &manifest.game_name),
            checkpoints: Checkpoints::default(),
            unchanged: Unchanged::default(),
            is_finding_constants: false,
            translations: Translations::default(),
            temporaries: Vec::new(),
            simd_level: Level::new(),
            profile: None,
            unreached_assertions: manifest.assertions.clone(),
        };
        world.make_room_for_placed_objects();
        world
    }

    /// Once there is one, no further block may start.
    #[inline]
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// Returns the earlier one.
    pub(crate) fn set_ending(&mut self, ending: Option<Ending>) -> Option<Ending> {
        self.memory.set_word(Layout::ENDING_OFFSET, ending.is_some().into());
        std::mem::replace(&mut self.ending, ending)
    }

    /// Reads the reserved variables for the last time.
    pub(crate) fn fix_settings(&mut self) -> Settings {
        self.settings.insert(Settings::read(self.manifest, &self.memory)).clone()
    }

    /// A declaration sees the reserved variables as far as they have been set.
    pub(crate) fn setting<T>(&self, pick: impl FnOnce(&Settings) -> T) -> T {
        match &self.settings {
            Some(settings) => pick(settings),
            None => pick(&Settings::read(self.manifest, &self.memory)),
        }
    }

    pub fn report(&mut self, site: SiteId, fault: Fault) {
        self.console.report(site, fault);
    }

    /// Reports an error that ends the game.
    pub(crate) fn fail(&mut self, site: SiteId, fault: Fault) {
        self.report(site, fault);
        self.set_ending(Some(Ending::Fault));
    }

    /// Reports a failure, and gives the type's zero for it.
    pub(crate) fn or_report<T: Default>(&mut self, outcome: Result<T, Fault>, site: SiteId) -> T {
        outcome.map_err(|fault| self.report(site, fault)).unwrap_or_default()
    }

    /// `range` is `argument` rounded down.
    #[inline]
    pub(crate) fn random(
        &mut self,
        range: i32,
        argument: impl FnOnce() -> Value,
        site: SiteId,
    ) -> i32 {
        if range < 1 {
            self.report(site, Fault::BadRandomRange(argument()));
        }
        (self.random.next() % if range < 1 { 2 } else { range as u32 }) as i32
    }
}
