//! Brings the initial values that an edit has changed into a running game.

use gpl_abi::attribute::Attribute;
use gpl_abi::data::{Datum, Schema};
use gpl_abi::memory::TableId;
use gpl_abi::value::Value;

use super::World;

/// The edited program as it starts, several times. Wherever the first two differ, an edit has spoken.
pub struct Starts<'a> {
    /// This start has the old program's start laid over it.
    pub before: World<'a>,
    pub after: World<'a>,
    /// These starts have other random numbers. One more call of `random` changes all that follow,
    /// and those are not edits.
    pub others: Vec<World<'a>>,
}

impl Starts<'_> {
    fn edited(&self, table: TableId, index: usize) -> Option<Value> {
        let old = self.before.lasting(table, index)?;
        let new = self.after.lasting(table, index).filter(|new| *new != old)?;
        let differs = |other: &World| {
            index < other.memory().length(table)
                && other.lasting(table, index).as_ref() != Some(&new)
        };
        (!self.others.iter().any(differs)).then_some(new)
    }

    /// The same for a whole value, which is `now` in the running game.
    fn edited_data(&self, holder: TableId, object: usize, mut now: Datum) -> Option<Datum> {
        let old = self.before.lasting_data(holder, object)?;
        let new = self.after.lasting_data(holder, object).filter(|new| *new != old)?;
        let others = self.others.iter().filter(|other| object < other.story.heap.shapes.len());
        let others: Vec<_> =
            others.map(|other| other.story.heap.read_holder(holder, object)).collect();
        let is_array = self.after.memory().is_fixed(holder)
            && matches!(self.after.manifest.holders[&holder], Schema::List(_));
        merge(&mut now, [&old, &new], &others.iter().collect::<Vec<_>>(), is_array);
        Some(now)
    }
}

/// Each field of a struct and each element of an array takes an edit on its own.
fn merge(now: &mut Datum, [old, new]: [&Datum; 2], others: &[&Datum], is_array: bool) {
    fn part(whole: &Datum, position: usize) -> &Datum {
        match whole {
            Datum::Record(fields) => &fields[position].1,
            Datum::List(elements) => elements.get(position).unwrap_or(whole),
            _ => whole,
        }
    }
    let parts: Vec<_> = match now {
        _ if old == new => return,
        Datum::Record(fields) => fields.iter_mut().map(|(_, value)| value).collect(),
        Datum::List(elements) if is_array => elements.iter_mut().collect(),
        _ if others.iter().all(|other| *other == new) => return now.clone_from(new),
        _ => return,
    };
    for (position, now) in parts.into_iter().enumerate() {
        let others: Vec<_> = others.iter().map(|other| part(other, position)).collect();
        merge(now, [part(old, position), part(new, position)], &others, false);
    }
}

impl World<'_> {
    pub(crate) fn take_edits(&mut self, starts: &Starts) {
        self.story
            .made_images
            .take_edits(&starts.before.story.made_images, &starts.after.story.made_images);
        for variable in self.manifest.keys.variables.iter().filter(|variable| variable.can_change) {
            let table = variable.table;
            let length = starts.after.story.heap.memory.length(table);
            if self.manifest.holders.contains_key(&table) {
                self.take_edited_data(table, 0, starts);
            } else if self.story.heap.memory.is_fixed(table) {
                for index in 0..length {
                    starts
                        .edited(table, index)
                        .into_iter()
                        .for_each(|value| self.put(table, index, value));
                }
            } else if length != starts.before.story.heap.memory.length(table)
                || (0..length).any(|index| starts.edited(table, index).is_some())
            {
                // A list has no fixed places, so it is taken whole or not at all.
                self.take_table(table, &starts.after);
            }
        }
        let columns = self.story.heap.saved_columns();
        for object in self.story.heap.groups.clone().into_iter().flatten() {
            for (_, column) in &columns {
                if self.manifest.holders.contains_key(column) {
                    self.take_edited_data(*column, object, starts);
                } else if let Some(value) =
                    starts.edited(*column, object).filter(|_| self.story.heap.exists(object))
                {
                    self.change_cell(*column, object, value);
                }
            }
        }
    }

    fn take_edited_data(&mut self, holder: TableId, object: usize, starts: &Starts) {
        if let Some(value) =
            starts.edited_data(holder, object, self.story.heap.read_holder(holder, object))
        {
            self.story.heap.write_holder(holder, object, &value);
        }
    }

    /// A whole value as it would be in any world, unless it holds a spawned object.
    pub(super) fn lasting_data(&self, holder: TableId, object: usize) -> Option<Datum> {
        let heap = &self.story.heap;
        let mut is_spawned = |part: &Datum| matches!(part, Datum::Object(object) if heap.was_spawned(*object as usize));
        Some(heap.read_holder(holder, object)).filter(|value| !value.any(&mut is_spawned))
    }

    /// Copies a variable from another start of this program, unless it holds a spawned object there.
    pub(super) fn take_table(&mut self, table: TableId, start: &World) {
        if self.manifest.holders.contains_key(&table) {
            let value = start.lasting_data(table, 0);
            return value
                .into_iter()
                .for_each(|value| self.story.heap.write_holder(table, 0, &value));
        }
        let length = start.story.heap.memory.length(table);
        if (0..length).any(|index| start.lasting(table, index).is_none()) {
            return;
        }
        if !self.story.heap.memory.is_fixed(table) {
            self.story.heap.memory.resize(table, length);
        }
        for index in 0..length.min(self.story.heap.memory.length(table)) {
            // Writing zeros would only make the system commit the pages.
            let value = start
                .lasting(table, index)
                .filter(|new| self.lasting(table, index).as_ref() != Some(new));
            value.into_iter().for_each(|value| self.put(table, index, value));
        }
    }

    /// Sets an attribute or a member to a lasting value, and does what such a write entails.
    pub(super) fn change_cell(&mut self, column: TableId, object: usize, value: Value) {
        let attribute = Attribute::of_column(column);
        match value {
            Value::Reference(class) if attribute == Some(Attribute::Class) => {
                let class = Some(class as usize).filter(|class| self.story.heap.exists(*class));
                _ = self.story.heap.link(object, class.unwrap_or(0))
            }
            value => self.put(column, object, value),
        }
        match attribute {
            Some(Attribute::DrawingOrder) => self.story.heap.order.reorder(object),
            Some(Attribute::AnimationBlock) => self.story.heap.reschedule(object),
            Some(Attribute::Sprite | Attribute::Loop | Attribute::Cel | Attribute::Scale) => {
                self.measure_object(object)
            }
            _ => self.story.heap.remeasure(object),
        }
    }

    /// An element as it would be in any world, with a reference as just its object. A spawned one is in no other.
    pub(super) fn lasting(&self, table: TableId, index: usize) -> Option<Value> {
        match self.story.heap.memory.get(table, index) {
            Value::Reference(reference) => {
                let object = self.story.heap.resolve(reference);
                (!self.story.heap.was_spawned(object)).then_some(Value::Reference(object as u64))
            }
            value => Some(value),
        }
    }

    fn put(&mut self, table: TableId, index: usize, lasting: Value) {
        let value = match lasting {
            Value::Reference(object @ 1..) if (object as usize) < self.story.heap.shapes.len() => {
                Value::Reference(self.story.heap.refer(object as usize))
            }
            Value::Reference(_) => Value::Reference(0),
            value => value,
        };
        self.story.heap.memory.set(table, index, value);
    }
}
