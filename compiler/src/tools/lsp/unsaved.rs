//! The files as the editor sees them, which is the disk with the open texts laid over it.

use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::modules::{Files, Node};
use crate::tools::disk::{Disk, identity};

/// Texts that stand in for files, by their [`identity`]. Every other file is read from the disk.
#[derive(Clone, Default)]
pub struct Unsaved(pub FxHashMap<PathBuf, Rc<str>>);

impl Files for Unsaved {
    fn identity(&self, path: &Path) -> PathBuf {
        identity(path)
    }

    fn node(&self, path: &Path) -> io::Result<Node> {
        match self.0.get(&identity(path)) {
            Some(text) => Ok(Node::File { bytes: text.len() as u64 }),
            None => Disk.node(path),
        }
    }

    fn read(&self, path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
        match self.0.get(&identity(path)) {
            Some(text) => Ok(text.bytes().take(max_bytes as usize).collect()),
            None => Disk.read(path, max_bytes),
        }
    }

    fn entries(&self, folder: &Path) -> Vec<String> {
        Disk.entries(folder)
    }
}
