//! WebAssembly's instructions for each of those that `cranelift` makes use of.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, F64X2, I8, I32, I32X4, I64, I64X2};
use cranelift_codegen::ir::{ExternalName, Inst, InstructionData as Data, Opcode, Type, Value};
use wasm_encoder::{InstructionSink, MemArg, ValType};

use super::flow::Writer;
use super::value_type;
use super::values::{Source, has_effect};

impl Writer<'_> {
    /// Writes an instruction in its place, unless it is written where its value is used, or is not needed.
    pub fn statement(&mut self, instruction: Inst) {
        let dfg = &self.function.dfg;
        let result = dfg.inst_results(instruction).first().copied();
        let is_kept = result.is_some_and(|result| self.values.source(result) == Source::Local);
        if is_kept || has_effect(dfg.insts[instruction].opcode()) {
            self.instruction(instruction);
            match result {
                Some(result) if is_kept => self.keep(result),
                Some(_) => _ = self.code().drop(),
                None => {}
            }
        }
    }

    /// Moves the top of the stack into a value's local.
    pub fn keep(&mut self, value: Value) {
        let local = self.values.home(value);
        self.code().local_set(local);
    }

    pub fn push(&mut self, value: Value) {
        match self.values.source(value) {
            Source::Instruction(instruction) => self.instruction(instruction),
            _ => {
                let local = self.values.take(value);
                self.code().local_get(local);
            }
        }
    }

    fn type_of(&self, value: Value) -> Type {
        self.function.dfg.value_type(value)
    }

    /// Pushes an `i32` that is 0 just when the value is.
    pub fn push_truth(&mut self, value: Value) {
        self.push(value);
        if self.type_of(value) == I64 {
            self.code().i64_const(0).i64_ne();
        }
    }

    /// Pushes the low half of an int. An address is worked out in 32 bits from the start.
    fn push_low(&mut self, value: Value) {
        if self.type_of(value) != I64 {
            return self.push(value);
        }
        if let Source::Instruction(maker) = self.values.source(value) {
            let (data, operands) =
                (self.function.dfg.insts[maker], self.function.dfg.inst_args(maker));
            match (data.opcode(), data) {
                (Opcode::Iconst, Data::UnaryImm { imm, .. }) => {
                    self.code().i32_const(imm.bits() as i32);
                    return;
                }
                (Opcode::Uextend | Opcode::Sextend, _) => return self.push(operands[0]),
                (opcode @ (Opcode::Iadd | Opcode::Imul), _) => {
                    operands.iter().for_each(|operand| self.push_low(*operand));
                    return plain(&mut self.code(), opcode, I32, I32);
                }
                _ => {}
            }
        }
        self.push(value);
        self.code().i32_wrap_i64();
    }

    /// An instruction's own offset cannot be negative, and does not wrap round. So it is used only on a true address.
    fn push_address(&mut self, base: Value, offset: i32) -> MemArg {
        let is_folded = offset >= 0 && self.is_never_negative(base, 4);
        self.push_low(base);
        if !is_folded {
            self.code().i32_const(offset).i32_add();
        }
        MemArg {
            offset: if is_folded { offset as u64 } else { 0 },
            align: 0,
            target: Default::default(),
            ordering: None,
        }
    }

    /// It looks no further than `depth` instructions back.
    fn is_never_negative(&self, value: Value, depth: u32) -> bool {
        let (dfg, entry) = (&self.function.dfg, self.function.layout.entry_block());
        let Some(maker) = dfg.value_def(value).inst() else {
            return entry.is_some_and(|entry| dfg.block_params(entry)[0] == value);
        };
        match (dfg.insts[maker].opcode(), dfg.insts[maker]) {
            (Opcode::Iconst, Data::UnaryImm { imm, .. }) => imm.bits() >= 0,
            (Opcode::Iadd | Opcode::Imul, _) => {
                depth > 0
                    && dfg
                        .inst_args(maker)
                        .iter()
                        .all(|part| self.is_never_negative(*part, depth - 1))
            }
            (opcode, _) => matches!(opcode, Opcode::Uextend | Opcode::Load | Opcode::StackAddr),
        }
    }

    fn instruction(&mut self, instruction: Inst) {
        let dfg = &self.function.dfg;
        let (data, operands) = (dfg.insts[instruction], dfg.inst_args(instruction));
        let result = dfg.inst_results(instruction).first().map(|result| dfg.value_type(*result));
        match data {
            Data::Load { opcode, arg, offset, .. } => {
                let place = self.push_address(arg, offset.into());
                load(&mut self.code(), result.filter(|_| opcode == Opcode::Load), place)
            }
            Data::Store { args: [value, base], offset, .. } => {
                let place = self.push_address(base, offset.into());
                self.push(value);
                store(&mut self.code(), dfg.value_type(value), place)
            }
            Data::Call { func_ref, .. } => {
                let ExternalName::User(name) = dfg.ext_funcs[func_ref].name else {
                    unreachable!("each has a number")
                };
                let position = self.function.params.user_named_funcs()[name].index;
                let index = self.indices[&self.draft.callees.0[position as usize].0];
                operands.iter().for_each(|operand| self.push(*operand));
                self.code().call(index);
            }
            _ if operands.is_empty() => self.constant(data, result.expect("it has no effect")),
            _ => self.operation(data, operands, result.expect("it has no effect")),
        }
    }

    fn constant(&mut self, data: Data, ty: Type) {
        let function = self.function;
        match data {
            Data::UnaryImm { imm, .. } if ty == I64 => _ = self.code().i64_const(imm.bits()),
            Data::UnaryImm { imm, .. } => _ = self.code().i32_const(imm.bits() as i32),
            Data::UnaryIeee64 { imm, .. } => {
                _ = self.code().f64_const(f64::from_bits(imm.bits()).into())
            }
            Data::UnaryConst { constant_handle, .. } => {
                let bytes = function.dfg.constants.get(constant_handle).as_slice();
                self.code()
                    .v128_const(i128::from_le_bytes(bytes.try_into().expect("it is a vector")));
            }
            Data::StackAddr { stack_slot, offset, .. } => {
                let start = self
                    .draft
                    .slot_offsets()
                    .nth(stack_slot.as_u32() as usize)
                    .expect("it has the slot");
                let (frame, _) = self.frame.expect("it has slots");
                self.code()
                    .local_get(frame)
                    .i32_const(start as i32 + i32::from(offset))
                    .i32_add()
                    .i64_extend_i32_u();
            }
            _ => unreachable!("{} is not a constant", data.opcode()),
        }
    }

    /// Those that take their operands in another order or form than Cranelift's do.
    fn operation(&mut self, data: Data, operands: &[Value], ty: Type) {
        let (opcode, first) = (data.opcode(), self.type_of(operands[0]));
        match (opcode, operands) {
            (Opcode::Select, &[condition, one, other]) => {
                [one, other].into_iter().for_each(|choice| self.push(choice));
                self.push_truth(condition);
                self.code().select();
            }
            (Opcode::Bitselect, &[mask, one, other]) => {
                [one, other, mask].into_iter().for_each(|operand| self.push(operand));
                self.code().v128_bitselect();
            }
            (Opcode::Ishl | Opcode::Ushr | Opcode::Sshr | Opcode::Rotr, &[value, count]) => {
                self.push(value);
                self.push_low(count);
                if ty == I64 {
                    self.code().i64_extend_i32_u();
                }
                plain(&mut self.code(), opcode, first, ty);
            }
            (Opcode::Ireduce, &[value]) => {
                self.push_low(value);
                if ty == I8 {
                    self.code().i32_const(0xff).i32_and();
                }
            }
            (Opcode::Band, _) if ty == F64 => {
                for operand in operands {
                    self.push(*operand);
                    self.code().i64_reinterpret_f64();
                }
                self.code().i64_and().f64_reinterpret_i64();
            }
            // It only ever follows a conversion from doubles, which here gives narrow ints already.
            (Opcode::Snarrow, &[ints, _]) => self.push(ints),
            _ => {
                operands.iter().for_each(|operand| self.push(*operand));
                self.on_stack(data, first, ty);
            }
        }
    }

    fn on_stack(&mut self, data: Data, first: Type, ty: Type) {
        let function = self.function;
        match (data, data.opcode(), ty) {
            (Data::IntCompare { cond, .. }, ..) => compare_ints(&mut self.code(), cond, first),
            (Data::FloatCompare { cond, .. }, ..) => compare_doubles(&mut self.code(), cond, first),
            (Data::BinaryImm8 { imm, .. }, Opcode::Extractlane, I32) => {
                _ = self.code().i32x4_extract_lane(imm)
            }
            (Data::BinaryImm8 { imm, .. }, Opcode::Extractlane, I64) => {
                _ = self.code().i64x2_extract_lane(imm)
            }
            (Data::BinaryImm8 { imm, .. }, Opcode::Extractlane, _) => {
                _ = self.code().f64x2_extract_lane(imm)
            }
            (Data::Shuffle { imm, .. }, ..) => {
                let lanes = function.dfg.immediates[imm].as_slice().try_into();
                self.code().i8x16_shuffle(lanes.expect("it has 16 bytes"));
            }
            (_, Opcode::Iabs, I32) => self.with_operands(ValType::I32, |code, [value]| {
                code.i32_const(0).local_get(value).i32_sub().local_get(value);
                code.local_get(value).i32_const(0).i32_lt_s().select();
            }),
            (_, opcode @ (Opcode::Smax | Opcode::Umin), I32) => {
                self.with_operands(ValType::I32, |code, [one, other]| {
                    code.local_get(one).local_get(other).local_get(one).local_get(other);
                    if opcode == Opcode::Smax { code.i32_gt_s() } else { code.i32_lt_u() }.select();
                })
            }
            (_, Opcode::ScalarToVector, I32X4) => {
                self.with_operands(ValType::I32, |code, [value]| {
                    code.v128_const(0).local_get(value).i32x4_replace_lane(0);
                })
            }
            // Its wide ints were narrow ones, and WebAssembly converts only those.
            (_, Opcode::FcvtFromSint, F64X2) => {
                let low_halves = [0, 1, 2, 3, 8, 9, 10, 11, 0, 1, 2, 3, 8, 9, 10, 11];
                self.code().v128_const(0).i8x16_shuffle(low_halves).f64x2_convert_low_i32x4_s();
            }
            (_, opcode, _) => plain(&mut self.code(), opcode, first, ty),
        }
    }

    /// Moves operands from the stack into locals, for code that needs them more than once.
    fn with_operands<const N: usize>(
        &mut self,
        ty: ValType,
        write: impl FnOnce(&mut InstructionSink, [u32; N]),
    ) {
        let locals = [(); N].map(|()| self.values.borrow_local(ty));
        locals.iter().rev().for_each(|local| _ = self.code().local_set(*local));
        write(&mut self.code(), locals);
        locals.into_iter().for_each(|local| self.values.give_back(local));
    }
}

