//! Finds the pixels of an image that a band shows. It takes the nearest, so that pixel art stays sharp.
//!
//! A row comes in one of three ways: as it lies in the image, stretched into a buffer that serves all the
//! rows that repeat it, or along a [slant](super::slant). It is then stamped if each pixel is opaque or clear, or else blended.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use super::band::Band;
use super::brush::Brush;
use super::canvas::{CLEAR, Paint};
use super::geometry::{Area, Point};
use super::lanes::{LANES, gathered, shaded};
use super::mask::{PIECE, first_bits};
use super::placement::{Part, Placement};
use super::slant::Slanted;
use super::sprite::Sprite;

/// A part of an image, in its place on the canvas. Neither is empty.
pub struct Picture {
    pub sprite: Arc<Sprite>,
    pub part: Part,
    pub placement: Placement,
}

/// A thread keeps these to save on allocating.
#[derive(Default)]
pub struct Buffers {
    stretched: Stretched,
    slanted: Slanted,
}

/// A row of an image as it is to be shown.
#[derive(Default)]
struct Stretched {
    /// For each pixel, how far it lies from the start of its row in the image.
    offsets: Vec<u32>,
    /// They are padded to whole pieces.
    pixels: Vec<u32>,
    /// One bit for each of those, which is set if it shows.
    bits: Vec<u8>,
}

impl Picture {
    /// Whether it hides all that is behind each pixel that it changes, and so is stamped.
    #[inline(always)]
    pub fn is_solid(&self) -> bool {
        self.sprite.cutout.is_some()
            && self.placement.paint.is_opaque()
            && self.placement.is_upright()
    }

    /// The area is that of its bounds which is in the band.
    #[inline(always)]
    pub fn draw<S: Simd>(&self, simd: S, band: &mut Band, area: Area, buffers: &mut Buffers) {
        if self.placement.is_one_to_one(self.part) {
            band.apart(
                simd,
                #[inline(always)]
                |band| self.draw_as_it_lies(simd, band, area),
            )
        } else if self.placement.is_upright() {
            band.apart(
                simd,
                #[inline(always)]
                |band| self.draw_stretched(simd, band, area, &mut buffers.stretched),
            )
        } else {
            band.apart(
                simd,
                #[inline(always)]
                |band| buffers.slanted.draw(simd, self, band, area),
            )
        }
    }

    /// The square of the radius of a circle about its centre, outside which it shows nothing. What turns is
    /// often round, and the clear corners are then a fifth of the work.
    #[inline(always)]
    pub(super) fn squared_reach(&self) -> f64 {
        let Picture { sprite, part, placement: Placement { size, shear, turns, is_smooth, .. } } =
            self;
        if *part != sprite.whole() || turns[2] {
            return f64::INFINITY;
        }
        let stretch = (size.0 / f64::from(part.width)).max(size.1 / f64::from(part.height))
            * (1.0 + shear.abs());
        // A pixel shows as far as its corners, or when it is mixed as far as its neighbours' centres.
        let reach = (sprite.radius() + if *is_smooth { 1.42 } else { 0.71 }) * stretch;
        if *is_smooth { (reach + 1.0) * (reach + 1.0) } else { reach * reach }
    }

    /// Where the bottom left of the part lies in the image.
    #[inline(always)]
    pub(super) fn origin(&self) -> usize {
        (self.part.bottom * self.sprite.width + self.part.left) as usize
    }

    #[inline(always)]
    fn draw_as_it_lies<S: Simd>(&self, simd: S, band: &mut Band, Area { columns, rows }: Area) {
        let Placement { corner, paint, .. } = self.placement;
        let (count, own_width, band_width) =
            ((columns.end - columns.start) as usize, self.sprite.width as usize, band.width());
        let mut source = self.origin()
            + (rows.start - corner.1 as i64) as usize * own_width
            + (columns.start - corner.0 as i64) as usize;
        let mut target = band.position(columns.start, rows.start);
        let cutout = self.sprite.cutout.as_ref().filter(|_| self.is_solid());
        let pixels = &self.sprite.pixels[..];
        let mut brush = band.brush();
        for _ in rows {
            match cutout {
                Some(cutout) => stamp_row(
                    simd,
                    &mut brush,
                    target,
                    &pixels[source..],
                    count,
                    paint,
                    #[inline(always)]
                    |first| cutout.get(source + first),
                ),
                None => blend_row(simd, &mut brush, target, &pixels[source..], count, paint),
            }
            (source, target) = (source + own_width, target.wrapping_sub(band_width));
        }
    }

