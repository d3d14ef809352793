//! Strings, which behave as values. A short one lies in its [`word`], and a longer one in a [`Buffer`] that
//! is shared until one of the sharers is written.

mod buffer;
pub mod word;

use std::cmp::Ordering;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

pub use buffer::Buffer;
use buffer::{append, append_word};
use word::LONG_BIT;

use crate::limits::MAX_STRING_BYTES;
use crate::number;

/// A string is one word, and is empty when that is zero, so that zeroed memory holds valid strings.
#[derive(Default)]
#[repr(transparent)]
pub struct Text(u64, PhantomData<*const Buffer>);

/// One operand of a chain of `+`.
#[derive(Clone, Copy)]
pub enum Piece<'a> {
    Int(i32),
    Double(f64),
    /// A double in a template.
    InFull(f64),
    Text(&'a Text),
}

/// The string would have passed [`MAX_STRING_BYTES`].
#[derive(Debug, PartialEq)]
pub struct TooLong;

impl Piece<'_> {
    #[inline(always)]
    pub fn write(self, buffer: &mut String) {
        match self {
            Piece::Int(value) => match word::digits(value) {
                Some(short) => append_word(buffer, short),
                None => append(buffer, itoa::Buffer::new().format(value)),
            },
            Piece::Double(value) => number::write_double(value, buffer),
            Piece::InFull(value) => number::write_in_full(value, buffer),
            Piece::Text(text) => match text.as_word() {
                Some(short) => append_word(buffer, short),
                None => append(buffer, text),
            },
        }
    }

    /// Its word, unless it would take work to find that it is short.
    #[inline(always)]
    fn word(self) -> Option<u64> {
        match self {
            Piece::Int(value) => word::digits(value),
            Piece::Text(text) => Some(text.0),
            _ => None,
        }
    }
}

impl Text {
    #[inline(always)]
    fn short(word: u64) -> Text {
        Text(word, PhantomData)
    }

    /// What generated code writes for it, unless it needs a buffer.
    #[inline(always)]
    pub fn as_word(&self) -> Option<u64> {
        self.buffer().is_none().then_some(self.0)
    }

    /// Whether the two share a buffer, or are short and equal.
    #[inline(always)]
    pub fn is(&self, other: &Text) -> bool {
        self.0 == other.0
    }

    #[inline(always)]
    fn address(&self) -> Option<*mut Buffer> {
        (self.0 & LONG_BIT != 0)
            .then(|| std::ptr::with_exposed_provenance_mut((self.0 - LONG_BIT) as usize))
    }

    #[inline(always)]
    fn buffer(&self) -> Option<&Buffer> {
        // SAFETY: a buffer lasts as long as it has a sharer, and is written only through its only one.
        self.address().map(|address| unsafe { &*address })
    }

    /// A buffer with this text that nothing else holds.
    #[inline(always)]
    fn into_buffer(self) -> Box<Buffer> {
        if let Some(address) =
            self.address().filter(|_| self.buffer().is_some_and(|own| own.sharers.get() == 1))
        {
            std::mem::forget(self);
            // SAFETY: the address came from a box, and its only sharer has just let go of it.
            return unsafe { Box::from_raw(address) };
        }
        let mut buffer = Buffer::empty();
        buffer.push(Piece::Text(&self));
        buffer
    }

    #[inline(always)]
    fn from_buffer(mut buffer: Box<Buffer>) -> Text {
        if buffer.string.len() <= word::MAX_BYTES {
            let short = word::pack(buffer.string.as_bytes());
            buffer.retire();
            return Text::short(short);
        }
        buffer.finish();
        Text(Box::into_raw(buffer).expose_provenance() as u64 + LONG_BIT, PhantomData)
    }

