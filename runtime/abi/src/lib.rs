//! What the gpl compiler and the runtime of its games both know.
//!
//! The compiler describes a program in a [`manifest::Manifest`], lays out its variables as [`memory`]
//! says, and calls the runtime through the [`builtins`]. The values and the pure builtins are here too,
//! so that a constant has the same value whether the compiler or the game works it out.

pub mod attribute;
pub mod builtins;
pub mod collision;
pub mod data;
mod error_format;
pub mod fault;
pub mod frame_plan;
pub mod game_name;
pub mod input;
pub mod keys;
pub mod limits;
pub mod lines;
pub mod manifest;
pub mod mask;
pub mod memory;
pub mod native;
pub mod number;
pub mod reference;
pub mod region;
pub mod settings;
pub mod spelling;
pub mod sprites;
pub mod text;
pub mod tile_map;
pub mod trigonometry;
pub mod value;

pub use error_format::ErrorFormat;
