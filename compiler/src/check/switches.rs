//! `switch`, whose labels are constants that all differ.

use gpl_abi::value::Value;
use rustc_hash::{FxHashMap, FxHashSet};

use super::tree::{Case, Expression, StatementKind};
use super::types::Type;
use super::{Checker, errors};
use crate::diagnostics::{Diagnostic, either};
use crate::source::Span;
use crate::syntax::ast;

impl Checker<'_> {
    pub(super) fn switch(
        &mut self,
        value: &ast::Expression,
        cases: &[ast::Case],
        span: Span,
    ) -> StatementKind {
        let mut value = self.expression(value);
        if value.ty != Type::STRING {
            value = self.require_int(
                value,
                |value| {
                    errors::wrong_type(
                        "`switch` takes an int, an enum or a string".into(),
                        Type::INT,
                        value,
                    )
                },
                span,
            );
        }
        let ty = if value.ty.is_enum() { value.ty } else { Type::Scalar(value.ty.storage()) };
        self.here.switches += 1;
        let check = |case: &ast::Case| Case {
            labels: case.labels.iter().filter_map(|label| self.label(label, ty)).collect(),
            body: self.body(&case.body),
        };
        let checked: Vec<_> = cases.iter().map(check).collect();
        self.here.switches -= 1;
        self.refuse_repeated_labels(cases, &checked);
        self.warn_of_empty_cases(cases);
        if cases.iter().all(|case| !case.labels.is_empty()) {
            self.warn_of_missing_values(&value, &checked);
        }
        StatementKind::Switch { value, cases: checked }
    }

    fn label(&mut self, label: &ast::Expression, ty: Type) -> Option<(Value, Span)> {
        let label = self.expecting(label, ty);
        let value = self
            .constant(&label)
            .filter(|_| label.ty == ty || ty == Type::INT && label.ty.is_enum());
        if value.is_none() {
            let error =
                Diagnostic::error(label.span, format!("a case here must be a constant {ty}"));
            self.report.error(error.follow_on_if(label.ty == Type::Invalid));
        }
        Some((value?, label.span))
    }

    fn refuse_repeated_labels(&mut self, sources: &[ast::Case], cases: &[Case]) {
        let mut seen = FxHashMap::default();
        for (source, case) in sources.iter().zip(cases) {
            let labels = case.labels.iter().map(|(value, span)| (Some(value.to_string()), *span));
            for (key, span) in labels.chain(source.labels.is_empty().then_some((None, source.span)))
            {
                if let Some(earlier) = seen.insert(key, span) {
                    self.report.error(
                        Diagnostic::error(span, "this case is listed twice")
                            .related(earlier, "first here"),
                    );
                }
            }
        }
    }

    /// The values of the switch's enum that no case has.
    fn missing_values(&self, value: &Expression, cases: &[Case]) -> Vec<String> {
        let Type::Data(element) = value.ty else { return Vec::new() };
        let listed: FxHashSet<_> =
            cases.iter().flat_map(|case| &case.labels).map(|(label, _)| label.int()).collect();
        let missing =
            (0..).zip(self.values_of(element)).filter(|(position, _)| !listed.contains(position));
        missing.map(|(_, name)| format!("`{}`", name.text)).collect()
    }

    pub(super) fn covers_enum(&self, value: &Expression, cases: &[Case]) -> bool {
        value.ty.is_enum() && self.missing_values(value, cases).is_empty()
    }

    fn warn_of_missing_values(&mut self, value: &Expression, cases: &[Case]) {
        let missing = self.missing_values(value, cases);
        if !missing.is_empty() {
            let warning = Diagnostic::warning(
                value.span,
                format!("this switch has no case for {}", either(&missing)),
            );
            self.report.warn(
                warning
                    .help("add what is missing, or `default: break;` to do nothing for the rest"),
            );
        }
    }

    fn warn_of_empty_cases(&mut self, cases: &[ast::Case]) {
        for pair in
            cases.windows(2).filter(|pair| pair[0].body.is_empty() && !pair[1].labels.is_empty())
        {
            let warning = Diagnostic::warning(
                pair[0].span,
                "this case does nothing, since cases do not fall through",
            );
            self.report.error(
                warning.help("to share a body, write `case 1, 2:`; to do nothing, write `break;`"),
            );
        }
    }
}
