//! Which blocks call which. Blocks are given by their index here.

use super::{Function, Statement, visit_statements};

pub struct CallGraph {
    callees: Vec<Vec<usize>>,
    callers: Vec<Vec<usize>>,
}

impl CallGraph {
    pub fn new(blocks: &[Function]) -> CallGraph {
        let mut graph =
            CallGraph { callees: vec![vec![]; blocks.len()], callers: vec![vec![]; blocks.len()] };
        for (caller, block) in blocks.iter().enumerate() {
            visit_statements(&block.body, &mut |statement| {
                if let Statement::Call { function, .. } = statement {
                    graph.callees[caller].push(function.index());
                    graph.callers[function.index()].push(caller);
                }
            });
        }
        graph
    }

    /// Once for each call.
    pub fn callers(&self, block: usize) -> &[usize] {
        &self.callers[block]
    }

    /// Marks all that the marked blocks call, however indirectly.
    pub fn spread_to_callees(&self, marks: &mut [bool]) {
        spread(marks, &self.callees);
    }

    /// Raises each block's value to the greatest among the blocks that it reaches.
    pub fn spread_to_callers<T: Ord + Copy>(&self, values: &mut [T]) {
        spread(values, &self.callers);
    }

    /// The blocks that never lead to a recursion, each after all that it calls.
    pub fn leaves_first(&self) -> Vec<usize> {
        let mut waiting_for: Vec<_> = self.callees.iter().map(Vec::len).collect();
        let mut order: Vec<_> =
            (0..waiting_for.len()).filter(|block| waiting_for[*block] == 0).collect();
        let mut done = 0;
        while let Some(&block) = order.get(done) {
            done += 1;
            for &caller in &self.callers[block] {
                waiting_for[caller] -= 1;
                order.extend((waiting_for[caller] == 0).then_some(caller));
            }
        }
        order
    }
}

/// The greatest values go first, so that no block is raised twice.
fn spread<T: Ord + Copy>(values: &mut [T], edges: &[Vec<usize>]) {
    let mut pending: Vec<_> = (0..values.len()).collect();
    pending.sort_by_key(|block| values[*block]);
    while let Some(block) = pending.pop() {
        for &next in &edges[block] {
            if values[next] < values[block] {
                values[next] = values[block];
                pending.push(next);
            }
        }
    }
}
