//! Bodies and their statements. A statement that has an error may be left out of the tree.

use super::tree::{Body, Expression, Loop, Statement, StatementKind};
use super::types::{Scalar, Type};
use super::{Checker, Here, errors};
use crate::diagnostics::Diagnostic;
use crate::resolve::definitions::{RoutineId, RoutineKind};
use crate::resolve::element::Element;
use crate::source::Span;
use crate::syntax::ast;

/// Cranelift's time grows with the cube of this.
const MAX_LOOP_DEPTH: usize = 100;

impl Checker<'_> {
    /// `types` are those that a generic function's parameters stand for.
    pub(super) fn routine_body(&mut self, id: RoutineId, types: Vec<Element>) -> Body {
        let routine = self.routine(id);
        self.here = Here {
            home: routine.home,
            routine: id,
            types,
            result: Some(self.heading(id).result),
            ..Here::default()
        };
        let body = self.body(routine.body.unwrap_or_default());
        if let Some(function) = routine.signature().map(|signature| signature.source) {
            self.require_return(
                &body,
                &format!("`{}`", function.name.text),
                function.closing_brace,
            );
        }
        body
    }

    pub(super) fn require_return(
        &mut self,
        body: &[Statement],
        function: &str,
        closing_brace: Span,
    ) {
        if let Some(result) = self.here.result.flatten().filter(|_| self.reaches_its_end(body)) {
            let message = format!("{function} can end without returning {}", result.in_words());
            self.report.error(
                Diagnostic::error(closing_brace, message).help("add a `return` before this brace"),
            );
        }
    }

    fn reaches_its_end(&self, body: &[Statement]) -> bool {
        body.iter().all(|statement| match &statement.kind {
            StatementKind::Return(_)
            | StatementKind::Exit(_)
            | StatementKind::Break
            | StatementKind::Continue => false,
            StatementKind::Loop(_) | StatementKind::Switch { .. } if statement.has_break() => true,
            StatementKind::Loop(repeat) => {
                self.constant(&repeat.condition).is_none_or(|value| value.int() == 0)
            }
            StatementKind::Switch { value, cases }
                if cases.iter().all(|case| !case.labels.is_empty())
                    && !self.covers_enum(value, cases) =>
            {
                true
            }
            StatementKind::Block(_) | StatementKind::If { .. } | StatementKind::Switch { .. } => {
                statement.bodies().into_iter().any(|body| self.reaches_its_end(body))
            }
            _ => true,
        })
    }

    pub(super) fn body(&mut self, body: &[ast::Statement]) -> Body {
        body.iter()
            .filter_map(|source| {
                Some(Statement { kind: self.statement(source)?, span: source.span })
            })
            .collect()
    }

    fn statement(&mut self, statement: &ast::Statement) -> Option<StatementKind> {
        use ast::StatementKind as Source;
        let span = statement.span;
        Some(match &statement.kind {
            Source::Declaration(declaration) => {
                StatementKind::Declaration(Box::new(self.declaration(declaration)?))
            }
            Source::Static(declaration) => {
                self.static_local(declaration);
                return None;
            }
            Source::Assign(assignment) => self.assignment(assignment)?,
            Source::Call(call) => StatementKind::Evaluate(self.call(call)),
            Source::Discard(value) => StatementKind::Evaluate(self.expression(value)),
            Source::Say(text) => StatementKind::Evaluate(self.say(text)),
            Source::Member(declaration) => self.initialise_member(declaration)?,
            Source::Activate(object) => self.activate(object),
            Source::Delay(ticks) => self.delay(ticks.as_ref(), span),
            Source::Await { condition, wanted } => {
                self.waiting.note_delay(self.here.routine, span);
                let condition = self.int(
                    condition,
                    |condition| errors::wrong_condition("delay", condition),
                    span,
                );
                StatementKind::Await { condition, wanted: *wanted }
            }
            Source::Print(value) => self.print(value, span),
            Source::Exit(status) => {
                StatementKind::Exit(self.int(status, errors::exit_status, span))
            }
            Source::Block(body) => StatementKind::Block(self.body(body)),
            Source::If { condition, then, otherwise, .. } => {
                let condition = self.expression(condition);
                let [then, otherwise] = [then, otherwise].map(|body| self.body(body));
                StatementKind::If {
                    condition: self.require_int(condition, errors::if_condition, span),
                    then,
                    otherwise,
                }
            }
            Source::Loop(repeat) => self.repeat(repeat, span),
            Source::Each(each) => self.each(each),
            Source::Switch { value, cases } => self.switch(value, cases, span),
            Source::Break if self.here.loops + self.here.switches > 0 => StatementKind::Break,
            Source::Break => return self.refuse(span, "`break` is outside any loop or switch"),
            Source::Continue if self.here.loops > 0 => StatementKind::Continue,
            Source::Continue => return self.refuse(span, "`continue` is outside any loop"),
            Source::Return(value) => self.return_statement(value.as_ref(), span),
        })
    }

    fn refuse(&mut self, span: Span, message: &str) -> Option<StatementKind> {
        self.report.error(Diagnostic::error(span, message));
        None
    }

    fn int(
        &mut self,
        value: &ast::Expression,
        error: impl FnOnce(&Expression) -> Diagnostic,
        construct: Span,
    ) -> Expression {
        let value = self.expression(value);
        self.require_int(value, error, construct)
    }

    fn activate(&mut self, object: &ast::Expression) -> StatementKind {
        let object = self.expression(object);
        if object.ty != Type::OBJECT {
            self.report.error(errors::wrong_type(
                "only an `object` can be made active".into(),
                Type::OBJECT,
                &object,
            ));
        }
        StatementKind::Activate(object)
    }

    fn delay(&mut self, ticks: Option<&ast::Expression>, span: Span) -> StatementKind {
        let wrong = |ticks: &_| {
            errors::wrong_type(
                "`delay` takes a number of ticks, which is an int".into(),
                Type::INT,
                ticks,
            )
        };
        self.waiting.note_delay(self.here.routine, span);
        StatementKind::Delay(
            ticks.map_or(Expression::int(1, span), |ticks| self.int(ticks, wrong, span)),
        )
    }

    fn print(&mut self, value: &ast::Expression, span: Span) -> StatementKind {
        let value = self.expression(value);
        // To print one of gpl's own objects is an error in gpl.
        let value = if self.is_declared_shape(&value) { value } else { self.as_text(value) };
        if !value.ty.fits(Scalar::String) {
            self.report.error_in(span, errors::unprintable(&value));
        }
        StatementKind::Print(value)
    }

    fn repeat(&mut self, source: &ast::Loop, span: Span) -> StatementKind {
        let start = self.body(source.start.as_slice());
        let condition = self.expression(&source.condition);
        let step = self.body(source.step.as_slice());
        let body = self.loop_body(&source.body, condition.span);
        let condition = self.require_int(
            condition,
            |condition| errors::loop_condition(source.word, condition),
            span,
        );
        StatementKind::Loop(Box::new(Loop { start, condition, step, body }))
    }

    pub(super) fn loop_body(&mut self, body: &[ast::Statement], header: Span) -> Body {
        if self.here.loops == MAX_LOOP_DEPTH {
            self.report.error(Diagnostic::error(
                header,
                format!("loops nest more than {MAX_LOOP_DEPTH} deep here"),
            ));
        }
        self.here.loops += 1;
        let body = self.body(body);
        self.here.loops -= 1;
        body
    }

    fn return_statement(&mut self, value: Option<&ast::Expression>, span: Span) -> StatementKind {
        let value = value.map(|value| self.value_for(value, self.here.result.flatten()));
        self.returning(value, span)
    }

    pub(super) fn returning(&mut self, value: Option<Expression>, span: Span) -> StatementKind {
        let routine = self.routine(self.here.routine);
        let result =
            *self.here.result.get_or_insert(value.as_ref().and_then(|value| value.ty.element()));
        let wanted = result.map_or(Type::Void, Type::from);
        value.iter().for_each(|value| self.require_class(Some(routine.name), value));
        let found = value.as_ref().map_or(Type::Void, |value| value.ty);
        if found != wanted && !wanted.holds(found) {
            let message = format!(
                "{} returns {}, not {}",
                match routine.kind {
                    RoutineKind::Unnamed => "this function".into(),
                    _ => format!("`{}`", routine.symbol.replace("::", ".")),
                },
                wanted.in_words(),
                found.in_words()
            );
            let place = value.as_ref().map_or(span, |value| value.span);
            self.report
                .error(Diagnostic::error(place, message).follow_on_if(found == Type::Invalid));
        }
        StatementKind::Return(value)
    }
}
