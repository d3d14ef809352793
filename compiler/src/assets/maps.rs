//! Reads a map that was made with Tiled, with its tile sets and their images.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Cursor};
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};

use gpl_abi::tile_map::{FLIP_X, FLIP_Y, Layer, Marker, Sheet, TRANSPOSE, Tile, TileMap};
use tiled::{LayerType, ObjectShape, Orientation, Properties, PropertyValue};

use super::{Decoders, Reader};
use crate::modules::folder_of;

/// The most cells that a map may have in all its layers together.
const MAX_CELLS: u64 = 1 << 24;
const MAX_TILES: u32 = 1 << 16;
const MAX_TILE_SIDE: u32 = 4096;

/// The library trusts the sizes that a file states, and panics when a layer's data is shorter.
pub(super) fn load(path: &Path, reader: &mut Reader) -> Result<TileMap, String> {
    let usual_report = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| read_map(path, reader)));
    panic::set_hook(usual_report);
    outcome.unwrap_or(Err("it is damaged: its sizes do not match its contents".into()))
}

/// For the same reason a tile set's count is checked before the library makes room for it.
fn check_tile_counts(file: Vec<u8>) -> Result<Vec<u8>, String> {
    let text = String::from_utf8_lossy(&file);
    let mut counts = text
        .split("tilecount=")
        .skip(1)
        .filter_map(|rest| rest.split(['"', '\'']).nth(1)?.parse::<u32>().ok());
    if counts.any(|count| count > MAX_TILES) {
        Err(format!("a tile set cannot have more than {MAX_TILES} tiles"))
    } else {
        Ok(file)
    }
}

fn read_map(path: &Path, reader: &mut Reader) -> Result<TileMap, String> {
    let Reader { files, decoders, folder, .. } = *reader;
    let roots = [folder, folder_of(path)].map(|root| files.identity(root));
    let reader = RefCell::new(reader);
    let read = |path: &Path| {
        let real = files.identity(path);
        let is_outside =
            files.node(path).is_ok() && !roots.iter().any(|root| real.starts_with(root));
        let file = if is_outside {
            Err("it is outside the game's folder".into())
        } else {
            reader.borrow_mut().read(path)
        };
        file.map_err(|reason| format!("{}: {reason}", path.display()))
    };
    let mut loader = tiled::Loader::with_reader(|path: &Path| {
        read(path).and_then(check_tile_counts).map(Cursor::new).map_err(io::Error::other)
    });
    let source = loader.load_tmx_map(path).map_err(|error| match error {
        tiled::Error::ResourceLoadingError { err, .. } => err.to_string(),
        _ => format!("{error} (gplc reads Tiled's .tmx format)"),
    })?;
    check_kind(&source)?;
    let map = TileMap {
        columns: source.width as i32,
        rows: source.height as i32,
        tile_width: source.tile_width as i32,
        tile_height: source.tile_height as i32,
        layers: Vec::new(),
        tiles: BTreeMap::new(),
        sheets: Vec::new(),
        markers: Vec::new(),
    };
    let mut builder =
        Builder { map, first_numbers: Vec::new(), sheet_paths: Vec::new(), read: &read, decoders };
    source.tilesets().iter().try_for_each(|tileset| builder.add_tileset(tileset))?;
    let whole = Layer {
        name: String::new(),
        cells: Vec::new(),
        is_visible: true,
        is_solid: false,
        opacity: 1.0,
        offset: (0.0, 0.0),
        parallax: (1.0, 1.0),
    };
    source.layers().try_for_each(|layer| builder.add_layer(layer, &whole))?;
    Ok(builder.map)
}

