//! Puts a syntax error into plain words.

use gpl_runtime::input::Event;
use lalrpop_util::ParseError;

use super::MAX_DEPTH;
use super::lexer::{self, Mistake, Token};
use crate::diagnostics::{Diagnostic, did_you_mean, either};
use crate::source::{Source, Span};

const WORDS_THAT_START_ITEMS: [&str; 13] = [
    "int",
    "double",
    "string",
    "rectangle",
    "circle",
    "triangle",
    "textbox",
    "pixmap",
    "forward",
    "animation",
    "initialization",
    "termination",
    "on",
];

pub fn describe(error: ParseError<u32, Token, (Mistake, Span)>, source: &Source) -> Diagnostic {
    let (found, span, expected) = match error {
        ParseError::User { error: (mistake, span) } => {
            return with_classic(describe_mistake(mistake, span, source), "Syntax", span, source);
        }
        ParseError::UnrecognizedToken { token: (start, token, end), expected } => {
            (Some(token), Span { start, end }, expected)
        }
        ParseError::UnrecognizedEof { expected, .. } => (None, source.end(), expected),
        ParseError::InvalidToken { .. } | ParseError::ExtraToken { .. } => {
            unreachable!("only lalrpop's own lexer and parsers of a prefix report these")
        }
    };
    let tokens =
        lexer::tokens(source).map_while(Result::ok).take_while(|(start, ..)| *start < span.start);
    let before = tokens.map(|(start, token, end)| (token, Span { start, end })).collect();
    let misfit = Misfit { source, found, span, expected, before };
    with_classic(misfit.describe(), "Parse", span, source)
}

fn with_classic(diagnostic: Diagnostic, kind: &str, span: Span, source: &Source) -> Diagnostic {
    let classic =
        format!("{kind} error on line {}: {}", source.line(span.start), diagnostic.message);
    diagnostic.classic(classic)
}

fn describe_mistake(mistake: Mistake, span: Span, source: &Source) -> Diagnostic {
    match mistake {
        Mistake::Undecodable => Diagnostic::error(span, "this text is not valid UTF-8").help("save the file as UTF-8"),
        Mistake::TooDeep => Diagnostic::error(span, format!("this nests more than {MAX_DEPTH} levels deep"))
            .help("each operator in a row and each `else if` is a level; split it into several statements"),
        Mistake::StrayCharacter => stray_character(source.slice(span).chars().next().unwrap_or('\0'), span),
    }
}

fn stray_character(character: char, span: Span) -> Diagnostic {
    if character == '"' {
        return Diagnostic::error(
            Span { end: span.start + 1, ..span },
            "this string is never closed",
        )
        .help("a string ends with `\"` on the line where it starts");
    }
    let help = match character {
        '&' => Some("write `&&` for \"and\""),
        '|' => Some("write `||` for \"or\""),
        '#' => Some("a comment starts with `//`"),
        '\'' | '‘' | '’' | '“' | '”' => Some("a string goes between two plain `\"`"),
        '\0' => Some("save the file as UTF-8"),
        _ if character.is_whitespace() => Some("this only looks like a space; type a plain one"),
        _ if character.is_alphabetic() => Some("a name has only ASCII letters, digits and `_`"),
        _ => None,
    };
    let shown = if character.is_ascii_graphic() {
        character.into()
    } else {
        character.escape_debug().to_string()
    };
    Diagnostic::error(span, format!("`{shown}` has no meaning here"))
        .maybe_help(help.map(String::from))
}

/// The first token that does not fit the grammar.
struct Misfit<'a> {
    source: &'a Source,
    /// `None` at the end of the file.
    found: Option<Token<'a>>,
    span: Span,
    /// The terminals that would have fitted, as the grammar spells them.
    expected: Vec<String>,
    before: Vec<(Token<'a>, Span)>,
}

