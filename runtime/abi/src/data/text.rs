//! Writes a value as source would have it, for `print`, templates and `--dump-symbols`.

use super::{Datum, Schema};
use crate::text::Piece;

impl Schema {
    /// `object` gives the words for a reference, by the number of its object.
    pub fn text_of(&self, datum: &Datum, object: &dyn Fn(u32) -> String) -> String {
        let mut writer = Writer { text: String::new(), object };
        writer.value(self, datum);
        writer.text
    }

    /// The type as source would write it.
    pub fn name(&self) -> String {
        match self {
            Schema::Scalar(ty) => ty.to_string(),
            Schema::Enum(name, _) | Schema::Struct(name, _) | Schema::Function(name) => {
                name.to_string()
            }
            Schema::List(element) => format!("{}[]", element.name()),
            Schema::Dictionary(entry) => format!("{}[{}]", entry[1].name(), entry[0].name()),
        }
    }
}

struct Writer<'a> {
    text: String,
    object: &'a dyn Fn(u32) -> String,
}

impl Writer<'_> {
    fn value(&mut self, schema: &Schema, datum: &Datum) {
        match (schema, datum) {
            (_, Datum::Int(int)) => Piece::Int(*int).write(&mut self.text),
            (_, Datum::Double(bits)) => Piece::InFull(f64::from_bits(*bits)).write(&mut self.text),
            (_, Datum::Text(text)) => self.string(text),
            (_, Datum::Object(0) | Datum::NoFunction) => self.text += "none",
            (_, Datum::Object(number)) => self.text += &(self.object)(*number),
            (_, Datum::Function(name, ..)) if name.contains('#') => self.text += "(...) => ...",
            (_, Datum::Name(name) | Datum::Function(name, ..)) => {
                self.text += name.trim_start_matches('@')
            }
            (Schema::List(schema), Datum::List(elements)) => {
                self.between(['{', '}'], elements, |writer, element| writer.value(schema, element))
            }
            (Schema::Dictionary(entry), Datum::Dictionary(entries)) => {
                self.between(['{', '}'], entries, |writer, (key, value)| {
                    writer.value(&entry[0], key);
                    writer.text += ": ";
                    writer.value(&entry[1], value);
                })
            }
            (Schema::Struct(name, fields), Datum::Record(values)) => {
                self.text += name;
                self.between(
                    ['(', ')'],
                    fields.iter().zip(values),
                    |writer, (field, (name, value))| {
                        writer.text.extend([name, " = "]);
                        writer.value(&field.schema, value);
                    },
                )
            }
            _ => unreachable!("a value fits its type"),
        }
    }

    fn between<T>(
        &mut self,
        [open, close]: [char; 2],
        items: impl IntoIterator<Item = T>,
        write: impl Fn(&mut Self, T),
    ) {
        self.text.push(open);
        for (position, item) in items.into_iter().enumerate() {
            self.text += if position == 0 { "" } else { ", " };
            write(self, item);
        }
        self.text.push(close);
    }

    /// A string in quotes has no escapes, so one that needs any is written as a template.
    fn string(&mut self, text: &str) {
        if !text.contains(['"', '\n', '\r']) {
            return self.text.extend(["\"", text, "\""]);
        }
        self.text.push('`');
        for character in text.chars() {
            match character {
                '\n' | '\r' => self.text.extend(character.escape_default()),
                '`' | '{' | '}' | '\\' => self.text.extend(['\\', character]),
                _ => self.text.push(character),
            }
        }
        self.text.push('`');
    }
}
