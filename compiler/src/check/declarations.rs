//! Declarations. Each adds its statements to the block that runs at start-up.

use gpl_runtime::attribute::Shape;
use gpl_runtime::builtins::Builtin;
use gpl_runtime::fault::Fault;
use gpl_runtime::manifest::{BlockId, SiteId};
use gpl_runtime::value::{Type, Value};

use super::scope::{Binding, Meaning, Objects};
use super::types::{self, Mismatch, Ty, Typed};
use super::{Checker, errors};
use crate::ir::{Expression, Operation, Place, Statement};
use crate::source::Span;
use crate::syntax::ast::{self, Declaration, DeclarationKind, Element, Name};

impl<'a> Checker<'a> {
    pub(super) fn declaration(&mut self, declaration: &'a Declaration<'a>) {
        match &declaration.kind {
            DeclarationKind::Variable { ty, value } => {
                self.variable(declaration, *ty, value.as_ref())
            }
            DeclarationKind::Array { element, size } => self.array(declaration, *element, size),
            DeclarationKind::Object { shape, attributes } => {
                self.object(declaration, *shape, attributes)
            }
            DeclarationKind::Forward { shape, parameter } => {
                self.forward(declaration, *shape, *parameter)
            }
        }
    }

    fn variable(
        &mut self,
        declaration: &Declaration<'a>,
        ty: Type,
        value: Option<&'a ast::Expression<'a>>,
    ) {
        let table = self.program.add_table(declaration.name.text.into(), ty, Some(1));
        match value.map(|value| self.expression(value)) {
            Some(value) if value.ty.fits(ty) => {
                let value = self.convert(value, ty);
                self.start_up(
                    Statement::Assign(Place::Global(table).into(), value),
                    declaration.span,
                );
            }
            Some(value) => {
                self.report(errors::initial_type(declaration.name, ty, &value), declaration.span)
            }
            None => {}
        }
        if self.is_new(declaration) {
            self.scope.declare(declaration.name, Meaning::Scalars { table, ty, length: None });
        }
    }

    fn array(
        &mut self,
        declaration: &Declaration<'a>,
        element: Element,
        size: &'a ast::Expression<'a>,
    ) {
        let length = self.array_length(declaration, size, matches!(element, Element::Object(_)));
        let meaning = match element {
            Element::Scalar(ty) => {
                let known_length = length.as_int().map(|length| length as u32);
                let table = self.program.add_table(declaration.name.text.into(), ty, known_length);
                if known_length.is_none() {
                    let arguments = [Expression::int(table.0 as i32), length.clone()];
                    self.start_up(Statement::call(Builtin::Allocate, arguments), declaration.span);
                }
                Meaning::Scalars { table, ty, length: Some(length) }
            }
            Element::Object(shape) => Meaning::Objects(self.create(
                declaration,
                Builtin::CreateObjects,
                shape,
                Some(length),
            )),
        };
        if self.is_new(declaration) {
            self.scope.declare(declaration.name, meaning);
        }
    }

    /// A constant, unless the size is not known until start-up.
    fn array_length(
        &mut self,
        declaration: &Declaration<'a>,
        size: &'a ast::Expression<'a>,
        holds_objects: bool,
    ) -> Expression {
        let size = self.expression(size);
        if !size.ty.fits(Type::Int) {
            self.report(errors::size_type(declaration.name, &size), declaration.span);
            return Expression::int(1);
        }
        let site = self.site(size.span, declaration.name.text);
        let known_size = self.evaluator.evaluate(&size.ir);
        self.report_faults(declaration.span);
        let Some(Value::Int(length)) = known_size else {
            let arguments = [size.ir, Expression::int(holds_objects.into()), site.into()];
            return self.remember(
                declaration,
                "length",
                Expression::call(Builtin::ArrayLength, arguments),
            );
        };
        if let Err(fault) = self.budget.spend(length, holds_objects) {
            self.report_fault(site, &fault, declaration.span);
            return Expression::int(1);
        }
        Expression::int(length)
    }

    fn object(
        &mut self,
        declaration: &Declaration<'a>,
        shape: Shape,
        attributes: &'a [(Name<'a>, ast::Expression<'a>)],
    ) {
        let values: Vec<_> = attributes.iter().map(|(_, value)| self.expression(value)).collect();
        if !self.is_new(declaration) {
            return;
        }
        let objects = self.create(declaration, Builtin::CreateObjects, shape, None);
        for ((name, _), value) in attributes.iter().zip(values) {
            if name.text == "animation_block" {
                self.note_use(&value);
            }
            self.initial_attribute(declaration, &objects, *name, value);
        }
        self.scope.declare(declaration.name, Meaning::Objects(objects));
    }

