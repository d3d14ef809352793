//! Objects in a save: which there are, their attributes and members, their classes and their order.

use gpl_abi::attribute::{Attribute, Shape};
use gpl_abi::limits::{MAX_OBJECTS, MAX_SPAWNED};
use gpl_abi::memory::TableId;
use rustc_hash::FxHashMap;

use super::{Heap, Renumbering};
use crate::save::format::{self, Column, Fate, Group, Number, Objects, Scene, Values};
use crate::save::keys::{self, Key, column_keys};

/// These hold numbers that mean something only in one build, and follow from the rest.
const DERIVED: [Attribute; 6] = [
    Attribute::Lineup,
    Attribute::Declaration,
    Attribute::Methods,
    Attribute::Picture,
    Attribute::ResourceSite,
    Attribute::Generation,
];

impl Heap<'_> {
    pub(crate) fn saved_columns(&self) -> Vec<(Key, TableId)> {
        let is_saved = |(_, column): &(Key, TableId)| {
            self.memory.length(*column) > 0
                && DERIVED.iter().all(|derived| derived.column() != *column)
        };
        column_keys(self.manifest).filter(is_saved).collect()
    }

    pub(crate) fn capture_objects(&mut self) -> Objects {
        let runs = self.order.runs(self.memory.table(Attribute::DrawingOrder));
        let order = runs
            .iter()
            .map(|run| (run.objects().start as Number, run.objects().end as Number))
            .collect();
        let fates: Vec<_> = (0..self.shapes.len()).map(|object| self.fate_of(object)).collect();
        let groups = self.manifest.keys.groups.iter().zip(&self.groups);
        let groups = groups.map(|(own, objects)| Group {
            key: own.key.clone(),
            first: objects.start as Number,
            count: objects.len() as u32,
            inner_dimensions: self.inner_dimensions(&own.dimensions),
            fingerprint: own.fingerprint,
        });
        let column = |(key, table)| Column {
            key,
            values: self.capture_column(table),
            are_untouched: Vec::new(),
        };
        Objects {
            shapes: format::runs(&self.shapes, |shape| *shape),
            fates: format::runs(&fates, |fate| *fate),
            groups: groups.collect(),
            free: self.free.iter().map(|object| *object as Number).collect(),
            order,
            columns: self.saved_columns().into_iter().map(column).collect(),
            animations: self.manifest.keys.animations.clone(),
        }
    }

    fn fate_of(&self, object: usize) -> Fate {
        match (self.was_spawned(object), self.exists(object)) {
            (false, true) => Fate::Declared,
            (false, false) => Fate::Destroyed,
            (true, false) => Fate::Free,
            _ if self.scenes.is_visitor(object) => Fate::Visiting,
            _ => Fate::Spawned,
        }
    }

    pub(crate) fn restore_objects(
        &mut self,
        saved: &Objects,
        scene: &Scene,
    ) -> Result<Renumbering, String> {
        let count = format::count(&saved.shapes);
        let is_whole = count <= MAX_OBJECTS + MAX_SPAWNED + 1
            && format::count(&saved.fates) == count
            && saved.columns.iter().all(|column| column.values.count() == count)
            && saved
                .groups
                .iter()
                .all(|group| group.first as usize + group.count as usize <= count)
            && saved.groups.iter().map(|group| group.count as usize).sum::<usize>() <= count
            && saved.order.iter().all(|(start, end)| start < end && *end as usize <= count)
            && saved.order.iter().map(|(start, end)| (end - start) as usize).sum::<usize>()
                <= count;
        if !is_whole {
            return Err(format::damaged());
        }
        self.disband_lineups();
        self.destroy_spawned();
        self.restore_scene(scene);
        let shapes: Vec<_> = format::elements(&saved.shapes).copied().collect();
        let mut renumbering = Renumbering {
            objects: self.find_declared(&saved.groups, &shapes),
            animations: self.find_animations(&saved.animations),
        };
        self.settle_fates(saved, &shapes, &mut renumbering)?;
        let new_members = self.restore_columns(saved, &renumbering);
        self.restore_order(&saved.order, &renumbering);
        self.keep_residents_home();
        self.inherit(&new_members);
        self.resets.mark_all_unknown(self.shapes.len());
        for (line, _) in
            renumbering.objects.iter().zip(shapes).filter(|(_, shape)| *shape == Shape::Line)
        {
            if *line != 0 {
                self.place_box_of_line(*line as usize);
            }
        }
        Ok(renumbering)
    }

    /// Returns the declared object that each number in the save stands for, or 0.
    fn find_declared(&self, saved: &[Group], shapes: &[Shape]) -> Vec<u32> {
        let mut found = vec![0; shapes.len()];
        let own = &self.manifest.keys.groups;
        let positions = keys::pair_or_rename(
            saved.iter().map(|group| (&group.key, group.fingerprint)),
            own.iter().map(|group| (&group.key, group.fingerprint)),
        );
        for (group, position) in saved.iter().zip(positions) {
            let Some(position) = position else { continue };
            let objects = &self.groups[position];
            let inner = self.inner_dimensions(&own[position].dimensions);
            for (index, number) in (group.first as usize..).take(group.count as usize).enumerate() {
                let moved = keys::moved(index, [&group.inner_dimensions, &inner], objects.len());
                let object = moved.map(|index| objects.start + index);
                let object =
                    object.filter(|object| number != 0 && self.shapes[*object] == shapes[number]);
                found[number] = object.unwrap_or(0) as u32;
            }
        }
        found
    }

    fn find_animations(&self, saved: &[keys::Number]) -> FxHashMap<i32, i32> {
        let own = &self.manifest.keys.animations;
        let positions = keys::pair_or_rename(
            saved.iter().map(|block| (&block.key, block.fingerprint)),
            own.iter().map(|block| (&block.key, block.fingerprint)),
        );
        let known = saved
            .iter()
            .zip(positions)
            .filter_map(|(block, position)| Some((block.value, own[position?].value)));
        known.chain([(0, 0)]).collect()
    }

    /// Spawns and destroys, until the objects that exist are those of the save.
    fn settle_fates(
        &mut self,
        saved: &Objects,
        shapes: &[Shape],
        renumbering: &mut Renumbering,
    ) -> Result<(), String> {
        let mut unused = FxHashMap::default();
        for (number, fate) in format::elements(&saved.fates).enumerate().skip(1) {
            match (fate, renumbering.objects[number] as usize) {
                (Fate::Declared | Fate::Destroyed, 0) => {}
                (Fate::Declared, object) => self.revive(object),
                (Fate::Destroyed, object) => self.destroy_if_it_exists(object),
                _ if !self.manifest.keys.spawned.contains(&shapes[number]) => {}
                _ => {
                    let object = self.spawn(shapes[number]).ok_or_else(format::damaged)?;
                    self.scenes.set_visitor(object, *fate == Fate::Visiting);
                    match fate {
                        Fate::Free => _ = unused.insert(number as Number, object),
                        _ => renumbering.objects[number] = object as u32,
                    }
                }
            }
        }
        self.retire_free_places();
        saved
            .free
            .iter()
            .filter_map(|number| unused.remove(number))
            .for_each(|object| self.destroy(object));
        if unused.is_empty() { Ok(()) } else { Err(format::damaged()) }
    }

    /// Restores every saved column, and returns the members that the save does not have.
    fn restore_columns(&mut self, saved: &Objects, renumbering: &Renumbering) -> Vec<TableId> {
        let own = self.saved_columns();
        let positions = keys::pair(
            saved.columns.iter().map(|column| &column.key),
            own.iter().map(|(key, _)| key),
        );
        let mut missing: Vec<_> = own.iter().map(|(_, column)| Some(*column)).collect();
        for (Column { values, .. }, position) in saved.columns.iter().zip(positions) {
            if let Some(position) =
                position.filter(|position| self.manifest.holders.contains_key(&own[*position].1))
            {
                missing[position]
                    .take_if(|holder| self.restore_member(*holder, values, renumbering));
                continue;
            }
            let fitting = position.filter(|position| values.fit(self.memory.ty(own[*position].1)));
            let Some(column) = fitting.and_then(|position| missing[position].take()) else {
                continue;
            };
            match (Attribute::of_column(column), values) {
                (Some(Attribute::Class), Values::Object(classes)) => {
                    self.restore_classes(classes, renumbering)
                }
                (Some(Attribute::AnimationBlock), Values::Int(blocks)) => {
                    self.restore_animations(blocks, renumbering)
                }
                // Generated code is entered by this number, so it is never taken on trust.
                (Some(Attribute::AnimationBlock), _) => {}
                _ => self.fill_from(column, values, renumbering, |number| {
                    Some(renumbering.objects[number] as usize).filter(|object| *object != 0)
                }),
            }
        }
        missing
            .into_iter()
            .flatten()
            .filter(|column| Attribute::of_column(*column).is_none())
            .collect()
    }

    /// The living objects here, each with its element of a column.
    fn living<T: Copy>(
        &self,
        column: &format::Runs<T>,
        renumbering: &Renumbering,
    ) -> Vec<(usize, T)> {
        let objects = renumbering.objects.iter().map(|object| *object as usize);
        let pairs = objects.zip(format::elements(column).copied());
        pairs.filter(|(object, _)| *object != 0 && self.exists(*object)).collect()
    }

    /// A declared object whose class is gone keeps the one that it has in a new game. A spawned one has
    /// no such thing, and goes with its class.
    fn restore_classes(&mut self, classes: &format::Runs<Number>, renumbering: &Renumbering) {
        let mut links = self.living(classes, renumbering);
        let is_orphan = |(heir, class): &mut (usize, Number)| {
            *class != 0 && renumbering.object(*class) == 0 && self.was_spawned(*heir)
        };
        let orphans: Vec<_> = links.extract_if(.., is_orphan).collect();
        let is_object = |object: usize| self.shapes[object] == Shape::Object && self.exists(object);
        links.retain(|(heir, class)| {
            is_object(*heir) && (*class == 0 || is_object(renumbering.object(*class)))
        });
        // Otherwise the links of the new game and those of the save could make a cycle on the way.
        links.iter().for_each(|(heir, _)| _ = self.link(*heir, 0));
        links.iter().for_each(|(heir, class)| _ = self.link(*heir, renumbering.object(*class)));
        orphans.into_iter().for_each(|(orphan, _)| self.destroy_family(orphan));
    }

    /// An object whose block is gone keeps the one that it has in a new game.
    fn restore_animations(&mut self, blocks: &format::Runs<i32>, renumbering: &Renumbering) {
        for (object, saved) in self.living(blocks, renumbering) {
            if let Some(block) = renumbering.animations.get(&saved) {
                self.memory.table_mut(Attribute::AnimationBlock)[object] = *block;
                self.schedule.block_changed(object, self.memory.table(Attribute::AnimationBlock));
            }
        }
    }

    /// An object that an update has added follows the one that it follows in a new game.
    fn restore_order(&mut self, saved: &[(Number, Number)], renumbering: &Renumbering) {
        let mut is_saved = vec![false; self.shapes.len()];
        renumbering.objects.iter().for_each(|object| is_saved[*object as usize] = true);
        let mut followers = FxHashMap::<usize, Vec<usize>>::default();
        let mut leader = 0;
        for object in self.objects_in_order() {
            match is_saved[object] {
                true if self.was_spawned(object) => {}
                true => leader = object,
                false => followers.entry(leader).or_default().push(object),
            }
            self.set_in_play(object, false);
        }
        let mut order = followers.remove(&0).unwrap_or_default();
        for object in saved.iter().flat_map(|(start, end)| (*start..*end).rev()) {
            let object = renumbering.object(object);
            order.extend(Some(object).filter(|object| *object != 0 && self.exists(*object)));
            order.extend(followers.remove(&object).into_iter().flatten());
        }
        let mut leaderless: Vec<_> = followers.into_values().flatten().collect();
        leaderless.sort_unstable();
        // Among equals, the last to arrive comes first.
        leaderless
            .into_iter()
            .chain(order.into_iter().rev())
            .for_each(|object| self.bring_into_play(object));
    }

    /// A save may be from before the game used `position`, and an update may have changed just `x` or `y`.
    pub(crate) fn align_positions(&mut self) {
        for [whole, exact] in Attribute::POSITION {
            for object in
                0..self.memory.length(exact.column()).min(self.memory.length(whole.column()))
            {
                let whole = self.memory.int(whole, object);
                if self.memory.double(exact, object).floor() as i32 != whole {
                    self.memory.table_mut::<f64>(exact)[object] = whole.into();
                }
            }
        }
    }

    /// A declared object itself, or the nearest declared class of a spawned one.
    pub(crate) fn model_of(&self, object: usize) -> Option<usize> {
        match self.shapes[object] {
            Shape::Object => self.chain(object).find(|link| !self.was_spawned(*link)),
            _ => Some(object).filter(|object| !self.was_spawned(*object)),
        }
    }

    /// No block has given a spawned object the members that an update adds, so it takes its class's.
    fn inherit(&mut self, members: &[TableId]) {
        for object in (1..self.shapes.len()).filter(|_| !members.is_empty()) {
            if self.was_spawned(object) && self.shapes[object] == Shape::Object {
                let Some(model) = self.model_of(object) else { continue };
                for member in members {
                    match self.manifest.holders.contains_key(member) {
                        true => {
                            self.write_holder(*member, object, &self.read_holder(*member, model))
                        }
                        false => self.memory.set(*member, object, self.memory.get(*member, model)),
                    }
                }
            }
        }
    }
}
