//! Draws an image smoothly: each pixel of the canvas mixes the four nearest of the image.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i16x16, i32x8, mask32x8, u8x16, u16x16, u32x8, u64x2};

use super::band::Band;
use super::geometry::{Area, is_in_reach};
use super::lanes::{LANES, doubled, opacity, shaded, with_opacity};
use super::products::{byte_products, scaled};
use super::sampling::Picture;
use super::smooth::{Sides, visit_rows};

/// The work takes several passes, as for a [slant](super::slant). Only the first has a branch that cannot be foreseen.
#[derive(Default)]
pub struct Filter {
    pieces: Vec<Piece>,
    samples: Vec<Samples>,
    /// The numbers of the pieces that an edge of the picture may cross.
    edges: Vec<u32>,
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
    /// Where each pixel's four lie among the image's [pairs](super::sprite::Sprite::pairs), and later what they mix to.
    pixels: [u32; LANES],
    /// How far each is from the first of those to the right, in its low half, and up, in 65,536ths.
    fractions: [u32; LANES],
}

impl Filter {
    #[inline(always)]
    pub fn draw<S: Simd>(&mut self, simd: S, picture: &Picture, band: &mut Band, area: Area) {
        let Picture { part, placement, .. } = picture;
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
        let edge_count = self.find_samples(simd, picture, &axes, count);
        self.mix(simd, picture, count);
        self.soften_edges(simd, &axes, edge_count);
        let mut brush = band.brush();
        for (piece, samples) in self.pieces[..count].iter().zip(&self.samples) {
            let pixels = shaded(simd, u32x8::from_slice(simd, &samples.pixels), placement.paint);
            brush.blend_one(piece.target as usize, piece.count as usize, pixels);
        }
    }

    /// Returns how many of the pieces are at an edge.
    #[inline(always)]
    fn find_samples<S: Simd>(
        &mut self,
        simd: S,
        picture: &Picture,
        [horizontal, vertical]: &[Axis<S>; 2],
        count: usize,
    ) -> usize {
        self.samples.resize(self.samples.len().max(count), Samples::default());
        self.edges.resize(self.samples.len(), 0);
        let strides = u32x8::splat(simd, 1 | picture.sprite.width << 16).bitcast::<i16x16<S>>();
        let last = (picture.sprite.pairs().len() - picture.origin() - 2) as u32;
        let (edges, mut edge_count) = (&mut self.edges[..], 0);
        for (number, (piece, samples)) in
            self.pieces[..count].iter().zip(&mut self.samples).enumerate()
        {
            let (x, y) = (horizontal.ramp + piece.place[0], vertical.ramp + piece.place[1]);
            edges[edge_count] = number as u32;
            edge_count +=
                usize::from((horizontal.is_at_edge(x) | vertical.is_at_edge(y)).any_true());
            let (x, y) = (horizontal.fixed(x), vertical.fixed(y));
            let wholes = (x >> 16 | y & !0xffff).bitcast::<i16x16<S>>();
            samples.pixels =
                wholes.pairwise_dot_product(strides).bitcast::<u32x8<S>>().min(last).to_array();
            samples.fractions = (x & 0xffff | y << 16).to_array();
        }
        edge_count
    }

    /// Turns the offsets that were just found into pixels.
    #[inline(always)]
    fn mix<S: Simd>(&mut self, simd: S, picture: &Picture, count: usize) {
        let pairs = &picture.sprite.pairs()[picture.origin()..];
        for samples in &mut self.samples[..count] {
            let fours = samples.pixels.map(
                #[inline(always)]
                |offset| {
                    // SAFETY: each offset has been limited to that of the last pair but one.
                    let two = unsafe { pairs.get_unchecked(offset as usize..offset as usize + 2) };
                    u8x16::from_slice(simd, two.as_flattened()).bitcast::<u64x2<S>>()
                },
            );
            samples.pixels = mixed(fours, u32x8::from_slice(simd, &samples.fractions)).to_array();
        }
    }

    /// Fades each pixel by the share of it that lies outside the picture.
    #[inline(always)]
    fn soften_edges<S: Simd>(
        &mut self,
        simd: S,
        [horizontal, vertical]: &[Axis<S>; 2],
        count: usize,
    ) {
        for &number in &self.edges[..count] {
            let ([x, y], samples) =
                (self.pieces[number as usize].place, &mut self.samples[number as usize]);
            let shares =
                horizontal.shares(horizontal.ramp + x) * vertical.shares(vertical.ramp + y);
            let pixels = u32x8::from_slice(simd, &samples.pixels);
            samples.pixels = with_opacity(pixels, opacity(pixels) * shares).to_array();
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

    /// In 65,536ths, from the centre of the first pixel. At the last, the fraction is 0, so nothing from beyond the
    /// part is mixed in.
    #[inline(always)]
    fn fixed(&self, places: f32x8<S>) -> u32x8<S> {
        let last = (self.length - 1.0) * 65536.0;
        // The weights are rounded down to 128ths, so half of one is added.
        (places * 65536.0 + (last / 2.0 + 256.0)).max(0.0).min(last).to_int::<i32x8<S>>().bitcast()
    }

    #[inline(always)]
    fn is_at_edge(&self, places: f32x8<S>) -> mask32x8<S> {
        places.abs().simd_gt((self.length - self.pixels_per_unit.recip()) / 2.0)
    }

    /// The share of each pixel that lies between the image's two edges.
    #[inline(always)]
    fn shares(&self, places: f32x8<S>) -> f32x8<S> {
        let breadth = self.length * self.pixels_per_unit;
        (places.abs() * -self.pixels_per_unit + (breadth / 2.0 + 0.5))
            .max(0.0)
            .min(breadth.min(1.0))
    }
}

/// Each of the eight has a left and a right pair. Those are mixed upwards, and the two results across.
#[inline(always)]
fn mixed<S: Simd>(fours: [u64x2<S>; LANES], fractions: u32x8<S>) -> u32x8<S> {
    let across = doubled(fractions >> 1 & 0x7fff).bitcast::<u32x8<S>>();
    // The bytes are `up - 128` and `-up`. They are negative because +128 does not fit in one.
    let up = (doubled(fractions >> 25) * 0xff01 + 0x80).bitcast::<u32x8<S>>();
    let (across, up) = (across.interleave(across), up.interleave(up));
    let early = mixed_four(&fours[..4], across.0.bitcast(), up.0.bitcast());
    early
        .saturating_narrow(mixed_four(&fours[4..], across.1.bitcast(), up.1.bitcast()))
        .bitcast::<u32x8<S>>()
}

/// The channels of four pixels.
#[inline(always)]
fn mixed_four<S: Simd>(fours: &[u64x2<S>], across: i16x16<S>, up: i16x16<S>) -> u16x16<S> {
    let (left, right) = fours[0].combine(fours[1]).deinterleave(fours[2].combine(fours[3]));
    let (left, right) = (byte_products(left.bitcast(), up), byte_products(right.bitcast(), up));
    let sums = left + scaled(right - left, across);
    (i16x16::splat(up.simd, 64) - sums).bitcast::<u16x16<S>>() >> 7
}
