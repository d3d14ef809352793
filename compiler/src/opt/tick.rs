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
use gpl_runtime::builtins::Builtin;
use gpl_runtime::manifest::BlockId;
use gpl_runtime::value::Type;

use crate::ir::{Block, Comparison, Expression, Operation, Place, Purpose, Statement};

pub fn run(block: &mut Block, id: BlockId, has_scenes: bool) {
    let (Purpose::Animation, &[object]) = (block.purpose, &block.parameters[..]) else { return };
    let (first, end) = (block.add_local(Type::Int), block.add_local(Type::Int));
    let load = |local| Expression::local(local, Type::Int);
    let offset = |local, amount| load(local).plus(amount);

    let mut condition = load(object).compare(Comparison::GreaterOrEqual, load(first));
    // An object runs the block that it holds when its turn comes, which this one may have changed.
    if block.body.iter().any(|statement| statement.any(&mut may_change_a_block)) {
        let held = Expression::attribute(Attribute::AnimationBlock, load(object));
        condition = condition
            .combine(Operation::And, held.compare(Comparison::Equal, Expression::int(id.0 as i32)));
        if has_scenes {
            condition = condition
                .combine(Operation::And, Expression::call(Builtin::IsInPlay, [load(object)]));
        }
    }
    let (body, step) =
        (std::mem::take(&mut block.body), vec![Statement::set_local(object, offset(object, -1))]);
    let body = block.without_returns(body, None);
    block.parameters = vec![first, end];
    block.body = vec![
        Statement::set_local(object, offset(end, -1)),
        Statement::Loop { condition, body, step },
        Statement::Return(Some(offset(object, 1))),
    ];
}

fn may_change_a_block(statement: &Statement) -> bool {
    match statement {
        Statement::Assign(target, _) => {
            target.place == Place::Element(Attribute::AnimationBlock.column())
        }
        Statement::Call { .. } => true,
        _ => matches!(statement.builtin(), Some(Builtin::Destroy | Builtin::Enter)),
    }
}
