//! The pass that enters the globals in order. Locals are declared in the same way.

use gpl_abi::attribute::Shape;
use gpl_abi::input::Event;

use super::Resolver;
use super::definitions::{
    ArrayForm, Definition, DefinitionId, Growth, Meaning, RoutineId, RoutineKind,
};
use super::element::Element;
use super::errors::{self, Outcome};
use super::index::{self, Role};
use crate::diagnostics::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{Declaration, Form, Header, Item, Kind, Name, TypeKind, TypeName};
use gpl_abi::keys::Keeping;

const MAX_DIMENSIONS: usize = 100;

impl<'a> Resolver<'a> {
    pub(super) fn declare(&mut self, item: &'a Item<'a>) {
        match item {
            Item::Declaration(declaration) => self.declaration(declaration, 0),
            Item::Object { declaration: Some(declaration), .. } => {
                if !self.declare_object(
                    declaration,
                    self.names.classes[self.classes_of_items[&(item as _)]].number,
                ) {
                    return;
                }
            }
            Item::Forward { name, kind, parameter, span } => {
                if !self.declare_forward(*name, *kind, *parameter, *span) {
                    return;
                }
            }
            Item::Struct { fields, .. } => {
                self.expressions(fields.iter().flat_map(Declaration::expressions))
            }
            Item::Handler { event, span, .. } => return self.declare_handler(item, *event, *span),
            Item::Animation { header, .. } => return self.declare_animation(item, header),
            _ => return,
        }
        self.names.declarations.push((self.home, item));
    }

    /// `class` is the number of the `object` item that it is, or 0.
    pub(super) fn declaration(&mut self, declaration: &'a Declaration<'a>, class: u32) {
        let &Declaration { is_const, name, span, .. } = declaration;
        let element = self.type_of_variable(name, &declaration.ty);
        let shape = match declaration.ty.kind {
            TypeKind::Object(Kind::Shape(shape))
                if self.locals.end().is_none() && declaration.keeping == Keeping::Saved =>
            {
                Some(shape)
            }
            _ => None,
        };
        // Attributes anywhere else are an error that leaves their values unchecked.
        if shape.is_some() || !matches!(declaration.form, Form::Attributes(_)) {
            self.expressions(declaration.expressions());
        }
        let meaning = match (&declaration.form, shape, element) {
            (Form::Array { sizes, .. }, ..) if sizes.len() > MAX_DIMENSIONS => {
                let message = format!("an array cannot have more than {MAX_DIMENSIONS} dimensions");
                self.report.error(Diagnostic::error(name.span, message));
                Meaning::Invalid
            }
            (Form::Array { .. }, ..) if ArrayForm::is_list(declaration) => {
                Meaning::Array(ArrayForm { is_const, ..ArrayForm::list(element) })
            }
            (Form::Array { sizes, value }, ..) => Meaning::Array(ArrayForm {
                element,
                dimensions: sizes.len(),
                growth: Growth::Fixed,
                is_const,
                holds_objects: shape.is_some() && value.is_none(),
            }),
            (Form::Bare | Form::Attributes(_), Some(shape), _) => Meaning::Object(shape),
            (.., Element::List(element)) => {
                Meaning::Array(ArrayForm { is_const, ..ArrayForm::list(*element) })
            }
            _ => Meaning::Variable { element, is_const },
        };
        self.define(name, meaning, class, span);
    }

    /// Resolves the type in a declaration, and notes the class that it names.
    pub(super) fn type_of_variable(&mut self, name: Name, written: &TypeName<'a>) -> Element {
        let element = self.resolve_type(written);
        self.names
            .classes_of_variables
            .extend(self.names.types.class_in(written).map(|class| (name.span.start, class)));
        element
    }

    /// Returns whether it is fit to be checked. One that is not an array has been registered already.
    fn declare_object(&mut self, declaration: &'a Declaration<'a>, class: u32) -> bool {
        match &declaration.form {
            Form::Array { sizes, .. } if matches!(sizes[..], [None]) => {
                self.report.error(Diagnostic::error(
                    declaration.span,
                    "an array of objects with a block needs a size",
                ));
                return false;
            }
            Form::Array { .. } => self.declaration(declaration, class),
            Form::Attributes(attributes) => {
                self.expressions(attributes.iter().map(|(_, value)| value))
            }
            _ => {}
        }
        true
    }

    fn declare_handler(&mut self, item: &'a Item<'a>, event: Event, span: Span) {
        let prefix =
            if matches!(event, Event::Initialization | Event::Termination) { "" } else { "on_" };
        let routine = self.add_routine(
            format!("{prefix}{event}"),
            Name { text: "", span },
            RoutineKind::Handler(event),
        );
        self.routines_of_items.insert(item, routine);
    }

