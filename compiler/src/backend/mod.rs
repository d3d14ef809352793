//! From the IR to a game. [`cranelift`] decides on layout, checks and calls, and makes machine code, which [`link`] adds
//! to the player. For a browser, [`wasm`] takes the place of the machine code, and [`page`] that of the linker.

pub mod cranelift;
mod layout;
pub mod link;
pub mod page;
mod reciprocal;
pub mod wasm;
