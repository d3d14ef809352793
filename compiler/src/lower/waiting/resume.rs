//! Lets a function go on from any of its waits, which are numbered from 1 in the order that they appear.
//!
//! The IR has no jump into a loop, and the optimiser counts on that. So a function that resumes finds its
//! way from the top: while `point` is not 0 it skips plain statements, and takes the branches that
//! lead to that wait. There it sets `point` to 0, and from then on runs as it was written.

use gpl_abi::value::Type;

use super::Context;
use crate::ir::{self, Comparison, Expression, Function, Label, LocalId, Operation, Statement};

/// `stores` are what has to be done at each wait.
pub fn add_points(
    function: &mut Function,
    point: LocalId,
    stores: Vec<Statement>,
    context: &Context,
) {
    let mut body = std::mem::take(&mut function.body);
    ir::replace_statements(&mut body, &mut |statement, output| match statement {
        Statement::Return(Some(value)) => output
            .extend([Statement::store(context.result(value.ty), value), Statement::Return(None)]),
        other => output.push(other),
    });
    let way_out = function.add_label();
    Resumer { function, context, point, way_out, count: 0 }.body(&mut body);
    body.push(Statement::Return(None));
    function.body = [
        vec![Statement::Labelled(way_out, body)],
        stores,
        vec![Statement::Return(Some(function.load(point)))],
    ]
    .concat();
}

struct Resumer<'a> {
    function: &'a mut Function,
    context: &'a Context<'a>,
    point: LocalId,
    /// A wait goes there, with the function's answer in `point`.
    way_out: Label,
    /// How many waits have been passed so far.
    count: i32,
}

impl Resumer<'_> {
    fn body(&mut self, body: &mut Vec<Statement>) {
        let mut plain = Vec::new();
        for mut statement in std::mem::take(body) {
            let count_before = self.count;
            let mut rest = match self.context.is_wait(&statement) {
                true => self.wait(statement, &mut plain),
                false => self.compound(&mut statement).into_iter().chain([statement]).collect(),
            };
            if self.count == count_before {
                plain.append(&mut rest);
                continue;
            }
            if !plain.is_empty() {
                rest.insert(
                    0,
                    Statement::when(self.is(Comparison::Equal, 0), std::mem::take(&mut plain)),
                );
            }
            body.push(Statement::when(self.has_not_passed(), rest));
        }
        // Nothing comes this far on its way to a later wait, so the last needs no guard.
        if let Some(Statement::If { then, .. }) = body.pop() {
            body.extend(then);
        }
        body.append(&mut plain);
    }

    /// Adds the way out to the plain statements before the wait, and returns the way back in.
    fn wait(&mut self, mut wait: Statement, plain: &mut Vec<Statement>) -> Vec<Statement> {
        self.count += 1;
        let mut way_in = vec![Statement::set_local(self.point, Expression::int(0))];
        let answer = match &mut wait {
            Statement::Call { result, .. } => {
                let fetch = |local: LocalId| {
                    Statement::set_local(
                        local,
                        self.context.result(self.function.locals[local.index()]),
                    )
                };
                way_in.extend(result.take().map(fetch));
                self.count
            }
            _ => -self.count,
        };
        let is_implied =
            matches!(&wait, Statement::Evaluate(sleep) if sleep.operands[0].as_int() == Some(1));
        plain.extend((!is_implied).then_some(wait));
        plain.extend([
            Statement::set_local(self.point, Expression::int(answer)),
            Statement::Break(self.way_out),
        ]);
        way_in
    }

    /// Returns what has to come just before it.
    fn compound(&mut self, statement: &mut Statement) -> Option<Statement> {
        let count_before = self.count;
        // For each body, the last wait up to its end.
        let ends: Vec<_> = statement
            .bodies_mut()
            .map(|body| {
                self.body(body);
                self.count
            })
            .collect();
        let or_resuming = |condition: &Expression| {
            self.is(Comparison::NotEqual, 0).combine(Operation::Or, condition.clone())
        };
        match statement {
            _ if self.count == count_before => {}
            Statement::If { condition, .. } => {
                *condition = self
                    .is(Comparison::LessOrEqual, ends[0])
                    .combine(Operation::And, or_resuming(condition));
            }
            Statement::Loop { condition, body, .. } => {
                *condition = or_resuming(condition);
                if ends[1] > ends[0] {
                    *body = vec![Statement::when(
                        self.is(Comparison::LessOrEqual, ends[0]),
                        std::mem::take(body),
                    )];
                }
            }
            Statement::Switch { value, cases, .. } => {
                return Some(self.choose_case(value, cases, count_before, &ends));
            }
            _ => {}
        }
        None
    }

    /// A switch that resumes is given a value that leads to the case with the wait.
    fn choose_case(
        &mut self,
        value: &mut Expression,
        cases: &[(Vec<i32>, Vec<Statement>)],
        count_before: i32,
        ends: &[i32],
    ) -> Statement {
        let chosen = self.function.add_local(Type::Int);
        let choose = |value| vec![Statement::set_local(chosen, value)];
        let mut ways =
            vec![(vec![0], choose(std::mem::replace(value, self.function.load(chosen))))];
        let starts = [count_before].into_iter().chain(ends.iter().copied());
        for ((labels, _), (start, end)) in cases.iter().zip(starts.zip(ends)) {
            ways.push(((start + 1..=*end).collect(), choose(Expression::int(labels[0]))));
        }
        let taken: rustc_hash::FxHashSet<_> = cases.iter().flat_map(|(labels, _)| labels).collect();
        let other = (0..).find(|value| !taken.contains(value)).expect("no switch lists every int");
        ways.retain(|(points, _)| !points.is_empty());
        Statement::Switch {
            value: self.function.load(self.point),
            cases: ways,
            otherwise: choose(Expression::int(other)),
        }
    }

    fn is(&self, comparison: Comparison, point: i32) -> Expression {
        self.function.load(self.point).compare(comparison, Expression::int(point))
    }

    /// Whether the function is running, or is on its way to one of the waits so far.
    fn has_not_passed(&self) -> Expression {
        self.is(Comparison::LessOrEqual, self.count)
    }
}
