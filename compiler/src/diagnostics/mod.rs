//! Errors and warnings as data. Each phase words its own, and [`render`] formats them at the edge.

mod render;

pub use render::render;

use crate::source::{Sources, Span};

/// Only the classic format shows more, as nobody reads so far and each may search every name.
pub const MAX_SHOWN: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub span: Span,
    /// The words that are printed under the marked source, which may be empty.
    pub label: String,
    pub related: Option<(Span, String)>,
    pub help: Option<String>,
    /// The whole line for `--error-format classic`, or empty if that leaves it out.
    pub classic: String,
    /// It is only a consequence of an earlier error, so none but the classic format shows it.
    pub is_follow_on: bool,
}

impl Diagnostic {
    pub fn error(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            severity: Severity::Error,
            message: message.into(),
            span,
            label: String::new(),
            related: None,
            help: None,
            classic: String::new(),
            is_follow_on: false,
        }
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, ..Diagnostic::error(span, message) }
    }

    pub fn label(self, label: impl Into<String>) -> Diagnostic {
        Diagnostic { label: label.into(), ..self }
    }

    pub fn related(self, span: Span, label: impl Into<String>) -> Diagnostic {
        Diagnostic { related: Some((span, label.into())), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Diagnostic {
        self.maybe_help(Some(help.into()))
    }

    pub fn maybe_help(self, help: Option<String>) -> Diagnostic {
        Diagnostic { help: help.or(self.help), ..self }
    }

    pub fn classic(self, classic: impl Into<String>) -> Diagnostic {
        Diagnostic { classic: classic.into(), ..self }
    }

    /// Completes the classic line. That has the plain message, unless it has words of its own.
    pub fn with_classic_line(self, kind: &str, place: Span, sources: &Sources) -> Diagnostic {
        let words = if self.classic.is_empty() { &self.message } else { &self.classic };
        let classic = format!("{kind} on line {}: {words}", sources.line(place.end));
        self.classic(classic)
    }

    pub fn follow_on_if(self, is_follow_on: bool) -> Diagnostic {
        Diagnostic { is_follow_on, ..self }
    }
}

/// A hint that names the candidate nearest in spelling, if one is near.
pub fn did_you_mean<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    gpl_abi::spelling::nearest(word, candidates).map(|nearest| format!("did you mean `{nearest}`?"))
}

/// Joins choices into a phrase such as `a or b`, or `a, b or c`.
pub fn either(choices: &[String]) -> String {
    match choices {
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => choices.concat(),
    }
}
