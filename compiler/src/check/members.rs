//! Members. Their names are program-wide, and each is a column just as an attribute is.

use gpl_abi::attribute::{Attribute, Shape};
use gpl_abi::keys::Key;
use gpl_abi::memory::TableId;
use rustc_hash::FxHashMap;

use super::Checker;
use super::index::{Referent, Role, Usage};
use super::names::{library_hint, two_spellings};
use super::types::{Ty, Typed};
use crate::diagnostics::{Diagnostic, did_you_mean};
use crate::ir::{Expression, Operation, Place, Statement};
use crate::syntax::ast::{self, Declaration, Form, Item, Kind, Name, StatementKind};

/// By their names in small letters.
pub type Members<'a> = FxHashMap<String, Vec<Member<'a>>>;

pub struct Member<'a> {
    /// Where it was first declared.
    name: Name<'a>,
    ty: Ty,
    column: TableId,
    owners: Owners,
}

/// Who has declared a member or a method.
#[derive(Clone, Copy, Default)]
pub struct Owners {
    pub library: bool,
    pub program: bool,
}

impl Owners {
    pub fn add(&mut self, is_library: bool) {
        *if is_library { &mut self.library } else { &mut self.program } = true;
    }

    /// The library sees only its own, and keeps its `_names` to itself.
    pub fn show(self, name: &str, to_library: bool) -> bool {
        if to_library { self.library } else { self.program || !name.starts_with('_') }
    }

    /// Whether a new declaration of this name is one more of the same member or method.
    pub fn share(self, name: &str, with_library: bool) -> bool {
        !name.starts_with('_') || self.show(name, with_library)
    }
}

/// A member, or an attribute of `object`s.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub name: &'a str,
    pub ty: Ty,
    pub column: TableId,
    pub is_from_library: bool,
    /// `None` for an attribute.
    declared: Option<Name<'a>>,
}

impl Field<'_> {
    pub fn of(self, object: Expression) -> Expression {
        Expression::new(self.ty.storage(), Operation::Load(Place::Element(self.column)), [object])
    }
}

