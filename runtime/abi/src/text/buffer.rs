//! The memory of a string that is too long for a word.

use std::cell::{Cell, Ref, RefCell};
use std::mem::{MaybeUninit, offset_of};

use super::{Piece, word};

/// Generated code reads the fields up to `narrow`, so that it seldom has to call the runtime.
#[repr(C)]
pub struct Buffer {
    /// How many places hold it.
    pub(super) sharers: Cell<u32>,
    pub(super) characters: u32,
    indexed: Cell<u32>,
    /// This puts the next field in the same place whatever the size of an address.
    gap: [u8; 4],
    /// The address of a byte for each of the first `indexed` characters, which is that character if it is
    /// ASCII and otherwise is 128 or more. They are the string itself if all of it is ASCII, or else `index`.
    narrow: Cell<*const u8>,
    pub(super) string: String,
    index: RefCell<Index>,
}

/// What has been found out about a string that is not all ASCII. Appending keeps it true.
#[derive(Default)]
struct Index {
    /// The first byte of each character, as far as `end`.
    bytes: Vec<u8>,
    end: usize,
    /// For each of those characters that is not ASCII, its position and the offset of its end.
    wide: Vec<(u32, u32)>,
}

/// Most strings are brief, so a few of their buffers are kept to save on allocating.
const MAX_SPARE_BUFFERS: usize = 64;
const MAX_SPARE_BYTES: usize = 1 << 10;
const FIRST_CAPACITY: usize = 24;

thread_local! {
    #[expect(clippy::vec_box, reason = "a buffer is known by its address")]
    static SPARE_BUFFERS: RefCell<Vec<Box<Buffer>>> = const { RefCell::new(Vec::new()) };
}

impl Buffer {
    pub const SHARERS_OFFSET: usize = offset_of!(Buffer, sharers);
    pub const CHARACTERS_OFFSET: usize = offset_of!(Buffer, characters);
    pub const NARROW_OFFSET: usize = offset_of!(Buffer, narrow);
    pub const INDEXED_OFFSET: usize = offset_of!(Buffer, indexed);

    #[inline(always)]
    pub(super) fn empty() -> Box<Buffer> {
        SPARE_BUFFERS.with_borrow_mut(Vec::pop).unwrap_or_else(|| {
            Box::new(Buffer {
                sharers: Cell::new(1),
                characters: 0,
                narrow: Cell::new(std::ptr::null()),
                indexed: Cell::new(0),
                gap: [0; 4],
                string: String::with_capacity(FIRST_CAPACITY),
                index: RefCell::default(),
            })
        })
    }

    #[inline(always)]
    pub(super) fn is_worth_keeping(&self) -> bool {
        self.string.capacity() <= MAX_SPARE_BYTES
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        let index = self.index.get_mut();
        index.bytes.clear();
        index.wide.clear();
        index.end = 0;
        self.string.clear();
        self.characters = 0;
    }

    /// Takes one that nothing holds any longer.
    #[inline]
    pub(super) fn retire(mut self: Box<Self>) {
        if !self.is_worth_keeping() {
            return;
        }
        self.clear();
        self.sharers.set(1);
        // A string can outlast the spare buffers as its thread ends, and is then simply freed.
        let _ = SPARE_BUFFERS.try_with(|spare| {
            let mut spare = spare.borrow_mut();
            if spare.len() < MAX_SPARE_BUFFERS {
                spare.push(self);
            }
        });
    }

    /// Call [`Buffer::finish`] after the last.
    #[inline(always)]
    pub(super) fn push(&mut self, piece: Piece) {
        let before = self.string.len();
        piece.write(&mut self.string);
        self.characters += match piece {
            Piece::Text(text) => text.character_count(),
            _ => self.string.len() - before,
        } as u32;
    }

    #[inline(always)]
    pub(super) fn finish(&mut self) {
        let is_ascii = self.characters as usize == self.string.len();
        let narrow = if is_ascii { self.string.as_bytes() } else { &self.index.get_mut().bytes };
        self.narrow.set(narrow.as_ptr());
        self.indexed.set(narrow.len() as u32);
    }

    /// For a string that is not all ASCII, the first byte of each character.
    #[inline]
    pub(super) fn first_bytes(&self) -> Ref<'_, [u8]> {
        if self.indexed.get() < self.characters {
            self.index_the_rest();
        }
        Ref::map(self.index.borrow(), |index| &index.bytes[..])
    }

    fn index_the_rest(&self) {
        let index = &mut *self.index.borrow_mut();
        while let rest @ [_, ..] = &self.string.as_bytes()[index.end..] {
            let chunks =
                rest.as_chunks::<8>().0.iter().take_while(|chunk| chunk.is_ascii()).count();
            let plain =
                8 * chunks + rest[8 * chunks..].iter().take_while(|byte| byte.is_ascii()).count();
            index.bytes.extend_from_slice(&rest[..plain]);
            index.end += plain;
            if let Some(first) = rest.get(plain) {
                index.end += first.leading_ones() as usize;
                index.wide.push((index.bytes.len() as u32, index.end as u32));
                index.bytes.push(*first);
            }
        }
        self.narrow.set(index.bytes.as_ptr());
        self.indexed.set(self.characters);
    }

    /// The offset of a character in a string that is not all ASCII.
    pub(super) fn seek(&self, position: usize) -> usize {
        if (self.indexed.get() as usize) < position {
            self.index_the_rest();
        }
        let wide = &self.index.borrow().wide;
        let earlier = &wide[..wide.partition_point(|(at, _)| (*at as usize) < position)];
        earlier.last().map_or(position, |(at, end)| *end as usize + position - *at as usize - 1)
    }
}

/// Appends a short string with one store, whatever its length.
#[inline(always)]
pub(super) fn append_word(buffer: &mut String, short: u64) {
    buffer.reserve(size_of::<u64>());
    // SAFETY: the length grows by just the bytes of the word's text, which is UTF-8 and has been written.
    unsafe {
        let bytes = buffer.as_mut_vec();
        bytes.spare_capacity_mut()[..size_of::<u64>()]
            .write_copy_of_slice(&(short >> word::TEXT_SHIFT).to_le_bytes());
        bytes.set_len(bytes.len() + word::byte_count(short));
    }
}

/// Most pieces are a few bytes. A copy whose length has known bounds is a few moves, not a call.
#[inline(always)]
pub(super) fn append(buffer: &mut String, text: &str) {
    #[inline(always)]
    fn copy_ends<const N: usize>(target: &mut [MaybeUninit<u8>], bytes: &[u8]) {
        let last = bytes.len() - N;
        target[..N].write_copy_of_slice(&bytes[..N]);
        target[last..last + N].write_copy_of_slice(&bytes[last..last + N]);
    }
    buffer.reserve(text.len());
    // SAFETY: each arm writes all of `text`, which is UTF-8, just after the string's own bytes.
    unsafe {
        let bytes = buffer.as_mut_vec();
        let target = &mut bytes.spare_capacity_mut()[..text.len()];
        match text.len() {
            0 => {}
            1 => copy_ends::<1>(target, text.as_bytes()),
            2..4 => copy_ends::<2>(target, text.as_bytes()),
            4..8 => copy_ends::<4>(target, text.as_bytes()),
            8..=16 => copy_ends::<8>(target, text.as_bytes()),
            _ => _ = target.write_copy_of_slice(text.as_bytes()),
        }
        bytes.set_len(bytes.len() + text.len());
    }
}
