//! The machinery behind the table of builtins.

use std::convert::identity;

use crate::attribute::Shape;
use crate::collision::Reach;
use crate::manifest::SiteId;
use crate::memory::TableId;
use crate::native::OwnedWord;
use crate::text::Text;
use crate::value::{Type, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    /// The result depends on the arguments alone, so the compiler may work it out.
    Pure,
    /// It takes the world as a hidden first argument. It never touches a script's own variables.
    World,
    /// It also writes or resizes arrays or columns, so it is never part of a larger expression.
    Memory,
}

pub struct Signature {
    /// The player exports the builtin as this symbol. No name in a script has a dot.
    pub symbol: &'static str,
    pub effect: Effect,
    pub parameters: &'static [Type],
    pub result: Option<Type>,
}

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
    /// What native code gets.
    type Native;

    fn into_native(self) -> Self::Native;
    fn into_value(native: Self::Native) -> Value;
}

macro_rules! outcomes {
    ($($rust:ty: $ty:expr, $native:ty, $into_native:expr, $into_value:expr;)*) => {$(
        impl Outcome for $rust {
            const TYPE: Option<Type> = $ty;
            type Native = $native;

            #[inline]
            fn into_native(self) -> $native {
                $into_native(self)
            }

            fn into_value(native: $native) -> Value {
                $into_value(native)
            }
        }
    )*};
}

outcomes! {
    i32:  Some(Type::Int),    i32,       identity,       Value::Int;
    f64:  Some(Type::Double), f64,       identity,       Value::Double;
    Text: Some(Type::String), OwnedWord, OwnedWord::new, |word: OwnedWord| Value::String(word.into_text());
    ():   None,               (),        identity,       |()| Value::Int(0);
}

macro_rules! builtins {
    (pure { $($pure:tt)* } with_world($world:ident) { $($impure:tt)* } changing_memory($changed:ident) { $($changing:tt)* }) => {
        builtins!(@table Pure [] { $($pure)* } World [$world] { $($impure)* } Memory [$changed] { $($changing)* });
    };

    (@table $($effect:ident $world:tt { $(
        $(#[$help:meta])*
        $variant:ident $name:literal ($($argument:ident: $ty:ty),*) -> $result:ty $body:block
    )* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Builtin { $($( $(#[$help])* $variant, )*)* }

        /// The functions that native code calls, named after their variants.
        #[expect(non_snake_case)]
        mod native {
            use super::*;
            $($( builtins!(@function $world $variant $name ($($argument: $ty),*) -> $result $body); )*)*
        }

        impl Builtin {
            pub const ALL: &[Builtin] = &[$($( Builtin::$variant, )*)*];

            pub fn signature(self) -> Signature {
                match self { $($(
                    Builtin::$variant => Signature {
                        symbol: concat!("gpl.", $name),
                        effect: Effect::$effect,
                        parameters: &[$(<$ty as Argument>::TYPE),*],
                        result: <$result as Outcome>::TYPE,
                    },
                )*)* }
            }

            pub(crate) fn address(self) -> *const () {
                match self { $($( Builtin::$variant => native::$variant as *const (), )*)* }
            }

            /// Only a pure builtin can do without the world. One with no result gives 0.
            pub fn call(self, world: Option<&mut World>, arguments: &[Value]) -> Value {
                let mut arguments = arguments.iter();
                let mut next = || arguments.next().expect("the IR passes every argument");
                match self { $($(
                    Builtin::$variant => <$result as Outcome>::into_value(builtins!(
                        @call $world world $variant $(<$ty as Argument>::from_value(next())),*
                    )),
                )*)* }
            }
        }
    };

    (@function [$($world:ident)?] $variant:ident $name:literal
        ($($argument:ident: $ty:ty),*) -> $result:ty $body:block
    ) => {
        #[unsafe(export_name = concat!("gpl.", $name))]
        pub extern "sysv64" fn $variant(
            $($world: &mut World,)? $($argument: <$ty as Argument>::Native<'_>),*
        ) -> <$result as Outcome>::Native {
            $( let $argument = <$ty as Argument>::from_native($argument); )*
            let result: $result = $body;
            result.into_native()
        }
    };

    (@call [] $given:ident $variant:ident $($argument:expr),*) => {
        native::$variant($($argument),*)
    };

    (@call [$world:ident] $given:ident $variant:ident $($argument:expr),*) => {
        native::$variant($given.expect("this builtin needs the world"), $($argument),*)
    };
}
