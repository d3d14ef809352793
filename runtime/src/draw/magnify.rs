//! Scales a frame to a window of another size, for a presenter that has no GPU.
//!
//! Each of the game's pixels covers just its share of the window, and the window's pixels on a boundary mix
//! the two sides. So all look alike in size at any scale, and stay sharp. The GPU's shader does the same.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x8};

use super::Canvas;
use crate::input::viewport::Viewport;
use crate::raster::lanes::{LANES, between, gathered};

/// `window` has `width` pixels in each row. What the picture does not cover is black.
pub fn magnify(canvas: &Canvas, viewport: &Viewport, window: &mut [u32], width: usize) {
    dispatch!(Level::new(), simd => magnify_with(simd, canvas, viewport, window, width))
}

#[inline(always)]
fn magnify_with<S: Simd>(
    simd: S,
    canvas: &Canvas,
    Viewport { across, down }: &Viewport,
    window: &mut [u32],
    width: usize,
) {
    let (mut columns, mut weights): (Vec<_>, Vec<_>) =
        across.covered.clone().map(|x| across.mix_at(x)).unzip();
    let padded = columns.len().next_multiple_of(LANES);
    columns.resize(padded, 0);
    weights.resize(padded, 0);
    // The last two of the game's rows that were needed, each with its number and at the window's width.
    let mut rows = [(); 2].map(|()| (u32::MAX, vec![0; padded]));
    let mut mixed = vec![0; padded];
    for (y, target) in window.chunks_mut(width).enumerate() {
        if !down.covered.contains(&y) {
            target.fill(0);
            continue;
        }
        let (first, weight) = down.mix_at(y);
        for row in first..=first + u32::from(weight > 0) {
            let (known, pixels) = &mut rows[row as usize % 2];
            if std::mem::replace(known, row) != row {
                widen(
                    simd,
                    &canvas.pixels[(row * canvas.width) as usize..],
                    &columns,
                    &weights,
                    pixels,
                );
            }
        }
        let [one, other] = [first, first + 1].map(|row| &rows[row as usize % 2].1);
        if weight > 0 {
            let pairs = one.as_chunks::<LANES>().0.iter().zip(other.as_chunks::<LANES>().0);
            for (mixed, (one, other)) in mixed.as_chunks_mut::<LANES>().0.iter_mut().zip(pairs) {
                between(
                    u32x8::from_slice(simd, one),
                    u32x8::from_slice(simd, other),
                    u32x8::splat(simd, weight),
                )
                .store_slice(mixed);
            }
        }
        target[..across.covered.start].fill(0);
        target[across.covered.clone()]
            .copy_from_slice(&if weight > 0 { &mixed } else { one }[..across.covered.len()]);
        target[across.covered.end..].fill(0);
    }
}

#[inline(always)]
fn widen<S: Simd>(simd: S, row: &[u32], columns: &[u32], weights: &[u32], target: &mut [u32]) {
    let sources = columns.as_chunks::<LANES>().0.iter().zip(weights.as_chunks::<LANES>().0);
    for (target, (columns, weights)) in target.as_chunks_mut::<LANES>().0.iter_mut().zip(sources) {
        let mut pixels = gathered(simd, row, columns);
        if *weights != [0; LANES] {
            pixels = between(
                pixels,
                gathered(simd, row, &columns.map(|column| column + 1)),
                u32x8::from_slice(simd, weights),
            );
        }
        pixels.store_slice(target);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pixel_gets_the_same_share_of_the_window() {
        let mut random = fastrand::Rng::with_seed(21);
        for round in 0..200 {
            let mut canvas = Canvas::new(random.u32(1..20), random.u32(1..20));
            let lit = random.usize(..canvas.pixels.len());
            canvas.pixels[lit] = 0xff;
            let size = (canvas.width + random.u32(..90), canvas.height + random.u32(..90));
            let viewport = Viewport::new(size, (canvas.width, canvas.height), round % 2 == 0);
            let mut window = vec![7; (size.0 * size.1) as usize];
            magnify(&canvas, &viewport, &mut window, size.0 as usize);
            let share = (viewport.across.covered.len() * viewport.down.covered.len()) as f64
                / canvas.pixels.len() as f64;
            let light = f64::from(window.iter().sum::<u32>()) / 255.0;
            assert!((light / share - 1.0).abs() < 0.02, "round {round}: {light} for {share}");
            assert!(round % 2 == 1 || window.iter().all(|pixel| matches!(pixel, 0 | 0xff)));
        }
    }
}
