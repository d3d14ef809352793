//! A game that is being played in a page: its pace, its picture and what the player does.

use gpl_runtime::game::Game;
use gpl_runtime::host::Host;
use gpl_runtime::input::gamepad::Gamepad;
use gpl_runtime::input::keyboard::Keyboard;
use gpl_runtime::input::viewport::Viewport;
use gpl_runtime::input::{Input, Key, MAX_PADS};
use gpl_runtime::native::NativeCode;
use serde::Deserialize;

use crate::host::{Page, imports};

/// After a longer stall the game goes on from where it was, and does not race to catch up.
const MAX_LAG_SECONDS: f64 = 0.25;
/// A game whose ticks are too slow for its pace still draws and takes input this often.
const MAX_CATCH_UP_SECONDS: f64 = 0.03;

/// Each is an object with one property in JSON. Places are in the display's own pixels.
#[derive(Deserialize)]
pub enum News {
    /// A key's position, its meaning, what it types, and whether it is a repeat.
    Press(String, String, String, bool),
    Release(String),
    Move(f64, f64),
    Button(String, bool),
    Wheel(i32),
    Blur(()),
    /// A pad's position, with how far each of its buttons and axes is pushed. One that has neither has gone.
    Pad(usize, Vec<f64>, Vec<f64>),
}

pub struct Session {
    pub game: Game<'static, NativeCode>,
    keyboard: Keyboard,
    pads: [Option<Gamepad>; MAX_PADS],
    page_size: (u32, u32),
    /// The ticks that are due and have not been played. It can be a little below 0.
    owed: f64,
    /// The fingerprint of the picture that is shown, and its pixels as a canvas takes them.
    shown: Option<u64>,
    pixels: Vec<u32>,
}

impl Session {
    pub fn new(game: Game<'static, NativeCode>) -> Session {
        let title = &game.settings.title;
        imports::set_title(title.as_ptr(), title.len());
        let (keyboard, pads, page_size, owed, shown, pixels) = Default::default();
        Session { game, keyboard, pads, page_size, owed, shown, pixels }
    }

    fn viewport(&self) -> Viewport {
        let settings = &self.game.settings;
        Viewport::new(self.page_size, (settings.width, settings.height), settings.is_pixel_art)
    }

    pub fn frame(&mut self, milliseconds: f64, page_size: (u32, u32)) {
        let start = Page.now();
        for _ in 0..self.take_ticks(milliseconds / 1000.0) {
            if !self.game.is_over() && (Page.now() - start).as_secs_f64() < MAX_CATCH_UP_SECONDS {
                self.game.tick();
            }
        }
        if std::mem::replace(&mut self.page_size, page_size) != page_size {
            let Viewport { across, down } = self.viewport();
            let (left, top) = (across.covered.start, down.covered.start);
            imports::place(left, top, across.covered.len(), down.covered.len());
        }
        imports::wish(self.game.wants_fullscreen(), self.game.hides_pointer());
        let fingerprint = Some(self.game.fingerprint());
        if std::mem::replace(&mut self.shown, fingerprint) != fingerprint {
            let canvas = self.game.draw();
            self.pixels.clear();
            self.pixels
                .extend(canvas.pixels.iter().map(|pixel| pixel.swap_bytes() >> 8 | 0xff << 24));
            imports::show(self.pixels.as_ptr(), canvas.width, canvas.height);
        }
    }

    /// A frame gets the ticks that its own length suggests, until the game is well ahead or behind. So a display
    /// of about the tick rate gets one in each frame, however their times waver.
    fn take_ticks(&mut self, seconds: f64) -> u32 {
        let own = seconds.min(MAX_LAG_SECONDS) / self.game.settings.tick_interval.as_secs_f64();
        self.owed += own;
        let ticks =
            if (self.owed - own.round()).abs() < 0.75 { own } else { self.owed }.round().max(0.0);
        self.owed -= ticks;
        ticks as u32
    }

    pub fn hear(&mut self, news: News) {
        let inputs = match news {
            News::Press(position, meaning, text, is_repeat) => {
                self.keyboard.press(&position, &meaning, &text, !is_repeat)
            }
            News::Release(position) => self.keyboard.release(&position),
            News::Move(x, y) => {
                let (x, y) = self.viewport().to_game((x, y), self.game.settings.is_y_down);
                vec![Input::Move(x, y)]
            }
            News::Button(name, is_down) => Vec::from_iter(Key::called(&name).map(if is_down {
                Input::Down
            } else {
                Input::Up
            })),
            News::Wheel(notches) => vec![Input::Wheel(notches)],
            News::Blur(()) => {
                self.keyboard = Keyboard::default();
                vec![Input::Blur]
            }
            News::Pad(position, buttons, axes) => self.follow_pad(position, &buttons, &axes),
        };
        inputs.into_iter().for_each(|input| self.game.hear(input));
    }

    fn follow_pad(&mut self, position: usize, buttons: &[f64], axes: &[f64]) -> Vec<Input> {
        let Some(pad) = self.pads.get_mut(position) else { return Vec::new() };
        if buttons.is_empty() && axes.is_empty() {
            return Vec::from_iter(pad.take().map(|_| Input::Plug(position, false)));
        }
        let mut inputs = Vec::from_iter(pad.is_none().then_some(Input::Plug(position, true)));
        let pad = pad.get_or_insert_with(|| Gamepad::standard(position));
        for (code, share) in (0..).zip(buttons) {
            inputs.extend(pad.button(code, *share > 0.5));
        }
        for (code, place) in (0..4).zip(axes).chain((0..).zip(buttons).skip(6).take(2)) {
            inputs.extend(pad.axis(code, (place * 32767.0) as i32));
        }
        inputs
    }
}
