//! A table, as spreadsheets save it. It is a list of structs with a row of headings, or else a list of lists.

use csv_core::{ReadFieldResult, ReaderBuilder};
use gpl_abi::data::{Datum, Schema};
use gpl_abi::value::Type as Scalar;

use super::{File, field_called, is_remark, single};
use crate::check::errors::Outcome;
use crate::diagnostics::Diagnostic;
use crate::source::Span;

/// A table of one column is split at this, which no text has, so that `1,5` stays one cell.
const NO_SEPARATOR: u8 = 0;

struct Cell<'a> {
    text: String,
    /// It has any quotes around it.
    written: &'a str,
}

struct Table<'a> {
    file: File<'a>,
    separator: u8,
}

/// `name` is where the program names the file.
pub(super) fn read(file: File, schema: &Schema, name: Span) -> Outcome<Datum> {
    let has_headings = matches!(schema, Schema::List(row) if matches!(**row, Schema::Struct(..)));
    let (separator, text) =
        separator_of(if has_headings { after_remarks(file.text) } else { file.text });
    let table = Table { file, separator };
    let mut rows = table.rows(text)?;
    rows.retain(|row| row.iter().any(|cell| !cell.text.is_empty()));
    let values = match schema {
        Schema::List(record) if has_headings => table.records(&rows, record),
        Schema::List(row) if let Schema::List(element) = &**row => {
            let value = |cell: &Cell| {
                Ok(table.value(cell, element)?.unwrap_or_else(|| element.default_value()))
            };
            rows.iter()
                .map(|row| row.iter().map(value).collect::<Outcome<_>>().map(Datum::List))
                .collect()
        }
        _ => Err(Diagnostic::error(name, format!("a table cannot be read as `{}`", schema.name()))
            .help("it is a list of structs with one for each row, or a list of lists")
            .into()),
    };
    values.map(Datum::List)
}

/// Lines above the headings that begin with `# ` are comments.
fn after_remarks(text: &str) -> &str {
    let is_comment =
        |line: &&str| line.trim().is_empty() || line.trim_start_matches('"').starts_with("# ");
    &text[text.split_inclusive('\n').take_while(is_comment).map(str::len).sum()..]
}

/// The separator is a tab, a semicolon or a comma, as the first row has it, unless a line such as `sep=;` names it.
/// This also returns the text from the first row on.
fn separator_of(text: &str) -> (u8, &str) {
    let first = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    if let [b's', b'e', b'p', b'=', separator] = *first.trim_matches('"').as_bytes() {
        return (separator, text.split_once(first).map_or(text, |(_, rest)| rest));
    }
    let unquoted: String = first.split('"').step_by(2).collect();
    let count = |separator: &u8| unquoted.bytes().filter(|byte| byte == separator).count();
    // In `1,5;2,5` it is the semicolon, though there are more commas.
    (b"\t;,".iter().copied().find(|separator| count(separator) > 0).unwrap_or(NO_SEPARATOR), text)
}

