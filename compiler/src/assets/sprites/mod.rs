//! Turns each kind of sprite file into loops of cels.

use std::path::Path;

use gpl_runtime::images;
use gpl_runtime::sprites::{Cel, Loop, SpriteSheet};

pub fn load(_path: &Path, file: &[u8]) -> Result<SpriteSheet, String> {
    let image = images::decode(file)?;
    let (width, height) = (image.width() as i32, image.height() as i32);
    let cel = Cel { picture: 0, width, height, anchor: (width / 2, height / 2), milliseconds: 0 };
    Ok(SpriteSheet {
        number: None,
        loops: vec![Loop { name: String::new(), cels: vec![cel] }],
        pictures: vec![file.into()],
    })
}
