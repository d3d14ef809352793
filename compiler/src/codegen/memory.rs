//! Loads and stores in the game's memory, as `gpl_runtime::memory` lays it out.

use cranelift::codegen::ir::AliasRegionData;
use cranelift::prelude::*;
use gpl_runtime::memory::{Layout, TableId};
use gpl_runtime::value::Type;

use super::function::Translator;
use super::{POINTER, machine_type};
use crate::ir::{Expression, Operation};

/// No two tables overlap, and Cranelift reuses a loaded value across a store to another region.
/// Its work grows with the number of regions, so tables share a few.
const ALIAS_REGIONS: u32 = 32;

/// A computed part, if there is one, plus a constant that fits into an instruction.
#[derive(Clone, Copy, Default)]
pub struct Index {
    pub computed: Option<Value>,
    pub constant: i32,
}

#[derive(Clone, Copy)]
pub struct Address {
    table: TableId,
    base: Value,
    offset: i32,
}

impl Translator<'_, '_> {
    /// A global has no index.
    pub fn element(&mut self, table: TableId, ty: Type, index: Option<&Expression>) -> Address {
        let index = index.map_or(Index::default(), |index| self.index(index));
        self.address(table, ty, index)
    }

    pub fn index(&mut self, index: &Expression) -> Index {
        let (constant, rest) = match (&index.operation, &index.operands[..]) {
            _ if let Some(constant) = index.as_int() => return Index { computed: None, constant },
            // A checked index is not negative, so the sum can as well be made in 64 bits.
            (Operation::Add, [first, checked])
                if let (Some(first), Operation::CheckIndex(_)) =
                    (first.as_int(), &checked.operation) =>
            {
                (first, checked)
            }
            _ => (0, index),
        };
        let computed = self.value(rest);
        Index { computed: Some(self.builder.ins().uextend(POINTER, computed)), constant }
    }

    pub fn address(&mut self, table: TableId, ty: Type, index: Index) -> Address {
        let (mut base, start) = match self.unit.layout.inline_offset(table) {
            Some(offset) => (self.memory, offset as i32),
            None => (self.arena_word(Layout::address_offset(table)), 0),
        };
        if let Some(computed) = index.computed {
            let scaled = self.builder.ins().ishl_imm_u(computed, i64::from(ty.size().ilog2()));
            base = self.builder.ins().iadd(base, scaled);
        }
        Address { table, base, offset: start + index.constant * ty.size() as i32 }
    }

    /// An address that only the runtime changes.
    pub fn arena_word(&mut self, offset: usize) -> Value {
        let flags = self.flags(ALIAS_REGIONS);
        self.builder.ins().load(POINTER, flags, self.memory, offset as i32)
    }

    /// A string is not read. Its address stands for it.
    pub fn load(&mut self, address: Address, ty: Type) -> Value {
        if ty == Type::String {
            return self.pointer(address);
        }
        let flags = self.flags(address.table.0 % ALIAS_REGIONS);
        self.builder.ins().load(machine_type(ty), flags, address.base, address.offset)
    }

    pub fn store(&mut self, address: Address, value: Value) {
        let flags = self.flags(address.table.0 % ALIAS_REGIONS);
        self.builder.ins().store(flags, value, address.base, address.offset);
    }

    pub fn pointer(&mut self, address: Address) -> Value {
        self.builder.ins().iadd_imm_s(address.base, i64::from(address.offset))
    }

    fn flags(&mut self, region: u32) -> MemFlagsData {
        let data = AliasRegionData { user_id: region, description: "tables".into() };
        MemFlagsData::trusted()
            .with_alias_region(Some(self.builder.func.dfg.alias_regions.insert(data)))
    }
}
