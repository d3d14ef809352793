//! The Rust types that builtins take and return, and the types that those have in the IR.

use std::mem::ManuallyDrop;

use crate::attribute::Shape;
use crate::collision::Reach;
use crate::manifest::SiteId;
use crate::memory::TableId;
use crate::text::Text;
use crate::value::{Type, Value};

/// A Rust type that a builtin can take.
pub trait Argument {
    const TYPE: Type;
    /// How native code passes it: an int, a double, or the word of a string that it goes on owning.
    type Native;
    /// What the builtin's body sees. A string is borrowed.
    type Given<'a>;

    fn from_value(value: &Value) -> Self::Given<'_>;
    fn from_native(native: &Self::Native) -> Self::Given<'_>;
}

impl Argument for Text {
    const TYPE: Type = Type::String;
    type Native = ManuallyDrop<Text>;
    type Given<'a> = &'a Text;

    fn from_value(value: &Value) -> &Text {
        value.text()
    }

    #[inline]
    fn from_native(native: &Self::Native) -> &Text {
        native
    }
}

macro_rules! numbers {
    ($($rust:ty: $ty:ident, |$name:ident: $native:ty| $convert:block)*) => {$(
        impl Argument for $rust {
            const TYPE: Type = Type::$ty;
            type Native = $native;
            type Given<'a> = $rust;

            fn from_value(value: &Value) -> $rust {
                Self::from_native(&value.$name())
            }

            #[inline]
            fn from_native(&$name: &$native) -> $rust $convert
        }
    )*};
}

numbers! {
    i32: Int, |int: i32| { int }
    f64: Double, |double: f64| { double }
    bool: Int, |int: i32| { int != 0 }
    usize: Int, |int: i32| { int as usize }
    SiteId: Int, |int: i32| { SiteId(int as u32) }
    TableId: Int, |int: i32| { TableId(int as u32) }
    Shape: Int, |int: i32| { Shape::ALL[int as usize] }
    Type: Int, |int: i32| { Type::ALL[int as usize] }
    Reach: Int, |int: i32| { [Reach::Touches, Reach::Near][int as usize] }
}

/// A Rust type that a builtin can return.
pub trait Outcome {
    const TYPE: Option<Type>;
    /// Converts the result for the interpreter. A builtin with no result gives 0.
    fn into_value(self) -> Value;
}

impl Outcome for i32 {
    const TYPE: Option<Type> = Some(Type::Int);

    fn into_value(self) -> Value {
        Value::Int(self)
    }
}

impl Outcome for f64 {
    const TYPE: Option<Type> = Some(Type::Double);

    fn into_value(self) -> Value {
        Value::Double(self)
    }
}

impl Outcome for Text {
    const TYPE: Option<Type> = Some(Type::String);

    fn into_value(self) -> Value {
        Value::String(self)
    }
}

impl Outcome for () {
    const TYPE: Option<Type> = None;

    fn into_value(self) -> Value {
        Value::Int(0)
    }
}

/// Takes the next of a call's arguments, in the form that the builtin's function expects.
pub fn next_argument<'a, T: Argument>(arguments: &mut std::slice::Iter<'a, Value>) -> T::Given<'a> {
    T::from_value(arguments.next().expect("the IR passes every argument"))
}
