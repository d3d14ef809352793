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

use gpl_abi::attribute::Attribute;
use gpl_abi::builtins::Builtin;
use gpl_abi::manifest::FunctionId;
use gpl_abi::value::Type;

use crate::ir::{Comparison, Expression, Function, LocalId, Operation, Place, Purpose, Statement};

pub fn run(block: &mut Function, id: FunctionId, has_scenes: bool) {
    let (Purpose::Animation, &[object]) = (block.purpose, &block.parameters[..]) else { return };
    // An object runs the block that it holds when its turn comes, which this one may have changed.
    let may_change = block
        .body
        .iter()
        .any(|statement| statement.any(&mut |inner| may_change_a_block(inner, object)));
    let condition = may_change.then(|| {
        let held = Expression::attribute(Attribute::AnimationBlock, block.load(object));
        let is_held = held.compare(Comparison::Equal, Expression::int(id.0 as i32));
        if has_scenes { is_held.combine(Operation::And, is_in_play(object)) } else { is_held }
    });
    let body = std::mem::take(&mut block.body);
    block.body = block.without_returns(body, None);
    loop_over_batch(block, condition);
}

pub fn is_in_play(object: LocalId) -> Expression {
    Expression::call(Builtin::IsInPlay, [Expression::local(object, Type::Int)])
}

/// Makes a block that takes an object into one that takes a batch, and goes on while a condition holds.
pub fn loop_over_batch(block: &mut Function, condition: Option<Expression>) {
    let (local, first, end) =
        (block.parameters[0], block.add_local(Type::Int), block.add_local(Type::Int));
    let object = block.load(local);
    let is_in_batch = object.clone().compare(Comparison::GreaterOrEqual, block.load(first));
    let reached = if condition.is_some() { object.clone().plus(1) } else { block.load(first) };
    let condition = condition
        .into_iter()
        .fold(is_in_batch, |both, condition| both.combine(Operation::And, condition));
    let (body, step) = (
        std::mem::take(&mut block.body),
        vec![Statement::set_local(local, object.clone().plus(-1))],
    );
    block.parameters = vec![first, end];
    block.body = vec![
        Statement::set_local(local, block.load(end).plus(-1)),
        Statement::Loop { condition, body, step },
        Statement::Return(Some(reached)),
    ];
}

/// That of another object than its own.
fn may_change_a_block(statement: &Statement, own: LocalId) -> bool {
    match statement {
        Statement::Assign(target, _) => {
            target.place == Place::Element(Attribute::AnimationBlock.column())
                && !target.operands[0].is_load_of(Place::Local(own))
        }
        Statement::Call { .. } => true,
        _ => matches!(statement.builtin(), Some(Builtin::Destroy | Builtin::Enter)),
    }
}
