//! Declarations of arrays and lists.

use gpl_abi::data::Datum;
use gpl_abi::value::Value;

use super::tree::{DeclarationKind, Expression, Size};
use super::types::{Scalar, Type};
use super::{Checker, errors};
use crate::diagnostics::Diagnostic;
use crate::resolve::definitions::{ArrayForm, DefinitionId, Growth};
use crate::resolve::element::Element;
use crate::syntax::ast::{self, Declaration, Form, Kind};

/// The sizes in brackets, where they are given.
type Sizes<'a> = [Option<ast::Expression<'a>>];

impl Checker<'_> {
    pub(super) fn array(
        &mut self,
        id: DefinitionId,
        form: ArrayForm,
        source: &Declaration,
    ) -> DeclarationKind {
        let has_braces =
            source.value().is_none_or(|value| matches!(value.kind, ast::ExpressionKind::List(_)));
        if form.growth == Growth::List && !(has_braces && form.element.is_plain()) {
            return self.whole_list(id, form, source);
        }
        let sizes: &Sizes = if let Form::Array { sizes, .. } = &source.form { sizes } else { &[] };
        let (rows, implied) = self.rows(source, form);
        let sizes = match form.growth {
            Growth::List => vec![Size::Known(implied.first().copied().unwrap_or(0))],
            _ => self.sizes(source, sizes, &implied, form.holds_objects),
        };
        if form.growth != Growth::List {
            self.known.sizes.insert(id, sizes.iter().map(known).collect());
        }
        match form.element {
            _ if !self.is_global() => {}
            Element::Object(Kind::Shape(shape)) if form.holds_objects => {
                self.evaluator.declare_objects(id, shape, product(&sizes))
            }
            _ => self.evaluator.declare_array(id, product(&sizes)),
        }
        let row_length = sizes.last().and_then(known).unwrap_or(0);
        let rows = (0..)
            .zip(rows)
            .map(|(number, row)| self.row(id, form, source, row, row_length.saturating_mul(number)))
            .collect();
        DeclarationKind::Array { sizes, rows, value: None }
    }

    /// A list that starts as a value, and not as elements one by one.
    fn whole_list(
        &mut self,
        id: DefinitionId,
        form: ArrayForm,
        source: &Declaration,
    ) -> DeclarationKind {
        let value = self.initial_value(id, source, Type::Array(form));
        if self.is_global() {
            value.iter().for_each(|value| _ = self.known_value(value, value.ty, source.span));
            self.evaluator.declare_array(id, None);
            self.evaluator.allow_for_changed_tables();
        }
        if let Some(Datum::List(elements)) = self.known.data.get(&id) {
            self.known.sizes.insert(id, vec![Some(elements.len() as i32)]);
        }
        DeclarationKind::Array { sizes: vec![Size::Known(0)], rows: Vec::new(), value }
    }

    /// The initial values row by row, and the sizes that they imply.
    fn rows<'a>(
        &mut self,
        declaration: &'a Declaration<'a>,
        form: ArrayForm,
    ) -> (Vec<&'a [ast::Expression<'a>]>, Vec<i32>) {
        let in_braces = |value: &'a ast::Expression<'a>| {
            if let ast::ExpressionKind::List(values) = &value.kind {
                Some(&values[..])
            } else {
                None
            }
        };
        let dimension_count = form.dimensions;
        let Some(value) = declaration.value() else { return Default::default() };
        match (in_braces(value), dimension_count) {
            (Some(row), 1)
                if !form.element.is_plain()
                    || row.iter().all(|value| in_braces(value).is_none()) =>
            {
                (vec![row], vec![row.len() as i32])
            }
            (Some(rows @ [_, ..]), 2)
                if let Some(rows) = rows.iter().map(in_braces).collect::<Option<Vec<_>>>() =>
            {
                let sizes = [rows.len(), rows.iter().map(|row| row.len()).max().unwrap_or(0)];
                (rows, sizes.map(|size| size as i32).into())
            }
            _ => {
                let error = Diagnostic::error(
                    declaration.name.span,
                    "the braces do not match the brackets",
                );
                self.report.error(error.help("write `a[] = {1, 2}` or `a[][] = {{1, 2}, {3, 4}}`"));
                (Vec::new(), vec![1; dimension_count])
            }
        }
    }

    fn sizes(
        &mut self,
        source: &Declaration,
        written: &Sizes,
        implied: &[i32],
        holds_objects: bool,
    ) -> Vec<Size> {
        let mut sizes = Vec::new();
        for (axis, size) in written.iter().enumerate() {
            let size = match (size, implied.get(axis)) {
                (Some(size), _) => self.expression(size),
                (None, Some(implied)) => Expression::int(*implied, source.name.span),
                (None, None) => {
                    let error = Diagnostic::error(
                        source.name.span,
                        "this array needs sizes or initial values",
                    );
                    self.report.error(error.help(
                        "only a list, which has one dimension and is not `const`, can start empty",
                    ));
                    return written.iter().map(|_| Size::Known(1)).collect();
                }
            };
            let size = self.size(source, size, product(&sizes), holds_objects);
            if implied
                .get(axis)
                .is_some_and(|needed| known(&size).is_none_or(|size| size < *needed))
            {
                let message = "the size must be a constant that leaves room for the initial values";
                self.report.error(Diagnostic::error(source.name.span, message));
            }
            sizes.push(size);
        }
        if let Some(count) = product(&sizes).filter(|_| self.is_global()) {
            self.budget.spend(count, holds_objects);
        }
        sizes
    }

    /// `outer` is the product of the sizes before this one, if that is known.
    fn size(
        &mut self,
        source: &Declaration,
        size: Expression,
        outer: Option<i32>,
        holds_objects: bool,
    ) -> Size {
        if !size.ty.fits(Scalar::Int) {
            self.report.error_in(source.span, errors::size_type(source.name, &size));
            return Size::Known(1);
        }
        let (Some(Value::Int(length)), Some(outer)) =
            (self.known_value(&size, Type::INT, source.span), outer)
        else {
            return Size::Computed(size);
        };
        let Err(fault) = self.budget.check(length, outer, holds_objects) else {
            return Size::Known(length);
        };
        let error = errors::at_build_time(&fault, source.name.text, size.span);
        self.report
            .error_in(source.span, error.follow_on_if(self.evaluator.follows_a_mistake(&size)));
        Size::Known(1)
    }

    /// `start` is the position of the row's first element.
    fn row(
        &mut self,
        id: DefinitionId,
        form: ArrayForm,
        source: &Declaration,
        row: &[ast::Expression],
        start: i32,
    ) -> Vec<Expression> {
        let ty = Type::from(form.element);
        let values: Vec<_> = row.iter().map(|value| self.expecting(value, ty)).collect();
        for (offset, value) in (0..).zip(&values) {
            if self.require(source.name.text, ty, value) && self.is_global() {
                let known = self.known_value(value, ty, source.span);
                self.evaluator.set_element(id, start.saturating_add(offset), known);
            }
        }
        values
    }
}

fn known(size: &Size) -> Option<i32> {
    if let Size::Known(size) = size { Some(*size) } else { None }
}

pub fn product(sizes: &[Size]) -> Option<i32> {
    sizes.iter().try_fold(1, |product: i32, size| Some(product.saturating_mul(known(size)?)))
}
