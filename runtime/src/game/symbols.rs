//! The symbol table that `--dump-symbols` prints.

use std::io::{self, Write};

use gpl_abi::attribute::{Attribute, Role, Shape};
use gpl_abi::manifest::{Manifest, Symbol};
use gpl_abi::memory::TableId;
use gpl_abi::value::Value;

use crate::memory::Memory;
use crate::objects::Heap;

pub struct SymbolTable<'a> {
    pub manifest: &'a Manifest<'a>,
    pub memory: &'a Memory,
    pub heap: &'a Heap<'a>,
}

impl SymbolTable<'_> {
    pub fn write(&self, output: &mut impl Write) -> io::Result<()> {
        for (name, symbol) in &self.manifest.symbols {
            let element = |index: usize| format!("{name}[{index}]");
            match *symbol {
                Symbol::Variable(table) => self.write_value(output, name, table, 0)?,
                Symbol::Array(table) => {
                    for index in 0..self.memory.length(table) {
                        self.write_value(output, &element(index), table, index)?;
                    }
                }
                Symbol::Objects { shape, group, is_array } => {
                    for (index, object) in self
                        .heap
                        .groups
                        .get(group as usize)
                        .cloned()
                        .unwrap_or_default()
                        .enumerate()
                    {
                        let name = if is_array { &element(index) } else { name };
                        self.write_object(output, name, shape, object)?;
                    }
                }
                Symbol::Data(holder) => writeln!(
                    output,
                    "{} {name} = {}",
                    self.manifest.holders[&holder].name(),
                    self.heap.describe(holder, 0)
                )?,
                Symbol::Animation => writeln!(output, "animation code {name}")?,
            }
        }
        Ok(())
    }

    fn write_value(
        &self,
        output: &mut impl Write,
        name: &str,
        table: TableId,
        index: usize,
    ) -> io::Result<()> {
        let value = self.memory.get(table, index);
        writeln!(output, "{} {name} = {}", value.ty(), self.quoted(&value))
    }

    fn write_object(
        &self,
        output: &mut impl Write,
        name: &str,
        shape: Shape,
        object: usize,
    ) -> io::Result<()> {
        let is_listed = |attribute: &Attribute| {
            !matches!(attribute.info().role, Role::Graphics | Role::Sprite)
                || self.memory.length(attribute.column()) > 0
        };
        let attributes = (shape.attributes().filter(is_listed))
            .map(|attribute| (attribute.info().name, self.describe(attribute, shape, object)));
        let mut fields: Vec<_> = attributes.collect();
        fields.extend(self.members(shape, object));
        fields.sort_by_key(|(name, _)| *name);
        let lines: Vec<_> =
            fields.iter().map(|(name, value)| format!("    {name} = {value}")).collect();
        writeln!(output, "{shape} {name}\n{{\n{}\n}}", lines.join(",\n"))
    }

    /// The name and the value of each, but for the library's private ones, whose keys begin with `@`.
    /// Of any shape but `object`, only those are listed that have been given a value.
    fn members(&self, shape: Shape, object: usize) -> impl Iterator<Item = (&str, String)> {
        let public =
            self.manifest.keys.members.iter().filter(|(key, _)| !key.name.starts_with('@'));
        public.filter_map(move |(key, column)| {
            let (text, is_given) = self.member(*column, object);
            (is_given || shape == Shape::Object).then_some((key.name.as_str(), text))
        })
    }

    fn member(&self, column: TableId, object: usize) -> (String, bool) {
        if let Some(schema) = self.manifest.holders.get(&column) {
            let is_given = self.heap.read_holder(column, object) != schema.default_value();
            return (
                format!("{}({})", schema.name(), self.heap.describe(column, object)),
                is_given,
            );
        }
        let zero = self.manifest.tables[column.index()].ty.zero();
        let value = if self.memory.length(column) == 0 {
            zero.clone()
        } else {
            self.memory.get(column, object)
        };
        (format!("{}({})", value.ty(), self.quoted(&value)), value != zero)
    }

    fn describe(&self, attribute: Attribute, shape: Shape, object: usize) -> String {
        let column = attribute.column();
        let is_stored = self.memory.length(column) > 0;
        let value =
            if is_stored { self.memory.get(column, object) } else { attribute.default(shape) };
        if attribute == Attribute::AnimationBlock {
            if value.int() == 0 {
                "NULL".into()
            } else {
                self.manifest.function_names[value.int() as usize].clone()
            }
        } else {
            format!("{}({})", value.ty(), self.quoted(&value))
        }
    }

    fn quoted(&self, value: &Value) -> String {
        match value {
            Value::String(_) => format!("\"{value}\""),
            Value::Reference(reference) => match self.memory.resolve(*reference) {
                0 => "none".into(),
                object => format!("object {object}"),
            },
            _ => value.to_string(),
        }
    }
}
