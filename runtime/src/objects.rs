//! The lives of objects: declared, spawned, referred to and destroyed.
//!
//! A destroyed object's place is reused. So a reference holds the place's *generation* too, which
//! rises with each destruction and each reuse, and an old reference never matches again. Object 0
//! counts as destroyed from the start, which makes `none` all zeros.

use std::ops::Range;

use crate::attribute::{Attribute, Shape};
use crate::fault::Fault;
use crate::limits::MAX_SPAWNED;
use crate::manifest::{Manifest, SiteId};
use crate::memory::TableId;
use crate::order;
use crate::world::World;

#[derive(Default)]
pub struct Objects {
    pub shapes: Vec<Shape>,
    /// The objects that each declaration made.
    pub groups: Vec<Range<usize>>,
    /// The attributes that have a column in this game.
    attributes: Vec<Attribute>,
    /// Those columns and the members'.
    columns: Vec<TableId>,
    /// For each place up to the last spawned one, the tick of its spawning plus 1, or else 0.
    spawned_in: Vec<u64>,
    spawned_count: usize,
    pub free: Vec<usize>,
    /// Destroyed in this tick, which still has them in its copy of the order. Free after it.
    resting: Vec<usize>,
    pub is_animating: bool,
    has_destroyed_declared: bool,
}

impl Objects {
    pub fn new(manifest: &Manifest) -> Objects {
        let is_used = |column: &TableId| manifest.tables[column.index()].length != Some(0);
        let columns: Vec<_> = manifest.columns().filter(is_used).collect();
        let attributes = columns.iter().copied().filter_map(Attribute::of_column).collect();
        Objects { attributes, columns, ..Objects::default() }
    }

    pub fn was_spawned(&self, object: usize) -> bool {
        self.spawned_in.get(object).is_some_and(|tick| *tick != 0)
    }

    /// They will never be used again.
    pub fn retire_free_places(&mut self) {
        self.spawned_count -= self.free.len();
        self.free.drain(..).for_each(|place| self.spawned_in[place] = 0);
    }

    pub fn end_animation(&mut self) {
        self.is_animating = false;
        self.free.append(&mut self.resting);
    }
}

