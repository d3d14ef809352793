//! `touches` and `near`, for one pair of objects and for one object against many.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use gpl_abi::attribute::Attribute;
use gpl_abi::collision::Reach;

use super::Memory;

/// An object's box. The edges wrap like any other int.
#[derive(Clone, Copy)]
pub(crate) struct Edges {
    left: i32,
    right: i32,
    bottom: i32,
    top: i32,
}

impl Edges {
    pub const EVERYWHERE: Edges =
        Edges { left: i32::MIN, right: i32::MAX, bottom: i32::MIN, top: i32::MAX };
    /// Only a box that spans all the ints overlaps it.
    pub const NOWHERE: Edges =
        Edges { left: i32::MAX, right: i32::MIN, bottom: i32::MAX, top: i32::MIN };

    /// A box that overlaps all that either does.
    #[inline(always)]
    pub fn with(self, other: Edges) -> Edges {
        Edges {
            left: self.left.min(other.left),
            right: self.right.max(other.right),
            bottom: self.bottom.min(other.bottom),
            top: self.top.max(other.top),
        }
    }

    /// Its x, y, width and height.
    #[inline(always)]
    pub fn as_box(self) -> [i32; 4] {
        [
            self.left,
            self.bottom,
            self.right.wrapping_sub(self.left),
            self.top.wrapping_sub(self.bottom),
        ]
    }

    #[inline(always)]
    pub fn overlap(self, other: Edges) -> bool {
        self.right >= other.left
            && self.left <= other.right
            && self.top >= other.bottom
            && self.bottom <= other.top
    }
}

/// The columns that say where objects are.
#[derive(Clone, Copy)]
pub struct Boxes<'a> {
    x: &'a [i32],
    y: &'a [i32],
    width: &'a [i32],
    height: &'a [i32],
    margin: Option<&'a [i32]>,
    /// From `x` and from `y` to the box, in a game where they can differ. A line that runs backwards
    /// has its negative size here too, and then its box has the opposite of that size.
    offsets: [Option<&'a [i32]>; 2],
}

