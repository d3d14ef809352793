//! Keeps an int that stands for a scene, a notification or a resource standing for the same one.
//!
//! Such an int follows from its name, so most edits leave it alone. It changes with the name's letter
//! case, and where two of one name are met in another order. They are large and scattered, so an int
//! that has one of these values is taken to mean it.

use gpl_abi::data::Datum;
use rustc_hash::FxHashMap;

use super::format::{Local, State, Values};
use super::keys::{self, Number};

impl State {
    /// Every value in it.
    pub(crate) fn values_mut(&mut self) -> impl Iterator<Item = &mut Values> {
        let calls = self.scripts.waiting.iter_mut().flat_map(|script| &mut script.calls);
        let locals = calls.flat_map(|call| &mut call.locals).filter_map(|local| match local {
            Local::Value(values) | Local::Array { values, .. } => Some(values),
            _ => None,
        });
        let variables = self.variables.iter_mut().map(|variable| &mut variable.values);
        variables
            .chain(self.objects.columns.iter_mut().map(|column| &mut column.values))
            .chain(locals)
    }

    pub(crate) fn renumber(&mut self, current: &[Number]) {
        let changes = changes(&self.numbers, current);
        self.numbers = current.to_vec();
        if changes.is_empty() {
            return;
        }
        let change = |value: &mut i32| *value = changes.get(value).copied().unwrap_or(*value);
        for values in self.values_mut() {
            match values {
                Values::Int(runs) => runs.iter_mut().for_each(|(_, value)| change(value)),
                Values::Data(runs) => runs.iter_mut().for_each(|(_, datum)| {
                    datum.visit_mut(&mut |part| {
                        if let Datum::Int(value) = part {
                            change(value)
                        }
                    })
                }),
                _ => {}
            }
        }
        [&mut self.scene.current, &mut self.scene.previous].into_iter().for_each(change);
        self.scripts.waiting.iter_mut().for_each(|script| change(&mut script.scene));
        self.stage.picture.iter_mut().chain(&mut self.fallback_fonts).for_each(change);
        self.stage.figures.iter_mut().flatten().for_each(|figure| change(&mut figure.sprite));
        self.markers.iter_mut().for_each(|(map, _)| change(map));
        self.sound.voices.iter_mut().for_each(|sound| change(&mut sound.handle));
        self.tiles.iter_mut().for_each(|tile| change(&mut tile.map));
    }
}

/// One that has been removed must not come to mean a namesake that has taken its value.
fn changes(saved: &[Number], current: &[Number]) -> FxHashMap<i32, i32> {
    const NOTHING: i32 = i32::MAX;
    let positions =
        keys::pair(saved.iter().map(|one| &one.key), current.iter().map(|one| &one.key));
    let change = |(old, position): (&Number, Option<usize>)| match position {
        Some(position) => (old.value, current[position].value),
        None if current.iter().any(|new| new.value == old.value) => (old.value, NOTHING),
        None => (old.value, old.value),
    };
    saved.iter().zip(positions).map(change).filter(|(old, new)| old != new).collect()
}
