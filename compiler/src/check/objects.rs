//! Makes objects: declared ones, a forward's placeholder, and those that are spawned.

use gpl_abi::attribute::{Attribute, Shape};
use gpl_abi::builtins::Builtin;
use gpl_abi::keys::Group;
use gpl_abi::manifest::Symbol;

use super::index::{Referent, Role, Usage};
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
        self.initial_attributes(name.text, shape, &object, attributes.iter().zip(values), span);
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
        let arguments = [Expression::int(shape as i32), self.callers_site(span, "")];
        let object = self.keep(Expression::call(Builtin::Spawn, arguments));
        if shape == Shape::Object && !self.is_in_library() {
            self.call_objects("_prepare", vec![object.clone().referred()], span);
        }
        self.initial_attributes("spawn", shape, &object, attributes.iter().zip(values), span);
        // A later operand may destroy it and reuse its place, which only a reference would notice.
        let reference = self.reference_to(Typed { ty: Ty::Object(kind), ir: object, span });
        Typed { ty: Ty::Object(kind), ir: reference, span }
    }

    pub(super) fn initial_attributes(
        &mut self,
        owner: &str,
        shape: Shape,
        object: &Expression,
        given: impl Iterator<Item = (&'a (Name<'a>, ast::Expression<'a>), Typed)>,
        construct: Span,
    ) {
        for ((attribute, _), value) in given {
            self.initial_attribute(owner, shape, object, (*attribute, value), construct);
            if owner != "spawn" {
                self.try_out(construct);
            }
        }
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
            if shape == Shape::Object {
                return self.initial_member(object, name, value);
            }
            let error = errors::unknown_parameter(owner, kind, name)
                .maybe_help(self.hint(|| self.attribute_hint(kind, name.text)));
            return self.report(error, construct);
        };
        self.note(name, Referent::Attribute(attribute), Usage::Use);
        self.warn_of_derived(kind, attribute, name.span);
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

    fn initial_member(&mut self, object: &Expression, name: Name, value: Typed) {
        match self.field(name) {
            Ok(field) => self.write_field(field, object, value),
            Err(error) => self.complain(*error),
        }
    }

    pub(super) fn placeholder(&mut self, kind: Kind, name: Option<Name<'a>>, forward: Span) {
        let (Kind::Shape(shape), Some(name)) = (kind, name) else { return };
        if shape != Shape::Object && !self.scope.own().placeholders.contains_key(name.text) {
            let (object, _) =
                self.create(name, Builtin::CreatePlaceholder, shape, Expression::int(1));
            self.try_out(forward);
            self.note_definition(name, Role::Object, Some(Ty::Object(kind)));
            let (meaning, ready_after) = (Meaning::object(kind, object), self.start_up.add(name));
            self.scope
                .own()
                .placeholders
                .insert(name.text, Binding { ready_after, ..Binding::new(name, meaning) });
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
        let needs_enrolling =
            maker == Builtin::CreateObjects && (shape == Shape::Object || self.scope.scene != 0);
        let arguments =
            [Expression::int(shape as i32), Expression::int(place.unwrap_or(0)), count.clone()];
        let creation = Expression::call(
            if needs_enrolling { Builtin::CreatePlaceholder } else { maker },
            arguments,
        );
        let first = match place {
            Some(first) => {
                self.emit(Statement::Evaluate(creation));
                Expression::int(first)
            }
            None => self.remember(name, "first", creation),
        };
        if shape == Shape::Object {
            let declaration = Expression::int(self.declaration_number() as i32);
            self.emit(Statement::call(
                Builtin::Declare,
                [first.clone(), count.clone(), declaration],
            ));
        }
        if needs_enrolling {
            self.enrol(first.clone(), count);
        }
        let is_parameter = maker == Builtin::CreatePlaceholder;
        let key = self.key(&format!("{}{}", if is_parameter { "forward " } else { "" }, name.text));
        self.program.manifest.keys.groups.push(Group { key, ..Group::default() });
        (first, self.program.manifest.keys.groups.len() as u32 - 1)
    }
}
