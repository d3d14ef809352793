//! What can follow an object and a dot: the attributes of its shape, and the program's members.
//!
//! Members' names are program-wide, and each is a column just as an attribute is.

use gpl_abi::attribute::{Attribute, Role as AttributeRole};
use gpl_abi::memory::TableId;
use rustc_hash::FxHashMap;

use super::element::Element;
use super::errors::{Outcome, two_spellings};
use super::index::{Index, Referent, Role, Usage};
use super::report::Report;
use super::{Names, Resolver, Viewpoint};
use crate::diagnostics::Diagnostic;
use crate::syntax::ast::{self, Declaration, Form, Item, Kind, Name, StatementKind};
use gpl_abi::attribute::Shape;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field {
    Attribute(Attribute),
    /// A position among the members.
    Member(usize),
    /// The `vec2` that `x` and `y` are the floor of.
    Position,
}

impl Field {
    pub const POSITION: &str = "position";

    /// Whether it gives way to a program's own member or global of the same name.
    pub fn yields(self) -> bool {
        match self {
            Field::Attribute(attribute) => Attribute::YIELDING.contains(&attribute),
            Field::Member(_) => false,
            Field::Position => true,
        }
    }
}

#[derive(Default)]
pub struct Members<'a> {
    pub all: Vec<Member<'a>>,
    /// Positions in that list, by name in small letters.
    by_name: FxHashMap<String, Vec<usize>>,
    pub column_count: usize,
}

pub struct Member<'a> {
    /// Where it was first declared.
    pub name: Name<'a>,
    pub element: Element,
    /// That of its first leaf.
    pub column: TableId,
    pub owners: Owners,
}

/// Who has declared a member or a method.
#[derive(Clone, Copy, Default)]
pub struct Owners {
    pub library: bool,
    pub program: bool,
}

impl Owners {
    pub(super) fn add(&mut self, is_library: bool) {
        *if is_library { &mut self.library } else { &mut self.program } = true;
    }

    /// The library sees only its own, and keeps its `_names` to itself.
    pub(super) fn show(self, name: &str, to_library: bool) -> bool {
        if to_library { self.library } else { self.program || !name.starts_with('_') }
    }

    /// Whether a new declaration of this name is one more of the same member or method.
    pub(super) fn share(self, name: &str, with_library: bool) -> bool {
        !name.starts_with('_') || self.show(name, with_library)
    }
}

impl<'a> Names<'a> {
    pub fn name_of(&self, field: Field) -> &'a str {
        match field {
            Field::Attribute(attribute) => attribute.info().name,
            Field::Member(position) => self.members.all[position].name.text,
            Field::Position => Field::POSITION,
        }
    }

    /// The column of a field's first leaf.
    pub fn column_of(&self, field: Field) -> TableId {
        match field {
            Field::Attribute(attribute) => attribute.column(),
            Field::Member(position) => self.members.all[position].column,
            Field::Position => Attribute::ExactX.column(),
        }
    }

    /// Notes in the index that a name stands for a field.
    pub fn mention_field(&self, index: &mut Index, name: Name, field: Field) {
        let sources = &self.project.sources;
        match field {
            Field::Attribute(attribute) => {
                index.note(sources, name, Referent::Attribute(attribute), Usage::Use)
            }
            Field::Member(position) => {
                index.mention(sources, name, self.members.all[position].name)
            }
            Field::Position => {}
        }
    }

    /// Whether only the library has declared it, so that a program's own object hides it.
    pub(super) fn is_librarys_field(&self, field: Field) -> bool {
        match field {
            Field::Attribute(attribute) => {
                attribute.info().role == AttributeRole::Sprite || field.yields()
            }
            Field::Member(position) => !self.members.all[position].owners.program,
            Field::Position => true,
        }
    }
}

