//! Declarations of arrays and lists.

use gpl_abi::builtins::Builtin;
use gpl_abi::frame_plan::{Extent, Standing};
use gpl_abi::manifest::Symbol;
use gpl_abi::value::{Type, Value};

use super::keys::extents;
use super::scope::{Access, Array, Growth, Meaning, Storage, product};
use super::types::{Ty, Typed};
use super::{Checker, errors};
use crate::diagnostics::Diagnostic;
use crate::ir::{Expression, Statement};
use crate::syntax::ast::{self, Declaration, Element, Initialiser, Kind};

/// The sizes in brackets, where they are given.
type Sizes<'a> = [Option<ast::Expression<'a>>];

const MAX_DIMENSIONS: usize = 100;

impl<'a> Checker<'a> {
    pub(super) fn array(
        &mut self,
        declaration: &Declaration<'a>,
        sizes: &'a Sizes<'a>,
        values: Option<&'a Initialiser<'a>>,
    ) {
        let &Declaration { element, name, is_const, span, .. } = declaration;
        if sizes.len() > MAX_DIMENSIONS {
            return self.refuse_dimensions(declaration);
        }
        let is_list = matches!(sizes, [None]) && !is_const;
        let shape = match element {
            Element::Object(Kind::Shape(shape))
                if self.scope.is_global() && !is_list && values.is_none() =>
            {
                Some(shape)
            }
            _ => None,
        };
        let (rows, implied) = self.rows(declaration, sizes.len(), values);
        let mut dimensions = match is_list {
            true => vec![Expression::int(implied.first().copied().unwrap_or(0))],
            false => self.dimensions(declaration, sizes, &implied, shape.is_some()),
        };
        let (storage, symbol) = match shape {
            Some(shape) => {
                let (first, group) =
                    self.create(name, Builtin::CreateObjects, shape, product(&dimensions));
                (Storage::Objects(first), Some(Symbol::Objects { shape, group, is_array: true }))
            }
            None => self.table(declaration, &dimensions, is_list),
        };
        let mut array = Array {
            storage,
            element,
            dimensions: dimensions.clone(),
            growth: if is_list { Growth::List } else { Growth::Fixed },
            is_const,
            is_row: false,
        };
        self.fill(declaration, &array, &rows);
        if is_list {
            dimensions[0] = Expression::length(array.storage.number());
            array.dimensions = dimensions;
        }
        self.try_out(span);
        if self.is_new(name, span) {
            let meaning = Meaning::Array(array);
            self.name_global(name.text, &meaning, symbol, false);
            self.bind(name, meaning, symbol);
        }
    }

    /// The name is declared all the same, so that its uses are not reported too.
    fn refuse_dimensions(&mut self, &Declaration { name, span, .. }: &Declaration<'a>) {
        let message = format!("an array cannot have more than {MAX_DIMENSIONS} dimensions");
        self.complain(Diagnostic::error(name.span, message));
        if self.is_new(name, span) {
            let Typed { ty, ir, .. } = Typed::invalid(span);
            self.bind(name, Meaning::Value { ty, ir, access: Access::Writable }, None);
        }
    }

