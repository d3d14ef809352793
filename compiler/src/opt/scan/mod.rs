//! Speeds up the inner loop of nearly every game: one object tested against an array, a list or a class.
//!
//! ```text
//! for (i = 0; i < n; i += 1)             for (i = 0; i < n; i += 1) {
//!     if (shot touches walls[i]) ...  =>     i = the first of i to n - 2 that shot touches, or else n - 1
//!                                            if (shot touches walls[i]) ...
//!                                        }
//! ```
//!
//! The rounds that are skipped would have done nothing, which [`idle`] proves. The body is unchanged and
//! each search starts afresh, so the body may move the objects, or change the list, the counter or the limit.

mod idle;

use gpl_abi::builtins::Builtin;
use gpl_abi::value::Type;

use super::loops::{Count, Mentions, conjuncts};
use crate::ir::{
    self, Comparison, Expression, Function, Label, LocalId, Operation, Program, Statement,
};
use idle::{Collection, Scan};

/// Fewer objects are tested faster than the search is called.
const MIN_LENGTH: i32 = 8;

pub fn run(program: &mut Program) {
    let end_of_columns = 1 + program.manifest.columns().count();
    let functions =
        super::warm(&mut program.functions).filter(|function| has_collision(&function.body));
    functions.for_each(|function| add_scans(function, end_of_columns));
}

fn add_scans(function: &mut Function, end_of_columns: usize) {
    let mentions = Mentions::of(function);
    let mut body = std::mem::take(&mut function.body);
    let mut last = None;
    ir::change_statements(&mut body, &mut |statement| {
        let skip = recognise(statement, &mentions, end_of_columns).map(|(count, scan)| {
            let last = *last.get_or_insert_with(|| function.add_local(Type::Int));
            let is_list = matches!(scan.target.collection, Collection::List(_));
            let round = (is_list && !scan.needs_last_round).then(|| function.add_label());
            (skip(&count, &scan, last, round).with_span(statement.span()), round)
        });
        if let (Some((skip, round)), Statement::Loop { body, .. }) = (skip, statement) {
            body.insert(0, skip);
            *body = Statement::labelled(round, std::mem::take(body));
        }
    });
    function.body = body;
}

fn has_collision(body: &[Statement]) -> bool {
    let mut is_collision = |part: &Expression| matches!(part.operation, Operation::Collides(_));
    body.iter().any(|statement| {
        statement.any(&mut |inner| {
            inner.expressions().any(|expression| expression.any(&mut is_collision))
        })
    })
}

fn recognise<'a>(
    statement: &'a Statement,
    mentions: &Mentions,
    end_of_columns: usize,
) -> Option<(Count<'a>, Scan)> {
    let Statement::Loop { condition, body, step } = statement else { return None };
    let conditions = conjuncts(condition);
    let count = Count::recognise(conditions[0], step).filter(|_| has_collision(body))?;
    let scan = idle::find_scan(
        &count,
        &conditions[1..],
        body,
        &mentions.private_to(statement),
        end_of_columns,
    )?;
    let mut lengths = scan
        .lengths
        .iter()
        .chain((count.stride == 1 && scan.lengths.is_empty()).then_some(count.limit));
    lengths
        .all(|length| length.as_int().is_none_or(|length| length >= MIN_LENGTH))
        .then_some((count, scan))
}

/// Moves the counter on to the next hit, but never past the last round or the end of an array. Given a
/// label around the round, it searches that far too, and leaves the round if there is no hit.
fn skip(count: &Count, scan: &Scan, last: LocalId, round: Option<Label>) -> Statement {
    let Count { counter, stride, limit, is_exclusive } = *count;
    let load_last = Expression::local(last, Type::Int);
    let load_counter = Expression::load(counter, Type::Int);
    let clamp = |beyond, bound: Expression| {
        Statement::when(
            load_last.clone().compare(beyond, bound.clone()),
            [Statement::set_local(last, bound)],
        )
    };
    let mut code = vec![Statement::set_local(
        last,
        limit.clone().plus(if is_exclusive { -stride } else { 0 }),
    )];
    let unsearched = i32::from(round.is_none());
    let positions = if stride == 1 {
        code.extend(
            scan.lengths.iter().map(|length| clamp(Comparison::Greater, length.clone().plus(-1))),
        );
        [load_counter.clone(), load_last.clone().plus(1 - unsearched)]
    } else {
        code.push(clamp(Comparison::Less, Expression::int(0)));
        [load_last.clone().plus(unsearched), load_counter.clone().plus(1)]
    };
    let miss = round.map(|round| {
        let is_miss =
            load_counter.clone().compare(Comparison::Equal, load_last.clone().plus(stride));
        Statement::when(
            is_miss,
            [Statement::store(load_counter.clone(), load_last), Statement::Break(round)],
        )
    });
    code.push(search(count, scan, positions, miss));

    // A round with a bad index reports it, and so cannot be skipped.
    let in_range = |length: &Expression| {
        Expression::new(Type::Int, Operation::Within, [load_counter.clone(), length.clone()])
    };
    let conditions = scan.needs.iter().cloned().chain(scan.lengths.iter().map(in_range));
    Statement::when(
        conditions
            .reduce(|one, other| one.combine(Operation::And, other))
            .unwrap_or(Expression::int(1)),
        code,
    )
}

/// `miss` follows the search of a list.
fn search(
    count: &Count,
    scan: &Scan,
    [start, end]: [Expression; 2],
    miss: Option<Statement>,
) -> Statement {
    let Scan { target, minds_destroyed, .. } = scan;
    let is_upwards = count.stride == 1;
    let arguments = |start, end| {
        vec![
            Expression::int(target.reach as i32),
            target.subject.clone(),
            start,
            end,
            Expression::int((*minds_destroyed).into()),
        ]
    };
    match &target.collection {
        Collection::Declared(first) => {
            let [start, end] =
                [start, end].map(|position| first.clone().combine(Operation::Add, position));
            let hit = Expression::call(
                if is_upwards { Builtin::FirstHit } else { Builtin::LastHit },
                arguments(start, end),
            );
            Statement::Assign(count.counter.into(), hit.combine(Operation::Subtract, first.clone()))
        }
        Collection::List(list) => {
            let is_long = end
                .clone()
                .combine(Operation::Subtract, start.clone())
                .compare(Comparison::GreaterOrEqual, Expression::int(MIN_LENGTH));
            let hit = Expression::call(
                if is_upwards { Builtin::FirstHitIn } else { Builtin::LastHitIn },
                [vec![list.clone()], arguments(start, end)].concat(),
            );
            let go_there = Statement::Assign(count.counter.into(), hit);
            Statement::when(is_long, [go_there].into_iter().chain(miss).collect::<Vec<_>>())
        }
    }
}
