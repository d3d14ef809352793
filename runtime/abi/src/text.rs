//! Strings, which behave as values and are shared until one of the sharers is written.

use std::cell::{Cell, RefCell};
use std::cmp::Ordering;
use std::mem::MaybeUninit;
use std::ops::Deref;
use std::rc::Rc;

use crate::limits::MAX_STRING_BYTES;
use crate::number;

/// A string is one pointer, and is empty when that word is zero, so that zeroed memory holds valid
/// strings.
#[derive(Clone, Debug, Default)]
#[repr(transparent)]
pub struct Text(Option<Rc<Buffer>>);

/// Scripts count in characters. What the last count found is kept, so that a loop over a string's
/// characters is linear.
#[derive(Clone, Debug, Default)]
struct Buffer {
    string: String,
    /// The characters in, and the bytes of, the part that has been counted. Appending keeps it true.
    counted: Cell<(u32, u32)>,
    /// The position of a character, and its offset.
    bookmark: Cell<(u32, u32)>,
}

/// Most strings are short and brief, so a few of their buffers are kept to save on allocating.
const MAX_SPARE_BUFFERS: usize = 64;
const MAX_SPARE_BYTES: usize = 128;

thread_local! {
    static SPARE_BUFFERS: RefCell<Vec<Rc<Buffer>>> = const { RefCell::new(Vec::new()) };
}

impl Buffer {
    #[inline]
    fn empty() -> Rc<Buffer> {
        SPARE_BUFFERS.with_borrow_mut(Vec::pop).unwrap_or_default()
    }

    #[inline]
    fn count_the_rest(&self) {
        let (characters, bytes) = self.counted.get();
        let rest = &self.string[bytes as usize..];
        let more = if rest.is_ascii() { rest.len() } else { rest.chars().count() };
        self.counted.set((characters + more as u32, self.string.len() as u32));
    }

    /// The offset of a character, found from the bookmark.
    fn seek(&self, position: usize) -> usize {
        let marked = self.bookmark.get().0 as usize;
        let start = self.bookmark.get().1 as usize;
        let (before, after) = self.string.split_at(start);
        let offset = match position.checked_sub(marked) {
            Some(ahead) => start + after.chars().take(ahead).map(char::len_utf8).sum::<usize>(),
            None => {
                start
                    - before
                        .chars()
                        .rev()
                        .take(marked - position)
                        .map(char::len_utf8)
                        .sum::<usize>()
            }
        };
        self.bookmark.set((position as u32, offset as u32));
        offset
    }

    #[inline]
    fn clear(&mut self) {
        self.string.clear();
        (self.counted, self.bookmark) = Default::default();
    }
}

/// `Rc::make_mut`, without a call in the usual case.
#[inline(always)]
fn unshared(buffer: &mut Rc<Buffer>) -> &mut Buffer {
    if Rc::get_mut(buffer).is_none() {
        Rc::make_mut(buffer);
    }
    Rc::get_mut(buffer).expect("it has just been made unique")
}

impl Drop for Text {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(buffer) = self
            .0
            .as_mut()
            .and_then(Rc::get_mut)
            .filter(|buffer| buffer.string.capacity() <= MAX_SPARE_BYTES)
        {
            buffer.clear();
            SPARE_BUFFERS.with_borrow_mut(|spare| {
                if spare.len() < MAX_SPARE_BUFFERS {
                    spare.extend(self.0.take());
                }
            });
        }
    }
}

/// One operand of a chain of `+`.
#[derive(Clone, Copy)]
pub enum Piece<'a> {
    Int(i32),
    Double(f64),
    /// A double in a template.
    InFull(f64),
    Text(&'a str),
}

/// The string would have passed [`MAX_STRING_BYTES`].
#[derive(Debug, PartialEq)]
pub struct TooLong;

impl Piece<'_> {
    #[inline(always)]
    pub fn write(self, buffer: &mut String) {
        match self {
            Piece::Int(value) => append(buffer, itoa::Buffer::new().format(value)),
            Piece::Double(value) => number::write_double(value, buffer),
            Piece::InFull(value) => number::write_in_full(value, buffer),
            Piece::Text(text) => append(buffer, text),
        }
    }
}

