//! Statements, and ways to visit all that is within them.

use gpl_runtime::attribute::Attribute;
use gpl_runtime::builtins::Builtin;

use super::{Expression, LocalId, Place};

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    /// The target's index is evaluated before the value, which has the target's type.
    Assign(Target, Expression),
    /// For the expression's effects.
    Evaluate(Expression),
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
    Return(Option<Expression>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub place: Place,
    /// For an element.
    pub index: Option<Expression>,
}

impl From<Place> for Target {
    fn from(place: Place) -> Target {
        Target { place, index: None }
    }
}

impl Statement {
    pub fn set_local(local: LocalId, value: Expression) -> Statement {
        Statement::Assign(Place::Local(local).into(), value)
    }

    pub fn set_attribute(attribute: Attribute, object: Expression, value: Expression) -> Statement {
        Statement::Assign(
            Target { place: Place::Element(attribute.column()), index: Some(object) },
            value,
        )
    }

    pub fn call(builtin: Builtin, arguments: impl Into<Vec<Expression>>) -> Statement {
        Statement::Evaluate(Expression::call(builtin, arguments))
    }

    pub fn when(condition: Expression, then: impl Into<Vec<Statement>>) -> Statement {
        Statement::If { condition, then: then.into(), otherwise: Vec::new() }
    }

    /// Its own expressions, without those of its bodies.
    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        let (first, second) = match self {
            Statement::Assign(target, value) => (target.index.as_ref(), Some(value)),
            Statement::Evaluate(only) => (Some(only), None),
            Statement::If { condition, .. } | Statement::Loop { condition, .. } => {
                (Some(condition), None)
            }
            Statement::Return(value) => (value.as_ref(), None),
        };
        first.into_iter().chain(second)
    }

    pub fn expressions_mut(&mut self) -> impl Iterator<Item = &mut Expression> {
        let (first, second) = match self {
            Statement::Assign(target, value) => (target.index.as_mut(), Some(value)),
            Statement::Evaluate(only) => (Some(only), None),
            Statement::If { condition, .. } | Statement::Loop { condition, .. } => {
                (Some(condition), None)
            }
            Statement::Return(value) => (value.as_mut(), None),
        };
        first.into_iter().chain(second)
    }

    pub fn bodies(&self) -> impl Iterator<Item = &Vec<Statement>> {
        let bodies = match self {
            Statement::If { then, otherwise, .. } => Some([then, otherwise]),
            Statement::Loop { body, step, .. } => Some([body, step]),
            _ => None,
        };
        bodies.into_iter().flatten()
    }

    pub fn bodies_mut(&mut self) -> impl Iterator<Item = &mut Vec<Statement>> {
        let bodies = match self {
            Statement::If { then, otherwise, .. } => Some([then, otherwise]),
            Statement::Loop { body, step, .. } => Some([body, step]),
            _ => None,
        };
        bodies.into_iter().flatten()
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
