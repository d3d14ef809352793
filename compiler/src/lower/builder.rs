//! The state of the function that is being lowered: its statements so far, and its temporaries.
//!
//! A call is a statement in the IR, so lowering an expression may emit statements. Operands to the left of
//! such a one are then saved in temporaries first, to keep the order of evaluation.

use gpl_abi::builtins::Builtin;
use gpl_abi::frame_plan::Standing;
use gpl_abi::manifest::FunctionId;
use gpl_abi::value::Type;

use super::methods::Owner;
use super::{Lowered, Lowerer};
use crate::check::tree;
use crate::ir::{Expression, Function, Label, LocalId, Operation, Place, Purpose, Statement};
use crate::resolve::definitions::{Home, RoutineId};
use rustc_hash::FxHashSet;

pub struct Builder {
    pub function: FunctionId,
    /// The one that the function is made of.
    pub routine: RoutineId,
    pub home: Home,
    pub code: Vec<Statement>,
    /// In a method, what `super` needs.
    pub owner: Option<Owner>,
    /// In a library function, the site that its caller has passed, if it takes one.
    pub given_site: Option<Expression>,
    /// In an object's block, the condition under which `class = ...` is not skipped.
    pub may_set_class: Option<Expression>,
    /// The loops and switches around the statement that is being lowered, the innermost last.
    pub exits: Vec<Exits>,
    /// The locals that number a list which no other code can change.
    pub private: FxHashSet<LocalId>,
    /// The locals of values that are used just once.
    pub movable: FxHashSet<LocalId>,
    /// The locals that a call can change, because they are given to a `ref` parameter.
    pub volatile: FxHashSet<LocalId>,
    /// The temporaries that are in use, and those that can be used again.
    busy: Vec<LocalId>,
    spare: Vec<LocalId>,
}

impl Builder {
    pub fn new(function: FunctionId, home: Home) -> Builder {
        Builder {
            function,
            routine: RoutineId::DECLARATIONS,
            private: FxHashSet::default(),
            movable: FxHashSet::default(),
            volatile: FxHashSet::default(),
            home,
            code: Vec::new(),
            owner: None,
            given_site: None,
            may_set_class: None,
            exits: Vec::new(),
            busy: Vec::new(),
            spare: Vec::new(),
        }
    }
}

/// Where `break` and `continue` lead. A label is made when it is first needed.
#[derive(Default)]
pub struct Exits {
    pub is_loop: bool,
    pub end: Option<Label>,
    pub end_of_round: Option<Label>,
}

