//! What a pixmap shows: an image, one frame of a sheet, or a tile map. And what an `object` does.

use std::ops::Range;
use std::sync::Arc;

use gpl_abi::attribute::Attribute;
use gpl_abi::tile_map::{FLIP_X, FLIP_Y, Layer, TRANSPOSE, TileMap};

use super::Subject;
use crate::media::images::{Images, frame_size};
use crate::media::maps::Maps;
use crate::media::sheets::Sheets;
use crate::raster::canvas::{self, Paint};
use crate::raster::easel::Easel;
use crate::raster::geometry::Area;
use crate::raster::placement::{Part, Placement};
use crate::raster::sprite::Sprite;
use crate::raster::transform::Transform;
use crate::sketch::lens::View;
use crate::sketch::made_images::{MADE_PICTURE, MadeImages};

/// A tile may be larger than its cell, and is looked for this many cells outside the window.
const OVERHANG: i64 = 8;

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
    let chosen = subject.int(Attribute::Layer);
    for (number, layer) in (0..).zip(&map.layers) {
        if number == chosen || chosen < 0 && layer.is_visible {
            tiles(easel, images, (map, -picture), layer, subject);
        }
    }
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

/// What is done to a whole map whose bottom left is at `corner`, if anything.
fn transform_of_map(subject: &Subject, corner: (i64, i64)) -> Option<Transform> {
    let [across, up] = [Attribute::FlipX, Attribute::FlipY]
        .map(|flip| if subject.int(flip) != 0 { -1.0 } else { 1.0 });
    let own = Transform::scaling((across, up))
        .then(&Transform::turning(subject.double(Attribute::ImageRotation)));
    let [width, height] =
        [Attribute::Width, Attribute::Height].map(|side| subject.int(side) as f64);
    let own = own.about((corner.0 as f64 + width / 2.0, corner.1 as f64 + height / 2.0));
    Some(own.then(&subject.adjustment().unwrap_or(Transform::NONE)))
        .filter(|whole| *whole != Transform::NONE)
}

/// Visits only the cells in and about the window.
fn tiles(
    easel: &mut Easel,
    images: &mut Images,
    (map, handle): (&TileMap, i32),
    layer: &Layer,
    subject: &Subject,
) {
    let (cell_width, cell_height) = map.tile_size(subject.double(Attribute::Scale));
    let cell_width = i64::from(cell_width);
    let cell_height = i64::from(cell_height);
    let rows = i64::from(map.rows);
    let scaled = |(x, y): (i32, i32)| {
        (
            i64::from(x) * cell_width / i64::from(map.tile_width),
            i64::from(y) * cell_height / i64::from(map.tile_height),
        )
    };
    let corner = subject.corner_with(rows * cell_height, layer.parallax);
    let offset = scaled((layer.offset.0 as i32, layer.offset.1 as i32));
    let (left, bottom) = (corner.0 + offset.0, corner.1 - offset.1);
    let in_window = |origin: i64, cell: i64, window: &Range<i64>, count: i32| {
        let cells_to = |edge: i64| edge.saturating_sub(origin) / cell;
        cells_to(window.start).saturating_sub(OVERHANG).max(0)
            ..cells_to(window.end).saturating_add(1).min(count.into())
    };
    let paint = Paint {
        alpha: canvas::byte(subject.double(Attribute::Alpha) * layer.opacity),
        ..subject.tint(Attribute::ImageFilter)
    };
    let transform = transform_of_map(subject, corner);
    let window = transform.map_or(easel.area(), |transform| {
        Area::touched_by(
            easel.area().corners().map(|corner| transform.inverse().apply(corner)).into_iter(),
        )
    });
    for rows_below in in_window(bottom, cell_height, &window.rows, map.rows).rev() {
        for column in in_window(left, cell_width, &window.columns, map.columns) {
            let cell =
                layer.cells[((rows - 1 - rows_below) * i64::from(map.columns) + column) as usize];
            let Some(tile) = map.shown_tile(cell, subject.scene.milliseconds) else { continue };

            let corner = (left + column * cell_width, bottom + rows_below * cell_height);
            let size = scaled((tile.area[2] as i32, tile.area[3] as i32));
            let turns = [FLIP_X, FLIP_Y, TRANSPOSE].map(|bit| cell & bit != 0);
            let sheet = images.tile_sheet(handle, tile.sheet);
            let placement = Placement { turns, paint, ..Placement::upright(corner, size) };
            easel.show(
                sheet,
                sheet.part(tile.area),
                transform.map_or(placement, |transform| placement.through(&transform)),
            );
        }
    }
}
