//! Which of a function's values are needed, and where each is kept.

use cranelift_codegen::entity::SecondaryMap;
use cranelift_codegen::ir::{Block, BlockCall, Function, Inst, Opcode, Value, ValueDef};
use wasm_encoder::ValType;

use super::value_type;

/// How the code that uses a value gets it.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// It is not used at all.
    Nowhere,
    /// Its instruction is written where the value is used.
    Instruction(Inst),
    Local,
}

pub struct Values<'a> {
    function: &'a Function,
    /// How often each is used by code that is itself needed.
    uses: SecondaryMap<Value, u32>,
    /// Whether it is used outside the block that has its instruction.
    travels: SecondaryMap<Value, bool>,
    /// The local of each value that has one, and how many of its uses have been written.
    homes: SecondaryMap<Value, Option<(u32, u32)>>,
    /// The types of all locals, starting with the parameters.
    pub locals: Vec<ValType>,
    /// A browser gives each local room on its stack, so those of brief values are used again.
    free: Vec<u32>,
}

/// Whether an instruction has to stay where it is, even if its result is not used.
pub fn has_effect(opcode: Opcode) -> bool {
    opcode.can_store() || opcode.is_call() || opcode.is_terminator()
}

/// The values that a branch passes, each with the parameter that takes it.
pub fn passed(function: &Function, edge: BlockCall) -> impl Iterator<Item = (Value, Value)> {
    let lists = &function.dfg.value_lists;
    let arguments =
        edge.args(lists).map(|argument| argument.as_value().expect("there are no exceptions"));
    arguments.zip(function.dfg.block_params(edge.block(lists)).iter().copied())
}

pub fn edges(function: &Function, block: Block) -> &[BlockCall] {
    let (dfg, last) = (&function.dfg, function.layout.last_inst(block).expect("no block is empty"));
    dfg.insts[last].branch_destination(&dfg.jump_tables, &dfg.exception_tables)
}

impl<'a> Values<'a> {
    pub fn new(function: &'a Function) -> Values<'a> {
        let (uses, travels, homes, locals, free) = Default::default();
        let mut values = Values { function, uses, travels, homes, locals, free };
        values.count_uses();
        let entry = function.layout.entry_block().expect("a function has a block");
        function.dfg.block_params(entry).iter().for_each(|parameter| _ = values.home(*parameter));
        values
    }

    /// Follows each value back from what has an effect. What is passed to a parameter is needed only if that is.
    fn count_uses(&mut self) {
        let Function { stencil, .. } = self.function;
        let (dfg, layout) = (&stencil.dfg, &stencil.layout);
        let mut sources = SecondaryMap::<Value, Vec<(Value, Block)>>::new();
        let mut pending = Vec::new();
        for block in layout.blocks() {
            for instruction in
                layout.block_insts(block).filter(|own| has_effect(dfg.insts[*own].opcode()))
            {
                pending.extend(dfg.inst_args(instruction).iter().map(|value| (*value, block)));
            }
            for (argument, parameter) in
                edges(self.function, block).iter().flat_map(|edge| passed(self.function, *edge))
            {
                sources[parameter].push((argument, block));
            }
        }
        while let Some((value, user)) = pending.pop() {
            self.uses[value] += 1;
            let maker = dfg.value_def(value).inst();
            let block = maker.and_then(|maker| layout.inst_block(maker));
            self.travels[value] |= block != Some(user);
            match maker.zip(block) {
                _ if self.uses[value] > 1 => {}
                Some((maker, _)) if has_effect(dfg.insts[maker].opcode()) => {}
                Some((maker, block)) => {
                    pending.extend(dfg.inst_args(maker).iter().map(|value| (*value, block)))
                }
                None => pending.extend(&sources[value]),
            }
        }
    }

    pub fn source(&self, value: Value) -> Source {
        let dfg = &self.function.dfg;
        match dfg.value_def(value) {
            _ if self.uses[value] == 0 => Source::Nowhere,
            ValueDef::Result(maker, _)
                if !has_effect(dfg.insts[maker].opcode())
                    && !dfg.insts[maker].opcode().can_load() =>
            {
                let is_constant = dfg.inst_args(maker).is_empty();
                let is_used_once = self.uses[value] == 1 && !self.travels[value];
                if is_constant || is_used_once { Source::Instruction(maker) } else { Source::Local }
            }
            _ => Source::Local,
        }
    }

    pub fn add_local(&mut self, ty: ValType) -> u32 {
        self.locals.push(ty);
        self.locals.len() as u32 - 1
    }

    /// A local that is free until it is given back.
    pub fn borrow_local(&mut self, ty: ValType) -> u32 {
        match self.free.iter().rposition(|local| self.locals[*local as usize] == ty) {
            Some(position) => self.free.remove(position),
            None => self.add_local(ty),
        }
    }

    pub fn give_back(&mut self, local: u32) {
        self.free.push(local);
    }

    fn is_brief(&self, value: Value) -> bool {
        !self.travels[value] && self.function.dfg.value_def(value).inst().is_some()
    }

    pub fn home(&mut self, value: Value) -> u32 {
        if let Some((local, _)) = self.homes[value] {
            return local;
        }
        let ty = value_type(self.function.dfg.value_type(value));
        let local = if self.is_brief(value) { self.borrow_local(ty) } else { self.add_local(ty) };
        self.homes[value] = Some((local, 0));
        local
    }

    /// The local to read for one of a value's uses.
    pub fn take(&mut self, value: Value) -> u32 {
        let local = self.home(value);
        let written = self.homes[value].map_or(0, |(_, written)| written) + 1;
        self.homes[value] = Some((local, written));
        if written == self.uses[value] && self.is_brief(value) {
            self.give_back(local);
        }
        local
    }
}
