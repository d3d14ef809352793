//! Reads a map that was made with Tiled, with its tile sets, their images and its templates.

mod cells;
mod element;
mod layers;
mod markers;
mod shapes;
mod tile_sets;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use base64::prelude::*;
use gpl_abi::tile_map::{Sheet, TileMap};

use super::Reader;
use crate::modules::folder_of;
use element::{Element, Outcome, XmlFile};
use tile_sets::TileSet;

const MAX_TILE_SIDE: i32 = 4096;

pub(super) fn load(path: &Path, reader: &mut Reader) -> Outcome<TileMap> {
    let roots = [reader.folder, folder_of(path)].map(|root| reader.files.identity(root));
    let mut builder = Builder {
        reader,
        roots,
        map: TileMap::default(),
        tile_sets: Vec::new(),
        sheets: BTreeMap::new(),
        templates: BTreeMap::new(),
        warnings: BTreeSet::new(),
    };
    let file = XmlFile::new(path, &builder.read(path)?);
    builder.add_map(file.root(&file.parse()?, "map")?)?;
    let named = |warning| format!("{}: {warning}", path.display());
    builder.reader.warnings.extend(builder.warnings.into_iter().map(named));
    Ok(builder.map)
}

struct Builder<'a, 'reader> {
    reader: &'a mut Reader<'reader>,
    /// The folders that its files have to be in: the game's and its own.
    roots: [PathBuf; 2],
    map: TileMap,
    tile_sets: Vec<TileSet>,
    sheets: BTreeMap<(PathBuf, Option<[u8; 3]>), Image>,
    templates: BTreeMap<PathBuf, markers::Description>,
    warnings: BTreeSet<String>,
}

#[derive(Clone, Copy)]
struct Image {
    sheet: usize,
    width: u32,
    height: u32,
}

impl Builder<'_, '_> {
    fn read(&mut self, path: &Path) -> Outcome<Vec<u8>> {
        let (files, real) = (self.reader.files, self.reader.files.identity(path));
        let file = match files.node(path) {
            Ok(_) if !self.roots.iter().any(|root| real.starts_with(root)) => {
                Err("it is outside the game's folder".into())
            }
            _ => self.reader.read(path),
        };
        file.map_err(|reason| format!("{}: {reason}", path.display()))
    }

    fn add_map(&mut self, map: Element) -> Outcome<()> {
        if let Some(other) = map.text("orientation").filter(|kind| *kind != "orthogonal") {
            return Err(format!(
                "it is {other}, not orthogonal; gplc shows only maps of rectangular cells"
            ));
        }
        let (tile_width, tile_height) = (map.required("tilewidth")?, map.required("tileheight")?);
        if [tile_width, tile_height].iter().any(|side| !(1..=MAX_TILE_SIDE).contains(side)) {
            return Err(format!(
                "its tiles must be from 1 to {MAX_TILE_SIDE} pixels wide and high"
            ));
        }
        let orders = ["right-down", "left-down", "right-up", "left-up"];
        let order = map.choice("renderorder", &orders)?;
        let mut properties = map.properties()?;
        for name in ["class", "backgroundcolor"] {
            properties.extend(map.text(name).map(|value| (name.into(), value.into())));
        }
        self.map = TileMap {
            tile_width,
            tile_height,
            runs_backwards: (order % 2 == 1, order >= 2),
            properties,
            ..TileMap::default()
        };
        let first_ids = self.first_ids(map)?;
        self.add_layers(map, &first_ids)?;
        self.measure_reach();
        Ok(())
    }

    /// Returns `None` if no image has been chosen.
    fn image(&mut self, owner: Element) -> Outcome<Option<Image>> {
        let Some(image) = owner.child("image") else { return Ok(None) };
        let clear = image.colour("trans")?.map(|[red, green, blue, _]| [red, green, blue]);
        let Some(path) = image.path("source") else {
            let Some(data) = image.child("data") else { return Ok(None) };
            let file = data.base64()?;
            return self
                .add_sheet(Sheet { file, clear })
                .map(Some)
                .map_err(|reason| image.fault(&reason));
        };
        let key = (self.reader.files.identity(&path), clear);
        if !self.sheets.contains_key(&key) {
            let file = self.read(&path)?;
            let added = self.add_sheet(Sheet { file, clear });
            self.sheets.insert(
                key.clone(),
                added.map_err(|reason| format!("{}: {reason}", path.display()))?,
            );
        }
        Ok(Some(self.sheets[&key]))
    }

    fn add_sheet(&mut self, sheet: Sheet) -> Outcome<Image> {
        let (width, height) = self.reader.decoders.decode_image(&sheet.file)?.dimensions();
        self.map.sheets.push(sheet);
        Ok(Image { sheet: self.map.sheets.len() - 1, width, height })
    }
}

impl Element<'_> {
    fn base64(self) -> Outcome<Vec<u8>> {
        let text: String = self.content().split_whitespace().collect();
        BASE64_STANDARD.decode(text).map_err(|_| self.fault("its Base64 is damaged"))
    }
}
