//! Several rounds of a loop at once, one in each lane of a vector.
//!
//! A sweep does whole groups of rounds, and moves the loop's counter on past them. It works out all of
//! a group before it stores anything, so it can leave a group undone for the loop itself to take.

use gpl_abi::value::{Type, Value};

use super::{Destination, Expression, Operation, Place};

#[derive(Clone, Debug, PartialEq)]
pub struct Sweep {
    pub counter: Place,
    /// 1 or -1.
    pub stride: i32,
    pub lanes: i32,
    /// How many rounds the loop has left, which is at least one group.
    pub rounds: Expression,
    /// Each comes after those that it uses, and is named by its position.
    pub nodes: Vec<Node>,
    /// If this holds in any lane, the sweep stops before that group.
    pub stop: Option<usize>,
    pub stores: Vec<(Cell, usize)>,
    /// Variables, or elements that are the same in every round, to which each lane is added, in the order of the rounds.
    pub sums: Vec<(Destination, usize)>,
    /// For some of the nodes that are summed, one that says which lanes add anything.
    pub sum_conditions: Vec<(usize, usize)>,
    /// Variables that are left with their value from the last round.
    pub finals: Vec<(Destination, usize)>,
}

/// An int or a double for each lane.
#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    /// The same in every round. It has no effect.
    Steady(Expression),
    Counter,
    Load(Cell),
    /// One of the two ints in a cell that holds references.
    Half(Cell, Half),
    Apply(Type, Operation, Vec<usize>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Half {
    Object,
    Generation,
}

/// The element at `base + counter + offset`.
#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub ty: Type,
    /// The table's number.
    pub table: Expression,
    pub base: Expression,
    pub offset: i32,
}

impl Sweep {
    /// How a node goes into a sum: either it is added, or the node whose opposite it is, is subtracted.
    pub fn term(&self, node: usize) -> (Operation, usize) {
        match &self.nodes[node] {
            Node::Apply(ty, Operation::Subtract, operands)
                if self.nodes[operands[0]] == Node::Steady(nothing(*ty)) =>
            {
                (Operation::Subtract, operands[1])
            }
            _ => (Operation::Add, node),
        }
    }

    /// What it writes, apart from its cells.
    pub fn targets(&self) -> impl Iterator<Item = Destination> {
        self.sums
            .iter()
            .chain(&self.finals)
            .map(|(target, _)| target.clone())
            .chain([self.counter.into()])
    }
}

/// The number that changes no sum. For doubles that is -0, since adding 0 would change a -0.
pub fn nothing(ty: Type) -> Expression {
    Expression::constant(if ty == Type::Double { Value::Double(-0.0) } else { Value::Int(0) })
}

impl Node {
    pub fn ty(&self) -> Type {
        match self {
            Node::Steady(Expression { ty, .. })
            | Node::Load(Cell { ty, .. })
            | Node::Apply(ty, ..) => *ty,
            Node::Counter | Node::Half(..) => Type::Int,
        }
    }
}