    #[inline(always)]
    fn draw_stretched<S: Simd>(
        &self,
        simd: S,
        band: &mut Band,
        Area { columns, rows }: Area,
        buffer: &mut Stretched,
    ) {
        let centre = self.placement.centre();
        let [across, up] = self.placement.steps(self.part).map(|step| self.axis(step));
        let count = (columns.end - columns.start) as usize;
        let first_run = columns.start as f64 + 0.5;
        buffer.prepare(
            (0..count as i32).map(|column| across.offset(first_run + f64::from(column) - centre.0)),
        );
        let mut buffered = None;
        for row in rows {
            let start = self.origin() + up.offset(row as f64 + 0.5 - centre.1) as usize;
            if buffered.replace(start) != Some(start) {
                buffer.fill(simd, &self.sprite.pixels[start..], self.placement.paint);
            }
            let target = band.position(columns.start, row);
            let Stretched { pixels, bits, .. } = &*buffer;
            match self.is_solid() {
                true => stamp_row(
                    simd,
                    &mut band.brush(),
                    target,
                    pixels,
                    count,
                    Paint::PLAIN,
                    #[inline(always)]
                    |first| u32::from_le_bytes(bits.as_chunks().0[first / PIECE]),
                ),
                false => blend_row(simd, &mut band.brush(), target, pixels, count, Paint::PLAIN),
            }
        }
    }

    /// The one along which a step moves, if the picture is not slanted.
    #[inline(always)]
    fn axis(&self, step: Point) -> Axis {
        match step.1 == 0.0 {
            true => Axis { step: step.0, length: self.part.width, stride: 1 },
            false => Axis { step: step.1, length: self.part.height, stride: self.sprite.width },
        }
    }
}

/// How one of the canvas's directions runs through an image that is not slanted.
struct Axis {
    /// By how many of the image's pixels it moves for each of the canvas's.
    step: f64,
    length: u32,
    /// How far apart those lie in memory.
    stride: u32,
}

impl Axis {
    /// `distance` is from the picture's centre.
    #[inline(always)]
    fn offset(&self, distance: f64) -> u32 {
        ((f64::from(self.length) / 2.0 + distance * self.step) as u32).min(self.length - 1)
            * self.stride
    }
}

impl Stretched {
    /// Takes the offsets of a new picture's columns.
    #[inline(always)]
    fn prepare(&mut self, offsets: impl ExactSizeIterator<Item = u32>) {
        let count = offsets.len();
        self.offsets.clear();
        self.offsets.extend(offsets);
        self.offsets.resize(count.next_multiple_of(LANES), 0);
        self.pixels.resize(count.next_multiple_of(PIECE), CLEAR);
        self.bits.resize(self.pixels.len() / LANES, 0);
    }

    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, row: &[u32], paint: Paint) {
        let targets = self.pixels.as_chunks_mut::<LANES>().0.iter_mut().zip(&mut self.bits);
        for (offsets, (target, bits)) in self.offsets.as_chunks::<LANES>().0.iter().zip(targets) {
            let pixels = shaded(simd, gathered(simd, row, offsets), paint);
            pixels.store_slice(target);
            *bits = pixels.simd_lt(CLEAR).to_bitmask() as u8;
        }
    }
}

/// `bits` says which pixels show, in the piece that starts so far into the row.
#[inline(always)]
fn stamp_row<S: Simd>(
    simd: S,
    brush: &mut Brush,
    target: usize,
    row: &[u32],
    count: usize,
    paint: Paint,
    bits: impl Fn(usize) -> u32,
) {
    for first in (0..count.div_ceil(PIECE)).map(|piece| piece * PIECE) {
        brush.stamp(
            simd,
            target + first,
            bits(first) & first_bits(count - first),
            #[inline(always)]
            |lane| {
                shaded(
                    simd,
                    u32x8::from_slice(simd, &row[first..first + PIECE][lane..lane + LANES]),
                    Paint { alpha: u8::MAX, ..paint },
                )
            },
        );
    }
}

#[inline(always)]
fn blend_row<S: Simd>(
    simd: S,
    brush: &mut Brush,
    target: usize,
    row: &[u32],
    count: usize,
    paint: Paint,
) {
    brush.blend(
        target..target + count,
        #[inline(always)]
        |first| shaded(simd, u32x8::from_slice(simd, &row[first..first + LANES]), paint),
    );
}
