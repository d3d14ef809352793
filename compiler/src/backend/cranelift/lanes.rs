//! Operations on all the lanes of a group. A vector is 128 bits, so a group takes several.

use super::prelude::*;
use cranelift_codegen::ir::{ConstantData, Endianness};
use gpl_abi::native::SINES_SYMBOL;
use gpl_abi::value::Type;

use super::POINTER;
use super::expressions::condition_codes;
use super::function::FunctionTranslator;
use crate::backend::reciprocal::Reciprocal;
use crate::ir::{Comparison, Expression, Operation};

/// The lowest lanes first.
pub type Vectors = Vec<Value>;

#[derive(Clone)]
pub struct Lanes {
    vectors: Vectors,
    /// Whether they are ints with all bits set or none, which stand for 1 and 0.
    is_mask: bool,
    /// If all lanes are the same: that value, and the int if it is a constant.
    steady: Option<(Value, Option<i32>)>,
}

impl Lanes {
    pub fn of(vectors: Vectors) -> Lanes {
        Lanes { vectors, is_mask: false, steady: None }
    }

    fn mask(vectors: Vectors) -> Lanes {
        Lanes { is_mask: true, ..Lanes::of(vectors) }
    }

    fn constant(&self) -> Option<i32> {
        self.steady?.1
    }
}

pub fn vector_type(ty: Type) -> types::Type {
    match ty {
        Type::Double => types::F64X2,
        Type::Reference => types::I64X2,
        _ => types::I32X4,
    }
}

