//! Which functions call which. A function is given by its index in the program.

use std::cmp::Reverse;

use petgraph::Directed;
use petgraph::algo::tarjan_scc;
use petgraph::csr::Csr;
use petgraph::visit::Dfs;

use super::{Function, Statement, visit_statements};

type Graph = Csr<(), (), Directed, usize>;

pub struct CallGraph {
    /// Has an edge from each function to each one that it calls.
    callees: Graph,
    /// Has the same edges, reversed.
    callers: Graph,
}

impl CallGraph {
    pub fn new(functions: &[Function]) -> CallGraph {
        let mut calls = Vec::new();
        for (caller, function) in functions.iter().enumerate() {
            visit_statements(&function.body, &mut |statement| {
                if let Statement::Call { function: callee, .. } = statement {
                    calls.push((caller, callee.index()));
                }
            });
        }
        CallGraph::of_calls(functions.len(), calls)
    }

    /// Takes the number of functions, and each caller with one of its callees.
    pub fn of_calls(count: usize, calls: Vec<(usize, usize)>) -> CallGraph {
        let reversed = calls.iter().map(|&(caller, callee)| (callee, caller)).collect();
        CallGraph { callees: graph(count, calls), callers: graph(count, reversed) }
    }

    /// The functions that call this one directly, each listed once.
    pub fn callers(&self, function: usize) -> &[usize] {
        self.callers.neighbors_slice(function)
    }

    /// Marks every function that a marked function calls, however indirectly.
    pub fn spread_to_callees(&self, marks: &mut [bool]) {
        spread(marks, &self.callees);
    }

    /// Raises each function's value to the greatest among the functions that it can reach.
    pub fn spread_to_callers<T: Ord + Copy>(&self, values: &mut [T]) {
        spread(values, &self.callers);
    }

    /// The functions, in groups whose members all lead to each other. Each comes after those that it calls.
    pub fn groups(&self) -> Vec<Vec<usize>> {
        tarjan_scc(&self.callees)
    }

    /// Whether the members of a group can be called while they are running.
    pub fn is_recursion(&self, group: &[usize]) -> bool {
        group.len() > 1 || self.callees.contains_edge(group[0], group[0])
    }

    /// The functions that never lead to a recursion. Each comes after all those that it calls.
    pub fn leaves_first(&self) -> Vec<usize> {
        let mut is_listed = vec![false; self.callees.node_count()];
        let mut order = Vec::new();
        // A function on a cycle always has a callee that is unlisted.
        for function in self.groups().into_iter().flatten() {
            if self.callees.neighbors_slice(function).iter().all(|callee| is_listed[*callee]) {
                is_listed[function] = true;
                order.push(function);
            }
        }
        order
    }
}

fn graph(node_count: usize, mut edges: Vec<(usize, usize)>) -> Graph {
    edges.sort_unstable();
    edges.dedup();
    let mut graph = Graph::from_sorted_edges(&edges).expect("the edges are sorted and distinct");
    while graph.node_count() < node_count {
        graph.add_node(());
    }
    graph
}

/// Carries each value along the edges. The greatest goes first, so no node is visited twice.
fn spread<T: Ord + Copy>(values: &mut [T], graph: &Graph) {
    let mut starts: Vec<_> = (0..values.len()).collect();
    starts.sort_by_key(|node| Reverse(values[*node]));
    let mut search = Dfs::empty(graph);
    for start in starts {
        search.move_to(start);
        while let Some(node) = search.next(graph) {
            values[node] = values[start];
        }
    }
}
