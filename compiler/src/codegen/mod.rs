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

use std::fmt::Write;

use cranelift::codegen::Context;
use cranelift::codegen::ir::Function;
use cranelift::codegen::isa::{CallConv, OwnedTargetIsa};
use cranelift::prelude::*;
use cranelift_module::{DataDescription, FuncId, Linkage, Module};
use cranelift_object::{ObjectBuilder, ObjectModule};
use gpl_runtime::manifest::Manifest;
use gpl_runtime::memory::{Layout, TablePlan};
use gpl_runtime::native::EXPORTS;
use gpl_runtime::value::Type as ValueType;

use crate::ir::Program;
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

    let mut unit = Unit::new(Layout::new(&manifest.tables), literals, listing);
    let blocks = unit.define_blocks(program);
    unit.define_entry(&blocks);
    unit.define_manifest(&manifest);
    let object = unit.module.finish().emit().expect("the object is well formed");
    Compiled { object, listing: unit.listing }
}

/// The object file under construction.
struct Unit {
    module: ObjectModule,
    layout: Layout,
    literals: Literals,
    context: Context,
    wanted_listing: Listing,
    listing: String,
}

impl Unit {
    fn new(layout: Layout, literals: Literals, wanted_listing: Listing) -> Unit {
        let builder =
            ObjectBuilder::new(target(), "game", cranelift_module::default_libcall_names());
        let module = ObjectModule::new(builder.expect("x86-64 Linux uses ELF"));
        Unit {
            module,
            layout,
            literals,
            context: Context::new(),
            wanted_listing,
            listing: String::new(),
        }
    }

    fn define_blocks(&mut self, program: &Program) -> Vec<FuncId> {
        let define = |(number, block): (usize, &crate::ir::Block)| {
            // An event may have several blocks, and debuggers need distinct names.
            let is_taken = self.module.get_name(&block.name).is_some();
            let name = if is_taken { &format!("{}.{number}", block.name) } else { &block.name };
            let function = self.build(block_signature(), |unit, builder| {
                Translator::translate(unit, builder, block)
            });
            self.define(name, Linkage::Local, function)
        };
        program.blocks.iter().enumerate().map(define).collect()
    }

    /// The function that `gpl_runtime::native::Entry` describes.
    fn define_entry(&mut self, blocks: &[FuncId]) {
        let signature = signature(&[POINTER, types::I32, types::I32, types::I32], Some(types::I32));
        let function = self.build(signature, |unit, builder| {
            let &[memory, number, first, end] = parameters(builder) else { unreachable!() };
            let cases: Vec<_> = blocks.iter().map(|_| builder.create_block()).collect();
            let targets: Vec<_> =
                cases.iter().map(|case| builder.func.dfg.block_call(*case, &[])).collect();
            let table = builder.create_jump_table(JumpTableData::new(targets[0], &targets));
            builder.ins().br_table(number, table);
            for (case, block) in cases.into_iter().zip(blocks) {
                builder.switch_to_block(case);
                let callee = unit.module.declare_func_in_func(*block, builder.func);
                let call = builder.ins().call(callee, &[memory, first, end]);
                let result = builder.inst_results(call)[0];
                builder.ins().return_(&[result]);
            }
        });
        self.define(EXPORTS[1], Linkage::Export, function);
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
        fill: impl FnOnce(&mut Unit, &mut FunctionBuilder),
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

    fn define(&mut self, name: &str, linkage: Linkage, function: Function) -> FuncId {
        let id = self
            .module
            .declare_function(name, linkage, &function.signature)
            .expect("the name is new");
        if self.wanted_listing == Listing::Clif {
            self.list(name, &function.display().to_string(), &function);
        }
        self.context.clear();
        self.context.func = function;
        self.context.set_disasm(self.wanted_listing == Listing::Assembly);
        if let Err(error) = self.module.define_function(id, &mut self.context) {
            panic!("Cranelift refused {name}: {error:?}\n{}", self.context.func.display());
        }
        if let Some(assembly) = self.context.compiled_code().and_then(|code| code.vcode.clone()) {
            self.list(name, &assembly, &self.context.func.clone());
        }
        id
    }

    /// Adds a function to the listing, with the names of its callees in place of their numbers.
    fn list(&mut self, name: &str, text: &str, function: &Function) {
        let mut text = text.to_owned();
        for (reference, callee) in function.params.user_named_funcs() {
            let declaration =
                self.module.declarations().get_function_decl(FuncId::from_u32(callee.index));
            let symbol = declaration.name.as_deref().expect("every function has a name");
            text = text.replace(&format!("User({reference})"), symbol);
            text = text.replace(&format!("colocated {callee} "), &format!("colocated %{symbol} "));
        }
        writeln!(self.listing, "; {name}\n{text}").expect("writing to a string cannot fail");
    }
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

/// The memory, and the batch of objects for an animation block.
fn block_signature() -> Signature {
    signature(&[POINTER, types::I32, types::I32], Some(types::I32))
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
    }
}