impl Misfit<'_> {
    fn describe(&self) -> Diagnostic {
        if let (Some(&(Token::Name(name), span)), Some(Token::OpenParenthesis)) =
            (self.before.last(), self.found)
            && self.expects(".")
        {
            return Diagnostic::error(span, format!("there is no function called `{name}`"))
                .help(call_hint(name));
        }
        let found = match self.found {
            None => "the end of the file".into(),
            Some(Token::String(_)) => "a string".into(),
            Some(_) => format!("`{}`", self.source.slice(self.span)),
        };
        let wanted = either(&self.wanted());
        let message = format!("expected {wanted}, found {found}");
        let after_previous = self.before.last().map(|(_, span)| Span { start: span.end, ..*span });
        let diagnostic = match after_previous {
            Some(gap) if self.found.is_none() => Diagnostic::error(gap, message),
            // What is missing belongs at the end of the earlier line.
            Some(gap)
                if self.expects(";")
                    && self.source.line(gap.end) < self.source.line(self.span.start) =>
            {
                Diagnostic::error(gap, message)
                    .label("add `;` here")
                    .related(self.span, "before this")
            }
            _ => Diagnostic::error(self.span, message),
        };
        let diagnostic = match self.unclosed() {
            Some(opener) => diagnostic.related(opener, "this is never closed"),
            None => diagnostic,
        };
        diagnostic.maybe_help(self.hint())
    }

    fn expects(&self, terminal: &str) -> bool {
        self.expected.iter().any(|expected| expected.trim_matches('"') == terminal)
    }

    /// The expected tokens, summed up as the things that they begin.
    fn wanted(&self) -> Vec<String> {
        let phrases: &[&str] = match () {
            _ if self.expects("forward") => &["a declaration", "a block"],
            _ if self.expects("initialization") => &["a block such as `on` or `animation`"],
            _ if self.expects("print") && self.expects("}") => &["a statement", "`}`"],
            _ if self.expects("print") => &["a statement", "`{`"],
            _ if self.expects("INT") => &["a value"],
            _ if self.expects("+=") => &["`=`", "`+=`", "`-=`", "`++`", "`--`"],
            _ => {
                return self.expected.iter().filter_map(|terminal| self.phrase(terminal)).collect();
            }
        };
        phrases.iter().map(|phrase| phrase.to_string()).collect()
    }

    fn phrase(&self, terminal: &str) -> Option<String> {
        Some(match terminal.trim_matches('"') {
            "NAME" => "a name".into(),
            "SHAPE" => "a shape such as `rectangle`".into(),
            "EVENT" => "the name of an event".into(),
            "termination" => return None,
            // An expression could always go on, but it is far likelier that its end is missing.
            mark if self.expects("*") && !matches!(mark, ";" | "," | ")" | "]") => return None,
            mark => format!("`{mark}`"),
        })
    }

    /// The innermost open bracket, if the misfit suggests that its partner was forgotten.
    fn unclosed(&self) -> Option<Span> {
        let mut open = Vec::new();
        for &(token, span) in &self.before {
            match token {
                Token::OpenBrace | Token::OpenParenthesis | Token::OpenBracket => {
                    open.push((token, span))
                }
                Token::CloseBrace | Token::CloseParenthesis | Token::CloseBracket => _ = open.pop(),
                _ => {}
            }
        }
        let is_forgotten = |(opener, _): &(Token, Span)| match (opener, self.found) {
            (
                Token::OpenBrace,
                None | Some(Token::On | Token::Animation | Token::Initialization),
            ) => self.expects("}"),
            (_, None | Some(Token::Semicolon | Token::OpenBrace)) => {
                self.expects(")") || self.expects("]")
            }
            _ => false,
        };
        open.pop().filter(is_forgotten).map(|(_, span)| span)
    }

    fn hint(&self) -> Option<String> {
        let word = self.source.slice(self.span);
        let previous = self.before.last().map(|(token, _)| *token);
        let hint = match (previous, self.found?) {
            _ if self.expects("EVENT") => return Some(event_hint(word)),
            (_, Token::Name(_)) if self.expects("initialization") => {
                let fallback = "a statement goes inside a block such as `initialization { }`";
                return did_you_mean(word, WORDS_THAT_START_ITEMS).or(Some(fallback.into()));
            }
            (_, Token::Name(_)) if self.expects("SHAPE") => {
                return did_you_mean(word, WORDS_THAT_START_ITEMS);
            }

            (Some(Token::Slash), Token::Star) => {
                "a comment starts with `//` and runs to the end of the line"
            }
            (_, Token::Scalar(_) | Token::Shape(_) | Token::Forward)
                if self.expects("if") || self.expects("on") =>
            {
                "declarations go at the top of the file, before the first block"
            }
            (_, Token::Assign) if self.expects("==") && self.expects(")") => {
                "to compare two values, write `==`"
            }
            (_, Token::Else) => "this `else` does not follow the body of an `if`",
            (_, Token::Star | Token::Slash) if self.expects("+=") => {
                "there is no `*=` or `/=`; write `a = a * b`"
            }
            _ if self.expects("NAME")
                && !self.expects("if")
                && word.starts_with(char::is_alphabetic) =>
            {
                return Some(format!("`{word}` is a reserved word, so it cannot be a name"));
            }
            _ => return None,
        };
        Some(hint.into())
    }
}

fn event_hint(word: &str) -> String {
    let events: Vec<_> = Event::all_inputs().map(|event| event.to_string()).collect();
    // `bkey` is a letter away from ten events, and means none of them.
    let is_other_letter =
        word.len() == 4 && word.ends_with("key") && word.starts_with(char::is_lowercase);
    let nearest =
        did_you_mean(word, events.iter().map(String::as_str)).filter(|_| !is_other_letter);
    nearest.unwrap_or_else(|| format!("the events are {}", events.join(", ")))
}

fn call_hint(name: &str) -> String {
    let functions = "sin, cos, tan, asin, acos, atan, sqrt, abs, floor, random, print, exit";
    did_you_mean(name, functions.split(", ").chain(["if", "for"]))
        .unwrap_or_else(|| format!("the functions are {functions}"))
}
