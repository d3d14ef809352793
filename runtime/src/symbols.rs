//! The symbol table that `--dump-symbols` prints.

use std::io::{self, Write};
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::attribute::{Attribute, Shape};
use crate::manifest::{Manifest, Symbol};
use crate::memory::{Memory, TableId};
use crate::value::Value;

pub struct SymbolTable<'a> {
    manifest: &'a Manifest<'a>,
    memory: &'a Memory,
    groups: &'a [Range<usize>],
    block_names: FxHashMap<u32, &'a str>,
}

impl<'a> SymbolTable<'a> {
    pub fn new(manifest: &'a Manifest, memory: &'a Memory, groups: &'a [Range<usize>]) -> Self {
        let block_names = manifest.symbols.iter().filter_map(|(name, symbol)| match symbol {
            Symbol::Animation(block) => Some((block.0, name.as_str())),
            _ => None,
        });
        SymbolTable { manifest, memory, groups, block_names: block_names.collect() }
    }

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
                    for (index, object) in self.groups[group as usize].clone().enumerate() {
                        let name = if is_array { &element(index) } else { name };
                        self.write_object(output, name, shape, object)?;
                    }
                }
                Symbol::Animation(_) => writeln!(output, "animation code {name}")?,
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
        writeln!(output, "{} {name} = {}", value.ty(), quoted(&value))
    }

    fn write_object(
        &self,
        output: &mut impl Write,
        name: &str,
        shape: Shape,
        object: usize,
    ) -> io::Result<()> {
        let mut attributes: Vec<_> = shape.attributes().collect();
        attributes.sort_by_key(|attribute| attribute.info().name);
        let line = |attribute: Attribute| {
            format!("    {} = {}", attribute.info().name, self.describe(attribute, shape, object))
        };
        let lines: Vec<_> = attributes.into_iter().map(line).collect();
        writeln!(output, "{shape} {name}\n{{\n{}\n}}", lines.join(",\n"))
    }

    fn describe(&self, attribute: Attribute, shape: Shape, object: usize) -> String {
        let column = attribute.column();
        let is_stored = self.memory.length(column) > 0;
        let value =
            if is_stored { self.memory.get(column, object) } else { attribute.default(shape) };
        if attribute == Attribute::AnimationBlock {
            self.block_names.get(&(value.int() as u32)).unwrap_or(&"NULL").to_string()
        } else {
            format!("{}({})", value.ty(), quoted(&value))
        }
    }
}

fn quoted(value: &Value) -> String {
    match value {
        Value::String(_) => format!("\"{value}\""),
        _ => value.to_string(),
    }
}
