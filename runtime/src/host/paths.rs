//! The names of a game's files. Nothing here looks at a disk.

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

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The other way round from [`name_for`]. A stem that was cut short to make the name is not found again.
pub fn stem_of(name: &str, extension: &str) -> Option<String> {
    let escaped = name.strip_suffix(extension)?.strip_suffix('.')?;
    let decode = |escaped| {
        Some(percent_encoding::percent_decode_str(escaped).decode_utf8().ok()?.into_owned())
    };
    let readings = [Some(escaped), escaped.strip_prefix('%')].into_iter().flatten();
    readings.filter_map(decode).find(|stem| name_for(stem, extension) == name)
}
