//! From the IR to an executable: [`cranelift`] makes an object file, and [`link`] adds that to the player.

pub mod cranelift;
mod layout;
pub mod link;
mod reciprocal;