impl Lowerer<'_> {
    pub(super) fn function(&mut self) -> &mut Function {
        &mut self.program.functions[self.builder.function.index()]
    }

    pub(super) fn emit(&mut self, statement: Statement) {
        self.builder.code.push(statement);
    }

    /// Returns what `lower` emits, without emitting it.
    pub(super) fn collect<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> (Vec<Statement>, T) {
        let outer = std::mem::take(&mut self.builder.code);
        let result = lower(self);
        (std::mem::replace(&mut self.builder.code, outer), result)
    }

    /// The temporaries that `lower` takes are free for others afterwards.
    pub(super) fn with_temporaries(&mut self, lower: impl FnOnce(&mut Self)) {
        const PLENTY: usize = 200;
        let busy_before = self.builder.busy.len();
        lower(self);
        // The optimiser can do more for a local that has one use, and one that is used on both sides of a
        // wait would be saved across it for nothing.
        let is_reused =
            self.function().locals.len() - self.function().added_since_version_1.len() > PLENTY;
        self.builder.spare.extend(self.builder.busy.drain(busy_before..).filter(|_| is_reused));
    }

    pub(super) fn temporary(&mut self, ty: Type) -> LocalId {
        // Strings are not reused, so that the search for image names can tell them apart.
        if ty == Type::String {
            return self.function().add_local(ty);
        }
        let locals = &self.program.functions[self.builder.function.index()].locals;
        let reusable = self.builder.spare.iter().rposition(|spare| locals[spare.index()] == ty);
        let local = reusable.map(|position| self.builder.spare.swap_remove(position));
        let local = local.unwrap_or_else(|| self.function().add_local(ty));
        self.builder.busy.push(local);
        local
    }

    /// Evaluates an expression now, and returns one that gives the same however often it is used.
    pub(super) fn keep(&mut self, mut expression: Expression) -> Expression {
        self.keep_at(self.builder.code.len(), &mut expression);
        expression
    }

    /// The same, as of an earlier position in the code.
    pub(super) fn keep_at(&mut self, position: usize, expression: &mut Expression) {
        let is_steady = match expression.operation {
            Operation::Load(Place::Local(local)) => !self.builder.volatile.contains(&local),
            _ => expression.as_constant().is_some(),
        };
        if !is_steady {
            let local = self.temporary(expression.ty);
            let value = std::mem::replace(expression, Expression::local(local, expression.ty));
            self.builder.code.insert(position, Statement::set_local(local, value));
        }
    }

    /// A later operand may wait, so the local is marked, and is never used for anything else.
    pub(super) fn keep_object_at(&mut self, position: usize, object: &mut Expression) {
        let operation = &super::variables::placeholder_in(object).operation;
        if !matches!(operation, Operation::Constant(_) | Operation::Load(Place::Local(_))) {
            let local = self.function().add_local(Type::Int);
            let value = std::mem::replace(object, Expression::local(local, Type::Int));
            self.builder.code.insert(position, Statement::set_local(local, value));
            self.mark(object, Standing::Object);
        }
    }

    /// Lowers operands from left to right. `value` picks out the part of each that has to be saved.
    pub(super) fn in_order<'e, Operand>(
        &mut self,
        operands: impl IntoIterator<Item = &'e tree::Expression>,
        mut lower: impl FnMut(&mut Self, &tree::Expression) -> Operand,
        value: fn(&mut Operand) -> Option<&mut Lowered>,
    ) -> Vec<Operand> {
        let with_position = |operand| (lower(self, operand), self.builder.code.len());
        let mut lowered: Vec<_> = operands.into_iter().map(with_position).collect();
        let end = self.builder.code.len();
        for (operand, position) in lowered.iter_mut().rev().filter(|(_, position)| *position < end)
        {
            value(operand).into_iter().for_each(|value| self.keep_operand_at(*position, value));
        }
        lowered.into_iter().map(|(operand, _)| operand).collect()
    }

    fn keep_operand_at(&mut self, position: usize, Lowered { ir, ty, .. }: &mut Lowered) {
        match ty {
            tree::Type::Object(_) if ir.ty == Type::Int => self.keep_object_at(position, ir),
            tree::Type::Code(_) | tree::Type::Slot(_) => {
                self.keep_at(position, ir);
                self.mark(ir, Standing::Animation);
            }
            _ => self.keep_at(position, ir),
        }
    }

    pub(super) fn values<'e>(
        &mut self,
        operands: impl IntoIterator<Item = &'e tree::Expression>,
    ) -> Vec<Lowered> {
        self.in_order(operands, Self::expression, |value| Some(value))
    }

    /// Lowers the body of a function. That may be in the middle of lowering another.
    pub(super) fn define(
        &mut self,
        function: FunctionId,
        home: Home,
        lower: impl FnOnce(&mut Self),
    ) {
        let outer = std::mem::replace(&mut self.builder, Builder::new(function, home));
        lower(self);
        let code = std::mem::replace(&mut self.builder, outer).code;
        let function = &mut self.program.functions[function.index()];
        function.body =
            if function.arrays.is_empty() { code } else { freeing_tables(function, code) };
    }
}

fn freeing_tables(function: &mut Function, body: Vec<Statement>) -> Vec<Statement> {
    let free = |table| Expression::call(Builtin::FreeTable, [function.load(table)]);
    let epilogue =
        function.arrays.iter().map(|table| Statement::set_local(*table, free(*table))).collect();
    with_epilogue(function, body, epilogue)
}

/// Makes every way out of a body pass some more code.
pub fn with_epilogue(
    function: &mut Function,
    body: Vec<Statement>,
    epilogue: Vec<Statement>,
) -> Vec<Statement> {
    let result_type =
        if let Purpose::Function { result } = function.purpose { result } else { None };
    let result = result_type.map(|ty| function.add_local(ty));
    let mut body = function.without_returns(body, result);
    body.extend(epilogue);
    body.extend(result.map(|result| Statement::Return(Some(function.load(result)))));
    body
}
