//! Makes objects: declared ones, a forward's placeholder, and those that are spawned.

use gpl_abi::attribute::Shape;
use gpl_abi::builtins::Builtin;
use gpl_abi::keys::Group;
use gpl_abi::manifest::Symbol;

use super::arguments::Argument;
use super::saving::key;
use super::{Lowered, Lowerer};
use crate::check::tree;
use crate::ir::{Expression, Operation, Statement};
use crate::library::Hook;
use crate::resolve::definitions::{DefinitionId, Meaning};
use crate::resolve::fields::Field;
use crate::source::Span;
use crate::syntax::ast::Kind;

type Fields = [(Field, tree::Expression)];

impl Lowerer<'_> {
    /// An `object` exists from the very start, so here it only takes its place in the order of drawing.
    pub(super) fn object(&mut self, id: DefinitionId, shape: Shape, fields: Option<&Fields>) {
        let definition = self.names.definition(id);
        if definition.class != 0 {
            self.enrol(self.values[&id].clone(), Expression::int(1));
        }
        let values = self.field_values(fields.unwrap_or_default());
        if definition.class == 0 {
            let (object, group) = self.create(id, shape, Expression::int(1));
            self.name_global(
                id,
                Symbol::Objects { shape, group, is_array: false },
                Vec::new(),
                true,
            );
            self.bind(id, object);
        } else if fields.is_some() {
            self.call_hook(
                Hook::Prepare,
                vec![self.values[&id].clone().referred()],
                definition.name.span,
            );
        }
        self.write_fields(shape, &self.values[&id].clone(), values);
    }

    pub(super) fn placeholder(&mut self, id: DefinitionId, shape: Shape) {
        let (object, _) = self.create(id, shape, Expression::int(1));
        self.bind(id, object);
    }

    pub(super) fn spawn(&mut self, shape: Shape, fields: &Fields, span: Span) -> Expression {
        let values = self.lasting_values(fields, Kind::Shape(shape));
        let arguments = [Expression::int(shape as i32), self.callers_site(span, "")];
        let object = self.keep(Expression::call(Builtin::Spawn, arguments));
        if shape == Shape::Object && !self.is_in_library() {
            self.call_hook(Hook::Prepare, vec![object.clone().referred()], span);
        }
        self.write_fields(shape, &object, values);
        // A later operand may destroy it and reuse its place, which only a reference would notice.
        object.referred()
    }

    /// `spawn Class(member = value)`. The members are set after the blocks have run.
    pub(super) fn spawn_heir(
        &mut self,
        class: &tree::Expression,
        fields: &Fields,
        span: Span,
    ) -> Expression {
        let class = self.converted(class, tree::Type::OBJECT);
        let class = Lowered { ir: self.frozen(class), ty: tree::Type::OBJECT, span };
        let mut values = self.lasting_values(fields, Kind::OBJECT);
        // The blocks may change anything that the values were read from.
        values
            .iter_mut()
            .filter_map(|(_, value, _)| value.value_mut())
            .for_each(|value| value.ir = self.keep(value.ir.clone()));
        let spawn = self.names.hook(Hook::Spawn).expect("a program with objects has their hooks");
        let born = self
            .invoke(spawn, Vec::new(), vec![Argument::Value(class)], (span, "spawn"))
            .expect("it returns one")
            .remove(0);
        if !values.is_empty() {
            let object = self.keep(born.clone().resolved());
            let (writes, ()) =
                self.collect(|lowerer| lowerer.write_fields(Shape::Object, &object, values));
            self.emit(Statement::when(object, writes));
        }
        born
    }

    /// Spawning may free the lists of a destroyed object, or run blocks, so those among the values are copied.
    fn lasting_values(&mut self, fields: &Fields, kind: Kind) -> Vec<(Field, Argument, Span)> {
        let mut values = self.field_values(fields);
        for (field, value, span) in
            values.iter_mut().filter(|(_, value, _)| !matches!(value, Argument::Value(_)))
        {
            let element =
                tree::Type::of_field(*field, kind, self.names).element().expect("it is a value");
            let parts = self.parts_of(value.clone(), element, *span);
            *value = Argument::Parts(self.copy_of(parts, element));
        }
        values
    }

    fn field_values(&mut self, fields: &Fields) -> Vec<(Field, Argument, Span)> {
        let sources: Vec<_> = fields.iter().map(|(_, value)| value).collect();
        let mut later = &sources[..];
        let lower = |lowerer: &mut Self, source: &tree::Expression| {
            later = &later[1..];
            let value = lowerer.by_value(source);
            lowerer.guard_argument(value, source, later)
        };
        let values = self.in_order(sources.iter().copied(), lower, Argument::value_mut);
        fields
            .iter()
            .zip(values)
            .map(|((field, source), value)| (*field, value, source.span))
            .collect()
    }

    fn write_fields(
        &mut self,
        shape: Shape,
        object: &Expression,
        values: Vec<(Field, Argument, Span)>,
    ) {
        values.into_iter().for_each(|(field, value, span)| {
            self.write_field(Kind::Shape(shape), field, object, value, span)
        });
    }

    /// Returns the first of the new objects, and the number of their group.
    pub(super) fn create(
        &mut self,
        id: DefinitionId,
        shape: Shape,
        count: Expression,
    ) -> (Expression, u32) {
        let definition = self.names.definition(id);
        let is_placeholder = matches!(definition.meaning, Meaning::Placeholder(_));
        let needs_enrolling =
            !is_placeholder && (shape == Shape::Object || definition.home.scene != 0);
        let maker = if is_placeholder || needs_enrolling {
            Builtin::CreatePlaceholder
        } else {
            Builtin::CreateObjects
        };
        let place = self.place_for(&count);
        let creation = Expression::call(
            maker,
            [Expression::int(shape as i32), Expression::int(place.unwrap_or(0)), count.clone()],
        );
        let first = match place {
            Some(first) => {
                self.emit(Statement::Evaluate(creation));
                Expression::int(first)
            }
            None => self.remember(id, "first", creation),
        };
        if shape == Shape::Object {
            self.emit(Statement::call(
                Builtin::Declare,
                [first.clone(), count.clone(), Expression::int(definition.class as i32)],
            ));
        }
        if needs_enrolling {
            self.enrol(first.clone(), count);
        }
        let name =
            format!("{}{}", if is_placeholder { "forward " } else { "" }, definition.name.text);
        let groups = &mut self.program.manifest.keys.groups;
        groups.push(Group { key: key(self.names, definition.home, &name), ..Group::default() });
        (first, groups.len() as u32 - 1)
    }

    /// Objects have places of their own at build time, until one array's size is not known.
    fn place_for(&mut self, count: &Expression) -> Option<i32> {
        self.has_unplaced_objects |= count.as_int().is_none();
        let count = count.as_int().filter(|_| !self.has_unplaced_objects)?;
        let placed = &mut self.program.manifest.placed_objects;
        *placed += count as u32;
        Some(1 + *placed as i32 - count)
    }

    /// Gives objects to the scene that is being lowered, or to the whole game.
    fn enrol(&mut self, first: Expression, count: Expression) {
        let scene = Expression::int(self.names.scene_value(self.builder.home.scene));
        // Neighbours are enrolled together, or a large game would start with a thousand calls.
        if let Some(Statement::Evaluate(Expression {
            operation: Operation::Call(Builtin::Enrol),
            operands,
            ..
        })) = self.builder.code.last_mut()
            && let [Some(start), Some(length), Some(first), Some(count)] =
                [&operands[0], &operands[1], &first, &count].map(Expression::as_int)
            && start + length == first
            && operands[2] == scene
        {
            return operands[1] = Expression::int(length + count);
        }
        self.emit(Statement::call(Builtin::Enrol, [first, count, scene]));
    }
}
