//! Loads and stores in the game's memory, as `gpl_abi::memory` lays it out.

use cranelift::codegen::ir::AliasRegionData;
use cranelift::prelude::*;
use gpl_abi::attribute::Attribute;
use gpl_abi::memory::{Layout, TableId};
use gpl_abi::reference::{DESTROYED_BIT, GENERATION_SHIFT};
use gpl_abi::value::Type;

use super::function::FunctionTranslator;
use super::{POINTER, machine_type};
use crate::ir::{Expression, Operation, Place, Statement};

/// No two tables overlap, and Cranelift reuses a loaded value across a store to another region.
/// Its work grows with the number of regions, so tables share a few.
const TABLE_REGIONS: u32 = 32;
/// Every table that can be reached by its number.
const SHARED_REGION: u32 = TABLE_REGIONS;
/// What only the runtime writes: addresses, capacities and the flag for the ending.
const RUNTIME_REGION: u32 = TABLE_REGIONS + 1;
const LENGTH_REGION: u32 = TABLE_REGIONS + 2;

/// A computed part, if there is one, plus a constant that fits into an instruction.
#[derive(Clone, Copy, Default)]
pub struct Index {
    pub computed: Option<Value>,
    pub constant: i32,
}

#[derive(Clone, Copy)]
pub struct Address {
    region: u32,
    base: Value,
    offset: i32,
}

impl Address {
    pub fn plus(self, bytes: i32) -> Address {
        Address { offset: self.offset + bytes, ..self }
    }
}

