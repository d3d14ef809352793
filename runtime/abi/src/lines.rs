//! The ids of spoken lines, which name the clips of their voices.

/// A line can be given its id by starting with `[#id] `. Returns that id, and the rest of the line.
pub fn split(line: &str) -> (Option<&str>, &str) {
    let is_id = |id: &str| {
        !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    match line.strip_prefix("[#").and_then(|rest| rest.split_once("] ")) {
        Some((id, words)) if is_id(id) => (Some(id), words),
        _ => (None, line),
    }
}

/// It follows from the speaker and the words alone, so no other edit changes it. The speaker is empty for anyone.
pub fn id(speaker: &str, line: &str) -> String {
    let hash = crc32fast::hash(line.as_bytes());
    match split(line) {
        (Some(given), _) => given.into(),
        _ if speaker.is_empty() => format!("{hash:08x}"),
        _ => format!("{speaker}_{hash:08x}"),
    }
    .to_ascii_lowercase()
}

/// The speaker of the lines that `playerObject` says, whichever object that is.
pub const PLAYER: &str = "player";
