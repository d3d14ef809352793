//! Declarations of variables, arrays and lists. A global's code goes into the function that runs at start-up.

use gpl_abi::builtins::Builtin;
use gpl_abi::frame_plan::{Extent, Standing};
use gpl_abi::manifest::{FunctionId, Symbol};
use gpl_abi::value::Type;

use super::Lowerer;
use super::arrays::{Array, Storage, product};
use super::data::renewed;
use super::saving::extents;
use crate::check::tree::{self, Declaration, DeclarationKind, Size};
use crate::ir::{Expression, Place, Statement};
use crate::resolve::definitions::{ArrayForm, DefinitionId, Growth, Home, Meaning};
use crate::resolve::element::Element;
use crate::syntax::ast::Kind;
use gpl_abi::data::Leaf;
use gpl_abi::keys::Keeping;

impl Lowerer<'_> {
    pub(super) fn declarations(&mut self) {
        self.define(FunctionId::DECLARATIONS, Home::default(), |lowerer| {
            lowerer.create_named_objects();
            for declaration in &lowerer.tree.declarations {
                lowerer.builder.home = lowerer.names.definition(declaration.id).home;
                let start = lowerer.builder.code.len();
                lowerer.with_temporaries(|lowerer| lowerer.declaration(declaration));
                lowerer.give_span(start, declaration.span, u32::MAX);
            }
        });
    }

    pub(super) fn declaration(&mut self, declaration: &Declaration) {
        match declaration.ty {
            tree::Type::Data(_) => self.declare_data(declaration),
            tree::Type::Array(form)
                if !form.element.is_plain()
                    || matches!(declaration.kind, DeclarationKind::Variable { .. }) =>
            {
                self.declare_data(declaration)
            }
            _ => self.declare_plain(declaration),
        }
        if declaration.keeping != Keeping::Saved {
            self.leave_out_of_saves(declaration);
        }
    }

    fn declare_plain(&mut self, &Declaration { id, ty, ref kind, span, .. }: &Declaration) {
        match (kind, self.names.definition(id).meaning) {
            (DeclarationKind::Variable { value, is_known }, Meaning::Variable { is_const, .. }) => {
                let variable = self.new_variable(id, ty, value.as_ref());
                if let crate::ir::Operation::Load(Place::Global(table)) = variable.operation {
                    self.name_global(id, Symbol::Variable(table), Vec::new(), !is_known);
                }
                // The uses of a known constant have been replaced by its value.
                if !(is_const && *is_known) {
                    self.bind(id, variable);
                }
            }
            (DeclarationKind::Array { sizes, rows, value }, _)
                if let tree::Type::Array(form) = ty =>
            {
                let value = value.as_ref().map(|value| self.parts(value, form.element.listed()));
                self.array(id, form, sizes, rows);
                if let Some(value) = value {
                    let list = self.array_path(self.arrays[&id].clone(), "");
                    self.write(&list, value, span);
                }
            }
            (DeclarationKind::Object(fields), Meaning::Object(shape)) => {
                self.object(id, shape, fields.as_deref())
            }
            (DeclarationKind::Placeholder, Meaning::Placeholder(shape)) => {
                self.placeholder(id, shape)
            }
            _ => unreachable!("a declaration agrees with its definition"),
        }
    }

    fn new_variable(
        &mut self,
        id: DefinitionId,
        ty: tree::Type,
        value: Option<&tree::Expression>,
    ) -> Expression {
        let value = value.map(|value| self.converted(value, ty));
        let variable = self.new_place(self.names.definition(id).name.text.into(), ty.storage());
        // A local is cleared each time that its declaration is reached.
        let cleared = (!self.is_global()).then(|| Expression::constant(ty.storage().zero()));
        self.builder
            .code
            .extend(value.or(cleared).map(|value| Statement::store(variable.clone(), value)));
        variable
    }

    /// Returns the load of a new global among the declarations, and of a new local anywhere else.
    fn new_place(&mut self, name: String, ty: Type) -> Expression {
        match self.is_global() {
            true => Expression::load(Place::Global(self.program.add_table(name, ty, Some(1))), ty),
            false => self.new_local(ty),
        }
    }

    pub(super) fn new_local(&mut self, ty: Type) -> Expression {
        Expression::local(self.function().add_local(ty), ty)
    }

    /// Keeps an int that the game works out for a declaration, and returns the load of it.
    pub(super) fn remember(
        &mut self,
        owner: DefinitionId,
        purpose: &str,
        value: Expression,
    ) -> Expression {
        let place = self
            .new_place(format!("{}.{purpose}", self.names.definition(owner).name.text), Type::Int);
        self.emit(Statement::store(place.clone(), value));
        place
    }

    fn array(
        &mut self,
        id: DefinitionId,
        form: ArrayForm,
        sizes: &[Size],
        rows: &[Vec<tree::Expression>],
    ) {
        let dimensions = self.dimensions(id, sizes, form.holds_objects);
        let (storage, symbol) = match form.element {
            Element::Object(Kind::Shape(shape)) if form.holds_objects => {
                let (first, group) = self.create(id, shape, product(&dimensions));
                (Storage::Objects(first), Some(Symbol::Objects { shape, group, is_array: true }))
            }
            _ => self.table(id, form, &dimensions),
        };
        let mut array = Array { storage, element: form.element, dimensions };
        self.fill(&array, rows);
        if form.growth == Growth::List {
            array.dimensions = vec![Expression::length(array.storage.number())];
        }
        if let Some(symbol) = symbol {
            self.name_global(id, symbol, extents(&array.dimensions), !form.is_const);
        }
        self.bind_array(id, array);
    }

    pub(super) fn dimensions(
        &mut self,
        id: DefinitionId,
        sizes: &[Size],
        holds_objects: bool,
    ) -> Vec<Expression> {
        let mut dimensions = Vec::new();
        for size in sizes {
            dimensions.push(match size {
                Size::Known(size) => Expression::int(*size),
                Size::Computed(size) => {
                    let wanted = self.expression(size).ir;
                    let site = self.site(size.span, self.names.definition(id).name.text);
                    let arguments = [
                        wanted,
                        product(&dimensions),
                        Expression::int(holds_objects.into()),
                        site.into(),
                    ];
                    let length = self.remember(
                        id,
                        "length",
                        Expression::call(Builtin::ArrayLength, arguments),
                    );
                    self.mark(&length, Standing::Dimension);
                    length
                }
            });
        }
        dimensions
    }

    /// Makes the table for an array of numbers, strings or references. Only a global has a symbol.
    fn table(
        &mut self,
        id: DefinitionId,
        form: ArrayForm,
        dimensions: &[Expression],
    ) -> (Storage, Option<Symbol>) {
        let count = product(dimensions);
        let ty = tree::Type::from(form.element).storage();
        let is_fixed = form.growth == Growth::Fixed;
        let known_length = count.as_int().filter(|_| is_fixed).map(|length| length as u32);
        let (storage, symbol) = if self.is_global() {
            let table = self.program.add_table(
                self.names.definition(id).name.text.into(),
                ty,
                known_length,
            );
            (Storage::Table(table), Some(Symbol::Array(table)))
        } else {
            let dimensions = if is_fixed { extents(dimensions) } else { Vec::new() };
            (Storage::Numbered(self.local_table(ty, dimensions, None)), None)
        };
        if (known_length.is_none() || symbol.is_none()) && (is_fixed || count.as_int() != Some(0)) {
            self.emit(Statement::call(
                Builtin::Allocate,
                [storage.number(), count, Expression::int(is_fixed.into())],
            ));
        }
        (storage, symbol)
    }

    /// The number of an empty table that lasts until this code is reached again or its function returns.
    pub(super) fn local_table(
        &mut self,
        ty: Type,
        dimensions: Vec<Extent>,
        first_object: Option<Extent>,
    ) -> Expression {
        let local = self.function().add_local(Type::Int);
        self.function().arrays.push(local);
        let number = Expression::local(local, Type::Int);
        self.mark(&number, Standing::OwnArray { ty, dimensions, first_object });
        self.builder.private.insert(local);
        self.emit(Statement::set_local(local, renewed(number.clone(), Leaf::scalar(ty).listed())));
        number
    }

    fn fill(&mut self, array: &Array, rows: &[Vec<tree::Expression>]) {
        let row_length = array.dimensions.last().and_then(Expression::as_int).unwrap_or(0);
        for (row_number, row) in (0..).zip(rows) {
            for (position, value) in (row_number * row_length..).zip(row) {
                self.with_temporaries(|lowerer| {
                    let value = lowerer.converted(value, array.element.into());
                    lowerer.emit(Statement::store(array.at(Expression::int(position)), value));
                });
            }
        }
    }
}
