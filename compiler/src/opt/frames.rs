//! Gives a local array of a constant size a table of its own for the whole game.
//!
//! ```text
//! %1 = @renew_table(%1); @allocate(%1, 26)    =>    @zero(counts)
//! ... element(%1, %0) ...                           ... counts[%0] ...
//! ```
//!
//! A function that is not recursive runs once at a time, so that table is as good as its frame. It then
//! lies at a constant offset, and costs only its clearing.

use gpl_abi::builtins::Builtin;
use gpl_abi::value::Type;

use crate::ir::{
    self, CallGraph, Expression, Function, LocalId, Operation, Place, Program, Purpose, Statement,
};

/// A longer one is worth giving back to the system.
const MAX_LENGTH: i32 = 1 << 18;

pub fn run(program: &mut Program) {
    let graph = CallGraph::new(&program.functions);
    for index in graph.groups().into_iter().filter(|group| !graph.is_recursion(group)).flatten() {
        let function = &program.functions[index];
        if function.is_cold || function.purpose == Purpose::Resumable {
            continue;
        }
        for local in function.arrays.clone() {
            let function = &program.functions[index];
            let Some((ty, length)) = fixed_array(function, local) else { continue };
            let name = function
                .names
                .iter()
                .find(|(named, _)| *named == local)
                .map_or("array", |(_, name)| name);
            let table = program.add_table(format!("{}.{name}", function.name), ty, Some(length));
            program.shared_tables.insert(table);
            move_into_table(&mut program.functions[index].body, local, table.into());
        }
    }
}

/// The type and the length of a local's array, if it is short and holds nothing that has to be freed.
fn fixed_array(function: &Function, local: LocalId) -> Option<(Type, u32)> {
    let mut ty = None;
    let mut length = None;
    ir::visit_expressions(&function.body, &mut |part| {
        if let (Operation::Call(builtin), [table, first, second]) =
            (&part.operation, &part.operands[..])
            && table.as_local() == Some(local)
        {
            match (builtin, first.as_int(), second.as_int()) {
                (Builtin::RenewTable, Some(number), Some(0)) => {
                    ty = Some(Type::ALL[number as usize])
                }
                (Builtin::Allocate, Some(count @ 1..=MAX_LENGTH), Some(1)) => {
                    length = Some(count as u32)
                }
                _ => {}
            }
        }
    });
    ty.filter(|ty| *ty != Type::String).zip(length)
}

fn move_into_table(body: &mut Vec<Statement>, local: LocalId, table: Expression) {
    ir::substitute(body, Place::Local(local), &table);
    ir::replace_statements(body, &mut |statement, output| match &statement {
        _ if statement.sets(local) => {}
        Statement::Evaluate(call)
            if call.operation == Operation::Call(Builtin::Allocate)
                && call.operands[0] == table =>
        {
            output.push(Statement::call(Builtin::Zero, [table.clone()]).with_span(statement.span()))
        }
        _ => output.push(statement),
    });
}
