//! The object file. It exports two symbols, the manifest and an entry function that runs a function by
//! number, and imports the runtime's builtins.

use super::prelude::*;
use cranelift_frontend::Switch;
use cranelift_module::{DataDescription, FuncId, FuncOrDataId, Linkage, Module, ModuleRelocTarget};
use cranelift_object::{ObjectBuilder, ObjectModule};
use gpl_abi::builtins::{Builtin, Effect};
use gpl_abi::manifest::Manifest;
use gpl_abi::memory::WORD;
use gpl_abi::native::EXPORTS;

use super::machine::{Callee, Code, Machine};
use super::{Compiled, POINTER, function_signature, machine_type, parameters, signature};
use crate::ir::{Program, Purpose};

pub struct ObjectFile<'a> {
    program: &'a Program,
    machine: &'a Machine,
    module: ObjectModule,
    /// Cranelift's id for each function of the program. An unused function has none.
    functions: Vec<Option<FuncId>>,
    listing: String,
}

impl<'a> ObjectFile<'a> {
    pub fn new(program: &'a Program, machine: &'a Machine) -> ObjectFile<'a> {
        let builder = ObjectBuilder::new(
            machine.thorough.clone(),
            "game",
            cranelift_module::default_libcall_names(),
        );
        let module = ObjectModule::new(builder.expect("Cranelift writes ELF and COFF"));
        let mut object =
            ObjectFile { program, machine, module, functions: Vec::new(), listing: String::new() };
        for (number, function) in program.functions.iter().enumerate() {
            // An event may have several functions, and debuggers need distinct names.
            let is_taken = object.module.get_name(&function.name).is_some();
            let name =
                if is_taken { &format!("{}.{number}", function.name) } else { &function.name };
            let id = (function.purpose != Purpose::Unused)
                .then(|| object.declare(name, Linkage::Local, &function_signature(function)));
            object.functions.push(id);
        }
        object
    }

    pub fn add_function(&mut self, function: usize, code: Code) {
        self.define(self.functions[function].expect("it is in use"), code);
    }

    pub fn finish(mut self, manifest: &Manifest) -> Compiled {
        self.define_entry();
        let bytes = manifest.to_bytes();
        let mut data = DataDescription::new();
        data.define([&(bytes.len() as u64).to_le_bytes()[..], &bytes].concat().into());
        let id = self
            .module
            .declare_data(EXPORTS[0], Linkage::Export, false, false)
            .expect("the name is new");
        self.module.define_data(id, &data).expect("it is defined once");
        Compiled {
            object: self.module.finish().emit().expect("the object is well formed"),
            listing: self.listing,
        }
    }

    /// Defines the function that `gpl_abi::native::EXPORTS` describes. Given a number that is not that
    /// of a function which the runtime may enter, it runs nothing and returns 0.
    fn define_entry(&mut self) {
        let signature = signature(&[POINTER, types::I32, types::I32, types::I32], Some(types::I32));
        let id = self.declare(EXPORTS[1], Linkage::Export, &signature);
        let code = self.machine.compile_one(signature, |builder, callees| {
            let &[memory, number, first, end] = parameters(builder) else { unreachable!() };
            let entries = self
                .program
                .functions
                .iter()
                .enumerate()
                .filter(|(_, function)| function.purpose.is_entry());
            let cases: Vec<_> =
                entries.map(|(number, _)| (number, builder.create_block())).collect();
            let mut switch = Switch::new();
            cases.iter().for_each(|(number, case)| switch.set_entry(*number as u128, *case));
            let unknown = builder.create_block();
            switch.emit(builder, number, unknown);
            builder.switch_to_block(unknown);
            let zero = builder.ins().iconst(types::I32, 0);
            builder.ins().return_(&[zero]);
            for (number, case) in cases {
                builder.switch_to_block(case);
                let callee = callees.add(
                    Callee::Function(number),
                    function_signature(&self.program.functions[number]),
                    builder,
                );
                let call = builder.ins().call(callee, &[memory, first, end]);
                let result = builder.inst_results(call)[0];
                builder.ins().return_(&[result]);
            }
        });
        self.define(id, code);
    }

    /// A wrapper that saves every register, so that a loop does not spill any of its own for the
    /// sake of a call that it almost never makes. It takes the address of a word for each
    /// argument, and leaves any result in the first.
    fn preserving(&mut self, builtin: Builtin, signature: Signature) -> FuncId {
        let symbol = builtin.signature().symbol;
        let name = format!("{symbol}.preserving");
        if let Some(FuncOrDataId::Func(existing)) = self.module.get_name(&name) {
            return existing;
        }
        let id = self.declare(&name, Linkage::Local, &signature);
        let result = builtin.signature().result.map(machine_type);
        let world = (builtin.signature().effect != Effect::Pure).then_some(POINTER);
        let types: Vec<_> = world
            .into_iter()
            .chain(builtin.signature().parameters.iter().copied().map(machine_type))
            .collect();
        let code = self.machine.compile_one(signature, |builder, callees| {
            let callee =
                callees.add(Callee::Runtime(symbol), super::signature(&types, result), builder);
            let words = parameters(builder)[0];
            let load = |(position, ty): (usize, &Type)| {
                builder.ins().load(*ty, MemFlagsData::trusted(), words, (position * WORD) as i32)
            };
            let arguments: Vec<_> = types.iter().enumerate().map(load).collect();
            let call = builder.ins().call(callee, &arguments);
            if let Some(&value) = builder.inst_results(call).first() {
                builder.ins().store(MemFlagsData::trusted(), value, words, 0);
            }
            builder.ins().return_(&[]);
        });
        self.define(id, code);
        id
    }

    fn declare(&mut self, name: &str, linkage: Linkage, signature: &Signature) -> FuncId {
        self.module.declare_function(name, linkage, signature).expect("a name has one signature")
    }

    fn define(&mut self, id: FuncId, mut code: Code) {
        let resolve = |(callee, signature)| match callee {
            Callee::Function(function) => {
                self.functions[function].expect("it is called, and so in use")
            }
            Callee::Runtime(symbol) => self.declare(symbol, Linkage::Import, &signature),
            Callee::Preserving(builtin) => self.preserving(builtin, signature),
        };
        let callees: Vec<_> = code.callees.0.into_iter().map(resolve).collect();
        for relocation in &mut code.relocations {
            if let ModuleRelocTarget::User { index, .. } = &mut relocation.name {
                *index = callees[*index as usize].as_u32();
            }
        }
        self.module
            .define_function_bytes(id, code.alignment, &code.bytes, &code.relocations)
            .expect("it is defined once");
        if !code.listing.is_empty() {
            self.list(id, code.listing, &callees);
        }
    }

    /// Adds a function to the listing, with the names of its callees in place of their numbers.
    fn list(&mut self, id: FuncId, mut text: String, callees: &[FuncId]) {
        let name = |function| {
            self.module.declarations().get_function_decl(function).linkage_name(function)
        };
        for (position, callee) in callees.iter().enumerate() {
            text = text.replace(&format!("User(userextname{position})"), &name(*callee));
            text = text.replace(
                &format!("colocated u0:{position} "),
                &format!("colocated %{} ", name(*callee)),
            );
        }
        self.listing += &format!("; {}\n{text}\n", name(id));
    }
}
