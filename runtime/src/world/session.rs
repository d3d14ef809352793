//! The part of a world that outlasts a restore.

use std::path::PathBuf;

use fearless_simd::Level;
use gpl_abi::input::Key;
use gpl_abi::manifest::{Manifest, SiteId};

use super::profile::Profile;
use crate::host::Host;
use crate::host::console::Console;
use crate::input::controls::Controls;
use crate::media::sound::Sound;
use crate::options::GameOptions;
use crate::save::slots::Slots;
use crate::save::storage::Storage;

/// What belongs to this run, to its player and to its machine.
pub(crate) struct Session<'a> {
    pub host: &'a dyn Host,
    pub console: Console<'a>,
    pub controls: Controls,
    /// Those that went down while the game was paused, and are still down.
    pub unheard_keys: Vec<Key>,
    /// A save lists the loops that were playing, and a restore brings this in line with that list.
    pub sound: Sound<'a>,
    pub storage: Storage<'a>,
    pub slots: Slots<'a>,
    /// Whether it belongs to an unseen start, of which nothing may get out.
    pub is_rehearsal: bool,
    /// The day on which this run began, if the program asks for it.
    pub date: i32,
    pub is_fullscreen: bool,
    pub has_transcript: bool,
    pub is_authoring: bool,
    pub profile: Option<Profile>,
    pub unreached_assertions: Vec<SiteId>,
    pub simd_level: Level,
}

impl<'a> Session<'a> {
    /// Makes a session that has no speaker yet, and keeps the player's data in this folder.
    pub fn new(
        manifest: &'a Manifest,
        options: &GameOptions,
        host: &'a dyn Host,
        data_folder: Option<PathBuf>,
    ) -> Session<'a> {
        Session {
            host,
            console: Console::new(manifest, options.error_format, host),
            controls: Controls::default(),
            unheard_keys: Vec::new(),
            sound: Sound::new(None),
            slots: Slots::new(host.files(), data_folder.as_deref(), &manifest.game_name),
            storage: Storage::new(host, data_folder, &manifest.game_name),
            is_rehearsal: false,
            date: if manifest.reads_date { host.today() } else { 0 },
            is_fullscreen: false,
            has_transcript: options.transcript,
            is_authoring: options.authoring,
            profile: None,
            unreached_assertions: manifest.assertions.clone(),

            simd_level: Level::new(),
        }
    }

    /// Exchanges what refers to one program's sites and functions. A reload cannot keep that.
    pub fn swap_reports(&mut self, other: &mut Session<'a>) {
        std::mem::swap(&mut self.console, &mut other.console);
        std::mem::swap(&mut self.profile, &mut other.profile);
        std::mem::swap(&mut self.unreached_assertions, &mut other.unreached_assertions);
    }
}
