//! The reserved variables, which configure the window once the declarations have run.

use std::time::Duration;

use crate::limits::MAX_SIDE;
use crate::manifest::Manifest;
use crate::memory::Memory;
use crate::value::{Type, Value};

/// Their names and types, in the order that the checker reports them.
pub const RESERVED: [(&str, Type); 9] = [
    ("window_x", Type::Int),
    ("window_y", Type::Int),
    ("window_width", Type::Int),
    ("window_height", Type::Int),
    ("window_red", Type::Double),
    ("window_green", Type::Double),
    ("window_blue", Type::Double),
    ("window_title", Type::String),
    ("animation_speed", Type::Int),
];

/// The ints, if the program declares them, that receive the pointer's x and y.
pub const MOUSE_VARIABLES: [&str; 2] = ["mouse_x", "mouse_y"];

pub struct Settings {
    pub position: (i32, i32),
    pub width: u32,
    pub height: u32,
    pub background: [f64; 3],
    pub title: String,
    pub tick_interval: Duration,
}

impl Settings {
    pub(crate) fn read(manifest: &Manifest, memory: &Memory) -> Settings {
        let [x, y, width, height, red, green, blue, title, speed] =
            RESERVED.map(|(name, _)| manifest.variable(name).map(|table| memory.get(table, 0)));
        let int = |value: Option<Value>, default| value.map_or(default, |value| value.int());
        let side = |value| int(value, 500).clamp(1, MAX_SIDE as i32) as u32;
        Settings {
            position: (int(x, 200), int(y, 200)),
            width: side(width),
            height: side(height),
            background: [red, green, blue].map(|value| value.map_or(1.0, |value| value.double())),
            title: title.map_or("gpl window".into(), |title| title.to_string()),
            tick_interval: tick_interval(int(speed, 88)),
        }
    }
}

fn tick_interval(animation_speed: i32) -> Duration {
    let milliseconds = match animation_speed.clamp(1, 100) as u64 {
        slow @ ..=10 => (11 - slow) * 1000,
        speed => (103 - speed).pow(2) / 10,
    };
    // The top speed rounds down to no time at all, which would tie the game's pace to the CPU's.
    Duration::from_millis(milliseconds.max(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn speed_sets_the_time_between_ticks() {
        let milliseconds =
            [-5, 1, 10, 11, 88, 99, 100, 500].map(|speed| tick_interval(speed).as_millis());
        assert_eq!(milliseconds, [10_000, 10_000, 1000, 846, 22, 1, 1, 1]);
    }
}
