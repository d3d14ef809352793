//! Statements, apart from assignments and loops.

use gpl_abi::builtins::Builtin;
use gpl_abi::value::{Type, Value};
use rustc_hash::FxHashMap;

use super::expressions::compare;
use super::frame::Exits;
use super::types::Ty;
use super::{Checker, errors};
use crate::diagnostics::Diagnostic;
use crate::ir::operators;
use crate::ir::{Comparison, Expression, Statement};
use crate::source::Span;
use crate::syntax::ast::{self, Case, ExpressionKind, StatementKind};

impl<'a> Checker<'a> {
    /// Emits them into the current scope.
    pub(super) fn statements(&mut self, statements: &'a [ast::Statement<'a>]) {
        for statement in statements {
            self.with_temporaries(|checker| checker.statement(statement));
        }
    }

    /// Lowers them in a scope of their own.
    pub(super) fn body(&mut self, statements: &'a [ast::Statement<'a>]) -> Vec<Statement> {
        self.scope.open();
        let (code, ()) = self.collect(|checker| checker.statements(statements));
        self.scope.close();
        code
    }

    fn statement(&mut self, statement: &'a ast::Statement<'a>) {
        let span = statement.span;
        match &statement.kind {
            StatementKind::Declaration(declaration) => self.declaration(declaration),
            StatementKind::Assign(assignment) => self.assignment_statement(assignment),
            StatementKind::Call(call) => self.call_for_effect(call),
            StatementKind::Discard(ast::Expression {
                kind: ExpressionKind::Start(call), ..
            }) => self.start_call(call),
            StatementKind::Discard(spawn) => _ = self.expression(spawn),
            StatementKind::Member(declaration) => self.initialise_member(declaration),
            StatementKind::Activate(object) => self.activate(object),
            StatementKind::Say(text) => self.say(text),
            StatementKind::Delay(ticks) => self.delay(ticks.as_ref(), span),
            StatementKind::Await { condition, wanted } => {
                self.await_condition(condition, *wanted, span)
            }
            StatementKind::Print(value) => self.print(value, span),
            StatementKind::Exit(status) => self.exit(status, span),
            StatementKind::Block(body) => {
                let code = self.body(body);
                self.frame.code.extend(code);
            }
            StatementKind::If { condition, then, otherwise, .. } => {
                let (condition, then, otherwise) =
                    (self.expression(condition), self.body(then), self.body(otherwise));
                let condition = self.require_int(condition, errors::if_condition, span);
                self.emit(Statement::If { condition, then, otherwise });
            }
            StatementKind::Loop(repeat) => self.repeat(repeat, span),
            StatementKind::Each(each) => self.each(each),
            StatementKind::Switch { value, cases } => self.switch(value, cases, span),
            StatementKind::Break => self.jump(false, span),
            StatementKind::Continue => self.jump(true, span),
            StatementKind::Return(value) => self.return_statement(value.as_ref(), span),
        }
    }

    fn print(&mut self, value: &'a ast::Expression<'a>, span: Span) {
        let value = self.expression(value);
        if !value.ty.fits(Type::String) {
            return self.report(errors::unprintable(&value), span);
        }
        let text = self.coerce(value, Ty::Scalar(Type::String));
        self.emit(Statement::call(Builtin::Print, [text, self.line_of(span)]));
    }

    fn exit(&mut self, status: &'a ast::Expression<'a>, span: Span) {
        let status = self.expression(status);
        let status = self.require_int(status, errors::exit_status, span);
        self.emit(Statement::call(Builtin::Exit, [status, self.line_of(span)]));
        self.emit(Statement::Abandon);
    }

    fn line_of(&self, span: Span) -> Expression {
        Expression::int(self.sources.line(span.start) as i32)
    }

    fn switch(&mut self, value: &'a ast::Expression<'a>, cases: &'a [Case<'a>], span: Span) {
        let value = self.expression(value);
        let is_text = value.ty == Ty::Scalar(Type::String);
        let wrong = |value: &_| {
            errors::wrong_type("`switch` takes an int or a string".into(), Ty::INT, value)
        };
        let mut value = if is_text { value.ir } else { self.require_int(value, wrong, span) };
        let labels = self.labels(cases, value.ty);
        let number =
            |position: usize, label: &Value| if is_text { position as i32 } else { label.int() };
        if is_text {
            value = self.position_of_text(value, &labels);
        }
        self.frame.exits.push(Exits::default());
        let (mut lowered, mut otherwise) = (Vec::new(), Vec::new());
        for (position, (case, labels)) in cases.iter().zip(labels).enumerate() {
            let mut numbers: Vec<_> = labels.iter().map(|label| number(position, label)).collect();
            numbers.dedup();
            match self.body(&case.body) {
                body if case.labels.is_empty() => otherwise = body,
                body => lowered.push((numbers, body)),
            }
        }
        let end = self.frame.exits.pop().and_then(|exits| exits.end);
        self.frame.code.extend(Statement::labelled(
            end,
            vec![Statement::Switch { value, cases: lowered, otherwise }],
        ));
    }

    /// The values of each case.
    fn labels(&mut self, cases: &'a [Case<'a>], ty: Type) -> Vec<Vec<Value>> {
        let (mut seen, mut all) = (FxHashMap::default(), Vec::new());
        for (position, case) in cases.iter().enumerate() {
            let values: Vec<_> = case
                .labels
                .iter()
                .filter_map(|label| Some((self.label(label, ty)?, label.span)))
                .collect();
            let keys = values.iter().map(|(value, span)| (Some(value.to_string()), *span));
            for (key, span) in keys.chain(case.labels.is_empty().then_some((None, case.span))) {
                if let Some(earlier) = seen.insert(key, span) {
                    self.complain(
                        Diagnostic::error(span, "this case is listed twice")
                            .related(earlier, "first here"),
                    );
                }
            }
            if case.body.is_empty()
                && cases.get(position + 1).is_some_and(|next| !next.labels.is_empty())
            {
                let warning = Diagnostic::warning(
                    case.span,
                    "this case does nothing, since cases do not fall through",
                );
                self.complain(
                    warning
                        .help("to share a body, write `case 1, 2:`; to do nothing, write `break;`"),
                );
            }
            all.push(values.into_iter().map(|(value, _)| value).collect());
        }
        all
    }

    fn label(&mut self, label: &'a ast::Expression<'a>, ty: Type) -> Option<Value> {
        let (_, label) = self.collect(|checker| checker.expression(label));
        let value = operators::constant_value(&label.ir).filter(|_| label.ty == Ty::Scalar(ty));
        if value.is_none() {
            let error =
                Diagnostic::error(label.span, format!("a case here must be a constant {ty}"));
            self.complain(error.follow_on_if(label.ty == Ty::Invalid));
        }
        value
    }

    /// The position of the case that has this string, or -1.
    fn position_of_text(&mut self, text: Expression, labels: &[Vec<Value>]) -> Expression {
        let (text, found) = (self.keep(text), self.temporary(Type::Int));
        self.emit(Statement::set_local(found, Expression::int(-1)));
        for (position, labels) in (0..).zip(labels) {
            for label in labels {
                let is_match =
                    compare(text.clone(), Comparison::Equal, Expression::constant(label.clone()));
                self.emit(Statement::when(
                    is_match,
                    [Statement::set_local(found, Expression::int(position))],
                ));
            }
        }
        Expression::local(found, Type::Int)
    }
}
