//! Tells the runtime when an object moves whose box it has copied to search a list.
//!
//! ```text
//! .x[e] = 3    =>    %1 = e; .x[%1] = 3; if .lineup[%1] { @note_move(%1) }
//! ```
//!
//! It also raises a flag after anything that may change a list of references, so that the runtime need not
//! compare a list with its copy at every search. //! Only a program in which `scan` has found such a search pays for this.

use gpl_abi::attribute::Attribute;
use gpl_abi::builtins::Builtin;
use gpl_abi::memory::TableId;
use gpl_abi::value::Type;

use crate::ir::{self, Expression, Function, Operation, Place, Program, Statement};

pub fn run(program: &mut Program) {
    let mut searches_lists = false;
    for function in &program.functions {
        ir::visit_expressions(&function.body, &mut |part| {
            searches_lists |=
                matches!(part.operation, Operation::Call(Builtin::FirstHitIn | Builtin::LastHitIn));
        });
    }
    if searches_lists {
        let plans = &mut program.manifest.tables;
        plans[Attribute::Lineup.column().index()].length =
            plans[Attribute::Generation.column().index()].length;
        let end_of_columns = 1 + program.manifest.columns().count();
        let flag = program.add_table("lineups.changed".into(), Type::Int, Some(1));
        program.manifest.list_change_flag = Some(flag);
        let raise = Statement::Assign(Place::Global(flag).into(), Expression::int(1));
        for function in &mut program.functions {
            note_moves(function);
            ir::replace_statements(&mut function.body, &mut |statement, output| {
                let note = may_change_a_list(&statement, end_of_columns)
                    .then(|| raise.clone().with_span(statement.span()));
                output.extend([statement].into_iter().chain(note));
            });
        }
    }
}

fn may_change_a_list(statement: &Statement, end_of_columns: usize) -> bool {
    match (statement, statement.builtin()) {
        // The runtime knows when a roster changes, and the others change none but empty lists.
        (
            _,
            Some(
                Builtin::Roster
                | Builtin::Spawn
                | Builtin::SpawnHeir
                | Builtin::Destroy
                | Builtin::Grow,
            ),
        ) => false,
        _ if statement.changes_memory() => true,
        (Statement::Assign(target, value), _) if value.ty == Type::Reference => {
            match target.place {
                Place::Element(table) => table.index() >= end_of_columns,
                place => place == Place::Indirect,
            }
        }
        _ => false,
    }
}

fn is_of_box(column: TableId) -> bool {
    Attribute::of_column(column).is_some_and(|attribute| {
        Attribute::BOX.contains(&attribute) || Attribute::AXES.as_flattened().contains(&attribute)
    })
}

fn note_moves(function: &mut Function) {
    let mut body = std::mem::take(&mut function.body);
    let mut spare = None;
    ir::replace_statements(&mut body, &mut |mut statement, output| {
        let span = statement.span();
        let note = match &mut statement {
            Statement::Assign(target, _) if target.place.table().is_some_and(is_of_box) => {
                let object = &mut target.operands[0];
                if !object.operands.is_empty() {
                    let local = *spare.get_or_insert_with(|| function.add_local(Type::Int));
                    output.push(
                        Statement::set_local(
                            local,
                            std::mem::replace(object, function.load(local)),
                        )
                        .with_span(span),
                    );
                }
                Some(Statement::when(
                    Expression::attribute(Attribute::Lineup, object.clone()),
                    [Statement::call(Builtin::NoteMove, [object.clone()])],
                ))
            }
            Statement::Sweep(sweep) => {
                let totals = sweep.targets().filter_map(|target| target.place.table());
                let mut written = sweep
                    .stores
                    .iter()
                    .filter_map(|(cell, _)| cell.table.as_int())
                    .map(|table| TableId(table as u32))
                    .chain(totals);
                written.any(is_of_box).then(|| Statement::call(Builtin::NoteMoves, []))
            }
            _ => None,
        };
        output.push(statement);
        output.extend(note.map(|note| note.with_span(span)));
    });
    function.body = body;
}
