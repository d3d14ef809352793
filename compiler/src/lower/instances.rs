//! The IR functions that are made of one routine, and how arguments and results pass to and from them.
//!
//! A parameter that is the caller's own is never an address. The routine is made anew for each shape of
//! path that it is given, such as `rooms[_].doors`, and takes just the indexes. So it sees every change to
//! the list as it happens, nothing can dangle, and a save holds only plain values.
//!
//! A path that starts at one of the caller's locals is different, as no one else can reach those. Its
//! scalars are passed in and handed back. So are its lists if the routine waits, and otherwise they are lent.
//! Where two arguments start in one local, it is passed once, so that each sees the other's changes.
//!
//! A call in the IR has one result. Any more come back through globals, which inlining turns into locals.

use std::cmp::Reverse;
use std::collections::VecDeque;

use gpl_abi::builtins::Builtin;
use gpl_abi::frame_plan::Standing;
use gpl_abi::manifest::{FunctionId, SiteId};
use gpl_abi::memory::TableId;
use gpl_abi::value::Type;
use rustc_hash::FxHashMap;

use super::arguments::Argument;
use super::arrays::{Array, Storage};
use super::data::{Known, Parts, Path, Root, Step, local_in};
use super::saving::extents;
use super::{Lowered, Lowerer, function_of};
use crate::check::tree::{self, Parameter, Passing};
use crate::ir::{Expression, LocalId, Operation, Place, Statement};
use crate::resolve::definitions::RoutineId;
use crate::resolve::element::Element;
use crate::source::Span;

/// What a function knows at build time of the argument for one parameter.
#[derive(Clone, PartialEq)]
pub enum Binding {
    /// It is a value, or an array of plain values.
    Plain,
    /// Each local in it stands for a parameter of the IR's function.
    Path(Path),
    /// The same, but it starts within the locals that the parameter at `owner` is given, at their leaf `start`.
    Within {
        path: Path,
        owner: usize,
        start: usize,
    },
    Function(RoutineId),
}

#[derive(Clone)]
pub struct Instance {
    pub function: FunctionId,
    pub routine: RoutineId,
    pub bindings: Vec<Binding>,
}

#[derive(Default)]
pub struct Instances {
    /// Those that are not just the routine as it is written.
    pub made: FxHashMap<RoutineId, Vec<Instance>>,
    pub pending: VecDeque<Instance>,
    /// The globals that carry a value out of a function, by the position of its parameter or `None` for its result.
    carriers: FxHashMap<(FunctionId, Option<usize>), Parts>,
}

/// What a callee is told of a path's root when it runs.
fn root_variables_mut(root: &mut Root) -> Vec<&mut Expression> {
    match root {
        Root::Variable { parts, dimensions, .. } => parts
            .iter_mut()
            .chain(dimensions)
            .filter(|part| part.any(&mut |inner| local_in(inner).is_some()))
            .collect(),
        Root::Field { object, .. } => vec![object],
    }
}

/// The locals that an argument starts at, unless it is lent by the number of its table.
fn lent_locals(binding: &Binding, argument: &Argument) -> Option<Parts> {
    let (Binding::Path(_), Argument::Path(path)) = (binding, argument) else { return None };
    let Root::Variable { parts, is_plain: false, .. } = &path.root else { return None };
    local_in(&parts[0]).map(|_| parts.clone())
}

/// Has each argument that starts within another's locals use those, and drops its own from the IR's arguments.
fn share_locals(bindings: &mut [Binding], given: &[Argument], arguments: &mut [Vec<Expression>]) {
    let roots: Vec<_> = bindings
        .iter()
        .zip(given)
        .map(|(binding, argument)| lent_locals(binding, argument))
        .collect();
    for (position, own) in roots.iter().enumerate() {
        let Some(own) = own else { continue };
        let around = roots.iter().enumerate().filter_map(|(owner, parts)| {
            let parts = parts.as_ref()?;
            Some((Reverse(parts.len()), owner, parts.iter().position(|part| *part == own[0])?))
        });
        if let Some((_, owner, start)) = around.min().filter(|(_, owner, _)| *owner != position)
            && let Binding::Path(path) = &mut bindings[position]
        {
            let operands = path.steps.iter_mut().flat_map(Step::operands_mut).count();
            let in_root = arguments[position].len() - operands;
            arguments[position].drain(..in_root);
            bindings[position] = Binding::Within { path: path.clone(), owner, start };
        }
    }
}

