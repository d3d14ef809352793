//! Turns each kind of mask file into layers of painted pixels. The kind goes by the file's contents.

use std::path::Path;

use gpl_abi::mask::{Layer, Mask};
use gpl_abi::region::{Region, Stretch};
use image::RgbaImage;

use super::sprites::aseprite;
use super::{Reader, maps};

/// A layer with more stretches of colour than this is a gradient or a painting, and keeps its colours more coarsely.
const MAX_COLOURS: usize = 1 << 15;
/// A small file can describe huge polygons, or very many. These are in all the layers of one mask.
const MAX_STRETCHES: usize = 1 << 22;

pub(super) fn load(path: &Path, reader: &mut Reader) -> Result<Mask, String> {
    let (file, mut mask, mut count) = (reader.read(path)?, Mask::default(), 0);
    let mut add = |layer: Layer| {
        count += layer.painted.stretches().len() + layer.colours.len();
        mask.layers.push(layer);
        (count <= MAX_STRETCHES)
            .then_some(())
            .ok_or("it has too much fine detail; paint it in plain patches".to_owned())
    };
    if reader.decoders.is_image(&file) {
        let image = reader.decoders.decode_image(&file)?;
        let is_on_black = image.pixels().all(|pixel| pixel[3] == u8::MAX);
        add(painted(Vec::new(), &image, is_on_black))?;
    } else if aseprite::is_one(&file) {
        aseprite::visit_layers(&file, |names, image| add(painted(names, image, false)))?;
    } else if file.contains(&b'<') {
        for marker in maps::load(path, reader)?.markers {
            let names = ["name", "class"]
                .iter()
                .filter_map(|key| marker.properties.get(*key).cloned())
                .collect();
            add(Layer { names, painted: Region::of_polygon(&marker.points), ..Layer::default() })?;
        }
    } else {
        return Err("it is not an image, an Aseprite file or a Tiled map".into());
    }
    Ok(mask)
}

/// A pixel is painted if it is at least half opaque. In an image with no transparency, black is not.
fn painted(names: Vec<String>, image: &RgbaImage, is_on_black: bool) -> Layer {
    let (mut colours, mut coarseness) = (colours_of(image, 0, is_on_black), 0);
    let painted = colours.iter().map(|(stretch, _)| *stretch).collect();
    while colours.len() > MAX_COLOURS {
        coarseness += 1;
        colours = colours_of(image, coarseness, false);
    }
    Layer { names, painted, colours, coarseness }
}

fn colours_of(image: &RgbaImage, coarseness: u32, is_on_black: bool) -> Vec<(Stretch, u32)> {
    let mut colours = Vec::<(Stretch, u32)>::new();
    for (y, row) in (0..).zip(image.rows().step_by(1 << coarseness)) {
        for (x, &image::Rgba([red, green, blue, alpha])) in (0..).zip(row.step_by(1 << coarseness))
        {
            let colour = u32::from_be_bytes([0, red, green, blue]);
            match colours.last_mut() {
                _ if alpha < 128 || is_on_black && colour == 0 => {}
                Some((last, own)) if (last.y, last.right, *own) == (y, x, colour) => {
                    last.right += 1
                }
                _ => colours.push((Stretch { y, left: x, right: x + 1 }, colour)),
            }
        }
    }
    colours
}
