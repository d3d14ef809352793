//! The arithmetic of colours, eight pixels at a time. It rounds just as [`super::canvas`] does.
//!
//! Red and blue are worked on together as the two halves of a pixel, and so are green and the top byte.

use fearless_simd::prelude::*;
use fearless_simd::{u16x16, u32x8};

use super::canvas::{Paint, WHITE};

pub const LANES: usize = 8;

#[inline(always)]
fn halves<S: Simd>(pixels: u32x8<S>) -> [u16x16<S>; 2] {
    let pairs: u16x16<S> = pixels.bitcast();
    [pairs & 0xff, pairs >> 8]
}

/// Puts the halves together again, each divided by 255 and rounded.
#[inline(always)]
fn from_products<S: Simd>(products: [u16x16<S>; 2]) -> u32x8<S> {
    let [low, high] = [products[0] + 128, products[1] + 128];
    ((low + (low >> 8)) >> 8 | (high + (high >> 8)) & 0xff00).bitcast()
}

/// The pixels at some offsets. One that is too large counts as the last, which is cheaper than a check.
#[inline(always)]
pub fn gathered<S: Simd>(simd: S, pixels: &[u32], offsets: &[u32; LANES]) -> u32x8<S> {
    let last = pixels.len().checked_sub(1).expect("an image is padded");
    u32x8::from_fn(
        simd,
        #[inline(always)]
        |lane| pixels[(offsets[lane] as usize).min(last)],
    )
}

/// Tints and fades an image's pixels.
#[inline(always)]
pub fn shaded<S: Simd>(simd: S, mut pixels: u32x8<S>, paint: Paint) -> u32x8<S> {
    if paint.colour != WHITE {
        let [own, tint] = [halves(pixels), halves(u32x8::splat(simd, paint.colour | !WHITE))];
        pixels = from_products([own[0] * tint[0], own[1] * tint[1]]);
    }
    if paint.alpha < u8::MAX {
        let product = (!pixels >> 24).bitcast::<u16x16<S>>() * u16::from(paint.alpha);
        // This divides by 255 and rounds down.
        let weights: u32x8<S> = ((product + (product >> 8) + 1) >> 8).bitcast();
        pixels = pixels & WHITE | !weights << 24;
    }
    pixels
}

/// Lays an image's pixels over the canvas's.
#[inline(always)]
pub fn blended<S: Simd>(under: u32x8<S>, over: u32x8<S>) -> u32x8<S> {
    let transparency = over >> 24;
    let kept: u16x16<S> = (transparency | transparency << 16).bitcast();
    let taken = kept ^ 0xff;
    let [under, over] = [halves(under), halves(over)];
    from_products([under[0] * kept + over[0] * taken, under[1] * kept + over[1] * taken]) & WHITE
}
