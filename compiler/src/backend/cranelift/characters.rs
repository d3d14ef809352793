//! The builtins that look into a string, for the usual cases in which they need no call.

use super::prelude::*;
use cranelift_codegen::ir::BlockArg;
use gpl_abi::builtins::Builtin;
use gpl_abi::text::Buffer;
use gpl_abi::text::word::{
    CHARACTERS_SHIFT, HIGH_BITS, LONG_BIT, MAX_BYTES, NOT_ASCII_BIT, ONE_CHARACTER, TEXT_SHIFT,
};

use super::function::FunctionTranslator;
use super::memory::Address;
use super::{POINTER, machine_type};
use crate::ir::Expression;

impl FunctionTranslator<'_, '_, '_> {
    /// `None` if the builtin has to be called.
    pub fn builtin_in_line(
        &mut self,
        builtin: Builtin,
        operands: &[Expression],
        values: &[Value],
    ) -> Option<Value> {
        Some(match (builtin, values) {
            (Builtin::IsSameText, &[left, right])
                if operands.iter().any(|text| self.is_short(text)) =>
            {
                self.are_same_word(left, right)
            }
            _ if self.wants_less_code() => return None,
            (Builtin::IsSameText, &[left, right]) => self.are_same_text(left, right),
            (Builtin::TextLength, &[text]) => self.text_length(text),
            (Builtin::CodeAt | Builtin::CharAt, &[text, position]) => {
                self.character(builtin, text, position)
            }
            (Builtin::Slice, &[text, start, end]) => self.slice(text, start, end),
            (Builtin::FromCode, &[code]) => {
                let is_ascii = self.builder.ins().icmp_imm_u(
                    IntCC::UnsignedLessThan,
                    code,
                    NOT_ASCII_BIT as i64,
                );
                self.usually(
                    is_ascii,
                    |this| this.one_character(code),
                    |this| this.call_seldom(builtin, values),
                )
            }
            _ => return None,
        })
    }

    fn are_same_word(&mut self, left: Value, right: Value) -> Value {
        let are_same = self.builder.ins().icmp(IntCC::Equal, left, right);
        self.builder.ins().uextend(types::I32, are_same)
    }

    fn are_same_text(&mut self, left: Value, right: Value) -> Value {
        let [same, different, after] = [(); 3].map(|()| self.builder.create_block());
        self.branch_on_same_text(left, right, same, different);
        self.arm(same, |this| this.int(1), after);
        self.arm(different, |this| this.int(0), after);
        self.merge(after, types::I32)
    }

    /// Only two long strings of one length can be equal without having the same word.
    pub fn branch_on_same_text(
        &mut self,
        left: Value,
        right: Value,
        same: Block,
        different: Block,
    ) {
        let [other_word, alike] = [(); 2].map(|()| self.builder.create_block());
        let are_same = self.builder.ins().icmp(IntCC::Equal, left, right);
        self.builder.ins().brif(are_same, same, &[], other_word, &[]);
        self.enter(other_word);
        let both = self.builder.ins().band(left, right);
        let are_long = self.builder.ins().band_imm_u(both, LONG_BIT as i64);
        self.go_on_if(are_long, different);
        let lengths = [left, right]
            .map(|text| self.load(Address::in_buffer(text, Buffer::CHARACTERS_OFFSET), types::I32));
        let are_as_long = self.builder.ins().icmp(IntCC::Equal, lengths[0], lengths[1]);
        self.builder.ins().brif(are_as_long, alike, &[], different, &[]);
        self.builder.set_cold_block(alike);
        self.enter(alike);
        let verdict = self.call_builtin(Builtin::IsSameText, &[left, right]);
        self.builder.ins().brif(verdict, same, &[], different, &[]);
    }

    fn short_length(&mut self, text: Value) -> Value {
        let low = self.builder.ins().ireduce(types::I32, text);
        let shifted = self.builder.ins().ushr_imm_u(low, i64::from(CHARACTERS_SHIFT));
        self.builder.ins().band_imm_u(shifted, MAX_BYTES as i64)
    }

    fn text_length(&mut self, text: Value) -> Value {
        let [short, long, after] = [(); 3].map(|()| self.builder.create_block());
        let is_long = self.builder.ins().band_imm_u(text, LONG_BIT as i64);
        self.builder.ins().brif(is_long, long, &[], short, &[]);
        self.arm(
            long,
            |this| this.load(Address::in_buffer(text, Buffer::CHARACTERS_OFFSET), types::I32),
            after,
        );
        self.arm(short, |this| this.short_length(text), after);
        self.merge(after, types::I32)
    }

    /// `code_at` or `char_at`. An ASCII character is one byte of the word, or of the buffer's narrow bytes.
    fn character(&mut self, builtin: Builtin, text: Value, position: Value) -> Value {
        let [short, long, found, slow, after] = [(); 5].map(|()| self.builder.create_block());
        let is_long = self.builder.ins().band_imm_u(text, LONG_BIT as i64);
        self.builder.ins().brif(is_long, long, &[], short, &[]);

        self.enter(long);
        let indexed = self.load(Address::in_buffer(text, Buffer::INDEXED_OFFSET), types::I32);
        self.go_on_if_below(position, indexed, slow);
        let narrow = self.load(Address::in_buffer(text, Buffer::NARROW_OFFSET), POINTER);
        let offset = self.builder.ins().uextend(POINTER, position);
        let address = self.builder.ins().iadd(narrow, offset);
        let code = self.builder.ins().uload8(types::I32, MemFlagsData::trusted(), address, 0);
        let limit = self.int(NOT_ASCII_BIT as i32);
        self.go_on_if_below(code, limit, slow);
        self.builder.ins().jump(found, &[BlockArg::Value(code)]);

        self.enter(short);
        let length = self.short_length(text);
        let mark = self.builder.ins().band_imm_u(text, NOT_ASCII_BIT as i64);
        let zero = self.int(0);
        let ascii_length = self.builder.ins().select(mark, zero, length);
        self.go_on_if_below(position, ascii_length, slow);
        let bytes = self.builder.ins().ushr_imm_u(text, i64::from(TEXT_SHIFT));
        let bits = self.builder.ins().ishl_imm_u(position, 3);
        let shifted = self.builder.ins().ushr(bytes, bits);
        let byte = self.builder.ins().ireduce(types::I8, shifted);
        let code = self.builder.ins().uextend(types::I32, byte);
        self.builder.ins().jump(found, &[BlockArg::Value(code)]);

        let code = self.merge(found, types::I32);
        let result = if builtin == Builtin::CharAt { self.one_character(code) } else { code };
        self.builder.ins().jump(after, &[BlockArg::Value(result)]);
        self.builder.set_cold_block(slow);
        self.arm(slow, |this| this.call_seldom(builtin, &[text, position]), after);
        self.merge(after, machine_type(builtin.signature().result.expect("both give a value")))
    }

    /// A short ASCII part of a string needs no call.
    fn slice(&mut self, text: Value, start: Value, end: Value) -> Value {
        let [short, long, slow, after] = [(); 4].map(|()| self.builder.create_block());
        let is_long = self.builder.ins().band_imm_u(text, LONG_BIT as i64);
        self.builder.ins().brif(is_long, long, &[], short, &[]);
        self.arm(long, |this| this.part_of_buffer(text, start, end, slow), after);
        self.arm(short, |this| this.part_of_word(text, start, end, slow), after);
        self.arm(slow, |this| this.call_builtin(Builtin::Slice, &[text, start, end]), after);
        self.merge(after, types::I64)
    }

    /// One load of eight narrow bytes serves any length.
    fn part_of_buffer(&mut self, text: Value, start: Value, end: Value, slow: Block) -> Value {
        let length = self.builder.ins().isub(end, start);
        let too_long = self.int(MAX_BYTES as i32 + 1);
        self.go_on_if_below(length, too_long, slow);
        let indexed = self.load(Address::in_buffer(text, Buffer::INDEXED_OFFSET), types::I32);
        let [offset, indexed] =
            [start, indexed].map(|int| self.builder.ins().uextend(POINTER, int));
        let last = self.builder.ins().iadd_imm_u(offset, MAX_BYTES as i64);
        self.go_on_if_below(last, indexed, slow);
        let narrow = self.load(Address::in_buffer(text, Buffer::NARROW_OFFSET), POINTER);
        let address = self.builder.ins().iadd(narrow, offset);
        let bytes =
            self.builder.ins().load(types::I64, MemFlagsData::new().with_notrap(), address, 0);
        let moved = self.builder.ins().ishl_imm_u(bytes, i64::from(TEXT_SHIFT));
        let part = self.ascii_prefix(moved, length);
        self.go_on_if_clear(part, HIGH_BITS, slow);
        part
    }

    fn go_on_if_clear(&mut self, word: Value, bits: u64, otherwise: Block) {
        let set = self.builder.ins().band_imm_s(word, bits.cast_signed());
        let is_clear = self.builder.ins().icmp_imm_u(IntCC::Equal, set, 0);
        self.go_on_if(is_clear, otherwise);
    }

    /// As `gpl_abi::text::word::part` does it.
    fn part_of_word(&mut self, text: Value, start: Value, end: Value, slow: Block) -> Value {
        self.go_on_if_clear(text, NOT_ASCII_BIT, slow);
        let zero = self.int(0);
        let mut limit = self.short_length(text);
        let [end, start] = [end, start].map(|position| {
            let position = self.builder.ins().smax(position, zero);
            limit = self.builder.ins().umin(position, limit);
            limit
        });
        let length = self.builder.ins().isub(end, start);
        let skipped = self.builder.ins().ishl_imm_u(start, 3);
        let moved = self.builder.ins().ushr(text, skipped);
        self.ascii_prefix(moved, length)
    }

    /// The word of the first few bytes that lie where a word has its text.
    fn ascii_prefix(&mut self, moved: Value, length: Value) -> Value {
        let kept = self.builder.ins().ishl_imm_u(length, 3);
        let beyond_one = self.word(1 << TEXT_SHIFT);
        let beyond = self.builder.ins().ishl(beyond_one, kept);
        let mask = self.builder.ins().isub(beyond, beyond_one);
        let bytes = self.builder.ins().band(moved, mask);
        let length = self.builder.ins().uextend(types::I64, length);
        let counts = self.builder.ins().imul_imm_u(length, ONE_CHARACTER as i64);
        self.builder.ins().bor(bytes, counts)
    }

    fn one_character(&mut self, code: Value) -> Value {
        let wide = self.builder.ins().uextend(types::I64, code);
        let text = self.builder.ins().ishl_imm_u(wide, i64::from(TEXT_SHIFT));
        self.builder.ins().iadd_imm_u(text, ONE_CHARACTER as i64)
    }
}
