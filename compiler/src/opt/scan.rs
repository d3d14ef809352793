//! Speeds up the inner loop of nearly every game: one object tested against an array.
//!
//! ```text
//! for (i = 0; i < n; i += 1)             for (i = 0; i < n; i += 1) {
//!     if (shot touches walls[i]) ...  =>     i = the first of i to n - 2 that shot touches, or else n - 1
//!                                            if (shot touches walls[i]) ...
//!                                        }
//! ```
//!
//! The rounds that are skipped would have done nothing. The body is unchanged and each search starts
//! afresh, so the body may move the objects, or change the counter or the limit.

use gpl_abi::builtins::Builtin;
use gpl_abi::collision::Reach;
use gpl_abi::value::Type;

use super::loops::{Count, conjuncts};
use crate::ir::{Comparison, Expression, Function, LocalId, Operation, Statement};

/// A shorter array is tested faster than the search is called.
const MIN_LENGTH: i32 = 8;
/// The most conditions that are looked through on the way to the collision.
const MAX_GUARDS: usize = 16;

pub fn run(function: &mut Function) {
    let mut body = std::mem::take(&mut function.body);
    let mut local = None;
    add_scans(&mut body, &mut || *local.get_or_insert_with(|| function.add_local(Type::Int)));
    function.body = body;
}

fn add_scans(body: &mut [Statement], local: &mut impl FnMut() -> LocalId) {
    for statement in body {
        let skip =
            Scan::recognise(statement).map(|scan| scan.skip(local()).with_span(statement.span()));
        statement.bodies_mut().for_each(|inner| add_scans(inner, local));
        if let (Some(skip), Statement::Loop { body, .. }) = (skip, statement) {
            body.insert(0, skip);
        }
    }
}

struct Scan<'a> {
    count: Count<'a>,
    reach: Reach,
    subject: &'a Expression,
    /// The array's first object.
    first: Expression,
    /// The checks of indexes and references that a round makes before it knows that there is no collision.
    checks: Vec<&'a Expression>,
    /// Whether a round reports an element that has been destroyed, and so cannot be skipped then.
    minds_destroyed: bool,
}

/// What the requirements so far need to be true of the rounds that are skipped.
#[derive(Default)]
struct Needs<'a> {
    /// The checks that can be made once for all the rounds.
    checks: Vec<&'a Expression>,
    /// The objects that change from round to round, and are checked to be alive.
    living: Vec<&'a Expression>,
}

impl Count<'_> {
    /// The first object of the array, if this is that array's element at the counter.
    fn array_of(&self, object: &Expression) -> Option<Expression> {
        if let Operation::CheckAlive(..) = object.operation {
            return self.array_of(&object.operands[0]);
        }
        let (Operation::Add, [first, index]) = (&object.operation, &object.operands[..]) else {
            return None;
        };
        let (index, length) = match (&index.operation, &index.operands[..]) {
            (Operation::CheckIndex(_), [index, length, _]) => (index, length),
            // A `for (item in array)` needs no check.
            _ => (index, self.limit),
        };
        let is_worthwhile = length.as_int().is_none_or(|length| length >= MIN_LENGTH);
        (index.is_load_of(self.counter) && is_worthwhile && self.is_steady(first))
            .then(|| first.clone())
    }
}

