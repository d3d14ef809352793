//! The state of a running game: its memory, and all that is kept in step with that.

use std::ops::Range;
use std::path::PathBuf;

use fearless_simd::Level;

use crate::attribute::{Attribute, Shape};
use crate::bit_set::BitSet;
use crate::console::Console;
use crate::fault::{Budget, Fault};
use crate::font::Font;
use crate::images::Images;
use crate::manifest::{Manifest, SiteId};
use crate::measure::Unmeasured;
use crate::memory::{Memory, TableId};
use crate::options::ErrorFormat;
use crate::order::{self, Order};
use crate::random::Random;
use crate::schedule::Schedule;
use crate::text::Text;
use crate::value::Value;

/// Why the game is ending.
#[derive(Clone, Copy)]
pub enum Ending {
    Quit,
    Exit { status: i32, line: i32 },
}

pub struct World<'a> {
    pub memory: Memory,
    /// Once set, no further block may start.
    pub ending: Option<Ending>,
    pub(crate) manifest: &'a Manifest<'a>,
    pub(crate) console: Console<'a>,
    pub(crate) random: Random,
    /// The shape of each object.
    pub(crate) shapes: Vec<Shape>,
    /// The objects that each declaration made.
    pub(crate) groups: Vec<Range<usize>>,
    /// Every object but the placeholders.
    in_play: BitSet,
    pub(crate) order: Order,
    pub(crate) schedule: Schedule,
    pub(crate) unmeasured: Unmeasured,
    pub(crate) images: Images<'a>,
    pub(crate) font: Font,
    /// Holds the strings that native code makes in the middle of an expression. It keeps their
    /// addresses, so each is boxed.
    #[expect(clippy::vec_box)]
    pub(crate) temporaries: Vec<Box<Text>>,
    pub(crate) simd_level: Level,
    /// Spent by the arrays whose size the compiler did not know.
    budget: Budget,
}

impl<'a> World<'a> {
    /// `home` is the first folder to search for an image that is not embedded.
    pub(crate) fn new(
        manifest: &'a Manifest,
        seed: u32,
        format: ErrorFormat,
        home: PathBuf,
    ) -> World<'a> {
        let mut memory = Memory::new(&manifest.tables);
        if let Some((table, literals)) = &manifest.literals {
            for (slot, literal) in memory.table_mut::<Text>(*table).iter_mut().zip(literals) {
                *slot = literal.as_str().into();
            }
        }
        World {
            memory,
            ending: None,
            manifest,
            console: Console::new(manifest, format),
            random: Random::new(seed),
            shapes: Vec::new(),
            groups: Vec::new(),
            in_play: BitSet::default(),
            order: Order::default(),
            schedule: Schedule::default(),
            unmeasured: Unmeasured::default(),
            images: Images::new(&manifest.images, home),
            font: Font::new(),
            temporaries: Vec::new(),
            simd_level: Level::new(),
            budget: Budget::default(),
        }
    }

    pub fn report(&mut self, site: SiteId, fault: Fault) {
        self.console.report(site, fault);
    }

    /// A copy of the order in which objects are animated and drawn.
    pub fn objects_in_order(&mut self) -> Vec<usize> {
        order::objects(self.order.runs(self.memory.table(Attribute::DrawingOrder))).collect()
    }

    /// The length that an array gets when it asks for `size`.
    pub(crate) fn array_length(&mut self, size: i32, holds_objects: bool, site: SiteId) -> i32 {
        match self.budget.spend(size, holds_objects) {
            Ok(()) => size,
            Err(fault) => {
                self.report(site, fault);
                1
            }
        }
    }

    /// Makes default objects that are never animated, measured or drawn.
    pub(crate) fn create_placeholders(&mut self, shape: Shape, count: usize) -> Range<usize> {
        let objects = self.shapes.len()..self.shapes.len() + count;
        self.shapes.resize(objects.end, shape);
        for &attribute in Attribute::ALL {
            self.extend_column(attribute, shape, objects.clone());
        }
        self.schedule.add(objects.clone(), self.memory.table(Attribute::AnimationBlock));
        self.unmeasured.lengthen(objects.end);
        self.in_play.lengthen(objects.end);
        self.groups.push(objects.clone());
        objects
    }

    pub(crate) fn create_objects(&mut self, shape: Shape, count: usize) -> Range<usize> {
        let objects = self.create_placeholders(shape, count);
        for object in objects.clone() {
            self.in_play.replace(object, true);
            self.reorder(object);
            if shape.is_measured() {
                self.unmeasured.admit(object);
            }
        }
        objects
    }

    #[inline]
    pub(crate) fn reorder(&mut self, object: usize) {
        if self.in_play.contains(object) {
            self.order.arrive(object, self.memory.table(Attribute::DrawingOrder));
        }
    }

    fn extend_column(&mut self, attribute: Attribute, shape: Shape, objects: Range<usize>) {
        let column: TableId = attribute.column();
        if self.manifest.tables[column.index()].length == Some(0) {
            return;
        }
        self.memory.lengthen(column, objects.end);
        // Writing zeros would only make the system commit the pages.
        if attribute.belongs_to(shape) && attribute.default(shape) != attribute.info().ty.zero() {
            self.memory.fill(column, objects, attribute.default(shape));
        }
    }

    /// `range` is `argument` rounded down.
    #[inline]
    pub(crate) fn random(
        &mut self,
        range: i32,
        argument: impl FnOnce() -> Value,
        site: SiteId,
    ) -> i32 {
        if range < 1 {
            self.report(site, Fault::BadRandomRange(argument()));
        }
        (self.random.next() % if range < 1 { 2 } else { range as u32 }) as i32
    }
}
