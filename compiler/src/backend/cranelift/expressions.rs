//! Expressions, as instructions.

use super::prelude::*;
use cranelift_codegen::ir::condcodes::CondCode;
use gpl_abi::attribute::Attribute;
use gpl_abi::builtins::Builtin;
use gpl_abi::collision::Reach;
use gpl_abi::manifest::SiteId;
use gpl_abi::memory::{Layout, TableId};
use gpl_abi::native::DEREFERENCE_SYMBOL;
use gpl_abi::value::{self, Type};

use super::function::{FunctionTranslator, Local};
use super::memory::Index;
use super::{POINTER, machine_type};
use crate::backend::reciprocal::Reciprocal;
use crate::ir::{Comparison, Expression, LocalId, Operation, Place, collision};

impl FunctionTranslator<'_, '_, '_> {
    pub fn value(&mut self, expression: &Expression) -> Value {
        let Expression { ty, operation, operands, .. } = expression;
        match operation {
            Operation::Constant(value::Value::Int(value)) => self.int(*value),
            Operation::Constant(value::Value::Double(value)) => self.double(value.to_bits()),
            Operation::Constant(value::Value::String(text)) => self.literal(text),
            Operation::Constant(value::Value::Reference(bits)) => {
                self.builder.ins().iconst(types::I64, *bits as i64)
            }
            Operation::Load(place) => self.read(*place, operands, *ty),
            Operation::Select => self.select(operands, *ty, self.is_fresh(expression)),
            Operation::CheckIndex(site) => self.check_index(operands, *site),
            Operation::OrSpare => self.or_spare(operands),
            Operation::Compare(_)
            | Operation::And
            | Operation::Or
            | Operation::Collides(_)
            | Operation::Within => {
                let flag = self.flag(expression);
                self.builder.ins().uextend(types::I32, flag)
            }
            Operation::Join(site) => self.fresh_join(operands, *site),
            Operation::Call(Builtin::Zero)
                if operands[0]
                    .as_int()
                    .is_some_and(|table| self.zero_in_line(TableId(table as u32))) =>
            {
                self.int(0)
            }
            Operation::Call(builtin) => self.with_operands(operands, |this, values| {
                this.builtin_in_line(*builtin, operands, values)
                    .unwrap_or_else(|| this.call_builtin(*builtin, values))
            }),
            _ => self.apply(expression),
        }
    }

    pub fn values(&mut self, expressions: &[Expression]) -> Vec<Value> {
        expressions.iter().map(|expression| self.value(expression)).collect()
    }

    fn apply(&mut self, expression: &Expression) -> Value {
        let operands = self.values(&expression.operands);
        match (&expression.operation, &operands[..]) {
            (Operation::CheckAlive(site, _), &[object]) => self.check_alive(object, *site),
            (Operation::Divide(_) | Operation::Remainder(_), &[left, right])
                if expression.ty == Type::Int =>
            {
                self.divide(expression, left, right)
            }
            (Operation::IndexOrLeave(label), &[index, length]) => {
                self.go_on_if_below(index, length, self.labels[label]);
                index
            }
            (Operation::ObjectOrLeave(label), &[reference]) => {
                let (object, is_alive) = self.resolve(reference);
                self.go_on_if(is_alive, self.labels[label]);
                object
            }
            (Operation::Refer, &[object]) => self.refer(object),
            (Operation::Referent, &[reference]) => {
                self.builder.ins().ireduce(types::I32, reference)
            }
            (Operation::Resolve, &[reference]) => self.object_or_none(reference),
            (Operation::Dereference(site), &[reference]) => self.dereference(reference, *site),
            (Operation::Abs, &[number]) if expression.ty == Type::Double => {
                let all_but_sign = self.double(u64::MAX >> 1);
                self.builder.ins().band(number, all_but_sign)
            }
            (operation, &[operand]) => self.unary(operation, expression.ty, operand),
            (operation, &[left, right]) => self.binary(operation, expression.ty, left, right),
            (operation, _) => unreachable!("{operation:?} has the wrong operands"),
        }
    }

    /// Cranelift makes a plain constant anew in each round of a loop, but keeps a vector in a register.
    fn double(&mut self, bits: u64) -> Value {
        if bits == 0 || self.is_quick || self.unit.is_for_web {
            return self.builder.ins().f64const(f64::from_bits(bits));
        }
        let pair = self
            .builder
            .func
            .dfg
            .constants
            .insert([bits; 2].into_iter().flat_map(u64::to_le_bytes).collect());
        let vector = self.builder.ins().vconst(types::F64X2, pair);
        self.builder.ins().extractlane(vector, 0)
    }

    /// The object that a reference leads to, or object 0 if there is none.
    fn object_or_none(&mut self, reference: Value) -> Value {
        let (object, is_alive) = self.resolve(reference);
        let nothing = self.int(0);
        self.builder.ins().select(is_alive, object, nothing)
    }

    /// The object that a reference leads to. If there is none, this reports it and gives object 0.
    fn dereference(&mut self, reference: Value, site: SiteId) -> Value {
        if self.is_quick {
            let arguments = [self.world(), reference, self.int(site.0 as i32)];
            return self.call_runtime(DEREFERENCE_SYMBOL, &arguments, Some(types::I32));
        }
        let (object, is_alive) = self.resolve(reference);
        self.usually(is_alive, |_| object, |this| this.report(Builtin::NoObject, &[], site))
    }

    pub fn unary(&mut self, operation: &Operation, result: Type, operand: Value) -> Value {
        let emit = self.builder.ins();
        match (operation, result) {
            (Operation::Negate, Type::Int) => emit.ineg(operand),
            (Operation::Negate, _) => emit.fneg(operand),
            (Operation::Abs, Type::Int) => emit.iabs(operand),
            (Operation::Abs, _) => emit.fabs(operand),
            (Operation::Sqrt, _) => emit.sqrt(operand),
            (Operation::ToDouble, _) => emit.fcvt_from_sint(types::F64, operand),
            (Operation::Truncate, _) => emit.fcvt_to_sint_sat(types::I32, operand),
            (Operation::Floor, _) => {
                let rounded = emit.floor(operand);
                self.unary(&Operation::Truncate, result, rounded)
            }
            _ => unreachable!("{operation:?} does not take one operand"),
        }
    }

    pub fn binary(&mut self, operation: &Operation, ty: Type, left: Value, right: Value) -> Value {
        let emit = self.builder.ins();
        match (operation, ty) {
            (Operation::Add, Type::Int) => emit.iadd(left, right),
            (Operation::Add, _) => emit.fadd(left, right),
            (Operation::Subtract, Type::Int) => emit.isub(left, right),
            (Operation::Subtract, _) => emit.fsub(left, right),
            (Operation::Multiply, Type::Int) => emit.imul(left, right),
            (Operation::Multiply, _) => emit.fmul(left, right),
            (Operation::Divide(_), Type::Int) => emit.sdiv(left, right),
            (Operation::Divide(_), _) => emit.fdiv(left, right),
            (Operation::Remainder(_), _) => emit.srem(left, right),
            (Operation::BitAnd, _) => emit.band(left, right),
            (Operation::BitOr, _) => emit.bor(left, right),
            (Operation::BitXor, _) => emit.bxor(left, right),
            (Operation::ShiftLeft, _) => emit.ishl(left, right),
            (Operation::ShiftRight, _) => emit.sshr(left, right),
            _ => unreachable!("{operation:?} does not take two operands"),
        }
    }

    /// The CPU traps on a divisor of 0, and on one of -1 when the result overflows.
    fn divide(&mut self, division: &Expression, left: Value, right: Value) -> Value {
        let plainly = |this: &mut Self| this.binary(&division.operation, Type::Int, left, right);
        match division.operands[1].as_int() {
            Some(divisor) if let Some(reciprocal) = Reciprocal::of(divisor) => {
                return self.divide_by_constant(&division.operation, left, divisor, reciprocal);
            }
            Some(..-1 | 1..) => return plainly(self),
            _ => {}
        }
        let shifted = self.builder.ins().iadd_imm_s(right, 1);
        let is_plain = self.builder.ins().icmp_imm_u(IntCC::UnsignedGreaterThan, shifted, 1);
        self.usually(is_plain, plainly, |this| {
            let (by_minus_one, report, site) = match division.operation {
                Operation::Divide(site) => {
                    (this.builder.ins().ineg(left), Builtin::DivisionByZero, site)
                }
                Operation::Remainder(site) => (this.int(0), Builtin::RemainderByZero, site),
                _ => unreachable!("only these divide"),
            };
            this.usually(right, |_| by_minus_one, |this| this.report(report, &[], site))
        })
    }

    /// Multiplies by the reciprocal. Cranelift does so too, with an instruction that ties up two
    /// particular registers.
    fn divide_by_constant(
        &mut self,
        operation: &Operation,
        left: Value,
        divisor: i32,
        reciprocal: Reciprocal,
    ) -> Value {
        let wide = self.builder.ins().sextend(types::I64, left);
        let product = self.builder.ins().imul_imm_s(wide, i64::from(reciprocal.multiplier));
        let shifted = self.builder.ins().sshr_imm_u(product, i64::from(32 + reciprocal.shift));
        let rounded_down = self.builder.ins().ireduce(types::I32, shifted);
        let sign = self.builder.ins().sshr_imm_u(left, 31);
        let quotient = self.builder.ins().isub(rounded_down, sign);
        if let Operation::Divide(_) = operation {
            return quotient;
        }
        let multiple = self.builder.ins().imul_imm_u(quotient, i64::from(divisor));
        self.builder.ins().isub(left, multiple)
    }

    fn check_index(&mut self, operands: &[Expression], site: SiteId) -> Value {
        let index = self.value(&operands[0]);
        let length = self.value(&operands[1]);
        // As unsigned, a negative index is too large.
        let is_in_range = self.builder.ins().icmp(IntCC::UnsignedLessThan, index, length);
        self.usually(
            is_in_range,
            |_| index,
            |this| {
                let spare = this.value(&operands[2]);
                this.report(Builtin::BadIndex, &[index, length, spare], site);
                this.spare_index()
            },
        )
    }

    fn or_spare(&mut self, operands: &[Expression]) -> Value {
        let position = self.value(&operands[0]);
        let is_good = self.builder.ins().icmp_imm_s(IntCC::SignedGreaterThanOrEqual, position, 0);
        self.usually(
            is_good,
            |_| position,
            |this| {
                let spare = this.value(&operands[1]);
                this.call_builtin(Builtin::SpareIndex, &[spare]);
                this.spare_index()
            },
        )
    }

    /// A call that saves every register has none for a result, so the runtime leaves it in the arena.
    fn spare_index(&mut self) -> Value {
        let word = self.arena_word(Layout::SPARE_OFFSET);
        self.builder.ins().ireduce(types::I32, word)
    }

    fn check_alive(&mut self, object: Value, site: SiteId) -> Value {
        let computed = Some(self.builder.ins().uextend(POINTER, object));
        let generation = self.attribute(Attribute::Generation, Index { computed, constant: 0 });
        let is_destroyed = self.builder.ins().band_imm_u(generation, 1);
        let is_alive = self.builder.ins().icmp_imm_s(IntCC::Equal, is_destroyed, 0);
        self.usually(is_alive, |_| object, |this| this.report(Builtin::Destroyed, &[object], site))
    }

    /// If either choice is a fresh string, the other is made one too.
    fn select(&mut self, operands: &[Expression], ty: Type, is_fresh: bool) -> Value {
        let needs_branch = &mut |part: &Expression| {
            is_worth_skipping(part)
                || matches!(part.operation, Operation::Load(_)) && !part.operands.is_empty()
        };
        if !operands[1].any(needs_branch) && !operands[2].any(needs_branch) {
            let flag = self.flag(&operands[0]);
            let one = self.value(&operands[1]);
            let other = self.value(&operands[2]);
            return self.builder.ins().select(flag, one, other);
        }
        let [if_true, if_false, after] = [(); 3].map(|()| self.builder.create_block());
        self.branch(&operands[0], if_true, if_false);
        for (block, choice) in [if_true, if_false].into_iter().zip(&operands[1..]) {
            self.arm(
                block,
                |this| if is_fresh { this.owned(choice) } else { this.value(choice) },
                after,
            );
        }
        self.merge(after, machine_type(ty))
    }

    /// A byte that is 1 if the condition holds and 0 if not.
    pub fn flag(&mut self, condition: &Expression) -> Value {
        match (&condition.operation, &condition.operands[..]) {
            (
                Operation::Compare(comparison @ (Comparison::Equal | Comparison::NotEqual)),
                [truth, zero],
            ) if zero.as_int() == Some(0)
                && matches!(truth.operation, Operation::Resolve | Operation::Within) =>
            {
                self.test(truth, *comparison == Comparison::NotEqual)
            }
            (Operation::Resolve | Operation::Within, _) => self.test(condition, true),
            (Operation::Compare(comparison), [left, right]) => {
                self.compare(*comparison, left, right)
            }
            (Operation::Collides(reach), [one, other]) => self.collides(*reach, one, other),
            // With nothing to skip, a bit operation is cheaper than a branch.
            (operation @ (Operation::And | Operation::Or), [left, right])
                if !right.any(&mut is_worth_skipping) =>
            {
                let left = self.flag(left);
                let right = self.flag(right);
                let emit = self.builder.ins();
                if *operation == Operation::And {
                    emit.band(left, right)
                } else {
                    emit.bor(left, right)
                }
            }
            (Operation::And | Operation::Or, _) => self.flag_by_branching(condition),
            _ => {
                let value = self.value(condition);
                self.builder.ins().icmp_imm_s(IntCC::NotEqual, value, 0)
            }
        }
    }

    /// The flag for whether a reference has an object or an index is in range, or else for the opposite.
    fn test(&mut self, condition: &Expression, is_wanted: bool) -> Value {
        let (code, [left, right]) = match self.values(&condition.operands)[..] {
            [reference] => (IntCC::Equal, self.generations(reference)),
            [index, length] => (IntCC::UnsignedLessThan, [index, length]),
            _ => unreachable!("{:?} has the wrong operands", condition.operation),
        };
        self.builder.ins().icmp(if is_wanted { code } else { code.complement() }, left, right)
    }

    fn flag_by_branching(&mut self, condition: &Expression) -> Value {
        let [if_true, if_false, after] = [(); 3].map(|()| self.builder.create_block());
        self.branch(condition, if_true, if_false);
        self.arm(if_true, |this| this.int(1), after);
        self.arm(if_false, |this| this.int(0), after);
        let truth = self.merge(after, types::I32);
        self.builder.ins().ireduce(types::I8, truth)
    }

    fn compare(&mut self, comparison: Comparison, left: &Expression, right: &Expression) -> Value {
        let (for_ints, for_doubles) = condition_codes(comparison);

        let ty = left.ty;
        let left = self.value(left);
        let right = self.value(right);
        let emit = self.builder.ins();
        if ty == Type::Double {
            emit.fcmp(for_doubles, left, right)
        } else {
            emit.icmp(for_ints, left, right)
        }
    }

    fn collides(&mut self, reach: Reach, one: &Expression, other: &Expression) -> Value {
        let (objects, are_real) = self.colliders([one, other]);
        let overlaps = self.overlap(reach, objects);
        are_real.into_iter().fold(overlaps, |all, is_real| self.builder.ins().band(all, is_real))
    }

    /// Object 0 collides with nothing. So besides the two objects, this returns a flag for each that may be
    /// object 0, which is set if it is not.
    pub fn colliders(&mut self, sources: [&Expression; 2]) -> ([Index; 2], Vec<Value>) {
        let objects = sources.map(|source| self.index(source));
        let is_real = |(object, source): (Index, &Expression)| match object.computed {
            Some(computed) if source.may_be_no_object() => Some(self.builder.ins().icmp_imm_s(
                IntCC::NotEqual,
                computed,
                -i64::from(object.constant),
            )),
            None if object.constant == 0 => Some(self.builder.ins().iconst(types::I8, 0)),
            _ => None,
        };
        (objects, objects.into_iter().zip(sources).filter_map(is_real).collect())
    }

    /// It is free of branches, as the first of the four comparisons is a toss of a coin.
    pub fn overlap(&mut self, reach: Reach, objects: [Index; 2]) -> Value {
        let local_count = self.locals.len();
        let overlap =
            collision::overlap(reach, &self.unit.program.manifest.tables, |object, attribute| {
                let loaded = self.attribute(attribute, objects[object]);
                self.locals.push(Local::Computed(loaded));
                Expression::local(LocalId(self.locals.len() as u32 - 1), Type::Int)
            });
        let overlaps = self.flag(&overlap);
        self.locals.truncate(local_count);
        overlaps
    }
}

/// An element may be there only if an earlier condition holds. An object always is.
fn is_worth_skipping(expression: &Expression) -> bool {
    let is_element = match expression.operation {
        Operation::Load(Place::Element(table)) => Attribute::of_column(table).is_none(),
        _ => expression.is_load_of(Place::Indirect),
    };
    is_element
        || expression.has_own_effect()
        || matches!(expression.operation, Operation::Call(_) | Operation::Collides(_))
}

/// Cranelift's condition codes for a comparison: the one for ints, and the one for doubles.
pub fn condition_codes(comparison: Comparison) -> (IntCC, FloatCC) {
    match comparison {
        Comparison::Equal => (IntCC::Equal, FloatCC::Equal),
        Comparison::NotEqual => (IntCC::NotEqual, FloatCC::NotEqual),
        Comparison::Less => (IntCC::SignedLessThan, FloatCC::LessThan),
        Comparison::LessOrEqual => (IntCC::SignedLessThanOrEqual, FloatCC::LessThanOrEqual),
        Comparison::Greater => (IntCC::SignedGreaterThan, FloatCC::GreaterThan),
        Comparison::GreaterOrEqual => {
            (IntCC::SignedGreaterThanOrEqual, FloatCC::GreaterThanOrEqual)
        }
    }
}