impl<'a> Boxes<'a> {
    #[inline(always)]
    pub fn new(memory: &'a Memory, reach: Reach) -> Boxes<'a> {
        Boxes {
            x: memory.table(Attribute::X),
            y: memory.table(Attribute::Y),
            width: memory.table(Attribute::Width),
            height: memory.table(Attribute::Height),
            margin: (reach == Reach::Near).then(|| memory.table(Attribute::Proximity)),
            offsets: [Attribute::BoxOffsetX, Attribute::BoxOffsetY]
                .map(|offset| Some(memory.table(offset)).filter(|column| !column.is_empty())),
        }
    }

    /// Boxes that are not those of the columns.
    #[inline(always)]
    pub(crate) fn side_by_side([x, y, width, height]: [&'a [i32]; 4]) -> Boxes<'a> {
        Boxes { x, y, width, height, margin: None, offsets: [None; 2] }
    }

    #[inline(always)]
    pub(crate) fn edges(&self, object: usize) -> Edges {
        let margin = self.margin.map_or(0, |margins| margins[object]);
        let offset = |axis: usize| self.offsets[axis].map_or(0, |offsets| offsets[object]);
        let size =
            |axis: usize, size: i32| if size == offset(axis) { size.wrapping_abs() } else { size };
        let x = self.x[object].wrapping_add(offset(0));
        let y = self.y[object].wrapping_add(offset(1));
        Edges {
            left: x.wrapping_sub(margin),
            right: x.wrapping_add(size(0, self.width[object])).wrapping_add(margin),
            bottom: y.wrapping_sub(margin),
            top: y.wrapping_add(size(1, self.height[object])).wrapping_add(margin),
        }
    }

    pub fn collide(&self, one: usize, other: usize) -> bool {
        self.edges(one).overlap(self.edges(other))
    }

    /// The first or the last of `others` that collides with `subject`, found with the CPU's widest vectors.
    #[inline(always)]
    pub(crate) fn next_hit(
        &self,
        level: Level,
        subject: Edges,
        others: Range<usize>,
        is_upwards: bool,
    ) -> Option<usize> {
        match is_upwards {
            true => {
                dispatch!(level, simd => self.specialised(#[inline(always)] |boxes| boxes.scan_up(simd, subject, others)))
            }
            false => {
                dispatch!(level, simd => self.specialised(#[inline(always)] |boxes| boxes.scan_down(simd, subject, others)))
            }
        }
    }

    /// Has the scan compiled for each usual case, with one check of bounds and none for absent columns.
    #[inline(always)]
    fn specialised<T>(&self, scan: impl FnOnce(Boxes) -> T) -> T {
        let count = self.x.len();
        let plain = Boxes {
            x: self.x,
            y: &self.y[..count],
            width: &self.width[..count],
            height: &self.height[..count],
            margin: None,
            offsets: [None; 2],
        };
        match (self.margin, self.offsets) {
            (None, [None, None]) => scan(plain),
            (Some(margins), [None, None]) => {
                scan(Boxes { margin: Some(&margins[..count]), ..plain })
            }
            _ => scan(*self),
        }
    }

    #[inline(always)]
    fn scan_up<S: Simd>(&self, simd: S, subject: Edges, mut others: Range<usize>) -> Option<usize> {
        while others.len() > S::i32s::LEN {
            match self.hits(simd, subject, others.start) {
                0 => others.start += S::i32s::LEN,
                hits => return Some(others.start + hits.trailing_zeros() as usize),
            }
        }
        let hits = self.hits_among_few(simd, subject, others.clone());
        (hits != 0).then(|| others.start + hits.trailing_zeros() as usize)
    }

    #[inline(always)]
    fn scan_down<S: Simd>(
        &self,
        simd: S,
        subject: Edges,
        mut others: Range<usize>,
    ) -> Option<usize> {
        while others.len() > S::i32s::LEN {
            others.end -= S::i32s::LEN;
            if let Some(last_lane) = self.hits(simd, subject, others.end).checked_ilog2() {
                return Some(others.end + last_lane as usize);
            }
        }
        let last_lane = self.hits_among_few(simd, subject, others.clone()).checked_ilog2()?;
        Some(others.start + last_lane as usize)
    }

    /// One bit for each of `others`, which are at most a vector of objects.
    #[inline(always)]
    fn hits_among_few<S: Simd>(&self, simd: S, subject: Edges, others: Range<usize>) -> u64 {
        let Some(last_vector) = self.x.len().checked_sub(S::i32s::LEN) else {
            let is_hit = |other| u64::from(subject.overlap(self.edges(other)));
            return others.rev().fold(0, |hits, other| hits << 1 | is_hit(other));
        };
        // A whole vector around them is tested, and the neighbours' bits are dropped.
        let first = others.start.min(last_vector);
        self.hits(simd, subject, first) >> (others.start - first) & ((1 << others.len()) - 1)
    }

    /// One bit for each object of the vector that starts at `first`.
    #[inline(always)]
    fn hits<S: Simd>(&self, simd: S, subject: Edges, first: usize) -> u64 {
        let load = |column: &[i32]| S::i32s::from_slice(simd, &column[first..first + S::i32s::LEN]);
        let margin = match self.margin {
            Some(margins) => load(margins),
            None => S::i32s::splat(simd, 0),
        };
        let (mut x, mut y) = (load(self.x), load(self.y));
        let (mut width, mut height) = (load(self.width), load(self.height));
        for (position, size, offsets) in
            [(&mut x, &mut width, self.offsets[0]), (&mut y, &mut height, self.offsets[1])]
        {
            if let Some(offsets) = offsets {
                *position += load(offsets);
                *size = size.simd_eq(load(offsets)).select(size.max(-*size), *size);
            }
        }
        let is_apart = (x - margin).simd_gt(subject.right)
            | (x + width + margin).simd_lt(subject.left)
            | (y - margin).simd_gt(subject.top)
            | (y + height + margin).simd_lt(subject.bottom);
        (!is_apart).to_bitmask()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scans_agree_with_testing_each_pair() {
        let mut random = fastrand::Rng::with_seed(4);
        for round in 0..2000 {
            let count = random.usize(1..70);
            let mut column = |limit| -> Vec<i32> {
                let mut value =
                    || if random.u8(..20) == 0 { random.i32(..) } else { random.i32(-2..limit) };
                (0..count).map(|_| value()).collect()
            };
            let [x, y, width, height, margin] = [90, 90, 15, 15, 5].map(&mut column);
            let margin = (round % 2 == 0).then_some(&margin[..]);
            let boxes = Boxes {
                x: &x,
                y: &y,
                width: &width,
                height: &height,
                margin,
                offsets: [(round % 3 == 0).then_some(&width), (round % 5 == 0).then_some(&width)],
            };
            let subject = random.usize(..count);
            let start = random.usize(..count);
            let others = start..random.usize(start..=count);
            let hits: Vec<_> =
                others.clone().filter(|other| boxes.collide(subject, *other)).collect();
            for level in [Level::new(), Level::baseline()] {
                assert_eq!(
                    boxes.next_hit(level, boxes.edges(subject), others.clone(), true),
                    hits.first().copied()
                );
                assert_eq!(
                    boxes.next_hit(level, boxes.edges(subject), others.clone(), false),
                    hits.last().copied()
                );
            }
        }
    }
}
