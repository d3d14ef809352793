//! Statements and conditions, as branches.

use cranelift::prelude::*;
use gpl_runtime::value::Type;

use super::function::Translator;
use crate::ir::{Expression, Operation, Place, Statement, Target};

impl Translator<'_, '_> {
    pub fn body(&mut self, body: &[Statement]) {
        for statement in body {
            self.temporaries = 0;
            match statement {
                Statement::Assign(target, value) => self.assign(target, value),
                Statement::Evaluate(expression) => _ = self.value(expression),
                Statement::If { condition, then, otherwise } => {
                    self.choose(condition, then, otherwise)
                }
                Statement::Loop { condition, body, step } => self.repeat(condition, body, step),
                Statement::Return(value) => {
                    self.return_with(value.as_ref());
                    // Whatever follows is unreachable, and Cranelift drops it.
                    let unreachable = self.builder.create_block();
                    self.enter(unreachable);
                }
            }
        }
    }

    pub fn return_with(&mut self, value: Option<&Expression>) {
        let value = self.value(value.unwrap_or(&Expression::int(0)));
        self.builder.ins().return_(&[value]);
    }

    fn assign(&mut self, target: &Target, value: &Expression) {
        match target.place {
            Place::Local(local) => {
                let value = self.value(value);
                self.builder.def_var(self.locals[local.index()], value);
            }
            Place::Global(table) | Place::Element(table) => {
                let address = self.element(table, value.ty, target.index.as_ref());
                if value.ty == Type::String {
                    return self.assign_text(address, value);
                }
                let value = self.value(value);
                self.store(address, value);
            }
        }
    }

    fn choose(&mut self, condition: &Expression, then: &[Statement], otherwise: &[Statement]) {
        let (then_block, after) = (self.builder.create_block(), self.builder.create_block());
        let otherwise_block =
            if otherwise.is_empty() { after } else { self.builder.create_block() };
        self.branch(condition, then_block, otherwise_block);
        for (block, body) in [(then_block, then), (otherwise_block, otherwise)] {
            if block != after {
                self.enter(block);
                self.body(body);
                self.builder.ins().jump(after, &[]);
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

    pub fn branch(&mut self, condition: &Expression, if_true: Block, if_false: Block) {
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
