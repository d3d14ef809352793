//! Objects that are declared or spawned, and the fields that they are given.

use gpl_abi::attribute::{Attribute, Shape};

use super::tree::{Declaration, DeclarationKind, Expression, ExpressionKind, StatementKind};
use super::types::Type;
use super::{Checker, errors};
use crate::diagnostics::Diagnostic;
use crate::library::Hook;
use crate::resolve::definitions::{DefinitionId, Meaning};
use crate::resolve::fields::Field;
use crate::source::Span;
use crate::syntax::ast::{self, Attributes, Form, Kind, Name};
use gpl_abi::keys::Keeping;

impl Checker<'_> {
    pub(super) fn object(
        &mut self,
        id: DefinitionId,
        shape: Shape,
        source: &ast::Declaration,
    ) -> DeclarationKind {
        let Form::Attributes(attributes) = &source.form else {
            self.evaluator.declare_objects(id, shape, Some(1));
            return DeclarationKind::Object(None);
        };
        let values = self.field_values(Kind::Shape(shape), attributes);
        if self.names.definition(id).is_duplicate {
            return DeclarationKind::Object(None);
        }
        self.evaluator.declare_objects(id, shape, Some(1));
        if shape == Shape::Object {
            self.note_call_of_hook(Hook::Prepare, source.name.span);
            self.evaluator.allow_for_any_change();
        }
        let mut fields = Vec::new();
        for ((name, _), value) in attributes.iter().zip(values) {
            if let Some(field) =
                self.initial_field(source.name.text, shape, *name, &value, source.span)
            {
                let known = self.known_value(
                    &value,
                    Type::of_field(field, Kind::Shape(shape), self.names),
                    source.span,
                );
                self.evaluator.set_field(id, field, self.names.column_of(field), known);
                fields.push((field, value));
            }
        }
        DeclarationKind::Object(Some(fields))
    }

    /// The object that a forward makes for the name of its parameter.
    pub(super) fn placeholder(&mut self, name: Name, span: Span) -> Declaration {
        let id = self.names.declared_by(name);
        if let Meaning::Placeholder(shape) = self.names.definition(id).meaning {
            self.evaluator.declare_objects(id, shape, Some(1));
        }
        Declaration {
            id,
            ty: self.type_of(id),
            keeping: Keeping::Saved,
            kind: DeclarationKind::Placeholder,
            span,
        }
    }

    pub(super) fn spawn(&mut self, kind: Kind, attributes: &Attributes, span: Span) -> Expression {
        let values = self.field_values(kind, attributes);
        let Kind::Shape(shape) = kind else {
            self.report
                .error(Diagnostic::error(span, "`spawn` needs one shape, such as `rectangle`"));
            return Expression::invalid(span);
        };
        if shape == Shape::Object && !self.view().is_in_library() {
            self.note_call_of_hook(Hook::Prepare, span);
        }
        let given = attributes.iter().zip(values);
        let fields = given.filter_map(|((name, _), value)| {
            Some((self.initial_field("spawn", shape, *name, &value, span)?, value))
        });
        Expression::new(ExpressionKind::Spawn(shape, fields.collect()), Type::Object(kind), span)
    }

    /// `spawn Class(member = value)`
    pub(super) fn spawn_heir(
        &mut self,
        class: &ast::Expression,
        attributes: &Attributes,
        span: Span,
    ) -> Expression {
        let class = self.expression(class);
        let values = self.field_values(Kind::OBJECT, attributes);
        if class.ty != Type::OBJECT {
            self.report.error(errors::wrong_type(
                "`spawn` takes a shape or a class".into(),
                Type::OBJECT,
                &class,
            ));
            return Expression::invalid(span);
        }
        self.note_call_of_hook(Hook::Spawn, span);
        self.note_spawned(&class);
        let given = attributes.iter().zip(values);
        let fields = given.filter_map(|((name, _), value)| {
            Some((self.initial_field("spawn", Shape::Object, *name, &value, span)?, value))
        });
        let fields = fields.collect();
        Expression::new(ExpressionKind::SpawnHeir(Box::new(class), fields), Type::OBJECT, span)
    }

    /// Only a member's value can depend on the type that is expected.
    fn field_values(&mut self, kind: Kind, attributes: &Attributes) -> Vec<Expression> {
        let value = |(name, value): &(Name, ast::Expression)| match self.view().fields(name.text)[..]
        {
            [member @ Field::Member(_)] => {
                self.expecting(value, Type::of_field(member, kind, self.names))
            }
            _ => self.expression(value),
        };
        attributes.iter().map(value).collect()
    }

    /// Checks one `name = value` between an object's parentheses. `owner` is what an error calls the object.
    fn initial_field(
        &mut self,
        owner: &str,
        shape: Shape,
        name: Name,
        value: &Expression,
        construct: Span,
    ) -> Option<Field> {
        let kind = Kind::Shape(shape);
        let field = self.field(kind, name, || errors::unknown_parameter(owner, kind, name));
        let field = field.map_err(|error| self.report.error_in(construct, *error)).ok()?;
        let wanted = Type::of_field(field, kind, self.names);
        self.note_write(kind, field, name.span, value.span);
        if let Type::Slot(_) = wanted {
            self.note_given_block(value);
        }
        let error = match (field, wanted, value.ty) {
            _ if wanted.holds(value.ty) => return Some(field),
            (Field::Member(_) | Field::Position, ..) => {
                errors::cannot_hold(self.names.name_of(field), wanted, value)
            }
            (_, Type::Slot(_), Type::Code(block) | Type::Slot(block)) => {
                errors::initial_block_shape(kind, block, value)
            }
            _ => errors::parameter_type(owner, name, wanted, value),
        };
        self.report.error_in(construct, error);
        None
    }

    /// `member int fuel = 3;` as a statement. Without a value it does nothing when it is reached.
    pub(super) fn initialise_member(&mut self, source: &ast::Declaration) -> Option<StatementKind> {
        let declared = Type::from(self.names.types.of_whole(source));
        let value = self.expecting(source.value()?, declared);
        let field = self.view().field(source.name, &self.report).ok()?;
        self.names.mention_field(&mut self.index, source.name, field);
        self.note_write(Kind::OBJECT, field, source.name.span, value.span);
        let ty = Type::of_field(field, Kind::OBJECT, self.names);
        // A second type for the member has been reported already.
        let is_sound = ty == declared && self.require(self.names.name_of(field), ty, &value);
        is_sound.then_some(StatementKind::Initialise(field, source.name.span, value))
    }

    /// Allows for what writing a field entails, given the places of the field and of its value.
    pub(super) fn note_write(&mut self, kind: Kind, field: Field, target: Span, value: Span) {
        match field {
            Field::Attribute(Attribute::Class) => self.note_call_of_hook(Hook::SetClass, value),
            Field::Attribute(attribute) => self.warn_of_derived(kind, attribute, target),
            Field::Member(_) | Field::Position => {}
        }
    }
}
