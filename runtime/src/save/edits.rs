//! Brings the initial values that an edit has changed into a running game.

use crate::attribute::Attribute;
use crate::memory::TableId;
use crate::value::Value;
use crate::world::World;

impl World<'_> {
    /// The two others are this program at its start: `after` as it is, and `before` with the start of
    /// the old program laid over it. Wherever they differ, an edit has spoken.
    pub(crate) fn take_edits(&mut self, before: &World, after: &World) {
        for variable in self.manifest.keys.variables.iter().filter(|variable| variable.can_change) {
            let (table, length) = (variable.table, after.memory.length(variable.table));
            if self.memory.is_fixed(table) {
                (0..length).for_each(|index| _ = self.take_edit(table, index, before, after));
            } else if length != before.memory.length(table)
                || (0..length).any(|index| edited(table, index, before, after).is_some())
            {
                // A list has no fixed places, so it is taken whole or not at all.
                let values: Option<Vec<_>> =
                    (0..length).map(|index| after.lasting(table, index)).collect();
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
                if self.exists(object) && self.take_edit(*column, object, before, after) {
                    self.follow_edit(*column, object);
                }
            }
        }
    }

    /// Returns whether there is one.
    fn take_edit(&mut self, table: TableId, index: usize, before: &World, after: &World) -> bool {
        let Some(value) = edited(table, index, before, after) else { return false };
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

fn edited(table: TableId, index: usize, before: &World, after: &World) -> Option<Value> {
    let old = before.lasting(table, index)?;
    after.lasting(table, index).filter(|new| *new != old)
}
