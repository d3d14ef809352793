//! A program's text, and places in it.

use std::ops::Range;

/// A stretch of the source, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Span {
        Span { start: start as u32, end: end as u32 }
    }

    /// From the start of this span to the end of a later one.
    pub fn to(self, later: Span) -> Span {
        Span { start: self.start, end: later.end }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

pub struct Source {
    /// The path as the user gave it.
    pub name: String,
    pub text: String,
    /// Whether some bytes could not be decoded, and stand in `text` as U+FFFD.
    pub is_damaged: bool,
    line_starts: Vec<u32>,
    /// The bytes that do not begin a character, so that finding a column needs no scan of its line.
    inner_bytes: Vec<u32>,
}

impl Source {
    /// The bytes are UTF-8, or what a byte-order mark says.
    pub fn new(name: String, bytes: &[u8]) -> Source {
        let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
        let after_line_feeds = text.match_indices('\n').map(|(offset, _)| offset as u32 + 1);
        let line_starts = std::iter::once(0).chain(after_line_feeds).collect();
        let inner_bytes =
            (0..text.len() as u32).filter(|offset| !text.is_char_boundary(*offset as usize));
        Source {
            name,
            is_damaged,
            line_starts,
            inner_bytes: inner_bytes.collect(),
            text: text.into_owned(),
        }
    }

    /// Counted from 1.
    pub fn line(&self, offset: u32) -> u32 {
        self.line_starts.partition_point(|start| *start <= offset) as u32
    }

    /// Counted in characters, from 1.
    pub fn column(&self, offset: u32) -> u32 {
        let characters_before =
            |offset| offset - self.inner_bytes.partition_point(|byte| *byte < offset) as u32;
        characters_before(offset)
            - characters_before(self.line_starts[self.line(offset) as usize - 1])
            + 1
    }

    /// The whole lines that a span touches.
    pub fn lines_around(&self, span: Span) -> Span {
        let start = self.line_starts[self.line(span.start) as usize - 1];
        let next_line = self.line_starts.get(self.line(span.end) as usize);
        Span { start, end: next_line.map_or(self.end().end, |start| *start) }
    }

    pub fn end(&self) -> Span {
        Span::new(self.text.len(), self.text.len())
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.text[span.range()]
    }
}
