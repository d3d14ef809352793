//! Structs, enums, lists, dictionaries and function values, which are flattened here so that the IR has none.
//!
//! A value is its *parts*: one expression for each leaf of its type, as [`gpl_abi::data`] describes. A part that
//! is a list gives the number of a table. Parts are only a view of wherever the value lies, so nothing is
//! copied until it is stored somewhere, or something could change it before it is used.
//!
//! - `holders` makes the locals and the tables that values lie in, and copies between them.
//! - `paths` reaches into a value: `rooms[i].doors`.
//! - `values` makes the parts of an expression, and compares and prints them.
//! - `dictionaries`, `closures` and `loops` do what is particular to those.
//! - `effects` finds where a copy can be left out.

mod closures;
mod declarations;
mod dictionaries;
pub mod effects;
mod holders;
mod loops;
mod paths;
mod values;

pub use closures::Known;
pub use holders::{Holders, is_number, local_in, renewed};
pub use paths::{Access, Path, Root, Step};

use crate::ir::Expression;

pub type Parts = Vec<Expression>;
