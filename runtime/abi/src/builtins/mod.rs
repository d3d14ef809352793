//! The functions that the runtime offers to a program's code.
//!
//! A new builtin needs a row in `table.rs` and a function of the same name. A pure one goes into a file
//! here, and any other into the runtime's `builtins` folder. The calls are generated from the row, so a
//! function that is missing or has other types does not compile. The standard library calls a builtin
//! as `@name(...)`.

mod math;
mod strings;
mod table;
mod types;

use crate::attribute::Shape;
use crate::collision::Reach;
use crate::manifest::SiteId;
use crate::memory::TableId;
use crate::text::Text;
use crate::value::{Type, Value};

pub use types::{Argument, Outcome, next_argument};

/// The functions that implement the pure builtins.
pub mod pure {
    pub use super::math::*;
    pub use super::strings::*;
}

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

macro_rules! define_builtin {
    ($($effect:ident {
        $($(#[$help:meta])* $variant:ident $name:ident($($argument:ident: $ty:ty),*) -> $result:ty;)*
    })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Builtin {
            $($( $(#[$help])* $variant, )*)*
        }

        impl Builtin {
            pub const ALL: &[Builtin] = &[$($( Builtin::$variant, )*)*];

            pub fn signature(self) -> Signature {
                match self {
                    $($( Builtin::$variant => Signature {
                        symbol: concat!("gpl.", stringify!($name)),
                        effect: Effect::$effect,
                        parameters: &[$(<$ty as Argument>::TYPE),*],
                        result: <$result as Outcome>::TYPE,
                    }, )*)*
                }
            }
        }
    };
}

macro_rules! define_evaluate {
    (Pure {
        $($(#[$help:meta])* $variant:ident $name:ident($($argument:ident: $ty:ty),*) -> $result:ty;)*
    } $($impure:tt)*) => {
        impl Builtin {
            /// Calls a pure builtin.
            ///
            /// # Panics
            /// If the builtin needs the world, or if the arguments do not fit its signature.
            pub fn evaluate(self, arguments: &[Value]) -> Value {
                let arguments = &mut arguments.iter();
                match self {
                    $( Builtin::$variant => {
                        <$result>::into_value(pure::$name($(next_argument::<$ty>(arguments)),*))
                    } )*
                    _ => panic!("{self:?} needs the world"),
                }
            }
        }
    };
}

crate::with_builtins!(define_builtin);
crate::with_builtins!(define_evaluate);

impl Builtin {
    /// Whether code that calls it is seldom reached. Each of these takes the world and gives nothing.
    pub fn is_rare(self) -> bool {
        use Builtin::*;
        matches!(
            self,
            BadIndex
                | SpareIndex
                | Destroyed
                | BadPosition
                | DivisionByZero
                | RemainderByZero
                | NoObject
                | NoFunction
                | NoMethod
                | TooDeep
                | Exit
                | Grow
                | NoteMove
        )
    }
}
