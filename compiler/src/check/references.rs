//! Resolves `name[index].member`, for reading or for writing.

use gpl_abi::value::Type;

use super::index::{Referent, Usage};
use super::scope::{Access, Array, Binding, Meaning, Storage};
use super::types::{Argument, Ty, Typed};
use super::{Checker, errors};
use crate::diagnostics::Diagnostic;
use crate::ir::{Expression, Operation};
use crate::source::Span;
use crate::syntax::ast::{Kind, Name, Variable};

/// What a variable refers to.
pub struct Reference {
    pub value: Typed,
    pub access: Access,
    /// If it is an attribute, the kind of its object.
    pub owner: Option<Kind>,
}

enum Resolved {
    Value(Reference),
    Array(Array),
}

type Outcome<T> = Result<T, Box<Diagnostic>>;

impl<'a> Checker<'a> {
    pub(super) fn reference(&mut self, variable: &'a Variable<'a>) -> Reference {
        match self.resolve_or_report(variable, false) {
            Resolved::Value(reference) => reference,
            Resolved::Array(_) => unreachable!("an array was not allowed"),
        }
    }

    pub(super) fn value_or_array(&mut self, variable: &'a Variable<'a>) -> Argument {
        match self.resolve_or_report(variable, true) {
            Resolved::Value(reference) => Argument::Value(reference.value),
            Resolved::Array(array) => Argument::Array(array, variable.span),
        }
    }

    fn resolve_or_report(&mut self, variable: &'a Variable<'a>, allows_array: bool) -> Resolved {
        self.resolve(variable, allows_array).unwrap_or_else(|error| {
            self.report(*error, variable.span);
            Resolved::Value(Reference {
                value: Typed::invalid(variable.span),
                access: Access::Writable,
                owner: None,
            })
        })
    }

    fn resolve(&mut self, variable: &'a Variable<'a>, allows_array: bool) -> Outcome<Resolved> {
        let indexes = self.values(&variable.indexes);
        let (binding, members) = self.root(variable)?;
        let Some(binding) = binding else {
            return self.resolve_bare_member(variable).map(Resolved::Value);
        };
        let allows_array = allows_array && members.is_empty();
        let (ir, access) = match &binding.meaning {
            Meaning::Array(array) if indexes.len() < array.dimensions.len() => {
                let dimensions = array.dimensions[indexes.len()..].to_vec();
                let rest = Array { dimensions, is_row: !indexes.is_empty(), ..array.clone() };
                return allows_array
                    .then_some(Resolved::Array(rest))
                    .ok_or_else(|| errors::whole_array(variable, &binding).into());
            }
            Meaning::Array(array) if indexes.len() == array.dimensions.len() => {
                self.element(variable, array, indexes)?
            }
            _ if !indexes.is_empty() => return Err(errors::not_an_array(variable, &binding).into()),
            Meaning::Value { ir, access, .. } => (ir.clone(), *access),
            Meaning::Animation(animation) => {
                (Expression::int(animation.block.0 as i32), Access::Itself)
            }
            Meaning::Scene(number) => (self.scene_value(*number), Access::Constant),
            Meaning::Notification { number, .. } => (Expression::int(*number), Access::Constant),
            Meaning::Array(_) => unreachable!("an array has a dimension"),
        };
        let value = Typed { ty: binding.meaning.ty(), ir, span: variable.span };
        self.members_of(variable, &binding, Reference { value, access, owner: None }, members)
            .map(Resolved::Value)
    }

