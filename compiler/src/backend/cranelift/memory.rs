//! Loads and stores in the game's memory, as `gpl_abi::memory` lays it out.

use super::prelude::*;
use cranelift_codegen::ir::AliasRegionData;
use gpl_abi::attribute::Attribute;
use gpl_abi::memory::{Layout, TableId};
use gpl_abi::reference::{DESTROYED_BIT, GENERATION_SHIFT};
use gpl_abi::text::word::LONG_BIT;
use gpl_abi::value::Type;

use super::function::FunctionTranslator;
use super::{POINTER, machine_type};
use crate::ir::effects::{Scope, Table};
use crate::ir::{self, Expression, Operation, Place, Statement};

/// No two tables overlap, and Cranelift reuses a loaded value across a store to another region.
/// Its work grows with the number of regions, so tables share a few.
const TABLE_REGIONS: u32 = 32;
/// Every table that can be reached by its number.
const SHARED_REGION: u32 = TABLE_REGIONS;
/// What only the runtime writes: addresses, capacities and the flag for the ending.
const RUNTIME_REGION: u32 = TABLE_REGIONS + 1;
const LENGTH_REGION: u32 = TABLE_REGIONS + 2;
const BUFFER_REGION: u32 = TABLE_REGIONS + 3;

/// The most addresses of tables that are kept through the loops around one statement.
const MAX_STARTS: usize = 12;

/// What is known of where tables lie.
pub struct Starts {
    /// The addresses that the current loops keep.
    kept: Vec<Start>,
    /// Whether the function reaches a table by a number that may be that of a known one.
    has_aliases: bool,
}

#[derive(Clone)]
struct Start {
    /// The number of the table.
    number: Expression,
    address: Variable,
    /// Whether the table may move, so that its address has to be loaded again after a call.
    may_move: bool,
}

impl Starts {
    pub fn new(function: &ir::Function, scope: &Scope) -> Starts {
        let mut has_aliases = false;
        visit_tables(&function.body, &mut |number| {
            has_aliases |= number.as_int().is_none()
                && matches!(
                    scope.table(&number),
                    Table::Given(_) | Table::Known(_) | Table::Unknown
                );
        });
        Starts { kept: Vec::new(), has_aliases }
    }
}

/// Visits the number of the table of each element that is read or written.
fn visit_tables(code: &[Statement], visitor: &mut impl FnMut(Expression)) {
    let mut visit = |place, operands: &[Expression]| match place {
        Place::Element(table) => visitor(table.into()),
        Place::Indirect => visitor(operands[0].clone()),
        _ => {}
    };
    ir::visit_statements(code, &mut |statement| {
        if let Statement::Assign(target, _) = statement {
            visit(target.place, &target.operands);
        }
        for expression in statement.expressions() {
            expression.visit(&mut |part| {
                if let Operation::Load(place) = part.operation {
                    visit(place, &part.operands);
                }
            });
        }
    });
}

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
    /// A field of a long string's buffer.
    pub fn in_buffer(text: Value, field: usize) -> Address {
        Address { region: BUFFER_REGION, base: text, offset: field as i32 - LONG_BIT as i32 }
    }
    pub fn plus(self, bytes: i32) -> Address {
        Address { offset: self.offset + bytes, ..self }
    }
}

