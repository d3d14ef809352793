//! The type rules of the functions that are part of the language, most of which work on lists of any type.

use gpl_abi::attribute::Shape;

use super::Checker;
use super::assignments::Access;
use super::errors::{self, Outcome};
use super::tree::{Call, Expression};
use super::types::{Scalar, Type};
use crate::diagnostics::Diagnostic;
use crate::resolve::Intrinsic;
use crate::resolve::definitions::{ArrayForm, Growth};
use crate::resolve::element::Element;
use crate::syntax::ast::Kind;

impl Checker<'_> {
    /// Returns the type of the result.
    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, call: &Call) -> Outcome<Type> {
        let (first, rest) =
            call.arguments.split_first().expect("every intrinsic takes an argument");
        if let Some(array) =
            rest.iter().find(|argument| is_array(argument.ty) && argument.ty.element().is_none())
        {
            return Err(misuse(call, "a value", array));
        }
        match (intrinsic, first.ty) {
            (Intrinsic::Hash | Intrinsic::IsSameKey, _) => return Ok(Type::INT),
            (
                Intrinsic::Length | Intrinsic::Contains | Intrinsic::Remove | Intrinsic::Clear,
                Type::Data(dictionary @ Element::Dictionary(_)),
            ) => {
                return self.dictionary_operation(intrinsic, dictionary, call);
            }
            (Intrinsic::Contains, ty) => {
                let module = if is_array(ty) { "lists" } else { "text" };
                let help = format!(
                    "for {}, it is in the standard library; add `import {module};`",
                    ty.in_words()
                );
                return Err(misuse(call, "a dictionary", first).help(help).into());
            }
            (Intrinsic::Destroy, _) if self.is_pattern(first) => {
                let error = Diagnostic::error(
                    first.span,
                    "a `class` is only a pattern, so it cannot be destroyed",
                );
                return Err(error.help("destroy the objects that were spawned from it").into());
            }
            (Intrinsic::Length, Type::Array(_) | Type::Row(_) | Type::STRING) => {
                return Ok(Type::INT);
            }
            (Intrinsic::Length, _) => {
                return Err(misuse(call, "an array, a list, a dictionary or a string", first));
            }
            (Intrinsic::Destroy, Type::Object(kind)) => self.note_destroyed(kind),
            (Intrinsic::Destroy, _) => return Err(misuse(call, "an object", first)),
            (Intrinsic::Assert, ty) if is_array(ty) => {
                return Err(misuse(call, "a condition", first));
            }
            (Intrinsic::Assert, _) => self.assertion(first, rest.first(), call),
            (_, Type::Array(form))
                if intrinsic == Intrinsic::IndexOf
                    || form.growth != Growth::Fixed && !form.is_const =>
            {
                if intrinsic != Intrinsic::IndexOf {
                    self.require_changeable(first)?;
                }
                return Ok(self.list_operation(intrinsic, first, form, rest));
            }
            _ => {
                return Err(misuse(call, "a list", first)
                    .help("a list is declared with empty brackets, as in `int scores[];`")
                    .into());
            }
        }
        Ok(Type::Void)
    }

    fn require_changeable(&mut self, collection: &Expression) -> Outcome<()> {
        let access = self.note_change(collection);
        let is_copy = || {
            Diagnostic::error(
                collection.span,
                "this is in no variable, so a change to it would be lost",
            )
        };
        let error = self
            .refusal_to_change(collection, access)
            .or_else(|| (access == Access::Itself).then(is_copy));
        error.map_or(Ok(()), |error| Err(error.into()))
    }

    fn dictionary_operation(
        &mut self,
        intrinsic: Intrinsic,
        dictionary: Element,
        call: &Call,
    ) -> Outcome<Type> {
        self.use_dictionary(dictionary, call.span);
        call.arguments[1..].iter().for_each(|key| self.require_key(dictionary, key));
        match intrinsic {
            Intrinsic::Length | Intrinsic::Contains => Ok(Type::INT),
            _ => self.require_changeable(&call.arguments[0]).map(|()| Type::Void),
        }
    }

    fn note_destroyed(&mut self, kind: Kind) {
        match kind {
            _ if self.view().is_in_library() => {}
            Kind::Shape(shape) => _ = self.destroyed.insert(shape),
            Kind::Any => self.destroyed.extend(Shape::ALL),
        }
    }

    fn assertion(&mut self, condition: &Expression, words: Option<&Expression>, call: &Call) {
        if !condition.ty.fits(Scalar::Int) {
            self.report.error_in(call.span, errors::wrong_condition("assert", condition));
        }
        words.into_iter().for_each(|words| _ = self.require("assert", Type::STRING, words));
    }

    fn list_operation(
        &mut self,
        intrinsic: Intrinsic,
        list: &Expression,
        form: ArrayForm,
        arguments: &[Expression],
    ) -> Type {
        let name = self.names.written_name(list.span);
        let element = Type::from(form.element);
        arguments
            .last()
            .into_iter()
            .for_each(|value| self.require_class(self.declared_name(list), value));
        match (intrinsic, arguments) {
            // An int is an index. Anything else is an element.
            (Intrinsic::Remove, [which])
                if which.ty.fits(Scalar::Int) && !(which.ty.is_enum() && element.is_enum()) => {}
            (_, [value]) => _ = self.require(name, element, value),
            (_, [index, value]) => {
                self.require("index", Type::INT, index);
                self.require(name, element, value);
            }
            _ => {}
        }
        match intrinsic {
            Intrinsic::IndexOf => Type::INT,
            Intrinsic::Pop => element,
            _ => Type::Void,
        }
    }
}

fn is_array(ty: Type) -> bool {
    matches!(ty, Type::Array(_) | Type::Row(_))
}

fn misuse(call: &Call, wanted: &str, found: &Expression) -> Box<Diagnostic> {
    let fixed = match found.ty {
        Type::Array(form) | Type::Row(form) if form.is_const => ", which is constant",
        Type::Array(form) | Type::Row(form) if form.growth == Growth::Fixed => {
            ", whose size is fixed"
        }
        _ => "",
    };
    let error = Diagnostic::error(found.span, format!("`{}` takes {wanted} here", call.name));
    error
        .label(format!("this is {}{fixed}", found.ty.in_words()))
        .follow_on_if(found.ty == Type::Invalid)
        .into()
}
