//! Lets an innermost loop that counts by one do several rounds at once.
//!
//! ```text
//! for (...; i < n; i++) body   =>   for (...; i < n; i++, if (it is safe) sweep) body
//! ```
//!
//! The loop itself stays, and takes the rounds that the [`Sweep`] does not: the first, the last few,
//! and any group in which a branch is taken that vectors cannot follow, such as a call or a `break`.
//! So a loop may have anything at all under a condition that seldom holds.

mod guards;
mod objects;
mod round;
mod values;

use gpl_abi::builtins::Builtin;
use gpl_abi::memory::{TableId, TablePlan};
use gpl_abi::value::Type;
use rustc_hash::FxHashSet;

use super::loops::{Count, Mentions, conjuncts};
use crate::ir::sweep::{Node, Sweep};
use crate::ir::{
    self, Comparison, Expression, Function, LocalId, Operation, Place, Program, Statement,
};
use round::{Obstacle, Round};

/// Each obstacle means another try, so the work grows with the square of this.
const MAX_SIZE: usize = 600;

/// What is known of the program's tables.
pub struct Tables<'a> {
    pub plans: &'a [TablePlan],
    pub shared: &'a FxHashSet<TableId>,
}

pub fn run(program: &mut Program) {
    let tables = Tables { plans: &program.manifest.tables, shared: &program.shared_tables };
    super::warm(&mut program.functions).for_each(|function| add_sweeps(function, &tables));
}

fn add_sweeps(function: &mut Function, tables: &Tables) {
    let mentions = Mentions::of(function);
    let mut body = std::mem::take(&mut function.body);
    let mut locals = None;
    ir::replace_statements(&mut body, &mut |mut statement, output| {
        let span = statement.span();
        if output.last() != Some(&Statement::Seldom)
            && let Some((sweep, guards)) = plan(&statement, &mentions, tables)
            && let Statement::Loop { step, .. } = &mut statement
        {
            let [retry, pause] =
                *locals.get_or_insert_with(|| [(); 2].map(|()| function.add_local(Type::Int)));
            let counter = Expression::load(sweep.counter, Type::Int);
            output.push(Statement::set_local(retry, counter).with_span(span));
            output.push(Statement::set_local(pause, Expression::int(0)).with_span(span));
            step.push(attempt(sweep, guards, retry, pause).with_span(span));
        }
        output.push(statement);
    });
    function.body = body;
}

/// After a sweep has stopped, the loop takes a group's worth of rounds itself. Each time that one does not
/// even start, the loop takes more, so a loop that does not suit vectors loses little.
fn attempt(sweep: Sweep, guards: Vec<Expression>, retry: LocalId, pause: LocalId) -> Statement {
    const MAX_PAUSE: i32 = (1 << 10) - 1;
    let counter = Expression::load(sweep.counter, Type::Int);
    let reached =
        if sweep.stride == 1 { Comparison::GreaterOrEqual } else { Comparison::LessOrEqual };
    let [load_retry, load_pause] = [retry, pause].map(|local| Expression::local(local, Type::Int));
    let is_stuck = counter.clone().compare(Comparison::Equal, load_retry.clone());
    let longer = load_pause
        .clone()
        .combine(Operation::Multiply, Expression::int(4))
        .plus(sweep.lanes)
        .combine(Operation::BitAnd, Expression::int(MAX_PAUSE));
    let lengthen = Statement::set_local(
        pause,
        Expression::new(
            Type::Int,
            Operation::Select,
            [is_stuck, longer, Expression::int(sweep.lanes)],
        ),
    );
    let put_off = Statement::set_local(
        retry,
        counter.clone().combine(
            if sweep.stride == 1 { Operation::Add } else { Operation::Subtract },
            load_pause,
        ),
    );
    let begin = Statement::set_local(retry, counter.clone());
    let has_group =
        sweep.rounds.clone().compare(Comparison::GreaterOrEqual, Expression::int(sweep.lanes));
    let is_safe =
        guards.into_iter().fold(has_group, |all, guard| all.combine(Operation::And, guard));
    let sweep = Statement::when(is_safe, [Statement::Sweep(Box::new(sweep))]);
    Statement::when(counter.compare(reached, load_retry), [begin, sweep, lengthen, put_off])
}

/// The sweep, and the conditions under which it does what the loop would.
fn plan(
    statement: &Statement,
    mentions: &Mentions,
    tables: &Tables,
) -> Option<(Sweep, Vec<Expression>)> {
    let Statement::Loop { condition, body, step } = statement else { return None };
    let conditions = conjuncts(condition);
    let count = Count::recognise(conditions[0], step).filter(|_| {
        statement.is_innermost_loop() && ir::size(body) <= MAX_SIZE && !is_scan(body)
    })?;
    let private = mentions.private_to(statement);
    let is_private = |place: Place| place.local().is_some_and(|local| private.contains(&local));
    let mut skipped = Vec::new();
    let (sweep, guards) = loop {
        match Round::new(&count, body, &skipped, tables).follow(&conditions[1..], &is_private) {
            Ok(outcome) => break outcome,
            Err(Obstacle::In(branch)) => skipped.push(branch?),
            Err(Obstacle::Variable(place)) => {
                skipped.extend(round::branches_setting(place, body, &skipped)?)
            }
        }
    };
    let is_worthwhile = !sweep.stores.is_empty()
        || !sweep.sums.is_empty()
        || sweep.nodes.iter().any(|node| matches!(node, Node::Load(_)));
    is_worthwhile.then_some((sweep, guards))
}

/// The `scan` pass has given such a loop a faster way to its next hit.
fn is_scan(body: &[Statement]) -> bool {
    let mut is_found = false;
    ir::visit_expressions(body, &mut |part| {
        is_found |= matches!(
            part.operation,
            Operation::Call(
                Builtin::FirstHit | Builtin::LastHit | Builtin::FirstHitIn | Builtin::LastHitIn
            )
        );
    });
    is_found
}
