//! Where saves are kept: a file for each slot, or just memory for a game that has no data folder.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use gpl_abi::game_name;

use crate::host::Files;
use crate::host::paths::{name_for, stem_of};

pub(crate) struct Slots<'a> {
    files: &'a dyn Files,
    folder: Option<PathBuf>,
    /// That of the game's former name. It is read for a slot that the game lacks, and never changed. So a
    /// slot that is deleted while it has a save there is left as an empty file.
    former_folder: Option<PathBuf>,
    /// Each is kept under the name that its file would have.
    in_memory: BTreeMap<String, Vec<u8>>,
}

impl<'a> Slots<'a> {
    pub fn new(files: &'a dyn Files, data_folder: Option<&Path>, name: &str) -> Slots<'a> {
        let folder_for = |name| Some(data_folder?.join(name_for(name, "saves")));
        Slots {
            folder: folder_for(name),
            former_folder: game_name::former(name).and_then(folder_for),
            files,
            in_memory: BTreeMap::new(),
        }
    }

    pub fn sweep(&self) {
        self.folder.iter().for_each(|folder| self.files.sweep_data(folder));
    }

    /// Makes slots that start with these saves, and never touch a file.
    pub fn holding(files: &'a dyn Files, in_memory: BTreeMap<String, Vec<u8>>) -> Slots<'a> {
        Slots { files, folder: None, former_folder: None, in_memory }
    }

    /// Returns every save, under the name of its file.
    pub fn all(&self) -> BTreeMap<String, Vec<u8>> {
        // Of two with one name, the later counts.
        let folders = self.former_folder.iter().chain(&self.folder);
        let on_disk = folders.flat_map(|folder| {
            let names =
                self.files.names_in(folder).into_iter().filter(|name| name.ends_with(".save"));
            names.filter_map(|name| {
                self.files.read(&folder.join(&name)).ok().map(|bytes| (name, bytes))
            })
        });
        on_disk.chain(self.in_memory.clone()).collect()
    }

    /// The slots that have a file, in alphabetical order.
    pub fn names(&self) -> Vec<String> {
        let on_disk = self
            .former_folder
            .iter()
            .chain(&self.folder)
            .flat_map(|folder| self.files.names_in(folder));
        let files = on_disk.chain(self.in_memory.keys().cloned());
        files
            .filter_map(|file| stem_of(&file, "save"))
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    }

    pub fn delete(&mut self, slot: &str) -> io::Result<()> {
        self.in_memory.remove(&file_name(slot));
        let has_former = self
            .former_folder
            .iter()
            .any(|former| self.files.exists(&former.join(file_name(slot))));
        match self.path(slot) {
            Some(path) if has_former => self.files.replace(&path, &[]),
            Some(path) if self.files.exists(&path) => self.files.remove(&path),
            _ => Ok(()),
        }
    }

    fn path(&self, slot: &str) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(file_name(slot)))
    }

    pub fn read(&self, slot: &str) -> Result<Vec<u8>, String> {
        let bytes = match self.path(slot) {
            Some(path) => self.files.read(&path).or_else(|error| match &self.former_folder {
                Some(former) if error.kind() == io::ErrorKind::NotFound => {
                    self.files.read(&former.join(file_name(slot)))
                }
                _ => Err(error),
            }),
            None => {
                self.in_memory.get(&file_name(slot)).cloned().ok_or(io::ErrorKind::NotFound.into())
            }
        };
        let bytes = bytes.and_then(|bytes| match self.former_folder {
            Some(_) if bytes.is_empty() => Err(io::ErrorKind::NotFound.into()),
            _ => Ok(bytes),
        });
        bytes.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => "nothing is saved there".into(),
            _ => error.to_string(),
        })
    }

    pub fn write(&mut self, slot: &str, bytes: Vec<u8>) -> Result<(), String> {
        match self.path(slot) {
            Some(path) => self.files.replace(&path, &bytes).map_err(|error| error.to_string())?,
            None => _ = self.in_memory.insert(file_name(slot), bytes),
        }
        Ok(())
    }
}

fn file_name(slot: &str) -> String {
    name_for(slot, "save")
}
