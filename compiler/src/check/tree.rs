//! The typed tree: a program in which every name is resolved, every call is chosen and every value has a type.
//!
//! It still has the shape of the source. A value is not converted here: where an int stands for a double,
//! lowering widens it. Lowering is only ever given a tree without errors, so it cannot fail.

use gpl_abi::attribute::Shape;
use gpl_abi::builtins::Builtin;
use gpl_abi::value::Value;
use rustc_hash::{FxHashMap, FxHashSet};

pub use super::types::Type;
use crate::resolve::definitions::{DefinitionId, RoutineId};
use crate::resolve::fields::Field;
use crate::resolve::methods::SelectorId;
use crate::resolve::{Intrinsic, Names};
use crate::source::Span;
use crate::syntax::ast::{BinaryOperator, UnaryOperator};

pub struct Program {
    /// The `static` locals and then the globals, in the order in which start-up makes them.
    pub declarations: Vec<Declaration>,
    /// The name of each `static` local outside its block, such as `jump::count`.
    pub static_names: FxHashMap<DefinitionId, String>,
    /// They are in the order of the source.
    pub bodies: Vec<(RoutineId, Body)>,
    /// For each routine, whether a call of it can wait.
    pub waits: Vec<bool>,
    /// The shapes that the program's own code may destroy. The library destroys only what it has spawned.
    pub destroyed: FxHashSet<Shape>,
    /// The name under which the game keeps its stored values and saves.
    pub game_name: String,
}

impl Program {
    /// What saves and the symbol table call a global or a `static` local.
    pub fn name_of<'a>(&'a self, id: DefinitionId, names: &Names<'a>) -> &'a str {
        self.static_names.get(&id).map_or(names.definition(id).name.text, String::as_str)
    }
}

pub type Body = Vec<Statement>;

pub struct Declaration {
    pub id: DefinitionId,
    pub kind: DeclarationKind,
    pub span: Span,
}

pub enum DeclarationKind {
    /// `is_known` says that the value was worked out at build time. Each use of such a constant is a
    /// [`ExpressionKind::Constant`].
    Variable {
        value: Option<Expression>,
        is_known: bool,
    },
    /// A list has one size, which is the number of its initial values.
    Array {
        sizes: Vec<Size>,
        rows: Vec<Vec<Expression>>,
    },
    /// It has a list of fields if it is declared with parentheses.
    Object(Option<Vec<(Field, Expression)>>),
    Placeholder,
}

pub enum Size {
    Known(i32),
    /// It is worked out, and checked, when the declaration runs.
    Computed(Expression),
}

pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

pub enum StatementKind {
    Declaration(Box<Declaration>),
    Assign(Box<Assignment>),
    /// A call, a `spawn` or a `start` whose value is not wanted.
    Evaluate(Expression),
    /// `member int fuel = 3;`, with the place of the member's name.
    Initialise(Field, Span, Expression),
    /// `Name:`
    Activate(Expression),
    Delay(Expression),
    /// `delay until` waits for the condition to hold, and `delay while` for it not to.
    Await {
        condition: Expression,
        wanted: bool,
    },
    Print(Expression),
    Exit(Expression),
    Block(Body),
    If {
        condition: Expression,
        then: Body,
        otherwise: Body,
    },
    Loop(Box<Loop>),
    Each(Box<Each>),
    Switch {
        value: Expression,
        cases: Vec<Case>,
    },
    Break,
    Continue,
    Return(Option<Expression>),
}

pub struct Assignment {
    pub target: Expression,
    /// A plain `=` has none. `x++` is `x += 1` here.
    pub operator: Option<BinaryOperator>,
    pub value: Expression,
}

/// A `for` or a `while`. The start and the step each have one statement at most.
pub struct Loop {
    pub start: Body,
    pub condition: Expression,
    pub step: Body,
    pub body: Body,
}

/// `for (item in collection)`, where the collection is an array, a string or a class.
pub struct Each {
    pub item: DefinitionId,
    pub item_type: Type,
    pub collection: Expression,
    pub body: Body,
}

pub struct Case {
    /// `default` has none.
    pub labels: Vec<(Value, Span)>,
    pub body: Body,
}

pub struct Expression {
    pub kind: ExpressionKind,
    pub ty: Type,
    pub span: Span,
    /// The same place without any parentheses around it. Errors at run time point there.
    pub bare_span: Span,
}

