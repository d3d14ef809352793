//! From the IR to an object file, through Cranelift.
//!
//! Each function of the IR becomes a native function of the same name, which takes the address of
//! the game's memory first. The module `function` and its neighbours translate one function into
//! Cranelift's IR, `machine` compiles several side by side, and `object` gathers the results.

mod characters;
mod expressions;
mod function;
mod lanes;
mod machine;
mod memory;
mod object;
mod prelude;
mod runtime;
mod statements;
mod sweep;
mod text;

use cranelift_codegen::isa::CallConv;
use gpl_abi::limits::{LIBRARY_RECURSION, NATIVE_RECURSION, WEB_RECURSION};
use gpl_abi::manifest::Manifest;
use gpl_abi::memory::{Layout, TablePlan};
use gpl_abi::value::Type as ValueType;
use prelude::*;

use crate::ir::batch::Batched;
use crate::ir::effects::Analysis;
use crate::ir::{self, CallGraph, Program, Purpose};
use machine::Machine;
pub(super) use machine::{Callee, Draft};
use object::ObjectFile;
use text::Literals;

/// In a browser only the low half of an address counts.
const POINTER: Type = types::I64;

/// A text to produce beside the object.
#[derive(Clone, Copy, PartialEq)]
pub enum Listing {
    None,
    Clif,
    Assembly,
}

#[derive(clap::ValueEnum, Clone, Copy, PartialEq)]
pub enum Target {
    Linux,
    Windows,
    Web,
}

#[derive(Clone, Copy)]
pub struct Options {
    pub target: Target,
    pub listing: Listing,
    /// Whether Cranelift works hard on the functions that run often. If not, it compiles all quickly.
    pub optimise: bool,
    /// Whether Cranelift's verifier checks each function.
    pub verify: bool,
}

pub struct Compiled {
    pub object: Vec<u8>,
    pub listing: String,
}

/// What the translation of any function needs to know.
struct Unit<'a> {
    program: &'a Program,
    layout: Layout,
    literals: Literals,
    analysis: Analysis,
    optimise: bool,
    is_for_web: bool,
}

impl<'a> Unit<'a> {
    /// Also returns the manifest for the game's layout.
    fn new(program: &'a Program, options: Options) -> (Unit<'a>, Manifest<'static>) {
        let (literals, is_for_web) = (Literals::gather(program), options.target == Target::Web);
        let mut manifest = program.manifest.clone();
        // A browser gives no address space that is not also memory.
        if !is_for_web {
            super::layout::give_room_to_busy_columns(&mut manifest, program);
        }
        manifest.tables.push(TablePlan::new(ValueType::String, Some(literals.texts.len() as u32)));
        manifest.literals = Some((literals.table, literals.texts.clone()));
        let (layout, analysis) = (Layout::new(&manifest.tables), Analysis::new(program));
        (
            Unit { program, layout, literals, analysis, optimise: options.optimise, is_for_web },
            manifest,
        )
    }

    /// Whether a short build and less code matter more for this function than its speed.
    fn is_quick(&self, function: &ir::Function) -> bool {
        function.is_cold || !self.optimise
    }
}

pub fn compile(batched: &Batched, options: Options) -> Compiled {
    let program = batched.program();
    let (unit, mut manifest) = Unit::new(program, options);
    let machine = Machine::new(options);

    let mut object = ObjectFile::new(program, &machine);
    let mut frame_sizes = vec![0; program.functions.len()];
    for (number, code) in machine.compile_functions(&unit) {
        frame_sizes[number] = code.stack_bytes;
        object.add_function(number, code);
    }
    manifest.stack_bytes = stack_bytes(program, frame_sizes, NATIVE_RECURSION);
    object.finish(&manifest)
}

/// The functions that are in use, in Cranelift's IR and each with its number, and their manifest.
pub(super) fn drafts(
    program: &Program,
    options: Options,
) -> (Vec<(usize, Draft)>, Manifest<'static>) {
    let (unit, mut manifest) = Unit::new(program, options);
    let drafts = Machine::new(options).tidy_drafts(&unit);
    let mut frame_sizes = vec![0; program.functions.len()];
    for (number, draft) in &drafts {
        frame_sizes[*number] = draft.frame_bytes().into();
    }
    manifest.stack_bytes = stack_bytes(program, frame_sizes, WEB_RECURSION);
    (drafts, manifest)
}

/// A function that cannot lead to a recursion is on the stack once at most.
fn stack_bytes(program: &Program, mut frame_sizes: Vec<u64>, max_recursion: usize) -> u64 {
    let once = frame_sizes.iter().sum::<u64>();
    CallGraph::new(&program.functions)
        .leaves_first()
        .into_iter()
        .for_each(|function| frame_sizes[function] = 0);
    let functions = program
        .functions
        .iter()
        .zip(frame_sizes)
        .filter(|(function, _)| matches!(function.purpose, Purpose::Function { .. }));
    // Between two calls that count there can be one that only passes a call on.
    let largest = |counts: bool| {
        functions
            .clone()
            .filter(|(function, _)| function.site.is_some() == counts)
            .map(|(_, size)| size)
            .max()
    };
    once + (largest(true).unwrap_or(0) + largest(false).unwrap_or(0))
        * (max_recursion + LIBRARY_RECURSION) as u64
}

/// The memory comes first. Those that the runtime enters all take a batch of objects, used or not.
fn function_signature(function: &ir::Function) -> Signature {
    let Purpose::Function { result } = function.purpose else {
        return signature(&[POINTER, types::I32, types::I32], Some(types::I32));
    };
    let own = function
        .parameters
        .iter()
        .map(|parameter| machine_type(function.locals[parameter.index()]));
    signature(&[POINTER].into_iter().chain(own).collect::<Vec<_>>(), result.map(machine_type))
}

fn signature(parameters: &[Type], result: Option<Type>) -> Signature {
    Signature {
        params: parameters.iter().copied().map(AbiParam::new).collect(),
        returns: result.into_iter().map(AbiParam::new).collect(),
        call_conv: CallConv::SystemV,
    }
}

fn parameters<'a>(builder: &'a FunctionBuilder) -> &'a [Value] {
    builder.block_params(builder.func.layout.entry_block().expect("the first block has been made"))
}

/// A string is its word.
fn machine_type(ty: ValueType) -> Type {
    match ty {
        ValueType::Int => types::I32,
        ValueType::Double => types::F64,
        ValueType::String | ValueType::Reference => types::I64,
    }
}
