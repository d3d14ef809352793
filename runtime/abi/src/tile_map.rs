//! Tile maps, in the form that the compiler reduces a Tiled file to.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The bits of a cell that turn its tile over. The rest is the tile's number, or 0 for no tile.
pub const FLIP_X: u32 = 1 << 31;
pub const FLIP_Y: u32 = 1 << 30;
pub const TRANSPOSE: u32 = 1 << 29;
const NUMBER: u32 = TRANSPOSE - 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TileMap {
    pub columns: i32,
    pub rows: i32,
    pub tile_width: i32,
    pub tile_height: i32,
    pub layers: Vec<Layer>,
    /// The key is the tile's number.
    pub tiles: BTreeMap<u32, Tile>,
    pub sheets: Vec<Sheet>,
    pub markers: Vec<Marker>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Layer {
    pub name: String,
    /// Row by row from the top.
    pub cells: Vec<u32>,
    pub is_visible: bool,
    /// Whether all of its tiles are.
    pub is_solid: bool,
    pub opacity: f64,
    /// It is in pixels, with y downwards.
    pub offset: (f64, f64),
    pub parallax: (f64, f64),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tile {
    pub sheet: usize,
    /// The left, top, width and height in the sheet.
    pub area: [u32; 4],
    pub is_solid: bool,
    pub class: String,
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
    /// The left, top, width and height, in pixels from the map's top left.
    pub area: [f64; 4],
    /// The marker's custom properties, and its `name` and `class`.
    pub properties: BTreeMap<String, String>,
}

impl TileMap {
    /// Whole pixels, so that no seam shows between tiles.
    #[inline]
    pub fn tile_size(&self, scale: f64) -> (i32, i32) {
        let scaled = |side: i32| ((f64::from(side) * scale) as i32).max(1);
        (scaled(self.tile_width), scaled(self.tile_height))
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
        cell.map_or(0, |(layer, position)| layer.cells[position] & NUMBER)
    }

    pub fn set_number(&mut self, layer: i32, column: i32, row: i32, number: i32) {
        if let Some((position, layer)) =
            self.position(column, row).zip(self.layers.get_mut(layer as usize))
        {
            layer.cells[position] = number as u32 & NUMBER;
        }
    }

    #[inline]
    pub fn tile(&self, cell: u32) -> Option<&Tile> {
        self.tiles.get(&(cell & NUMBER))
    }

    #[inline]
    pub fn is_solid(&self, column: i32, row: i32) -> bool {
        let is_solid_in = |layer: &Layer, position| {
            self.tile(layer.cells[position]).is_some_and(|tile| tile.is_solid || layer.is_solid)
        };
        self.position(column, row)
            .is_some_and(|position| self.layers.iter().any(|layer| is_solid_in(layer, position)))
    }

    /// The tile that a cell shows at this time.
    #[inline]
    pub fn shown_tile(&self, cell: u32, milliseconds: u64) -> Option<&Tile> {
        let tile = self.tile(cell)?;
        let period: u64 = tile.frames.iter().map(|(_, duration)| u64::from(*duration)).sum();
        let Some(mut left) = milliseconds.checked_rem(period) else { return Some(tile) };
        let is_current = |(_, duration): &&(u32, u32)| {
            left.checked_sub((*duration).into()).map(|rest| left = rest).is_none()
        };
        self.tile(tile.frames.iter().find(is_current)?.0)
    }
}
