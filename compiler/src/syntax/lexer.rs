//! Splits a file into tokens.
//!
//! No word that gplc adds to gpl is reserved, since a gpl program may use it as a name. Such a word is
//! a keyword unless the file declares it, or else only where no name could stand.

use gpl_abi::attribute::Shape;
use gpl_abi::input::Event;
use gpl_abi::limits::MAX_STRING_BYTES;
use gpl_abi::value::Type;
use logos::Logos;

use super::ast::Kind;
pub use super::token::Token;
use super::{template, type_words};
use crate::source::{Sources, Span};

/// What can be wrong with a program's syntax, apart from a token out of place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mistake {
    StrayCharacter,
    Undecodable,
    UnclosedComment,
    UnclosedTemplate,
    BadEscape,
    TooDeep,
    LongName,
    LongString,
}

/// Messages quote names, so a longer one would flood them.
pub const MAX_NAME_LENGTH: usize = 1000;

pub type Lexed<'a> = Result<(u32, Token<'a>, u32), (Mistake, Span)>;

/// These are keywords throughout a file that does not declare them.
pub const KEYWORDS: [(&str, Token); 12] = [
    ("break", Token::Break),
    ("case", Token::Case),
    ("const", Token::Const),
    ("continue", Token::Continue),
    ("default", Token::Default),
    ("delay", Token::Delay),
    ("import", Token::Import),
    ("none", Token::None),
    ("return", Token::Return),
    ("switch", Token::Switch),
    ("void", Token::Void),
    ("while", Token::While),
];

/// The tokens of a file, each between the offsets of its start and its end, as the parser takes them.
/// After a mistake it goes on with the text that follows.
pub fn tokens(sources: &Sources, file: usize) -> impl Iterator<Item = Lexed<'_>> {
    let mut tokens: Vec<_> = match sources.files[file].is_data {
        true => Vec::new(),
        false => Scanner::new(sources, file).collect(),
    };
    let keywords = undeclared_keywords(&tokens);
    let mut before = [Token::Semicolon; 3];
    for position in 0..tokens.len() {
        let next = tokens.get(position + 1).and_then(|next| next.ok()).map(|(_, next, _)| next);
        let Ok((start, token, end)) = &mut tokens[position] else { continue };
        if let Token::Name(word) = *token {
            let keyword = keywords
                .iter()
                .find(|(own, _)| *own == word && before[2] != Token::Period)
                .map(|(_, keyword)| *keyword);
            *token = by_position(word, before, next).or(keyword).unwrap_or(*token);
        }
        if *token == Token::Double(-f64::from(i32::MIN))
            && ends_in_negation(before)
            && !sources.slice(Span { start: *start, end: *end }).contains('.')
        {
            // The least int can be written only as the negative of a number that is too large.
            *token = Token::Int(i32::MIN);
        }
        before = [before[1], before[2], *token];
    }
    type_words::mark(&mut tokens, sources);
    tokens.into_iter()
}

/// Whether the last token is a minus sign that subtracts from nothing.
fn ends_in_negation([_, earlier, last]: [Token; 3]) -> bool {
    let follows_value = matches!(
        earlier,
        Token::Name(_)
            | Token::Termination
            | Token::Int(_)
            | Token::Double(_)
            | Token::CloseParenthesis
            | Token::CloseBracket
    );
    last == Token::MinusMinus || last == Token::Minus && !follows_value
}

fn is_too_large_for_int(number: &str) -> bool {
    number.bytes().all(|byte| byte.is_ascii_digit()) && number.parse::<i32>().is_err()
}

fn undeclared_keywords(tokens: &[Lexed]) -> Vec<(&'static str, Token<'static>)> {
    let mut keywords = KEYWORDS.to_vec();
    let mut follows_type = false;
    for (_, token, _) in tokens.iter().copied().map_while(Result::ok) {
        if let (true, Token::Name(declared)) = (follows_type, token) {
            keywords.retain(|(word, _)| *word != declared);
        }
        follows_type = matches!(token, Token::Scalar(_) | Token::Shape(_) | Token::Animation);
    }
    keywords
}

/// What a word means where a plain name would be a syntax error.
fn by_position<'a>(word: &str, before: [Token; 3], next: Option<Token>) -> Option<Token<'a>> {
    match (before, word, next) {
        ([.., Token::On], ..) => Event::called(word).map(Token::Event),
        ([.., Token::EventWord | Token::Period], ..) => None,
        ([.., Token::Name(_)], "in", _) => Some(Token::In),
        ([.., Token::Delay], "until", Some(next)) if next != Token::Semicolon => Some(Token::Until),
        (_, "spawn", Some(Token::Shape(_) | Token::Name("line" | "object"))) => Some(Token::Spawn),
        (
            [.., Token::Spawn] | [Token::Animation | Token::EventWord, _, Token::OpenParenthesis],
            ..,
        ) => type_word(word),
        (_, "member" | "static", Some(Token::Scalar(_) | Token::Shape(_) | Token::Name(_)))
            if next != Some(Token::Name("in")) =>
        {
            Some(if word == "member" { Token::Member } else { Token::Static })
        }
        (.., Some(Token::Name(next))) if next != "in" => match word {
            "event" => Some(Token::EventWord),
            "scene" => Some(Token::Scene),
            "start" => Some(Token::Start),
            _ => type_word(word),
        },
        _ => None,
    }
}

