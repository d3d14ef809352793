//! Chooses the columns that lie in the arena although objects are spawned.
//!
//! Such a column has room for every object that there can be, so it never moves, and a member is one
//! load from a constant offset. The system gives it memory only as far as it is used.

use std::cmp::Reverse;

use gpl_abi::attribute::Attribute;
use gpl_abi::manifest::Manifest;

use crate::ir::{self, Operation, Program, Statement};

/// The most address space that all of them take together.
const MAX_BYTES: usize = 384 << 20;

pub fn give_room_to_busy_columns(manifest: &mut Manifest, program: &Program) {
    let Some(room) = manifest.max_objects else { return };
    let uses = count_uses(program);
    let mut columns: Vec<_> =
        manifest.columns().filter(|column| uses[column.index()] > 0).collect();
    columns.sort_by_key(|column| Reverse(uses[column.index()]));
    let mut bytes = 0;
    for column in columns {
        let plan = &mut manifest.tables[column.index()];
        bytes += room as usize * plan.ty.size();
        if plan.length.is_none() && bytes <= MAX_BYTES {
            plan.room = room;
        }
    }
}

/// How often the code that is not cold names each table. Hot code counts for more.
fn count_uses(program: &Program) -> Vec<u32> {
    const HOT_WEIGHT: u32 = 8;
    let mut uses = vec![0; program.manifest.tables.len()];
    for function in program.functions.iter().filter(|function| !function.is_cold) {
        let mut count = |table: Option<gpl_abi::memory::TableId>| {
            table.into_iter().for_each(|table| {
                uses[table.index()] += if function.is_hot { HOT_WEIGHT } else { 1 }
            })
        };
        ir::visit_statements(&function.body, &mut |statement| {
            if let Statement::Assign(target, _) = statement {
                count(target.place.table());
            }
        });
        ir::visit_expressions(&function.body, &mut |expression| match expression.operation {
            Operation::Load(place) => count(place.table()),
            Operation::Collides(_) => {
                Attribute::BOX.into_iter().for_each(|attribute| count(Some(attribute.column())))
            }
            Operation::Refer
            | Operation::Resolve
            | Operation::Dereference(_)
            | Operation::CheckAlive(..) => count(Some(Attribute::Generation.column())),
            _ => {}
        });
    }
    uses
}
