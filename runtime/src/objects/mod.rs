//! The lives of objects: declared, spawned, referred to and destroyed.
//!
//! A destroyed object's place is reused. So a reference holds the place's *generation* too, which
//! rises with each destruction and each reuse, and an old reference never matches again. Object 0
//! counts as destroyed from the start, which makes `none` all zeros.

mod arrays;
pub mod boxes;
mod classes;
mod data;
mod lineups;
pub mod order;
mod rosters;
mod saved;
mod scenes;
mod schedule;
mod spawning;
mod values;

use std::ops::Range;

use gpl_abi::attribute::{Attribute, Shape};
use gpl_abi::data::Datum;

use gpl_abi::manifest::Manifest;
use gpl_abi::memory::TableId;
use gpl_abi::reference;
use gpl_abi::text::Text;

use crate::memory::Memory;
use boxes::Unmeasured;
use classes::Classes;
use lineups::Lineups;
use order::Order;
use rosters::Rosters;
use scenes::Scenes;
use schedule::Schedule;
use spawning::Resets;

pub(crate) use data::Part;
pub(crate) use lineups::Search;
pub(crate) use values::{Renumbering, lay_over};

/// A game's memory, with all that has to be kept in step with the objects in it.
pub struct Heap<'a> {
    pub manifest: &'a Manifest<'a>,
    pub memory: Memory,
    classes: Classes,
    pub scenes: Scenes,
    pub order: Order,
    pub schedule: Schedule,
    pub unmeasured: Unmeasured,
    rosters: Rosters,
    lineups: Lineups,
    resets: Resets,
    /// The shape of each object.
    pub shapes: Vec<Shape>,
    /// The objects that each declaration made.
    pub groups: Vec<Range<usize>>,
    /// The attributes that have a column in this game.
    attributes: Vec<Attribute>,
    /// Those columns and the members'.
    columns: Vec<TableId>,
    /// The members that do not start as zero, because they are structs with defaults.
    member_defaults: Vec<(TableId, Datum)>,
    /// For each place up to the last spawned one, the tick of its spawning plus 1, or else 0.
    spawned_in: Vec<u64>,
    spawned_count: usize,
    pub free: Vec<usize>,
    /// Destroyed in this tick, which still has them in its copy of the order. Free after it.
    resting: Vec<usize>,
    /// The tick whose animation blocks are running, or 0 at any other time.
    animated_tick: u64,
    has_destroyed_declared: bool,
}

