//! Searches a list of references for the next object that collides with one.
//!
//! The objects of a list lie anywhere, so they cannot be tested a vector at a time. A list that is searched
//! again and again therefore gets a *lineup*, which has their boxes side by side. Each object in one is marked
//! in a column, and code that moves a marked object says so. The list itself is compared with the lineup's
//! copy of it as far as a search goes, if any list may have changed since it was last found to be the same.

use std::ops::Range;

use fearless_simd::Level;
use gpl_abi::attribute::Attribute;
use gpl_abi::collision::Reach;
use gpl_abi::memory::TableId;
use gpl_abi::reference;

use super::Heap;
use crate::memory::Memory;
use crate::memory::collision::{Boxes, Edges};

const COUNT: usize = 4;
/// The mark of an object that is in several places. Any other is 1 more than its position times [`COUNT`], plus
/// the number of its lineup.
const REPEATED: i32 = -1;
/// So that the widest vector can be loaded from the shortest lineup.
const PADDING: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub struct Search {
    pub list: TableId,
    pub reach: Reach,
    /// Whether a reference to no object counts as a hit, because the loop has to report it.
    pub minds_destroyed: bool,
}

#[derive(Default)]
pub struct Lineups {
    all: [Lineup; COUNT],
    /// The one that gives way to the next new search.
    oldest: usize,
}

#[derive(Default)]
struct Lineup {
    search: Option<Search>,
    /// It is empty unless the boxes are lined up.
    references: Vec<u64>,
    /// The x, y, width and height of each, with any margin.
    boxes: [Vec<i32>; 4],
    /// Whether the list is known to be the same as that.
    is_trusted: bool,
    /// How many objects the searches have gone past since the boxes were lined up.
    passed: usize,
    /// A box that holds them all, if there are any.
    bounds: Option<Edges>,
    /// How many objects have been tested one by one, and how many have moved since the last search. Each says
    /// when the other way would have been cheaper.
    tested: usize,
    moved: usize,
}

impl Lineups {
    pub fn doubt_lists(&mut self) {
        self.all.iter_mut().for_each(|lineup| lineup.is_trusted = false);
    }
}

impl Search {
    #[inline(always)]
    fn edges_of(self, reference: u64, boxes: &Boxes, memory: &Memory) -> Edges {
        match memory.resolve(reference) {
            0 if self.minds_destroyed => Edges::EVERYWHERE,
            0 => Edges::NOWHERE,
            object => boxes.edges(object),
        }
    }
}

impl Lineup {
    #[inline(always)]
    fn place(&mut self, position: usize, edges: Edges) {
        self.bounds = Some(self.bounds.map_or(edges, |bounds| bounds.with(edges)));
        self.boxes
            .iter_mut()
            .zip(edges.as_box())
            .for_each(|(column, value)| column[position] = value);
    }

    fn gather(&mut self, number: usize, search: Search, memory: &mut Memory) {
        self.bounds = None;
        self.is_trusted = true;
        self.references.extend_from_slice(memory.table(search.list));
        self.boxes.iter_mut().for_each(|column| column.resize(self.references.len() + PADDING, 0));
        let boxes = Boxes::new(memory, search.reach);
        for position in 0..self.references.len() {
            self.place(position, search.edges_of(self.references[position], &boxes, memory));
        }
        for (position, reference) in self.references.iter().enumerate() {
            if let object @ 1.. = memory.resolve(*reference) {
                let mark = &mut memory.table_mut::<i32>(Attribute::Lineup)[object];
                *mark = if *mark == 0 { (position * COUNT + number + 1) as i32 } else { REPEATED };
            }
        }
    }

    fn disband(&mut self, number: usize, memory: &mut Memory) {
        let marks = memory.table_mut::<i32>(Attribute::Lineup);
        // One that has paid for itself is lined up again at the next search.
        let has_paid = std::mem::take(&mut self.passed) > 4 * self.references.len();
        self.tested = if has_paid { 2 * self.references.len() } else { 0 };
        for object in self.references.drain(..).map(reference::object) {
            if marks[object] > 0 && (marks[object] as usize - 1) % COUNT == number {
                marks[object] = 0;
            }
        }
    }

    #[inline(always)]
    fn may_hit(&self, subject: Edges) -> bool {
        self.bounds.is_some_and(|bounds| subject.overlap(bounds))
    }

    #[inline(always)]
    fn note_search(&mut self, passed: usize) {
        self.moved = 0;
        self.passed += passed;
    }

    /// The outer `None` says that the list has changed.
    #[inline(always)]
    fn find(
        &mut self,
        level: Level,
        subject: Edges,
        list: &[u64],
        among: Range<usize>,
        is_upwards: bool,
    ) -> Option<Option<usize>> {
        self.references.get(among.clone())?;
        let search = || {
            Boxes::side_by_side(self.boxes.each_ref().map(Vec::as_slice)).next_hit(
                level,
                subject,
                among.clone(),
                is_upwards,
            )
        };
        let hit = self.may_hit(subject).then(search).flatten();
        let passed = hit.map_or(among.clone(), |hit| {
            if is_upwards { among.start..hit } else { hit + 1..among.end }
        });
        self.note_search(passed.len());
        if !self.is_trusted && 2 * passed.len() > list.len() {
            self.is_trusted = *list == self.references;
        }
        (self.is_trusted || list[passed.clone()] == self.references[passed]).then_some(hit)
    }
}

