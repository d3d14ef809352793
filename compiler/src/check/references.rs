//! Resolves `name[index].member`, for reading or for writing.

use gpl_runtime::attribute::{Attribute, Shape};
use gpl_runtime::value::Type;

use super::scope::{Binding, Meaning};
use super::types::{Ty, Typed};
use super::{Checker, errors};
use crate::diagnostics::{Diagnostic, did_you_mean};
use crate::ir::{Expression, Operation, Place};
use crate::syntax::ast::{self, Name, Variable};

/// What a variable refers to. It is the load of a place, unless it is an object or a block itself.
pub struct Reference {
    pub value: Typed,
    /// If it is an attribute, the shape of its object.
    pub owner: Option<Shape>,
}

impl<'a> Checker<'a> {
    pub(super) fn reference(&mut self, variable: &'a Variable<'a>) -> Reference {
        let index = variable.index.as_ref().map(|index| self.expression(index));
        self.resolve(variable, index).unwrap_or_else(|error| {
            self.report(*error, variable.span);
            Reference { value: Typed::invalid(variable.span), owner: None }
        })
    }

    fn resolve(
        &mut self,
        variable: &Variable<'a>,
        index: Option<Typed>,
    ) -> Result<Reference, Box<Diagnostic>> {
        let Some(binding) = self.scope.find(variable.name.text).cloned() else {
            return Err(errors::undeclared(variable)
                .maybe_help(self.hint(|| self.name_hint(variable.name)))
                .into());
        };
        let index = self.checked_index(variable, &binding, index)?;
        let ir = element(&binding.meaning, index);
        let (ty, span) = (binding.meaning.ty(), variable.span);
        let Some(member) = variable.member else {
            return Ok(Reference { value: Typed { ty, ir, span }, owner: None });
        };
        let Ty::Object(shape) = ty else {
            return Err(errors::not_an_object(variable, &binding).into());
        };
        let attribute = self
            .attribute(shape, member)
            .ok_or_else(|| errors::unknown_member(variable, shape, member))?;
        let value = Typed {
            ty: Ty::of_attribute(attribute, shape),
            ir: Expression::attribute(attribute, ir),
            span,
        };
        Ok(Reference { value, owner: Some(shape) })
    }

    fn checked_index(
        &mut self,
        variable: &Variable,
        binding: &Binding,
        index: Option<Typed>,
    ) -> Result<Option<Expression>, Box<Diagnostic>> {
        match (index, binding.meaning.length()) {
            (None, None) => Ok(None),
            (Some(_), None) => Err(errors::not_an_array(variable, binding).into()),
            (None, Some(_)) => Err(errors::whole_array(variable, binding).into()),
            (Some(index), Some(_)) if !index.ty.fits(Type::Int) => {
                Err(errors::index_type(variable, &index).into())
            }
            (Some(index), Some(length)) => {
                let check = Operation::CheckIndex(self.site(variable.span, variable.name.text));
                Ok(Some(index.ir.combine(check, length.clone())))
            }
        }
    }

    /// Finds an attribute, and makes sure that it gets a column.
    pub(super) fn attribute(&mut self, shape: Shape, name: Name) -> Option<Attribute> {
        shape
            .attribute(name.text)
            .inspect(|attribute| _ = self.attributes_in_use.insert(*attribute))
    }

    /// Records that a block is given to an object, which obliges its forward to have a body.
    pub(super) fn note_use(&mut self, value: &Typed) {
        if let (Ty::Code(_), Some(block)) = (value.ty, value.ir.as_int())
            && let name = &self.program.blocks[block as usize].name
            && let Meaning::Animation(animation) = &mut self.scope.global_mut(name).meaning
        {
            animation.first_use.get_or_insert(value.span);
        }
    }

    fn name_hint(&self, name: Name) -> Option<String> {
        let Name { text, span } = name;
        let declared_later = self.items.iter().find_map(|item| match item {
            ast::Item::Animation { header, .. } if header.name.text == text => Some(format!(
                "its body comes later; declare it first, with `forward animation {text}({});`",
                header.shape
            )),
            ast::Item::Declaration(declaration) if declaration.name.text == text => {
                Some(if declaration.span.start < span.start {
                    "a declaration cannot use its own name".into()
                } else {
                    format!(
                        "it is declared later, on line {}",
                        self.source.line(declaration.span.start)
                    )
                })
            }
            _ => None,
        });
        let as_attribute =
            self.scope.parameter.as_ref().and_then(|parameter| match parameter.meaning.ty() {
                Ty::Object(shape) => shape
                    .attribute(text)
                    .map(|_| format!("did you mean `{}.{text}`?", parameter.name.text)),
                _ => None,
            });
        declared_later
            .or(as_attribute)
            .or_else(|| did_you_mean(text, self.scope.names().chain(["true", "false"])))
    }
}

/// The value of a name, or of the element at an index that has been checked.
fn element(meaning: &Meaning, index: Option<Expression>) -> Expression {
    match (meaning, index) {
        (&Meaning::Scalars { table, ty, .. }, None) => {
            Expression::new(ty, Operation::Load(Place::Global(table)), [])
        }
        (&Meaning::Scalars { table, ty, .. }, Some(index)) => {
            Expression::new(ty, Operation::Load(Place::Element(table)), [index])
        }
        (Meaning::Objects(objects), None) => objects.first.clone(),
        (Meaning::Objects(objects), Some(index)) => {
            objects.first.clone().combine(Operation::Add, index)
        }
        (Meaning::Animation(animation), _) => Expression::int(animation.block.0 as i32),
    }
}
