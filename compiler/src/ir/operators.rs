//! What each operation gives, for those that need nothing but their operands.
//!
//! The interpreter, the checker's build-time evaluation and constant folding all come here.

use gpl_abi::builtins::Effect;
use gpl_abi::fault::Fault;
use gpl_abi::manifest::SiteId;
use gpl_abi::text::Text;
use gpl_abi::value::Value;

use crate::ir::{Comparison, Expression, Operation};

/// `None` if the operation reads or changes the world. The operands may be used up.
pub fn apply(
    operation: &Operation,
    operands: &mut [Value],
    mut report: impl FnMut(SiteId, Fault),
) -> Option<Value> {
    let mut fail = |site: &SiteId, fault| {
        report(*site, fault);
        Value::Int(0)
    };
    Some(match (operation, &mut *operands) {
        (Operation::Constant(value), _) => value.clone(),
        (Operation::Load(_) | Operation::Collides(_) | Operation::CheckAlive(..), _) => {
            return None;
        }
        (Operation::OrSpare, [position, _]) => {
            return (position.int() >= 0).then(|| position.clone());
        }
        (Operation::Refer | Operation::Resolve | Operation::Dereference(_), _) => return None,
        (Operation::IndexOrLeave(_) | Operation::ObjectOrLeave(_), _) => return None,
        (Operation::Referent, [Value::Reference(reference)]) => {
            Value::Int(gpl_abi::reference::object(*reference) as i32)
        }
        (Operation::Select, [condition, one, other]) => {
            if condition.int() != 0 {
                one.clone()
            } else {
                other.clone()
            }
        }
        (Operation::Compare(comparison), [Value::Reference(left), Value::Reference(right)]) => {
            compare(*comparison, left, right).into()
        }
        (Operation::Call(builtin), _) if builtin.signature().effect != Effect::Pure => return None,
        (Operation::Call(builtin), arguments) => builtin.evaluate(arguments),
        (Operation::Join(site), pieces) => join(pieces, |fault| report(*site, fault)),
        (Operation::Divide(site), [_, Value::Int(0)]) => fail(site, Fault::DivisionByZero),
        (Operation::Remainder(site), [_, Value::Int(0)]) => fail(site, Fault::RemainderByZero),
        (Operation::CheckIndex(site), &mut [Value::Int(index), Value::Int(length), _]) => {
            if (0..length).contains(&index) {
                Value::Int(index)
            } else {
                fail(site, Fault::BadIndex { index, length })
            }
        }
        (_, [Value::Int(operand)]) => unary_int(operation, *operand),
        (_, [Value::Double(operand)]) => unary_double(operation, *operand),
        (_, [Value::Int(left), Value::Int(right)]) => binary_int(operation, *left, *right),
        (_, [Value::Double(left), Value::Double(right)]) => binary_double(operation, *left, *right),
        _ => unreachable!("{operation:?} does not take {operands:?}"),
    })
}

/// The value of an operation on constants, unless it goes wrong: that is for the game to report.
pub fn on_constants(operation: &Operation, mut operands: Vec<Value>) -> Option<Value> {
    let mut is_faulty = false;
    apply(operation, &mut operands, |_, _| is_faulty = true).filter(|_| !is_faulty)
}

/// The value of an expression that has only constants in it.
pub fn constant_value(expression: &Expression) -> Option<Value> {
    on_constants(
        &expression.operation,
        expression.operands.iter().map(constant_value).collect::<Option<_>>()?,
    )
}

/// The result of `&&` or `||` when this left operand is enough to decide it.
pub fn short_circuit(operation: &Operation, left: &Value) -> Option<Value> {
    match (operation, left) {
        (Operation::And, Value::Int(0)) => Some(false.into()),
        (Operation::Or, Value::Int(left)) if *left != 0 => Some(true.into()),
        _ => None,
    }
}

fn unary_int(operation: &Operation, operand: i32) -> Value {
    match operation {
        Operation::Negate => Value::Int(operand.wrapping_neg()),
        Operation::Abs => Value::Int(operand.wrapping_abs()),
        Operation::ToDouble => Value::Double(operand.into()),
        _ => unreachable!("{operation:?} does not take an int"),
    }
}

fn unary_double(operation: &Operation, operand: f64) -> Value {
    match operation {
        Operation::Negate => Value::Double(-operand),
        Operation::Abs => Value::Double(operand.abs()),
        Operation::Sqrt => Value::Double(operand.sqrt()),
        Operation::Floor => Value::Int(operand.floor() as i32),
        Operation::Truncate => Value::Int(operand as i32),
        _ => unreachable!("{operation:?} does not take a double"),
    }
}

fn binary_int(operation: &Operation, left: i32, right: i32) -> Value {
    Value::Int(match operation {
        Operation::Add => left.wrapping_add(right),
        Operation::Subtract => left.wrapping_sub(right),
        Operation::Multiply => left.wrapping_mul(right),
        Operation::Divide(_) => left.wrapping_div(right),
        Operation::Remainder(_) => left.wrapping_rem(right),
        Operation::BitAnd => left & right,
        Operation::BitOr => left | right,
        Operation::BitXor => left ^ right,
        Operation::ShiftLeft => left.wrapping_shl(right as u32),
        Operation::ShiftRight => left.wrapping_shr(right as u32),
        Operation::Compare(comparison) => compare(*comparison, left, right).into(),
        Operation::Within => (0..right).contains(&left).into(),
        Operation::And => (left != 0 && right != 0).into(),
        Operation::Or => (left != 0 || right != 0).into(),
        _ => unreachable!("{operation:?} does not take two ints"),
    })
}

fn binary_double(operation: &Operation, left: f64, right: f64) -> Value {
    Value::Double(match operation {
        Operation::Add => left + right,
        Operation::Subtract => left - right,
        Operation::Multiply => left * right,
        Operation::Divide(_) => left / right,
        Operation::Compare(comparison) => return compare(*comparison, left, right).into(),
        _ => unreachable!("{operation:?} does not take two doubles"),
    })
}

fn compare<T: PartialOrd>(comparison: Comparison, left: T, right: T) -> bool {
    match comparison {
        Comparison::Equal => left == right,
        Comparison::NotEqual => left != right,
        Comparison::Less => left < right,
        Comparison::LessOrEqual => left <= right,
        Comparison::Greater => left > right,
        Comparison::GreaterOrEqual => left >= right,
    }
}

fn join(pieces: &mut [Value], report: impl FnOnce(Fault)) -> Value {
    // Growing the first piece saves a copy when nothing else holds it.
    let mut text = Text::default();
    if let Value::String(first) = &mut pieces[0] {
        text = std::mem::take(first);
    }
    if text.extend(pieces.iter().map(Value::piece)).is_err() {
        report(Fault::StringTooLong);
    }
    Value::String(text)
}
