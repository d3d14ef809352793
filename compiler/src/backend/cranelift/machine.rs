//! Has Cranelift turn functions into machine code, on as many threads as there are cores.

use std::sync::Mutex;
use std::sync::mpsc::{self, TrySendError};

use super::prelude::*;
use cranelift_codegen::Context;
use cranelift_codegen::ir::{ExtFuncData, FuncRef, Function, UserExternalName};
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_module::{FuncId, ModuleReloc};
use gpl_abi::builtins::Builtin;

use super::function::FunctionTranslator;
use super::{Listing, Options, POINTER, Target, Unit, function_signature};
use crate::ir::Purpose;

/// A thread is not worth starting for fewer.
const FUNCTIONS_PER_THREAD: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Callee {
    /// A function of the program, by its number.
    Function(usize),
    /// A function of the runtime, by its symbol.
    Runtime(&'static str),
    /// A builtin, through a wrapper that saves every register.
    Preserving(Builtin),
}

/// What a function calls. Its relocations give positions in this list.
#[derive(Default)]
pub struct Callees(pub Vec<(Callee, Signature)>);

impl Callees {
    /// All end up in one executable, so each is called directly, with no table between.
    pub fn add(
        &mut self,
        callee: Callee,
        signature: Signature,
        builder: &mut FunctionBuilder,
    ) -> FuncRef {
        let name = builder
            .func
            .declare_imported_user_function(UserExternalName::new(0, self.0.len() as u32));
        self.0.push((callee, signature.clone()));
        let signature = builder.import_signature(signature);
        builder.import_function(ExtFuncData {
            name: ExternalName::user(name),
            signature,
            colocated: true,
            patchable: false,
        })
    }
}

/// One function's machine code.
pub struct Code {
    pub bytes: Vec<u8>,
    pub alignment: u64,
    pub relocations: Vec<ModuleReloc>,
    pub callees: Callees,
    pub stack_bytes: u64,
    pub listing: String,
}

pub struct Machine {
    pub thorough: OwnedTargetIsa,
    /// The settings for code that is seldom run, which compile it in a fraction of the time.
    quick: OwnedTargetIsa,
    listing: Listing,
}

/// A function in Cranelift's IR. Unlike one in ours, it can be handed to another thread.
pub struct Draft {
    pub function: Function,
    pub callees: Callees,
    is_cold: bool,
}

impl Draft {
    /// Where each stack slot starts if they lie one after another, and then where the last ends.
    pub fn slot_offsets(&self) -> impl Iterator<Item = u32> {
        let ends = self.function.sized_stack_slots.values().scan(0, |end, slot| {
            *end += slot.size.next_multiple_of(size_of::<u128>() as u32);
            Some(*end)
        });
        [0].into_iter().chain(ends)
    }

    pub fn frame_bytes(&self) -> u32 {
        self.slot_offsets().last().unwrap_or(0)
    }
}

impl Machine {
    pub fn new(options: Options) -> Machine {
        Machine {
            thorough: instruction_set(options, "speed", "backtracking"),
            quick: instruction_set(options, "none", "single_pass"),
            listing: options.listing,
        }
    }

    /// The functions that are in use, in order, each with its number. This thread translates them all,
    /// and compiles those that no helper is free for.
    pub fn compile_functions(&self, unit: &Unit) -> Vec<(usize, Code)> {
        let functions: Vec<_> = unit
            .program
            .functions
            .iter()
            .enumerate()
            .filter(|(_, function)| function.purpose != Purpose::Unused)
            .collect();
        let threads = std::thread::available_parallelism()
            .map_or(1, usize::from)
            .min(functions.len() / FUNCTIONS_PER_THREAD);
        let (sender, receiver) = mpsc::sync_channel(2 * threads);
        let receiver = Mutex::new(receiver);
        let help = || {
            let mut context = Context::new();
            let drafts = std::iter::from_fn(|| receiver.lock().ok()?.recv().ok());
            drafts
                .map(|(number, draft)| (number, self.compile(&mut context, draft)))
                .collect::<Vec<_>>()
        };
        let mut compiled = Vec::new();
        std::thread::scope(|scope| {
            let helpers: Vec<_> = (1..threads)
                .filter_map(|_| std::thread::Builder::new().spawn_scoped(scope, help).ok())
                .collect();
            let mut context = Context::new();
            let mut workspace = FunctionBuilderContext::new();
            for (number, function) in functions {
                let draft =
                    self.draft(&mut workspace, function_signature(function), |builder, callees| {
                        FunctionTranslator::translate(unit, builder, callees, function)
                    });
                if let Err(TrySendError::Full((_, draft))) =
                    sender.try_send((number, Draft { is_cold: unit.is_quick(function), ..draft }))
                {
                    compiled.push((number, self.compile(&mut context, draft)));
                }
            }
            drop(sender);
            compiled.extend(help());
            for helper in helpers {
                compiled
                    .extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
        });
        compiled.sort_by_key(|(number, _)| *number);
        compiled
    }

    /// The functions that are in use, with no unreachable block and no parameter that is always the same.
    pub fn tidy_drafts(&self, unit: &Unit) -> Vec<(usize, Draft)> {
        let mut workspace = FunctionBuilderContext::new();
        let used = unit
            .program
            .functions
            .iter()
            .enumerate()
            .filter(|(_, own)| own.purpose != Purpose::Unused);
        let tidy = |(number, function)| {
            let draft =
                self.draft(&mut workspace, function_signature(function), |builder, callees| {
                    FunctionTranslator::translate(unit, builder, callees, function)
                });
            let mut context = Context::for_function(draft.function);
            context.flowgraph();
            context
                .eliminate_unreachable_code(&*self.quick)
                .and_then(|()| context.remove_constant_phis(&*self.quick))
                .expect("the function is valid");
            context.func.dfg.resolve_all_aliases();
            (number, Draft { function: context.func, ..draft })
        };
        used.map(tidy).collect()
    }

    /// Compiles a function that the back end makes up itself, such as the entry function.
    pub fn compile_one(
        &self,
        signature: Signature,
        fill: impl FnOnce(&mut FunctionBuilder, &mut Callees),
    ) -> Code {
        self.compile(
            &mut Context::new(),
            self.draft(&mut FunctionBuilderContext::new(), signature, fill),
        )
    }

    /// Calls `fill` with a builder that stands in the function's first block.
    fn draft(
        &self,
        workspace: &mut FunctionBuilderContext,
        signature: Signature,
        fill: impl FnOnce(&mut FunctionBuilder, &mut Callees),
    ) -> Draft {
        let mut function = Function::with_name_signature(Default::default(), signature);
        let mut callees = Callees::default();
        let mut builder = FunctionBuilder::new(&mut function, workspace);
        let entry = builder.create_block();
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        builder.seal_block(entry);
        builder.ensure_inserted_block();
        fill(&mut builder, &mut callees);
        builder.seal_all_blocks();
        builder.finalize(self.thorough.frontend_config());
        Draft { function, callees, is_cold: false }
    }

    fn compile(&self, context: &mut Context, Draft { function, callees, is_cold }: Draft) -> Code {
        let clif = (self.listing == Listing::Clif).then(|| function.display().to_string());
        context.clear();
        context.func = function;
        context.set_disasm(self.listing == Listing::Assembly);
        if let Err(error) = context
            .compile(if is_cold { &*self.quick } else { &*self.thorough }, &mut Default::default())
        {
            panic!("Cranelift refused a function: {:?}\n{}", error.inner, error.func.display());
        }
        gather(context, callees, clif)
    }
}

fn gather(context: &Context, callees: Callees, clif: Option<String>) -> Code {
    let code = context.compiled_code().expect("it was just compiled");
    let below_frame_pointer =
        code.buffer.frame_layout().map_or(0, |frame| frame.frame_to_fp_offset);
    // The function's own id is wanted only for a kind of relocation that x86-64 does not have.
    let relocation =
        |relocation| ModuleReloc::from_mach_reloc(relocation, &context.func, FuncId::from_u32(0));
    Code {
        bytes: code.buffer.data().into(),
        alignment: code.buffer.min_alignment.into(),
        relocations: code.buffer.relocs().iter().map(relocation).collect(),
        callees,
        // Above the frame are the return address and the caller's frame pointer.
        stack_bytes: u64::from(below_frame_pointer) + 2 * u64::from(POINTER.bytes()),
        listing: clif.or(code.vcode.clone()).unwrap_or_default(),
    }
}

/// The instruction set is the same whatever machine builds the game, so that a game built on a new
/// machine runs on an old one.
fn instruction_set(
    Options { target, verify, .. }: Options,
    optimisation: &str,
    register_allocator: &str,
) -> OwnedTargetIsa {
    let mut shared = settings::builder();
    let flags = [
        ("opt_level", optimisation),
        ("regalloc_algorithm", register_allocator),
        ("is_pic", "true"),
        ("preserve_frame_pointers", "true"),
        // Windows grows a stack only when its next page is touched, so a large frame has to touch each.
        ("enable_probestack", if target == Target::Windows { "true" } else { "false" }),
        ("probestack_strategy", "inline"),
        ("enable_verifier", if verify { "true" } else { "false" }),
    ];
    for (name, value) in flags {
        shared.set(name, value).expect("Cranelift has this setting");
    }
    let triple = if target == Target::Windows {
        "x86_64-pc-windows-gnu"
    } else {
        "x86_64-unknown-linux-gnu"
    };
    let mut machine = isa::lookup_by_name(triple).expect("Cranelift supports its host");
    machine.enable("x86-64-v2").expect("Cranelift has this preset");
    machine.finish(settings::Flags::new(shared)).expect("the settings are consistent")
}