impl FunctionTranslator<'_, '_, '_> {
    /// A string is not read. Its address stands for it.
    pub fn read(&mut self, place: Place, operands: &[Expression], ty: Type) -> Value {
        if let Place::Local(local) = place {
            return self.local(local);
        }
        let address = self.locate(place, operands, ty);
        if ty == Type::String {
            self.pointer(address)
        } else {
            self.load(address, machine_type(ty))
        }
    }

    pub fn locate(&mut self, place: Place, operands: &[Expression], ty: Type) -> Address {
        match (place, operands) {
            (Place::Global(table), []) => self.address(table, ty, Index::default()),
            (Place::Element(table), [index]) => {
                let index = self.index(index);
                self.address(table, ty, index)
            }
            (Place::Indirect, [table, index]) => {
                let table = self.index(table);
                let index = self.index(index);
                let start =
                    Address { region: SHARED_REGION, base: self.start_of(table), offset: 0 };
                self.advance(start, index, ty.size())
            }
            (Place::Length, [table]) => {
                let table = self.index(table);
                Address {
                    region: LENGTH_REGION,
                    ..self.directory_entry(table, Layout::LENGTH_OFFSET)
                }
            }
            (Place::Capacity, [table]) => {
                let table = self.index(table);
                self.directory_entry(table, Layout::CAPACITY_OFFSET)
            }
            _ => unreachable!("{place:?} is not in memory, or has the wrong operands"),
        }
    }

    pub fn index(&mut self, index: &Expression) -> Index {
        let is_near = |constant: &i32| constant.unsigned_abs() < 1 << 25;
        let constant = |operand: &Expression| operand.as_int().filter(is_near);
        // The sum is in range, so it can as well be made in 64 bits.
        let (constant, rest) = match (&index.operation, &index.operands[..]) {
            _ if let Some(constant) = constant(index) => return Index { computed: None, constant },
            (Operation::Add, [first, rest]) | (Operation::Add, [rest, first])
                if let Some(first) = constant(first) =>
            {
                (first, rest)
            }
            (Operation::Subtract, [rest, less]) if let Some(less) = constant(less) => (-less, rest),
            _ => (0, index),
        };
        let may_be_negative = constant > 0;
        let computed = self.value(rest);
        let emit = self.builder.ins();
        Index {
            computed: Some(if may_be_negative {
                emit.sextend(POINTER, computed)
            } else {
                emit.uextend(POINTER, computed)
            }),
            constant,
        }
    }

    pub fn address(&mut self, table: TableId, ty: Type, index: Index) -> Address {
        let region = if self.unit.program.shared_tables.contains(&table) {
            SHARED_REGION
        } else {
            table.0 % TABLE_REGIONS
        };
        let start = match self.unit.layout.inline_offset(table) {
            Some(offset) => Address { region, base: self.memory, offset: offset as i32 },
            None => Address {
                region,
                base: self.start_of(Index { computed: None, constant: table.0 as i32 }),
                offset: 0,
            },
        };
        self.advance(start, index, ty.size())
    }

    pub fn advance(&mut self, mut address: Address, index: Index, size: usize) -> Address {
        if let Some(computed) = index.computed {
            let scaled = self.builder.ins().imul_imm_u(computed, size as i64);
            address.base = self.builder.ins().iadd(address.base, scaled);
        }
        address.plus(index.constant * size as i32)
    }

    fn directory_entry(&mut self, table: Index, field: usize) -> Address {
        let directory = Address {
            region: RUNTIME_REGION,
            base: self.directory.unwrap_or_else(|| self.arena_word(Layout::DIRECTORY_OFFSET)),
            offset: field as i32,
        };
        self.advance(directory, table, Layout::ENTRY_SIZE)
    }

    fn start_of(&mut self, table: Index) -> Value {
        match (self.fixed_directory, table.computed) {
            (Some(directory), None) => self.load_steady(
                directory,
                table.constant as usize * Layout::ENTRY_SIZE + Layout::START_OFFSET,
            ),
            _ => {
                let entry = self.directory_entry(table, Layout::START_OFFSET);
                self.load(entry, POINTER)
            }
        }
    }

    /// If no table can move in some code, Cranelift is let load their addresses once for all of it.
    /// It cannot load them any earlier than that, as it has the directory's address only from here on.
    pub fn with_tables_fixed(&mut self, code: &[Statement], translate: impl FnOnce(&mut Self)) {
        let mut moves = |statement: &Statement| match statement {
            Statement::Call { function, .. } => self.unit.may_move_tables[function.index()],
            _ => statement.changes_memory(),
        };
        let outer = self.fixed_directory;
        if outer.is_none()
            && !self.is_quick
            && !code.iter().any(|statement| statement.any(&mut moves))
        {
            self.fixed_directory = Some(self.arena_word(Layout::DIRECTORY_OFFSET));
        }
        translate(self);
        self.fixed_directory = outer;
    }

    /// One of the words before the tables.
    pub fn arena_word(&mut self, offset: usize) -> Value {
        self.load(
            Address { region: RUNTIME_REGION, base: self.memory, offset: offset as i32 },
            POINTER,
        )
    }

    /// A word before the tables that does not change. It is loaded only if it is used.
    pub fn steady_word(&mut self, offset: usize) -> Value {
        self.load_steady(self.memory, offset)
    }

    fn load_steady(&mut self, base: Value, offset: usize) -> Value {
        self.builder.ins().load(
            POINTER,
            MemFlagsData::trusted().with_readonly().with_can_move(),
            base,
            offset as i32,
        )
    }

    /// An attribute that is an int.
    pub fn attribute(&mut self, attribute: Attribute, object: Index) -> Value {
        let address = self.address(attribute.column(), Type::Int, object);
        self.load(address, types::I32)
    }

    /// Packs an object and its generation into a reference, as `gpl_abi::reference::pack` does.
    pub fn refer(&mut self, object: Value) -> Value {
        let object = self.builder.ins().uextend(types::I64, object);
        let generation =
            self.attribute(Attribute::Generation, Index { computed: Some(object), constant: 0 });
        let while_alive = self.builder.ins().band_imm_s(generation, i64::from(!DESTROYED_BIT));
        let widened = self.builder.ins().uextend(types::I64, while_alive);
        let high_half = self.builder.ins().ishl_imm_u(widened, i64::from(GENERATION_SHIFT));
        self.builder.ins().bor(high_half, object)
    }

    /// The object in a reference, and whether it is still the one that was meant.
    pub fn resolve(&mut self, reference: Value) -> (Value, Value) {
        let object = self.builder.ins().ireduce(types::I32, reference);
        let computed = Some(self.builder.ins().uextend(POINTER, object));
        let generation = self.attribute(Attribute::Generation, Index { computed, constant: 0 });
        let high_half = self.builder.ins().ushr_imm_u(reference, i64::from(GENERATION_SHIFT));
        let meant = self.builder.ins().ireduce(types::I32, high_half);
        (object, self.builder.ins().icmp(IntCC::Equal, generation, meant))
    }

    pub fn load(&mut self, address: Address, ty: types::Type) -> Value {
        let flags = self.flags(address.region, ty);
        // Cranelift would merge such a load into a `cmppd`, which faults unless its address is aligned.
        if ty == types::F64X2 {
            let bits = self.builder.ins().load(types::I64X2, flags, address.base, address.offset);
            return self.recast(ty, bits);
        }
        self.builder.ins().load(ty, flags, address.base, address.offset)
    }

    pub fn store(&mut self, address: Address, value: Value) {
        let flags = self.flags(address.region, self.builder.func.dfg.value_type(value));
        self.builder.ins().store(flags, value, address.base, address.offset);
    }

    pub fn pointer(&mut self, address: Address) -> Value {
        self.builder.ins().iadd_imm_s(address.base, i64::from(address.offset))
    }

    fn flags(&mut self, region: u32, ty: types::Type) -> MemFlagsData {
        let data = AliasRegionData { user_id: region, description: "tables".into() };
        // A vector starts at any element.
        let flags = if ty.is_vector() {
            MemFlagsData::new().with_notrap()
        } else {
            MemFlagsData::trusted()
        };
        flags.with_alias_region(Some(self.builder.func.dfg.alias_regions.insert(data)))
    }
}
