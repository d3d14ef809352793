//! A file as the formatter sees it: its tokens and its comments, as they were written.

use crate::source::{Sources, Span};
use crate::syntax::lexer::{self, Token};

#[derive(Clone, Copy, PartialEq)]
pub struct Word<'a> {
    /// `None` for a comment. A whole template is one string.
    pub token: Option<Token<'a>>,
    pub text: &'a str,
    /// How many lines have ended since the word before.
    pub breaks: usize,
}

impl Word<'_> {
    /// Whether nothing else can follow it on its line.
    pub fn ends_line(&self) -> bool {
        self.token.is_none() && self.text.starts_with("//")
    }
}

/// Returns the words of the first file, which has to be free of syntax errors.
pub fn words(sources: &Sources) -> Vec<Word<'_>> {
    let file = sources.files[0].span;
    let mut words = Vec::new();
    let mut done = file.start;
    let mut templates = Vec::new();
    for (mut start, mut token, end) in lexer::tokens(sources, 0).flatten() {
        match token {
            Token::TemplateStart => templates.push(start),
            Token::TemplateEnd => {
                start = templates.pop().unwrap_or(start);
                token = Token::String("")
            }
            _ => {}
        }
        if templates.is_empty() {
            let breaks = add_comments(sources.slice(Span { start: done, end: start }), &mut words);
            words.push(Word {
                token: Some(token),
                text: sources.slice(Span { start, end }),
                breaks,
            });
            done = end;
        }
    }
    add_comments(sources.slice(Span { start: done, ..file }), &mut words);
    words
}

/// Returns how many lines end after the last of them.
fn add_comments<'a>(mut gap: &'a str, words: &mut Vec<Word<'a>>) -> usize {
    loop {
        let (space, rest) = gap.split_at(gap.find('/').unwrap_or(gap.len()));
        let breaks = space.matches('\n').count();
        let length = match rest.get(..2) {
            None => return breaks,
            Some("//") => rest.find('\n').unwrap_or(rest.len()),
            Some(_) => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
        };
        words.push(Word { token: None, text: rest[..length].trim_end(), breaks });
        gap = &rest[length..];
    }
}
