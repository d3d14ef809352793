//! The syntax tree: a program as it was written, with no name resolved and no type known.

use std::fmt;

use gpl_abi::attribute::Shape;
use gpl_abi::input::Event;
use gpl_abi::value::{Type, Value};

use super::MAX_DEPTH;
use super::lexer::Mistake;
use crate::source::Span;

pub type Body<'a> = Vec<Statement<'a>>;
pub type Attributes<'a> = Vec<(Name<'a>, Expression<'a>)>;

#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    pub text: &'a str,
    pub span: Span,
}

/// What is known of an object's shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Shape(Shape),
    /// The script wrote `shape`, so the object may have any shape.
    Any,
}

impl Kind {
    pub const OBJECT: Kind = Kind::Shape(Shape::Object);
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Kind::Shape(shape) => shape.fmt(formatter),
            Kind::Any => formatter.write_str("shape"),
        }
    }
}

/// A type that a declaration can name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Element {
    Scalar(Type),
    Object(Kind),
}

impl fmt::Display for Element {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Element::Scalar(ty) => ty.fmt(formatter),
            Element::Object(kind) => kind.fmt(formatter),
        }
    }
}

/// Something at the top level of a file or a scene. Imports are not items, since they were followed
/// before parsing.
#[derive(Debug)]
pub enum Item<'a> {
    Declaration(Declaration<'a>),
    Forward {
        name: Name<'a>,
        kind: Kind,
        parameter: Option<Name<'a>>,
        span: Span,
    },
    Handler {
        event: Event,
        body: Body<'a>,
        /// The heading, up to the body.
        span: Span,
        /// The offset just past the closing brace.
        end: u32,
    },
    Animation {
        header: Header<'a>,
        body: Body<'a>,
        /// The offset just past the closing brace.
        end: u32,
    },
    Function(Function<'a>),
    /// `object Name { ... }`, which is `object default { ... }` if it has no declaration.
    Object {
        declaration: Option<Declaration<'a>>,
        block: ObjectBlock<'a>,
        span: Span,
    },
    Member(Declaration<'a>),
    /// `event Name;`, or `event Name(object);` if it is sent to one.
    Notification {
        name: Name<'a>,
        has_target: bool,
    },
    Event {
        header: EventHeader<'a>,
        body: Body<'a>,
        span: Span,
        /// The offset just past the closing brace.
        end: u32,
    },
    Scene {
        name: Name<'a>,
        items: Vec<Item<'a>>,
        /// The offset just past the closing brace.
        end: u32,
    },
}

#[derive(Debug, Default)]
pub struct ObjectBlock<'a> {
    pub body: Body<'a>,
    pub methods: Vec<Function<'a>>,
    /// The offset just past the closing brace, or the end of the declaration if it has no block.
    pub end: u32,
}

#[derive(Debug)]
pub enum EventHeader<'a> {
    /// `verb -> target`
    Use(Party<'a>, Party<'a>),
    Notification(Name<'a>, Option<Party<'a>>),
}

/// One side of an event.
#[derive(Clone, Copy, Debug)]
pub enum Party<'a> {
    Default(Span),
    Named { scene: Option<Name<'a>>, name: Name<'a> },
}

#[derive(Debug)]
pub struct Declaration<'a> {
    pub is_const: bool,
    pub element: Element,
    pub name: Name<'a>,
    pub form: Form<'a>,
    /// The whole declaration, without the `;` that ends it.
    pub span: Span,
}

