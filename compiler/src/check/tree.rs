//! The typed tree: a program in which every name is resolved, every call is chosen and every value has a type.
//!
//! It still has the shape of the source. A value is not converted here: where an int stands for a double,
//! lowering widens it. Lowering is only ever given a tree without errors, so it cannot fail.

use gpl_abi::attribute::Shape;
use gpl_abi::builtins::Builtin;
use gpl_abi::data::{Datum, Schema};
use gpl_abi::keys::Keeping;
use gpl_abi::value::Value;
use rustc_hash::{FxHashMap, FxHashSet};

pub use super::schemas::schema_of;
pub use super::types::Type;
use crate::resolve::definitions::{DefinitionId, RoutineId};
use crate::resolve::element::Element;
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
    /// There is one for each of the resolver's routines, and then one for each that the checker has made.
    pub headings: Vec<Heading>,
    /// The functions that are used as values, each with its type.
    pub closures: Vec<(RoutineId, Element)>,
    /// For each type of dictionary, the library's functions that work on it.
    pub dictionaries: FxHashMap<Element, DictionaryRoutines>,
    /// The structs with their defaults.
    pub structs: Vec<Schema>,
    pub usage: Usage,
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

/// What the program does somewhere, where that affects the code for other places.
#[derive(Default)]
pub struct Usage {
    /// The variables that may be changed, in whole or in part.
    pub changed: FxHashSet<DefinitionId>,
    /// Those that are given to a `ref` parameter, so that a call can change even a local.
    pub lent: FxHashSet<DefinitionId>,
    pub has_positions: bool,
}

/// How a routine is called. The checker makes a routine of its own for each set of types that a generic
/// function is used with, for each unnamed function, and for calling each type of function value.
#[derive(Clone)]
pub struct Heading {
    /// The resolver's routine that it is, or is made from.
    pub origin: RoutineId,
    /// What debuggers and saves call it.
    pub symbol: String,
    pub parameters: Vec<Parameter>,
    /// How many of the first parameters are what an unnamed function copies.
    pub captures: usize,
    pub result: Option<Element>,
}

