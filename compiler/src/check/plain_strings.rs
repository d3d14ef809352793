//! Warns of a plain string that is written as if it were a template.

use super::Checker;
use crate::diagnostics::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::Name;

impl Checker<'_> {
    pub(super) fn warn_of_plain_string(&mut self, text: &str, span: Span) {
        // A piece of a template may begin with a quote too, but then that is a part of its text.
        if !self.sources.slice(span).starts_with('"') || text.starts_with('"') {
            return;
        }
        let has_line_feed = text.contains(r"\n") && !is_path(text);
        let hole = holes(text).find(|hole| self.begins_with_declared_name(hole, span));
        if has_line_feed {
            let message = r"`\n` in a plain string is a backslash and an `n`, not a new line";
            self.warn(Diagnostic::warning(span, message).help(
                r"use a template, between backticks in place of the quotes; there `\\n` is these two characters",
            ));
        }
        if let Some(hole) = hole {
            let message = format!("`{{{hole}}}` in a plain string is shown as it is written");
            self.warn(Diagnostic::warning(span, message).help(
                r"to insert the value, use a template, between backticks in place of the quotes; there `\{` is a brace",
            ));
        }
    }

    fn begins_with_declared_name(&self, hole: &str, span: Span) -> bool {
        let text = hole.split(['.', '[']).next().unwrap_or_default().trim();
        self.scope.local(text).is_some()
            || !self.scope.find(Name { text, span }).is_empty()
            || text == "this" && self.has_objects()
            || self.frame.sees_members && self.fields(text).iter().any(|field| field.name == text)
    }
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
