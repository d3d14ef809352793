//! The files in which a game keeps its player's data.

mod leftovers;
mod lock;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::host::paths::folder_of;
use crate::media::images::stays_inside;

pub use leftovers::{sweep, sweep_data};
pub use lock::{Lock, is_in_use};

/// A pipe or a device could keep the game waiting for ever.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    if path.metadata()?.is_file() {
        fs::read(path)
    } else {
        Err(io::Error::other("it is not a file"))
    }
}

/// Makes a file's folder if need be, and keeps other games from changing it.
pub fn lock_to_write(path: &Path) -> io::Result<Lock> {
    fs::create_dir_all(folder_of(path)).map(|()| Lock::on(folder_of(path)))
}

/// Whatever goes wrong, and whenever, the file is either the old one or the whole of the new.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace_under(&lock_to_write(path)?, path, bytes)
}

/// Replaces a file as [`replace`] does, for a caller that has locked the folder.
pub fn replace_under(lock: &Lock, path: &Path, bytes: &[u8]) -> io::Result<()> {
    if path.metadata().is_ok_and(|old| !old.is_file()) {
        return Err(io::Error::other("it is not a file"));
    }
    let folder = folder_of(path);
    leftovers::sweep_under(lock, folder);
    let mut file = leftovers::create_temporary(folder)?;
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    // Windows cannot open a folder, and has no need to.
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}

/// Returns the path of the plain file with this name, if there is one inside the folder.
pub fn locate(folder: &Path, name: &str) -> Option<PathBuf> {
    Some(folder.join(name)).filter(|path| stays_inside(name) && path.is_file())
}