fn check_kind(map: &tiled::Map) -> Result<(), String> {
    let is_sized = |side: u32, limit: u32| (1..=limit).contains(&side);
    Err(match () {
        _ if map.orientation != Orientation::Orthogonal => "it is not orthogonal".into(),
        _ if map.infinite() => "it is infinite; turn that off in Tiled's map properties".into(),
        _ if !is_sized(map.width, MAX_CELLS as u32)
            || !is_sized(map.height, MAX_CELLS as u32 / map.width) =>
        {
            format!("it must have from 1 to {MAX_CELLS} cells")
        }
        _ if !is_sized(map.tile_width, MAX_TILE_SIDE)
            || !is_sized(map.tile_height, MAX_TILE_SIDE) =>
        {
            format!("its tiles must be from 1 to {MAX_TILE_SIDE} pixels wide and high")
        }
        _ => return Ok(()),
    })
}

struct Builder<'a> {
    map: TileMap,
    /// For each tile set, the number that its first tile has in the map.
    first_numbers: Vec<u32>,
    sheet_paths: Vec<PathBuf>,
    read: &'a dyn Fn(&Path) -> Result<Vec<u8>, String>,
    decoders: &'a dyn Decoders,
}

impl Builder<'_> {
    fn add_tileset(&mut self, tileset: &tiled::Tileset) -> Result<(), String> {
        let first = self.map.tiles.last_key_value().map_or(1, |(last, _)| last + 1);
        self.first_numbers.push(first);
        let tiles: BTreeMap<_, _> = tileset.tiles().collect();
        for (id, tile) in tiles {
            let Some(image) = tile.image.as_ref().or(tileset.image.as_ref()) else { continue };
            let number = |id: u32| {
                first
                    .checked_add(id)
                    .filter(|number| *number < TRANSPOSE)
                    .ok_or("a tile's id is too large")
            };
            let frames = tile
                .animation
                .iter()
                .flatten()
                .map(|frame| Ok((number(frame.tile_id)?, frame.duration)));
            let is_solid = is_set(&tile.properties, "solid").unwrap_or(
                tile.collision.as_ref().is_some_and(|shapes| !shapes.object_data().is_empty()),
            );
            let own = Tile {
                sheet: self.sheet(image)?,
                area: area_of(tileset, id, &tile),
                is_solid,
                class: tile.user_type.clone(),
                frames: frames.collect::<Result<_, &str>>()?,
            };
            self.map.tiles.insert(number(id)?, own);
        }
        Ok(())
    }

    fn sheet(&mut self, image: &tiled::Image) -> Result<usize, String> {
        if let Some(known) = self.sheet_paths.iter().position(|path| *path == image.source) {
            return Ok(known);
        }
        let file = (self.read)(&image.source)?;
        self.decoders
            .decode_image(&file)
            .map_err(|reason| format!("{}: {reason}", image.source.display()))?;
        self.map.sheets.push(Sheet {
            file,
            clear: image.transparent_colour.map(|colour| [colour.red, colour.green, colour.blue]),
        });
        self.sheet_paths.push(image.source.clone());
        Ok(self.sheet_paths.len() - 1)
    }

    /// Adds a layer to the map. It inherits its visibility, offset and the like from `group`.
    fn add_layer(&mut self, layer: tiled::Layer, group: &Layer) -> Result<(), String> {
        let own = Layer {
            name: layer.name.clone(),
            cells: Vec::new(),
            is_visible: group.is_visible && layer.visible,
            is_solid: is_set(&layer.properties, "solid").unwrap_or(group.is_solid),
            opacity: group.opacity * f64::from(layer.opacity),
            offset: (
                group.offset.0 + f64::from(layer.offset_x),
                group.offset.1 + f64::from(layer.offset_y),
            ),
            parallax: (
                group.parallax.0 * f64::from(layer.parallax_x),
                group.parallax.1 * f64::from(layer.parallax_y),
            ),
        };
        match layer.layer_type() {
            LayerType::Tiles(tiles) => {
                let cells = self.cells(&tiles)?;
                self.map.layers.push(Layer { cells, ..own });
            }
            LayerType::Objects(objects) => {
                self.map.markers.extend(objects.objects().map(|object| marker(&object, own.offset)))
            }
            LayerType::Group(inner) => {
                inner.layers().try_for_each(|layer| self.add_layer(layer, &own))?
            }
            LayerType::Image(_) if own.is_visible => {
                return Err(format!(
                    "`{}` is an image layer; hide it, and show its image in a pixmap",
                    own.name
                ));
            }
            LayerType::Image(_) => {}
        }
        Ok(())
    }

    fn cells(&self, layer: &tiled::TileLayer) -> Result<Vec<u32>, String> {
        let TileMap { columns, rows, .. } = self.map;
        if (self.map.layers.len() as u64 + 1) * (columns * rows) as u64 > MAX_CELLS {
            return Err(format!("its layers have more than {MAX_CELLS} cells"));
        }
        let cell = |tile: tiled::LayerTile| {
            let bit = |is_set: bool, bit: u32| u32::from(is_set) * bit;
            let number = self.first_numbers[tile.tileset_index()]
                .saturating_add(tile.id())
                .min(TRANSPOSE - 1);
            number
                | bit(tile.flip_h, FLIP_X)
                | bit(tile.flip_v, FLIP_Y)
                | bit(tile.flip_d, TRANSPOSE)
        };
        Ok((0..columns * rows)
            .map(|position| layer.get_tile(position % columns, position / columns).map_or(0, cell))
            .collect())
    }
}