impl Heap<'_> {
    /// The first or the last position whose object may collide with the subject.
    #[inline(always)]
    pub(crate) fn hit_in_list(
        &mut self,
        level: Level,
        search: Search,
        subject: usize,
        among: Range<usize>,
        is_upwards: bool,
    ) -> Option<usize> {
        let edges = Boxes::new(&self.memory, search.reach).edges(subject);
        let flag = self.manifest.list_change_flag.expect("the program searches lists");
        let has_changed = &mut self.memory.table_mut::<i32>(flag)[0];
        if *has_changed != 0 {
            *has_changed = 0;
            self.lineups.doubt_lists();
        }
        let known = self.lineups.all.iter().position(|lineup| lineup.search == Some(search));
        let number = known.unwrap_or_else(|| self.new_lineup(search));
        let lineup = &mut self.lineups.all[number];
        if lineup.is_trusted && among.end <= lineup.references.len() && !lineup.may_hit(edges) {
            lineup.note_search(among.len());
            return None;
        }
        self.search_lineup(level, number, edges, among, is_upwards)
    }

    #[inline(never)]
    fn search_lineup(
        &mut self,
        level: Level,
        number: usize,
        edges: Edges,
        among: Range<usize>,
        is_upwards: bool,
    ) -> Option<usize> {
        let list =
            self.memory.table(self.lineups.all[number].search.expect("it has been asked for").list);
        let found = self.lineups.all[number].find(level, edges, list, among.clone(), is_upwards);
        found.unwrap_or_else(|| self.search_afresh(level, number, edges, among, is_upwards))
    }

    #[cold]
    fn new_lineup(&mut self, search: Search) -> usize {
        let number = self.lineups.oldest;
        self.lineups.oldest = (number + 1) % COUNT;
        self.lineups.all[number].disband(number, &mut self.memory);
        self.lineups.all[number].search = Some(search);
        number
    }

    /// Lines the boxes up if enough have been tested one by one, and otherwise tests these so too.
    #[inline(never)]
    fn search_afresh(
        &mut self,
        level: Level,
        number: usize,
        subject: Edges,
        among: Range<usize>,
        is_upwards: bool,
    ) -> Option<usize> {
        let lineup = &mut self.lineups.all[number];
        let search = lineup.search.expect("it has been asked for");
        if !lineup.references.is_empty() {
            lineup.disband(number, &mut self.memory);
        }
        if 2 * lineup.tested > 3 * self.memory.length(search.list) {
            lineup.gather(number, search, &mut self.memory);
            return lineup
                .find(level, subject, self.memory.table(search.list), among, is_upwards)
                .flatten();
        }
        let boxes = Boxes::new(&self.memory, search.reach);
        let is_hit =
            |reference: &u64| subject.overlap(search.edges_of(*reference, &boxes, &self.memory));
        let mut candidates = self.memory.table::<u64>(search.list)[among.clone()].iter();
        let offset =
            if is_upwards { candidates.position(is_hit) } else { candidates.rposition(is_hit) };
        lineup.tested += among.len() - candidates.len();
        offset.map(|offset| among.start + offset)
    }

    /// Notes that an object's box may have changed, or that it has been destroyed.
    #[inline]
    pub(crate) fn note_move(&mut self, object: usize) {
        if let Some(&mark) =
            self.memory.table::<i32>(Attribute::Lineup).get(object).filter(|mark| **mark != 0)
        {
            self.follow_move(object, mark);
        }
    }

    #[inline(never)]
    fn follow_move(&mut self, object: usize, mark: i32) {
        if mark == REPEATED || !self.exists(object) {
            self.memory.table_mut::<i32>(Attribute::Lineup)[object] = 0;
        }
        if mark == REPEATED {
            return self.disband_lineups();
        }
        let (position, number) = ((mark as usize - 1) / COUNT, (mark as usize - 1) % COUNT);
        let lineup = &mut self.lineups.all[number];
        let search = lineup.search.expect("it has marked the object");
        let boxes = Boxes::new(&self.memory, search.reach);
        lineup.place(position, search.edges_of(lineup.references[position], &boxes, &self.memory));
        lineup.moved += 1;
        if lineup.moved > 4 + lineup.references.len() / 16 {
            lineup.disband(number, &mut self.memory);
        }
    }

    pub(crate) fn disband_lineups(&mut self) {
        for (number, lineup) in self
            .lineups
            .all
            .iter_mut()
            .enumerate()
            .filter(|(_, lineup)| !lineup.references.is_empty())
        {
            lineup.disband(number, &mut self.memory);
        }
    }
}
