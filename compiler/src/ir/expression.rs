//! Expressions. All have one form, an operation on operands, so a pass needs no case for each kind.
//!
//! An expression never writes a place. Operands are evaluated once, from left to right.

use gpl_abi::attribute::{Attribute, Shape};
use gpl_abi::builtins::{Builtin, Effect};
use gpl_abi::collision::Reach;
use gpl_abi::manifest::SiteId;
use gpl_abi::memory::TableId;
use gpl_abi::value::{Type, Value};

use super::{Label, LocalId, Place};
use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Expression {
    pub ty: Type,
    pub operation: Operation,
    pub operands: Vec<Expression>,
    /// The source that it stands for. It is empty where that is not known.
    pub span: Span,
}

/// Two expressions that do the same are equal, wherever in the source they were written.
impl PartialEq for Expression {
    fn eq(&self, other: &Expression) -> bool {
        self.ty == other.ty && self.operation == other.operation && self.operands == other.operands
    }
}

/// The operands of arithmetic and of a comparison are both ints or both doubles. Ints wrap.
#[derive(Clone, Debug, PartialEq)]
pub enum Operation {
    Constant(Value),
    Load(Place),

    Add,
    Subtract,
    Multiply,
    /// For ints, a divisor of 0 is reported and gives 0.
    Divide(SiteId),
    Remainder(SiteId),
    BitAnd,
    BitOr,
    BitXor,
    /// Only the low five bits of the count matter. Shifting right keeps the sign.
    ShiftLeft,
    ShiftRight,
    Negate,
    Abs,
    Sqrt,

    ToDouble,
    /// These two turn a double into an int. Both saturate, and turn NaN into 0.
    Floor,
    Truncate,

    /// Gives 1 if the comparison holds and 0 if not, as `And`, `Or` and `Collides` do too.
    Compare(Comparison),
    /// The operands are ints, and the second is skipped when the first decides.
    And,
    Or,
    /// The operands are two objects. Object 0 collides with nothing.
    Collides(Reach),

    /// Takes a condition and two values, and evaluates only the one that it chooses.
    Select,

    /// Makes a reference to an object.
    Refer,
    /// From a reference to its object, or to object 0 if it is `none` or that has been destroyed.
    Resolve,
    /// The place that a reference's object has or had.
    Referent,
    /// Like `Resolve`, but it reports an error when it gives object 0.
    Dereference(SiteId),

    /// Takes a declared object, whose shape may be known. If it has been destroyed, reports that and
    /// gives object 0.
    CheckAlive(SiteId, Option<Shape>),
    /// Takes an index, a length and a spare. Gives the index if it is in range. Otherwise it reports
    /// that, and gives what `World::spare_index` makes of the spare.
    CheckIndex(SiteId),
    /// Takes a position in a grid and a spare. The position is negative after a bad index, and only
    /// then is the spare used.
    OrSpare,
    /// Takes an index and a length, and gives the index. If that is out of range, the statement is dropped
    /// and the code goes on after the label. Only the optimiser makes these.
    IndexOrLeave(Label),
    /// The same for a reference and its object.
    ObjectOrLeave(Label),
    /// Whether an index is in range for a length, which is not negative.
    Within,
    /// The text of one or more operands of any type, with no string made in between.
    Join(SiteId),
    Call(Builtin),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    /// For ints, the comparison that holds when this one does not.
    pub fn opposite(self) -> Comparison {
        match self {
            Comparison::Equal => Comparison::NotEqual,
            Comparison::NotEqual => Comparison::Equal,
            Comparison::Less => Comparison::GreaterOrEqual,
            Comparison::LessOrEqual => Comparison::Greater,
            Comparison::Greater => Comparison::LessOrEqual,
            Comparison::GreaterOrEqual => Comparison::Less,
        }
    }