    /// Appends the pieces, up to the first one that would make the string too long.
    #[inline(always)]
    pub fn extend<'a>(&mut self, pieces: impl Iterator<Item = Piece<'a>>) -> Result<(), TooLong> {
        let mut pieces = pieces.peekable();
        while self.0 & LONG_BIT == 0
            && let Some(short) = pieces.peek().and_then(|next| word::joined(self.0, next.word()?))
        {
            self.0 = short;
            pieces.next();
        }
        if pieces.peek().is_none() {
            return Ok(());
        }
        let mut buffer = std::mem::take(self).into_buffer();
        let outcome = pieces.try_for_each(|piece| buffer.push_within_limit(piece));
        self.0 = std::mem::ManuallyDrop::new(Text::from_buffer(buffer)).0;
        outcome
    }

    /// Appends a short piece if this has a buffer to itself with room for that, and returns whether it has.
    #[inline(always)]
    pub fn append_in_place(&mut self, piece: &Text) -> bool {
        let has_room = |buffer: &Buffer| {
            let end = buffer.string.len() + size_of::<u64>();
            buffer.sharers.get() == 1 && end <= buffer.string.capacity() && end <= MAX_STRING_BYTES
        };
        let fits = piece.as_word().is_some() && self.buffer().is_some_and(has_room);
        if let Some(address) = self.address().filter(|_| fits) {
            // SAFETY: this is its only sharer, and is borrowed exclusively.
            let buffer = unsafe { &mut *address };
            buffer.push(Piece::Text(piece));
            buffer.finish();
        }
        fits
    }

    /// Becomes the pieces, in its own buffer if nothing else holds that.
    #[inline(always)]
    pub fn rewrite<'a>(
        &mut self,
        mut pieces: impl Iterator<Item = Piece<'a>>,
    ) -> Result<(), TooLong> {
        if self.buffer().is_none_or(|buffer| buffer.sharers.get() > 1 || !buffer.is_worth_keeping())
        {
            *self = Text::default();
            return self.extend(pieces);
        }
        let mut buffer = std::mem::take(self).into_buffer();
        buffer.clear();
        let outcome = pieces.try_for_each(|piece| buffer.push_within_limit(piece));
        self.0 = std::mem::ManuallyDrop::new(Text::from_buffer(buffer)).0;
        outcome
    }

    /// Byte by byte.
    #[inline]
    pub fn compare(&self, other: &Text) -> Ordering {
        match (self.0 | other.0) & LONG_BIT {
            // With its first byte highest and its counts lowest, a word is in the order of its text.
            0 => {
                let key = |short: u64| {
                    (short >> word::TEXT_SHIFT).swap_bytes() | word::byte_count(short) as u64
                };
                key(self.0).cmp(&key(other.0))
            }
            _ => self.as_bytes().cmp(other.as_bytes()),
        }
    }

    /// It may differ from one build to the next.
    #[inline]
    pub fn hash(&self) -> u32 {
        const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;
        // The compiler may work a hash out for another kind of machine, so it is the same on all.
        let mixed = |word: u64| (word ^ word >> 29).wrapping_mul(MULTIPLIER);
        let Some(buffer) = self.buffer() else { return (mixed(self.0) >> 32) as u32 };
        let bytes = buffer.string.as_bytes();
        let words = bytes.as_chunks().0.iter().chain(bytes.last_chunk());
        (words.fold(bytes.len() as u64, |hash, word| {
            mixed(hash.rotate_left(26) ^ u64::from_le_bytes(*word))
        }) >> 32) as u32
    }

    #[inline(always)]
    pub fn character_count(&self) -> usize {
        self.buffer().map_or(word::character_count(self.0), |buffer| buffer.characters as usize)
    }

    #[inline(always)]
    fn is_one_byte_each(&self) -> bool {
        self.character_count() == self.len()
    }

    /// Where the character at a position starts. The position is at most their count.
    #[inline(always)]
    fn offset_of(&self, position: usize) -> usize {
        match self.buffer() {
            _ if self.is_one_byte_each() => position,
            Some(buffer) => buffer.seek(position),
            None => self.char_indices().nth(position).map_or(self.len(), |(offset, _)| offset),
        }
    }

    #[inline]
    pub fn character_at(&self, position: i32) -> Option<char> {
        let position = usize::try_from(position).ok().filter(|at| *at < self.character_count())?;
        self[self.offset_of(position)..].chars().next()
    }

    /// A position outside the string is its nearer end.
    #[inline(always)]
    pub fn slice(&self, start: i32, end: i32) -> Text {
        let count = self.character_count();
        let end = (end.max(0) as usize).min(count);
        let start = (start.max(0) as usize).min(end);
        match self.buffer() {
            None if self.0 & word::NOT_ASCII_BIT == 0 => {
                return Text::short(word::part(self.0, start, end - start));
            }
            _ if end - start == count => return self.clone(),
            Some(buffer) if end - start <= word::MAX_BYTES => {
                let short = match self.is_one_byte_each() {
                    true => word::ascii_prefix(&buffer.string.as_bytes()[start..], end - start),
                    false => word::ascii_prefix(&buffer.first_bytes()[start..], end - start),
                };
                if let Some(short) = short {
                    return Text::short(short);
                }
            }
            _ => {}
        }
        Text::counted(&self[self.offset_of(start)..self.offset_of(end)], || end - start)
    }

    #[inline(always)]
    fn counted(text: &str, characters: impl FnOnce() -> usize) -> Text {
        if text.len() <= word::MAX_BYTES {
            return Text::short(word::pack(text.as_bytes()));
        }
        let mut buffer = Buffer::empty();
        append(&mut buffer.string, text);
        buffer.characters = characters() as u32;
        Text::from_buffer(buffer)
    }

    /// The position of the first `part` from `start` on.
    #[inline(always)]
    pub fn find_from(&self, part: &Text, start: i32) -> Option<usize> {
        let Some((byte, skipped)) = word::only_byte(part.0).zip(usize::try_from(start).ok()) else {
            return self.search(part, start);
        };
        let rest = self.character_count().saturating_sub(skipped);
        let offset = match (self.buffer(), rest) {
            _ if !self.is_one_byte_each() => return self.search(part, start),
            (_, 0) => 0,
            (None, _) => word::position(self.0 >> word::TEXT_SHIFT >> (8 * skipped), byte),
            (Some(buffer), 8..=16) => {
                word::position_among_few(&buffer.string.as_bytes()[skipped..], byte)
            }
            (Some(buffer), _) => {
                memchr::memchr(byte, &buffer.string.as_bytes()[skipped..]).unwrap_or(rest)
            }
        };
        (offset < rest).then_some(skipped + offset)
    }

    #[inline(never)]
    fn search(&self, part: &Text, start: i32) -> Option<usize> {
        let count = self.character_count();
        let start = Some(start.max(0) as usize).filter(|start| *start <= count)?;
        if self.0 & (LONG_BIT | word::NOT_ASCII_BIT) == 0 {
            let length = part.character_count();
            return (start..=count.checked_sub(length)?)
                .find(|at| word::part(self.0, *at, length) == part.0);
        }
        let rest = &self[self.offset_of(start)..];
        let offset = match part.as_bytes() {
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
        let mut buffer = self.clone().into_buffer();
        match is_upper {
            true => buffer.string.make_ascii_uppercase(),
            false => buffer.string.make_ascii_lowercase(),
        }
        Text::from_buffer(buffer)
    }
}

