//! The state of the block being lowered: its statements so far, and its temporaries.
//!
//! A call is a statement in the IR, so lowering an expression may emit statements. Operands to the
//! left of such a one are then saved in temporaries first, to keep the order of evaluation.

use gpl_abi::builtins::Builtin;
use gpl_abi::frame_plan::Standing;
use gpl_abi::manifest::FunctionId;
use gpl_abi::value::Type;

use super::Checker;
use super::methods::Owner;
use super::types::{Ty, Typed};
use crate::ir::{
    Expression, Function as Block, Label, LocalId, Operation, Place, Purpose, Statement,
};
use crate::syntax::ast;

pub struct Frame {
    pub block: FunctionId,
    pub code: Vec<Statement>,
    /// Whether a bare name can be a member or a method of `this`.
    pub sees_members: bool,
    /// Only in a method.
    pub owner: Option<Owner>,
    /// In an object's block, the condition under which `class = ...` is not skipped.
    pub may_set_class: Option<Expression>,
    /// The loops and switches around the statement being lowered, the innermost last.
    pub exits: Vec<Exits>,
    busy: Vec<LocalId>,
    spare: Vec<LocalId>,
}

/// Where `break` and `continue` lead. A label is made when it is first needed.
#[derive(Default)]
pub struct Exits {
    pub is_loop: bool,
    pub end: Option<Label>,
    pub end_of_round: Option<Label>,
}

impl Frame {
    pub fn new(block: FunctionId) -> Frame {
        let (code, sees_members, owner, may_set_class, exits, busy, spare) = Default::default();
        Frame { block, code, sees_members, owner, may_set_class, exits, busy, spare }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn block(&mut self) -> &mut Block {
        &mut self.program.functions[self.frame.block.index()]
    }

    pub(super) fn emit(&mut self, statement: Statement) {
        self.frame.code.push(statement);
    }

    /// Returns what `lower` emits, without emitting it.
    pub(super) fn collect<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> (Vec<Statement>, T) {
        let outer = std::mem::take(&mut self.frame.code);
        let result = lower(self);
        (std::mem::replace(&mut self.frame.code, outer), result)
    }

    /// The temporaries that `lower` takes are free for others afterwards.
    pub(super) fn with_temporaries(&mut self, lower: impl FnOnce(&mut Self)) {
        const PLENTY: usize = 200;
        let busy_before = self.frame.busy.len();
        lower(self);
        // One that is used on both sides of a wait would be saved across it for nothing.
        let is_reused = !self.has_objects()
            || self.block().locals.len() - self.block().added_since_version_1.len() > PLENTY;
        self.frame.spare.extend(self.frame.busy.drain(busy_before..).filter(|_| is_reused));
    }

    pub(super) fn temporary(&mut self, ty: Type) -> LocalId {
        // Strings are not reused, so that the search for image names can tell them apart.
        if ty == Type::String {
            return self.block().add_local(ty);
        }
        let locals = &self.program.functions[self.frame.block.index()].locals;
        let reusable = self.frame.spare.iter().rposition(|spare| locals[spare.index()] == ty);
        let local = reusable.map(|position| self.frame.spare.swap_remove(position));
        let local = local.unwrap_or_else(|| self.block().add_local(ty));
        self.frame.busy.push(local);
        local
    }

    /// Evaluates an expression now, and returns one that gives the same however often it is used.
    pub(super) fn keep(&mut self, mut expression: Expression) -> Expression {
        self.keep_at(self.frame.code.len(), &mut expression);
        expression
    }

    /// The same, as of an earlier position in the code.
    pub(super) fn keep_at(&mut self, position: usize, expression: &mut Expression) {
        if !matches!(
            expression.operation,
            Operation::Constant(_) | Operation::Load(Place::Local(_))
        ) {
            let local = self.temporary(expression.ty);
            let value = std::mem::replace(expression, Expression::local(local, expression.ty));
            self.frame.code.insert(position, Statement::set_local(local, value));
        }
    }

    /// A later operand may wait, so the local is marked, and is never used for anything else.
    fn keep_object_at(&mut self, position: usize, object: &mut Expression) {
        let operation = &super::placeholders::placeholder_in(object).operation;
        if !matches!(operation, Operation::Constant(_) | Operation::Load(Place::Local(_))) {
            let local = self.block().add_local(Type::Int);
            let value = std::mem::replace(object, Expression::local(local, Type::Int));
            self.frame.code.insert(position, Statement::set_local(local, value));
            self.mark(object, Standing::Object);
        }
    }

    /// Lowers operands from left to right. `value` picks out the part of each that has to be saved.
    pub(super) fn in_order<Operand>(
        &mut self,
        operands: impl IntoIterator<Item = &'a ast::Expression<'a>>,
        lower: fn(&mut Self, &'a ast::Expression<'a>) -> Operand,
        value: fn(&mut Operand) -> Option<&mut Typed>,
    ) -> Vec<Operand> {
        let with_position = |operand| (lower(self, operand), self.frame.code.len());
        let mut lowered: Vec<_> = operands.into_iter().map(with_position).collect();
        let end = self.frame.code.len();
        for (operand, position) in lowered.iter_mut().rev().filter(|(_, position)| *position < end)
        {
            match value(operand) {
                Some(Typed { ty: Ty::Object(_), ir, .. }) if ir.ty == Type::Int => {
                    self.keep_object_at(*position, ir)
                }
                Some(Typed { ty: Ty::Code(_) | Ty::Slot(_), ir, .. }) => {
                    self.keep_at(*position, ir);
                    self.mark(ir, Standing::Animation);
                }
                Some(value) => self.keep_at(*position, &mut value.ir),
                None => {}
            }
        }
        lowered.into_iter().map(|(operand, _)| operand).collect()
    }

    pub(super) fn values(
        &mut self,
        operands: impl IntoIterator<Item = &'a ast::Expression<'a>>,
    ) -> Vec<Typed> {
        self.in_order(operands, Self::expression, |value| Some(value))
    }

    /// A local for the number of a table that belongs to this run of the block.
    pub(super) fn table_local(&mut self) -> LocalId {
        let local = self.block().add_local(Type::Int);
        self.block().arrays.push(local);
        local
    }

    /// Lowers a block, in a scope of its own. That may be in the middle of lowering another.
    pub(super) fn define_block(&mut self, block: FunctionId, lower: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.frame, Frame::new(block));
        self.scope.open();
        lower(self);
        self.scope.close();
        self.finish_block();
        self.frame = outer;
    }

    /// Moves the code into its block.
    pub(super) fn finish_block(&mut self) {
        let (mut code, tables) =
            (std::mem::take(&mut self.frame.code), self.block().arrays.clone());
        let block = self.block();
        if !tables.is_empty() {
            let result_type =
                if let Purpose::Function { result } = block.purpose { result } else { None };
            let result = result_type.map(|ty| (block.add_local(ty), ty));
            code = block.without_returns(code, result.map(|(local, _)| local));
            let free =
                |table| Expression::call(Builtin::FreeTable, [Expression::local(table, Type::Int)]);
            code.extend(tables.into_iter().map(|table| Statement::set_local(table, free(table))));
            code.extend(
                result.map(|(local, ty)| Statement::Return(Some(Expression::local(local, ty)))),
            );
        }
        block.body = code;
    }
}
