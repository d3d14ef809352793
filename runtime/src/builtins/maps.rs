//! Builtins for tile maps.

use std::collections::BTreeMap;

use gpl_abi::manifest::SiteId;
use gpl_abi::text::Text;
use gpl_abi::tile_map::{Marker, NUMBER, TileMap, edges};

use crate::media::map_solids;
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
pub fn tile_property(world: &mut World, map: i32, tile: i32, name: &Text, site: SiteId) -> Text {
    ask_map(world, map, site, |map| {
        map.tile(tile as u32).map(|tile| property(&tile.properties, name)).unwrap_or_default()
    })
}

#[inline]
pub fn map_property(world: &mut World, map: i32, name: &Text, site: SiteId) -> Text {
    ask_map(world, map, site, |map| property(&map.properties, name))
}

#[inline]
pub fn is_solid(world: &mut World, map: i32, column: i32, row: i32, site: SiteId) -> i32 {
    ask_map(world, map, site, |map| map_solids::is_solid(map, column, row).into())
}

#[inline]
#[expect(clippy::too_many_arguments, reason = "a builtin takes only numbers")]
pub fn map_hits(
    world: &mut World,
    map: i32,
    scale: f64,
    left: f64,
    top: f64,
    width: f64,
    height: f64,
    feet: f64,
    site: SiteId,
) -> i32 {
    ask_map(world, map, site, |map| {
        map_solids::hits(map, scale, [left, top, width, height], feet).into()
    })
}

#[inline]
pub fn marker_edge(
    world: &mut World,
    map: i32,
    marker: usize,
    side: usize,
    scale: f64,
    site: SiteId,
) -> f64 {
    ask_marker(world, map, marker, site, |map, marker| {
        edges(marker.area, map.stretch(scale))[side % 4]
    })
}

#[inline]
pub fn marker_rotation(world: &mut World, map: i32, marker: usize, site: SiteId) -> f64 {
    ask_marker(world, map, marker, site, |_, marker| marker.rotation)
}

#[inline]
pub fn marker_tile(world: &mut World, map: i32, marker: usize, site: SiteId) -> i32 {
    ask_marker(world, map, marker, site, |_, marker| {
        marker.picture.as_ref().map_or(0, |picture| (picture.tile & NUMBER) as i32)
    })
}

#[inline]
pub fn marker_point_count(world: &mut World, map: i32, marker: usize, site: SiteId) -> i32 {
    ask_marker(world, map, marker, site, |_, marker| marker.points.len() as i32)
}

#[inline]
pub fn marker_coordinate(
    world: &mut World,
    map: i32,
    marker: usize,
    position: usize,
    scale: f64,
    site: SiteId,
) -> f64 {
    ask_marker(world, map, marker, site, |map, marker| {
        let ((x, y), stretch) =
            (marker.points.get(position / 2).unwrap_or(&(0.0, 0.0)), map.stretch(scale));
        [x * stretch.0, y * stretch.1][position % 2]
    })
}

#[inline]
pub fn marker_property(
    world: &mut World,
    map: i32,
    marker: usize,
    name: &Text,
    site: SiteId,
) -> Text {
    ask_marker(world, map, marker, site, |_, marker| property(&marker.properties, name))
}

#[inline]
pub fn show_marker(world: &mut World, map: i32, marker: usize, is_visible: bool, site: SiteId) {
    let shown = world.story.maps.get_mut(map).map(|map| {
        map.markers.get_mut(marker).into_iter().for_each(|marker| marker.is_visible = is_visible)
    });
    world.or_report(shown, site)
}

fn property(properties: &BTreeMap<String, String>, name: &str) -> Text {
    properties.get(name).map_or("", String::as_str).into()
}

fn ask_marker<T: Default>(
    world: &mut World,
    handle: i32,
    marker: usize,
    site: SiteId,
    ask: impl FnOnce(&TileMap, &Marker) -> T,
) -> T {
    ask_map(world, handle, site, |map| {
        map.markers.get(marker).map(|marker| ask(map, marker)).unwrap_or_default()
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
