//! The cells of a layer of tiles, in each way that Tiled can write them.

use std::io::Read;

use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::element::{Element, Outcome};

/// The most cells that a map may have in all its layers together.
pub const MAX_CELLS: u64 = 1 << 24;

/// A rectangle of cells. A layer of an infinite map has many, and any other has one.
pub struct Chunk {
    pub column: i64,
    pub row: i64,
    pub width: usize,
    pub cells: Vec<u32>,
}

impl Chunk {
    /// The column, row and contents of each cell that is not empty.
    pub fn filled(&self) -> impl Iterator<Item = (i64, i64, u32)> {
        let filled = self.cells.iter().enumerate().filter(|(_, cell)| **cell != 0);
        filled.map(|(position, cell)| {
            (
                self.column + (position % self.width) as i64,
                self.row + (position / self.width) as i64,
                *cell,
            )
        })
    }
}

pub fn too_many() -> String {
    format!("its layers cannot have more than {MAX_CELLS} cells")
}

/// `count` is how many cells the map has so far.
pub fn read(layer: Element, count: &mut u64) -> Outcome<Vec<Chunk>> {
    let Some(data) = layer.child("data") else { return Ok(Vec::new()) };
    let mut chunk = |frame: Element, holder: Element| {
        let (width, height) = (frame.required::<u32>("width")?, frame.required::<u32>("height")?);
        let size = u64::from(width) * u64::from(height);
        *count += size;
        if *count > MAX_CELLS {
            return Err(too_many());
        }
        let cells = decode(data, holder, size)?;
        if cells.len() as u64 != size {
            return Err(holder.fault(&format!("expected {width} by {height} cells")));
        }
        let place = |name| frame.number::<i32>(name).map(|place| place.unwrap_or(0).into());
        Ok(Chunk { column: place("x")?, row: place("y")?, width: width as usize, cells })
    };
    match data.all_children().next().map(Element::name) {
        Some("chunk") => data.children("chunk").map(|own| chunk(own, own)).collect(),
        None if data.content().trim().is_empty() => Ok(Vec::new()),
        _ => Ok(vec![chunk(layer, data)?]),
    }
}

/// `data` says how the cells in `holder` are written.
fn decode(data: Element, holder: Element, count: u64) -> Outcome<Vec<u32>> {
    match data.choice("encoding", &["xml", "csv", "base64"])? {
        0 => holder.children("tile").map(|tile| Ok(tile.number("gid")?.unwrap_or(0))).collect(),
        1 => {
            let words = holder.content().split(',').map(str::trim).filter(|word| !word.is_empty());
            let number = |word: &str| {
                word.parse().map_err(|_| holder.fault(&format!("`{word:.40}` is not a tile")))
            };
            words.map(number).collect()
        }
        _ => {
            let packed = &holder.base64()?[..];
            let damaged = || holder.fault("the compressed cells are damaged");
            let stream: Box<dyn Read> =
                match data.choice("compression", &["none", "gzip", "zlib", "zstd"])? {
                    0 => Box::new(packed),
                    1 => Box::new(GzDecoder::new(packed)),
                    2 => Box::new(ZlibDecoder::new(packed)),
                    _ => Box::new(StreamingDecoder::new(packed).map_err(|_| damaged())?),
                };
            let mut bytes = Vec::new();
            stream.take(4 * (count + 1)).read_to_end(&mut bytes).map_err(|_| damaged())?;
            Ok(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
        }
    }
}
