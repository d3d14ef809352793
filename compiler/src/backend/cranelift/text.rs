//! Who owns a string, and how strings are joined.
//!
//! A string is one word, as `gpl_abi::text` describes, and only a long one has a count of sharers. Each
//! local and each element owns its string. A parameter that is never assigned only borrows its caller's, and
//! so does an operand that is loaded. The result of a call or a join is *fresh*: its user frees it or keeps it.

use super::prelude::*;
use gpl_abi::builtins::Builtin;
use gpl_abi::manifest::SiteId;
use gpl_abi::memory::TableId;
use gpl_abi::native::{
    APPEND_TEXT_SYMBOL, JOIN_TEXT_SYMBOL, NativePiece, RELEASE_TEXT_SYMBOL, SHARE_TEXT_SYMBOL,
};
use gpl_abi::text::word::{BYTES_SHIFT, LONG_BIT, MAX_BYTES, NOT_ASCII_BIT, TEXT_SHIFT};
use gpl_abi::text::{Buffer, Text};
use gpl_abi::value::{self, Type};
use rustc_hash::FxHashMap;

use super::POINTER;
use super::function::FunctionTranslator;
use super::memory::{Address, Index};
use crate::ir::{
    self, Destination, Expression, Function, LocalId, Operation, Place, Program, Statement,
};

/// The tag of a piece that is a string.
const TEXT: u64 = Type::String as u64;

