//! The syntax tree: a program as it was written, with no name resolved and no type known.

use gpl_runtime::attribute::Shape;
use gpl_runtime::input::Event;
use gpl_runtime::value::Type;

use super::MAX_DEPTH;
use super::lexer::Mistake;
use crate::source::Span;

#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    pub text: &'a str,
    pub span: Span,
}

#[derive(Debug)]
pub enum Item<'a> {
    Declaration(Declaration<'a>),
    Handler { event: Event, body: Vec<Statement<'a>> },
    Animation { header: Header<'a>, body: Vec<Statement<'a>> },
}

#[derive(Debug)]
pub struct Declaration<'a> {
    pub name: Name<'a>,
    pub kind: DeclarationKind<'a>,
    /// Without the `;`.
    pub span: Span,
}

#[derive(Debug)]
pub enum DeclarationKind<'a> {
    Variable { ty: Type, value: Option<Expression<'a>> },
    Object { shape: Shape, attributes: Vec<(Name<'a>, Expression<'a>)> },
    Array { element: Element, size: Expression<'a> },
    Forward { shape: Shape, parameter: Option<Name<'a>> },
}

#[derive(Clone, Copy, Debug)]
pub enum Element {
    Scalar(Type),
    Object(Shape),
}

/// `animation name(shape parameter)`
#[derive(Debug)]
pub struct Header<'a> {
    pub name: Name<'a>,
    pub shape: Shape,
    pub parameter: Name<'a>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Statement<'a> {
    pub kind: StatementKind<'a>,
    /// Without its own `;`, but with the bodies of an `if` or a `for`.
    pub span: Span,
    depth: u32,
}

#[derive(Debug)]
pub enum StatementKind<'a> {
    Assign(Assignment<'a>),
    If { condition: Expression<'a>, then: Vec<Statement<'a>>, otherwise: Vec<Statement<'a>> },
    For(Box<For<'a>>),
    Print(Expression<'a>),
    Exit(Expression<'a>),
}

#[derive(Debug)]
pub struct For<'a> {
    pub start: Option<Assignment<'a>>,
    pub condition: Expression<'a>,
    pub step: Option<Assignment<'a>>,
    pub body: Vec<Statement<'a>>,
}

#[derive(Debug)]
pub struct Assignment<'a> {
    pub target: Variable<'a>,
    pub operator: AssignOperator,
    /// `++` and `--` have none.
    pub value: Option<Expression<'a>>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AssignOperator {
    Set,
    Add,
    Subtract,
    Increment,
    Decrement,
}

/// `name[index].member`
#[derive(Debug)]
pub struct Variable<'a> {
    pub name: Name<'a>,
    pub index: Option<Box<Expression<'a>>>,
    pub member: Option<Name<'a>>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Expression<'a> {
    pub kind: ExpressionKind<'a>,
    pub span: Span,
    depth: u32,
}

#[derive(Debug)]
pub enum ExpressionKind<'a> {
    Int(i32),
    Double(f64),
    String(&'a str),
    Variable(Variable<'a>),
    Parenthesised(Box<Expression<'a>>),
    Unary(UnaryOperator, Box<Expression<'a>>),
    Binary(BinaryOperator, Box<[Expression<'a>; 2]>),
}

macro_rules! operators {
    ($(#[$help:meta])* $name:ident { $($variant:ident $spelling:literal),* $(,)? }) => {
        $(#[$help])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum $name { $($variant),* }

        impl $name {
            pub fn spelling(self) -> &'static str {
                match self { $($name::$variant => $spelling),* }
            }
        }
    };
}

operators! {
    /// The language's functions are checked just as its prefix operators are.
    UnaryOperator {
        Negate "-", Not "!", Sin "sin", Cos "cos", Tan "tan", Asin "asin", Acos "acos", Atan "atan",
        Sqrt "sqrt", Abs "abs", Floor "floor", Random "random",
    }
}

operators! {
    BinaryOperator {
        Or "||", And "&&", Equal "==", NotEqual "!=", Less "<", Greater ">", LessOrEqual "<=",
        GreaterOrEqual ">=", Add "+", Subtract "-", Multiply "*", Divide "/", Remainder "%",
        Touches "touches", Near "near",
    }
}

impl<'a> Statement<'a> {
    pub(super) fn new(
        kind: StatementKind<'a>,
        span: Span,
    ) -> Result<Statement<'a>, (Mistake, Span)> {
        let deepest =
            |body: &[Statement]| body.iter().map(|statement| statement.depth).max().unwrap_or(0);
        let inner = match &kind {
            StatementKind::If { then, otherwise, .. } => deepest(then).max(deepest(otherwise)),
            StatementKind::For(for_loop) => deepest(&for_loop.body),
            _ => 0,
        };
        Ok(Statement { kind, span, depth: one_deeper(inner, span)? })
    }
}

impl<'a> Expression<'a> {
    pub(super) fn new(
        kind: ExpressionKind<'a>,
        span: Span,
    ) -> Result<Expression<'a>, (Mistake, Span)> {
        let inner = match &kind {
            ExpressionKind::Variable(Variable { index: Some(inner), .. }) => inner.depth,
            ExpressionKind::Parenthesised(inner) | ExpressionKind::Unary(_, inner) => inner.depth,
            ExpressionKind::Binary(_, operands) => operands[0].depth.max(operands[1].depth),
            _ => 0,
        };
        Ok(Expression { kind, span, depth: one_deeper(inner, span)? })
    }

    pub(super) fn unary(
        operator: UnaryOperator,
        operand: Self,
        span: Span,
    ) -> Result<Self, (Mistake, Span)> {
        Expression::new(ExpressionKind::Unary(operator, Box::new(operand)), span)
    }

    pub(super) fn binary(
        left: Self,
        operator: BinaryOperator,
        right: Self,
    ) -> Result<Self, (Mistake, Span)> {
        let span = left.span.to(right.span);
        Expression::new(ExpressionKind::Binary(operator, Box::new([left, right])), span)
    }
}

fn one_deeper(depth: u32, span: Span) -> Result<u32, (Mistake, Span)> {
    if depth < MAX_DEPTH {
        Ok(depth + 1)
    } else {
        Err((Mistake::TooDeep, Span { end: span.start, ..span }))
    }
}
