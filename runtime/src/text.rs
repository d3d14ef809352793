//! Strings, which behave as values and are shared until one of the sharers is written.

use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::rc::Rc;

use crate::limits::MAX_STRING_BYTES;
use crate::number;

/// One word, and empty when that word is zero, so that zeroed memory holds valid strings.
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
    fn clear(&mut self) {
        self.string.clear();
        (self.counted, self.bookmark) = Default::default();
    }
}

impl Drop for Text {
    #[inline]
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
    Text(&'a str),
}

/// The string would have passed [`MAX_STRING_BYTES`].
#[derive(Debug, PartialEq)]
pub struct TooLong;

impl Piece<'_> {
    #[inline]
    pub fn write(self, buffer: &mut String) {
        match self {
            Piece::Int(value) => buffer.push_str(itoa::Buffer::new().format(value)),
            Piece::Double(value) => number::write_double(value, buffer),
            Piece::Text(text) => buffer.push_str(text),
        }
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
    #[inline]
    pub fn extend<'a>(&mut self, pieces: impl Iterator<Item = Piece<'a>>) -> Result<(), TooLong> {
        let buffer = &mut Rc::make_mut(self.0.get_or_insert_with(Buffer::empty)).string;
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

    #[inline]
    pub fn character_count(&self) -> usize {
        let Some(buffer) = &self.0 else { return 0 };
        let (mut characters, bytes) = buffer.counted.get();
        if (bytes as usize) < self.len() {
            characters += self[bytes as usize..].chars().count() as u32;
            buffer.counted.set((characters, self.len() as u32));
        }
        characters as usize
    }

    /// Where the character at a position starts. A position outside the string is its nearer end.
    #[inline]
    pub fn offset_of(&self, position: i32) -> usize {
        let count = self.character_count();
        let position = (position.max(0) as usize).min(count);
        let Some(buffer) = self.0.as_ref().filter(|_| count < self.len()) else { return position };
        let (marked, start) = (buffer.bookmark.get().0 as usize, buffer.bookmark.get().1 as usize);
        let offset = match position.checked_sub(marked) {
            Some(ahead) => {
                start + self[start..].chars().take(ahead).map(char::len_utf8).sum::<usize>()
            }
            None => {
                start
                    - self[..start]
                        .chars()
                        .rev()
                        .take(marked - position)
                        .map(char::len_utf8)
                        .sum::<usize>()
            }
        };
        buffer.bookmark.set((position as u32, offset as u32));
        offset
    }

    pub fn slice(&self, start: i32, end: i32) -> &str {
        &self[self.offset_of(start)..self.offset_of(end.max(start))]
    }

    /// The position of the first `part` from `start` on.
    pub fn find_from(&self, part: &str, start: i32) -> Option<usize> {
        let start =
            usize::try_from(start.max(0)).ok().filter(|start| *start <= self.character_count())?;
        let rest = &self[self.offset_of(start as i32)..];
        Some(start + rest[..rest.find(part)?].chars().count())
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
    fn from(text: &str) -> Text {
        let mut buffer = Buffer::empty();
        Rc::make_mut(&mut buffer).string.push_str(text);
        Text(Some(buffer))
    }
}

impl From<String> for Text {
    fn from(string: String) -> Text {
        Text((!string.is_empty()).then(|| Rc::new(Buffer { string, ..Buffer::default() })))
    }
}

impl PartialEq for Text {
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
        let (mut random, mut text) = (fastrand::Rng::with_seed(6), Text::default());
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
                (text.slice(start, end), text.character_count()),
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