/// With no type it loads one byte.
fn load(code: &mut InstructionSink, ty: Option<Type>, place: MemArg) {
    match ty.map(value_type) {
        None => code.i32_load8_u(place),
        Some(ValType::I32) => code.i32_load(place),
        Some(ValType::I64) => code.i64_load(place),
        Some(ValType::F64) => code.f64_load(place),
        Some(_) => code.v128_load(place),
    };
}

fn store(code: &mut InstructionSink, ty: Type, place: MemArg) {
    match value_type(ty) {
        ValType::I32 => code.i32_store(place),
        ValType::I64 => code.i64_store(place),
        ValType::F64 => code.f64_store(place),
        _ => code.v128_store(place),
    };
}

/// An operation that needs nothing but its operands on the stack. `first` is the type of the first.
fn plain(code: &mut InstructionSink, opcode: Opcode, first: Type, result: Type) {
    use Opcode::*;
    match (opcode, result) {
        (Iadd, I32) => code.i32_add(),
        (Iadd, I64) => code.i64_add(),
        (Iadd, I32X4) => code.i32x4_add(),
        (Isub, I32) => code.i32_sub(),
        (Isub, I64) => code.i64_sub(),
        (Isub, I32X4) => code.i32x4_sub(),
        (Imul, I32) => code.i32_mul(),
        (Imul, I64) => code.i64_mul(),
        (Imul, I32X4) => code.i32x4_mul(),
        (Imul, I64X2) => code.i64x2_mul(),
        (Sdiv, I32) => code.i32_div_s(),
        (Srem, I32) => code.i32_rem_s(),
        (Ineg, I32) => code.i32_const(-1).i32_mul(),
        (Ineg, I32X4) => code.i32x4_neg(),
        (Iabs, I32X4) => code.i32x4_abs(),
        (Band, I8 | I32) => code.i32_and(),
        (Band, I64) => code.i64_and(),
        (Band, _) => code.v128_and(),
        (Bor, I8 | I32) => code.i32_or(),
        (Bor, I64) => code.i64_or(),
        (Bor, _) => code.v128_or(),
        (Bxor, I32) => code.i32_xor(),
        (Bxor, I32X4) => code.v128_xor(),
        (Bnot, I32X4) => code.v128_not(),
        (Ishl, I32) => code.i32_shl(),
        (Ishl, I64) => code.i64_shl(),
        (Ishl, I32X4) => code.i32x4_shl(),
        (Sshr, I32) => code.i32_shr_s(),
        (Sshr, I64) => code.i64_shr_s(),
        (Sshr, I32X4) => code.i32x4_shr_s(),
        (Ushr, I32) => code.i32_shr_u(),
        (Ushr, I64) => code.i64_shr_u(),
        (Ushr, I32X4) => code.i32x4_shr_u(),
        (Rotr, I32) => code.i32_rotr(),
        (Fadd, F64) => code.f64_add(),
        (Fadd, F64X2) => code.f64x2_add(),
        (Fsub, F64) => code.f64_sub(),
        (Fsub, F64X2) => code.f64x2_sub(),
        (Fmul, F64) => code.f64_mul(),
        (Fmul, F64X2) => code.f64x2_mul(),
        (Fdiv, F64) => code.f64_div(),
        (Fdiv, F64X2) => code.f64x2_div(),
        (Fneg, F64) => code.f64_neg(),
        (Fneg, F64X2) => code.f64x2_neg(),
        (Fabs, F64) => code.f64_abs(),
        (Fabs, F64X2) => code.f64x2_abs(),
        (Sqrt, F64) => code.f64_sqrt(),
        (Sqrt, F64X2) => code.f64x2_sqrt(),
        (Floor, F64) => code.f64_floor(),
        (Floor, F64X2) => code.f64x2_floor(),
        (FcvtFromSint, F64) => code.f64_convert_i32_s(),
        (FcvtToSintSat, I32) => code.i32_trunc_sat_f64_s(),
        (FcvtToSintSat, I64X2) => code.i32x4_trunc_sat_f64x2_s_zero(),
        (Uextend, I32) => code,
        (Uextend, I64) => code.i64_extend_i32_u(),
        (Sextend, I64) => code.i64_extend_i32_s(),
        (Bitcast, _) if first.is_vector() => code,
        (Splat, I32X4) => code.i32x4_splat(),
        (Splat, I64X2) => code.i64x2_splat(),
        (Splat, F64X2) => code.f64x2_splat(),
        (SwidenLow, I64X2) => code.i64x2_extend_low_i32x4_s(),
        (UwidenLow, I64X2) => code.i64x2_extend_low_i32x4_u(),
        (VhighBits, _) if first == I32X4 => code.i32x4_bitmask(),
        _ => unreachable!("there is no instruction for {opcode} from {first} to {result}"),
    };
}

