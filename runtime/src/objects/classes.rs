//! The links from objects to their classes, and the methods that follow from them.
//!
//! A call never walks a chain. Each object points to a *row* that has, for every method name, the
//! body that the walk would find. Objects whose chains have the same methods share a row, and a
//! change of class updates just the object and its heirs.

use std::ops::Range;

use gpl_abi::attribute::{Attribute, Shape};
use gpl_abi::fault::Fault;

use gpl_abi::reference;
use gpl_abi::value::Value;
use rustc_hash::FxHashMap;

use super::Heap;

/// A game can go on making new chains, so beyond so many rows those that are unused are dropped.
const MIN_ROW_LIMIT: usize = 1024;

#[derive(Default)]
pub struct Classes {
    /// There is one for each object, up to the last that has been linked.
    families: Vec<Family>,
    /// The row for a declaration's methods over another row.
    rows: FxHashMap<(u32, i32), i32>,
    row_limit: usize,
}

/// The objects that have one class form a list.
#[derive(Clone, Copy, Default)]
struct Family {
    first_heir: u32,
    next_sibling: u32,
    previous_sibling: u32,
}

impl Classes {
    #[inline(always)]
    fn make_room(&mut self, object: usize) {
        if object >= self.families.len() {
            self.families.resize(object + 1, Family::default());
        }
    }
}

