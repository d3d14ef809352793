//! Structs and enums, and the type that each written one stands for.

use gpl_abi::value::Type;
use internment::Intern;
use rustc_hash::FxHashMap;

use super::definitions::Home;
use super::element::{Element, Named};
use super::errors::{self, Outcome};
use super::hints::import_hint;
use super::index::Role;
use super::{Names, Resolver};
use crate::diagnostics::Diagnostic;
use crate::library::Hook;
use crate::library::index::Sort;
use crate::source::Span;
use crate::syntax;
use crate::syntax::ast::{Declaration, Form, Item, Name, TypeKind, TypeName};

/// A value takes a register or a column for each number, string and reference in its type.
const MAX_WIDTH: usize = 1000;
const MAX_DEPTH: usize = 16;

#[derive(Default)]
pub struct Types<'a> {
    pub structs: Vec<Struct<'a>>,
    pub enums: Vec<Enum<'a>>,
    /// What each written type stands for, by the offset at which it starts.
    written: FxHashMap<u32, Element>,
    /// For those that are a class or a collection of one, the name in the declaration of that class.
    classes: FxHashMap<u32, Name<'a>>,
    /// They are checked when every struct's size is known.
    unmeasured: Vec<(Element, Span)>,
}

pub struct Struct<'a> {
    pub name: Name<'a>,
    pub home: Home,
    pub fields: Vec<(&'a Declaration<'a>, Element)>,
    size: Progress,
}

pub struct Enum<'a> {
    pub name: Name<'a>,
    pub values: &'a [Name<'a>],
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Unknown,
    Measuring,
    Known(Size),
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Size {
    /// The number of leaves.
    width: usize,
    depth: usize,
}

impl<'a> Types<'a> {
    pub fn of(&self, written: &TypeName) -> Element {
        self.written.get(&written.span.start).copied().unwrap_or(Element::Invalid)
    }

    /// The name in the declaration of the class that a type names, if it names one.
    pub fn class_in(&self, written: &TypeName) -> Option<Name<'a>> {
        self.classes.get(&written.span.start).copied()
    }

    /// The type of a field or a member, where each pair of brackets makes a list.
    pub fn of_whole(&self, declaration: &Declaration) -> Element {
        let brackets =
            if let Form::Array { sizes, .. } = &declaration.form { sizes.len() } else { 0 };
        (0..brackets.min(MAX_DEPTH + 1))
            .fold(self.of(&declaration.ty), |element, _| element.listed())
    }

    /// The names and the types of what can follow a dot. Only the library sees into a dictionary.
    pub fn fields(&self, element: Element) -> Vec<(&'a str, Element)> {
        match element {
            Element::Struct(named) => self.structs[named.position]
                .fields
                .iter()
                .map(|(field, element)| (field.name.text, *element))
                .collect(),
            Element::Dictionary(entry) => {
                let ints = Element::INT.listed();
                vec![
                    ("_keys", entry[0].listed()),
                    ("_values", entry[1].listed()),
                    ("_marks", ints),
                    ("_slots", ints),
                ]
            }
            _ => Vec::new(),
        }
    }

    /// Whether a value of this type can hold one of a type that passes the test, or is one itself.
    pub fn holds_any(&self, element: Element, test: &impl Fn(Element) -> bool) -> bool {
        test(element)
            || match element {
                Element::Struct(_) => {
                    self.fields(element).into_iter().any(|(_, field)| self.holds_any(field, test))
                }
                Element::Function(_) => false,
                _ => element.parts().into_iter().any(|part| self.holds_any(part, test)),
            }
    }

    /// Whether any of its leaves is a list.
    pub fn has_lists(&self, element: Element) -> bool {
        self.holds_any(element, &|part| {
            matches!(part, Element::List(_) | Element::Dictionary(_) | Element::Function(_))
        })
    }

    pub fn width(&self, element: Element) -> usize {
        self.size(element).width
    }

    fn size(&self, element: Element) -> Size {
        let inner: Vec<_> = element.parts().into_iter().map(|part| self.size(part)).collect();
        let depth = inner.iter().map(|size| size.depth + 1).max().unwrap_or(0);
        let width = inner.iter().map(|size| size.width).sum();
        match element {
            Element::Struct(named)
                if let Progress::Known(size) = self.structs[named.position].size =>
            {
                size
            }
            Element::List(_) => Size { width, depth },
            Element::Dictionary(_) => Size { width: width + 2, depth },
            Element::Function(_) => Size { width: 2, depth: 1 },
            _ => Size { width: 1, depth: 0 },
        }
    }

    /// What is wrong with a type, if anything is.
    pub fn objection_to(&self, element: Element, span: Span) -> Option<Diagnostic> {
        if written_size(element, 0).is_none_or(|count| count > MAX_WIDTH) {
            return Some(too_large(span));
        }
        let size = self.size(element);
        if size.depth > MAX_DEPTH || size.width > MAX_WIDTH {
            return Some(too_large(span));
        }
        let is_unfit = |part| {
            self.has_lists(part)
                || self.holds_any(part, &|part| part == Element::Scalar(Type::Double))
        };
        element.any(&|part| matches!(part, Element::Dictionary(entry) if is_unfit(entry[0]))).then(
            || {
                Diagnostic::error(
                    span,
                    format!("`{element}` has keys that a dictionary cannot have"),
                )
                .help("a key is an int, a string, an enum, a reference, or a struct of those")
            },
        )
    }
}