impl<'a> Checker<'a> {
    /// This comes before any other table is made, as the members' columns follow the attributes'.
    pub(super) fn register_members(&mut self, item: &'a Item<'a>) {
        if let Item::Member(declaration) = item {
            self.register_member(declaration);
            if let Form::Value(value) = &declaration.form {
                let error =
                    Diagnostic::error(value.span, "there is no object here to give this value to");
                self.complain(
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
        let (name, ty, is_library) =
            (declaration.name, Ty::from(declaration.element), self.is_in_library());
        if declaration.is_const || !matches!(declaration.form, Form::Bare | Form::Value(_)) {
            let error = Diagnostic::error(
                declaration.span,
                "a member is one variable: neither an array nor a constant",
            );
            self.complain(error);
        }
        if let Some(attribute) = self.attribute(Kind::OBJECT, name.text) {
            let own = Ty::of_attribute(attribute, Kind::OBJECT);
            if own != ty {
                let message = format!(
                    "every object has `{}` already, and it is {}",
                    name.text,
                    own.in_words()
                );
                self.complain(
                    Diagnostic::error(name.span, message).help("give this member another name"),
                );
            }
            return;
        }
        let spellings = self.members.entry(name.text.to_ascii_lowercase()).or_default();
        match spellings
            .iter_mut()
            .find(|known| known.name.text == name.text && known.owners.share(name.text, is_library))
        {
            Some(known) => {
                known.owners.add(is_library);
                let first = (known.name, known.ty);
                self.mention_again(name, first.0);
                if first.1 != ty {
                    let mut both = [(name, ty), first];
                    both.rotate_left(is_library.into());
                    self.complain(two_types(both));
                }
            }
            None => {
                let column =
                    self.program.add_table(format!(".{}", name.text), ty.storage(), Some(0));
                // Members belong to the whole program, but the library keeps its `_names` apart.
                let prefix = if is_library && name.text.starts_with('_') { "@" } else { "" };
                self.program
                    .manifest
                    .keys
                    .members
                    .push(Key { name: format!("{prefix}{}", name.text), file: String::new() });
                spellings.push(Member {
                    name,
                    ty,
                    column,
                    owners: Owners { library: is_library, program: !is_library },
                });
                self.note_definition(name, Role::Member, Some(ty));
            }
        }
    }

    /// `member int fuel = 3;` as a statement.
    pub(super) fn initialise_member(&mut self, declaration: &'a Declaration<'a>) {
        let (name, Form::Value(value)) = (declaration.name, &declaration.form) else { return };
        let (value, Ok(field)) = (self.expression(value), self.field(name)) else { return };
        // A second type has been reported already.
        if field.ty == declaration.element.into() {
            let object = self.this_itself(name.span);
            let object = self.keep(object);
            self.write_field(field, &object, value);
        }
    }

    /// `object` is evaluated several times, so it must be a constant or a plain load.
    pub(super) fn write_field(&mut self, field: Field, object: &Expression, value: Typed) {
        let span = value.span;
        match (self.require(field.name, field.ty, value), Attribute::of_column(field.column)) {
            (Some(value), Some(attribute)) => {
                self.write_attribute(Kind::OBJECT, attribute, object, value, span)
            }
            (Some(value), None) => self.emit(Statement::store(field.of(object.clone()), value)),
            (None, _) => {}
        }
    }

    /// The one with just this name, or else all that have it in another letter case.
    pub(super) fn fields(&self, name: &str) -> Vec<Field<'a>> {
        let small = name.to_ascii_lowercase();
        let attribute = self.attribute(Kind::OBJECT, &small).map(|attribute| Field {
            name: attribute.info().name,
            ty: Ty::of_attribute(attribute, Kind::OBJECT),
            column: attribute.column(),
            declared: None,
            is_from_library: attribute.info().role == gpl_abi::attribute::Role::Sprite,
        });
        let members = self
            .members
            .get(&small)
            .into_iter()
            .flatten()
            .filter(|member| member.owners.show(name, self.is_in_library()));
        let members = members.map(|&Member { name, ty, column, owners }| Field {
            name: name.text,
            ty,
            column,
            is_from_library: !owners.program,
            declared: Some(name),
        });
        let mut fields: Vec<_> = attribute.into_iter().chain(members).collect();
        if fields.iter().any(|field| field.name == name) {
            fields.retain(|field| field.name == name);
        }
        fields
    }

    pub(super) fn field(&self, name: Name) -> Result<Field<'a>, Box<Diagnostic>> {
        match self.fields(name.text)[..] {
            [only] => {
                match (only.declared, Attribute::of_column(only.column)) {
                    (Some(declared), _) => self.mention(name, declared),
                    (_, attribute) => attribute
                        .into_iter()
                        .for_each(|own| self.note(name, Referent::Attribute(own), Usage::Use)),
                }
                Ok(only)
            }
            [one, other, ..] => Err(two_spellings(name, one.name, other.name)),
            [] => Err(Diagnostic::error(
                name.span,
                format!("no object has a member called `{}`", name.text),
            )
            .maybe_help(self.hint(|| self.member_hint(name.text)))
            .into()),
        }
    }

    pub(super) fn field_names(&self) -> impl Iterator<Item = &'a str> {
        let members = self
            .members
            .values()
            .flatten()
            .filter(|member| member.owners.show(member.name.text, false));
        let attributes = Shape::Object.attributes().map(|attribute| attribute.info().name);
        members
            .map(|member| member.name.text)
            .chain(attributes.filter(|name| self.attribute(Kind::OBJECT, name).is_some()))
    }

    fn member_hint(&self, name: &str) -> Option<String> {
        let declares = |text: String| {
            text.lines().any(|line| {
                line.trim_start().starts_with("member ")
                    && line.split([' ', ';']).any(|word| word == name)
            })
        };
        let is_method = self.method_names().any(|method| method == name);
        (is_method.then(|| format!("it is a method; call it with `{name}(...)`")))
            .or_else(|| self.lack_hint(Kind::OBJECT, name))
            .or_else(|| did_you_mean(name, self.field_names()))
            .or_else(|| library_hint(declares).filter(|_| !name.starts_with('_')))
            .or(Some(format!("declare it in an object's block, as in `member int {name};`")))
    }
}

fn two_types([(name, ty), (other, other_ty)]: [(Name, Ty); 2]) -> Diagnostic {
    let message = format!(
        "the member `{}` is {} here, but {} elsewhere",
        name.text,
        ty.in_words(),
        other_ty.in_words()
    );
    Diagnostic::error(name.span, message)
        .related(other.span, "declared here")
        .help("a member has one type in all objects, so that any of them can change class")
}
