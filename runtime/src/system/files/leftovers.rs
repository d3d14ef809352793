//! Removes the temporary files of games that were killed as they wrote.
//!
//! A game holds the folder's lock for as long as its temporary file exists, so any that is found
//! under the lock has been abandoned.

use std::fs::{self, DirEntry, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::Lock;

const PREFIX: &str = ".gplc-tmp-";
/// gplc 0.1.0 used this one, as do many other programs.
const FORMER_PREFIX: &str = ".tmp";
const RANDOM_LETTERS: usize = 6;
/// How gplc 0.1.0 began a file of stored values.
const FORMER_START: &[u8] = b"{\n  \"version\": 1,\n  \"values\": {";

pub(super) fn create_temporary(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(PREFIX).rand_bytes(RANDOM_LETTERS).tempfile_in(folder)
}

/// Removes the leftovers from a locked folder. Any folder will do, since it removes only what has
/// gplc's own prefix.
pub(super) fn sweep_under(lock: &Lock, folder: &Path) {
    remove(lock, temporaries(folder, PREFIX));
}

/// Locks a folder, and removes the leftovers that have gplc's own prefix.
pub fn sweep(folder: &Path) {
    lock_and_remove(folder, temporaries(folder, PREFIX));
}

/// Sweeps a folder of stored values or of saves, where gplc 0.1.0 may have left some too.
pub fn sweep_data(folder: &Path) {
    let mut found = temporaries(folder, FORMER_PREFIX);
    // `--data-dir` may name a folder that other programs use as well.
    if !found.is_empty() && !holds_only_data(folder) {
        found.retain(|path| holds_stored_values(path));
    }
    found.extend(temporaries(folder, PREFIX));
    lock_and_remove(folder, found);
}

/// One that was still being written has another name by the time that the lock is free.
fn lock_and_remove(folder: &Path, found: Vec<PathBuf>) {
    if !found.is_empty() {
        remove(&Lock::on(folder), found);
    }
}

fn remove(lock: &Lock, found: Vec<PathBuf>) {
    if lock.is_held() {
        // One that cannot be removed does no harm.
        found.into_iter().for_each(|path| _ = fs::remove_file(path));
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = DirEntry> {
    folder.read_dir().into_iter().flatten().flatten()
}

fn temporaries(folder: &Path, prefix: &str) -> Vec<PathBuf> {
    entries(folder).filter(|entry| is_temporary(entry, prefix)).map(|entry| entry.path()).collect()
}

fn is_temporary(entry: &DirEntry, prefix: &str) -> bool {
    let is_random =
        |rest: &[u8]| rest.len() == RANDOM_LETTERS && rest.iter().all(u8::is_ascii_alphanumeric);
    entry.file_name().as_encoded_bytes().strip_prefix(prefix.as_bytes()).is_some_and(is_random)
        && entry.file_type().is_ok_and(|kind| kind.is_file())
}

fn holds_only_data(folder: &Path) -> bool {
    let is_data =
        |ending: &str| ["json", "saves"].contains(&ending) || ending.starts_with("damaged-");
    folder.extension().is_some_and(|ending| ending == "saves")
        || entries(folder).all(|entry| {
            entry.path().extension().and_then(|ending| ending.to_str()).is_some_and(is_data)
                || [PREFIX, FORMER_PREFIX].iter().any(|prefix| is_temporary(&entry, prefix))
        })
}

fn holds_stored_values(path: &Path) -> bool {
    let mut start = [0; FORMER_START.len()];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == FORMER_START
}
