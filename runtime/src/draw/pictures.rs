//! What a pixmap shows: an image, one frame of a sheet, or a tile map. And what an `object` does.

use std::sync::Arc;

use gpl_abi::attribute::Attribute;

use super::Subject;
use crate::media::images::{Images, frame_size};
use crate::media::maps::Maps;
use crate::media::sheets::Sheets;
use crate::raster::easel::Easel;
use crate::raster::placement::{Part, Placement};
use crate::raster::sprite::Sprite;
use crate::raster::transform::Transform;
use crate::sketch::lens::View;
use crate::sketch::made_images::{MADE_PICTURE, MadeImages};

pub(super) fn pixmap(
    easel: &mut Easel,
    images: &mut Images,
    made: &mut MadeImages,
    maps: &Maps,
    subject: &Subject,
) {
    let picture = subject.int(Attribute::Picture) as i32;
    let Some(map) = (picture < 0).then(|| maps.get(-picture).ok()).flatten() else {
        let sprite = match picture {
            MADE_PICTURE => {
                made.sprite(subject.int(Attribute::Image) as i32).map(|(sprite, _)| sprite)
            }
            _ => Some(images.sprite(picture)),
        };
        return sprite.into_iter().for_each(|sprite| image(easel, sprite, subject));
    };
    super::maps::draw(easel, images, (map, -picture), subject);
}

pub(super) fn object<'a>(
    easel: &mut Easel,
    images: &mut Images<'a>,
    sheets: &Sheets<'a>,
    subject: &Subject,
) {
    let [handle, loop_number, cel] = [Attribute::Sprite, Attribute::Loop, Attribute::Cel]
        .map(|attribute| subject.int(attribute) as i32);
    let Some(sheet) = sheets.get(handle).filter(|_| handle != 0) else { return };
    let cel = sheet.cel(loop_number, cel).scaled(subject.double(Attribute::Scale));
    let (x, y) = subject.corner(0);
    let corner = (x - i64::from(cel.anchor.0), y + i64::from(cel.anchor.1 - cel.height));
    let placement = Placement {
        paint: subject.tint(Attribute::Filter),
        ..Placement::upright(corner, (cel.width.into(), cel.height.into()))
    };
    let sprite = images.cel(handle, sheet, cel.picture);
    show(easel, sprite, sprite.whole(), placement, subject);
}

/// Draws the backdrop, whose top left is the origin of the game's world.
pub(super) fn backdrop(easel: &mut Easel, image: &Arc<Sprite>, view: &View) {
    let (size, shift) = ((i64::from(image.width), i64::from(image.height)), view.shift((1.0, 1.0)));
    let placement = Placement::upright((-shift.0, view.height + shift.1 - size.1), size);
    easel.show(
        image,
        image.whole(),
        placement.through(&view.zooming(1.0).unwrap_or(Transform::NONE)),
    );
}

/// Turns, flips and adjusts an object's picture as it asks. One that keeps its size can lie between
/// pixels. Any other shows its nearest pixels, so that enlarged pixel art stays sharp.
#[inline(always)]
fn show(
    easel: &mut Easel,
    sprite: &Arc<Sprite>,
    part: Part,
    upright: Placement,
    subject: &Subject,
) {
    let mut placement = Placement {
        rotation: subject.double(Attribute::ImageRotation),
        turns: [subject.int(Attribute::FlipX) != 0, subject.int(Attribute::FlipY) != 0, false],
        ..upright
    };
    if let Some(adjustment) = subject.adjustment() {
        placement.is_smooth = placement.keeps_size_of(part) && adjustment.across.0 == 1.0;
        placement = placement.through(&adjustment);
    }
    easel.show(sprite, part, placement);
}

#[inline(always)]
fn image(easel: &mut Easel, sprite: &Arc<Sprite>, subject: &Subject) {
    let (width, height) = frame_size((sprite.width, sprite.height), subject.memory, subject.object);
    let mut area = [0, 0, width, height];
    if subject.int(Attribute::Frame) != 0 && width > 0 && height > 0 {
        let (columns, rows) = (sprite.width / width, sprite.height / height);
        let frame = subject.int(Attribute::Frame).rem_euclid((columns * rows).into()) as u32;
        area = [frame % columns * width, frame / columns * height, width, height];
    }
    let size = (subject.int(Attribute::Width), subject.int(Attribute::Height));
    let placement = Placement {
        paint: subject.tint(Attribute::ImageFilter),
        ..Placement::upright(subject.corner(size.1), size)
    };
    show(easel, sprite, sprite.part(area), placement, subject);
}
