//! The type rules of the operators.

use super::tree::{Expression, ExpressionKind};
use super::types::{Operands, Scalar, Type};
use super::{Checker, errors};
use crate::diagnostics::Diagnostic;
use crate::semantics::operators::comparison;
use crate::source::Span;
use crate::syntax::ast::{self, BinaryOperator, Kind, UnaryOperator};

impl Checker<'_> {
    pub(super) fn expression(&mut self, expression: &ast::Expression) -> Expression {
        let span = expression.span;
        match &expression.kind {
            ast::ExpressionKind::Literal(value) => Expression::new(
                ExpressionKind::Literal(value.clone()),
                Type::Scalar(value.ty()),
                span,
            ),
            ast::ExpressionKind::None => Expression::new(ExpressionKind::None, Type::None, span),
            ast::ExpressionKind::Template(pieces) => self.template(pieces, span),
            ast::ExpressionKind::Variable(variable) => self.variable(variable),
            ast::ExpressionKind::Call(call) => self.call_for_value(call),
            ast::ExpressionKind::Spawn(kind, attributes) => self.spawn(*kind, attributes, span),
            ast::ExpressionKind::Start(call) => self.start(call, span),
            ast::ExpressionKind::Parenthesised(inner) => {
                Expression { span, ..self.expression(inner) }
            }
            ast::ExpressionKind::Unary(operator, operand) => self.unary(*operator, operand, span),
            ast::ExpressionKind::Binary(operator, operands) => {
                self.binary(*operator, operands, span)
            }
            ast::ExpressionKind::Choice(operands) => self.choice(operands, span),
        }
    }

    pub(super) fn expressions<'e>(
        &mut self,
        expressions: impl IntoIterator<Item = &'e ast::Expression<'e>>,
    ) -> Vec<Expression> {
        expressions.into_iter().map(|expression| self.expression(expression)).collect()
    }

    fn template(&mut self, pieces: &[ast::Expression], span: Span) -> Expression {
        let mut pieces = self.expressions(pieces);
        for piece in pieces.iter_mut().filter(|piece| !piece.ty.fits(Scalar::String)) {
            self.report.error(errors::wrong_type(
                "a template takes numbers and strings".into(),
                Type::STRING,
                piece,
            ));
            *piece = Expression::invalid(piece.span);
        }
        Expression::new(ExpressionKind::Template(pieces), Type::STRING, span)
    }

    fn unary(
        &mut self,
        operator: UnaryOperator,
        operand: &ast::Expression,
        span: Span,
    ) -> Expression {
        use UnaryOperator::*;
        let operand = self.expression(operand);
        let allowed =
            Operands::UpTo(if operator == Complement { Scalar::Int } else { Scalar::Double });
        if !allowed.allow(operand.ty) {
            self.report
                .error_in(span, errors::operand("right", operator.spelling(), allowed, &operand));
            return Expression::invalid(span);
        }
        let ty = match operator {
            Negate | Abs => Type::Scalar(operand.ty.storage()),
            Not | Complement | Floor | Random => Type::INT,
            Sqrt | Sin | Cos | Tan | Asin | Acos | Atan => Type::DOUBLE,
        };
        Expression::new(ExpressionKind::Unary(operator, Box::new(operand)), ty, span)
    }

    fn binary(
        &mut self,
        operator: BinaryOperator,
        operands: &[ast::Expression; 2],
        span: Span,
    ) -> Expression {
        use BinaryOperator::*;
        let [left, right] = operands.each_ref().map(|operand| self.expression(operand));
        let compares_objects =
            matches!(operator, Equal | NotEqual) && self.may_be_same_object(&left, &right);
        if !compares_objects && !self.allows_operands(operator, &left, &right) {
            return Expression::invalid(span);
        }
        let ty = match operator {
            Add | Subtract | Multiply | Divide => {
                Type::Scalar(left.ty.storage().max(right.ty.storage()))
            }
            _ => Type::INT,
        };
        Expression::new(ExpressionKind::Binary(operator, Box::new([left, right])), ty, span)
    }

    fn allows_operands(
        &mut self,
        operator: BinaryOperator,
        left: &Expression,
        right: &Expression,
    ) -> bool {
        let allowed = Operands::of(operator);
        for (side, operand, other) in [("left", left, right), ("right", right, left)] {
            if !allowed.allow(operand.ty) {
                let error = errors::operand(side, operator.spelling(), allowed, operand);
                let is_follow_on = error.is_follow_on
                    || comparison(operator).is_some() && other.ty == Type::Invalid;
                self.report.error_in(right.span, error.follow_on_if(is_follow_on));
            }
        }
        allowed.allow(left.ty) && allowed.allow(right.ty)
    }

    /// gpl refuses to compare two declared shapes, so one side must be something that gpl does not have.
    fn may_be_same_object(&self, left: &Expression, right: &Expression) -> bool {
        let is_object = |value: &Expression| matches!(value.ty, Type::Object(_) | Type::None);
        is_object(left)
            && is_object(right)
            && !(self.is_declared_shape(left) && self.is_declared_shape(right))
    }

    fn choice(&mut self, [condition, one, other]: &[ast::Expression; 3], span: Span) -> Expression {
        let condition = self.expression(condition);
        let condition =
            self.require_int(condition, |condition| errors::wrong_condition("?", condition), span);
        let [one, other] = [one, other].map(|arm| self.expression(arm));
        let common = [one.ty, other.ty, Type::Object(Kind::Any)]
            .into_iter()
            .find(|ty| ty.holds(one.ty) && ty.holds(other.ty));
        let Some(ty) = common.or((one.ty == other.ty).then_some(one.ty)) else {
            let message = format!(
                "the two sides of `:` are {} and {}",
                one.ty.in_words(),
                other.ty.in_words()
            );
            self.report.error(
                Diagnostic::error(span, message)
                    .follow_on_if(one.ty == Type::Invalid || other.ty == Type::Invalid),
            );
            return Expression::invalid(span);
        };
        self.note_given_block(&one);
        self.note_given_block(&other);
        Expression::new(ExpressionKind::Choice(Box::new([condition, one, other])), ty, span)
    }

    /// Reports a value that `holder`, which has the given type, cannot hold.
    pub(super) fn require(&mut self, holder: &str, ty: Type, value: &Expression) -> bool {
        if !ty.holds(value.ty) {
            self.report.error(errors::cannot_hold(holder, ty, value));
        }
        ty.holds(value.ty)
    }

    pub(super) fn require_int(
        &mut self,
        value: Expression,
        error: impl FnOnce(&Expression) -> Diagnostic,
        construct: Span,
    ) -> Expression {
        if value.ty.fits(Scalar::Int) {
            return value;
        }
        self.report.error_in(construct, error(&value));
        Expression::invalid(value.span)
    }

    /// Records that an animation block is given to an object, which obliges its forward to have a body.
    pub(super) fn note_given_block(&mut self, value: &Expression) {
        if let ExpressionKind::Animation(routine) = value.kind {
            self.first_uses.entry(routine).or_insert(value.span);
        }
    }
}