/// Most pieces are a few bytes. A copy whose length has known bounds is a few moves, not a call.
#[inline(always)]
fn append(buffer: &mut String, text: &str) {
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

impl Text {
    /// Empties the string, and keeps its buffer for the next text unless that is shared.
    #[inline]
    pub fn clear(&mut self) {
        match self.0.as_mut().and_then(Rc::get_mut) {
            Some(buffer) => buffer.clear(),
            None => self.0 = None,
        }
    }

    /// Appends the pieces, up to the first one that would make the string too long.
    #[inline(always)]
    pub fn extend<'a>(&mut self, pieces: impl Iterator<Item = Piece<'a>>) -> Result<(), TooLong> {
        let buffer = &mut unshared(self.0.get_or_insert_with(Buffer::empty)).string;
        for piece in pieces {
            let length = buffer.len();
            if matches!(piece, Piece::Text(text) if length + text.len() > MAX_STRING_BYTES) {
                return Err(TooLong);
            }
            piece.write(buffer);
            if buffer.len() > MAX_STRING_BYTES {
                buffer.truncate(length);
                return Err(TooLong);
            }
        }
        Ok(())
    }

    /// Byte by byte. Most strings differ early, where a call of `memcmp` would cost more than it saves.
    #[inline]
    pub fn compare(&self, other: &Text) -> Ordering {
        let (own, other) = (self.as_bytes(), other.as_bytes());
        let word = |bytes: &[u8]| bytes.first_chunk().map(|word| u64::from_be_bytes(*word));
        match word(own)
            .zip(word(other))
            .map_or(own.first().cmp(&other.first()), |(own, other)| own.cmp(&other))
        {
            Ordering::Equal if !own.is_empty() => own.cmp(other),
            order => order,
        }
    }

    #[inline]
    pub fn character_count(&self) -> usize {
        let Some(buffer) = &self.0 else { return 0 };
        if (buffer.counted.get().1 as usize) < buffer.string.len() {
            buffer.count_the_rest();
        }
        buffer.counted.get().0 as usize
    }

    /// Where the character at a position starts. A position outside the string is its nearer end.
    #[inline(always)]
    fn offset_of(&self, position: i32) -> usize {
        let count = self.character_count();
        let position = (position.max(0) as usize).min(count);
        match &self.0 {
            Some(buffer) if count < buffer.string.len() => buffer.seek(position),
            _ => position,
        }
    }

    #[inline]
    pub fn character_at(&self, position: i32) -> Option<char> {
        if self.is_one_byte_each() {
            return self.as_bytes().get(position as usize).copied().map(char::from);
        }
        self[self.offset_of(position)..].chars().next().filter(|_| position >= 0)
    }

    #[inline(always)]
    pub fn slice(&self, start: i32, end: i32) -> Text {
        let part = match &self[self.offset_of(start)..self.offset_of(end.max(start))] {
            whole if whole.len() == self.len() => return self.clone(),
            part => Text::from(part),
        };
        if let Some(buffer) = part.0.as_ref().filter(|_| self.is_one_byte_each()) {
            buffer.counted.set((part.len() as u32, part.len() as u32));
        }
        part
    }

    #[inline]
    fn is_one_byte_each(&self) -> bool {
        self.character_count() == self.len()
    }

    /// The position of the first `part` from `start` on.
    #[inline]
    pub fn find_from(&self, part: &str, start: i32) -> Option<usize> {
        let start = start.max(0) as usize;
        let count = self.character_count();
        let rest = &self[self.offset_of(start as i32)..];
        let offset = match part.as_bytes() {
            _ if start > count => return None,
            [only] => memchr::memchr(*only, rest.as_bytes())?,
            // Setting up a fast search takes longer than a plain one through a short string.
            bytes @ [first, ..] if rest.len() <= 64 => rest
                .as_bytes()
                .windows(bytes.len())
                .position(|window| window[0] == *first && window.iter().eq(bytes))?,
            bytes => memchr::memmem::find(rest.as_bytes(), bytes)?,
        };
        Some(start + if count == self.len() { offset } else { rest[..offset].chars().count() })
    }

    #[inline]
    pub fn with_case(&self, is_upper: bool) -> Text {
        if !self.is_one_byte_each() {
            return if is_upper { self.to_uppercase() } else { self.to_lowercase() }.into();
        }
        let mut copy = Text::from(&**self);
        match copy.0.as_mut().map(unshared) {
            Some(buffer) if is_upper => buffer.string.make_ascii_uppercase(),
            Some(buffer) => buffer.string.make_ascii_lowercase(),
            None => {}
        }
        copy
    }
}

impl Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.0.as_ref().map_or("", |buffer| &buffer.string)
    }
}

impl From<&str> for Text {
    #[inline(always)]
    fn from(text: &str) -> Text {
        // Generated code clears an element by copying `""` there, which must leave it zero.
        if text.is_empty() {
            return Text::default();
        }
        let mut buffer = Buffer::empty();
        append(&mut unshared(&mut buffer).string, text);
        Text(Some(buffer))
    }
}

impl From<String> for Text {
    #[inline]
    fn from(string: String) -> Text {
        Text((!string.is_empty()).then(|| Rc::new(Buffer { string, ..Buffer::default() })))
    }
}

impl PartialEq for Text {
    #[inline]
    fn eq(&self, other: &Text) -> bool {
        **self == **other
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writing_a_copy_leaves_the_original() {
        let original = Text::from("hp ");
        let mut copy = original.clone();
        copy.extend([Piece::Int(-3), Piece::Text("/"), Piece::Double(0.5)].into_iter()).unwrap();
        assert_eq!((&*original, &*copy), ("hp ", "hp -3/0.5"));
        original.clone().clear();
        assert_eq!(&*original, "hp ");
    }

    #[test]
    fn positions_count_characters_in_any_order_of_asking() {
        let mut random = fastrand::Rng::with_seed(6);
        let mut text = Text::default();
        for _ in 0..3000 {
            match random.u8(..40) {
                0 => text.clear(),
                _ => text
                    .extend([Piece::Text(["a", "bc", "é", "♥😀"][random.usize(..4)])].into_iter())
                    .unwrap(),
            }
            let (start, end) = (random.i32(-3..50), random.i32(-3..50));
            let expected: String =
                text.chars().take(end.max(0) as usize).skip(start.max(0) as usize).collect();
            assert_eq!(
                (&*text.slice(start, end), text.character_count()),
                (&*expected, text.chars().count())
            );
        }
    }

    #[test]
    fn a_string_grows_to_the_limit_and_no_further() {
        let mut text = Text::from("x".repeat(MAX_STRING_BYTES - 1).as_str());
        assert_eq!(text.extend([Piece::Int(10)].into_iter()), Err(TooLong));
        assert_eq!(text.extend([Piece::Int(1)].into_iter()), Ok(()));
        assert_eq!(text.extend([Piece::Text("y")].into_iter()), Err(TooLong));
        assert_eq!(text.len(), MAX_STRING_BYTES);
    }
}
