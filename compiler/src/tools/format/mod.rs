//! `gplc fmt`. It works on tokens, so it can change nothing but the space between them.
//!
//! Of the author's layout it keeps the blank lines, the lines of comments, the rows of a table, and a
//! declaration that is on one line.

mod phrase;
mod words;

use crate::diagnostics::Diagnostic;
use crate::source::{Sources, Span};
use crate::syntax::{self, lexer::Token};
use words::Word;

const INDENT: usize = 4;
const WIDTH: usize = 120;
/// Deeper code goes no further in, or the text would grow with the square of its depth.
const MAX_INDENT: usize = 100;

/// The text for the one file of the sources, with that file's kind of line end.
pub fn format(sources: &Sources) -> Result<String, Box<Diagnostic>> {
    if let Some(error) = syntax::parse(sources).remove(0).errors.into_iter().next() {
        return Err(error.into());
    }
    let original = sources.slice(sources.files[0].span);
    if sources.files[0].is_damaged {
        let start = original.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        return Err(Diagnostic::error(
            Span::new(start, start),
            "this is not UTF-8, and would be lost",
        )
        .into());
    }
    let mut formatter = Formatter { words: &words::words(sources), lines: Vec::new() };
    formatter.body(0);
    let line_end = if original.split('\n').next().is_some_and(|first| first.ends_with('\r')) {
        "\r\n"
    } else {
        "\n"
    };
    let line =
        |line: Line| format!("{}{}{line_end}", " ".repeat(line.indent.min(MAX_INDENT)), line.text);
    Ok(formatter.lines.into_iter().map(line).collect())
}

#[derive(Default)]
struct Line {
    indent: usize,
    text: String,
    /// It ends in a comment, so no code can be added to it.
    is_closed: bool,
}

struct Formatter<'a> {
    /// The words that have not been laid out yet.
    words: &'a [Word<'a>],
    lines: Vec<Line>,
}

