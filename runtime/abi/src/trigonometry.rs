//! The sine and the cosine, which games mostly want in pairs.
//!
//! Both come from one reduction of the angle and no branch on its quadrant, and recent pairs are
//! remembered, since games ask for the same angles over and over. The polynomials are the usual minimax ones for a quarter turn, so the results are within
//! a unit in the last place of the `libm` crate's, and like those the same on every machine.

use std::cell::Cell;
use std::f64::consts::{FRAC_2_PI, PI};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x2, u64x2, u64x4};

/// A quarter turn as 33 bits, whose multiples are exact, and what is left over.
const QUARTER: [f64; 2] =
    [f64::from_bits(0x3ff9_21fb_5440_0000), f64::from_bits(0x3dd0_b461_1a62_6331)];

const SINE: [f64; 6] = bits([
    0xbfc5_5555_5555_5549,
    0x3f81_1111_1110_f8a6,
    0xbf2a_01a0_19c1_61d5,
    0x3ec7_1de3_57b1_fe7d,
    0xbe5a_e5e6_8a2b_9ceb,
    0x3de5_d93a_5acf_d57c,
]);
const COSINE: [f64; 6] = bits([
    0x3fa5_5555_5555_554c,
    0xbf56_c16c_16c1_5177,
    0x3efa_01a0_19cb_1590,
    0xbe92_7e4f_809c_52ad,
    0x3e21_ee9e_bdb4_b1c4,
    0xbda8_fae9_be88_38d4,
]);

const fn bits([a, b, c, d, e, f]: [u64; 6]) -> [f64; 6] {
    [
        f64::from_bits(a),
        f64::from_bits(b),
        f64::from_bits(c),
        f64::from_bits(d),
        f64::from_bits(e),
        f64::from_bits(f),
    ]
}

const REMEMBERED: usize = 1 << 12;

thread_local! {
    /// An angle's bits, its sine and its cosine. The bits are inverted, so that an unused entry is not one for 0.
    static RECENT: [Cell<(u64, f64, f64)>; REMEMBERED] = const { [const { Cell::new((0, 0.0, 0.0)) }; _] };
}

/// The sine and the cosine of an angle in degrees.
#[inline]
pub fn sine_and_cosine(degrees: f64) -> (f64, f64) {
    let key = !degrees.to_bits();
    // The top bits of this product depend on all those of the angle.
    let position =
        (key ^ key >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - REMEMBERED.ilog2());
    RECENT.with(|recent| match recent[position as usize].get() {
        (known, sine, cosine) if known == key => (sine, cosine),
        _ => work_out(degrees, &recent[position as usize]),
    })
}

#[inline(never)]
fn work_out(degrees: f64, entry: &Cell<(u64, f64, f64)>) -> (f64, f64) {
    let [sine, cosine] = dispatch!(Level::baseline(), simd => pairs::<_, _, u64x2<_>>(f64x2::splat(simd, degrees)).map(|lanes| lanes[0]));
    entry.set((!degrees.to_bits(), sine, cosine));
    (sine, cosine)
}

/// Works out the sines and cosines of four angles, with the CPU's widest vectors. The sines take
/// the angles' place.
#[inline]
pub fn four_at_once(level: Level, [angles, cosines]: &mut [[f64; 4]; 2]) {
    dispatch!(level, simd => {
        // They were stored in halves, and a wider load would have to wait for those stores.
        let [low, high] = [&angles[..2], &angles[2..]].map(|half| f64x2::from_slice(simd, std::hint::black_box(half)));
        let [own_sines, own_cosines] = pairs::<_, _, u64x4<_>>(low.combine(high));
        (*angles, *cosines) = (own_sines.to_array(), own_cosines.to_array());
    })
}

/// The sines and the cosines. `Bits` is the vector of as many ints.
#[inline(always)]
fn pairs<S: Simd, V, Bits>(degrees: V) -> [V; 2]
where
    V: SimdFloat<S, Element = f64>,
    Bits: SimdInt<S, Element = u64, ByteVector = V::ByteVector>,
{
    // Adding this rounds to a whole number, which is then in the low bits.
    const ROUNDER: f64 = 1.5 / f64::EPSILON;
    let angle = degrees * PI / 180.0;
    let shifted = angle * FRAC_2_PI + ROUNDER;
    let quarters = shifted - ROUNDER;
    let rough = angle - quarters * QUARTER[0];
    let excess = quarters * QUARTER[1];
    let rest = rough - excess;
    let (quadrant, [sine, cosine]) =
        (shifted.bitcast::<Bits>(), near_zero(rest, (rough - rest) - excess));
    let (sine, cosine) = (sine.bitcast::<Bits>(), cosine.bitcast::<Bits>());
    let swap = (sine ^ cosine) & !((quadrant & 1) - 1);
    let mut pair: [V; 2] = [
        (sine ^ swap ^ (quadrant & 2) << 62).bitcast(),
        (cosine ^ swap ^ ((quadrant + 1) & 2) << 62).bitcast(),
    ];
    // So near a whole quarter, or so far round, the reduction needs more bits.
    let is_sound = angle.abs().simd_lt(1e6) & rest.abs().simd_gt(angle.abs() * (1.0 / 32768.0));
    if !is_sound.all_true() {
        for lane in (0..V::LEN).filter(|lane| is_sound.to_bitmask() >> lane & 1 == 0) {
            (pair[0][lane], pair[1][lane]) = libm::sincos(angle[lane]);
        }
    }
    pair
}

/// For `angle + tail`, which is within an eighth of a turn of 0.
#[inline(always)]
fn near_zero<S: Simd, V: SimdFloat<S, Element = f64>>(angle: V, tail: V) -> [V; 2] {
    let square = angle * angle;
    let cube = square * angle;
    let fourth = square * square;
    let half_square = square * 0.5;
    let [s1, s2, s3, s4, s5, s6] = SINE;
    let odd = square * (square * s4 + s3) + s2 + square * fourth * (square * s6 + s5);
    let sine = angle - ((square * (tail * 0.5 - cube * odd) - tail) - cube * s1);
    let [c1, c2, c3, c4, c5, c6] = COSINE;
    let even = square * (square * (square * c3 + c2) + c1)
        + fourth * fourth * (square * (square * c6 + c5) + c4);
    let most = -half_square + 1.0;
    [sine, most + (((-most + 1.0) - half_square) + (square * even - angle * tail))]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::number::radians;

    #[test]
    fn whole_degrees_give_just_what_libm_gives() {
        for degrees in (-1440..=1440).map(f64::from) {
            assert_eq!(sine_and_cosine(degrees), libm::sincos(radians(degrees)), "{degrees}");
        }
    }

    #[test]
    fn any_angle_is_within_a_unit_in_the_last_place() {
        let mut random = fastrand::Rng::with_seed(7);
        for round in 0..200_000 {
            let degrees = (random.f64() - 0.5) * 10f64.powi(round % 14 - 3);
            let own = sine_and_cosine(degrees);
            let wanted = libm::sincos(radians(degrees));
            let mut four =
                [[1.0, 90.0 * f64::from(round % 2) + 7.0 * f64::from(round % 3), degrees, -2.0]; 2];
            four_at_once(Level::new(), &mut four);
            assert_eq!((four[0][2], four[1][2]), own);
            assert!(
                own.0.to_bits().abs_diff(wanted.0.to_bits()) <= 1
                    && own.1.to_bits().abs_diff(wanted.1.to_bits()) <= 1,
                "{degrees}"
            );
        }
        assert!(sine_and_cosine(f64::NAN).0.is_nan() && sine_and_cosine(-0.0).0.is_sign_negative());
    }
}
