//! Reads the file given to `--input`: what the player does, and in which tick.

mod recorder;

use std::collections::{BTreeMap, VecDeque};
use std::path::Path;

use base64::prelude::*;
use gpl_abi::spelling;

use crate::host::Files;
use crate::input::{AXES, Input, Key, MAX_PADS};
use crate::options::parse_seed;

pub(crate) use recorder::Recorder;

/// What a game is given by its earlier runs. A recording carries it along.
#[derive(Debug, Default, PartialEq)]
pub struct PlayerData {
    pub language: String,
    pub stored: BTreeMap<String, String>,
    /// The saves, under the names of their files.
    pub saves: BTreeMap<String, Vec<u8>>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Replay {
    pub seed: Option<u32>,
    /// The day on which it was recorded, as `today` gives it.
    pub date: Option<i32>,
    /// If there is any, it takes the place of what is in the data folder.
    pub data: Option<PlayerData>,
    /// They are in the order of their ticks.
    inputs: VecDeque<(u64, Input)>,
}

impl Replay {
    pub fn read(files: &dyn Files, path: &Path) -> Result<Replay, String> {
        let name = path.display();
        let bytes =
            files.read_stream(path).map_err(|error| format!("cannot read {name}: {error}"))?;
        let text = crate::host::text::decode(&bytes);
        Replay::parse(&text).map_err(|(line, message)| format!("{name}:{line}: {message}"))
    }

    pub fn parse(text: &str) -> Result<Replay, (usize, String)> {
        let mut replay = Replay::default();
        for (number, line) in (1..).zip(text.replace("\r\n", "\n").split(['\n', '\r'])) {
            replay.add_line(line).map_err(|message| (number, message))?;
        }
        replay.inputs.make_contiguous().sort_by_key(|(tick, _)| *tick);
        Ok(replay)
    }

    fn add_line(&mut self, line: &str) -> Result<(), String> {
        let lowercase = line.to_lowercase();
        let is_comment = |word: &str| word.starts_with('#') || word.starts_with("//");
        match lowercase.split_whitespace().take_while(|word| !is_comment(word)).collect::<Vec<_>>()
            [..]
        {
            [] => {}
            ["seed", seed] => self.seed = Some(parse_seed(seed)?),
            ["date", date] => {
                self.date =
                    Some(parse_date(date).ok_or("expected a date such as `date 2024-02-29`")?)
            }
            ["recording", version] if number(version)? > recorder::VERSION as i32 => {
                return Err("this recording was made by a newer version of the game".into());
            }
            ["recording", _] => _ = self.data.get_or_insert_default(),
            [word @ ("language" | "stored" | "save"), ..] => self.add_data(word, line)?,
            [tick, ref action @ ..] => {
                let number = tick.parse().ok().filter(|tick| *tick >= 1);
                let tick = number
                    .ok_or(format!("expected `seed N` or a tick from 1 up, found `{tick}`"))?;
                self.inputs
                    .extend(parse_action(action, line)?.into_iter().map(|input| (tick, input)));
            }
        }
        Ok(())
    }

    fn add_data(&mut self, word: &str, line: &str) -> Result<(), String> {
        let texts =
            serde_json::Deserializer::from_str(&line.trim_start()[word.len()..]).into_iter();
        let texts: Vec<String> = texts.map_while(Result::ok).collect();
        let data = self.data.get_or_insert_default();
        match (word, &texts[..]) {
            ("language", [name]) => data.language = name.clone(),
            ("stored", [name, value]) => _ = data.stored.insert(name.clone(), value.clone()),
            ("save", [file, bytes]) if let Ok(bytes) = BASE64_STANDARD.decode(bytes) => {
                _ = data.saves.insert(file.clone(), bytes)
            }
            _ => return Err(
                r#"expected `language "NAME"`, `stored "NAME" "VALUE"` or `save "FILE" "BASE64"`"#
                    .into(),
            ),
        }
        Ok(())
    }

    pub fn last_tick(&self) -> Option<u64> {
        Some(self.inputs.back()?.0)
    }

    /// Whether the replay goes on to the end of the game, so that the player has no say.
    pub fn has_ending(&self) -> bool {
        matches!(self.inputs.back(), Some((_, Input::Quit)))
    }

