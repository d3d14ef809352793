//! The pass that enters what can be used before it appears.

use gpl_abi::attribute::Shape;
use gpl_abi::keys;

use super::Resolver;
use super::definitions::{Class, Meaning, Routine, RoutineId, RoutineKind, Scene, Signature};
use super::index::Role;
use crate::diagnostics::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{self, Declaration, Form, Item, Name, ObjectBlock};

impl<'a> Resolver<'a> {
    pub(super) fn register(&mut self, item: &'a Item<'a>) {
        match item {
            Item::Function(function) => {
                let routine = self.register_function(function);
                self.routines_of_items.insert(item, routine);
            }
            Item::Object { declaration, block, span } => {
                self.classes_of_items.insert(item, self.names.classes.len());
                self.register_object(declaration.as_ref(), block, *span)
            }
            Item::Scene { name, end, .. } => self.register_scene(*name, *end),
            Item::Notification { name, has_target } => {
                let value = self.value_for(*name);
                self.define(
                    *name,
                    Meaning::Notification { value, has_target: *has_target },
                    0,
                    name.span,
                );
            }
            _ => {}
        }
    }

    pub(super) fn add_routine(
        &mut self,
        symbol: String,
        name: Name<'a>,
        kind: RoutineKind<'a>,
    ) -> RoutineId {
        self.names.routines.push(Routine {
            symbol,
            name,
            kind,
            home: self.home,
            body: None,
            parameters: Vec::new(),
        });
        RoutineId(self.names.routines.len() as u32 - 1)
    }

    fn register_function(&mut self, source: &'a ast::Function<'a>) -> RoutineId {
        let name = source.name;
        let signature =
            Signature { source, is_library: self.view().is_in_library(), is_method: false };
        let routine = self.add_routine(name.text.into(), name, RoutineKind::Function(signature));
        self.resolve_signature(source);
        self.add_to_index(name, Role::Function, signature.result(&self.names.types));
        let overloads =
            self.names.namespaces.of_mut(self.home).functions.entry(name.text).or_default();
        let mut others =
            overloads.iter().filter_map(|other| self.names.routines[other.index()].signature());
        match others
            .find(|other| !other.is_library && other.parameters().len() == source.parameters.len())
        {
            None => overloads.push(routine),
            Some(earlier) => self.report.error(
                Diagnostic::error(name.span, format!("`{}` is declared twice", name.text))
                    .related(earlier.source.name.span, "first declared here")
                    .help("functions of one name must differ in their number of parameters"),
            ),
        }
        routine
    }

    pub(super) fn resolve_signature(&mut self, source: &'a ast::Function<'a>) {
        self.type_parameters = &source.type_parameters;
        for (position, name) in source.type_parameters.iter().enumerate() {
            if let Some(earlier) =
                source.type_parameters[..position].iter().find(|earlier| earlier.text == name.text)
            {
                self.report.error(super::errors::redeclared(*name, *earlier));
            }
            self.locals.open(source.closing_brace.end);
            self.add_to_index(*name, Role::Type, None);
            self.locals.close();
        }
        source
            .parameters
            .iter()
            .for_each(|parameter| _ = self.type_of_variable(parameter.name, &parameter.ty));
        source.result.iter().for_each(|result| _ = self.type_of_variable(source.name, result));
        self.type_parameters = &[];
    }

    fn register_object(
        &mut self,
        declaration: Option<&Declaration<'a>>,
        source: &'a ObjectBlock<'a>,
        span: Span,
    ) {
        let name =
            declaration.map_or(Name { text: "default", span }, |declaration| declaration.name);
        let is_array =
            declaration.is_some_and(|declaration| matches!(declaration.form, Form::Array { .. }));
        let mut number = 0;
        if declaration.is_some() && !is_array {
            self.named_object_count += 1;
            number = self.named_object_count;
            self.define(name, Meaning::Object(Shape::Object), number, name.span);
        } else if declaration.is_none() && self.home.scene != 0 {
            self.report.error(Diagnostic::error(
                span,
                "`object default` is for all objects, so it cannot be in a scene",
            ));
        }
        let class = self.names.classes.len();
        let block = (!source.body.is_empty())
            .then(|| self.add_routine(name.text.into(), name, RoutineKind::ObjectBlock { class }));
        let register =
            |method| self.register_method(method, name.text, class, declaration.is_none());
        let methods = source.methods.iter().map(register).collect();
        self.names.classes.push(Class { name, source, number, is_array, block, methods });
    }

    /// Arrays of `object`s get their numbers after all the single ones.
    pub(super) fn number_classes(&mut self) {
        let arrays = self.names.classes.iter_mut().filter(|class| class.is_array);
        arrays.zip(self.named_object_count + 1..).for_each(|(class, number)| class.number = number);
    }

    fn register_scene(&mut self, name: Name<'a>, end: u32) {
        let value = self.value_for(name);
        self.names.scenes.push(Scene { name: name.text, value });

        self.define(name, Meaning::Scene(self.names.scenes.len() as u32), 0, name.span);
        if let Some(definition) = self.index.definitions.get_mut(&name.span.start) {
            definition.scope = Span { end, ..name.span };
        }
    }

    /// The int for a scene or a notification follows from its name, since a save may hold it in any int.
    fn value_for(&mut self, name: Name) -> i32 {
        let value = keys::number_for(name.text, |value| self.taken_values.contains(&value));
        self.taken_values.insert(value);
        value
    }
}
