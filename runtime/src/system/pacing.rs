//! Decides when to tick: at a fixed step by the clock, whatever the monitor does.

use std::time::{Duration, Instant};

/// After a longer stall the game goes on from where it was, and does not race to catch up.
const MAX_LAG: Duration = Duration::from_millis(250);

pub struct Pacer {
    interval: Duration,
    pub next_tick: Instant,
}

impl Pacer {
    pub fn new(interval: Duration, now: Instant) -> Pacer {
        Pacer { interval, next_tick: now + interval }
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

    #[test]
    fn a_long_stall_is_not_made_up_for() {
        assert_eq!(ticks_taken([22, 60_000, 60_022].into_iter()), 3);
    }
}