impl<'a> Viewpoint<'_, 'a> {
    pub fn attribute(self, kind: Kind, name: &str) -> Option<Attribute> {
        if name.starts_with('_') {
            let mut all = Attribute::ALL.iter().copied();
            return all
                .find(|attribute| attribute.info().name == name)
                .filter(|_| self.is_in_library());
        }
        let is_hidden = |attribute: Attribute| {
            kind == Kind::OBJECT
                && Field::Attribute(attribute).yields()
                && self.names.members.by_name.contains_key(name)
        };
        attribute_of(kind, name).filter(|attribute| {
            self.names.project.lacks_module_for(*attribute).is_none() && !is_hidden(*attribute)
        })
    }

    /// The field of `object`s with just this name, or else all that have it in another letter case.
    pub fn fields(self, name: &str) -> Vec<Field> {
        let small = name.to_ascii_lowercase();
        let members = &self.names.members;
        let positions = members.by_name.get(&small).into_iter().flatten().copied();
        let visible = positions
            .filter(|position| members.all[*position].owners.show(name, self.is_in_library()));
        let attribute = self.attribute(Kind::OBJECT, &small).map(Field::Attribute);
        let mut fields: Vec<_> = attribute.into_iter().chain(visible.map(Field::Member)).collect();
        // A program's own member of this name hides it.
        if fields.is_empty()
            && name == Field::POSITION
            && self.names.project.imports_library("graphics")
        {
            fields.push(Field::Position);
        }
        if fields.iter().any(|field| self.names.name_of(*field) == name) {
            fields.retain(|field| self.names.name_of(*field) == name);
        }
        fields
    }

    /// What a name means for a shape that is not known to be an `object`, if it is none of its attributes.
    /// The library's members are for its own objects.
    pub fn field_of_shape(self, kind: Kind, name: &str) -> Option<Field> {
        let may_be_attribute = kind == Kind::Any
            && Shape::ALL
                .into_iter()
                .any(|shape| self.attribute(Kind::Shape(shape), name).is_some());
        match self.fields(name)[..] {
            [Field::Position] => Some(Field::Position),
            [member @ Field::Member(_)]
                if !may_be_attribute && !self.names.is_librarys_field(member) =>
            {
                Some(member)
            }
            _ => None,
        }
    }

    /// Whether `object`s have a field that is spelled just so.
    pub(super) fn has_exact_field(self, name: &str) -> bool {
        self.fields(name).iter().any(|field| self.names.name_of(*field) == name)
    }

    /// What a name means after an `object` and a dot.
    pub fn field(self, name: Name, report: &Report) -> Outcome<Field> {
        match self.fields(name.text)[..] {
            [only] => Ok(only),
            [one, other, ..] => {
                Err(two_spellings(name, self.names.name_of(one), self.names.name_of(other)))
            }
            [] => {
                let error = Diagnostic::error(
                    name.span,
                    format!("no object has a member called `{}`", name.text),
                );
                Err(error.maybe_help(report.hint(|| self.member_hint(name.text))).into())
            }
        }
    }

    pub(super) fn field_names(self) -> impl Iterator<Item = &'a str> {
        let members = self
            .names
            .members
            .all
            .iter()
            .filter(|member| member.owners.show(member.name.text, false));
        let attributes = Shape::Object.attributes().map(|attribute| attribute.info().name);
        members
            .map(|member| member.name.text)
            .chain(attributes.filter(move |name| self.attribute(Kind::OBJECT, name).is_some()))
    }
}

/// The attribute with a name, whether or not its module has been imported. An object of any shape has
/// those that all shapes have.
pub(super) fn attribute_of(kind: Kind, name: &str) -> Option<Attribute> {
    match kind {
        Kind::Shape(shape) => shape.attribute(name),
        Kind::Any => {
            let is_common = |attribute: &Attribute| {
                Shape::ALL.into_iter().all(|shape| attribute.belongs_to(shape))
            };
            Shape::Rectangle.attribute(name).filter(is_common)
        }
    }
}

