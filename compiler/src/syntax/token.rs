//! The tokens, and the text that makes each.

use gpl_abi::attribute::Shape;
use gpl_abi::input::Event;
use gpl_abi::value::Type;
use logos::Logos;

use super::ast::{BinaryOperator, Kind, UnaryOperator};

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
// Text that is pasted from a web page has no-break spaces, and some that have no width.
#[logos(skip r"[\s\u{200b}\u{2060}\u{feff}]+")]
#[logos(skip(r"//[^\n]*", allow_greedy = true))]
#[logos(skip r"/\*([^*]|\*+[^*/])*\*+/")]
#[rustfmt::skip]
pub enum Token<'a> {
    #[regex("[A-Za-z_][A-Za-z0-9_]*")]
    Name(&'a str),
    /// `@name`, by which the standard library calls the runtime.
    #[regex("@[a-z0-9_]+", |lexer| &lexer.slice()[1..])]
    Builtin(&'a str),
    #[regex("[0-9]+", |lexer| wrapping_int(lexer.slice(), 10))]
    #[regex("0[xX][0-9a-fA-F]+", |lexer| wrapping_int(&lexer.slice()[2..], 16))]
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

    #[token("rectangle", |_| Kind::Shape(Shape::Rectangle))]
    #[token("circle", |_| Kind::Shape(Shape::Circle))]
    #[token("triangle", |_| Kind::Shape(Shape::Triangle))]
    #[token("textbox", |_| Kind::Shape(Shape::Textbox))]
    #[token("pixmap", |_| Kind::Shape(Shape::Pixmap))]
    Shape(Kind),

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

    /// The text between the holes of a template, with its escapes as they were written.
    TemplateText(&'a str),
    #[token("`")] TemplateStart,
    TemplateEnd,
    /// A name that stands where only a type can.
    TypeName(&'a str),
    /// The `(` before the parameters of an unnamed function.
    OpenParameters,
    /// A `=>` that a block follows.
        BlockArrow,
    /// The `void` in the type of a function value.
    NoResult,

    // These are plain names until the lexer has looked at their context.
    Class, Enum, Ref, Stored, Struct, Unsaved,
    Break, Case, Const, Continue, Default, Delay, EventWord, Import, In, Member, None, Object, Return,
    Scene, Spawn, Start, Static, Switch, Until, Void, While,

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
    #[token("+=", |_| BinaryOperator::Add)]
    #[token("-=", |_| BinaryOperator::Subtract)]
    #[token("*=", |_| BinaryOperator::Multiply)]
    #[token("/=", |_| BinaryOperator::Divide)]
    #[token("%=", |_| BinaryOperator::Remainder)]
    #[token("&=", |_| BinaryOperator::BitAnd)]
    #[token("|=", |_| BinaryOperator::BitOr)]
    #[token("^=", |_| BinaryOperator::BitXor)]
    #[token("<<=", |_| BinaryOperator::ShiftLeft)]
    #[token(">>=", |_| BinaryOperator::ShiftRight)]
    Update(BinaryOperator),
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
    #[token("&")] Ampersand,
    #[token("|")] Bar,
    #[token("^")] Caret,
    #[token("~")] Tilde,
    #[token("<<")] ShiftLeft,
    #[token(">>")] ShiftRight,
    #[token("->")] Arrow,
    #[token("=>")] FatArrow,
    #[token("?")] Question,
    #[token(":")] Colon,
    #[token("/*")] UnclosedComment,
}

fn wrapping_int(digits: &str, radix: u32) -> i32 {
    let digits = digits.chars().filter_map(|digit| digit.to_digit(radix));
    digits.fold(0u32, |value, digit| value.wrapping_mul(radix).wrapping_add(digit)).cast_signed()
}
