//! Adds one loop that runs any of the small animation blocks, for the objects that the runtime queues.
//!
//! ```text
//! for (position = first; position < end; position += 1)
//!     switch (.animation_block[queue[position]]) { case 0: ...; case 4: body of 4; default: return position }
//! ```
//!
//! Without it, objects that are state machines, or that were spawned into scattered places, would each be
//! a batch of their own.

use gpl_abi::attribute::Attribute;
use gpl_abi::manifest::{FunctionId, MixedAnimations};
use gpl_abi::value::Type;

use super::inline::{self, Reach};
use crate::ir::batch;
use crate::ir::{self, Comparison, Expression, Function, Place, Program, Purpose, Statement};

/// The size of the largest animation block that joins the loop. Each is compiled a second time.
const MAX_SIZE: usize = 400;
const MAX_BLOCKS: usize = 8;

pub fn run(program: &mut Program) {
    let chosen = widely_held(program);
    if chosen.len() < if program.manifest.keys.spawned.is_empty() { 2 } else { 1 } {
        return;
    }
    let queue = program.add_table("mixed.queue".into(), Type::Int, None);
    let mut function =
        Function { is_hot: true, ..Function::new("mixed.animations".into(), Purpose::Handler) };
    let [position, end] =
        [(); 2].map(|()| Expression::local(function.add_parameter(Type::Int), Type::Int));
    let object = function.add_local(Type::Int);
    let stop = Statement::Return(Some(position.clone()));

    let mut body = vec![Statement::set_local(
        object,
        Expression::element(Type::Int, queue.into(), position.clone()),
    )];
    if !program.manifest.scenes.is_empty() {
        body.push(Statement::when(batch::is_in_play(object).negated(), [stop.clone()]));
    }
    body.push(run_block(&chosen, function.load(object), stop.clone()));
    let condition = position.clone().compare(Comparison::Less, end);
    let step = vec![Statement::store(position.clone(), position.plus(1))];
    let span = batch::first_span(&program.functions[chosen[0]].body);
    function.body = [Statement::Loop { condition, body, step }, stop]
        .map(|statement| statement.with_span(span))
        .into();
    let candidates =
        chosen.iter().map(|index| (*index, (program.functions[*index].clone(), Reach::Anywhere)));
    inline::inline_into(&mut function, &candidates.collect());

    let blocks = chosen.iter().map(|index| FunctionId(*index as u32)).collect();
    program.manifest.mixed_animations =
        Some(MixedAnimations { function: program.add_function(function), queue, blocks });
}

/// Calls the block that an object holds, if it is one of those that are chosen.
fn run_block(chosen: &[usize], object: Expression, otherwise: Statement) -> Statement {
    let call = |index: &usize| Statement::Call {
        function: FunctionId(*index as u32),
        arguments: vec![object.clone()],
        result: None,
        span: Default::default(),
    };
    let cases = chosen
        .iter()
        .map(|index| (vec![*index as i32], vec![call(index)]))
        .chain([(vec![0], Vec::new())])
        .collect();
    Statement::Switch {
        value: Expression::attribute(Attribute::AnimationBlock, object),
        cases,
        otherwise: vec![otherwise],
    }
}

/// The small blocks that are given to elements of arrays or to spawned objects.
fn widely_held(program: &Program) -> Vec<usize> {
    let mut chosen = Vec::new();
    for function in &program.functions {
        ir::visit_statements(&function.body, &mut |statement| {
            if let Statement::Assign(target, value) = statement
                && target.place == Place::Element(Attribute::AnimationBlock.column())
                && target.operands[0].as_int().is_none()
            {
                let held = value
                    .operands
                    .iter()
                    .skip(1)
                    .chain([value])
                    .filter_map(|value| usize::try_from(value.as_int()?).ok());
                let is_small = |function: &Function| {
                    function.purpose == Purpose::Animation
                        && function.parameters.len() == 1
                        && ir::size(&function.body) <= MAX_SIZE
                };
                for index in
                    held.filter(|index| program.functions.get(*index).is_some_and(is_small))
                {
                    chosen.extend(
                        (chosen.len() < MAX_BLOCKS && !chosen.contains(&index)).then_some(index),
                    );
                }
            }
        });
    }
    chosen
}
