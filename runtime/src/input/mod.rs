//! What the player does, whether that comes from a window, a gamepad or a file.

pub(crate) mod controls;
pub mod gamepad;
pub mod keyboard;
pub mod replay;
pub mod viewport;

pub use gpl_abi::input::{AXES, Event, Key};

pub const MAX_PADS: usize = 8;

/// One thing that the player did, in a window or in an input file.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    /// If the key is down already, this is a repeat.
    Down(Key),
    Up(Key),
    /// The pointer moved to this x and y, in the window's coordinates.
    Move(i32, i32),
    /// Notches away from the player.
    Wheel(i32),
    Text(String),
    /// A position in [`AXES`], and how far it is pushed: from -1 to 1, with right and up positive.
    Axis(usize, f64),
    /// A button or an axis of the gamepad with this position. Without this it is the first pad's.
    OnPad(usize, Box<Input>),
    /// The gamepad with this position has been plugged in, or else unplugged.
    Plug(usize, bool),
    /// The window has lost the focus, and will not hear of what is let go.
    Blur,
    /// The window is closed.
    Quit,
}

impl Input {
    /// The position of the pad that it is from, or else 0, and what it is there.
    pub fn split(&self) -> (usize, &Input) {
        match self {
            Input::OnPad(pad, input) => (*pad, input),
            _ => (0, self),
        }
    }
}
