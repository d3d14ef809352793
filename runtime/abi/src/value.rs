//! The types that a running game stores.
//!
//! There are no others at run time: an object is an int that indexes the attribute columns, and an
//! animation block is an int that numbers it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::text::{Piece, Text};

/// The first three are ordered from narrow to wide, so that a value fits every type that is not less than its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Type {
    Int,
    Double,
    String,
    /// To an object that may be destroyed: the object in the low half, and its generation above.
    Reference,
}

impl Type {
    pub const ALL: [Type; 4] = [Type::Int, Type::Double, Type::String, Type::Reference];

    /// The bytes that one value takes in memory.
    #[inline]
    pub fn size(self) -> usize {
        match self {
            Type::Int => size_of::<i32>(),
            Type::Double => size_of::<f64>(),
            Type::String => size_of::<Text>(),
            Type::Reference => size_of::<u64>(),
        }
    }

    /// What a variable holds before it is assigned.
    #[inline]
    pub fn zero(self) -> Value {
        match self {
            Type::Int => Value::Int(0),
            Type::Double => Value::Double(0.0),
            Type::String => Value::String(Text::default()),
            Type::Reference => Value::Reference(0),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Type::Int => "int",
            Type::Double => "double",
            Type::String => "string",
            Type::Reference => "reference",
        })
    }
}

#[derive(Clone, Debug)]
pub enum Value {
    Int(i32),
    Double(f64),
    String(Text),
    Reference(u64),
}

/// Whether one could stand in for the other, which 0.0 and -0.0 could not. A script's `==` is not this.
impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Int(one), Value::Int(other)) => one == other,
            (Value::Double(one), Value::Double(other)) => one.to_bits() == other.to_bits(),
            (Value::String(one), Value::String(other)) => one == other,
            (Value::Reference(one), Value::Reference(other)) => one == other,
            _ => false,
        }
    }
}

/// The accessors panic on a value of another type, which the checker has ruled out.
impl Value {
    #[inline]
    pub fn ty(&self) -> Type {
        match self {
            Value::Int(_) => Type::Int,
            Value::Double(_) => Type::Double,
            Value::String(_) => Type::String,
            Value::Reference(_) => Type::Reference,
        }
    }

    #[inline]
    pub fn int(&self) -> i32 {
        match self {
            Value::Int(value) => *value,
            _ => panic!("{self:?} is not an int"),
        }
    }

    /// An int widens.
    #[inline]
    pub fn double(&self) -> f64 {
        match self {
            Value::Double(value) => *value,
            _ => self.int().into(),
        }
    }

    #[inline]
    pub fn text(&self) -> &Text {
        match self {
            Value::String(text) => text,
            _ => panic!("{self:?} is not a string"),
        }
    }

    #[inline]
    pub fn piece(&self) -> Piece<'_> {
        match self {
            Value::Int(value) => Piece::Int(*value),
            Value::Double(value) => Piece::Double(*value),
            Value::String(text) => Piece::Text(text),
            Value::Reference(_) => unreachable!("a reference has no text"),
        }
    }
}

impl From<bool> for Value {
    #[inline]
    fn from(truth: bool) -> Value {
        Value::Int(truth.into())
    }
}

/// The text that `print` shows.
impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut text = String::new();
        self.piece().write(&mut text);
        formatter.write_str(&text)
    }
}

macro_rules! from_elements {
    ($($element:ty => $variant:ident),*) => {$(
        impl From<$element> for Value {
#[inline]
            fn from(element: $element) -> Value {
                Value::$variant(element)
            }
        }
    )*};
}

from_elements!(i32 => Int, f64 => Double, Text => String, u64 => Reference);
