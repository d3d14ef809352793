//! What the player can do, and the events that a script can handle.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Key {
    /// In lower case.
    Letter(char),
    Space,
    Up,
    Down,
    Right,
    Left,
    F1,
}

impl Key {
    pub const QUIT: Key = Key::Letter('q');

    /// The keys other than letters, with their event names and their bytes under `--stdin`.
    const NAMED: [(Key, &str, u8); 6] = [
        (Key::Space, "space", b' '),
        (Key::Up, "uparrow", 1),
        (Key::Down, "downarrow", 2),
        (Key::Right, "rightarrow", 3),
        (Key::Left, "leftarrow", 4),
        (Key::F1, "f1", 6),
    ];

    pub fn all() -> impl Iterator<Item = Key> {
        Key::NAMED.into_iter().map(|(key, ..)| key).chain(('a'..='z').map(Key::Letter))
    }

    pub fn from_letter(letter: char) -> Option<Key> {
        letter.is_ascii_alphabetic().then(|| Key::Letter(letter.to_ascii_lowercase()))
    }

    pub(crate) fn from_byte(byte: u8) -> Option<Key> {
        let named = Key::NAMED.into_iter().find(|(.., code)| *code == byte);
        named.map(|(key, ..)| key).or(Key::from_letter(byte.into()))
    }

    fn has_event(self) -> bool {
        !matches!(self, Key::Letter(letter) if !"adfhjklswz".contains(letter))
    }
}

/// The name of the key's event.
impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if let Key::Letter(letter) = self {
            return write!(formatter, "{letter}key");
        }
        let named = Key::NAMED.into_iter().find(|(key, ..)| key == self);
        formatter.write_str(named.expect("every other key is listed").1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Button {
    Left,
    Middle,
    Right,
}

impl Button {
    pub const ALL: [Button; 3] = [Button::Left, Button::Middle, Button::Right];
}

impl fmt::Display for Button {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(["leftmouse", "middlemouse", "rightmouse"][*self as usize])
    }
}

/// One thing that the player did, in a window or in an input file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    /// A key went down, or repeated while held.
    Key(Key),
    Press(Button),
    Release(Button),
    /// The pointer moved to this x and y, in the game's coordinates.
    Move(i32, i32),
}

/// A reason to run blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Event {
    Initialization,
    Termination,
    Key(Key),
    ButtonDown(Button),
    ButtonUp(Button),
    MouseMove,
    MouseDrag,
}

impl Event {
    /// The events that can follow the word `on`.
    pub fn all_inputs() -> impl Iterator<Item = Event> {
        let keys = Key::all().filter(|key| key.has_event()).map(Event::Key);
        let buttons =
            Button::ALL.map(|button| [Event::ButtonDown(button), Event::ButtonUp(button)]);
        keys.chain(buttons.into_iter().flatten()).chain([Event::MouseMove, Event::MouseDrag])
    }
}

impl fmt::Display for Event {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Event::Initialization => write!(formatter, "initialization"),
            Event::Termination => write!(formatter, "termination"),
            Event::Key(key) => write!(formatter, "{key}"),
            Event::ButtonDown(button) => write!(formatter, "{button}_down"),
            Event::ButtonUp(button) => write!(formatter, "{button}_up"),
            Event::MouseMove => write!(formatter, "mouse_move"),
            Event::MouseDrag => write!(formatter, "mouse_drag"),
        }
    }
}
