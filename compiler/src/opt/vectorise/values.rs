//! What an expression gives in each lane.

use gpl_abi::attribute::Attribute;
use gpl_abi::builtins::{Builtin, Effect};
use gpl_abi::collision::Reach;
use gpl_abi::value::Type;

use super::round::{Key, Obstacle, Outcome, Round};
use crate::ir::sweep::{self, Cell, Node};
use crate::ir::{self, Destination, Expression, Operation, Place, Statement};

/// A variable's formula is copied to each of its uses, so a larger one is made a node.
const MAX_STEADY_SIZE: usize = 100;

#[derive(Clone, PartialEq)]
pub enum Formula {
    /// An int that can be an index.
    Linear(Linear),
    /// Something else that is the same in every round.
    Steady(Expression),
    /// References to these objects, which exist.
    References(Linear),
    /// A node.
    Wide(usize),
}

/// `base + offset`, plus the counter if it `moves`.
#[derive(Clone, Default, PartialEq)]
pub struct Linear {
    pub base: Option<Expression>,
    pub offset: i32,
    pub moves: bool,
}

impl Linear {
    pub fn without_counter(&self) -> Expression {
        match self.base.clone() {
            Some(base) if self.offset == 0 => base,
            Some(base) => base.plus(self.offset),
            None => Expression::int(self.offset),
        }
    }

    fn add(self, other: Linear, is_subtracted: bool) -> Option<Linear> {
        let (operation, sign) =
            if is_subtracted { (Operation::Subtract, -1) } else { (Operation::Add, 1) };
        let base = match (self.base, other.base) {
            (own, None) => own,
            (None, other) if !is_subtracted => other,
            (own, Some(other)) => Some(own.unwrap_or(Expression::int(0)).combine(operation, other)),
        };
        let offset = self.offset.wrapping_add(other.offset.wrapping_mul(sign));
        (!other.moves || !self.moves && !is_subtracted).then_some(Linear {
            base,
            offset,
            moves: self.moves || other.moves,
        })
    }
}

impl Formula {
    pub fn steady(value: Expression) -> Formula {
        match value.as_int() {
            Some(offset) => Formula::Linear(Linear { offset, ..Linear::default() }),
            None if value.ty == Type::Int => {
                Formula::Linear(Linear { base: Some(value), ..Linear::default() })
            }
            None => Formula::Steady(value),
        }
    }

    pub fn is_reference(&self) -> bool {
        matches!(
            self,
            Formula::References(_) | Formula::Steady(Expression { ty: Type::Reference, .. })
        )
    }

    fn as_steady(&self) -> Option<Expression> {
        match self {
            Formula::Linear(linear) if !linear.moves => Some(linear.without_counter()),
            Formula::Steady(value) => Some(value.clone()),
            _ => None,
        }
    }
}

