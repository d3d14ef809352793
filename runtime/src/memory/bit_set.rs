//! A set of objects, one bit each.

use std::ops::Range;

#[derive(Default)]
pub struct BitSet(Vec<u64>);

impl BitSet {
    /// Makes room for the members below `length`.
    pub fn lengthen(&mut self, length: usize) {
        self.0.resize(length.div_ceil(64), 0);
    }

    #[inline]
    pub fn contains(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 != 0
    }

    /// Returns whether it was a member before.
    #[inline]
    pub fn replace(&mut self, index: usize, is_member: bool) -> bool {
        let word = &mut self.0[index / 64];
        let bit = 1 << (index % 64);
        let was_member = *word & bit != 0;
        *word = if is_member { *word | bit } else { *word & !bit };
        was_member
    }

    /// The greatest member within the range.
    #[inline]
    pub fn last_in(&self, range: Range<usize>) -> Option<usize> {
        let mut end = range.end;
        while end > range.start {
            let last = end - 1;
            let bits_up_to_last = self.0[last / 64] << (63 - last % 64);
            if bits_up_to_last != 0 {
                let member = last - bits_up_to_last.leading_zeros() as usize;
                return (member >= range.start).then_some(member);
            }
            end = last - last % 64;
        }
        None
    }
}
