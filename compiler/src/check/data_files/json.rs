//! JSON, read one level at a time so that each value keeps its place in the text.

use std::fmt;

use gpl_abi::data::{Datum, Field, Schema};
use gpl_abi::value::Type as Scalar;
use rustc_hash::FxHashSet;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{File, field_called, is_remark, misfit, single};
use crate::check::errors::Outcome;

pub(super) fn read(file: File, schema: &Schema) -> Outcome<Datum> {
    value(file, parse::<&RawValue>(file, file.text)?.get(), schema)
}

fn parse<'a, T: Deserialize<'a>>(file: File, text: &'a str) -> Outcome<T> {
    serde_json::from_str(text).map_err(|error| {
        let line_start: usize =
            text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let offset = text.floor_char_boundary(line_start + error.column().saturating_sub(1));
        let reason = error.to_string();
        let reason = reason.split(" at line ").next().unwrap_or_default();
        let is_comment = text[offset..].starts_with("//") || text[offset..].starts_with("/*");
        let help = is_comment
            .then(|| "JSON has no comments; a key that begins with `#` is left out".into());
        file.error(&text[offset..offset], format!("this is not valid JSON: {reason}"))
            .maybe_help(help)
            .into()
    })
}

fn value(file: File, text: &str, schema: &Schema) -> Outcome<Datum> {
    let span = file.span_of(text);
    match (text.as_bytes()[0], schema) {
        (b'n', _) => Ok(schema.default_value()),
        (b'"', Schema::Scalar(Scalar::String) | Schema::Enum(..)) => {
            single(&parse::<String>(file, text)?, schema, span)
        }
        // Many programs write every number as a double.
        (b'-' | b'0'..=b'9', Schema::Scalar(Scalar::Int)) => {
            let whole =
                text.parse::<f64>().ok().filter(|number| f64::from(*number as i32) == *number);
            whole.map(|number| Datum::Int(number as i32)).ok_or_else(|| misfit(text, schema, span))
        }
        (b't' | b'f', Schema::Scalar(Scalar::Int))
        | (b'-' | b'0'..=b'9', Schema::Scalar(Scalar::Double)) => single(text, schema, span),
        (b'[', Schema::List(element)) => {
            let elements = parse::<Vec<&RawValue>>(file, text)?.into_iter();
            elements
                .map(|raw| value(file, raw.get(), element))
                .collect::<Outcome<_>>()
                .map(Datum::List)
        }
        (b'{', Schema::Struct(name, fields)) => record(file, parse(file, text)?, name, fields),
        (b'{', Schema::Dictionary(entry)) => dictionary(file, parse(file, text)?, entry),
        _ => Err(misfit(text, schema, span)),
    }
}

fn record(file: File, Entries(entries): Entries, owner: &str, fields: &[Field]) -> Outcome<Datum> {
    let mut values: Vec<_> =
        fields.iter().map(|field| (field.name.clone(), field.default.clone())).collect();
    let mut given = FxHashSet::default();
    for [key, raw] in entries {
        let name = parse::<String>(file, key)?;
        if is_remark(&name) || name == "$schema" {
            continue;
        }
        let position = field_called(&name, owner, fields, file.span_of(key))?;
        if !given.insert(position) {
            return Err(file.error(key, "this field is given twice").into());
        }
        if raw != "null" {
            values[position].1 = value(file, raw, &fields[position].schema)?;
        }
    }
    Ok(Datum::Record(values))
}

fn dictionary(
    file: File,
    Entries(entries): Entries,
    [key_type, value_type]: &[Schema; 2],
) -> Outcome<Datum> {
    let mut given = FxHashSet::default();
    let entry = |[written, raw]: [&str; 2]| {
        let key = single(&parse::<String>(file, written)?, key_type, file.span_of(written))?;
        if !given.insert(key.clone()) {
            return Err(file.error(written, "this key is listed twice").into());
        }
        Ok((key, value(file, raw, value_type)?))
    };
    entries.into_iter().map(entry).collect::<Outcome<_>>().map(Datum::Dictionary)
}

/// The texts of an object's keys and values, in order and with any repeats.
struct Entries<'a>(Vec<[&'a str; 2]>);

impl<'a> Deserialize<'a> for Entries<'a> {
    fn deserialize<D: Deserializer<'a>>(reader: D) -> Result<Self, D::Error> {
        reader.deserialize_map(Entries(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Entries<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            self.0.push([key.get(), value.get()]);
        }
        Ok(self)
    }
}
