//! Loads and stores in the game's memory, as `gpl_runtime::memory` lays it out.

use cranelift::codegen::ir::AliasRegionData;
use cranelift::prelude::*;
use gpl_runtime::attribute::Attribute;
use gpl_runtime::memory::{Layout, TableId};
use gpl_runtime::value::Type;

use super::function::Translator;
use super::{POINTER, machine_type};
use crate::ir::{Expression, Operation, Place};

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

impl Translator<'_, '_, '_> {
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
                let (table, index) = (self.index(table), self.index(index));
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

    fn advance(&mut self, mut address: Address, index: Index, size: usize) -> Address {
        if let Some(computed) = index.computed {
            let scaled = self.builder.ins().imul_imm_u(computed, size as i64);
            address.base = self.builder.ins().iadd(address.base, scaled);
        }
        Address { offset: address.offset + index.constant * size as i32, ..address }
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
        let entry = self.directory_entry(table, Layout::START_OFFSET);
        self.load(entry, POINTER)
    }

    /// One of the words before the tables.
    pub fn arena_word(&mut self, offset: usize) -> Value {
        self.load(
            Address { region: RUNTIME_REGION, base: self.memory, offset: offset as i32 },
            POINTER,
        )
    }

    /// The same for one that does not change, which is loaded only if it is used.
    pub fn steady_word(&mut self, offset: usize) -> Value {
        self.builder.ins().load(
            POINTER,
            MemFlagsData::trusted().with_readonly().with_can_move(),
            self.memory,
            offset as i32,
        )
    }

    /// An attribute that is an int.
    pub fn attribute(&mut self, attribute: Attribute, object: Index) -> Value {
        let address = self.address(attribute.column(), Type::Int, object);
        self.load(address, types::I32)
    }

    /// As `World::refer` does it.
    pub fn refer(&mut self, object: Value) -> Value {
        let object = self.builder.ins().uextend(types::I64, object);
        let generation =
            self.attribute(Attribute::Generation, Index { computed: Some(object), constant: 0 });
        let while_alive = self.builder.ins().band_imm_s(generation, !1);
        let widened = self.builder.ins().uextend(types::I64, while_alive);
        let high_half = self.builder.ins().ishl_imm_u(widened, 32);
        self.builder.ins().bor(high_half, object)
    }

    /// The object in a reference, and whether it is still the one that was meant.
    pub fn resolve(&mut self, reference: Value) -> (Value, Value) {
        let object = self.builder.ins().ireduce(types::I32, reference);
        let computed = Some(self.builder.ins().uextend(POINTER, object));
        let generation = self.attribute(Attribute::Generation, Index { computed, constant: 0 });
        let high_half = self.builder.ins().ushr_imm_u(reference, 32);
        let meant = self.builder.ins().ireduce(types::I32, high_half);
        (object, self.builder.ins().icmp(IntCC::Equal, generation, meant))
    }

    fn load(&mut self, address: Address, ty: types::Type) -> Value {
        let flags = self.flags(address.region);
        self.builder.ins().load(ty, flags, address.base, address.offset)
    }

    pub fn store(&mut self, address: Address, value: Value) {
        let flags = self.flags(address.region);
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
