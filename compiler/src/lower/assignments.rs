//! Assignments, and writes to fields.

use gpl_abi::attribute::{Attribute, Shape};
use gpl_abi::builtins::Builtin;
use gpl_abi::value::Type;

use super::Lowerer;
use super::arguments::Argument;
use super::variables::placeholder_in;
use crate::check::tree::{self, Assignment, ExpressionKind};
use crate::ir::{Expression, Operation, Place, Statement};
use crate::library::Hook;
use crate::resolve::fields::Field;
use crate::semantics::attributes::write;
use crate::source::Span;
use crate::syntax::ast::Kind;

impl Lowerer<'_> {
    /// One that sets the class is skipped in a block that is being replayed.
    pub(super) fn assignment(&mut self, assignment: &Assignment) {
        match self.builder.may_set_class.clone().filter(|_| assignment.sets_own_class()) {
            Some(condition) => {
                let (code, ()) = self.collect(|lowerer| lowerer.assign(assignment));
                self.emit(Statement::when(condition, code));
            }
            None => self.assign(assignment),
        }
    }

    fn assign(&mut self, assignment @ Assignment { target, operator, value }: &Assignment) {
        if self.is_path(target) {
            return self.assign_to_path(assignment);
        }
        let mut old = self.expression(target);
        let (code, value) = self.collect(|lowerer| lowerer.expression(value));
        if !code.is_empty() {
            old.ir.operands.iter_mut().for_each(|operand| self.keep_unchecked(operand));
        }
        self.builder.code.extend(code);
        if operator.is_some() || matches!(target.kind, ExpressionKind::Field(..)) {
            old.ir.operands.iter_mut().for_each(|operand| self.keep_position(operand));
        }
        let place = old.ir.clone();
        let span = value.span;
        let value = match operator {
            None => self.convert(value, old.ty),
            Some(operator) => self.binary(*operator, old, value),
        };
        match &target.kind {
            ExpressionKind::Field(object, Field::Attribute(attribute))
                if let tree::Type::Object(kind) = object.ty =>
            {
                self.write_attribute(kind, *attribute, &place.operands[0], value, span)
            }
            _ => self.emit(Statement::store(place, value)),
        }
    }

    /// Evaluates a target's indexes before a value that calls something, but leaves their checks
    /// until after, as the call may shorten the list or destroy the object.
    fn keep_unchecked(&mut self, position: &mut Expression) {
        match position.operation {
            Operation::OrSpare => self.keep_unchecked(&mut position.operands[0]),
            Operation::CheckIndex(_) | Operation::Dereference(_) => {
                self.keep_at(self.builder.code.len(), &mut position.operands[0]);
            }
            _ => position.operands.iter_mut().for_each(|operand| self.keep_unchecked(operand)),
        }
    }

    /// Does the work of an index or a check once, however often the target is then named.
    fn keep_position(&mut self, position: &mut Expression) {
        let is_plain = |operand| placeholder_in(operand).operands.is_empty();
        match position.operation {
            _ if is_plain(position) => {}
            Operation::CheckAlive(..) if is_plain(&position.operands[0]) => {
                self.keep_living(position)
            }
            _ => self.keep_at(self.builder.code.len(), position),
        }
    }

    /// Makes the check once for a write that names its object several times.
    fn keep_living(&mut self, object: &mut Expression) {
        let local = self.function().add_local(Type::Int);
        self.function().added_since_version_1.push(local);
        let check = std::mem::replace(object, Expression::local(local, Type::Int));
        self.emit(Statement::set_local(local, check));
    }

    /// `member int fuel = 3;` as a statement.
    pub(super) fn initialise_member(&mut self, field: Field, name: Span, value: &tree::Expression) {
        let value = self.by_value(value);
        let object = self.this_itself(name);
        let object = self.keep(object);
        self.write_field(Kind::OBJECT, field, &object, value, name);
    }

    /// `object` is evaluated several times, so it must be a constant or a plain load.
    pub(super) fn write_field(
        &mut self,
        kind: Kind,
        field: Field,
        object: &Expression,
        value: Argument,
        span: Span,
    ) {
        let ty = tree::Type::of_field(field, kind, self.names);
        if ty.is_compound() {
            let member = self.field_of(object.clone(), kind, field, "");
            let value = self.parts_of(value, member.element, span);
            return self.write(&member, value, span);
        }
        let value = value.into_value();
        let span = value.span;
        let value = self.convert(value, ty);
        match field {
            Field::Attribute(attribute) => {
                self.write_attribute(kind, attribute, object, value, span)
            }
            Field::Member(_) | Field::Position => {
                let member = Expression::new(
                    value.ty,
                    Operation::Load(Place::Element(self.names.column_of(field))),
                    [object.clone()],
                );
                self.emit(Statement::store(member, value));
            }
        }
    }

    /// `object` is evaluated several times, so it must be a constant or a plain load.
    pub(super) fn write_attribute(
        &mut self,
        kind: Kind,
        attribute: Attribute,
        object: &Expression,
        value: Expression,
        span: Span,
    ) {
        self.write_attribute_alone(kind, attribute, object, value, span);
        if let Some([whole, exact]) = Attribute::POSITION
            .into_iter()
            .find(|[whole, _]| *whole == attribute && self.tree.usage.has_positions)
        {
            self.emit(Statement::set_attribute(
                exact,
                object.clone(),
                Expression::attribute(whole, object.clone()).widened(),
            ));
        }
    }

    /// The same, but a write to `x` or `y` leaves `position` as it is.
    pub(super) fn write_attribute_alone(
        &mut self,
        kind: Kind,
        attribute: Attribute,
        object: &Expression,
        value: Expression,
        span: Span,
    ) {
        if attribute == Attribute::Class {
            let arguments = vec![object.clone().referred(), value, self.callers_site(span, "")];
            return self.call_hook(Hook::SetClass, arguments, span);
        }
        let site = matches!(
            attribute,
            Attribute::Filename | Attribute::Image | Attribute::Font | Attribute::Sprite
        )
        .then(|| self.callers_site(span, ""));
        let for_shape = |shape, value| write(shape, attribute, object, value, site.clone());
        if let Kind::Shape(shape) = kind {
            return self.builder.code.extend(for_shape(shape, value));
        }
        let value = self.keep(value);
        let plain = for_shape(Shape::Rectangle, value.clone());
        let cases = Shape::ALL
            .into_iter()
            .map(|shape| (vec![shape as i32], for_shape(shape, value.clone())));
        let cases: Vec<_> = cases.filter(|(_, special)| *special != plain).collect();
        if cases.is_empty() {
            return self.builder.code.extend(plain);
        }
        self.emit(Statement::Switch {
            value: Expression::call(Builtin::ShapeOf, [object.clone()]),
            cases,
            otherwise: plain,
        });
    }
}