/// The program's long string constants, which go into one more table after its own.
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
            ir::visit_expressions(&function.body, &mut |expression| {
                if let Some(value::Value::String(text)) = expression.as_constant()
                    && text.as_word().is_none()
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

/// How a local holds its string.
#[derive(Clone, Copy, PartialEq)]
pub enum Holding {
    /// It is never given a long one, or is not a string at all.
    Plain,
    Borrowed,
    Owned,
}

pub fn holdings(function: &Function) -> Vec<Holding> {
    let mut holdings = vec![Holding::Plain; function.locals.len()];
    let is_text = |local: &LocalId| function.locals[local.index()] == Type::String;
    function
        .parameters
        .iter()
        .filter(|local| is_text(local))
        .for_each(|local| holdings[local.index()] = Holding::Borrowed);
    ir::visit_statements(&function.body, &mut |statement| {
        if let Some(local) = statement.local_set().filter(is_text) {
            let stays_plain = holdings[local.index()] == Holding::Plain
                && matches!(statement, Statement::Assign(_, value) if is_always_short(value, &[]));
            holdings[local.index()] = if stays_plain { Holding::Plain } else { Holding::Owned };
        }
    });
    holdings
}

fn is_always_short(text: &Expression, holdings: &[Holding]) -> bool {
    match &text.operation {
        Operation::Constant(value) => value.text().as_word().is_some(),
        Operation::Call(builtin) => matches!(builtin, Builtin::CharAt | Builtin::FromCode),
        Operation::Load(Place::Local(local)) => {
            holdings.get(local.index()) == Some(&Holding::Plain)
        }
        Operation::Select => {
            text.operands[1..].iter().all(|choice| is_always_short(choice, holdings))
        }
        _ => false,
    }
}

/// Where an assignment puts its string.
#[derive(Clone, Copy)]
enum Home {
    Local(LocalId),
    Memory(Address),
}

impl FunctionTranslator<'_, '_, '_> {
    pub fn literal(&mut self, text: &Text) -> Value {
        if let Some(word) = text.as_word() {
            return self.word(word);
        }
        let Literals { table, positions, .. } = &self.unit.literals;
        let address = self.address(
            *table,
            Type::String,
            Index { computed: None, constant: positions[&**text] },
        );
        self.load(address, types::I64)
    }

    pub fn word(&mut self, bits: u64) -> Value {
        self.builder.ins().iconst(types::I64, bits.cast_signed())
    }

    pub fn is_short(&self, text: &Expression) -> bool {
        is_always_short(text, &self.holdings)
    }

    /// Whether it is a string that its user has to free.
    pub fn is_fresh(&self, value: &Expression) -> bool {
        value.ty == Type::String
            && !self.is_short(value)
            && match value.operation {
                Operation::Select => value.operands[1..].iter().any(|choice| self.is_fresh(choice)),
                _ => matches!(value.operation, Operation::Call(_) | Operation::Join(_)),
            }
    }

    /// Evaluates some operands, hands them to `operate`, and then frees the fresh ones.
    pub fn with_operands<T>(
        &mut self,
        operands: &[Expression],
        operate: impl FnOnce(&mut Self, &[Value]) -> T,
    ) -> T {
        let values = self.values(operands);
        let result = operate(self, &values);
        self.release_fresh(operands, values);
        result
    }

    fn release_fresh(&mut self, operands: &[Expression], values: impl IntoIterator<Item = Value>) {
        for (operand, value) in operands.iter().zip(values) {
            if self.is_fresh(operand) {
                self.release(value);
            }
        }
    }

    /// The value of an expression. If it is a string, the caller owns it.
    pub fn owned(&mut self, expression: &Expression) -> Value {
        let value = self.value(expression);
        if expression.ty == Type::String && !self.is_short(expression) && !self.is_fresh(expression)
        {
            self.share(value);
        }
        value
    }

    pub fn share(&mut self, text: Value) {
        if self.wants_less_code() {
            self.call_runtime(SHARE_TEXT_SYMBOL, &[text], None);
            return;
        }
        self.if_long(text, |this| {
            let sharers = Address::in_buffer(text, Buffer::SHARERS_OFFSET);
            let count = this.load(sharers, types::I32);
            let more = this.builder.ins().iadd_imm_s(count, 1);
            this.store(sharers, more);
        });
    }

    pub fn release(&mut self, text: Value) {
        if self.wants_less_code() {
            self.call_runtime(RELEASE_TEXT_SYMBOL, &[text], None);
            return;
        }
        self.if_long(text, |this| {
            let sharers = Address::in_buffer(text, Buffer::SHARERS_OFFSET);
            let count = this.load(sharers, types::I32);
            let fewer = this.builder.ins().iadd_imm_s(count, -1);
            let go_on = |this: &mut Self| {
                this.store(sharers, fewer);
                fewer
            };
            this.usually(fewer, go_on, |this| {
                this.call_runtime(RELEASE_TEXT_SYMBOL, &[text], None)
            });
        });
    }

    fn if_long(&mut self, text: Value, then: impl FnOnce(&mut Self)) {
        let [long, after] = [(); 2].map(|()| self.builder.create_block());
        let is_long = self.builder.ins().band_imm_u(text, LONG_BIT as i64);
        self.builder.ins().brif(is_long, long, &[], after, &[]);
        self.enter(long);
        then(self);
        self.builder.ins().jump(after, &[]);
        self.enter(after);
    }

    pub fn assign_text(&mut self, target: &Destination, value: &Expression) {
        let home = match target.place {
            Place::Local(local) => Home::Local(local),
            place => Home::Memory(self.locate(place, &target.operands, Type::String)),
        };
        let Operation::Join(site) = value.operation else {
            let text = self.owned(value);
            return self.replace_text(home, text);
        };
        let first = &value.operands[0];
        let is_appending = first.is_load_of(target.place)
            && first.operands == target.operands
            && first.is_silent();
        let text = self.join(&value.operands, site, Some(home), is_appending);
        self.put_text(home, text);
    }

    /// Gives a local a string that is owned already.
    pub fn keep_text(&mut self, local: LocalId, text: Value) {
        self.replace_text(Home::Local(local), text);
    }

    fn replace_text(&mut self, home: Home, text: Value) {
        let is_plain =
            matches!(home, Home::Local(local) if self.holdings[local.index()] == Holding::Plain);
        let old = (!is_plain).then(|| self.text_at(home));
        self.put_text(home, text);
        old.into_iter().for_each(|old| self.release(old));
    }

    fn text_at(&mut self, home: Home) -> Value {
        match home {
            Home::Local(local) => self.local(local),
            Home::Memory(address) => self.load(address, types::I64),
        }
    }

    fn put_text(&mut self, home: Home, text: Value) {
        match home {
            Home::Local(local) => self.set_local(local, text),
            Home::Memory(address) => self.store(address, text),
        }
    }

    /// The value that a function returns. A local hands its string over.
    pub fn result(&mut self, value: &Expression) -> Value {
        match value.as_local().filter(|local| self.holdings[local.index()] == Holding::Owned) {
            Some(local) => {
                let text = self.local(local);
                let empty = self.word(0);
                self.set_local(local, empty);
                text
            }
            None => self.owned(value),
        }
    }

    pub fn release_locals(&mut self) {
        for local in (0..self.holdings.len() as u32).map(LocalId) {
            if self.holdings[local.index()] == Holding::Owned {
                let text = self.local(local);
                self.release(text);
            }
        }
    }

    pub fn fresh_join(&mut self, pieces: &[Expression], site: SiteId) -> Value {
        self.join(pieces, site, None, false)
    }

    /// It uses up the string in `home`, which `is_appending` says is the first piece.
    fn join(
        &mut self,
        pieces: &[Expression],
        site: SiteId,
        home: Option<Home>,
        is_appending: bool,
    ) -> Value {
        // All are evaluated before any is laid out, since one may hold a concatenation of its own.
        let values: Vec<_> = pieces.iter().map(|piece| self.piece(piece)).collect();
        let old = match home {
            Some(home) => self.text_at(home),
            None => self.word(0),
        };

        const MAX_IN_LINE: usize = 3;
        let text = match values[..] {
            [(_, first), _, ..]
                if values.len() <= MAX_IN_LINE
                    && values.iter().all(|(tag, _)| *tag == TEXT)
                    && !self.wants_less_code() =>
            {
                let fits = self.fit_in_a_word(values.iter().map(|(_, text)| *text));
                let short = |this: &mut Self| {
                    if home.is_some() && !is_appending {
                        this.release(old);
                    }
                    values[1..]
                        .iter()
                        .fold(first, |left, (_, right)| this.joined_word(left, *right))
                };
                self.usually(fits, short, |this| {
                    this.join_in_runtime(&values, old, site, is_appending)
                })
            }
            _ => self.join_in_runtime(&values, old, site, is_appending),
        };
        for (piece, (tag, value)) in pieces.iter().zip(values) {
            if tag == TEXT && self.is_fresh(piece) {
                self.release(value);
            }
        }
        text
    }

    fn fit_in_a_word(&mut self, texts: impl Iterator<Item = Value>) -> Value {
        let mut bytes = self.word(0);
        for text in texts {
            // This is its count of bytes, or is beyond any count if the string is long.
            let counts = self
                .builder
                .ins()
                .band_imm_u(text, ((MAX_BYTES as u64) << BYTES_SHIFT | LONG_BIT) as i64);
            let low = self.builder.ins().ireduce(types::I32, counts);
            let turned = self.builder.ins().rotr_imm_u(low, i64::from(BYTES_SHIFT));
            let size = self.builder.ins().uextend(types::I64, turned);
            bytes = self.builder.ins().iadd(bytes, size);
        }
        self.builder.ins().icmp_imm_u(IntCC::UnsignedLessThanOrEqual, bytes, MAX_BYTES as i64)
    }

    /// As `gpl_abi::text::word::joined` does it.
    fn joined_word(&mut self, left: Value, right: Value) -> Value {
        let twice_bytes = self.builder.ins().band_imm_u(left, (MAX_BYTES as i64) << BYTES_SHIFT);
        let bits = self.builder.ins().ishl_imm_u(twice_bytes, 2);
        let text = self.builder.ins().band_imm_s(right, -1 << TEXT_SHIFT);
        let moved = self.builder.ins().ishl(text, bits);
        let counts = self.builder.ins().band_imm_u(right, NOT_ASCII_BIT as i64 - 1);
        let sum = self.builder.ins().iadd(left, counts);
        let mark = self.builder.ins().band_imm_u(right, NOT_ASCII_BIT as i64);
        let marked = self.builder.ins().bor(sum, mark);
        self.builder.ins().bor(marked, moved)
    }

    fn join_in_runtime(
        &mut self,
        values: &[(u64, Value)],
        old: Value,
        site: SiteId,
        is_appending: bool,
    ) -> Value {
        match *values {
            [_, (TEXT, piece)] if is_appending => self.append(old, piece, site),
            [_, (TEXT, one), (TEXT, other)] if is_appending && !self.wants_less_code() => {
                let fits = self.fit_in_a_word([one, other].into_iter());
                let together = |this: &mut Self| {
                    let piece = this.joined_word(one, other);
                    this.append(old, piece, site)
                };
                self.usually(fits, together, |this| this.join_pieces(values, old, site))
            }
            _ => self.join_pieces(values, old, site),
        }
    }

    fn append(&mut self, old: Value, piece: Value, site: SiteId) -> Value {
        let arguments = [self.world(), old, piece, self.int(site.0 as i32)];
        self.call_runtime(APPEND_TEXT_SYMBOL, &arguments, Some(types::I64))
    }

    fn join_pieces(&mut self, values: &[(u64, Value)], old: Value, site: SiteId) -> Value {
        let world = self.world();
        let site = self.int(site.0 as i32);
        let array = self.scratch(values.len() * size_of::<NativePiece>());
        for (position, (tag, value)) in values.iter().enumerate() {
            let offset = position * size_of::<NativePiece>();
            let tag = self.word(*tag);
            self.builder.ins().store(MemFlagsData::trusted(), tag, array, offset as i32);
            self.builder.ins().store(
                MemFlagsData::trusted(),
                *value,
                array,
                (offset + NativePiece::VALUE_OFFSET) as i32,
            );
        }
        let (array, count) = (self.passed_address(array), self.int(values.len() as i32));
        self.call_runtime(JOIN_TEXT_SYMBOL, &[world, old, array, count, site], Some(types::I64))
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

    /// The address of room on the stack, which is good until this is next called.
    pub fn scratch(&mut self, bytes: usize) -> Value {
        let empty =
            StackSlotData::new(StackSlotKind::ExplicitSlot, 0, POINTER.bytes().ilog2() as u8);
        let slot = *self.scratch.get_or_insert_with(|| self.builder.create_sized_stack_slot(empty));
        let size = &mut self.builder.func.sized_stack_slots[slot].size;
        *size = (*size).max(bytes as u32);
        self.builder.ins().stack_addr(POINTER, slot, 0)
    }
}
