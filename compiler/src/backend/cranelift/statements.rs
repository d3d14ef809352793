//! Statements and conditions, as branches.

use cranelift::codegen::ir::SourceLoc;
use cranelift::frontend::Switch;
use cranelift::prelude::*;
use gpl_abi::builtins::Builtin;
use gpl_abi::collision::Reach;
use gpl_abi::manifest::FunctionId;
use gpl_abi::memory::Layout;
use gpl_abi::value::Type;

use super::function::{FunctionTranslator, Local};
use super::machine::Callee;
use super::{machine_type, parameters};
use crate::ir::{Destination, Expression, Label, LocalId, Operation, Place, Purpose, Statement};

/// A switch with no more labels is a row of comparisons, which are predicted better than a table's jump.
const MAX_COMPARED: usize = 5;

impl FunctionTranslator<'_, '_, '_> {
    pub fn body(&mut self, body: &[Statement]) {
        for statement in body {
            self.temporaries = 0;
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
            if let Statement::Break(_) | Statement::Return(_) | Statement::Abandon = statement {
                // Whatever follows is unreachable, and Cranelift drops it.
                let unreachable = self.builder.create_block();
                self.enter(unreachable);
            }
        }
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
            Statement::Evaluate(expression) => _ = self.value(expression),
            Statement::Call { function, arguments, result, .. } => {
                self.call_function(*function, arguments, *result)
            }
            Statement::If { condition, then, otherwise } => self.choose(condition, then, otherwise),
            Statement::Loop { condition, body, step } => self
                .with_tables_fixed(std::slice::from_ref(statement), |this| {
                    this.repeat(condition, body, step)
                }),
            Statement::Sweep(sweep) => self.sweep(sweep),
            Statement::Switch { value, cases, otherwise } => self.switch(value, cases, otherwise),
            Statement::Labelled(label, body) => self.labelled(*label, body),
            Statement::Break(label) => _ = self.builder.ins().jump(self.labels[label], &[]),
            Statement::Return(Some(value)) => self.return_value(value),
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

    fn return_value(&mut self, value: &Expression) {
        if value.ty == Type::String {
            let place =
                *parameters(self.builder).last().expect("the place for the result comes last");
            self.assign_text(place, value);
            self.leave(None);
        } else {
            let value = self.value(value);
            self.leave(Some(value));
        }
    }

    fn assign(&mut self, target: &Destination, value: &Expression) {
        match (target.place, value.ty) {
            (place, Type::String) => {
                let target = self.read(place, &target.operands, Type::String);
                self.assign_text(target, value);
            }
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
        let text_result =
            result.filter(|result| matches!(self.locals[result.index()], Local::Text(_)));
        let mut arguments = [vec![self.memory], self.values(arguments)].concat();
        arguments.extend(text_result.map(|result| self.local(result)));
        let callee = &self.unit.program.functions[function.index()];
        let returned = match callee.purpose {
            Purpose::Function { result } => {
                result.filter(|ty| *ty != Type::String).map(machine_type)
            }
            _ => None,
        };
        let value = self.call(Callee::Function(function.index()), &arguments, returned);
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
        result
            .filter(|_| text_result.is_none())
            .into_iter()
            .for_each(|result| self.set_local(result, value));
    }

    fn switch(
        &mut self,
        value: &Expression,
        cases: &[(Vec<i32>, Vec<Statement>)],
        otherwise: &[Statement],
    ) {
        let blocks: Vec<_> = (0..=cases.len()).map(|_| self.builder.create_block()).collect();
        let value = self.value(value);
        let after = self.builder.create_block();
        let mut switch = Switch::new();
        let is_short = cases.iter().map(|(labels, _)| labels.len()).sum::<usize>() <= MAX_COMPARED;
        for (label, block) in cases
            .iter()
            .zip(&blocks)
            .flat_map(|((labels, _), block)| labels.iter().map(move |label| (*label, *block)))
        {
            match is_short {
                true => self.jump_if_equal(value, label, block),
                false => switch.set_entry(label.cast_unsigned().into(), block),
            }
        }
        switch.emit(self.builder, value, blocks[cases.len()]);
        for (block, body) in
            blocks.into_iter().zip(cases.iter().map(|(_, body)| &body[..]).chain([otherwise]))
        {
            self.enter(block);
            self.body(body);
            self.builder.ins().jump(after, &[]);
        }
        self.enter(after);
    }

    fn jump_if_equal(&mut self, value: Value, label: i32, block: Block) {
        let is_equal = self.builder.ins().icmp_imm_s(IntCC::Equal, value, i64::from(label));
        let next = self.builder.create_block();
        self.builder.ins().brif(is_equal, block, &[], next, &[]);
        self.enter(next);
    }

    fn choose(&mut self, condition: &Expression, then: &[Statement], otherwise: &[Statement]) {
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
            let real = self.builder.create_block();
            self.builder.ins().brif(is_real, real, &[], if_false, &[]);
            self.enter(real);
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