/// A tile has an image of its own, or a place in its tile set's grid.
fn area_of(tileset: &tiled::Tileset, id: u32, tile: &tiled::Tile) -> [u32; 4] {
    let along = |count: u32, side: u32| {
        tileset.margin.saturating_add(count.saturating_mul(side.saturating_add(tileset.spacing)))
    };
    let columns = tileset.columns.max(1);
    let (width, height) = (tileset.tile_width, tileset.tile_height);
    match (&tile.image, tile.image_rect) {
        (None, _) => [along(id % columns, width), along(id / columns, height), width, height],
        (Some(_), Some(part)) => {
            [part.x, part.y, part.width, part.height].map(|side| side.max(0) as u32)
        }
        (Some(image), None) => [0, 0, image.width, image.height].map(|side| side.max(0) as u32),
    }
}

fn marker(object: &tiled::Object, offset: (f64, f64)) -> Marker {
    let (width, height) = match object.shape {
        ObjectShape::Rect { width, height } | ObjectShape::Ellipse { width, height } => {
            (width.into(), height.into())
        }
        _ => (0.0, 0.0),
    };
    // An object that is a tile stands on its y, and takes what it does not set from that tile.
    let tile = object.get_tile().and_then(|tile| tile.get_tile());
    let top = f64::from(object.y) - if tile.is_some() { height } else { 0.0 };
    let inherited = tile.iter().flat_map(|tile| &tile.properties);
    let mut properties: BTreeMap<_, _> = inherited
        .chain(&object.properties)
        .map(|(name, value)| (name.clone(), text_of(value)))
        .collect();
    let class = Some(object.user_type.clone())
        .filter(|class| !class.is_empty())
        .or(tile.map(|tile| tile.user_type.clone()));
    properties.extend([
        ("name".into(), object.name.clone()),
        ("class".into(), class.unwrap_or_default()),
    ]);
    Marker { area: [f64::from(object.x) + offset.0, top + offset.1, width, height], properties }
}

fn is_set(properties: &Properties, name: &str) -> Option<bool> {
    properties.get(name).map(|value| !matches!(&*text_of(value), "" | "0" | "false"))
}

fn text_of(value: &PropertyValue) -> String {
    match value {
        PropertyValue::BoolValue(truth) => u8::from(*truth).to_string(),
        PropertyValue::FloatValue(number) => number.to_string(),
        PropertyValue::IntValue(number) => number.to_string(),
        PropertyValue::ObjectValue(id) => id.to_string(),
        PropertyValue::StringValue(text) | PropertyValue::FileValue(text) => text.clone(),
        PropertyValue::ColorValue(colour) => {
            format!("#{:02x}{:02x}{:02x}", colour.red, colour.green, colour.blue)
        }
        _ => String::new(),
    }
}
