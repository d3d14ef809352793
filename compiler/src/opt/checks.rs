//! Makes each check of a busy stretch of code once, and takes what follows a failure out of the way.
//!
//! ```text
//! .x[dereference(%1)] = 1              done { slow { if !resolve(%1) { break slow }
//! .y[dereference(%1)] = 2        =>                  .x[referent(%1)] = 1
//!                                                    .y[referent(%1)] = 2
//!                                                    break done }
//!                                             seldom
//!                                             the two statements as they were }
//! ```
//!
//! A check goes on after it has reported an error, so nothing could be learnt from it. Here a failure
//! leads to a copy of the rest of the stretch instead, and so each test that passes is a fact.

use gpl_abi::builtins::Builtin;
use gpl_abi::value::Type;

use super::facts::{Facts, claim_of, is_check};
use super::loops::conjuncts;
use crate::ir::effects::Scope;
use crate::ir::{self, Expression, Function, Label, Operation, Statement};

/// The most statements and operations in one stretch, all of which are compiled twice.
const MAX_SIZE: usize = 300;

/// With fewer checks, the copy would gain too little.
const MIN_CHECKS: usize = 2;

pub fn run(function: &mut Function, scope: &Scope) {
    let mut facts = Facts::at_start(function, scope);
    let mut body = std::mem::take(&mut function.body);
    walk(function, &mut facts, &mut body, function.is_hot);
    function.body = body;
}

fn walk(function: &mut Function, facts: &mut Facts, body: &mut Vec<Statement>, is_busy: bool) {
    let mut rest = std::collections::VecDeque::from(std::mem::take(body));
    while !rest.is_empty() {
        match is_busy.then(|| stretch_length(rest.make_contiguous())).flatten() {
            Some(length) => {
                body.extend(with_guards(function, facts, rest.drain(..length).collect()))
            }
            None => {
                let mut statement =
                    with_plain_condition(function, rest.pop_front().expect("there is one"));
                facts.statement(&mut statement, &mut |facts, inner, is_loop| {
                    walk(function, facts, inner, is_busy || is_loop)
                });
                body.push(statement);
            }
        }
    }
}

/// Moves the part of a loop's condition that has checks into its body, where it can begin a stretch.
fn with_plain_condition(function: &mut Function, statement: Statement) -> Statement {
    match statement {
        Statement::Loop { condition, mut body, step } if condition.any(&mut is_check) => {
            let parts = conjuncts(&condition);
            let (plain, checked) =
                parts.split_at(parts.iter().take_while(|part| !part.any(&mut is_check)).count());
            let [plain, checked] = [plain, checked].map(|parts| {
                parts
                    .iter()
                    .copied()
                    .cloned()
                    .reduce(|one, other| one.combine(Operation::And, other))
                    .unwrap_or(Expression::int(1))
            });
            let end = function.add_label();
            body.insert(0, Statement::when(checked.negated(), [Statement::Break(end)]));
            Statement::Labelled(end, vec![Statement::Loop { condition: plain, body, step }])
                .with_span(condition.span)
        }
        other => other,
    }
}

/// How many statements make a stretch that is worth a copy. It begins with a check, and has no loop.
fn stretch_length(body: &[Statement]) -> Option<usize> {
    body[0].expressions().any(|expression| expression.any(&mut is_check)).then_some(())?;
    let (mut size, mut checks, mut length) = (0, 0, 0);
    for (position, statement) in body.iter().enumerate() {
        if statement.any(&mut |inner| matches!(inner, Statement::Loop { .. } | Statement::Sweep(_)))
        {
            break;
        }
        size += ir::size(std::slice::from_ref(statement));
        if size > MAX_SIZE {
            break;
        }
        ir::visit_expressions(std::slice::from_ref(statement), &mut |part| {
            if is_check(part) {
                checks += 1;
                length = position + 1;
            }
        });
    }
    (checks >= MIN_CHECKS).then_some(length)
}

