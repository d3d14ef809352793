//! A forward's parameter, which in a function stands for the object that the block is running for.
//!
//! While no such block runs, it is the placeholder that the forward has made.

use gpl_abi::manifest::FunctionId;
use gpl_abi::value::Type;
use rustc_hash::FxHashMap;

use super::Checker;
use super::scope::{Binding, Meaning};
use super::types::Ty;
use crate::ir::{Expression, Operation, Place, Purpose, Statement};
use crate::syntax::ast::{Kind, Name};

/// By where the placeholder's name starts.
pub type Placeholders = FxHashMap<u32, Placeholder>;

#[derive(Default)]
pub struct Placeholder {
    /// Those whose forwards name it.
    blocks: Vec<FunctionId>,
    /// A global that holds the running object, or 0. There is one only if some function asks.
    running: Option<Expression>,
}

impl<'a> Checker<'a> {
    pub(super) fn note_forward(&mut self, block: FunctionId, kind: Kind, parameter: Name) {
        let binding = self.scope.own().placeholders.get(parameter.text);
        if let Some(binding) = binding.filter(|binding| binding.meaning.ty() == Ty::Object(kind)) {
            self.placeholders.entry(binding.name.span.start).or_default().blocks.push(block);
        }
    }

    /// Any other binding is given back as it is.
    pub(super) fn running_object(&mut self, mut binding: Binding<'a>) -> Binding<'a> {
        let is_in_function = matches!(self.block().purpose, Purpose::Function { .. });
        if let Some(placeholder) = self.placeholders.get_mut(&binding.name.span.start)
            && let (true, Meaning::Value { ir, .. }) = (is_in_function, &mut binding.meaning)
        {
            let running = placeholder.running.get_or_insert_with(|| {
                let name = format!("{}.running", binding.name.text);
                let table = self.program.add_table(name, Type::Int, Some(1));
                Expression::load(Place::Global(table), Type::Int)
            });
            let operands = [running.clone(), running.clone(), ir.clone()];
            *ir = Expression::new(Type::Int, Operation::Select, operands);
        }
        binding
    }

    /// Has each animation block say which object it is running for, where a function asks.
    pub(super) fn publish_running_objects(&mut self) {
        for Placeholder { blocks, running } in self.placeholders.values() {
            for (id, running) in blocks.iter().zip(running.iter().cycle()) {
                let block = &mut self.program.functions[id.index()];
                let Some(&object) = block.parameters.first() else { continue };
                let body = std::mem::take(&mut block.body);
                block.body = [
                    vec![Statement::store(running.clone(), block.load(object))],
                    block.without_returns(body, None),
                    vec![Statement::store(running.clone(), Expression::int(0))],
                ]
                .concat();
            }
        }
    }
}

/// The placeholder, if this chooses between one and the running object. That choice cannot change during
/// a call, so it needs a temporary no more than the placeholder does.
pub fn placeholder_in(object: &Expression) -> &Expression {
    match (&object.operation, &object.operands[..]) {
        (Operation::Select, [asked, running, placeholder]) if asked == running => placeholder,
        _ => object,
    }
}
