//! Gives a local array or list a table of its own for the whole game.
//!
//! ```text
//! %1 = @renew_table(%1); @allocate(%1, 26)    =>    @zero(counts)
//! ... element(%1, %0) ...                           ... counts[%0] ...
//! ```
//!
//! A function that is not recursive runs once at a time, so that table is as good as its frame. An array
//! of a constant size then lies at a constant offset, and costs only its clearing. A list keeps its room
//! from one call to the next, and one that is returned is made in the table that carries it to the caller.

use std::collections::BTreeMap;

use gpl_abi::builtins::Builtin;
use gpl_abi::memory::{KEPT_CAPACITY, TableId};
use gpl_abi::value::Type;
use rustc_hash::FxHashMap;

use crate::ir::effects::{Analysis, Effects, Table};
use crate::ir::{
    self, CallGraph, Comparison, Expression, Function, LocalId, Operation, Place, Program, Purpose,
    Statement,
};

/// A longer array is worth giving back to the system.
const MAX_LENGTH: i32 = 1 << 18;

/// What a function does with the table in one of its locals.
#[derive(Clone, Copy, Default)]
struct Usage {
    /// The type of its elements, and whether they are lists.
    kind: Option<(Type, bool)>,
    is_array: bool,
    /// The length of an array that is short and holds nothing that has to be freed.
    fixed_length: Option<u32>,
    /// The carrier of the function's result, if only this table is ever put there.
    carrier: Option<TableId>,
    /// Whether its number is given to a parameter or to another local.
    is_shared: bool,
}

impl Usage {
    fn is_plain(self) -> bool {
        self.kind.is_some_and(|(ty, owns)| ty != Type::String && !owns)
    }
}

pub fn run(program: &mut Program) {
    let graph = CallGraph::new(&program.functions);
    let analysis = Analysis::new(program);
    for index in graph.groups().into_iter().filter(|group| !graph.is_recursion(group)).flatten() {
        let function = &program.functions[index];
        if function.is_cold || function.purpose == Purpose::Resumable || function.arrays.is_empty()
        {
            continue;
        }
        let mut usages = usages(function);
        for (carrier, local) in returned_lists(function, program, &analysis) {
            let usage = &mut usages[local.index()];
            usage.carrier = (!usage.is_array).then_some(carrier);
        }
        let mut tables = FxHashMap::default();
        for local in function.arrays.clone() {
            let usage = usages[local.index()];
            tables.extend(
                table_for(program, index, local, usage).map(|table| (local, (table, usage))),
            );
        }
        move_into_tables(&mut program.functions[index].body, &tables);
    }
}

fn table_for(program: &mut Program, index: usize, local: LocalId, usage: Usage) -> Option<TableId> {
    let (ty, owns) = usage.kind?;
    let table = usage.carrier.unwrap_or_else(|| {
        let function = &program.functions[index];
        let name = function.names.iter().find(|(named, _)| *named == local);
        let name = format!("{}.{}", function.name, name.map_or("list", |(_, name)| name));
        let table = program.add_table(name, ty, usage.fixed_length);
        program.manifest.tables[table.index()].owns = owns;
        table
    });
    program.shared_tables.extend(usage.is_shared.then_some(table));
    Some(table)
}

/// For each local, by its number.
fn usages(function: &Function) -> Vec<Usage> {
    let mut usages = vec![Usage::default(); function.locals.len()];
    ir::visit_statements(&function.body, &mut |statement| {
        statement.expressions().for_each(|value| note_sharing(value, &mut usages));
        let Some((builtin, [table, first, second, ..])) = builtin_call(statement) else { return };
        let Some(usage) = table.as_local().map(|local| &mut usages[local.index()]) else { return };
        match (builtin, [first, second].map(Expression::as_int)) {
            (Builtin::RenewTable, [Some(ty), Some(owns)]) => {
                usage.kind = Some((Type::ALL[ty as usize], owns != 0))
            }
            (Builtin::Allocate, [_, Some(0)]) => {}
            (Builtin::Allocate, [Some(count @ 1..=MAX_LENGTH), Some(1)]) if usage.is_plain() => {
                (usage.is_array, usage.fixed_length) = (true, Some(count as u32))
            }
            (Builtin::Allocate | Builtin::ListObjects, _) => usage.is_array = true,
            _ => {}
        }
    });
    usages
}

