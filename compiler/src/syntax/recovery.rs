//! Carries on after a syntax error, so that one run can report several, and so that an editor can
//! answer questions while a line is half typed.
//!
//! Each error leads to one small change of the tokens: a missing `;` or `}` is put in, or the broken
//! statement is left out. The item that holds it is then parsed again. lalrpop's own recovery is not
//! used, because it gives up at a mistake of the lexer's, and because it resumes at the first token
//! that fits, whatever brackets are open, which leads to errors that are not real.

use std::ops::Range;

use lalrpop_util::ParseError;

use super::lexer::{self, Lexed, Mistake, Token};
use super::{Failure, Progress, errors, grammar};
use crate::diagnostics::Diagnostic;
use crate::source::{Sources, Span};

/// The most syntax errors that are reported for one file.
const MAX_ERRORS: usize = 20;
/// Some repairs are silent, so there may be more of them than there are errors.
const MAX_REPAIRS: usize = 100;
/// Recovery looks no further past the first error than this, which is about 30,000 lines.
const MAX_TOKENS: usize = 300_000;
/// The tokens are parsed at most this many times over, so that a huge item with many errors stays quick.
const MAX_PASSES: usize = 4;
/// A small file may be parsed more often than that, up to this many tokens in all.
const SPARE_TOKENS: usize = 50_000;

/// Parses the rest of a file in which the parser has failed, and adds its items to `progress`. It
/// returns the errors that come after the first.
pub fn resume<'a>(
    sources: &'a Sources,
    file: usize,
    progress: &mut Progress<'a>,
) -> Vec<Diagnostic> {
    let rest = lexer::tokens(sources, file).skip_while(|lexed| span_of(lexed).end <= progress.end);
    let tokens = rest.take(MAX_TOKENS).collect();
    let mut recovery = Recovery { sources, file, tokens, doubtful_until: u32::MAX, is_lost: false };
    let mut budget = recovery.tokens.len() * MAX_PASSES + SPARE_TOKENS;
    let mut errors = Vec::new();
    for _ in 0..MAX_REPAIRS {
        let mut taken: usize = 0;
        let input = recovery.tokens.iter().copied().inspect(|_| taken += 1);
        let Err(failure) = grammar::ProgramParser::new().parse(progress, input) else { break };
        let finished = recovery.tokens.iter().take_while(|own| span_of(own).end <= progress.end);
        let finished = finished.count();
        recovery.tokens.drain(..finished);
        let misfit = match failure {
            ParseError::User { error: (Mistake::TooDeep, _) } => break,
            ParseError::UnrecognizedEof { .. } => recovery.tokens.len(),
            _ => taken.saturating_sub(finished + 1),
        };
        errors.extend(recovery.mend(failure, misfit));
        let Some(left) = budget.checked_sub(taken) else { break };
        budget = left;
    }
    errors.truncate(MAX_ERRORS - 1);
    errors
}

fn span_of(lexed: &Lexed) -> Span {
    lexed.map_or_else(|(_, span)| span, |(start, _, end)| Span { start, end })
}

/// In its methods, `misfit` is the position of the token at which the parser failed, and `start` is
/// that of the first token of the statement or item that holds it.
struct Recovery<'a> {
    sources: &'a Sources,
    file: usize,
    /// The tokens from the start of the first unfinished item, with the repairs so far.
    tokens: Vec<Lexed<'a>>,
    /// A failure up to this offset is taken for a consequence of the last one. At first it covers
    /// everything, as the first failure has been reported already.
    doubtful_until: u32,
    /// Whether a stray quote or brace has made it unclear where blocks end. No later error can be
    /// trusted then.
    is_lost: bool,
}

impl<'a> Recovery<'a> {
    /// Repairs the tokens, and describes the failure unless it may follow from an earlier one.
    fn mend(&mut self, failure: Failure<'a>, misfit: usize) -> Option<Diagnostic> {
        let expects = |terminal: &str| match &failure {
            ParseError::UnrecognizedToken { expected, .. }
            | ParseError::UnrecognizedEof { expected, .. } => {
                expected.iter().any(|own| own.trim_matches('"') == terminal)
            }
            _ => false,
        };
        let wants_semicolon = expects(";");
        let wants_item = expects("forward");
        let offset = self.span(misfit).start;
        let is_real =
            offset > self.doubtful_until && !self.is_lost && self.is_plausible(misfit, wants_item);
        let error = is_real.then(|| {
            let before = self.tokens[..misfit].iter().copied();
            errors::describe(failure, before, self.sources, self.file).classic("")
        });
        self.is_lost |= self.is_unpaired(misfit);
        let count = self.tokens.len();
        self.repair(misfit, wants_semicolon, wants_item);
        // If something was only missing before the misfit, the rest of its line is a statement of its own.
        let line = self.sources.lines_around(Span { start: offset, end: offset });
        self.doubtful_until =
            if self.tokens.len() > count { offset } else { line.end.saturating_sub(1) };
        error
    }

