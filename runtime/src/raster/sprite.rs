//! An image, prepared so that most of drawing it is copying.

use std::ops::Range;
use std::sync::OnceLock;

use image::RgbaImage;

use super::canvas::{CLEAR, Canvas, Colour, WHITE, blend, tinted};
use super::mask::{Mask, PIECE};
use super::placement::Part;

pub const MAX_GROWTH: usize = 3;

pub struct Sprite {
    pub width: u32,
    pub height: u32,
    /// Bottom row first.
    pub(super) pixels: Vec<u32>,
    /// For each row, the stretches that are not wholly transparent.
    rows: OnceLock<Vec<Vec<Stretch>>>,
    pairs: OnceLock<Vec<[u8; 8]>>,
    radius: OnceLock<f64>,
    /// The pixels that show, if none is only partly transparent.
    pub(super) cutout: Option<Mask<Vec<u8>>>,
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
        Sprite::with_pixels(image.width(), image.height(), pixels)
    }

    pub fn of_canvas(canvas: &Canvas) -> Sprite {
        let mut pixels = Vec::with_capacity(canvas.pixels.len() + PIECE);
        canvas.pixels.rchunks(canvas.width as usize).for_each(|row| pixels.extend_from_slice(row));
        Sprite::with_pixels(canvas.width, canvas.height, pixels)
    }

    pub fn to_canvas(&self) -> Canvas {
        let rows = self.pixels[..self.pixels.len() - PIECE].rchunks(self.width.max(1) as usize);
        Canvas {
            width: self.width,
            height: self.height,
            pixels: rows.flatten().copied().collect(),
            has_alpha: true,
        }
    }

    fn with_pixels(width: u32, height: u32, mut pixels: Vec<u32>) -> Sprite {
        let is_cutout = |piece: &[u32]| {
            piece.iter().fold(true, |all, pixel| all & matches!(pixel >> 24, 0 | 255))
        };
        let cutout = pixels.chunks(PIECE).all(is_cutout).then(|| {
            let mut mask = Mask::default();
            mask.reset(pixels.len());
            for (number, piece) in pixels.chunks(PIECE).enumerate() {
                mask.add(
                    number * PIECE,
                    piece.iter().rev().fold(0, |bits, pixel| bits << 1 | !pixel >> 31),
                );
            }
            mask
        });
        // So that a piece can start at any pixel.
        pixels.extend([0; PIECE]);
        Sprite {
            width,
            height,
            pixels,
            rows: OnceLock::new(),
            pairs: OnceLock::new(),
            radius: OnceLock::new(),
            cutout,
        }
    }

    /// About how much memory it takes. Being drawn smoothly can make that [`MAX_GROWTH`] times as much.
    pub fn bytes(&self) -> usize {
        let pairs = self.pairs.get().map_or(0, |pairs| size_of_val(&**pairs));
        size_of::<Sprite>() + size_of_val(&*self.pixels) + pairs
    }

    /// The row counts down from the top.
    pub fn pixel(&self, column: u32, row: u32) -> Option<u32> {
        (column < self.width && row < self.height)
            .then(|| self.pixels[((self.height - 1 - row) * self.width + column) as usize])
    }

    /// How far from its centre the centre of any pixel that shows can be.
    pub(super) fn radius(&self) -> f64 {
        let middle = (f64::from(self.width - 1) / 2.0, f64::from(self.height - 1) / 2.0);
        let farthest = |(y, row): (u32, &[u32])| {
            let margin = row
                .iter()
                .zip(row.iter().rev())
                .position(|(left, right)| *left.min(right) < CLEAR)?;
            let (run, rise) = (middle.0 - margin as f64, middle.1 - f64::from(y));
            Some(run * run + rise * rise)
        };
        let rows = (0..self.height).zip(self.pixels.chunks(self.width as usize));
        *self.radius.get_or_init(|| rows.filter_map(farthest).fold(0.0, f64::max).sqrt())
    }

    /// Each pixel with the one above it, byte by byte, so that one load gets the four that are to be mixed. A
    /// transparent one has the colour of a neighbour that shows. Its own is often black, which would darken
    /// the edge that it is mixed into.
    pub(super) fn pairs(&self) -> &[[u8; 8]] {
        let (pixels, width) = (&self.pixels[..self.pixels.len() - PIECE], self.width as isize);
        let bled = |(position, &pixel): (usize, &u32)| {
            let steps =
                [-1, 1, -width, width, -width - 1, 1 - width, width - 1, width + 1].into_iter();
            let mut neighbours =
                steps.filter_map(|step| pixels.get(position.wrapping_add_signed(step)));
            if pixel < CLEAR {
                pixel
            } else {
                neighbours.find(|pixel| **pixel < CLEAR).map_or(CLEAR, |pixel| pixel | CLEAR)
            }
        };
        self.pairs.get_or_init(|| {
            let pixels: Vec<_> = pixels.iter().enumerate().map(bled).chain([CLEAR]).collect();
            let above = pixels[self.width as usize..].iter().chain(std::iter::repeat(&CLEAR));
            let paired = |(own, above): (&u32, &u32)| {
                std::array::from_fn(|byte| [own, above][byte % 2].to_le_bytes()[byte / 2])
            };
            pixels.iter().zip(above).map(paired).collect()
        })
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
        let rows = self.rows.get_or_init(|| {
            self.pixels.chunks(self.width.max(1) as usize).map(stretches).collect()
        });
        for y in top.max(0)..height.min(top + i64::from(self.height)) {
            let own_row = self.height as usize - 1 - (y - top) as usize;
            for Stretch { columns, is_opaque } in &rows[own_row] {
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
