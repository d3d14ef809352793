//! Lets an update's constant initial values reach the saves that still have the old ones.
//!
//! A game's *constants* are a world that has been started with every statement left out that does not
//! just set something to a constant. Nothing in it comes from chance, input or storage. A save marks what
//! is still equal to the old game's constants, and a restore gives that the new game's.

use gpl_abi::attribute::Attribute;
use gpl_abi::data::Datum;
use gpl_abi::manifest::Manifest;
use gpl_abi::memory::TableId;
use rustc_hash::FxHashSet;

use super::format::{self, Column, Fate, Number, Objects, Runs, State, Values};
use super::keys::{self, Key, key_of};

/// Of the library's private variables, only those that describe a room are initial values. The parts of
/// the walk area make sense only together.
const WALK_AREA: [&str; 7] =
    ["@_xs", "@_ys", "@_next", "@_previous", "@_borderCount", "@_paintedFloors", "@_isPainted"];
const PAINTED: [&str; 3] = ["@_walkBehinds", "@_depthAreas", "@_lights"];
const DEPTH: [&str; 4] = ["@_farY", "@_nearY", "@_farScale", "@_nearScale"];

impl State {
    /// `constants` come from the same program as this state does.
    pub(crate) fn mark_untouched(&mut self, constants: &State, manifest: &Manifest) {
        let varying: FxHashSet<_> = manifest.keys.varying.iter().copied().collect();
        let changing = manifest.keys.variables.iter().filter(|own| own.can_change);
        let fates: Vec<_> = format::elements(&self.objects.fates).copied().collect();
        let is_declared =
            |number: Number| number == 0 || fates.get(number as usize) == Some(&Fate::Declared);
        for ((variable, constant), own) in
            self.variables.iter_mut().zip(&constants.variables).zip(changing)
        {
            let name = &*variable.key.name;
            let is_lasting = match &variable.values {
                Values::Object(runs) => runs.iter().all(|(_, number)| is_declared(*number)),
                Values::Data(runs) => runs.iter().all(|(_, datum)| holds_only(datum, is_declared)),
                _ => true,
            };
            variable.is_untouched &= is_lasting
                && variable.values == constant.values
                && !varying.contains(&(own.table, None))
                && (!name.starts_with("@_")
                    || [&WALK_AREA[..], &DEPTH, &PAINTED]
                        .iter()
                        .any(|names| names.contains(&name)));
        }
        for together in [&WALK_AREA[..], &DEPTH] {
            let is_part = |variable: &format::Variable| together.contains(&&*variable.key.name);
            let are_untouched =
                self.variables.iter().filter(|part| is_part(part)).all(|part| part.is_untouched);
            self.variables
                .iter_mut()
                .filter(|part| is_part(part))
                .for_each(|part| part.is_untouched = are_untouched);
        }
        let places = |objects: &Objects| {
            objects.groups.iter().map(|group| (group.first, group.count)).collect::<Vec<_>>()
        };
        if places(&self.objects) == places(&constants.objects) {
            self.objects.mark_untouched(&constants.objects, &fates, &varying, manifest);
        }
    }
}

impl Objects {
    fn mark_untouched(
        &mut self,
        constants: &Objects,
        fates: &[Fate],
        varying: &FxHashSet<(TableId, Option<u32>)>,
        manifest: &Manifest,
    ) {
        let models = self.models(fates);
        let tables: Vec<_> = keys::column_keys(manifest).collect();
        for (column, constant) in self.columns.iter_mut().zip(&constants.columns) {
            let table = tables
                .iter()
                .find(|(key, _)| *key == column.key)
                .expect("it was captured by that key")
                .1;
            if varying.contains(&(table, None)) {
                continue;
            }
            let is_constant = |model: &Number| !varying.contains(&(table, Some(*model)));
            let models = models.iter().map(|model| model.filter(is_constant));
            column.are_untouched = match (&column.values, &constant.values) {
                (Values::Int(own), Values::Int(constant)) => {
                    compare(own, constant, models, |_| true)
                }
                (Values::Double(own), Values::Double(constant)) => {
                    compare(own, constant, models, |_| true)
                }
                (Values::String(own), Values::String(constant)) => {
                    compare(own, constant, models, |_| true)
                }
                (Values::Object(own), Values::Object(constant)) => {
                    compare(own, constant, models, |number| {
                        *number == 0 || fates[*number as usize] == Fate::Declared
                    })
                }
                (Values::Data(own), Values::Data(constant)) => {
                    compare(own, constant, models, |datum| {
                        holds_only(datum, |number| {
                            number == 0 || fates[number as usize] == Fate::Declared
                        })
                    })
                }
                _ => Vec::new(),
            };
        }
        self.keep_positions_whole();
    }

    fn column(&mut self, key: &Key) -> Option<&mut Column> {
        self.columns.iter_mut().find(|column| column.key == *key)
    }

    /// For each object, the declared one whose constants it began with: itself, or its nearest class.
    fn models(&mut self, fates: &[Fate]) -> Vec<Option<Number>> {
        let classes: Vec<_> =
            match self.column(&key_of(Attribute::Class)).map(|column| &column.values) {
                Some(Values::Object(runs)) => format::elements(runs).copied().collect(),
                _ => Vec::new(),
            };
        let model = |number: Number| {
            let class_of =
                |link: &Number| classes.get(*link as usize).copied().filter(|class| *class != 0);
            std::iter::successors(Some(number), class_of)
                .find(|link| fates[*link as usize] == Fate::Declared)
        };
        (0..fates.len() as Number).map(model).collect()
    }

    /// An object that has moved along one axis stays where it is along both.
    fn keep_positions_whole(&mut self) {
        let keys: Vec<_> = Attribute::POSITION.into_iter().flatten().map(key_of).collect();
        let marks = keys.iter().filter_map(|key| Some(self.column(key)?.are_untouched.clone()));
        let both = marks.reduce(|one, other| {
            let mut both = Vec::new();
            format::elements(&one)
                .zip(format::elements(&other))
                .for_each(|(one, other)| format::push(&mut both, *one && *other));
            both
        });
        let both = both.unwrap_or_default();
        for key in &keys {
            self.column(key).into_iter().for_each(|column| column.are_untouched = both.clone());
        }
    }
}

/// Whether every object in a value passes the test.
fn holds_only(datum: &Datum, test: impl Fn(Number) -> bool) -> bool {
    !datum.any(&mut |part| matches!(part, Datum::Object(number) if !test(*number)))
}

/// For each element, whether it is equal to the constant of its model.
fn compare<T: PartialEq>(
    own: &Runs<T>,
    constants: &Runs<T>,
    models: impl Iterator<Item = Option<Number>>,
    is_lasting: impl Fn(&T) -> bool,
) -> Runs<bool> {
    let constants: Vec<_> = format::elements(constants).collect();
    let mut marks = Vec::new();
    for (value, model) in format::elements(own).zip(models) {
        let constant = model.and_then(|model| constants.get(model as usize));
        format::push(&mut marks, constant == Some(&value) && is_lasting(value));
    }
    marks
}
