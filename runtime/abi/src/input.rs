//! The keys and buttons, and the events that a script can handle.

use std::fmt;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

/// Anything that goes down and up: a key by its meaning or its position, or a mouse or gamepad button.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key(u8);

const ARROWS: &str = "left right up down";
const OTHER_KEYS: &str = "space enter escape tab backspace delete insert home end pageup pagedown \
                          shift control alt minus equals comma period slash backslash semicolon \
                          quote backquote leftbracket rightbracket";
const MOUSE_BUTTONS: &str = "leftmouse middlemouse rightmouse";
const GAMEPAD_BUTTONS: &str = "a b x y left right up down l1 r1 l2 r2 l3 r3 start select";
pub const AXES: [&str; 6] = ["left_x", "left_y", "right_x", "right_y", "l2", "r2"];

/// Each key's short name, and the name of its event.
static NAMES: LazyLock<Vec<(String, String)>> = LazyLock::new(|| {
    let mut names = Vec::new();
    names.extend(('a'..='z').map(|letter| (letter.to_string(), format!("{letter}key"))));
    names.extend(('0'..='9').map(|digit| (digit.to_string(), format!("digit{digit}"))));
    names.extend(ARROWS.split(' ').map(|arrow| (arrow.into(), format!("{arrow}arrow"))));
    let plain = (OTHER_KEYS.split(' ').chain(MOUSE_BUTTONS.split(' ')).map(String::from))
        .chain((1..=12).map(|number| format!("f{number}")))
        .chain(('a'..='z').map(|letter| format!("at_{letter}")))
        .chain(GAMEPAD_BUTTONS.split(' ').map(|button| format!("pad_{button}")));
    names.extend(plain.map(|name| (name.clone(), name)));
    names
});

impl Key {
    pub const Q: Key = Key(b'q' - b'a');

    pub fn all() -> impl Iterator<Item = Key> {
        (0..NAMES.len() as u8).map(Key)
    }

    /// Finds a key by its short name, or by the name of its event.
    pub fn called(name: &str) -> Option<Key> {
        Key::all().find(|key| key.short_name() == name || key.event_name() == name)
    }

    /// The value of its constant in scripts.
    #[inline]
    pub fn code(self) -> usize {
        self.0.into()
    }

    pub fn short_name(self) -> &'static str {
        &NAMES[self.code()].0
    }

    pub fn event_name(self) -> &'static str {
        &NAMES[self.code()].1
    }

    /// The position that a letter has on a QWERTY keyboard.
    pub fn usual_position(self) -> Option<Key> {
        Key::called(&format!("at_{}", self.short_name()))
    }

    pub fn is_pad_button(self) -> bool {
        self.short_name().starts_with("pad_")
    }

    pub fn is_position(self) -> bool {
        self.short_name().starts_with("at_")
    }

    pub fn is_mouse_button(self) -> bool {
        self.short_name().ends_with("mouse")
    }

    /// What a byte means under `--stdin`.
    pub fn from_byte(byte: u8) -> Option<Key> {
        match byte {
            1..=4 => Key::called(["up", "down", "right", "left"][byte as usize - 1]),
            6 => Key::called("f1"),
            b' ' => Key::called("space"),
            _ => Key::called(&char::from(byte.to_ascii_lowercase()).to_string()),
        }
    }
}

/// A reason to run blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Event {
    Initialization,
    Termination,
    /// A key goes down, or repeats.
    Key(Key),
    Down(Key),
    Up(Key),
    MouseMove,
    MouseDrag,
    MouseWheel,
    TextTyped,
    /// The animation blocks have run.
    Tick,
    /// It takes the place of nearly all of a tick while the game is paused.
    PausedTick,
    /// All else in the tick has run.
    Draw,
    /// What the program asked of a save slot has been done, or has failed.
    Saved,
    Restored,
    SaveFailed,
}

impl Event {
    const WITHOUT_KEY: [Event; 10] = [
        Event::MouseMove,
        Event::MouseDrag,
        Event::MouseWheel,
        Event::TextTyped,
        Event::Tick,
        Event::PausedTick,
        Event::Draw,
        Event::Saved,
        Event::Restored,
        Event::SaveFailed,
    ];

    /// The events that can follow the word `on`.
    pub fn all_inputs() -> impl Iterator<Item = Event> {
        Key::all()
            .flat_map(|key| [Event::Key(key), Event::Down(key), Event::Up(key)])
            .chain(Event::WITHOUT_KEY)
    }

    pub fn called(name: &str) -> Option<Event> {
        let is_called = |event: &Event| {
            event.key().is_none_or(|key| name.starts_with(key.event_name()))
                && event.to_string() == name
        };
        Event::all_inputs().find(is_called)
    }

    fn key(self) -> Option<Key> {
        match self {
            Event::Key(key) | Event::Down(key) | Event::Up(key) => Some(key),
            _ => None,
        }
    }

    pub fn is_from_gamepad(self) -> bool {
        self.key().is_some_and(Key::is_pad_button)
    }

    /// Whether the player may press Q for it. On AZERTY, Q is where QWERTY has A.
    pub fn needs_q(self) -> bool {
        self == Event::TextTyped || self.key().is_some_and(|key| key == Key::Q || key.is_position())
    }
}

impl fmt::Display for Event {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Event::Initialization => write!(formatter, "initialization"),
            Event::Termination => write!(formatter, "termination"),
            Event::Key(key) => write!(formatter, "{}", key.event_name()),
            Event::Down(key) => write!(formatter, "{}_down", key.event_name()),
            Event::Up(key) => write!(formatter, "{}_up", key.event_name()),
            Event::MouseMove => write!(formatter, "mouse_move"),
            Event::MouseDrag => write!(formatter, "mouse_drag"),
            Event::MouseWheel => write!(formatter, "mouse_wheel"),
            Event::TextTyped => write!(formatter, "text_typed"),
            Event::Tick => write!(formatter, "tick"),
            Event::PausedTick => write!(formatter, "paused_tick"),
            Event::Draw => write!(formatter, "draw"),
            Event::Saved => write!(formatter, "saved"),
            Event::Restored => write!(formatter, "restored"),
            Event::SaveFailed => write!(formatter, "save_failed"),
        }
    }
}
