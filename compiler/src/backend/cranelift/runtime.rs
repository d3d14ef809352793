//! Calls from generated code into the runtime.

use cranelift::codegen::isa::CallConv;
use cranelift::prelude::*;
use gpl_abi::builtins::{Builtin, Effect};
use gpl_abi::manifest::SiteId;
use gpl_abi::memory::Layout;

use super::function::FunctionTranslator;
use super::machine::Callee;
use super::{machine_type, signature};

impl FunctionTranslator<'_, '_, '_> {
    /// A builtin with no result gives 0, and one with a string gives the word that owns it.
    pub fn call_builtin(&mut self, builtin: Builtin, arguments: &[Value]) -> Value {
        let signature = builtin.signature();
        let world = (signature.effect != Effect::Pure).then(|| self.world());
        let arguments: Vec<_> = world.iter().chain(arguments).copied().collect();
        if builtin.is_rare() && !self.is_quick {
            return self.call(Callee::Preserving(builtin), &arguments, None);
        }
        self.call_runtime(signature.symbol, &arguments, signature.result.map(machine_type))
    }

    /// Calls a pure builtin from where that is seldom needed, at no cost to the code around it.
    pub fn call_seldom(&mut self, builtin: Builtin, arguments: &[Value]) -> Value {
        let result =
            machine_type(builtin.signature().result.expect("a pure builtin gives a value"));
        let place = self.scratch(result.bytes() as usize);
        self.call(Callee::Preserving(builtin), &[arguments, &[place]].concat(), None);
        self.builder.ins().load(result, MemFlagsData::trusted(), place, 0)
    }

    pub fn call_runtime(
        &mut self,
        symbol: &'static str,
        arguments: &[Value],
        result: Option<Type>,
    ) -> Value {
        self.call(Callee::Runtime(symbol), arguments, result)
    }

    /// Calls a builtin that reports a fault, and gives 0.
    pub fn report(&mut self, builtin: Builtin, details: &[Value], site: SiteId) -> Value {
        let site = self.int(site.0 as i32);
        self.call_builtin(builtin, &[details, &[site]].concat())
    }

    pub fn world(&mut self) -> Value {
        self.arena_word(Layout::WORLD_OFFSET)
    }

    pub fn call(&mut self, callee: Callee, arguments: &[Value], result: Option<Type>) -> Value {
        let function = *self.functions.entry(callee).or_insert_with(|| {
            let types: Vec<_> = arguments
                .iter()
                .map(|argument| self.builder.func.dfg.value_type(*argument))
                .collect();
            let signature = match callee {
                Callee::Preserving(_) => {
                    Signature { call_conv: CallConv::PreserveAll, ..signature(&types, None) }
                }
                _ => signature(&types, result),
            };
            self.callees.add(callee, signature, self.builder)
        });
        let call = self.builder.ins().call(function, arguments);
        self.builder.inst_results(call).first().copied().unwrap_or_else(|| self.int(0))
    }
}
