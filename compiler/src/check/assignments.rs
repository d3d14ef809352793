//! Assignments.

use super::tree::{Assignment, Expression, ExpressionKind, StatementKind};
use super::types::{Operands, Type};
use super::{Checker, errors};
use crate::diagnostics::Diagnostic;
use crate::resolve::definitions::Meaning;
use crate::syntax::ast::{self, AssignOperator};

/// Whether something can be assigned, and if not, why.
enum Access {
    Writable,
    Constant,
    /// The variable of a `for (item in ...)`.
    Item,
    /// An object, a block or a result, which is not a variable at all.
    Itself,
}

impl Checker<'_> {
    pub(super) fn assignment(&mut self, source: &ast::Assignment) -> Option<StatementKind> {
        let target = self.variable(&source.target);
        let value = source
            .value
            .as_ref()
            .map_or(Expression::int(1, source.span), |value| self.expression(value));
        if let Type::Slot(_) = target.ty {
            self.note_given_block(&value);
        }
        if let Some(error) = assignment_error(source, self.access_to(&target), target.ty, &value) {
            self.report.error_in(source.span, error);
            return None;
        }
        if let ExpressionKind::Field(object, field) = &target.kind
            && let Type::Object(kind) = object.ty
        {
            self.note_write(kind, *field, target.span, value.span);
        }
        let operator = match source.operator {
            AssignOperator::Set => None,
            AssignOperator::Update(operator) | AssignOperator::Step(operator) => Some(operator),
        };
        Some(StatementKind::Assign(Box::new(Assignment { target, operator, value })))
    }

    fn access_to(&self, target: &Expression) -> Access {
        match target.kind {
            ExpressionKind::Variable(id) | ExpressionKind::Array(id, _) => {
                match self.names.definition(id).meaning {
                    meaning if meaning.is_declared_objects() => Access::Itself,
                    Meaning::Variable { is_const: false, .. } => Access::Writable,
                    Meaning::Array(form) if !form.is_const => Access::Writable,
                    Meaning::Item(_) => Access::Item,
                    Meaning::Subject(_) => Access::Itself,
                    _ => Access::Constant,
                }
            }
            ExpressionKind::Constant(_) | ExpressionKind::None => Access::Constant,
            ExpressionKind::Field(..) | ExpressionKind::Invalid => Access::Writable,
            _ => Access::Itself,
        }
    }
}

fn assignment_error(
    assignment: &ast::Assignment,
    access: Access,
    ty: Type,
    value: &Expression,
) -> Option<Diagnostic> {
    let ast::Variable { name: ast::Name { text: name, .. }, span, .. } = assignment.target;
    let is_assignable = match (access, assignment.operator, ty) {
        (Access::Constant, ..) => {
            return Some(Diagnostic::error(
                span,
                format!("`{name}` is a constant, and cannot be changed"),
            ));
        }
        (Access::Item, ..) => {
            let error = Diagnostic::error(
                span,
                format!("`{name}` is a copy of an element, and cannot be changed"),
            );
            return Some(error.help("to change the elements, loop over their indexes"));
        }
        (_, AssignOperator::Set, Type::Code(_)) => {
            return Some(errors::assigned_to_code(assignment));
        }
        (Access::Itself, ..) => false,
        (_, AssignOperator::Set, _) => true,
        (_, AssignOperator::Update(operator), _) => Operands::of(operator).allow(ty),
        (_, AssignOperator::Step(_), _) => Type::INT.holds(ty),
    };
    match (ty, value.ty) {
        _ if !is_assignable => Some(errors::target_type(assignment, ty)),
        _ if ty.holds(value.ty) => None,
        (Type::Slot(own), Type::Code(block) | Type::Slot(block)) => {
            Some(errors::assigned_block_shape(own, block, value))
        }
        _ => Some(errors::assigned_type(assignment, ty, value)),
    }
}
