//! The type rules of the operators.

use super::tree::{Expression, ExpressionKind};
use super::types::{Operands, Scalar, Type};
use super::{Checker, errors};
use crate::diagnostics::Diagnostic;
use crate::resolve::Use;
use crate::resolve::element::Element;
use crate::semantics::operators::comparison;
use crate::source::Span;
use crate::syntax::ast::{self, BinaryOperator, Kind, UnaryOperator};

impl Checker<'_> {
    pub(super) fn expression(&mut self, expression: &ast::Expression) -> Expression {
        self.value_for(expression, None)
    }

    /// Checks a value for something of a type. Whether that can hold it is for the caller to check.
    pub(super) fn expecting(&mut self, expression: &ast::Expression, ty: Type) -> Expression {
        self.value_for(expression, ty.element())
    }

    /// Whether what it means depends on the type that is expected.
    pub(super) fn needs_context(&self, expression: &ast::Expression) -> bool {
        use ast::ExpressionKind::*;
        match &expression.kind {
            List(_) | Dictionary(_) | Function(_) => true,
            Parenthesised(inner) => self.needs_context(inner),
            Choice(operands) => operands[1..].iter().all(|arm| self.needs_context(arm)),
            _ => expression.plain_name().is_some_and(|name| match self.names.use_of(name) {
                Some(Use::EnumValue) => self.names.enum_values_for(name).len() > 1,
                found => matches!(found, Some(Use::Function | Use::Data(_))),
            }),
        }
    }

    pub(super) fn value_for(
        &mut self,
        expression: &ast::Expression,
        expected: Option<Element>,
    ) -> Expression {
        let span = expression.span;
        match &expression.kind {
            ast::ExpressionKind::List(values) => self.list(values, expected, span),
            ast::ExpressionKind::Dictionary(entries) => self.dictionary(entries, expected, span),
            ast::ExpressionKind::Function(source) => self.unnamed_function(source, expected),
            ast::ExpressionKind::StartBlock(source) => self.start_block(source),
            ast::ExpressionKind::SpawnHeir(class, attributes) => {
                self.spawn_heir(class, attributes, span)
            }
            ast::ExpressionKind::Literal(value) => Expression::new(
                ExpressionKind::Literal(value.clone()),
                Type::Scalar(value.ty()),
                span,
            ),
            ast::ExpressionKind::None => Expression::new(ExpressionKind::None, Type::None, span),
            ast::ExpressionKind::Template(pieces) => self.template(pieces, span),
            ast::ExpressionKind::Variable(variable) => {
                self.variable(variable, expected, matches!(expected, Some(Element::List(_))))
            }
            ast::ExpressionKind::Call(call) => self.call_for_value(call),
            ast::ExpressionKind::Spawn(kind, attributes) => self.spawn(*kind, attributes, span),
            ast::ExpressionKind::Start(call) => self.start(call, span),
            ast::ExpressionKind::Parenthesised(inner) => {
                Expression { span, ..self.value_for(inner, expected) }
            }
            ast::ExpressionKind::Unary(operator, operand) => self.unary(*operator, operand, span),
            ast::ExpressionKind::Binary(operator, operands) => {
                self.binary(*operator, operands, span)
            }
            ast::ExpressionKind::Choice(operands) => self.choice(operands, expected, span),
        }
    }

    pub(super) fn expressions<'e>(
        &mut self,
        expressions: impl IntoIterator<Item = &'e ast::Expression<'e>>,
    ) -> Vec<Expression> {
        expressions.into_iter().map(|expression| self.expression(expression)).collect()
    }

    fn template(&mut self, pieces: &[ast::Expression], span: Span) -> Expression {
        let mut text = |piece| {
            let piece = self.argument(piece);
            self.as_text(piece)
        };
        let mut pieces: Vec<_> = pieces.iter().map(&mut text).collect();
        for piece in pieces.iter_mut().filter(|piece| !piece.ty.fits(Scalar::String)) {
            self.report.error(errors::wrong_type(
                "a template cannot show this".into(),
                Type::STRING,
                piece,
            ));
            *piece = Expression::invalid(piece.span);
        }
        Expression::new(ExpressionKind::Template(pieces), Type::STRING, span)
    }

    /// Has anything but a number or a string written as source would write it.
    pub(super) fn as_text(&self, value: Expression) -> Expression {
        let span = value.span;
        match value.ty {
            Type::Data(_) | Type::Object(_) | Type::Array(_) if value.ty.element().is_some() => {
                Expression::new(ExpressionKind::Text(Box::new(value)), Type::STRING, span)
            }
            _ => value,
        }
    }

    pub(super) fn is_vector(&self, ty: Type) -> bool {
        matches!(ty, Type::Data(element) if Some(element) == self.names.vector())
    }

    /// The type of the result, if this is arithmetic on a `vec2`.
    pub(super) fn vector_result(
        &self,
        operator: BinaryOperator,
        left: Type,
        right: Type,
    ) -> Option<Type> {
        use BinaryOperator::*;
        match (operator, self.is_vector(left), self.is_vector(right)) {
            (Add | Subtract, true, true) => Some(left),
            (Multiply | Divide, true, false) if right.fits(Scalar::Double) => Some(left),
            (Multiply, false, true) if left.fits(Scalar::Double) => Some(right),
            _ => None,
        }
    }

    /// Where one side's type depends on what is expected, the other side says what that is.
    fn pair(
        &mut self,
        [left, right]: [&ast::Expression; 2],
        expected: Option<Element>,
    ) -> [Expression; 2] {
        let in_order = !self.needs_context(left);
        let [first, second] = if in_order { [left, right] } else { [right, left] };
        let first = self.value_for(first, expected);
        let second = self.value_for(second, expected.or(first.ty.element()));
        if in_order { [first, second] } else { [second, first] }
    }

    /// An operator with an enum, a struct, a list, a dictionary or a function on either side. It gives
    /// the operands back if they count as plain values.
    fn on_data(
        &mut self,
        operator: BinaryOperator,
        [left, right]: [Expression; 2],
        span: Span,
    ) -> Result<Expression, Box<[Expression; 2]>> {
        use BinaryOperator::*;
        let types = [left.ty, right.ty];
        let ty = match operator {
            Add if types.contains(&Type::STRING)
                && !types.iter().any(|ty| matches!(ty, Type::Object(_))) =>
            {
                return Err(Box::new([left, right].map(|side| self.as_text(side))));
            }
            _ if let Some(ty) = self.vector_result(operator, left.ty, right.ty) => Some(ty),
            Equal | NotEqual
                if left.ty.holds(right.ty) && left.ty.is_compound()
                    || right.ty.holds(left.ty) && right.ty.is_compound() =>
            {
                Some(Type::INT)
            }
            _ if types.iter().any(|ty| ty.is_compound()) => None,
            _ if comparison(operator).is_some()
                && left.ty != right.ty
                && types.iter().all(|ty| ty.is_enum() || *ty == Type::STRING) =>
            {
                None
            }
            _ => return Err(Box::new([left, right])),
        };
        let Some(ty) = ty else {
            let message = format!(
                "`{}` cannot take {} and {}",
                operator.spelling(),
                left.ty.in_words(),
                right.ty.in_words()
            );
            self.report.error(
                Diagnostic::error(span, message).follow_on_if(types.contains(&Type::Invalid)),
            );
            return Ok(Expression::invalid(span));
        };
        Ok(Expression::new(ExpressionKind::Binary(operator, Box::new([left, right])), ty, span))
    }

    fn unary(
        &mut self,
        operator: UnaryOperator,
        operand: &ast::Expression,
        span: Span,
    ) -> Expression {
        use UnaryOperator::*;
        let operand = self.expression(operand);
        if operator == Negate && self.is_vector(operand.ty) {
            let ty = operand.ty;
            return Expression::new(ExpressionKind::Unary(operator, Box::new(operand)), ty, span);
        }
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
        let mut operands = self.pair(operands.each_ref(), None);
        if operands.iter().any(|operand| matches!(operand.ty, Type::Data(_) | Type::Array(_))) {
            match self.on_data(operator, operands, span) {
                Ok(result) => return result,
                Err(plain) => operands = *plain,
            }
        }
        let [left, right] = operands;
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

    fn choice(
        &mut self,
        [condition, one, other]: &[ast::Expression; 3],
        expected: Option<Element>,
        span: Span,
    ) -> Expression {
        let condition = self.expression(condition);
        let condition =
            self.require_int(condition, |condition| errors::wrong_condition("?", condition), span);
        let [one, other] = self.pair([one, other], expected);
        let widened = [one.ty, other.ty]
            .map(|ty| ty.element().filter(|_| ty != Type::Invalid).map_or(ty, Type::from));
        let common = widened
            .into_iter()
            .chain([Type::Object(Kind::Any)])
            .find(|ty| ty.holds(one.ty) && ty.holds(other.ty));
        let Some(ty) = common.or((one.ty == other.ty && !one.ty.is_compound()).then_some(one.ty))
        else {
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
