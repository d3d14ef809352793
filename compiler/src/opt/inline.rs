//! Copies the bodies of small functions into their callers, and of larger ones into loops.
//!
//! Most of the standard library is such functions. Besides the call itself, this saves the copying
//! of strings, and lets the other passes see which array a parameter is.

use gpl_abi::manifest::FunctionId;
use gpl_abi::memory::TableId;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{
    self, CallGraph, Expression, Function, Label, LocalId, Operation, Place, Program, Statement,
    size,
};

/// The most statements and operations that an inlined function may have: anywhere, where it is called
/// again and again, and in a loop that has its only call.
const MAX_SIZE: usize = 100;
const MAX_BUSY_SIZE: usize = 250;
const MAX_ONLY_SIZE: usize = 600;

/// A caller that has grown to this size takes only small functions, and their copies share locals.
/// So the pass takes linear time, and so does Cranelift.
const LARGE_CALLER: usize = 2500;

/// How many levels of a small recursive function are copied into itself.
const SELF_COPIES: usize = 2;

pub fn run(program: &mut Program) {
    let graph = CallGraph::new(&program.functions);
    let mut calls = vec![0; program.functions.len()];
    program
        .functions
        .iter()
        .for_each(|function| visit_calls(function, |callee| calls[callee.index()] += 1));
    let mut candidates = Candidates::default();
    for group in graph.groups() {
        // The declarations run once, and `fold` counts on their writing no global but their own.
        for &index in group.iter().filter(|index| **index != FunctionId::DECLARATIONS.index()) {
            let caller = &mut program.functions[index];
            if caller.is_cold {
                continue;
            }
            let called = callees(caller);
            inline_into(caller, &candidates);
            keep_results_local(caller, &(&called - &callees(caller)), &program.carriers);
            super::tidy::run(caller);
            let is_recursive = graph.is_recursion(&group);
            let reach = Reach::of(caller, calls[index], is_recursive);
            candidates.extend(reach.map(|reach| (index, (caller.clone(), reach))));
            // Most calls of a recursion are the last of their branch, and a copy spares those their frame.
            for _ in (0..SELF_COPIES).filter(|_| is_recursive && reach.is_some()) {
                if size(&caller.body) <= 2 * MAX_SIZE {
                    inline_into(caller, &candidates);
                }
            }
        }
    }
    program.drop_unused_functions(&CallGraph::new(&program.functions));
}

/// The functions that may be inlined, by their numbers.
pub type Candidates = FxHashMap<usize, (Function, Reach)>;

/// Where a function is worth inlining. Each place is also one of the earlier kinds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Reach {
    Anywhere,
    HotCode,
    Loops,
}

impl Reach {
    fn of(function: &Function, calls: u32, is_recursive: bool) -> Option<Reach> {
        let size = size(&function.body);
        // A function that has a loop of its own gains little, and would compete for the caller's registers.
        let has_loop = function
            .body
            .iter()
            .any(|statement| statement.any(&mut |inner| matches!(inner, Statement::Loop { .. })));
        match size {
            _ if function.is_never_inlined || function.purpose.is_entry() => None,
            ..=MAX_SIZE => Some(Reach::Anywhere),
            _ if is_recursive => None,
            ..=MAX_BUSY_SIZE if calls == 1 => Some(Reach::HotCode),
            ..=MAX_BUSY_SIZE if calls <= 6 => Some(Reach::Loops),
            ..=MAX_ONLY_SIZE if calls == 1 && !has_loop => Some(Reach::HotCode),
            _ => None,
        }
    }
}

fn visit_calls(caller: &Function, mut visitor: impl FnMut(FunctionId)) {
    ir::visit_statements(&caller.body, &mut |statement| {
        if let Statement::Call { function, .. } = statement {
            visitor(*function);
        }
    });
}

fn callees(caller: &Function) -> FxHashSet<FunctionId> {
    let mut called = FxHashSet::default();
    visit_calls(caller, |callee| _ = called.insert(callee));
    called
}

/// Once every call of a function has been replaced by its body, nothing else reads the globals that carried its results.
fn keep_results_local(
    caller: &mut Function,
    inlined: &FxHashSet<FunctionId>,
    carriers: &FxHashMap<TableId, FunctionId>,
) {
    if carriers.is_empty() {
        return;
    }
    let mut locals = FxHashMap::default();
    let mut body = std::mem::take(&mut caller.body);
    ir::replace_statements(&mut body, &mut |mut statement, output| {
        if let Statement::Assign(target, value) = &statement
            && let Place::Global(table) = target.place
            && carriers.get(&table).is_some_and(|owner| inlined.contains(owner))
        {
            locals.entry(table).or_insert_with(|| caller.add_local(value.ty));
        }
        statement.change_places(&mut |place, _| {
            if let Place::Global(table) = place
                && let Some(local) = locals.get(table)
            {
                *place = Place::Local(*local);
            }
        });
        output.push(statement);
    });
    caller.body = body;
}

