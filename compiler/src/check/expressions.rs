//! The type rules of the operators, and the IR that each becomes.

use gpl_runtime::builtins::Builtin;
use gpl_runtime::collision::Reach;
use gpl_runtime::value::{Type, Value};

use super::types::{Ty, Typed};
use super::{Checker, errors};
use crate::ir::{Comparison, Expression, Operation};
use crate::source::Span;
use crate::syntax::ast::{self, BinaryOperator, ExpressionKind, UnaryOperator};

/// What an operator takes.
#[derive(Clone, Copy)]
pub enum Operands {
    /// This type, or one that widens to it.
    UpTo(Type),
    Objects,
}

impl Operands {
    fn of(operator: BinaryOperator) -> Operands {
        use BinaryOperator::*;
        match operator {
            Remainder => Operands::UpTo(Type::Int),
            Or | And | Subtract | Multiply | Divide => Operands::UpTo(Type::Double),
            Add | Equal | NotEqual | Less | Greater | LessOrEqual | GreaterOrEqual => {
                Operands::UpTo(Type::String)
            }
            Touches | Near => Operands::Objects,
        }
    }

    fn allow(self, ty: Ty) -> bool {
        match self {
            Operands::UpTo(widest) => ty.fits(widest),
            Operands::Objects => matches!(ty, Ty::Object(_)),
        }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn expression(&mut self, expression: &'a ast::Expression<'a>) -> Typed {
        let span = expression.span;
        let ir = match &expression.kind {
            ExpressionKind::Int(value) => Some(Expression::int(*value)),
            ExpressionKind::Double(value) => Some(Expression::constant(Value::Double(*value))),
            ExpressionKind::String(text) => {
                self.program.literal_spans.entry(text.to_string()).or_insert(span);
                Some(Expression::constant(Value::String((*text).into())))
            }
            ExpressionKind::Variable(variable) => return self.reference(variable).value,
            ExpressionKind::Parenthesised(inner) => {
                return Typed { span, ..self.expression(inner) };
            }
            ExpressionKind::Unary(operator, operand) => self.unary(*operator, operand, span),
            ExpressionKind::Binary(operator, operands) => self.binary(*operator, operands),
        };
        ir.map_or(Typed::invalid(span), |ir| Typed::scalar(ir, span))
    }

    fn unary(
        &mut self,
        operator: UnaryOperator,
        operand: &'a ast::Expression<'a>,
        span: Span,
    ) -> Option<Expression> {
        let operand = self.expression(operand);
        let allowed = Operands::UpTo(Type::Double);
        if !allowed.allow(operand.ty) {
            self.report(errors::operand("right", operator.spelling(), allowed, &operand), span);
            return None;
        }
        Some(self.lower_unary(operator, operand.ir, span))
    }

    fn lower_unary(
        &mut self,
        operator: UnaryOperator,
        operand: Expression,
        span: Span,
    ) -> Expression {
        let ty = operand.ty;
        let function = match operator {
            UnaryOperator::Negate => return Expression::new(ty, Operation::Negate, [operand]),
            UnaryOperator::Abs => return Expression::new(ty, Operation::Abs, [operand]),
            UnaryOperator::Not => {
                return operand.compare(Comparison::Equal, Expression::constant(ty.zero()));
            }
            UnaryOperator::Floor if ty == Type::Int => return operand,
            UnaryOperator::Floor => return Expression::new(Type::Int, Operation::Floor, [operand]),
            UnaryOperator::Sqrt => {
                return Expression::new(Type::Double, Operation::Sqrt, [operand.widened()]);
            }
            UnaryOperator::Random => {
                let random =
                    if ty == Type::Int { Builtin::RandomInt } else { Builtin::RandomDouble };
                return Expression::call(random, [operand, self.site(span, "").into()]);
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

    fn binary(
        &mut self,
        operator: BinaryOperator,
        operands: &'a [ast::Expression<'a>; 2],
    ) -> Option<Expression> {
        let (left, right) = (self.expression(&operands[0]), self.expression(&operands[1]));
        let allowed = Operands::of(operator);
        for (side, operand) in [("left", &left), ("right", &right)] {
            if !allowed.allow(operand.ty) {
                self.report(
                    errors::operand(side, operator.spelling(), allowed, operand),
                    right.span,
                );
            }
        }
        (allowed.allow(left.ty) && allowed.allow(right.ty))
            .then(|| self.lower_binary(operator, left, right))
    }

    pub(super) fn lower_binary(
        &mut self,
        operator: BinaryOperator,
        left: Typed,
        right: Typed,
    ) -> Expression {
        let (span, wider) = (left.span.to(right.span), left.ir.ty.max(right.ir.ty));
        let operation = match operator {
            BinaryOperator::Add if wider == Type::String => {
                return self.join([left.ir, right.ir], span);
            }
            BinaryOperator::And => return truth(left.ir).combine(Operation::And, truth(right.ir)),
            BinaryOperator::Or => return truth(left.ir).combine(Operation::Or, truth(right.ir)),
            BinaryOperator::Add => Operation::Add,
            BinaryOperator::Subtract => Operation::Subtract,
            BinaryOperator::Multiply => Operation::Multiply,
            BinaryOperator::Divide => Operation::Divide(self.site(span, "")),
            BinaryOperator::Remainder => Operation::Remainder(self.site(span, "")),
            BinaryOperator::Touches => Operation::Collides(Reach::Touches),
            BinaryOperator::Near => Operation::Collides(Reach::Near),
            BinaryOperator::Equal => Operation::Compare(Comparison::Equal),
            BinaryOperator::NotEqual => Operation::Compare(Comparison::NotEqual),
            BinaryOperator::Less => Operation::Compare(Comparison::Less),
            BinaryOperator::LessOrEqual => Operation::Compare(Comparison::LessOrEqual),
            BinaryOperator::Greater => Operation::Compare(Comparison::Greater),
            BinaryOperator::GreaterOrEqual => Operation::Compare(Comparison::GreaterOrEqual),
        };
        let (left, right) = (self.convert(left, wider), self.convert(right, wider));
        match operation {
            Operation::Compare(comparison) if wider == Type::String => {
                Expression::call(Builtin::CompareText, [left, right])
                    .compare(comparison, Expression::int(0))
            }
            Operation::Compare(comparison) => left.compare(comparison, right),
            _ => left.combine(operation, right),
        }
    }

    /// Widens a value to a type that it fits.
    pub(super) fn convert(&mut self, value: Typed, ty: Type) -> Expression {
        match ty {
            _ if value.ir.ty == ty => value.ir,
            Type::String => self.join([value.ir], value.span),
            _ => value.ir.widened(),
        }
    }

    /// Makes one operation of a whole chain of `+`.
    fn join<const N: usize>(&mut self, operands: [Expression; N], span: Span) -> Expression {
        let (mut pieces, mut site) = (Vec::new(), None);
        for operand in operands {
            match operand.operation {
                Operation::Join(inner) if pieces.is_empty() => {
                    (pieces, site) = (operand.operands, Some(inner))
                }
                Operation::Join(_) => pieces.extend(operand.operands),
                _ => pieces.push(operand),
            }
        }
        Expression::new(
            Type::String,
            Operation::Join(site.unwrap_or_else(|| self.site(span, ""))),
            pieces,
        )
    }
}

/// An int that is 0 just when the number is.
fn truth(number: Expression) -> Expression {
    match number.ty {
        Type::Int => number,
        ty => number.compare(Comparison::NotEqual, Expression::constant(ty.zero())),
    }
}
