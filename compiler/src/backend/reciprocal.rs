//! Division by a constant as a multiplication and a shift, for single ints and for vectors alike.

/// A fraction just above 1 / divisor: `multiplier` / 2^(32 + `shift`).
///
/// It is close enough that the product with any int from 0 to 2^31, rounded down, is the exact
/// quotient. For a negative int the product, rounded down, is one less than the quotient.
#[derive(Clone, Copy)]
pub struct Reciprocal {
    pub multiplier: u32,
    /// How far the upper 32 bits of the product are shifted right.
    pub shift: u32,
}

impl Reciprocal {
    /// Gives `None` unless the divisor is positive, and for a power of two, which needs only a shift.
    pub fn of(divisor: i32) -> Option<Reciprocal> {
        let divisor = u64::try_from(divisor).ok().filter(|divisor| divisor.count_ones() > 1)?;
        let shift = divisor.ilog2();
        Some(Reciprocal { multiplier: ((1 << (32 + shift)) / divisor + 1) as u32, shift })
    }
}

#[test]
fn a_reciprocal_gives_the_exact_quotient() {
    for divisor in (3..2000).chain([(1 << 30) - 1, (1 << 30) + 1, i32::MAX]) {
        let Some(Reciprocal { multiplier, shift }) = Reciprocal::of(divisor) else {
            assert_eq!(divisor.count_ones(), 1);
            continue;
        };
        let multiple = i32::MAX / divisor * divisor;
        for value in
            [0, -1, divisor - 1, divisor, multiple - 1, multiple, -multiple, i32::MAX, i32::MIN]
        {
            let rounded_down = (i64::from(value) * i64::from(multiplier)) >> (32 + shift);
            assert_eq!(rounded_down as i32 + i32::from(value < 0), value / divisor);
        }
    }
}
