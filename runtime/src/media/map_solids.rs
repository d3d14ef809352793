//! What in a tile map is solid.

use gpl_abi::tile_map::{FLIP_X, FLIP_Y, Layer, Rectangle, TRANSPOSE, Tile, TileMap, edges};

/// Whether some layer has a tile in a cell that is solid, wholly or in part, and not only from above.
pub fn is_solid(map: &TileMap, column: i32, row: i32) -> bool {
    let is_solid_in = |layer: &Layer| {
        let tile = map.tile(*layer.cells().get(map.position(column, row)?)?)?;
        let has_solid = layer.is_solid || tile.is_solid || !tile.solid_parts.is_empty();
        Some(has_solid && !layer.is_one_way && !tile.is_one_way)
    };
    map.layers.iter().any(|layer| is_solid_in(layer) == Some(true))
}

/// Whether anything solid is in a box, which is in the game's pixels from the map's top left.
/// A one-way platform counts only if its top is not above `feet`.
pub fn hits(map: &TileMap, scale: f64, [x, y, width, height]: Rectangle, feet: f64) -> bool {
    let stretch = map.stretch(scale);
    let near = [x / stretch.0, y / stretch.1, width / stretch.0, height / stretch.1];
    let is_hit = |part: Rectangle, is_one_way: bool| {
        let [left, top, right, bottom] = edges(part, stretch);
        (left < x + width && x < right && top < y + height && y < bottom)
            && (!is_one_way || top >= feet)
    };
    for layer in map.layers.iter().take_while(|layer| !layer.cells().is_empty()) {
        let [columns, rows] = map.cells_near(layer, near, map.solid_reach);
        for place in rows.flat_map(|row| columns.clone().map(move |column| (column, row))) {
            let cell = layer.cells()[(place.1 * map.columns + place.0) as usize];
            let Some(tile) = map.tile(cell) else { continue };
            let is_one_way = layer.is_one_way || tile.is_one_way;
            if solid_parts(map, layer, tile, cell, place).any(|part| is_hit(part, is_one_way)) {
                return true;
            }
        }
    }
    false
}

fn solid_parts(
    map: &TileMap,
    layer: &Layer,
    tile: &Tile,
    cell: u32,
    place: (i32, i32),
) -> impl Iterator<Item = Rectangle> {
    let frame = map.frame(layer, place, tile.size);
    let is_whole = tile.is_solid || layer.is_solid || layer.is_one_way || tile.is_one_way;
    let whole = (is_whole && tile.solid_parts.is_empty()).then(|| {
        let [left, top, width, height] =
            map.frame(layer, place, (map.tile_width.into(), map.tile_height.into()));
        [left + tile.offset.0, top + tile.offset.1, width, height]
    });
    let placed = move |&[x, y, across, down]: &Rectangle| {
        let [left, top, width, height] = tile.within(frame, cell);
        let [x, y, across, down] =
            if cell & TRANSPOSE != 0 { [y, x, down, across] } else { [x, y, across, down] };
        let x = if cell & FLIP_X != 0 { 1.0 - x - across } else { x };
        let y = if cell & FLIP_Y != 0 { 1.0 - y - down } else { y };
        [left + x * width, top + y * height, across * width, down * height]
    };
    whole.into_iter().chain(tile.solid_parts.iter().map(placed))
}
