//! Makes objects: declared ones, a forward's placeholder, and those that are spawned.

use gpl_runtime::attribute::{Attribute, Shape};
use gpl_runtime::builtins::Builtin;
use gpl_runtime::manifest::Symbol;

use super::scope::{Binding, Meaning};
use super::types::{Ty, Typed};
use super::{Checker, errors};
use crate::diagnostics::Diagnostic;
use crate::ir::{Expression, Statement};
use crate::source::Span;
use crate::syntax::ast::{self, Declaration, Kind, Name};

type Attributes<'a> = [(Name<'a>, ast::Expression<'a>)];

impl<'a> Checker<'a> {
    pub(super) fn object(
        &mut self,
        declaration: &Declaration<'a>,
        shape: Shape,
        attributes: &'a Attributes<'a>,
    ) {
        let &Declaration { name, span, .. } = declaration;
        let values = self.values(attributes.iter().map(|(_, value)| value));
        if !self.is_new(name, span) {
            return;
        }
        let (object, group) = self.create(name, Builtin::CreateObjects, shape, Expression::int(1));
        for ((attribute, _), value) in attributes.iter().zip(values) {
            self.initial_attribute(name.text, shape, &object, (*attribute, value), span);
            self.try_out(span);
        }
        let symbol = Symbol::Objects { shape, group, is_array: false };
        self.bind(name, Meaning::object(Kind::Shape(shape), object), Some(symbol));
    }

    pub(super) fn spawn(
        &mut self,
        kind: Kind,
        attributes: &'a Attributes<'a>,
        span: Span,
    ) -> Typed {
        let values = self.values(attributes.iter().map(|(_, value)| value));
        let Kind::Shape(shape) = kind else {
            self.complain(Diagnostic::error(span, "`spawn` needs one shape, such as `rectangle`"));
            return Typed::invalid(span);
        };
        let arguments = [Expression::int(shape as i32), self.site(span, "").into()];
        let object = self.keep(Expression::call(Builtin::Spawn, arguments));
        for ((attribute, _), value) in attributes.iter().zip(values) {
            self.initial_attribute("spawn", shape, &object, (*attribute, value), span);
        }
        // A later operand may destroy it and reuse its place, which only a reference would notice.
        let reference = self.reference_to(Typed { ty: Ty::Object(kind), ir: object, span });
        Typed { ty: Ty::Object(kind), ir: reference, span }
    }

    fn initial_attribute(
        &mut self,
        owner: &str,
        shape: Shape,
        object: &Expression,
        (name, value): (Name, Typed),
        construct: Span,
    ) {
        let kind = Kind::Shape(shape);
        let Some(attribute) = self.attribute(kind, name.text) else {
            let error = errors::unknown_parameter(owner, kind, name)
                .maybe_help(self.hint(|| self.attribute_hint(kind, name.text)));
            return self.report(error, construct);
        };
        if attribute == Attribute::AnimationBlock {
            self.note_use(&value);
        }
        match (Ty::of_attribute(attribute, kind), value.ty) {
            (wanted, found) if wanted.holds(found) => {
                let (span, value) = (value.span, self.coerce(value, wanted));
                self.write_attribute(kind, attribute, object, value, span);
            }
            (Ty::Slot(_), Ty::Code(block) | Ty::Slot(block)) => {
                self.report(errors::initial_block_shape(kind, block, &value), construct);
            }
            (wanted, _) => {
                self.report(errors::parameter_type(owner, name, wanted, &value), construct)
            }
        }
    }

    pub(super) fn placeholder(&mut self, kind: Kind, name: Option<Name<'a>>, forward: Span) {
        let (Kind::Shape(shape), Some(name)) = (kind, name) else { return };
        if !self.scope.own().placeholders.contains_key(name.text) {
            let (object, _) =
                self.create(name, Builtin::CreatePlaceholder, shape, Expression::int(1));
            self.try_out(forward);
            let (meaning, ready_after) = (Meaning::object(kind, object), self.start_up.add(name));
            self.scope
                .own()
                .placeholders
                .insert(name.text, Binding { name, meaning, symbol: None, ready_after });
        }
    }

    /// Returns the first of the new objects, and the number of their group.
    pub(super) fn create(
        &mut self,
        name: Name,
        maker: Builtin,
        shape: Shape,
        count: Expression,
    ) -> (Expression, u32) {
        // Objects have places of their own at build time, until one array's size is not known.
        let manifest = &mut self.program.manifest;
        self.start_up.has_unplaced_objects |= count.as_int().is_none();
        let place = count.as_int().filter(|_| !self.start_up.has_unplaced_objects).map(|count| {
            manifest.placed_objects += count as u32;
            1 + manifest.placed_objects as i32 - count
        });
        let arguments = [Expression::int(shape as i32), Expression::int(place.unwrap_or(0)), count];
        let creation = Expression::call(maker, arguments);
        let first = match place {
            Some(first) => {
                self.emit(Statement::Evaluate(creation));
                Expression::int(first)
            }
            None => self.remember(name, "first", creation),
        };
        self.start_up.group_count += 1;
        (first, self.start_up.group_count - 1)
    }
}
