//! Tile sets. A map's tiles are numbered from 1, one set after another.

use std::collections::BTreeMap;
use std::path::PathBuf;

use gpl_abi::tile_map::{NUMBER, Point, TRANSPOSE, Tile};

use super::element::{Element, Outcome, XmlFile, is_set};
use super::{Builder, Image, markers, shapes};

const MAX_TILES: u32 = 1 << 16;
/// Tiled keeps the four highest bits of a tile's id for turning it.
const ID: u32 = (1 << 28) - 1;

const ALIGNMENTS: [&str; 10] = [
    "unspecified",
    "topleft",
    "top",
    "topright",
    "left",
    "center",
    "right",
    "bottomleft",
    "bottom",
    "bottomright",
];

pub struct TileSet {
    /// The identity of its file, if it has one of its own.
    file: Option<PathBuf>,
    pub first_number: u32,
    /// The point of a tile object that is at the object's place, in shares of its width and height.
    pub alignment: Point,
}

/// For each tile set of a map or a template, the id of its first tile there, and its position among all the sets.
pub type FirstIds = BTreeMap<u32, usize>;

impl Builder<'_, '_> {
    /// Adds the tile sets that a map or a template uses.
    pub(super) fn first_ids(&mut self, user: Element) -> Outcome<FirstIds> {
        let entries = user
            .children("tileset")
            .map(|entry| Ok((entry.required("firstgid")?, self.tile_set(entry)?)));
        entries.collect()
    }

    fn tile_set(&mut self, entry: Element) -> Outcome<usize> {
        let Some(path) = entry.path("source") else { return self.add_tile_set(entry, None) };
        let identity = Some(self.reader.files.identity(&path));
        if let Some(known) = self.tile_sets.iter().position(|set| set.file == identity) {
            return Ok(known);
        }
        let file = XmlFile::new(&path, &self.read(&path)?);
        self.add_tile_set(file.root(&file.parse()?, "tileset")?, identity)
    }

    fn add_tile_set(&mut self, set: Element, file: Option<PathBuf>) -> Outcome<usize> {
        if set.number::<u32>("tilecount")? > Some(MAX_TILES) {
            return Err(too_many(set));
        }
        let first_number = self.map.tiles.last_key_value().map_or(1, |(last, _)| last + 1);
        let number = |source: Element, name| match first_number.checked_add(source.required(name)?)
        {
            Some(number @ ..TRANSPOSE) => Ok(number),
            _ => Err(source.fault("a tile's id is too large")),
        };
        let fills_cell = set.choice("tilerendersize", &["tile", "grid"])? == 1;
        let cell_size =
            fills_cell.then_some((self.map.tile_width.into(), self.map.tile_height.into()));
        let offset =
            set.child("tileoffset").map_or(Ok((0.0, 0.0)), |own| own.pair(["x", "y"], 0.0))?;
        let keeps_shape = set.choice("fillmode", &["stretch", "preserve-aspect-fit"])? == 1;
        let plain = |sheet, area: [u32; 4]| {
            let size = cell_size.unwrap_or((area[2].into(), area[3].into()));
            Tile { sheet, area, size, offset, keeps_shape, ..Tile::default() }
        };
        if let Some(image) = self.image(set)? {
            let tiles = grid(set, image)?.into_iter().map(|area| plain(image.sheet, area));
            self.map.tiles.extend((first_number..TRANSPOSE).zip(tiles));
        }
        for source in set.children("tile") {
            let own = number(source, "id")?;
            if let Some(image) = self.image(source)? {
                self.map.tiles.insert(own, plain(image.sheet, part_of(image, source)?));
            }
            let Some(tile) = self.map.tiles.get_mut(&own) else { continue };
            let frames = source.children("animation").flat_map(|all| all.children("frame"));
            let frames =
                frames.map(|frame| Ok((number(frame, "tileid")?, frame.required("duration")?)));
            tile.frames = frames.collect::<Outcome<_>>()?;
            describe(tile, source)?;
        }
        let alignment = match set.choice("objectalignment", &ALIGNMENTS)? {
            0 => (0.0, 1.0),
            place => (((place - 1) % 3) as f64 / 2.0, ((place - 1) / 3) as f64 / 2.0),
        };
        self.tile_sets.push(TileSet { file, first_number, alignment });
        Ok(self.tile_sets.len() - 1)
    }

