//! Aseprite's files. Each tag is a loop, and a file with no tag is one loop of all its frames.

mod blending;
mod compose;
mod file;

use gpl_abi::sprites::Cel;
use image::imageops::{self, FilterType};

use super::Builder;
use compose::Composer;
use file::{File, Tag};

pub fn is_one(file: &[u8]) -> bool {
    file.get(4..6) == Some(&[0xe0, 0xa5])
}

pub fn read(bytes: &[u8], builder: &mut Builder) -> Result<(), String> {
    let file = File::read(bytes)?;
    let mut composer = Composer::new(&file);
    let frames = (0..file.frames.len()).map(|frame| cel(&file, &mut composer, frame, builder));
    let frames = frames.collect::<Result<Vec<_>, _>>()?;
    if file.tags.is_empty() {
        return builder.add_loop("", frames);
    }
    file.tags.iter().try_for_each(|tag| builder.add_loop(&tag.name, cels_of(tag, &frames)?))
}

fn cel(
    file: &File,
    composer: &mut Composer,
    frame: usize,
    builder: &mut Builder,
) -> Result<Cel, String> {
    let (across, down) = file.pixel_shape;
    let (width, height) = (file.width * across, file.height * down);
    builder.reserve(width, height)?;
    let picture = composer.picture(frame)?;
    let cel = builder.add_picture(&match across * down {
        1 => picture,
        _ => imageops::resize(&picture, width, height, FilterType::Nearest),
    });
    let pivot = file.pivots.iter().rfind(|(from, _)| *from as usize <= frame);
    let stretched = |place: i16, by: u32| i32::from(place) * by as i32;
    let anchor =
        pivot.map_or(cel.anchor, |&(_, (x, y))| (stretched(x, across), stretched(y, down)));
    Ok(Cel { anchor, milliseconds: file.frames[frame].milliseconds.into(), ..cel })
}

fn cels_of(tag: &Tag, frames: &[Cel]) -> Result<Vec<Cel>, String> {
    let own = frames.get(tag.frames.clone());
    let mut cels =
        own.ok_or(format!("the tag `{}` has frames that the file lacks", tag.name))?.to_vec();
    if tag.is_reversed {
        cels.reverse();
    }
    if tag.comes_back
        && let [_, between @ .., _] = &cels.clone()[..]
    {
        cels.extend(between.iter().rev());
    }
    Ok(cels)
}
