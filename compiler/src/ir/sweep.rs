//! Several rounds of a loop at once, one in each lane of a vector.
//!
//! A sweep does whole groups of rounds, and moves the loop's counter on past them. It works out all of
//! a group before it stores anything, so it can leave a group undone for the loop itself to take.

use gpl_abi::value::Type;

use super::{Expression, Operation, Place};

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
    /// Variables to which each lane is added, in the order of the rounds.
    pub sums: Vec<(Place, usize)>,
    /// Variables that are left with their value from the last round.
    pub finals: Vec<(Place, usize)>,
}

/// An int or a double for each lane.
#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    /// The same in every round. It has no effect.
    Steady(Expression),
    Counter,
    Load(Cell),
    Apply(Type, Operation, Vec<usize>),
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
    pub fn written_places(&self) -> impl Iterator<Item = Place> {
        self.sums.iter().chain(&self.finals).map(|(place, _)| *place).chain([self.counter])
    }
}

impl Node {
    pub fn ty(&self) -> Type {
        match self {
            Node::Steady(Expression { ty, .. })
            | Node::Load(Cell { ty, .. })
            | Node::Apply(ty, ..) => *ty,
            Node::Counter => Type::Int,
        }
    }
}
