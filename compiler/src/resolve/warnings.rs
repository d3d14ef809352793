//! The warnings that depend on which names are in scope.

use gpl_abi::settings;

use super::Resolver;
use super::definitions::{Definition, DefinitionId, Growth, Meaning};
use crate::diagnostics::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::Name;

impl Resolver<'_> {
    /// A reserved variable is set by declaring it, so it is easy to think that a module's own is too.
    pub(super) fn warn_of_hiding(&mut self, new: DefinitionId) {
        let new = self.names.definition(new);
        let is_hidden = |old: &DefinitionId| {
            let old = self.names.definition(*old);
            self.names.is_in_library(old.home) && could_be_mistaken(old, new)
        };
        if self.globals_called(new.name).iter().any(is_hidden)
            && !settings::is_reserved(new.name.text)
        {
            let message = format!(
                "this hides the library's `{}`, which the library goes on using",
                new.name.text
            );
            self.report.warn(Diagnostic::warning(new.name.span, message).help(
                "to change that one, remove this declaration and do so in `initialization`; or \
                 else choose another name",
            ));
        }
    }

    /// Warns of a plain string that is written as if it were a template.
    pub(super) fn warn_of_plain_string(&mut self, text: &str, span: Span) {
        // A piece of a template may begin with a quote too, but then that is a part of its text.
        if !self.names.project.sources.slice(span).starts_with('"') || text.starts_with('"') {
            return;
        }
        if text.contains(r"\n") && !is_path(text) {
            let message = r"`\n` in a plain string is a backslash and an `n`, not a new line";
            self.report.warn(Diagnostic::warning(span, message).help(
                r"use a template, between backticks in place of the quotes; there `\\n` is these two characters",
            ));
        }
        if let Some(hole) = holes(text).find(|hole| self.begins_with_declared_name(hole, span)) {
            let message = format!("`{{{hole}}}` in a plain string is shown as it is written");
            self.report.warn(Diagnostic::warning(span, message).help(
                r"to insert the value, use a template, between backticks in place of the quotes; there `\{` is a brace",
            ));
        }
    }

    fn begins_with_declared_name(&self, hole: &str, span: Span) -> bool {
        let text = hole.split(['.', '[']).next().unwrap_or_default().trim();
        self.locals.find(text).is_some()
            || !self.globals_called(Name { text, span }).is_empty()
            || text == "this" && self.names.has_objects()
            || self.sees_members && self.view().has_exact_field(text)
    }
}

/// Whether a new global is of the same kind as an old one that a program is meant to change.
fn could_be_mistaken(old: &Definition, new: &Definition) -> bool {
    let is_array = matches!(new.meaning, Meaning::Array(_));
    let is_alike = match old.meaning {
        _ if old.class != 0 => new.class != 0,
        Meaning::Variable { is_const, .. } => !is_const && !is_array,
        Meaning::Array(form) => form.growth == Growth::List && is_array,
        _ => false,
    };
    is_alike && old.meaning.element() == new.meaning.element()
}

/// What stands between each pair of braces.
fn holes(text: &str) -> impl Iterator<Item = &str> {
    text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0))
}

/// Whether its backslashes plainly stand between the folders of a path for Windows.
fn is_path(text: &str) -> bool {
    let has_extension = text.rsplit_once('.').is_some_and(|(_, extension)| {
        (2..=4).contains(&extension.len())
            && extension.starts_with(|first: char| first.is_ascii_alphabetic())
            && extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
    });
    let mut parts = text.split('\\');
    let has_root = matches!(
        parts.next().unwrap_or_default().as_bytes(),
        [b'A'..=b'Z' | b'a'..=b'z', b':'] | b"." | b".."
    );
    let has_folder = parts.any(|part| {
        part.starts_with(|first: char| first.is_alphanumeric() && !"nrt".contains(first))
    });
    has_extension || has_folder || has_root && !text.contains(' ')
}
