//! Lets a sweep go through a list of references, as far as their objects are neighbours.
//!
//! Objects that are spawned one after another are. A sweep supposes so from the element where it starts,
//! and stops at the first group for which that is wrong. Each member is then a plain run of elements.

use gpl_abi::attribute::Attribute;
use gpl_abi::value::Type;

use super::round::{Outcome, Round};
use super::values::{Formula, Linear, cell};
use crate::ir::sweep::{Half, Node};
use crate::ir::{Comparison, Expression, Operation};

impl Round<'_> {
    /// The references at an index that moves.
    pub fn neighbours(&mut self, list: Expression, index: Linear) -> Outcome<Formula> {
        let position = self.at_start(&index);
        self.guards.require(Expression::new(
            Type::Int,
            Operation::Within,
            [position.clone(), Expression::length(list.clone())],
        ));
        let first = Expression::new(
            Type::Int,
            Operation::Referent,
            [Expression::element(Type::Reference, list.clone(), position)],
        );
        let base =
            first.combine(Operation::Subtract, Expression::load(self.count.counter, Type::Int));
        let objects = Linear { base: Some(base), offset: 0, moves: true };
        let generations = Expression::from(Attribute::Generation.column());
        self.guards.check(objects.clone(), Expression::length(generations.clone()));

        let expected = [
            (Half::Object, Formula::Linear(objects.clone())),
            (Half::Generation, self.element(Type::Int, generations, objects.clone())?),
        ];
        for (half, formula) in expected {
            let actual =
                self.node(Node::Half(cell(Type::Reference, list.clone(), index.clone()), half));
            self.stop_unless_equal(actual, formula);
        }
        self.living.push(objects.clone());
        Ok(Formula::References(objects))
    }

    /// Supposes that all the objects have the methods of the first, so that a call has one body.
    pub fn same_methods(&mut self, rows: usize, objects: &Linear) -> Formula {
        let row =
            Formula::steady(Expression::attribute(Attribute::Methods, self.at_start(objects)));
        self.stop_unless_equal(rows, row.clone());
        row
    }

    /// An index in the round where the sweep starts, which is when all steady values are worked out.
    fn at_start(&self, index: &Linear) -> Expression {
        index
            .without_counter()
            .combine(Operation::Add, Expression::load(self.count.counter, Type::Int))
    }

    fn stop_unless_equal(&mut self, actual: usize, expected: Formula) {
        let expected = self.node_of(expected);
        let is_equal =
            self.apply(Type::Int, Operation::Compare(Comparison::Equal), [actual, expected]);
        self.stop_unless(is_equal);
    }
}
