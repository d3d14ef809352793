//! Reads `NAME.data.csv`, `NAME.data.json` and `NAME.text.txt` as constants.
//!
//! A data file has no type of its own. It is read as the one that is expected where it is named, and
//! whatever does not fit is an error at its own place in the file.

mod csv;
mod json;

use gpl_abi::data::{Datum, Field, Schema};
use gpl_abi::value::{Type as Scalar, Value};

use super::Checker;
use super::errors::Outcome;
use super::tree::{Expression, ExpressionKind};
use super::types::Type;
use crate::diagnostics::{Diagnostic, did_you_mean};
use crate::resolve::element::Element;
use crate::source::Span;
use crate::syntax::ast::Name;

/// The text of a file, and where it starts among the sources.
#[derive(Clone, Copy)]
struct File<'a> {
    text: &'a str,
    start: usize,
}

impl File<'_> {
    /// The place of a part of the text, as far as the end of its first line.
    fn span_of(self, part: &str) -> Span {
        let start = self.start + (part.as_ptr().addr() - self.text.as_ptr().addr());
        Span::new(start, start + part.lines().next().map_or(0, str::len))
    }

    fn error(self, part: &str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.span_of(part), message)
    }
}

impl<'a> Checker<'a> {
    /// A line ends alike however the file was saved.
    pub(super) fn text_file(&mut self, module: usize, span: Span) -> Expression {
        let text = self.readable(module).map(|file| file.text.replace("\r\n", "\n"));
        let text = text.map_err(|error| self.report.error(*error)).unwrap_or_default();
        Expression::new(ExpressionKind::Constant(Value::String(text.into())), Type::STRING, span)
    }

    pub(super) fn data_file(
        &mut self,
        module: usize,
        name: Name,
        expected: Option<Element>,
    ) -> Expression {
        match self.read_data(module, name, expected) {
            Ok((datum, element)) => {
                Expression::new(ExpressionKind::Data(datum), element.into(), name.span)
            }
            Err(error) => {
                self.report.error(*error);
                Expression::invalid(name.span)
            }
        }
    }

    fn read_data(
        &mut self,
        module: usize,
        name: Name,
        expected: Option<Element>,
    ) -> Outcome<(Datum, Element)> {
        let is_unsettled = |part| matches!(part, Element::Parameter(_) | Element::Invalid);
        let element = expected.filter(|element| !element.any(&is_unsettled)).ok_or_else(|| {
            Diagnostic::error(name.span, format!("`{}` needs a type to be read as", name.text))
                .help(format!(
                    "give it to a constant, as in `const Enemy ENEMIES[] = {};`",
                    name.text
                ))
                .follow_on_if(
                    expected.is_some_and(|element| element.any(&|part| part == Element::Invalid)),
                )
        })?;
        let file = self.readable(module)?;
        let schema = self.schema(element);
        let file_name = self.names.project.file_name(module);
        let datum = match file_name.to_ascii_lowercase().rsplit('.').next() {
            Some("csv" | "tsv") => csv::read(file, &schema, name.span),
            Some("json") => json::read(file, &schema),
            _ => Err(Diagnostic::error(
                name.span,
                format!("{file_name} is neither a `.csv` nor a `.json` file"),
            )
            .into()),
        };
        Ok((datum?, element))
    }

    fn readable(&self, module: usize) -> Outcome<File<'a>> {
        let source = &self.sources().files[module];
        let file =
            File { text: self.sources().slice(source.span), start: source.span.start as usize };
        let is_bad = |character| {
            character == '\0' || source.is_damaged && character == char::REPLACEMENT_CHARACTER
        };
        match file.text.matches(is_bad).next() {
            Some(bad) => Err(file
                .error(bad, "this text is not valid UTF-8")
                .help("save the file as UTF-8, which a spreadsheet calls \"CSV UTF-8\"")
                .into()),
            None => Ok(file),
        }
    }
}

/// The position of the field with a name, in any letter case. A space stands for an underscore.
fn field_called(name: &str, owner: &str, fields: &[Field], span: Span) -> Outcome<usize> {
    let wanted = name.trim().replace(' ', "_");
    let exact = fields.iter().position(|field| *field.name == wanted);
    exact
        .or_else(|| fields.iter().position(|field| field.name.eq_ignore_ascii_case(&wanted)))
        .ok_or_else(|| {
            let hint =
                did_you_mean(&wanted.to_lowercase(), fields.iter().map(|field| &*field.name));
            Diagnostic::error(span, format!("`{owner}` has no field called `{}`", shortened(name)))
                .help(hint.unwrap_or(
                    "add that field, or begin this name with `#` to have it left out".into(),
                ))
                .into()
        })
}

fn is_remark(name: &str) -> bool {
    name.trim_start().starts_with('#')
}

/// Reads a number, a string or an enum's value from plain text.
fn single(text: &str, schema: &Schema, span: Span) -> Outcome<Datum> {
    let word = text.trim();
    let datum = match schema {
        Schema::Scalar(Scalar::String) => Some(Datum::Text(text.into())),
        Schema::Scalar(Scalar::Int) => int(word).map(Datum::Int),
        Schema::Scalar(Scalar::Double) => word
            .parse::<f64>()
            .ok()
            .filter(|double| double.is_finite())
            .map(|double| Datum::Double(double.to_bits())),
        Schema::Enum(_, values) => {
            let exact = values.iter().find(|value| ***value == *word);
            exact
                .or_else(|| values.iter().find(|value| value.eq_ignore_ascii_case(word)))
                .cloned()
                .map(Datum::Name)
        }
        _ => None,
    };
    datum.ok_or_else(|| misfit(word, schema, span))
}

fn int(word: &str) -> Option<i32> {
    match &*word.to_ascii_lowercase() {
        "true" | "yes" => Some(1),
        "false" | "no" => Some(0),
        word if let Some(digits) = word.strip_prefix("0x") => {
            u32::from_str_radix(digits, 16).ok().map(u32::cast_signed)
        }
        // Many programs write every number as a double.
        word => word.strip_suffix(".0").unwrap_or(word).parse().ok(),
    }
}

fn misfit(text: &str, schema: &Schema, span: Span) -> Box<Diagnostic> {
    let (wanted, help) = match schema {
        Schema::Scalar(Scalar::Int) => (
            "an int".into(),
            Some(
                "an int is only digits, from -2147483648 to 2147483647, or `true` or `false`"
                    .into(),
            ),
        ),
        Schema::Scalar(Scalar::Double) => ("a number".into(), None),
        Schema::Scalar(Scalar::String) => {
            ("a string".into(), Some("put it between two `\"`".into()))
        }
        Schema::Enum(name, values) => {
            (format!("a value of `{name}`"), Some(format!("it has {}", values.join(", "))))
        }
        _ => (format!("a value of the type `{}`", schema.name()), None),
    };
    Diagnostic::error(span, format!("expected {wanted}, found `{}`", shortened(text)))
        .maybe_help(help)
        .into()
}

fn shortened(text: &str) -> String {
    const MAX_BYTES: usize = 40;
    let line = text.lines().next().unwrap_or_default();
    match &line[..line.floor_char_boundary(MAX_BYTES)] {
        whole if whole == text => whole.into(),
        start => format!("{start}..."),
    }
}
