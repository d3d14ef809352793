//! Turns the functions that wait into plain code over plain data, so no back end knows about waiting.
//!
//! ```text
//!                             nap.begin(%0) { %1 = @push_frame(nap); nap.%0[%1] = %0 }
//! nap(%0) {                   nap(frame, point) {
//!     @sleep(1)         =>        %0 = nap.%0[frame]
//!     @print(%0)                  if point == 0 { return -1 }
//! }                               point = 0
//!                                 @print(%0)
//!                             }
//! ```
//!
//! The first half keeps the function's number, so its callers still pass it their arguments. The
//! runtime runs the second half, as `gpl_runtime::scripts` describes.

mod identity;
mod liveness;
mod resume;
mod version_1;

use gpl_abi::builtins::Builtin;
use gpl_abi::data::Leaf;
use gpl_abi::frame_plan::{FramePlan, Standing};
use gpl_abi::manifest::FunctionId;
use gpl_abi::memory::TableId;
use gpl_abi::value::Type;

use super::data::renewed;
use crate::ir::{
    self, CallGraph, Expression, Function, LocalId, Operation, Origin, Place, Program, Purpose,
    Statement,
};
use crate::source::Sources;

/// What all the waiting functions of a program share.
struct Context<'a> {
    sources: &'a Sources,
    /// For each function, whether a call of it waits.
    waits: Vec<bool>,
    /// For each type, the global that carries a result back to the caller.
    results: [TableId; Type::ALL.len()],
}

impl Context<'_> {
    fn is_wait(&self, statement: &Statement) -> bool {
        match statement {
            Statement::Call { function, .. } => self.waits[function.index()],
            _ => statement.builtin() == Some(Builtin::Sleep),
        }
    }

    fn result(&self, ty: Type) -> Expression {
        Expression::load(Place::Global(self.results[ty as usize]), ty)
    }
}

/// `waits` says by function whether a call of it waits.
pub fn run(program: &mut Program, waits: Vec<bool>, sources: &Sources) {
    let is_lowered = |(function, waits): (&Function, &bool)| match function.purpose {
        Purpose::Function { .. } => *waits,
        purpose => purpose == Purpose::Script,
    };
    let mut lowered: Vec<_> = program.functions.iter().zip(&waits).map(is_lowered).collect();
    if !lowered.contains(&true) {
        return;
    }
    let results = Type::ALL.map(|ty| program.add_table(format!("result.{ty}"), ty, Some(1)));
    let context = Context { sources, waits, results };
    // The runtime pushes an event's frame itself.
    for (occasion, function) in std::mem::take(&mut program.handlers) {
        lowered[function.index()] = false;
        program.manifest.handlers.push((occasion, program.manifest.frames.len() as u32));
        split(program, function.index(), &context);
    }
    for index in (0..lowered.len()).filter(|index| lowered[*index]) {
        lower_function(program, index, &context);
    }
    program.drop_unused_functions(&CallGraph::new(&program.functions));
}

fn lower_function(program: &mut Program, index: usize, context: &Context) {
    let is_script = program.functions[index].purpose == Purpose::Script;
    // A script that only calls a function that waits needs no frame but that function's.
    if !(is_script && matches!(&program.functions[index].body[..], [call] if context.is_wait(call)))
    {
        split(program, index, context);
    }
    let function = &mut program.functions[index];
    if let [Statement::Call { result, .. }] = &mut function.body[..] {
        *result = None;
    }
    if let Some(site) = function.site.filter(|_| is_script) {
        let has_started = Expression::call(Builtin::StartScript, [site.into()]);
        function.body = vec![Statement::when(has_started, std::mem::take(&mut function.body))];
        function.purpose = Purpose::Function { result: None };
    }
}

/// Adds the function that the runtime resumes, and leaves one that only pushes a frame for it.
fn split(program: &mut Program, index: usize, context: &Context) {
    let original = &mut program.functions[index];
    let mut begin =
        Function::new(format!("{}.begin", original.name), Purpose::Function { result: None });
    begin.site = original.site;
    begin.is_never_inlined = true;
    original
        .parameters
        .iter()
        .for_each(|parameter| _ = begin.add_parameter(original.locals[parameter.index()]));
    let mut function = std::mem::replace(original, begin);

    let origin = program.origins.remove(&FunctionId(index as u32)).unwrap_or_default();
    let (plan, kept) = plan_frame(&function, origin, program, context);
    let mut tables = vec![None; function.locals.len()];
    kept.iter().zip(&plan.slots).for_each(|(local, slot)| tables[local.index()] = Some(slot.table));
    let parameters: Vec<_> = function
        .parameters
        .iter()
        .map(|local| tables[local.index()].expect("a parameter is kept"))
        .collect();
    let lists = identity::own_lists(&function);
    let parameters: Vec<_> = parameters
        .into_iter()
        .zip(&function.parameters)
        .map(|(slot, local)| (slot, lists.get(local).copied()))
        .collect();
    fill_frame(&mut program.functions[index], program.manifest.frames.len(), &parameters);
    function.purpose = Purpose::Resumable;
    function.parameters.clear();
    function.has_living_receiver = false;
    let frame_and_point = [(); 2].map(|()| function.add_parameter(Type::Int));
    keep_in_frame(&mut function, frame_and_point, tables, context);
    program.add_function(function);
    program.manifest.frames.push(plan);
}

