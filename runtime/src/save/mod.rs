//! The forms in which a player's data is kept: saved games and stored values.
//!
//! This folder knows no running game. Each part of a game puts itself into these forms, and
//! `world::saves` joins them.

pub(crate) mod constants;
pub mod format;
pub(crate) mod json;
pub(crate) mod keys;
mod numbers;
pub(crate) mod slots;
pub(crate) mod storage;
mod values;
mod version_1;
