//! The reserved variables, which configure the window once the declarations have run.

use std::time::Duration;

use gpl_abi::limits::MAX_SIDE;
use gpl_abi::manifest::Manifest;
use gpl_abi::settings::{ADDED, RESERVED};
use gpl_abi::value::Value;

use crate::memory::Memory;

#[derive(Clone, PartialEq)]
pub struct Settings {
    pub position: (i32, i32),
    /// Whether the program has chosen that.
    pub is_placed: bool,
    pub width: u32,
    pub height: u32,
    pub background: [f64; 3],
    pub title: String,
    pub tick_interval: Duration,
    pub quits_on_q: bool,
    pub is_y_down: bool,
    pub is_pixel_art: bool,
}

/// A game that is no larger than this would be hard to see at its own size.
const SMALL: (u32, u32) = (400, 300);

impl Settings {
    /// The size in the display's own pixels at which the window opens, and whether the game has been enlarged.
    /// It then fills up to three quarters of the display. One that places its window is taken to mean its size too.
    pub fn opening_size(&self, density: f64, display: Option<(u32, u32)>) -> ((u32, u32), bool) {
        let Settings { width, height, .. } = *self;
        let fitting = display
            .map_or(0, |display| (display.0 * 3 / 4 / width).min(display.1 * 3 / 4 / height));
        let is_whole =
            self.is_pixel_art || !self.is_placed && width <= SMALL.0 && height <= SMALL.1;
        let scale = if is_whole { density.floor().max(fitting.into()).max(1.0) } else { density };
        (
            [width, height].map(|side| (f64::from(side) * scale).round() as u32).into(),
            scale > density,
        )
    }
    pub(crate) fn read(manifest: &Manifest, memory: &Memory) -> Settings {
        let read = |(name, ty)| {
            manifest
                .variables(name)
                .find(|table| memory.ty(*table) <= ty)
                .map(|table| memory.get(table, 0))
        };
        let [x, y, width, height, red, green, blue, title, speed] = RESERVED.map(read);
        let [tick_rate, quit_on_q, y_down, pixel_art] = ADDED.map(read);
        let tick_rate = tick_rate.map(|rate| rate.double()).filter(|rate| *rate > 0.0);
        let int = |value: Option<Value>, default| value.map_or(default, |value| value.int());
        let side = |value| int(value, 500).clamp(1, MAX_SIDE as i32) as u32;
        Settings {
            is_placed: x.is_some() || y.is_some(),
            position: (int(x, 200), int(y, 200)),
            width: side(width),
            height: side(height),
            background: [red, green, blue].map(|value| value.map_or(1.0, |value| value.double())),
            title: title.map_or("gpl window".into(), |title| title.to_string()),
            tick_interval: tick_rate.map_or(tick_interval(int(speed, 88)), |rate| {
                Duration::from_secs_f64(1.0 / rate.clamp(0.01, 1000.0))
            }),
            quits_on_q: int(quit_on_q, 1) != 0
                && !manifest.events.keys().any(|event| event.needs_q()),
            is_y_down: int(y_down, 0) != 0,
            is_pixel_art: int(pixel_art, 0) != 0,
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
    use gpl_abi::memory::{TableId, TablePlan};
    use gpl_abi::value::Type;

    #[test]
    fn a_tick_rate_overrides_the_speed() {
        let mut tables = TablePlan::of_attributes();
        tables.push(TablePlan::new(Type::Int, Some(1)));
        let manifest = Manifest {
            tables,
            reserved: vec![("tick_rate".into(), TableId::FIRST_MEMBER)],
            ..Manifest::default()
        };
        let mut memory = Memory::new(&manifest.tables);
        let microseconds = [60, 5000, 0].map(|rate| {
            memory.set(TableId::FIRST_MEMBER, 0, Value::Int(rate));
            Settings::read(&manifest, &memory).tick_interval.as_micros()
        });
        assert_eq!(microseconds, [16_666, 1000, 22_000]);
    }

    #[test]
    fn a_small_game_opens_at_a_whole_multiple_of_its_size() {
        let manifest = Manifest { tables: TablePlan::of_attributes(), ..Manifest::default() };
        let usual = Settings::read(&manifest, &Memory::new(&manifest.tables));
        let small = Settings { width: 160, height: 120, ..usual.clone() };
        let at_125_percent = |settings: Settings| settings.opening_size(1.25, Some((1920, 1080))).0;
        assert_eq!(small.opening_size(2.0, None).0, (320, 240));
        assert_eq!(at_125_percent(Settings { is_placed: true, ..small.clone() }), (200, 150));
        assert_eq!(at_125_percent(small), (960, 720));
        assert_eq!(at_125_percent(Settings { is_pixel_art: true, ..usual.clone() }), (500, 500));
        assert_eq!(at_125_percent(usual), (625, 625));
    }

    #[test]
    fn speed_sets_the_time_between_ticks() {
        let milliseconds =
            [-5, 1, 10, 11, 88, 99, 100, 500].map(|speed| tick_interval(speed).as_millis());
        assert_eq!(milliseconds, [10_000, 10_000, 1000, 846, 22, 1, 1, 1]);
    }
}
