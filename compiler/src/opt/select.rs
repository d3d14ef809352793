//! Turns a branch that only sets a local or two into plain arithmetic, which cannot be mispredicted.
//!
//! ```text
//! if a > b { %0 = %0 + 1 }    =>    %1 = a > b; %0 = select(%1, %0 + 1, %0)
//! ```

use gpl_abi::value::Type;

use super::facts::is_check;
use crate::ir::{self, Comparison, Expression, Function, LocalId, Operation, Place, Statement};

/// The most statements and operations in both branches together, since all will run every time.
const MAX_SIZE: usize = 12;

pub fn run(function: &mut Function) {
    let mut body = std::mem::take(&mut function.body);
    let mut flag = None;
    ir::replace_statements(&mut body, &mut |statement, output| match statement {
        Statement::If { condition, then, otherwise }
            if is_worthwhile(&condition, &then, &otherwise) =>
        {
            let flag = *flag.get_or_insert_with(|| function.add_local(Type::Int));
            match (&condition.operation, &condition.operands[..]) {
                // The first part guards the second's element, and so stays a branch.
                (Operation::And, [guard, test])
                    if otherwise.is_empty() && test.any(&mut is_check) =>
                {
                    let code: Vec<_> =
                        as_arithmetic(flag, test.clone(), [then, otherwise]).collect();
                    output.push(Statement::when(guard.clone(), code).with_span(condition.span));
                }
                _ => output.extend(as_arithmetic(flag, condition, [then, otherwise])),
            }
        }
        other => output.push(other),
    });
    function.body = body;
}

fn as_arithmetic(
    flag: LocalId,
    condition: Expression,
    branches: [Vec<Statement>; 2],
) -> impl Iterator<Item = Statement> {
    let assignments = branches.into_iter().zip([Comparison::NotEqual, Comparison::Equal]).flat_map(
        move |(branch, comparison)| {
            let is_taken =
                Expression::local(flag, Type::Int).compare(comparison, Expression::int(0));
            branch.into_iter().map(move |assignment| only_if(is_taken.clone(), assignment))
        },
    );
    [Statement::set_local(flag, condition)].into_iter().chain(assignments)
}

/// Whether the condition loads through a local that a branch sets, as in a search for the least element.
/// Each round of a loop would then have to wait for the loads of the last, which a branch does not.
fn feeds_its_condition(condition: &Expression, assignment: &Statement) -> bool {
    let mut is_set =
        |part: &Expression| part.as_local().is_some_and(|local| assignment.sets(local));
    condition.any(&mut |part| {
        matches!(part.operation, Operation::Load(_))
            && part.operands.iter().any(|index| index.any(&mut is_set))
    })
}

fn is_worthwhile(condition: &Expression, then: &[Statement], otherwise: &[Statement]) -> bool {
    let mut is_dear = |part: &Expression| match part.operation {
        Operation::Load(place) => !matches!(place, Place::Local(_)),
        Operation::Divide(_) | Operation::Remainder(_) | Operation::Call(_) => true,
        _ => part.ty != Type::Int || part.has_own_effect(),
    };
    let is_cheap = |statement: &Statement| match statement {
        Statement::Assign(target, value) => {
            matches!(target.place, Place::Local(_))
                && !value.any(&mut is_dear)
                && !feeds_its_condition(condition, statement)
        }
        _ => false,
    };
    // A collision is nearly always a miss, and so is well predicted.
    then.iter().chain(otherwise).all(is_cheap)
        && ir::size(then) + ir::size(otherwise) <= MAX_SIZE
        && !condition.any(&mut |part| matches!(part.operation, Operation::Collides(_)))
}

fn only_if(condition: Expression, assignment: Statement) -> Statement {
    let Statement::Assign(target, value) = assignment else {
        unreachable!("only assignments are cheap")
    };
    let old = Expression::load(target.place, value.ty);
    let span = value.span;
    let chosen = Expression::new(value.ty, Operation::Select, [condition, value, old]);
    Statement::Assign(target, chosen).with_span(span)
}
