//! What the language's operators and attributes do, written as pieces of IR.
//!
//! Lowering puts these pieces into the program. The checker runs the same pieces on constants, to work out
//! the declarations at build time. So the two cannot disagree.

pub mod attributes;
pub mod operators;
