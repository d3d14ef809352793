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
