//! Lends the runtime's decoders to the compiler, so that a build accepts just what a game can open.

use std::collections::BTreeSet;

use gpl_abi::manifest::SoundFile;
use gpl_runtime::{font, images, sound};
use image::RgbaImage;

use crate::assets::Decoders;

/// The decoders that every game carries.
pub struct RuntimeDecoders;

impl Decoders for RuntimeDecoders {
    fn is_image(&self, file: &[u8]) -> bool {
        images::format(file).is_some()
    }

    fn is_image_name(&self, name: &str) -> bool {
        images::stays_inside(name)
    }

    fn decode_image(&self, file: &[u8]) -> Result<RgbaImage, String> {
        images::decode(file)
    }

    fn check_sound(&self, file: &[u8]) -> Result<SoundFile<'static>, String> {
        sound::check(file)
    }

    fn check_font(&self, file: &[u8]) -> Result<(), String> {
        font::Font::new(file).map(drop)
    }

    fn uncovered(&self, mut characters: BTreeSet<char>, fonts: &[&[u8]]) -> BTreeSet<char> {
        characters.retain(|character| font::is_seen(*character));
        for file in font::BUNDLED.iter().chain(fonts) {
            if !characters.is_empty()
                && let Ok(font) = font::Font::new(file)
            {
                characters.retain(|character| !font.has(*character));
            }
        }
        characters
    }
}