impl Formatter<'_> {
    /// The next token, looking past any comments.
    fn next(&self) -> Option<Token<'_>> {
        self.words.iter().find_map(|word| word.token)
    }

    /// The statements up to a closing brace, or in a switch up to the next case.
    fn body(&mut self, indent: usize) {
        let first_line = self.lines.len();
        let mut follows_label = false;
        loop {
            let is_case = self.is_at_case();
            self.comments(if is_case { indent.saturating_sub(INDENT) } else { indent }, first_line);
            if is_case || matches!(self.next(), None | Some(Token::CloseBrace)) {
                return;
            }
            self.blank_line(first_line);
            let start = self.lines.len();
            let is_simple = self.statement(indent);
            if follows_label && is_simple {
                self.join(start);
            }
            follows_label = self.lines.last().is_some_and(|last| last.text.ends_with(':'));
        }
    }

    fn is_at_case(&self) -> bool {
        matches!(self.next(), Some(Token::Case | Token::Default))
    }

    /// One, if the author has any, but not at the top of a block.
    fn blank_line(&mut self, first_line: usize) {
        if self.words.first().is_some_and(|word| word.breaks > 1) && self.lines.len() > first_line {
            self.lines.push(Line { is_closed: true, ..Line::default() });
        }
    }

    fn comments(&mut self, indent: usize, first_line: usize) {
        while let Some((comment @ Word { token: None, .. }, rest)) = self.words.split_first() {
            self.blank_line(first_line);
            match self.lines.last_mut().filter(|_| comment.breaks == 0) {
                Some(last) => {
                    last.text.extend([" ", comment.text]);
                    last.is_closed = true;
                }
                None => {
                    self.lines.push(Line { indent, text: comment.text.into(), is_closed: true })
                }
            }
            self.words = rest;
        }
    }

    /// Lays out one statement, and returns whether it is a simple one that has no body.
    fn statement(&mut self, indent: usize) -> bool {
        let first = self.words[0].token;
        match first {
            Some(Token::If | Token::For | Token::While | Token::Switch) => self.control(indent),
            Some(Token::OpenBrace) => self.block(indent, false),
            Some(Token::String(_)) => {
                self.phrase(self.with_semicolon(1), indent);
                return true;
            }
            Some(Token::Start) if let Some(length) = words::block_at(self.words) => {
                self.phrase(self.with_semicolon(length), indent);
                return true;
            }
            Some(Token::Enum) => {
                self.phrase(self.with_semicolon(words::through_braces(self.words)), indent)
            }
            _ => {
                let (length, has_body) = self.plain_length();
                self.phrase(length, indent);
                if !has_body {
                    return true;
                }
                self.declaration_body(indent, first != Some(Token::Scene));
                // A struct may end in a semicolon, as it does in C.
                if self.next() == Some(Token::Semicolon) {
                    self.comments(indent, usize::MAX);
                    self.semicolon(indent);
                }
            }
        }
        false
    }

    /// The length of a statement that needs no `;`, with the one that it may have all the same.
    fn with_semicolon(&self, length: usize) -> usize {
        let end =
            length + self.words[length..].iter().take_while(|word| word.token.is_none()).count();
        let has_semicolon =
            self.words.get(end).is_some_and(|word| word.token == Some(Token::Semicolon));
        if has_semicolon { end + 1 } else { length }
    }

    /// Up to and with a `;` or a label's `:`, or else up to a body.
    fn plain_length(&self) -> (usize, bool) {
        let mut questions = 0;
        let mut depth = 0;
        let mut is_in_value = false;
        let mut length = 0;
        for (position, word) in self.words.iter().enumerate() {
            match word.token.filter(|_| depth == 0) {
                Some(Token::Colon) if questions > 0 => questions -= 1,
                Some(Token::Semicolon | Token::Colon) => return (position + 1, false),
                Some(Token::OpenBrace) if !is_in_value => return (length, true),
                Some(Token::Question) => questions += 1,
                Some(
                    Token::Assign | Token::Update(_) | Token::Return | Token::Delay | Token::Case,
                ) => is_in_value = true,
                _ => {}
            }
            depth += word.nesting();
            length = if word.token.is_some() { position + 1 } else { length };
        }
        (self.words.len(), false)
    }

    fn semicolon(&mut self, indent: usize) {
        match self.lines.last_mut().filter(|last| !last.is_closed) {
            Some(last) => last.text.push(';'),
            None => self.lines.push(Line { indent, text: ";".into(), is_closed: false }),
        }
        self.words = &self.words[1..];
    }

    fn phrase(&mut self, length: usize, indent: usize) {
        let (words, rest) = self.words.split_at(length);
        self.lines.extend(phrase::lines(words, indent.min(MAX_INDENT)));
        self.words = rest;
    }

    /// Lays out a loop, or an `if` with all of its `else` branches.
    fn control(&mut self, indent: usize) {
        let is_if = self.words[0].token == Some(Token::If);
        self.heading(indent);
        let mut has_braces = self.branch(indent);
        while is_if && self.next() == Some(Token::Else) {
            self.comments(indent, usize::MAX);
            self.word(indent, has_braces);
            if self.words[0].token != Some(Token::If) {
                self.branch(indent);
                return;
            }
            let start = self.lines.len();
            self.heading(indent);
            self.attach(start);
            has_braces = self.branch(indent);
        }
    }

    /// Lays out a keyword such as `if` with the parentheses that follow it.
    fn heading(&mut self, indent: usize) {
        let mut depth = 0;
        let is_last = |word: &Word| {
            depth += word.nesting();
            depth == 0 && word.token == Some(Token::CloseParenthesis)
        };
        self.phrase(self.words.iter().position(is_last).map_or(0, |last| last + 1), indent);
    }

    /// Lays out the body of an `if`, an `else` or a loop, and returns whether it has braces.
    fn branch(&mut self, indent: usize) -> bool {
        let has_braces = self.next() == Some(Token::OpenBrace);
        self.comments(if has_braces { indent } else { indent + INDENT }, usize::MAX);
        let start = self.lines.len();
        if has_braces {
            self.block(indent, true);
        } else if self.statement(indent + INDENT) && self.lines[start - 1].indent == indent {
            self.join(start);
        }
        has_braces
    }

    /// One simple statement stays on the line of its heading if it fits, and so does all that the author
    /// has put there.
    fn declaration_body(&mut self, indent: usize, may_be_short: bool) {
        let heading = self.lines.len() - 1;
        self.comments(indent, usize::MAX);
        let was_one_line = words::is_one_line(&self.words[..words::through_braces(self.words)]);
        self.block(indent, true);
        if may_be_short && was_one_line {
            self.join_all(heading);
        } else if let [head, only, _] = &self.lines[heading..]
            && may_be_short
            && !head.is_closed
            && !only.is_closed
            && !only.text.ends_with('}')
            && !["if ", "for ", "while "].iter().any(|word| only.text.starts_with(word))
            && fits(head, &format!("{} }}", only.text))
        {
            self.attach(heading + 1);
            self.attach(heading + 1);
        }
    }

    fn block(&mut self, indent: usize, has_heading: bool) {
        self.word(indent, has_heading);
        let first_line = self.lines.len();
        self.body(indent + if self.is_at_case() { 2 * INDENT } else { INDENT });
        while self.is_at_case() {
            self.blank_line(first_line);
            self.phrase(self.plain_length().0, indent + INDENT);
            self.body(indent + 2 * INDENT);
        }
        self.word(indent, self.lines.len() == first_line);
    }

    /// On the last line if that is wanted and can be, or else on one of its own.
    fn word(&mut self, indent: usize, follows_on: bool) {
        self.lines.push(Line { indent, text: self.words[0].text.into(), is_closed: false });
        self.words = &self.words[1..];
        if follows_on {
            self.attach(self.lines.len() - 1);
        }
    }

    /// Moves a line to the end of the one before it, unless that ends in a comment.
    fn attach(&mut self, line: usize) {
        if !self.lines[line - 1].is_closed {
            let Line { text, is_closed, .. } = self.lines.remove(line);
            self.lines[line - 1].text.extend([" ", &text]);
            self.lines[line - 1].is_closed = is_closed;
        }
    }

    /// Makes one line of all from this one on, if they fit.
    fn join_all(&mut self, first: usize) {
        let rest: Vec<_> = self.lines[first + 1..].iter().map(|line| line.text.as_str()).collect();
        if fits(&self.lines[first], &rest.join(" ")) {
            (first + 1..self.lines.len()).for_each(|_| self.attach(first + 1));
        }
    }

    /// The same, if it is the last line and it fits.
    fn join(&mut self, line: usize) {
        if line + 1 == self.lines.len() && fits(&self.lines[line - 1], &self.lines[line].text) {
            self.attach(line);
        }
    }
}

/// Lays out a block that is within an expression. Its first line is to follow some code at this indent.
fn inner_block(words: &[Word], indent: usize) -> Vec<Line> {
    let mut formatter = Formatter { words, lines: Vec::new() };
    formatter.block(indent, false);
    if words::is_one_line(words) {
        formatter.join_all(0);
    }
    formatter.lines
}

fn fits(line: &Line, more: &str) -> bool {
    line.indent + line.text.chars().count() + 1 + more.chars().count() <= WIDTH
        && !more.contains('\n')
}
