//! Finds a short way through a region, exactly to the pixel.
//!
//! Two stretches in neighbouring rows have a *gate* where they overlap. An A* search goes from stretch to
//! stretch, and pulls each way taut as it goes: a *funnel* holds the directions from the last corner that pass
//! through every gate since. When a gate lies wholly to one side of it, the way turns round that side.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use gpl_abi::region::{Region, Stretch};

pub type Pixel = (i32, i32);

/// Returns the corners from the start to the end. If the end cannot be reached, the way goes to the nearest pixel
/// that can. From outside the region it first steps inside.
pub fn find(region: &Region, from: Pixel, to: Pixel) -> Vec<Pixel> {
    let all = region.stretches();
    // Usually a point is in the region, and then it need not be compared with every stretch.
    let under = |(x, y): Pixel| region.meeting(Stretch { y, left: x, right: x.saturating_add(1) });
    let start =
        nearest(all, under(from), from, from).or_else(|| nearest(all, 0..all.len(), from, from));
    let Some((first, start)) = start else { return vec![from] };
    let links = Links::of(all);
    let is_reached = reachable(&links, first);
    let nearest_reached =
        |positions: Range<usize>| nearest(all, positions.filter(|own| is_reached[*own]), to, from);
    let (last, goal) = nearest_reached(under(to))
        .or_else(|| nearest_reached(0..all.len()))
        .unwrap_or((first, start));
    let search = Search {
        all,
        links,
        goal,
        steps: Vec::with_capacity(all.len()),
        corners: Vec::new(),
        since: Vec::new(),
    };
    let mut corners = search.run(start, first, last);
    corners.insert(0, from);
    corners.dedup();
    corners
}

/// Of the stretches at some positions, the one that is nearest to a point, with its nearest pixel. Of two that are
/// as near, as on both sides of a wall, it is the one nearer to where the way comes `from`.
fn nearest(
    all: &[Stretch],
    positions: impl IntoIterator<Item = usize>,
    point: Pixel,
    from: Pixel,
) -> Option<(usize, Pixel)> {
    let pixels = positions
        .into_iter()
        .map(|own| (own, (point.0.clamp(all[own].left, all[own].right - 1), all[own].y)));
    pixels.min_by_key(|(_, own)| {
        [point, from]
            .map(|(x, y)| u64::from(own.0.abs_diff(x)).pow(2) + u64::from(own.1.abs_diff(y)).pow(2))
    })
}

/// For each stretch, the positions of those that it meets in the row above, and in the row below.
struct Links([Vec<Range<u32>>; 2]);

impl Links {
    /// The stretches are in order, so one sweep finds them all.
    fn of(all: &[Stretch]) -> Links {
        Links([-1, 1].map(|down| {
            let (mut start, mut end) = (0, 0);
            let meeting = |own: &Stretch| {
                let y = own.y + down;
                start += all[start..]
                    .iter()
                    .take_while(|other| (other.y, other.right) <= (y, own.left))
                    .count();
                end += all[end..]
                    .iter()
                    .take_while(|other| (other.y, other.left) < (y, own.right))
                    .count();
                start as u32..end as u32
            };
            all.iter().map(meeting).collect()
        }))
    }

    fn neighbours(&self, position: usize) -> impl Iterator<Item = usize> + use<> {
        let [above, below] = self.0.each_ref().map(|ranges| ranges[position].clone());
        above.chain(below).map(|own| own as usize)
    }
}

/// For each stretch, whether it is joined to the `first`.
fn reachable(links: &Links, first: usize) -> Vec<bool> {
    let (mut open, mut is_found) = (vec![first], vec![false; links.0[0].len()]);
    is_found[first] = true;
    while let Some(position) = open.pop() {
        for next in links.neighbours(position) {
            if !std::mem::replace(&mut is_found[next], true) {
                open.push(next);
            }
        }
    }
    is_found
}

/// An end of a gate. It lies half way between two rows, and a way that turns there goes by `pixel`.
#[derive(Clone, Copy)]
struct Post {
    at: (f64, f64),
    pixel: Pixel,
}

impl Post {
    fn on(pixel: Pixel) -> Post {
        Post { at: (pixel.0.into(), pixel.1.into()), pixel }
    }
}

