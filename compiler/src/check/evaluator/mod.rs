//! Works out values at build time.
//!
//! The checker runs each global's declaration here, to give constants and sizes their values and to find
//! errors such as a division by zero. What depends on `random`, a collision or a call is unknown, which is
//! `None` here, and is checked when the game starts instead.

mod state;

use gpl_abi::builtins::Builtin;
use gpl_abi::data::Datum;
use gpl_abi::fault::Fault;
use gpl_abi::manifest::SiteId;
use gpl_abi::value::Value;
use rustc_hash::FxHashMap;

use super::tree::{Call, Callee, Expression, ExpressionKind};
use super::types::{Scalar, Type};
use crate::ir::{self, operators::constant_value};
use crate::resolve::definitions::{DefinitionId, Meaning};
use crate::resolve::{Intrinsic, Names};
use crate::semantics::operators;
use crate::syntax::ast::{BinaryOperator, UnaryOperator};
pub use state::Evaluator;

/// A longer result counts as unknown, so that declarations that double a string cannot fill memory.
const MAX_KNOWN_BYTES: usize = 1 << 12;

/// What holds for the whole run of a game, wherever it is asked.
#[derive(Default)]
pub struct Known {
    pub constants: FxHashMap<DefinitionId, Value>,
    /// The constant structs, lists and dictionaries.
    pub data: FxHashMap<DefinitionId, Datum>,
    /// The sizes of each array that is declared with some, where they are known.
    pub sizes: FxHashMap<DefinitionId, Vec<Option<i32>>>,
}

impl Known {
    pub fn size(&self, array: DefinitionId, axis: usize) -> Option<i32> {
        self.sizes.get(&array)?[axis]
    }
}

/// An evaluator at work. A declared object is an int here, and any reference but `none` is unknown.
pub struct Evaluation<'a> {
    state: &'a mut Evaluator,
    names: &'a Names<'a>,
    known: &'a Known,
}

impl Evaluator {
    pub fn with<'a>(&'a mut self, names: &'a Names<'a>, known: &'a Known) -> Evaluation<'a> {
        Evaluation { state: self, names, known }
    }
}

