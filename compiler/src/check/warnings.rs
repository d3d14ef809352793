//! What is legal, but is most likely a mistake. The course's classic format has none of these.

use gpl_abi::attribute::{Attribute, Shape};
use gpl_abi::fault::Fault;
use gpl_abi::settings;
use rustc_hash::FxHashSet;

use super::Checker;
use super::index::{Definition, Referent, Role, Usage};
use super::scope::{Access, Binding, Growth, Meaning};
use crate::diagnostics::Diagnostic;
use crate::ir::Expression;
use crate::ir::operators;
use crate::source::Span;
use crate::syntax::ast::{Kind, Variable};

impl Checker<'_> {
    pub(super) fn warn(&mut self, warning: Diagnostic) {
        if !self.is_from_library(warning.span) {
            self.diagnostics.push((self.item, warning));
        }
    }

    /// An imported file may well offer more than one program uses, so only its locals count.
    pub(super) fn warn_of_unused(&mut self) {
        let index = self.index.borrow();
        let (mut used, mut assigned) = (FxHashSet::default(), FxHashSet::default());
        for mention in &index.mentions {
            match (&mention.target, mention.usage) {
                (Referent::Defined(start), Usage::Use) => _ = used.insert(*start),
                (Referent::Defined(start), Usage::Assignment) => _ = assigned.insert(*start),
                _ => {}
            }
        }
        let counts = |own: &&Definition| {
            !used.contains(&own.name.start)
                && (own.is_local || self.sources.file_index(own.name.start) == 0)
        };
        let mut unused: Vec<_> = index.definitions.values().filter(counts).copied().collect();
        drop(index);
        unused.sort_by_key(|definition| definition.name.start);
        for Definition { name: span, role, is_local, .. } in unused {
            let name = self.sources.slice(span);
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
            self.warn(
                Diagnostic::warning(span, format!("`{name}` {message}"))
                    .help(format!("{help}, or begin its name with `_`")),
            );
        }
    }

    /// A reserved variable is set by declaring it, so it is easy to think that a module's own is too.
    pub(super) fn warn_of_hiding(&mut self, new: &Binding) {
        let Binding { name, .. } = *new;
        let is_alike = |old: &&Binding| {
            self.is_from_library(old.name.span)
                && old.meaning.ty() == new.meaning.ty()
                && match &old.meaning {
                    _ if old.declaration != 0 => new.declaration != 0,
                    Meaning::Value { access, .. } => {
                        *access == Access::Writable && !new.meaning.is_array()
                    }
                    Meaning::Array(array) => array.growth == Growth::List && new.meaning.is_array(),
                    _ => false,
                }
        };
        if self.scope.is_global()
            && self.scope.find(name).iter().any(is_alike)
            && !settings::is_reserved(name.text)
        {
            let warning = Diagnostic::warning(
                name.span,
                format!(
                    "this hides the library's `{}`, which the library goes on using",
                    name.text
                ),
            );
            self.warn(warning.help("to change that one, remove this declaration and do so in `initialization`; or else choose another name"));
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
        self.warn(warning.help(format!("it follows from the {shape}'s {source}")));
    }

    /// In a global's declaration that is an error already.
    pub(super) fn warn_of_index(
        &mut self,
        variable: &Variable,
        index: &Expression,
        length: &Expression,
    ) {
        let Some(length) = length.as_int().filter(|_| !self.scope.is_global()) else { return };
        if let Some(index) = operators::constant_value(index)
            .map(|index| index.int())
            .filter(|index| !(0..length).contains(index))
        {
            let warning = Diagnostic::warning(
                variable.span,
                Fault::BadIndex { index, length }.cause(variable.name.text),
            );
            self.warn(warning.help("indexes count from 0"));
        }
    }
}
