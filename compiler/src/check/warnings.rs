//! What is legal, but is most likely a mistake. The course's classic format has none of these.

use gpl_abi::attribute::{Attribute, Shape};
use gpl_abi::fault::Fault;
use gpl_abi::settings;
use rustc_hash::FxHashSet;

use super::Checker;
use super::tree::Expression;
use crate::diagnostics::Diagnostic;
use crate::resolve::index::{Definition, Referent, Role, Usage};
use crate::source::Span;
use crate::syntax::ast::{Kind, Variable};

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
