//! Statements and conditions, as branches.

use super::prelude::*;
use cranelift_codegen::ir::SourceLoc;
use cranelift_frontend::Switch;
use gpl_abi::builtins::Builtin;
use gpl_abi::collision::Reach;
use gpl_abi::manifest::FunctionId;
use gpl_abi::memory::Layout;
use gpl_abi::value::Type;

use super::function::FunctionTranslator;
use super::machine::Callee;
use super::machine_type;
use crate::ir::effects::Table;
use crate::ir::{
    Comparison, Destination, Expression, Label, LocalId, Operation, Place, Purpose, Statement,
};

/// A switch with no more labels is a row of comparisons, which are predicted better than a table's jump.
const MAX_COMPARED: usize = 5;

impl FunctionTranslator<'_, '_, '_> {
    pub fn body(&mut self, body: &[Statement]) {
        let was_cold = self.is_cold;
        for statement in body {
            // A statement with no span of its own counts as a part of the one around it.
            let outer = self.location;
            let span = statement.span();
            self.set_location(if span.range().is_empty() {
                outer
            } else {
                SourceLoc::new(span.start)
            });
            self.statement(statement);
            self.set_location(outer);
            if statement.is_jump() {
                // Whatever follows is unreachable, and Cranelift drops it.
                let unreachable = self.builder.create_block();
                self.enter(unreachable);
            }
        }
        self.is_cold = was_cold;
    }

    fn set_location(&mut self, location: SourceLoc) {
        self.location = location;
        // The first location that a function is given is the base of the others, so it must be real.
        if !location.is_default() {
            self.builder.set_srcloc(location);
        }
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Assign(target, value) => self.assign(target, value),
            Statement::Evaluate(expression) if expression.is_silent() => {}
            Statement::Evaluate(expression) => {
                self.with_operands(std::slice::from_ref(expression), |_, _| {})
            }
            Statement::Seldom => {
                self.is_cold = true;
                self.builder.set_cold_block(self.builder.current_block().expect("there is one"));
            }
            Statement::Call { function, arguments, result, .. } => {
                self.call_function(*function, arguments, *result)
            }
            Statement::If { condition, then, otherwise } => self.choose(condition, then, otherwise),
            Statement::Loop { condition, body, step } => {
                self.with_starts_kept(statement, |this| this.repeat(condition, body, step))
            }
            Statement::Sweep(sweep) => self.sweep(sweep),
            Statement::Switch { value, cases, otherwise } => self.switch(value, cases, otherwise),
            Statement::Labelled(label, body) => self.labelled(*label, body),
            Statement::Break(label) => _ = self.builder.ins().jump(self.labels[label], &[]),
            Statement::Return(Some(value)) => {
                let result = self.result(value);
                self.leave(Some(result));
            }
            Statement::Return(None) | Statement::Abandon => self.leave(None),
        }
    }

    fn labelled(&mut self, label: Label, body: &[Statement]) {
        let after = self.builder.create_block();
        self.labels.insert(label, after);
        self.body(body);
        self.builder.ins().jump(after, &[]);
        self.enter(after);
    }

    fn assign(&mut self, target: &Destination, value: &Expression) {
        match (target.place, value.ty) {
            (_, Type::String) => self.assign_text(target, value),
            (Place::Local(local), _) => {
                let value = self.value(value);
                self.set_local(local, value);
            }
            (place, ty) => {
                let address = self.locate(place, &target.operands, ty);
                let value = self.value(value);
                self.store(address, value);
            }
        }
    }

    fn call_function(
        &mut self,
        function: FunctionId,
        arguments: &[Expression],
        result: Option<LocalId>,
    ) {
        let callee = &self.unit.program.functions[function.index()];
        let returned = match callee.purpose {
            Purpose::Function { result } => result,
            _ => None,
        };
        let mut held = Vec::new();
        let mut values = vec![self.memory];
        for argument in arguments {
            let is_held = self.is_fresh(argument) || self.may_lose(argument, function);
            values.push(if is_held { self.owned(argument) } else { self.value(argument) });
            held.extend(values.last().copied().filter(|_| is_held));
        }
        let value =
            self.call(Callee::Function(function.index()), &values, returned.map(machine_type));
        held.into_iter().for_each(|text| self.release(text));
        match (result, returned) {
            (Some(local), Some(Type::String)) => self.keep_text(local, value),
            (Some(local), _) => self.set_local(local, value),
            (None, _) => {}
        }
        if callee.may_abandon {
            let abandon = self.builder.create_block();
            let go_on = self.builder.create_block();
            let is_ending = self.arena_word(Layout::ENDING_OFFSET);
            self.builder.set_cold_block(abandon);
            self.builder.ins().brif(is_ending, abandon, &[], go_on, &[]);
            self.enter(abandon);
            self.leave(None);
            self.enter(go_on);
        }
    }

    /// Whether an argument is a string that lies where the callee may put another while it borrows it.
    fn may_lose(&self, argument: &Expression, function: FunctionId) -> bool {
        let written = &self.unit.analysis.of_function(function).writes;
        argument.ty == Type::String
            && match argument.operation {
                Operation::Constant(_) | Operation::Load(Place::Local(_)) => false,
                Operation::Load(Place::Global(table)) => {
                    self.scope.includes(written, Table::Known(table))
                }
                _ => !self.is_short(argument),
            }
    }

    fn switch(
        &mut self,
        value: &Expression,
        cases: &[(Vec<i32>, Vec<Statement>)],
        otherwise: &[Statement],
    ) {
        let blocks: Vec<_> = (0..=cases.len()).map(|_| self.builder.create_block()).collect();
        // A switch on a string chooses the number of its case, and can as well go straight there.
        let block_of = |label| {
            blocks[cases
                .iter()
                .position(|(labels, _)| labels.contains(&label))
                .unwrap_or(cases.len())]
        };
        let mut value = value;
        while let (Operation::Select, [condition, chosen, rest]) =
            (&value.operation, &value.operands[..])
            && let Some(label) = chosen.as_int()
        {
            let next = self.builder.create_block();
            self.branch(condition, block_of(label), next);
            self.enter(next);
            value = rest;
        }
        if let Some(label) = value.as_int() {
            self.builder.ins().jump(block_of(label), &[]);
        } else {
            self.jump_to_case(value, cases, &blocks);
        }
        let after = self.builder.create_block();
        for (block, body) in
            blocks.into_iter().zip(cases.iter().map(|(_, body)| &body[..]).chain([otherwise]))
        {
            self.enter(block);
            self.body(body);
            self.builder.ins().jump(after, &[]);
        }
        self.enter(after);
    }

    /// The last of the blocks is for any other value.
    fn jump_to_case(
        &mut self,
        value: &Expression,
        cases: &[(Vec<i32>, Vec<Statement>)],
        blocks: &[Block],
    ) {
        let value = self.value(value);
        let mut switch = Switch::new();
        let is_short = cases.iter().map(|(labels, _)| labels.len()).sum::<usize>() <= MAX_COMPARED;
        for (label, block) in cases
            .iter()
            .zip(blocks)
            .flat_map(|((labels, _), block)| labels.iter().map(move |label| (*label, *block)))
        {
            match is_short {
                true => self.jump_if_equal(value, label, block),
                false => switch.set_entry(label.cast_unsigned().into(), block),
            }
        }
        switch.emit(self.builder, value, blocks[cases.len()]);
    }

    fn jump_if_equal(&mut self, value: Value, label: i32, block: Block) {
        let is_equal = self.builder.ins().icmp_imm_s(IntCC::Equal, value, i64::from(label));
        let next = self.builder.create_block();
        self.builder.ins().brif(is_equal, block, &[], next, &[]);
        self.enter(next);
    }

    fn choose(&mut self, condition: &Expression, then: &[Statement], otherwise: &[Statement]) {
        if let ([Statement::Break(label)], []) = (then, otherwise) {
            let next = self.builder.create_block();
            self.branch(condition, self.labels[label], next);
            return self.enter(next);
        }
        let then_block = self.builder.create_block();
        let after = self.builder.create_block();
        let otherwise_block =
            if otherwise.is_empty() { after } else { self.builder.create_block() };
        self.branch(condition, then_block, otherwise_block);
        for (block, body) in [(then_block, then), (otherwise_block, otherwise)] {
            if block != after {
                let was_cold = self.is_cold;
                self.is_cold |= body.iter().filter_map(Statement::builtin).any(Builtin::is_rare);
                self.enter(block);
                self.body(body);
                self.builder.ins().jump(after, &[]);
                self.is_cold = was_cold;
            }
        }
        self.enter(after);
    }

    /// The condition is tested before the loop and at its foot, which saves a jump in every round.
    fn repeat(&mut self, condition: &Expression, body: &[Statement], step: &[Statement]) {
        let [before, round, after] = [(); 3].map(|()| self.builder.create_block());
        self.branch(condition, before, after);
        // Cranelift hoists what does not change in the loop to the block before it.
        self.enter(before);
        self.builder.ins().jump(round, &[]);
        self.builder.switch_to_block(round);
        self.body(body);
        self.body(step);
        self.branch(condition, round, after);
        self.builder.seal_block(round);
        self.enter(after);
    }

    /// Ruling out object 0 by branches, which are always predicted, leaves more registers for the boxes.
    fn branch_on_collision(
        &mut self,
        reach: Reach,
        sources: [&Expression; 2],
        if_true: Block,
        if_false: Block,
    ) {
        let (objects, are_real) = self.colliders(sources);
        for is_real in are_real {
            self.go_on_if(is_real, if_false);
        }
        let overlaps = self.overlap(reach, objects);
        self.builder.ins().brif(overlaps, if_true, &[], if_false, &[]);
    }

    pub fn branch(&mut self, condition: &Expression, if_true: Block, if_false: Block) {
        if let (Operation::Collides(reach), [one, other]) =
            (&condition.operation, &condition.operands[..])
        {
            return self.branch_on_collision(*reach, [one, other], if_true, if_false);
        }
        if let (Operation::Call(Builtin::IsSameText), texts @ [left, right]) =
            (&condition.operation, &condition.operands[..])
            && !self.wants_less_code()
            && !texts.iter().any(|text| self.is_short(text) || self.is_fresh(text))
        {
            let [left, right] = [left, right].map(|text| self.value(text));
            return self.branch_on_same_text(left, right, if_true, if_false);
        }
        if let Some(truth) = condition.as_int() {
            self.builder.ins().jump(if truth != 0 { if_true } else { if_false }, &[]);
            return;
        }
        if let (Operation::Compare(Comparison::Equal), [inner, zero]) =
            (&condition.operation, &condition.operands[..])
            && zero.as_int() == Some(0)
            && matches!(
                inner.operation,
                Operation::And
                    | Operation::Or
                    | Operation::Collides(_)
                    | Operation::Compare(_)
                    | Operation::Call(Builtin::IsSameText)
            )
        {
            return self.branch(inner, if_false, if_true);
        }
        let (operation @ (Operation::And | Operation::Or), [left, right]) =
            (&condition.operation, &condition.operands[..])
        else {
            let flag = self.flag(condition);
            self.builder.ins().brif(flag, if_true, &[], if_false, &[]);
            return;
        };
        let undecided = self.builder.create_block();
        if *operation == Operation::And {
            self.branch(left, undecided, if_false);
        } else {
            self.branch(left, if_true, undecided);
        }
        self.enter(undecided);
        self.branch(right, if_true, if_false);
    }
}
