//! `static` locals. Each is a global that only its own block can name.
//!
//! They are made before any other global, so that a declaration can call a function that has one. That is why
//! their sizes and initial values have to be constants.

use rustc_hash::FxHashMap;

use super::Checker;
use super::tree::{Declaration, DeclarationKind, Expression, ExpressionKind, Size};
use super::types::Type;
use crate::diagnostics::Diagnostic;
use crate::resolve::definitions::{DefinitionId, Home, Meaning};
use crate::source::Span;
use crate::syntax::ast;

#[derive(Default)]
pub struct Statics {
    pub declarations: Vec<Declaration>,
    /// What a save calls each: its block's name and its own.
    pub names: FxHashMap<DefinitionId, String>,
    /// Where each of those names was first taken.
    taken: FxHashMap<(Home, String), Span>,
}

impl Checker<'_> {
    pub(super) fn static_local(&mut self, source: &ast::Declaration) {
        if !self.here.types.is_empty() {
            let error =
                Diagnostic::error(source.span, "a generic function cannot have a `static` local");
            return self.report.error(error.help("make it a global"));
        }
        let Some(mut declaration) = self.declaration(source) else { return };
        let ty = declaration.ty;
        match &mut declaration.kind {
            DeclarationKind::Variable { value, is_known } => {
                value.iter_mut().for_each(|value| self.make_constant(value, ty));
                *is_known = !ty.is_compound();
            }
            DeclarationKind::Array { sizes, rows, value } => {
                let Type::Array(form) = ty else { unreachable!("it is declared as an array") };
                rows.iter_mut()
                    .flatten()
                    .for_each(|value| self.make_constant(value, form.element.into()));
                value.iter_mut().for_each(|value| self.make_constant(value, ty));
                self.require_constant_sizes(sizes, source.name);
            }
            DeclarationKind::Object(_) | DeclarationKind::Placeholder => {
                unreachable!("these are never local")
            }
        }
        self.name_static(declaration.id);
        self.statics.declarations.push(declaration);
    }

    fn make_constant(&mut self, value: &mut Expression, ty: Type) {
        match self.constant(value) {
            _ if let Some(known) = ty
                .element()
                .filter(|_| ty.is_compound())
                .and_then(|element| self.datum_of(value, element)) =>
            {
                *value = Expression::new(ExpressionKind::Data(known), ty, value.span)
            }
            Some(_) if matches!(value.kind, ExpressionKind::Literal(_)) => {}
            Some(known) if value.ty.scalar().is_some() => {
                value.kind = ExpressionKind::Constant(known)
            }
            _ if matches!(value.kind, ExpressionKind::None) => {}
            _ => {
                let error =
                    Diagnostic::error(value.span, "a `static` local must start as a constant");
                self.report.error(error.help("it gets this value once, before the game starts; assign anything else afterwards"));
            }
        }
    }

    /// It takes its room for good, as a global does.
    fn require_constant_sizes(&mut self, sizes: &[Size], name: ast::Name) {
        match super::arrays::product(sizes) {
            Some(count) => self.budget.spend(count, false),
            None => {
                let error =
                    Diagnostic::error(name.span, "the size of a `static` array must be a constant");
                self.report.error(
                    error.help(format!("for a list, which can grow, write `{}[]`", name.text)),
                );
            }
        }
    }

    /// Two with one name could change places in an update, and a save would then mix them up.
    fn name_static(&mut self, id: DefinitionId) {
        let definition = self.names.definition(id);
        let name = format!("{}::{}", self.heading(self.here.routine).symbol, definition.name.text);
        let earlier =
            self.statics.taken.insert((definition.home, name.clone()), definition.name.span);
        if let Some(earlier) = earlier
            .filter(|_| !definition.is_duplicate && !matches!(definition.meaning, Meaning::Invalid))
        {
            let error = Diagnostic::error(
                definition.name.span,
                format!("there is a `static` called `{name}` already"),
            );
            self.report.error(
                error
                    .related(earlier, "the first is here")
                    .help("rename one, since a save knows each by that name"),
            );
        }
        self.statics.names.insert(id, name);
    }
}