    /// From Tiled's id for a tile to its number, with the bits that turn it. One that is in no set gives 0.
    pub(super) fn cell(&mut self, id: u32, ids: &FirstIds) -> u32 {
        let number = ids.range(..=id & ID).next_back().and_then(|(first_id, set)| {
            let number = self.tile_sets[*set].first_number + (id & ID) - first_id;
            let end = self.tile_sets.get(set + 1).map_or(TRANSPOSE, |next| next.first_number);
            (number < end && self.map.tiles.contains_key(&number)).then_some(number)
        });
        if number.is_none() && id & ID != 0 && self.warnings.len() < 10 {
            self.warnings
                .insert(format!("tile {} is in none of its tile sets, and is left out", id & ID));
        }
        number.map_or(0, |number| number | id & !NUMBER)
    }

    pub(super) fn measure_reach(&mut self) {
        let map = &mut self.map;
        let cell = (f64::from(map.tile_width), f64::from(map.tile_height));
        for tile in map.tiles.values() {
            let shift = |offset: f64, size: f64, own: u32| {
                offset.abs() * (size / f64::from(own.max(1))).max(1.0)
            };
            let shift = shift(tile.offset.0, tile.size.0, tile.area[2]).max(shift(
                tile.offset.1,
                tile.size.1,
                tile.area[3],
            ));
            // A tile can be turned on its side.
            let reach = shift + (tile.size.0.max(tile.size.1) - cell.0.min(cell.1)).max(0.0);
            map.picture_reach = map.picture_reach.max(reach);
            map.solid_reach =
                map.solid_reach.max(if tile.solid_parts.is_empty() { shift } else { reach });
        }
    }
}

fn too_many(set: Element) -> String {
    set.fault(&format!("a tile set cannot have more than {MAX_TILES} tiles"))
}

/// The tiles of an image. As in Tiled, its size decides how many columns there are.
fn grid(set: Element, image: Image) -> Outcome<Vec<[u32; 4]>> {
    let side =
        |name| set.required::<std::num::NonZero<u16>>(name).map(|side| u32::from(side.get()));
    let gap = |name| set.number::<u16>(name).map(|gap| u32::from(gap.unwrap_or(0)));
    let (width, height) = (side("tilewidth")?, side("tileheight")?);
    let (margin, spacing) = (gap("margin")?, gap("spacing")?);
    let count = |whole: u32, side: u32| (whole + spacing).saturating_sub(margin) / (side + spacing);
    let (columns, rows) = (count(image.width, width), count(image.height, height));
    let stated = set.number::<u32>("tilecount")?.unwrap_or(0);
    if columns * rows > MAX_TILES {
        return Err(too_many(set));
    }
    let area = |id: u32| match id < columns * rows {
        true => [
            margin + id % columns * (width + spacing),
            margin + id / columns * (height + spacing),
            width,
            height,
        ],
        false => [image.width, image.height, width, height],
    };
    Ok((0..stated.max(columns * rows)).map(area).collect())
}

/// A tile that has an image of its own may show only a part of it.
fn part_of(image: Image, tile: Element) -> Outcome<[u32; 4]> {
    let side =
        |name, whole: u32| tile.number::<u16>(name).map(|side| side.map_or(whole, u32::from));
    Ok([side("x", 0)?, side("y", 0)?, side("width", image.width)?, side("height", image.height)?])
}

fn describe(tile: &mut Tile, source: Element) -> Outcome<()> {
    tile.properties = source.properties()?;
    tile.properties.extend(source.class().map(|class| ("class".into(), class.into())));
    tile.is_one_way = is_set(&tile.properties, "one_way") == Some(true);
    match is_set(&tile.properties, "solid") {
        Some(is_solid) => tile.is_solid = is_solid,
        None => {
            let objects = source.children("objectgroup").flat_map(|group| group.children("object"));
            let outlines = objects.map(markers::collision_outline).collect::<Outcome<Vec<_>>>()?;
            tile.solid_parts = shapes::parts_within(&outlines, (tile.area[2], tile.area[3]));
        }
    }
    Ok(())
}