impl<'a> Table<'a> {
    fn rows(&self, text: &'a str) -> Outcome<Vec<Vec<Cell<'a>>>> {
        let mut reader = ReaderBuilder::new().delimiter(self.separator).build();
        let mut output = vec![0; text.len() + 1];
        let mut rows = vec![Vec::new()];
        let [mut start, mut offset, mut length] = [0; 3];
        loop {
            let (result, taken, written) =
                reader.read_field(&text.as_bytes()[offset..], &mut output[length..]);
            offset += taken;
            length += written;
            match result {
                ReadFieldResult::Field { record_end } => {
                    let cell = self
                        .cell(&text[start..offset], &String::from_utf8_lossy(&output[..length]))?;
                    rows.last_mut().expect("a row is open").push(cell);
                    rows.extend(record_end.then(Vec::new));
                    (start, length) = (offset, 0);
                }
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
                ReadFieldResult::End => return Ok(rows),
            }
        }
    }

    /// Spaces around a cell count only between quotes.
    fn cell(&self, written: &'a str, text: &str) -> Outcome<Cell<'a>> {
        let written = written
            .strip_suffix(char::from(self.separator))
            .unwrap_or(written)
            .trim_matches(['\r', '\n']);
        let is_quoted = written.starts_with('"');
        if is_quoted
            && (written.matches('"').count() % 2 == 1 || !written.trim_end().ends_with('"'))
        {
            let error =
                self.file.error(written, "the quotes around this cell are not closed at its end");
            return Err(error.help("within a cell, a quote is written twice").into());
        }
        if written.starts_with(' ') && written.trim_start().starts_with('"') {
            return Err(self
                .file
                .error(written, "there is a space before the quotes of this cell")
                .help("remove it")
                .into());
        }
        Ok(Cell {
            text: if is_quoted { text.replace("\r\n", "\n") } else { text.trim().into() },
            written,
        })
    }

    fn records(&self, rows: &[Vec<Cell>], record: &Schema) -> Outcome<Vec<Datum>> {
        let Some((headings, rows)) = rows.split_first() else {
            return Err(self.file.error(self.file.text, "this file has no row of headings").into());
        };
        let mut columns = Vec::new();
        for heading in headings {
            let column = self.column(heading, record)?;
            if column.is_some() && columns.contains(&column) {
                return Err(self
                    .file
                    .error(heading.written, "there is a column for this field already")
                    .into());
            }
            columns.push(column);
        }
        if columns.iter().all(Option::is_none) {
            return Err(self
                .file
                .error(headings[0].written, "this row has no heading for any field")
                .into());
        }
        rows.last().map_or(Ok(()), |last| self.refuse_totals(last))?;
        let read_row = |row: &Vec<Cell>| {
            let mut value = record.default_value();
            for (position, cell) in row.iter().enumerate().filter(|(_, cell)| !cell.text.is_empty())
            {
                match columns.get(position) {
                    Some(Some((path, schema))) => {
                        *field_at(&mut value, path) =
                            self.value(cell, schema)?.expect("it is not empty")
                    }
                    Some(None) if is_remark(&headings[position].text) => {}
                    _ => return Err(self.stray(cell)),
                }
            }
            Ok(value)
        };
        rows.iter().map(read_row).collect()
    }

    /// A spreadsheet often ends in a row of sums, which would be read as one more element.
    fn refuse_totals(&self, row: &[Cell]) -> Outcome<()> {
        let is_label = |cell: &&Cell| {
            ["total", "totals", "sum"].contains(&&*cell.written.trim().to_lowercase())
        };
        row.iter().find(|cell| !cell.text.is_empty()).filter(is_label).map_or(Ok(()), |label| {
            let error = self.file.error(label.written, "this looks like a row of totals");
            Err(error
                .help("remove the row, or if that is really a name, put it between two `\"`")
                .into())
        })
    }

    fn stray(&self, cell: &Cell) -> Box<Diagnostic> {
        let help = format!(
            "a cell that has a `{}` in it goes between two `\"`",
            char::from(self.separator).escape_default()
        );
        self.file.error(cell.written, "this cell has no heading above it").help(help).into()
    }

    /// The positions of the fields that a heading such as `speed.x` leads through, and the type there.
    fn column<'s>(
        &self,
        heading: &Cell,
        mut schema: &'s Schema,
    ) -> Outcome<Option<(Vec<usize>, &'s Schema)>> {
        if heading.text.is_empty() || is_remark(&heading.text) {
            return Ok(None);
        }
        let span = self.file.span_of(heading.written);
        let mut path = Vec::new();
        for name in heading.text.split('.') {
            let fields = if let Schema::Struct(_, fields) = schema { &fields[..] } else { &[] };
            let position = field_called(name, &schema.name(), fields, span)?;
            path.push(position);
            schema = &fields[position].schema;
        }
        if !matches!(
            schema,
            Schema::Scalar(Scalar::Int | Scalar::Double | Scalar::String) | Schema::Enum(..)
        ) {
            let error = Diagnostic::error(
                span,
                format!("a cell cannot hold a value of the type `{}`", schema.name()),
            );
            return Err(error
                .help("a struct's fields have headings such as `speed.x`; for lists, use JSON")
                .into());
        }
        Ok(Some((path, schema)))
    }

    /// An empty cell has none.
    fn value(&self, cell: &Cell, schema: &Schema) -> Outcome<Option<Datum>> {
        let span = self.file.span_of(cell.written);
        match schema {
            _ if cell.text.is_empty() => Ok(None),
            Schema::Scalar(Scalar::Double) if self.may_be_thousands(cell.text.trim()) => {
                let error = Diagnostic::error(
                    span,
                    format!("`{}` could be a fraction or thousands", cell.text.trim()),
                );
                Err(error.help("write thousands with no separator, or a fraction with one more 0 at its end").into())
            }
            Schema::Scalar(Scalar::Double) => single(&cell.text.replace(',', "."), schema, span)
                .or_else(|_| single(&cell.text, schema, span))
                .map(Some),
            _ => single(&cell.text, schema, span).map(Some),
        }
    }

    /// Where semicolons separate the cells, a comma is the decimal mark. Anywhere else a point is.
    fn may_be_thousands(&self, number: &str) -> bool {
        let other_mark = if self.separator == b';' { '.' } else { ',' };
        let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        number.trim_start_matches(['-', '+']).split_once(other_mark).is_some_and(|(whole, rest)| {
            (1..=3).contains(&whole.len())
                && !whole.starts_with('0')
                && rest.len() == 3
                && is_digits(whole)
                && is_digits(rest)
        })
    }
}

fn field_at<'a>(record: &'a mut Datum, path: &[usize]) -> &'a mut Datum {
    path.iter().fold(record, |record, position| match record {
        Datum::Record(fields) => &mut fields[*position].1,
        _ => unreachable!("the path leads through structs"),
    })
}
