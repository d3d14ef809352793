//! Where the game's picture lies in a window of any size: as large as fits, and centred.

use std::ops::Range;

use winit::dpi::{PhysicalPosition, PhysicalSize};

pub struct Viewport {
    pub across: Axis,
    pub down: Axis,
}

/// One direction of the mapping.
pub struct Axis {
    /// The window's pixels that the picture covers.
    pub covered: Range<usize>,
    game_pixels: u32,
}

impl Viewport {
    pub fn new(window: PhysicalSize<u32>, width: u32, height: u32) -> Viewport {
        let ratio = |window: u32, game: u32| f64::from(window) / f64::from(game);
        let scale = ratio(window.width, width).min(ratio(window.height, height));
        Viewport {
            across: Axis::new(window.width, width, scale),
            down: Axis::new(window.height, height, scale),
        }
    }

    /// The pointer's x, and the game's height less its distance from the top.
    pub fn to_game(&self, pointer: PhysicalPosition<f64>) -> (i32, i32) {
        let from_top = self.down.to_game(pointer.y);
        (self.across.to_game(pointer.x), (self.down.game_pixels as i32).saturating_sub(from_top))
    }
}

impl Axis {
    fn new(window_pixels: u32, game_pixels: u32, scale: f64) -> Axis {
        let length = ((f64::from(game_pixels) * scale).round() as usize).max(1);
        let start = (window_pixels as usize).saturating_sub(length) / 2;
        Axis { covered: start..start + length, game_pixels }
    }

    /// The game's pixel under the centre of the window's pixel at this position.
    pub fn to_game(&self, position: f64) -> i32 {
        let inside = position.floor() + 0.5 - self.covered.start as f64;
        (inside * f64::from(self.game_pixels) / self.covered.len() as f64).floor() as i32
    }
}