impl Round<'_> {
    pub fn refuse<T>(&self) -> Outcome<T> {
        Err(Obstacle::In(self.branch))
    }

    pub fn node(&mut self, node: Node) -> usize {
        self.nodes.iter().position(|known| *known == node).unwrap_or_else(|| {
            self.nodes.push(node);
            self.nodes.len() - 1
        })
    }

    pub fn apply(
        &mut self,
        ty: Type,
        operation: Operation,
        operands: impl Into<Vec<usize>>,
    ) -> usize {
        self.node(Node::Apply(ty, operation, operands.into()))
    }

    pub fn node_of(&mut self, formula: Formula) -> usize {
        match formula {
            Formula::Wide(node) => node,
            Formula::References(_) => unreachable!("a reference is never in a lane"),
            Formula::Steady(value) => self.node(Node::Steady(value)),
            Formula::Linear(linear) => {
                let steady = self.node(Node::Steady(linear.without_counter()));
                let counter = linear.moves.then(|| self.node(Node::Counter));
                counter.map_or(steady, |counter| {
                    self.apply(Type::Int, Operation::Add, [counter, steady])
                })
            }
        }
    }

    pub fn select(&mut self, condition: usize, one: Formula, other: Formula) -> Formula {
        let one = self.node_of(one);
        let other = self.node_of(other);
        let ty = self.nodes[one].ty();
        Formula::Wide(match self.nodes[one].clone() {
            // Adding either something or 0 is cheaper than choosing between two sums.
            Node::Apply(Type::Int, operation @ (Operation::Add | Operation::Subtract), terms)
                if terms[0] == other =>
            {
                let zero = self.node(Node::Steady(Expression::int(0)));
                let change = self.apply(ty, Operation::Select, [condition, terms[1], zero]);
                self.apply(ty, operation, [other, change])
            }
            Node::Apply(Type::Int, Operation::Negate, operand) if operand[0] == other => {
                let [zero, all_bits] =
                    [0, -1].map(|bits| self.node(Node::Steady(Expression::int(bits))));
                let mask = self.apply(ty, Operation::Select, [condition, all_bits, zero]);
                let flipped = self.apply(ty, Operation::BitXor, [other, mask]);
                self.apply(ty, Operation::Subtract, [flipped, mask])
            }
            _ => self.apply(ty, Operation::Select, [condition, one, other]),
        })
    }

    pub fn wide(&mut self, expression: &Expression) -> Outcome<usize> {
        self.formula(expression).map(|formula| self.node_of(formula))
    }

    pub fn steady(&mut self, expression: &Expression) -> Outcome<Expression> {
        self.formula(expression)?.as_steady().map_or_else(|| self.refuse(), Ok)
    }

    pub fn formula(&mut self, expression: &Expression) -> Outcome<Formula> {
        let Expression { ty, operation, operands, .. } = expression;
        match (operation, &operands[..]) {
            _ if *ty == Type::String => self.refuse(),
            (Operation::Load(place @ (Place::Local(_) | Place::Global(_))), _) => {
                self.variable(*place, expression)
            }
            (Operation::Load(place @ (Place::Element(_) | Place::Indirect)), _) => {
                let (table, index) = self.locate(*place, operands)?;
                self.element(*ty, table, index)
            }
            // The guards see to it that no index in a sweep is bad.
            (Operation::OrSpare, [position, _]) => self.formula(position),
            (Operation::CheckAlive(..), [object]) => {
                let is_alive = self.wide(&object.clone().is_alive())?;
                self.stop_unless(is_alive);
                self.formula(object)
            }
            (Operation::CheckIndex(_), [index, length, _]) => {
                let index = self.index(index)?;
                let length = self.steady(length)?;
                self.guards.check(index.clone(), length);
                Ok(Formula::Linear(index))
            }
            (Operation::Dereference(_) | Operation::Resolve | Operation::Referent, [reference]) => {
                self.object_of(reference, operation)
            }
            (Operation::Refer, [object]) => match self.formula(object)? {
                Formula::Linear(objects) if self.living.contains(&objects) => {
                    Ok(Formula::References(objects))
                }
                object => self.operate(*ty, operation, vec![object]),
            },
            (Operation::Collides(reach), [one, other]) => {
                self.formula(&self.collision(*reach, [one, other]))
            }
            (Operation::Call(builtin), _) if builtin.signature().effect != Effect::Pure => {
                self.refuse()
            }
            _ => {
                let operands =
                    operands.iter().map(|operand| self.formula(operand)).collect::<Outcome<_>>()?;
                self.operate(*ty, operation, operands)
            }
        }
    }

    fn object_of(&mut self, reference: &Expression, operation: &Operation) -> Outcome<Formula> {
        let reference = match self.formula(reference)? {
            Formula::References(objects) => return Ok(Formula::Linear(objects)),
            other => other.as_steady().map_or_else(|| self.refuse(), Ok)?,
        };
        if let Operation::Dereference(_) = operation {
            self.guards.require(reference.clone().resolved());
            return Ok(Formula::steady(Expression::new(
                Type::Int,
                Operation::Referent,
                [reference],
            )));
        }
        Ok(Formula::steady(Expression::new(Type::Int, operation.clone(), [reference])))
    }

    fn variable(&mut self, place: Place, load: &Expression) -> Outcome<Formula> {
        match self.path.written.iter().find(|(key, _)| *key == Key::Variable(place)) {
            Some((_, Some(formula))) => Ok(formula.clone()),
            _ if self.assigned.contains(&place) => Err(Obstacle::Variable(place)),
            _ if place == self.count.counter => {
                Ok(Formula::Linear(Linear { moves: true, ..Linear::default() }))
            }
            _ => Ok(Formula::steady(load.clone())),
        }
    }

    fn index(&mut self, index: &Expression) -> Outcome<Linear> {
        match self.formula(index)? {
            Formula::Linear(linear) => Ok(linear),
            _ => self.refuse(),
        }
    }

    /// The number of a table, and an index.
    pub fn locate(
        &mut self,
        place: Place,
        operands: &[Expression],
    ) -> Outcome<(Expression, Linear)> {
        match (place, operands) {
            (Place::Element(table), [index]) => Ok((table.into(), self.index(index)?)),
            (Place::Indirect, [table, index]) => Ok((self.steady(table)?, self.index(index)?)),
            _ => self.refuse(),
        }
    }

    pub fn element(&mut self, ty: Type, table: Expression, index: Linear) -> Outcome<Formula> {
        if !index.moves {
            self.guards.note_read(ty, table.clone(), index.clone());
            return Ok(Formula::steady(Expression::element(ty, table, index.without_counter())));
        }
        let cell = cell(ty, table.clone(), index.clone());
        match self.path.written.iter().find(|(key, _)| *key == Key::Cell(cell.clone())) {
            Some((_, Some(formula))) => Ok(formula.clone()),
            _ => {
                self.guards.note_read(ty, table.clone(), index.clone());
                if ty == Type::Reference {
                    return self.neighbours(table, index);
                }
                let lanes = self.node(Node::Load(cell));
                let is_of_methods = table == Attribute::Methods.column().into();
                Ok(if is_of_methods {
                    self.same_methods(lanes, &index)
                } else {
                    Formula::Wide(lanes)
                })
            }
        }
    }

    /// What an assignment to an element writes, and its new value.
    pub fn store(&mut self, target: &Destination, value: &Expression) -> Outcome<(Key, Formula)> {
        let ty = value.ty;
        let (table, index) = self.locate(target.place, &target.operands)?;
        if index.moves {
            // Each pair of places in one table needs a guard, and code that moves things about would fail them.
            if self.is_under_condition() && self.guards.has_other_write(&table, &index) {
                return self.refuse();
            }
            self.guards.note_write(ty, table.clone(), index.clone());
            return Ok((Key::Cell(cell(ty, table, index)), self.formula(value)?));
        }
        // An element that is the same in every round can only be added to, and then stands for what is added.
        let total = Key::Total(Expression::element(ty, table.clone(), index.without_counter()));
        let (Operation::Add | Operation::Subtract, [old, term]) =
            (&value.operation, &value.operands[..])
        else {
            return self.refuse();
        };
        if !old.is_load_of(target.place)
            || old.operands != target.operands
            || self.path.written.iter().any(|(key, _)| *key == total)
        {
            return self.refuse();
        }
        self.guards.note_total(ty, table, index);
        let operands = vec![Formula::steady(sweep::nothing(ty)), self.formula(term)?];
        Ok((total, self.operate(ty, &value.operation, operands)?))
    }

    fn operate(
        &mut self,
        ty: Type,
        operation: &Operation,
        operands: Vec<Formula>,
    ) -> Outcome<Formula> {
        let steady: Option<Vec<_>> = operands.iter().map(Formula::as_steady).collect();
        let divisor = operands.last().and_then(Formula::as_steady);
        let is_small = |steady: &Vec<Expression>| {
            ir::size(&steady.iter().cloned().map(Statement::Evaluate).collect::<Vec<_>>())
                < MAX_STEADY_SIZE
        };
        match (operation, &operands[..], steady.filter(is_small)) {
            (
                Operation::Add | Operation::Subtract,
                [Formula::Linear(left), Formula::Linear(right)],
                _,
            ) if is_small(&vec![left.without_counter(), right.without_counter()])
                && let Some(sum) =
                    left.clone().add(right.clone(), *operation == Operation::Subtract) =>
            {
                return Ok(Formula::Linear(sum));
            }
            (_, _, Some(steady)) => {
                let value = Expression::new(ty, operation.clone(), steady);
                if value.has_own_effect() {
                    self.guards.require(value.operands[1].clone());
                }
                return Ok(Formula::steady(value));
            }
            _ if operands.iter().any(|operand| matches!(operand, Formula::References(_))) => {
                return self.refuse();
            }
            (Operation::Divide(_) | Operation::Remainder(_), ..)
                if ty == Type::Int && divisor.as_ref().and_then(Expression::as_int) < Some(2) =>
            {
                return self.refuse();
            }
            (Operation::ShiftLeft | Operation::ShiftRight, ..) if divisor.is_none() => {
                return self.refuse();
            }
            (Operation::Call(Builtin::Sin | Builtin::Cos), ..) => {}
            (
                Operation::Call(_) | Operation::Load(_) | Operation::Refer | Operation::Resolve,
                ..,
            ) => return self.refuse(),
            _ => {}
        }
        let operands: Vec<_> = operands.into_iter().map(|operand| self.node_of(operand)).collect();
        match operands.iter().any(|operand| self.nodes[*operand].ty() == Type::Reference) {
            true => self.refuse(),
            false => Ok(Formula::Wide(self.apply(ty, operation.clone(), operands))),
        }
    }

    /// `touches` or `near`, as the comparisons that it is.
    fn collision(&self, reach: Reach, objects: [&Expression; 2]) -> Expression {
        let collides = ir::collision::overlap(reach, self.tables.plans, |object, attribute| {
            Expression::attribute(attribute, objects[object].clone())
        });
        // A sweep makes no check that fails, but a local may hold object 0 from an earlier one.
        let may_be_none = |object: &&Expression| {
            object.operation == Operation::Resolve
                || matches!(object.operation, Operation::Load(local @ Place::Local(_)) if local != self.count.counter)
        };

        objects
            .into_iter()
            .filter(may_be_none)
            .fold(collides, |both, object| both.combine(Operation::And, object.clone()))
    }
}

pub fn cell(ty: Type, table: Expression, index: Linear) -> Cell {
    Cell { ty, table, base: index.base.unwrap_or(Expression::int(0)), offset: index.offset }
}