fn with_guards(
    function: &mut Function,
    facts: &mut Facts,
    stretch: Vec<Statement>,
) -> Vec<Statement> {
    let mut passed = facts.clone();
    let mut fast = Vec::new();
    let mut entries = Vec::new();
    for mut statement in stretch.iter().cloned() {
        let mut claims = Vec::new();
        statement
            .expressions_mut()
            .for_each(|expression| take_checks(expression, &mut passed, &mut claims));
        statement.expressions_mut().for_each(|expression| passed.simplify(expression));
        let has_others = statement.expressions().any(|expression| expression.any(&mut is_check))
            && can_begin_again(&statement);
        let entry = (has_others || !claims.is_empty()).then(|| function.add_label());
        if let Some(entry) = entry.filter(|_| has_others) {
            statement.expressions_mut().for_each(|expression| {
                expression.visit_mut(&mut |part| leave_on_failure(part, entry))
            });
        }
        let guard = |claim: Expression| {
            Statement::when(claim.negated(), Vec::from_iter(entry.map(Statement::Break)))
                .with_span(statement.span())
        };
        fast.extend(claims.into_iter().map(guard));
        passed.statement(&mut statement, &mut |facts, inner, _| walk(function, facts, inner, true));
        fast.push(statement);
        entries.push(entry);
    }
    let Some(first) = entries.iter().position(Option::is_some) else {
        *facts = passed;
        return fast;
    };

    let mut slow = stretch;
    facts.body(&mut slow);
    let done = function.add_label();
    let mut code = fast;
    code.push(Statement::Break(done));
    for (statement, entry) in slow.into_iter().zip(entries).skip(first) {
        if let Some(entry) = entry {
            code = vec![Statement::Labelled(entry, code), Statement::Seldom];
        }
        code.push(statement);
    }
    vec![Statement::Labelled(done, code)]
}

/// Drops the checks that an expression is sure to make, and lists what they claim that was not known.
fn take_checks(expression: &mut Expression, facts: &mut Facts, claims: &mut Vec<Expression>) {
    let certain = match expression.operation {
        Operation::And | Operation::Or | Operation::Select | Operation::OrSpare => 1,
        Operation::CheckIndex(_) => 2,
        _ => expression.operands.len(),
    };
    expression.operands[..certain]
        .iter_mut()
        .for_each(|operand| take_checks(operand, facts, claims));
    facts.simplify_operation(expression);
    if let Some(claim) = claim_of(expression).filter(is_cheap) {
        facts.assume(&claim, true);
        facts.simplify_operation(expression);
        claims.push(claim);
    }
}

/// Whether a statement has done nothing, and holds no string of its own, when any of its checks is made.
fn can_begin_again(statement: &Statement) -> bool {
    let mut is_obstacle = |part: &Expression| match part.operation {
        Operation::CheckIndex(_) | Operation::Dereference(_) | Operation::Call(Builtin::CharAt) => {
            false
        }
        Operation::Call(_) if part.ty == Type::String => true,
        _ => part.has_own_effect(),
    };
    match statement {
        Statement::Call { arguments, .. }
            if arguments.iter().any(|argument| argument.ty == Type::String) =>
        {
            false
        }
        // The value's own operation comes after all the checks.
        Statement::Assign(target, value) => !target
            .operands
            .iter()
            .chain(&value.operands)
            .any(|operand| operand.any(&mut is_obstacle)),
        _ => !statement.expressions().any(|expression| expression.any(&mut is_obstacle)),
    }
}

/// Deals with a check that is made only under a condition, or whose operands are too dear to repeat.
fn leave_on_failure(check: &mut Expression, label: Label) {
    match check.operation {
        Operation::Dereference(_) => check.operation = Operation::ObjectOrLeave(label),
        Operation::CheckIndex(_) => {
            check.operands.truncate(2);
            check.operation = Operation::IndexOrLeave(label);
        }
        _ => check.drop_needless_spare(),
    }
}

/// Whether Cranelift will see that the statement repeats this work, and so do it once.
fn is_cheap(claim: &Expression) -> bool {
    use Operation::*;
    !claim.any(&mut |part| {
        part.has_own_effect()
            || matches!(part.operation, Call(_) | And | Or | Select | OrSpare | Collides(_))
    })
}
