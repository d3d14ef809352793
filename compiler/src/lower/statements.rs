//! Statements, apart from assignments, loops and those that wait.

use gpl_abi::builtins::Builtin;
use gpl_abi::value::{Type, Value};

use super::builder::Exits;
use super::{Lowered, Lowerer};
use crate::check::tree::{self, Case, ExpressionKind, StatementKind};
use crate::ir::{Comparison, Expression, Operation, Statement};
use crate::semantics::operators::compare;
use crate::source::Span;

impl Lowerer<'_> {
    pub(super) fn statements(&mut self, statements: &[tree::Statement]) {
        for statement in statements {
            let start = self.builder.code.len();
            self.with_temporaries(|lowerer| lowerer.statement(statement));
            // The statements within this one have their spans, and going over them again at each level of
            // nesting would take quadratic time.
            let first_inner = statement.bodies().into_iter().flatten().next();
            self.give_span(
                start,
                statement.span,
                first_inner.map_or(u32::MAX, |inner| inner.span.start),
            );
        }
    }

    /// Notes where the code from position `start` on comes from.
    pub(super) fn give_span(&mut self, start: usize, span: Span, done_from: u32) {
        self.builder.code[start..].iter_mut().for_each(|code| code.fill_spans(span, done_from));
    }

    /// Returns their code without emitting it.
    pub(super) fn body(&mut self, statements: &[tree::Statement]) -> Vec<Statement> {
        self.collect(|lowerer| lowerer.statements(statements)).0
    }

    fn statement(&mut self, &tree::Statement { ref kind, span }: &tree::Statement) {
        match kind {
            StatementKind::Declaration(declaration) => self.declaration(declaration),
            StatementKind::Assign(assignment) => self.assignment(assignment),
            StatementKind::Evaluate(value) => match &value.kind {
                ExpressionKind::Call(call) => self.call_for_effect(call),
                ExpressionKind::Start(call) => self.start(call),
                _ => _ = self.expression(value),
            },
            StatementKind::Initialise(field, name, value) => {
                self.initialise_member(*field, *name, value)
            }
            StatementKind::Activate(object) => self.activate(object),
            StatementKind::Delay(ticks) => self.delay(ticks, span),
            StatementKind::Await { condition, wanted } => {
                self.await_condition(condition, *wanted, span)
            }
            StatementKind::Print(value) => {
                let text = self.converted(value, tree::Type::STRING);
                self.emit(Statement::call(Builtin::Print, [text, self.line_of(span)]));
            }
            StatementKind::Exit(status) => {
                let status = self.expression(status).ir;
                self.emit(Statement::call(Builtin::Exit, [status, self.line_of(span)]));
                self.emit(Statement::Abandon);
            }
            StatementKind::Block(body) => self.statements(body),
            StatementKind::If { condition, then, otherwise } => {
                let condition = self.expression(condition).ir;
                let [then, otherwise] = [then, otherwise].map(|body| self.body(body));
                self.emit(Statement::If { condition, then, otherwise });
            }
            StatementKind::Loop(repeat) => self.repeat(repeat),
            StatementKind::Each(each) => self.each(each),
            StatementKind::Switch { value, cases } => self.switch(value, cases),
            StatementKind::Break => self.jump(false),
            StatementKind::Continue => self.jump(true),
            StatementKind::Return(value) => self.return_statement(value.as_ref()),
        }
    }

    fn line_of(&self, span: Span) -> Expression {
        Expression::int(self.sources().line(span.start) as i32)
    }

    fn return_statement(&mut self, value: Option<&tree::Expression>) {
        let value = value
            .zip(self.heading(self.builder.routine).result)
            .map(|(value, result)| self.parts(value, result));
        self.return_parts(value);
    }

    /// A switch on a string first finds the position of its case, and then switches on that.
    fn switch(&mut self, value: &tree::Expression, cases: &[Case]) {
        let is_text = value.ty == tree::Type::STRING;
        let value = self.expression(value).ir;
        let value = if is_text { self.position_of_text(value, cases) } else { value };
        self.builder.exits.push(Exits::default());
        let mut lowered = Vec::new();
        let mut otherwise = Vec::new();
        for (position, case) in (0..).zip(cases) {
            match self.body(&case.body) {
                body if case.labels.is_empty() => otherwise = body,
                body if is_text => lowered.push((vec![position], body)),
                body => {
                    lowered.push((case.labels.iter().map(|(label, _)| label.int()).collect(), body))
                }
            }
        }
        let end = self.builder.exits.pop().and_then(|exits| exits.end);
        self.builder.code.extend(Statement::labelled(
            end,
            vec![Statement::Switch { value, cases: lowered, otherwise }],
        ));
    }

    /// The position of the case that has this string, or -1.
    fn position_of_text(&mut self, text: Expression, cases: &[Case]) -> Expression {
        let text = self.keep(text);
        let found = self.temporary(Type::Int);
        self.emit(Statement::set_local(found, Expression::int(-1)));
        let mut tests = Vec::new();
        for (position, case) in (0..).zip(cases) {
            for (label, span) in &case.labels {
                tests.push((
                    compare(text.clone(), Comparison::Equal, self.literal(label, *span)),
                    position,
                ));
            }
        }
        // One expression for all the labels could be too deep.
        const CHAIN: usize = 32;
        for chain in tests.chunks(CHAIN) {
            let choose = |rest, (is_match, position): &(Expression, i32)| {
                Expression::new(
                    Type::Int,
                    Operation::Select,
                    [is_match.clone(), Expression::int(*position), rest],
                )
            };
            self.emit(Statement::set_local(
                found,
                chain.iter().rev().fold(Expression::local(found, Type::Int), choose),
            ));
        }
        Expression::local(found, Type::Int)
    }

    /// The words are worked out only if the condition fails.
    pub(super) fn assertion(&mut self, condition: Lowered, words: Option<Lowered>, span: Span) {
        let written =
            self.sources().slice(condition.span).split_whitespace().collect::<Vec<_>>().join(" ");
        let words = words.map_or(Expression::constant(Type::String.zero()), |words| {
            self.convert(words, tree::Type::STRING)
        });
        let site = self.site(span, &written);
        // `assert(false)` marks a place that must not be reached.
        let is_expected = condition.ir.as_constant() != Some(&Value::Int(0));
        if self.names.project.is_test && self.builder.home.module == 0 && is_expected {
            self.program.manifest.assertions.push(site);
            self.emit(Statement::call(Builtin::ReachAssertion, [site.into()]));
        }
        let failure =
            [Statement::call(Builtin::FailAssertion, [words, site.into()]), Statement::Abandon];
        self.emit(Statement::when(
            condition.ir.compare(Comparison::Equal, Expression::int(0)),
            failure,
        ));
    }
}
