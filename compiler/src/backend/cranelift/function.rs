//! The state that is kept while one function is translated, and helpers for its control flow.

use super::prelude::*;
use cranelift_codegen::ir::{BlockArg, FuncRef, SourceLoc, StackSlot};

use gpl_abi::value;
use rustc_hash::FxHashMap;

use super::machine::{Callee, Callees};
use super::memory::Starts;
use super::text::{Holding, holdings};
use super::{POINTER, Unit, machine_type, parameters};
use crate::ir::effects::Scope;
use crate::ir::{self, Label, LocalId};

/// Cranelift's work grows with the variables times the branches, and a string lives to the function's end.
const MAX_TEXT_VARIABLES: usize = 16;

pub struct FunctionTranslator<'a, 'b, 'program> {
    pub unit: &'a Unit<'program>,
    pub builder: &'a mut FunctionBuilder<'b>,
    /// The address of the game's arena.
    pub memory: Value,
    pub locals: Vec<Local>,
    /// How each local holds its string.
    pub holdings: Vec<Holding>,
    pub scope: &'a Scope<'a>,
    pub starts: Starts,
    /// Where each `break` leads.
    pub labels: FxHashMap<Label, Block>,
    /// The one way out, where strings are released. It takes the result, if there is one.
    pub exit: Block,
    pub callees: &'a mut Callees,
    pub functions: FxHashMap<Callee, FuncRef>,
    /// Whether the whole function is seldom run, so that less code is better than faster code.
    pub is_quick: bool,
    pub scratch: Option<StackSlot>,
    /// Whether the current statement is seldom reached, and so is kept out of the way.
    pub is_cold: bool,
    /// Where the current statement starts in the sources. Each instruction is tagged with it.
    pub location: SourceLoc,
}

#[derive(Clone, Copy)]
pub enum Local {
    Variable(Variable),
    /// A string that lives on the stack.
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
        let scope = unit.analysis.scope(function);
        let mut translator = FunctionTranslator {
            unit,
            builder,
            memory: arguments[0],
            locals: Vec::new(),
            holdings: holdings(function),
            starts: Starts::new(function, &scope),
            scope: &scope,
            labels: FxHashMap::default(),
            exit,
            callees,
            functions: FxHashMap::default(),
            is_quick: unit.is_quick(function),
            scratch: None,
            is_cold: false,
            location: SourceLoc::default(),
        };
        translator.declare_locals(function, &arguments[1..]);
        translator.body(&function.body);
        translator.leave(None);
        translator.enter(exit);
        let results = translator.builder.block_params(exit)
            [..translator.builder.func.signature.returns.len()]
            .to_vec();
        translator.release_locals();
        translator.builder.ins().return_(&results);
    }

    fn declare_locals(&mut self, function: &ir::Function, arguments: &[Value]) {
        let mut text_variables = if self.is_quick { MAX_TEXT_VARIABLES } else { 0 };
        for (local, ty) in function.locals.iter().enumerate() {
            let is_owned = *ty == value::Type::String && self.holdings[local] == Holding::Owned;
            text_variables += usize::from(is_owned);
            let home = match is_owned && text_variables > MAX_TEXT_VARIABLES {
                true => Local::Text(self.empty_text_slot()),
                false => Local::Variable(self.builder.declare_var(machine_type(*ty))),
            };
            self.locals.push(home);
        }
        for (parameter, argument) in function.parameters.iter().zip(arguments) {
            self.set_local(*parameter, *argument);
            if self.holdings[parameter.index()] == Holding::Owned {
                self.share(*argument);
            }
        }
    }

    fn empty_text_slot(&mut self) -> StackSlot {
        let word = StackSlotData::new(
            StackSlotKind::ExplicitSlot,
            types::I64.bytes(),
            types::I64.bytes().ilog2() as u8,
        );
        let slot = self.builder.create_sized_stack_slot(word);
        let empty = self.word(0);
        self.builder.ins().stack_store(POINTER, empty, slot, 0);
        slot
    }

    /// Whether the current statement is run so seldom that a call is better than code in line.
    pub fn wants_less_code(&self) -> bool {
        self.is_quick || self.is_cold
    }

    pub fn local(&mut self, local: LocalId) -> Value {
        match self.locals[local.index()] {
            Local::Variable(variable) => self.builder.use_var(variable),
            Local::Computed(value) => value,
            Local::Text(slot) => self.builder.ins().stack_load(POINTER, types::I64, slot, 0),
        }
    }

    pub fn set_local(&mut self, local: LocalId, value: Value) {
        match self.locals[local.index()] {
            Local::Variable(variable) => self.builder.def_var(variable, value),
            Local::Computed(_) => {
                unreachable!("only expressions see these, and they write nothing")
            }
            Local::Text(slot) => _ = self.builder.ins().stack_store(POINTER, value, slot, 0),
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

    /// The value from `usual` if the condition holds, or else from `rare`, which is kept out of the way.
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
        let ty = self.arm(usual_block, usual, after);
        self.merge(after, ty)
    }

    pub fn go_on_if(&mut self, condition: Value, otherwise: Block) {
        let next = self.builder.create_block();
        self.builder.ins().brif(condition, next, &[], otherwise, &[]);
        self.enter(next);
    }

    /// As unsigned, a negative value is too large.
    pub fn go_on_if_below(&mut self, value: Value, limit: Value, otherwise: Block) {
        let is_below = self.builder.ins().icmp(IntCC::UnsignedLessThan, value, limit);
        self.go_on_if(is_below, otherwise);
    }

    /// Fills a block with code that hands a value to `after`, and returns the type of that.
    pub fn arm(
        &mut self,
        block: Block,
        value: impl FnOnce(&mut Self) -> Value,
        after: Block,
    ) -> Type {
        self.enter(block);
        let value = value(self);
        self.builder.ins().jump(after, &[BlockArg::Value(value)]);
        self.builder.func.dfg.value_type(value)
    }

    /// Goes on in the block that the arms jump to, and returns the value that they hand over.
    pub fn merge(&mut self, after: Block, ty: Type) -> Value {
        let value = self.builder.append_block_param(after, ty);
        self.enter(after);
        value
    }
}
