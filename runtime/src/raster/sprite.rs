//! An image, prepared so that most of drawing it is copying.

use std::ops::Range;

use image::RgbaImage;

use super::canvas::{Colour, WHITE, blend, tinted};
use super::mask::{Mask, PIECE};
use super::placement::Part;

pub struct Sprite {
    pub width: u32,
    pub height: u32,
    /// Bottom row first.
    pub(super) pixels: Vec<u32>,
    /// For each row, the stretches that are not wholly transparent.
    rows: Vec<Vec<Stretch>>,
    /// The pixels that show, if none is only partly transparent.
    pub(super) cutout: Option<Mask<Vec<u8>>>,
    bytes: usize,
}

struct Stretch {
    columns: Range<u16>,
    is_opaque: bool,
}

impl Sprite {
    pub fn new(image: &RgbaImage) -> Sprite {
        let pack = |&image::Rgba([red, green, blue, alpha]): &image::Rgba<u8>| {
            u32::from_be_bytes([255 - alpha, red, green, blue])
        };
        let mut pixels = Vec::with_capacity(image.pixels().len() + PIECE);
        image.rows().rev().for_each(|row| pixels.extend(row.map(pack)));
        let rows: Vec<_> = pixels.chunks(image.width().max(1) as usize).map(stretches).collect();
        let cutout = pixels.iter().all(|pixel| matches!(pixel >> 24, 0 | 255)).then(|| {
            let mut mask = Mask::default();
            mask.reset(pixels.len());
            pixels
                .iter()
                .enumerate()
                .for_each(|(position, pixel)| mask.add(position, u32::from(pixel >> 24 == 0)));
            mask
        });
        // So that a piece can start at any pixel.
        pixels.extend([0; PIECE]);
        let row_bytes =
            |row: &Vec<Stretch>| size_of_val(row) + row.capacity() * size_of::<Stretch>();
        let bytes =
            size_of::<Sprite>() + size_of_val(&*pixels) + rows.iter().map(row_bytes).sum::<usize>();
        Sprite { width: image.width(), height: image.height(), pixels, rows, cutout, bytes }
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// `area` is the left, top, width and height. Any of it that lies outside is left out.
    #[inline]
    pub fn part(&self, area: [u32; 4]) -> Part {
        let (left, top) = (area[0].min(self.width), area[1].min(self.height));
        let (width, height) = (area[2].min(self.width - left), area[3].min(self.height - top));
        Part { left, bottom: self.height - top - height, width, height }
    }

    pub fn whole(&self) -> Part {
        self.part([0, 0, self.width, self.height])
    }

    /// Draws only where nothing of a higher priority is, and leaves its own. `top` counts down.
    pub fn draw_by_priority(
        &self,
        surface: &mut Surface,
        (left, top): (i64, i64),
        priority: u8,
        tint: Colour,
        alpha: u8,
    ) {
        let (width, height) = (surface.width as i64, (surface.pixels.len() / surface.width) as i64);
        for y in top.max(0)..height.min(top + i64::from(self.height)) {
            let own_row = self.height as usize - 1 - (y - top) as usize;
            for Stretch { columns, is_opaque } in &self.rows[own_row] {
                let (start, end) = (
                    (left + i64::from(columns.start)).max(0),
                    (left + i64::from(columns.end)).min(width),
                );
                if start >= end {
                    continue;
                }
                let source =
                    &self.pixels[own_row * self.width as usize + (start - left) as usize..];
                let span = (y * width + start) as usize..(y * width + end) as usize;
                let targets = surface.pixels[span.clone()]
                    .iter_mut()
                    .zip(&mut surface.priorities[span])
                    .zip(source);
                if *is_opaque && alpha == u8::MAX && tint == WHITE {
                    for ((under, level), over) in targets {
                        (*under, *level) =
                            (if *level <= priority { *over } else { *under }, priority.max(*level));
                    }
                } else {
                    for ((under, level), over) in
                        targets.filter(|((_, level), _)| **level <= priority)
                    {
                        let weight = (255 - (over >> 24)) * u32::from(alpha) / 255;
                        let transparency = (*under >> 24) * (255 - weight) / 255;
                        *under = transparency << 24 | blend(*under, tinted(*over, tint), weight);
                        // A faint pixel, as in a shadow, hides nothing that is drawn later.
                        *level = if weight >= 128 { priority } else { *level };
                    }
                }
            }
        }
    }
}

/// Pixels that each have a priority, top row first.
pub struct Surface<'a> {
    pub pixels: &'a mut [u32],
    pub priorities: &'a mut [u8],
    pub width: usize,
}

fn stretches(row: &[u32]) -> Vec<Stretch> {
    let kind = |pixel: &u32| (pixel >> 24 == 0, pixel >> 24 == 255);
    let mut stretches = Vec::new();
    let mut start = 0;
    for alike in row.chunk_by(|one, next| kind(one) == kind(next)) {
        let (is_opaque, is_clear) = kind(&alike[0]);
        let end = start + alike.len() as u16;
        if !is_clear {
            stretches.push(Stretch { columns: start..end, is_opaque });
        }
        start = end;
    }
    stretches
}
