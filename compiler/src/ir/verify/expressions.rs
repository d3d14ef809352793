//! The types that each operation and each place takes and gives.

use gpl_abi::builtins::Effect;
use gpl_abi::memory::TableId;
use gpl_abi::value::Type::{self, Double, Int, Reference};

use super::{Verdict, Verifier, require};
use crate::ir::{Comparison, Expression, Operation, Place};

impl Verifier<'_> {
    /// Checks the expression that a statement evaluates or assigns. Only there may a builtin that
    /// writes memory be called.
    pub(super) fn whole_value(&self, expression: &Expression) -> Verdict {
        self.operation(&expression.operation, &self.operands(&expression.operands)?, expression.ty)
    }

    /// Checks an expression that must give a value and write nothing, and returns its type.
    pub(super) fn operand(&self, expression: &Expression) -> Verdict<Type> {
        if let Operation::Call(builtin) = expression.operation {
            require!(
                builtin.signature().effect != Effect::Memory,
                "{builtin:?} writes memory inside an expression"
            );
        }
        gives_value(expression)?;
        self.whole_value(expression).map(|()| expression.ty)
    }

    pub(super) fn operands(&self, expressions: &[Expression]) -> Verdict<Vec<Type>> {
        expressions.iter().map(|expression| self.operand(expression)).collect()
    }

    pub(super) fn int(&self, expression: &Expression) -> Verdict {
        let ty = self.operand(expression)?;
        require!(ty == Int, "an int is needed, but the expression gives {ty:?}");
        Ok(())
    }

    /// Checks that the operation takes operands of these types, and then gives `ty`.
    pub(super) fn operation(&self, operation: &Operation, operands: &[Type], ty: Type) -> Verdict {
        if let Operation::Load(place) = operation {
            return self.place(*place, operands, ty);
        }
        if let Operation::IndexOrLeave(label) | Operation::ObjectOrLeave(label) = operation {
            self.break_to(*label)?;
        }
        let result = result_of(operation, operands)
            .ok_or_else(|| format!("{operation:?} does not take {operands:?}"))?;
        require!(result == ty, "{operation:?} gives {result:?}, not {ty:?}");
        Ok(())
    }

    /// Checks that the place takes operands of these types, and holds a `ty`.
    pub(super) fn place(&self, place: Place, operands: &[Type], ty: Type) -> Verdict {
        let held = match (place, operands) {
            (Place::Local(local), []) => self.local(local)?,
            (Place::Global(table), []) | (Place::Element(table), [Int]) => self.table(table)?,
            // Which table it is, and so what it holds, is not known until the game runs.
            (Place::Indirect, [Int, Int]) => ty,
            (Place::Length | Place::Capacity, [Int]) => Int,
            _ => return Err(format!("{place:?} does not take {operands:?}")),
        };
        require!(held == ty, "{place:?} holds {held:?}, not {ty:?}");
        Ok(())
    }

    fn table(&self, table: TableId) -> Verdict<Type> {
        let plan = self.program.manifest.tables.get(table.index());
        plan.map(|plan| plan.ty).ok_or_else(|| format!("there is no table {}", table.0))
    }
}

/// A builtin with no result has the type int, but that int must not be used.
pub(super) fn gives_value(expression: &Expression) -> Verdict {
    if let Operation::Call(builtin) = expression.operation {
        require!(builtin.signature().result.is_some(), "{builtin:?} has no result to use");
    }
    Ok(())
}

/// The type that an operation other than a load gives, or `None` if it does not take such operands.
fn result_of(operation: &Operation, operands: &[Type]) -> Option<Type> {
    use Operation::*;
    Some(match (operation, operands) {
        (Constant(value), []) => value.ty(),
        (Add | Subtract | Multiply | Divide(_), [Int, Int] | [Double, Double]) => operands[0],
        (Remainder(_) | BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight, [Int, Int]) => Int,
        (Negate | Abs, [Int | Double]) => operands[0],
        (Sqrt, [Double]) | (ToDouble, [Int]) => Double,
        (Floor | Truncate, [Double]) => Int,
        (Compare(_), [Int, Int] | [Double, Double]) => Int,
        (Compare(Comparison::Equal | Comparison::NotEqual), [Reference, Reference]) => Int,
        (And | Or | Collides(_) | OrSpare | Within | IndexOrLeave(_), [Int, Int]) => Int,
        (Select, [Int, one, other]) if one == other => *one,
        (Refer, [Int]) => Reference,
        (Resolve | Referent | Dereference(_) | ObjectOrLeave(_), [Reference]) => Int,
        (CheckAlive(..), [Int]) | (CheckIndex(_), [Int, Int, Int]) => Int,
        (Join(_), [_, ..]) => Type::String,
        (Call(builtin), _) if builtin.signature().parameters == operands => {
            builtin.signature().result.unwrap_or(Int)
        }
        _ => return None,
    })
}
