//! Values that are written out: lists, dictionaries, structs and the values of enums.

use gpl_abi::data::Datum;
use gpl_abi::value::Value;
use rustc_hash::FxHashMap;

use super::Checker;
use super::tree::{Expression, ExpressionKind};
use super::types::Type;
use crate::diagnostics::{Diagnostic, did_you_mean, either};
use crate::resolve::element::Element;
use crate::source::Span;
use crate::syntax::ast::{self, Name};

/// What is expected is of no use if it is still a generic function's parameter.
fn settled(element: Element) -> Option<Element> {
    (!element.any(&|part| matches!(part, Element::Parameter(_)))).then_some(element)
}

impl Checker<'_> {
    pub(super) fn list(
        &mut self,
        values: &[ast::Expression],
        expected: Option<Element>,
        span: Span,
    ) -> Expression {
        let element = match expected {
            Some(Element::Dictionary(_)) if values.is_empty() => {
                return self.dictionary(&[], expected, span);
            }
            Some(Element::List(element)) => settled(*element),
            _ => None,
        };
        let Some((element, values)) = self.alike(values.iter(), element, span) else {
            return Expression::invalid(span);
        };
        self.folded(ExpressionKind::List(values), element.listed(), span)
    }

    pub(super) fn dictionary(
        &mut self,
        entries: &[[ast::Expression; 2]],
        expected: Option<Element>,
        span: Span,
    ) -> Expression {
        let [keys, values] = [0, 1].map(|side| {
            let element = if let Some(Element::Dictionary(entry)) = expected {
                settled(entry[side])
            } else {
                None
            };
            self.alike(entries.iter().map(|entry| &entry[side]), element, span)
        });
        let (Some((key, keys)), Some((value, values))) = (keys, values) else {
            return Expression::invalid(span);
        };
        let mut earlier = FxHashMap::default();
        for written in &keys {
            if let Some(first) =
                self.datum_of(written, key).and_then(|known| earlier.insert(known, written.span))
            {
                self.report.error(
                    Diagnostic::error(written.span, "this key is listed twice")
                        .related(first, "first here"),
                );
            }
        }
        let entries = keys.into_iter().zip(values).map(<[_; 2]>::from).collect();
        let dictionary =
            self.folded(ExpressionKind::Dictionary(entries), Element::dictionary(key, value), span);
        if let (ExpressionKind::Dictionary(_), Type::Data(ty)) = (&dictionary.kind, dictionary.ty) {
            self.use_dictionary(ty, span);
        }
        dictionary
    }

    /// Checks values that have to be of one type. Unless that is given, it is the narrowest that holds them all.
    fn alike<'e>(
        &mut self,
        sources: impl Iterator<Item = &'e ast::Expression<'e>>,
        given: Option<Element>,
        span: Span,
    ) -> Option<(Element, Vec<Expression>)> {
        let mut element = given;
        let mut values = Vec::new();
        for source in sources {
            let value = self.value_for(source, element);
            let is_wider = element
                .is_none_or(|known| value.ty.holds(known.into()) && value.ty != Type::STRING);
            if given.is_none() && is_wider {
                element = value.ty.element().or(element);
            }
            values.push(value);
        }
        let Some(element) = element else {
            let error =
                Diagnostic::error(span, "the type of what is in these braces is not known here");
            self.report
                .error(error.help("give it to a variable first, as in `int[] numbers = {};`"));
            return None;
        };
        let misfits = values.iter().filter(|value| !Type::from(element).holds(value.ty));
        let errors: Vec<_> =
            misfits.map(|value| super::errors::wrong_element(element, value)).collect();
        let is_sound = errors.is_empty() && element != Element::Invalid;
        errors.into_iter().for_each(|error| self.report.error(error));
        is_sound.then_some((element, values))
    }

    /// A value that is known at build time needs no code to make it, however large it is.
    fn folded(&mut self, kind: ExpressionKind, element: Element, span: Span) -> Expression {
        if let Some(error) = self.names.types.objection_to(element, span) {
            self.report.error(error);
            return Expression::invalid(span);
        }
        let value = Expression::new(kind, element.into(), span);
        match self.datum_of(&value, element) {
            Some(datum) => Expression::new(ExpressionKind::Data(datum), value.ty, span),
            None => value,
        }
    }

    /// `Room(1, 2, name = "hall")`
    pub(super) fn record(&mut self, call: &ast::Call, element: Element) -> Expression {
        let fields = self.names.types.fields(element);
        let mut given: Vec<(usize, Expression)> = Vec::new();
        let mut labels = call.labels.iter().peekable();
        let error_count = self.report.error_count();
        for (position, source) in call.arguments.iter().enumerate() {
            let field = match labels.next_if(|(own, _)| *own == position) {
                Some((_, label)) => self.field_of_struct(element, *label),
                None if call.labels.first().is_some_and(|(first, _)| *first < position) => {
                    Err(Diagnostic::error(
                        source.span,
                        "this value needs its field's name, since an earlier one has",
                    )
                    .into())
                }
                None if position < fields.len() => Ok(position),
                None => Err(Diagnostic::error(
                    source.span,
                    format!("`{element}` has no field left for this value"),
                )
                .into()),
            };
            let Ok(field) = field.map_err(|error| self.report.error(*error)) else { continue };
            let (name, ty) = fields[field];
            let value = self.expecting(source, ty.into());
            self.require(name, ty.into(), &value);
            if let Some((_, first)) = given.iter().find(|(earlier, _)| *earlier == field) {
                let error = Diagnostic::error(value.span, format!("`{name}` is given twice"));
                self.report.error(error.related(first.span, "first here"));
            }
            given.push((field, value));
        }
        let kind = if self.report.error_count() > error_count { Vec::new() } else { given };
        Expression::new(ExpressionKind::Record(kind), element.into(), call.span)
    }

    /// The position of a field.
    pub(super) fn field_of_struct(
        &mut self,
        element: Element,
        name: Name,
    ) -> super::errors::Outcome<usize> {
        let fields = self.names.types.fields(element);
        let position = fields.iter().position(|(own, _)| *own == name.text).ok_or_else(|| {
            let all: Vec<_> = fields.iter().map(|(own, _)| *own).collect();
            let hint = did_you_mean(name.text, all.iter().copied())
                .unwrap_or_else(|| format!("it has {}", all.join(", ")));
            Diagnostic::error(name.span, format!("`{element}` has no field called `{}`", name.text))
                .help(hint)
        })?;
        if let Element::Struct(named) = element {
            self.index.mention(
                self.sources(),
                name,
                self.names.types.structs[named.position].fields[position].0.name,
            );
        }
        Ok(position)
    }

    /// An enum's name alone is the list of its values.
    pub(super) fn all_values(&self, element: Element, span: Span) -> Expression {
        let values = self.values_of(element).iter().map(|value| Datum::Name(value.text.into()));
        Expression::new(
            ExpressionKind::Data(Datum::List(values.collect())),
            element.listed().into(),
            span,
        )
    }

    /// `Mode.TITLE`
    pub(super) fn qualified_value(
        &mut self,
        element: Element,
        name: Name,
        span: Span,
    ) -> Expression {
        let values = self.values_of(element).iter().map(|value| value.text);
        if let Some(position) = values.clone().position(|value| value == name.text) {
            return self.enum_value(element, position, name, span);
        }
        let error = Diagnostic::error(
            name.span,
            format!("`{element}` has no value called `{}`", name.text),
        );
        self.report.error(error.maybe_help(did_you_mean(name.text, values)));
        Expression::invalid(span)
    }

    /// `TITLE`, which several enums may have.
    pub(super) fn bare_value(&mut self, name: Name, expected: Option<Element>) -> Expression {
        let candidates = self.names.enum_values_for(name);
        let fitting = candidates
            .iter()
            .find(|(element, _)| candidates.len() == 1 || Some(*element) == expected);
        if let Some(&(element, position)) = fitting {
            return self.enum_value(element, position, name, name.span);
        }
        let choices: Vec<_> =
            candidates.iter().map(|(element, _)| format!("`{element}.{}`", name.text)).collect();
        let error =
            Diagnostic::error(name.span, format!("`{}` could be {}", name.text, either(&choices)));
        self.report.error(error.help("write the one that you mean"));
        Expression::invalid(name.span)
    }

    fn enum_value(
        &mut self,
        element: Element,
        position: usize,
        name: Name,
        span: Span,
    ) -> Expression {
        self.index.mention(self.sources(), name, self.values_of(element)[position]);
        Expression::new(ExpressionKind::Constant(Value::Int(position as i32)), element.into(), span)
    }
}

impl<'a> Checker<'a> {
    pub(super) fn values_of(&self, element: Element) -> &'a [Name<'a>] {
        if let Element::Enum(named) = element {
            self.names.types.enums[named.position].values
        } else {
            &[]
        }
    }
}
