//! What a gpl game runs on, apart from its window.
//!
//! The compiler describes a program in a [`manifest::Manifest`] and supplies its blocks as
//! [`game::Code`], either interpreted or native. A [`game::Game`] feeds those blocks events and
//! ticks. They read and write [`memory::Memory`] directly, and ask for all else through the
//! [`builtins`]. Both kinds of code run on this one crate, which is why they agree byte for byte.

pub mod attribute;
mod bit_set;
pub mod builtins;
pub mod collision;
mod console;
pub mod draw;
pub mod fault;
mod font;
pub mod game;
pub mod images;
pub mod input;
pub mod limits;
pub mod manifest;
mod measure;
pub mod memory;
pub mod native;
pub mod number;
pub mod options;
mod order;
pub mod pacing;
mod random;
mod replay;
mod schedule;
pub mod settings;
pub mod spelling;
mod symbols;
pub mod text;
pub mod value;
pub mod viewport;
pub mod world;
