//! The sine and the cosine, which games mostly want in pairs.
//!
//! Both come from one reduction of the angle and no branch on its quadrant, and the last pair is
//! remembered. The polynomials are the usual minimax ones for a quarter turn, so the results are within
//! a unit in the last place of the `libm` crate's, and like those the same on every machine.

use std::cell::Cell;
use std::f64::consts::FRAC_2_PI;

use crate::number::radians;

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

thread_local! {
    /// An angle's bits, its sine and its cosine.
    static LAST: Cell<(u64, f64, f64)> = const { Cell::new((0, 0.0, 1.0)) };
}

/// The sine and the cosine of an angle in degrees.
#[inline]
pub fn sine_and_cosine(degrees: f64) -> (f64, f64) {
    let (angle, sine, cosine) = LAST.get();
    if angle == degrees.to_bits() {
        return (sine, cosine);
    }
    let (sine, cosine) = of_radians(radians(degrees));
    LAST.set((degrees.to_bits(), sine, cosine));
    (sine, cosine)
}

#[inline]
fn of_radians(angle: f64) -> (f64, f64) {
    // Adding this rounds to a whole number, which is then in the low bits.
    const ROUNDER: f64 = 1.5 / f64::EPSILON;
    let shifted = angle * FRAC_2_PI + ROUNDER;
    let quarters = shifted - ROUNDER;
    let (rough, excess) = (angle - quarters * QUARTER[0], quarters * QUARTER[1]);
    let rest = rough - excess;
    // So near a whole quarter, or so far round, the reduction needs more bits.
    if !(angle.abs() < 1e6 && rest.abs() > angle.abs() / 32768.0) {
        return precisely(angle);
    }
    let (pair, quadrant) = (near_zero(rest, (rough - rest) - excess), shifted.to_bits());
    let signed = |value: f64, quadrant: u64| f64::from_bits(value.to_bits() ^ (quadrant & 2) << 62);
    (
        signed(pair[(quadrant & 1) as usize], quadrant),
        signed(pair[(!quadrant & 1) as usize], quadrant + 1),
    )
}

#[cold]
fn precisely(angle: f64) -> (f64, f64) {
    libm::sincos(angle)
}

/// For `angle + tail`, which is within an eighth of a turn of 0.
#[inline]
fn near_zero(angle: f64, tail: f64) -> [f64; 2] {
    let square = angle * angle;
    let (cube, fourth, half_square) = (square * angle, square * square, 0.5 * square);
    let [s1, s2, s3, s4, s5, s6] = SINE;
    let odd = s2 + square * (s3 + square * s4) + square * fourth * (s5 + square * s6);
    let sine = angle - ((square * (0.5 * tail - cube * odd) - tail) - cube * s1);
    let [c1, c2, c3, c4, c5, c6] = COSINE;
    let even = square * (c1 + square * (c2 + square * c3))
        + fourth * fourth * (c4 + square * (c5 + square * c6));
    let most = 1.0 - half_square;
    [sine, most + (((1.0 - most) - half_square) + (square * even - angle * tail))]
}

#[cfg(test)]
mod tests {
    use super::*;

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
            let (own, wanted) = (sine_and_cosine(degrees), libm::sincos(radians(degrees)));
            assert!(
                own.0.to_bits().abs_diff(wanted.0.to_bits()) <= 1
                    && own.1.to_bits().abs_diff(wanted.1.to_bits()) <= 1,
                "{degrees}"
            );
        }
        assert!(sine_and_cosine(f64::NAN).0.is_nan() && sine_and_cosine(-0.0).0.is_sign_negative());
    }
}