/// What follows the name in a declaration.
#[derive(Debug)]
pub enum Form<'a> {
    Bare,
    Value(Expression<'a>),
    Attributes(Attributes<'a>),
    /// A size for each pair of brackets, unless they are empty.
    Array {
        sizes: Vec<Option<Expression<'a>>>,
        rows: Option<Initialiser<'a>>,
    },
}

#[derive(Debug)]
pub enum Initialiser<'a> {
    /// `{1, 2}`
    Flat(Vec<Expression<'a>>),
    /// `{{1, 2}, {3, 4}}`
    Rows(Vec<Vec<Expression<'a>>>),
}

/// `animation name(kind parameter)`
#[derive(Debug)]
pub struct Header<'a> {
    pub name: Name<'a>,
    pub kind: Kind,
    pub parameter: Name<'a>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Function<'a> {
    /// The type of the result, which is `None` for a `void` function.
    pub result: Option<Element>,
    pub name: Name<'a>,
    pub parameters: Vec<Parameter<'a>>,
    pub body: Body<'a>,
    /// The source from the result's type to the parenthesis that closes the parameters.
    pub heading: Span,
    pub closing_brace: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter<'a> {
    pub is_const: bool,
    pub element: Element,
    pub name: Name<'a>,
    /// The number of pairs of brackets after the name, which is 0 unless it is an array.
    pub dimensions: usize,
    pub span: Span,
}

#[derive(Debug)]
pub struct Statement<'a> {
    pub kind: StatementKind<'a>,
    /// The whole statement with any bodies that it has, but without its own `;`.
    pub span: Span,
    depth: u32,
}

#[derive(Debug)]
pub enum StatementKind<'a> {
    Declaration(Box<Declaration<'a>>),
    Assign(Box<Assignment<'a>>),
    Call(Call<'a>),
    /// A `spawn` or a `start`, whose value is not wanted.
    Discard(Expression<'a>),
    Member(Box<Declaration<'a>>),
    /// A local that keeps its value from one run of its block to the next.
    Static(Box<Declaration<'a>>),
    /// `Name:`, which makes an object the active one.
    Activate(Expression<'a>),
    /// A string that stands alone as a statement, which the active object says.
    Say(Expression<'a>),
    Delay(Option<Expression<'a>>),
    /// `delay until` waits for the condition to hold, and `delay while` for it not to.
    Await {
        condition: Expression<'a>,
        wanted: bool,
    },
    Print(Expression<'a>),
    Exit(Expression<'a>),
    Block(Body<'a>),
    If {
        condition: Expression<'a>,
        then: Body<'a>,
        /// The offset just past `then`, which is before any `else`.
        then_end: u32,
        otherwise: Body<'a>,
    },
    Loop(Box<Loop<'a>>),
    Each(Box<Each<'a>>),
    Switch {
        value: Expression<'a>,
        cases: Vec<Case<'a>>,
    },
    Break,
    Continue,
    Return(Option<Expression<'a>>),
}

/// `for (start; condition; step) body`, or `while (condition) body`.
#[derive(Debug)]
pub struct Loop<'a> {
    pub word: &'static str,
    pub start: Option<Statement<'a>>,
    pub condition: Expression<'a>,
    pub step: Option<Statement<'a>>,
    pub body: Body<'a>,
}

/// `for (element item in collection) body`
#[derive(Debug)]
pub struct Each<'a> {
    pub element: Option<Element>,
    pub item: Name<'a>,
    pub collection: Expression<'a>,
    pub body: Body<'a>,
}

#[derive(Debug)]
pub struct Case<'a> {
    /// The values after `case`. The list is empty for `default`.
    pub labels: Vec<Expression<'a>>,
    /// The source from `case` or `default` up to the colon.
    pub span: Span,
    pub body: Body<'a>,
}

#[derive(Debug)]
pub struct Assignment<'a> {
    pub target: Variable<'a>,
    pub operator: AssignOperator,
    /// The value on the right, which `++` and `--` do not have.
    pub value: Option<Expression<'a>>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AssignOperator {
    Set,
    /// An operator such as `+=`, which combines the old value with the new one.
    Update(BinaryOperator),
    /// `++` adds 1, and `--` subtracts it.
    Step(BinaryOperator),
}

/// `name[index][index].member`, or `name(arguments).member`.
#[derive(Debug)]
pub struct Variable<'a> {
    /// The scene in `Scene.array[index]`. Without an index, the parser cannot tell a scene from an
    /// object, and takes the second name for a member.
    pub scene: Option<Name<'a>>,
    pub name: Name<'a>,
    pub call: Option<Box<Call<'a>>>,
    pub indexes: Vec<Expression<'a>>,
    pub members: Vec<Name<'a>>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Call<'a> {
    /// The object before the dot, if this is a call of a method.
    pub receiver: Option<Expression<'a>>,
    pub name: Name<'a>,
    /// Whether the name has an `@` before it.
    pub is_builtin: bool,
    pub arguments: Vec<Expression<'a>>,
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
    Literal(Value),
    None,
    /// The pieces of a template in order. The texts between its holes are string literals.
    Template(Vec<Expression<'a>>),
    Variable(Box<Variable<'a>>),
    Call(Box<Call<'a>>),
    Spawn(Kind, Attributes<'a>),
    Start(Box<Call<'a>>),
    Parenthesised(Box<Expression<'a>>),
    Unary(UnaryOperator, Box<Expression<'a>>),
    Binary(BinaryOperator, Box<[Expression<'a>; 2]>),
    /// `condition ? one : other`
    Choice(Box<[Expression<'a>; 3]>),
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
    /// gpl's own functions are reserved words, and are checked just as its prefix operators are.
    UnaryOperator {
        Negate "-", Not "!", Complement "~", Sin "sin", Cos "cos", Tan "tan", Asin "asin",
        Acos "acos", Atan "atan", Sqrt "sqrt", Abs "abs", Floor "floor", Random "random",
    }
}

operators! {
    BinaryOperator {
        Or "||", And "&&", BitOr "|", BitXor "^", BitAnd "&", Equal "==", NotEqual "!=", Less "<",
        Greater ">", LessOrEqual "<=", GreaterOrEqual ">=", ShiftLeft "<<", ShiftRight ">>", Add "+",
        Subtract "-", Multiply "*", Divide "/", Remainder "%", Touches "touches", Near "near",
    }
}

type Bounded<T> = Result<T, (Mistake, Span)>;

impl<'a> Item<'a> {
    /// `object Lamp;` makes an object, unlike `object held = none;` or the list `object things[];`.
    pub(super) fn declaration(declaration: Declaration<'a>) -> Item<'a> {
        let makes_objects = match &declaration.form {
            Form::Bare | Form::Attributes(_) => true,
            Form::Array { sizes, rows: None } => !matches!(sizes[..], [None]),
            _ => false,
        };
        match makes_objects && declaration.element == Element::Object(Kind::OBJECT) {
            true => Item::Object {
                span: declaration.span,
                block: ObjectBlock { end: declaration.span.end, ..ObjectBlock::default() },
                declaration: Some(declaration),
            },
            false => Item::Declaration(declaration),
        }
    }

    /// Returns the bodies that the item holds directly. A scene has none, as its items hold their own.
    pub fn bodies(&self) -> Vec<&Body<'a>> {
        match self {
            Item::Handler { body, .. }
            | Item::Animation { body, .. }
            | Item::Event { body, .. } => vec![body],
            Item::Function(function) => vec![&function.body],
            Item::Object { block, .. } => {
                block.methods.iter().map(|method| &method.body).chain([&block.body]).collect()
            }
            _ => vec![],
        }
    }
}

impl<'a> Statement<'a> {
    pub(super) fn new(kind: StatementKind<'a>, span: Span) -> Bounded<Statement<'a>> {
        let statement = Statement { kind, span, depth: 0 };
        let inner = statement.bodies().into_iter().flatten().map(|inner| inner.depth).max();
        Ok(Statement { depth: one_deeper(inner, span)?, ..statement })
    }

    pub fn bodies(&self) -> Vec<&Body<'a>> {
        match &self.kind {
            StatementKind::Block(body) => vec![body],
            StatementKind::If { then, otherwise, .. } => vec![then, otherwise],
            StatementKind::Loop(repeat) => vec![&repeat.body],
            StatementKind::Each(each) => vec![&each.body],
            StatementKind::Switch { cases, .. } => cases.iter().map(|case| &case.body).collect(),
            _ => vec![],
        }
    }
}

impl<'a> Variable<'a> {
    pub(super) fn new(name: Name<'a>, call: Option<Call<'a>>) -> Variable<'a> {
        let span = call.as_ref().map_or(name.span, |call| call.span);
        Variable {
            scene: None,
            name,
            call: call.map(Box::new),
            indexes: Vec::new(),
            members: Vec::new(),
            span,
        }
    }

    pub(super) fn with_member(mut self, member: Name<'a>) -> Variable<'a> {
        self.members.push(member);
        Variable { span: self.span.to(member.span), ..self }
    }

    pub(super) fn with_index(
        mut self,
        index: Expression<'a>,
        brackets: Span,
    ) -> Bounded<Variable<'a>> {
        match self.members[..] {
            [] => {}
            [array] if self.call.is_none() && self.indexes.is_empty() => {
                self.scene = Some(self.name);
                self.name = array;
                self.members = Vec::new()
            }
            _ => return Err((Mistake::IndexedMember, brackets)),
        }
        self.indexes.push(index);
        Ok(Variable { span: self.span.to(brackets), ..self })
    }
}

impl Call<'_> {
    fn depth(&self) -> Option<u32> {
        self.receiver.iter().chain(&self.arguments).map(|operand| operand.depth).max()
    }
}

impl<'a> Expression<'a> {
    pub(super) fn new(kind: ExpressionKind<'a>, span: Span) -> Bounded<Expression<'a>> {
        let deepest = |inner: &[Expression]| inner.iter().map(|inner| inner.depth).max();
        let inner = match &kind {
            ExpressionKind::Literal(_) | ExpressionKind::None => None,
            ExpressionKind::Template(pieces) => deepest(pieces),
            ExpressionKind::Variable(variable) => {
                deepest(&variable.indexes).max(variable.call.as_ref().and_then(|call| call.depth()))
            }
            ExpressionKind::Call(call) | ExpressionKind::Start(call) => call.depth(),
            ExpressionKind::Spawn(_, attributes) => {
                attributes.iter().map(|(_, value)| value.depth).max()
            }
            ExpressionKind::Parenthesised(inner) | ExpressionKind::Unary(_, inner) => {
                Some(inner.depth)
            }
            ExpressionKind::Binary(_, operands) => deepest(&operands[..]),
            ExpressionKind::Choice(operands) => deepest(&operands[..]),
        };
        Ok(Expression { kind, span, depth: one_deeper(inner, span)? })
    }

    pub(super) fn unary(operator: UnaryOperator, operand: Self, span: Span) -> Bounded<Self> {
        Expression::new(ExpressionKind::Unary(operator, Box::new(operand)), span)
    }

    pub(super) fn binary(left: Self, operator: BinaryOperator, right: Self) -> Bounded<Self> {
        let span = left.span.to(right.span);
        Expression::new(ExpressionKind::Binary(operator, Box::new([left, right])), span)
    }
}

fn one_deeper(inner: Option<u32>, span: Span) -> Bounded<u32> {
    let depth = inner.unwrap_or(0) + 1;
    if depth <= MAX_DEPTH {
        Ok(depth)
    } else {
        Err((Mistake::TooDeep, Span { end: span.start, ..span }))
    }
}
