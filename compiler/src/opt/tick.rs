//! Emits the tick: each animation block becomes a loop over a batch of objects, with its body inline.
//!
//! ```text
//! block(object) { body }   =>   block(first, end) {
//!                                   for (object = end - 1; object >= first; object -= 1) { body }
//!                                   return object + 1
//!                               }
//! ```
//!
//! The runtime's schedule supplies the batches: neighbours in the order that all hold the block.

use gpl_runtime::attribute::Attribute;
use gpl_runtime::manifest::BlockId;
use gpl_runtime::value::Type;

use crate::ir::{Block, Comparison, Expression, Operation, Place, Statement, visit_statements};

pub fn run(block: &mut Block, id: BlockId) {
    let [object] = block.parameters[..] else { return };
    let (first, end) = (block.add_local(Type::Int), block.add_local(Type::Int));
    let load = |local| Expression::local(local, Type::Int);
    let offset = |local, amount| load(local).combine(Operation::Add, Expression::int(amount));

    let mut condition = load(object).compare(Comparison::GreaterOrEqual, load(first));
    // An object runs the block that it holds when its turn comes, which this one may have changed.
    if assigns_blocks(&block.body) {
        let held = Expression::attribute(Attribute::AnimationBlock, load(object));
        condition = condition
            .combine(Operation::And, held.compare(Comparison::Equal, Expression::int(id.0 as i32)));
    }
    let (body, step) =
        (std::mem::take(&mut block.body), vec![Statement::set_local(object, offset(object, -1))]);
    block.parameters = vec![first, end];
    block.body = vec![
        Statement::set_local(object, offset(end, -1)),
        Statement::Loop { condition, body, step },
        Statement::Return(Some(offset(object, 1))),
    ];
}

fn assigns_blocks(body: &[Statement]) -> bool {
    let mut is_found = false;
    visit_statements(body, &mut |statement| {
        let column = Place::Element(Attribute::AnimationBlock.column());
        is_found |= matches!(statement, Statement::Assign(target, _) if target.place == column);
    });
    is_found
}
