//! A running game, in three parts with different lives.
//!
//! A restore or a reload starts a new world unseen, lays the save over it, and hands it the old one's
//! [`Session`]. So a new field goes into the [`Story`] if a restore should turn it back, into the
//! session if it should outlast a restore, and into the [`Assets`] if it follows from the program.

pub(crate) mod checkpoints;
mod constants;
pub(crate) mod edits;
mod events;
mod faults;
mod kept;
mod measure;
mod pause;
pub(crate) mod profile;

pub(crate) mod saves;
mod session;
mod settings;
mod story;
mod turns;

use gpl_abi::fault::Fault;
use gpl_abi::manifest::{Manifest, SiteId};
use gpl_abi::memory::Layout;
use gpl_abi::value::Value;

use crate::media::areas::Areas;
use crate::media::images::Images;
use crate::media::sheets::Sheets;
use crate::media::text::Fonts;
use crate::media::translations::Translations;
use crate::memory::Memory;
use crate::raster::easel::Queue;
use crate::stage::Stagehand;
use events::Handlers;

pub(crate) use session::Session;
pub use settings::Settings;
pub(crate) use story::Story;
pub use turns::Code;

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
    pub(crate) manifest: &'a Manifest<'a>,
    pub(crate) story: Story<'a>,
    pub(crate) session: Session<'a>,
    pub(crate) assets: Assets<'a>,
}

/// What is made from the program's resources. No save holds any of it.
///
/// The story refers to images by the order in which they were first shown, so each story has its own.
pub(crate) struct Assets<'a> {
    pub images: Images<'a>,
    pub sheets: Sheets<'a>,
    pub fonts: Fonts<'a>,
    pub areas: Areas,
    /// It serves for drawing into the images that the game makes.
    pub queue: Queue,
    /// The texts in the player's language.
    pub translations: Translations<'a>,
    handlers: Handlers,
}

impl<'a> World<'a> {
    /// Makes a world in which none of the program has run yet.
    pub(crate) fn new(manifest: &'a Manifest, seed: u32, session: Session<'a>) -> World<'a> {
        let assets = Assets {
            images: Images::new(manifest, session.host),
            sheets: Sheets::new(manifest),
            fonts: Fonts::new(manifest),
            areas: Areas::default(),
            queue: Queue::default(),
            translations: Translations::default(),
            handlers: manifest.handlers.iter().copied().collect(),
        };
        World { manifest, story: Story::new(manifest, seed), session, assets }
    }

    #[inline]
    pub(crate) fn stagehand(&mut self) -> Stagehand<'_, 'a> {
        Stagehand {
            stage: &mut self.story.stage,
            heap: &self.story.heap,
            images: &mut self.assets.images,
            sheets: &self.assets.sheets,
        }
    }

    /// Returns why the game is ending, if it is. No further function may start then.
    #[inline]
    pub fn ending(&self) -> Option<Ending> {
        self.story.ending
    }

    /// Sets why the game is ending, or that it is not, and returns the reason that it had before.
    pub(crate) fn set_ending(&mut self, ending: Option<Ending>) -> Option<Ending> {
        self.story.heap.memory.set_word(Layout::ENDING_OFFSET, ending.is_some().into());
        std::mem::replace(&mut self.story.ending, ending)
    }

    /// Reads the reserved variables for the last time.
    pub(crate) fn fix_settings(&mut self) -> Settings {
        let settings = Settings::read(self.manifest, &self.story.heap.memory);
        self.assets.fonts.is_pixel_art = settings.is_pixel_art;
        self.story.settings.insert(settings).clone()
    }

    /// There are none until the declarations have run.
    #[inline]
    pub(crate) fn fixed_settings(&self) -> Option<&Settings> {
        self.story.settings.as_ref()
    }

    /// A declaration sees the reserved variables as far as they have been set.
    #[inline]
    pub(crate) fn setting<T>(&self, pick: impl FnOnce(&Settings) -> T) -> T {
        match &self.story.settings {
            Some(settings) => pick(settings),
            None => pick(&Settings::read(self.manifest, &self.story.heap.memory)),
        }
    }

    /// Returns a random int from 0 up to `range`. `argument` gives the range as the script had it,
    /// before it was rounded down, for the error if it is less than 1.
    #[inline]
    pub(crate) fn random_below(
        &mut self,
        range: i32,
        argument: impl FnOnce() -> Value,
        site: SiteId,
    ) -> i32 {
        if range < 1 {
            self.report(site, Fault::BadRandomRange(argument()));
        }
        (self.story.random.next() % if range < 1 { 2 } else { range as u32 }) as i32
    }
}

/// What an interpreter needs in order to do the things that native code does inline.
impl World<'_> {
    #[inline]
    pub fn memory(&self) -> &Memory {
        &self.story.heap.memory
    }

    #[inline]
    pub fn memory_mut(&mut self) -> &mut Memory {
        &mut self.story.heap.memory
    }

    /// Returns a reference to an object.
    pub fn refer(&self, object: usize) -> u64 {
        self.story.heap.refer(object)
    }

    /// Returns the object that a reference leads to, or 0 if there is none.
    pub fn resolve(&self, reference: u64) -> usize {
        self.story.heap.resolve(reference)
    }

    pub fn is_in_play(&self, object: usize) -> bool {
        self.story.heap.is_in_play(object)
    }

    /// Returns a copy of the order in which objects are animated and drawn.
    pub fn objects_in_order(&mut self) -> Vec<usize> {
        self.story.heap.objects_in_order()
    }

    /// Returns an index at which a read gives zero and a write is lost.
    pub fn spare_index(&mut self, spare: i32) -> i32 {
        self.story.heap.spare_index(spare)
    }
}