/// The post on the traveller's left comes first.
fn gate(from: Stretch, to: Stretch) -> [Post; 2] {
    let y = f64::from(from.y + to.y) / 2.0;
    // The row that reaches further is the one that is clear of the obstacle.
    let post = |x: i32, is_to_further: bool| Post {
        at: (x.into(), y),
        pixel: (x, if is_to_further { to.y } else { from.y }),
    };
    let left = post(from.left.max(to.left), to.left < from.left);
    let right = post(from.right.min(to.right) - 1, to.right > from.right);
    if to.y > from.y { [right, left] } else { [left, right] }
}

struct Corner {
    post: Post,
    /// The length of the way up to here, and the position of the corner before.
    length: f64,
    before: Option<usize>,
}

#[derive(Clone, Copy)]
struct Funnel {
    corner: usize,
    /// The posts that bound it, each with the step that it belongs to.
    sides: [(Post, usize); 2],
}

/// A way into a stretch.
#[derive(Clone, Copy)]
struct Step {
    stretch: usize,
    gate: [Post; 2],
    before: usize,
    funnel: Funnel,
}

struct Search<'a> {
    all: &'a [Stretch],
    links: Links,
    goal: Pixel,
    steps: Vec<Step>,
    corners: Vec<Corner>,
    /// The steps since a new corner, from the last back. It is kept to save on allocating.
    since: Vec<usize>,
}

impl Search<'_> {
    fn run(mut self, start: Pixel, first: usize, last: usize) -> Vec<Pixel> {
        let (all, post) = (self.all, Post::on(start));
        let funnel = self.turn(post, 0, None);
        self.steps.push(Step { stretch: first, gate: [post; 2], before: 0, funnel });
        let mut is_settled = vec![false; all.len()];
        // The bits of a positive number are in the same order as it is.
        let mut open = BinaryHeap::from([Reverse((0, 0))]);
        while let Some(Reverse((_, step))) = open.pop() {
            let stretch = self.steps[step].stretch;
            if stretch == last {
                let end = self.go_through([Post::on(self.goal); 2], step, last);
                let corners = std::iter::successors(Some(self.steps[end].funnel.corner), |own| {
                    self.corners[*own].before
                });
                let mut way: Vec<_> = [self.goal]
                    .into_iter()
                    .chain(corners.map(|own| self.corners[own].post.pixel))
                    .collect();
                way.reverse();
                return way;
            }
            if !std::mem::replace(&mut is_settled[stretch], true) {
                for next in self.links.neighbours(stretch).filter(|next| !is_settled[*next]) {
                    let step = self.go_through(gate(all[stretch], all[next]), step, next);
                    open.push(Reverse((self.estimate(step).to_bits(), step)));
                }
            }
        }
        vec![start]
    }

    /// Adds a step after another, and returns its position.
    fn go_through(&mut self, gate: [Post; 2], before: usize, stretch: usize) -> usize {
        let (new, mut funnel) = (self.steps.len(), self.steps[before].funnel);
        self.steps.push(Step { stretch, gate, before, funnel });
        let mut outcome = self.narrow(&mut funnel, new);
        while let Err((post, step)) = outcome {
            funnel = self.turn(post, step, Some(funnel.corner));
            let earlier = std::iter::successors(Some(new), |own| Some(self.steps[*own].before));
            self.since.clear();
            self.since.extend(earlier.take_while(|own| *own != step));
            outcome = self.since.iter().rev().try_for_each(|step| self.narrow(&mut funnel, *step));
        }
        self.steps[new].funnel = funnel;
        new
    }

    /// Adds a corner, and returns a funnel from there that is still open on both sides.
    fn turn(&mut self, post: Post, step: usize, before: Option<usize>) -> Funnel {
        let length = before.map_or(0.0, |own| {
            self.corners[own].length + distance(self.corners[own].post.at, post.at)
        });
        self.corners.push(Corner { post, length, before });
        Funnel { corner: self.corners.len() - 1, sides: [(post, step); 2] }
    }

    /// Fits a funnel to a step's gate, or returns the side that the way has to turn round first.
    fn narrow(&self, funnel: &mut Funnel, step: usize) -> Result<(), (Post, usize)> {
        let (x, y) = self.corners[funnel.corner].post.at;
        for (side, inwards) in [(0, 1.0), (1, -1.0)] {
            let new = self.steps[step].gate[side];
            let beyond = |(old, _): (Post, usize)| {
                inwards * ((old.at.0 - x) * (new.at.1 - y) - (old.at.1 - y) * (new.at.0 - x))
            };
            if beyond(funnel.sides[side]) >= 0.0 {
                if beyond(funnel.sides[1 - side]) > 0.0 {
                    return Err(funnel.sides[1 - side]);
                }
                funnel.sides[side] = (new, step);
            }
        }
        Ok(())
    }

    /// The least length of a way from a step's last corner, through its gate, to the goal.
    fn estimate(&self, step: usize) -> f64 {
        let Step { gate: [one, other], funnel, .. } = self.steps[step];
        let (corner, goal, y) = (&self.corners[funnel.corner], Post::on(self.goal).at, one.at.1);
        let (near, far) = ((y - corner.post.at.1).abs(), (goal.1 - y).abs());
        let x = corner.post.at.0 + (goal.0 - corner.post.at.0) * near / (near + far);
        let through = (x.clamp(one.at.0.min(other.at.0), one.at.0.max(other.at.0)), y);
        corner.length + distance(corner.post.at, through) + distance(through, goal)
    }
}

