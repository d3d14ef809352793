//! Puts a syntax error into plain words.

use gpl_abi::input::Event;
use lalrpop_util::ParseError;

use super::lexer::{KEYWORDS, Lexed, MAX_NAME_LENGTH, Mistake, Token};
use super::{Failure, MAX_DEPTH, foreign};
use crate::diagnostics::{Diagnostic, did_you_mean, either};
use crate::source::{Sources, Span};

const TYPE_WORDS: &str = "int double string bool rectangle circle triangle textbox pixmap line shape object const member";
const ITEM_WORDS: &str = "forward animation initialization termination on import void event scene struct enum class stored unsaved";
const STATEMENT_WORDS: &str =
    "if else for while switch return break continue print exit start delay";

/// `tokens` are those that the parser was given, at least as far as the error.
pub fn describe<'a>(
    error: Failure<'a>,
    tokens: impl Iterator<Item = Lexed<'a>>,
    sources: &'a Sources,
    file: usize,
) -> Diagnostic {
    let (found, span, expected) = match error {
        ParseError::User { error: (mistake, span) } => {
            return describe_mistake(mistake, span, sources).with_classic_line(
                "Syntax error",
                span,
                sources,
            );
        }
        ParseError::UnrecognizedToken { token: (start, token, end), expected } => {
            (Some(token), Span { start, end }, expected)
        }
        ParseError::UnrecognizedEof { expected, .. } => {
            (None, sources.files[file].span.after(), expected)
        }
        ParseError::InvalidToken { .. } | ParseError::ExtraToken { .. } => {
            unreachable!("only lalrpop's own lexer and parsers of a prefix report these")
        }
    };
    let tokens = tokens.map_while(Result::ok).take_while(|(start, ..)| *start < span.start);
    let before = tokens.map(|(start, token, end)| (token, Span { start, end })).collect();
    Misfit { sources, found, span, expected, before }.describe().with_classic_line(
        "Parse error",
        span,
        sources,
    )
}

