//! Turns each animation block into a loop over a batch of objects, which is how native code runs it.
//!
//! ```text
//! block(object) { body }   =>   block(first, end) {
//!                                   for (object = end - 1; object >= first; object -= 1) { body }
//!                                   return object + 1
//!                               }
//! ```
//!
//! The runtime's schedule supplies the batches: neighbours in the order that all hold the block.
//! A back end needs this form whether or not the program is optimised. The optimiser makes it part of
//! the way through, so that its later passes can work on the loops.

use gpl_abi::attribute::Attribute;
use gpl_abi::builtins::Builtin;
use gpl_abi::manifest::FunctionId;
use gpl_abi::value::Type;

use super::{
    Comparison, Expression, Function, LocalId, Operation, Place, Program, Purpose, Statement,
    visit_statements,
};
use crate::source::Span;

/// A program whose animation blocks are all loops over a batch. This is what a back end takes.
pub struct Batched(Program);

impl Batched {
    pub fn new(mut program: Program) -> Batched {
        run(&mut program);
        Batched(program)
    }

    pub fn program(&self) -> &Program {
        &self.0
    }
}

/// Rewrites the animation blocks that still take one object, and leaves the others as they are.
pub fn run(program: &mut Program) {
    for (id, function) in (0..).map(FunctionId).zip(&mut program.functions) {
        rewrite(function, id, !program.manifest.scenes.is_empty());
    }
}

fn rewrite(function: &mut Function, id: FunctionId, has_scenes: bool) {
    let (Purpose::Animation, &[object]) = (function.purpose, &function.parameters[..]) else {
        return;
    };
    // An object runs the block that it holds when its turn comes, which this one may have changed.
    let may_change = function
        .body
        .iter()
        .any(|statement| statement.any(&mut |inner| may_change_a_block(inner, object)));
    let condition = may_change.then(|| {
        let held = Expression::attribute(Attribute::AnimationBlock, function.load(object));
        let is_held = held.compare(Comparison::Equal, Expression::int(id.0 as i32));
        if has_scenes { is_held.combine(Operation::And, is_in_play(object)) } else { is_held }
    });
    let body = std::mem::take(&mut function.body);
    function.body = function.without_returns(body, None);
    loop_over_batch(function, condition);
}

pub fn is_in_play(object: LocalId) -> Expression {
    Expression::call(Builtin::IsInPlay, [Expression::local(object, Type::Int)])
}

/// Makes a function that takes an object into one that takes a batch. If there is a condition, the
/// loop stops at the first object for which it does not hold.
fn loop_over_batch(function: &mut Function, condition: Option<Expression>) {
    let local = function.parameters[0];
    let first = function.add_local(Type::Int);
    let end = function.add_local(Type::Int);
    let object = function.load(local);
    let is_in_batch = object.clone().compare(Comparison::GreaterOrEqual, function.load(first));
    let reached = if condition.is_some() { object.clone().plus(1) } else { function.load(first) };
    let condition = condition
        .into_iter()
        .fold(is_in_batch, |both, condition| both.combine(Operation::And, condition));
    let body = std::mem::take(&mut function.body);
    let step = vec![Statement::set_local(local, object.clone().plus(-1))];
    let span = first_span(&body);
    function.parameters = vec![first, end];
    let statements = [
        Statement::set_local(local, function.load(end).plus(-1)),
        Statement::Loop { condition, body, step },
        Statement::Return(Some(reached)),
    ];
    function.body = statements.map(|statement| statement.with_span(span)).into();
}

/// The span of the first statement that has one.
pub fn first_span(body: &[Statement]) -> Span {
    let mut first = Span::default();
    visit_statements(body, &mut |statement| {
        if first.range().is_empty() {
            first = statement.span();
        }
    });
    first
}

/// Whether the statement may change which animation block an object other than `own` holds.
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
