//! Expressions, and the conversions between types that the source leaves unwritten.

use gpl_abi::builtins::Builtin;
use gpl_abi::collision::Reach;
use gpl_abi::value::{Type, Value};

use super::{Lowered, Lowerer};
use crate::check::tree::{self, ExpressionKind};
use crate::ir::{Comparison, Expression, Operation, Statement};
use crate::semantics::operators::{self, truth};
use crate::source::Span;
use crate::syntax::ast::BinaryOperator;

impl Lowerer<'_> {
    pub(super) fn expression(&mut self, expression: &tree::Expression) -> Lowered {
        let span = expression.bare_span;
        let ir = match &expression.kind {
            _ if self.is_path(expression) => {
                let path = self.path_to(expression);
                self.read(&path, span).remove(0)
            }
            ExpressionKind::Literal(value) => self.literal(value, span),
            ExpressionKind::Text(value) => {
                let element = value.ty.element().expect("it is a value");
                let parts = self.parts(value, element);
                self.text_of(parts, element, span)
            }
            ExpressionKind::Binary(operator, operands)
                if operands.iter().any(|operand| operand.ty.is_compound()) =>
            {
                self.compare_wholes(*operator, operands)
            }
            ExpressionKind::Constant(value) => Expression::constant(value.clone()),
            ExpressionKind::None => Expression::constant(Type::Reference.zero()),
            ExpressionKind::This => self.this(),
            ExpressionKind::Variable(id) => self.variable(*id),
            ExpressionKind::Array(array, indexes) => self.element(*array, indexes, span),
            ExpressionKind::Animation(routine) => Expression::int(routine.0 as i32),
            ExpressionKind::Field(object, field) => self.field(object, *field, expression.ty),
            ExpressionKind::Template(pieces) => {
                let pieces = self.values(pieces).into_iter().map(|piece| piece.ir).collect();
                operators::template(pieces, || self.site(span, ""))
            }
            ExpressionKind::Unary(operator, operand) => {
                let operand = self.expression(operand).ir;
                operators::unary(*operator, operand, || self.site(span, ""))
            }
            ExpressionKind::Binary(
                operator @ (BinaryOperator::And | BinaryOperator::Or),
                operands,
            ) => self.logical(*operator, operands),
            ExpressionKind::Binary(operator, operands) => {
                let mut operands = self.values(&operands[..]);
                self.binary(*operator, operands.remove(0), operands.remove(0))
            }
            ExpressionKind::Choice(operands) => self.choice(operands, expression.ty),
            ExpressionKind::Call(call) => {
                self.call(call).expect("a call for a value returns one").remove(0)
            }
            ExpressionKind::Start(call) => {
                self.start(call);
                self.keep(Expression::call(Builtin::NewestScript, []))
            }
            ExpressionKind::Spawn(shape, fields) => self.spawn(*shape, fields, span),
            ExpressionKind::SpawnHeir(class, fields) => self.spawn_heir(class, fields, span),
            _ => unreachable!("the rest have several parts, or an error"),
        };
        Lowered { ir: Expression { span, ..ir }, ty: expression.ty, span: expression.span }
    }

    pub(super) fn literal(&mut self, value: &Value, span: Span) -> Expression {
        if let Value::String(text) = value {
            self.program.literal_spans.entry(text.to_string()).or_insert(span);
        }
        Expression::constant(value.clone())
    }

    /// `&&` and `||`. If the right operand takes statements, they go under an `if`.
    fn logical(
        &mut self,
        operator: BinaryOperator,
        [left, right]: &[tree::Expression; 2],
    ) -> Expression {
        let left = self.expression(left).ir;
        let (mut code, right) = self.collect(|lowerer| lowerer.expression(right).ir);
        let is_and = operator == BinaryOperator::And;
        if code.is_empty() {
            let as_int =
                |number: Expression| if number.ty == Type::Int { number } else { truth(number) };
            return as_int(left)
                .combine(if is_and { Operation::And } else { Operation::Or }, as_int(right));
        }
        let result = Expression::local(self.temporary(Type::Int), Type::Int);
        self.emit(Statement::store(result.clone(), truth(left)));
        code.push(Statement::store(result.clone(), truth(right)));
        self.emit(Statement::when(
            result.clone().compare(Comparison::Equal, Expression::int(is_and.into())),
            code,
        ));
        result
    }

    pub(super) fn binary(
        &mut self,
        operator: BinaryOperator,
        left: Lowered,
        right: Lowered,
    ) -> Expression {
        let span = left.span.to(right.span);
        if left.ty.scalar().is_some() {
            return operators::binary(operator, left.ir, right.ir, || self.site(span, ""));
        }
        if let Some(comparison) = operators::comparison(operator) {
            return reference_to(left.ir)
                .resolved()
                .compare(comparison, reference_to(right.ir).resolved());
        }
        let reach = if operator == BinaryOperator::Near { Reach::Near } else { Reach::Touches };
        self.object_itself(left).combine(Operation::Collides(reach), self.object_itself(right))
    }

    /// `condition ? one : other`
    fn choice(
        &mut self,
        [condition, one, other]: &[tree::Expression; 3],
        ty: tree::Type,
    ) -> Expression {
        let condition = self.expression(condition).ir;
        let [(mut then, one), (mut otherwise, other)] =
            [one, other].map(|arm| self.collect(|lowerer| lowerer.converted(arm, ty)));
        if then.is_empty() && otherwise.is_empty() {
            return Expression::new(one.ty, Operation::Select, [condition, one, other]);
        }
        let result = Expression::local(self.temporary(one.ty), one.ty);
        then.push(Statement::store(result.clone(), one));
        otherwise.push(Statement::store(result.clone(), other));
        self.emit(Statement::If { condition, then, otherwise });
        result
    }

    /// Lowers a value for a variable of a type that holds it.
    pub(super) fn converted(&mut self, value: &tree::Expression, ty: tree::Type) -> Expression {
        let value = self.expression(value);
        self.convert(value, ty)
    }

    pub(super) fn convert(&mut self, value: Lowered, ty: tree::Type) -> Expression {
        match (ty, value.ty) {
            (tree::Type::Object(_), _) => reference_to(value.ir),
            (tree::Type::Slot(_), tree::Type::None) => Expression::int(0),
            (tree::Type::STRING, tree::Type::Data(element)) => {
                self.text_of(vec![value.ir], element, value.span)
            }
            (tree::Type::Scalar(ty), _) => {
                operators::widen(value.ir, ty, || self.site(value.span, ""))
            }
            _ => value.ir,
        }
    }
}

pub fn reference_to(object: Expression) -> Expression {
    if object.ty == Type::Reference { object } else { object.referred() }
}
