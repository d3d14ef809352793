//! Declarations. A global's is also run at build time, as far as that is possible.

use gpl_abi::keys::Keeping;
use gpl_abi::value::Value;

use super::evaluator::Evaluator;
use super::tree::{Declaration, DeclarationKind, Expression};
use super::types::Type;
use super::{Checker, errors};
use crate::diagnostics::Diagnostic;
use crate::resolve::definitions::{DefinitionId, Home, Meaning};
use crate::resolve::element::Element;
use crate::source::Span;
use crate::syntax::ast::{self, Form, Item};

impl Checker<'_> {
    pub(super) fn global(&mut self, home: Home, item: &Item) -> Option<Declaration> {
        self.here.home = home;
        let declaration = match item {
            Item::Declaration(declaration)
            | Item::Object { declaration: Some(declaration), .. } => {
                self.declaration(declaration)?
            }
            Item::Struct { name, .. } => {
                let position =
                    self.names.types.structs.iter().position(|own| own.name.span == name.span);
                self.struct_schema(position?);
                return None;
            }
            Item::Forward { parameter: Some(name), span, .. } => self.placeholder(*name, *span),
            _ => return None,
        };
        let definition = self.names.definition(declaration.id);
        let is_named_object =
            definition.class != 0 && !matches!(definition.meaning, Meaning::Array(_));
        if !is_named_object && !self.known.constants.contains_key(&declaration.id) {
            self.start_up.add(declaration.id);
        }
        Some(declaration)
    }

    pub(super) fn declaration(&mut self, source: &ast::Declaration) -> Option<Declaration> {
        let id = self.names.declared_by(source.name);
        let ty = self.type_of(id);
        self.check_type(ty, source);
        let kind = match (self.names.definition(id).meaning, &source.form) {
            (Meaning::Invalid, _) => return None,
            (Meaning::Array(_), _) if let Type::Array(form) = ty => self.array(id, form, source),
            (Meaning::Object(shape), _) => self.object(id, shape, source),
            (_, Form::Attributes(_)) => {
                let ast::Declaration { name, span, .. } = *source;
                let error = Diagnostic::error(
                    span,
                    "only a global of one shape can be declared with attributes",
                );
                self.report.error(error.help(format!(
                    "to make an object here, write `{ty} {} = spawn {ty}(...);`",
                    name.text
                )));
                self.variable_declaration(id, source)
            }
            _ => self.variable_declaration(id, source),
        };
        if source.keeping == Keeping::Stored {
            self.evaluator.declare_variable(id, None);
            self.evaluator.allow_for_changed_tables();
        }
        let declaration = Declaration { id, ty, keeping: source.keeping, kind, span: source.span };
        self.warn_of_stored_copy(&declaration);
        Some(declaration)
    }

    /// Some types are too large only with the brackets after the name, or with a generic function's types.
    fn check_type(&mut self, ty: Type, source: &ast::Declaration) {
        let element =
            if let Type::Array(form) = ty { Some(form.element.listed()) } else { ty.element() };
        let Some(element) =
            element.filter(|element| !element.is_single() || source.keeping != Keeping::Saved)
        else {
            return;
        };
        let is_unstorable = |part| matches!(part, Element::Object(_) | Element::Function(_));
        let error = match source.keeping {
            Keeping::Saved => None,
            _ if source.is_const => {
                Some("a constant is never saved, so it needs neither `stored` nor `unsaved`")
            }
            Keeping::Stored if self.names.types.holds_any(element, &is_unstorable) => Some(
                "a `stored` global cannot hold references or functions, which mean nothing in another run",
            ),
            _ => None,
        };
        let error = error.map(|message| Diagnostic::error(source.span, message));
        error
            .or_else(|| self.names.types.objection_to(element, source.span))
            .into_iter()
            .for_each(|error| self.report.error(error));
    }

    /// There is none after an error.
    pub(super) fn initial_value(
        &mut self,
        id: DefinitionId,
        source: &ast::Declaration,
        ty: Type,
    ) -> Option<Expression> {
        let value = self.expecting(source.value()?, ty);
        if !ty.holds(value.ty) {
            self.report.error_in(source.span, errors::initial_type(source.name, ty, &value));
            return None;
        }
        self.require_class(Some(source.name), &value);
        if source.is_const
            && ty.is_compound()
            && self.is_global()
            && let Some(known) = ty.element().and_then(|element| self.datum_of(&value, element))
        {
            self.known.data.insert(id, known);
        }
        Some(value)
    }

    fn variable_declaration(
        &mut self,
        id: DefinitionId,
        source: &ast::Declaration,
    ) -> DeclarationKind {
        let ty = self.type_of(id);
        let value = self.initial_value(id, source, ty);
        self.known.constants.remove(&id);
        let known = match &value {
            Some(value) if self.is_global() || source.is_const => {
                self.known_value(value, ty, source.span)
            }
            None if self.is_global() => Some(ty.storage().zero()),
            _ => None,
        };
        let known = known.filter(|_| !ty.is_compound());
        if self.is_global() {
            self.evaluator.declare_variable(id, known.clone());
        }
        let is_known = known.is_some();
        self.known.constants.extend(known.filter(|_| source.is_const).map(|known| (id, known)));
        DeclarationKind::Variable { value, is_known }
    }

    /// What is known at build time of a value in a declaration, once it is converted to a type.
    pub(super) fn known_value(
        &mut self,
        value: &Expression,
        ty: Type,
        declaration: Span,
    ) -> Option<Value> {
        if !self.is_global() {
            return super::evaluator::convert_from(self.constant(value)?, value.ty, ty);
        }
        let known = self.evaluator.with(self.names, &self.known).evaluate(value);
        for failure in self.evaluator.take_failures() {
            let error = errors::at_build_time(&failure.fault, &failure.array, failure.span);
            self.report.error_in(declaration, error.follow_on_if(failure.is_follow_on));
        }
        super::evaluator::convert_from(known?, value.ty, ty)
    }

    /// The value of an expression that reads no variable and does not go wrong.
    pub(super) fn constant(&self, value: &Expression) -> Option<Value> {
        let mut evaluator = Evaluator::default();
        evaluator
            .with(self.names, &self.known)
            .evaluate(value)
            .filter(|_| evaluator.take_failures().is_empty())
    }
}
