//! The one search of a set of objects that `fixedbitset` does not offer.

use std::ops::Range;

use fixedbitset::{Block, FixedBitSet};

const BITS: usize = Block::BITS as usize;

/// Returns the greatest member within the range. It looks at a whole word of bits at a time.
#[inline]
pub fn last_in(set: &FixedBitSet, range: Range<usize>) -> Option<usize> {
    let mut end = range.end;
    while end > range.start {
        let last = end - 1;
        let bits_up_to_last = set.as_slice()[last / BITS] << (BITS - 1 - last % BITS);
        if bits_up_to_last != 0 {
            let member = last - bits_up_to_last.leading_zeros() as usize;
            return (member >= range.start).then_some(member);
        }
        end = last - last % BITS;
    }
    None
}
