//! The type rules of the operators, and the IR that each becomes.

use gpl_abi::builtins::Builtin;
use gpl_abi::collision::Reach;
use gpl_abi::value::{Type, Value};

use super::types::{Ty, Typed};
use super::{Checker, errors};
use crate::diagnostics::Diagnostic;
use crate::ir::{Comparison, Expression, Operation, Place, Statement};
use crate::source::Span;
use crate::syntax::ast::{self, BinaryOperator, ExpressionKind, Kind, UnaryOperator};

/// What an operator takes.
#[derive(Clone, Copy)]
pub enum Operands {
    /// This type, or one that widens to it.
    UpTo(Type),
    Objects,
}

impl Operands {
    pub fn of(operator: BinaryOperator) -> Operands {
        use BinaryOperator::*;
        match operator {
            Remainder | BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight => {
                Operands::UpTo(Type::Int)
            }
            Or | And | Subtract | Multiply | Divide => Operands::UpTo(Type::Double),
            Add | Equal | NotEqual | Less | Greater | LessOrEqual | GreaterOrEqual => {
                Operands::UpTo(Type::String)
            }
            Touches | Near => Operands::Objects,
        }
    }

    pub fn allow(self, ty: Ty) -> bool {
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
            ExpressionKind::Literal(value) => Some(self.literal(value, span)),
            ExpressionKind::None => {
                return Typed {
                    ty: Ty::None,
                    ir: Expression::constant(Type::Reference.zero()),
                    span,
                };
            }
            ExpressionKind::Template(pieces) => self.template(pieces, span),
            ExpressionKind::Variable(variable) => return self.reference(variable).value,
            ExpressionKind::Call(call) => return self.call_for_value(call),
            ExpressionKind::Spawn(kind, attributes) => return self.spawn(*kind, attributes, span),
            ExpressionKind::Start(call) => {
                self.start_call(call);
                Some(self.keep(Expression::call(Builtin::NewestScript, [])))
            }
            ExpressionKind::Parenthesised(inner) => {
                return Typed { span, ..self.expression(inner) };
            }
            ExpressionKind::Unary(operator, operand) => self.unary(*operator, operand, span),
            ExpressionKind::Binary(
                operator @ (BinaryOperator::And | BinaryOperator::Or),
                operands,
            ) => self.logical(*operator, operands),
            ExpressionKind::Binary(operator, operands) => self.binary(*operator, operands),
            ExpressionKind::Choice(operands) => return self.choice(operands, span),
        };
        ir.map_or(Typed::invalid(span), |ir| Typed::scalar(ir, span))
    }

    fn literal(&mut self, value: &Value, span: Span) -> Expression {
        if let Value::String(text) = value {
            self.program.literal_spans.entry(text.to_string()).or_insert(span);
            self.warn_of_plain_string(text, span);
        }
        Expression::constant(value.clone())
    }

    fn template(&mut self, pieces: &'a [ast::Expression<'a>], span: Span) -> Option<Expression> {
        let mut pieces = self.values(pieces);
        for piece in pieces.iter_mut().filter(|piece| !piece.ty.fits(Type::String)) {
            self.complain(errors::wrong_type(
                "a template takes numbers and strings".into(),
                Ty::Scalar(Type::String),
                piece,
            ));
            *piece = Typed::invalid(piece.span);
        }
        Some(match &pieces[..] {
            [] => Expression::constant(Type::String.zero()),
            [only] if only.ir.ty == Type::String => only.ir.clone(),
            _ => self.join(pieces.into_iter().map(|piece| in_template(piece.ir)), span),
        })
    }

    fn unary(
        &mut self,
        operator: UnaryOperator,
        operand: &'a ast::Expression<'a>,
        span: Span,
    ) -> Option<Expression> {
        let operand = self.expression(operand);
        let allowed = Operands::UpTo(if operator == UnaryOperator::Complement {
            Type::Int
        } else {
            Type::Double
        });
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
            UnaryOperator::Complement => {
                return operand.combine(Operation::BitXor, Expression::int(-1));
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

    /// `&&` and `||`. If the right operand takes statements, they go under an `if`.
    fn logical(
        &mut self,
        operator: BinaryOperator,
        [left, right]: &'a [ast::Expression<'a>; 2],
    ) -> Option<Expression> {
        let left = self.expression(left);
        let (mut code, right) = self.collect(|checker| checker.expression(right));
        self.check_operands(operator, &left, &right)?;
        let is_and = operator == BinaryOperator::And;
        if code.is_empty() {
            let as_int =
                |number: Expression| if number.ty == Type::Int { number } else { truth(number) };
            return Some(
                as_int(left.ir)
                    .combine(if is_and { Operation::And } else { Operation::Or }, as_int(right.ir)),
            );
        }
        let result = Expression::local(self.temporary(Type::Int), Type::Int);
        self.emit(Statement::store(result.clone(), truth(left.ir)));
        code.push(Statement::store(result.clone(), truth(right.ir)));
        self.emit(Statement::when(
            result.clone().compare(Comparison::Equal, Expression::int(is_and.into())),
            code,
        ));
        Some(result)
    }

    fn binary(
        &mut self,
        operator: BinaryOperator,
        operands: &'a [ast::Expression<'a>; 2],
    ) -> Option<Expression> {
        let [left, right] = <[Typed; 2]>::try_from(self.values(operands)).ok()?;
        if matches!(operator, BinaryOperator::Equal | BinaryOperator::NotEqual)
            && may_be_same_object(&left, &right)
        {
            let [left, right] = [left, right].map(|object| self.reference_to(object).resolved());
            return Some(left.compare(comparison(operator)?, right));
        }
        self.check_operands(operator, &left, &right)?;
        Some(self.lower_binary(operator, left, right))
    }

    fn check_operands(
        &mut self,
        operator: BinaryOperator,
        left: &Typed,
        right: &Typed,
    ) -> Option<()> {
        let allowed = Operands::of(operator);
        for (side, operand, other) in [("left", left, right), ("right", right, left)] {
            if !allowed.allow(operand.ty) {
                let error = errors::operand(side, operator.spelling(), allowed, operand);
                let is_follow_on =
                    error.is_follow_on || comparison(operator).is_some() && other.ty == Ty::Invalid;
                self.report(error.follow_on_if(is_follow_on), right.span);
            }
        }
        (allowed.allow(left.ty) && allowed.allow(right.ty)).then_some(())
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
            BinaryOperator::Touches | BinaryOperator::Near => {
                let reach =
                    if operator == BinaryOperator::Near { Reach::Near } else { Reach::Touches };
                return self
                    .object_itself(left)
                    .combine(Operation::Collides(reach), self.object_itself(right));
            }
            BinaryOperator::Add => Operation::Add,
            BinaryOperator::Subtract => Operation::Subtract,
            BinaryOperator::Multiply => Operation::Multiply,
            BinaryOperator::Divide => Operation::Divide(self.site(span, "")),
            BinaryOperator::Remainder => Operation::Remainder(self.site(span, "")),
            BinaryOperator::BitAnd => Operation::BitAnd,
            BinaryOperator::BitOr => Operation::BitOr,
            BinaryOperator::BitXor => Operation::BitXor,
            BinaryOperator::ShiftLeft => Operation::ShiftLeft,
            BinaryOperator::ShiftRight => Operation::ShiftRight,
            _ => Operation::Compare(
                comparison(operator).expect("`&&` and `||` are lowered elsewhere"),
            ),
        };
        let (left, right) =
            (self.coerce(left, Ty::Scalar(wider)), self.coerce(right, Ty::Scalar(wider)));
        match operation {
            Operation::Compare(comparison) => compare(left, comparison, right),
            _ => left.combine(operation, right),
        }
    }

    /// `condition ? one : other`
    fn choice(
        &mut self,
        [condition, one, other]: &'a [ast::Expression<'a>; 3],
        span: Span,
    ) -> Typed {
        let condition = self.expression(condition);
        let condition =
            self.require_int(condition, |condition| errors::wrong_condition("?", condition), span);
        let [(mut then, one), (mut otherwise, other)] =
            [one, other].map(|arm| self.collect(|checker| checker.expression(arm)));
        let common = [one.ty, other.ty, Ty::Object(Kind::Any)]
            .into_iter()
            .find(|ty| ty.holds(one.ty) && ty.holds(other.ty));
        let Some(ty) = common.or((one.ty == other.ty).then_some(one.ty)) else {
            let message = format!(
                "the two sides of `:` are {} and {}",
                one.ty.in_words(),
                other.ty.in_words()
            );
            self.complain(
                Diagnostic::error(span, message)
                    .follow_on_if(one.ty == Ty::Invalid || other.ty == Ty::Invalid),
            );
            return Typed::invalid(span);
        };
        [&one, &other].into_iter().for_each(|arm| self.note_use(arm));
        let [one, other] = [one, other].map(|arm| self.coerce(arm, ty));
        if then.is_empty() && otherwise.is_empty() {
            return Typed {
                ty,
                ir: Expression::new(one.ty, Operation::Select, [condition, one, other]),
                span,
            };
        }
        let result = Expression::local(self.temporary(one.ty), one.ty);
        then.push(Statement::store(result.clone(), one));
        otherwise.push(Statement::store(result.clone(), other));
        self.emit(Statement::If { condition, then, otherwise });
        Typed { ty, ir: result, span }
    }

    /// Converts a value for a variable of a type that holds it.
    pub(super) fn coerce(&mut self, value: Typed, ty: Ty) -> Expression {
        match (ty, value.ty) {
            (Ty::Object(_), _) => self.reference_to(value),
            (Ty::Slot(_), Ty::None) => Expression::int(0),
            (Ty::Scalar(Type::String), _) if value.ir.ty != Type::String => {
                self.join([value.ir], value.span)
            }
            (Ty::Scalar(Type::Double), _) => value.ir.widened(),
            _ => value.ir,
        }
    }

    /// The same, or an error if `holder`, of that type, cannot hold the value.
    pub(super) fn require(&mut self, holder: &str, ty: Ty, value: Typed) -> Option<Expression> {
        if !ty.holds(value.ty) {
            self.complain(errors::cannot_hold(holder, ty, &value));
            return None;
        }
        Some(self.coerce(value, ty))
    }

    pub(super) fn require_int(
        &mut self,
        value: Typed,
        error: impl FnOnce(&Typed) -> Diagnostic,
        construct: Span,
    ) -> Expression {
        if !value.ty.fits(Type::Int) {
            self.report(error(&value), construct);
            return Expression::int(0);
        }
        value.ir
    }

    /// Makes one operation of a whole chain of `+`.
    fn join(&mut self, operands: impl IntoIterator<Item = Expression>, span: Span) -> Expression {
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

/// Unlike `+`, a template writes every whole digit of a double.
fn in_template(piece: Expression) -> Expression {
    if piece.ty == Type::Double { Expression::call(Builtin::InFull, [piece]) } else { piece }
}

/// Compares two values of one type.
pub fn compare(left: Expression, comparison: Comparison, right: Expression) -> Expression {
    match left.ty {
        Type::String => Expression::call(Builtin::CompareText, [left, right])
            .compare(comparison, Expression::int(0)),
        _ => left.compare(comparison, right),
    }
}

fn comparison(operator: BinaryOperator) -> Option<Comparison> {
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

/// gpl refuses to compare two declared shapes, so one side must be something that gpl does not have.
fn may_be_same_object(left: &Typed, right: &Typed) -> bool {
    let is_object = |value: &Typed| matches!(value.ty, Ty::Object(_) | Ty::None);
    let varies = |value: &Typed| {
        value.ir.ty == Type::Reference
            || value.ty == Ty::OBJECT
            || value.ir.any(&mut |part| matches!(part.operation, Operation::Load(Place::Local(_))))
    };
    is_object(left) && is_object(right) && (varies(left) || varies(right))
}

/// 0 if the number is, or else 1.
fn truth(number: Expression) -> Expression {
    let zero = Expression::constant(number.ty.zero());
    number.compare(Comparison::NotEqual, zero)
}
