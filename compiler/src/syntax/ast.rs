//! The syntax tree: a program as it was written, with no name resolved and no type known.

use std::fmt;

use gpl_abi::attribute::Shape;
use gpl_abi::input::Event;
use gpl_abi::keys::Keeping;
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

/// A type as it is written.
#[derive(Debug)]
pub struct TypeName<'a> {
    pub kind: TypeKind<'a>,
    pub span: Span,
    depth: u32,
}

#[derive(Debug)]
pub enum TypeKind<'a> {
    Scalar(Type),
    Object(Kind),
    /// A struct, an enum, a class or a generic function's parameter.
    Named(Name<'a>),
    /// `element[]`
    List(Box<TypeName<'a>>),
    /// `value[key]`. The key comes first here.
    Dictionary(Box<[TypeName<'a>; 2]>),
    /// `result(parameters)`
    Function(Option<Box<TypeName<'a>>>, Vec<TypeName<'a>>),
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
    Struct {
        name: Name<'a>,
        fields: Vec<Declaration<'a>>,
    },
    Enum {
        name: Name<'a>,
        values: Vec<Name<'a>>,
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
    /// Whether it is declared with `class`.
    pub is_pattern: bool,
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
    pub keeping: Keeping,
    pub ty: TypeName<'a>,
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
        value: Option<Expression<'a>>,
    },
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
    pub result: Option<TypeName<'a>>,
    pub name: Name<'a>,
    /// The names between `<` and `>`, if it is generic.
    pub type_parameters: Vec<Name<'a>>,
    pub parameters: Vec<Parameter<'a>>,
    pub body: Body<'a>,
    /// The source from the result's type to the parenthesis that closes the parameters.
    pub heading: Span,
    pub closing_brace: Span,
}

/// `(parameters) => body`, or the block of `start { }`.
#[derive(Debug)]
pub struct Unnamed<'a> {
    pub parameters: Vec<Binder<'a>>,
    /// A body that is only a value is one `return` here.
    pub body: Body<'a>,
    pub is_value: bool,
    pub span: Span,
}

/// The variable of a loop or the parameter of an unnamed function, which need not name its type.
#[derive(Debug)]
pub struct Binder<'a> {
    pub is_ref: bool,
    pub ty: Option<TypeName<'a>>,
    pub name: Name<'a>,
}

#[derive(Debug)]
pub struct Parameter<'a> {
    pub is_const: bool,
    pub is_ref: bool,
    pub ty: TypeName<'a>,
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

/// `for (item in collection) body`, or `for (item, value in dictionary) body`.
#[derive(Debug)]
pub struct Each<'a> {
    pub item: Binder<'a>,
    pub value: Option<Binder<'a>>,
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

/// `name[index].member` and the like.
#[derive(Debug)]
pub struct Variable<'a> {
    /// If it starts with a value, this is only what an error calls that.
    pub name: Name<'a>,
    /// The call or the parentheses that it starts with, if it does not start with a name.
    pub head: Option<Box<Expression<'a>>>,
    pub steps: Vec<Step<'a>>,
    pub span: Span,
}

