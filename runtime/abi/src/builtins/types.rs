//! The Rust types that builtins take and return, and the types that those have in the IR.

use crate::attribute::Shape;
use crate::collision::Reach;
use crate::manifest::SiteId;
use crate::memory::TableId;
use crate::text::Text;
use crate::value::{Type, Value};

/// A Rust type that a builtin can take.
pub trait Argument {
    const TYPE: Type;
    /// How native code passes it: an int, a double, or the address of a string.
    type Native<'a>;
    /// What the builtin's body sees. A string is borrowed.
    type Given<'a>;

    fn from_value(value: &Value) -> Self::Native<'_>;
    fn from_native(native: Self::Native<'_>) -> Self::Given<'_>;
}

macro_rules! arguments {
    ($($rust:ty: $ty:ident, $accessor:ident, |$name:ident: $native:ty| -> $given:ty $convert:block)*) => {$(
        impl Argument for $rust {
            const TYPE: Type = Type::$ty;
            type Native<'a> = $native;
            type Given<'a> = $given;

            fn from_value(value: &Value) -> Self::Native<'_> {
                value.$accessor()
            }

            #[inline]
            fn from_native($name: Self::Native<'_>) -> Self::Given<'_> $convert
        }
    )*};
}

arguments! {
    i32:     Int,    int,    |int: i32| -> i32 { int }
    f64:     Double, double, |double: f64| -> f64 { double }
    Text:    String, text,   |text: &'a Text| -> &'a Text { text }
    bool:    Int,    int,    |int: i32| -> bool { int != 0 }
    usize:   Int,    int,    |int: i32| -> usize { int as usize }
    SiteId:  Int,    int,    |int: i32| -> SiteId { SiteId(int as u32) }
    TableId: Int,    int,    |int: i32| -> TableId { TableId(int as u32) }
    Shape:   Int,    int,    |int: i32| -> Shape { Shape::ALL[int as usize] }
    Type:    Int,    int,    |int: i32| -> Type { Type::ALL[int as usize] }
    Reach:   Int,    int,    |int: i32| -> Reach { [Reach::Touches, Reach::Near][int as usize] }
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
    T::from_native(T::from_value(arguments.next().expect("the IR passes every argument")))
}
