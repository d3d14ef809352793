//! The generator behind `random`: the same sequence as glibc's `rand`, on every platform.

const LONG_LAG: usize = 31;
const SHORT_LAG: usize = 3;
const FIRST_SUM: usize = LONG_LAG + SHORT_LAG;
const FIRST_RESULT: usize = 344;
/// A power of two, so that finding a term's slot is a mask.
const KEPT: usize = 32;

/// Each term is the sum of those 31 and 3 places before it.
pub struct Random {
    terms: [u32; KEPT],
    position: usize,
    /// Added to each result. With 1, every call of `random` gives another number than it would have.
    pub skew: u32,
}

impl Random {
    pub fn new(seed: u32) -> Random {
        let mut terms = [0; KEPT];
        terms[0] = seed.max(1);
        for index in 1..LONG_LAG {
            let product = 16807 * i64::from(terms[index - 1].cast_signed());
            terms[index] = product.rem_euclid(i32::MAX.into()) as u32;
        }
        for index in LONG_LAG..FIRST_SUM {
            terms[index % KEPT] = terms[index - LONG_LAG];
        }
        let mut random = Random { terms, position: FIRST_SUM, skew: 0 };
        while random.position < FIRST_RESULT {
            random.next();
        }
        random
    }

    /// The generator's first numbers rise in step with its seed. So the seed is hashed, or else neighbouring
    /// days or levels would begin alike.
    pub fn reseed(&mut self, seed: i32) {
        *self = Random { skew: self.skew, ..Random::new(crc32fast::hash(&seed.to_le_bytes())) };
    }

    /// All of its state, the oldest first.
    pub fn terms(&self) -> [u32; KEPT] {
        std::array::from_fn(|age| self.terms[(self.position + age) % KEPT])
    }

    pub fn set_terms(&mut self, terms: [u32; KEPT]) {
        *self = Random { terms, position: KEPT, skew: 0 };
    }

    /// A number from 0 to `i32::MAX`.
    pub fn next(&mut self) -> u32 {
        let before = |lag: usize| self.terms[(self.position - lag) % KEPT];
        let term = before(LONG_LAG).wrapping_add(before(SHORT_LAG));
        self.terms[self.position % KEPT] = term;
        self.position += 1;
        (term >> 1) + self.skew
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gives_the_sequence_of_glibc() {
        let start = |seed| {
            let mut random = Random::new(seed);
            [random.next(), random.next()]
        };
        assert_eq!(start(42), [71876166, 708592740]);
        assert_eq!(start(1), [1804289383, 846930886]);
        assert_eq!(start(0), start(1));
    }
}
