//! The real files, as the phases and the other tools read them.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::modules::{self, Files, Node};

/// The machine's own file system.
pub struct Disk;

impl Files for Disk {
    fn identity(&self, path: &Path) -> PathBuf {
        identity(path)
    }

    fn node(&self, path: &Path) -> io::Result<Node> {
        Ok(match path.metadata()? {
            metadata if metadata.is_file() => Node::File { bytes: metadata.len() },
            metadata if metadata.is_dir() => Node::Folder,
            _ => Node::Special,
        })
    }

    fn read(&self, path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        File::open(path)?.take(max_bytes).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn entries(&self, folder: &Path) -> Vec<String> {
        entries(folder)
    }
}

/// Reads a script, unless it is larger than a whole program may be.
pub fn read_source(path: &Path) -> io::Result<Vec<u8>> {
    modules::read_source(&Disk, path)
}

/// A path that is the same for all ways to name one file. A pipe, or a file that is not there yet, has
/// no canonical path and keeps the one that was given.
pub fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| Path::new(".").join(path))
}

/// The names in a folder, in order.
pub fn entries(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<_> =
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort();
    names
}

/// The files below a folder that have one of these endings, in order. Any other path stands for itself.
pub fn files_under(path: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    if !path.is_dir() {
        return vec![path.into()];
    }
    let inner =
        entries(path).into_iter().filter(|name| !name.starts_with('.')).map(|name| path.join(name));
    let is_wanted = |inner: &PathBuf| match inner.is_dir() {
        true => !inner.is_symlink(),
        false => inner
            .extension()
            .is_some_and(|own| extensions.iter().any(|wanted| own.eq_ignore_ascii_case(wanted))),
    };
    inner.filter(is_wanted).flat_map(|inner| files_under(&inner, extensions)).collect()
}
