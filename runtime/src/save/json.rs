//! The text in which a `stored` global is kept.
//!
//! A number or a string is kept just as `store` would keep it, so a game can change from one to the other.
//! Anything else is JSON, in which a dictionary is a list of pairs, to keep its order and its keys.

use gpl_abi::data::{Datum, Schema};
use gpl_abi::value::Type;
use serde_json::{Number, Value, json};

pub fn to_text(datum: &Datum) -> String {
    match to_json(datum) {
        Value::String(text) => text,
        other => other.to_string(),
    }
}

fn to_json(datum: &Datum) -> Value {
    match datum {
        Datum::Int(int) => json!(int),
        // JSON has no number for what is infinite or not a number.
        Datum::Double(bits) => {
            let double = f64::from_bits(*bits);
            Number::from_f64(double).map_or_else(|| json!(double.to_string()), Value::Number)
        }
        Datum::Text(text) => json!(text),
        Datum::Name(name) => json!(name),
        Datum::List(elements) => elements.iter().map(to_json).collect(),
        Datum::Record(fields) => {
            fields.iter().map(|(name, value)| (name.to_string(), to_json(value))).collect()
        }
        Datum::Dictionary(entries) => {
            entries.iter().map(|(key, value)| json!([to_json(key), to_json(value)])).collect()
        }
        Datum::Object(_) | Datum::Function(..) | Datum::NoFunction => {
            unreachable!("these cannot be stored")
        }
    }
}

/// The schema only settles what the text leaves open. The result has yet to be fitted to it.
pub fn from_text(text: &str, schema: &Schema) -> Option<Datum> {
    let json = serde_json::from_str(text).ok().filter(|_| *schema != Schema::Scalar(Type::String));
    from_json(&json.unwrap_or_else(|| json!(text)), schema)
}

fn from_json(json: &Value, schema: &Schema) -> Option<Datum> {
    Some(match (json, schema) {
        (Value::Number(number), _) => match number.as_i64().and_then(|int| int.try_into().ok()) {
            Some(int) => Datum::Int(int),
            None => Datum::Double(number.as_f64()?.to_bits()),
        },
        (Value::String(name), Schema::Enum(..)) => Datum::Name(name.as_str().into()),
        (Value::String(text), Schema::Scalar(Type::Double)) => {
            Datum::Double(text.parse::<f64>().ok()?.to_bits())
        }
        (Value::String(text), _) => Datum::Text(text.clone()),
        (Value::Array(elements), Schema::List(element)) => Datum::List(
            elements.iter().map(|json| from_json(json, element)).collect::<Option<_>>()?,
        ),
        (Value::Array(pairs), Schema::Dictionary(entry)) => {
            let read = |pair: &Value| {
                Some((from_json(pair.get(0)?, &entry[0])?, from_json(pair.get(1)?, &entry[1])?))
            };
            Datum::Dictionary(pairs.iter().map(read).collect::<Option<_>>()?)
        }
        (Value::Object(values), Schema::Struct(_, fields)) => {
            let read = |(name, json): (&String, &Value)| {
                let field = fields.iter().find(|field| field.name.eq_ignore_ascii_case(name))?;
                Some((name.as_str().into(), from_json(json, &field.schema)?))
            };
            Datum::Record(values.iter().filter_map(read).collect())
        }
        _ => return None,
    })
}
