//! Strings, which behave as values and are shared until one of the sharers is written.

use std::ops::Deref;
use std::rc::Rc;

use crate::limits::MAX_STRING_BYTES;
use crate::number;

/// One word, and empty when that word is zero, so that zeroed memory holds valid strings.
#[derive(Clone, Debug, Default)]
#[repr(transparent)]
pub struct Text(Option<Rc<String>>);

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
        let buffer = Rc::make_mut(self.0.get_or_insert_default());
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
}

impl Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.0.as_ref().map_or("", |buffer| buffer)
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Text {
        Text(Some(Rc::new(text.to_owned())))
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
    fn a_string_grows_to_the_limit_and_no_further() {
        let mut text = Text::from("x".repeat(MAX_STRING_BYTES - 1).as_str());
        assert_eq!(text.extend([Piece::Int(10)].into_iter()), Err(TooLong));
        assert_eq!(text.extend([Piece::Int(1)].into_iter()), Ok(()));
        assert_eq!(text.extend([Piece::Text("y")].into_iter()), Err(TooLong));
        assert_eq!(text.len(), MAX_STRING_BYTES);
    }
}
