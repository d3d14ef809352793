//! Puts the layers of a frame together, as Aseprite does when it exports one.

use std::collections::BTreeMap;
use std::io::Read;
use std::ops::Range;

use flate2::read::ZlibDecoder;
use image::{Rgba, RgbaImage};

use super::blending::{self, Colour, LAST_MODE, scaled};
use super::file::{Cel, Content, DAMAGED, File, Layer};

/// A small file can have very many layers, or show one huge cel again and again.
const MAX_DRAWN_PIXELS: u64 = 1 << 29;
const MAX_UNPACKED_BYTES: u64 = 1 << 28;
const MAX_GROUP_DEPTH: u16 = 32;

pub struct Composer<'a> {
    file: &'a File<'a>,
    palette: [Colour; 256],
    /// The pixels of the tile sets that have been needed, by their ids.
    tiles: BTreeMap<u32, Vec<u8>>,
    drawn_pixels: u64,
}

impl<'a> Composer<'a> {
    pub fn new(file: &'a File) -> Composer<'a> {
        Composer { file, palette: [[0; 4]; 256], tiles: BTreeMap::new(), drawn_pixels: 0 }
    }

    /// The frames have to be asked for in order, since each can change the palette.
    pub fn picture(&mut self, frame: usize) -> Result<RgbaImage, String> {
        self.take_palette(frame);
        self.group(0..self.file.layers.len(), frame)
    }

    /// A layer of the first frame at its full strength, unless it is empty there.
    pub fn layer_alone(&mut self, number: usize) -> Result<Option<RgbaImage>, String> {
        let file = self.file;
        let Some(cel) = file.frames.first().and_then(|frame| frame.cels.get(&number)) else {
            return Ok(None);
        };
        self.take_palette(0);
        self.count(u64::from(file.width * file.height))?;
        let mut picture = RgbaImage::new(file.width, file.height);
        let plain =
            Layer { name: String::new(), opacity: u8::MAX, blend_mode: 0, ..file.layers[number] };
        self.draw(&mut picture, &plain, &Cel { opacity: u8::MAX, ..*cel }).map(|()| Some(picture))
    }

    fn take_palette(&mut self, frame: usize) {
        for &(index, colour) in &self.file.frames[frame].colours {
            self.palette[usize::from(index)] = colour;
        }
    }

    fn group(&mut self, members: Range<usize>, frame: usize) -> Result<RgbaImage, String> {
        let (file, cels) = (self.file, &self.file.frames[frame].cels);
        self.count(u64::from(file.width * file.height) + 16 * members.len() as u64)?;
        let mut picture = RgbaImage::new(file.width, file.height);
        let mut shown = self.shown_among(members);
        shown.sort_by_key(|own| {
            let z_index = cels.get(&own.start).map_or(0, |cel| i64::from(cel.z_index));
            (!file.layers[own.start].is_background, own.start as i64 + z_index, z_index)
        });
        for own in shown {
            let layer = &file.layers[own.start];
            if layer.blend_mode > LAST_MODE {
                let name = &layer.name;
                return Err(format!(
                    "the layer `{name}` has a new blend mode; flatten it in Aseprite"
                ));
            }
            if layer.depth > MAX_GROUP_DEPTH {
                return Err(format!("its groups are nested more than {MAX_GROUP_DEPTH} deep"));
            }
            if layer.is_group {
                let inner = self.group(own.start + 1..own.end, frame)?;
                for (under, over) in picture.pixels_mut().zip(inner.pixels()) {
                    under.0 = blending::blend(under.0, over.0, layer.opacity, layer.blend_mode);
                }
            } else if let Some(cel) = cels.get(&own.start) {
                self.draw(&mut picture, layer, cel)?;
            }
        }
        Ok(picture)
    }

    /// The layers to draw, each with the members that it has if it is a group.
    fn shown_among(&self, mut layers: Range<usize>) -> Vec<Range<usize>> {
        let mut shown = Vec::new();
        while let Some(number) = layers.next() {
            let layer = &self.file.layers[number];
            if !layer.is_shown || !layer.is_group || self.file.composes_groups {
                let later = self.file.layers[layers.clone()].iter();
                layers.start += later.take_while(|member| member.depth > layer.depth).count();
                shown.extend(layer.is_shown.then_some(number..layers.start));
            }
        }
        shown
    }

    fn draw(&mut self, picture: &mut RgbaImage, layer: &Layer, cel: &Cel) -> Result<(), String> {
        let (width, height) = (usize::from(cel.size.0), usize::from(cel.size.1));
        let bytes = width * height * self.file.pixel_bytes;
        let (pixels, width) = match cel.content {
            Content::Plain(pixels) => (pixels.get(..bytes).ok_or(DAMAGED)?.to_vec(), width),
            Content::Compressed(pixels) => (unpack(pixels, bytes)?, width),
            Content::Tiles { compressed, masks } => {
                self.lay_tiles(layer, &unpack(compressed, width * height * 4)?, width, masks)?
            }
        };
        self.count((pixels.len() / self.file.pixel_bytes) as u64)?;
        let opacity = scaled(layer.opacity.into(), cel.opacity.into()) as u8;
        for (position, pixel) in pixels.chunks(self.file.pixel_bytes).enumerate() {
            // What is to the left of the picture or above it wraps round to far beyond it.
            let x = ((position % width) as u32).wrapping_add_signed(cel.corner.0.into());
            let y = ((position / width) as u32).wrapping_add_signed(cel.corner.1.into());
            if let Some(Rgba(under)) = picture.get_pixel_mut_checked(x, y) {
                *under =
                    blending::blend(*under, self.colour(pixel, layer), opacity, layer.blend_mode);
            }
        }
        Ok(())
    }

    fn colour(&self, pixel: &[u8], layer: &Layer) -> Colour {
        match *pixel {
            [index] if index == self.file.clear_index && !layer.is_background => [0; 4],
            [index] => self.palette[usize::from(index)],
            [grey, alpha] => [grey, grey, grey, alpha],
            _ => [0, 1, 2, 3].map(|channel| pixel[channel]),
        }
    }

    /// Returns the pixels of a tile map, and its width.
    fn lay_tiles(
        &mut self,
        layer: &Layer,
        cells: &[u8],
        columns: usize,
        masks: [u32; 4],
    ) -> Result<(Vec<u8>, usize), String> {
        let (id, set) =
            layer.tile_set.and_then(|id| self.file.tile_sets.get_key_value(&id)).ok_or(DAMAGED)?;
        let (width, height) = (usize::from(set.size.0), usize::from(set.size.1));
        let (pixel_bytes, cells) = (self.file.pixel_bytes, cells.as_chunks().0);
        let tile_bytes = width * height * pixel_bytes;
        if !self.tiles.contains_key(id) {
            let compressed = set.compressed.ok_or_else(|| {
                format!("the tiles of the layer `{}` are in another file; embed them", layer.name)
            })?;
            self.tiles
                .insert(*id, unpack(compressed, tile_bytes.saturating_mul(set.count as usize))?);
        }
        let blank = if pixel_bytes == 1 { self.file.clear_index } else { 0 };
        let mut pixels = vec![blank; within_limit(tile_bytes.saturating_mul(cells.len()))?];
        for (position, cell) in cells.iter().enumerate() {
            let [number, flip_x, flip_y, turn] = masks.map(|mask| u32::from_le_bytes(*cell) & mask);
            let Some(tile) = self.tiles[id].chunks(tile_bytes.max(1)).nth(number as usize) else {
                continue;
            };
            for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
                let across = if flip_x != 0 { width - 1 - x } else { x };
                let down = if flip_y != 0 { height - 1 - y } else { y };
                let (across, down) = if turn != 0 { (down, across) } else { (across, down) };
                let row = position / columns * height + y;
                let target = ((row * columns + position % columns) * width + x) * pixel_bytes;
                if across < width && down < height {
                    let source = &tile[(down * width + across) * pixel_bytes..][..pixel_bytes];
                    pixels[target..][..pixel_bytes].copy_from_slice(source);
                }
            }
        }
        Ok((pixels, columns * width))
    }

    fn count(&mut self, pixels: u64) -> Result<(), String> {
        self.drawn_pixels += pixels;
        match self.drawn_pixels {
            ..=MAX_DRAWN_PIXELS => Ok(()),
            _ => Err(format!("its layers have more than {MAX_DRAWN_PIXELS} pixels in all")),
        }
    }
}

fn within_limit(bytes: usize) -> Result<usize, String> {
    match bytes as u64 {
        ..=MAX_UNPACKED_BYTES => Ok(bytes),
        _ => Err(format!("a cel or a tile set takes over {} MB", MAX_UNPACKED_BYTES >> 20)),
    }
}

fn unpack(compressed: &[u8], bytes: usize) -> Result<Vec<u8>, String> {
    let mut unpacked = vec![0; within_limit(bytes)?];
    ZlibDecoder::new(compressed).read_exact(&mut unpacked).or(Err(DAMAGED))?;
    Ok(unpacked)
}
