//! Copies the bodies of small functions into their callers.
//!
//! Most of the standard library is such functions. Besides the call itself, this saves the copying
//! of strings, and lets the other passes see which array a parameter is.

use gpl_abi::manifest::FunctionId;
use gpl_abi::memory::TableId;
use gpl_abi::value::Type;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{
    self, CallGraph, Expression, Function, Label, LocalId, Operation, Place, Program, Statement,
    size,
};

/// The most statements and operations that an inlined function may have. No call grows its caller
/// by more than this, so the pass takes linear time.
const MAX_SIZE: usize = 100;

/// How many levels of a small recursive function are copied into itself.
const SELF_COPIES: usize = 2;

pub fn run(program: &mut Program) {
    let mut order = CallGraph::new(&program.functions).leaves_first();
    let mut is_recursive = vec![true; program.functions.len()];
    order.iter().for_each(|function| is_recursive[*function] = false);
    order.extend((0..is_recursive.len()).filter(|function| is_recursive[*function]));

    let mut small: FxHashMap<usize, Function> = FxHashMap::default();
    // The declarations run once, and `fold` counts on their writing no global but their own.
    for index in order.into_iter().filter(|index| *index != FunctionId::DECLARATIONS.index()) {
        let caller = &mut program.functions[index];
        if caller.is_cold {
            continue;
        }
        let called = callees(caller);
        inline_into(caller, &small);
        keep_results_local(caller, &(&called - &callees(caller)), &program.carriers);
        if size(&caller.body) <= MAX_SIZE && !caller.is_never_inlined {
            small.insert(index, caller.clone());
        }
        // Most calls of a recursion are the last of their branch, and a copy spares those their frame.
        for _ in (0..SELF_COPIES).filter(|_| is_recursive[index] && small.contains_key(&index)) {
            if size(&caller.body) <= 2 * MAX_SIZE {
                inline_into(caller, &small);
            }
        }
    }
    program.drop_unused_functions(&CallGraph::new(&program.functions));
}

fn callees(caller: &Function) -> FxHashSet<FunctionId> {
    let mut called = FxHashSet::default();
    ir::visit_statements(&caller.body, &mut |statement| {
        if let Statement::Call { function, .. } = statement {
            called.insert(*function);
        }
    });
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

pub fn inline_into(caller: &mut Function, small: &FxHashMap<usize, Function>) {
    // No copy of a function is inside another of it, so they all share their locals.
    let mut body = std::mem::take(&mut caller.body);
    let mut bases = FxHashMap::default();
    ir::replace_statements(&mut body, &mut |statement, output| match statement {
        Statement::Call { function, arguments, result, span }
            if let Some(callee) = small.get(&function.index()) =>
        {
            // But `forward` can do more for a string that has one use.
            if callee.locals.contains(&Type::String) {
                bases.remove(&function);
            }
            let bases = *bases.entry(function).or_insert_with(|| {
                let bases = Bases { local: caller.locals.len() as u32, label: caller.label_count };
                caller.locals.extend(&callee.locals);
                let moved = |(local, name): &(LocalId, String)| {
                    (LocalId(bases.local + local.0), name.clone())
                };
                caller.names.extend(callee.names.iter().map(moved));
                caller.label_count += callee.label_count;
                bases
            });
            let copied = caller.without_returns(copy(callee, bases, arguments), result);
            output.extend(copied.into_iter().map(|statement| statement.with_span(span)));
        }
        other => output.push(other),
    });
    caller.body = body;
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
