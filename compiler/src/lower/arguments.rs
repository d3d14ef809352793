//! Evaluates the arguments of a call, each in the form that its parameter needs.

use gpl_abi::builtins::Builtin;
use gpl_abi::value::Type;

use super::arrays::{Array, Storage};
use super::data::{Known, Parts, Path};
use super::saving::extents;
use super::{Lowered, Lowerer};
use crate::check::tree::{self, Call, Callee, ExpressionKind, Passing};
use crate::ir::{Expression, Statement};
use crate::resolve::Intrinsic;
use crate::resolve::definitions::RoutineId;
use crate::resolve::element::Element;
use crate::source::Span;

/// What a call can be given.
#[derive(Clone)]
pub enum Argument {
    Value(Lowered),
    Parts(Parts),
    Function(Known),
    /// These two are the caller's own: a whole array of plain values, and anything else.
    Array(Array),
    Path(Path),
}

impl Argument {
    pub fn value_mut(&mut self) -> Option<&mut Lowered> {
        if let Argument::Value(value) = self { Some(value) } else { None }
    }

    pub fn into_value(self) -> Lowered {
        let Argument::Value(value) = self else {
            unreachable!("the checker allows only a single value here")
        };
        value
    }
}

impl Lowerer<'_> {
    /// The routine that a call runs, unless it is built in.
    pub(super) fn callee_of(&self, call: &Call) -> Option<RoutineId> {
        match call.callee {
            Callee::Function(routine) => Some(routine),
            Callee::Method(selector, _) => Some(self.names.methods.selector(selector).dispatcher),
            Callee::Intrinsic(_) | Callee::Builtin(_) => None,
        }
    }

    /// The object before the dot comes first, if there is one.
    pub(super) fn arguments(&mut self, call: &Call) -> Vec<Argument> {
        let operands: Vec<_> = call.operands().collect();
        let callee = self.callee_of(call);
        let receivers = operands.len() - call.arguments.len();
        let is_own =
            |lowerer: &Self, position: usize| match (callee, position.checked_sub(receivers)) {
                (_, None) => false,
                (Some(routine), Some(position)) => matches!(
                    lowerer.heading(routine).parameters[position].passing,
                    Passing::Alias { .. }
                ),
                (None, _)
                    if matches!(
                        call.callee,
                        Callee::Intrinsic(Intrinsic::Hash | Intrinsic::IsSameKey)
                    ) =>
                {
                    false
                }
                (None, _) => position == 0 && operands[0].ty.is_compound(),
            };
        let mut position = 0;
        let lower = |lowerer: &mut Self, operand: &tree::Expression| {
            let argument = if is_own(lowerer, position) {
                lowerer.alias(operand, callee)
            } else {
                lowerer.by_value(operand)
            };
            position += 1;
            lowerer.guard_argument(argument, operand, &operands[position..])
        };
        self.in_order(operands.iter().copied(), lower, Argument::value_mut)
    }

    /// A row comes as an array with fewer dimensions, which is good only for its length.
    pub(super) fn plain_array(&mut self, argument: &tree::Expression) -> Option<Array> {
        let (id, indexes) = match (&argument.kind, argument.ty) {
            (ExpressionKind::Array(id, indexes), tree::Type::Array(_) | tree::Type::Row(_)) => {
                (id, &indexes[..])
            }
            (ExpressionKind::Variable(id), tree::Type::Array(_)) => (id, &[][..]),
            _ => return None,
        };
        let mut array = match (self.arrays.get(id), self.paths.get(id), argument.ty) {
            (Some(array), ..) => array.clone(),
            (_, Some(grid), tree::Type::Row(_)) => Array {
                dimensions: grid.dimensions().to_vec(),
                ..Array::list(Expression::int(0), Element::INT)
            },
            _ => return None,
        };
        self.values(indexes);
        array.dimensions.drain(..indexes.len());
        Some(array)
    }

    fn alias(&mut self, argument: &tree::Expression, callee: Option<RoutineId>) -> Argument {
        match &argument.kind {
            ExpressionKind::Copy(original)
                if callee.is_some_and(|callee| !self.changes_lists(callee)) =>
            {
                self.alias(original, None)
            }
            // The tables of a constant are shared by all that use it.
            ExpressionKind::Data(_) if callee.is_some_and(|callee| self.changes_lists(callee)) => {
                let element = argument.ty.element().expect("it is a value");
                let value = self.parts(argument, element);
                Argument::Path(Path::of(self.copy_of(value, element), element, ""))
            }
            _ => self
                .plain_array(argument)
                .map_or_else(|| Argument::Path(self.path_to(argument)), Argument::Array),
        }
    }

    pub(super) fn by_value(&mut self, argument: &tree::Expression) -> Argument {
        match argument.ty.element().filter(|_| argument.ty.is_compound()) {
            None => Argument::Value(self.expression(argument)),
            Some(_) if let Some(known) = self.known_function(argument) => Argument::Function(known),
            Some(element) => Argument::Parts(self.parts(argument, element)),
        }
    }

    /// Keeps an argument as it is, through whatever the later ones do.
    pub(super) fn guard_argument(
        &mut self,
        argument: Argument,
        source: &tree::Expression,
        later: &[&tree::Expression],
    ) -> Argument {
        let has_call = || later.iter().any(|operand| operand.any(&tree::Expression::is_call));
        match (argument, source.ty.element()) {
            (Argument::Path(mut path), _) if has_call() => {
                self.freeze(&mut path);
                Argument::Path(path)
            }
            (value @ (Argument::Parts(_) | Argument::Function(_)), Some(element)) if has_call() => {
                let parts = self.parts_of(value, element, source.span);
                Argument::Parts(self.guard(parts, element, later))
            }
            (other, _) => other,
        }
    }

    /// An argument as a value of a type that holds it.
    pub(super) fn parts_of(&mut self, argument: Argument, element: Element, span: Span) -> Parts {
        match argument {
            Argument::Value(value) if element.is_single() => {
                vec![self.convert(value, element.into())]
            }
            Argument::Value(_) => self.default_parts(element),
            Argument::Parts(parts) => parts,
            Argument::Function(known) => self.closure(known, element, span),
            Argument::Array(array) => vec![self.shared_number(&array)],
            Argument::Path(path) => self.read(&path, span),
        }
    }

    /// The number by which other code reaches an array. Declared objects are listed in a table first.
    pub(super) fn shared_number(&mut self, array: &Array) -> Expression {
        match &array.storage {
            Storage::Table(table) => _ = self.program.shared_tables.insert(*table),
            Storage::Numbered(_) => {}
            Storage::Objects(first) => {
                let first_object = extents(std::slice::from_ref(first)).pop();
                let table =
                    self.local_table(Type::Reference, extents(&array.dimensions), first_object);
                self.emit(Statement::call(
                    Builtin::ListObjects,
                    [table.clone(), first.clone(), array.element_count()],
                ));
                return table;
            }
        }
        array.storage.number()
    }
}