impl Heap<'_> {
    /// Makes the `object`s that are not arrays, which have the first places and declarations.
    pub(crate) fn create_named_objects(&mut self, count: usize) {
        self.forget_rows();
        for object in 1..=count {
            self.create_objects(Shape::Object, object, 1, false);
            self.declare(object..object + 1, object as u32);
        }
    }

    pub(crate) fn declare(&mut self, objects: Range<usize>, declaration: u32) {
        let name = &self.manifest.classes.declarations[declaration as usize - 1].name;
        let row = self.row(declaration, 0);
        for (attribute, value) in [
            (Attribute::Name, Value::String(name.as_str().into())),
            (Attribute::Declaration, Value::Int(declaration as i32)),
            (Attribute::Methods, Value::Int(row)),
        ] {
            self.memory.fill(attribute.column(), objects.clone(), value);
        }
    }

    #[inline]
    fn class_of(&self, object: usize) -> usize {
        reference::object(self.memory.table(Attribute::Class)[object])
    }

    pub(crate) fn declaration_of(&self, object: usize) -> u32 {
        self.memory.int(Attribute::Declaration, object) as u32
    }

    pub(crate) fn name_of(&self, object: usize) -> String {
        self.memory.text(Attribute::Name, object).to_string()
    }

    /// The object, its class, and so on up.
    pub(crate) fn chain(&self, object: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(object), |link| Some(self.class_of(*link)))
            .take_while(|link| *link != 0)
    }

    /// Sets an object's class, which is 0 for none.
    pub(crate) fn link(&mut self, heir: usize, class: usize) -> Result<(), Fault> {
        self.classes.make_room(heir.max(class));
        let has_heirs = self.classes.families[heir].first_heir != 0;
        if heir == class || has_heirs && self.chain(class).any(|link| link == heir) {
            return Err(Fault::ClassCycle(self.name_of(heir), self.name_of(class)));
        }
        self.relink(heir, class);
        if self.classes.rows.len() > self.classes.row_limit {
            self.rebuild_rows();
        }
        Ok(())
    }

    /// The same for an object in a place that may still be linked as its last one was.
    #[inline(always)]
    pub(super) fn link_newborn(&mut self, heir: usize, class: usize) {
        if self.class_of(heir) != class {
            self.adopt_newborn(heir, class);
        }
    }

    /// It has no heirs and no methods of its own, so its row is that of its class.
    #[inline(never)]
    fn adopt_newborn(&mut self, heir: usize, class: usize) {
        self.classes.make_room(heir.max(class));
        self.change_family(heir, class);
        let rows = self.memory.table_mut::<i32>(Attribute::Methods);
        rows[heir] = rows[class];
    }

    #[inline]
    pub(super) fn has_class(&self, object: usize) -> bool {
        self.shapes[object] == Shape::Object && self.class_of(object) != 0
    }

    /// Unlinks an object from its class.
    pub(super) fn leave_family(&mut self, object: usize) {
        if self.has_class(object) {
            self.relink(object, 0);
        }
    }

    /// Leaves the heirs of an object that is being destroyed with no class.
    #[inline(always)]
    pub(super) fn orphan_heirs(&mut self, object: usize) {
        while let Some(heir @ 1..) =
            self.classes.families.get(object).map(|family| family.first_heir)
        {
            self.relink(heir as usize, 0);
        }
    }

    /// Destroys a spawned object, and the spawned ones that inherit from it.
    pub(crate) fn destroy_family(&mut self, founder: usize) {
        let mut family = self.descendants(founder);
        family.retain(|heir| self.was_spawned(*heir));
        family
            .into_iter()
            .rev()
            .chain([founder])
            .for_each(|object| self.destroy_if_it_exists(object));
    }

    /// The objects that have this class somewhere in their chains, with some that have been destroyed.
    pub(super) fn descendants(&self, class: usize) -> Vec<usize> {
        let mut found: Vec<_> = self.heirs(class).collect();
        let mut visited = 0;
        while let Some(&object) = found.get(visited) {
            found.extend(self.heirs(object));
            visited += 1;
        }
        found
    }

    fn heirs(&self, class: usize) -> impl Iterator<Item = usize> {
        let families = &self.classes.families;
        let first = families.get(class).map(|family| family.first_heir as usize);
        std::iter::successors(first, |heir| Some(families[*heir].next_sibling as usize))
            .take_while(|heir| *heir != 0)
    }

    #[cold]
    #[inline(never)]
    fn relink(&mut self, heir: usize, class: usize) {
        let old_class = self.class_of(heir);
        match self.classes.families[heir].first_heir {
            _ if old_class == class => {}
            0 => self.rosters.note_change(heir, self.shapes.len()),
            _ => self.rosters.forget(),
        }
        self.change_family(heir, class);
        self.refresh_rows(heir);
    }

    #[inline(always)]
    fn change_family(&mut self, heir: usize, class: usize) {
        let old_class = self.class_of(heir);
        let families = &mut self.classes.families;
        let Family { next_sibling, previous_sibling, .. } = families[heir];
        families[next_sibling as usize].previous_sibling = previous_sibling;
        match previous_sibling {
            0 => families[old_class].first_heir = next_sibling,
            previous => families[previous as usize].next_sibling = next_sibling,
        }
        // The objects with no class are in no list, and what is written to entry 0 is dropped.
        let first = if class == 0 { 0 } else { families[class].first_heir };
        families[heir].next_sibling = first;
        families[heir].previous_sibling = 0;
        families[first as usize].previous_sibling = heir as u32;
        families[class].first_heir = heir as u32;
        families[0] = Family::default();
        self.memory.table_mut(Attribute::Class)[heir] = self.refer(class);
    }

    /// Goes down through the heirs as far as their rows change.
    fn refresh_rows(&mut self, object: usize) {
        let mut next = Some(object);
        let mut pending = Vec::new();
        while let Some(object) = next {
            let inherited = self.memory.int(Attribute::Methods, self.class_of(object));
            let row = self.row(self.declaration_of(object), inherited);
            if row != std::mem::replace(&mut self.memory.table_mut(Attribute::Methods)[object], row)
            {
                pending.extend(self.heirs(object));
            }
            next = pending.pop();
        }
    }

    /// The row of an object with this declaration, whose class has the `inherited` one.
    fn row(&mut self, declaration: u32, inherited: i32) -> i32 {
        let plan = &self.manifest.classes;
        let (Some(table), 1..) = (plan.method_table, declaration) else { return inherited };
        let own = &plan.declarations[declaration as usize - 1].methods;
        let width = plan.default_methods.len();
        let base = inherited as usize;
        if own.iter().all(|(name, body)| self.memory.int(table, base + *name as usize) == *body) {
            return inherited;
        }
        *self.classes.rows.entry((declaration, inherited)).or_insert_with(|| {
            let start = self.memory.length(table);
            self.memory.lengthen(table, start + width);
            let rows = self.memory.table_mut::<i32>(table);
            rows.copy_within(base..base + width, start);
            own.iter().for_each(|(name, body)| rows[start + *name as usize] = *body);
            start as i32
        })
    }

    /// Leaves only row 0, which has the default methods.
    fn forget_rows(&mut self) {
        let plan = &self.manifest.classes;
        self.classes.rows.clear();
        self.classes.row_limit = MIN_ROW_LIMIT + 2 * plan.declarations.len();
        if let Some(table) = plan.method_table {
            self.memory.lengthen(table, plan.default_methods.len());
            self.memory.table_mut(table).copy_from_slice(&plan.default_methods);
        }
    }

    fn rebuild_rows(&mut self) {
        self.forget_rows();
        let is_object = |object: &usize| self.shapes[*object] == Shape::Object;
        let objects: Vec<_> = (1..self.shapes.len()).filter(is_object).collect();
        // No row is at -1, so the refresh goes all the way down.
        objects.iter().for_each(|object| self.memory.table_mut(Attribute::Methods)[*object] = -1);
        for object in objects {
            if self.class_of(object) == 0 {
                self.refresh_rows(object);
            }
        }
        self.classes.row_limit += 2 * self.classes.rows.len();
    }
}
