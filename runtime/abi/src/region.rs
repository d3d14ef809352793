//! Sets of pixels, as stretches of their rows. Here y counts down.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::limits::MAX_SIDE;

/// The pixels of one row from `left` up to, but not including, `right`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Stretch {
    pub y: i32,
    pub left: i32,
    pub right: i32,
}

/// Its stretches are in order, and none is empty or touches another in its row.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Region(Vec<Stretch>);

/// Nothing lies further from the origin than this, so no shape takes unbounded time or memory.
const REACH: i32 = 4 * MAX_SIDE as i32;

impl FromIterator<Stretch> for Region {
    /// The stretches may overlap, and come in any order.
    fn from_iter<T: IntoIterator<Item = Stretch>>(stretches: T) -> Region {
        let mut stretches: Vec<_> =
            stretches.into_iter().filter(|own| own.left < own.right).collect();
        stretches.sort_unstable();
        stretches.dedup_by(|next, kept| {
            let is_joined = next.y == kept.y && next.left <= kept.right;
            if is_joined {
                kept.right = kept.right.max(next.right);
            }
            is_joined
        });
        Region(stretches)
    }
}

impl Region {
    /// The pixels whose centres lie in a polygon.
    pub fn of_polygon(corners: &[(f64, f64)]) -> Region {
        let first_from = |place: f64| ((place - 0.5).ceil() as i32).clamp(-REACH, REACH);
        let mut crossings = Vec::new();
        for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            for y in first_from(from.1.min(to.1))..first_from(from.1.max(to.1)) {
                let share = (f64::from(y) + 0.5 - from.1) / (to.1 - from.1);
                let x = first_from(from.0 + share * (to.0 - from.0));
                crossings.push(Stretch { y, left: x, right: x });
            }
        }
        crossings.sort_unstable();
        crossings
            .as_chunks()
            .0
            .iter()
            .map(|[start, end]| Stretch { right: end.right, ..*start })
            .collect()
    }

    pub fn stretches(&self) -> &[Stretch] {
        &self.0
    }

    /// The positions of those stretches that have a pixel in common with one.
    pub fn meeting(&self, Stretch { y, left, right }: Stretch) -> Range<usize> {
        let start = self.0.partition_point(|own| (own.y, own.right) <= (y, left));
        start
            ..start
                + self.0[start..].iter().take_while(|own| own.y == y && own.left < right).count()
    }

    pub fn contains(&self, x: i32, y: i32) -> bool {
        !self.meeting(Stretch { y, left: x, right: x.saturating_add(1) }).is_empty()
    }

    pub fn without(&self, other: &Region) -> Region {
        let mut kept = Vec::new();
        for &(mut rest) in &self.0 {
            for hole in &other.0[other.meeting(rest)] {
                kept.push(Stretch { right: hole.left, ..rest });
                rest.left = hole.right;
            }
            kept.push(rest);
        }
        kept.into_iter().collect()
    }

    /// The left, top, right and bottom of the box around it. The last two lie just outside.
    pub fn bounds(&self) -> [i32; 4] {
        let boxes = self.0.iter().map(|own| [own.left, own.y, own.right, own.y + 1]);
        boxes
            .reduce(|all, own| [all[0].min(own[0]), all[1], all[2].max(own[2]), own[3]])
            .unwrap_or_default()
    }
}
