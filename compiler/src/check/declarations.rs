//! Declarations. A global's is also run at build time, as far as that is possible.

use gpl_abi::value::Value;

use super::evaluator::Evaluator;
use super::tree::{Declaration, DeclarationKind, Expression};
use super::types::Type;
use super::{Checker, errors};
use crate::diagnostics::Diagnostic;
use crate::resolve::definitions::{DefinitionId, Home, Meaning};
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
        let kind = match (self.names.definition(id).meaning, &source.form) {
            (Meaning::Invalid, _) => return None,
            (Meaning::Array(form), Form::Array { sizes, rows }) => {
                self.array(id, form, source, sizes, rows.as_ref())
            }
            (Meaning::Object(shape), _) => self.object(id, shape, source),
            (_, Form::Value(value)) => self.variable_declaration(id, source, Some(value)),
            (_, Form::Attributes(_)) => {
                let ast::Declaration { element: ty, name, span, .. } = *source;
                let error = Diagnostic::error(
                    span,
                    "only a global of one shape can be declared with attributes",
                );
                self.report.error(error.help(format!(
                    "to make an object here, write `{ty} {} = spawn {ty}(...);`",
                    name.text
                )));
                self.variable_declaration(id, source, None)
            }
            _ => self.variable_declaration(id, source, None),
        };
        Some(Declaration { id, kind, span: source.span })
    }

    fn variable_declaration(
        &mut self,
        id: DefinitionId,
        source: &ast::Declaration,
        value: Option<&ast::Expression>,
    ) -> DeclarationKind {
        let ty = Type::from(source.element);
        let mut value = value.map(|value| self.expression(value));
        if let Some(wrong) = value.take_if(|value| !ty.holds(value.ty)) {
            self.report.error_in(source.span, errors::initial_type(source.name, ty, &wrong));
        }
        let known = match &value {
            Some(value) if self.is_global() || source.is_const => {
                self.known_value(value, ty, source.span)
            }
            None if self.is_global() => Some(ty.storage().zero()),
            _ => None,
        };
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
            return super::evaluator::convert(self.constant(value)?, ty);
        }
        let known = self.evaluator.with(self.names, &self.known).evaluate(value);
        for failure in self.evaluator.take_failures() {
            let error = errors::at_build_time(&failure.fault, &failure.array, failure.span);
            self.report.error_in(declaration, error.follow_on_if(failure.is_follow_on));
        }
        super::evaluator::convert(known?, ty)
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
