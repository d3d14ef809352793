//! What a save needs to know of a frame, beyond its values.

use gpl_runtime::manifest::Standing;
use gpl_runtime::memory::TableId;

use super::Context;
use crate::ir::{self, Block, Program, Statement};

/// For each local that has a slot.
pub fn standings_of(block: &Block, slots: &[Option<TableId>]) -> Vec<Standing> {
    let mut standings = vec![Standing::Plain; slots.len()];
    block.standings.iter().for_each(|(local, standing)| standings[local.index()] = *standing);
    standings.into_iter().zip(slots).filter_map(|(standing, slot)| slot.map(|_| standing)).collect()
}

/// The name of what is called at each resume point, which is empty for a `delay`.
pub fn waits_in(block: &Block, program: &Program, context: &Context) -> Vec<String> {
    let mut waits = Vec::new();
    ir::visit_statements(&block.body, &mut |statement| match statement {
        _ if !context.is_wait(statement) => {}
        Statement::Call { function, .. } => {
            waits.push(program.blocks[function.index()].name.trim_end_matches(".begin").into())
        }
        _ => waits.push(String::new()),
    });
    waits
}

/// The same source can give another frame, as when a function that it calls begins to wait.
pub fn with_layout(
    source: u32,
    waits: &[String],
    block: &Block,
    slots: &[Option<TableId>],
    standings: &[Standing],
) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(source);
    hasher.update(waits.join(" ").as_bytes());
    let kept = (0..slots.len()).filter(|local| slots[*local].is_some());
    for (local, standing) in kept.zip(standings) {
        let length = match standing {
            Standing::Table { length, .. } => length.unwrap_or(0),
            _ => 0,
        };
        hasher.update(format!(" {local} {} {length}", block.locals[local]).as_bytes());
    }
    hasher.finalize()
}
