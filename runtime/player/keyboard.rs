//! From winit's key events to the game's inputs.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use gpl_runtime::input::Input;
use gpl_runtime::input::keyboard::Keyboard;
use winit::event::KeyEvent;
use winit::keyboard::{Key, KeyLocation, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

/// Repeats come more often than this, and the first of them comes later.
const REPEAT_GAP: Duration = Duration::from_millis(200);

#[derive(Default)]
pub struct Keys {
    keyboard: Keyboard,
    /// The keys that were found down when the window got the focus, each with its one press since and the time of that.
    /// The window looks a moment too late, so only what follows tells whether that press is a repeat.
    doubtful: HashMap<PhysicalKey, Option<(KeyEvent, Instant)>>,
}

impl Keys {
    /// A synthetic event tells of a key that was down when the window got the focus or lost it.
    pub fn translate(&mut self, event: KeyEvent, is_synthetic: bool) -> Vec<Input> {
        let (key, is_pressed) = (event.physical_key, event.state.is_pressed());
        let earlier = match self.doubtful.remove(&key) {
            _ if is_synthetic => {
                self.doubtful.extend(is_pressed.then_some((key, None)));
                return Vec::new();
            }
            Some(None) if is_pressed => {
                self.doubtful.insert(key, Some((event, Instant::now())));
                return Vec::new();
            }
            Some(Some((press, time))) if !is_pressed || time.elapsed() > REPEAT_GAP => Some(press),
            _ => None,
        };
        earlier
            .iter()
            .chain([&event])
            .flat_map(|event| translate(&mut self.keyboard, event))
            .collect()
    }
}

fn translate(keyboard: &mut Keyboard, event: &KeyEvent) -> Vec<Input> {
    let position = match event.physical_key {
        PhysicalKey::Code(code) => format!("{code:?}"),
        other => format!("{other:?}"),
    };
    if !event.state.is_pressed() {
        return keyboard.release(&position);
    }
    // Num Lock counts as a modifier.
    let is_on_keypad = event.location == KeyLocation::Numpad;
    let meaning = match if is_on_keypad {
        event.logical_key.clone()
    } else {
        event.key_without_modifiers()
    } {
        Key::Character(text) => text.into(),
        Key::Named(name) => format!("{name:?}"),
        _ => String::new(),
    };
    let text = event.text_with_all_modifiers().unwrap_or_default();
    keyboard.press(&position, &meaning, text, !event.repeat)
}
