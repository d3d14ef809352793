//! Calls from generated code into the runtime.

use cranelift::codegen::ir::FuncRef;
use cranelift::codegen::isa::CallConv;
use cranelift::prelude::*;
use cranelift_module::{FuncId, FuncOrDataId, Linkage, Module};
use gpl_runtime::builtins::{Builtin, Effect};
use gpl_runtime::manifest::SiteId;
use gpl_runtime::memory::Layout;

use super::function::Translator;
use super::{POINTER, Unit, machine_type, parameters, signature};

impl Translator<'_, '_, '_> {
    /// A builtin with no result gives 0, and one with a string gives the word that owns it.
    pub fn call_builtin(&mut self, builtin: Builtin, arguments: &[Value]) -> Value {
        let signature = builtin.signature();
        let world = (signature.effect != Effect::Pure).then(|| self.world());
        let arguments: Vec<_> = world.iter().chain(arguments).copied().collect();
        if builtin.is_rare() {
            let wrapper = self.unit.preserving(builtin);
            return self.call(wrapper, &arguments);
        }
        self.call_runtime(signature.symbol, &arguments, signature.result.map(machine_type))
    }

    pub fn call_runtime(
        &mut self,
        symbol: &str,
        arguments: &[Value],
        result: Option<Type>,
    ) -> Value {
        let types: Vec<_> =
            arguments.iter().map(|argument| self.builder.func.dfg.value_type(*argument)).collect();
        let function = self.unit.import(symbol, &signature(&types, result));
        self.call(function, arguments)
    }

    /// Calls a builtin that reports a fault, and gives 0.
    pub fn report(&mut self, builtin: Builtin, details: &[Value], site: SiteId) -> Value {
        let site = self.int(site.0 as i32);
        self.call_builtin(builtin, &[details, &[site]].concat())
    }

    pub fn world(&mut self) -> Value {
        self.arena_word(Layout::WORLD_OFFSET)
    }

    pub fn call(&mut self, function: FuncId, arguments: &[Value]) -> Value {
        let callee = *self
            .callees
            .entry(function)
            .or_insert_with(|| self.unit.callee(function, self.builder));
        let call = self.builder.ins().call(callee, arguments);
        self.builder.inst_results(call).first().copied().unwrap_or_else(|| self.int(0))
    }
}

impl Unit<'_> {
    fn import(&mut self, symbol: &str, signature: &Signature) -> FuncId {
        self.declare(symbol, Linkage::Import, signature)
    }

    /// The runtime ends up in the same executable, so it is called directly, with no table between.
    pub fn callee(&mut self, function: FuncId, builder: &mut FunctionBuilder) -> FuncRef {
        let callee = self.module.declare_func_in_func(function, builder.func);
        builder.func.dfg.ext_funcs[callee].colocated = true;
        callee
    }

    /// A wrapper that saves every register, so that a loop does not spill any of its own for the
    /// sake of a call that it almost never makes.
    fn preserving(&mut self, builtin: Builtin) -> FuncId {
        let described = builtin.signature();
        let name = format!("{}.preserving", described.symbol);
        if let Some(FuncOrDataId::Func(existing)) = self.module.get_name(&name) {
            return existing;
        }
        let types: Vec<_> = [POINTER]
            .into_iter()
            .chain(described.parameters.iter().copied().map(machine_type))
            .collect();
        let wrapped = self.import(described.symbol, &signature(&types, None));
        let preserving = Signature { call_conv: CallConv::PreserveAll, ..signature(&types, None) };
        let id = self.declare(&name, Linkage::Local, &preserving);
        let function = self.build(preserving, |unit, builder| {
            let (callee, arguments) = (unit.callee(wrapped, builder), parameters(builder).to_vec());
            builder.ins().call(callee, &arguments);
            builder.ins().return_(&[]);
        });
        self.define(id, function);
        id
    }
}
