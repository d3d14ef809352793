//! The builtins that need the world, as one function for each row of the table in
//! [`gpl_abi::builtins`]. The row says what the function does.

mod areas;
mod arrays;
mod data;
mod drawing;
mod faults;
mod game;
mod images;
mod input;
mod languages;
mod maps;
mod objects;
mod pen;
mod saves;
mod scenes;
mod scripts;
mod sound;
mod sprites;
mod text;
mod window;

use gpl_abi::attribute::Shape;
use gpl_abi::builtins::{Builtin, Outcome, next_argument};
use gpl_abi::collision::Reach;
use gpl_abi::manifest::SiteId;
use gpl_abi::memory::TableId;
use gpl_abi::text::Text;
use gpl_abi::value::{Type, Value};

use crate::world::World;

/// All the functions, under the names that the table has for them.
pub(crate) mod functions {
    pub use super::areas::*;
    pub use super::arrays::*;
    pub use super::data::*;
    pub use super::drawing::*;
    pub use super::faults::*;
    pub use super::game::*;
    pub use super::images::*;
    pub use super::input::*;
    pub use super::languages::*;
    pub use super::maps::*;
    pub use super::objects::*;
    pub use super::pen::*;
    pub use super::saves::*;
    pub use super::scenes::*;
    pub use super::scripts::*;
    pub use super::sound::*;
    pub use super::sprites::*;
    pub use super::text::*;
    pub use super::window::*;
}

macro_rules! define_call {
    (Pure $pure:tt $($effect:ident {
        $($(#[$help:meta])* $variant:ident $name:ident($($argument:ident: $ty:ty),*) -> $result:ty;)*
    })*) => {
        /// Calls any builtin for an interpreter. One with no result gives 0.
        pub fn call(builtin: Builtin, world: &mut World, arguments: &[Value]) -> Value {
            let rest = &mut arguments.iter();
            match builtin {
                $($( Builtin::$variant => {
                    <$result>::into_value(functions::$name(world, $(next_argument::<$ty>(rest)),*))
                } )*)*
                _ => builtin.evaluate(arguments),
            }
        }
    };
}

gpl_abi::with_builtins!(define_call);
