//! What a gpl game runs on, apart from its window.
//!
//! The compiler describes a program in a [`manifest::Manifest`] and supplies its blocks as
//! [`game::Code`], either interpreted or native. A [`game::Game`] feeds those blocks events and
//! ticks. They read and write [`memory::Memory`] directly, and ask for all else through the
//! [`builtins`]. Both kinds of code run on this one crate, which is why they agree byte for byte.

pub mod allocator;
pub mod attribute;
mod bit_set;
pub mod builtins;
mod classes;
mod clip;
pub mod collision;
mod console;
mod controls;
pub mod draw;
mod events;
pub mod fault;
pub mod files;
pub mod font;
pub mod frame_plan;
pub mod game;
pub mod game_name;
pub mod gamepad;
pub mod images;
pub mod input;
pub mod limits;
mod lists;
pub mod manifest;
mod measure;
pub mod memory;
pub mod native;
pub mod number;
mod objects;
pub mod options;
mod order;
pub mod pacing;
mod profile;
mod random;
pub mod replay;
pub mod save;
mod scenes;
mod schedule;
mod scripts;
pub mod settings;
#[cfg(feature = "shutdown")]
pub mod shutdown;
pub mod sound;
pub mod spelling;
pub mod sprites;
mod stage;
mod storage;
mod symbols;
pub mod text;
pub mod tile_map;
mod translations;
mod trigonometry;
pub mod value;
pub mod viewport;
pub mod world;
