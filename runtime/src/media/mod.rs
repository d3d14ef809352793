//! A game's resources, decoded and ready for use: images, sprites, fonts, maps, masks, sounds and texts.

pub(crate) mod areas;
pub mod images;
pub(crate) mod map_solids;
pub(crate) mod maps;
pub(crate) mod sheets;
pub mod sound;
pub mod text;
pub(crate) mod translations;
