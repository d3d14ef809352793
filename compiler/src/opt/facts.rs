//! Knows which references have an object and which indexes are in range, and drops the checks of those.
//!
//! ```text
//! if resolve(%1) { .fuel[dereference(%1)] = 3 }    =>    if resolve(%1) { .fuel[referent(%1)] = 3 }
//! ```
//!
//! A fact comes from a condition, from being in a method, or from a roster, whose objects exist. It lasts until
//! something may destroy an object or change what it speaks of.

use gpl_abi::builtins::Builtin;
use gpl_abi::value::Type;

use crate::ir::effects::Scope;
use crate::ir::{Comparison, Expression, Function, Operation, Place, Statement};

/// Each branch copies what is known, so only the latest facts are kept.
const MAX_FACTS: usize = 16;

pub fn run(function: &mut Function, scope: &Scope) {
    Facts::at_start(function, scope).body(&mut function.body);
}

#[derive(Clone)]
struct Fact {
    /// A condition that holds, in the form that [`claim_of`] gives.
    claim: Expression,
    /// If it is about a reference, an int that is known to be its object.
    object: Option<Expression>,
}

#[derive(Clone)]
pub struct Facts<'a> {
    scope: &'a Scope<'a>,
    known: Vec<Fact>,
}

/// The condition under which a check passes.
pub fn claim_of(check: &Expression) -> Option<Expression> {
    Some(match (&check.operation, &check.operands[..]) {
        (Operation::Dereference(_), [reference]) => reference.clone().resolved(),
        (Operation::CheckAlive(..), [object]) => object.clone().is_alive(),
        (Operation::CheckIndex(_), [index, length, _]) => {
            Expression::new(Type::Int, Operation::Within, [index.clone(), length.clone()])
        }
        _ => return None,
    })
}

pub fn is_check(expression: &Expression) -> bool {
    matches!(
        expression.operation,
        Operation::Dereference(_) | Operation::CheckAlive(..) | Operation::CheckIndex(_)
    )
}

/// The claim that all the references in the table with this number have objects.
fn all_exist(table: Expression) -> Expression {
    Expression::new(Type::Reference, Operation::Load(Place::Indirect), [table, Expression::int(-1)])
        .resolved()
}

/// Object 0 is what `none` leads to.
fn is_zero(value: &Expression) -> bool {
    value.as_int() == Some(0)
        || value.operation == Operation::Resolve && value.operands[0].as_constant().is_some()
}

/// Makes a check into what it gives when it passes.
pub fn drop_check(check: &mut Expression) {
    match check.operation {
        Operation::Dereference(_) | Operation::Resolve => check.operation = Operation::Referent,
        _ => check.replace_with_operand(0),
    }
}

