//! Checks `name[index].member`, for reading or for writing.

use gpl_abi::value::Value;

use super::Checker;
use super::errors::{self, Outcome, Root};
use super::tree::{Expression, ExpressionKind};
use super::types::{Scalar, Type};
use crate::resolve::Use;
use crate::resolve::definitions::{ArrayForm, DefinitionId, Meaning};
use crate::resolve::fields::Field;
use crate::source::Span;
use crate::syntax::ast::{self, Kind, Name, Variable};

impl Checker<'_> {
    pub(super) fn variable(&mut self, variable: &Variable) -> Expression {
        self.variable_or_array(variable, false)
    }

    /// An expression in a place where a whole array may stand.
    pub(super) fn argument(&mut self, argument: &ast::Expression) -> Expression {
        match &argument.kind {
            ast::ExpressionKind::Variable(variable) => self.variable_or_array(variable, true),
            _ => self.expression(argument),
        }
    }

    fn variable_or_array(&mut self, variable: &Variable, allows_array: bool) -> Expression {
        let indexes = self.expressions(&variable.indexes);
        let Some((first, declared, members)) = self.start_of(variable) else {
            return Expression::invalid(variable.span);
        };
        let root = Root { declared, ty: first.ty };
        let indexed =
            self.indexed(variable, root, first, indexes, allows_array && members.is_empty());
        let whole = indexed.and_then(|first| {
            members
                .iter()
                .try_fold(first, |object, member| self.member(variable, root, object, *member))
        });
        whole.unwrap_or_else(|error| {
            self.report.error_in(variable.span, *error);
            Expression::invalid(variable.span)
        })
    }

    /// What a variable starts with, where that is declared, and the members that follow it. It is `None`
    /// if the name has been reported already.
    fn start_of<'v>(
        &mut self,
        variable: &'v Variable<'v>,
    ) -> Option<(Expression, Span, &'v [Name<'v>])> {
        if let Some(call) = &variable.call {
            return Some((self.call_for_value(call), call.name.span, &variable.members));
        }
        let (name, members) = match self.names.use_of(variable.name)? {
            Use::Scene => variable.members.split_first()?,
            _ => (&variable.name, &variable.members[..]),
        };
        // An error at run time names all that comes before the next member.
        let span = Span {
            end: members.first().map_or(variable.span.end, |next| next.span.start),
            ..variable.span
        };
        let this = || Expression::new(ExpressionKind::This, Type::OBJECT, span);
        let first = match self.names.use_of(*name)? {
            Use::Definition(id) => {
                return Some((
                    self.defined(id, span),
                    self.names.definition(id).name.span,
                    members,
                ));
            }
            Use::Field(field) => self.field_of(this(), Kind::OBJECT, field, span),
            Use::This => this(),
            Use::Constant(value) => Expression::int(value, span),
            Use::Super | Use::Scene => return None,
        };
        Some((first, name.span, members))
    }

    fn defined(&mut self, id: DefinitionId, span: Span) -> Expression {
        self.start_up.note_use(self.here.routine, id);
        let kind = match self.names.definition(id).meaning {
            _ if let Some(value) = self.known.constants.get(&id) => match value {
                Value::Reference(_) => ExpressionKind::None,
                _ => ExpressionKind::Constant(value.clone()),
            },
            Meaning::Array(_) => ExpressionKind::Array(id, Vec::new()),
            Meaning::Animation { routine, .. } => ExpressionKind::Animation(routine),
            Meaning::Scene(number) => return Expression::int(self.names.scene_value(number), span),
            Meaning::Notification { value, .. } => return Expression::int(value, span),
            Meaning::Invalid => ExpressionKind::Invalid,
            _ => ExpressionKind::Variable(id),
        };
        Expression::new(kind, self.type_of(id), span)
    }

    pub(super) fn type_of(&self, id: DefinitionId) -> Type {
        match self.names.definition(id).meaning {
            Meaning::Array(form) => Type::Array(form),
            Meaning::Item(_) => self.item_types[&id],
            Meaning::Animation { kind, .. } => Type::Code(kind),
            Meaning::Invalid => Type::Invalid,
            other => other.element().map_or(Type::INT, Type::from),
        }
    }

    fn indexed(
        &mut self,
        variable: &Variable,
        root: Root,
        first: Expression,
        indexes: Vec<Expression>,
        allows_array: bool,
    ) -> Outcome<Expression> {
        let (array, form) = match (&first.kind, first.ty) {
            (ExpressionKind::Array(array, _), Type::Array(form))
                if indexes.len() <= form.dimensions =>
            {
                (*array, form)
            }
            _ if indexes.is_empty() => return Ok(first),
            _ => return Err(errors::not_an_array(variable, root).into()),
        };
        let ty = match form.dimensions - indexes.len() {
            0 => form.element.into(),
            _ if !allows_array => {
                return Err(errors::whole_array(variable, root, form.dimensions).into());
            }
            _ if indexes.is_empty() => first.ty,
            dimensions => Type::Row(ArrayForm { dimensions, ..form }),
        };
        // A row's indexes only say which dimension is meant, so their values do not matter.
        for (axis, index) in indexes.iter().enumerate().filter(|_| !matches!(ty, Type::Row(_))) {
            if !index.ty.fits(Scalar::Int) {
                return Err(errors::index_type(variable, index).into());
            }
            self.warn_of_index(variable, index, self.known.size(array, axis));
        }
        Ok(Expression {
            kind: ExpressionKind::Array(array, indexes),
            ty,
            span: first.span,
            bare_span: variable.span,
        })
    }

    fn member(
        &mut self,
        variable: &Variable,
        root: Root,
        object: Expression,
        member: Name,
    ) -> Outcome<Expression> {
        let Type::Object(kind) = object.ty else {
            return Err(errors::not_an_object(variable, root, object.ty, member).into());
        };
        let field = self.field(kind, member, || errors::unknown_member(variable, kind, member))?;
        Ok(self.field_of(object, kind, field, Span { end: member.span.end, ..variable.span }))
    }

    /// What a name means for an object of some kind. `unknown` words the error for a shape without it.
    pub(super) fn field(
        &mut self,
        kind: Kind,
        name: Name,
        unknown: impl FnOnce() -> crate::diagnostics::Diagnostic,
    ) -> Outcome<Field> {
        let field = match self.view().attribute(kind, name.text) {
            Some(attribute) => Field::Attribute(attribute),
            None if kind == Kind::OBJECT => self.view().field(name, &self.report)?,
            None => {
                return Err(unknown()
                    .maybe_help(self.report.hint(|| self.view().attribute_hint(kind, name.text)))
                    .into());
            }
        };
        self.names.mention_field(&mut self.index, name, field);
        Ok(field)
    }

    fn field_of(&self, object: Expression, kind: Kind, field: Field, span: Span) -> Expression {
        Expression::new(
            ExpressionKind::Field(Box::new(object), field),
            Type::of_field(field, kind, self.names),
            span,
        )
    }

    /// Whether it is one of gpl's own objects, named in a way that gpl itself has.
    pub(super) fn is_declared_shape(&self, object: &Expression) -> bool {
        let is_declared = match object.kind {
            ExpressionKind::Variable(id) | ExpressionKind::Array(id, _) => {
                self.names.definition(id).meaning.is_declared_objects()
            }
            _ => false,
        };
        let varies = |part: &Expression| match part.kind {
            ExpressionKind::Variable(id) | ExpressionKind::Array(id, _) => {
                self.names.definition(id).is_local
            }
            ExpressionKind::This
            | ExpressionKind::Call(_)
            | ExpressionKind::Start(_)
            | ExpressionKind::Spawn(..) => true,
            _ => false,
        };
        is_declared && object.ty != Type::OBJECT && !object.any(&varies)
    }
}
