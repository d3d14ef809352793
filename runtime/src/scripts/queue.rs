//! Whose turn it is. A script that sleeps is filed under the tick that wakes it, and is not looked
//! at until then.

use std::collections::VecDeque;

use gpl_abi::limits::MAX_SCRIPTS;
use rustc_hash::FxHashMap;

/// Names one script for good, although its slot is reused. Tickets sort in the order of starting.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ticket(u64);

impl Ticket {
    pub const MAX_SERIAL: u64 = u64::MAX / MAX_SCRIPTS as u64 / 2;

    /// `serial` counts the scripts ever started, from 1.
    pub fn new(serial: u64, slot: usize) -> Ticket {
        Ticket(serial * MAX_SCRIPTS as u64 + slot as u64)
    }

    pub fn serial(self) -> u64 {
        self.0 / MAX_SCRIPTS as u64
    }

    pub fn slot(self) -> usize {
        (self.0 % MAX_SCRIPTS as u64) as usize
    }

    /// The int by which a program knows the script. It is never 0.
    pub fn handle(self) -> i32 {
        (self.serial().wrapping_sub(1) % i32::MAX as u64) as i32 + 1
    }
}

/// The ticket of a script that has been stopped stays until its turn, or until a purge.
#[derive(Default)]
pub struct Queue {
    /// The scripts that have not had a turn yet.
    pub fresh: VecDeque<Ticket>,
    next_tick: Vec<Ticket>,
    later: FxHashMap<u64, Vec<Ticket>>,
}

impl Queue {
    #[inline]
    pub fn sleep(&mut self, ticket: Ticket, now: u64, ticks: i32) {
        match ticks {
            1 => self.next_tick.push(ticket),
            _ => self.later.entry(now + ticks as u64).or_default().push(ticket),
        }
    }

    /// Makes `due` those that wake in this tick, in order.
    pub fn wake(&mut self, tick: u64, due: &mut Vec<Ticket>) {
        due.clear();
        std::mem::swap(due, &mut self.next_tick);
        if let Some(sleepers) = self.later.remove(&tick) {
            due.extend(sleepers);
            // They are a few sorted runs, which this sort only merges.
            due.sort();
        }
    }

    /// Returns the scripts that sleep beyond the next tick, or did, each with the tick that wakes
    /// it.
    pub fn long_sleepers(&self) -> impl Iterator<Item = (Ticket, u64)> {
        self.later
            .iter()
            .flat_map(|(tick, sleepers)| sleepers.iter().map(|ticket| (*ticket, *tick)))
    }

    pub fn purge(&mut self, is_alive: impl Fn(&Ticket) -> bool) {
        self.fresh.retain(&is_alive);
        self.next_tick.retain(&is_alive);
        self.later.retain(|_, sleepers| {
            sleepers.retain(&is_alive);
            !sleepers.is_empty()
        });
    }
}
