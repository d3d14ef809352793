//! `for (item in collection)`.

use super::Checker;
use super::assignments::Access;
use super::tree::{Each, Expression, StatementKind};
use super::types::Type;
use crate::diagnostics::Diagnostic;
use crate::resolve::definitions::DefinitionId;
use crate::resolve::element::Element;
use crate::syntax::ast::{self, Binder};

impl Checker<'_> {
    pub(super) fn each(&mut self, source: &ast::Each) -> StatementKind {
        let collection = self.argument(&source.collection);
        self.note_visited(&collection);
        let (element, value_type) = self.elements_of(&collection);
        let is_list = matches!(collection.ty, Type::Array(form) if !form.holds_objects);
        let (item, item_type) = self.loop_variable(&source.item, element, &collection, is_list);
        let value = source.value.as_ref().map(|binder| {
            if value_type.is_none() {
                let error = Diagnostic::error(
                    binder.name.span,
                    "only a loop over a dictionary has two variables",
                );
                self.report.error(error.follow_on_if(element == Type::Invalid));
            }
            self.loop_variable(binder, value_type.unwrap_or(Type::Invalid), &collection, true)
        });
        let value_type = value.map_or(Type::Void, |(_, ty)| ty);
        let body = self.loop_body(&source.body, source.item.name.span);
        StatementKind::Each(Box::new(Each {
            item,
            item_type,
            value: value.map(|(id, _)| id),
            value_type,
            collection,
            body,
        }))
    }

    /// The type of each element or key, and for a dictionary that of each value.
    fn elements_of(&mut self, collection: &Expression) -> (Type, Option<Type>) {
        match collection.ty {
            Type::Array(form) => (form.element.into(), None),
            Type::Data(dictionary @ Element::Dictionary(entry)) => {
                self.use_dictionary(dictionary, collection.span);
                (entry[0].into(), Some(entry[1].into()))
            }
            same @ (Type::STRING | Type::OBJECT) => (same, None),
            other => {
                let message =
                    "`in` takes an array, a list, a dictionary, an enum, a string or a class";
                let error = Diagnostic::error(collection.span, message)
                    .label(format!("this is {}", other.in_words()));
                self.report.error(error.follow_on_if(other == Type::Invalid));
                (Type::Invalid, None)
            }
        }
    }

    /// `is_in_place` says whether the variable could be another name for what it goes through.
    fn loop_variable(
        &mut self,
        binder: &Binder,
        element: Type,
        collection: &Expression,
        is_in_place: bool,
    ) -> (DefinitionId, Type) {
        let ty =
            binder.ty.as_ref().map_or(element, |ty| self.concrete(self.names.types.of(ty)).into());
        self.require(
            binder.name.text,
            ty,
            &Expression { ty: element, ..Expression::invalid(collection.span) },
        );
        if binder.is_ref
            && (!is_in_place || ty != element || self.note_change(collection) != Access::Writable)
        {
            let error = Diagnostic::error(
                binder.name.span,
                format!("`{}` cannot be a `ref`", binder.name.text),
            );
            let help = "that is for the elements of a list and the values of a dictionary, if those can be changed";
            self.report.error(error.help(help).follow_on_if(element == Type::Invalid));
        }
        let id = self.names.declared_by(binder.name);
        self.settle_type(id, ty);
        (id, ty)
    }

    /// Gives a variable the type that follows from where it is declared.
    pub(super) fn settle_type(&mut self, id: DefinitionId, ty: Type) {
        self.item_types.insert(id, ty);
        if let Some(definition) =
            self.index.definitions.get_mut(&self.names.definition(id).name.span.start)
        {
            definition.element = ty.element();
        }
    }
}
