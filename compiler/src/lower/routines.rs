//! Makes a function for each routine, and gives it its parameters and its body.

use gpl_abi::builtins::Builtin;
use gpl_abi::frame_plan::Standing;
use gpl_abi::input::Event;
use gpl_abi::manifest::FunctionId;
use gpl_abi::value::Type;

use super::arrays::{Array, Storage};
use super::saving::{SetUp, extents};
use super::{Lowerer, function_of};
use crate::check::tree;
use crate::ir::{Comparison, Expression, Function, Purpose, Statement};
use crate::resolve::definitions::{
    DefinitionId, Meaning, Routine, RoutineId, RoutineKind, Signature,
};

impl Lowerer<'_> {
    pub(super) fn add_routines(&mut self) {
        for (id, routine) in (0..).map(FunctionId).zip(&self.names.routines).skip(1) {
            let function = self.empty_function(id, routine);
            self.program.add_function(function);
        }
    }

    /// Also enters the routine in the tables by which the runtime finds it.
    fn empty_function(&mut self, id: FunctionId, routine: &Routine) -> Function {
        let mut function =
            Function::new(routine.symbol.clone(), Purpose::Function { result: None });
        match routine.kind {
            RoutineKind::Function(signature) | RoutineKind::Method { signature, .. } => {
                function.purpose = purpose_of(signature)
            }
            RoutineKind::Dispatcher(selector) => {
                return Function {
                    purpose: purpose_of(self.names.methods.selector(selector).signature),
                    ..function
                };
            }
            RoutineKind::ObjectBlock { .. } => {
                function = Function { is_never_inlined: true, is_cold: true, ..function }
            }
            RoutineKind::Event { occasion, .. } => {
                function = Function { purpose: Purpose::Script, is_cold: true, ..function };
                self.program.handlers.extend(occasion.map(|occasion| (occasion, id)));
            }
            RoutineKind::Handler(event) => {
                function = Function {
                    purpose: Purpose::Handler,
                    is_cold: event != Event::Tick,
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

    pub(super) fn routine_body(&mut self, id: RoutineId, body: &[tree::Statement]) {
        let routine = self.names.routine(id);
        self.define(function_of(id), routine.home, |lowerer| match routine.kind {
            RoutineKind::ObjectBlock { .. } => lowerer.object_block(body),
            RoutineKind::Event { has_target, is_entry, .. } => {
                lowerer.begin_event(&routine.parameters, has_target);
                if is_entry {
                    lowerer.set_up_statements(body, SetUp::Entry)
                } else {
                    lowerer.statements(body)
                }
            }
            _ => {
                lowerer.begin(routine);
                lowerer.statements(body);
            }
        });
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
                return self.bind(routine.parameters[0], object);
            }
            _ => {}
        }
        for &id in &routine.parameters {
            match self.parameter(self.names.definition(id).meaning) {
                Parameter::Value(value) => self.bind(id, value),
                Parameter::Array(array) => self.bind_array(id, array),
            }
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

    /// An array comes as the number of its table, and then its dimensions if it has several.
    pub(super) fn parameter(&mut self, meaning: Meaning) -> Parameter {
        let form = match meaning {
            Meaning::Array(form) => form,
            Meaning::Variable { element, .. } => {
                return Parameter::Value(self.new_parameter(tree::Type::from(element).storage()));
            }
            Meaning::Site => {
                let site = self.int_parameter(Standing::Site);
                return Parameter::Value(self.builder.given_site.insert(site).clone());
            }
            _ => return Parameter::Value(self.int_parameter(Standing::Object)),
        };
        let table = self.new_parameter(Type::Int);
        let dimensions = match form.dimensions {
            1 => vec![Expression::length(table.clone())],
            count => (0..count).map(|_| self.int_parameter(Standing::Dimension)).collect(),
        };
        let ty = tree::Type::from(form.element).storage();
        self.mark(&table, Standing::GivenArray { ty, dimensions: extents(&dimensions) });
        Parameter::Array(Array {
            storage: Storage::Numbered(table),
            element: form.element,
            dimensions,
        })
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

pub enum Parameter {
    Value(Expression),
    Array(Array),
}

fn purpose_of(signature: Signature) -> Purpose {
    Purpose::Function { result: result_of(signature) }
}

pub fn result_of(signature: Signature) -> Option<Type> {
    signature.source.result.map(|result| tree::Type::from(result).storage())
}
