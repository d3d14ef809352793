//! Gathers the errors and warnings of resolving and checking, and puts them in order.
//!
//! The gpl course reports an error when its parser reaches the end of the construct that has it. That is
//! the order here too, whichever phase has found the error.

use crate::diagnostics::{Diagnostic, MAX_SHOWN, Severity};
use crate::modules::Project;
use crate::source::Span;

pub struct Report<'a> {
    project: &'a Project,
    /// For each module, its position in the order of imports.
    ranks: Vec<usize>,
    entries: Vec<(Position, Diagnostic)>,
    /// Whether the rest are about the program as a whole, and so go at the end as they come.
    is_concluding: bool,
    /// The count of entries when the current phase began.
    earlier_count: usize,
    /// While a generic function is checked for some types, the program's call that has led to it, and
    /// the words for the function with those types.
    pub instance: Option<(Span, String)>,
    error_count: usize,
}

/// The module's rank, the end of the construct, and whether it comes after others that end there.
type Position = (usize, u32, bool);

impl<'a> Report<'a> {
    pub fn new(project: &'a Project) -> Report<'a> {
        let mut ranks = vec![0; project.modules.len()];
        project.order.iter().enumerate().for_each(|(rank, module)| ranks[*module] = rank);
        Report {
            project,
            ranks,
            entries: Vec::new(),
            is_concluding: false,
            earlier_count: 0,
            instance: None,
            error_count: 0,
        }
    }

    /// The classic format puts an error on the line where its whole construct ends.
    pub fn error_in(&mut self, construct: Span, diagnostic: Diagnostic) {
        self.add(construct, false, self.with_classic_line(diagnostic, construct));
    }

    /// The same for an error that the course finds only when it has checked all else in the construct.
    pub fn error_after(&mut self, construct: Span, diagnostic: Diagnostic) {
        self.add(construct, true, self.with_classic_line(diagnostic, construct));
    }

    /// Reports something for which the classic format has no rule.
    pub fn error(&mut self, diagnostic: Diagnostic) {
        self.error_in(diagnostic.span, diagnostic);
    }

    /// Reports something whose classic line is complete already, or is meant to be empty.
    pub fn as_it_is(&mut self, diagnostic: Diagnostic) {
        self.add(diagnostic.span, false, diagnostic);
    }

    /// The classic format has no such warnings, and the library gets none.
    pub fn warn(&mut self, warning: Diagnostic) {
        if !self.project.is_from_library(warning.span) {
            self.as_it_is(warning);
        }
    }

    /// A hint may search every name, so none is worked out for an error that will not be shown.
    pub fn hint(&self, search: impl FnOnce() -> Option<String>) -> Option<String> {
        (self.entries.len() - self.earlier_count < MAX_SHOWN).then(search)?
    }

    pub fn begin_phase(&mut self) {
        self.earlier_count = self.entries.len();
    }

    pub fn conclude(&mut self) {
        self.is_concluding = true;
    }

    pub fn has_errors(&self) -> bool {
        self.error_count > 0
    }

    pub fn error_count(&self) -> usize {
        self.error_count
    }

    pub fn into_diagnostics(mut self) -> Vec<Diagnostic> {
        self.entries.sort_by_key(|(position, _)| *position);
        // A generic function says the same for each type that it is used with.
        self.entries.dedup_by(|(_, one), (_, other)| {
            one.span == other.span
                && one.message == other.message
                && (one.related.is_some() || one.severity == Severity::Warning)
        });
        self.entries.into_iter().map(|(_, diagnostic)| diagnostic).collect()
    }

    fn with_classic_line(&self, diagnostic: Diagnostic, construct: Span) -> Diagnostic {
        let kind =
            if diagnostic.severity == Severity::Error { "Semantic error" } else { "Warning" };
        diagnostic.with_classic_line(kind, construct, &self.project.sources)
    }

    /// What goes wrong in one of the library's generic functions is a mistake in the program's call.
    fn in_instance(&self, diagnostic: Diagnostic, (call, function): &(Span, String)) -> Diagnostic {
        if !self.project.is_from_library(diagnostic.span) {
            return diagnostic.related(*call, format!("for `{function}`, which is used here"));
        }
        let error = Diagnostic::error(
            *call,
            format!("`{function}` cannot be made: {}", diagnostic.message),
        );
        let help = "if it compares the elements, give it a function that does so".to_owned();
        let error = error.maybe_help(diagnostic.message.contains(['<', '>']).then_some(help));
        self.with_classic_line(
            error.follow_on_if(diagnostic.is_follow_on).related(diagnostic.span, "in the library"),
            *call,
        )
    }

    fn add(&mut self, mut construct: Span, is_late: bool, mut diagnostic: Diagnostic) {
        if let Some(instance) =
            self.instance.as_ref().filter(|_| diagnostic.severity == Severity::Error)
        {
            diagnostic = self.in_instance(diagnostic, instance);
            construct = diagnostic.span;
        }
        self.error_count += usize::from(diagnostic.severity == Severity::Error);
        let position = match self.is_concluding {
            true => (usize::MAX, 0, false),
            false => (
                self.ranks[self.project.sources.file_index(construct.start)],
                construct.end,
                is_late,
            ),
        };
        self.entries.push((position, diagnostic));
    }
}
