//! The rectangles that stop actors, filed in a grid so that a step looks only at its neighbours.

/// The right and bottom edges are just outside it.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Area {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

/// A cell is 32 x 8 pixels, since an actor's base is wide and flat.
const CELL_BITS: (u32, u32) = (5, 3);

/// Cells share this many buckets, and one more is for the areas with too many cells.
const BUCKETS: usize = 1 << 16;
const MAX_CELLS: i64 = 1 << 10;

impl Area {
    fn is_empty(self) -> bool {
        self.left >= self.right || self.top >= self.bottom
    }

    fn overlaps(self, other: Area) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }

    /// The cells that it touches.
    fn cells(self) -> Area {
        let (across, down) = CELL_BITS;
        match self.is_empty() {
            true => Area::default(),
            false => Area {
                left: self.left >> across,
                top: self.top >> down,
                right: ((self.right - 1) >> across) + 1,
                bottom: ((self.bottom - 1) >> down) + 1,
            },
        }
    }

    fn is_huge(self) -> bool {
        let Area { left, top, right, bottom } = self.cells();
        i64::from(right - left) * i64::from(bottom - top) > MAX_CELLS
    }

    fn buckets(self) -> impl Iterator<Item = usize> {
        let Area { left, top, right, bottom } =
            if self.is_huge() { Area::default() } else { self.cells() };
        let bucket = |column: i32, row: i32| {
            (column as usize).wrapping_add((row as usize).wrapping_mul(181)) % BUCKETS
        };
        (top..bottom)
            .flat_map(move |row| (left..right).map(move |column| bucket(column, row)))
            .chain(self.is_huge().then_some(BUCKETS))
    }
}

#[derive(Clone, Copy, Default)]
pub struct Solid {
    pub area: Area,
    /// A reference to its object, or `None` if it is part of the picture.
    pub owner: Option<u64>,
    /// It stops the actors whose own mask has one of these bits.
    pub bits: i32,
}

#[derive(Default)]
pub struct Solids {
    /// An object's is at twice its number, and the picture's lie in between.
    all: Vec<Solid>,
    painted_count: usize,
    buckets: Vec<Vec<u32>>,
}

impl Solids {
    pub fn set(&mut self, object: usize, solid: Solid) {
        self.replace(2 * object, solid);
    }

    pub fn paint(&mut self, solid: Solid) {
        self.replace(2 * self.painted_count + 1, solid);
        self.painted_count += 1;
    }

    pub fn iter(&self) -> impl Iterator<Item = &Solid> {
        self.all.iter().filter(|solid| !solid.area.is_empty())
    }

    pub fn clear_picture(&mut self) {
        (0..std::mem::take(&mut self.painted_count))
            .for_each(|number| self.replace(2 * number + 1, Solid::default()));
    }

    fn replace(&mut self, id: usize, solid: Solid) {
        self.all.resize(self.all.len().max(id + 1), Solid::default());
        self.buckets.resize(BUCKETS + 1, Vec::new());
        let old = std::mem::replace(&mut self.all[id], solid).area;
        if old.cells() != solid.area.cells() {
            for bucket in old.buckets() {
                let position = self.buckets[bucket].iter().position(|other| *other == id as u32);
                self.buckets[bucket].swap_remove(position.expect("it was filed there"));
            }
            solid.area.buckets().for_each(|bucket| self.buckets[bucket].push(id as u32));
        }
    }

    /// Whether one that overlaps the area passes the test.
    pub fn any(&self, area: Area, counts: impl Fn(&Solid) -> bool) -> bool {
        let is_hit =
            |solid: &Solid| solid.area.overlaps(area) && !solid.area.is_empty() && counts(solid);
        match area.is_huge() {
            true => self.all.iter().any(is_hit),
            false => area.buckets().chain((!area.is_empty()).then_some(BUCKETS)).any(|bucket| {
                self.buckets
                    .get(bucket)
                    .is_some_and(|ids| ids.iter().any(|id| is_hit(&self.all[*id as usize])))
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_testing_every_pair() {
        let mut random = fastrand::Rng::with_seed(5);
        let mut area = || {
            let left = random.i32(-300..300);
            let top = random.i32(-300..300);
            let reach = random.choice([8, 8, 40, 40, 40, 2000]).unwrap();
            Area {
                left,
                top,
                right: left + random.i32(-1..reach),
                bottom: top + random.i32(-1..reach),
            }
        };
        let mut solids = Solids::default();
        let mut plain = [Area::default(); 12];
        for round in 0..5000 {
            let placed = area();
            let asked = area();
            plain[round % 12] = placed;
            solids.set(round % 12, Solid { area: placed, owner: None, bits: 1 });
            let expected = !asked.is_empty()
                && plain.iter().any(|other| !other.is_empty() && other.overlaps(asked));
            assert_eq!(solids.any(asked, |_| true), expected);
        }
    }
}
