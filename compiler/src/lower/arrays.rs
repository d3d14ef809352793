//! How arrays and lists are laid out, and how an element is reached.

use gpl_abi::limits::MAX_ARRAY_LENGTH;
use gpl_abi::manifest::SiteId;
use gpl_abi::memory::TableId;
use gpl_abi::value::Type;

use crate::check::tree;
use crate::ir::{Expression, Operation, Place};
use crate::resolve::element::Element;

#[derive(Clone)]
pub struct Array {
    pub storage: Storage,
    pub element: Element,
    /// The length of each, the outermost first. Elements lie row by row.
    pub dimensions: Vec<Expression>,
}

#[derive(Clone)]
pub enum Storage {
    Table(TableId),
    /// It lies in the table whose number this expression gives.
    Numbered(Expression),
    /// It consists of declared objects, of which this is the first.
    Objects(Expression),
}

impl Array {
    /// One that is as long as the table with this number.
    pub fn list(table: Expression, element: Element) -> Array {
        Array {
            dimensions: vec![Expression::length(table.clone())],
            storage: Storage::Numbered(table),
            element,
        }
    }

    /// The element at a position that is known to be in range.
    pub fn at(&self, position: Expression) -> Expression {
        let ty = tree::Type::from(self.element).storage();
        match &self.storage {
            Storage::Table(table) => {
                Expression::new(ty, Operation::Load(Place::Element(*table)), [position])
            }
            Storage::Numbered(table) => {
                Expression::new(ty, Operation::Load(Place::Indirect), [table.clone(), position])
            }
            Storage::Objects(first) => first.clone().combine(Operation::Add, position),
        }
    }

    /// The position of the element with these indexes, each of which is checked at its site.
    pub fn position(&self, indexes: Vec<(Expression, SiteId)>) -> Expression {
        let last = indexes.len() - 1;
        let mut position: Option<Expression> = None;
        for (axis, ((index, site), length)) in indexes.into_iter().zip(&self.dimensions).enumerate()
        {
            // After a bad index the position has to end up negative, without overflowing on the way.
            let spare = if axis == last { self.storage.spare() } else { Expression::int(-1) };
            let check = |spare| {
                Expression::new(
                    Type::Int,
                    Operation::CheckIndex(site),
                    [index, length.clone(), spare],
                )
            };
            position = Some(match position {
                None => check(spare),
                Some(row) => row
                    .combine(Operation::Multiply, length.clone())
                    .combine(Operation::Add, check(Expression::int(-MAX_ARRAY_LENGTH)))
                    .combine(Operation::OrSpare, spare),
            });
        }
        position.expect("an array has a dimension")
    }

    pub fn element_count(&self) -> Expression {
        product(&self.dimensions)
    }
}

impl Storage {
    /// What tells the runtime where a bad index leads: to the table's spare element, or to object 0.
    fn spare(&self) -> Expression {
        match self {
            Storage::Objects(first) if let Some(first) = first.as_int() => Expression::int(-first),
            Storage::Objects(first) => {
                Expression::new(Type::Int, Operation::Negate, [first.clone()])
            }
            _ => self.number(),
        }
    }

    /// The number of its table.
    pub fn number(&self) -> Expression {
        match self {
            Storage::Table(table) => (*table).into(),
            Storage::Numbered(number) => number.clone(),
            Storage::Objects(_) => unreachable!("declared objects are not in a table"),
        }
    }
}

pub fn product(factors: &[Expression]) -> Expression {
    let multiply = |left: Expression, right: Expression| match left.as_int().zip(right.as_int()) {
        Some((left, right)) => Expression::int(left.saturating_mul(right)),
        None => left.combine(Operation::Multiply, right),
    };
    factors.iter().cloned().reduce(multiply).unwrap_or(Expression::int(1))
}
