//! `assert`.

use gpl_abi::builtins::Builtin;
use gpl_abi::value::Type;

use super::types::{Ty, Typed};
use super::{Checker, errors};
use crate::ir::{Comparison, Expression, Statement};
use crate::source::Span;

impl Checker<'_> {
    /// The words are worked out only if the condition fails.
    pub(super) fn assertion(&mut self, condition: Typed, words: Option<Typed>, span: Span) {
        let written =
            self.sources.slice(condition.span).split_whitespace().collect::<Vec<_>>().join(" ");
        let condition = self.require_int(
            condition,
            |condition| errors::wrong_condition("assert", condition),
            span,
        );
        let words = words.and_then(|words| self.require("assert", Ty::Scalar(Type::String), words));
        let site = self.site(span, &written);
        // `assert(false)` marks a place that must not be reached.
        if self.project.is_test && self.scope.module == 0 && condition.as_int() != Some(0) {
            self.program.manifest.assertions.push(site);
            self.emit(Statement::call(Builtin::ReachAssertion, [site.into()]));
        }
        let words = words.unwrap_or(Expression::constant(Type::String.zero()));
        let failure =
            [Statement::call(Builtin::FailAssertion, [words, site.into()]), Statement::Abandon];
        self.emit(Statement::when(
            condition.compare(Comparison::Equal, Expression::int(0)),
            failure,
        ));
    }
}