    /// The initial values row by row, and the sizes that they imply.
    fn rows(
        &mut self,
        declaration: &Declaration,
        dimension_count: usize,
        values: Option<&'a Initialiser<'a>>,
    ) -> (Vec<&'a [ast::Expression<'a>]>, Vec<i32>) {
        match (values, dimension_count) {
            (None, _) => Default::default(),
            (Some(Initialiser::Flat(row)), 1) => (vec![row], vec![row.len() as i32]),
            (Some(Initialiser::Rows(rows)), 2) => {
                let longest = rows.iter().map(Vec::len).max().unwrap_or(0);
                (rows.iter().map(Vec::as_slice).collect(), vec![rows.len() as i32, longest as i32])
            }
            _ => {
                let error = Diagnostic::error(
                    declaration.name.span,
                    "the braces do not match the brackets",
                );
                self.complain(error.help("write `a[] = {1, 2}` or `a[][] = {{1, 2}, {3, 4}}`"));
                (Vec::new(), vec![1; dimension_count])
            }
        }
    }

    /// Each is a constant, unless it is not known until the declaration runs.
    fn dimensions(
        &mut self,
        declaration: &Declaration<'a>,
        sizes: &'a Sizes<'a>,
        implied: &[i32],
        holds_objects: bool,
    ) -> Vec<Expression> {
        let mut dimensions: Vec<Expression> = Vec::new();
        for (position, size) in sizes.iter().enumerate() {
            let size = match (size, implied.get(position)) {
                (Some(size), _) => self.expression(size),
                (None, Some(implied)) => {
                    Typed::scalar(Expression::int(*implied), declaration.name.span)
                }
                (None, None) => {
                    let error = Diagnostic::error(
                        declaration.name.span,
                        "this array needs sizes or initial values",
                    );
                    self.complain(error.help(
                        "only a list, which has one dimension and is not `const`, can start empty",
                    ));
                    return vec![Expression::int(1); sizes.len()];
                }
            };
            let length = self.length(declaration, size, product(&dimensions), holds_objects);
            if implied
                .get(position)
                .is_some_and(|needed| length.as_int().is_none_or(|length| length < *needed))
            {
                let message = "the size must be a constant that leaves room for the initial values";
                self.complain(Diagnostic::error(declaration.name.span, message));
            }
            dimensions.push(length);
        }
        if let Some(count) = product(&dimensions).as_int().filter(|_| self.scope.is_global()) {
            self.budget.spend(count, holds_objects);
        }
        dimensions
    }

    /// `outer` is the product of the dimensions before this one.
    fn length(
        &mut self,
        declaration: &Declaration<'a>,
        size: Typed,
        outer: Expression,
        holds_objects: bool,
    ) -> Expression {
        if !size.ty.fits(Type::Int) {
            self.report(errors::size_type(declaration.name, &size), declaration.span);
            return Expression::int(1);
        }
        let site = self.site(size.span, declaration.name.text);
        let (Some(Value::Int(length)), Some(outer)) =
            (self.known_value(&size.ir, declaration.span), outer.as_int())
        else {
            let arguments = [size.ir, outer, Expression::int(holds_objects.into()), site.into()];
            let length = self.remember(
                declaration.name,
                "length",
                Expression::call(Builtin::ArrayLength, arguments),
            );
            self.mark(&length, Standing::Dimension);
            return length;
        };
        if let Err(fault) = self.budget.check(length, outer, holds_objects) {
            self.report_fault(site, &fault, declaration.span);
            return Expression::int(1);
        }
        Expression::int(length)
    }

    /// Makes the table for an array of numbers, strings or references.
    fn table(
        &mut self,
        declaration: &Declaration,
        dimensions: &[Expression],
        is_list: bool,
    ) -> (Storage, Option<Symbol>) {
        let count = product(dimensions);
        let ty = Ty::from(declaration.element).storage();
        let known_length = count.as_int().filter(|_| !is_list).map(|length| length as u32);
        let (storage, symbol) = if self.scope.is_global() {
            let table = self.program.add_table(declaration.name.text.into(), ty, known_length);
            self.evaluator.declare(table);
            (Storage::Table(table), Some(Symbol::Array(table)))
        } else {
            let dimensions = if is_list { Vec::new() } else { extents(dimensions) };
            (Storage::Numbered(self.local_table(ty, dimensions, None)), None)
        };
        if known_length.is_none() || symbol.is_none() {
            let arguments = [storage.number(), count, Expression::int((!is_list).into())];
            self.emit(Statement::call(Builtin::Allocate, arguments));
        }
        (storage, symbol)
    }

    /// The number of an empty table that lasts until this code is reached again or its block returns.
    pub(super) fn local_table(
        &mut self,
        ty: Type,
        dimensions: Vec<Extent>,
        first_object: Option<Extent>,
    ) -> Expression {
        let local = self.table_local();
        let number = Expression::local(local, Type::Int);
        self.mark(&number, Standing::OwnArray { ty, dimensions, first_object });
        let renewed =
            Expression::call(Builtin::RenewTable, [number.clone(), Expression::int(ty as i32)]);
        self.emit(Statement::set_local(local, renewed));
        number
    }

    fn fill(
        &mut self,
        declaration: &Declaration,
        array: &Array,
        rows: &[&'a [ast::Expression<'a>]],
    ) {
        let (ty, row_length) =
            (Ty::from(array.element), array.dimensions.last().and_then(Expression::as_int));
        for (row_number, row) in (0..).zip(rows) {
            for (position, value) in (row_number * row_length.unwrap_or(0)..).zip(*row) {
                self.with_temporaries(|checker| {
                    let value = checker.expression(value);
                    if let Some(value) = checker.require(declaration.name.text, ty, value) {
                        checker.emit(Statement::store(array.at(Expression::int(position)), value));
                    }
                });
            }
        }
    }
}
