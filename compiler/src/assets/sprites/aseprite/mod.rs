//! Aseprite's files. Each tag is a loop, and a file with no tag is one loop of all its frames.

mod blending;
mod compose;
mod file;

use gpl_abi::sprites::{Cel, Loop};
use image::RgbaImage;
use image::imageops::{self, FilterType};

use super::{Builder, MAX_CELS};
use compose::Composer;
use file::{File, Tag};

pub fn is_one(file: &[u8]) -> bool {
    file.get(4..6) == Some(&[0xe0, 0xa5])
}

pub(super) fn read(
    bytes: &[u8],
    builder: &mut Builder,
    warnings: &mut Vec<String>,
) -> Result<(), String> {
    let file = File::read(bytes)?;
    if file.has_own_colours {
        let advice = "to see them in Aseprite as the game shows them, convert it to sRGB under Sprite > Properties";
        warnings.push(format!("the sprite's colour profile is not applied, and its colours are taken as sRGB; {advice}"));
    }
    let mut composer = Composer::new(&file);
    let frames = (0..file.frames.len()).map(|frame| cel(&file, &mut composer, frame, builder));
    let frames = frames.collect::<Result<Vec<_>, _>>()?;
    if file.tags.is_empty() {
        return builder.add_loop("", frames);
    }
    file.tags.iter().try_for_each(|tag| builder.add(loop_of(tag, &frames)?))
}

/// Shows a visitor each layer of the first frame by itself, hidden or not, with its name and those of its groups.
pub fn visit_layers(
    bytes: &[u8],
    mut visit: impl FnMut(Vec<String>, &RgbaImage) -> Result<(), String>,
) -> Result<(), String> {
    let file = File::read(bytes)?;
    let (mut composer, mut names) = (Composer::new(&file), Vec::new());
    Builder::default()
        .reserve(file.width * file.pixel_shape.0, file.height * file.pixel_shape.1)?;
    for (number, layer) in file.layers.iter().enumerate() {
        names.truncate(layer.depth.into());
        names.push(layer.name.clone());
        if let Some(picture) = composer.layer_alone(number)? {
            visit(names.iter().rev().cloned().collect(), &with_square_pixels(picture, &file))?;
        }
    }
    Ok(())
}

fn with_square_pixels(picture: RgbaImage, file: &File) -> RgbaImage {
    match file.pixel_shape {
        (1, 1) => picture,
        (across, down) => {
            imageops::resize(&picture, file.width * across, file.height * down, FilterType::Nearest)
        }
    }
}

fn cel(
    file: &File,
    composer: &mut Composer,
    frame: usize,
    builder: &mut Builder,
) -> Result<Cel, String> {
    let (across, down) = file.pixel_shape;
    builder.reserve(file.width * across, file.height * down)?;
    let cel = builder.add_picture(&with_square_pixels(composer.picture(frame)?, file));
    let pivot = file.pivots.iter().rfind(|(from, _)| *from as usize <= frame);
    let stretched = |place: i16, by: u32| i32::from(place) * by as i32;
    let anchor =
        pivot.map_or(cel.anchor, |&(_, (x, y))| (stretched(x, across), stretched(y, down)));
    Ok(Cel { anchor, milliseconds: file.frames[frame].milliseconds.into(), ..cel })
}

/// A tag that is repeated so many times has all those in its loop. For one that comes back, each way is a time.
fn loop_of(tag: &Tag, frames: &[Cel]) -> Result<Loop, String> {
    let own = frames.get(tag.frames.clone());
    let mut cels =
        own.ok_or(format!("the tag `{}` has frames that the file lacks", tag.name))?.to_vec();
    let one_way = cels.len();
    if tag.is_reversed {
        cels.reverse();
    }
    if tag.comes_back
        && let [_, between @ .., _] = &cels.clone()[..]
    {
        cels.extend(between.iter().rev());
    }
    let count = match usize::from(tag.repeats) {
        0 => cels.len(),
        times if tag.comes_back && one_way > 1 => 1 + times * (one_way - 1),
        times => times * one_way,
    };
    let cels = cels.into_iter().cycle().take(count.min(MAX_CELS + 1)).collect();
    Ok(Loop { name: tag.name.clone(), cels, has_end: tag.repeats > 0 })
}
