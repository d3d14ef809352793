//! The operators and conversions of numbers and strings.
//!
//! Each function takes a `site`, which it calls only if the operation can go wrong while the game runs.

use gpl_abi::builtins::Builtin;
use gpl_abi::manifest::SiteId;
use gpl_abi::value::Type;

use crate::ir::{Comparison, Expression, Operation};
use crate::syntax::ast::{BinaryOperator, UnaryOperator};

pub fn unary(
    operator: UnaryOperator,
    operand: Expression,
    site: impl FnOnce() -> SiteId,
) -> Expression {
    let ty = operand.ty;
    let function = match operator {
        UnaryOperator::Negate => return Expression::new(ty, Operation::Negate, [operand]),
        UnaryOperator::Abs => return Expression::new(ty, Operation::Abs, [operand]),
        UnaryOperator::Not => {
            return operand.compare(Comparison::Equal, Expression::constant(ty.zero()));
        }
        UnaryOperator::Complement => {
            return operand.combine(Operation::BitXor, Expression::int(-1));
        }
        UnaryOperator::Floor if ty == Type::Int => return operand,
        UnaryOperator::Floor => return Expression::new(Type::Int, Operation::Floor, [operand]),
        UnaryOperator::Sqrt => {
            return Expression::new(Type::Double, Operation::Sqrt, [operand.widened()]);
        }
        UnaryOperator::Random => {
            let random = if ty == Type::Int { Builtin::RandomInt } else { Builtin::RandomDouble };
            return Expression::call(random, [operand, site().into()]);
        }
        UnaryOperator::Sin => Builtin::Sin,
        UnaryOperator::Cos => Builtin::Cos,
        UnaryOperator::Tan => Builtin::Tan,
        UnaryOperator::Asin => Builtin::Asin,
        UnaryOperator::Acos => Builtin::Acos,
        UnaryOperator::Atan => Builtin::Atan,
    };
    Expression::call(function, [operand.widened()])
}

/// Any operator but `&&`, `||`, `touches` and `near`. The narrower operand is widened first.
pub fn binary(
    operator: BinaryOperator,
    left: Expression,
    right: Expression,
    mut site: impl FnMut() -> SiteId,
) -> Expression {
    let wider = left.ty.max(right.ty);
    let operation = match operator {
        BinaryOperator::Add if wider == Type::String => return join([left, right], site),
        BinaryOperator::Add => Operation::Add,
        BinaryOperator::Subtract => Operation::Subtract,
        BinaryOperator::Multiply => Operation::Multiply,
        BinaryOperator::Divide => Operation::Divide(site()),
        BinaryOperator::Remainder => Operation::Remainder(site()),
        BinaryOperator::BitAnd => Operation::BitAnd,
        BinaryOperator::BitOr => Operation::BitOr,
        BinaryOperator::BitXor => Operation::BitXor,
        BinaryOperator::ShiftLeft => Operation::ShiftLeft,
        BinaryOperator::ShiftRight => Operation::ShiftRight,
        _ => Operation::Compare(comparison(operator).expect("all the other operators compare")),
    };
    let [left, right] = [left, right].map(|operand| widen(operand, wider, &mut site));
    match operation {
        Operation::Compare(comparison) => compare(left, comparison, right),
        _ => left.combine(operation, right),
    }
}

/// Converts a number to a type that is at least as wide as its own.
pub fn widen(value: Expression, ty: Type, site: impl FnOnce() -> SiteId) -> Expression {
    match ty {
        Type::String if value.ty != Type::String => join([value], site),
        Type::Double => value.widened(),
        _ => value,
    }
}

pub fn template(mut pieces: Vec<Expression>, site: impl FnOnce() -> SiteId) -> Expression {
    match &pieces[..] {
        [] => Expression::constant(Type::String.zero()),
        [only] if only.ty == Type::String => pieces.remove(0),
        _ => join(pieces.into_iter().map(in_template), site),
    }
}

/// Makes one operation of a whole chain of `+`.
fn join(
    operands: impl IntoIterator<Item = Expression>,
    site: impl FnOnce() -> SiteId,
) -> Expression {
    let mut pieces = Vec::new();
    let mut first_site = None;
    for operand in operands {
        match operand.operation {
            Operation::Join(inner) if pieces.is_empty() => {
                pieces = operand.operands;
                first_site = Some(inner);
            }
            Operation::Join(_) => pieces.extend(operand.operands),
            _ => pieces.push(operand),
        }
    }
    Expression::new(Type::String, Operation::Join(first_site.unwrap_or_else(site)), pieces)
}

/// Unlike `+`, a template writes every whole digit of a double.
fn in_template(piece: Expression) -> Expression {
    if piece.ty == Type::Double { Expression::call(Builtin::InFull, [piece]) } else { piece }
}

/// Compares two values of one type.
pub fn compare(left: Expression, comparison: Comparison, right: Expression) -> Expression {
    match left.ty {
        Type::String if matches!(comparison, Comparison::Equal | Comparison::NotEqual) => {
            Expression::call(Builtin::IsSameText, [left, right])
                .compare(comparison.opposite(), Expression::int(0))
        }
        Type::String => Expression::call(Builtin::CompareText, [left, right])
            .compare(comparison, Expression::int(0)),
        _ => left.compare(comparison, right),
    }
}

pub fn comparison(operator: BinaryOperator) -> Option<Comparison> {
    Some(match operator {
        BinaryOperator::Equal => Comparison::Equal,
        BinaryOperator::NotEqual => Comparison::NotEqual,
        BinaryOperator::Less => Comparison::Less,
        BinaryOperator::LessOrEqual => Comparison::LessOrEqual,
        BinaryOperator::Greater => Comparison::Greater,
        BinaryOperator::GreaterOrEqual => Comparison::GreaterOrEqual,
        _ => return None,
    })
}

/// Gives 0 if the number is zero, and 1 for any other.
pub fn truth(number: Expression) -> Expression {
    let zero = Expression::constant(number.ty.zero());
    number.compare(Comparison::NotEqual, zero)
}
