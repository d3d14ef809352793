//! From a keyboard's keys to the game's.
//!
//! A key has a meaning, which depends on the layout, and a position, which does not. The game hears
//! of both, and of the text that the key types. Both go by the W3C's names, as browsers and winit have them.

use std::collections::BTreeMap;

use super::{Input, Key};

/// Each mark with its key's name, and its position on a QWERTY keyboard.
const PUNCTUATION: [(&str, &str, &str); 11] = [
    ("-", "minus", "Minus"),
    ("=", "equals", "Equal"),
    (",", "comma", "Comma"),
    (".", "period", "Period"),
    ("/", "slash", "Slash"),
    ("\\", "backslash", "Backslash"),
    (";", "semicolon", "Semicolon"),
    ("'", "quote", "Quote"),
    ("`", "backquote", "Backquote"),
    ("[", "leftbracket", "BracketLeft"),
    ("]", "rightbracket", "BracketRight"),
];

#[derive(Default)]
pub struct Keyboard {
    /// What each key that is down meant as it went down, since the layout and Num Lock can change meanwhile.
    /// It is `None` for one that went down in another window, which the game never hears of.
    held: BTreeMap<String, Option<Vec<Key>>>,
}

impl Keyboard {
    /// `is_new` is false for a repeat, and for a key that was down when the window got the focus.
    pub fn press(&mut self, position: &str, meaning: &str, text: &str, is_new: bool) -> Vec<Input> {
        let held = self
            .held
            .entry(position.into())
            .or_insert_with(|| is_new.then(|| keys_of(position, meaning)));
        let Some(keys) = held else { return Vec::new() };
        let typed = (!text.is_empty() && !text.contains(char::is_control))
            .then(|| Input::Text(text.into()));
        keys.iter().copied().map(Input::Down).chain(typed).collect()
    }

    pub fn release(&mut self, position: &str) -> Vec<Input> {
        let mut keys = self.held.remove(position).flatten().unwrap_or_default();
        // There are two Shift keys, and two of each digit.
        keys.retain(|key| !self.held.values().flatten().any(|others| others.contains(key)));
        keys.into_iter().map(Input::Up).collect()
    }
}

fn keys_of(position: &str, meaning: &str) -> Vec<Key> {
    let on_qwerty = on_qwerty(position);
    // On a French layout the digits need Shift, and without it two of their keys mean punctuation.
    let digit = on_qwerty.filter(|_| position.starts_with("Digit"));
    // On a Russian layout no key means W or a comma.
    let keys = [digit, key_meaning(meaning).or(on_qwerty), on_qwerty.and_then(Key::usual_position)];
    let mut keys: Vec<_> = keys.into_iter().flatten().collect();
    keys.dedup();
    keys
}

/// The letter, digit or mark that a QWERTY keyboard has at a position such as `KeyW` or `Digit1`.
fn on_qwerty(position: &str) -> Option<Key> {
    let mark = PUNCTUATION.into_iter().find(|(.., own)| *own == position).map(|(_, name, _)| name);
    Key::called(
        &mark.or(position.strip_prefix("Key")).or(position.strip_prefix("Digit"))?.to_lowercase(),
    )
}

fn key_meaning(meaning: &str) -> Option<Key> {
    let mark = PUNCTUATION.into_iter().find(|(mark, ..)| *mark == meaning).map(|(_, name, _)| name);
    let name = mark.or((meaning == " ").then_some("space")).or(meaning.strip_prefix("Arrow"));
    Key::called(&name.unwrap_or(meaning).to_lowercase())
}
