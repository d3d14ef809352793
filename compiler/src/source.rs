//! The text of a program's files, and places in it.
//!
//! The files lie end to end in one string, so an offset alone says which file it is in.

use std::ops::Range;

/// A stretch of the sources, in bytes.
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

    /// The empty span just after this one.
    pub fn after(self) -> Span {
        Span { start: self.end, ..self }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

pub struct File {
    /// The path as the user would type it.
    pub name: String,
    pub span: Span,
    /// Whether some bytes could not be decoded, and stand in the text as U+FFFD.
    pub is_damaged: bool,
    /// Whether it is a file of data or text, and not a script.
    pub is_data: bool,
    lines_before: usize,
}

#[derive(Default)]
pub struct Sources {
    pub files: Vec<File>,
    text: String,
    line_starts: Vec<u32>,
    /// The bytes that do not begin a character, so that finding a column needs no scan of its line.
    inner_bytes: Vec<u32>,
}

impl Sources {
    /// Adds a file. Its bytes are read as UTF-8, unless a byte-order mark names another encoding.
    pub fn add(&mut self, name: String, bytes: &[u8]) {
        let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
        // Old Macs end a line with a carriage return alone.
        let text = if text.contains('\n') { text } else { text.replace('\r', "\n").into() };
        let span = Span::new(self.text.len(), self.text.len() + text.len());
        self.files.push(File {
            name,
            span,
            is_damaged,
            is_data: false,
            lines_before: self.line_starts.len(),
        });
        let after_line_feeds = text.match_indices('\n').map(|(offset, _)| offset + 1);
        let inner_bytes = (0..text.len()).filter(|offset| !text.is_char_boundary(*offset));
        let absolute = |offset: usize| span.start + offset as u32;
        self.line_starts.extend(std::iter::once(0).chain(after_line_feeds).map(absolute));
        self.inner_bytes.extend(inner_bytes.map(absolute));
        // The line feed keeps the end of this file apart from the start of the next.
        self.text.extend([&text, "\n"]);
    }

    /// The position in `files` of the one that holds this offset.
    pub fn file_index(&self, offset: u32) -> usize {
        self.files.partition_point(|file| file.span.start <= offset) - 1
    }

    pub fn file(&self, offset: u32) -> &File {
        &self.files[self.file_index(offset)]
    }

    /// The line that holds an offset, counted from 1 in each file.
    pub fn line(&self, offset: u32) -> u32 {
        (self.line_index(offset) + 1 - self.file(offset).lines_before) as u32
    }

    /// The column of an offset, counted in characters from 1.
    pub fn column(&self, offset: u32) -> u32 {
        let characters_before =
            |offset| offset - self.inner_bytes.partition_point(|byte| *byte < offset) as u32;
        characters_before(offset) - characters_before(self.line_starts[self.line_index(offset)]) + 1
    }

    /// The whole lines that a span touches.
    pub fn lines_around(&self, span: Span) -> Span {
        let next_line = self.line_starts.get(self.line_index(span.end) + 1);
        let end = self.file(span.start).span.end.min(next_line.copied().unwrap_or(u32::MAX));
        Span { start: self.line_starts[self.line_index(span.start)], end }
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    pub fn total_bytes(&self) -> usize {
        self.text.len() - self.files.len()
    }

    fn line_index(&self, offset: u32) -> usize {
        self.line_starts.partition_point(|start| *start <= offset) - 1
    }
}
