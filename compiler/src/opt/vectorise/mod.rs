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
mod round;
mod values;

use gpl_abi::builtins::Builtin;
use gpl_abi::memory::{TableId, TablePlan};
use gpl_abi::value::Type;
use rustc_hash::FxHashSet;

use super::loops::{Count, conjuncts, is_innermost};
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
    let mut body = std::mem::take(&mut function.body);
    let mut retry = None;
    let mut mentions = count_mentions(&body, function.locals.len());
    function.parameters.iter().for_each(|parameter| mentions[parameter.index()] += 1);
    ir::replace_statements(&mut body, &mut |mut statement, output| {
        let span = statement.span();
        if let Some((sweep, guards)) = plan(&statement, &mentions, tables)
            && let Statement::Loop { step, .. } = &mut statement
        {
            let retry = *retry.get_or_insert_with(|| function.add_local(Type::Int));
            let counter = Expression::load(sweep.counter, Type::Int);
            output.push(Statement::set_local(retry, counter).with_span(span));
            step.push(attempt(sweep, guards, retry).with_span(span));
        }
        output.push(statement);
    });
    function.body = body;
}

/// After a sweep has stopped or could not start, the loop takes a group's worth of rounds itself.
fn attempt(sweep: Sweep, guards: Vec<Expression>, retry: LocalId) -> Statement {
    let counter = Expression::load(sweep.counter, Type::Int);
    let reached =
        if sweep.stride == 1 { Comparison::GreaterOrEqual } else { Comparison::LessOrEqual };
    let put_off = Statement::set_local(retry, counter.clone().plus(sweep.stride * sweep.lanes));
    let has_group =
        sweep.rounds.clone().compare(Comparison::GreaterOrEqual, Expression::int(sweep.lanes));
    let is_safe =
        guards.into_iter().fold(has_group, |all, guard| all.combine(Operation::And, guard));
    let sweep = Statement::when(is_safe, [Statement::Sweep(Box::new(sweep))]);
    Statement::when(counter.compare(reached, Expression::local(retry, Type::Int)), [sweep, put_off])
}

/// The sweep, and the conditions under which it does what the loop would.
fn plan(
    statement: &Statement,
    mentions: &[u32],
    tables: &Tables,
) -> Option<(Sweep, Vec<Expression>)> {
    let Statement::Loop { condition, body, step } = statement else { return None };
    let conditions = conjuncts(condition);
    let count = Count::recognise(conditions[0], step)
        .filter(|_| is_innermost(statement) && ir::size(body) <= MAX_SIZE && !is_scan(body))?;
    let own_mentions = count_mentions(std::slice::from_ref(statement), 0);
    // The checker sets a local before any use, so one that only the loop knows carries nothing over.
    let is_private = |place| match place {
        Place::Local(local) => own_mentions.get(local.index()) == mentions.get(local.index()),
        _ => false,
    };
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
        is_found |= matches!(part.operation, Operation::Call(Builtin::FirstHit | Builtin::LastHit));
    });
    is_found
}

/// How often the body reads or writes each local, indexed by the local's number.
fn count_mentions(body: &[Statement], local_count: usize) -> Vec<u32> {
    let mut mentions = vec![0; local_count];
    let mut mention = |place| {
        if let Place::Local(local) = place {
            mentions.resize(mentions.len().max(local.index() + 1), 0);
            mentions[local.index()] += 1;
        }
    };
    ir::visit_statements(body, &mut |statement| match statement {
        Statement::Assign(target, _) => mention(target.place),
        Statement::Call { result: Some(result), .. } => mention(Place::Local(*result)),
        _ => {}
    });
    ir::visit_expressions(body, &mut |expression| {
        if let Operation::Load(place) = expression.operation {
            mention(place);
        }
    });
    mentions
}
