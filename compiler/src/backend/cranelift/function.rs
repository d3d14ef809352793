//! The state that is kept while one function is translated, and helpers for its control flow.

use cranelift::codegen::ir::{BlockArg, FuncRef, SourceLoc, StackSlot};
use cranelift::prelude::*;
use gpl_abi::builtins::Builtin;
use gpl_abi::memory::Layout;
use gpl_abi::value;
use rustc_hash::FxHashMap;

use super::machine::{Callee, Callees};
use super::{POINTER, Unit, machine_type, parameters};
use crate::ir::{self, Label, LocalId, Statement};

pub struct FunctionTranslator<'a, 'b, 'program> {
    pub unit: &'a Unit<'program>,
    pub builder: &'a mut FunctionBuilder<'b>,
    /// The address of the game's arena.
    pub memory: Value,
    pub locals: Vec<Local>,
    /// The address of the directory of tables, if nothing in this function can move it.
    pub directory: Option<Value>,
    /// The directory's address as of the start of the current loop or of the function, if no table
    /// can move in that code.
    pub fixed_directory: Option<Value>,
    /// Where each `break` leads.
    pub labels: FxHashMap<Label, Block>,
    /// The one way out, where strings are released. It takes the result, if there is one.
    pub exit: Block,
    pub callees: &'a mut Callees,
    pub functions: FxHashMap<Callee, FuncRef>,
    /// Whether the whole function is seldom run, so that less code is better than faster code.
    pub is_quick: bool,
    /// Where the pieces of each concatenation are laid out in turn.
    pub pieces: Option<StackSlot>,
    /// How many strings the current statement has made without assigning them.
    pub temporaries: u32,
    /// Whether the current statement is seldom reached, and so is kept out of the way.
    pub is_cold: bool,
    /// Where the current statement starts in the sources. Each instruction is tagged with it.
    pub location: SourceLoc,
}

#[derive(Clone, Copy)]
pub enum Local {
    Variable(Variable),
    /// A string is handled by its address, so it lives on the stack.
    Text(StackSlot),
    /// A value that has been worked out already, and that an expansion into plain IR reads.
    Computed(Value),
}

impl<'a, 'b, 'program> FunctionTranslator<'a, 'b, 'program> {
    pub fn translate(
        unit: &'a Unit<'program>,
        builder: &'a mut FunctionBuilder<'b>,
        callees: &'a mut Callees,
        function: &ir::Function,
    ) {
        let arguments = parameters(builder).to_vec();
        let exit = builder.create_block();
        builder.append_block_params_for_function_returns(exit);
        let mut translator = FunctionTranslator {
            unit,
            builder,
            memory: arguments[0],
            locals: Vec::new(),
            directory: None,
            fixed_directory: None,
            labels: FxHashMap::default(),
            exit,
            callees,
            functions: FxHashMap::default(),
            is_quick: unit.is_quick(function),
            pieces: None,
            temporaries: 0,
            is_cold: false,
            location: SourceLoc::default(),
        };
        translator.locals = function.locals.iter().map(|ty| translator.new_local(*ty)).collect();
        for (parameter, argument) in function.parameters.iter().zip(&arguments[1..]) {
            translator.set_local(*parameter, *argument);
        }
        let mut may_add_table = |statement: &Statement| {
            matches!(statement, Statement::Call { .. })
                || statement.builtin().is_some_and(Builtin::may_add_tables)
        };
        if !function.body.iter().any(|statement| statement.any(&mut may_add_table)) {
            translator.directory = Some(translator.steady_word(Layout::DIRECTORY_OFFSET));
        }
        translator.with_tables_fixed(&function.body, |this| this.body(&function.body));
        translator.leave(None);
        translator.enter(exit);
        translator.release_texts();
        let results = translator.builder.block_params(exit).to_vec();
        translator.builder.ins().return_(&results);
    }

    fn new_local(&mut self, ty: value::Type) -> Local {
        match ty {
            value::Type::String => Local::Text(self.empty_text_slot()),
            _ => Local::Variable(self.builder.declare_var(machine_type(ty))),
        }
    }

    pub fn local(&mut self, local: LocalId) -> Value {
        match self.locals[local.index()] {
            Local::Variable(variable) => self.builder.use_var(variable),
            Local::Computed(value) => value,
            Local::Text(slot) => self.builder.ins().stack_addr(POINTER, slot, 0),
        }
    }

    pub fn set_local(&mut self, local: LocalId, value: Value) {
        match self.locals[local.index()] {
            Local::Variable(variable) => self.builder.def_var(variable, value),
            Local::Computed(_) => {
                unreachable!("only expressions see these, and they write nothing")
            }
            Local::Text(_) => {
                let target = self.local(local);
                self.copy_text(target, value);
            }
        }
    }

    /// Jumps to the exit. A result that does not matter is zero.
    pub fn leave(&mut self, result: Option<Value>) {
        let result = self.builder.func.signature.returns.first().copied().map(|wanted| {
            match (result, wanted.value_type) {
                (Some(result), _) => result,
                (None, types::F64) => self.builder.ins().f64const(0.0),
                (None, ty) => self.builder.ins().iconst(ty, 0),
            }
        });
        self.builder.ins().jump(self.exit, result.map(BlockArg::Value).as_slice());
    }

    pub fn int(&mut self, value: i32) -> Value {
        self.builder.ins().iconst(types::I32, i64::from(value.cast_unsigned()))
    }

    /// Goes on in a block to which every jump has been made.
    pub fn enter(&mut self, block: Block) {
        if self.is_cold {
            self.builder.set_cold_block(block);
        }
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
        self.merge(after, types::I32)
    }

    /// Fills a block with code that hands a value to `after`.
    pub fn arm(&mut self, block: Block, value: impl FnOnce(&mut Self) -> Value, after: Block) {
        self.enter(block);
        let value = value(self);
        self.builder.ins().jump(after, &[BlockArg::Value(value)]);
    }

    /// Goes on in the block that the arms jump to, and returns the value that they hand over.
    pub fn merge(&mut self, after: Block, ty: Type) -> Value {
        let value = self.builder.append_block_param(after, ty);
        self.enter(after);
        value
    }
}
