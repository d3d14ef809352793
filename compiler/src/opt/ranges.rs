//! Works out the range of each int, and drops the checks of indexes that cannot fail.
//!
//! ```text
//! for (i = 0; i < 8; i++) a[check(i + 1, 9)] = i % 4    =>    ... a[i + 1] = i & 3
//! ```
//!
//! It walks the code once. A loop forgets what it writes, except where a counter started.

use gpl_abi::builtins::Builtin;
use gpl_abi::limits::MAX_OBJECTS;
use gpl_abi::value::Type;

use super::facts::is_check;
use super::loops::{conjuncts, int_variable};
use crate::ir::effects::{Scope, Writes};
use crate::ir::{self, Comparison, Expression, Function, Operation, Place, Statement};

/// Each branch copies what is known, so only the latest facts are kept.
const MAX_FACTS: usize = 24;

#[derive(Clone, Copy)]
struct Range {
    low: i64,
    high: i64,
    /// A variable that it is less than.
    below: Option<Place>,
}

const ANY: Range = Range { low: i32::MIN as i64, high: i32::MAX as i64, below: None };

impl Range {
    /// A range that goes beyond the ints could wrap round, so it becomes that of all ints.
    fn new(low: i64, high: i64) -> Range {
        if low < ANY.low || high > ANY.high { ANY } else { Range { low, high, below: None } }
    }

    fn or(self, other: Range) -> Range {
        Range {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            below: self.below.filter(|_| self.below == other.below),
        }
    }
}

#[derive(Clone)]
struct Ranges<'a> {
    scope: &'a Scope<'a>,
    known: Vec<(Place, Range)>,
}

pub fn run(function: &mut Function, scope: &Scope) {
    Ranges { scope, known: Vec::new() }.body(&mut function.body);
}

