//! Fits a value that another version of a program has made to the type that it has now. Fields and the
//! values of enums go by name, in any letter case.

use super::{Closure, Datum, Field, Name, Schema};
use crate::limits::{MAX_ARRAY_LENGTH, MAX_STRING_BYTES};
use crate::value::Type;

pub struct Fitter<'a> {
    pub closures: &'a [Closure],
    /// The object that a number in the old value stands for, or 0.
    pub object: &'a dyn Fn(u32) -> u32,
}

impl Fitter<'_> {
    /// Returns `None` if the value means nothing as that type. A field that it lacks is taken from
    /// `fresh`, which is what a new game has in its place, or else gets its default.
    pub fn fit(&self, old: &Datum, schema: &Schema, fresh: Option<&Datum>) -> Option<Datum> {
        Some(match (schema, old) {
            (Schema::Scalar(ty), _) => self.scalar(old, *ty)?,
            (Schema::Enum(_, values), Datum::Name(name)) => {
                Datum::Name(named(values, name, |value| value)?.clone())
            }
            // A game that numbered its modes by hand keeps them when it takes up an enum.
            (Schema::Enum(_, values), Datum::Int(position)) => {
                Datum::Name(values.get(*position as usize)?.clone())
            }
            (Schema::Struct(_, fields), Datum::Record(values)) => {
                self.record(values, fields, fresh)
            }
            (Schema::List(element), Datum::List(elements))
                if elements.len() <= MAX_ARRAY_LENGTH as usize =>
            {
                Datum::List(self.elements(elements, element)?)
            }
            (Schema::Dictionary(entry), Datum::Dictionary(entries))
                if entries.len() <= MAX_ARRAY_LENGTH as usize =>
            {
                let fit = |(key, value): &(Datum, Datum)| {
                    Some((self.fit(key, &entry[0], None)?, self.or_default(value, &entry[1])))
                };
                Datum::Dictionary(entries.iter().filter_map(fit).collect())
            }
            (Schema::Function(_), Datum::NoFunction) => Datum::NoFunction,
            (Schema::Function(signature), Datum::Function(name, fingerprint, captures)) => {
                let closure = self.closure(signature, name, *fingerprint)?;
                let captures = self.fit(captures, &closure.captures, None)?;
                Datum::Function(closure.name.clone(), closure.fingerprint, Box::new(captures))
            }
            _ => return None,
        })
    }

    fn or_default(&self, old: &Datum, schema: &Schema) -> Datum {
        self.fit(old, schema, None).unwrap_or_else(|| schema.default_value())
    }

    fn scalar(&self, old: &Datum, ty: Type) -> Option<Datum> {
        Some(match (old, ty) {
            (Datum::Int(_), Type::Int) | (Datum::Double(_), Type::Double) => old.clone(),
            (Datum::Int(int), Type::Double) => Datum::Double(f64::from(*int).to_bits()),
            (Datum::Double(bits), Type::Int) => Datum::Int(f64::from_bits(*bits).floor() as i32),
            (Datum::Text(text), Type::String) if text.len() <= MAX_STRING_BYTES => old.clone(),
            (Datum::Object(number), Type::Reference) => Datum::Object((self.object)(*number)),
            _ => return None,
        })
    }

    fn record(&self, values: &[(Name, Datum)], fields: &[Field], fresh: Option<&Datum>) -> Datum {
        let fit = |(position, field): (usize, &Field)| {
            let fresh = match fresh {
                Some(Datum::Record(fresh)) => &fresh[position].1,
                _ => &field.default,
            };
            let old = named(values, &field.name, |(name, _)| name);
            let value = old.and_then(|(_, old)| self.fit(old, &field.schema, Some(fresh)));
            (field.name.clone(), value.unwrap_or_else(|| fresh.clone()))
        };
        Datum::Record(fields.iter().enumerate().map(fit).collect())
    }

    /// An element that no longer fits keeps its place, unless none fits because the type is another.
    fn elements(&self, old: &[Datum], schema: &Schema) -> Option<Vec<Datum>> {
        let fitted: Vec<_> = old.iter().map(|element| self.fit(element, schema, None)).collect();
        let is_same_type = old.is_empty()
            || fitted.iter().any(Option::is_some)
            || matches!(old[0], Datum::Name(_));
        let or_default = |element: Option<Datum>| element.unwrap_or_else(|| schema.default_value());
        is_same_type.then(|| fitted.into_iter().map(or_default).collect())
    }

    /// One whose words are unchanged comes before one that only has the same position.
    fn closure(&self, signature: &str, name: &str, fingerprint: u32) -> Option<&Closure> {
        let block = |name: &str| name.split('#').next().unwrap_or_default().to_ascii_lowercase();
        let of_type = self.closures.iter().filter(|closure| *closure.signature == *signature);
        let likeness =
            |closure: &Closure| (closure.fingerprint == fingerprint, *closure.name == *name);
        of_type
            .filter(|closure| {
                block(&closure.name) == block(name) && likeness(closure) != (false, false)
            })
            .max_by_key(|closure| likeness(closure))
    }
}

fn named<'a, T>(items: &'a [T], wanted: &str, name: impl Fn(&T) -> &Name) -> Option<&'a T> {
    let exact = items.iter().find(|item| **name(item) == *wanted);
    exact.or_else(|| items.iter().find(|item| name(item).eq_ignore_ascii_case(wanted)))
}
