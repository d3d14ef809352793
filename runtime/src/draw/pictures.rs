//! What a pixmap shows: an image, one frame of a sheet, or a tile map. And what an `object` does.

use std::sync::Arc;

use gpl_abi::attribute::Attribute;
use gpl_abi::tile_map::{FLIP_X, FLIP_Y, Layer, TRANSPOSE, TileMap};

use super::Subject;
use crate::media::images::{Images, frame_size};
use crate::media::maps::Maps;
use crate::media::sheets::Sheets;
use crate::raster::canvas::{self, Paint, WHITE};
use crate::raster::easel::Easel;
use crate::raster::placement::Placement;
use crate::raster::sprite::Sprite;

/// A tile may be larger than its cell, and is looked for this many cells outside the window.
const OVERHANG: i64 = 8;

pub(super) fn pixmap(easel: &mut Easel, images: &mut Images, maps: &Maps, subject: &Subject) {
    let picture = subject.int(Attribute::Picture) as i32;
    let Some(map) = (picture < 0).then(|| maps.get(-picture).ok()).flatten() else {
        return image(easel, images, subject);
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
    let [handle, loop_number, cel, tint] =
        [Attribute::Sprite, Attribute::Loop, Attribute::Cel, Attribute::Filter]
            .map(|attribute| subject.int(attribute) as i32);
    let Some(sheet) = sheets.get(handle).filter(|_| handle != 0) else { return };
    let cel = sheet.cel(loop_number, cel).scaled(subject.double(Attribute::Scale));
    let (x, y) = subject.corner(0);
    let corner = (x - i64::from(cel.anchor.0), y + i64::from(cel.anchor.1 - cel.height));
    let placement = Placement {
        paint: Paint {
            colour: tint as u32 & WHITE,
            alpha: canvas::byte(subject.double(Attribute::Alpha)),
        },
        ..Placement::upright(corner, (cel.width.into(), cel.height.into()))
    };
    let sprite = images.cel(handle, sheet, cel.picture);
    easel.show(sprite, sprite.whole(), placement);
}

/// Draws the backdrop, whose top left is the origin of the game's world.
pub(super) fn backdrop(easel: &mut Easel, image: &Arc<Sprite>, camera: (i32, i32)) {
    let size = (i64::from(image.width), i64::from(image.height));
    let corner = (-i64::from(camera.0), easel.area().rows.end + i64::from(camera.1) - size.1);
    easel.show(image, image.whole(), Placement::upright(corner, size));
}

#[inline(always)]
fn image(easel: &mut Easel, images: &mut Images, subject: &Subject) {
    let sprite = images.sprite(subject.int(Attribute::Picture) as i32);
    let (width, height) = frame_size((sprite.width, sprite.height), subject.memory, subject.object);
    let mut area = [0, 0, width, height];
    if subject.int(Attribute::Frame) != 0 && width > 0 && height > 0 {
        let (columns, rows) = (sprite.width / width, sprite.height / height);
        let frame = subject.int(Attribute::Frame).rem_euclid((columns * rows).into()) as u32;
        area = [frame % columns * width, frame / columns * height, width, height];
    }
    let size = (subject.int(Attribute::Width), subject.int(Attribute::Height));
    let placement = Placement {
        rotation: subject.double(Attribute::ImageRotation),
        turns: [subject.int(Attribute::FlipX) != 0, subject.int(Attribute::FlipY) != 0, false],
        paint: Paint { colour: WHITE, alpha: canvas::byte(subject.double(Attribute::Alpha)) },
        ..Placement::upright(subject.corner(size.1), size)
    };
    easel.show(sprite, sprite.part(area), placement);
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
    let in_window = |origin: i64, cell: i64, window: i64, count: i32| {
        (-origin / cell - OVERHANG).max(0)..((window - origin) / cell + 1).min(count.into())
    };
    let paint = Paint {
        colour: WHITE,
        alpha: canvas::byte(subject.double(Attribute::Alpha) * layer.opacity),
    };
    let window = easel.area();
    for rows_below in in_window(bottom, cell_height, window.rows.end, map.rows).rev() {
        for column in in_window(left, cell_width, window.columns.end, map.columns) {
            let cell =
                layer.cells[((rows - 1 - rows_below) * i64::from(map.columns) + column) as usize];
            let Some(tile) = map.shown_tile(cell, subject.view.milliseconds) else { continue };

            let corner = (left + column * cell_width, bottom + rows_below * cell_height);
            let size = scaled((tile.area[2] as i32, tile.area[3] as i32));
            let turns = [FLIP_X, FLIP_Y, TRANSPOSE].map(|bit| cell & bit != 0);
            let sheet = images.tile_sheet(handle, tile.sheet);
            easel.show(
                sheet,
                sheet.part(tile.area),
                Placement { turns, paint, ..Placement::upright(corner, size) },
            );
        }
    }
}