impl Ranges<'_> {
    fn get(&self, place: Place) -> Range {
        self.known.iter().find(|(known, _)| *known == place).map_or(ANY, |(_, range)| *range)
    }

    fn learn(&mut self, place: Place, range: Range) {
        self.known.retain(|(known, _)| *known != place);
        self.known.truncate(MAX_FACTS - 1);
        self.known.insert(0, (place, range));
    }

    fn forget(&mut self, is_written: impl Fn(Place) -> bool) {
        self.known.retain(|(place, _)| !is_written(*place));
        self.known
            .iter_mut()
            .for_each(|(_, range)| range.below = range.below.filter(|limit| !is_written(*limit)));
    }

    fn body(&mut self, body: &mut [Statement]) {
        for statement in body {
            match statement {
                Statement::Loop { .. } => self.repeat(statement),
                Statement::If { condition, then, otherwise } => {
                    self.choose(condition, [then, otherwise])
                }
                Statement::Assign(target, value)
                    if target.operands.is_empty() && value.ty == Type::Int =>
                {
                    let place = target.place;
                    let range = self.simplify(value);
                    self.forget(|written| written == place);
                    self.learn(
                        place,
                        Range { below: range.below.filter(|limit| *limit != place), ..range },
                    );
                }
                _ => {
                    statement
                        .expressions_mut()
                        .for_each(|expression| _ = self.simplify(expression));
                    statement.bodies_mut().for_each(|inner| self.clone().body(inner));
                    if !self.known.is_empty() {
                        let writes = self.scope.writes(std::slice::from_ref(statement));
                        self.forget(|place| writes.include(place));
                    }
                }
            }
        }
    }

    fn choose(&mut self, condition: &mut Expression, [then, otherwise]: [&mut Vec<Statement>; 2]) {
        self.simplify(condition);
        let mut other = self.clone();
        self.assume(condition, true);
        other.assume(condition, false);
        self.body(then);
        other.body(otherwise);
        let leaves = |body: &[Statement]| body.last().is_some_and(Statement::is_jump);
        if leaves(then) {
            *self = other;
        } else if !leaves(otherwise) {
            self.known.iter_mut().for_each(|(place, range)| *range = range.or(other.get(*place)));
        }
    }

    fn repeat(&mut self, statement: &mut Statement) {
        let before = self.clone();
        let writes = self.scope.writes(std::slice::from_ref(statement));
        self.forget(|place| writes.include(place));
        let Statement::Loop { condition, body, step } = statement else { return };
        let mut round = self.clone();
        round.assume(condition, true);
        if let Some((counter, is_rising)) = round.counter(body, step, &writes) {
            let start = before.get(counter);
            self.learn(
                counter,
                if is_rising {
                    Range { low: start.low, ..ANY }
                } else {
                    Range {
                        high: start.high,
                        below: start.below.filter(|limit| !writes.include(*limit)),
                        ..ANY
                    }
                },
            );
        }
        self.simplify(condition);
        let mut round = self.clone();
        round.assume(condition, true);
        round.body(body);
        round.body(step);
    }

    /// The variable that the step moves one way without wrapping round, given the facts of a round.
    fn counter(
        &self,
        body: &[Statement],
        step: &[Statement],
        writes: &Writes,
    ) -> Option<(Place, bool)> {
        let [Statement::Assign(target, next), rest @ ..] = step else { return None };
        let (counter, [old, amount]) = (target.place, &next.operands[..]) else { return None };
        let mut is_set_elsewhere = self.scope.writes(body).include(counter);
        // A sweep only moves it the same way, and no further than the loop would.
        ir::visit_statements(rest, &mut |statement| {
            is_set_elsewhere |= matches!(statement, Statement::Assign(other, _) if other.place == counter)
                || matches!(statement, Statement::Call { .. })
        });
        let steady = int_variable(amount).is_none_or(|place| !writes.include(place))
            && amount.operands.is_empty();
        let range = self.get(counter);
        let amount = self.simplify(&mut amount.clone());
        let (least, most) = match next.operation {
            _ if is_set_elsewhere || !steady || int_variable(old) != Some(counter) => return None,
            Operation::Add => (amount.low, amount.high),
            Operation::Subtract => (-amount.high, -amount.low),
            _ => return None,
        };
        (least >= 0 && range.high + most <= ANY.high || most <= 0 && range.low + least >= ANY.low)
            .then_some((counter, least >= 0))
    }

    fn assume(&mut self, condition: &Expression, holds: bool) {
        match (&condition.operation, &condition.operands[..]) {
            (Operation::And, _) if holds => conjuncts(condition)
                .into_iter()
                .take(MAX_FACTS)
                .for_each(|part| self.assume(part, true)),
            (Operation::Or, [left, right]) if !holds => {
                [left, right].into_iter().for_each(|part| self.assume(part, false))
            }
            (
                Operation::Compare(comparison @ (Comparison::Equal | Comparison::NotEqual)),
                [truth, zero],
            ) if truth.is_truth() && zero.as_int() == Some(0) => {
                self.assume(truth, holds == (*comparison == Comparison::NotEqual))
            }
            (Operation::Compare(comparison), [left, right]) if left.ty == Type::Int => {
                let comparison = if holds { *comparison } else { comparison.opposite() };
                self.narrow(left, comparison, right);
                self.narrow(right, comparison.mirrored(), left);
            }
            _ => {}
        }
    }

    fn narrow(&mut self, variable: &Expression, comparison: Comparison, bound: &Expression) {
        let Some(place) = int_variable(variable) else { return };
        let mut range = self.get(place);
        let limit = self.simplify(&mut bound.clone());
        match comparison {
            Comparison::Less => {
                range.high = range.high.min(limit.high - 1);
                range.below = int_variable(bound).or(limit.below).or(range.below);
            }
            Comparison::LessOrEqual => {
                range.high = range.high.min(limit.high);
                range.below = range.below.or(limit.below);
            }
            Comparison::Greater => range.low = range.low.max(limit.low + 1),
            Comparison::GreaterOrEqual => range.low = range.low.max(limit.low),
            Comparison::Equal | Comparison::NotEqual => return,
        }
        // An empty range means that the code is never reached.
        if range.low <= range.high {
            self.learn(place, range);
        }
    }

    /// Drops the needless checks in an expression, and returns the range of its value.
    fn simplify(&self, expression: &mut Expression) -> Range {
        if let (Operation::And | Operation::Or, [left, right]) =
            (&expression.operation, &mut expression.operands[..])
            && right.any(&mut is_check)
        {
            self.simplify(left);
            let mut given = self.clone();
            given.assume(left, expression.operation == Operation::And);
            given.simplify(right);
            return Range::new(0, 1);
        }
        let mut ranges = [ANY; 3];
        for (position, operand) in expression.operands.iter_mut().enumerate() {
            ranges[position.min(2)] = self.simplify(operand);
        }
        let [left, right, _] = ranges;
        let divisor = expression.operands.get(1).and_then(Expression::as_int);
        match expression.operation {
            _ if expression.ty != Type::Int => return ANY,
            Operation::Load(place @ (Place::Local(_) | Place::Global(_))) => {
                return self.get(place);
            }
            Operation::CheckIndex(_)
                if left.low >= 0
                    && (left.high < right.low
                        || left.below.is_some()
                            && left.below == int_variable(&expression.operands[1])) =>
            {
                expression.replace_with_operand(0);
                return left;
            }
            Operation::Subtract if left.low >= 0 && right.low >= 0 => {
                let below =
                    left.below.or(int_variable(&expression.operands[0]).filter(|_| right.low > 0));
                return Range { below, ..range_of(expression, ranges) };
            }
            Operation::OrSpare => {
                expression.drop_needless_spare();
                return if left.low >= 0 { left } else { ANY };
            }
            Operation::Divide(_)
                if let Some(divisor @ 1..) = divisor
                    && divisor.count_ones() == 1
                    && left.low >= 0 =>
            {
                expression.operation = Operation::ShiftRight;
                expression.operands[1] = Expression::int(divisor.ilog2() as i32);
                return Range::new(left.low / i64::from(divisor), left.high / i64::from(divisor));
            }
            Operation::Remainder(_)
                if let Some(divisor @ 1..) = divisor
                    && divisor.count_ones() == 1
                    && left.low >= 0 =>
            {
                expression.operation = Operation::BitAnd;
                expression.operands[1] = Expression::int(divisor - 1);
                return Range::new(0, i64::from(divisor) - 1);
            }
            _ => {}
        }
        range_of(expression, ranges)
    }
}

