//! Structs, enums, nested lists, dictionaries and functions, as the runtime sees them.
//!
//! Generated code never builds such a value in one piece. Its type is flattened into [`Leaf`]s, and each
//! leaf is a register, a global or a column of its own:
//!
//! | Type | Leaves |
//! |---|---|
//! | A number, a string, a reference or an enum | One |
//! | A struct | Those of its fields, in order |
//! | A list | One list for each leaf of its element, so a list of structs is a struct of lists |
//! | A dictionary | A list of keys, a list of values, and two lists of ints that `dictionaries.gpl` keeps |
//! | A function | Its number, and a list that has a list for each leaf of what it has copied |
//!
//! A leaf that is a list is the number of a table. The lists that make up one list of structs always have
//! the same length, and generated code relies on that.
//!
//! Whatever needs a value as a whole goes through a [`Datum`], which a [`Schema`] leads to and from:
//! printing, saving, storing, and the data files.

mod fit;
mod text;

use std::cell::Cell;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize};

use crate::value::{Type, Value};
pub use fit::Fitter;

/// A field's name or an enum's value, which very many values may share.
pub type Name = Arc<str>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Schema {
    Scalar(Type),
    Enum(Name, Arc<[Name]>),
    Struct(Name, Arc<[Field]>),
    List(Arc<Schema>),
    /// The key and the value.
    Dictionary(Arc<[Schema; 2]>),
    /// It holds the type as source would write it.
    Function(Name),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub name: Name,
    pub schema: Schema,
    pub default: Datum,
}

/// A function that the program uses as a value.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Closure {
    /// An unnamed one has that of the block around it, a `#`, and its position among those there.
    pub name: Name,
    /// A hash of the words of an unnamed one, by which it is known when its position has changed.
    pub fingerprint: u32,
    /// The type as source would write it.
    pub signature: Name,
    /// A struct of the locals that it has copied.
    pub captures: Schema,
}

/// One register's or one column's worth of a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Leaf {
    pub ty: Type,
    /// How many lists are around it.
    pub depth: u8,
}

impl Leaf {
    pub const fn scalar(ty: Type) -> Leaf {
        Leaf { ty, depth: 0 }
    }

    pub fn is_list(self) -> bool {
        self.depth > 0
    }

    /// What a place that holds it has as its type.
    pub fn storage(self) -> Type {
        if self.is_list() { Type::Int } else { self.ty }
    }

    /// The leaf of each element, if this is a list.
    pub fn element(self) -> Leaf {
        Leaf { depth: self.depth - 1, ..self }
    }

    pub fn listed(self) -> Leaf {
        Leaf { depth: self.depth + 1, ..self }
    }
}