    /// The comparison that means the same with its operands exchanged.
    pub fn mirrored(self) -> Comparison {
        match self {
            Comparison::Less => Comparison::Greater,
            Comparison::LessOrEqual => Comparison::GreaterOrEqual,
            Comparison::Greater => Comparison::Less,
            Comparison::GreaterOrEqual => Comparison::LessOrEqual,
            Comparison::Equal | Comparison::NotEqual => self,
        }
    }
}

impl Expression {
    pub fn new(ty: Type, operation: Operation, operands: impl Into<Vec<Expression>>) -> Expression {
        Expression { ty, operation, operands: operands.into(), span: Span::default() }
    }

    /// Gives the expression this span, unless it has one already.
    pub fn fill_span(&mut self, span: Span) {
        if self.span.range().is_empty() {
            self.span = span;
        }
    }

    /// Becomes another expression that stands for the same source, and so keeps its span.
    pub fn replace_with(&mut self, other: Expression) {
        let replacement_span = other.span;
        *self = Expression { span: self.span, ..other };
        self.fill_span(replacement_span);
    }

    /// Becomes one of its own operands, and keeps its span.
    pub fn replace_with_operand(&mut self, position: usize) {
        let operand = self.operands.swap_remove(position);
        self.replace_with(operand);
    }

    pub fn constant(value: Value) -> Expression {
        Expression::new(value.ty(), Operation::Constant(value), [])
    }

    pub fn int(value: i32) -> Expression {
        Expression::constant(Value::Int(value))
    }

    pub fn local(local: LocalId, ty: Type) -> Expression {
        Expression::load(Place::Local(local), ty)
    }

    /// The load of a place that takes no operand.
    pub fn load(place: Place, ty: Type) -> Expression {
        Expression::new(ty, Operation::Load(place), [])
    }

    /// An element of the table with this number.
    pub fn element(ty: Type, table: Expression, index: Expression) -> Expression {
        // The empty table has no one type.
        match table.as_int().filter(|number| *number != 0) {
            Some(number) => Expression::new(
                ty,
                Operation::Load(Place::Element(TableId(number as u32))),
                [index],
            ),
            None => Expression::new(ty, Operation::Load(Place::Indirect), [table, index]),
        }
    }

    /// The length of the table with this number.
    pub fn length(table: Expression) -> Expression {
        Expression::new(Type::Int, Operation::Load(Place::Length), [table])
    }

    pub fn attribute(attribute: Attribute, object: Expression) -> Expression {
        Expression::new(
            attribute.info().ty,
            Operation::Load(Place::Element(attribute.column())),
            [object],
        )
    }

    /// The object of this reference, or object 0.
    pub fn resolved(self) -> Expression {
        Expression::new(Type::Int, Operation::Resolve, [self])
    }

    /// A reference to this object.
    pub fn referred(self) -> Expression {
        Expression::new(Type::Reference, Operation::Refer, [self])
    }

    /// Whether this object has not been destroyed. One bit of its generation says so.
    pub fn is_alive(self) -> Expression {
        Expression::attribute(Attribute::Generation, self)
            .combine(Operation::BitAnd, Expression::int(gpl_abi::reference::DESTROYED_BIT))
            .compare(Comparison::Equal, Expression::int(0))
    }

    /// Whether this object may be object 0, which an error leads to.
    pub fn may_be_no_object(&self) -> bool {
        use Operation::*;
        matches!(self.operation, Load(Place::Local(_)))
            || self.any(&mut |part| {
                matches!(part.operation, Dereference(_) | CheckAlive(..) | CheckIndex(_))
            })
    }

    /// Drops an `OrSpare` that has no check left in it.
    pub fn drop_needless_spare(&mut self) {
        if self.operation == Operation::OrSpare
            && !self.any(&mut |part| matches!(part.operation, Operation::CheckIndex(_)))
        {
            self.replace_with_operand(0);
        }
    }

