//! Where saves are kept: a file for each slot, or just memory for a game that has no data folder.

use std::io;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::files;

#[derive(Default)]
pub(crate) struct Slots {
    folder: Option<PathBuf>,
    in_memory: FxHashMap<String, Vec<u8>>,
}

impl Slots {
    pub fn new(data_folder: Option<&Path>, game_name: &str) -> Slots {
        let folder = data_folder.map(|folder| folder.join(files::name_for(game_name, "saves")));
        Slots { folder, ..Slots::default() }
    }

    fn path(&self, slot: &str) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(files::name_for(slot, "save")))
    }

    pub fn read(&self, slot: &str) -> Result<Vec<u8>, String> {
        let bytes = match self.path(slot) {
            Some(path) => files::read(&path),
            None => self.in_memory.get(slot).cloned().ok_or(io::ErrorKind::NotFound.into()),
        };
        bytes.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => "nothing is saved there".into(),
            _ => error.to_string(),
        })
    }

    pub fn write(&mut self, slot: &str, bytes: Vec<u8>) -> Result<(), String> {
        match self.path(slot) {
            Some(path) => files::replace(&path, &bytes).map_err(|error| error.to_string())?,
            None => _ = self.in_memory.insert(slot.into(), bytes),
        }
        Ok(())
    }
}
