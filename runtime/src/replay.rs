//! Reads the file given to `--input`: what the player does, and in which tick.

use std::collections::VecDeque;
use std::path::Path;

use crate::input::{Button, Input, Key};
use crate::options::parse_seed;
use crate::spelling;

#[derive(Debug, Default, PartialEq)]
pub struct Replay {
    pub seed: Option<u32>,
    /// In order of their ticks.
    inputs: VecDeque<(u64, Input)>,
}

impl Replay {
    pub fn read(path: &Path) -> Result<Replay, String> {
        let name = path.display();
        let bytes = std::fs::read(path).map_err(|error| format!("cannot read {name}: {error}"))?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        Replay::parse(&text).map_err(|(line, message)| format!("{name}:{line}: {message}"))
    }

    fn parse(text: &str) -> Result<Replay, (usize, String)> {
        let mut replay = Replay::default();
        let text = text.to_lowercase().replace("\r\n", "\n");
        for (number, line) in (1..).zip(text.split(['\n', '\r'])) {
            let is_comment = |word: &str| word.starts_with('#') || word.starts_with("//");
            let words: Vec<_> =
                line.split_whitespace().take_while(|word| !is_comment(word)).collect();
            replay.add_line(&words).map_err(|message| (number, message))?;
        }
        replay.inputs.make_contiguous().sort_by_key(|(tick, _)| *tick);
        Ok(replay)
    }

    fn add_line(&mut self, words: &[&str]) -> Result<(), String> {
        match words {
            [] => {}
            ["seed", seed] => self.seed = Some(parse_seed(seed)?),
            [tick, action @ ..] => {
                let number = tick.parse().ok().filter(|tick| *tick >= 1);
                let tick = number
                    .ok_or(format!("expected `seed N` or a tick from 1 up, found `{tick}`"))?;
                self.inputs.extend(parse_action(action)?.into_iter().map(|input| (tick, input)));
            }
        }
        Ok(())
    }

    /// The next input that is due before this tick runs.
    #[inline]
    pub fn next_due(&mut self, tick: u64) -> Option<Input> {
        self.inputs.pop_front_if(|(due, _)| *due <= tick).map(|(_, input)| input)
    }
}

fn parse_action(words: &[&str]) -> Result<Vec<Input>, String> {
    let button = |name: &str| Button::ALL.into_iter().find(|button| button.to_string() == name);
    Ok(match *words {
        ["down", name] if let Some(button) = button(name) => vec![Input::Press(button)],
        ["up", name] if let Some(button) = button(name) => vec![Input::Release(button)],
        ["key" | "down", name] => vec![Input::Key(parse_key(name)?)],
        // No event answers the release of a key.
        ["up", name] => parse_key(name).map(|_| vec![])?,
        ["move", x, y] => vec![parse_move(x, y)?],
        ["click", x, y] => {
            vec![parse_move(x, y)?, Input::Press(Button::Left), Input::Release(Button::Left)]
        }
        _ => {
            return Err("expected `key NAME`, `down NAME`, `up NAME`, `move X Y` or `click X Y` \
                        after the tick"
                .into());
        }
    })
}

/// Takes the name of a key's event, with or without its ending: `akey` or `a`, `uparrow` or `up`.
fn parse_key(name: &str) -> Result<Key, String> {
    let is_named =
        |key: &Key| matches!(key.to_string().strip_prefix(name), Some("" | "key" | "arrow"));
    Key::all().find(is_named).ok_or_else(|| {
        let names: Vec<_> = Key::all().map(|key| key.to_string()).collect();
        match spelling::nearest(name, names.iter().map(String::as_str)) {
            Some(nearest) => format!("there is no key called `{name}`; did you mean `{nearest}`?"),
            None => format!("there is no key called `{name}`"),
        }
    })
}

fn parse_move(x: &str, y: &str) -> Result<Input, String> {
    let coordinate =
        |word: &str| word.parse().map_err(|_| format!("expected a whole number, found `{word}`"));
    Ok(Input::Move(coordinate(x)?, coordinate(y)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_file_typed_by_hand() {
        let typed =
            Replay::parse("# a comment\r\n\r\n 7\tKEY Left // why\r\nSeed 5\r\n2 down A\r3 up a");
        let inputs = [(2, Input::Key(Key::Letter('a'))), (7, Input::Key(Key::Left))].into();
        assert_eq!(typed, Ok(Replay { seed: Some(5), inputs }));
    }

    #[test]
    fn names_the_bad_line_and_its_fault() {
        for (text, line, words) in [
            ("1 key space\n0 key space", 2, "tick from 1"),
            ("\n\n1 key spcae", 3, "did you mean `space`"),
            ("1 click 4", 1, "`click X Y`"),
            ("1 move 4 up", 1, "found `up`"),
            ("seed many", 1, "`many`"),
        ] {
            let (found_line, message) = Replay::parse(text).unwrap_err();
            assert!(found_line == line && message.contains(words), "{found_line}: {message}");
        }
    }
}