impl<'a> Scan<'a> {
    fn recognise(statement: &'a Statement) -> Option<Scan<'a>> {
        let Statement::Loop { condition, body, step } = statement else { return None };
        let count = Count::recognise(condition, step)?;
        let mut needs = Needs::default();
        let requirements = requirements(body);
        for requirement in requirements.iter().take(MAX_GUARDS) {
            gather_checks(requirement, &count, &mut needs)?;
            let (&Operation::Collides(reach), [left, right]) =
                (&requirement.operation, &requirement.operands[..])
            else {
                continue;
            };
            for (subject, other) in [(left, right), (right, left)] {
                if let Some(first) = count.array_of(other).filter(|_| !count.is_read_by(subject)) {
                    let Needs { checks, mut living } = needs;
                    living.retain(|object| {
                        !asks_if_alive(requirements[0], &count, count.array_of(object))
                    });
                    let are_scanned =
                        living.iter().all(|object| count.array_of(object).as_ref() == Some(&first));
                    let minds_destroyed = !living.is_empty();
                    return are_scanned.then_some(Scan {
                        count,
                        reach,
                        subject,
                        first,
                        checks,
                        minds_destroyed,
                    });
                }
            }
        }
        None
    }

    /// Moves the counter on to the next hit, but never past the last round or the end of an array.
    fn skip(&self, last: LocalId) -> Statement {
        let Count { counter, stride, limit, is_exclusive } = self.count;
        let load_last = Expression::local(last, Type::Int);
        let load_counter = Expression::load(counter, Type::Int);
        let plus = |value: &Expression, amount| value.clone().plus(amount);
        let object = |index: Expression| self.first.clone().combine(Operation::Add, index);
        let clamp = |beyond, bound: Expression| {
            Statement::when(
                load_last.clone().compare(beyond, bound.clone()),
                [Statement::set_local(last, bound)],
            )
        };

        let mut skip =
            vec![Statement::set_local(last, plus(limit, if is_exclusive { -stride } else { 0 }))];
        let (search, start, end) = if stride == 1 {
            let arrays = self
                .checks
                .iter()
                .filter(|check| check.operands.len() > 1 && check.operands[0].is_load_of(counter));
            skip.extend(
                arrays.map(|check| clamp(Comparison::Greater, plus(&check.operands[1], -1))),
            );
            (Builtin::FirstHit, load_counter, load_last)
        } else {
            skip.push(clamp(Comparison::Less, Expression::int(0)));
            (Builtin::LastHit, plus(&load_last, 1), plus(&load_counter, 1))
        };
        let arguments = [
            Expression::int(self.reach as i32),
            self.subject.clone(),
            object(start),
            object(end),
            Expression::int(self.minds_destroyed.into()),
        ];
        let hit =
            Expression::call(search, arguments).combine(Operation::Subtract, self.first.clone());
        skip.push(Statement::Assign(counter.into(), hit));
        Statement::when(self.all_in_range(), skip)
    }

    /// A round with a bad index reports it, and so cannot be skipped.
    fn all_in_range(&self) -> Expression {
        let both = |left: Expression, right| left.combine(Operation::And, right);
        let passes = |check: &&Expression| match &check.operands[..] {
            [object] if let Operation::CheckAlive(..) = check.operation => {
                object.clone().is_alive()
            }
            [index, length, _] => {
                let is_not_negative =
                    index.clone().compare(Comparison::GreaterOrEqual, Expression::int(0));
                both(is_not_negative, index.clone().compare(Comparison::Less, length.clone()))
            }
            reference => Expression::new(Type::Int, Operation::Resolve, reference),
        };
        self.checks.iter().map(passes).reduce(both).unwrap_or(Expression::int(1))
    }
}

/// The conditions that must all hold, in order, for a body to do anything.
fn requirements(mut body: &[Statement]) -> Vec<&Expression> {
    let mut found = Vec::new();
    while let [Statement::If { condition, then, otherwise }] = body
        && otherwise.is_empty()
    {
        found.extend(conjuncts(condition));
        body = then;
    }
    found
}

/// Whether a condition holds only if the current element of the array with this first object is alive.
fn asks_if_alive(condition: &Expression, count: &Count, first: Option<Expression>) -> bool {
    let none = Expression::constant(Type::Reference.zero()).resolved();
    condition.any(&mut |object| {
        let is_element = first.is_some() && count.array_of(object) == first;
        let is_not_none =
            || object.clone().referred().resolved().compare(Comparison::NotEqual, none.clone());
        is_element && (*condition == object.clone().is_alive() || *condition == is_not_none())
    })
}

/// `None` if the requirement has an effect other than checks that can be made once for all rounds.
fn gather_checks<'a>(
    requirement: &'a Expression,
    count: &Count,
    needs: &mut Needs<'a>,
) -> Option<()> {
    match (&requirement.operation, &requirement.operands[..]) {
        (Operation::CheckIndex(_), [index, ..]) if index.is_load_of(count.counter) => {}
        (Operation::CheckIndex(_) | Operation::Dereference(_), [checked, ..])
            if count.is_steady(checked) => {}
        (Operation::CheckAlive(..), [object]) => {
            gather_checks(object, count, needs)?;
            if count.is_read_by(object) {
                needs.living.push(object);
                return Some(());
            }
        }
        _ if requirement.has_own_effect() => return None,
        (_, operands) => {
            return operands.iter().try_for_each(|operand| gather_checks(operand, count, needs));
        }
    }
    if !needs.checks.iter().any(|check| check.operands == requirement.operands) {
        needs.checks.push(requirement);
    }
    Some(())
}
