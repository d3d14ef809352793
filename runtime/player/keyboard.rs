//! From the window's keys to the game's.
//!
//! A key has a meaning, which depends on the layout, and a position, which does not. The game hears
//! of both, and of the text that the key types.

use std::collections::HashMap;

use gpl_runtime::input::{Input, Key};
use winit::event::KeyEvent;
use winit::keyboard::{self, KeyCode, KeyLocation, NamedKey, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

/// Each mark with its key's name, and its position on a QWERTY keyboard.
const PUNCTUATION: [(&str, &str, KeyCode); 11] = [
    ("-", "minus", KeyCode::Minus),
    ("=", "equals", KeyCode::Equal),
    (",", "comma", KeyCode::Comma),
    (".", "period", KeyCode::Period),
    ("/", "slash", KeyCode::Slash),
    ("\\", "backslash", KeyCode::Backslash),
    (";", "semicolon", KeyCode::Semicolon),
    ("'", "quote", KeyCode::Quote),
    ("`", "backquote", KeyCode::Backquote),
    ("[", "leftbracket", KeyCode::BracketLeft),
    ("]", "rightbracket", KeyCode::BracketRight),
];

#[derive(Default)]
pub struct Keyboard {
    /// What each key that is down meant as it went down, since the layout and Num Lock can change meanwhile.
    /// It is `None` for one that went down in another window, which the game never hears of.
    held: HashMap<PhysicalKey, Option<Vec<Key>>>,
}

impl Keyboard {
    /// A synthetic event tells of a key that was down when the window got the focus or lost it.
    pub fn translate(&mut self, event: &KeyEvent, is_synthetic: bool) -> Vec<Input> {
        if !event.state.is_pressed() {
            let mut keys = self.held.remove(&event.physical_key).flatten().unwrap_or_default();
            // There are two Shift keys, and two of each digit.
            keys.retain(|key| !self.held.values().flatten().any(|others| others.contains(key)));
            return keys.into_iter().map(Input::Up).collect();
        }
        let first_meaning = || (!is_synthetic && !event.repeat).then(|| keys_of(event));
        let Some(keys) = self.held.entry(event.physical_key).or_insert_with(first_meaning) else {
            return Vec::new();
        };
        let text = event.text_with_all_modifiers().filter(|text| !text.contains(char::is_control));
        keys.iter()
            .copied()
            .map(Input::Down)
            .chain(text.map(|text| Input::Text(text.into())))
            .collect()
    }
}

fn keys_of(event: &KeyEvent) -> Vec<Key> {
    let on_qwerty = on_qwerty(event.physical_key);
    // Num Lock counts as a modifier.
    let is_on_keypad = event.location == KeyLocation::Numpad;
    let meaning = meaning(&if is_on_keypad {
        event.logical_key.clone()
    } else {
        event.key_without_modifiers()
    });
    // On a French layout the digits need Shift, and without it two of their keys mean punctuation.
    let digit =
        on_qwerty.filter(|key| key.short_name().starts_with(|first: char| first.is_ascii_digit()));
    // On a Russian layout no key means W or a comma.
    let mut keys: Vec<_> = [digit, meaning.or(on_qwerty), on_qwerty.and_then(Key::usual_position)]
        .into_iter()
        .flatten()
        .collect();
    keys.dedup();
    keys
}

/// The letter, digit or mark that a QWERTY keyboard has there. winit calls the first two `KeyW` and `Digit1`.
fn on_qwerty(position: PhysicalKey) -> Option<Key> {
    let PhysicalKey::Code(code) = position else { return None };
    let name = format!("{code:?}").to_lowercase();
    let mark = PUNCTUATION.into_iter().find(|(.., own)| *own == code).map(|(_, name, _)| name);
    Key::called(mark.or(name.strip_prefix("key")).or(name.strip_prefix("digit"))?)
}

fn meaning(key: &keyboard::Key) -> Option<Key> {
    match key {
        keyboard::Key::Character(text) => {
            let punctuation = PUNCTUATION.into_iter().find(|(mark, ..)| mark == text);
            Key::called(punctuation.map_or(&text.to_lowercase(), |(_, name, _)| name))
        }
        keyboard::Key::Named(NamedKey::ArrowLeft) => Key::called("left"),
        keyboard::Key::Named(NamedKey::ArrowRight) => Key::called("right"),
        keyboard::Key::Named(NamedKey::ArrowUp) => Key::called("up"),
        keyboard::Key::Named(NamedKey::ArrowDown) => Key::called("down"),
        // The rest have the names that winit gives them.
        keyboard::Key::Named(named) => Key::called(&format!("{named:?}").to_lowercase()),
        _ => None,
    }
}
