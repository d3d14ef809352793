//! Variables, elements and fields, with the checks that reaching them takes.

use gpl_abi::attribute::Shape;
use gpl_abi::value::Type;

use super::arrays::Array;
use super::data::local_in;
use super::{Lowered, Lowerer};
use crate::check::tree::{self, ExpressionKind};
use crate::ir::{Expression, Operation, Place, Purpose, Statement};
use crate::resolve::definitions::{DefinitionId, Meaning, RoutineKind};
use crate::resolve::fields::Field;
use crate::source::Span;
use crate::syntax::ast::Kind;

impl Lowerer<'_> {
    /// One variable is lowered again for each instance of its function, and for each function that copies it.
    pub(super) fn forget(&mut self, id: DefinitionId) {
        self.values.remove(&id);
        self.arrays.remove(&id);
        self.paths.remove(&id);
        self.known.remove(&id);
    }

    pub(super) fn bind(&mut self, id: DefinitionId, value: Expression) {
        self.forget(id);
        self.builder
            .volatile
            .extend(local_in(&value).filter(|_| self.tree.usage.lent.contains(&id)));
        let definition = self.names.definition(id);
        if definition.is_local {
            self.name_local(&value, definition.name.text);
        }
        self.values.insert(id, value);
    }

    pub(super) fn bind_array(&mut self, id: DefinitionId, array: Array) {
        self.forget(id);
        let definition = self.names.definition(id);
        if definition.is_local {
            let name = definition.name.text;
            self.name_local(&array.storage.number(), name);
            (0..)
                .zip(&array.dimensions)
                .for_each(|(axis, dimension)| self.name_local(dimension, format!("{name}.{axis}")));
        }
        self.arrays.insert(id, array);
    }

    /// In a function, a forward's parameter stands for the object that the block is running for. While no
    /// such block runs, it is the placeholder that the forward has made.
    pub(super) fn variable(&mut self, id: DefinitionId) -> Expression {
        let value = self.values[&id].clone();
        let definition = self.names.definition(id);
        if !matches!(
            (definition.meaning, self.function().purpose),
            (Meaning::Placeholder(_), Purpose::Function { .. })
        ) {
            return value;
        }
        let running = self.running_objects.entry(id).or_insert_with(|| {
            let table = self.program.add_table(
                format!("{}.running", definition.name.text),
                Type::Int,
                Some(1),
            );
            Expression::load(Place::Global(table), Type::Int)
        });
        Expression::new(Type::Int, Operation::Select, [running.clone(), running.clone(), value])
    }

    /// Has each animation block say which object it is running for, where a function asks.
    pub(super) fn publish_running_objects(&mut self) {
        for (routine, function) in self.names.routines.iter().zip(&mut self.program.functions) {
            if let RoutineKind::Animation { placeholder: Some(placeholder) } = routine.kind
                && let Some(running) = self.running_objects.get(&placeholder)
                && let Some(&object) = function.parameters.first()
            {
                let body = std::mem::take(&mut function.body);
                function.body = function.without_returns(body, None);
                function.body.insert(0, Statement::store(running.clone(), function.load(object)));
                function.body.push(Statement::store(running.clone(), Expression::int(0)));
            }
        }
    }

    pub(super) fn element(
        &mut self,
        id: DefinitionId,
        indexes: &[tree::Expression],
        span: Span,
    ) -> Expression {
        let name = self.names.definition(id).name.text;
        let indexes = self
            .values(indexes)
            .into_iter()
            .map(|index| (index.ir, self.site(span, name)))
            .collect();
        let array = &self.arrays[&id];
        array.at(array.position(indexes))
    }

    pub(super) fn field(
        &mut self,
        object: &tree::Expression,
        field: Field,
        ty: tree::Type,
    ) -> Expression {
        let object = match object.kind {
            ExpressionKind::This => self.this_itself(object.span),
            _ => {
                let object = self.expression(object);
                self.object_itself(object)
            }
        };
        Expression::new(
            ty.storage(),
            Operation::Load(Place::Element(self.names.column_of(field))),
            [object],
        )
    }

    /// The int that an object is. On the way it is checked that the object has not been destroyed.
    pub(super) fn object_itself(&mut self, object: Lowered) -> Expression {
        let name = self.names.written_name(object.span);
        self.named_object_itself(object, name)
    }

    /// `name` is what an error calls it.
    pub(super) fn named_object_itself(
        &mut self,
        Lowered { ir, ty, span }: Lowered,
        name: &str,
    ) -> Expression {
        match ty {
            _ if ir.ty == Type::Reference => self.dereference(ir, span, name),
            tree::Type::Object(kind) if self.needs_check(&ir, kind) => {
                let shape = if let Kind::Shape(shape) = kind { Some(shape) } else { None };
                Expression::new(
                    Type::Int,
                    Operation::CheckAlive(self.site(span, name), shape),
                    [ir],
                )
            }
            _ => ir,
        }
    }

    /// A declared object is named by its number and not by a reference, so each use is checked on its own.
    /// A parameter needs no check, since it is an animation's own object, or its caller has checked it.
    fn needs_check(&mut self, object: &Expression, kind: Kind) -> bool {
        let is_parameter = match object.operation {
            Operation::Load(Place::Local(local)) => self.function().parameters.contains(&local),
            _ => false,
        };
        self.may_be_destroyed(kind) && !is_parameter && !self.is_global() && !self.is_in_library()
    }

    pub(super) fn may_be_destroyed(&self, kind: Kind) -> bool {
        let is_of_kind = |shape: &Shape| kind == Kind::Any || kind == Kind::Shape(*shape);
        self.tree.destroyed.iter().any(is_of_kind)
    }

    /// `name` is what an error calls the reference.
    pub(super) fn dereference(
        &mut self,
        reference: Expression,
        span: Span,
        name: &str,
    ) -> Expression {
        Expression::new(Type::Int, Operation::Dereference(self.site(span, name)), [reference])
    }
}

/// The placeholder, if this chooses between one and the running object. That choice cannot change during
/// a call, so it needs a temporary no more than the placeholder does.
pub fn placeholder_in(object: &Expression) -> &Expression {
    match (&object.operation, &object.operands[..]) {
        (Operation::Select, [asked, running, placeholder]) if asked == running => placeholder,
        _ => object,
    }
}
