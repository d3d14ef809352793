//! Statements, and ways to visit all that is within them.

use gpl_abi::attribute::Attribute;
use gpl_abi::builtins::{Builtin, Effect};
use gpl_abi::manifest::FunctionId;

use super::sweep::Sweep;
use super::{Expression, Label, LocalId, Operation, Place};
use crate::source::Span;

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    /// The target's operands are evaluated before the value, which has the target's type.
    Assign(Destination, Expression),
    /// Evaluates the expression for its effects, and drops its value.
    Evaluate(Expression),
    /// A call is a statement, because it may write anything and an expression writes nothing.
    Call {
        function: FunctionId,
        arguments: Vec<Expression>,
        result: Option<LocalId>,
        span: Span,
    },
    /// A condition is an int, and holds unless it is 0.
    If {
        condition: Expression,
        then: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
    Loop {
        condition: Expression,
        body: Vec<Statement>,
        step: Vec<Statement>,
    },
    /// No int is in two cases.
    Switch {
        value: Expression,
        cases: Vec<(Vec<i32>, Vec<Statement>)>,
        otherwise: Vec<Statement>,
    },
    Labelled(Label, Vec<Statement>),
    /// Goes on after the body with this label, which is around it.
    Break(Label),
    Return(Option<Expression>),
    /// Leaves this function and all its callers, because the game is ending.
    Abandon,
    /// Does nothing but say that the rest of its body is seldom reached.
    Seldom,
    /// Only the optimiser makes these. Its expressions are not visited with the others.
    Sweep(Box<Sweep>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Destination {
    pub place: Place,
    pub operands: Vec<Expression>,
}

impl From<Place> for Destination {
    fn from(place: Place) -> Destination {
        Destination { place, operands: Vec::new() }
    }
}

/// Gives an iterator over a statement's own expressions or bodies, by the given kind of reference.
macro_rules! parts {
    (expressions $statement:ident, $iter:ident, $($mutable:tt)?) => {{
        let (list, last): (&$($mutable)? [Expression], _) = match $statement {
            Statement::Assign(target, value) => (&$($mutable)? target.operands, Some(value)),
            Statement::Call { arguments, .. } => (arguments, None),
            Statement::Evaluate(only)
            | Statement::If { condition: only, .. }
            | Statement::Loop { condition: only, .. }
            | Statement::Switch { value: only, .. }
            | Statement::Return(Some(only)) => (&$($mutable)? [], Some(only)),
            _ => (&$($mutable)? [], None),
        };
        list.$iter().chain(last)
    }};
    (bodies $statement:ident, $iter:ident, $($mutable:tt)?) => {{
        let (cases, first, second): (&$($mutable)? [_], _, _) = match $statement {
            Statement::If { then, otherwise, .. } => (&$($mutable)? [], Some(then), Some(otherwise)),
            Statement::Loop { body, step, .. } => (&$($mutable)? [], Some(body), Some(step)),
            Statement::Switch { cases, otherwise, .. } => (cases, Some(otherwise), None),
            Statement::Labelled(_, body) => (&$($mutable)? [], Some(body), None),
            _ => (&$($mutable)? [], None, None),
        };
        cases.$iter().map(|(_, body)| body).chain(first).chain(second)
    }};
}

impl Statement {
    /// Assigns to the place that `load` reads.
    pub fn store(load: Expression, value: Expression) -> Statement {
        let Operation::Load(place) = load.operation else {
            unreachable!("only places are written")
        };
        Statement::Assign(Destination { place, operands: load.operands }, value)
    }

    pub fn set_local(local: LocalId, value: Expression) -> Statement {
        Statement::Assign(Place::Local(local).into(), value)
    }

    pub fn set_attribute(attribute: Attribute, object: Expression, value: Expression) -> Statement {
        Statement::store(Expression::attribute(attribute, object), value)
    }

    pub fn call(builtin: Builtin, arguments: impl Into<Vec<Expression>>) -> Statement {
        Statement::Evaluate(Expression::call(builtin, arguments))
    }

    pub fn when(condition: Expression, then: impl Into<Vec<Statement>>) -> Statement {
        Statement::If { condition, then: then.into(), otherwise: Vec::new() }
    }

    /// The body under a label, if it needs one.
    pub fn labelled(label: Option<Label>, body: Vec<Statement>) -> Vec<Statement> {
        match label {
            Some(label) => vec![Statement::Labelled(label, body)],
            None => body,
        }
    }

    /// The source that the statement stands for: a call's own span, or else that of its value or
    /// its condition. It is empty where that is not known, as for a jump with no expression.
    pub fn span(&self) -> Span {
        match self {
            Statement::Call { span, .. } => *span,
            Statement::Sweep(sweep) => sweep.rounds.span,
            _ => self.expressions().last().map_or_else(Span::default, |value| value.span),
        }
    }

    /// Gives this span to the statement and to those within it, except where they have one. A pass
    /// uses it to say which source the code that it adds is there for.
    pub fn with_span(mut self, span: Span) -> Statement {
        self.fill_spans(span, u32::MAX);
        self
    }

    /// The same, but it does not look into the statements whose source starts at `done_from` or later.
    pub fn fill_spans(&mut self, span: Span, done_from: u32) {
        match self {
            Statement::Call { span: own, .. } if own.range().is_empty() => *own = span,
            Statement::Sweep(sweep) => sweep.rounds.fill_span(span),
            _ => self.expressions_mut().for_each(|expression| expression.fill_span(span)),
        }
        let pending = self.bodies_mut().flatten().filter(|inner| inner.span().start < done_from);
        pending.for_each(|inner| inner.fill_spans(span, done_from));
    }

    /// The statement's own expressions, without those of its bodies.
    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        parts!(expressions self, iter,)
    }

    pub fn expressions_mut(&mut self) -> impl Iterator<Item = &mut Expression> {
        parts!(expressions self, iter_mut, mut)
    }

    pub fn bodies(&self) -> impl Iterator<Item = &Vec<Statement>> {
        parts!(bodies self, iter,)
    }

    pub fn bodies_mut(&mut self) -> impl Iterator<Item = &mut Vec<Statement>> {
        parts!(bodies self, iter_mut, mut)
    }

    /// Whether this statement, or any within it, passes the test.
    pub fn any(&self, test: &mut impl FnMut(&Statement) -> bool) -> bool {
        test(self) || self.bodies().flatten().any(|inner| inner.any(test))
    }

    /// Whether it is a loop with no other inside it.
    pub fn is_innermost_loop(&self) -> bool {
        let mut is_loop = |statement: &Statement| matches!(statement, Statement::Loop { .. });
        is_loop(self) && !self.bodies().flatten().any(|inner| inner.any(&mut is_loop))
    }

    /// Whether it assigns to the local itself, leaving its bodies aside.
    pub fn sets(&self, local: LocalId) -> bool {
        self.local_set() == Some(local)
    }

    pub fn local_set(&self) -> Option<LocalId> {
        match self {
            Statement::Assign(target, _) => target.place.local(),
            Statement::Call { result, .. } => *result,
            _ => None,
        }
    }

    /// Whether what follows it in its body cannot be reached.
    pub fn is_jump(&self) -> bool {
        matches!(self, Statement::Break(_) | Statement::Return(_) | Statement::Abandon)
    }

    /// Whether it is what `push` becomes: code that makes room in some lists, and then fills that.
    pub fn is_push(&self) -> bool {
        let Statement::Labelled(_, body) = self else { return false };
        let makes_room = |statement: &Statement| matches!(statement, Statement::If { then, .. } if then.first().and_then(Statement::builtin) == Some(Builtin::Grow));
        let mut rest = body.iter().skip_while(|statement| makes_room(statement));
        body.first().is_some_and(makes_room)
            && rest.all(|statement| {
                matches!(statement, Statement::Assign(..)) && !statement.changes_memory()
            })
    }

    /// The builtin that is this statement's whole value. One that changes memory is never less.
    pub fn builtin(&self) -> Option<Builtin> {
        match self {
            Statement::Evaluate(value) | Statement::Assign(_, value)
                if let Operation::Call(builtin) = value.operation =>
            {
                Some(builtin)
            }
            _ => None,
        }
    }

    /// Whether it is a call of a builtin that writes or resizes tables.
    pub fn changes_memory(&self) -> bool {
        self.builtin().is_some_and(|builtin| builtin.signature().effect == Effect::Memory)
    }

    /// Whether it starts a script.
    pub fn starts_script(&self) -> bool {
        let mut starts = |part: &Expression| {
            matches!(
                part.operation,
                Operation::Call(
                    Builtin::StartScript | Builtin::Trigger | Builtin::Notify | Builtin::PassOn
                )
            )
        };
        self.expressions().any(|expression| expression.any(&mut starts))
    }

    /// Changes each place that it reads or writes itself, not counting its bodies.
    pub fn change_places(&mut self, change: &mut impl FnMut(&mut Place, &mut Vec<Expression>)) {
        for expression in self.expressions_mut() {
            expression.visit_mut(&mut |expression| {
                if let Operation::Load(place) = &mut expression.operation {
                    change(place, &mut expression.operands);
                }
            });
        }
        if let Statement::Assign(target, _) = self {
            change(&mut target.place, &mut target.operands);
        }
    }
}

/// Visits each statement, and then those within it.
pub fn visit_statements<'a>(body: &'a [Statement], visitor: &mut impl FnMut(&'a Statement)) {
    for statement in body {
        visitor(statement);
        statement.bodies().for_each(|body| visit_statements(body, visitor));
    }
}

/// Visits every expression at any depth.
pub fn visit_expressions<'a>(body: &'a [Statement], visitor: &mut impl FnMut(&'a Expression)) {
    visit_statements(body, &mut |statement| {
        statement.expressions().for_each(|expression| expression.visit(visitor));
    });
}

/// Hands each statement to `replace`, after those within it, to push what takes its place.
pub fn replace_statements(
    body: &mut Vec<Statement>,
    replace: &mut impl FnMut(Statement, &mut Vec<Statement>),
) {
    for mut statement in std::mem::replace(body, Vec::with_capacity(body.len())) {
        statement.bodies_mut().for_each(|inner| replace_statements(inner, replace));
        replace(statement, body);
    }
}

/// How many statements and operations the body has, at any depth.
pub fn size(body: &[Statement]) -> usize {
    let mut size = 0;
    visit_statements(body, &mut |_| size += 1);
    visit_expressions(body, &mut |_| size += 1);
    size
}

/// Changes each statement in place, and then those within it.
pub fn change_statements(body: &mut [Statement], change: &mut impl FnMut(&mut Statement)) {
    for statement in body {
        change(statement);
        statement.bodies_mut().for_each(|inner| change_statements(inner, change));
    }
}

/// Changes every expression at any depth, after its operands.
pub fn change_expressions(body: &mut [Statement], change: &mut impl FnMut(&mut Expression)) {
    change_statements(body, &mut |statement| {
        statement.expressions_mut().for_each(|expression| expression.visit_mut(change))
    });
}

/// Puts one expression in place of another, at any depth.
pub fn replace_expression(body: &mut [Statement], old: &Expression, new: &Expression) {
    change_expressions(body, &mut |part| {
        if part == old {
            part.replace_with(new.clone());
        }
    });
}

/// Puts a value in place of each load of a local or a global.
pub fn substitute(body: &mut [Statement], place: Place, value: &Expression) {
    replace_expression(body, &Expression::load(place, value.ty), value);
}

/// How often a body reads each local, indexed by the local's number.
pub fn count_reads(body: &[Statement], local_count: usize) -> Vec<u32> {
    let mut reads = vec![0; local_count];
    visit_expressions(body, &mut |part| {
        part.as_local().into_iter().for_each(|local| reads[local.index()] += 1)
    });
    reads
}

/// Gives one more argument to each call of a function that is marked in `takes_it`.
pub fn append_argument(body: &mut Vec<Statement>, takes_it: &[bool], argument: &Expression) {
    replace_statements(body, &mut |mut statement, output| {
        if let Statement::Call { function, arguments, .. } = &mut statement {
            arguments.extend(takes_it[function.index()].then(|| argument.clone()));
        }
        output.push(statement);
    });
}