fn distance(one: (f64, f64), other: (f64, f64)) -> f64 {
    ((one.0 - other.0) * (one.0 - other.0) + (one.1 - other.1) * (one.1 - other.1)).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The length of the shortest way to each pixel by steps to its eight neighbours, which is up to 8% too long.
    fn lengths_from(region: &Region, start: Pixel) -> std::collections::BTreeMap<Pixel, u32> {
        let (mut lengths, mut open) =
            (std::collections::BTreeMap::new(), BinaryHeap::from([Reverse((0, start))]));
        while let Some(Reverse((length, (x, y)))) = open.pop() {
            if *lengths.entry((x, y)).or_insert(length + 1) == length + 1
                && lengths.insert((x, y), length).is_some()
            {
                for (across, down) in (0..9).map(|way| (way % 3 - 1, way / 3 - 1)) {
                    let is_clear = [(across, 0), (0, down), (across, down)]
                        .iter()
                        .all(|own| region.contains(x + own.0, y + own.1));
                    let next = (
                        length + if across * down == 0 { 1000 } else { 1414 },
                        (x + across, y + down),
                    );
                    open.extend(
                        (is_clear && !lengths.contains_key(&next.1)).then_some(Reverse(next)),
                    );
                }
            }
        }
        lengths
    }

    #[test]
    fn a_way_keeps_to_its_region_and_is_short() {
        let mut random = fastrand::Rng::with_seed(19);
        let (mut all, mut least) = (0.0, 0.0);
        for round in 0..150 {
            let mut region =
                Region::of_polygon(&[(0.0, 0.0), (90.0, 0.0), (90.0, 60.0), (0.0, 60.0)]);
            for _ in 0..random.u8(..14) {
                let (x, y) = (random.f64() * 90.0, random.f64() * 60.0);
                let hole = [(); 4]
                    .map(|()| (x + random.f64() * 50.0 - 25.0, y + random.f64() * 40.0 - 20.0));
                region = region.without(&Region::of_polygon(&hole));
            }
            let [from, to] = [(); 2].map(|()| (random.i32(-5..95), random.i32(-5..65)));
            let way = find(&region, from, to);
            let way = &way[usize::from(!region.contains(from.0, from.1))..];
            let (lengths, end) = (lengths_from(&region, way[0]), way[way.len() - 1]);
            let gap = |own: &Pixel| (own.0 - to.0).pow(2) + (own.1 - to.1).pow(2);
            assert_eq!(lengths.keys().map(gap).min(), Some(gap(&end)), "round {round}");
            let mut length = 0.0;
            for [one, next] in way.array_windows().map(|pair| pair.map(|own| Post::on(own).at)) {
                length += distance(one, next);
                for share in (0..=100).map(|step| f64::from(step) / 100.0) {
                    let (x, y) =
                        (one.0 + (next.0 - one.0) * share, one.1 + (next.1 - one.1) * share);
                    let mut around =
                        (0..4).map(|own| (x.floor() as i32 + own % 2, y.floor() as i32 + own / 2));
                    assert!(
                        around.any(|(x, y)| region.contains(x, y)),
                        "round {round} at {x}, {y}"
                    );
                }
            }
            let by_steps = f64::from(lengths[&end]) / 1000.0;
            assert!(length <= by_steps * 1.15 + 2.0, "round {round}: {length} and not {by_steps}");
            (all, least) = (all + length, least + by_steps);
        }
        assert!(all < least && all > 4000.0, "{all} and {least}");
    }
}