/// How many types it is written with, unless they nest too deeply or are far too many to count.
fn written_size(element: Element, depth: usize) -> Option<usize> {
    let add = |count: usize, part| {
        Some(count + written_size(part, depth + 1)?).filter(|count| *count <= MAX_WIDTH)
    };
    (depth <= MAX_DEPTH).then(|| element.parts().into_iter().try_fold(1, add))?
}

fn too_large(span: Span) -> Diagnostic {
    Diagnostic::error(span, "this type is too large").help(format!(
        "types nest at most {MAX_DEPTH} deep, and have at most {MAX_WIDTH} numbers, strings and references in their fields"
    ))
}

impl Names<'_> {
    /// `vec2`, if the program has the module that declares it.
    pub fn vector(&self) -> Option<Element> {
        let home = Home { module: self.project.library(Hook::Vector.module())?, scene: 0 };
        Some(self.namespaces.of(home).types.get(Hook::Vector.name())?.1)
    }
}

impl<'a> Resolver<'a> {
    pub(super) fn register_type(&mut self, item: &'a Item<'a>) {
        let named = |name: &Name, position| Named { name: Intern::from_ref(name.text), position };
        let types = &mut self.names.types;
        match item {
            Item::Struct { name, .. } => {
                let element = Element::Struct(named(name, types.structs.len()));
                types.structs.push(Struct {
                    name: *name,
                    home: self.home,
                    fields: Vec::new(),
                    size: Progress::Unknown,
                });
                self.structs_of_items.insert(item, types.structs.len() - 1);
                self.define_type(*name, element);
            }
            Item::Enum { name, values } => {
                let element = Element::Enum(named(name, types.enums.len()));
                types.enums.push(Enum { name: *name, values });
                self.define_type(*name, element);
                self.define_parts(
                    values.iter().map(|value| (*value, element)),
                    Role::EnumValue,
                    element,
                );
                let namespace = self.names.namespaces.of_mut(self.home);
                for (position, value) in values.iter().enumerate() {
                    namespace.enum_values.entry(value.text).or_default().push((element, position));
                }
            }
            Item::Object { declaration: Some(object), .. } => {
                let types = &mut self.names.namespaces.of_mut(self.home).types;
                types.entry(object.name.text).or_insert((object.name, Element::OBJECT));
            }
            Item::Scene { .. } => self.names.namespaces.add_scene(),
            _ => {}
        }
    }

    fn define_type(&mut self, name: Name<'a>, element: Element) {
        match self.names.namespaces.of_mut(self.home).types.insert(name.text, (name, element)) {
            Some((earlier, _)) => self.report.error(errors::redeclared(name, earlier)),
            None => self.add_to_index(name, Role::Type, Some(element)),
        }
    }

