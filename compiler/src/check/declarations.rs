//! Declarations of variables. A global's statements go into the block that runs at start-up.

use gpl_abi::fault::Fault;
use gpl_abi::manifest::{SiteId, Symbol};
use gpl_abi::value::{Type, Value};

use super::scope::{Access, Binding, Meaning};
use super::types::Ty;
use super::{Checker, errors};
use crate::diagnostics::Diagnostic;
use crate::ir::operators;
use crate::ir::{Expression, Place, Statement};
use crate::library;
use crate::source::Span;
use crate::syntax::ast::{self, Declaration, Element, Form, Kind, Name};

impl<'a> Checker<'a> {
    pub(super) fn global_declaration(&mut self, declaration: &'a Declaration<'a>) {
        self.with_temporaries(|checker| checker.declaration(declaration));
        self.try_out(declaration.span);
    }

    pub(super) fn declaration(&mut self, declaration: &'a Declaration<'a>) {
        match (&declaration.form, declaration.element) {
            (Form::Array { sizes, rows }, _) => self.array(declaration, sizes, rows.as_ref()),
            (Form::Value(value), _) => self.variable(declaration, Some(value)),
            (Form::Bare, Element::Object(Kind::Shape(shape))) if self.scope.is_global() => {
                self.object(declaration, shape, &[]);
            }
            (Form::Attributes(attributes), Element::Object(Kind::Shape(shape)))
                if self.scope.is_global() =>
            {
                self.object(declaration, shape, attributes);
            }
            (Form::Attributes(_), element) => {
                let (ty, name) = (Ty::from(element), declaration.name.text);
                let error = Diagnostic::error(
                    declaration.span,
                    "only a global of one shape can be declared with attributes",
                );
                self.complain(error.help(format!(
                    "to make an object here, write `{ty} {name} = spawn {ty}(...);`"
                )));
                self.variable(declaration, None);
            }
            (Form::Bare, _) => self.variable(declaration, None),
        }
    }

    fn variable(&mut self, declaration: &Declaration<'a>, value: Option<&'a ast::Expression<'a>>) {
        let (name, ty) = (declaration.name, Ty::from(declaration.element));
        let value = match value.map(|value| self.expression(value)) {
            Some(value) if ty.holds(value.ty) => Some(self.coerce(value, ty)),
            Some(value) => {
                self.report(errors::initial_type(name, ty, &value), declaration.span);
                None
            }
            None => None,
        };
        let place = self.new_place(name.text.into(), ty.storage());
        let load = Expression::load(place, ty.storage());
        let mut known = value.as_ref().and_then(operators::constant_value);
        // A local is cleared each time that its declaration is reached.
        let cleared = (!self.scope.is_global()).then(|| Expression::constant(ty.storage().zero()));
        self.frame
            .code
            .extend(value.or(cleared).map(|value| Statement::store(load.clone(), value)));
        if self.scope.is_global() {
            self.try_out(declaration.span);
            known = self.evaluator.evaluate(&load);
        }
        let is_known = known.is_some();
        let meaning = match known {
            _ if !declaration.is_const => Meaning::variable(ty, place, Access::Writable),
            Some(known) => {
                Meaning::Value { ty, ir: Expression::constant(known), access: Access::Constant }
            }
            None => Meaning::variable(ty, place, Access::Constant),
        };
        if self.is_new(name, declaration.span) {
            let symbol = place.table().map(Symbol::Variable);
            self.name_global(name.text, &meaning, symbol, is_known);
            self.bind(name, meaning, symbol);
        }
    }

    /// A global among the declarations, and a local in a block.
    fn new_place(&mut self, name: String, ty: Type) -> Place {
        if !self.scope.is_global() {
            return Place::Local(self.block().add_local(ty));
        }
        let table = self.program.add_table(name, ty, Some(1));
        self.evaluator.declare(table);
        Place::Global(table)
    }

    /// Keeps an int that the game works out for a declaration, and returns the load of it.
    pub(super) fn remember(&mut self, owner: Name, purpose: &str, value: Expression) -> Expression {
        let load = Expression::load(
            self.new_place(format!("{}.{purpose}", owner.text), Type::Int),
            Type::Int,
        );
        self.emit(Statement::store(load.clone(), value));
        load
    }

    /// What is known at build time of a value in a declaration.
    pub(super) fn known_value(&mut self, value: &Expression, declaration: Span) -> Option<Value> {
        if !self.scope.is_global() {
            return operators::constant_value(value);
        }
        self.try_out(declaration);
        let known = self.evaluator.evaluate(value);
        self.try_out(declaration);
        known
    }

    pub(super) fn is_new(&mut self, name: Name<'a>, declaration: Span) -> bool {
        let earlier = self.scope.clash(name.text);
        if let Some(earlier) = earlier {
            self.report(errors::redeclared(name, earlier), declaration);
        }
        earlier.is_none()
    }

    pub(super) fn bind(&mut self, name: Name<'a>, meaning: Meaning, symbol: Option<Symbol>) {
        self.name_locals_of(name.text, &meaning);
        let is_built_in_advance = match &meaning {
            Meaning::Value { ir, access, .. } => {
                *access == Access::Constant && ir.as_constant().is_some()
            }
            Meaning::Array(_) => false,
            Meaning::Animation(_) | Meaning::Scene(_) | Meaning::Notification { .. } => true,
        };
        let ready_after = if self.scope.is_global() && !is_built_in_advance {
            self.start_up.add(name)
        } else {
            0
        };
        let declaration = if self.scope.is_global() { self.declaration_number() } else { 0 };
        self.declare_name(Binding { name, meaning, symbol, ready_after, declaration });
    }

    pub(super) fn declare_name(&mut self, binding: Binding<'a>) {
        self.warn_of_hiding(&binding);
        self.define_binding(&binding);
        self.scope.declare(binding);
    }

    /// Runs the start-up code that has not been run yet, and reports what goes wrong in it.
    pub(super) fn try_out(&mut self, declaration: Span) {
        if self.scope.is_global() {
            // Objects' blocks and methods lead from the library back into the program.
            let is_library = |block| {
                !self.project.imports_library(library::OBJECTS) && self.functions[&block].is_library
            };
            self.evaluator.catch_up(&self.frame.code, &is_library);
            for (site, fault) in std::mem::take(&mut self.evaluator.faults) {
                self.report_fault(site, &fault, declaration);
            }
        }
    }

    pub(super) fn report_fault(&mut self, site: SiteId, fault: &Fault, declaration: Span) {
        let (span, array) =
            (self.site_spans[site.0 as usize], &self.program.manifest.sites[site.0 as usize].name);
        // The 0 that stands for an earlier mistake is a bad divisor, size and range.
        let is_follow_on = self
            .diagnostics
            .last()
            .is_some_and(|(_, last)| span.range().contains(&(last.span.start as usize)));
        self.report(
            errors::at_build_time(fault, array, span).follow_on_if(is_follow_on),
            declaration,
        );
    }
}
