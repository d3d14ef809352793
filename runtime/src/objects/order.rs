//! The one order in which objects are animated and drawn.
//!
//! It rises by `drawing_order`, and among equals the object that was created or reordered last
//! comes first. So an array is visited from its last element down, and the order is kept as *runs*
//! of such neighbours: a million objects that nothing reorders are one entry.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use crate::memory::bit_set::last_in;

#[derive(Clone)]
pub struct Run {
    /// Visited from the last down to the first.
    pub objects: Range<usize>,
    drawing_order: i32,
}

#[derive(Default)]
pub struct Order {
    runs: Vec<Run>,
    /// The objects that have yet to take their place in `runs`, oldest first, perhaps repeated.
    arrivals: Vec<u32>,
    /// Empty except while settling.
    is_arriving: FixedBitSet,
    /// Neither placeholders nor destroyed objects are.
    is_in_play: FixedBitSet,
}

impl Order {
    pub fn lengthen(&mut self, object_count: usize) {
        self.is_arriving.grow(object_count);
        self.is_in_play.grow(object_count);
    }

    #[inline]
    pub fn contains(&self, object: usize) -> bool {
        self.is_in_play.contains(object)
    }

    /// Adds an object or takes it out.
    pub fn set_in_play(&mut self, object: usize, is_in_play: bool, drawing_orders: &[i32]) {
        self.is_in_play.set(object, is_in_play);
        self.reorder(object, drawing_orders);
    }

    /// Notes that an object's `drawing_order` was written.
    pub fn reorder(&mut self, object: usize, drawing_orders: &[i32]) {
        self.arrivals.push(object as u32);
        // A loop may reorder one object for ever.
        if self.arrivals.len() > 2 * drawing_orders.len() + 1024 {
            self.settle(drawing_orders);
        }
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
        let mut merged = Vec::with_capacity(self.runs.len());
        for Run { objects: Range { start, mut end }, drawing_order } in self.runs.drain(..) {
            while let Some(run) = waiting.next_if(|run| run.drawing_order <= drawing_order) {
                push(&mut merged, run);
            }
            while let Some(leaver) = last_in(&self.is_arriving, start..end) {
                push(&mut merged, Run { objects: leaver + 1..end, drawing_order });
                end = leaver;
            }
            push(&mut merged, Run { objects: start..end, drawing_order });
        }
        waiting.for_each(|run| push(&mut merged, run));
        self.runs = merged;
        for object in self.arrivals.drain(..) {
            self.is_arriving.set(object as usize, false);
        }
    }

    /// Marks the objects that are arriving, and returns those that are in play, each once and in
    /// order.
    fn mark_arrivals(&mut self, drawing_orders: &[i32]) -> Vec<Run> {
        let mut runs = Vec::new();
        for object in self.arrivals.iter().rev().map(|object| *object as usize) {
            if !self.is_arriving.put(object) && self.is_in_play.contains(object) {
                let drawing_order = drawing_orders[object];
                push(&mut runs, Run { objects: object..object + 1, drawing_order });
            }
        }
        runs.sort_by_key(|run| run.drawing_order);
        runs
    }
}

/// Appends a run, as part of the last one if it continues that.
fn push(runs: &mut Vec<Run>, run: Run) {
    match runs.last_mut() {
        _ if run.objects.is_empty() => {}
        Some(last)
            if last.drawing_order == run.drawing_order && last.objects.start == run.objects.end =>
        {
            last.objects.start = run.objects.start;
        }
        _ => runs.push(run),
    }
}

/// Every object of the runs, in order.
pub fn objects(runs: &[Run]) -> impl DoubleEndedIterator<Item = usize> {
    runs.iter().flat_map(|run| run.objects.clone().rev())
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
            (0..keys.len()).for_each(|object| order.set_in_play(object, true, &keys));
            for _ in 0..10 {
                for _ in 0..random.choice([0, 1, 5, 50, 2000]).unwrap() {
                    let object = random.usize(..keys.len());
                    keys[object] = random.i32(-2..3);
                    let is_in_play = random.u8(..8) > 0;
                    order.set_in_play(object, is_in_play, &keys);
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
        (0..4 * keys.len()).for_each(|count| order.set_in_play(count % keys.len(), true, &keys));
        assert_eq!(order.runs(&keys).len(), 1);
    }
}
