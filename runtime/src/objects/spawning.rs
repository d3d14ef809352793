//! Spawning and destroying.
//!
//! A place that is used again for the same shape differs from a new object only in the columns that the
//! program writes, so only those are reset. A destroyed object stays linked to its class, in case the next
//! one in its place has the same.

use fixedbitset::FixedBitSet;
use gpl_abi::attribute::{Attribute, Shape};

use gpl_abi::limits::MAX_SPAWNED;
use gpl_abi::manifest::Manifest;
use gpl_abi::memory::TableId;
use gpl_abi::text::Text;
use gpl_abi::value::Value;

use super::Heap;
use crate::memory::{Memory, Row};

/// What makes a place as good as new, for each shape.
pub struct Resets {
    whole: [Row; Shape::ALL.len()],
    written: [Row; Shape::ALL.len()],
    /// The places that need the whole, because they are new or have been filled from a save.
    unknown: FixedBitSet,
}

impl Resets {
    pub fn new(manifest: &Manifest, memory: &Memory, columns: &[TableId]) -> Resets {
        use Attribute::*;
        let is_among = |column: &TableId, attributes: &[Attribute]| {
            attributes.iter().any(|own| own.column() == *column)
        };
        let row = |shape, is_wanted: &dyn Fn(&TableId) -> bool| {
            let columns = columns.iter().filter(|column| {
                !is_among(column, &[Generation, Lineup, Class, Name, Methods]) && is_wanted(column)
            });
            memory.row(columns.map(|column| (*column, default_in(*column, shape, memory))))
        };
        let is_written = |shape: Shape, column: &TableId| {
            let is_measured = shape.is_measured()
                || shape == Shape::Line
                || shape == Shape::Object && columns.contains(&Sprite.column());
            manifest.written_columns.contains(column)
                && Attribute::of_column(*column)
                    .is_none_or(|own| own.belongs_to(shape) && own != AnimationBlock)
                || is_measured
                    && is_among(column, &[Width, Height, BoxOffsetX, BoxOffsetY, Picture])
        };
        Resets {
            whole: Shape::ALL.map(|shape| row(shape, &|_| true)),
            written: Shape::ALL.map(|shape| row(shape, &|column| is_written(shape, column))),
            unknown: FixedBitSet::new(),
        }
    }

    pub fn mark_all_unknown(&mut self, object_count: usize) {
        self.unknown.grow(object_count);
        self.unknown.insert_range(..);
    }
}

fn default_in(column: TableId, shape: Shape, memory: &Memory) -> Value {
    let attribute = Attribute::of_column(column).filter(|attribute| attribute.belongs_to(shape));
    attribute.map_or(memory.ty(column).zero(), |attribute| attribute.default(shape))
}

impl Heap<'_> {
    /// `None` if there are too many objects already.
    #[inline]
    pub(crate) fn spawn(&mut self, shape: Shape) -> Option<usize> {
        let object = self.take_place(shape)?;
        if shape == Shape::Object {
            self.forget_class(object);
        }
        self.remeasure(object);
        Some(object)
    }

    /// Spawns an `object` that has a class and its name.
    #[inline(always)]
    pub(crate) fn spawn_heir(&mut self, class: usize) -> Option<usize> {
        let object = self.take_place(Shape::Object)?;
        self.link_newborn(object, class);
        let names = self.memory.table_mut::<Text>(Attribute::Name);
        if !names[object].is(&names[class]) {
            names[object] = names[class].clone();
        }
        Some(object)
    }

    fn forget_class(&mut self, object: usize) {
        self.link_newborn(object, 0);
        self.memory.clear(Attribute::Name.column(), object);
    }

    #[inline(always)]
    fn take_place(&mut self, shape: Shape) -> Option<usize> {
        let object = match self.free.pop() {
            Some(object)
                if self.shapes[object] == shape && !self.resets.unknown.contains(object) =>
            {
                self.memory.write_row(&self.resets.written[shape as usize], object);
                self.advance_generation(object);
                object
            }
            other => self.prepare_place(other, shape)?,
        };
        self.spawned_in[object] = self.animated_tick + 1;
        self.give_member_defaults(object);
        if self.scenes.current != 0 {
            self.scenes.set_visitor(object, true);
        }
        self.set_in_play(object, true);
        Some(object)
    }

    #[cold]
    #[inline(never)]
    fn prepare_place(&mut self, free: Option<usize>, shape: Shape) -> Option<usize> {
        let is_full = self.spawned_count >= MAX_SPAWNED
            || self.manifest.max_objects.is_some_and(|most| self.shapes.len() >= most as usize);
        let object = match free {
            Some(object) => {
                self.advance_generation(object);
                if self.shapes[object] == Shape::Object {
                    self.forget_class(object);
                }
                if self.resets.unknown.contains(object) {
                    self.resets.unknown.remove(object);
                }
                object
            }
            None if is_full => return None,
            None => {
                self.spawned_count += 1;
                self.spawned_in.resize(self.shapes.len() + 1, 0);
                self.add_places(1)
            }
        };
        self.shapes[object] = shape;
        self.memory.write_row(&self.resets.whole[shape as usize], object);
        Some(object)
    }

    /// A declared object keeps its place, since its name still stands for that.
    #[inline(always)]
    pub(crate) fn destroy(&mut self, object: usize) {
        let spawned_in = self.spawned_in.get(object).copied().unwrap_or(0);
        match spawned_in {
            0 if !self.dismiss_declared(object) => return,
            0 => {}
            _ if self.animated_tick != 0 && spawned_in != self.animated_tick + 1 => {
                self.resting.push(object)
            }
            _ => self.free.push(object),
        }
        self.orphan_heirs(object);
        if self.scenes.has_any() {
            self.scenes.set_visitor(object, false);
        }
        self.advance_generation(object);
        self.set_in_play(object, false);
        self.note_move(object);
        if self.memory.int(Attribute::AnimationBlock, object) != 0 {
            self.reschedule(object);
        }
    }

    /// Returns whether the object is one that can be destroyed.
    #[cold]
    fn dismiss_declared(&mut self, object: usize) -> bool {
        let is_mortal = object != 0 && !self.is_pattern(object);
        if is_mortal {
            self.leave_family(object);
            self.has_destroyed_declared = true;
        }
        is_mortal
    }
}
