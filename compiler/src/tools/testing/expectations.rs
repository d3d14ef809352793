//! Reads what a test expects from its comments.

use super::comments::{Comment, comments};

const KEYS: [&str; 11] = [
    "flags", "ticks", "keys", "input", "prints", "stdout", "stderr", "status", "pixel", "error",
    "rejected",
];

/// These are one slip away from a key, but are far likelier to be meant.
const WORDS_NEAR_KEYS: &str = "ejected flaps flats flaws kicks lags paints picks pints points \
                               sprints states statue sticks terror tracks tricks";

/// What an input line begins with if it needs no tick, or if its tick was forgotten.
const INPUT_ACTIONS: &str =
    "seed recording language stored save key down up move click wheel text axis";

#[derive(Default)]
pub struct Expectations {
    pub flags: Vec<String>,
    pub keys: Vec<u8>,
    pub input: String,
    pub printed: Vec<String>,
    /// Whole lines of standard output, which must appear in this order.
    pub stdout: Vec<String>,
    pub stderr: String,
    pub status: i32,
    pub pixels: Vec<(u32, u32, String)>,
    /// The classic diagnostics of a script that is rejected.
    pub errors: String,
}

impl Expectations {
    pub fn read(script: &str) -> Result<Expectations, String> {
        let mut expected = Expectations::default();
        let comments = comments(script);
        for (position, comment) in comments.iter().enumerate() {
            let is_amid_prose = is_amid_prose(&comments, position);
            for (key, value) in entries(comment) {
                if !(is_amid_prose && reads_as_prose(key, value)) {
                    expected
                        .add(key, value, comment.line)
                        .map_err(|problem| format!("line {}: {problem}", comment.line))?;
                }
            }
        }
        Ok(expected)
    }

    fn add(&mut self, key: &str, value: &str, line: usize) -> Result<(), String> {
        match key {
            "flags" => self.flags.extend(value.split_whitespace().map(String::from)),
            "ticks" => self.flags.extend(["--frames".into(), number::<u64>(value)?.to_string()]),
            "keys" => {
                // `^A` is the byte 1, as a terminal shows it.
                let mut bytes = value.bytes();
                while let Some(byte) = bytes.next() {
                    self.keys.push(if byte == b'^' {
                        bytes.next().map_or(byte, |letter| letter % 32)
                    } else {
                        byte
                    });
                }
            }
            "input" => self.input += &format!("{value}\n"),
            "prints" => self.printed.push(value.into()),
            "stdout" => self.stdout.push(value.into()),
            "stderr" => self.stderr += &format!("{value}\n"),
            "status" => self.status = number(value)?,
            "pixel" => match value.split_whitespace().collect::<Vec<_>>()[..] {
                [x, y, colour] => self.pixels.push((number(x)?, number(y)?, colour.to_lowercase())),
                _ => return Err("expected `// pixel: X Y RRGGBB`".into()),
            },
            "error" => self.errors += &format!("Semantic error on line {line}: {value}\n"),
            "rejected" => self.errors += &format!("{value}\n"),
            // A slip would otherwise make a test pass without checking.
            _ if let Some(meant) = key_meant_by(key) => {
                return Err(format!("did you mean `// {meant}:`?"));
            }
            _ => {}
        }
        Ok(())
    }

    pub fn has_flag(&self, name: &str) -> bool {
        self.flags.iter().any(|flag| flag.split('=').next() == Some(name))
    }

    /// Whether they say anything of how the game turns out.
    pub fn check_anything(&self) -> bool {
        let has_lines =
            !self.printed.is_empty() || !self.stdout.is_empty() || !self.pixels.is_empty();
        has_lines || !self.stderr.is_empty() || !self.errors.is_empty() || self.status != 0
    }
}

/// Returns the word and the value of each `// word: value` in a comment.
fn entries(comment: &Comment) -> impl Iterator<Item = (&str, &str)> {
    let parts = comment.text.split("// ").skip(1);
    parts.filter_map(|part| part.split_once(':')).map(|(key, value)| (key, value.trim()))
}

fn is_prose(comment: &Comment) -> bool {
    let first_word = comment.text.trim_start_matches(['/', ' ']).split(':').next();
    first_word.and_then(key_meant_by).is_none()
}

/// Whether the comment begins as prose, or is one line of a longer one that has some.
fn is_amid_prose(comments: &[Comment], position: usize) -> bool {
    let own = &comments[position];
    let mut neighbours = comments[position.saturating_sub(1)..].iter().take(3);
    let is_continued =
        |other: &Comment| other.line.abs_diff(own.line) == 1 && other.is_alone && is_prose(other);
    is_prose(own) || own.is_alone && neighbours.any(is_continued)
}

/// Whether these are plain words, where the key would need a number or a flag.
fn reads_as_prose(key: &str, value: &str) -> bool {
    let Some((first, _)) = value.split_once(' ') else { return false };
    matches!(key_meant_by(key), Some("flags" | "ticks" | "input" | "status" | "pixel"))
        && first.starts_with(char::is_alphabetic)
        && !INPUT_ACTIONS.split(' ').any(|action| action.eq_ignore_ascii_case(first))
}

/// The key that a word is, or is a slip of.
fn key_meant_by(word: &str) -> Option<&'static str> {
    let may_be_key = word.starts_with(char::is_lowercase)
        && !WORDS_NEAR_KEYS.split(' ').any(|ordinary| ordinary == word);
    KEYS.into_iter().find(|key| may_be_key && is_within_one_slip(word.as_bytes(), key.as_bytes()))
}

/// A slip is a letter too many, too few or wrong, or two that have changed places.
fn is_within_one_slip(word: &[u8], key: &[u8]) -> bool {
    match (word, key) {
        ([one, word @ ..], [other, key @ ..]) | ([word @ .., one], [key @ .., other])
            if one == other =>
        {
            is_within_one_slip(word, key)
        }
        ([first, second], _) => key == [*second, *first],
        _ => word.len() <= 1 && key.len() <= 1,
    }
}

fn number<T: std::str::FromStr>(word: &str) -> Result<T, String> {
    word.parse().map_err(|_| format!("expected a whole number, found `{word}`"))
}
