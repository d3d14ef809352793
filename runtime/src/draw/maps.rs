//! Draws the layers of a tile map.

use std::sync::Arc;

use gpl_abi::attribute::Attribute;
use gpl_abi::tile_map::{
    self, Content, FLIP_X, FLIP_Y, Layer, Marker, Rectangle, TRANSPOSE, Tile, TileMap, edges,
};

use super::Subject;
use crate::media::images::Images;
use crate::raster::canvas::{self, Blend, Paint};
use crate::raster::easel::Easel;
use crate::raster::geometry::{Area, Point};
use crate::raster::placement::Placement;
use crate::raster::sprite::Sprite;
use crate::raster::transform::Transform;

/// An image that repeats is drawn no more often than this, however small it is made.
const MAX_REPEATS: usize = 1 << 21;

pub(super) fn draw(
    easel: &mut Easel,
    images: &mut Images,
    (map, handle): (&TileMap, i32),
    subject: &Subject,
) {
    let chosen = subject.int(Attribute::Layer);
    for (number, layer) in map.order.iter().map(|number| (*number as i64, &map.layers[*number])) {
        if number == chosen || chosen < 0 && layer.is_visible {
            let shown = Shown::new(map, handle, layer, subject);
            match &layer.content {
                Content::Cells(cells) => shown.cells(easel, images, cells),
                Content::Markers(numbers) => numbers
                    .iter()
                    .for_each(|number| shown.marker(easel, images, &map.markers[*number])),
                Content::Image { sheet, repeats } => {
                    shown.image(easel, images.tile_sheet(handle, *sheet), *repeats)
                }
            }
        }
    }
}

/// A layer as one pixmap shows it.
struct Shown<'a> {
    map: &'a TileMap,
    handle: i32,
    layer: &'a Layer,
    /// Where the map's top left is on the canvas, before `transform`.
    origin: Point,
    stretch: Point,
    transform: Option<Transform>,
    paint: Paint,
    milliseconds: u64,
}

