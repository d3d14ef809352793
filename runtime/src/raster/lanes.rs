//! The arithmetic of colours, eight pixels at a time. It rounds just as [`super::canvas`] does.
//!
//! Red and blue are worked on together as the two halves of a pixel, and so are green and the top byte.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, u8x32, u16x16, u32x8};

use super::canvas::{Blend, CLEAR, Colour, Paint, WHITE};
use super::products::high_products;

pub const LANES: usize = 8;

#[inline(always)]
fn halves<S: Simd>(pixels: u32x8<S>) -> [u16x16<S>; 2] {
    let pairs: u16x16<S> = pixels.bitcast();
    [pairs & 0xff, pairs >> 8]
}

/// Puts the halves together again, each divided by 255 and rounded.
#[inline(always)]
fn from_products<S: Simd>(products: [u16x16<S>; 2]) -> u32x8<S> {
    (high_products(products[0] + 128, 257) | high_products(products[1] + 128, 257) << 8).bitcast()
}

/// The pixels at some offsets. One that is too large counts as the last, which is cheaper than a check.
#[inline(always)]
pub fn gathered<S: Simd>(simd: S, pixels: &[u32], offsets: &[u32; LANES]) -> u32x8<S> {
    let last =
        u32::try_from(pixels.len().checked_sub(1).expect("an image is padded")).unwrap_or(u32::MAX);
    // Left to itself, the compiler would take each offset out of the vector, which is slower than loading it.
    let offsets = u32x8::from_slice(simd, offsets).min(last).to_array();
    let mut found = [0; LANES];
    for (pixel, offset) in found.iter_mut().zip(std::hint::black_box(&offsets)) {
        // SAFETY: no offset is above `last`.
        *pixel = unsafe { *pixels.get_unchecked(*offset as usize) };
    }
    u32x8::from_slice(simd, &found)
}

/// Tints and fades an image's pixels.
#[inline(always)]
pub fn shaded<S: Simd>(simd: S, mut pixels: u32x8<S>, paint: Paint) -> u32x8<S> {
    if paint.colour != WHITE {
        pixels = multiplied(pixels, u32x8::splat(simd, paint.colour | !WHITE));
    }
    if paint.alpha < u8::MAX {
        // This multiplies each opacity by the alpha, divides by 255 and rounds down.
        let factor = u16::from(paint.alpha) * 257 + 1;
        let faded: u32x8<S> = high_products((!pixels & CLEAR).bitcast(), factor).bitcast();
        pixels = (pixels | CLEAR) ^ faded & CLEAR;
    }
    pixels
}

/// Lays an image's pixels over the canvas's.
#[inline(always)]
fn blended<S: Simd>(under: u32x8<S>, over: u32x8<S>) -> u32x8<S> {
    let kept = doubled(over >> 24);
    let taken = kept ^ 0xff;
    let [under, over] = [halves(under), halves(over)];
    from_products([under[0] * kept + over[0] * taken, under[1] * kept + over[1] * taken]) & WHITE
}

#[inline(always)]
fn added<S: Simd>(under: u32x8<S>, over: u32x8<S>) -> u32x8<S> {
    let (taken, over) = (doubled(!over >> 24), halves(over));
    let light: u8x32<S> = from_products([over[0] * taken, over[1] * taken]).bitcast();
    light.saturating_add(under.bitcast::<u8x32<S>>()).bitcast::<u32x8<S>>() & WHITE
}

#[inline(always)]
fn multiplied<S: Simd>(one: u32x8<S>, other: u32x8<S>) -> u32x8<S> {
    let [one, other] = [halves(one), halves(other)];
    from_products([one[0] * other[0], one[1] * other[1]])
}

#[inline(always)]
fn darkened<S: Simd>(under: u32x8<S>, over: u32x8<S>) -> u32x8<S> {
    multiplied(under, blended(under | WHITE, over))
}

/// Puts a weight into both halves of its pixel.
#[inline(always)]
pub fn doubled<S: Simd>(weights: u32x8<S>) -> u16x16<S> {
    (weights | weights << 16).bitcast()
}

/// All four bytes of the pixels that lie some 256ths of the way from `one` to `other`.
#[inline(always)]
pub fn between<S: Simd>(one: u32x8<S>, other: u32x8<S>, weights: u32x8<S>) -> u32x8<S> {
    let (weights, one, other) = (doubled(weights), halves(one), halves(other));
    // These wrap round on the way, but the sums are in range.
    let low = (one[0] << 8) + (other[0] - one[0]) * weights + 128;
    let high = (one[1] << 8) + (other[1] - one[1]) * weights + 128;
    (low >> 8 | high & 0xff00).bitcast()
}

/// From 0 to 255.
#[inline(always)]
pub fn opacity<S: Simd>(pixels: u32x8<S>) -> f32x8<S> {
    (!pixels >> 24).bitcast::<i32x8<S>>().to_float()
}

/// The pixels with these colours, and opacities from 0 to 255.
#[inline(always)]
pub fn with_opacity<S: Simd>(colours: u32x8<S>, opacities: f32x8<S>) -> u32x8<S> {
    colours & WHITE | !(opacities + 0.5).to_int::<i32x8<S>>().bitcast::<u32x8<S>>() << 24
}

/// The pixels of a shape that covers these shares of them.
#[inline(always)]
pub fn covered<S: Simd>(shares: f32x8<S>, colour: Colour, alpha: u8) -> u32x8<S> {
    with_opacity(u32x8::splat(shares.simd, colour), shares * f32::from(alpha))
}

/// How pixels are laid over those of one canvas.
#[derive(Clone, Copy, PartialEq)]
pub struct Mixing {
    pub blend: Blend,
    pub has_alpha: bool,
}

impl Mixing {
    pub const USUAL: Mixing = Mixing { blend: Blend::Normal, has_alpha: false };
    #[inline(always)]
    pub fn mix<S: Simd>(self, under: u32x8<S>, over: u32x8<S>) -> u32x8<S> {
        match (self.blend, self.has_alpha) {
            (Blend::Normal, false) => blended(under, over),
            (Blend::Add, false) => added(under, over),
            (Blend::Multiply, false) => darkened(under, over),
            (Blend::Erase, false) => under,
            (_, true) => self.mix_with_alpha(under, over),
        }
    }

    /// It stays out of line, or each loop that blends would hold a copy.
    #[cold]
    #[inline(never)]
    fn mix_with_alpha<S: Simd>(self, under: u32x8<S>, over: u32x8<S>) -> u32x8<S> {
        under.simd.vectorize(
            #[inline(always)]
            || {
                let (old, new) = (opacity(under), opacity(over));
                let both = old + new - old * new / 255.0;
                let plain = blended(under, with_opacity(over, new * 255.0 / both.max(1.0)));
                // Where there was nothing to add to or to multiply, the new pixel shows as it is.
                let colours = match self.blend {
                    Blend::Normal => plain,
                    Blend::Erase => return with_opacity(under, old - old * new / 255.0),
                    Blend::Add => blended(plain, added(under, over) | under & CLEAR),
                    Blend::Multiply => blended(plain, darkened(under, over) | under & CLEAR),
                };
                with_opacity(colours, both)
            },
        )
    }
}
