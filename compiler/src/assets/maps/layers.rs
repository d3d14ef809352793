//! A map's layers. Groups are taken apart, and each layer inherits from those that it was in.

use gpl_abi::tile_map::{Blend, Content, Layer};

use super::Builder;
use super::cells::{self, Chunk, MAX_CELLS};
use super::element::{Element, MAX_DEPTH, Outcome, is_set};
use super::tile_sets::FirstIds;

/// An infinite map is cut to whole squares of this many cells, as it is in Tiled's own pictures.
const CHUNK_SIDE: i64 = 16;

const WHOLE_MAP: Layer = Layer {
    name: String::new(),
    content: Content::Markers(Vec::new()),
    is_visible: true,
    is_solid: false,
    is_one_way: false,
    tint: [1.0; 4],
    blend: Blend::Normal,
    offset: (0.0, 0.0),
    parallax: (1.0, 1.0),
};

impl Builder<'_, '_> {
    pub(super) fn add_layers(&mut self, map: Element, ids: &FirstIds) -> Outcome<()> {
        let (mut layers, mut cell_count) = (Vec::new(), 0);
        flatten(map, &WHOLE_MAP, 0, &mut layers)?;
        let chunks = layers.iter().map(|(source, _)| match source.name() {
            "layer" => cells::read(*source, &mut cell_count),
            _ => Ok(Vec::new()),
        });
        let chunks = chunks.collect::<Outcome<Vec<_>>>()?;
        let tile_layers = layers.iter().filter(|(source, _)| source.name() == "layer").count();
        let first = self.set_bounds(map, &chunks, tile_layers)?;
        let corner = (
            first.0 as f64 * f64::from(self.map.tile_width),
            first.1 as f64 * f64::from(self.map.tile_height),
        );
        let origin = Some(map.pair(["parallaxoriginx", "parallaxoriginy"], 0.0)?);
        self.map.parallax_origin = origin
            .filter(|origin| *origin != (0.0, 0.0))
            .map(|(x, y)| (x - corner.0, y - corner.1));
        let mut others = Vec::new();
        for ((source, mut layer), chunks) in layers.into_iter().zip(chunks) {
            if source.name() == "layer" {
                layer.content = Content::Cells(self.cells(source, &chunks, first, ids)?);
                self.map.order.push(self.map.layers.len());
                self.map.layers.push(layer);
                continue;
            }
            layer.offset = (layer.offset.0 - corner.0, layer.offset.1 - corner.1);
            if source.name() == "objectgroup" {
                layer.content = Content::Markers(self.add_markers(source, &layer, ids)?);
            } else if let Some(image) = self.image(source)? {
                let [across, down] =
                    ["repeatx", "repeaty"].map(|name| source.flag(name) == Some(true));
                layer.content = Content::Image { sheet: image.sheet, repeats: (across, down) };
            }
            self.map.order.push(tile_layers + others.len());
            others.push(layer);
        }
        self.map.layers.extend(others);
        Ok(())
    }

    /// Returns Tiled's column and row for the top left cell.
    fn set_bounds(
        &mut self,
        map: Element,
        chunks: &[Vec<Chunk>],
        layers: usize,
    ) -> Outcome<(i64, i64)> {
        let filled = chunks.iter().flatten().flat_map(Chunk::filled);
        let squares = filled.map(|(column, row, _)| {
            [column, row, column, row].map(|own| own.div_euclid(CHUNK_SIDE))
        });
        let around = |[left, top, right, bottom]: [i64; 4], next: [i64; 4]| {
            [left.min(next[0]), top.min(next[1]), right.max(next[2]), bottom.max(next[3])]
        };
        let is_infinite = map.flag("infinite") == Some(true);
        let [column, row, columns, rows] = match is_infinite
            .then(|| squares.reduce(around))
            .flatten()
        {
            Some([left, top, right, bottom]) => {
                [left, top, right + 1 - left, bottom + 1 - top].map(|squares| squares * CHUNK_SIDE)
            }
            None => {
                [0, 0, map.required::<i32>("width")?.into(), map.required::<i32>("height")?.into()]
            }
        };
        if columns.min(rows) < 1 {
            return Err(map.fault("it has no cells"));
        }
        if columns.saturating_mul(rows).saturating_mul(layers.max(1) as i64) > MAX_CELLS as i64 {
            return Err(cells::too_many());
        }
        (self.map.columns, self.map.rows) = (columns as i32, rows as i32);
        Ok((column, row))
    }

    fn cells(
        &mut self,
        layer: Element,
        chunks: &[Chunk],
        first: (i64, i64),
        ids: &FirstIds,
    ) -> Outcome<Vec<u32>> {
        let mut cells = vec![0; (self.map.columns * self.map.rows) as usize];
        for (column, row, id) in chunks.iter().flat_map(Chunk::filled) {
            let place = i32::try_from(column - first.0).ok().zip(i32::try_from(row - first.1).ok());
            let position = place.and_then(|(column, row)| self.map.position(column, row));
            let outside =
                || layer.fault("a layer has tiles outside the map; resize the map in Tiled");
            cells[position.ok_or_else(outside)?] = self.cell(id, ids);
        }
        Ok(cells)
    }
}

/// Adds the layers in a group to `found`, from the back to the front and as yet with no content.
fn flatten<'a>(
    source: Element<'a>,
    group: &Layer,
    depth: usize,
    found: &mut Vec<(Element<'a>, Layer)>,
) -> Outcome<()> {
    for child in source.all_children() {
        match child.name() {
            "group" if depth == MAX_DEPTH => {
                return Err(child.fault(&format!("groups are nested more than {MAX_DEPTH} deep")));
            }
            "group" => flatten(child, &within(group, child)?, depth + 1, found)?,
            "layer" | "objectgroup" | "imagelayer" => found.push((child, within(group, child)?)),
            _ => {}
        }
    }
    Ok(())
}

fn within(group: &Layer, source: Element) -> Outcome<Layer> {
    let properties = source.properties()?;
    let mut tint =
        source.colour("tintcolor")?.unwrap_or([u8::MAX; 4]).map(|own| f64::from(own) / 255.0);
    tint[3] *= source.real("opacity")?.unwrap_or(1.0).clamp(0.0, 1.0);
    // Before Tiled 0.15, an image layer had its place in `x` and `y`.
    let has_old_place = source.name() == "imagelayer"
        && source.text("offsetx").or(source.text("offsety")).is_none();
    let offset =
        source.pair(if has_old_place { ["x", "y"] } else { ["offsetx", "offsety"] }, 0.0)?;
    let parallax = source.pair(["parallaxx", "parallaxy"], 1.0)?;
    let blends = [group.blend, Blend::Add, Blend::Multiply];
    Ok(Layer {
        name: source.text("name").unwrap_or_default().into(),
        content: WHOLE_MAP.content,
        is_visible: group.is_visible && source.flag("visible") != Some(false),
        is_solid: is_set(&properties, "solid").unwrap_or(group.is_solid),
        is_one_way: is_set(&properties, "one_way").unwrap_or(group.is_one_way),
        tint: std::array::from_fn(|channel| group.tint[channel] * tint[channel]),
        blend: blends[source.choice("mode", &["normal", "add", "multiply"])?],
        offset: (group.offset.0 + offset.0, group.offset.1 + offset.1),
        parallax: (group.parallax.0 * parallax.0, group.parallax.1 * parallax.1),
    })
}
