//! The name under which a game keeps its stored values and saves.
//!
//! A game that gives itself none is called `STEM-xxxxxxxx`, after its main file and where that lies.
//! gplc 0.1.0 called it just `STEM`, and the data of that *former* name must still be found.

const DIGITS: usize = 8;

/// `path` is the main file's canonical one.
pub fn for_unnamed(stem: &str, path: &[u8]) -> String {
    format!("{stem}-{:0DIGITS$x}", crc32fast::hash(path))
}

pub fn former(name: &str) -> Option<&str> {
    let (stem, suffix) = name.rsplit_once('-')?;
    let is_digit = |byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f');
    (suffix.len() == DIGITS && suffix.bytes().all(is_digit)).then_some(stem)
}

/// Whether a save by the one can be restored by the other.
pub fn is_same_game(left: &str, right: &str) -> bool {
    bare(left).to_lowercase() == bare(right).to_lowercase()
}

/// A stem such as `jam-20240131` looks as if it had a suffix itself, so all of them go.
fn bare(name: &str) -> &str {
    former(name).map_or(name, bare)
}