fn compare_ints(code: &mut InstructionSink, condition: IntCC, ty: Type) {
    use IntCC::*;
    match (condition, ty) {
        (Equal, I32X4) => code.i32x4_eq(),
        (Equal, I64) => code.i64_eq(),
        (Equal, I8 | I32) => code.i32_eq(),
        (NotEqual, I32X4) => code.i32x4_ne(),
        (NotEqual, I64) => code.i64_ne(),
        (NotEqual, I8 | I32) => code.i32_ne(),
        (SignedLessThan, I32X4) => code.i32x4_lt_s(),
        (SignedLessThan, I32) => code.i32_lt_s(),
        (SignedLessThanOrEqual, I32X4) => code.i32x4_le_s(),
        (SignedLessThanOrEqual, I32) => code.i32_le_s(),
        (SignedGreaterThan, I32X4) => code.i32x4_gt_s(),
        (SignedGreaterThan, I32) => code.i32_gt_s(),
        (SignedGreaterThanOrEqual, I32X4) => code.i32x4_ge_s(),
        (SignedGreaterThanOrEqual, I32) => code.i32_ge_s(),
        (UnsignedLessThan, I64) => code.i64_lt_u(),
        (UnsignedLessThan, I32) => code.i32_lt_u(),
        (UnsignedLessThanOrEqual, I64) => code.i64_le_u(),
        (UnsignedLessThanOrEqual, I32) => code.i32_le_u(),
        (UnsignedGreaterThan, I32) => code.i32_gt_u(),
        (UnsignedGreaterThanOrEqual, I32) => code.i32_ge_u(),
        _ => unreachable!("there is no instruction for {condition} on {ty}"),
    };
}

fn compare_doubles(code: &mut InstructionSink, condition: FloatCC, ty: Type) {
    use FloatCC::*;
    match (condition, ty) {
        (Equal, F64) => code.f64_eq(),
        (Equal, _) => code.f64x2_eq(),
        (NotEqual, F64) => code.f64_ne(),
        (NotEqual, _) => code.f64x2_ne(),
        (LessThan, F64) => code.f64_lt(),
        (LessThan, _) => code.f64x2_lt(),
        (LessThanOrEqual, F64) => code.f64_le(),
        (LessThanOrEqual, _) => code.f64x2_le(),
        (GreaterThan, F64) => code.f64_gt(),
        (GreaterThan, _) => code.f64x2_gt(),
        (GreaterThanOrEqual, F64) => code.f64_ge(),
        (GreaterThanOrEqual, _) => code.f64x2_ge(),
        _ => unreachable!("there is no instruction for {condition}"),
    };
}