impl FunctionTranslator<'_, '_, '_> {
    pub fn spread(&mut self, value: Value, source: &Expression, lanes: i32) -> Lanes {
        let ty = vector_type(source.ty);
        let vectors =
            vec![self.builder.ins().splat(ty, value); lanes as usize / ty.lane_count() as usize];
        Lanes { steady: Some((value, source.as_int())), ..Lanes::of(vectors) }
    }

    /// An int in the lowest lane, and one more in each of the next.
    pub fn ramp(&mut self, lowest: Value, lanes: i32) -> Lanes {
        let start = self.builder.ins().splat(types::I32X4, lowest);
        let part = |first| {
            let steps = self.ints([first, first + 1, first + 2, first + 3]);
            self.builder.ins().iadd(start, steps)
        };
        Lanes::of((0..lanes).step_by(4).map(part).collect())
    }

    fn ints(&mut self, values: [i32; 4]) -> Value {
        let constant = self
            .builder
            .func
            .dfg
            .constants
            .insert(values.iter().flat_map(|value| value.to_le_bytes()).collect());
        self.builder.ins().vconst(types::I32X4, constant)
    }

    fn each(
        &mut self,
        vectors: &[Value],
        mut operate: impl FnMut(&mut Self, Value) -> Value,
    ) -> Vectors {
        vectors.iter().map(|vector| operate(self, *vector)).collect()
    }

    fn pairs(
        &mut self,
        left: Vectors,
        right: Vectors,
        mut operate: impl FnMut(&mut Self, Value, Value) -> Value,
    ) -> Vectors {
        left.into_iter().zip(right).map(|(left, right)| operate(self, left, right)).collect()
    }

    pub fn numbers(&mut self, lanes: &Lanes) -> Vectors {
        self.each(&lanes.vectors, |this, vector| {
            if lanes.is_mask { this.builder.ins().ushr_imm_u(vector, 31) } else { vector }
        })
    }

    pub fn masks(&mut self, lanes: &Lanes) -> Vectors {
        let zero = self.ints([0; 4]);
        self.each(&lanes.vectors, |this, vector| {
            if lanes.is_mask {
                vector
            } else {
                this.builder.ins().icmp(IntCC::NotEqual, vector, zero)
            }
        })
    }

    pub fn apply_to_lanes(
        &mut self,
        ty: Type,
        operation: &Operation,
        operands: &[&Lanes],
    ) -> Lanes {
        match (operation, operands) {
            (Operation::Select, [condition, one, other]) => self.blend(ty, condition, one, other),
            (Operation::Compare(comparison), [left, right]) => {
                self.compare_lanes(*comparison, left, right)
            }
            (Operation::And, [_, zero]) if zero.constant() == Some(0) => (*zero).clone(),
            (Operation::Or, [same, zero] | [zero, same])
                if zero.constant() == Some(0) && same.is_mask =>
            {
                (*same).clone()
            }
            (Operation::And | Operation::Or, [left, right]) => {
                let left = self.masks(left);
                let right = self.masks(right);
                let bitwise =
                    if *operation == Operation::And { Operation::BitAnd } else { Operation::BitOr };
                Lanes::mask(
                    self.pairs(left, right, |this, left, right| {
                        this.binary(&bitwise, ty, left, right)
                    }),
                )
            }
            (Operation::Add | Operation::Subtract, [same, zero])
            | (Operation::Add, [zero, same])
                if zero.constant() == Some(0) =>
            {
                (*same).clone()
            }
            (_, [left, right]) => {
                let vectors = self.numbers(left);
                Lanes::of(self.arithmetic(ty, operation, vectors, right))
            }
            (_, [operand]) => {
                let vectors = self.numbers(operand);
                Lanes::of(self.convert(ty, operation, vectors))
            }
            _ => unreachable!("{operation:?} has the wrong operands"),
        }
    }

    fn arithmetic(
        &mut self,
        ty: Type,
        operation: &Operation,
        left: Vectors,
        right: &Lanes,
    ) -> Vectors {
        match (operation, right.steady) {
            (Operation::ShiftLeft | Operation::ShiftRight, Some((count, _))) => {
                self.each(&left, |this, vector| this.binary(operation, ty, vector, count))
            }
            (Operation::Divide(_) | Operation::Remainder(_), Some((_, Some(divisor)))) => {
                self.each(&left, |this, vector| this.divide_lanes(operation, vector, divisor))
            }
            _ => {
                let right = self.numbers(right);
                self.pairs(left, right, |this, left, right| this.binary(operation, ty, left, right))
            }
        }
    }

    /// The runtime has wider vectors for these. A group with doubles has four lanes.
    pub fn sines_and_cosines(&mut self, angles: &Lanes) -> [Lanes; 2] {
        const VECTOR_BYTES: i32 = 16;
        let slot = self.builder.create_sized_stack_slot(StackSlotData::new(
            StackSlotKind::ExplicitSlot,
            4 * VECTOR_BYTES as u32,
            4,
        ));
        let address = self.builder.ins().stack_addr(POINTER, slot, 0);
        for (position, vector) in (0..).zip(&angles.vectors) {
            self.builder.ins().store(
                MemFlagsData::trusted(),
                *vector,
                address,
                position * VECTOR_BYTES,
            );
        }
        let arguments = [self.world(), self.passed_address(address)];
        self.call_runtime(SINES_SYMBOL, &arguments, None);
        let mut load = |position: i32| {
            self.builder.ins().load(
                types::F64X2,
                MemFlagsData::trusted(),
                address,
                position * VECTOR_BYTES,
            )
        };
        [[0, 1], [2, 3]].map(|positions| Lanes::of(positions.map(&mut load).into()))
    }

    fn convert(&mut self, ty: Type, operation: &Operation, vectors: Vectors) -> Vectors {
        match operation {
            Operation::ToDouble => {
                let halves = self.widen(&vectors);
                self.each(&halves, |this, half| {
                    this.builder.ins().fcvt_from_sint(types::F64X2, half)
                })
            }
            Operation::Floor | Operation::Truncate => {
                let halves = self.each(&vectors, |this, vector| {
                    let rounded = if *operation == Operation::Floor {
                        this.builder.ins().floor(vector)
                    } else {
                        vector
                    };
                    // Cranelift knows just this sequence as one instruction.
                    let nothing =
                        this.builder.func.dfg.constants.insert(ConstantData::from(&[0; 16][..]));
                    let long = this.builder.ins().fcvt_to_sint_sat(types::I64X2, rounded);
                    let nothing = this.builder.ins().vconst(types::I64X2, nothing);
                    this.builder.ins().snarrow(long, nothing)
                });
                halves.chunks(2).map(|pair| self.pick(pair[0], pair[1], [0, 1, 4, 5])).collect()
            }
            _ => self.each(&vectors, |this, vector| this.unary(operation, ty, vector)),
        }
    }

    /// Each vector of ints as two of 64-bit ints.
    fn widen(&mut self, vectors: &[Value]) -> Vectors {
        let halves = |vector: &Value| {
            [*vector, self.pick(*vector, *vector, [2, 3, 2, 3])]
                .map(|half| self.builder.ins().swiden_low(half))
        };
        vectors.iter().flat_map(halves).collect()
    }

    /// Four of the eight 32-bit lanes of two vectors.
    pub fn pick(&mut self, one: Value, other: Value, lanes: [u8; 4]) -> Value {
        let order = self
            .builder
            .func
            .dfg
            .immediates
            .push(lanes.iter().flat_map(|lane| 4 * lane..4 * lane + 4).collect());
        let [one, other] = [one, other].map(|vector| self.recast(types::I8X16, vector));
        let picked = self.builder.ins().shuffle(one, other, order);
        self.recast(types::I32X4, picked)
    }

    pub fn recast(&mut self, ty: types::Type, vector: Value) -> Value {
        self.builder.ins().bitcast(
            ty,
            MemFlagsData::new().with_endianness(Endianness::Little),
            vector,
        )
    }

    fn compare_lanes(&mut self, comparison: Comparison, left: &Lanes, right: &Lanes) -> Lanes {
        let (for_ints, for_doubles) = condition_codes(comparison);
        let ty = self.builder.func.dfg.value_type(left.vectors[0]);
        Lanes::mask(match comparison {
            Comparison::Equal if left.is_mask && right.constant() == Some(0) => {
                self.each(&left.vectors, |this, mask| this.builder.ins().bnot(mask))
            }
            _ if ty == types::F64X2 => {
                let halves =
                    self.pairs(left.vectors.clone(), right.vectors.clone(), |this, left, right| {
                        this.builder.ins().fcmp(for_doubles, left, right)
                    });
                halves.chunks(2).map(|pair| self.pick(pair[0], pair[1], [0, 2, 4, 6])).collect()
            }
            _ => {
                let left = self.numbers(left);
                let right = self.numbers(right);
                self.pairs(left, right, |this, left, right| {
                    this.builder.ins().icmp(for_ints, left, right)
                })
            }
        })
    }

    fn blend(&mut self, ty: Type, condition: &Lanes, one: &Lanes, other: &Lanes) -> Lanes {
        let mut masks = self.masks(condition);
        let ones = self.numbers(one);
        let others = self.numbers(other);
        if (one.constant(), other.constant()) == (Some(-1), Some(0)) {
            return Lanes::of(masks);
        }
        if other.constant() == Some(0) {
            return Lanes::of(
                self.pairs(masks, ones, |this, mask, one| this.builder.ins().band(mask, one)),
            );
        }
        if ty == Type::Double {
            let halves = self.widen(&masks);
            masks = self.each(&halves, |this, half| this.recast(types::F64X2, half));
        }
        let choices = masks.into_iter().zip(ones.into_iter().zip(others));
        Lanes::of(
            choices
                .map(|(mask, (one, other))| self.builder.ins().bitselect(mask, one, other))
                .collect(),
        )
    }

    /// Multiplies each lane's size by the reciprocal of a constant of 2 or more, and puts the sign back.
    fn divide_lanes(&mut self, operation: &Operation, vector: Value, divisor: i32) -> Value {
        let size = self.builder.ins().iabs(vector);
        let unsigned = if let Some(Reciprocal { multiplier, shift }) = Reciprocal::of(divisor) {
            let reciprocal = self.ints([multiplier.cast_signed(); 4]);
            let [low, high] = [size, self.pick(size, size, [2, 3, 2, 3])].map(|half| {
                let [half, factor] =
                    [half, reciprocal].map(|narrow| self.builder.ins().uwiden_low(narrow));
                self.builder.ins().imul(half, factor)
            });
            let tops = self.pick(low, high, [1, 3, 5, 7]);
            self.builder.ins().ushr_imm_u(tops, i64::from(shift))
        } else {
            self.builder.ins().ushr_imm_u(size, i64::from(divisor.ilog2()))
        };
        let sign = self.builder.ins().sshr_imm_u(vector, 31);
        let flipped = self.builder.ins().bxor(unsigned, sign);
        let quotient = self.builder.ins().isub(flipped, sign);
        if let Operation::Divide(_) = operation {
            return quotient;
        }
        let divisor = self.ints([divisor; 4]);
        let multiple = self.builder.ins().imul(quotient, divisor);
        self.builder.ins().isub(vector, multiple)
    }
}
