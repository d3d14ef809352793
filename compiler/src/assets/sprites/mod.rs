//! Turns each kind of sprite file into loops of cels. The kind goes by the file's contents.

pub(super) mod aseprite;
mod sci;
mod sheet;

use std::path::Path;

use gpl_abi::limits::MAX_SIDE;
use gpl_abi::sprites::{Cel, Loop, SpriteSheet};
use image::RgbaImage;
use image::codecs::png::PngEncoder;

use super::Decoders;
use crate::modules::resources;

/// A small file can describe huge cels, or very many. These are in all the cels of one sprite.
const MAX_PIXELS: u64 = 1 << 26;
const MAX_CELS: usize = 1 << 16;

/// Reads a sprite file of any kind. An error is the reason why it cannot be used.
pub fn load(
    path: &Path,
    file: &[u8],
    decoders: &dyn Decoders,
    warnings: &mut Vec<String>,
) -> Result<SpriteSheet, String> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut builder = Builder::default();
    builder.sheet.number = resources::view_number(&name);
    match () {
        _ if builder.sheet.number.is_some() => sci::read(file, &mut builder)?,
        _ if decoders.is_image(file) => {
            sheet::read(decoders.decode_image(file)?, resources::grid(&name), &mut builder)?
        }
        _ if aseprite::is_one(file) => aseprite::read(file, &mut builder, warnings)?,
        _ if sci::is_one(file) => sci::read(file, &mut builder)?,
        _ => return Err("it is not an image, an Aseprite file or an SCI0 view".into()),
    }
    Ok(builder.sheet)
}

#[derive(Default)]
struct Builder {
    sheet: SpriteSheet,
    pixels: u64,
    cels: usize,
}

impl Builder {
    /// Allows for a picture, before any memory is taken for it.
    fn reserve(&mut self, width: u32, height: u32) -> Result<(), String> {
        self.pixels += u64::from(width) * u64::from(height);
        match () {
            _ if width == 0 || height == 0 => Err("a cel has no pixels".into()),
            _ if width.max(height) > MAX_SIDE => {
                Err(format!("a cel is over {MAX_SIDE} pixels wide or high"))
            }
            _ if self.pixels > MAX_PIXELS => {
                Err(format!("its cels have more than {MAX_PIXELS} pixels in all"))
            }
            _ => Ok(()),
        }
    }

    /// A cel that is anchored at the middle of its bottom row, where a character's feet are.
    fn add_picture(&mut self, picture: &RgbaImage) -> Cel {
        let mut png = Vec::new();
        picture.write_with_encoder(PngEncoder::new(&mut png)).expect("any picture fits in a PNG");
        self.sheet.pictures.push(png);
        let (width, height) = (picture.width() as i32, picture.height() as i32);
        Cel {
            picture: self.sheet.pictures.len() - 1,
            width,
            height,
            anchor: (width / 2, height - 1),
            milliseconds: 0,
        }
    }

    fn add_loop(&mut self, name: &str, cels: Vec<Cel>) -> Result<(), String> {
        self.add(Loop { name: name.into(), cels, has_end: false })
    }

    fn add(&mut self, new: Loop) -> Result<(), String> {
        self.cels += new.cels.len();
        match new.cels.len() {
            0 => return Err(format!("loop {} has no cels", self.sheet.loops.len())),
            _ if self.cels > MAX_CELS => return Err(format!("it has more than {MAX_CELS} cels")),
            _ => self.sheet.loops.push(new),
        }
        Ok(())
    }
}
