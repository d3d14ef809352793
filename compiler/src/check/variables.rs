//! Checks `name[index].member`, for reading or for writing.

use gpl_abi::value::Value;

use super::Checker;
use super::errors::{self, Outcome, Root};
use super::tree::{Expression, ExpressionKind};
use super::types::{Scalar, Type};
use crate::resolve::Use;
use crate::resolve::definitions::{ArrayForm, DefinitionId, Growth, Meaning};
use crate::resolve::element::Element;
use crate::resolve::fields::Field;
use crate::source::Span;
use crate::syntax::ast::{self, Kind, Name, Step, Variable};

impl Checker<'_> {
    /// An expression in a place where any whole array may stand.
    pub(super) fn argument(&mut self, argument: &ast::Expression) -> Expression {
        match &argument.kind {
            ast::ExpressionKind::Variable(variable) => self.variable(variable, None, true),
            _ => self.expression(argument),
        }
    }

    /// One of gpl's own arrays is not a value, so it stands whole only where `allows_array` says so.
    pub(super) fn variable(
        &mut self,
        variable: &Variable,
        expected: Option<Element>,
        allows_array: bool,
    ) -> Expression {
        let Some((first, declared, steps)) = self.start_of(variable, expected) else {
            self.expressions(variable.operands());
            return Expression::invalid(variable.span);
        };
        let root = Root { declared, ty: first.ty };
        let whole =
            self.indexed(variable, root, first, steps, allows_array).and_then(|(first, rest)| {
                rest.iter().try_fold(first, |value, step| match step {
                    Step::Member(member) => self.member(variable, root, value, *member),
                    Step::Index(index, brackets) => {
                        self.index_into(variable, root, value, index, *brackets)
                    }
                })
            });
        whole.unwrap_or_else(|error| {
            self.report.error_in(variable.span, *error);
            Expression::invalid(variable.span)
        })
    }

    /// What a variable starts with, where that is declared, and the steps that follow it. It is `None`
    /// if the name has been reported already.
    fn start_of<'v>(
        &mut self,
        variable: &'v Variable<'v>,
        expected: Option<Element>,
    ) -> Option<(Expression, Span, &'v [Step<'v>])> {
        if let Some(head) = &variable.head {
            return Some((self.expression(head), variable.name.span, &variable.steps));
        }
        let (name, steps) = match (self.names.use_of(variable.name)?, &variable.steps[..]) {
            (Use::Scene, [Step::Member(name), rest @ ..]) => (*name, rest),
            (Use::Enum(element), [Step::Member(name), rest @ ..]) => {
                return Some((
                    self.qualified_value(element, *name, variable.name.span.to(name.span)),
                    name.span,
                    rest,
                ));
            }
            (_, steps) => (variable.name, steps),
        };
        // An error at run time names all that comes before the next member.
        let next_member = steps.iter().find(|step| matches!(step, Step::Member(_)));
        let span = Span {
            end: next_member.map_or(variable.span.end, |next| next.span().start),
            ..variable.span
        };
        let found = self.names.use_of(name)?;
        let declared =
            if let Use::Definition(id) = found { self.names.definition(id).name } else { name };
        Some((
            self.used(found, name, span, expected.filter(|_| steps.is_empty()))?,
            declared.span,
            steps,
        ))
    }

    pub(super) fn used(
        &mut self,
        found: Use,
        name: Name,
        span: Span,
        expected: Option<Element>,
    ) -> Option<Expression> {
        let this = || Expression::new(ExpressionKind::This, Type::OBJECT, span);
        Some(match found {
            Use::Definition(id) => self.defined(id, span),
            Use::Field(field) => self.field_of(this(), Kind::OBJECT, field, span),
            Use::This => this(),
            Use::Constant(value) => Expression::int(value, span),
            Use::Enum(element) => self.all_values(element, span),
            Use::EnumValue => self.bare_value(name, expected),
            Use::Function => self.named_function(name, expected),
            Use::Data(module) => self.data_file(module, name, expected),
            Use::Text(module) => self.text_file(module, span),
            Use::Super | Use::Scene => return None,
        })
    }

    pub(super) fn defined(&mut self, id: DefinitionId, span: Span) -> Expression {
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
        if let ExpressionKind::Variable(_) | ExpressionKind::Array(..) = kind {
            self.capture(id, span);
        }
        Expression::new(kind, self.type_of(id), span)
    }

    pub(super) fn type_of(&self, id: DefinitionId) -> Type {
        match self.names.definition(id).meaning {
            Meaning::Array(form) => {
                Type::Array(ArrayForm { element: self.concrete(form.element), ..form })
            }
            Meaning::Item(_) | Meaning::Alias(None) | Meaning::Argument(_) => {
                self.item_types.get(&id).copied().unwrap_or(Type::Invalid)
            }
            Meaning::Animation { kind, .. } => Type::Code(kind),
            Meaning::Invalid => Type::Invalid,
            other => other.element().map_or(Type::INT, |element| self.concrete(element).into()),
        }
    }

    /// Takes the steps that are the indexes of a declared array, and returns the rest too.
    fn indexed<'v>(
        &mut self,
        variable: &Variable,
        root: Root,
        first: Expression,
        steps: &'v [Step<'v>],
        allows_array: bool,
    ) -> Outcome<(Expression, &'v [Step<'v>])> {
        let (&ExpressionKind::Array(array, _), Type::Array(form)) = (&first.kind, first.ty) else {
            return Ok((first, steps));
        };
        let written = steps
            .iter()
            .map_while(|step| if let Step::Index(index, _) = step { Some(index) } else { None });
        let indexes = self.expressions(written.take(form.dimensions));
        let rest = &steps[indexes.len()..];
        let is_value = form.dimensions == 1
            && (form.growth != Growth::Fixed || form.is_const || !form.element.is_plain());
        let ty = match form.dimensions - indexes.len() {
            0 => form.element.into(),
            _ if !(allows_array || is_value) || !rest.is_empty() => {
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
        Ok((
            Expression {
                kind: ExpressionKind::Array(array, indexes),
                ty,
                span: first.span,
                bare_span: variable.span,
            },
            rest,
        ))
    }

    fn index_into(
        &mut self,
        variable: &Variable,
        root: Root,
        whole: Expression,
        index: &ast::Expression,
        brackets: Span,
    ) -> Outcome<Expression> {
        let (index, element) = match whole.ty {
            Type::Data(dictionary @ Element::Dictionary(entry)) => {
                self.use_dictionary(dictionary, variable.span);
                (self.key_for(index, dictionary), entry[1])
            }
            other => match (self.expression(index), other) {
                (index, Type::Array(form)) if index.ty.fits(Scalar::Int) => (index, form.element),
                (index, Type::Array(_)) => return Err(errors::index_type(variable, &index).into()),
                _ => return Err(errors::not_an_array(variable, root, &whole).into()),
            },
        };
        Ok(Expression::new(
            ExpressionKind::Index(Box::new([whole, index])),
            element.into(),
            variable.span.to(brackets),
        ))
    }

    fn key_for(&mut self, key: &ast::Expression, dictionary: Element) -> Expression {
        let key = self.value_for(key, Some(dictionary.parts()[0]));
        self.require_key(dictionary, &key);
        key
    }

    pub(super) fn require_key(&mut self, dictionary: Element, key: &Expression) {
        let wanted = Type::from(dictionary.parts()[0]);
        if !wanted.holds(key.ty) {
            self.report.error(errors::wrong_type(
                format!("a key of `{dictionary}` is {}", wanted.in_words()),
                wanted,
                key,
            ));
        }
    }

    fn member(
        &mut self,
        variable: &Variable,
        root: Root,
        object: Expression,
        member: Name,
    ) -> Outcome<Expression> {
        if let Type::Data(element @ (Element::Struct(_) | Element::Dictionary(_))) = object.ty
            && (matches!(element, Element::Struct(_)) || self.view().is_in_library())
        {
            return self.part_of(object, element, member, variable.span.to(member.span));
        }
        let Type::Object(kind) = object.ty else {
            return Err(errors::not_an_object(variable, root, object.ty, member).into());
        };
        let field = self.field(kind, member, || errors::unknown_member(variable, kind, member))?;
        Ok(self.field_of(object, kind, field, Span { end: member.span.end, ..variable.span }))
    }

    pub(super) fn part_of(
        &mut self,
        whole: Expression,
        element: Element,
        name: Name,
        span: Span,
    ) -> Outcome<Expression> {
        let position = self.field_of_struct(element, name)?;
        let ty = self.names.types.fields(element)[position].1.into();
        Ok(Expression::new(ExpressionKind::Part(Box::new(whole), position), ty, span))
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
            None if let Some(field) = self.view().field_of_shape(kind, name.text) => field,
            None => {
                return Err(unknown()
                    .maybe_help(self.report.hint(|| self.view().attribute_hint(kind, name.text)))
                    .into());
            }
        };
        self.usage.has_positions |= field == Field::Position;
        self.names.mention_field(&mut self.index, name, field);
        Ok(field)
    }

    pub(super) fn field_of(
        &mut self,
        object: Expression,
        kind: Kind,
        field: Field,
        span: Span,
    ) -> Expression {
        self.usage.has_positions |= field == Field::Position;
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
            ExpressionKind::This => true,
            _ => part.is_call(),
        };
        is_declared && object.ty != Type::OBJECT && !object.any(&varies)
    }
}
