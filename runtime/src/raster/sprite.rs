//! An image, prepared so that most of drawing it is copying.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x8};
use image::RgbaImage;

use super::canvas::{Canvas, Colour, WHITE, blend, centres, tinted};
use super::geometry::{Point, extremes, rotate};
use super::mask::{Mask, PIECE, first_bits};

pub struct Sprite {
    pub width: u32,
    pub height: u32,
    /// Bottom row first. The top byte is transparency, so an opaque pixel is a plain colour.
    pixels: Vec<u32>,
    /// For each row, the stretches that are not wholly transparent.
    rows: Vec<Vec<Stretch>>,
    /// The pixels that show, if none is only partly transparent.
    cutout: Option<Mask<Vec<u8>>>,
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
        let mut pixels: Vec<u32> = image.rows().rev().flatten().map(pack).collect();
        let rows = pixels.chunks(image.width().max(1) as usize).map(stretches).collect();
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
        Sprite { width: image.width(), height: image.height(), pixels, rows, cutout }
    }

    /// Whether drawing it so would only stamp pixels, and blend none.
    #[inline]
    pub fn is_solid(&self, area: [u32; 4], placement: &Placement) -> bool {
        self.cutout.is_some() && placement.is_plain(self.part(area))
    }

    #[inline]
    fn part(&self, area: [u32; 4]) -> Part {
        let (left, top) = (area[0].min(self.width), area[1].min(self.height));
        let (width, height) = (area[2].min(self.width - left), area[3].min(self.height - top));
        Part { left, bottom: self.height - top - height, width, height }
    }

    /// `area` is the left, top, width and height of the part to draw. Any of it outside is left out.
    #[inline]
    pub fn draw(&self, canvas: &mut Canvas, area: [u32; 4], placement: &Placement) {
        let part = self.part(area);
        match &self.cutout {
            _ if part.width.min(part.height) == 0
                || placement.size.0.min(placement.size.1) <= 0 => {}
            _ if !placement.is_plain(part) => self.resample(canvas, part, placement),
            Some(cutout) => {
                dispatch!(canvas.simd_level, simd => self.stamp(simd, canvas, cutout, part, placement.corner))
            }
            None => self.copy(canvas, part, placement.corner),
        }
    }

    #[inline(always)]
    fn stamp<S: Simd>(
        &self,
        simd: S,
        canvas: &mut Canvas,
        cutout: &Mask<Vec<u8>>,
        part: Part,
        (x, y): (i64, i64),
    ) {
        let (columns, rows) = (
            canvas.columns(x..x + i64::from(part.width)),
            canvas.rows(y..y + i64::from(part.height)),
        );
        let width = (columns.end - columns.start) as usize;
        let own_width = self.width as usize;
        let canvas_width = canvas.width as usize;
        if width == 0 || rows.is_empty() {
            return;
        }
        let mut source = (part.bottom as usize + (rows.start - y) as usize) * own_width
            + part.left as usize
            + (columns.start - x) as usize;
        let mut target = canvas.positions(rows.start, columns).start;
        let mut brush = canvas.brush();
        let pixels = &self.pixels[..];
        for _ in rows {
            for offset in (0..width.div_ceil(PIECE)).map(|piece| piece * PIECE) {
                let start = source + offset;
                let bits = cutout.get(source + offset) & first_bits(width - offset);
                brush.stamp(
                    simd,
                    target + offset,
                    bits,
                    #[inline(always)]
                    |first| {
                        u32x8::from_slice(simd, &pixels[start..start + PIECE][first..first + 8])
                    },
                );
            }
            (source, target) = (source + own_width, target.wrapping_sub(canvas_width));
        }
    }

    fn copy(&self, canvas: &mut Canvas, part: Part, (x, y): (i64, i64)) {
        let shown = canvas.columns(x..x + i64::from(part.width));
        let origin = x - i64::from(part.left);
        for row in canvas.rows(y..y + i64::from(part.height)) {
            let own_row = part.bottom as usize + (row - y) as usize;
            let pixels = &self.pixels[own_row * self.width as usize..];
            for Stretch { columns, is_opaque } in &self.rows[own_row] {
                let columns = shown.start.max(origin + i64::from(columns.start))
                    ..shown.end.min(origin + i64::from(columns.end));
                if columns.is_empty() {
                    continue;
                }
                let source =
                    &pixels[(columns.start - origin) as usize..(columns.end - origin) as usize];
                let target = canvas.span(row, columns);
                if *is_opaque {
                    target.copy_from_slice(source);
                } else {
                    target
                        .iter_mut()
                        .zip(source)
                        .for_each(|(under, over)| cover(under, *over, u8::MAX));
                }
            }
        }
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

    /// Takes the nearest pixel, so that pixel art stays sharp.
    fn resample(&self, canvas: &mut Canvas, part: Part, placement: &Placement) {
        let half_width = placement.size.0 as f64 / 2.0;
        let half_height = placement.size.1 as f64 / 2.0;
        let centre =
            (placement.corner.0 as f64 + half_width, placement.corner.1 as f64 + half_height);
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
            .map(|(x, y)| (centre.0 + x * half_width, centre.1 + y * half_height));
        let corners = rotate(corners, centre, placement.rotation);
        let [columns, rows] =
            [corners.map(|(x, _)| x), corners.map(|(_, y)| y)].map(|coordinates| {
                let (low, high) = extremes(coordinates.into_iter());
                centres(low, high)
            });
        let [across, up] = placement.steps(part);
        let columns = canvas.columns(columns);
        for row in canvas.rows(rows) {
            let rise = row as f64 + 0.5 - centre.1;
            let middle = (
                f64::from(part.width) / 2.0 + rise * up.0,
                f64::from(part.height) / 2.0 + rise * up.1,
            );
            for (column, under) in columns.clone().zip(canvas.span(row, columns.clone())) {
                let run = column as f64 + 0.5 - centre.0;
                let (x, y) = (middle.0 + run * across.0, middle.1 + run * across.1);
                if x >= 0.0 && y >= 0.0 && x < part.width.into() && y < part.height.into() {
                    let index = (part.bottom + y as u32) * self.width + part.left + x as u32;
                    cover(
                        under,
                        tinted(self.pixels[index as usize], placement.tint),
                        placement.alpha,
                    );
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

/// Where and how a part of a sprite is shown.
pub struct Placement {
    /// The bottom left, before any rotation.
    pub corner: (i64, i64),
    pub size: (i64, i64),
    pub rotation: f64,
    /// Whether it is mirrored left to right, top to bottom, and before those about its falling diagonal.
    pub turns: [bool; 3],
    pub alpha: u8,
    pub tint: Colour,
}

impl Placement {
    #[inline]
    fn is_plain(&self, part: Part) -> bool {
        (self.rotation, self.turns, self.alpha, self.tint, self.size)
            == (0.0, [false; 3], u8::MAX, WHITE, (part.width.into(), part.height.into()))
    }

    /// How far one pixel across the canvas, and one up, move within the part.
    fn steps(&self, part: Part) -> [Point; 2] {
        let [flip_x, flip_y, is_transposed] = self.turns;
        let sign = |is_flipped| if is_flipped { -1.0 } else { 1.0 };
        rotate([(1.0, 0.0), (0.0, 1.0)], (0.0, 0.0), -self.rotation).map(|(x, y)| {
            let (x, y) =
                (sign(flip_x) * x / self.size.0 as f64, sign(flip_y) * y / self.size.1 as f64);
            let (x, y) = if is_transposed { (-y, -x) } else { (x, y) };
            (x * f64::from(part.width), y * f64::from(part.height))
        })
    }
}

#[derive(Clone, Copy)]
struct Part {
    left: u32,
    bottom: u32,
    width: u32,
    height: u32,
}

#[inline]
fn cover(under: &mut Colour, over: u32, alpha: u8) {
    match (255 - (over >> 24)) * u32::from(alpha) / 255 {
        0 => {}
        255 => *under = over,
        weight => *under = blend(*under, over, weight),
    }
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
