//! Draws an image smoothly: each pixel of the canvas mixes the four nearest of the image.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, u32x4, u32x8};

use super::band::Band;
use super::geometry::{Area, is_in_reach};
use super::lanes::{LANES, between, elements_at, opacity, shaded, with_opacity};
use super::sampling::Picture;
use super::smooth::{Sides, visit_rows};

/// The work takes four passes, as for a [slant](super::slant). Only the first has a branch that cannot be foreseen.
#[derive(Default)]
pub struct Filter {
    pieces: Vec<Piece>,
    samples: Vec<Samples>,
}

/// Up to eight neighbouring pixels of the canvas.
#[derive(Clone, Copy, Default)]
struct Piece {
    target: u32,
    count: u32,
    /// How far the first is from the picture's centre, in the image's pixels.
    place: [f32; 2],
}

/// What a piece takes from the image.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Samples {
    /// Where each pixel's four lie among the image's [pairs](super::sprite::Sprite::pairs).
    offsets: [u32; LANES],
    /// How far each is from the first of those to the right, and up, in 256ths.
    weights: [[u32; LANES]; 2],
    /// The share of each that the picture covers.
    shares: [f32; LANES],
    pixels: [u32; LANES],
}

impl Filter {
    #[inline(always)]
    pub fn draw<S: Simd>(&mut self, simd: S, picture: &Picture, band: &mut Band, area: Area) {
        let Picture { sprite, part, placement } = picture;
        let [across, up] = placement.steps(*part);
        // Such an image is far too thin to be seen. This also keeps what is not a number out of the vectors.
        if ![across, up].into_iter().all(is_in_reach) {
            return;
        }
        let axes = [
            Axis::new(simd, part.width, across.0, up.0),
            Axis::new(simd, part.height, across.1, up.1),
        ];
        let count = self.find_pieces(simd, picture, &axes, band, area);
        self.samples.resize(self.samples.len().max(count), Samples::default());
        for (piece, samples) in self.pieces[..count].iter().zip(&mut self.samples) {
            let ((x, shares_across), (y, shares_up)) =
                (axes[0].at(piece.place[0]), axes[1].at(piece.place[1]));
            samples.offsets = (((y >> 8) * sprite.width + (x >> 8)) << 1).to_array();
            samples.weights = [(x & 0xff).to_array(), (y & 0xff).to_array()];
            samples.shares = (shares_across * shares_up).to_array();
        }
        let pairs = sprite.pairs()[picture.origin()..].as_flattened();
        for samples in &mut self.samples[..count] {
            samples.pixels = mixed(simd, pairs, samples).to_array();
        }
        let mut brush = band.brush();
        for (piece, samples) in self.pieces[..count].iter().zip(&self.samples) {
            let pixels = shaded(simd, u32x8::from_slice(simd, &samples.pixels), placement.paint);
            let pixels =
                with_opacity(pixels, opacity(pixels) * f32x8::from_slice(simd, &samples.shares));
            brush.blend_one(piece.target as usize, piece.count as usize, pixels);
        }
    }

    /// Returns how many there are.
    #[inline(always)]
    fn find_pieces<S: Simd>(
        &mut self,
        simd: S,
        picture: &Picture,
        axes: &[Axis<S>; 2],
        band: &Band,
        area: Area,
    ) -> usize {
        let (sides, centre) =
            (Sides::new(simd, picture.placement.corners()), picture.placement.centre());
        let most = area.pixel_count() / LANES + (area.rows.end - area.rows.start) as usize;
        self.pieces.resize(self.pieces.len().max(most), Piece::default());
        let strides = [0, 1].map(|axis| (axes[axis].across * LANES as f64) as f32);
        let squared_reach = picture.squared_reach();
        let (pieces, mut count) = (&mut self.pieces[..], 0);
        visit_rows(
            simd,
            &area,
            &sides,
            #[inline(always)]
            |row, [start, _, _, end]| {
                let rise = row as f64 + 0.5 - centre.1;
                let reach = (squared_reach - rise * rise).max(0.0).sqrt();
                let (mut start, end) = (
                    start.max((centre.0 - reach) as i64),
                    end.min((centre.0 + reach + 1.0) as i64),
                );
                let run = start as f64 + 0.5 - centre.0;
                let mut place =
                    [0, 1].map(|axis| (run * axes[axis].across + rise * axes[axis].up) as f32);
                while start < end {
                    pieces[count] = Piece {
                        target: band.position(start, row) as u32,
                        count: (end - start).min(LANES as i64) as u32,
                        place,
                    };
                    (count, start, place) = (
                        count + 1,
                        start + LANES as i64,
                        [place[0] + strides[0], place[1] + strides[1]],
                    );
                }
            },
        );
        count
    }
}

/// One coordinate within the image.
struct Axis<S: Simd> {
    length: f32,
    /// How it changes for a pixel across the canvas and for one up, and across each lane of a piece.
    across: f64,
    up: f64,
    ramp: f32x8<S>,
    /// How many of the canvas's pixels it takes to change it by 1.
    pixels_per_unit: f32,
}

impl<S: Simd> Axis<S> {
    #[inline(always)]
    fn new(simd: S, length: u32, across: f64, up: f64) -> Axis<S> {
        let ramp = f32x8::from_fn(simd, |lane| lane as f32) * across as f32;
        Axis {
            length: length as f32,
            across,
            up,
            ramp,
            pixels_per_unit: (across * across + up * up).sqrt().recip() as f32,
        }
    }

    /// For each pixel of a piece, the coordinate in 256ths, and the share that lies between the image's two edges.
    /// At the last pixel the fraction is 0, so nothing from beyond the part is mixed in.
    #[inline(always)]
    fn at(&self, first: f32) -> (u32x8<S>, f32x8<S>) {
        let (places, last) = (self.ramp + first, self.length - 1.0);
        let fixed =
            (places * 256.0 + (last * 128.0 + 0.5)).max(0.0).min(last * 256.0).to_int::<i32x8<S>>();
        let breadth = self.length * self.pixels_per_unit;
        let shares = places.abs() * -self.pixels_per_unit + (breadth / 2.0 + 0.5);
        (fixed.bitcast(), shares.max(0.0).min(breadth.min(1.0)))
    }
}

#[inline(always)]
fn mixed<S: Simd>(simd: S, pairs: &[u32], samples: &Samples) -> u32x8<S> {
    let fours = elements_at::<S, 4>(simd, pairs, &samples.offsets);
    let (early, late) = (transposed(simd, &fours[..4]), transposed(simd, &fours[4..]));
    let (across, up) = (
        u32x8::from_slice(simd, &samples.weights[0]),
        u32x8::from_slice(simd, &samples.weights[1]),
    );
    let below = between(early[0].combine(late[0]), early[2].combine(late[2]), across);
    let above = between(early[1].combine(late[1]), early[3].combine(late[3]), across);
    between(below, above, up)
}

/// Turns four rows of four into their columns.
#[inline(always)]
fn transposed<S: Simd>(simd: S, rows: &[[u32; 4]]) -> [u32x4<S>; 4] {
    let even = u32x4::from_slice(simd, &rows[0]).interleave(u32x4::from_slice(simd, &rows[2]));
    let odd = u32x4::from_slice(simd, &rows[1]).interleave(u32x4::from_slice(simd, &rows[3]));
    let (left, right) = (even.0.interleave(odd.0), even.1.interleave(odd.1));
    [left.0, left.1, right.0, right.1]
}
