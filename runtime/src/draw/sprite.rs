//! An image, prepared so that most of drawing it is copying.

use std::ops::Range;

use image::RgbaImage;

use super::canvas::{Canvas, blend};

pub struct Sprite {
    pub width: u32,
    pub height: u32,
    /// Bottom row first. The top byte is transparency, so an opaque pixel is a plain colour.
    pixels: Vec<u32>,
    /// For each row, the stretches that are not wholly transparent.
    rows: Vec<Vec<Stretch>>,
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
        let pixels: Vec<u32> = image.rows().rev().flatten().map(pack).collect();
        let rows = pixels.chunks(image.width().max(1) as usize).map(stretches).collect();
        Sprite { width: image.width(), height: image.height(), pixels, rows }
    }

    /// `x` and `y` are where the bottom left pixel goes.
    pub fn draw(&self, canvas: &mut Canvas, (x, y): (i64, i64)) {
        for row in canvas.rows(y..y + self.rows.len() as i64) {
            let own_row = (row - y) as usize;
            let pixels = &self.pixels[own_row * self.width as usize..];
            for Stretch { columns, is_opaque } in &self.rows[own_row] {
                let columns =
                    canvas.columns(x + i64::from(columns.start)..x + i64::from(columns.end));
                if columns.is_empty() {
                    continue;
                }
                let source = &pixels[(columns.start - x) as usize..(columns.end - x) as usize];
                let target = canvas.span(row, columns);
                if *is_opaque {
                    target.copy_from_slice(source);
                } else {
                    for (under, over) in target.iter_mut().zip(source) {
                        *under = blend(*under, *over, 255 - (over >> 24));
                    }
                }
            }
        }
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