#[derive(Debug)]
pub enum Step<'a> {
    /// It comes with the place of its brackets.
    Index(Expression<'a>, Span),
    /// The parser cannot tell a scene or an enum from an object, so this follows those too.
    Member(Name<'a>),
}

#[derive(Debug)]
pub struct Call<'a> {
    /// What stands before the dot. In `handlers[i](...)` it is the function itself, and the name is empty.
    pub receiver: Option<Expression<'a>>,
    /// The names that some of the arguments have, each with the position of its argument.
    pub labels: Vec<(usize, Name<'a>)>,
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
    /// Whether an unnamed function is anywhere within it.
    pub has_body: bool,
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
    /// `spawn Class(member = value)`
    SpawnHeir(Box<Expression<'a>>, Attributes<'a>),
    StartBlock(Box<Unnamed<'a>>),
    Function(Box<Unnamed<'a>>),
    /// `{1, 2}`, or `{}`, which can be a dictionary too.
    List(Vec<Expression<'a>>),
    /// Each key with its value.
    Dictionary(Vec<Entry<'a>>),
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
            Form::Array { sizes, value: None } => !matches!(sizes[..], [None]),
            _ => false,
        };
        match makes_objects
            && matches!(declaration.ty.kind, TypeKind::Object(Kind::OBJECT))
            && declaration.keeping == Keeping::Saved
        {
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

impl<'a> TypeName<'a> {
    pub(super) fn plain(kind: TypeKind<'a>, span: Span) -> TypeName<'a> {
        TypeName { kind, span, depth: 0 }
    }

    pub(super) fn new(kind: TypeKind<'a>, span: Span) -> Bounded<TypeName<'a>> {
        let inner = match &kind {
            TypeKind::List(element) => Some(element.depth),
            TypeKind::Dictionary(entry) => entry.iter().map(|side| side.depth).max(),
            TypeKind::Function(result, parameters) => {
                parameters.iter().chain(result.as_deref()).map(|inner| inner.depth).max()
            }
            _ => None,
        };
        Ok(TypeName { kind, span, depth: one_deeper(inner, span)? })
    }
}

impl<'a> Declaration<'a> {
    pub(super) fn new(
        ty: TypeName<'a>,
        name: Name<'a>,
        form: Form<'a>,
        end: u32,
    ) -> Declaration<'a> {
        Declaration {
            is_const: false,
            keeping: Keeping::Saved,
            span: Span { end, ..ty.span },
            ty,
            name,
            form,
        }
    }

    pub fn expressions(&self) -> Vec<&Expression<'a>> {
        match &self.form {
            Form::Attributes(attributes) => attributes.iter().map(|(_, value)| value).collect(),
            Form::Array { sizes, value } => sizes.iter().flatten().chain(value).collect(),
            _ => self.value().into_iter().collect(),
        }
    }

    /// What follows its `=`.
    pub fn value(&self) -> Option<&Expression<'a>> {
        match &self.form {
            Form::Value(value) | Form::Array { value: Some(value), .. } => Some(value),
            _ => None,
        }
    }
}

impl<'a> Unnamed<'a> {
    pub(super) fn of_value(
        parameters: Vec<Binder<'a>>,
        value: Expression<'a>,
        span: Span,
    ) -> Unnamed<'a> {
        let statement = Statement {
            span: value.span,
            depth: value.depth,
            kind: StatementKind::Return(Some(value)),
        };
        Unnamed { parameters, body: vec![statement], is_value: true, span }
    }
}

impl<'a> Statement<'a> {
    pub(super) fn new(kind: StatementKind<'a>, span: Span) -> Bounded<Statement<'a>> {
        let statement = Statement { kind, span, depth: 0 };
        let inner = statement.bodies().into_iter().flatten().map(|inner| inner.depth).max();
        // An expression can hold statements again, so those count towards the depth too.
        let values = statement
            .expressions()
            .into_iter()
            .filter(|value| value.has_body)
            .map(|value| value.depth)
            .max();
        Ok(Statement { depth: one_deeper(inner.max(values), span)?, ..statement })
    }

    /// Its own expressions, without those of its bodies.
    pub fn expressions(&self) -> Vec<&Expression<'a>> {
        match &self.kind {
            StatementKind::Declaration(own)
            | StatementKind::Member(own)
            | StatementKind::Static(own) => own.expressions(),
            StatementKind::Assign(own) => own.target.operands().chain(&own.value).collect(),
            StatementKind::Call(call) => call.operands().collect(),
            StatementKind::Discard(only)
            | StatementKind::Activate(only)
            | StatementKind::Say(only)
            | StatementKind::Print(only)
            | StatementKind::Exit(only)
            | StatementKind::Await { condition: only, .. }
            | StatementKind::If { condition: only, .. }
            | StatementKind::Switch { value: only, .. } => vec![only],
            StatementKind::Delay(value) | StatementKind::Return(value) => value.iter().collect(),
            StatementKind::Loop(own) => own
                .start
                .iter()
                .chain(&own.step)
                .flat_map(Statement::expressions)
                .chain([&own.condition])
                .collect(),
            StatementKind::Each(each) => vec![&each.collection],
            StatementKind::Block(_) | StatementKind::Break | StatementKind::Continue => Vec::new(),
        }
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
    pub(super) fn named(name: Name<'a>) -> Variable<'a> {
        Variable { name, head: None, steps: Vec::new(), span: name.span }
    }

    pub(super) fn after(kind: ExpressionKind<'a>, span: Span) -> Bounded<Variable<'a>> {
        let name = match &kind {
            ExpressionKind::Call(call) => call.name,
            _ => Name { text: "(...)", span },
        };
        Ok(Variable {
            name,
            head: Some(Box::new(Expression::new(kind, span)?)),
            steps: Vec::new(),
            span,
        })
    }

    pub(super) fn with(mut self, step: Step<'a>) -> Bounded<Variable<'a>> {
        let span = self.span.to(step.span());
        one_deeper(Some(self.steps.len() as u32), span)?;
        self.steps.push(step);
        Ok(Variable { span, ..self })
    }

    /// The name, if that is all that it is.
    pub fn plain_name(&self) -> Option<Name<'a>> {
        (self.head.is_none() && self.steps.is_empty()).then_some(self.name)
    }

    /// The value that it starts with, and its indexes.
    pub fn operands(&self) -> impl Iterator<Item = &Expression<'a>> {
        let indexes = self
            .steps
            .iter()
            .filter_map(|step| if let Step::Index(index, _) = step { Some(index) } else { None });
        self.head.as_deref().into_iter().chain(indexes)
    }
}

impl Step<'_> {
    pub fn span(&self) -> Span {
        match self {
            Step::Index(_, brackets) => *brackets,
            Step::Member(name) => name.span,
        }
    }
}

impl<'a> Call<'a> {
    pub(super) fn new(
        receiver: Option<Expression<'a>>,
        name: Name<'a>,
        given: Vec<(Option<Name<'a>>, Expression<'a>)>,
        end: u32,
    ) -> Call<'a> {
        let span = Span { end, ..receiver.as_ref().map_or(name.span, |receiver| receiver.span) };
        let labels = given
            .iter()
            .enumerate()
            .filter_map(|(position, (label, _))| Some((position, (*label)?)))
            .collect();
        let arguments = given.into_iter().map(|(_, argument)| argument).collect();
        Call { receiver, name, labels, is_builtin: false, arguments, span }
    }
    pub fn operands(&self) -> impl Iterator<Item = &Expression<'a>> {
        self.receiver.iter().chain(&self.arguments)
    }
}

impl<'a> Expression<'a> {
    pub(super) fn new(kind: ExpressionKind<'a>, span: Span) -> Bounded<Expression<'a>> {
        let mut expression = Expression { kind, span, depth: 0, has_body: false };
        let mut inner = None;
        let mut has_body = false;
        expression.each_operand(|operand| {
            inner = inner.max(Some(operand.depth));
            has_body |= operand.has_body;
        });
        match &expression.kind {
            ExpressionKind::Function(unnamed) | ExpressionKind::StartBlock(unnamed) => {
                inner = unnamed.body.iter().map(|statement| statement.depth).max();
                has_body = true;
            }
            ExpressionKind::Variable(variable) if variable.steps.len() > 1 => {
                inner = Some(inner.unwrap_or(0) + variable.steps.len() as u32)
            }
            _ => {}
        }
        expression.depth = one_deeper(inner, span)?;
        Ok(Expression { has_body, ..expression })
    }

    /// Visits the expressions directly within this one, but not those in the body of an unnamed function.
    pub fn each_operand<'e>(&'e self, mut visit: impl FnMut(&'e Expression<'a>)) {
        match &self.kind {
            ExpressionKind::Literal(_)
            | ExpressionKind::None
            | ExpressionKind::Function(_)
            | ExpressionKind::StartBlock(_) => {}
            ExpressionKind::Template(operands) | ExpressionKind::List(operands) => {
                operands.iter().for_each(visit)
            }
            ExpressionKind::Dictionary(entries) => entries.iter().flatten().for_each(visit),
            ExpressionKind::Variable(variable) => variable.operands().for_each(visit),
            ExpressionKind::Call(call) | ExpressionKind::Start(call) => {
                call.operands().for_each(visit)
            }
            ExpressionKind::Spawn(_, attributes) => {
                attributes.iter().for_each(|(_, value)| visit(value))
            }
            ExpressionKind::SpawnHeir(class, attributes) => {
                visit(class);
                attributes.iter().for_each(|(_, value)| visit(value))
            }
            ExpressionKind::Parenthesised(inner) | ExpressionKind::Unary(_, inner) => visit(inner),
            ExpressionKind::Binary(_, operands) => operands.iter().for_each(visit),
            ExpressionKind::Choice(operands) => operands.iter().for_each(visit),
        }
    }

    /// The name, if that is all that it is.
    pub fn plain_name(&self) -> Option<Name<'a>> {
        if let ExpressionKind::Variable(variable) = &self.kind {
            variable.plain_name()
        } else {
            None
        }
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

/// A key and its value, in a dictionary that is written out.
pub type Entry<'a> = [Expression<'a>; 2];