    /// Returns whether it makes a placeholder. Forwards whose parameters have one name share the first's.
    fn declare_forward(
        &mut self,
        name: Name<'a>,
        kind: Kind,
        parameter: Option<Name<'a>>,
        span: Span,
    ) -> bool {
        let routine = self.add_animation(name);
        let id = self.define(name, Meaning::Animation { routine, kind }, 0, span);
        let (Kind::Shape(shape), Some(parameter)) = (kind, parameter) else { return false };
        if shape == Shape::Object || self.names.definition(id).is_duplicate {
            return false;
        }
        let known = self.names.namespaces.of(self.home).placeholders.get(parameter.text).copied();
        let placeholder = known.unwrap_or_else(|| {
            let placeholder = self.add_definition(parameter, Meaning::Placeholder(shape), 0, false);
            self.names
                .namespaces
                .of_mut(self.home)
                .placeholders
                .insert(parameter.text, placeholder);
            placeholder
        });
        let has_shape =
            self.names.definition(placeholder).meaning.element() == Some(Element::Object(kind));
        self.names.routines[routine.index()].kind =
            RoutineKind::Animation { placeholder: has_shape.then_some(placeholder) };
        known.is_none()
    }

    fn add_animation(&mut self, name: Name<'a>) -> RoutineId {
        self.add_routine(name.text.into(), name, RoutineKind::Animation { placeholder: None })
    }

    /// After an error the body is still checked, as that of a block that nothing can run.
    fn declare_animation(&mut self, item: &'a Item<'a>, header: &Header<'a>) {
        let routine = self.match_forward(header).unwrap_or_else(|error| {
            self.report.error_in(header.span, *error);
            self.add_animation(header.name)
        });
        self.routines_of_items.insert(item, routine);
    }

    /// A block that has no forward declares itself.
    fn match_forward(&mut self, header: &Header<'a>) -> Outcome<RoutineId> {
        let name = header.name;
        let id = self.clash(name.text).unwrap_or_else(|| {
            let routine = self.add_animation(name);
            self.define(name, Meaning::Animation { routine, kind: header.kind }, 0, header.span)
        });
        let &Definition { name: first, meaning, .. } = self.names.definition(id);
        let Meaning::Animation { routine, kind } = meaning else {
            return Err(errors::not_an_animation(name, first).into());
        };
        if let Some(first_body) = self.names.animation_bodies.get(&routine) {
            return Err(errors::second_body(name, *first_body).into());
        }
        self.names.animation_bodies.insert(routine, name.span);
        if kind != header.kind {
            return Err(errors::header_differs(header, kind, first).into());
        }
        self.index.declare_again(&self.names.project.sources, name, first);
        Ok(routine)
    }

    /// What a new declaration of this name here would clash with.
    fn clash(&self, name: &str) -> Option<DefinitionId> {
        match self.locals.end() {
            Some(_) => self.locals.find_here(name),
            None => self.names.namespaces.of(self.home).globals.get(name).copied(),
        }
    }

    /// Brings a name into scope, unless it is taken.
    pub(super) fn define(
        &mut self,
        name: Name<'a>,
        meaning: Meaning,
        class: u32,
        construct: Span,
    ) -> DefinitionId {
        if let Some(earlier) = self.clash(name.text) {
            self.report.error_after(
                construct,
                errors::redeclared(name, self.names.definition(earlier).name),
            );
            return self.add_definition(name, meaning, class, true);
        }
        let id = self.add_definition(name, meaning, class, false);
        if self.locals.end().is_some() {
            self.locals.add(name.text, id);
            return id;
        }
        self.warn_of_hiding(id);
        let is_program_wide = self.names.definition(id).is_program_wide();
        let namespace = self.names.namespaces.of_mut(self.home);
        namespace.globals.insert(name.text, id);
        if is_program_wide {
            namespace.spellings.entry(name.text.to_ascii_lowercase()).or_default().push(id);
        }
        id
    }

    fn add_definition(
        &mut self,
        name: Name<'a>,
        meaning: Meaning,
        class: u32,
        is_duplicate: bool,
    ) -> DefinitionId {
        let id = DefinitionId(self.names.definitions.len() as u32);
        let is_local = self.locals.end().is_some();
        self.names.definitions.push(Definition {
            name,
            meaning,
            home: self.home,
            is_local,
            class,
            is_duplicate,
        });
        self.names.declared.insert(name.span.start, id);
        if !is_duplicate {
            self.add_to_index(name, role_of(meaning), meaning.element());
        }
        id
    }

    pub(super) fn add_to_index(&mut self, name: Name, role: Role, element: Option<Element>) {
        let end = self.locals.end();
        let definition = index::Definition {
            name: name.span,
            role,
            element,
            is_local: end.is_some(),
            scope: Span { start: name.span.end, end: end.unwrap_or(name.span.end) },
            scene: self.home.scene,
        };
        self.index.define(&self.names.project.sources, name, definition);
    }
}

fn role_of(meaning: Meaning) -> Role {
    match meaning {
        Meaning::Object(_) | Meaning::Placeholder(_) | Meaning::Subject(_) => Role::Object,
        Meaning::Array(ArrayForm { holds_objects: true, .. }) => Role::Object,
        Meaning::Variable { is_const: true, .. }
        | Meaning::Array(ArrayForm { is_const: true, .. }) => Role::Constant,
        Meaning::Variable { .. } | Meaning::Array(_) | Meaning::Invalid => Role::Variable,
        Meaning::Alias(_) | Meaning::Argument(_) | Meaning::Item(_) | Meaning::Site => {
            Role::Parameter
        }
        Meaning::Animation { .. } => Role::Animation,
        Meaning::Scene(number) => Role::Scene(number),
        Meaning::Notification { .. } => Role::Notification,
    }
}
