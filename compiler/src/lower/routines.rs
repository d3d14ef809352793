//! Makes a function for each routine, and gives it its parameters and its body.

use gpl_abi::builtins::Builtin;
use gpl_abi::frame_plan::Standing;
use gpl_abi::input::Event;
use gpl_abi::manifest::FunctionId;
use gpl_abi::value::Type;
use rustc_hash::FxHashMap;

use super::arguments::Argument;
use super::builder::with_epilogue;
use super::calls::single_result;
use super::data::Path;
use super::instances::Instance;
use super::saving::SetUp;
use super::{Lowerer, function_of};
use crate::check::tree::{self, Parameter, Passing};
use crate::ir::{Comparison, Expression, Function, Purpose, Statement};
use crate::library;
use crate::resolve::definitions::{DefinitionId, Routine, RoutineId, RoutineKind};

impl Lowerer<'_> {
    pub(super) fn add_routines(&mut self) {
        for (routine, heading) in (0..).map(RoutineId).zip(&self.tree.headings).skip(1) {
            self.add_function_for(routine, heading.symbol.clone());
        }
    }

    pub(super) fn add_function_for(&mut self, routine: RoutineId, name: String) -> FunctionId {
        let function = self.empty_function(routine, name);
        self.add_function(function, Some(routine))
    }

    /// `routine` is the one that it is made of, unless the compiler writes all of it.
    pub(super) fn add_function(
        &mut self,
        function: Function,
        routine: Option<RoutineId>,
    ) -> FunctionId {
        self.routines.push(routine);
        self.program.add_function(function)
    }

    pub(super) fn waits(&self, function: FunctionId) -> bool {
        self.routines[function.index()].is_some_and(|routine| self.tree.waits[routine.index()])
    }

    /// Whether the locals of the function that is being lowered may have to lie in a frame.
    pub(super) fn is_resumable(&self) -> bool {
        let function = self.builder.function;
        self.waits(function) || self.program.functions[function.index()].purpose == Purpose::Script
    }

    /// Also enters the routine in the tables by which the runtime finds it.
    fn empty_function(&mut self, routine: RoutineId, name: String) -> Function {
        let id = function_of(routine);
        let mut function = Function::new(
            name,
            Purpose::Function { result: single_result(self.heading(routine).result) },
        );
        let waits = self.tree.waits[routine.index()];
        let routine = self.routine(routine);
        function.is_light = library::LIGHT
            .iter()
            .any(|name| self.names.project.library(name) == Some(routine.home.module));
        match routine.kind {
            // One that only passes a call on is never blamed, unless it has a frame and there are too many.
            RoutineKind::Dispatcher(_) | RoutineKind::Caller if !waits => return function,
            RoutineKind::Function(_)
            | RoutineKind::Method { .. }
            | RoutineKind::Unnamed
            | RoutineKind::Dispatcher(_)
            | RoutineKind::Caller => {}
            RoutineKind::ObjectBlock { .. } => {
                function = Function { is_object_block: true, is_cold: true, ..function }
            }
            RoutineKind::Event { occasion, .. } => {
                function = Function { purpose: Purpose::Script, is_cold: true, ..function };
                self.program.handlers.extend(occasion.map(|occasion| (occasion, id)));
            }
            RoutineKind::Handler(event) => {
                function = Function {
                    purpose: Purpose::Handler,
                    is_cold: !matches!(event, Event::Tick | Event::PausedTick | Event::Draw),
                    ..function
                };
                self.program.manifest.events.entry(event).or_default().push(id);
            }
            RoutineKind::Animation { .. } => function.purpose = Purpose::Animation,
            RoutineKind::Declarations => unreachable!("an empty program has that function already"),
        }
        if function.purpose.is_entry() {
            let site = self.site(routine.name.span, "");
            self.program.manifest.entry_sites.push((id, site));
        } else {
            function.site = Some(self.site(routine.name.span, routine.name.text));
        }
        function
    }

    /// Lowers each routine as it is written, and then each instance that a call has asked for.
    pub(super) fn routine_bodies(&mut self) {
        let bodies: FxHashMap<_, _> =
            self.tree.bodies.iter().map(|(routine, body)| (*routine, &body[..])).collect();
        let is_unwritten = |routine: &RoutineId| match self.routine(*routine).kind {
            RoutineKind::Caller => *routine != self.names.caller(),
            kind => matches!(kind, RoutineKind::Dispatcher(_)),
        };
        let unwritten = (0..self.tree.headings.len() as u32).map(RoutineId).filter(is_unwritten);
        let routines = self.tree.bodies.iter().map(|(routine, _)| *routine).chain(unwritten);
        let plain: Vec<_> = routines.filter_map(|routine| self.plain_instance(routine)).collect();
        let mut plain = plain.into_iter();
        while let Some(instance) = plain.next().or_else(|| self.instances.pending.pop_front()) {
            self.define(instance.function, self.routine(instance.routine).home, |lowerer| {
                lowerer.builder.routine = instance.routine;
                lowerer.routine_body(
                    &instance,
                    bodies.get(&instance.routine).copied().unwrap_or_default(),
                );
            });
        }
    }

    fn routine_body(&mut self, instance: &Instance, body: &[tree::Statement]) {
        let routine = self.routine(instance.routine);
        let hidden = match routine.kind {
            RoutineKind::ObjectBlock { .. } => return self.object_block(body),
            RoutineKind::Event { has_target, is_entry, .. } => {
                self.begin_event(&routine.parameters, has_target);
                return if is_entry {
                    self.set_up_statements(body, SetUp::Entry)
                } else {
                    self.statements(body)
                };
            }
            RoutineKind::Dispatcher(_) => self.begin_dispatcher(),
            _ => {
                self.begin(routine);
                Vec::new()
            }
        };
        let arguments = self.receive(instance);
        let epilogue = self.hand_back(instance, &arguments);
        match routine.kind {
            RoutineKind::Dispatcher(selector) => self.dispatcher(selector, &hidden, arguments),
            RoutineKind::Caller => self.caller_body(arguments),
            _ => {
                let heading = self.heading(instance.routine);
                for (position, (parameter, argument)) in
                    heading.given().iter().zip(arguments).enumerate()
                {
                    self.bind_parameter(parameter, argument, position < heading.captures);
                }
                self.bind_site(heading);
                self.statements(body);
            }
        }
        if !epilogue.is_empty() {
            let code = std::mem::take(&mut self.builder.code);
            self.builder.code = with_epilogue(self.function(), code, epilogue);
        }
    }

    fn bind_parameter(&mut self, parameter: &Parameter, argument: Argument, is_captured: bool) {
        let Some(id) = parameter.id else {
            debug_assert!(parameter.passing == Passing::This);
            self.begin_with_active(argument.into_value().ir);
            return;
        };
        match argument {
            Argument::Value(value) => self.bind(id, value.ir),
            Argument::Array(array) => self.bind_array(id, array),
            Argument::Path(path) => self.bind_path(id, path),
            Argument::Function(known) => {
                self.forget(id);
                self.known.insert(id, known);
            }
            Argument::Parts(mut parts) => {
                let element = parameter.ty.element().expect("it is passed by value");
                // Its lists are only borrowed.
                if self.tree.usage.changed.contains(&id)
                    && !is_captured
                    && !self.is_resumable()
                    && self.names.types.has_lists(element)
                {
                    let borrowed = std::mem::replace(&mut parts, self.local_holder(element, &[]));
                    self.copy_parts(&parts, borrowed, element);
                }
                self.bind_path(id, Path::of(parts, element, self.names.definition(id).name.text));
            }
        }
    }

    fn bind_site(&mut self, heading: &tree::Heading) {
        let parameter = heading.parameters.get(heading.given().len()).and_then(|site| site.id);
        parameter
            .zip(self.builder.given_site.clone())
            .into_iter()
            .for_each(|(id, site)| self.bind(id, site));
    }

    fn begin(&mut self, routine: &Routine) {
        match routine.kind {
            RoutineKind::Handler(Event::Initialization | Event::Termination) => {}
            RoutineKind::Handler(_) if routine.home.scene != 0 => {
                self.return_outside_scene(routine.home.scene)
            }
            RoutineKind::Method { class, .. } => self.begin_method(class),
            // The runtime passes the object, and no save holds it.
            RoutineKind::Animation { .. } => {
                let object = self.new_parameter(Type::Int);
                self.bind(routine.parameters[0], object)
            }
            _ => {}
        }
    }

    /// An event takes its verb and its target.
    fn begin_event(&mut self, parameters: &[DefinitionId], has_target: bool) {
        for &id in parameters {
            let parameter = self.new_parameter(Type::Reference);
            self.bind(id, parameter);
        }
        match has_target {
            true => _ = self.begin_with_active(self.values[&parameters[1]].clone()),
            false => self.begin_with_player(),
        }
    }

    /// An `on` block in a scene runs only while that is the current one.
    fn return_outside_scene(&mut self, scene: u32) {
        let current = Expression::call(Builtin::CurrentScene, []);
        let is_elsewhere =
            current.compare(Comparison::NotEqual, Expression::int(self.names.scene_value(scene)));
        self.emit(Statement::when(is_elsewhere, [Statement::Return(None)]));
    }

    pub(super) fn new_parameter(&mut self, ty: Type) -> Expression {
        Expression::local(self.function().add_parameter(ty), ty)
    }

    pub(super) fn int_parameter(&mut self, standing: Standing) -> Expression {
        let parameter = self.new_parameter(Type::Int);
        self.mark(&parameter, standing);
        parameter
    }
}
