//! Strings. Generated code passes their addresses about, and the runtime does all else.

use cranelift::codegen::ir::StackSlot;
use cranelift::prelude::*;
use gpl_abi::builtins::Builtin;
use gpl_abi::manifest::SiteId;
use gpl_abi::memory::TableId;
use gpl_abi::native::{
    COPY_TEXT_SYMBOL, JOIN_TEXT_SYMBOL, MOVE_TEXT_SYMBOL, NativePiece, TEMPORARY_TEXT_SYMBOL,
};
use gpl_abi::value::{self, Type};
use rustc_hash::FxHashMap;

use super::POINTER;
use super::function::{FunctionTranslator, Local};
use super::memory::Index;
use crate::ir::{Expression, Operation, Program, visit_expressions};

/// The program's string constants, which go into one more table after its own.
pub struct Literals {
    pub table: TableId,
    pub texts: Vec<String>,
    positions: FxHashMap<String, i32>,
}

impl Literals {
    pub fn gather(program: &Program) -> Literals {
        let mut texts = Vec::new();
        let mut positions = FxHashMap::default();
        for function in &program.functions {
            visit_expressions(&function.body, &mut |expression| {
                if let Some(value::Value::String(text)) = expression.as_constant()
                    && !positions.contains_key(&**text)
                {
                    positions.insert(text.to_string(), texts.len() as i32);
                    texts.push(text.to_string());
                }
            });
        }
        Literals { table: TableId(program.manifest.tables.len() as u32), texts, positions }
    }
}

impl FunctionTranslator<'_, '_, '_> {
    pub fn literal(&mut self, text: &str) -> Value {
        let Literals { table, positions, .. } = &self.unit.literals;
        let address =
            self.address(*table, Type::String, Index { computed: None, constant: positions[text] });
        self.pointer(address)
    }

    pub fn assign_text(&mut self, target: Value, value: &Expression) {
        match value.operation {
            Operation::Join(site) => self.join(target, &value.operands, site),
            Operation::Call(builtin) => {
                let arguments = self.values(&value.operands);
                let word = self.call_builtin(builtin, &arguments);
                self.call_runtime(MOVE_TEXT_SYMBOL, &[target, word], None);
            }
            _ => {
                let source = self.value(value);
                self.copy_text(target, source);
            }
        }
    }

    pub fn copy_text(&mut self, target: Value, source: Value) {
        self.call_runtime(COPY_TEXT_SYMBOL, &[target, source], None);
    }

    /// A new string that is not assigned. It lasts until the end of the statement.
    pub fn temporary_text(&mut self, value: &Expression) -> Value {
        let arguments = [self.world(), self.int(self.temporaries as i32)];
        self.temporaries += 1;
        let target = self.call_runtime(TEMPORARY_TEXT_SYMBOL, &arguments, Some(POINTER));
        self.assign_text(target, value);
        target
    }

    pub fn empty_text_slot(&mut self) -> StackSlot {
        let word = StackSlotData::new(
            StackSlotKind::ExplicitSlot,
            POINTER.bytes(),
            POINTER.bytes().ilog2() as u8,
        );
        let slot = self.builder.create_sized_stack_slot(word);
        let empty = self.builder.ins().iconst(POINTER, 0);
        self.builder.ins().stack_store(POINTER, empty, slot, 0);
        slot
    }

    /// Empties the locals, which is all that it takes to free their strings.
    pub fn release_texts(&mut self) {
        for local in self.locals.clone() {
            if let Local::Text(slot) = local {
                let target = self.builder.ins().stack_addr(POINTER, slot, 0);
                let empty = self.builder.ins().iconst(POINTER, 0);
                self.call_runtime(MOVE_TEXT_SYMBOL, &[target, empty], None);
            }
        }
    }

    fn join(&mut self, target: Value, pieces: &[Expression], site: SiteId) {
        // All are evaluated before any is laid out, since one may hold a concatenation of its own.
        let values: Vec<_> = pieces.iter().map(|piece| self.piece(piece)).collect();
        let array = self.piece_array(pieces.len());
        for (position, (tag, value)) in values.into_iter().enumerate() {
            let offset = position * size_of::<NativePiece>();
            let tag = self.builder.ins().iconst(types::I64, tag as i64);
            self.builder.ins().store(MemFlagsData::trusted(), tag, array, offset as i32);
            self.builder.ins().store(
                MemFlagsData::trusted(),
                value,
                array,
                (offset + NativePiece::VALUE_OFFSET) as i32,
            );
        }
        let arguments =
            [self.world(), target, array, self.int(pieces.len() as i32), self.int(site.0 as i32)];
        self.call_runtime(JOIN_TEXT_SYMBOL, &arguments, None);
    }

    /// Its tag and its value. A template's double is written in place, and not made a string first.
    fn piece(&mut self, piece: &Expression) -> (u64, Value) {
        match piece.operation {
            Operation::Call(Builtin::InFull) => {
                (NativePiece::IN_FULL, self.value(&piece.operands[0]))
            }
            _ => (piece.ty as u64, self.value(piece)),
        }
    }

    /// The address of room on the stack for this many pieces.
    fn piece_array(&mut self, count: usize) -> Value {
        let empty = StackSlotData::new(
            StackSlotKind::ExplicitSlot,
            0,
            align_of::<NativePiece>().ilog2() as u8,
        );
        let slot = *self.pieces.get_or_insert_with(|| self.builder.create_sized_stack_slot(empty));
        let size = &mut self.builder.func.sized_stack_slots[slot].size;
        *size = (*size).max((count * size_of::<NativePiece>()) as u32);
        self.builder.ins().stack_addr(POINTER, slot, 0)
    }
}