impl<'a> Resolver<'a> {
    pub(super) fn register_members(&mut self, item: &'a Item<'a>) {
        if let Item::Member(declaration) = item {
            self.register_member(declaration);
            if let Some(value) = declaration.value() {
                let error =
                    Diagnostic::error(value.span, "there is no object here to give this value to");
                self.report.error(
                    error.help("for every object to start with it, put it in `object default { }`"),
                );
            }
        }
        item.bodies().into_iter().for_each(|body| self.register_members_in(body));
    }

    fn register_members_in(&mut self, body: &'a [ast::Statement<'a>]) {
        for statement in body {
            match &statement.kind {
                StatementKind::Member(declaration) => self.register_member(declaration),
                _ => statement.bodies().into_iter().for_each(|body| self.register_members_in(body)),
            }
        }
    }

    fn register_member(&mut self, declaration: &Declaration<'a>) {
        let &Declaration { name, span, .. } = declaration;
        self.type_of_variable(name, &declaration.ty);
        let mut element = self.names.types.of_whole(declaration);
        let has_size = matches!(&declaration.form, Form::Array { sizes, .. } if sizes.iter().any(Option::is_some));
        if declaration.is_const || has_size || matches!(declaration.form, Form::Attributes(_)) {
            let error = Diagnostic::error(
                span,
                "a member is a variable or a list: neither an array with a size nor a constant",
            );
            self.report.error(error);
        }
        if let Some(error) = self.names.types.objection_to(element, span) {
            self.report.error(error);
            element = Element::Invalid;
        }
        if let Some(attribute) = self.view().attribute(Kind::OBJECT, name.text)
            && !Field::Attribute(attribute).yields()
        {
            return self.compare_with_attribute(name, element, attribute);
        }
        let is_library = self.view().is_in_library();
        let Members { all, by_name, column_count } = &mut self.names.members;
        let spellings = by_name.entry(name.text.to_ascii_lowercase()).or_default();
        let is_same = |known: &usize| {
            all[*known].name.text == name.text && all[*known].owners.share(name.text, is_library)
        };
        let Some(known) = spellings.iter().copied().find(is_same) else {
            spellings.push(all.len());
            let column = TableId(TableId::FIRST_MEMBER.0 + *column_count as u32);
            *column_count += self.names.types.width(element);
            all.push(Member {
                name,
                element,
                column,
                owners: Owners { library: is_library, program: !is_library },
            });
            return self.add_to_index(name, Role::Member, Some(element));
        };
        let known = &mut all[known];
        known.owners.add(is_library);
        self.index.declare_again(&self.names.project.sources, name, known.name);
        if known.element != element {
            let mut both = [(name, element), (known.name, known.element)];
            // The program's own declaration is the one to blame.
            both.rotate_left(is_library.into());
            self.report.error(two_types(both));
        }
    }

    /// A member may repeat an attribute that every object has, but only with the same type.
    fn compare_with_attribute(&mut self, name: Name, element: Element, attribute: Attribute) {
        let own = match attribute {
            Attribute::AnimationBlock => None,
            Attribute::Class => Some(Element::Object(Kind::OBJECT)),
            _ => Some(Element::Scalar(attribute.info().ty)),
        };
        if own != Some(element) {
            let own = own.map_or("an animation block for an object".into(), Element::in_words);
            let message = format!("every object has `{}` already, and it is {own}", name.text);
            self.report
                .error(Diagnostic::error(name.span, message).help("give this member another name"));
        }
    }
}

fn two_types([(name, element), (other, other_element)]: [(Name, Element); 2]) -> Diagnostic {
    let message = format!(
        "the member `{}` is {} here, but {} elsewhere",
        name.text,
        element.in_words(),
        other_element.in_words()
    );
    Diagnostic::error(name.span, message)
        .related(other.span, "declared here")
        .help("a member has one type in all objects, so that any of them can change class")
}
