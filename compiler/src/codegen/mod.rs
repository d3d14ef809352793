//! From the optimised IR to an object file, through Cranelift.
//!
//! Each block becomes a function that is named after it, and takes the address of the game's memory.
//! The object exports two symbols, the manifest and an entry function that runs a block by number,
//! and imports the runtime's builtins.

mod expressions;
mod function;
mod memory;
mod runtime;
mod statements;
mod text;

use cranelift::codegen::Context;
use cranelift::codegen::ir::Function;
use cranelift::codegen::isa::{CallConv, OwnedTargetIsa};
use cranelift::frontend::Switch;
use cranelift::prelude::*;
use cranelift_module::{DataDescription, FuncId, Linkage, Module};
use cranelift_object::{ObjectBuilder, ObjectModule};
use gpl_runtime::limits::{LIBRARY_RECURSION, MAX_RECURSION};
use gpl_runtime::manifest::Manifest;
use gpl_runtime::memory::{Layout, TablePlan};
use gpl_runtime::native::EXPORTS;
use gpl_runtime::value::Type as ValueType;

use crate::ir::{self, CallGraph, Program, Purpose};
use crate::opt::Optimised;
use function::Translator;
use text::Literals;

const POINTER: Type = types::I64;

/// A text to produce beside the object.
#[derive(Clone, Copy, PartialEq)]
pub enum Listing {
    None,
    Clif,
    Assembly,
}

pub struct Compiled {
    pub object: Vec<u8>,
    pub listing: String,
}

pub fn compile(optimised: &Optimised, listing: Listing) -> Compiled {
    let program = optimised.program();
    let literals = Literals::gather(program);
    let mut manifest = program.manifest.clone();
    manifest
        .tables
        .push(TablePlan { ty: ValueType::String, length: Some(literals.texts.len() as u32) });
    manifest.literals = Some((literals.table, literals.texts.clone()));

    let mut unit = Unit::new(program, Layout::new(&manifest.tables), literals, listing);
    let frame_sizes = unit.define_blocks();
    manifest.stack_bytes = stack_bytes(program, frame_sizes);
    unit.define_entry();
    unit.define_manifest(&manifest);
    let object = unit.module.finish().emit().expect("the object is well formed");
    Compiled { object, listing: unit.listing }
}

/// The object file under construction.
struct Unit<'a> {
    program: &'a Program,
    /// By block. An unused one has none.
    functions: Vec<Option<FuncId>>,
    module: ObjectModule,
    layout: Layout,
    literals: Literals,
    context: Context,
    wanted_listing: Listing,
    listing: String,
}

impl<'a> Unit<'a> {
    fn new(
        program: &'a Program,
        layout: Layout,
        literals: Literals,
        wanted_listing: Listing,
    ) -> Unit<'a> {
        let builder =
            ObjectBuilder::new(target(), "game", cranelift_module::default_libcall_names());
        let module = ObjectModule::new(builder.expect("x86-64 Linux uses ELF"));
        Unit {
            program,
            functions: Vec::new(),
            module,
            layout,
            literals,
            context: Context::new(),
            wanted_listing,
            listing: String::new(),
        }
    }

    /// Returns the bytes of stack that each takes.
    fn define_blocks(&mut self) -> Vec<u64> {
        for (number, block) in self.program.blocks.iter().enumerate() {
            // An event may have several blocks, and debuggers need distinct names.
            let is_taken = self.module.get_name(&block.name).is_some();
            let name = if is_taken { &format!("{}.{number}", block.name) } else { &block.name };
            let function = (block.purpose != Purpose::Unused)
                .then(|| self.declare(name, Linkage::Local, &block_signature(block)));
            self.functions.push(function);
        }
        let blocks = self.program.blocks.iter().zip(self.functions.clone());
        let define = |(block, id): (&ir::Block, Option<FuncId>)| {
            let Some(id) = id else { return 0 };
            let function = self.build(block_signature(block), |unit, builder| {
                Translator::translate(unit, builder, block)
            });
            self.define(id, function)
        };
        blocks.map(define).collect()
    }

    /// The function that `gpl_runtime::native::Entry` describes.
    fn define_entry(&mut self) {
        let signature = signature(&[POINTER, types::I32, types::I32, types::I32], Some(types::I32));
        let id = self.declare(EXPORTS[1], Linkage::Export, &signature);
        let function = self.build(signature, |unit, builder| {
            let &[memory, number, first, end] = parameters(builder) else { unreachable!() };
            let entries = unit
                .program
                .blocks
                .iter()
                .enumerate()
                .filter(|(_, block)| block.purpose.is_entry());
            let cases: Vec<_> =
                entries.map(|(number, _)| (number, builder.create_block())).collect();
            let mut switch = Switch::new();
            cases.iter().for_each(|(number, case)| switch.set_entry(*number as u128, *case));
            switch.emit(builder, number, cases[0].1);
            for (number, case) in cases {
                builder.switch_to_block(case);
                let callee =
                    unit.callee(unit.functions[number].expect("an entry is in use"), builder);
                let call = builder.ins().call(callee, &[memory, first, end]);
                let result = builder.inst_results(call)[0];
                builder.ins().return_(&[result]);
            }
        });
        self.define(id, function);
    }

    fn define_manifest(&mut self, manifest: &Manifest) {
        let bytes = manifest.to_bytes();
        let mut data = DataDescription::new();
        data.define([&(bytes.len() as u64).to_le_bytes()[..], &bytes].concat().into());
        let id = self
            .module
            .declare_data(EXPORTS[0], Linkage::Export, false, false)
            .expect("the name is new");
        self.module.define_data(id, &data).expect("it is defined once");
    }

    /// Calls `fill` with a builder that stands in the function's first block.
    fn build(
        &mut self,
        signature: Signature,
        fill: impl FnOnce(&mut Unit<'a>, &mut FunctionBuilder),
    ) -> Function {
        let mut function = Function::with_name_signature(Default::default(), signature);
        let mut context = FunctionBuilderContext::new();
        let mut builder = FunctionBuilder::new(&mut function, &mut context);
        let entry = builder.create_block();
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        builder.seal_block(entry);
        builder.ensure_inserted_block();
        fill(self, &mut builder);
        builder.seal_all_blocks();
        builder.finalize(self.module.target_config());
        function
    }

    fn declare(&mut self, name: &str, linkage: Linkage, signature: &Signature) -> FuncId {
        self.module.declare_function(name, linkage, signature).expect("a name has one signature")
    }

    fn name_of(&self, function: FuncId) -> String {
        self.module.declarations().get_function_decl(function).linkage_name(function).into()
    }

    /// Returns the bytes of stack that it takes.
    fn define(&mut self, id: FuncId, function: Function) -> u64 {
        if self.wanted_listing == Listing::Clif {
            self.list(id, &function.display().to_string(), &function);
        }
        self.context.clear();
        self.context.func = function;
        self.context.set_disasm(self.wanted_listing == Listing::Assembly);
        if let Err(error) = self.module.define_function(id, &mut self.context) {
            panic!(
                "Cranelift refused {}: {error:?}\n{}",
                self.name_of(id),
                self.context.func.display()
            );
        }
        let code = self.context.compiled_code().expect("it was just compiled");
        let below_frame_pointer =
            code.buffer.frame_layout().map_or(0, |frame| frame.frame_to_fp_offset);
        if let Some(assembly) = code.vcode.clone() {
            self.list(id, &assembly, &self.context.func.clone());
        }
        // Above that are the return address and the caller's frame pointer.
        u64::from(below_frame_pointer) + 2 * u64::from(POINTER.bytes())
    }

    /// Adds a function to the listing, with the names of its callees in place of their numbers.
    fn list(&mut self, id: FuncId, text: &str, function: &Function) {
        let mut text = text.to_owned();
        for (reference, callee) in function.params.user_named_funcs() {
            let symbol = self.name_of(FuncId::from_u32(callee.index));
            text = text.replace(&format!("User({reference})"), &symbol);
            text = text.replace(&format!("colocated {callee} "), &format!("colocated %{symbol} "));
        }
        self.listing += &format!("; {}\n{text}\n", self.name_of(id));
    }
}

