//! From the window's keys to the game's.
//!
//! A key has a meaning, which depends on the layout, and a position, which does not. The game hears
//! of both, and of the text that the key types.

use gpl_runtime::input::{Input, Key};
use winit::event::KeyEvent;
use winit::keyboard::{self, NamedKey, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

const PUNCTUATION: [(&str, &str); 11] = [
    ("-", "minus"),
    ("=", "equals"),
    (",", "comma"),
    (".", "period"),
    ("/", "slash"),
    ("\\", "backslash"),
    (";", "semicolon"),
    ("'", "quote"),
    ("`", "backquote"),
    ("[", "leftbracket"),
    ("]", "rightbracket"),
];

pub fn translate(event: &KeyEvent) -> Vec<Input> {
    let on_qwerty = on_qwerty(event.physical_key);
    // On a Russian layout no key means W, and on a French one none means 1 without Shift.
    let meaning = meaning(&event.key_without_modifiers()).or(on_qwerty);
    let keys = meaning.into_iter().chain(on_qwerty.and_then(Key::usual_position));
    if !event.state.is_pressed() {
        return keys.map(Input::Up).collect();
    }
    let text = event.text_with_all_modifiers().filter(|text| !text.contains(char::is_control));
    keys.map(Input::Down).chain(text.map(|text| Input::Text(text.into()))).collect()
}

/// The letter or digit that a QWERTY keyboard has there. winit calls them `KeyW` and `Digit1`.
fn on_qwerty(position: PhysicalKey) -> Option<Key> {
    let PhysicalKey::Code(code) = position else { return None };
    let name = format!("{code:?}").to_lowercase();
    Key::called(name.strip_prefix("key").or(name.strip_prefix("digit"))?)
}

fn meaning(key: &keyboard::Key) -> Option<Key> {
    match key {
        keyboard::Key::Character(text) => {
            let punctuation = PUNCTUATION.into_iter().find(|(mark, _)| mark == text);
            Key::called(punctuation.map_or(&text.to_lowercase(), |(_, name)| name))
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