impl<'a> Heap<'a> {
    /// Lays out a program's tables, and makes room for the objects that the compiler has numbered.
    pub fn new(manifest: &'a Manifest) -> Heap<'a> {
        let mut memory = Memory::new(&manifest.tables);
        if let Some((table, literals)) = &manifest.literals {
            for (slot, literal) in memory.table_mut::<Text>(*table).iter_mut().zip(literals) {
                *slot = literal.as_str().into();
            }
        }
        let is_used = |column: &TableId| manifest.tables[column.index()].length != Some(0);
        let columns: Vec<_> = manifest.columns().filter(is_used).collect();
        columns.iter().for_each(|column| memory.mark_as_column(*column));
        let holders = manifest.holders.iter();
        let with_defaults = holders
            .filter(|(holder, schema)| memory.is_column(**holder) && !schema.starts_as_zero());
        let mut heap = Heap {
            member_defaults: with_defaults
                .map(|(holder, schema)| (*holder, schema.default_value()))
                .collect(),
            resets: Resets::new(manifest, &memory, &columns),
            rosters: Rosters::default(),
            lineups: Lineups::default(),
            manifest,
            memory,
            classes: Classes::default(),
            scenes: Scenes::new(&manifest.scenes),
            order: Order::default(),
            schedule: Schedule::default(),
            unmeasured: Unmeasured::default(),
            shapes: Vec::new(),
            groups: Vec::new(),
            attributes: columns.iter().copied().filter_map(Attribute::of_column).collect(),
            columns,
            spawned_in: Vec::new(),
            spawned_count: 0,
            free: Vec::new(),
            resting: Vec::new(),
            animated_tick: 0,
            has_destroyed_declared: false,
        };
        heap.add_places(1 + manifest.placed_objects as usize);
        heap.advance_generation(0);
        manifest.constants.iter().for_each(|(holder, datum)| heap.write_holder(*holder, 0, datum));
        heap
    }

    pub fn was_spawned(&self, object: usize) -> bool {
        self.spawned_in.get(object).is_some_and(|tick| *tick != 0)
    }

    /// Gives up the free places, so that they are never used again.
    fn retire_free_places(&mut self) {
        self.spawned_count -= self.free.len();
        self.free.drain(..).for_each(|place| self.spawned_in[place] = 0);
    }

    /// Notes that a tick's animation blocks are about to run. Ticks count from 1.
    pub fn begin_animation(&mut self, tick: u64) {
        self.animated_tick = tick;
    }

    /// Frees the places of the objects that were destroyed while those blocks ran.
    pub fn end_animation(&mut self) {
        self.animated_tick = 0;
        self.free.append(&mut self.resting);
    }

    /// Adds places for more objects, and returns the first of them.
    fn add_places(&mut self, count: usize) -> usize {
        let first = self.shapes.len();
        let end = first + count;
        self.shapes.resize(end, Shape::Rectangle);
        self.columns.iter().for_each(|column| self.memory.lengthen(*column, end));
        self.scenes.lengthen(end);
        self.order.lengthen(end);
        self.unmeasured.lengthen(end);
        self.schedule.lengthen(end);
        self.schedule.block_changed(first, self.memory.table(Attribute::AnimationBlock));
        first
    }

    /// `first` is 0 if the compiler has not placed them. A placeholder is not in play.
    pub(crate) fn create_objects(
        &mut self,
        shape: Shape,
        first: usize,
        count: usize,
        is_in_play: bool,
    ) -> usize {
        let first = if first == 0 { self.add_places(count) } else { first };
        let objects = first..first + count;
        self.shapes[objects.clone()].fill(shape);
        for &attribute in &self.attributes {
            // Writing zeros would only make the system commit the pages.
            if attribute.belongs_to(shape) && attribute.default_number(shape) != 0.0 {
                self.memory.fill(attribute.column(), objects.clone(), attribute.default(shape));
            }
        }
        objects.clone().for_each(|object| self.give_member_defaults(object));
        self.groups.push(objects.clone());
        objects.filter(|_| is_in_play).for_each(|object| self.bring_into_play(object));
        first
    }

    #[inline(always)]
    fn give_member_defaults(&mut self, object: usize) {
        if !self.member_defaults.is_empty() {
            self.write_member_defaults(object);
        }
    }

    #[cold]
    #[inline(never)]
    fn write_member_defaults(&mut self, object: usize) {
        for position in 0..self.member_defaults.len() {
            let (holder, default) = self.member_defaults[position].clone();
            self.write_holder(holder, object, &default);
        }
    }

    /// Whether it is declared with `class`. Those that are not arrays have the first places and declarations.
    #[inline]
    fn is_pattern(&self, object: usize) -> bool {
        let declaration = self.manifest.classes.declarations.get(object.wrapping_sub(1));
        declaration.is_some_and(|declaration| declaration.is_pattern)
    }

    pub(crate) fn bring_into_play(&mut self, object: usize) {
        if self.is_pattern(object) {
            return;
        }
        self.set_in_play(object, true);
        self.remeasure(object);
    }

    #[inline(always)]
    fn set_in_play(&mut self, object: usize, is_in_play: bool) {
        self.order.set_in_play(object, is_in_play);
        self.rosters.note_change(object, self.shapes.len());
    }

    /// A destroyed object cannot be given a block, since this tick may still have it in a batch.
    #[inline]
    pub(crate) fn reschedule(&mut self, object: usize) {
        if !self.exists(object) {
            self.memory.table_mut(Attribute::AnimationBlock)[object] = 0;
        }
        self.schedule.block_changed(object, self.memory.table(Attribute::AnimationBlock));
    }

    pub(crate) fn destroy_if_it_exists(&mut self, object: usize) {
        if self.exists(object) {
            self.destroy(object);
        }
    }

    /// Returns the destroyed objects in a range of declared ones, or none if that is not wanted.
    pub(crate) fn destroyed_among(
        &self,
        objects: Range<usize>,
        is_wanted: bool,
    ) -> impl DoubleEndedIterator<Item = usize> {
        let objects = if is_wanted && self.has_destroyed_declared { objects } else { 0..0 };
        objects.filter(|object| !self.exists(*object))
    }

    /// Undoes the destruction of a declared object.
    pub(crate) fn revive(&mut self, object: usize) {
        if !self.exists(object) {
            self.advance_generation(object);
        }
    }

    /// Destroys all that has been spawned, and has the next spawnings take those places in order.
    pub(crate) fn destroy_spawned(&mut self) {
        let places = (0..self.spawned_in.len()).rev();
        let places: Vec<_> = places.filter(|place| self.was_spawned(*place)).collect();
        places.iter().for_each(|object| self.destroy_if_it_exists(*object));
        self.free = places;
    }

    /// Whether the program uses references. One that does not has no column of generations.
    pub(crate) fn has_references(&self) -> bool {
        self.memory.length(Attribute::Generation.column()) > 0
    }

    #[inline(always)]
    fn advance_generation(&mut self, object: usize) {
        if let Some(generation) =
            self.memory.table_mut::<i32>(Attribute::Generation).get_mut(object)
        {
            *generation = generation.wrapping_add(1);
        }
    }

    /// A reference to a destroyed object is the one that it had while it lived.
    pub fn refer(&self, object: usize) -> u64 {
        reference::pack(object, self.memory.int(Attribute::Generation, object))
    }

    pub(crate) fn exists(&self, object: usize) -> bool {
        object != 0
            && self
                .memory
                .table::<i32>(Attribute::Generation)
                .get(object)
                .is_none_or(|generation| generation & reference::DESTROYED_BIT == 0)
    }

    /// Returns the object that a reference leads to, or 0 if there is none.
    pub fn resolve(&self, reference: u64) -> usize {
        self.memory.resolve(reference)
    }

    /// The code goes on with object 0 after an error, so that is cleared of what an earlier one wrote to it.
    pub(crate) fn clear_no_object(&mut self) {
        for &column in &self.columns {
            if column != Attribute::Generation.column() {
                self.memory.discard(column, 0);
            }
        }
        self.schedule.block_changed(0, self.memory.table(Attribute::AnimationBlock));
    }

    /// Fills a list with the `object`s that are in play, from the first that is drawn to the last.
    pub(crate) fn list_objects_in_play(&mut self, list: TableId) {
        let mut objects = self.objects_in_order();
        objects.retain(|object| self.shapes[*object] == Shape::Object);
        self.list_objects(list, objects.into_iter(), false);
    }

    pub fn is_in_play(&self, object: usize) -> bool {
        self.order.contains(object)
    }

    /// A copy of the order in which objects are animated and drawn.
    pub fn objects_in_order(&mut self) -> Vec<usize> {
        order::objects(self.order.runs(self.memory.table(Attribute::DrawingOrder))).collect()
    }
}