impl Buffer {
    #[inline(always)]
    fn push_within_limit(&mut self, piece: Piece) -> Result<(), TooLong> {
        let (length, characters) = (self.string.len(), self.characters);
        if matches!(piece, Piece::Text(text) if length + text.len() > MAX_STRING_BYTES) {
            return Err(TooLong);
        }
        self.push(piece);
        if self.string.len() > MAX_STRING_BYTES {
            self.string.truncate(length);
            self.characters = characters;
            return Err(TooLong);
        }
        Ok(())
    }
}

impl Clone for Text {
    #[inline(always)]
    fn clone(&self) -> Text {
        // The count cannot overflow, since the limits allow far fewer places that hold a string.
        self.buffer().inspect(|buffer| buffer.sharers.update(|sharers| sharers + 1));
        Text(self.0, PhantomData)
    }
}

impl Drop for Text {
    #[inline(always)]
    fn drop(&mut self) {
        match self.buffer().map(|buffer| &buffer.sharers) {
            Some(sharers) if sharers.get() > 1 => sharers.update(|sharers| sharers - 1),
            // SAFETY: the address came from a box, and this is its only sharer.
            Some(_) => unsafe { Box::from_raw(self.address().expect("it has a buffer")) }.retire(),
            None => {}
        }
    }
}

