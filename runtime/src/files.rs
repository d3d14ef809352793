//! The files in which a game keeps its player's data.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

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

/// Whatever goes wrong, and whenever, the file is either the old one or the whole of the new.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if path.metadata().is_ok_and(|old| !old.is_file()) {
        return Err(io::Error::other("it is not a file"));
    }
    let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    // Windows cannot open a folder, and has no need to.
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}
