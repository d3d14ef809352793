//! A game's resources, decoded and ready for use: images, sprites, fonts, maps, sounds and texts.

pub mod images;
pub(crate) mod map_solids;
pub(crate) mod maps;
pub(crate) mod sheets;
pub mod sound;
pub mod text;
pub(crate) mod translations;
