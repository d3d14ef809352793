//! Where the game's picture lies in a window of any size: as large as fits, and centred.

use std::ops::Range;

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
    /// Each size is a width and a height. Pixel art is magnified only by whole numbers.
    pub fn new(window: (u32, u32), (width, height): (u32, u32), is_pixel_art: bool) -> Viewport {
        let ratio = |window: u32, game: u32| f64::from(window) / f64::from(game);
        let scale = ratio(window.0, width).min(ratio(window.1, height));
        let scale = if is_pixel_art && scale >= 1.0 { scale.floor() } else { scale };
        Viewport {
            across: Axis::new(window.0, width, scale),
            down: Axis::new(window.1, height, scale),
        }
    }

    /// Unless y counts down, it is the game's height less the pointer's distance from the top.
    pub fn to_game(&self, (x, y): (f64, f64), is_y_down: bool) -> (i32, i32) {
        let from_top = self.down.to_game(y);
        (
            self.across.to_game(x),
            if is_y_down {
                from_top
            } else {
                (self.down.game_pixels as i32).saturating_sub(from_top)
            },
        )
    }
}

impl Axis {
    fn new(window_pixels: u32, game_pixels: u32, scale: f64) -> Axis {
        let length = ((f64::from(game_pixels) * scale).round() as usize).max(1);
        let start = (window_pixels as usize).saturating_sub(length) / 2;
        Axis { covered: start..start + length, game_pixels }
    }

    /// The first of the game's pixels under a covered one of the window, and how many 256ths of that one
    /// lie over the next.
    pub(crate) fn mix_at(&self, position: usize) -> (u32, u32) {
        let (count, length) = (self.game_pixels as usize, self.covered.len());
        // In these units a pixel of the window is `count` wide, and one of the game `length`.
        let start = (position - self.covered.start) * count;
        let beyond = (start % length + count).saturating_sub(length);
        ((start / length) as u32, (beyond * 256 / count) as u32)
    }

    /// The game's pixel under the centre of the window's pixel at this position.
    pub fn to_game(&self, position: f64) -> i32 {
        let inside = position.floor() + 0.5 - self.covered.start as f64;
        (inside * f64::from(self.game_pixels) / self.covered.len() as f64).floor() as i32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_of_the_games_size_only_turns_y_over() {
        let viewport = Viewport::new((200, 100), (200, 100), false);
        assert_eq!(
            [(0.0, 0.0), (199.9, 99.0)].map(|at| viewport.to_game(at, false)),
            [(0, 100), (199, 1)]
        );
    }

    #[test]
    fn a_wider_window_centres_the_picture() {
        let viewport = Viewport::new((600, 200), (200, 100), false);
        assert_eq!((&viewport.across.covered, &viewport.down.covered), (&(100..500), &(0..200)));
        assert_eq!(
            [(100.0, 1.0), (301.0, 50.0), (90.0, 0.0)].map(|at| viewport.to_game(at, false)),
            [(0, 100), (100, 75), (-5, 100)]
        );
    }

    #[test]
    fn every_covered_pixel_shows_one_of_the_games() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..500 {
            let [window, game] = [(); 2].map(|()| (random.u32(1..900), random.u32(1..900)));
            let Viewport { across, down } = Viewport::new(window, game, random.bool());
            for (axis, window_pixels) in [(across, window.0), (down, window.1)] {
                assert!(axis.covered.end <= window_pixels as usize);
                let shown = 0..axis.game_pixels as i32;
                assert!(
                    axis.covered.clone().all(|pixel| shown.contains(&axis.to_game(pixel as f64)))
                );
            }
        }
    }
}
