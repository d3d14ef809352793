//! The way in which the phases see files. They do no input or output of their own, so the tools can
//! give them the disk, or the disk with an editor's unsaved texts laid over it.

use std::io;
use std::path::{Path, PathBuf};

use crate::diagnostics::did_you_mean;

/// What a path leads to, after any links.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Node {
    File {
        bytes: u64,
    },
    Folder,
    /// A pipe or a device. Opening one could wait for ever.
    Special,
}

/// A tree of files that can be read.
pub trait Files {
    /// A path that is the same for all ways to name one file.
    fn identity(&self, path: &Path) -> PathBuf;

    /// Finds out what is at a path, without opening it.
    fn node(&self, path: &Path) -> io::Result<Node>;

    /// Reads a file, but no more of it than `max_bytes`.
    fn read(&self, path: &Path, max_bytes: u64) -> io::Result<Vec<u8>>;

    /// The names in a folder, in order. There are none if it cannot be listed.
    fn entries(&self, folder: &Path) -> Vec<String>;
}

/// A hint that names a file with a similar spelling, for a name that was not found in a folder.
pub fn similar_file(files: &dyn Files, folder: &Path, name: &str) -> Option<String> {
    let prefix = &name[..name.rfind('/').map_or(0, |slash| slash + 1)];
    let entries = files.entries(&folder.join(prefix));
    let neighbours: Vec<_> = entries.iter().map(|entry| format!("{prefix}{entry}")).collect();
    did_you_mean(name, neighbours.iter().map(String::as_str))
}