    fn initial_attribute(
        &mut self,
        declaration: &Declaration<'a>,
        object: &Objects,
        name: Name,
        value: Typed,
    ) {
        let Some(attribute) = self.attribute(object.shape, name) else {
            return self.report(
                errors::unknown_parameter(declaration.name, object.shape, name),
                declaration.span,
            );
        };
        let wanted = Ty::of_attribute(attribute, object.shape);
        let error = match types::mismatch(wanted, value.ty) {
            Some(Mismatch::Type) => errors::parameter_type(declaration.name, name, wanted, &value),
            Some(Mismatch::Shape { target, block }) => {
                errors::initial_block_shape(target, block, &value)
            }
            None => {
                let span = value.span;
                let value = self.convert(value, attribute.info().ty);
                for statement in
                    self.write_attribute(object.shape, attribute, &object.first, value, span)
                {
                    self.start_up(statement, declaration.span);
                }
                return;
            }
        };
        self.report(error, declaration.span);
    }

    fn forward(
        &mut self,
        declaration: &Declaration<'a>,
        shape: Shape,
        parameter: Option<Name<'a>>,
    ) {
        if !self.is_new(declaration) {
            return;
        }
        self.declare_animation(declaration.name, shape);
        if let Some(name) =
            parameter.filter(|name| !self.scope.placeholders.contains_key(name.text))
        {
            let meaning =
                Meaning::Objects(self.create(declaration, Builtin::CreatePlaceholder, shape, None));
            self.scope.placeholders.insert(name.text, Binding { name, meaning });
        }
    }

    /// Makes one object, or an array of that length.
    fn create(
        &mut self,
        declaration: &Declaration,
        maker: Builtin,
        shape: Shape,
        length: Option<Expression>,
    ) -> Objects {
        let count = length.clone().unwrap_or(Expression::int(1));
        let known_first = self.object_count;
        self.object_count = known_first.zip(count.as_int()).map(|(first, count)| first + count);
        self.shapes_in_use.insert(shape);
        self.group_count += 1;

        let mut arguments = vec![Expression::int(shape as i32), count];
        arguments.truncate(maker.signature().parameters.len());
        let creation = Expression::call(maker, arguments);
        let first = match known_first {
            Some(first) => {
                self.start_up(Statement::Evaluate(creation), declaration.span);
                Expression::int(first)
            }
            None => self.remember(declaration, "first", creation),
        };
        Objects { shape, first, length, group: Some(self.group_count - 1) }
    }

    /// Keeps an int that start-up works out in a global of its own, and returns the load of that.
    fn remember(
        &mut self,
        declaration: &Declaration,
        purpose: &str,
        value: Expression,
    ) -> Expression {
        let name = format!("{}.{purpose}", declaration.name.text);
        let place = Place::Global(self.program.add_table(name, Type::Int, Some(1)));
        self.start_up(Statement::Assign(place.into(), value), declaration.span);
        Expression::new(Type::Int, Operation::Load(place), [])
    }

    fn is_new(&mut self, declaration: &Declaration<'a>) -> bool {
        let earlier = self.scope.global(declaration.name.text).map(|binding| binding.name);
        if let Some(earlier) = earlier {
            self.report(errors::redeclared(declaration.name, earlier), declaration.span);
        }
        earlier.is_none()
    }

    /// Adds a statement to those that run at start-up, and tries it out now.
    fn start_up(&mut self, statement: Statement, declaration: Span) {
        self.evaluator.execute(&statement);
        self.report_faults(declaration);
        self.program.blocks[BlockId::DECLARATIONS.index()].body.push(statement);
    }

    fn report_faults(&mut self, declaration: Span) {
        for (site, fault) in std::mem::take(&mut self.evaluator.faults) {
            self.report_fault(site, &fault, declaration);
        }
    }

    fn report_fault(&mut self, site: SiteId, fault: &Fault, declaration: Span) {
        let (span, array) =
            (self.site_spans[site.0 as usize], &self.program.manifest.sites[site.0 as usize].array);
        // The 0 that stands for an earlier mistake is a bad divisor, size and range.
        let is_follow_on = self
            .errors
            .last()
            .is_some_and(|last| span.range().contains(&(last.span.start as usize)));
        self.report(
            errors::at_build_time(fault, array, span).follow_on_if(is_follow_on),
            declaration,
        );
    }
}