/// For the function that is added next. Also returns the locals that have slots.
fn plan_frame(
    function: &Function,
    origin: Origin,
    program: &mut Program,
    context: &Context,
) -> (FramePlan, liveness::Live) {
    let live = liveness::live_at_each_point(function, context);
    let in_version_1 = version_1::kept_locals(function, context);
    let mut kept = identity::always_held(function);
    kept.extend(live[1..].iter().flatten().chain(&in_version_1).chain(&function.arrays));
    let companions = liveness::companions(function);
    let leaves = &liveness::leaves(function) & &kept;
    kept.extend(leaves.iter().flat_map(|leaf| &companions[leaf]));
    let callees = identity::callees(function, program, context);
    let plan = FramePlan {
        function: FunctionId(program.functions.len() as u32),
        site: function.site.expect("a function that waits has a site"),
        slots: identity::slots(function, &kept, &in_version_1, program),
        parameters: function
            .parameters
            .iter()
            .filter(|local| !function.standings.contains(&(**local, Standing::Leaf)))
            .map(|local| identity::position_among(&kept, *local))
            .collect(),
        waits: identity::waits(function, &callees, context),
        held: identity::held(function, &kept, &live),
        key: origin.key,
        role: origin.role,
        fingerprint: version_1::fingerprint(origin.fingerprint, &callees, function, &in_version_1),
    };
    (plan, kept)
}

/// A slot comes with its leaf if it owns a list, of which it then gets a copy.
fn fill_frame(begin: &mut Function, plan: usize, slots: &[(TableId, Option<Leaf>)]) {
    let frame = begin.add_local(Type::Int);
    begin.body.push(Statement::set_local(
        frame,
        Expression::call(Builtin::PushFrame, [Expression::int(plan as i32)]),
    ));
    for (parameter, (slot, list)) in begin.parameters.iter().zip(slots) {
        let argument = begin.load(*parameter);
        let place = element(*slot, argument.ty, frame);
        match list {
            None => begin.body.push(Statement::store(place, argument)),
            Some(list) => begin.body.extend([
                Statement::store(place.clone(), renewed(Expression::int(0), *list)),
                Statement::call(Builtin::CopyTable, [place, argument]),
            ]),
        }
    }
}

/// A few locals are loaded as the function resumes and stored as it waits, so that in between they are in
/// registers. The rest stay in the frame: strings, which would have to be copied, and the numbers of
/// arrays, which the runtime reads there.
fn keep_in_frame(
    function: &mut Function,
    [frame, point]: [LocalId; 2],
    mut slots: Vec<Option<TableId>>,
    context: &Context,
) {
    const MAX_LOADED: usize = 12;
    let mut loads = Vec::new();
    let mut stores = Vec::new();
    for (local, slot) in (0..).map(LocalId).zip(&mut slots) {
        let value = function.load(local);
        if let Some(slot) = slot.take_if(|_| {
            loads.len() < MAX_LOADED
                && value.ty != Type::String
                && !function.arrays.contains(&local)
        }) {
            let is_set =
                function.body.iter().any(|statement| statement.any(&mut |inner| inner.sets(local)));
            loads.push(Statement::set_local(local, element(slot, value.ty, frame)));
            stores.extend(is_set.then(|| Statement::store(element(slot, value.ty, frame), value)));
        }
    }
    resume::add_points(function, point, stores, context);
    move_into_frame(function, frame, &slots);
    function.body.splice(0..0, loads);
}

fn move_into_frame(function: &mut Function, frame: LocalId, slots: &[Option<TableId>]) {
    let mut body = std::mem::take(&mut function.body);
    let slot_of = |local: LocalId| *slots.get(local.index())?;
    ir::replace_statements(&mut body, &mut |mut statement, output| {
        statement.change_places(&mut |place, operands| {
            if let Place::Local(local) = *place
                && let Some(slot) = slot_of(local)
            {
                *place = Place::Element(slot);
                *operands = vec![function.load(frame)];
            }
        });
        // A call can only give its result to a local.
        let result = if let Statement::Call { result, .. } = statement { result } else { None };
        output.push(statement);
        if let Some((result, slot)) = result.zip(result.and_then(slot_of)) {
            let value = function.load(result);
            output.push(Statement::store(element(slot, value.ty, frame), value));
        }
    });
    function.body = body;
}

fn element(slot: TableId, ty: Type, frame: LocalId) -> Expression {
    Expression::new(
        ty,
        Operation::Load(Place::Element(slot)),
        [Expression::local(frame, Type::Int)],
    )
}