    /// What the variable starts with, or `None` for a bare member, and the members that follow that.
    fn root(
        &mut self,
        variable: &'a Variable<'a>,
    ) -> Outcome<(Option<Binding<'a>>, &'a [Name<'a>])> {
        let Variable { name, indexes, members, .. } = variable;
        let binding = match (&variable.call, variable.scene, members.split_first()) {
            (Some(call), ..) => {
                let Typed { ty, ir, .. } = self.call_for_value(call);
                Binding::new(call.name, Meaning::Value { ty, ir, access: Access::Itself })
            }
            (_, Some(scene), _) => {
                let number = self.require_scene(scene).map_err(|error| {
                    error.help("only an array takes an index, and a member is never one")
                })?;
                self.look_up_in(scene, number, *name)?
            }
            (_, _, Some((first, rest)))
                if indexes.is_empty()
                    && let Some(number) = self.scene_called(*name) =>
            {
                return Ok((Some(self.look_up_in(*name, number, *first)?), rest));
            }
            _ => {
                let binding = self.look_up(variable)?;
                return Ok((binding.map(|binding| self.running_object(binding)), members));
            }
        };
        Ok((Some(binding), members))
    }

    fn resolve_bare_member(&mut self, variable: &'a Variable<'a>) -> Outcome<Reference> {
        let (field, object) = (self.field(variable.name)?, self.this_itself(variable.name.span));
        let value = Typed { ty: field.ty, ir: field.of(object), span: variable.span };
        let root = Binding::new(
            variable.name,
            Meaning::Value { ty: field.ty, ir: value.ir.clone(), access: Access::Writable },
        );
        if !variable.indexes.is_empty() {
            return Err(errors::not_an_array(variable, &root).into());
        }
        self.members_of(
            variable,
            &root,
            Reference { value, access: Access::Writable, owner: Some(Kind::OBJECT) },
            &variable.members,
        )
    }

    fn members_of(
        &mut self,
        variable: &Variable,
        root: &Binding,
        first: Reference,
        members: &[Name],
    ) -> Outcome<Reference> {
        members.iter().try_fold(first, |mut reference, member| {
            // So that an error at run time names all that comes before the dot.
            reference.value.span.end = member.span.start;
            self.member(variable, root, reference.value, *member)
        })
    }

    fn element(
        &mut self,
        variable: &Variable,
        array: &Array,
        indexes: Vec<Typed>,
    ) -> Outcome<(Expression, Access)> {
        let mut checked = Vec::new();
        for (index, length) in indexes.into_iter().zip(&array.dimensions) {
            if !index.ty.fits(Type::Int) {
                return Err(errors::index_type(variable, &index).into());
            }
            self.warn_of_index(variable, &index.ir, length);
            checked.push((index.ir, self.site(variable.span, variable.name.text)));
        }
        let access = match array.storage {
            Storage::Objects(_) => Access::Itself,
            _ if array.is_const => Access::Constant,
            _ => Access::Writable,
        };
        Ok((array.at(array.position(checked)), access))
    }

    fn member(
        &mut self,
        variable: &Variable,
        root: &Binding,
        object: Typed,
        member: Name,
    ) -> Outcome<Reference> {
        let Ty::Object(kind) = object.ty else {
            return Err(errors::not_an_object(variable, root, object.ty, member).into());
        };
        if kind == Kind::OBJECT {
            let field = self.field(member)?;
            let value = Typed {
                ty: field.ty,
                ir: field.of(self.object_itself(object)),
                span: variable.span,
            };
            return Ok(Reference { value, access: Access::Writable, owner: Some(kind) });
        }
        let Some(attribute) = self.attribute(kind, member.text) else {
            let hint = self.hint(|| self.attribute_hint(kind, member.text));
            return Err(errors::unknown_member(variable, kind, member).maybe_help(hint).into());
        };
        self.note(member, Referent::Attribute(attribute), Usage::Use);
        let ir = Expression::attribute(attribute, self.object_itself(object));
        let value = Typed { ty: Ty::of_attribute(attribute, kind), ir, span: variable.span };
        Ok(Reference { value, access: Access::Writable, owner: Some(kind) })
    }

    /// The int that an object is. A reference is checked on the way.
    pub(super) fn object_itself(&mut self, object: Typed) -> Expression {
        if object.ir.ty != Type::Reference {
            return self.check_alive(object);
        }
        self.dereference(object.ir, object.span, self.written_name(object.span))
    }

    /// The names and dots that an expression starts with.
    pub(super) fn written_name(&self, span: Span) -> &'a str {
        let mut words = self
            .sources
            .slice(span)
            .split(|c: char| !c.is_ascii_alphanumeric() && !"_.".contains(c));
        words.next().unwrap_or_default().trim_end_matches('.')
    }

    /// `name` is what an error calls the reference.
    pub(super) fn dereference(
        &mut self,
        reference: Expression,
        span: Span,
        name: &str,
    ) -> Expression {
        Expression::new(Type::Int, Operation::Dereference(self.site(span, name)), [reference])
    }

    pub(super) fn reference_to(&mut self, object: Typed) -> Expression {
        match object.ir.ty {
            Type::Reference => object.ir,
            _ => object.ir.referred(),
        }
    }

    /// Records that a block is given to an object, which obliges its forward to have a body.
    pub(super) fn note_use(&mut self, value: &Typed) {
        if let (Ty::Code(_), Some(block)) = (value.ty, value.ir.as_int()) {
            self.start_up.first_uses.entry(block as u32).or_insert(value.span);
        }
    }
}