impl Deref for Text {
    type Target = str;

    #[inline(always)]
    fn deref(&self) -> &str {
        match self.buffer() {
            Some(buffer) => &buffer.string,
            // SAFETY: the word's later bytes are that much UTF-8.
            None => unsafe {
                let start = std::ptr::from_ref(&self.0).cast::<u8>().add(1);
                str::from_utf8_unchecked(std::slice::from_raw_parts(
                    start,
                    word::byte_count(self.0),
                ))
            },
        }
    }
}

impl From<&str> for Text {
    #[inline]
    fn from(text: &str) -> Text {
        Text::counted(text, || text.chars().count())
    }
}

impl From<String> for Text {
    #[inline]
    fn from(string: String) -> Text {
        string.as_str().into()
    }
}

impl PartialEq for Text {
    #[inline]
    fn eq(&self, other: &Text) -> bool {
        self.is(other) || self.0 & other.0 & LONG_BIT != 0 && **self == **other
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        (**self).fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writing_a_copy_leaves_the_original() {
        for start in ["hp ", "hit points "] {
            let original = Text::from(start);
            let mut copy = original.clone();
            copy.extend([Piece::Int(-3), Piece::Text(&"/".into()), Piece::Double(0.5)].into_iter())
                .unwrap();
            assert_eq!((&*original, &*copy), (start, &*format!("{start}-3/0.5")));
        }
    }

    #[test]
    fn agrees_with_plain_strings_however_it_is_made_and_asked() {
        let mut random = fastrand::Rng::with_seed(6);
        let mut text = Text::default();
        let mut plain = String::new();
        for round in 0..20_000 {
            let piece = ["a", "bc", "a", "\0", "bc", "é", "♥😀"]
                [random.usize(..if round < 10_000 { 5 } else { 7 })];
            if !text.append_in_place(&piece.into()) {
                text.extend([Piece::Text(&piece.into())].into_iter()).unwrap();
            }
            plain += piece;
            let count = plain.chars().count();
            let [start, end] = [(); 2].map(|()| random.i32(-2..count as i32 + 3));
            let expected: String =
                plain.chars().take(end.max(0) as usize).skip(start.max(0) as usize).collect();
            let part = text.slice(start, end);
            assert_eq!((&*text, text.character_count()), (&*plain, count));
            assert_eq!(
                (&part, part.character_count()),
                (&expected.as_str().into(), expected.chars().count())
            );
            assert_eq!(text.character_at(end), plain.chars().nth(end as usize));
            let letter = ['a', 'c', '\0'][random.usize(..3)];
            assert_eq!(
                text.find_from(&letter.to_string().into(), start),
                (start.max(0) as usize..count).find(|at| plain.chars().nth(*at) == Some(letter))
            );
            assert_eq!(text.compare(&part), plain.cmp(&expected));
            assert_eq!(
                text.find_from(&part, 0),
                plain.find(&expected).map(|at| plain[..at].chars().count())
            );
            if random.u8(..12) == 0 {
                (text, plain) = (part, expected);
            }
        }
    }

    #[test]
    fn a_string_grows_to_the_limit_and_no_further() {
        let mut text = Text::from("x".repeat(MAX_STRING_BYTES - 1).as_str());
        assert_eq!(text.extend([Piece::Int(10)].into_iter()), Err(TooLong));
        assert_eq!(text.extend([Piece::Int(1)].into_iter()), Ok(()));
        assert_eq!(text.extend([Piece::Text(&"y".into())].into_iter()), Err(TooLong));
        assert_eq!(text.len(), MAX_STRING_BYTES);
    }
}
