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
    pub width: u32,
    pub height: u32,
    pub background: [f64; 3],
    pub title: String,
    pub tick_interval: Duration,
    pub quits_on_q: bool,
    pub is_y_down: bool,
}

impl Settings {
    pub(crate) fn read(manifest: &Manifest, memory: &Memory) -> Settings {
        let read = |(name, ty)| {
            manifest
                .variables(name)
                .find(|table| memory.ty(*table) <= ty)
                .map(|table| memory.get(table, 0))
        };
        let [x, y, width, height, red, green, blue, title, speed] = RESERVED.map(read);
        let [tick_rate, quit_on_q, y_down] = ADDED.map(read);
        let tick_rate = tick_rate.map(|rate| rate.double()).filter(|rate| *rate > 0.0);
        let int = |value: Option<Value>, default| value.map_or(default, |value| value.int());
        let side = |value| int(value, 500).clamp(1, MAX_SIDE as i32) as u32;
        Settings {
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
    fn speed_sets_the_time_between_ticks() {
        let milliseconds =
            [-5, 1, 10, 11, 88, 99, 100, 500].map(|speed| tick_interval(speed).as_millis());
        assert_eq!(milliseconds, [10_000, 10_000, 1000, 846, 22, 1, 1, 1]);
    }
}