    /// A builtin with no result counts as an int.
    pub fn call(builtin: Builtin, arguments: impl Into<Vec<Expression>>) -> Expression {
        Expression::new(
            builtin.signature().result.unwrap_or(Type::Int),
            Operation::Call(builtin),
            arguments,
        )
    }

    /// An operation on two operands that gives the type of the first.
    pub fn combine(self, operation: Operation, right: Expression) -> Expression {
        Expression::new(self.ty, operation, [self, right])
    }

    pub fn plus(self, amount: i32) -> Expression {
        self.combine(Operation::Add, Expression::int(amount))
    }

    pub fn compare(self, comparison: Comparison, right: Expression) -> Expression {
        Expression::new(Type::Int, Operation::Compare(comparison), [self, right])
    }

    /// This number as a double.
    pub fn widened(self) -> Expression {
        if self.ty == Type::Double {
            self
        } else {
            Expression::new(Type::Double, Operation::ToDouble, [self])
        }
    }

    pub fn as_constant(&self) -> Option<&Value> {
        match &self.operation {
            Operation::Constant(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_int(&self) -> Option<i32> {
        self.as_constant().filter(|_| self.ty == Type::Int).map(Value::int)
    }

    pub fn as_local(&self) -> Option<LocalId> {
        match self.operation {
            Operation::Load(place) => place.local(),
            _ => None,
        }
    }

    /// Whether it only gives a value, so that it can be evaluated any number of times.
    pub fn is_silent(&self) -> bool {
        !self.any(&mut Expression::has_own_effect)
    }

    /// Whether it gives only 0 or 1.
    pub fn is_truth(&self) -> bool {
        matches!(
            self.operation,
            Operation::Compare(_)
                | Operation::And
                | Operation::Or
                | Operation::Collides(_)
                | Operation::Within
        )
    }

    /// Gives 1 if this int is 0, and otherwise 0.
    pub fn negated(self) -> Expression {
        self.compare(Comparison::Equal, Expression::int(0))
    }

    pub fn is_load_of(&self, place: Place) -> bool {
        self.operation == Operation::Load(place)
    }

    /// Whether this operation itself, leaving its operands aside, can do more than give a value.
    pub fn has_own_effect(&self) -> bool {
        match self.operation {
            Operation::Divide(_) | Operation::Remainder(_) => {
                self.ty == Type::Int && self.operands[1].as_int().is_none_or(|divisor| divisor == 0)
            }
            Operation::CheckIndex(_)
            | Operation::CheckAlive(..)
            | Operation::Dereference(_)
            | Operation::IndexOrLeave(_)
            | Operation::ObjectOrLeave(_)
            | Operation::Join(_) => true,
            Operation::Call(builtin) => builtin.signature().effect != Effect::Pure,
            _ => false,
        }
    }

    /// Whether this expression, or any within it, passes the test.
    pub fn any(&self, test: &mut impl FnMut(&Expression) -> bool) -> bool {
        test(self) || self.operands.iter().any(|operand| operand.any(test))
    }

    /// Visits the operands before the operation, which is the order of evaluation.
    pub fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Expression)) {
        self.operands.iter().for_each(|operand| operand.visit(visitor));
        visitor(self);
    }

    /// Puts a value in place of each load of a local or a global.
    pub fn substitute(&mut self, place: Place, value: &Expression) {
        self.visit_mut(&mut |part| {
            if part.is_load_of(place) {
                part.replace_with(value.clone());
            }
        });
    }

    pub fn visit_mut(&mut self, visitor: &mut impl FnMut(&mut Expression)) {
        self.operands.iter_mut().for_each(|operand| operand.visit_mut(visitor));
        visitor(self);
    }
}

impl From<SiteId> for Expression {
    fn from(site: SiteId) -> Expression {
        Expression::int(site.0 as i32)
    }
}

impl From<TableId> for Expression {
    fn from(table: TableId) -> Expression {
        Expression::int(table.0 as i32)
    }
}
