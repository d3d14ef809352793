//! `static` locals. Each is a global that only its own block can name.
//!
//! They are made before any other global, so that a declaration can call a function that has one. That is why
//! their sizes and initial values have to be constants.

use rustc_hash::FxHashMap;

use super::Checker;
use super::tree::{Declaration, DeclarationKind, Expression, ExpressionKind, Size};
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
        let Some(mut declaration) = self.declaration(source) else { return };
        match &mut declaration.kind {
            DeclarationKind::Variable { value, is_known } => {
                value.iter_mut().for_each(|value| self.make_constant(value));
                *is_known = true;
            }
            DeclarationKind::Array { sizes, rows } => {
                rows.iter_mut().flatten().for_each(|value| self.make_constant(value));
                self.require_constant_sizes(sizes, source.name);
            }
            DeclarationKind::Object(_) | DeclarationKind::Placeholder => {
                unreachable!("these are never local")
            }
        }
        self.name_static(declaration.id);
        self.statics.declarations.push(declaration);
    }

    fn make_constant(&mut self, value: &mut Expression) {
        match self.constant(value) {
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
        let name =
            format!("{}::{}", self.names.routine(self.here.routine).symbol, definition.name.text);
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
