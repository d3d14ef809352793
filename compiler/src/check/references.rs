//! Resolves `name[index].member`, for reading or for writing.

use gpl_runtime::value::Type;

use super::scope::{Access, Array, Binding, Meaning, Storage};
use super::types::{Argument, Ty, Typed};
use super::{Checker, errors};
use crate::diagnostics::Diagnostic;
use crate::ir::{Expression, Operation};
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
        self.resolve(variable, allows_array && variable.members.is_empty()).unwrap_or_else(
            |error| {
                self.report(*error, variable.span);
                Resolved::Value(Reference {
                    value: Typed::invalid(variable.span),
                    access: Access::Writable,
                    owner: None,
                })
            },
        )
    }

    fn resolve(&mut self, variable: &'a Variable<'a>, allows_array: bool) -> Outcome<Resolved> {
        let indexes = self.values(&variable.indexes);
        let binding = match &variable.call {
            Some(call) => {
                let Typed { ty, ir, .. } = self.call_for_value(call);
                let meaning = Meaning::Value { ty, ir, access: Access::Itself };
                Binding { name: call.name, meaning, symbol: None, ready_after: 0 }
            }
            None => self.look_up(variable)?,
        };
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
            Meaning::Array(_) => unreachable!("an array has a dimension"),
        };
        let value = Typed { ty: binding.meaning.ty(), ir, span: variable.span };
        let mut reference = Reference { value, access, owner: None };
        for member in &variable.members {
            reference = self.member(variable, &binding, reference.value, *member)?;
        }
        Ok(Resolved::Value(reference))
    }

    fn element(
        &mut self,
        variable: &Variable,
        array: &Array,
        indexes: Vec<Typed>,
    ) -> Outcome<(Expression, Access)> {
        let mut position: Option<Expression> = None;
        for (index, length) in indexes.into_iter().zip(&array.dimensions) {
            if !index.ty.fits(Type::Int) {
                return Err(errors::index_type(variable, &index).into());
            }
            let check = Operation::CheckIndex(self.site(variable.span, variable.name.text));
            let index = index.ir.combine(check, length.clone());
            position = Some(match position {
                Some(row) => {
                    row.combine(Operation::Multiply, length.clone()).combine(Operation::Add, index)
                }
                None => index,
            });
        }
        let access = match array.storage {
            Storage::Objects(_) => Access::Itself,
            _ if array.is_const => Access::Constant,
            _ => Access::Writable,
        };
        Ok((array.at(position.expect("an array has a dimension")), access))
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
        let Some(attribute) = self.attribute(kind, member.text) else {
            let hint = self.hint(|| self.attribute_hint(kind, member.text));
            return Err(errors::unknown_member(variable, kind, member).maybe_help(hint).into());
        };
        let ir = Expression::attribute(attribute, self.object_itself(object));
        let value = Typed { ty: Ty::of_attribute(attribute, kind), ir, span: variable.span };
        Ok(Reference { value, access: Access::Writable, owner: Some(kind) })
    }

    /// The int that an object is. A reference is checked on the way.
    pub(super) fn object_itself(&mut self, object: Typed) -> Expression {
        if object.ir.ty != Type::Reference {
            return object.ir;
        }
        let written = self.sources.slice(object.span);
        let name = written
            .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            .next()
            .unwrap_or_default();
        Expression::new(
            Type::Int,
            Operation::Dereference(self.site(object.span, name)),
            [object.ir],
        )
    }

    pub(super) fn reference_to(&mut self, object: Typed) -> Expression {
        match object.ir.ty {
            Type::Reference => object.ir,
            _ => Expression::new(Type::Reference, Operation::Refer, [object.ir]),
        }
    }

    /// Records that a block is given to an object, which obliges its forward to have a body.
    pub(super) fn note_use(&mut self, value: &Typed) {
        if let (Ty::Code(_), Some(block)) = (value.ty, value.ir.as_int()) {
            self.start_up.first_uses.entry(block as u32).or_insert(value.span);
        }
    }
}