/// A function that cannot lead to a recursion is on the stack once at most.
fn stack_bytes(program: &Program, mut frame_sizes: Vec<u64>) -> u64 {
    let once = frame_sizes.iter().sum::<u64>();
    CallGraph::new(&program.blocks)
        .leaves_first()
        .into_iter()
        .for_each(|block| frame_sizes[block] = 0);
    let functions = program
        .blocks
        .iter()
        .zip(frame_sizes)
        .filter(|(block, _)| matches!(block.purpose, Purpose::Function { .. }));
    // Between two calls that count there can be one that only passes a call on.
    let largest = |counts: bool| {
        functions
            .clone()
            .filter(|(block, _)| block.site.is_some() == counts)
            .map(|(_, size)| size)
            .max()
    };
    once + (largest(true).unwrap_or(0) + largest(false).unwrap_or(0))
        * (MAX_RECURSION + LIBRARY_RECURSION) as u64
}

/// The same on every machine, so that a game built on a new one runs on an old one.
fn target() -> OwnedTargetIsa {
    let mut shared = settings::builder();
    let verify = if cfg!(debug_assertions) { "true" } else { "false" };
    let flags = [
        ("opt_level", "speed"),
        ("is_pic", "true"),
        ("preserve_frame_pointers", "true"),
        ("enable_verifier", verify),
    ];
    for (name, value) in flags {
        shared.set(name, value).expect("Cranelift has this setting");
    }
    let mut machine =
        isa::lookup_by_name("x86_64-unknown-linux-gnu").expect("Cranelift supports its host");
    machine.enable("x86-64-v2").expect("Cranelift has this preset");
    machine.finish(settings::Flags::new(shared)).expect("the settings are consistent")
}

/// The memory comes first. Those that the runtime enters all take a batch of objects, used or not.
fn block_signature(block: &ir::Block) -> Signature {
    let Purpose::Function { result } = block.purpose else {
        return signature(&[POINTER, types::I32, types::I32], Some(types::I32));
    };
    let own =
        block.parameters.iter().map(|parameter| machine_type(block.locals[parameter.index()]));
    // A string is not returned, but written to a place whose address comes last.
    let (place, result) =
        if result == Some(ValueType::String) { (Some(POINTER), None) } else { (None, result) };
    signature(
        &[POINTER].into_iter().chain(own).chain(place).collect::<Vec<_>>(),
        result.map(machine_type),
    )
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

/// A string is handled by its address.
fn machine_type(ty: ValueType) -> Type {
    match ty {
        ValueType::Int => types::I32,
        ValueType::Double => types::F64,
        ValueType::String => POINTER,
        ValueType::Reference => types::I64,
    }
}
