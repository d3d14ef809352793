//! Gathers the leaves of a value into a [`Datum`], and scatters one into leaves. [`gpl_abi::data`] has the layout.

use gpl_abi::data::{Datum, Leaf, Name, Schema};
use gpl_abi::memory::TableId;
use gpl_abi::value::{Type, Value};

use super::Heap;

/// Where one leaf of a value is.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    Element(TableId, usize),
    /// A global's list, which is a table itself.
    Table(TableId),
}

fn elements_of(tables: &[TableId], index: usize) -> Vec<Part> {
    tables.iter().map(|table| Part::Element(*table, index)).collect()
}

impl Heap<'_> {
    /// The leaves of a global, or those of one object's member.
    fn parts_of(&self, holder: TableId, object: usize) -> Vec<Part> {
        let leaves = self.manifest.holders[&holder].leaves();
        let is_member = self.memory.is_column(holder);
        let part = |(table, leaf): (TableId, Leaf)| match leaf.is_list() && !is_member {
            true => Part::Table(table),
            false => Part::Element(table, object),
        };
        holder.and_next(leaves.len()).zip(leaves).map(part).collect()
    }

    pub(crate) fn read_holder(&self, holder: TableId, object: usize) -> Datum {
        self.read(&self.manifest.holders[&holder], &self.parts_of(holder, object))
    }

    /// The value has to fit.
    pub(crate) fn write_holder(&mut self, holder: TableId, object: usize, datum: &Datum) {
        self.write(&self.manifest.holders[&holder], &self.parts_of(holder, object), datum)
    }

    /// A holder's value, as source would write it.
    pub(crate) fn describe(&self, holder: TableId, object: usize) -> String {
        let name = |object: u32| match self.shapes[object as usize] {
            gpl_abi::attribute::Shape::Object if !self.name_of(object as usize).is_empty() => {
                self.name_of(object as usize)
            }
            shape => shape.to_string(),
        };
        self.manifest.holders[&holder].text_of(&self.read_holder(holder, object), &name)
    }

    pub(crate) fn read(&self, schema: &Schema, parts: &[Part]) -> Datum {
        match schema {
            Schema::Scalar(_) => match self.scalar_in(parts[0]) {
                Value::Reference(reference) => Datum::Object(self.number_of(reference)),
                value => value.into(),
            },
            Schema::Enum(_, values) => Datum::Name(
                values.get(self.scalar_in(parts[0]).int() as usize).unwrap_or(&values[0]).clone(),
            ),
            Schema::Struct(_, fields) => {
                let mut rest = parts;
                let mut next = |schema: &Schema| {
                    self.read(
                        schema,
                        rest.split_off(..schema.width()).expect("each field has its leaves"),
                    )
                };
                Datum::Record(
                    fields.iter().map(|field| (field.name.clone(), next(&field.schema))).collect(),
                )
            }
            Schema::List(element) => Datum::List(self.read_list(element, parts)),
            Schema::Dictionary(entry) => self.read_dictionary(entry, parts),
            Schema::Function(_) => self.read_function(parts),
        }
    }

    fn scalar_in(&self, part: Part) -> Value {
        let Part::Element(table, index) = part else { unreachable!("only a list is a table") };
        self.memory.get(table, index)
    }

    fn list_in(&self, part: Part) -> TableId {
        match part {
            Part::Element(table, index) => self.memory.owned(table, index),
            Part::Table(table) => table,
        }
    }

    fn read_list(&self, element: &Schema, parts: &[Part]) -> Vec<Datum> {
        let tables: Vec<_> = parts.iter().map(|part| self.list_in(*part)).collect();
        (0..self.memory.length(tables[0]))
            .map(|index| self.read(element, &elements_of(&tables, index)))
            .collect()
    }

    /// The marks begin with the count of removed entries, and then say of each entry whether it is one.
    fn read_dictionary(&self, [key, value]: &[Schema; 2], parts: &[Part]) -> Datum {
        let (keys, rest) = parts.split_at(key.width());
        let (values, rest) = rest.split_at(value.width());
        let marks = self.list_in(rest[0]);
        let is_there = |position| {
            position + 1 >= self.memory.length(marks) || self.memory.int(marks, position + 1) == 0
        };
        let entries =
            self.read_list(key, keys).into_iter().zip(self.read_list(value, values)).enumerate();
        Datum::Dictionary(
            entries.filter(|(position, _)| is_there(*position)).map(|(_, entry)| entry).collect(),
        )
    }

    fn read_function(&self, parts: &[Part]) -> Datum {
        let position = (self.scalar_in(parts[0]).int() as usize).wrapping_sub(1);
        let Some(closure) = self.manifest.closures.get(position) else { return Datum::NoFunction };
        let copies = self.list_in(parts[1]);
        let part = |(index, leaf): (usize, Leaf)| match leaf.is_list() {
            true => Part::Element(copies, index),
            false => Part::Element(self.memory.owned(copies, index), 0),
        };
        let parts: Vec<_> = closure.captures.leaves().into_iter().enumerate().map(part).collect();
        Datum::Function(
            closure.name.clone(),
            closure.fingerprint,
            Box::new(self.read(&closure.captures, &parts)),
        )
    }

    /// The value has to fit, and its objects to be this heap's.
    pub(crate) fn write(&mut self, schema: &Schema, parts: &[Part], datum: &Datum) {
        match (schema, datum) {
            (Schema::Struct(_, fields), Datum::Record(values)) => {
                let mut rest = parts;
                for (field, (_, value)) in fields.iter().zip(values) {
                    let own =
                        rest.split_off(..field.schema.width()).expect("each field has its leaves");
                    self.write(&field.schema, own, value);
                }
            }
            (Schema::List(element), Datum::List(elements)) => {
                self.write_list(element, parts, elements.iter())
            }
            (Schema::Dictionary(entry), Datum::Dictionary(entries)) => {
                self.write_dictionary(entry, parts, entries)
            }
            (Schema::Function(signature), _) => self.write_function(signature, parts, datum),
            (_, Datum::Object(object)) => {
                let exists =
                    *object != 0 && self.has_references() && (*object as usize) < self.shapes.len();
                self.set_scalar(
                    parts[0],
                    Value::Reference(if exists { self.refer(*object as usize) } else { 0 }),
                )
            }
            _ => {
                self.set_scalar(parts[0], schema.scalars(datum).remove(0).expect("it is a scalar"))
            }
        }
    }

    fn set_scalar(&mut self, part: Part, value: Value) {
        let Part::Element(table, index) = part else { unreachable!("only a list is a table") };
        self.memory.set(table, index, value);
    }

    /// Gives a list a length, unless it is an array. `element` is the leaf of each of its elements.
    fn resize_list(&mut self, part: Part, element: Leaf, length: usize) -> TableId {
        let list = match part {
            Part::Element(table, index) if length > 0 => {
                self.memory.own_list(table, index, element.storage(), element.is_list())
            }
            _ => self.list_in(part),
        };
        if !self.memory.is_fixed(list) {
            self.memory.resize(list, length);
        }
        list
    }

    fn write_list<'d>(
        &mut self,
        element: &Schema,
        parts: &[Part],
        elements: impl ExactSizeIterator<Item = &'d Datum>,
    ) {
        let resize = |(part, leaf): (&Part, Leaf)| self.resize_list(*part, leaf, elements.len());
        let tables: Vec<_> = parts.iter().zip(element.leaves()).map(resize).collect();
        for (index, datum) in (0..self.memory.length(tables[0])).zip(elements) {
            self.write(element, &elements_of(&tables, index), datum);
        }
    }

    /// An index of just one slot tells `dictionaries.gpl` to build it anew.
    fn write_dictionary(
        &mut self,
        [key, value]: &[Schema; 2],
        parts: &[Part],
        entries: &[(Datum, Datum)],
    ) {
        let (keys, rest) = parts.split_at(key.width());
        let (values, rest) = rest.split_at(value.width());
        self.write_list(key, keys, entries.iter().map(|(key, _)| key));
        self.write_list(value, values, entries.iter().map(|(_, value)| value));
        self.resize_list(rest[0], Leaf::scalar(Type::Int), 0);
        self.resize_list(rest[1], Leaf::scalar(Type::Int), entries.len().min(1));
    }

    fn write_function(&mut self, signature: &Name, parts: &[Part], datum: &Datum) {
        let list = Leaf::scalar(Type::Int).listed();
        self.resize_list(parts[1], list, 0);
        let Datum::Function(name, _, captures) = datum else {
            return self.set_scalar(parts[0], Value::Int(0));
        };
        let mut closures = (1..).zip(&self.manifest.closures);
        let found =
            closures.find(|(_, closure)| closure.name == *name && closure.signature == *signature);
        let (number, closure) = found.expect("the value fits");
        self.set_scalar(parts[0], Value::Int(number));
        let leaves = closure.captures.leaves();
        let copies = self.resize_list(parts[1], list, leaves.len());
        let part = |(index, leaf): (usize, Leaf)| match leaf.is_list() {
            true => Part::Element(copies, index),
            false => Part::Element(self.resize_list(Part::Element(copies, index), leaf, 1), 0),
        };
        let parts: Vec<_> = leaves.into_iter().enumerate().map(part).collect();
        self.write(&closure.captures, &parts, captures);
    }
}