pub(super) fn type_word<'a>(word: &str) -> Option<Token<'a>> {
    match word {
        "bool" => Some(Token::Scalar(Type::Int)),
        "line" => Some(Token::Shape(Kind::Shape(Shape::Line))),
        "shape" => Some(Token::Shape(Kind::Any)),
        "object" => Some(Token::Object),
        _ => None,
    }
}

/// Makes the tokens that need no context but whether they are in a template.
struct Scanner<'a> {
    lexer: logos::Lexer<'a, Token<'a>>,
    file_start: usize,
    is_damaged: bool,
    /// Where each open template starts, and how many braces are open within its hole. The text of the last
    /// comes next, unless a hole is open in it.
    templates: Vec<(Span, usize)>,
    is_in_text: bool,
}

impl<'a> Scanner<'a> {
    fn new(sources: &'a Sources, file: usize) -> Scanner<'a> {
        let file = &sources.files[file];
        Scanner {
            lexer: Token::lexer(sources.slice(file.span)),
            file_start: file.span.start as usize,
            is_damaged: file.is_damaged,
            templates: Vec::new(),
            is_in_text: false,
        }
    }

    fn span_from(&self, start: usize) -> Span {
        Span::new(self.file_start + start, self.file_start + self.lexer.span().end)
    }

    fn code(&mut self) -> Option<(Result<Token<'a>, Mistake>, Span)> {
        let token = self.lexer.next()?.map_err(|()| Mistake::StrayCharacter);
        let span = self.span_from(self.lexer.span().start);
        match token {
            Ok(Token::UnclosedComment) => {
                self.lexer.bump(self.lexer.remainder().len());
                return Some((Err(Mistake::UnclosedComment), span));
            }
            Ok(Token::TemplateStart) => {
                self.templates.push((span, 0));
                self.is_in_text = true;
            }
            Ok(Token::OpenBrace) if let Some((_, braces)) = self.templates.last_mut() => {
                *braces += 1
            }
            Ok(Token::CloseBrace) if let Some((_, braces)) = self.templates.last_mut() => {
                self.is_in_text = *braces == 0;
                *braces = braces.saturating_sub(1);
            }
            _ => {}
        }
        Some((token, span))
    }

    fn template_text(&mut self) -> (Result<Token<'a>, Mistake>, Span) {
        let rest = self.lexer.remainder();
        let start = self.lexer.span().end;
        let (token, length) = match template::text_length(rest) {
            Ok(0) if rest.starts_with('`') => (Token::TemplateEnd, 1),
            Ok(0) if rest.starts_with('{') => (Token::OpenBrace, 1),
            Ok(0) => {
                self.is_in_text = false;
                return (
                    Err(Mistake::UnclosedTemplate),
                    self.templates.pop().unwrap_or_default().0,
                );
            }
            Ok(length) => (Token::TemplateText(&rest[..length]), length),
            Err(offset) => {
                self.lexer.bump(offset + 1);
                let backslash = self.file_start + start + offset;
                return (Err(Mistake::BadEscape), Span::new(backslash, backslash + 1));
            }
        };
        self.lexer.bump(length);
        self.is_in_text = matches!(token, Token::TemplateText(_));
        if token == Token::TemplateEnd {
            self.templates.pop();
        }
        (Ok(token), self.span_from(start))
    }
}

impl<'a> Iterator for Scanner<'a> {
    type Item = Lexed<'a>;

    fn next(&mut self) -> Option<Lexed<'a>> {
        let (token, span) = if self.is_in_text { self.template_text() } else { self.code()? };
        let text = &self.lexer.source()
            [span.start as usize - self.file_start..span.end as usize - self.file_start];
        if self.is_damaged && text.contains(char::REPLACEMENT_CHARACTER) {
            return Some(Err((Mistake::Undecodable, span)));
        }
        let token = token.and_then(|token| match token {
            Token::String(text) | Token::TemplateText(text) if text.len() > MAX_STRING_BYTES => {
                Err(Mistake::LongString)
            }
            Token::Name(_) | Token::Builtin(_) | Token::Int(_) | Token::Double(_)
                if text.len() > MAX_NAME_LENGTH =>
            {
                Err(Mistake::LongName)
            }
            Token::Int(_) if is_too_large_for_int(text) => {
                Ok(Token::Double(text.parse().expect("any digits make a double")))
            }
            _ => Ok(token),
        });
        Some(token.map(|token| (span.start, token, span.end)).map_err(|mistake| (mistake, span)))
    }
}
