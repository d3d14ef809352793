//! The defaults of structs, and the values of any type that are known at build time.

use gpl_abi::data::{Datum, Field, Schema};

use super::tree::{Expression, ExpressionKind};
use super::types::{Scalar, Type};
use super::{Checker, Here, evaluator};
use crate::diagnostics::Diagnostic;
use crate::resolve::Names;
use crate::resolve::element::Element;
use crate::syntax::ast::{self, Form};

/// Each value of a struct gets its own copy of a field's elements.
const MAX_FIELD_ELEMENTS: usize = 1 << 16;

/// A type as the runtime sees it. `structs` gives the schema of a struct by its position.
pub fn schema_of(
    element: Element,
    names: &Names,
    structs: &mut impl FnMut(usize) -> Schema,
) -> Schema {
    match element {
        Element::Scalar(ty) => Schema::Scalar(ty),
        Element::Object(_) => Schema::Scalar(Scalar::Reference),
        Element::Enum(named) => {
            let values =
                names.types.enums[named.position].values.iter().map(|value| value.text.into());
            Schema::Enum(named.name.as_str().into(), values.collect())
        }
        Element::Struct(named) => structs(named.position),
        Element::List(element) => Schema::List(schema_of(*element, names, structs).into()),
        Element::Dictionary(entry) => {
            Schema::Dictionary(entry.map(|side| schema_of(side, names, structs)).into())
        }
        Element::Function(_) => Schema::Function(element.to_string().into()),
        Element::Parameter(_) | Element::Invalid => Schema::Scalar(Scalar::Int),
    }
}

impl Checker<'_> {
    pub(super) fn schema(&mut self, element: Element) -> Schema {
        schema_of(element, self.names, &mut |position| self.struct_schema(position))
    }

    /// A struct's defaults are checked where it is declared, or else where it is first used.
    pub(super) fn struct_schema(&mut self, position: usize) -> Schema {
        if let Some(known) = &self.structs[position] {
            return known.clone();
        }
        let declared = &self.names.types.structs[position];
        let plain = |(field, element): &(&ast::Declaration, Element)| {
            let schema = self.schema(*element);
            Field { name: field.name.text.into(), default: schema.default_value(), schema }
        };
        let mut fields: Vec<_> = declared.fields.iter().map(plain).collect();
        let with = |fields: &[Field]| Schema::Struct(declared.name.text.into(), fields.into());
        // A default that names its own struct is an error, and must not lead back here for ever.
        self.structs[position] = Some(with(&fields));
        let outer =
            std::mem::replace(&mut self.here, Here { home: declared.home, ..Here::default() });
        let blame = self.report.instance.take();
        for (field, (source, element)) in fields.iter_mut().zip(&declared.fields) {
            self.give_default(field, source, *element);
        }
        (self.here, self.report.instance) = (outer, blame);
        self.structs[position].insert(with(&fields)).clone()
    }

    fn give_default(&mut self, field: &mut Field, source: &ast::Declaration, element: Element) {
        if let Some(value) = source.value().map(|value| self.expecting(value, element.into()))
            && self.require(source.name.text, element.into(), &value)
        {
            match self.datum_of(&value, element) {
                Some(default) => field.default = default,
                None => self.report.error(
                    Diagnostic::error(value.span, "a field's default must be a constant")
                        .follow_on_if(value.ty == Type::Invalid || element == Element::Invalid),
                ),
            }
        }
        if let (Form::Array { sizes, .. }, Element::List(_)) = (&source.form, element) {
            let sizes: Vec<_> = sizes
                .iter()
                .map(|size| size.as_ref().map_or(0, |size| self.field_size(size)))
                .collect();
            match sizes.iter().fold(1, |count: usize, size| count.saturating_mul(*size.max(&1))) {
                ..=MAX_FIELD_ELEMENTS => lengthen(&mut field.default, &field.schema, &sizes),
                _ => self.report.error(Diagnostic::error(
                    source.span,
                    format!("a field cannot start with more than {MAX_FIELD_ELEMENTS} elements"),
                )),
            }
        }
    }

    fn field_size(&mut self, size: &ast::Expression) -> usize {
        let size = self.expression(size);
        let known =
            self.constant(&size).filter(|_| size.ty.fits(Scalar::Int)).map(|size| size.int());
        known.filter(|size| *size > 0).map(|size| size as usize).unwrap_or_else(|| {
            let error = Diagnostic::error(
                size.span,
                "the size of a field must be a constant int, from 1 up",
            );
            self.report.error(error.follow_on_if(size.ty == Type::Invalid));
            0
        })
    }

    /// The value for a variable of a type that holds it, if that is known at build time.
    pub(super) fn datum_of(&mut self, value: &Expression, element: Element) -> Option<Datum> {
        Some(match (&value.kind, element) {
            _ if !Type::from(element).holds(value.ty) || value.ty == Type::Invalid => return None,
            (ExpressionKind::Data(datum), _) => datum.clone(),
            (ExpressionKind::Variable(id) | ExpressionKind::Array(id, _), _)
                if let Some(known) =
                    self.known.data.get(id).filter(|_| value.operands().is_empty()) =>
            {
                known.clone()
            }
            (ExpressionKind::None, _) => self.schema(element).default_value(),
            (ExpressionKind::Record(given), _) => {
                let Datum::Record(mut fields) = self.schema(element).default_value() else {
                    return None;
                };
                let types = self.names.types.fields(element);
                for (position, value) in given {
                    fields[*position].1 = self.datum_of(value, types[*position].1)?;
                }
                Datum::Record(fields)
            }
            (ExpressionKind::List(values), Element::List(element)) => Datum::List(
                values.iter().map(|value| self.datum_of(value, *element)).collect::<Option<_>>()?,
            ),
            (ExpressionKind::Dictionary(entries), Element::Dictionary(entry)) => {
                let known = |[key, value]: &[Expression; 2]| {
                    Some((self.datum_of(key, entry[0])?, self.datum_of(value, entry[1])?))
                };
                Datum::Dictionary(entries.iter().map(known).collect::<Option<_>>()?)
            }
            (_, Element::Enum(named)) => {
                let values = self.names.types.enums[named.position].values;
                Datum::Name(values[self.constant(value)?.int() as usize].text.into())
            }
            (_, Element::Scalar(_)) => {
                evaluator::convert_from(self.constant(value)?, value.ty, element.into())?.into()
            }
            _ => return None,
        })
    }
}

/// Fills a list up with defaults to the first size, each of its elements to the second, and so on.
fn lengthen(list: &mut Datum, schema: &Schema, sizes: &[usize]) {
    if let (Datum::List(elements), Schema::List(element), [size, inner @ ..]) =
        (list, schema, sizes)
    {
        elements.resize(elements.len().max(*size), element.default_value());
        elements.iter_mut().for_each(|row| lengthen(row, element, inner));
    }
}
