//! The state of the keyboard, mouse and gamepad, as scripts ask for it.

use super::{AXES, Event, Input, Key};

#[derive(Clone, Copy, Default)]
pub struct KeyState {
    pub is_down: bool,
    /// Since the last tick, so that a tap between two ticks is not lost.
    pub was_pressed: bool,
    pub was_released: bool,
}

/// What has been typed and scrolled.
#[derive(Default)]
pub struct Gathered {
    pub text: String,
    pub wheel: i32,
}

pub struct Controls {
    keys: [KeyState; 256],
    pub pointer: (i32, i32),
    pub axes: [f64; AXES.len()],
    since_last_tick: Gathered,
    /// While an event is handled, what that one brought.
    in_event: Option<Gathered>,
    has_news: bool,
}

impl Default for Controls {
    fn default() -> Controls {
        Controls {
            keys: [KeyState::default(); 256],
            pointer: (0, 0),
            axes: [0.0; AXES.len()],
            since_last_tick: Gathered::default(),
            in_event: None,
            has_news: false,
        }
    }
}

impl Controls {
    /// Takes note of an input, and returns the events that it causes.
    pub fn apply(&mut self, input: &Input) -> Vec<Event> {
        self.has_news = true;
        self.in_event = Some(Gathered::default());
        match *input {
            Input::Down(key) => {
                let state = &mut self.keys[key.code()];
                let is_new = !std::mem::replace(&mut state.is_down, true);
                state.was_pressed |= is_new;
                is_new.then_some(Event::Down(key)).into_iter().chain([Event::Key(key)]).collect()
            }
            Input::Up(key) => self.release(key).into_iter().collect(),
            Input::Blur => {
                self.axes = Default::default();
                Key::all().filter_map(|key| self.release(key)).collect()
            }
            Input::Move(x, y) => {
                self.pointer = (x, y);
                let is_dragging =
                    Key::all().any(|key| self.keys[key.code()].is_down && key.is_mouse_button());
                vec![if is_dragging { Event::MouseDrag } else { Event::MouseMove }]
            }
            Input::Wheel(notches) => {
                self.gather(Gathered { wheel: notches, text: String::new() }, Event::MouseWheel)
            }
            Input::Text(ref text) => {
                self.gather(Gathered { wheel: 0, text: text.clone() }, Event::TextTyped)
            }
            Input::Quit => Vec::new(),
            Input::Axis(axis, position) => {
                self.axes[axis] = position;
                Vec::new()
            }
        }
    }

    fn release(&mut self, key: Key) -> Option<Event> {
        let state = &mut self.keys[key.code()];
        state.was_released |= state.is_down;
        std::mem::take(&mut state.is_down).then_some(Event::Up(key))
    }

    fn gather(&mut self, new: Gathered, event: Event) -> Vec<Event> {
        self.since_last_tick.text += &new.text;
        self.since_last_tick.wheel = self.since_last_tick.wheel.saturating_add(new.wheel);
        self.in_event = Some(new);
        vec![event]
    }

    pub fn end_event(&mut self) {
        self.in_event = None;
    }

    #[inline]
    pub fn end_tick(&mut self) {
        if std::mem::take(&mut self.has_news) {
            self.keys.iter_mut().for_each(|state| {
                *state = KeyState { is_down: state.is_down, ..KeyState::default() }
            });
            self.since_last_tick = Gathered::default();
        }
    }

    /// A number that is no key's is never down.
    pub fn key(&self, code: usize) -> KeyState {
        self.keys.get(code).copied().unwrap_or_default()
    }

    pub fn gathered(&self) -> &Gathered {
        self.in_event.as_ref().unwrap_or(&self.since_last_tick)
    }
}