impl World<'_> {
    pub(crate) fn make_room_for_placed_objects(&mut self) {
        self.add_places(1 + self.manifest.placed_objects as usize);
        self.advance_generation(0);
    }

    /// Returns the first.
    fn add_places(&mut self, count: usize) -> usize {
        let first = self.objects.shapes.len();
        let end = first + count;
        self.objects.shapes.resize(end, Shape::Rectangle);
        self.objects.columns.iter().for_each(|column| self.memory.lengthen(*column, end));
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
        self.objects.shapes[objects.clone()].fill(shape);
        for &attribute in &self.objects.attributes {
            // Writing zeros would only make the system commit the pages.
            if attribute.belongs_to(shape) && attribute.default_number(shape) != 0.0 {
                self.memory.fill(attribute.column(), objects.clone(), attribute.default(shape));
            }
        }
        self.objects.groups.push(objects.clone());
        objects.filter(|_| is_in_play).for_each(|object| self.bring_into_play(object));
        first
    }

    pub(crate) fn bring_into_play(&mut self, object: usize) {
        self.order.set_in_play(object, true, self.memory.table(Attribute::DrawingOrder));
        self.remeasure(object);
    }

    pub(crate) fn spawn(&mut self, shape: Shape) -> Result<usize, Fault> {
        let object = match self.objects.free.pop() {
            Some(object) => {
                self.advance_generation(object);
                object
            }
            None if self.objects.spawned_count >= MAX_SPAWNED => return Err(Fault::TooManySpawned),
            None => {
                self.objects.spawned_count += 1;
                self.add_places(1)
            }
        };
        self.objects.shapes[object] = shape;
        self.objects.spawned_in.resize(self.objects.shapes.len(), 0);
        self.objects.spawned_in[object] = self.ticks * u64::from(self.objects.is_animating) + 1;
        self.reset(object, shape);
        self.scenes.set_visitor(object, self.scenes.current != 0);
        self.bring_into_play(object);
        Ok(object)
    }

    /// A declared object keeps its place, since its name still stands for that.
    pub(crate) fn destroy(&mut self, object: usize) {
        if object == 0 {
            return;
        }
        self.leave_family(object);
        self.scenes.set_visitor(object, false);
        self.advance_generation(object);
        self.order.set_in_play(object, false, self.memory.table(Attribute::DrawingOrder));
        self.memory.table_mut(Attribute::AnimationBlock)[object] = 0;
        self.reschedule(object);
        match self.objects.spawned_in.get(object) {
            None | Some(0) => self.objects.has_destroyed_declared = true,
            Some(tick) if self.objects.is_animating && *tick != self.ticks + 1 => {
                self.objects.resting.push(object)
            }
            Some(_) => self.objects.free.push(object),
        }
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

    /// Those of some declared objects that have been destroyed, or none if that is not wanted.
    pub(crate) fn destroyed_among(
        &self,
        objects: Range<usize>,
        is_wanted: bool,
    ) -> impl DoubleEndedIterator<Item = usize> {
        let objects = if is_wanted && self.objects.has_destroyed_declared { objects } else { 0..0 };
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
        let places = (0..self.objects.spawned_in.len()).rev();
        let places: Vec<_> = places.filter(|place| self.objects.was_spawned(*place)).collect();
        places.iter().for_each(|object| self.destroy_if_it_exists(*object));
        self.objects.free = places;
    }

    /// A program that has none does without generations.
    pub(crate) fn has_references(&self) -> bool {
        self.memory.length(Attribute::Generation.column()) > 0
    }

    fn advance_generation(&mut self, object: usize) {
        if let Some(generation) =
            self.memory.table_mut::<i32>(Attribute::Generation).get_mut(object)
        {
            *generation = generation.wrapping_add(1);
        }
    }

    /// To the defaults of a shape.
    fn reset(&mut self, object: usize, shape: Shape) {
        let is_kept = |column: &&TableId| **column == Attribute::Generation.column();
        for &column in self.objects.columns.iter().filter(|column| !is_kept(column)) {
            match Attribute::of_column(column) {
                Some(attribute) if attribute.belongs_to(shape) => {
                    self.memory.set(column, object, attribute.default(shape))
                }
                _ => self.memory.clear(column, object),
            }
        }
        self.schedule.block_changed(object, self.memory.table(Attribute::AnimationBlock));
    }

    /// A reference to a destroyed object is the one that it had while it lived.
    pub fn refer(&self, object: usize) -> u64 {
        u64::from(self.memory.int(Attribute::Generation, object) as u32 & !1) << 32 | object as u64
    }

    pub(crate) fn exists(&self, object: usize) -> bool {
        object != 0
            && self
                .memory
                .table::<i32>(Attribute::Generation)
                .get(object)
                .is_none_or(|generation| generation & 1 == 0)
    }

    /// The object, or 0 if there is none.
    pub fn resolve(&self, reference: u64) -> usize {
        self.memory.resolve(reference)
    }

    /// The same, but having none is an error.
    pub fn dereference(&mut self, reference: u64, site: SiteId) -> usize {
        let object = self.resolve(reference);
        if object == 0 {
            self.report_none(site);
        }
        object
    }

    /// A declared object if it has not been destroyed, or else 0. Object 0 itself comes from a bad
    /// index, which has been reported already.
    pub fn check_alive(&mut self, object: usize, site: SiteId) -> usize {
        if object != 0 && !self.exists(object) {
            self.report_none(site);
            return 0;
        }
        object
    }

    pub(crate) fn report_none(&mut self, site: SiteId) {
        self.report(site, Fault::NoObject);
        self.clear_no_object();
    }

    /// The code goes on with object 0 after an error, so that is cleared of what an earlier one wrote to it.
    pub(crate) fn clear_no_object(&mut self) {
        for &column in &self.objects.columns {
            if column != Attribute::Generation.column() {
                self.memory.clear(column, 0);
            }
        }
        self.schedule.block_changed(0, self.memory.table(Attribute::AnimationBlock));
    }

    /// Fills a list with the `object`s that are in play, from the first that is drawn to the last.
    pub(crate) fn list_objects_in_play(&mut self, list: TableId) {
        let mut objects = self.objects_in_order();
        objects.retain(|object| self.objects.shapes[*object] == Shape::Object);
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
