//! Aseprite's files. Each tag is a loop, and a file with no tag is one loop of all its frames.

use aseprite_loader::binary::chunks::layer::LayerChunk;
use aseprite_loader::binary::chunks::tags::AnimationDirection;
use aseprite_loader::loader::{AsepriteFile, Layer, LayerSelection};
use gpl_abi::sprites::Cel;
use image::RgbaImage;

use super::Builder;

const DAMAGED: &str = "it is truncated or damaged";

pub fn is_one(file: &[u8]) -> bool {
    file.get(4..6) == Some(&[0xe0, 0xa5])
}

/// The loader trusts some of a file's numbers, and panics if they are wrong.
pub fn read(file: &[u8], builder: &mut Builder) -> Result<(), String> {
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let outcome =
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| read_loops(file, builder)));
    std::panic::set_hook(hook);
    outcome.unwrap_or_else(|_| Err(DAMAGED.into()))
}

fn read_loops(file: &[u8], builder: &mut Builder) -> Result<(), String> {
    let mut file =
        AsepriteFile::load(file).map_err(|_| format!("{DAMAGED}, or has a tile map layer"))?;
    let shown = shown_layers(&file);
    let frames = (0..file.frames.len())
        .map(|frame| render(&mut file, frame, &shown, builder))
        .collect::<Result<Vec<_>, _>>()?;
    if file.tags.is_empty() {
        return builder.add_loop("", frames);
    }
    for tag in &file.tags {
        let range = usize::from(*tag.range.start())..=usize::from(*tag.range.end());
        let mut cels = frames
            .get(range)
            .ok_or(format!("the tag `{}` has frames that the file lacks", tag.name))?
            .to_vec();
        if let AnimationDirection::Reverse | AnimationDirection::PingPongReverse = tag.direction {
            cels.reverse();
        }
        if let (
            AnimationDirection::PingPong | AnimationDirection::PingPongReverse,
            [_, between @ .., _],
        ) = (tag.direction, &cels.clone()[..])
        {
            cels.extend(between.iter().rev());
        }
        builder.add_loop(&tag.name, cels)?;
    }
    Ok(())
}

/// A layer in a hidden group is hidden too, which the loader does not allow for.
fn shown_layers(file: &AsepriteFile) -> LayerSelection {
    let mut groups: Vec<bool> = Vec::new();
    let is_shown = |(layer, chunk): (&Layer, &LayerChunk)| {
        groups.truncate(chunk.child_level.into());
        groups.push(layer.visible);
        groups.iter().all(|is_visible| *is_visible)
    };
    LayerSelection::Mask(file.layers.iter().zip(&file.file.layers).map(is_shown).collect())
}

fn render(
    file: &mut AsepriteFile,
    frame: usize,
    shown: &LayerSelection,
    builder: &mut Builder,
) -> Result<Cel, String> {
    let (width, height) = (file.size().0.into(), file.size().1.into());
    builder.reserve(width, height)?;
    for cel in &file.frames[frame].cels {
        Builder::default().reserve(cel.size.0.into(), cel.size.1.into())?;
    }
    // The loader applies a layer's opacity, but not that of the layer's cel in this frame.
    for cel in file.file.frames[frame].cels.iter().flatten() {
        let layer = usize::from(cel.layer_index);
        file.layers[layer].opacity =
            (u16::from(file.file.layers[layer].opacity) * u16::from(cel.opacity) / 255) as u8;
    }
    let mut picture = RgbaImage::new(width, height);
    file.render_frame(frame, &mut picture, shown).map_err(|_| DAMAGED)?;
    let cel = builder.add_picture(&picture);
    let mut keys = file
        .slices()
        .iter()
        .flat_map(|slice| &slice.slice_keys)
        .filter(|key| key.frame_number as usize <= frame);
    let pivot = keys.rfind(|key| key.pivot.is_some()).and_then(|key| {
        Some((key.x.saturating_add(key.pivot?.x), key.y.saturating_add(key.pivot?.y)))
    });
    let anchor = pivot.map_or(cel.anchor, |(x, y)| (i32::from(x as i16), i32::from(y as i16)));
    Ok(Cel { anchor, milliseconds: file.frames[frame].duration.into(), ..cel })
}
