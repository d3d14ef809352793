//! Assignments, and what else can be changed.

use gpl_abi::attribute::Attribute;

use super::tree::{Assignment, Expression, ExpressionKind, StatementKind};
use super::types::{Operands, Type};
use super::{Checker, errors};
use crate::diagnostics::Diagnostic;
use crate::resolve::definitions::{Growth, Meaning};
use crate::resolve::fields::Field;
use crate::syntax::ast::{self, AssignOperator, BinaryOperator};

/// Whether something can be changed, and if not, why.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Writable,
    Constant,
    /// The variable of a `for (item in ...)`, or a part of it.
    Item,
    /// An unnamed function's copy of a local, or a part of that.
    Captured,
    /// An object, a block or a result, which is not a variable at all.
    Itself,
}

impl Checker<'_> {
    pub(super) fn assignment(&mut self, source: &ast::Assignment) -> Option<StatementKind> {
        let target = self.variable(&source.target, None, false);
        let operator = match source.operator {
            AssignOperator::Set => None,
            AssignOperator::Update(operator) | AssignOperator::Step(operator) => Some(operator),
        };
        let mut value = source
            .value
            .as_ref()
            .map_or(Expression::int(1, source.span), |value| self.expecting(value, target.ty));
        if let Type::Slot(_) = target.ty {
            self.note_given_block(&value);
        }
        if target.ty == Type::STRING
            && operator == Some(BinaryOperator::Add)
            && !matches!(value.ty, Type::Object(_))
        {
            value = self.as_text(value);
        }
        let access = self.note_change(&target);
        let is_arithmetic = operator
            .and_then(|operator| self.vector_result(operator, target.ty, value.ty))
            == Some(target.ty);
        let error = self.refusal_to_change(&target, access).or_else(|| match target.ty {
            _ if is_arithmetic && access == Access::Writable => None,
            Type::Array(form) if form.growth == Growth::Fixed => Some(fixed_size(source)),
            _ => Some(
                assignment_error(source, access, target.ty, &value)?
                    .maybe_help(position_help(&target, &value)),
            ),
        });
        if let Some(error) = error {
            self.report.error_in(source.span, error);
            return None;
        }
        if let ExpressionKind::Field(object, field) = &target.kind
            && let Type::Object(kind) = object.ty
        {
            self.note_write(kind, *field, target.span, value.span);
        }
        self.require_class(self.declared_name(&target), &value);
        Some(StatementKind::Assign(Box::new(Assignment { target, operator, value })))
    }

    /// Notes that something may be changed, and returns whether it can be.
    pub(super) fn note_change(&mut self, target: &Expression) -> Access {
        self.usage.changed.extend(target.root_variable());
        match target.root().kind {
            ExpressionKind::Variable(id) | ExpressionKind::Array(id, _) => {
                match self.names.definition(id).meaning {
                    meaning if meaning.is_declared_objects() => Access::Itself,
                    Meaning::Subject(_) => Access::Itself,
                    _ if self.is_captured(id) => Access::Captured,
                    Meaning::Variable { is_const: false, .. }
                    | Meaning::Alias(_)
                    | Meaning::Argument(_) => Access::Writable,
                    Meaning::Array(form) if !form.is_const => Access::Writable,
                    Meaning::Item(_) => Access::Item,
                    _ => Access::Constant,
                }
            }
            ExpressionKind::Constant(_) | ExpressionKind::None => Access::Constant,
            ExpressionKind::Field(..) | ExpressionKind::Invalid => Access::Writable,
            _ => Access::Itself,
        }
    }

    /// The error for a change to a variable that cannot be changed.
    pub(super) fn refusal_to_change(
        &self,
        target: &Expression,
        access: Access,
    ) -> Option<Diagnostic> {
        let name = self.names.written_name(target.root().span);
        let error = |message: String| Diagnostic::error(target.bare_span, message);
        Some(match access {
Access::Constant => error(format!("`{name}` is a constant, and cannot be changed")),
Access::Item => error(format!("`{name}` is a copy of an element, and cannot be changed without `ref`"))
.help(format!("to change the elements themselves, write `for (ref {name} in ...)`")),
Access::Captured => error(format!("this function has only a copy of `{name}`, and cannot change it"))
.help("keep what has to change in a global, a member or a `static` local"),
Access::Itself if !std::ptr::eq(target, target.root()) => error("this is part of a value that is in no variable".into())
.help("a result is a copy, so put it into a variable, or change the one that it came from"),
Access::Itself | Access::Writable => return None,
})
    }
}

fn fixed_size(assignment: &ast::Assignment) -> Diagnostic {
    let name = assignment.target.name.text;
    Diagnostic::error(
        assignment.target.span,
        format!("`{name}` is an array, so it cannot be assigned as a whole"),
    )
    .help(format!("a list can be, which is declared with empty brackets, as `{name}[]`"))
}

fn position_help(target: &Expression, value: &Expression) -> Option<String> {
    let ExpressionKind::Field(_, Field::Attribute(axis @ (Attribute::X | Attribute::Y))) =
        target.kind
    else {
        return None;
    };
    let help = format!(
        "to move by less than a pixel, write `position.{}` here, with `import graphics;`",
        axis.info().name
    );
    (value.ty == Type::DOUBLE).then_some(help)
}

fn assignment_error(
    assignment: &ast::Assignment,
    access: Access,
    ty: Type,
    value: &Expression,
) -> Option<Diagnostic> {
    let is_assignable = match (access, assignment.operator, ty) {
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