    /// The next input that is due before this tick runs.
    #[inline]
    pub fn next_due(&mut self, tick: u64) -> Option<Input> {
        self.inputs.pop_front_if(|(due, _)| *due <= tick).map(|(_, input)| input)
    }
}

/// Only typed text is taken from the line as it was written.
fn parse_action(words: &[&str], line: &str) -> Result<Vec<Input>, String> {
    Ok(match *words {
        ["key", ref names @ ..] if !names.is_empty() => tap(&parse_keys(names)?),
        ["down", ref names @ ..] if !names.is_empty() => {
            parse_keys(names)?.into_iter().map(Input::Down).collect()
        }
        ["up", ref names @ ..] if !names.is_empty() => {
            parse_keys(names)?.into_iter().map(Input::Up).collect()
        }
        ["move", x, y] => vec![Input::Move(number(x)?, number(y)?)],
        ["click", x, y] => {
            [vec![Input::Move(number(x)?, number(y)?)], tap(&parse_keys(&["leftmouse"])?)].concat()
        }
        ["wheel", notches] => vec![Input::Wheel(number(notches)?)],
        ["text", ..] => {
            let quoted = line.split_once('"').and_then(|(_, rest)| rest.rsplit_once('"'));
            vec![Input::Text(quoted.ok_or("expected the text between two `\"`")?.0.into())]
        }
        ["axis", name, position] => {
            let axis = AXES
                .iter()
                .position(|axis| *axis == name)
                .ok_or(format!("the axes are {}", AXES.join(", ")))?;
            let position = position.parse().ok().filter(|position| (-1.0..=1.0).contains(position));
            vec![Input::Axis(axis, position.ok_or("an axis goes from -1 to 1")?)]
        }
        ["pad", player, ref action @ ..] => parse_pad_action(player, action)?,
        ["blur"] => vec![Input::Blur],
        ["quit"] => vec![Input::Quit],
        _ => {
            return Err("expected `key NAME`, `down NAME`, `up NAME`, `move X Y`, `click X Y`, \
                        `wheel N`, `text \"TEXT\"`, `axis NAME N`, `pad PLAYER ...`, `blur` or \
                        `quit` after the tick"
                .into());
        }
    })
}

fn parse_pad_action(player: &str, words: &[&str]) -> Result<Vec<Input>, String> {
    let Ok(player @ 1..=MAX_PADS) = player.parse() else {
        return Err(format!("expected a player from 1 to {MAX_PADS}, found `{player}`"));
    };
    let on_pad = |input| match input {
        Input::Down(key) | Input::Up(key) if !key.is_pad_button() => {
            Err(format!("a gamepad has no `{}`", key.short_name()))
        }
        input => Ok(Input::OnPad(player - 1, Box::new(input))),
    };
    match words {
        [word @ ("plug" | "unplug")] => Ok(vec![Input::Plug(player - 1, *word == "plug")]),
        ["key" | "down" | "up" | "axis", ..] => {
            parse_action(words, "")?.into_iter().map(on_pad).collect()
        }
        _ => {
            Err("expected `key`, `down`, `up`, `axis`, `plug` or `unplug` after the player".into())
        }
    }
}

pub fn tap(keys: &[Key]) -> Vec<Input> {
    keys.iter().copied().map(Input::Down).chain(keys.iter().copied().map(Input::Up)).collect()
}

/// A letter alone is where QWERTY has it. `z at_w` and `z only` say otherwise.
fn parse_keys(names: &[&str]) -> Result<Vec<Key>, String> {
    if let [name, "only"] = names {
        return Ok(vec![parse_key(name)?]);
    }
    let mut keys = names.iter().map(|name| parse_key(name)).collect::<Result<Vec<_>, _>>()?;
    if let [only] = keys[..] {
        keys.extend(only.usual_position());
    }
    Ok(keys)
}

fn parse_key(name: &str) -> Result<Key, String> {
    Key::called(name).ok_or_else(|| {
        match spelling::nearest(
            name,
            Key::all().flat_map(|key| [key.short_name(), key.event_name()]),
        ) {
            Some(nearest) => format!("there is no key called `{name}`; did you mean `{nearest}`?"),
            None => format!("there is no key called `{name}`"),
        }
    })
}

fn parse_date(word: &str) -> Option<i32> {
    let parts = word.split('-').map(|part| part.parse().ok()).collect::<Option<Vec<i32>>>()?;
    let [year @ 1..=9999, month @ 1..=12, day @ 1..=31] = parts[..] else { return None };
    Some(year * 10_000 + month * 100 + day)
}

fn number(word: &str) -> Result<i32, String> {
    word.parse().map_err(|_| format!("expected a whole number, found `{word}`"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_file_typed_by_hand() {
        let typed = Replay::parse(
            "# a comment\r\n\r\n 7\tKEY Left // why\r\nSeed 5\r\n2 down A\r3 Text \"É # b\"",
        );
        let [a, at_a, left] = ["a", "at_a", "left"].map(|name| Key::called(name).unwrap());
        let inputs = [
            (2, Input::Down(a)),
            (2, Input::Down(at_a)),
            (3, Input::Text("É # b".into())),
            (7, Input::Down(left)),
            (7, Input::Up(left)),
        ];
        assert_eq!(
            typed,
            Ok(Replay { seed: Some(5), date: None, data: None, inputs: inputs.into() })
        );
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
