//! Moves the elements of tables into a save, and out of one.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::format::{self, Number, Runs, Values};
use crate::limits::MAX_STRING_BYTES;
use crate::memory::{Element, TableId};
use crate::text::Text;
use crate::value::Type;
use crate::world::World;

/// How a save's objects relate to those of the game that it is restored into.
pub(crate) struct Translation {
    /// By number in the save, the object here, or 0.
    pub objects: Vec<u32>,
    /// By its number in the save, the number of each animation block that is still there.
    pub animations: FxHashMap<i32, i32>,
}

impl Translation {
    pub fn object(&self, number: Number) -> usize {
        self.objects.get(number as usize).map_or(0, |object| *object as usize)
    }
}

impl Values {
    pub(crate) fn count(&self) -> usize {
        match self {
            Values::Int(runs) => format::count(runs),
            Values::Double(runs) => format::count(runs),
            Values::String(runs) => format::count(runs),
            Values::Object(runs) => format::count(runs),
        }
    }

    pub(crate) fn ty(&self) -> Type {
        match self {
            Values::Int(_) => Type::Int,
            Values::Double(_) => Type::Double,
            Values::String(_) => Type::String,
            Values::Object(_) => Type::Reference,
        }
    }

    /// An update may make an int a double, or a double an int. After any other change of type the old
    /// value means nothing.
    pub(crate) fn fit(&self, ty: Type) -> bool {
        self.ty() == ty || self.ty().max(ty) == Type::Double
    }

    /// The int, if that is all that they are.
    pub(crate) fn only_int(&self) -> Option<i32> {
        match self {
            Values::Int(runs) if let [(1, value)] = runs[..] => Some(value),
            _ => None,
        }
    }

    /// None, of the same type.
    pub(crate) fn emptied(self) -> Values {
        match self {
            Values::Int(_) => Values::Int(Vec::new()),
            Values::Double(_) => Values::Double(Vec::new()),
            Values::String(_) => Values::String(Vec::new()),
            Values::Object(_) => Values::Object(Vec::new()),
        }
    }

    pub(crate) fn have_overlong_string(&self) -> bool {
        matches!(self, Values::String(runs) if runs.iter().any(|(_, text)| text.len() > MAX_STRING_BYTES))
    }
}

impl World<'_> {
    pub(crate) fn capture_table(&self, table: TableId) -> Values {
        self.capture_elements(table, 0..self.memory.length(table))
    }

    pub(crate) fn capture_elements(&self, table: TableId, range: Range<usize>) -> Values {
        let memory = &self.memory;
        match memory.ty(table) {
            Type::Int => Values::Int(format::runs(&memory.table(table)[range], |int| *int)),
            Type::Double => {
                let bits = bytemuck::cast_slice::<f64, u64>(&memory.table(table)[range]);
                Values::Double(format::runs(bits, |bits| *bits))
            }
            Type::String => {
                Values::String(format::runs(&memory.table::<Text>(table)[range], |text| {
                    text.to_string()
                }))
            }
            Type::Reference => {
                Values::Object(format::runs(&memory.table(table)[range], |reference| {
                    self.number_of(*reference)
                }))
            }
        }
    }

    /// An object's number in a save is its place in the game that is saved.
    pub(crate) fn number_of(&self, reference: u64) -> Number {
        self.resolve(reference) as Number
    }

    pub(crate) fn reference_to(&self, number: Number, translation: &Translation) -> u64 {
        match translation.object(number) {
            object if object != 0 && self.has_references() => self.refer(object),
            _ => 0,
        }
    }

    /// The values must fit the table. `place` says where each goes, if anywhere.
    pub(crate) fn fill_from(
        &mut self,
        table: TableId,
        values: &Values,
        translation: &Translation,
        place: impl Fn(usize) -> Option<usize>,
    ) {
        fn fill<T, U: Element + Clone>(
            world: &mut World,
            table: TableId,
            runs: &Runs<T>,
            place: impl Fn(usize) -> Option<usize>,
            convert: impl Fn(&World, &T) -> U,
        ) {
            let mut start = 0;
            for (count, saved) in runs {
                let (value, end) = (convert(world, saved), start + *count as usize);
                let elements = world.memory.table_mut::<U>(table);
                (start..end).filter_map(&place).for_each(|index| elements[index] = value.clone());
                start = end;
            }
        }
        match values {
            Values::Int(runs) if self.memory.ty(table) == Type::Double => {
                fill(self, table, runs, place, |_, int| f64::from(*int))
            }
            Values::Int(runs) => fill(self, table, runs, place, |_, int| *int),
            Values::Double(runs) if self.memory.ty(table) == Type::Int => {
                fill(self, table, runs, place, |_, bits| f64::from_bits(*bits).floor() as i32)
            }
            Values::Double(runs) => fill(self, table, runs, place, |_, bits| f64::from_bits(*bits)),
            Values::String(runs) => fill(self, table, runs, place, |_, text| Text::from(&**text)),
            Values::Object(runs) => fill(self, table, runs, place, |world, number| {
                world.reference_to(*number, translation)
            }),
        }
    }
}