/// A whole value. Saves hold these, so no variant may move or change.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Datum {
    Int(i32),
    /// The bits of a double.
    Double(u64),
    Text(String),
    /// An object's number, or 0 for none.
    Object(u32),
    /// One of an enum's values.
    Name(Name),
    List(#[serde(deserialize_with = "nested")] Vec<Datum>),
    Record(#[serde(deserialize_with = "nested")] Vec<(Name, Datum)>),
    Dictionary(#[serde(deserialize_with = "nested")] Vec<(Datum, Datum)>),
    /// The name and the fingerprint of a [`Closure`], and a record of what it has copied.
    Function(Name, u32, #[serde(deserialize_with = "nested")] Box<Datum>),
    NoFunction,
}

/// A forged save must not be able to overflow the stack. No game makes a value as deep as this.
fn nested<'de, D: Deserializer<'de>, T: Deserialize<'de>>(reader: D) -> Result<T, D::Error> {
    const MAX_DEPTH: usize = 1100;
    thread_local!(static DEPTH: Cell<usize> = const { Cell::new(0) });
    let depth = DEPTH.get();
    if depth == MAX_DEPTH {
        return Err(serde::de::Error::custom("a value nests too deeply"));
    }
    DEPTH.set(depth + 1);
    let inner = T::deserialize(reader);
    DEPTH.set(depth);
    inner
}

impl Schema {
    pub fn leaves(&self) -> Vec<Leaf> {
        let listed = |schema: &Schema| schema.leaves().into_iter().map(Leaf::listed);
        let int = Leaf::scalar(Type::Int);
        match self {
            Schema::Scalar(ty) => vec![Leaf::scalar(*ty)],
            Schema::Enum(..) => vec![int],
            Schema::Struct(_, fields) => {
                fields.iter().flat_map(|field| field.schema.leaves()).collect()
            }
            Schema::List(element) => listed(element).collect(),
            Schema::Dictionary(entry) => {
                entry.iter().flat_map(listed).chain([int.listed(); 2]).collect()
            }
            Schema::Function(_) => vec![int, int.listed().listed()],
        }
    }

    /// How many leaves it has.
    pub fn width(&self) -> usize {
        match self {
            Schema::Scalar(_) | Schema::Enum(..) => 1,
            Schema::Struct(_, fields) => fields.iter().map(|field| field.schema.width()).sum(),
            Schema::List(element) => element.width(),
            Schema::Dictionary(entry) => entry[0].width() + entry[1].width() + 2,
            Schema::Function(_) => 2,
        }
    }

    /// What a variable of this type starts as.
    pub fn default_value(&self) -> Datum {
        match self {
            Schema::Scalar(ty) => ty.zero().into(),
            Schema::Enum(_, values) => Datum::Name(values[0].clone()),
            Schema::Struct(_, fields) => Datum::Record(
                fields.iter().map(|field| (field.name.clone(), field.default.clone())).collect(),
            ),
            Schema::List(_) => Datum::List(Vec::new()),
            Schema::Dictionary(_) => Datum::Dictionary(Vec::new()),
            Schema::Function(_) => Datum::NoFunction,
        }
    }

    /// The scalar in each leaf of a value that fits this, or `None` for a list with something in it.
    /// An empty list is table 0.
    pub fn scalars(&self, datum: &Datum) -> Vec<Option<Value>> {
        match (self, datum) {
            (Schema::Struct(_, fields), Datum::Record(values)) => fields
                .iter()
                .zip(values)
                .flat_map(|(field, (_, value))| field.schema.scalars(value))
                .collect(),
            (Schema::Enum(_, values), Datum::Name(name)) => {
                vec![
                    values
                        .iter()
                        .position(|value| value == name)
                        .map(|position| Value::Int(position as i32)),
                ]
            }
            (Schema::Scalar(_), _) => vec![datum.scalar()],
            _ => vec![(*datum == self.default_value()).then_some(Value::Int(0)); self.width()],
        }
    }

    /// Whether memory that is all zeros holds its default value.
    pub fn starts_as_zero(&self) -> bool {
        let is_zero =
            |value: &Option<Value>| value.as_ref().is_some_and(|value| *value == value.ty().zero());
        self.scalars(&self.default_value()).iter().all(is_zero)
    }

    /// Whether this type, or any within it, passes the test.
    pub fn any(&self, test: &impl Fn(&Schema) -> bool) -> bool {
        test(self)
            || match self {
                Schema::Struct(_, fields) => fields.iter().any(|field| field.schema.any(test)),
                Schema::List(element) => element.any(test),
                Schema::Dictionary(entry) => entry.iter().any(|side| side.any(test)),
                _ => false,
            }
    }
}

/// A reference has to be `none`, or to hold just the number of its object.
impl From<Value> for Datum {
    fn from(value: Value) -> Datum {
        match value {
            Value::Int(int) => Datum::Int(int),
            Value::Double(double) => Datum::Double(double.to_bits()),
            Value::String(text) => Datum::Text(text.to_string()),
            Value::Reference(object) => Datum::Object(object as u32),
        }
    }
}

impl Datum {
    /// The other way round from `Datum::from`.
    pub fn scalar(&self) -> Option<Value> {
        Some(match self {
            Datum::Int(int) => Value::Int(*int),
            Datum::Double(bits) => Value::Double(f64::from_bits(*bits)),
            Datum::Text(text) => Value::String(text.as_str().into()),
            Datum::Object(object) => Value::Reference((*object).into()),
            _ => return None,
        })
    }

    /// Whether this value, or any within it, passes the test.
    pub fn any(&self, test: &mut impl FnMut(&Datum) -> bool) -> bool {
        test(self)
            || match self {
                Datum::List(elements) => elements.iter().any(|element| element.any(test)),
                Datum::Record(fields) => fields.iter().any(|(_, value)| value.any(test)),
                Datum::Dictionary(entries) => {
                    entries.iter().any(|(key, value)| key.any(test) || value.any(test))
                }
                Datum::Function(.., captures) => captures.any(test),
                _ => false,
            }
    }

    /// Visits this value, and then all that are within it.
    pub fn visit_mut(&mut self, visitor: &mut impl FnMut(&mut Datum)) {
        visitor(self);
        match self {
            Datum::List(elements) => {
                elements.iter_mut().for_each(|element| element.visit_mut(visitor))
            }
            Datum::Record(fields) => {
                fields.iter_mut().for_each(|(_, value)| value.visit_mut(visitor))
            }
            Datum::Dictionary(entries) => entries
                .iter_mut()
                .flat_map(|(key, value)| [key, value])
                .for_each(|side| side.visit_mut(visitor)),
            Datum::Function(.., captures) => captures.visit_mut(visitor),
            _ => {}
        }
    }

    /// A script's `==`, to which the order of a dictionary's entries does not matter.
    pub fn equals(&self, other: &Datum) -> bool {
        match (self, other) {
            (Datum::Double(one), Datum::Double(other)) => {
                f64::from_bits(*one) == f64::from_bits(*other)
            }
            (Datum::List(one), Datum::List(other)) => {
                one.len() == other.len()
                    && one.iter().zip(other).all(|(one, other)| one.equals(other))
            }
            (Datum::Record(one), Datum::Record(other)) => {
                one.iter().zip(other).all(|((_, one), (_, other))| one.equals(other))
            }
            (Datum::Dictionary(one), Datum::Dictionary(other)) => {
                let values: std::collections::HashMap<_, _> =
                    other.iter().map(|(key, value)| (key, value)).collect();
                let is_there = |(key, value): &(Datum, Datum)| {
                    values.get(key).is_some_and(|other| value.equals(other))
                };
                one.len() == other.len() && one.iter().all(is_there)
            }
            _ => self == other,
        }
    }
}