impl Evaluation<'_> {
    pub fn evaluate(&mut self, expression: &Expression) -> Option<Value> {
        match &expression.kind {
            _ if expression.ty.is_compound() => self.skip(expression),
            ExpressionKind::Literal(value) | ExpressionKind::Constant(value) => Some(value.clone()),
            ExpressionKind::Invalid => Some(Value::Int(0)),
            ExpressionKind::None => Some(Scalar::Reference.zero()),
            ExpressionKind::This => None,
            ExpressionKind::Animation(routine) => Some(Value::Int(routine.0 as i32)),
            ExpressionKind::Variable(id) => {
                self.state.object(*id).map(Value::Int).or_else(|| self.state.variable(*id))
            }

            ExpressionKind::Array(array, indexes) => self.element(*array, indexes, expression),
            ExpressionKind::Field(object, field) => match self.evaluate(object)? {
                Value::Int(object) => self.state.field(object, self.names.column_of(*field)),
                _ => None,
            },
            ExpressionKind::Template(pieces) => {
                let pieces: Vec<_> = pieces
                    .iter()
                    .map(|piece| self.evaluate(piece).map(ir::Expression::constant))
                    .collect();
                fold(operators::template(pieces.into_iter().collect::<Option<_>>()?, no_site))
            }
            ExpressionKind::Unary(operator, operand) => self.unary(*operator, operand, expression),
            ExpressionKind::Binary(
                operator @ (BinaryOperator::And | BinaryOperator::Or),
                operands,
            ) => self.logical(*operator, operands),
            ExpressionKind::Binary(operator, operands) => {
                self.binary(*operator, operands, expression)
            }
            ExpressionKind::Choice(operands) => match self.evaluate(&operands[0]) {
                Some(condition) => {
                    let arm = &operands[if condition.int() != 0 { 1 } else { 2 }];
                    convert_from(self.evaluate(arm)?, arm.ty, expression.ty)
                }
                None => operands[1..].iter().find_map(|arm| self.skip(arm)),
            },
            ExpressionKind::Call(call)
                if let Callee::Intrinsic(Intrinsic::Length) = call.callee =>
            {
                self.length(&call.arguments[0])
            }
            _ => {
                expression.operands().into_iter().for_each(|operand| _ = self.evaluate(operand));
                self.allow_for(expression);
                None
            }
        }
    }

    /// Passes over an expression that may or may not run, allowing for all that it could change.
    fn skip(&mut self, expression: &Expression) -> Option<Value> {
        expression.operands().into_iter().for_each(|operand| _ = self.skip(operand));
        self.allow_for(expression);
        None
    }

    fn allow_for(&mut self, expression: &Expression) {
        match &expression.kind {
            ExpressionKind::Call(call)
                if matches!(call.callee, Callee::Intrinsic(Intrinsic::Length)) => {}
            ExpressionKind::Call(call) if !self.sees_variables(call) => {
                self.state.allow_for_changed_tables()
            }
            ExpressionKind::Spawn(..) if expression.ty != Type::OBJECT => {
                self.state.allow_for_changed_tables()
            }
            _ if expression.is_call() => self.state.allow_for_any_change(),
            _ => {}
        }
    }

    /// The library cannot change the program's variables, unless objects' blocks and methods lead back there.
    fn sees_variables(&self, call: &Call) -> bool {
        match call.callee {
            Callee::Function(function) => {
                // One that the checker has made may be given a function or a variable of the program's.
                let routine = self.names.routines.get(function.index());
                self.names.has_objects()
                    || routine.is_none_or(|routine| !self.names.is_in_library(routine.home))
            }
            Callee::Method(..) => true,
            Callee::Intrinsic(_) | Callee::Builtin(_) => false,
        }
    }

    fn element(
        &mut self,
        array: DefinitionId,
        indexes: &[Expression],
        whole: &Expression,
    ) -> Option<Value> {
        let indexes: Vec<_> = indexes.iter().map(|index| self.evaluate(index)).collect();
        let mut position = Some(0);
        for (axis, index) in indexes.into_iter().enumerate() {
            let known = index.map(|index| index.int()).zip(self.size(array, axis));
            let offset = known.map(|(index, length)| match (0..length).contains(&index) {
                true => (index, length),
                false => {
                    self.state.fail(
                        Fault::BadIndex { index, length },
                        self.names.definition(array).name.text,
                        whole,
                    );
                    (0, length)
                }
            });
            position = position.zip(offset).map(|(row, (index, length))| row * length + index);
        }
        match self.names.definition(array).meaning {
            Meaning::Array(form) if form.holds_objects => {
                Some(Value::Int(self.state.object(array)? + position?))
            }
            _ => self.state.element(array, position?, whole.ty.storage()),
        }
    }

    fn size(&self, array: DefinitionId, axis: usize) -> Option<i32> {
        if self.known.sizes.contains_key(&array) {
            self.known.size(array, axis)
        } else {
            self.state.length(array)
        }
    }

    fn length(&mut self, argument: &Expression) -> Option<Value> {
        if let ExpressionKind::Data(Datum::List(elements)) = &argument.kind {
            return Some(Value::Int(elements.len() as i32));
        }
        let (ExpressionKind::Array(array, indexes), Type::Array(_) | Type::Row(_)) =
            (&argument.kind, argument.ty)
        else {
            return fold(ir::Expression::call(
                Builtin::TextLength,
                [ir::Expression::constant(self.evaluate(argument)?)],
            ));
        };
        let is_element = !indexes.is_empty() && matches!(argument.ty, Type::Array(_));
        if is_element || argument.any(&Expression::is_call) {
            self.skip(argument)
        } else {
            self.size(*array, indexes.len()).map(Value::Int)
        }
    }

    fn unary(
        &mut self,
        operator: UnaryOperator,
        operand: &Expression,
        whole: &Expression,
    ) -> Option<Value> {
        let operand = self.evaluate(operand)?;
        if operator == UnaryOperator::Random && (operand.double() as i32) < 1 {
            self.state.fail(Fault::BadRandomRange(operand.clone()), "", whole);
        }
        fold(operators::unary(operator, ir::Expression::constant(operand), no_site))
    }

    fn logical(
        &mut self,
        operator: BinaryOperator,
        [left, right]: &[Expression; 2],
    ) -> Option<Value> {
        let Some(left) = self.evaluate(left) else { return self.skip(right) };
        let decides = (left.double() != 0.0) == (operator == BinaryOperator::Or);
        let last = if decides { left } else { self.evaluate(right)? };
        Some((last.double() != 0.0).into())
    }

    fn binary(
        &mut self,
        operator: BinaryOperator,
        operands: &[Expression; 2],
        whole: &Expression,
    ) -> Option<Value> {
        let [left, right] = operands
            .each_ref()
            .map(|operand| self.evaluate(operand).filter(|_| operand.ty.scalar().is_some()));
        let fault = match (operator, &right) {
            // Unlike a running game, the checker objects to a double divided by zero too.
            (BinaryOperator::Divide, Some(divisor)) if divisor.double() == 0.0 => {
                Fault::DivisionByZero
            }
            (BinaryOperator::Remainder, Some(Value::Int(0))) => Fault::RemainderByZero,
            _ => {
                return fold(operators::binary(
                    operator,
                    ir::Expression::constant(left?),
                    ir::Expression::constant(right?),
                    no_site,
                ));
            }
        };
        self.state.fail(fault, "", whole);
        Some(whole.ty.storage().zero())
    }
}

/// The same as [`convert`], given the value's own type. An enum's value becomes its name only when the game runs.
pub fn convert_from(value: Value, own: Type, ty: Type) -> Option<Value> {
    if own.is_enum() && ty == Type::STRING { None } else { convert(value, ty) }
}

/// Converts a value for a variable of a type that holds it.
pub fn convert(value: Value, ty: Type) -> Option<Value> {
    match (ty, &value) {
        (Type::Scalar(scalar), _) if scalar != value.ty() => {
            fold(operators::widen(ir::Expression::constant(value), scalar, no_site))
        }
        (Type::Object(_), Value::Int(_)) => None,
        (Type::Slot(_), Value::Reference(_)) => Some(Value::Int(0)),
        _ => Some(value),
    }
}

fn fold(code: ir::Expression) -> Option<Value> {
    constant_value(&code)
        .filter(|value| !matches!(value, Value::String(text) if text.len() > MAX_KNOWN_BYTES))
}

/// Folding gives up on an operation that goes wrong, so its site is never reported.
fn no_site() -> SiteId {
    SiteId(0)
}