impl FunctionTranslator<'_, '_, '_> {
    pub fn read(&mut self, place: Place, operands: &[Expression], ty: Type) -> Value {
        if let Place::Local(local) = place {
            return self.local(local);
        }
        let address = self.locate(place, operands, ty);
        self.load(address, machine_type(ty))
    }

    pub fn locate(&mut self, place: Place, operands: &[Expression], ty: Type) -> Address {
        match (place, operands) {
            (Place::Global(table), []) => self.address(table, ty, Index::default()),
            (Place::Element(table), [index]) => {
                let index = self.index(index);
                self.address(table, ty, index)
            }
            (Place::Indirect, [table, index]) => {
                let kept = self.kept_start(table).ok_or_else(|| self.index(table));
                let index = self.index(index);
                let base = kept.unwrap_or_else(|table| self.start_of(table));
                let start = Address { region: SHARED_REGION, base, offset: 0 };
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
        let region = if self.starts.has_aliases && self.unit.program.shared_tables.contains(&table)
        {
            SHARED_REGION
        } else {
            table.0 % TABLE_REGIONS
        };
        let start = match self.unit.layout.inline_offset(table) {
            Some(offset) => Address { region, base: self.memory, offset: offset as i32 },
            None => Address {
                region,
                base: self.kept_start(&table.into()).unwrap_or_else(|| {
                    self.start_of(Index { computed: None, constant: table.0 as i32 })
                }),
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
            base: self.arena_word(Layout::DIRECTORY_OFFSET),
            offset: field as i32,
        };
        let pointer_bytes = if self.unit.is_for_web { size_of::<u32>() } else { size_of::<u64>() };
        self.advance(directory, table, Layout::entry_size(pointer_bytes))
    }

    fn start_of(&mut self, table: Index) -> Value {
        let entry = self.directory_entry(table, Layout::START_OFFSET);
        self.load(entry, POINTER)
    }

    fn kept_start(&mut self, number: &Expression) -> Option<Value> {
        let start = self.starts.kept.iter().find(|start| start.number == *number)?;
        Some(self.builder.use_var(start.address))
    }

    /// Loads the addresses of a loop's tables before it. An innermost loop keeps even those that may move.
    pub fn with_starts_kept(&mut self, code: &Statement, translate: impl FnOnce(&mut Self)) {
        let outer_count = self.starts.kept.len();
        if !self.wants_less_code() && outer_count < MAX_STARTS {
            let is_innermost = code.is_innermost_loop();
            let code = std::slice::from_ref(code);
            let scope = self.scope;
            let writes = scope.writes(code);
            visit_tables(code, &mut |number| {
                let has_address = match number.as_int() {
                    Some(table) => self.unit.layout.inline_offset(TableId(table as u32)).is_none(),
                    None => number.as_local().is_some(),
                };
                let may_move = writes.may_resize(&number);
                if has_address
                    && self.starts.kept.len() < MAX_STARTS
                    && self.starts.kept.iter().all(|start| start.number != number)
                    && !writes.may_change(&number)
                    && (is_innermost || !may_move)
                {
                    let start =
                        Start { number, address: self.builder.declare_var(POINTER), may_move };
                    self.load_start(&start);
                    self.starts.kept.push(start);
                }
            });
        }
        translate(self);
        self.starts.kept.truncate(outer_count);
    }

    fn load_start(&mut self, start: &Start) {
        let table = self.index(&start.number);
        let address = self.start_of(table);
        self.builder.def_var(start.address, address);
    }

    /// Follows any call that may have moved a table. Cranelift drops the loads that nothing uses.
    pub fn load_starts_again(&mut self) {
        let starts = self.starts.kept.clone();
        starts.iter().filter(|start| start.may_move).for_each(|start| self.load_start(start));
    }

    /// Clears a short array that lies in the arena, and returns whether it is one.
    pub fn zero_in_line(&mut self, table: TableId) -> bool {
        const MAX_BYTES: usize = 256;
        let plan = self.unit.program.manifest.tables[table.index()];
        let bytes = plan
            .length
            .map(|length| length as usize * plan.ty.size())
            .filter(|bytes| *bytes <= MAX_BYTES);
        let Some(bytes) = bytes.filter(|_| self.unit.layout.inline_offset(table).is_some()) else {
            return false;
        };
        let start = self.address(table, plan.ty, Index::default());
        let zero = self.int(0);
        let zeros = self.builder.ins().splat(types::I32X4, zero);
        let in_vectors = bytes - bytes % size_of::<u128>();
        (0..in_vectors)
            .step_by(size_of::<u128>())
            .for_each(|offset| self.store(start.plus(offset as i32), zeros));
        (in_vectors..bytes)
            .step_by(size_of::<i32>())
            .for_each(|offset| self.store(start.plus(offset as i32), zero));
        true
    }

    /// One of the words before the tables.
    pub fn arena_word(&mut self, offset: usize) -> Value {
        self.load(
            Address { region: RUNTIME_REGION, base: self.memory, offset: offset as i32 },
            POINTER,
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
        let [actual, meant] = self.generations(reference);
        (
            self.builder.ins().ireduce(types::I32, reference),
            self.builder.ins().icmp(IntCC::Equal, actual, meant),
        )
    }

    /// The generation that a reference's place has, and the one that the reference is for.
    pub fn generations(&mut self, reference: Value) -> [Value; 2] {
        let object = self.builder.ins().ireduce(types::I32, reference);
        let computed = Some(self.builder.ins().uextend(POINTER, object));
        let generation = self.attribute(Attribute::Generation, Index { computed, constant: 0 });
        let high_half = self.builder.ins().ushr_imm_u(reference, i64::from(GENERATION_SHIFT));
        let meant = self.builder.ins().ireduce(types::I32, high_half);
        [generation, meant]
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