/// Where a callee's locals and labels start among its caller's.
#[derive(Clone, Copy)]
struct Bases {
    local: u32,
    label: u32,
}

pub fn inline_into(caller: &mut Function, candidates: &Candidates) {
    let mut body = std::mem::take(&mut caller.body);
    let size = size(&body);
    // A function that only passes a call on is better inlined itself, with that call.
    let is_thin = size <= MAX_SIZE / 2 && !caller.purpose.is_entry();
    let place = if caller.is_hot && !is_thin { Reach::HotCode } else { Reach::Anywhere };
    Inliner { size, caller, candidates, bases: FxHashMap::default() }.body(
        &mut body,
        place,
        Reach::Anywhere,
    );
    caller.body = body;
}

struct Inliner<'a> {
    caller: &'a mut Function,
    size: usize,
    candidates: &'a Candidates,
    /// Where the latest copy of each callee has its locals. No copy of a function is inside another of it.
    bases: FxHashMap<FunctionId, Bases>,
}

impl Inliner<'_> {
    /// It takes the functions that reach from `least` to `place`.
    fn body(&mut self, body: &mut Vec<Statement>, place: Reach, least: Reach) {
        for mut statement in std::mem::take(body) {
            let allowed = if self.size < LARGE_CALLER { place } else { Reach::Anywhere };
            match statement {
                Statement::Call { function, arguments, result, span }
                    if let Some((callee, reach)) = self.candidates.get(&function.index())
                        && (least..=allowed).contains(reach) =>
                {
                    let bases = self.bases_for(function, callee);
                    let mut copied =
                        self.caller.without_returns(copy(callee, bases, arguments), result);
                    self.size += size(&copied);
                    // The copy has its small callees already. A larger one is never recursive.
                    self.body(&mut copied, place, Reach::HotCode);
                    body.extend(copied.into_iter().map(|statement| statement.with_span(span)));
                }
                _ => {
                    let place =
                        if let Statement::Loop { .. } = statement { Reach::Loops } else { place };
                    statement.bodies_mut().for_each(|inner| self.body(inner, place, least));
                    body.push(statement);
                }
            }
        }
    }

    /// The other passes can do more for a local that has one use.
    fn bases_for(&mut self, function: FunctionId, callee: &Function) -> Bases {
        if self.size < LARGE_CALLER {
            self.bases.remove(&function);
        }
        *self.bases.entry(function).or_insert_with(|| {
            let bases =
                Bases { local: self.caller.locals.len() as u32, label: self.caller.label_count };
            let moved =
                |(local, name): &(LocalId, String)| (LocalId(bases.local + local.0), name.clone());
            self.caller.locals.extend(&callee.locals);
            self.caller.names.extend(callee.names.iter().map(moved));
            self.caller.label_count += callee.label_count;
            bases
        })
    }
}

/// The callee's body in the caller's terms, after the statements that set its parameters.
fn copy(callee: &Function, bases: Bases, arguments: Vec<Expression>) -> Vec<Statement> {
    let moved = |local: LocalId| LocalId(bases.local + local.0);
    let mut prologue = Vec::new();
    let mut substitutes = Vec::new();
    for (&parameter, argument) in callee.parameters.iter().zip(arguments) {
        let is_steady =
            matches!(argument.operation, Operation::Constant(_) | Operation::Load(Place::Local(_)));
        let is_set = |statement: &Statement| statement.any(&mut |inner| inner.sets(parameter));
        if is_steady && !callee.body.iter().any(is_set) {
            substitutes.push((Place::Local(moved(parameter)), argument));
        } else {
            prologue.push(Statement::set_local(moved(parameter), argument));
        }
    }
    let mut body = callee.body.clone();
    ir::replace_statements(&mut body, &mut |mut statement, output| {
        statement.change_places(&mut |place, _| {
            if let Place::Local(local) = place {
                *local = moved(*local);
            }
        });
        match &mut statement {
            Statement::Labelled(label, _) | Statement::Break(label) => {
                *label = Label(bases.label + label.0)
            }
            Statement::Call { result: Some(result), .. } => *result = moved(*result),
            _ => {}
        }
        for expression in statement.expressions_mut() {
            substitutes
                .iter()
                .for_each(|(parameter, argument)| expression.substitute(*parameter, argument));
        }
        output.push(statement);
    });
    [prologue, body].concat()
}