/// The carriers that are only ever given one local's list while the function runs, each with that local.
fn returned_lists(
    function: &Function,
    program: &Program,
    analysis: &Analysis,
) -> Vec<(TableId, LocalId)> {
    let mut sources = BTreeMap::new();
    let mut called = Effects::default();
    ir::visit_statements(&function.body, &mut |statement| {
        if let Statement::Call { function, .. } = statement {
            called.add(analysis.of_function(*function));
        }
        if let Some((Builtin::AssignList, [target, source, is_moved, _])) = builtin_call(statement)
            && let Some(carrier) = target.as_int().map(|table| TableId(table as u32))
            && program.list_carriers.contains(&carrier)
        {
            let source = source.as_local().filter(|_| is_moved.as_int() == Some(1));
            let known = sources.entry(carrier).or_insert(source);
            *known = known.filter(|_| *known == source);
        }
    });
    let scope = analysis.scope(function);
    sources.retain(|carrier, _| !scope.includes(&called.resizes, Table::Known(*carrier)));
    sources.into_iter().filter_map(|(carrier, local)| Some((carrier, local?))).collect()
}

fn move_into_tables(body: &mut Vec<Statement>, tables: &FxHashMap<LocalId, (TableId, Usage)>) {
    ir::replace_statements(body, &mut |statement, output| {
        let span = statement.span();
        let own = builtin_call(&statement).and_then(|(builtin, operands)| {
            Some((builtin, operands, *tables.get(&operands.first()?.as_local()?)?))
        });
        let Some((builtin, operands, (table, usage))) = own else { return output.push(statement) };
        let is_in_arena = usage.fixed_length.is_some();
        let empty = Statement::call(Builtin::EmptyTable, [table.into()]);
        let replacement = match builtin {
            Builtin::Allocate if is_in_arena => Statement::call(Builtin::Zero, [table.into()]),
            Builtin::RenewTable | Builtin::FreeTable if is_in_arena => return,
            Builtin::FreeTable if usage.carrier.is_some() => return,
            // Numbers can stay until the next call, unless they take much room.
            Builtin::FreeTable if usage.is_plain() => {
                let room = Expression::new(
                    Type::Int,
                    Operation::Load(Place::Capacity),
                    [operands[0].clone()],
                );
                Statement::when(
                    room.compare(Comparison::Greater, Expression::int(KEPT_CAPACITY as i32)),
                    [empty],
                )
            }
            Builtin::RenewTable | Builtin::FreeTable => empty,
            _ => statement,
        };
        output.push(replacement.with_span(span));
    });
    ir::change_expressions(body, &mut |part| {
        if let Some((table, _)) = part.as_local().and_then(|local| tables.get(&local)) {
            part.replace_with((*table).into());
        }
    });
    ir::replace_statements(body, &mut |statement, output| match builtin_call(&statement) {
        Some((Builtin::AssignList, [target, source, ..]))
            if target.as_int().is_some() && target == source => {}
        _ => output.push(statement),
    });
}

fn builtin_call(statement: &Statement) -> Option<(Builtin, &[Expression])> {
    Some((statement.builtin()?, &statement.expressions().last()?.operands))
}

/// Takes a value that a statement hands on as it is.
fn note_sharing(value: &Expression, usages: &mut [Usage]) {
    match value.operation {
        Operation::Load(Place::Local(local)) => usages[local.index()].is_shared = true,
        Operation::Select => value.operands.iter().for_each(|choice| note_sharing(choice, usages)),
        _ => {}
    }
}
