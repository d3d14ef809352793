//! The intermediate representation: typed blocks of statements, and tables of the events that run them.
//!
//! The checker has resolved every name, made every widening explicit and spelled out what each write
//! to an attribute entails, so the back ends know no rules of the language. An object is an int, and
//! `ball.x` is that element of the `x` column.

mod expression;
mod print;
mod statement;

use gpl_runtime::attribute::Attribute;
use gpl_runtime::manifest::Manifest;
use gpl_runtime::memory::{TableId, TablePlan};
use gpl_runtime::value::Type;
use rustc_hash::FxHashMap;

pub use expression::{Comparison, Expression, Operation};
pub use statement::{Statement, Target, visit_expressions, visit_statements};

use crate::source::Span;

pub struct Program {
    /// What the runtime is told: the tables, the global names, and the event table.
    pub manifest: Manifest<'static>,
    /// Indexed by `BlockId`.
    pub blocks: Vec<Block>,
    /// Indexed by `TableId`.
    pub table_names: Vec<String>,
    /// Where each string literal first appears.
    pub literal_spans: FxHashMap<String, Span>,
}

impl Program {
    /// A program with no code, and an empty column for each attribute.
    pub fn new(source_name: String) -> Program {
        let mut program = Program {
            manifest: Manifest { source_name, ..Manifest::default() },
            blocks: vec![Block::new("declarations".into())],
            table_names: Vec::new(),
            literal_spans: FxHashMap::default(),
        };
        for attribute in Attribute::ALL {
            program.add_table(format!(".{}", attribute.info().name), attribute.info().ty, Some(0));
        }
        program
    }

    pub fn add_table(&mut self, name: String, ty: Type, length: Option<u32>) -> TableId {
        self.manifest.tables.push(TablePlan { ty, length });
        self.table_names.push(name);
        TableId(self.table_names.len() as u32 - 1)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub name: String,
    /// An animation block has one, its object, until the optimiser makes it a loop over a batch.
    pub parameters: Vec<LocalId>,
    /// The type of each local, which is an int or a double.
    pub locals: Vec<Type>,
    pub body: Vec<Statement>,
}

impl Block {
    pub fn new(name: String) -> Block {
        Block { name, ..Block::default() }
    }

    pub fn add_local(&mut self, ty: Type) -> LocalId {
        self.locals.push(ty);
        LocalId(self.locals.len() as u32 - 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LocalId(pub u32);

impl LocalId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Something that holds a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Local(LocalId),
    /// The one element of a table.
    Global(TableId),
    /// An element of an array or a column. It goes with an index that is known to be in range.
    Element(TableId),
}

impl Place {
    pub fn table(self) -> Option<TableId> {
        match self {
            Place::Local(_) => None,
            Place::Global(table) | Place::Element(table) => Some(table),
        }
    }
}
