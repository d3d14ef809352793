//! Fills any closed outline, by the exact area that it covers of each pixel.
//!
//! Each edge adds to the cells that it crosses how much more of each is covered than of the one on its
//! left. Summing along a row then gives the shares. Only the groups of cells that an edge has touched are summed.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::band::Band;
use super::canvas::Paint;
use super::geometry::{Area, Point, is_in_reach};
use super::lanes::{LANES, covered};
use super::smooth::sharpened;

const WORD_BITS: usize = u64::BITS as usize;

/// A point is inside if the outline winds round it.
#[derive(Default)]
pub struct Path {
    edges: Vec<[Point; 2]>,
    /// Whether each pixel is wholly in or out, as in pixel art.
    pub is_sharp: bool,
}

impl Path {
    pub fn new(edge_count: usize, is_sharp: bool) -> Path {
        Path { edges: Vec::with_capacity(edge_count), is_sharp }
    }

    pub fn add_loop(&mut self, corners: &[Point]) {
        let edges = corners.iter().zip(corners.iter().cycle().skip(1));
        self.edges.extend(edges.map(|(from, to)| [*from, *to]));
    }

    /// `None` if there is nothing to draw.
    pub fn bounds(&self) -> Option<Area> {
        let corners = self.edges.iter().map(|edge| edge[0]);
        corners.clone().all(is_in_reach).then(|| Area::touched_by(corners))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.edges)
    }
}

/// Between two paths, all of both lists are 0.
#[derive(Default)]
pub struct Cells {
    groups: Vec<[f32; LANES]>,
    /// A bit for each group that is not all 0.
    touched: Vec<u64>,
    width: usize,
    groups_in_row: usize,
    words_in_row: usize,
}

impl Cells {
    #[inline(always)]
    pub fn fill<S: Simd>(
        &mut self,
        simd: S,
        path: &Path,
        band: &mut Band,
        area: Area,
        paint: Paint,
    ) {
        self.prepare(&area);
        path.edges.iter().for_each(|edge| self.add_edge(*edge, &area));
        for (number, row) in area.rows.enumerate() {
            let left = band.position(area.columns.start, row);
            let mut brush = band.brush();
            let (mut done, mut sum) = (0, 0.0_f32);
            loop {
                let group = self.take_touched(number, done / LANES);
                let start = group.map_or(self.width, |group| group * LANES);
                if start > done && sum.abs() > 0.001 {
                    let share =
                        if path.is_sharp { (sum.abs() + 0.5).floor() } else { sum.abs() }.min(1.0);
                    let alpha = (share * f32::from(paint.alpha) + 0.5) as u8;
                    brush.fill(simd, left + done..left + start, Paint { alpha, ..paint });
                }
                let Some(group) = group else { break };
                let cells = std::mem::take(&mut self.groups[number * self.groups_in_row + group]);
                let sums = running_sums(f32x8::from_slice(simd, &cells)) + sum;
                sum = sums[LANES - 1];
                let shares = sums.abs().min(1.0);
                let pixels = covered(
                    if path.is_sharp { sharpened(shares) } else { shares },
                    paint.colour,
                    paint.alpha,
                );
                done = (start + LANES).min(self.width);
                brush.blend_one(left + start, done - start, pixels);
            }
        }
    }

    fn prepare(&mut self, area: &Area) {
        let height = (area.rows.end - area.rows.start) as usize;
        self.width = (area.columns.end - area.columns.start) as usize;
        self.groups_in_row = self.width.div_ceil(LANES);
        self.words_in_row = self.groups_in_row.div_ceil(WORD_BITS);
        self.groups.resize(self.groups.len().max(height * self.groups_in_row), [0.0; LANES]);
        self.touched.resize(self.touched.len().max(height * self.words_in_row), 0);
    }

    /// Returns the next touched group of a row, which is none before `first`, and forgets it.
    #[inline(always)]
    fn take_touched(&mut self, row: usize, first: usize) -> Option<usize> {
        let words = &mut self.touched[row * self.words_in_row..][..self.words_in_row];
        let (position, word) =
            words.iter_mut().enumerate().skip(first / WORD_BITS).find(|(_, word)| **word != 0)?;
        let bit = word.trailing_zeros() as usize;
        *word &= *word - 1;
        Some(position * WORD_BITS + bit)
    }

    #[inline(always)]
    fn add_edge(&mut self, [from, to]: [Point; 2], area: &Area) {
        let (lower, upper, sign) = if from.1 < to.1 { (from, to, 1.0) } else { (to, from, -1.0) };
        let (bottom, top) =
            (lower.1.max(area.rows.start as f64), upper.1.min(area.rows.end as f64));
        if bottom >= top {
            return;
        }
        let slope = (upper.0 - lower.0) / (upper.1 - lower.1);
        let x_at = |y: f64| lower.0 - area.columns.start as f64 + (y - lower.1) * slope;
        let (mut x, mut y) = (x_at(bottom), bottom);
        for row in bottom as i64..top.ceil() as i64 {
            let next_y = top.min((row + 1) as f64);
            let next_x = x_at(next_y);
            let span = if x < next_x { (x, next_x) } else { (next_x, x) };
            self.add_crossing((row - area.rows.start) as usize, span, (next_y - y) * sign);
            (x, y) = (next_x, next_y);
        }
    }

    /// An edge crosses so much of a row's height, between two places. It covers all that is on its right.
    #[inline(always)]
    fn add_crossing(&mut self, row: usize, (low, high): Point, height: f64) {
        let (middle, first) = ((low + high) / 2.0, low as i64);
        if low >= 0.0 && high <= (first + 1) as f64 && first + 1 < self.width as i64 {
            // It stays within one pixel, as a steep edge mostly does.
            let beyond = (middle - first as f64) * height;
            self.add(row, first as usize, height - beyond);
            return self.add(row, first as usize + 1, beyond);
        }
        let steepness = 0.5 / (high - low);
        let area_before = |x: f64| match x {
            _ if x >= high => x - middle,
            _ if x > low => (x - low) * (x - low) * steepness,
            _ => 0.0,
        };
        let first = first.max(0);
        let (mut area, mut share) = (area_before(first as f64), 0.0);
        for column in first..(high.max(0.0) as i64 + 2).min(self.width as i64) {
            let next_area = area_before((column + 1) as f64);
            self.add(row, column as usize, (next_area - area - share) * height);
            (area, share) = (next_area, next_area - area);
        }
    }

    #[inline(always)]
    fn add(&mut self, row: usize, column: usize, share: f64) {
        let group = column / LANES;
        self.groups[row * self.groups_in_row + group][column % LANES] += share as f32;
        self.touched[row * self.words_in_row + group / WORD_BITS] |= 1 << (group % WORD_BITS);
    }
}

/// Each lane plus all that are before it.
#[inline(always)]
fn running_sums<S: Simd>(cells: f32x8<S>) -> f32x8<S> {
    let zeros = f32x8::splat(cells.simd, 0.0);
    let pairs = cells + zeros.slide::<7>(cells);
    let fours = pairs + zeros.slide::<6>(pairs);
    fours + zeros.slide::<4>(fours)
}
