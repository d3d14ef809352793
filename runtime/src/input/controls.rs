//! The state of the keyboard, mouse and gamepads, as scripts ask for it.

use super::{AXES, Event, Input, Key, MAX_PADS};

/// Each has a bit for each gamepad. The keyboard and the mouse have the first pad's.
#[derive(Clone, Copy, Default)]
pub struct KeyState {
    pub is_down: u8,
    /// Since the last tick, so that a tap between two ticks is not lost.
    pub was_pressed: u8,
    pub was_released: u8,
}

/// What has been pressed, typed and scrolled.
#[derive(Default)]
pub struct Gathered {
    pub text: String,
    pub wheel: i32,
    pub last_key: Option<Key>,
}

pub struct Controls {
    keys: [KeyState; 256],
    pub pointer: (i32, i32),
    axes: [[f64; AXES.len()]; MAX_PADS],
    pub is_plugged: [bool; MAX_PADS],
    /// The position of the pad whose button last went down or up.
    pub last_pad: Option<usize>,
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
            axes: Default::default(),
            is_plugged: [false; MAX_PADS],
            last_pad: None,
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
        let (pad, input) = input.split();
        if matches!(input, Input::Down(key) | Input::Up(key) if key.is_pad_button()) {
            (self.is_plugged[pad], self.last_pad) = (true, Some(pad));
        }
        match *input {
            Input::Down(key) => self.press(key, 1 << pad),
            Input::Up(key) => self.release(key, 1 << pad).into_iter().collect(),
            Input::Blur => {
                self.axes = Default::default();
                Key::all().filter_map(|key| self.release(key, u8::MAX)).collect()
            }
            Input::Plug(pad, is_plugged) => {
                (self.is_plugged[pad], self.axes[pad]) = (is_plugged, Default::default());
                self.last_pad = (!is_plugged).then_some(pad).or(self.last_pad);
                let buttons = Key::all().filter(|key| key.is_pad_button());
                buttons.filter_map(|button| self.release(button, 1 << pad)).collect()
            }
            Input::Move(x, y) => {
                self.pointer = (x, y);
                let is_dragging = Key::all()
                    .any(|key| self.keys[key.code()].is_down != 0 && key.is_mouse_button());
                vec![if is_dragging { Event::MouseDrag } else { Event::MouseMove }]
            }
            Input::Wheel(wheel) => {
                self.gather(Gathered { wheel, ..Gathered::default() });
                vec![Event::MouseWheel]
            }
            Input::Text(ref text) => {
                self.gather(Gathered { text: text.clone(), ..Gathered::default() });
                vec![Event::TextTyped]
            }
            Input::Axis(axis, position) => {
                (self.is_plugged[pad], self.axes[pad][axis]) = (true, position);
                Vec::new()
            }
            Input::Quit | Input::OnPad(..) => Vec::new(),
        }
    }

    fn press(&mut self, key: Key, pad: u8) -> Vec<Event> {
        let state = &mut self.keys[key.code()];
        if state.is_down & pad != 0 {
            return vec![Event::Key(key)];
        }
        state.is_down |= pad;
        state.was_pressed |= pad;
        // A letter comes with its position, and is the one that the player would name.
        self.gather(Gathered {
            last_key: Some(key).filter(|key| !key.is_position()),
            ..Gathered::default()
        });
        vec![Event::Down(key), Event::Key(key)]
    }

    fn release(&mut self, key: Key, pads: u8) -> Option<Event> {
        let state = &mut self.keys[key.code()];
        let released = state.is_down & pads;
        state.was_released |= released;
        state.is_down &= !pads;
        (released != 0).then_some(Event::Up(key))
    }

    fn gather(&mut self, new: Gathered) {
        let all = &mut self.since_last_tick;
        all.text += &new.text;
        all.wheel = all.wheel.saturating_add(new.wheel);
        all.last_key = new.last_key.or(all.last_key);
        self.in_event = Some(new);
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

    /// How far an axis is pushed on whichever of some pads has it furthest.
    pub fn axis(&self, axis: usize, pads: u8) -> f64 {
        let chosen = self.axes.iter().enumerate().filter(|(pad, _)| pads >> pad & 1 != 0);
        let positions = chosen.filter_map(|(_, axes)| axes.get(axis).copied());
        positions
            .fold(0.0, |furthest, own| if own.abs() > f64::abs(furthest) { own } else { furthest })
    }

    pub fn gathered(&self) -> &Gathered {
        self.in_event.as_ref().unwrap_or(&self.since_last_tick)
    }
}
