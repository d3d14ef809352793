//! The files in which a game keeps its player's data.

mod leftovers;
mod lock;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

pub use leftovers::{sweep, sweep_data};
pub use lock::{Lock, is_in_use};

/// The stem is anybody's text, so all that could make it a path is escaped.
pub fn name_for(stem: &str, extension: &str) -> String {
    const MAX_BYTES: usize = 200;
    let escape = |character: char| match character {
        _ if character.is_alphanumeric() || " -_".contains(character) => character.to_string(),
        _ => character.to_string().bytes().map(|byte| format!("%{byte:02X}")).collect(),
    };
    let name: String = stem.chars().map(escape).collect();
    // On Windows, `nul.save` and its like are devices.
    let device =
        name.trim_end_matches(|last: char| last.is_numeric() || last == ' ').to_lowercase();
    let name = if cfg!(windows) && ["con", "prn", "aux", "nul", "com", "lpt"].contains(&&*device) {
        format!("%{name}")
    } else {
        name
    };
    match &name[..name.floor_char_boundary(MAX_BYTES)] {
        start if start == name => format!("{name}.{extension}"),
        start => format!("{start}~{:08x}.{extension}", crc32fast::hash(stem.as_bytes())),
    }
}

/// A pipe or a device could keep the game waiting for ever.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    if path.metadata()?.is_file() {
        fs::read(path)
    } else {
        Err(io::Error::other("it is not a file"))
    }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."))
}

/// Makes a file's folder if need be, and keeps other games from changing it.
pub fn lock_to_write(path: &Path) -> io::Result<Lock> {
    fs::create_dir_all(folder_of(path)).map(|()| Lock::on(folder_of(path)))
}

/// Whatever goes wrong, and whenever, the file is either the old one or the whole of the new.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace_under(&lock_to_write(path)?, path, bytes)
}

/// The same, for a caller that has locked the folder.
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
