//! The state that is kept while one block is translated, and helpers for its control flow.

use cranelift::codegen::ir::{BlockArg, FuncRef, StackSlot};
use cranelift::prelude::*;
use cranelift_module::FuncId;
use rustc_hash::FxHashMap;

use super::{Unit, machine_type, parameters};
use crate::ir;

pub struct Translator<'a, 'b> {
    pub unit: &'a mut Unit,
    pub builder: &'a mut FunctionBuilder<'b>,
    /// The address of the game's arena.
    pub memory: Value,
    pub locals: Vec<Variable>,
    pub callees: FxHashMap<FuncId, FuncRef>,
    /// Where the pieces of each concatenation are laid out in turn.
    pub pieces: Option<StackSlot>,
    /// How many strings the current statement has made without assigning them.
    pub temporaries: u32,
}

impl<'a, 'b> Translator<'a, 'b> {
    pub fn translate(unit: &'a mut Unit, builder: &'a mut FunctionBuilder<'b>, block: &ir::Block) {
        let arguments = parameters(builder).to_vec();
        let locals: Vec<_> =
            block.locals.iter().map(|ty| builder.declare_var(machine_type(*ty))).collect();
        for (parameter, argument) in block.parameters.iter().zip(&arguments[1..]) {
            builder.def_var(locals[parameter.index()], *argument);
        }
        let (callees, pieces, temporaries) = Default::default();
        let mut translator = Translator {
            unit,
            builder,
            memory: arguments[0],
            locals,
            callees,
            pieces,
            temporaries,
        };
        translator.body(&block.body);
        translator.return_with(None);
    }

    pub fn int(&mut self, value: i32) -> Value {
        self.builder.ins().iconst(types::I32, i64::from(value.cast_unsigned()))
    }

    /// Goes on in a block to which every jump has been made.
    pub fn enter(&mut self, block: Block) {
        self.builder.seal_block(block);
        self.builder.switch_to_block(block);
    }

    /// The int from `usual` if the condition holds, or else from `rare`, which is kept out of the way.
    pub fn usually(
        &mut self,
        condition: Value,
        usual: impl FnOnce(&mut Self) -> Value,
        rare: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let [usual_block, rare_block, after] = [(); 3].map(|()| self.builder.create_block());
        self.builder.set_cold_block(rare_block);
        self.builder.ins().brif(condition, usual_block, &[], rare_block, &[]);
        self.arm(rare_block, rare, after);
        self.arm(usual_block, usual, after);
        self.merge(after)
    }

    /// Fills a block with code that hands an int to `after`.
    pub fn arm(&mut self, block: Block, value: impl FnOnce(&mut Self) -> Value, after: Block) {
        self.enter(block);
        let value = value(self);
        self.builder.ins().jump(after, &[BlockArg::Value(value)]);
    }

    /// Goes on in the block that the arms jump to, and returns the int that they hand over.
    pub fn merge(&mut self, after: Block) -> Value {
        let value = self.builder.append_block_param(after, types::I32);
        self.enter(after);
        value
    }
}