impl<'a> Shown<'a> {
    fn new(map: &'a TileMap, handle: i32, layer: &'a Layer, subject: &Subject) -> Shown<'a> {
        let scale = subject.double(Attribute::Scale);
        let height = i64::from(map.rows) * i64::from(map.tile_size(scale).1);
        let top_left = |parallax| {
            let (left, bottom) = subject.corner_with(height, parallax);
            (left as f64, bottom as f64 + height as f64)
        };
        let (mut origin, stretch) = (top_left(layer.parallax), map.stretch(scale));
        if let Some((x, y)) = map.parallax_origin {
            let (unmoved, view) = (top_left((0.0, 0.0)), &subject.scene.view);
            let from_middle = (
                unmoved.0 + x * stretch.0 - view.width as f64 / 2.0,
                unmoved.1 - y * stretch.1 - view.height as f64 / 2.0,
            );
            origin.0 -= ((1.0 - layer.parallax.0) * from_middle.0).round();
            origin.1 -= ((1.0 - layer.parallax.1) * from_middle.1).round();
        }
        let [red, green, blue, opacity] = layer.tint;
        let own = subject.tint(Attribute::ImageFilter).colour;
        let paint = Paint {
            colour: canvas::tinted(own, canvas::colour([red, green, blue])),
            alpha: canvas::byte(subject.double(Attribute::Alpha) * opacity),
            blend: match layer.blend {
                tile_map::Blend::Normal => Blend::Normal,
                tile_map::Blend::Add => Blend::Add,
                tile_map::Blend::Multiply => Blend::Multiply,
            },
        };
        let transform = transform_of_map(subject, subject.corner_with(height, layer.parallax));
        let milliseconds = subject.scene.milliseconds;
        Shown { map, handle, layer, origin, stretch, transform, paint, milliseconds }
    }

    /// The part of the map that is in the window.
    fn window(&self, easel: &Easel) -> Rectangle {
        let Area { columns, rows } = self.transform.map_or(easel.area(), |transform| {
            let corners = easel.area().corners().map(|corner| transform.inverse().apply(corner));
            Area::touched_by(corners.into_iter())
        });
        let [left, right, bottom, top] =
            [columns.start, columns.end, rows.start, rows.end].map(|edge| edge as f64);
        let (across, down) = self.stretch;
        [
            (left - self.origin.0) / across,
            (self.origin.1 - top) / down,
            (right - left) / across,
            (top - bottom) / down,
        ]
    }

    #[inline(always)]
    fn placed(&self, area: Rectangle, cell: u32) -> Placement {
        let [left, top, right, bottom] = edges(area, self.stretch);
        Placement {
            turns: [FLIP_X, FLIP_Y, TRANSPOSE].map(|bit| cell & bit != 0),
            paint: self.paint,
            ..Placement::at(
                (self.origin.0 + left, self.origin.1 - bottom),
                (right - left, bottom - top),
            )
        }
    }

    #[inline(always)]
    fn transformed(&self, placement: Placement) -> Placement {
        self.transform.map_or(placement, |transform| placement.through(&transform))
    }

    #[inline(always)]
    fn show(&self, easel: &mut Easel, images: &mut Images, tile: &Tile, placement: Placement) {
        let sheet = images.tile_sheet(self.handle, tile.sheet);
        easel.show(sheet, sheet.part(tile.area), self.transformed(placement));
    }

    /// Visits only the cells in and about the window.
    fn cells(&self, easel: &mut Easel, images: &mut Images, cells: &[u32]) {
        let Shown { map, layer, .. } = *self;
        let [columns, rows] = map.cells_near(layer, self.window(easel), map.picture_reach + 1.0);
        let in_order = |all: std::ops::Range<i32>, is_backwards: bool| {
            all.clone()
                .map(move |one| if is_backwards { all.end - 1 - (one - all.start) } else { one })
        };
        for row in in_order(rows, map.runs_backwards.1) {
            for column in in_order(columns.clone(), map.runs_backwards.0) {
                let cell = cells[(row * map.columns + column) as usize];
                let Some(tile) = map.tile(cell) else { continue };
                let Some(shown) = map.shown_tile(tile, self.milliseconds) else { continue };
                let area = shown.within(map.frame(layer, (column, row), tile.size), cell);
                self.show(easel, images, shown, self.placed(area, cell));
            }
        }
    }

    fn marker(&self, easel: &mut Easel, images: &mut Images, marker: &Marker) {
        let Some(picture) = marker.picture.as_ref().filter(|_| marker.is_visible) else { return };
        let tile = self.map.tile(picture.tile);
        let Some(tile) = tile.and_then(|tile| self.map.shown_tile(tile, self.milliseconds)) else {
            return;
        };
        let ([left, top, width, height], (x, y)) =
            (tile.within(picture.frame, picture.tile), picture.pivot);
        let mut placement = self.placed([x + left, y + top, width, height], picture.tile);
        placement.paint.alpha = canvas::byte(f64::from(self.paint.alpha) / 255.0 * picture.opacity);
        if marker.rotation != 0.0 {
            // It is turned from its exact place, and not from the nearest pixel.
            let exact =
                Placement { corner: (left, -top - height), size: (width, height), ..placement };
            let onto_canvas = Transform::turning(-marker.rotation)
                .then(&Transform::moving((x, -y)))
                .then(&Transform { origin: self.origin, ..Transform::scaling(self.stretch) });
            placement = exact.through(&onto_canvas);
        }
        self.show(easel, images, tile, placement);
    }

    fn image(&self, easel: &mut Easel, image: &Arc<Sprite>, repeats: (bool, bool)) {
        let (window, offset) = (self.window(easel), self.layer.offset);
        let (width, height) = (f64::from(image.width), f64::from(image.height));
        let starts = |repeats: bool, offset: f64, side: f64, start: f64, length: f64| {
            let copy_at =
                |place: f64| if repeats { ((place - offset) / side).floor() as i32 } else { 0 };
            (copy_at(start - 1.0)..=copy_at(start + length + 1.0))
                .map(move |copy| offset + f64::from(copy) * side)
        };
        let corners = starts(repeats.1, offset.1, height, window[1], window[3]).flat_map(|top| {
            starts(repeats.0, offset.0, width, window[0], window[2]).map(move |left| (left, top))
        });
        for (left, top) in corners.take(MAX_REPEATS) {
            easel.show(
                image,
                image.whole(),
                self.transformed(self.placed([left, top, width, height], 0)),
            );
        }
    }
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
