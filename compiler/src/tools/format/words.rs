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
    /// 1 for any opening bracket, and -1 for a closing one.
    pub fn nesting(&self) -> isize {
        use Token::*;
        match self.token {
            Some(OpenParenthesis | OpenParameters | OpenBracket | OpenBrace) => 1,
            Some(CloseParenthesis | CloseBracket | CloseBrace) => -1,
            _ => 0,
        }
    }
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
    mark_type_parameters(&mut words);
    words
}

/// The `<` and `>` of a generic function are spaced as brackets are.
fn mark_type_parameters(words: &mut [Word]) {
    use Token::*;
    let mut before = [Semicolon; 2];
    let mut is_open = false;
    for token in words.iter_mut().filter_map(|word| word.token.as_mut()) {
        match (before, *token) {
            (
                [
                    Scalar(_) | Shape(_) | Object | Void | TypeName(_) | CloseBracket
                    | CloseParenthesis,
                    Name(_),
                ],
                Less,
            ) => (*token, is_open) = (OpenBracket, true),
            (_, Greater) if is_open => (*token, is_open) = (CloseBracket, false),
            _ => {}
        }
        before = [before[1], *token];
    }
}

/// How many words there are up to and with the brace that closes the first one.
pub fn through_braces(words: &[Word]) -> usize {
    let mut depth = 0;
    let is_last = |word: &Word| {
        depth += word.nesting();
        depth == 0 && word.token == Some(Token::CloseBrace)
    };
    words.iter().position(is_last).map_or(words.len(), |last| last + 1)
}

/// The length of `start { }` or `=> { }`, if the words begin with one.
pub fn block_at(words: &[Word]) -> Option<usize> {
    let is_lead = matches!(words[0].token, Some(Token::Start | Token::BlockArrow));
    let has_block =
        is_lead && words[1..].iter().find_map(|word| word.token) == Some(Token::OpenBrace);
    has_block.then(|| through_braces(words))
}

/// Whether the author has put all these on one line.
pub fn is_one_line(words: &[Word]) -> bool {
    words[1..].iter().all(|word| word.breaks == 0)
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
