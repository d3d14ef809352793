//! Calls from generated code into the runtime.

use super::prelude::*;
use cranelift_codegen::isa::CallConv;
use gpl_abi::builtins::{Builtin, Effect};
use gpl_abi::manifest::SiteId;
use gpl_abi::memory::{Layout, WORD};

use super::function::FunctionTranslator;
use super::machine::Callee;
use super::{machine_type, signature};

impl FunctionTranslator<'_, '_, '_> {
    /// A builtin with no result gives 0, and one with a string gives the word that owns it.
    pub fn call_builtin(&mut self, builtin: Builtin, arguments: &[Value]) -> Value {
        let world = (builtin.signature().effect != Effect::Pure).then(|| self.world());
        let arguments: Vec<_> = world.iter().chain(arguments).copied().collect();
        if builtin.is_rare() && !self.is_quick {
            return self.call_seldom(builtin, &arguments);
        }
        self.call_directly(builtin, &arguments)
    }

    fn call_directly(&mut self, builtin: Builtin, arguments: &[Value]) -> Value {
        let signature = builtin.signature();
        self.call_runtime(signature.symbol, arguments, signature.result.map(machine_type))
    }

    /// Calls a builtin from where that is seldom needed, at no cost to the code around it. The arguments
    /// and the result go through the stack, since a value that a call wants in one particular register is
    /// often spilled in the loop around it.
    pub fn call_seldom(&mut self, builtin: Builtin, arguments: &[Value]) -> Value {
        if self.unit.is_for_web {
            return self.call_directly(builtin, arguments);
        }
        let words = self.scratch(arguments.len() * WORD);
        for (position, argument) in arguments.iter().enumerate() {
            self.builder.ins().store(
                MemFlagsData::trusted(),
                *argument,
                words,
                (position * WORD) as i32,
            );
        }
        let nothing = self.call(Callee::Preserving(builtin), &[words], None);
        let result = builtin.signature().result.map(machine_type);
        result.map_or(nothing, |ty| self.builder.ins().load(ty, MemFlagsData::trusted(), words, 0))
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
        let world = self.arena_word(Layout::WORLD_OFFSET);
        self.passed_address(world)
    }

    /// An address as the runtime takes it.
    pub fn passed_address(&mut self, address: Value) -> Value {
        if self.unit.is_for_web { self.builder.ins().ireduce(types::I32, address) } else { address }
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
        if !matches!(callee, Callee::Preserving(builtin) if builtin != Builtin::Grow) {
            self.load_starts_again();
        }
        self.builder.inst_results(call).first().copied().unwrap_or_else(|| self.int(0))
    }
}
