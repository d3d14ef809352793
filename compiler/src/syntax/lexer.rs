//! Splits the source into tokens.

use gpl_runtime::attribute::Shape;
use gpl_runtime::input::Event;
use gpl_runtime::value::Type;
use logos::Logos;

use super::ast::UnaryOperator;
use crate::source::{Source, Span};

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[ \t\r\n\x0b\x0c]+")]
#[logos(skip(r"//[^\n]*", allow_greedy = true))]
#[rustfmt::skip]
pub enum Token<'a> {
    #[regex("[A-Za-z_][A-Za-z0-9_]*")]
    Name(&'a str),
    #[regex("[0-9]+", |lexer| wrapping_int(lexer.slice()))]
    #[token("true", |_| 1)]
    #[token("false", |_| 0)]
    Int(i32),
    #[regex(r"[0-9]+\.[0-9]*|\.[0-9]+", |lexer| lexer.slice().parse().ok())]
    Double(f64),
    #[regex(r#""[^"\n]*""#, |lexer| lexer.slice().trim_matches('"'))]
    String(&'a str),

    #[token("int", |_| Type::Int)]
    #[token("double", |_| Type::Double)]
    #[token("string", |_| Type::String)]
    Scalar(Type),

    #[token("rectangle", |_| Shape::Rectangle)]
    #[token("circle", |_| Shape::Circle)]
    #[token("triangle", |_| Shape::Triangle)]
    #[token("textbox", |_| Shape::Textbox)]
    #[token("pixmap", |_| Shape::Pixmap)]
    Shape(Shape),

    #[token("sin", |_| UnaryOperator::Sin)]
    #[token("cos", |_| UnaryOperator::Cos)]
    #[token("tan", |_| UnaryOperator::Tan)]
    #[token("asin", |_| UnaryOperator::Asin)]
    #[token("acos", |_| UnaryOperator::Acos)]
    #[token("atan", |_| UnaryOperator::Atan)]
    #[token("sqrt", |_| UnaryOperator::Sqrt)]
    #[token("abs", |_| UnaryOperator::Abs)]
    #[token("floor", |_| UnaryOperator::Floor)]
    #[token("random", |_| UnaryOperator::Random)]
    Function(UnaryOperator),

    /// The name of an event, after `on`. Anywhere else it is a plain name.
    Event(Event),

    #[token("animation")] Animation,
    #[token("else")] Else,
    #[token("exit")] Exit,
    #[token("for")] For,
    #[token("forward")] Forward,
    #[token("if")] If,
    #[token("initialization")] Initialization,
    #[token("near")] Near,
    #[token("on")] On,
    #[token("print")] Print,
    #[token("termination")] Termination,
    #[token("touches")] Touches,

    #[token("(")] OpenParenthesis,
    #[token(")")] CloseParenthesis,
    #[token("{")] OpenBrace,
    #[token("}")] CloseBrace,
    #[token("[")] OpenBracket,
    #[token("]")] CloseBracket,
    #[token(";")] Semicolon,
    #[token(",")] Comma,
    #[token(".")] Period,
    #[token("=")] Assign,
    #[token("+=")] PlusAssign,
    #[token("-=")] MinusAssign,
    #[token("++")] PlusPlus,
    #[token("--")] MinusMinus,
    #[token("+")] Plus,
    #[token("-")] Minus,
    #[token("*")] Star,
    #[token("/")] Slash,
    #[token("%")] Percent,
    #[token("<")] Less,
    #[token(">")] Greater,
    #[token("<=")] LessOrEqual,
    #[token(">=")] GreaterOrEqual,
    #[token("==")] Equal,
    #[token("!=")] NotEqual,
    #[token("!")] Not,
    #[token("&&")] And,
    #[token("||")] Or,
}

/// What can be wrong with a program's syntax, apart from a token out of place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mistake {
    StrayCharacter,
    Undecodable,
    TooDeep,
}

/// Each token between its start and its end, as the parser takes it.
pub fn tokens(
    source: &Source,
) -> impl Iterator<Item = Result<(u32, Token<'_>, u32), (Mistake, Span)>> {
    let mut follows_on = false;
    Token::lexer(&source.text).spanned().map(move |(token, range)| {
        let span = Span::new(range.start, range.end);
        if source.is_damaged && source.slice(span).contains(char::REPLACEMENT_CHARACTER) {
            return Err((Mistake::Undecodable, span));
        }
        let token = match token.map_err(|()| (Mistake::StrayCharacter, span))? {
            Token::Name(name) if follows_on && let Some(event) = event_called(name) => {
                Token::Event(event)
            }
            token => token,
        };
        follows_on = token == Token::On;
        Ok((span.start, token, span.end))
    })
}

fn event_called(name: &str) -> Option<Event> {
    Event::all_inputs().find(|event| event.to_string() == name)
}

fn wrapping_int(digits: &str) -> i32 {
    digits
        .bytes()
        .fold(0, |value: i32, digit| value.wrapping_mul(10).wrapping_add((digit - b'0').into()))
}