fn range_of(expression: &Expression, [left, right, third]: [Range; 3]) -> Range {
    match expression.operation {
        _ if let Some(constant) = expression.as_int() => {
            Range::new(constant.into(), constant.into())
        }
        Operation::Add => Range::new(left.low + right.low, left.high + right.high),
        Operation::Subtract => Range::new(left.low - right.high, left.high - right.low),
        Operation::Multiply => {
            let corners = [
                left.low * right.low,
                left.low * right.high,
                left.high * right.low,
                left.high * right.high,
            ];
            Range::new(
                corners.into_iter().min().unwrap_or(ANY.low),
                corners.into_iter().max().unwrap_or(ANY.high),
            )
        }
        Operation::Divide(_) if right.low >= 1 => {
            Range::new(left.low.min(0) / right.low, left.high.max(0) / right.low)
        }
        Operation::Remainder(_) if right.low >= 1 => {
            Range::new(left.low.max(1 - right.high).min(0), left.high.min(right.high - 1).max(0))
        }
        Operation::BitAnd if right.low >= 0 => Range::new(0, right.high),
        Operation::ShiftRight if left.low >= 0 => Range::new(0, left.high),
        Operation::Compare(_) | Operation::And | Operation::Or | Operation::Collides(_) => {
            Range::new(0, 1)
        }
        Operation::Select => right.or(third),

        Operation::Call(Builtin::RandomInt) => Range::new(0, (left.high - 1).max(1)),
        // The longest list is one of all the objects, declared and spawned.
        Operation::Load(Place::Length) => Range::new(0, 2 * MAX_OBJECTS as i64),
        Operation::Call(Builtin::TextLength) => Range::new(0, ANY.high),
        Operation::Abs if left.low > ANY.low => Range::new(0, left.high.max(-left.low)),
        _ => ANY,
    }
}
