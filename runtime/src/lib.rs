//! What a gpl game runs on, apart from its window.
//!
//! The compiler describes a program in a [`gpl_abi::manifest::Manifest`] and supplies its functions as
//! [`world::Code`], either interpreted or native. A [`game::Game`] feeds that code events and ticks. The
//! code reads and writes [`memory::Memory`] directly, and asks for all else through the [`builtins`].
//! Both kinds of code run on this one crate, which is why they agree byte for byte.
//!
//! Each folder uses only those before it in this order: `host`, `memory`, `save`, `input`, `raster`,
//! `media`, `sketch`, `objects`, `scripts`, `stage`, `world`, `draw`, `builtins`, `native`, `game`, `system`.
//! Only `system` touches the machine. The others reach it through a [`host::Host`].

pub mod builtins;
pub mod draw;
pub mod game;
pub mod host;
pub mod input;
pub mod media;
pub mod memory;
pub mod native;
mod objects;
pub mod options;
mod random;
mod raster;
pub mod save;
mod scripts;
mod sketch;
mod stage;
#[cfg(feature = "system")]
pub mod system;
pub mod world;

pub use input::replay;
pub use media::text::font;
pub use media::{images, sound};
#[cfg(feature = "shutdown")]
pub use system::shutdown;
#[cfg(feature = "system")]
pub use system::{allocator, files};

/// The notices that have to travel with a game.
#[cfg(any(feature = "player", feature = "web"))]
pub fn notices() -> Vec<u8> {
    miniz_oxide::inflate::decompress_to_vec(include_bytes!(concat!(env!("OUT_DIR"), "/notices")))
        .expect("the build script has compressed them")
}