/// Has a path start at some of the locals that another starts at.
fn start_within(path: &mut Path, owner: &Path, start: usize) {
    if let Root::Variable { parts, dimensions, .. } = &mut path.root
        && let Root::Variable { parts: all, dimensions: sizes, .. } = &owner.root
    {
        *parts = all[start..][..parts.len()].to_vec();
        dimensions.clone_from(sizes);
    }
}

impl Lowerer<'_> {
    /// Whether the routine as it is written needs no path for any of its parameters.
    pub(super) fn plain_instance(&self, routine: RoutineId) -> Option<Instance> {
        let is_plain = |parameter: &Parameter| match (parameter.passing, parameter.ty) {
            (Passing::Alias { .. }, ty) => {
                matches!(ty, tree::Type::Array(form) if form.element.is_plain())
            }
            _ => true,
        };
        let parameters = self.heading(routine).given();
        let bindings = vec![Binding::Plain; parameters.len()];
        parameters.iter().all(is_plain).then_some(Instance {
            function: function_of(routine),
            routine,
            bindings,
        })
    }

    /// Returns the function to call, and the IR's arguments for it. `is_started` says that the call comes later.
    pub(super) fn pass(
        &mut self,
        routine: RoutineId,
        given: &[Argument],
        is_started: bool,
        span: Span,
    ) -> (Instance, Vec<Expression>) {
        let outlasts = is_started || self.tree.waits[routine.index()];
        let mut bindings = Vec::new();
        let mut arguments = Vec::new();
        for (parameter, argument) in self.heading(routine).given().iter().zip(given.iter().cloned())
        {
            let may_be_known =
                !outlasts && parameter.id.is_some_and(|id| !self.tree.usage.changed.contains(&id));
            let (binding, values) = match (parameter.passing, argument) {
                (Passing::Subject, Argument::Value(object)) => {
                    (Binding::Plain, vec![self.object_itself(object)])
                }
                (Passing::Alias { .. }, Argument::Array(array)) => {
                    (Binding::Plain, self.pass_array(array))
                }
                (Passing::Alias { .. }, Argument::Path(path)) => {
                    self.pass_path(path, parameter, outlasts, span)
                }
                (_, Argument::Function(known))
                    if may_be_known
                        && self.routine(routine).signature().is_some_and(|own| !own.is_method) =>
                {
                    let typed = known.captures.into_iter().zip(self.captured_types(known.routine));
                    let captures = typed.flat_map(|(parts, element)| {
                        self.pass_value(parts, element, routine, given)
                    });
                    (Binding::Function(known.routine), captures.collect())
                }
                (_, argument) => {
                    let element = parameter.ty.element().expect("it is passed by value");
                    let parts = self.parts_of(argument, element, span);
                    (Binding::Plain, self.pass_value(parts, element, routine, given))
                }
            };
            bindings.push(binding);
            arguments.push(values);
        }
        share_locals(&mut bindings, given, &mut arguments);
        (self.instance(routine, bindings), arguments.concat())
    }

    fn pass_array(&mut self, array: Array) -> Vec<Expression> {
        let table = self.shared_number(&array);
        let is_grid = array.dimensions.len() > 1;
        [table].into_iter().chain(array.dimensions.into_iter().filter(|_| is_grid)).collect()
    }

    /// The callee only borrows a value's lists, so they are copied if it could change them by another way.
    /// One that waits makes its own copies.
    fn pass_value(
        &mut self,
        value: Parts,
        element: Element,
        routine: RoutineId,
        given: &[Argument],
    ) -> Parts {
        if element.is_single() {
            return value;
        }
        let is_lent = |list: &Expression| {
            given.iter().any(|other| match other {
                Argument::Array(Array { storage: Storage::Numbered(table), .. }) => table == list,
                Argument::Path(Path { root: Root::Variable { parts, .. }, .. }) => {
                    parts.contains(list)
                }
                _ => false,
            })
        };
        let leaves = self.leaves(element);
        let is_safe = |list: &Expression| match (local_in(list), list.as_int()) {
            (Some(local), _) => self.builder.private.contains(&local) && !is_lent(list),
            (_, table) => table.is_some_and(|table| {
                table == 0 || self.program.constant_tables.contains(&TableId(table as u32))
            }),
        };
        let is_exposed =
            value.iter().zip(leaves).any(|(part, leaf)| leaf.is_list() && !is_safe(part));
        if is_exposed && !self.tree.waits[routine.index()] && self.changes_lists(routine) {
            return self.copy_of(value, element);
        }
        self.share(&value, element);
        value
    }

    fn pass_path(
        &mut self,
        mut path: Path,
        parameter: &Parameter,
        outlasts: bool,
        span: Span,
    ) -> (Binding, Vec<Expression>) {
        if let (Some(table), tree::Type::Array(form)) = (path.variable(), parameter.ty)
            && form.element.is_plain()
            && (!outlasts || matches!(path.root, Root::Variable { is_plain: true, .. }))
        {
            self.share(table, path.element);
            let mut array = Array::list(table[0].clone(), form.element);
            if form.dimensions > 1 {
                array.dimensions = path.dimensions().to_vec();
            }
            return (Binding::Plain, self.pass_array(array));
        }
        // A bad index is the caller's mistake, so it is reported here even if the callee is the library.
        if path.steps.iter().any(|step| matches!(step, Step::Index(..))) && !self.is_in_library() {
            let first = self.read(&path, span).swap_remove(0);
            self.emit(Statement::Evaluate(first));
        }
        if path.dimensions().len() == 1 {
            path = path.with_dimensions(Vec::new());
        }
        if path.variable().is_some_and(|parts| parts.iter().any(|part| local_in(part).is_some())) {
            path.name = parameter.id.map_or("", |id| self.names.definition(id).name.text).into();
        }
        path.refer_to_object();
        let take = |variable: &mut Expression| {
            std::mem::replace(variable, Expression::local(LocalId(0), variable.ty))
        };
        let operands = path.steps.iter_mut().flat_map(Step::operands_mut);
        let arguments =
            root_variables_mut(&mut path.root).into_iter().chain(operands).map(take).collect();
        (Binding::Path(path), arguments)
    }

    fn instance(&mut self, routine: RoutineId, bindings: Vec<Binding>) -> Instance {
        if bindings.iter().all(|binding| *binding == Binding::Plain) {
            return Instance { function: function_of(routine), routine, bindings };
        }
        let made = self.instances.made.get(&routine);
        if let Some(known) = made.into_iter().flatten().find(|known| known.bindings == bindings) {
            return known.clone();
        }
        let name_of = |binding: &Binding| match binding {
            Binding::Plain => "_".into(),
            Binding::Path(path) => path.name.clone(),
            Binding::Within { path, owner, .. } => format!("{} in {owner}", path.name),
            Binding::Function(known) => self.heading(*known).symbol.clone(),
        };
        let names: Vec<_> = bindings.iter().map(name_of).collect();
        let function = self.add_function_for(
            routine,
            format!("{}({})", self.heading(routine).symbol, names.join(", ")),
        );
        let instance = Instance { function, routine, bindings };
        self.instances.made.entry(routine).or_default().push(instance.clone());
        self.instances.pending.push_back(instance.clone());
        instance
    }

    /// Gives the function that is being lowered the IR's parameters for an instance, and returns what they
    /// stand for.
    pub(super) fn receive(&mut self, instance: &Instance) -> Vec<Argument> {
        let heading = self.heading(instance.routine);
        let receive = |(parameter, binding): (&Parameter, &Binding)| match (
            binding,
            parameter.passing,
            parameter.ty,
        ) {
            (Binding::Path(path), ..) => Argument::Path(self.receive_path(path.clone())),
            (Binding::Within { path, .. }, ..) => Argument::Path(self.receive_steps(path.clone())),
            (Binding::Function(routine), ..) => {
                let captures = self
                    .captured_types(*routine)
                    .into_iter()
                    .map(|element| self.receive_value(element));
                Argument::Function(Known { routine: *routine, captures: captures.collect() })
            }
            (_, Passing::Alias { .. }, tree::Type::Array(form)) => {
                Argument::Array(self.receive_array(form.element, form.dimensions))
            }
            (_, Passing::Subject, ty) => Argument::Value(Lowered {
                ir: self.int_parameter(Standing::Object),
                ty,
                span: Span::default(),
            }),
            (.., ty) => match ty.element().expect("it is passed by value") {
                element if element.is_plain() => Argument::Value(Lowered {
                    ir: self.new_parameter(ty.storage()),
                    ty,
                    span: Span::default(),
                }),
                element => Argument::Parts(self.receive_value(element)),
            },
        };
        let mut arguments: Vec<_> =
            heading.given().iter().zip(&instance.bindings).map(receive).collect();
        for (position, binding) in instance.bindings.iter().enumerate() {
            if let Binding::Within { owner, start, .. } = *binding
                && let Ok([Argument::Path(path), Argument::Path(owner)]) =
                    arguments.get_disjoint_mut([position, owner])
            {
                start_within(path, owner, start);
            }
        }
        if heading.given().len() < heading.parameters.len() {
            self.builder.given_site = Some(self.int_parameter(Standing::Site));
        }
        arguments
    }

    /// An array comes as the number of its table, and then its dimensions if it has several.
    fn receive_array(&mut self, element: Element, dimension_count: usize) -> Array {
        let table = self.new_parameter(Type::Int);
        let dimensions = match dimension_count {
            1 => vec![Expression::length(table.clone())],
            count => (0..count).map(|_| self.int_parameter(Standing::Dimension)).collect(),
        };
        let ty = tree::Type::from(element).storage();
        self.mark(&table, Standing::GivenArray { ty, dimensions: extents(&dimensions) });
        Array { storage: Storage::Numbered(table), element, dimensions }
    }

    fn receive_value(&mut self, element: Element) -> Parts {
        let parts: Parts = self
            .leaves(element)
            .into_iter()
            .map(|leaf| self.new_parameter(leaf.storage()))
            .collect();
        self.builder.private.extend(parts.iter().filter_map(local_in));
        self.take_into_frame(&parts, element, &[]);
        parts
    }

    /// A function that waits has its own copies of the lists that it is given.
    fn take_into_frame(
        &mut self,
        parts: &[Expression],
        element: Element,
        dimensions: &[Expression],
    ) {
        if self.is_resumable() {
            self.mark_as_whole(parts, element, dimensions);
            let lists = parts.iter().zip(self.leaves(element)).filter(|(_, leaf)| leaf.is_list());
            self.function().arrays.extend(lists.filter_map(|(part, _)| local_in(part)));
        }
    }

    fn receive_path(&mut self, mut path: Path) -> Path {
        for variable in root_variables_mut(&mut path.root) {
            *variable = self.new_parameter(variable.ty);
        }
        if let Root::Variable { parts, element, dimensions, is_plain } = &path.root
            && local_in(&parts[0]).is_some()
        {
            dimensions.iter().for_each(|dimension| self.mark(dimension, Standing::Dimension));
            match is_plain {
                true => {
                    let ty = self.leaves(*element)[0].ty;
                    self.mark(
                        &parts[0],
                        Standing::GivenArray { ty, dimensions: extents(dimensions) },
                    )
                }
                false => self.take_into_frame(parts, *element, dimensions),
            }
        }
        self.receive_steps(path)
    }

    fn receive_steps(&mut self, mut path: Path) -> Path {
        for step in &mut path.steps {
            step.operands_mut()
                .iter_mut()
                .for_each(|operand| *operand = self.new_parameter(operand.ty));
            if let Step::Key(key, dictionary) = step {
                self.mark_as_whole(key, dictionary.parts()[0], &[]);
            }
        }
        path
    }

    /// The globals that carry a function's result, or what it hands back for a parameter.
    pub(super) fn carriers(
        &mut self,
        function: FunctionId,
        parameter: Option<usize>,
        element: Element,
    ) -> Parts {
        self.instances.carriers.get(&(function, parameter)).cloned().unwrap_or_else(|| {
            let purpose = parameter.map_or("result".into(), |position| position.to_string());
            let name = format!("{}.{purpose}", self.program.functions[function.index()].name);
            let (_, parts) = self.global_holder(&name, element, None);
            for part in &parts {
                if let Operation::Load(Place::Global(table)) = part.operation {
                    self.program.carriers.insert(table, function);
                } else if let (Some(table), None) = (part.as_int(), parameter) {
                    self.program.list_carriers.insert(TableId(table as u32));
                }
            }
            self.instances.carriers.insert((function, parameter), parts.clone());
            parts
        })
    }

    /// For each leaf of the caller's locals that an instance hands back: its carrier, the part that it is in
    /// `arguments`, and whether it is a list.
    fn handed_back(
        &mut self,
        instance: &Instance,
        arguments: &[Argument],
    ) -> Vec<(Expression, Expression, bool)> {
        let waits = self.tree.waits[instance.routine.index()];
        let mut all = Vec::new();
        for (position, argument) in arguments.iter().enumerate() {
            if let Argument::Path(Path { root: Root::Variable { element, .. }, .. }) = argument
                && let Some(parts) = lent_locals(&instance.bindings[position], argument)
                && self.may_change_argument(instance, position)
            {
                let leaves = self.leaves(*element);
                if waits || leaves.iter().any(|leaf| !leaf.is_list()) {
                    let carriers = self.carriers(instance.function, Some(position), *element);
                    let own = carriers.into_iter().zip(parts).zip(leaves);
                    all.extend(
                        own.filter(|(_, leaf)| waits || !leaf.is_list())
                            .map(|((carrier, part), leaf)| (carrier, part, leaf.is_list())),
                    );
                }
            }
        }
        all
    }

    /// Whether it may do so through that parameter, or through another that shares its locals.
    fn may_change_argument(&self, instance: &Instance, position: usize) -> bool {
        let has_body = self.routine(instance.routine).body.is_some();
        let parameters = self.heading(instance.routine).given().iter().zip(&instance.bindings);
        parameters.enumerate().any(|(own, (parameter, binding))| {
            (own == position
                || matches!(binding, Binding::Within { owner, .. } if *owner == position))
                && parameter.passing == (Passing::Alias { is_const: false })
                && (!has_body
                    || parameter.id.is_some_and(|id| self.tree.usage.changed.contains(&id)))
        })
    }

    /// In the callee, as it returns.
    pub(super) fn hand_back(
        &mut self,
        instance: &Instance,
        arguments: &[Argument],
    ) -> Vec<Statement> {
        self.handed_back(instance, arguments)
            .into_iter()
            .map(|(carrier, part, is_list)| carry(carrier, part, is_list))
            .collect()
    }

    /// In the caller, just after the call.
    pub(super) fn take_back(&mut self, instance: &Instance, arguments: &[Argument]) {
        for (carrier, part, is_list) in self.handed_back(instance, arguments) {
            self.emit(carry(part, carrier, is_list));
        }
    }
}

/// Moves one leaf, of which the source is not needed again.
pub fn carry(target: Expression, source: Expression, is_list: bool) -> Statement {
    match is_list {
        true => Statement::call(
            Builtin::AssignList,
            [target, source, Expression::int(1), SiteId::SILENT.into()],
        ),
        false => Statement::store(target, source),
    }
}