/// For a word that stands where a type does, but is none. `types` are those that the program has.
pub fn type_hint<'a>(word: &str, types: impl Iterator<Item = &'a str>) -> Option<String> {
    let words =
        [TYPE_WORDS, STATEMENT_WORDS, ITEM_WORDS].into_iter().flat_map(|words| words.split(' '));
    foreign::keyword_hint(word)
        .or_else(|| did_you_mean(word, types.chain(words.map(|word| word as &'a str))))
}

fn describe_mistake(mistake: Mistake, span: Span, sources: &Sources) -> Diagnostic {
    let too_deep = format!("this nests more than {MAX_DEPTH} levels deep");
    let too_long = format!("a name or a number cannot be longer than {MAX_NAME_LENGTH} characters");
    let (message, help) = match mistake {
        Mistake::LongName => (&*too_long, "shorten it"),
        Mistake::LongString => ("a string cannot be longer than 16 MB", "split it into several"),
        Mistake::StrayCharacter => {
            return stray_character(sources.slice(span).chars().next().unwrap_or('\0'), span);
        }
        Mistake::Undecodable => ("this text is not valid UTF-8", "save the file as UTF-8"),
        Mistake::UnclosedComment => ("this comment is never closed", "end it with `*/`"),
        Mistake::UnclosedTemplate => {
            ("this template is never closed", "end it with another backtick")
        }
        Mistake::BadEscape => {
            ("this is not an escape", r"the escapes are \n \r \t \\ \` \{ \} and \u{e9}")
        }

        Mistake::TooDeep => (
            &*too_deep,
            "each operator in a row and each `else if` is a level; split it into several \
             statements",
        ),
    };
    Diagnostic::error(span, message).help(help)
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
        '#' => Some("a comment starts with `//`"),
        '\'' | '‘' | '’' | '“' | '”' => Some("a string goes between two plain `\"`"),
        '\0' => Some("save the file as UTF-8"),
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
    sources: &'a Sources,
    /// The token itself, or `None` if the file ended too soon.
    found: Option<Token<'a>>,
    span: Span,
    /// The terminals that would have fitted, as the grammar spells them.
    expected: Vec<String>,
    before: Vec<(Token<'a>, Span)>,
}

impl Misfit<'_> {
    fn describe(&self) -> Diagnostic {
        let found = match self.found {
            None => "the end of the file".into(),
            Some(Token::String(_) | Token::TemplateStart) => "a string".into(),
            Some(_) => format!("`{}`", self.sources.slice(self.span)),
        };
        let message = format!("expected {}, found {found}", either(&self.wanted()));
        let is_on_earlier_line =
            |gap: Span| self.sources.line(gap.end) < self.sources.line(self.span.start);
        let diagnostic = match self.before.last().map(|(_, span)| span.after()) {
            Some(gap) if self.found.is_none() => Diagnostic::error(gap, message),
            // What is missing belongs at the end of the earlier line.
            Some(gap) if self.expects(";") && is_on_earlier_line(gap) => {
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
        let hint = self.foreign_hint().or_else(|| self.colon_hint());
        diagnostic.maybe_help(hint.or_else(|| self.keyword_hint()).or_else(|| self.hint()))
    }

    fn expects(&self, terminal: &str) -> bool {
        self.expected.iter().any(|expected| expected.trim_matches('"') == terminal)
    }

    /// The expected tokens, summed up as the things that they begin.
    fn wanted(&self) -> Vec<String> {
        let phrases: &[&str] = match () {
            _ if self.expects("forward") => &["a declaration", "a function", "a block"],
            _ if self.expects("print") && self.expects("}") => &["a statement", "`}`"],
            _ if self.expects("print") => &["a statement", "`{`"],
            _ if self.expects("INT") && self.expects(";") => &["a value", "`;`"],
            _ if self.expects("INT") => &["a value"],
            _ if self.expects("UPDATE") => &["`=`", "another assignment", "a call"],
            _ if self.expects("SCALAR") && !self.expects("NAME") => &["a type such as `int`"],
            _ => {
                return self.expected.iter().filter_map(|terminal| self.phrase(terminal)).collect();
            }
        };
        phrases.iter().map(|phrase| phrase.to_string()).collect()
    }

    fn phrase(&self, terminal: &str) -> Option<String> {
        Some(match terminal.trim_matches('"') {
            "NAME" => "a name".into(),
            "STRING" => "a string".into(),
            "SHAPE" => "a shape such as `rectangle`".into(),
            "EVENT" => "the name of an event".into(),
            "termination" | "object" | "BUILTIN" | "SCALAR" | "const" | "TYPE_NAME"
            | "NO_RESULT" | "void" | "ref" => return None,
            // A type could always go on too.
            "[" | "(" if self.expects("NAME") => return None,
            "[" if self.expects(".") && self.expects(";") => return None,
            "<" if !self.expects("*") => return None,
            // An expression could always go on, but it is far likelier that its end is missing.
            mark if self.expects("*") && !matches!(mark, ";" | "," | ")" | "]" | "}" | ":") => {
                return None;
            }
            mark => format!("`{mark}`"),
        })
    }

    /// The innermost open bracket, if the misfit suggests that its partner was forgotten.
    fn unclosed(&self) -> Option<Span> {
        let mut open = Vec::new();
        for &(token, span) in &self.before {
            match token {
                Token::OpenParameters
                | Token::OpenBrace
                | Token::OpenParenthesis
                | Token::OpenBracket => open.push((token, span)),
                Token::CloseBrace | Token::CloseParenthesis | Token::CloseBracket => _ = open.pop(),
                _ => {}
            }
        }
        let is_forgotten = |(opener, _): &(Token, Span)| match (opener, self.found) {
            (
                Token::OpenBrace,
                None
                | Some(
                    Token::On
                    | Token::Animation
                    | Token::Initialization
                    | Token::Void
                    | Token::EventWord
                    | Token::Scene,
                ),
            ) => self.expects("}"),
            (_, None | Some(Token::Semicolon | Token::OpenBrace)) => {
                self.expects(")") || self.expects("]")
            }
            _ => false,
        };
        open.pop().filter(is_forgotten).map(|(_, span)| span)
    }

    /// Another language's type is either the misfit itself, or has been taken for a name just before it.
    fn foreign_hint(&self) -> Option<String> {
        match (self.before.last(), self.found?) {
            (_, Token::Name(word)) if self.expects("SCALAR") => foreign::keyword_hint(word),
            (Some((Token::Name(word), _)), Token::Name(_)) => foreign::keyword_hint(word),
            _ => None,
        }
    }

    /// For `Name:` as the whole body of an `if`, an `else` or a loop, or in the heading of a `for`.
    fn colon_hint(&self) -> Option<String> {
        if self.found != Some(Token::Colon) || !self.expects("UPDATE") {
            return None;
        }
        let count = |wanted| self.before.iter().filter(|(token, _)| *token == wanted).count();
        let hint = match count(Token::OpenParenthesis) > count(Token::CloseParenthesis) {
            true => "to visit each element, write `for (item in collection)`",
            false => {
                "`Name:` is a statement of its own, so put braces round it and what follows: `{ \
                 Name: \"...\" }`"
            }
        };
        Some(hint.into())
    }

    /// For a statement that starts with a name where a keyword was meant.
    fn keyword_hint(&self) -> Option<String> {
        let is_boundary = |(token, _): &(Token, Span)| {
            matches!(token, Token::Semicolon | Token::OpenBrace | Token::CloseBrace)
        };
        let Some((Token::Name(first), _)) = self.before.rsplit(is_boundary).next()?.first() else {
            return None;
        };
        if KEYWORDS.iter().any(|(word, _)| word == first) {
            return Some(format!(
                "this file declares `{first}`, so here it is a name and not a keyword; rename that"
            ));
        }
        let words = TYPE_WORDS.split(' ').chain(STATEMENT_WORDS.split(' '));
        let is_else_if = first.starts_with("el") && self.found == Some(Token::OpenBrace);
        foreign::keyword_hint(first)
            .filter(|_| is_else_if)
            .or_else(|| did_you_mean(first, words).filter(|_| first.len() > 2))
    }

    fn hint(&self) -> Option<String> {
        let word = self.sources.slice(self.span);
        let previous = self.before.last().map(|(token, _)| *token);
        let hint = match (previous, self.found?) {
            _ if self.expects("EVENT") => return Some(event_hint(word)),
            (_, Token::Name(_)) if self.expects("forward") => {
                let fallback = "a statement goes inside a block such as `initialization { }`";
                return did_you_mean(word, TYPE_WORDS.split(' ').chain(ITEM_WORDS.split(' ')))
                    .or(Some(fallback.into()));
            }
            (_, Token::Name(_)) if self.expects("SHAPE") => {
                return did_you_mean(word, TYPE_WORDS.split(' '));
            }
            (_, Token::Forward | Token::Import | Token::Void | Token::EventWord | Token::Scene)
                if self.expects("if") =>
            {
                "this goes outside any block"
            }
            (_, Token::Assign) if self.expects("==") && self.expects(")") => {
                "to compare two values, write `==`"
            }
            (Some(Token::String(_) | Token::TemplateEnd), Token::Plus) if self.expects("if") => {
                "only a string alone is speech; write `say(... + ...);`, or a template in backticks"
            }
            (_, Token::Static) if self.expects("forward") => {
                "a global keeps its value anyway, so leave `static` out"
            }
            (_, Token::Stored | Token::Unsaved) => "only a global can be `stored` or `unsaved`",
            (_, Token::Struct | Token::Enum | Token::Class) => "this goes outside any block",
            (_, Token::Ref) if self.expects("INT") => {
                "only the parameter says `ref`, so leave it out here"
            }
            (Some(Token::FatArrow), _) => {
                "put a statement between braces, as in `() => { count++; }`"
            }
            (_, Token::Else) => "this `else` does not follow the body of an `if`",
            (_, Token::PlusPlus) if self.expects("==") => {
                "`++` is a statement of its own, and has no value"
            }
            (Some(Token::Name(_)), Token::Comma) if self.expects("=") => {
                "a declaration has only one name"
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
    let examples =
        "events have names like `space`, `akey`, `leftarrow`, `enter_up` and `leftmouse_down`";
    did_you_mean(word, events.iter().map(String::as_str)).unwrap_or(examples.into())
}
