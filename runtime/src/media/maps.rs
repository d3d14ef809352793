//! The game's tile maps, with the changes that scripts have made to them.

use std::borrow::Cow;

use gpl_abi::fault::Fault;
use gpl_abi::manifest::{Manifest, Resource};
use gpl_abi::tile_map::TileMap;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::save::format;

/// The maps by handle. A map is copied when a script first changes it.
pub(crate) struct Maps<'a> {
    all: FxHashMap<i32, Cow<'a, TileMap>>,
    pub edit_count: u64,
    pub is_any_animated: bool,
}

fn originals<'a>(manifest: &'a Manifest) -> impl Iterator<Item = (i32, &'a TileMap)> {
    manifest.resources.iter().filter_map(|(handle, resource)| match resource {
        Resource::Map(map) => Some((*handle, map)),
        _ => None,
    })
}

impl<'a> Maps<'a> {
    pub fn new(manifest: &'a Manifest) -> Maps<'a> {
        let all = originals(manifest).map(|(handle, map)| (handle, Cow::Borrowed(map))).collect();
        let mut tiles = originals(manifest).flat_map(|(_, map)| map.tiles.values());
        Maps { all, edit_count: 0, is_any_animated: tiles.any(|tile| !tile.frames.is_empty()) }
    }

    #[inline]
    pub fn get(&self, handle: i32) -> Result<&TileMap, Fault> {
        self.all.get(&handle).map(|map| &**map).ok_or(Fault::BadHandle { handle, kind: "a map" })
    }

    pub fn get_mut(&mut self, handle: i32) -> Result<&mut TileMap, Fault> {
        self.edit_count += 1;
        self.all.get_mut(&handle).map(Cow::to_mut).ok_or(Fault::BadHandle { handle, kind: "a map" })
    }

    pub fn edits(&self, manifest: &Manifest) -> Vec<format::Tile> {
        let mut edits = Vec::new();
        for (map, original) in originals(manifest) {
            let Cow::Owned(TileMap { layers, columns, .. }) = &self.all[&map] else { continue };
            for (position, (now, then)) in layers.iter().zip(&original.layers).enumerate() {
                let namesakes =
                    layers[..position].iter().filter(|other| other.name == now.name).count() as u32;
                let changed = (0..)
                    .zip(now.cells().iter().zip(then.cells()))
                    .filter(|(_, (now, then))| now != then);
                edits.extend(changed.map(|(cell, (number, _))| format::Tile {
                    map,
                    layer: now.name.clone(),
                    namesakes,
                    column: cell % columns,
                    row: cell / columns,
                    number: *number as i32,
                }));
            }
        }
        edits
    }

    /// The map and the id of each marker that is shown or hidden against its file.
    pub fn changed_markers(&self, manifest: &Manifest) -> Vec<(i32, u32)> {
        let changes = originals(manifest).flat_map(|(map, original)| {
            let pairs = self.all[&map].markers.iter().zip(&original.markers);
            pairs
                .filter(|(now, then)| now.is_visible != then.is_visible)
                .map(move |(now, _)| (map, now.id))
        });
        changes.collect()
    }

    /// The maps are as in their files, but for these cells and markers.
    pub fn restore(
        &mut self,
        edits: &[format::Tile],
        markers: &[(i32, u32)],
        manifest: &'a Manifest,
    ) {
        *self = Maps::new(manifest);
        for own in markers.chunk_by(|one, next| one.0 == next.0) {
            let ids: FxHashSet<u32> = own.iter().map(|(_, id)| *id).collect();
            for marker in self.get_mut(own[0].0).into_iter().flat_map(|map| &mut map.markers) {
                marker.is_visible ^= ids.contains(&marker.id);
            }
        }
        for edit in edits {
            let Ok(map) = self.get_mut(edit.map) else { continue };
            let mut named = (0..).zip(&map.layers).filter(|(_, layer)| layer.name == edit.layer);
            if let Some((layer, _)) = named.nth(edit.namesakes as usize) {
                map.set_number(layer, edit.column, edit.row, edit.number);
            }
        }
    }
}
