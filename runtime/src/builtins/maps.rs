//! Builtins for tile maps.

use gpl_abi::manifest::SiteId;
use gpl_abi::text::Text;
use gpl_abi::tile_map::TileMap;

use crate::world::World;

#[inline]
pub fn map_columns(world: &mut World, map: i32, site: SiteId) -> i32 {
    ask_map(world, map, site, |map| map.columns)
}

#[inline]
pub fn map_rows(world: &mut World, map: i32, site: SiteId) -> i32 {
    ask_map(world, map, site, |map| map.rows)
}

#[inline]
pub fn tile_width(world: &mut World, map: i32, scale: f64, site: SiteId) -> i32 {
    ask_map(world, map, site, |map| map.tile_size(scale).0)
}

#[inline]
pub fn tile_height(world: &mut World, map: i32, scale: f64, site: SiteId) -> i32 {
    ask_map(world, map, site, |map| map.tile_size(scale).1)
}

#[inline]
pub fn layer_count(world: &mut World, map: i32, site: SiteId) -> i32 {
    ask_map(world, map, site, |map| map.layers.len() as i32)
}

#[inline]
pub fn marker_count(world: &mut World, map: i32, site: SiteId) -> i32 {
    ask_map(world, map, site, |map| map.markers.len() as i32)
}

#[inline]
pub fn layer_name(world: &mut World, map: i32, layer: usize, site: SiteId) -> Text {
    ask_map(world, map, site, |map| map.layers.get(layer).map_or("", |layer| &layer.name).into())
}

#[inline]
pub fn map_tile(
    world: &mut World,
    map: i32,
    layer: i32,
    column: i32,
    row: i32,
    site: SiteId,
) -> i32 {
    ask_map(world, map, site, |map| map.number(layer, column, row) as i32)
}

#[inline]
pub fn set_map_tile(
    world: &mut World,
    map: i32,
    layer: i32,
    column: i32,
    row: i32,
    tile: i32,
    site: SiteId,
) {
    let set = world.story.maps.get_mut(map).map(|map| map.set_number(layer, column, row, tile));
    world.or_report(set, site)
}

#[inline]
pub fn tile_class(world: &mut World, map: i32, tile: i32, site: SiteId) -> Text {
    ask_map(world, map, site, |map| map.tile(tile as u32).map_or("", |tile| &tile.class).into())
}

#[inline]
pub fn is_solid(world: &mut World, map: i32, column: i32, row: i32, site: SiteId) -> i32 {
    ask_map(world, map, site, |map| map.is_solid(column, row).into())
}

#[inline]
pub fn marker_left(world: &mut World, map: i32, marker: usize, site: SiteId) -> f64 {
    ask_map(world, map, site, |map| map.markers.get(marker).map_or(0.0, |marker| marker.area[0]))
}

#[inline]
pub fn marker_top(world: &mut World, map: i32, marker: usize, site: SiteId) -> f64 {
    ask_map(world, map, site, |map| map.markers.get(marker).map_or(0.0, |marker| marker.area[1]))
}

#[inline]
pub fn marker_width(world: &mut World, map: i32, marker: usize, site: SiteId) -> f64 {
    ask_map(world, map, site, |map| map.markers.get(marker).map_or(0.0, |marker| marker.area[2]))
}

#[inline]
pub fn marker_height(world: &mut World, map: i32, marker: usize, site: SiteId) -> f64 {
    ask_map(world, map, site, |map| map.markers.get(marker).map_or(0.0, |marker| marker.area[3]))
}

#[inline]
pub fn marker_property(
    world: &mut World,
    map: i32,
    marker: usize,
    name: &Text,
    site: SiteId,
) -> Text {
    ask_map(world, map, site, |map| {
        let value = map.markers.get(marker).and_then(|marker| marker.properties.get(&**name));
        value.map_or("", String::as_str).into()
    })
}

fn ask_map<T: Default>(
    world: &mut World,
    handle: i32,
    site: SiteId,
    ask: impl FnOnce(&TileMap) -> T,
) -> T {
    let answer = world.story.maps.get(handle).map(ask);
    world.or_report(answer, site)
}