#[derive(Clone, Copy)]
pub struct Parameter {
    /// One that the compiler has made up has none.
    pub id: Option<DefinitionId>,
    pub ty: Type,
    pub passing: Passing,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Passing {
    Value,
    /// It is the caller's own, as a list, a dictionary or a `ref` is.
    Alias {
        is_const: bool,
    },
    /// A shape itself, which the caller has checked.
    Subject,
    /// The place of the call, which no argument is written for.
    Site,
    /// The active object that an unnamed function has copied.
    This,
}

impl Heading {
    /// The parameters that a call gives arguments for.
    pub fn given(&self) -> &[Parameter] {
        let takes_site = self.parameters.last().is_some_and(|last| last.passing == Passing::Site);
        &self.parameters[..self.parameters.len() - usize::from(takes_site)]
    }
}

#[derive(Clone, Copy)]
pub struct DictionaryRoutines {
    pub find: RoutineId,
    pub add: RoutineId,
    pub remove: RoutineId,
}

pub type Body = Vec<Statement>;

pub struct Declaration {
    pub id: DefinitionId,
    pub ty: Type,
    pub keeping: Keeping,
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
    /// A list has one size, which is the number of values in its row. It may start as a whole value instead.
    Array {
        sizes: Vec<Size>,
        rows: Vec<Vec<Expression>>,
        value: Option<Expression>,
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

/// `for (item in collection)`, where the collection is an array, a list, a dictionary, a string or a class.
pub struct Each {
    pub item: DefinitionId,
    pub item_type: Type,
    /// The second variable of a loop over a dictionary.
    pub value: Option<DefinitionId>,
    pub value_type: Type,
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
    /// A struct's field, by its position.
    Part(Box<Expression>, usize),
    /// An element of a list that is not itself a variable, or a dictionary's value for a key.
    Index(Box<[Expression; 2]>),
    /// A struct, with the fields that are given.
    Record(Vec<(usize, Expression)>),
    List(Vec<Expression>),
    Dictionary(Vec<[Expression; 2]>),
    /// Any of those three that is known at build time.
    Data(Datum),
    /// A function as a value, with what it copies.
    Function(RoutineId, Vec<Expression>),
    /// A value that cannot be changed, where a function that might change it is given a copy.
    Copy(Box<Expression>),
    /// The text of anything but a number or a string.
    Text(Box<Expression>),
    Template(Vec<Expression>),
    Unary(UnaryOperator, Box<Expression>),
    Binary(BinaryOperator, Box<[Expression; 2]>),
    /// `condition ? one : other`
    Choice(Box<[Expression; 3]>),
    Call(Box<Call>),
    Start(Box<Call>),
    Spawn(Shape, Vec<(Field, Expression)>),
    /// `spawn Class(member = value)`
    SpawnHeir(Box<Expression>, Vec<(Field, Expression)>),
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
    /// A function value is the first argument of the routine that calls those of its type.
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
            ExpressionKind::List(operands)
            | ExpressionKind::Function(_, operands)
            | ExpressionKind::Array(_, operands)
            | ExpressionKind::Template(operands) => operands.iter().collect(),
            ExpressionKind::Part(operand, _)
            | ExpressionKind::Copy(operand)
            | ExpressionKind::Text(operand)
            | ExpressionKind::Field(operand, _)
            | ExpressionKind::Unary(_, operand) => vec![operand],
            ExpressionKind::Index(operands) | ExpressionKind::Binary(_, operands) => {
                operands.iter().collect()
            }
            ExpressionKind::Record(fields) => fields.iter().map(|(_, value)| value).collect(),
            ExpressionKind::Dictionary(entries) => entries.iter().flatten().collect(),
            ExpressionKind::SpawnHeir(class, fields) => {
                [&**class].into_iter().chain(fields.iter().map(|(_, value)| value)).collect()
            }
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

    /// Whether it runs other code, or makes an object.
    pub fn is_call(&self) -> bool {
        use ExpressionKind::*;
        matches!(self.kind, Call(_) | Start(_) | Spawn(..) | SpawnHeir(..))
    }

    /// What it is a field, an element or an entry of, however deeply. That is itself if it is none of those.
    pub fn root(&self) -> &Expression {
        match &self.kind {
            ExpressionKind::Part(whole, _) => whole.root(),
            ExpressionKind::Index(operands) => operands[0].root(),
            _ => self,
        }
    }

    /// The variable that it is, or is a part of.
    pub fn root_variable(&self) -> Option<DefinitionId> {
        if let ExpressionKind::Variable(id) | ExpressionKind::Array(id, _) = self.root().kind {
            Some(id)
        } else {
            None
        }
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

impl Declaration {
    pub fn expressions(&self) -> Vec<&Expression> {
        match &self.kind {
            DeclarationKind::Variable { value, .. } => value.iter().collect(),
            DeclarationKind::Array { sizes, rows, value } => {
                let sizes = sizes.iter().filter_map(|size| {
                    if let Size::Computed(size) = size { Some(size) } else { None }
                });
                sizes.chain(rows.iter().flatten()).chain(value).collect()
            }
            DeclarationKind::Object(fields) => {
                fields.iter().flatten().map(|(_, value)| value).collect()
            }
            DeclarationKind::Placeholder => Vec::new(),
        }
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

    /// Visits it, and then every statement within it.
    pub fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Statement)) {
        visitor(self);
        if let StatementKind::Loop(repeat) = &self.kind {
            repeat.start.iter().chain(&repeat.step).for_each(&mut *visitor);
        }
        self.bodies().into_iter().flatten().for_each(|inner| inner.visit(visitor));
    }

    /// Its own expressions, without those of the statements within it.
    pub fn expressions(&self) -> Vec<&Expression> {
        use StatementKind::*;
        match &self.kind {
            Declaration(declaration) => declaration.expressions(),
            Assign(assignment) => vec![&assignment.target, &assignment.value],
            Evaluate(only)
            | Initialise(.., only)
            | Activate(only)
            | Delay(only)
            | Print(only)
            | Exit(only)
            | Await { condition: only, .. }
            | If { condition: only, .. }
            | Switch { value: only, .. }
            | Return(Some(only)) => vec![only],
            Loop(repeat) => vec![&repeat.condition],
            Each(each) => vec![&each.collection],
            Block(_) | Break | Continue | Return(None) => Vec::new(),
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
