//! The statements in blocks.

use gpl_runtime::attribute::Attribute;
use gpl_runtime::builtins::Builtin;
use gpl_runtime::value::Type;

use super::references::Reference;
use super::types::{self, Mismatch, Ty, Typed};
use super::{Checker, errors};
use crate::diagnostics::Diagnostic;
use crate::ir::{Expression, Operation, Statement, Target};
use crate::source::Span;
use crate::syntax::ast::{self, AssignOperator, Assignment, BinaryOperator, StatementKind};

/// Cranelift's time grows with the cube of this.
pub const MAX_LOOP_DEPTH: u32 = 100;

impl<'a> Checker<'a> {
    pub(super) fn body(&mut self, body: &'a [ast::Statement<'a>]) -> Vec<Statement> {
        let mut lowered = Vec::with_capacity(body.len());
        for statement in body {
            let span = statement.span;
            match &statement.kind {
                StatementKind::Assign(assignment) => lowered.extend(self.assignment(assignment)),
                StatementKind::If { condition, then, otherwise } => {
                    lowered.push(self.if_statement(condition, then, otherwise, span));
                }
                StatementKind::For(for_loop) => lowered.extend(self.for_statement(for_loop, span)),
                StatementKind::Print(value) => lowered.extend(self.print(value, span)),
                StatementKind::Exit(status) => lowered.extend(self.exit(status, span)),
            }
        }
        lowered
    }

    fn if_statement(
        &mut self,
        condition: &'a ast::Expression<'a>,
        then: &'a [ast::Statement<'a>],
        otherwise: &'a [ast::Statement<'a>],
        span: Span,
    ) -> Statement {
        let (condition, then, otherwise) =
            (self.expression(condition), self.body(then), self.body(otherwise));
        Statement::If {
            condition: self.require_int(condition, errors::if_condition, span),
            then,
            otherwise,
        }
    }

    fn for_statement(&mut self, for_loop: &'a ast::For<'a>, span: Span) -> Vec<Statement> {
        let mut lowered = for_loop.start.as_ref().map_or(vec![], |start| self.assignment(start));
        let condition = self.expression(&for_loop.condition);
        let step = for_loop.step.as_ref().map_or(vec![], |step| self.assignment(step));
        self.loop_depth += 1;
        if self.loop_depth == MAX_LOOP_DEPTH + 1 {
            self.report(errors::loops_too_deep(condition.span), span);
        }
        let body = self.body(&for_loop.body);
        self.loop_depth -= 1;
        lowered.push(Statement::Loop {
            condition: self.require_int(condition, errors::for_condition, span),
            body,
            step,
        });
        lowered
    }

    fn print(&mut self, value: &'a ast::Expression<'a>, span: Span) -> Option<Statement> {
        let value = self.expression(value);
        if !value.ty.fits(Type::String) {
            self.report(errors::unprintable(&value), span);
            return None;
        }
        Some(Statement::call(
            Builtin::Print,
            [self.convert(value, Type::String), self.line_of(span)],
        ))
    }

    fn exit(&mut self, status: &'a ast::Expression<'a>, span: Span) -> [Statement; 2] {
        let status = self.expression(status);
        let status = self.require_int(status, errors::exit_status, span);
        [Statement::call(Builtin::Exit, [status, self.line_of(span)]), Statement::Return(None)]
    }

    fn line_of(&self, span: Span) -> Expression {
        Expression::int(self.source.line(span.start) as i32)
    }

    fn require_int(
        &mut self,
        value: Typed,
        error: fn(&Typed) -> Diagnostic,
        construct: Span,
    ) -> Expression {
        if !value.ty.fits(Type::Int) {
            self.report(error(&value), construct);
        }
        value.ir
    }

    fn assignment(&mut self, assignment: &'a Assignment<'a>) -> Vec<Statement> {
        let target = self.reference(&assignment.target);
        let value = match &assignment.value {
            Some(value) => self.expression(value),
            None => Typed::scalar(Expression::int(1), assignment.span),
        };
        if let Ty::Slot(_) = target.value.ty {
            self.note_use(&value);
        }
        match assignment_error(assignment, target.value.ty, &value) {
            Some(error) => self.report(error, assignment.span),
            None if target.value.ty != Ty::Invalid => {
                return self.write(target, assignment.operator, value);
            }
            None => {}
        }
        Vec::new()
    }

    fn write(
        &mut self,
        target: Reference,
        operator: AssignOperator,
        value: Typed,
    ) -> Vec<Statement> {
        let Reference { value: mut old, owner } = target;
        let Operation::Load(place) = old.ir.operation else {
            unreachable!("only places are written")
        };
        let mut lowered = Vec::new();
        if let Some(index) = old
            .ir
            .operands
            .first_mut()
            .filter(|_| owner.is_some() || operator != AssignOperator::Set)
        {
            lowered.extend(self.evaluate_once(index));
        }
        let (index, span) = (old.ir.operands.first().cloned(), value.span);
        let value = match operator {
            AssignOperator::Set => self.convert(value, old.ir.ty),
            AssignOperator::Add | AssignOperator::Increment => {
                self.lower_binary(BinaryOperator::Add, old, value)
            }
            _ => self.lower_binary(BinaryOperator::Subtract, old, value),
        };
        match (owner, place.table().and_then(Attribute::of_column), index) {
            (Some(shape), Some(attribute), Some(object)) => {
                lowered.extend(self.write_attribute(shape, attribute, &object, value, span));
            }
            (.., index) => lowered.push(Statement::Assign(Target { place, index }, value)),
        }
        lowered
    }

    /// Moves the work of an index into a statement, and leaves the index safe to repeat.
    fn evaluate_once(&mut self, index: &mut Expression) -> Option<Statement> {
        if index.operands.is_empty() {
            return None;
        }
        let block = &mut self.program.blocks[self.block.index()];
        let local = *self.index_local.get_or_insert_with(|| block.add_local(Type::Int));
        Some(Statement::set_local(
            local,
            std::mem::replace(index, Expression::local(local, Type::Int)),
        ))
    }
}

fn assignment_error(assignment: &Assignment, target: Ty, value: &Typed) -> Option<Diagnostic> {
    let is_assignable = match (assignment.operator, target) {
        (AssignOperator::Set, Ty::Code(_)) => return Some(errors::assigned_to_code(assignment)),
        (AssignOperator::Set, Ty::Slot(_)) => true,
        (AssignOperator::Set | AssignOperator::Add, _) => target.fits(Type::String),
        (AssignOperator::Subtract, _) => target.fits(Type::Double),
        (AssignOperator::Increment | AssignOperator::Decrement, _) => target.fits(Type::Int),
    };
    if !is_assignable {
        return Some(errors::target_type(assignment, target));
    }
    types::mismatch(target, value.ty).map(|mismatch| match mismatch {
        Mismatch::Type => errors::assigned_type(assignment, target, value),
        Mismatch::Shape { target, block } => errors::assigned_block_shape(target, block, value),
    })
}
