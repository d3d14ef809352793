//! Moves the elements of tables into a save, and out of one.

use std::ops::Range;

use gpl_abi::data::{Datum, Fitter, Schema};
use gpl_abi::memory::TableId;
use gpl_abi::text::Text;
use gpl_abi::value::Type;
use rustc_hash::FxHashMap;

use super::Heap;
use crate::memory::Element;
use crate::save::format::{self, Number, Runs, Values};
use crate::save::keys;

/// How a save's objects relate to those of the game that it is restored into.
pub(crate) struct Renumbering {
    /// For each number in the save, the object that it is in this game, or 0 if it is gone.
    pub objects: Vec<u32>,
    /// By its number in the save, the number of each animation block that is still there.
    pub animations: FxHashMap<i32, i32>,
}

impl Renumbering {
    pub fn object(&self, number: Number) -> usize {
        self.objects.get(number as usize).map_or(0, |object| *object as usize)
    }
}

impl Heap<'_> {
    pub(crate) fn capture_variable(&self, table: TableId) -> Values {
        match self.manifest.holders.contains_key(&table) {
            true => Values::Data(vec![(1, self.read_holder(table, 0))]),
            false => self.capture_table(table),
        }
    }

    pub(crate) fn capture_column(&self, column: TableId) -> Values {
        if !self.manifest.holders.contains_key(&column) {
            return self.capture_table(column);
        }
        let mut runs = Vec::new();
        (0..self.shapes.len())
            .for_each(|object| format::push(&mut runs, self.read_holder(column, object)));
        Values::Data(runs)
    }

    /// A saved value as one of this game's, if it fits the type. `fresh` is what a new game has there.
    pub(crate) fn fit(
        &self,
        saved: &Datum,
        schema: &Schema,
        fresh: Option<&Datum>,
        renumbering: &Renumbering,
    ) -> Option<Datum> {
        let object = |number| renumbering.object(number) as u32;
        Fitter { closures: &self.manifest.closures, object: &object }.fit(saved, schema, fresh)
    }

    /// Restores a global that is one of the manifest's holders.
    pub(crate) fn restore_global(
        &mut self,
        own: &keys::Variable,
        saved: &format::Variable,
        renumbering: &Renumbering,
    ) -> Result<(), String> {
        self.check_room(saved.values.count())?;
        let schema = &self.manifest.holders[&own.table];
        let fresh = self.read_holder(own.table, 0);
        let value = saved
            .values
            .whole(schema)
            .and_then(|saved| self.fit(&saved, schema, Some(&fresh), renumbering));
        let value = match value {
            None => return Ok(()),
            Some(value) if own.dimensions.is_empty() => value,
            Some(value) => lay_over(
                value,
                fresh,
                [&saved.inner_dimensions, &self.inner_dimensions(&own.dimensions)],
            ),
        };
        self.write_holder(own.table, 0, &value);
        Ok(())
    }

    /// The same for a member. Returns whether any saved value fits.
    pub(crate) fn restore_member(
        &mut self,
        holder: TableId,
        saved: &Values,
        renumbering: &Renumbering,
    ) -> bool {
        let schema = &self.manifest.holders[&holder];
        let mut is_fitting = false;
        for (number, saved) in (0..).zip(format::elements(&saved.data())) {
            let object = renumbering.object(number);
            if object != 0
                && let Some(value) =
                    self.fit(saved, schema, Some(&self.read_holder(holder, object)), renumbering)
            {
                self.write_holder(holder, object, &value);
                is_fitting = true;
            }
        }
        is_fitting
    }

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

    pub(crate) fn reference_to(&self, number: Number, renumbering: &Renumbering) -> u64 {
        match renumbering.object(number) {
            object if object != 0 && self.has_references() => self.refer(object),
            _ => 0,
        }
    }

    /// Writes saved values into a table, whose type they must fit. `place` says where each goes, if
    /// anywhere.
    pub(crate) fn fill_from(
        &mut self,
        table: TableId,
        values: &Values,
        renumbering: &Renumbering,
        place: impl Fn(usize) -> Option<usize>,
    ) {
        fn fill<T, U: Element + Clone>(
            heap: &mut Heap,
            table: TableId,
            runs: &Runs<T>,
            place: impl Fn(usize) -> Option<usize>,
            convert: impl Fn(&Heap, &T) -> U,
        ) {
            let mut start = 0;
            for (count, saved) in runs {
                let value = convert(heap, saved);
                let end = start + *count as usize;
                let elements = heap.memory.table_mut::<U>(table);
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
            Values::Object(runs) => fill(self, table, runs, place, |heap, number| {
                heap.reference_to(*number, renumbering)
            }),
            Values::Data(_) => unreachable!("these fit no one table"),
        }
    }
}

/// An array that an update has resized keeps the saved elements that still fit. The two lists of
/// dimensions are the inner ones, then and now.
pub(crate) fn lay_over(saved: Datum, mut fresh: Datum, dimensions: [&[u32]; 2]) -> Datum {
    if let (Datum::List(saved), Datum::List(elements)) = (saved, &mut fresh) {
        for (index, element) in saved.into_iter().enumerate() {
            if let Some(index) = keys::moved(index, dimensions, elements.len()) {
                elements[index] = element;
            }
        }
    }
    fresh
}