    /// A repair can leave an `else` without its `if`, and a lost brace can leave statements outside
    /// any block or a block open at the end. Such failures are taken for consequences.
    fn is_plausible(&self, misfit: usize, wants_item: bool) -> bool {
        let is_name = |position| matches!(self.token(position), Some(Token::Name(_)));
        match self.token(misfit) {
            _ if misfit == self.tokens.len() => false,
            Some(Token::Else) => false,
            // This is what a declaration with a misspelt type looks like.
            _ if wants_item => self.column(misfit) == 1 && is_name(misfit) && is_name(misfit + 1),
            _ => true,
        }
    }

    /// Whether the misfit is a brace or a backtick in the middle of a line, with no partner on that line.
    fn is_unpaired(&self, misfit: usize) -> bool {
        let span = self.span(misfit);
        let line = self.sources.slice(self.sources.lines_around(span)).trim();
        let count = |mark| line.matches(mark).count();
        match self.token(misfit) {
            Some(Token::OpenBrace) => count('{') > count('}') + usize::from(line.ends_with('{')),
            Some(Token::CloseBrace) => count('}') > count('{') + usize::from(line.starts_with('}')),
            Some(Token::TemplateStart) => count('`') % 2 == 1,
            _ => false,
        }
    }

    fn repair(&mut self, misfit: usize, wants_semicolon: bool, wants_item: bool) {
        let mut nesting = Nesting::default();
        let mut start = 0;
        // For each open block, the position at which its heading starts.
        let mut headings = Vec::new();
        for position in 0..misfit {
            match nesting.take(self.token(position)) {
                Boundary::None => continue,
                Boundary::Statement => {}
                Boundary::BlockStart => headings.push(start),
                Boundary::BlockEnd => _ = headings.pop(),
            }
            start = position + 1;
        }
        // A block whose heading is indented as far as this statement should have ended before it.
        let is_unclosed = |heading: &&usize| self.column(**heading) >= self.column(start);
        let unclosed = headings.iter().rev().take_while(is_unclosed).count();
        let is_at_end = misfit == self.tokens.len();
        let is_cut_short = is_at_end
            || self.token(misfit) == Some(Token::CloseBrace)
            || self.begins_next_statement(misfit, start, &nesting);
        if wants_semicolon && is_cut_short && !self.span(misfit - 1).range().is_empty() {
            self.insert(misfit, Token::Semicolon, self.span(misfit - 1).end, 1);
        } else if is_at_end {
            self.insert(misfit, Token::CloseBrace, self.span(misfit).start, nesting.blocks);
            self.remove(start..misfit);
        } else if unclosed > 0 && self.begins_outer_item(start, misfit) {
            self.insert(start, Token::CloseBrace, self.span(start).start, unclosed);
        } else if self.token(misfit) == Some(Token::Else) && start == misfit {
            self.remove(misfit..misfit + 1);
        } else if matches!(self.token(start), Some(Token::Case | Token::Default)) && start < misfit
        {
            // The statements that follow need some label, and `default` is the simplest.
            let offset = self.span(start).start;
            self.remove(start..self.end_of_statement(start, misfit, nesting));
            self.insert(start, Token::Colon, offset, 1);
            self.insert(start, Token::Default, offset, 1);
        } else if wants_item && nesting.blocks == 0 {
            let is_item = |next: &usize| self.column(*next) == 1 && self.is_word(*next);
            let next_item = (misfit + 1..self.tokens.len()).find(is_item);
            self.remove(start..next_item.unwrap_or(self.tokens.len()));
        } else {
            let end = self.end_of_statement(start, misfit, nesting);
            self.remove(start..end.max(start + 1));
        }
    }

    /// The position just past a broken statement. The block of an `if` or a loop is kept as a plain
    /// block, so that the errors and the names in it are still found.
    fn end_of_statement(&self, start: usize, misfit: usize, mut nesting: Nesting<'a>) -> usize {
        let keeps_block = nesting.blocks > 0
            && matches!(
                self.token(start),
                Some(Token::If | Token::Else | Token::For | Token::While)
            );
        for position in misfit..self.tokens.len() {
            if self.begins_next_statement(position, start, &nesting) {
                return position;
            }
            match nesting.take(self.token(position)) {
                Boundary::None => {}
                Boundary::Statement => return position + 1,
                Boundary::BlockStart if !keeps_block => return self.end_of_block(position),
                Boundary::BlockStart | Boundary::BlockEnd => return position,
            }
        }
        self.tokens.len()
    }

    /// The position just past the brace that closes this one, and past a `;` that follows it.
    fn end_of_block(&self, opener: usize) -> usize {
        let mut depth = 0;
        let closer = (opener..self.tokens.len()).find(|position| {
            depth += i32::from(self.token(*position) == Some(Token::OpenBrace));
            depth -= i32::from(self.token(*position) == Some(Token::CloseBrace));
            depth == 0
        });
        let end = closer.map_or(self.tokens.len(), |closer| closer + 1);
        end + usize::from(self.token(end) == Some(Token::Semicolon))
    }

