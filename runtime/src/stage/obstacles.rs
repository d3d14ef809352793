//! Where on the stage an actor can stand, for finding routes.

use gpl_abi::limits::MAX_SIDE;
use gpl_abi::region::{Region, Stretch};

use super::{Area, Stage};
use crate::objects::Heap;

/// A way may lead this far outside the picture.
const MARGIN: i32 = 64;

impl Stage {
    /// The picture from `top` down, with room around it for a way that starts or ends outside.
    pub(crate) fn open_space(&self, window: (i32, i32), top: i32, ends: [(i32, i32); 2]) -> Region {
        let size = match self.controls.width {
            0 => window,
            width => (width as i32, (self.controls.colours.len() / width) as i32),
        };
        let around = |ends: [i32; 2], length: i32| {
            let [one, other] = ends.map(|end| end.clamp(-(MAX_SIDE as i32), 2 * MAX_SIDE as i32));
            let (low, high) = (one.min(other), one.max(other));
            (
                if low < 0 { low - MARGIN } else { 0 },
                if high >= length { high + MARGIN } else { length },
            )
        };
        let (left, right) = around(ends.map(|end| end.0), size.0);
        let (first, bottom) = around(ends.map(|end| end.1), size.1);
        (first.max(top)..bottom).map(|y| Stretch { y, left, right }).collect()
    }

    /// The positions at which a base would be within a pixel of something with one of these bits. That base
    /// reaches so far to the left and to the right, and is `depth` deep.
    pub(crate) fn places_blocked(
        &self,
        heap: &Heap,
        actor: usize,
        bits: i32,
        reach: (i32, i32),
        depth: i32,
    ) -> Region {
        let mut obstacles = Vec::new();
        for (y, row) in (0..).zip(self.controls.colours.chunks(self.controls.width.max(1))) {
            let mut left = 0;
            for alike in row.chunk_by(u8::eq) {
                let right = left + alike.len() as i32;
                obstacles.extend((bits >> alike[0] & 1 != 0).then_some(Area {
                    left,
                    top: y,
                    right,
                    bottom: y + 1,
                }));
                left = right;
            }
        }
        let solids = self.solids.iter().filter(|solid| solid.stops(heap, actor, bits));
        obstacles.extend(solids.map(|solid| solid.area));
        let limited = |edge: i32| edge.clamp(-(MAX_SIDE as i32), 2 * MAX_SIDE as i32);
        let widened = |own: Area| {
            let (left, right) =
                (limited(own.left) - limited(reach.1), limited(own.right) + limited(reach.0) + 1);
            (limited(own.top) - 1..limited(own.bottom) + depth.clamp(1, MARGIN))
                .map(move |y| Stretch { y, left, right })
        };
        obstacles.into_iter().flat_map(widened).collect()
    }
}
