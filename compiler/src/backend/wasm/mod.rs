//! From Cranelift's IR to a WebAssembly module, so that layout, checks and calls are decided once for all targets.
//!
//! `flow` turns a function's branches into nested blocks, `values` decides which values need a local, and `instructions`
//! has the instruction for each operation. The browser does the rest of what Cranelift would.
//!
//! The module imports the runtime's memory and builtins. It exports the entry function, and the top of a stack for its slots.

mod flow;
mod instructions;
mod values;

use cranelift_codegen::ir::{Signature, Type, types};
use gpl_abi::manifest::Manifest;
use gpl_abi::native::{EXPORTS, STILL_RUNNING_SYMBOL};
use rustc_hash::FxHashMap;
use wasm_encoder::{
    BlockType, BranchHints, CodeSection, ConstExpr, EntityType, ExportKind, ExportSection,
    Function, FunctionSection, GlobalSection, GlobalType, ImportSection, MemoryType, Module,
    NameMap, NameSection, TypeSection, ValType,
};

use super::cranelift::{self, Callee, Draft, Options};
use crate::ir::batch::Batched;
use crate::ir::{CallGraph, Program};

/// The module's globals: where its stack has got to, and a count of the calls that may recurse.
const STACK: u32 = 0;
const CALLS: u32 = 1;
/// This function is imported first.
const STILL_RUNNING: u32 = 0;

/// Returns the module and its manifest.
pub fn compile(batched: &Batched, options: Options) -> (Vec<u8>, Manifest<'static>) {
    let program = batched.program();
    let (drafts, manifest) = cranelift::drafts(program, options);
    let mut sections = Sections::default();
    sections.import_all(&drafts);
    let first = sections.indices.len() as u32;
    sections
        .indices
        .extend(drafts.iter().map(|(number, _)| Callee::Function(*number)).zip(first..));
    let mut may_recurse = vec![true; program.functions.len()];
    CallGraph::new(&program.functions)
        .leaves_first()
        .into_iter()
        .for_each(|leaf| may_recurse[leaf] = false);
    for (index, (number, draft)) in (first..).zip(&drafts) {
        let (body, hints) = flow::translate(draft, &sections.indices, may_recurse[*number]);
        if !hints.is_empty() {
            sections.hints.function_hints(index, hints);
        }
        sections.names.append(index, &program.functions[*number].name);
        sections.define(function_type(&draft.function.signature), &body);
    }
    let entry = entry_function(program, &sections.indices);
    sections.define((vec![ValType::I32; 4], vec![ValType::I32]), &entry);
    (sections.finish(), manifest)
}

/// The parameters and the results.
type FunctionType = (Vec<ValType>, Vec<ValType>);

#[derive(Default)]
struct Sections {
    types: TypeSection,
    imports: ImportSection,
    functions: FunctionSection,
    hints: BranchHints,
    code: CodeSection,
    /// A browser's profiler shows these.
    names: NameMap,
    type_indices: FxHashMap<FunctionType, u32>,
    indices: FxHashMap<Callee, u32>,
}

impl Sections {
    fn type_index(&mut self, ty: FunctionType) -> u32 {
        *self.type_indices.entry(ty).or_insert_with_key(|(parameters, results)| {
            self.types.ty().function(parameters.clone(), results.clone());
            self.types.len() - 1
        })
    }

    fn import_all(&mut self, drafts: &[(usize, Draft)]) {
        let memory = MemoryType {
            minimum: 0,
            maximum: None,
            memory64: false,
            shared: false,
            page_size_log2: None,
        };
        self.imports.import("runtime", "memory", memory);
        self.import(STILL_RUNNING_SYMBOL, FunctionType::default());
        for (callee, signature) in drafts.iter().flat_map(|(_, draft)| &draft.callees.0) {
            if let Callee::Runtime(symbol) = callee {
                self.import(symbol, function_type(signature));
            }
        }
    }

    fn import(&mut self, symbol: &'static str, ty: FunctionType) {
        if !self.indices.contains_key(&Callee::Runtime(symbol)) {
            let ty = self.type_index(ty);
            self.imports.import("runtime", symbol, EntityType::Function(ty));
            self.indices.insert(Callee::Runtime(symbol), self.indices.len() as u32);
        }
    }

    fn define(&mut self, ty: FunctionType, body: &Function) {
        let ty = self.type_index(ty);
        self.functions.function(ty);
        self.code.function(body);
    }

    fn finish(self) -> Vec<u8> {
        let (mut globals, mut exports, mut names) =
            (GlobalSection::new(), ExportSection::new(), NameSection::new());
        for _ in [STACK, CALLS] {
            globals.global(
                GlobalType { val_type: ValType::I32, mutable: true, shared: false },
                &ConstExpr::i32_const(0),
            );
        }
        exports.export("stack", ExportKind::Global, STACK);
        exports.export(EXPORTS[1], ExportKind::Func, self.indices.len() as u32);
        names.functions(&self.names);
        let mut module = Module::new();
        module
            .section(&self.types)
            .section(&self.imports)
            .section(&self.functions)
            .section(&globals);
        module.section(&exports).section(&self.hints).section(&self.code).section(&names);
        module.finish()
    }
}

/// It does what `gpl_abi::native::EXPORTS` describes. Each function that can be entered has a block, whose end leads to its call.
fn entry_function(program: &Program, indices: &FxHashMap<Callee, u32>) -> Function {
    let [arena, number, first, end] = [0, 1, 2, 3];
    let is_entry = |number: &usize| program.functions[*number].purpose.is_entry();
    let entries: Vec<_> = (0..program.functions.len()).filter(is_entry).collect();
    let unknown = entries.len() as u32;
    let mut function = Function::new([]);
    let mut code = function.instructions();
    (0..=unknown).for_each(|_| _ = code.block(BlockType::Empty));
    let depth = |number| entries.binary_search(&number).map_or(unknown, |position| position as u32);
    code.local_get(number).br_table((0..program.functions.len()).map(depth), unknown).end();
    for entry in &entries {
        code.local_get(arena).i64_extend_i32_u().local_get(first).local_get(end);
        code.call(indices[&Callee::Function(*entry)]).return_().end();
    }
    code.i32_const(0).end();
    function
}

fn function_type(signature: &Signature) -> FunctionType {
    let [parameters, results] = [&signature.params, &signature.returns]
        .map(|all| all.iter().map(|own| value_type(own.value_type)).collect());
    (parameters, results)
}

/// A byte is an `i32` whose upper bits are clear.
fn value_type(ty: Type) -> ValType {
    match ty {
        types::I8 | types::I32 => ValType::I32,
        types::I64 => ValType::I64,
        types::F64 => ValType::F64,
        _ => ValType::V128,
    }
}