    fn define_parts(
        &mut self,
        parts: impl Iterator<Item = (Name<'a>, Element)>,
        role: fn(Element) -> Role,
        owner: Element,
    ) {
        let mut earlier = FxHashMap::default();
        for (name, element) in parts {
            match earlier.insert(name.text, name) {
                Some(earlier) => self.report.error(errors::redeclared(name, earlier)),
                None => self.add_to_index(name, role(owner), Some(element)),
            }
        }
    }

    pub(super) fn register_fields(&mut self, item: &'a Item<'a>) {
        let Item::Struct { name, fields } = item else { return };
        if fields.is_empty() {
            self.report
                .error(Diagnostic::error(name.span, format!("`{}` has no fields", name.text)));
        }
        let position = self.structs_of_items[&(item as _)];
        for field in fields {
            if field.is_const || matches!(field.form, Form::Attributes(_)) {
                self.report.error(Diagnostic::error(
                    field.span,
                    "a field is a plain variable, with an optional default",
                ));
            }
            self.resolve_type(&field.ty);
            let element = self.names.types.of_whole(field);
            self.names.types.structs[position].fields.push((field, element));
        }
        let parts = self.names.types.structs[position].fields.clone().into_iter();
        let owner = Element::Struct(Named { name: Intern::from_ref(name.text), position });
        self.define_parts(parts.map(|(field, element)| (field.name, element)), Role::Field, owner);
    }

    /// A field that makes its struct endless or too large is left with no type, so that no later phase
    /// has to allow for that.
    pub(super) fn measure_structs(&mut self) {
        (0..self.names.types.structs.len()).for_each(|position| self.measure(position, 0));
        self.are_structs_measured = true;
        for (element, span) in std::mem::take(&mut self.names.types.unmeasured) {
            self.names
                .types
                .objection_to(element, span)
                .into_iter()
                .for_each(|error| self.report.error(error));
        }
    }

    fn measure(&mut self, position: usize, depth: usize) {
        if self.names.types.structs[position].size != Progress::Unknown {
            return;
        }
        self.names.types.structs[position].size = Progress::Measuring;
        let mut total = Size::default();
        for (number, (field, element)) in
            self.names.types.structs[position].fields.clone().into_iter().enumerate()
        {
            let fitting = self.measure_within(element, field.span, depth).and_then(|()| {
                let size = self.names.types.size(element);
                let fits = total.width + size.width <= MAX_WIDTH && size.depth < MAX_DEPTH;
                if fits { Ok(size) } else { Err(too_large(field.span).into()) }
            });
            let size = fitting.unwrap_or_else(|error| {
                self.names.types.structs[position].fields[number].1 = Element::Invalid;
                self.names.types.unmeasured.retain(|(_, span)| *span != field.ty.span);
                self.report.error(*error);
                Size::default()
            });
            total =
                Size { width: total.width + size.width, depth: total.depth.max(size.depth + 1) };
        }
        self.names.types.structs[position].size = Progress::Known(total);
    }

    /// Measures the structs that a field holds.
    fn measure_within(&mut self, element: Element, span: Span, depth: usize) -> Outcome<()> {
        match element {
            Element::Struct(named)
                if self.names.types.structs[named.position].size == Progress::Measuring =>
            {
                let error =
                    Diagnostic::error(span, format!("this field makes `{element}` contain itself"));
                Err(error.help("a struct is a value; for a tree or a chain, hold an index into a list, or an object").into())
            }
            Element::Struct(_) if depth == MAX_DEPTH => Err(too_large(span).into()),
            Element::Struct(named) => {
                self.measure(named.position, depth + 1);
                Ok(())
            }
            Element::Function(_) => Ok(()),
            _ => element
                .parts()
                .into_iter()
                .try_for_each(|part| self.measure_within(part, span, depth)),
        }
    }

    /// Works out a written type, unless that has been done.
    pub(super) fn resolve_type(&mut self, written: &TypeName<'a>) -> Element {
        if let Some(known) = self.names.types.written.get(&written.span.start) {
            return *known;
        }
        let mut element = self.meaning_of_type(written, written.span.start);
        let is_written_large = written_size(element, 0).is_none();
        if !self.are_structs_measured && !is_written_large {
            self.names.types.unmeasured.push((element, written.span));
        } else if let Some(error) = self.names.types.objection_to(element, written.span) {
            self.report.error(error);
            element = Element::Invalid;
        }
        self.names.types.written.insert(written.span.start, element);
        element
    }

    /// `start` is where the whole type starts.
    fn meaning_of_type(&mut self, written: &TypeName<'a>, start: u32) -> Element {
        // A class counts only as what a list or a dictionary holds, and that is written first.
        match &written.kind {
            TypeKind::Scalar(ty) => Element::Scalar(*ty),
            TypeKind::Object(kind) => Element::Object(*kind),
            TypeKind::Named(name) => self.named_type(*name, start),
            TypeKind::List(element) => self.meaning_of_type(element, start).listed(),
            TypeKind::Dictionary(entry) => Element::dictionary(
                self.meaning_of_type(&entry[0], start),
                self.meaning_of_type(&entry[1], start),
            ),
            TypeKind::Function(result, parameters) => Element::function(
                parameters.iter().map(|parameter| self.meaning_of_type(parameter, start)).collect(),
                result.as_ref().map(|result| self.meaning_of_type(result, u32::MAX)),
            ),
        }
    }

    fn named_type(&mut self, name: Name<'a>, start: u32) -> Element {
        let parameter =
            self.type_parameters.iter().position(|own| own.text == name.text).map(|position| {
                (
                    self.type_parameters[position],
                    Element::Parameter(Named { name: Intern::from_ref(name.text), position }),
                )
            });
        match parameter.map_or_else(|| self.type_called(name), |found| Ok(Some(found))) {
            Ok(Some((declared, element))) => {
                self.index.mention(&self.names.project.sources, name, declared);
                if element == Element::OBJECT && name.span.start == start {
                    self.names.types.classes.insert(start, declared);
                }
                return element;
            }
            Ok(None) if !self.names.is_whole => {}
            Ok(None) => self.report.error(self.unknown_type(name)),
            Err(error) => self.report.error(*error),
        }
        Element::Invalid
    }

    /// The nearest struct, enum or class with a name, after the name in its declaration.
    pub(super) fn type_called(&self, name: Name) -> Outcome<Option<(Name<'a>, Element)>> {
        let mut circles = self.names.namespaces.circles(self.home, name.text).map(|circle| {
            circle
                .iter()
                .filter_map(|namespace| namespace.types.get(name.text).copied())
                .collect::<Vec<_>>()
        });
        match circles.find(|found| !found.is_empty()).unwrap_or_default()[..] {
            [(one, _), (other, _), ..] => Err(self.ambiguous(name, one, other).into()),
            ref found => Ok(found.first().copied()),
        }
    }

    fn unknown_type(&self, name: Name) -> Diagnostic {
        let namespaces = self.names.namespaces.circles(self.home, name.text).flatten();
        let types = namespaces.flat_map(|namespace| namespace.types.keys().copied());
        let hint = || {
            import_hint(name.text, Sort::Type)
                .or_else(|| syntax::errors::type_hint(name.text, types))
        };
        Diagnostic::error(name.span, format!("there is no type called `{}`", name.text))
            .maybe_help(self.report.hint(hint))
    }

    /// The nearest enums that have a value with this name, each with the position of that value.
    pub(super) fn enum_values_called(&self, name: &str) -> Vec<(Element, usize)> {
        let mut circles = self.names.namespaces.circles(self.home, name).map(|circle| {
            circle
                .iter()
                .filter_map(|namespace| namespace.enum_values.get(name))
                .flatten()
                .copied()
                .collect::<Vec<_>>()
        });
        circles.find(|found| !found.is_empty()).unwrap_or_default()
    }
}
