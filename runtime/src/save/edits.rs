//! Brings the initial values that an edit has changed into a running game.

use crate::attribute::Attribute;
use crate::memory::TableId;
use crate::value::Value;
use crate::world::World;

/// The edited program as it starts, three times. Wherever the first two differ, an edit has spoken.
pub struct Starts<'a> {
    /// With the start of the old program laid over it.
    pub before: World<'a>,
    pub after: World<'a>,
    /// With another seed. One more call of `random` changes all that follow, and those are not edits.
    pub reseeded: World<'a>,
}

impl Starts<'_> {
    fn edited(&self, table: TableId, index: usize) -> Option<Value> {
        let at = |world: &World| world.lasting(table, index);
        let is_chance = |new: &Value| {
            index < self.reseeded.memory.length(table) && at(&self.reseeded).as_ref() != Some(new)
        };
        let old = at(&self.before)?;
        at(&self.after).filter(|new| *new != old && !is_chance(new))
    }
}

impl World<'_> {
    pub(crate) fn take_edits(&mut self, starts: &Starts) {
        for variable in self.manifest.keys.variables.iter().filter(|variable| variable.can_change) {
            let (table, length) = (variable.table, starts.after.memory.length(variable.table));
            if self.memory.is_fixed(table) {
                (0..length).for_each(|index| _ = self.take_edit(table, index, starts));
            } else if length != starts.before.memory.length(table)
                || (0..length).any(|index| starts.edited(table, index).is_some())
            {
                // A list has no fixed places, so it is taken whole or not at all.
                let values: Option<Vec<_>> =
                    (0..length).map(|index| starts.after.lasting(table, index)).collect();
                let Some(values) = values else { continue };
                self.memory.resize(table, length);
                values
                    .into_iter()
                    .enumerate()
                    .for_each(|(index, value)| self.put(table, index, value));
            }
        }
        let (columns, mut declared) = (self.saved_columns(), self.objects.groups.clone());
        for object in declared.iter_mut().flatten() {
            for (_, column) in &columns {
                if self.exists(object) && self.take_edit(*column, object, starts) {
                    self.follow_edit(*column, object);
                }
            }
        }
    }

    /// Returns whether there is one.
    fn take_edit(&mut self, table: TableId, index: usize, starts: &Starts) -> bool {
        let Some(value) = starts.edited(table, index) else { return false };
        match value {
            Value::Reference(class) if table == Attribute::Class.column() => {
                let class = Some(class as usize).filter(|class| self.exists(*class));
                _ = self.link(index, class.unwrap_or(0))
            }
            value => self.put(table, index, value),
        }
        true
    }

    fn follow_edit(&mut self, column: TableId, object: usize) {
        match Attribute::of_column(column) {
            Some(Attribute::DrawingOrder) => self.order.reorder(object, self.memory.table(column)),
            Some(Attribute::AnimationBlock) => self.reschedule(object),
            Some(Attribute::Sprite | Attribute::Loop | Attribute::Cel | Attribute::Scale) => {
                self.measure_object(object)
            }
            _ => self.remeasure(object),
        }
    }

    /// An element as it would be in any world, with a reference as just its object. A spawned one is in no other.
    fn lasting(&self, table: TableId, index: usize) -> Option<Value> {
        match self.memory.get(table, index) {
            Value::Reference(reference) => {
                let object = self.resolve(reference);
                (!self.objects.was_spawned(object)).then_some(Value::Reference(object as u64))
            }
            value => Some(value),
        }
    }

    fn put(&mut self, table: TableId, index: usize, lasting: Value) {
        let value = match lasting {
            Value::Reference(object @ 1..) => Value::Reference(self.refer(object as usize)),
            value => value,
        };
        self.memory.set(table, index, value);
    }
}
