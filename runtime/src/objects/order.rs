//! The one order in which objects are animated and drawn.
//!
//! It rises by `drawing_order`, and among equals the object that was created or reordered last
//! comes first. So an array is visited from its last element down, and the order is kept as *runs*
//! of such neighbours: a million objects that nothing reorders are one entry.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use crate::memory::bit_set::last_in;

#[derive(Clone, Copy)]
pub struct Run {
    start: u32,
    end: u32,
    drawing_order: i32,
}

impl Run {
    /// They are visited from the last down to the first.
    #[inline]
    pub fn objects(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// The bit of a standing that neither a placeholder nor a destroyed object has.
const IN_PLAY: u32 = 1;

#[derive(Default)]
pub struct Order {
    runs: Vec<Run>,
    /// The objects that have yet to take their place in `runs` or to leave it, each once.
    arrivals: Vec<u32>,
    /// For each object, [`IN_PLAY`] and above that the time when it last arrived, if it is among the arrivals.
    standings: Vec<u32>,
    time: u32,
    /// These two are empty except while settling.
    is_arriving: FixedBitSet,
    merged: Vec<Run>,
}

impl Order {
    pub fn lengthen(&mut self, object_count: usize) {
        self.is_arriving.grow(object_count);
        self.standings.resize(object_count, 0);
    }

    #[inline]
    pub fn contains(&self, object: usize) -> bool {
        self.standings.get(object).is_some_and(|standing| standing & IN_PLAY != 0)
    }

    /// Adds an object or takes it out.
    #[inline(always)]
    pub fn set_in_play(&mut self, object: usize, is_in_play: bool) {
        if self.time == u32::MAX >> 1 {
            self.wind_back();
        }
        self.time += 1;
        if std::mem::replace(&mut self.standings[object], self.time << 1 | u32::from(is_in_play))
            <= IN_PLAY
        {
            self.arrivals.push(object as u32);
        }
    }

    /// Notes that an object's `drawing_order` was written.
    pub fn reorder(&mut self, object: usize) {
        self.set_in_play(object, self.contains(object));
    }

    /// Gives the arrivals the earliest times that keep their order.
    #[cold]
    fn wind_back(&mut self) {
        self.arrivals.sort_by_key(|object| self.standings[*object as usize]);
        for (time, object) in (1..).zip(&self.arrivals) {
            let standing = &mut self.standings[*object as usize];
            *standing = time << 1 | *standing & IN_PLAY;
        }
        self.time = self.arrivals.len() as u32;
    }

    pub fn runs(&mut self, drawing_orders: &[i32]) -> &[Run] {
        if !self.arrivals.is_empty() {
            self.settle(drawing_orders);
        }
        &self.runs
    }

    /// Sorts only the arrivals, and merges them into what stays.
    fn settle(&mut self, drawing_orders: &[i32]) {
        let mut waiting = self.mark_arrivals(drawing_orders).into_iter().peekable();
        for mut run in self.runs.drain(..) {
            while let Some(earlier) =
                waiting.next_if(|other| other.drawing_order <= run.drawing_order)
            {
                push(&mut self.merged, earlier);
            }
            if run.end - run.start == 1 && self.standings[run.start as usize] <= IN_PLAY {
                push(&mut self.merged, run);
                continue;
            }
            while let Some(leaver) = last_in(&self.is_arriving, run.objects()) {
                push(&mut self.merged, Run { start: leaver as u32 + 1, ..run });
                run.end = leaver as u32;
            }
            push(&mut self.merged, run);
        }
        waiting.for_each(|run| push(&mut self.merged, run));
        std::mem::swap(&mut self.runs, &mut self.merged);
        for object in self.arrivals.drain(..) {
            self.is_arriving.remove(object as usize);
            self.standings[object as usize] &= IN_PLAY;
        }
        self.time = 0;
    }

    /// Marks the objects that are arriving, and returns those that are in play, in order.
    fn mark_arrivals(&mut self, drawing_orders: &[i32]) -> Vec<Run> {
        let mut runs = Vec::new();
        self.arrivals.sort_unstable_by_key(|object| self.standings[*object as usize]);
        for &object in self.arrivals.iter().rev() {
            self.is_arriving.insert(object as usize);
            if self.standings[object as usize] & IN_PLAY != 0 {
                push(
                    &mut runs,
                    Run {
                        start: object,
                        end: object + 1,
                        drawing_order: drawing_orders[object as usize],
                    },
                );
            }
        }
        runs.sort_by_key(|run| run.drawing_order);
        runs
    }
}

/// Appends a run, as part of the last one if it continues that.
#[inline(always)]
fn push(runs: &mut Vec<Run>, run: Run) {
    match runs.last_mut() {
        _ if run.start == run.end => {}
        Some(last) if last.start == run.end && last.drawing_order == run.drawing_order => {
            last.start = run.start
        }
        _ => runs.push(run),
    }
}

/// Every object of the runs, in order.
pub fn objects(runs: &[Run]) -> impl DoubleEndedIterator<Item = usize> {
    runs.iter().flat_map(|run| run.objects().rev())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_sorting_the_newest_first() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..200 {
            let mut keys = vec![0; random.usize(1..200)];
            let mut newest_first: Vec<usize> = (0..keys.len()).rev().collect();
            let mut order = Order::default();
            order.lengthen(keys.len());
            (0..keys.len()).for_each(|object| order.set_in_play(object, true));
            for _ in 0..10 {
                for _ in 0..random.choice([0, 1, 5, 50, 2000]).unwrap() {
                    let object = random.usize(..keys.len());
                    keys[object] = random.i32(-2..3);
                    let is_in_play = random.u8(..8) > 0;
                    order.time = if random.u8(..50) == 0 { u32::MAX >> 1 } else { order.time };
                    order.set_in_play(object, is_in_play);
                    newest_first.retain(|other| *other != object);
                    newest_first.splice(0..0, is_in_play.then_some(object));
                }
                let mut expected = newest_first.clone();
                expected.sort_by_key(|object| keys[*object]);
                assert_eq!(objects(order.runs(&keys)).collect::<Vec<_>>(), expected);
            }
        }
    }

    #[test]
    fn an_array_reordered_in_a_loop_stays_one_run() {
        let keys = vec![3; 5000];
        let mut order = Order::default();
        order.lengthen(keys.len());
        (0..4 * keys.len()).for_each(|count| order.set_in_play(count % keys.len(), true));
        assert_eq!(order.runs(&keys).len(), 1);
    }
}