    /// Whether a line starts here that is not indented as the rest of a statement would be.
    fn begins_next_statement(&self, position: usize, start: usize, nesting: &Nesting) -> bool {
        let line = |offset| self.sources.line(offset);
        position > start
            && nesting.templates == 0
            && self.token(position - 1) != Some(Token::Comma)
            && line(self.span(position - 1).end) < line(self.span(position).start)
            && self.column(position) <= self.column(start)
            && (self.is_word(position)
                || matches!(self.token(position), Some(Token::String(_) | Token::TemplateStart)))
    }

    /// Whether what starts here is a function, a handler or the like, which is never a statement.
    fn begins_outer_item(&self, start: usize, misfit: usize) -> bool {
        use Token::*;
        match self.token(start) {
            Some(On | Animation | Initialization | Termination | Forward | Import) => true,
            Some(Void | EventWord | Scene | Struct | Enum | Class) => true,
            Some(Scalar(_) | Object | TypeName(_)) => {
                matches!(self.token(misfit), Some(OpenParenthesis | OpenBrace))
            }
            _ => false,
        }
    }

    fn insert(&mut self, position: usize, token: Token<'a>, offset: u32, count: usize) {
        let inserted = std::iter::repeat_n(Ok((offset, token, offset)), count);
        self.tokens.splice(position..position, inserted);
    }

    fn remove(&mut self, positions: Range<usize>) {
        let may_hide_code = |lexed: Lexed| match lexed {
            Ok((_, Token::TemplateText(text), _)) => text.contains('\n'),
            Ok(_) => false,
            Err((_, span)) => self.sources.slice(span).contains(['{', '}', '`']),
        };
        self.is_lost |= self.tokens.drain(positions).any(may_hide_code);
    }

    /// This is `None` for a mistake of the lexer's, and past the end.
    fn token(&self, position: usize) -> Option<Token<'a>> {
        self.tokens.get(position)?.ok().map(|(_, token, _)| token)
    }

    fn span(&self, position: usize) -> Span {
        self.tokens.get(position).map_or(self.sources.files[self.file].span.after(), span_of)
    }

    fn column(&self, position: usize) -> u32 {
        self.sources.column(self.span(position).start)
    }

    fn is_word(&self, position: usize) -> bool {
        let text = self.sources.slice(self.span(position));
        text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
    }
}

/// What a token does to the statement that is being read.
#[derive(PartialEq)]
enum Boundary {
    None,
    /// It ends a statement, or the labels of a `case`.
    Statement,
    BlockStart,
    BlockEnd,
}

/// Follows the brackets through a run of tokens, to tell where statements end.
#[derive(Default)]
struct Nesting<'a> {
    blocks: usize,
    /// The open braces that hold values, which are those of initial values and of a template's holes.
    lists: usize,
    templates: usize,
    parentheses: usize,
    is_in_for: bool,
    is_in_labels: bool,
    previous: Option<Token<'a>>,
}

impl<'a> Nesting<'a> {
    fn take(&mut self, token: Option<Token<'a>>) -> Boundary {
        let previous = std::mem::replace(&mut self.previous, token);
        let holds_values = self.lists + self.templates > 0
            || matches!(
                previous,
                Some(Token::Assign | Token::Return | Token::Comma | Token::OpenParenthesis)
            );
        match token {
            Some(Token::OpenBrace) if holds_values => self.lists += 1,
            Some(Token::OpenBrace) => return self.restart(self.blocks + 1, Boundary::BlockStart),
            Some(Token::CloseBrace) if self.lists > 0 => self.lists -= 1,
            Some(Token::CloseBrace) => {
                return self.restart(self.blocks.saturating_sub(1), Boundary::BlockEnd);
            }
            Some(Token::Semicolon) if !self.is_in_for || self.parentheses == 0 => {
                return self.restart(self.blocks, Boundary::Statement);
            }
            Some(Token::Colon) if self.is_in_labels => {
                return self.restart(self.blocks, Boundary::Statement);
            }
            Some(Token::OpenParenthesis | Token::OpenParameters) => self.parentheses += 1,
            Some(Token::CloseParenthesis) => {
                self.parentheses = self.parentheses.saturating_sub(1);
                self.is_in_for &= self.parentheses > 0;
            }
            Some(Token::TemplateStart) => self.templates += 1,
            Some(Token::TemplateEnd) => self.templates = self.templates.saturating_sub(1),
            Some(Token::For) => self.is_in_for = true,
            Some(Token::Case | Token::Default) => self.is_in_labels = true,
            _ => {}
        }
        Boundary::None
    }

    fn restart(&mut self, blocks: usize, boundary: Boundary) -> Boundary {
        *self = Nesting { blocks, ..Nesting::default() };
        boundary
    }
}
