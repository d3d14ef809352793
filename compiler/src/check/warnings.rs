//! What is legal, but is most likely a mistake. The course's classic format has none of these.

use gpl_abi::attribute::{Attribute, Shape};
use gpl_abi::fault::Fault;
use gpl_abi::settings;
use rustc_hash::FxHashSet;

use super::Checker;
use super::tree::{Callee, Declaration, Expression, ExpressionKind};
use crate::diagnostics::Diagnostic;
use crate::resolve::definitions::Meaning;
use crate::resolve::index::{Definition, Referent, Role, Usage};
use crate::source::Span;
use crate::syntax::ast::{Kind, Variable};
use gpl_abi::keys::Keeping;

impl Checker<'_> {
    /// An imported file may well offer more than one program uses, so only its locals count.
    pub(super) fn warn_of_unused(&mut self) {
        let index = &self.index;
        let mut used = FxHashSet::default();
        let mut assigned = FxHashSet::default();
        for mention in &index.mentions {
            match (&mention.target, mention.usage) {
                (Referent::Defined(start), Usage::Use) => _ = used.insert(*start),
                (Referent::Defined(start), Usage::Assignment) => _ = assigned.insert(*start),
                _ => {}
            }
        }
        let counts = |own: &&Definition| {
            !used.contains(&own.name.start)
                && (own.is_local || self.sources().file_index(own.name.start) == 0)
        };
        // A generic function that nothing uses is not checked, so not all the uses in it are known.
        let generics = self
            .names
            .routines
            .iter()
            .filter_map(|routine| routine.signature())
            .filter(|signature| signature.is_generic());
        let generics: Vec<_> = generics
            .map(|signature| signature.source.heading.to(signature.source.closing_brace).range())
            .collect();
        let counts = |own: &&Definition| {
            counts(own)
                && !generics.iter().any(|generic| generic.contains(&(own.name.start as usize)))
        };
        let mut unused: Vec<_> = index.definitions.values().filter(counts).copied().collect();
        unused.sort_by_key(|definition| definition.name.start);
        for Definition { name: span, role, is_local, .. } in unused {
            let name = self.sources().slice(span);
            let is_reserved = !is_local && settings::is_reserved(name);
            let (message, help): (_, String) = match role {
                _ if name.starts_with('_') || is_reserved => continue,
                Role::Variable if assigned.contains(&span.start) => {
                    ("is assigned, but never read", "remove it".into())
                }
                Role::Variable => ("is never used", "remove it".into()),
                Role::Animation => (
                    "is never given to an object, so it never runs",
                    format!("write `animation_block = {name}` for one"),
                ),
                _ => continue,
            };
            self.report.warn(
                Diagnostic::warning(span, format!("`{name}` {message}"))
                    .help(format!("{help}, or begin its name with `_`")),
            );
        }
    }

    /// A restore would turn such a global back, and the game would then store that older value.
    pub(super) fn warn_of_stored_copy(&mut self, declaration: &Declaration) {
        let is_stored = |part: &Expression| matches!(&part.kind, ExpressionKind::Call(call) if call.name == "stored" && matches!(call.callee, Callee::Function(id) if self.names.is_in_library(self.routine(id).home)));
        let definition = self.names.definition(declaration.id);
        if self.is_global()
            && declaration.keeping == Keeping::Saved
            && matches!(definition.meaning, Meaning::Variable { is_const: false, .. })
            && self.names.project.imports_library("saves")
            && declaration.expressions().into_iter().any(|value| value.any(&is_stored))
        {
            let name = definition.name;
            let warning = Diagnostic::warning(
                name.span,
                format!(
                    "`{}` starts as a stored value, but a restore will turn it back",
                    name.text
                ),
            );
            self.report.warn(warning.help(format!(
                "write `stored {} {};`, which lasts between runs by itself",
                declaration.ty, name.text
            )));
        }
    }

    pub(super) fn warn_of_derived(&mut self, kind: Kind, attribute: Attribute, span: Span) {
        let (Kind::Shape(shape), Attribute::Width | Attribute::Height) = (kind, attribute) else {
            return;
        };
        let source = match shape {
            Shape::Circle => "`radius`",
            Shape::Triangle => "`size` and `skew`",
            Shape::Textbox => "`text` and `size`",
            Shape::Pixmap => "image and `scale`",
            _ => return,
        };
        let warning = Diagnostic::warning(
            span,
            format!("setting a {shape}'s `{}` has no lasting effect", attribute.info().name),
        );
        self.report.warn(warning.help(format!("it follows from the {shape}'s {source}")));
    }

    /// In a global's declaration a bad index is an error already.
    pub(super) fn warn_of_index(
        &mut self,
        variable: &Variable,
        index: &Expression,
        length: Option<i32>,
    ) {
        if let Some(length) = length.filter(|_| !self.is_global())
            && let Some(index) = self
                .constant(index)
                .map(|index| index.int())
                .filter(|index| !(0..length).contains(index))
        {
            let warning = Diagnostic::warning(
                variable.span,
                Fault::BadIndex { index, length }.cause(variable.name.text),
            );
            self.report.warn(warning.help("indexes count from 0"));
        }
    }
}
