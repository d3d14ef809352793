//! Assignments.

use gpl_abi::attribute::Attribute;

use super::expressions::Operands;
use super::references::Reference;
use super::scope::Access;
use super::types::{Ty, Typed};
use super::{Checker, errors};
use crate::diagnostics::Diagnostic;
use crate::ir::{Expression, Operation, Place, Statement};
use crate::syntax::ast::{AssignOperator, Assignment, Variable};

impl<'a> Checker<'a> {
    pub(super) fn assignment(&mut self, assignment: &'a Assignment<'a>) {
        let mut target = self.reference(&assignment.target);
        let Variable { name, indexes, members, .. } = &assignment.target;
        if assignment.operator == AssignOperator::Set && indexes.is_empty() && members.is_empty() {
            self.note_assignment(*name);
        }
        let (code, value) = self.collect(|checker| match &assignment.value {
            Some(value) => checker.expression(value),
            None => Typed::scalar(Expression::int(1), assignment.span),
        });
        if let Ty::Slot(_) = target.value.ty {
            self.note_use(&value);
        }
        match assignment_error(assignment, &target, &value) {
            Some(error) => self.report(error, assignment.span),
            None if target.value.ty == Ty::Invalid => {}
            None => {
                if !code.is_empty() {
                    target
                        .value
                        .ir
                        .operands
                        .iter_mut()
                        .for_each(|operand| self.keep_unchecked(operand));
                }
                self.frame.code.extend(code);
                self.write(target, assignment, value);
            }
        }
    }

    /// Evaluates a target's indexes before a value that calls something, but leaves their checks
    /// until after, as the call may shorten the list or destroy the object.
    fn keep_unchecked(&mut self, position: &mut Expression) {
        match position.operation {
            Operation::OrSpare => self.keep_unchecked(&mut position.operands[0]),
            Operation::CheckIndex(_) | Operation::Dereference(_) => {
                self.keep_at(self.frame.code.len(), &mut position.operands[0]);
            }
            _ => position.operands.iter_mut().for_each(|operand| self.keep_unchecked(operand)),
        }
    }

    fn write(
        &mut self,
        target: Reference,
        &Assignment { operator, target: Variable { span: written, .. }, .. }: &Assignment,
        value: Typed,
    ) {
        let Reference { value: mut old, owner, .. } = target;
        // The work of an index is done once, however often the target is then named.
        if owner.is_some() || operator != AssignOperator::Set {
            for operand in old.ir.operands.iter_mut().filter(|operand| !is_plain(operand)) {
                match &operand.operands[..] {
                    [object]
                        if matches!(operand.operation, Operation::CheckAlive(..))
                            && is_plain(object) =>
                    {
                        self.keep_living(operand)
                    }
                    _ => self.keep_at(self.frame.code.len(), operand),
                }
            }
        }
        let (place, span) = (old.ir.clone(), value.span);
        let value = match operator {
            AssignOperator::Set => self.coerce(value, old.ty),
            AssignOperator::Update(operator) | AssignOperator::Step(operator) => {
                self.lower_binary(operator, old, value)
            }
        };
        match (owner, &place.operation) {
            (Some(kind), Operation::Load(Place::Element(column)))
                if let Some(attribute) = Attribute::of_column(*column) =>
            {
                self.warn_of_derived(kind, attribute, written);
                self.write_attribute(kind, attribute, &place.operands[0], value, span);
            }
            _ => self.emit(Statement::store(place, value)),
        }
    }
}

fn is_plain(operand: &Expression) -> bool {
    super::placeholders::placeholder_in(operand).operands.is_empty()
}

fn assignment_error(
    assignment: &Assignment,
    target: &Reference,
    value: &Typed,
) -> Option<Diagnostic> {
    let (ty, name, span) = (target.value.ty, assignment.target.name.text, assignment.target.span);
    let is_assignable = match (target.access, assignment.operator, ty) {
        (Access::Constant, ..) => {
            return Some(Diagnostic::error(
                span,
                format!("`{name}` is a constant, and cannot be changed"),
            ));
        }
        (Access::Item, ..) => {
            let error = Diagnostic::error(
                span,
                format!("`{name}` is a copy of an element, and cannot be changed"),
            );
            return Some(error.help("to change the elements, loop over their indexes"));
        }
        (_, AssignOperator::Set, Ty::Code(_)) => return Some(errors::assigned_to_code(assignment)),
        (Access::Itself, ..) => false,
        (_, AssignOperator::Set, _) => true,
        (_, AssignOperator::Update(operator), _) => Operands::of(operator).allow(ty),
        (_, AssignOperator::Step(_), _) => Ty::INT.holds(ty),
    };
    match (ty, value.ty) {
        _ if !is_assignable => Some(errors::target_type(assignment, ty)),
        _ if ty.holds(value.ty) => None,
        (Ty::Slot(own), Ty::Code(block) | Ty::Slot(block)) => {
            Some(errors::assigned_block_shape(own, block, value))
        }
        _ => Some(errors::assigned_type(assignment, ty, value)),
    }
}
