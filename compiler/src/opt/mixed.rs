//! Adds one loop that runs any of the small animation blocks, for where neighbours hold different ones.
//!
//! ```text
//! for (object = end - 1; object >= first; object -= 1)
//!     switch (.animation_block[object]) { case 0: ...; case 4: body of 4; default: return object + 1 }
//! ```
//!
//! Without it, objects that are state machines would each be a batch of their own.

use gpl_abi::attribute::Attribute;
use gpl_abi::manifest::FunctionId;
use gpl_abi::value::Type;

use super::inline;
use crate::ir::batch;
use crate::ir::{self, Expression, Function, Place, Program, Purpose, Statement};

/// The size of the largest animation block that joins the loop. Each is compiled a second time.
const MAX_SIZE: usize = 250;
const MAX_BLOCKS: usize = 8;

pub fn run(program: &mut Program) {
    let chosen = widely_held(program);
    if chosen.len() < 2 {
        return;
    }
    let mut function = Function::new("mixed.animations".into(), Purpose::Handler);
    let object = function.add_parameter(Type::Int);
    let call = |index: &usize| Statement::Call {
        function: FunctionId(*index as u32),
        arguments: vec![function.load(object)],
        result: None,
        span: Default::default(),
    };
    let cases = chosen
        .iter()
        .map(|index| (vec![*index as i32], vec![call(index)]))
        .chain([(vec![0], Vec::new())])
        .collect();
    let value = Expression::attribute(Attribute::AnimationBlock, function.load(object));
    let stop = Statement::Return(Some(function.load(object).plus(1)));
    function.body = vec![Statement::Switch { value, cases, otherwise: vec![stop] }];
    inline::inline_into(
        &mut function,
        &chosen.iter().map(|index| (*index, program.functions[*index].clone())).collect(),
    );
    let condition = (!program.manifest.scenes.is_empty()).then(|| batch::is_in_play(object));
    batch::loop_over_batch(&mut function, condition);
    program.manifest.mixed_animations = Some(program.add_function(function));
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
