//! Tile maps, in the form that the compiler reduces a Tiled file to.
//!
//! Places are in the map's own pixels from its top left, with y downwards.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The bits of a cell that turn its tile over. The rest is the tile's number, or 0 for no tile.
pub const FLIP_X: u32 = 1 << 31;
pub const FLIP_Y: u32 = 1 << 30;
pub const TRANSPOSE: u32 = 1 << 29;
pub const NUMBER: u32 = TRANSPOSE - 1;

pub type Point = (f64, f64);
/// The left, top, width and height.
pub type Rectangle = [f64; 4];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TileMap {
    pub columns: i32,
    pub rows: i32,
    pub tile_width: i32,
    pub tile_height: i32,
    /// Whether the cells of a row are drawn from right to left, and the rows from the bottom up.
    pub runs_backwards: (bool, bool),
    /// All layers line up when this is in the middle of the window.
    pub parallax_origin: Option<Point>,
    /// The layers of tiles come first, so that one of another kind does not change their numbers.
    pub layers: Vec<Layer>,
    /// The numbers of the layers, from the back to the front.
    pub order: Vec<usize>,
    /// The key is the tile's number.
    pub tiles: BTreeMap<u32, Tile>,
    /// How far beyond its cell a tile's picture can reach, and how far its solid part.
    pub picture_reach: f64,
    pub solid_reach: f64,
    pub sheets: Vec<Sheet>,
    pub markers: Vec<Marker>,
    pub properties: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Layer {
    pub name: String,
    pub content: Content,
    pub is_visible: bool,
    /// Whether all of its tiles are solid, and whether only from above.
    pub is_solid: bool,
    pub is_one_way: bool,
    /// Red, green, blue and opacity, from 0 to 1.
    pub tint: [f64; 4],
    pub blend: Blend,
    pub offset: Point,
    pub parallax: Point,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Blend {
    Normal,
    Add,
    Multiply,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Content {
    /// Row by row from the top.
    Cells(Vec<u32>),
    /// The numbers of those of its markers that show a tile, from the back to the front.
    Markers(Vec<usize>),
    /// One of the sheets, which may repeat across and down.
    Image { sheet: usize, repeats: (bool, bool) },
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tile {
    pub sheet: usize,
    /// The left, top, width and height in the sheet.
    pub area: [u32; 4],
    /// The size that it is given in a layer of tiles.
    pub size: Point,
    /// How far it is moved, in the pixels of its sheet.
    pub offset: Point,
    /// Whether it shrinks to fit a box of another shape, and is not stretched.
    pub keeps_shape: bool,
    /// Whether it fills its cell. If not, `solid_parts` may have some of its picture.
    pub is_solid: bool,
    /// They are in shares of its width and height.
    pub solid_parts: Vec<Rectangle>,
    pub is_one_way: bool,
    /// Its custom properties, and its `class`.
    pub properties: BTreeMap<String, String>,
    /// If it is animated, the tiles that it shows, each with its milliseconds.
    pub frames: Vec<(u32, u32)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sheet {
    pub file: Vec<u8>,
    pub clear: Option<[u8; 3]>,
}

/// One of Tiled's objects.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Marker {
    /// The number that Tiled knows it by, which stays the same as the map is edited.
    pub id: u32,
    pub is_visible: bool,
    /// Its corners, or the points of its polygon or line, where they are drawn.
    pub points: Vec<Point>,
    /// The box around those.
    pub area: Rectangle,
    /// In degrees, clockwise.
    pub rotation: f64,
    pub picture: Option<MarkerPicture>,
    /// Its custom properties, and its `name` and `class`.
    pub properties: BTreeMap<String, String>,
}

/// The tile that a marker shows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MarkerPicture {
    /// It is as in a cell.
    pub tile: u32,
    /// The point that it is turned about, and its box from there.
    pub pivot: Point,
    pub frame: Rectangle,
    pub opacity: f64,
}

impl Layer {
    /// A layer of another kind has none.
    #[inline]
    pub fn cells(&self) -> &[u32] {
        if let Content::Cells(cells) = &self.content { cells } else { &[] }
    }
}

impl Tile {
    /// Where its picture is when it is given a box. One that is transposed keeps the box's bottom left.
    #[inline]
    pub fn within(&self, [left, top, width, height]: Rectangle, cell: u32) -> Rectangle {
        let own = (f64::from(self.area[2].max(1)), f64::from(self.area[3].max(1)));
        let (across, down) = (width / own.0, height / own.1);
        let scale =
            if self.keeps_shape { (across.min(down), across.min(down)) } else { (across, down) };
        let size =
            if self.keeps_shape { (own.0 * scale.0, own.1 * scale.1) } else { (width, height) };
        let (room, size) = match cell & TRANSPOSE {
            0 => ((width, height), size),
            _ => ((height, width), (size.1, size.0)),
        };
        let left = left + self.offset.0 * scale.0 + (room.0 - size.0) / 2.0;
        let top = top + self.offset.1 * scale.1 + height - (room.1 + size.1) / 2.0;
        [left, top, size.0, size.1]
    }
}

impl TileMap {
    /// Whole pixels, so that no seam shows between tiles.
    #[inline]
    pub fn tile_size(&self, scale: f64) -> (i32, i32) {
        let scaled = |side: i32| ((f64::from(side) * scale) as i32).max(1);
        (scaled(self.tile_width), scaled(self.tile_height))
    }

    /// How many of the game's pixels one of the map's is, across and down.
    #[inline]
    pub fn stretch(&self, scale: f64) -> Point {
        let (width, height) = self.tile_size(scale);
        let ratio = |scaled: i32, own: i32| f64::from(scaled) / f64::from(own);
        (ratio(width, self.tile_width), ratio(height, self.tile_height))
    }

    #[inline]
    pub fn position(&self, column: i32, row: i32) -> Option<usize> {
        ((0..self.columns).contains(&column) && (0..self.rows).contains(&row))
            .then(|| (row * self.columns + column) as usize)
    }

    /// The number of a tile. Outside the map there is none.
    #[inline]
    pub fn number(&self, layer: i32, column: i32, row: i32) -> u32 {
        let cell = self.layers.get(layer as usize).zip(self.position(column, row));
        cell.and_then(|(layer, position)| layer.cells().get(position))
            .map_or(0, |cell| cell & NUMBER)
    }

    pub fn set_number(&mut self, layer: i32, column: i32, row: i32, number: i32) {
        if let Some(position) = self.position(column, row)
            && let Some(Layer { content: Content::Cells(cells), .. }) =
                self.layers.get_mut(layer as usize)
        {
            cells[position] = number as u32 & NUMBER;
        }
    }

    #[inline]
    pub fn tile(&self, cell: u32) -> Option<&Tile> {
        if cell == 0 { None } else { self.tiles.get(&(cell & NUMBER)) }
    }

    /// The box that a tile is given in a cell of a layer. It stands on the cell's bottom left.
    #[inline]
    pub fn frame(&self, layer: &Layer, (column, row): (i32, i32), size: Point) -> Rectangle {
        let left = f64::from(column) * f64::from(self.tile_width) + layer.offset.0;
        let bottom = f64::from(row + 1) * f64::from(self.tile_height) + layer.offset.1;
        [left, bottom - size.1, size.0, size.1]
    }

    /// The columns and the rows of a layer that come within `reach` of a box.
    #[inline]
    pub fn cells_near(
        &self,
        layer: &Layer,
        area: Rectangle,
        reach: f64,
    ) -> [std::ops::Range<i32>; 2] {
        let along = |start: f64, length: f64, side: i32, count: i32| {
            let cell_at = |place: f64| (place / f64::from(side)) as i32;
            cell_at(start - reach).max(0)
                ..cell_at(start + length + reach).saturating_add(1).min(count)
        };
        [
            along(area[0] - layer.offset.0, area[2], self.tile_width, self.columns),
            along(area[1] - layer.offset.1, area[3], self.tile_height, self.rows),
        ]
    }

    /// The tile whose picture another shows at this time.
    #[inline]
    pub fn shown_tile<'a>(&'a self, tile: &'a Tile, milliseconds: u64) -> Option<&'a Tile> {
        let period: u64 = tile.frames.iter().map(|(_, duration)| u64::from(*duration)).sum();
        let Some(mut left) = milliseconds.checked_rem(period) else { return Some(tile) };
        let is_current = |(_, duration): &&(u32, u32)| {
            left.checked_sub((*duration).into()).map(|rest| left = rest).is_none()
        };
        self.tile(tile.frames.iter().find(is_current)?.0)
    }
}

/// The left, top, right and bottom of a box in the game's whole pixels. Boxes that meet still do.
#[inline]
pub fn edges([left, top, width, height]: Rectangle, stretch: Point) -> [f64; 4] {
    // The excess keeps rounding errors from deciding a half.
    let whole = |place: f64, by: f64| (place * by + 0.500_001).floor();
    [
        whole(left, stretch.0),
        whole(top, stretch.1),
        whole(left + width, stretch.0),
        whole(top + height, stretch.1),
    ]
}