impl<'a> Facts<'a> {
    pub fn at_start(function: &Function, scope: &'a Scope<'a>) -> Facts<'a> {
        let mut facts = Facts { scope, known: Vec::new() };
        if function.has_living_receiver {
            facts.learn_of_object(function.load(function.parameters[0]));
        }
        facts
    }

    fn find(&self, claim: &Expression) -> Option<&Fact> {
        self.known.iter().find(|fact| fact.claim == *claim)
    }

    fn learn(&mut self, claim: Expression, object: Option<Expression>) {
        if claim.is_silent() && self.find(&claim).is_none() {
            self.known.truncate(MAX_FACTS - 1);
            self.known.insert(0, Fact { claim, object });
        }
    }

    fn learn_of_object(&mut self, object: Expression) {
        self.learn(object.clone().referred().resolved(), Some(object));
    }

    pub fn assume(&mut self, condition: &Expression, holds: bool) {
        match (&condition.operation, &condition.operands[..]) {
            (Operation::And, both) if holds => both.iter().for_each(|part| self.assume(part, true)),
            (Operation::Or, both) if !holds => {
                both.iter().for_each(|part| self.assume(part, false))
            }
            (Operation::Resolve | Operation::Within, _) if holds => {
                self.learn(condition.clone(), None)
            }
            (Operation::Compare(Comparison::Equal), [bit, _])
                if bit.operation == Operation::BitAnd && holds =>
            {
                self.learn(condition.clone(), None)
            }
            (
                Operation::Compare(comparison @ (Comparison::Equal | Comparison::NotEqual)),
                [value, zero],
            ) if is_zero(zero) => {
                self.assume(value, holds == (*comparison == Comparison::NotEqual))
            }
            _ => {}
        }
    }

    /// Drops the needless checks in an expression.
    pub fn simplify(&self, expression: &mut Expression) {
        if let (Operation::And | Operation::Or | Operation::Select, [condition, rest @ ..]) =
            (&expression.operation, &mut expression.operands[..])
        {
            self.simplify(condition);
            for (operand, holds) in
                rest.iter_mut().zip([expression.operation != Operation::Or, false])
            {
                match operand.any(&mut is_check) {
                    true => self.given(condition, holds).simplify(operand),
                    false => self.simplify(operand),
                }
            }
            return;
        }

        expression.operands.iter_mut().for_each(|operand| self.simplify(operand));
        self.simplify_operation(expression);
    }

    /// The same, once the operands have been dealt with.
    pub fn simplify_operation(&self, expression: &mut Expression) {
        let fact = match expression.operation {
            Operation::OrSpare => return expression.drop_needless_spare(),
            _ if self.known.is_empty() => None,
            Operation::Resolve => self.find(expression),
            _ => claim_of(expression).and_then(|claim| self.find(&claim)),
        };
        match fact {
            Some(Fact { object: Some(object), .. }) => expression.replace_with(object.clone()),
            Some(_) => drop_check(expression),
            None => {}
        }
    }

    fn given(&self, condition: &Expression, holds: bool) -> Facts<'a> {
        let mut facts = self.clone();
        facts.assume(condition, holds);
        facts
    }

    pub fn body(&mut self, body: &mut [Statement]) {
        body.iter_mut().for_each(|statement| {
            self.statement(statement, &mut |facts, inner, _| facts.body(inner))
        });
    }

    /// `walk` goes through a body within the statement, and is told whether that is a loop's.
    pub fn statement(
        &mut self,
        statement: &mut Statement,
        walk: &mut impl FnMut(&mut Facts<'a>, &mut Vec<Statement>, bool),
    ) {
        if let Statement::Loop { .. } = statement {
            self.forget_changes(statement);
        }
        if let Statement::If { condition, .. } = statement
            && self.find(condition).is_some()
        {
            condition.replace_with(Expression::int(1));
        }
        statement.expressions_mut().for_each(|expression| self.simplify(expression));
        match statement {
            Statement::If { condition, then, otherwise } => {
                let [mut one, mut other] = [true, false].map(|holds| self.given(condition, holds));
                walk(&mut one, then, false);
                walk(&mut other, otherwise, false);
                match [then, otherwise].map(|body| body.last().is_some_and(Statement::is_jump)) {
                    [true, _] => *self = other,
                    [_, true] => *self = one,
                    _ => self.known.retain(|fact| {
                        [&one, &other].iter().all(|facts| {
                            facts.find(&fact.claim).is_some_and(|own| own.object == fact.object)
                        })
                    }),
                }
            }
            Statement::Loop { condition, body, step } => {
                walk(&mut self.given(condition, true), body, true);
                walk(&mut self.clone(), step, false);
            }
            _ => {
                statement.bodies_mut().for_each(|inner| walk(&mut self.clone(), inner, false));
                self.go_past(statement);
            }
        }
    }

    /// What is known of a value is known of the local that it is put in.
    fn go_past(&mut self, statement: &Statement) {
        let learnt = match (statement, statement.local_set()) {
            (Statement::Assign(_, value), Some(local)) => {
                self.fact_of_copy(Expression::local(local, value.ty), value)
            }
            _ => None,
        };
        self.forget_changes(statement);
        learnt.into_iter().for_each(|Fact { claim, object }| self.learn(claim, object));
    }

    fn fact_of_copy(&self, local: Expression, value: &Expression) -> Option<Fact> {
        let fact = |claim, object| Some(Fact { claim, object });
        match (&value.operation, &value.operands[..]) {
            (Operation::Call(Builtin::Roster), _) => fact(all_exist(local), None),
            _ if self.known.is_empty() => None,
            (Operation::Load(Place::Local(_)), _) if value.ty == Type::Int => {
                self.find(&all_exist(value.clone())).and(fact(all_exist(local), None))
            }
            (Operation::Load(Place::Indirect), [table, _])
                if self.find(&all_exist(table.clone())).is_some() =>
            {
                fact(local.resolved(), None)
            }
            (Operation::Referent, [reference]) => self
                .find(&reference.clone().resolved())
                .and(fact(local.clone().referred().resolved(), Some(local))),
            _ if value.ty == Type::Reference => {
                fact(local.resolved(), self.find(&value.clone().resolved())?.object.clone())
            }
            _ => None,
        }
    }

    fn forget_changes(&mut self, statement: &Statement) {
        if self.known.is_empty() {
            return;
        }
        let writes = self.scope.writes(std::slice::from_ref(statement));
        self.known.retain(|Fact { claim, object }| match (&claim.operation, &claim.operands[..]) {
            // Spawning writes generations too, but not those of living objects.
            (Operation::Resolve, [reference]) => {
                let subject = if reference.operation == Operation::Refer {
                    &reference.operands[0]
                } else {
                    reference
                };
                !writes.effects.destroys
                    && !writes.may_change(subject)
                    && !object.as_ref().is_some_and(|object| writes.may_change(object))
            }
            _ => !writes.may_change(claim),
        });
    }
}
