//! Decides when to tick and when to draw. Ticks come at a fixed step by the clock, whatever the monitor does.

use std::time::{Duration, Instant};

/// After a longer stall the game goes on from where it was, and does not race to catch up.
const MAX_LAG: Duration = Duration::from_millis(250);

/// A game that ticks faster than this is not drawn after every tick.
const MIN_FRAME_INTERVAL: Duration = Duration::from_millis(6);

/// The time between ticks on a display that refreshes so many times in 1000 seconds. If a tick is within
/// a hundredth of a whole number of frames, it takes just those. Otherwise one would be skipped or shown
/// twice every few seconds.
pub fn interval_on(display_rate: Option<u32>, wanted: Duration) -> Duration {
    let Some(rate @ 1..) = display_rate else { return wanted };
    let frame = Duration::from_secs(1000) / rate;
    let whole = frame.mul_f64(wanted.div_duration_f64(frame).round());
    if whole.abs_diff(wanted) <= wanted / 100 { whole } else { wanted }
}

/// What has happened since the last frame.
#[derive(Clone, Copy, PartialEq)]
enum Change {
    Nothing,
    Input,
    Tick,
}

pub struct Pacer {
    interval: Duration,
    next_tick: Instant,
    change: Change,
    /// The earliest times for a frame that shows a tick, and for one that shows only input.
    next_tick_frame: Instant,
    next_input_frame: Instant,
}

impl Pacer {
    pub fn new(interval: Duration, now: Instant) -> Pacer {
        Pacer {
            interval,
            next_tick: now + interval,
            change: Change::Tick,
            next_tick_frame: now,
            next_input_frame: now,
        }
    }

    /// Notes that the picture may have changed between two ticks.
    pub fn note_input(&mut self) {
        if self.change == Change::Nothing {
            self.change = Change::Input;
        }
    }

    /// Whether a frame is due. If so it counts as drawn.
    pub fn take_frame(&mut self, now: Instant) -> bool {
        let is_due = self.next_frame(now).is_some_and(|time| time <= now);
        if is_due {
            self.next_input_frame = now + MIN_FRAME_INTERVAL;
            if std::mem::replace(&mut self.change, Change::Nothing) == Change::Tick {
                self.next_tick_frame = self.next_input_frame;
            }
        }
        is_due
    }

    /// Input gets a frame of its own only if that cannot hold up the next tick's.
    fn next_frame(&self, now: Instant) -> Option<Instant> {
        match self.change {
            Change::Nothing => None,
            Change::Input => Some(self.next_input_frame.max(now))
                .filter(|time| *time + MIN_FRAME_INTERVAL <= self.next_tick),
            Change::Tick => Some(self.next_tick_frame),
        }
    }

    /// When the next tick or frame is due.
    pub fn next_waking(&self, now: Instant) -> Instant {
        self.next_frame(now).map_or(self.next_tick, |frame| frame.min(self.next_tick))
    }

    /// Whether a tick is due. If so it counts as taken.
    pub fn take_tick(&mut self, now: Instant) -> bool {
        if now < self.next_tick {
            return false;
        }
        if now - self.next_tick > MAX_LAG {
            self.next_tick = now;
        }
        self.next_tick += self.interval;
        self.change = Change::Tick;
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ticks of 22 ms that are taken when the clock is read at these milliseconds.
    fn ticks_taken(wakings: impl Iterator<Item = u64>) -> usize {
        let start = Instant::now();
        let mut pacer = Pacer::new(Duration::from_millis(22), start);
        let mut take_all = |now| std::iter::from_fn(|| pacer.take_tick(now).then_some(())).count();
        wakings.map(|time| take_all(start + Duration::from_millis(time))).sum()
    }

    #[test]
    fn the_pace_does_not_depend_on_the_refresh_rate() {
        for frame_time in [4, 10, 20, 50, 100] {
            assert_eq!(ticks_taken((0..=2200).step_by(frame_time)), 100);
        }
    }

    /// The milliseconds of the frames in a game that has input in each of them.
    fn frames_drawn(interval: u64, until: u64) -> Vec<u64> {
        let start = Instant::now();
        let mut pacer = Pacer::new(Duration::from_millis(interval), start);
        let is_drawn = |time: &u64| {
            let now = start + Duration::from_millis(*time);
            pacer.note_input();
            pacer.take_tick(now);
            pacer.take_frame(now)
        };
        (0..=until).filter(is_drawn).collect()
    }

    #[test]
    fn input_never_holds_up_the_frame_of_a_tick() {
        assert_eq!(frames_drawn(16, 48), [0, 6, 16, 22, 32, 38, 48]);
        assert_eq!(frames_drawn(25, 25), [0, 6, 12, 18, 25]);
        assert_eq!(frames_drawn(1, 20), [0, 6, 12, 18]);
    }

    #[test]
    fn a_display_of_nearly_the_tick_rate_is_followed() {
        let rates = [Some(59_940), Some(119_880), Some(75_000), Some(0), None];
        let intervals =
            rates.map(|rate| interval_on(rate, Duration::from_secs(1) / 60).as_micros());
        assert_eq!(intervals, [16_683, 16_683, 16_666, 16_666, 16_666]);
    }

    #[test]
    fn a_long_stall_is_not_made_up_for() {
        assert_eq!(ticks_taken([22, 60_000, 60_022].into_iter()), 3);
    }
}