pub enum ExpressionKind {
    Literal(Value),
    /// A name that stands for a known value, such as a constant, a scene or a resource.
    Constant(Value),
    None,
    This,
    Variable(DefinitionId),
    /// An array with the indexes that are given. The type tells an element from a row or the whole.
    Array(DefinitionId, Vec<Expression>),
    Animation(RoutineId),
    Field(Box<Expression>, Field),
    Template(Vec<Expression>),
    Unary(UnaryOperator, Box<Expression>),
    Binary(BinaryOperator, Box<[Expression; 2]>),
    /// `condition ? one : other`
    Choice(Box<[Expression; 3]>),
    Call(Box<Call>),
    Start(Box<Call>),
    Spawn(Shape, Vec<(Field, Expression)>),
    /// It has had an error, and stands for the int 0.
    Invalid,
}

pub struct Call {
    pub callee: Callee,
    /// The name as the call spells it.
    pub name: String,
    pub name_span: Span,
    pub arguments: Vec<Expression>,
    pub span: Span,
}

pub enum Callee {
    Function(RoutineId),
    Method(SelectorId, Receiver),
    Intrinsic(Intrinsic),
    /// `@name(...)`, by which the library calls the runtime.
    Builtin(Builtin),
}

pub enum Receiver {
    Object(Expression),
    /// No object is written, so it is `this`.
    Active,
    Super(Span),
}

impl Expression {
    pub fn new(kind: ExpressionKind, ty: Type, span: Span) -> Expression {
        Expression { kind, ty, span, bare_span: span }
    }

    pub fn int(value: i32, span: Span) -> Expression {
        Expression::new(ExpressionKind::Constant(Value::Int(value)), Type::INT, span)
    }

    pub fn invalid(span: Span) -> Expression {
        Expression::new(ExpressionKind::Invalid, Type::Invalid, span)
    }

    /// The expressions directly within this one, in the order in which they are evaluated.
    pub fn operands(&self) -> Vec<&Expression> {
        match &self.kind {
            ExpressionKind::Array(_, operands) | ExpressionKind::Template(operands) => {
                operands.iter().collect()
            }
            ExpressionKind::Field(operand, _) | ExpressionKind::Unary(_, operand) => vec![operand],
            ExpressionKind::Binary(_, operands) => operands.iter().collect(),
            ExpressionKind::Choice(operands) => operands.iter().collect(),
            ExpressionKind::Call(call) | ExpressionKind::Start(call) => call.operands().collect(),
            ExpressionKind::Spawn(_, fields) => fields.iter().map(|(_, value)| value).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether this expression, or any within it, passes the test.
    pub fn any(&self, test: &impl Fn(&Expression) -> bool) -> bool {
        test(self) || self.operands().into_iter().any(|operand| operand.any(test))
    }

    /// The field, if this is one of the active object.
    pub fn own_field(&self) -> Option<Field> {
        match &self.kind {
            ExpressionKind::Field(object, field) if matches!(object.kind, ExpressionKind::This) => {
                Some(*field)
            }
            _ => None,
        }
    }
}

impl Call {
    /// The object before the dot, if there is one, and then the arguments.
    pub fn operands(&self) -> impl Iterator<Item = &Expression> {
        let object = if let Callee::Method(_, Receiver::Object(object)) = &self.callee {
            Some(object)
        } else {
            None
        };
        object.into_iter().chain(&self.arguments)
    }
}

impl Assignment {
    /// Whether it is `class = ...` or `this.class = ...`.
    pub fn sets_own_class(&self) -> bool {
        self.operator.is_none()
            && self.target.own_field()
                == Some(Field::Attribute(gpl_abi::attribute::Attribute::Class))
    }
}

impl Statement {
    pub fn bodies(&self) -> Vec<&Body> {
        match &self.kind {
            StatementKind::Block(body) => vec![body],
            StatementKind::If { then, otherwise, .. } => vec![then, otherwise],
            StatementKind::Loop(repeat) => vec![&repeat.body],
            StatementKind::Each(each) => vec![&each.body],
            StatementKind::Switch { cases, .. } => cases.iter().map(|case| &case.body).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether a `return` is anywhere within it.
    pub fn returns(&self) -> bool {
        matches!(self.kind, StatementKind::Return(_))
            || self.bodies().into_iter().flatten().any(Statement::returns)
    }

    /// Whether this loop or switch has a `break` of its own.
    pub fn has_break(&self) -> bool {
        self.bodies().into_iter().flatten().any(|inner| match inner.kind {
            StatementKind::Break => true,
            StatementKind::Loop(_) | StatementKind::Each(_) | StatementKind::Switch { .. } => false,
            _ => inner.has_break(),
        })
    }
}
