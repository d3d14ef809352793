//! The intermediate representation: functions of typed statements, and tables of the events that run them.
//!
//! The checker has resolved every name, made every widening explicit and spelled out what each write
//! to an attribute entails, so the back ends know no rules of the language. An object is an int, and
//! `ball.x` is that element of the `x` column.

pub mod batch;
mod call_graph;
pub mod collision;
pub mod effects;
mod expression;
pub mod operators;
mod print;
mod statement;
pub mod sweep;
pub mod verify;

use std::collections::BTreeMap;

use gpl_abi::attribute::Attribute;
use gpl_abi::data::Leaf;
use gpl_abi::frame_plan::{Role, Standing};
use gpl_abi::keys::Key;
use gpl_abi::manifest::{FunctionId, Manifest, Occasion, SiteId};
use gpl_abi::memory::{TableId, TablePlan};
use gpl_abi::value::Type;
use rustc_hash::{FxHashMap, FxHashSet};

pub use call_graph::CallGraph;
pub use expression::{Comparison, Expression, Operation};
pub use statement::{
    Destination, Statement, append_argument, change_expressions, change_statements, count_reads,
    replace_expression, replace_statements, size, substitute, visit_expressions, visit_statements,
};

use crate::modules::resources::Resource;
use crate::source::Span;

pub struct Program {
    /// What the runtime is told: the tables, the global names, and the event table.
    pub manifest: Manifest<'static>,
    /// The program's functions, indexed by `FunctionId`.
    pub functions: Vec<Function>,
    /// Each `event` of the source, with the function that handles it.
    pub handlers: Vec<(Occasion, FunctionId)>,
    /// The name of each table, indexed by `TableId`.
    pub table_names: Vec<String>,
    /// The arrays that are passed by number, and so may be reached as [`Place::Indirect`].
    pub shared_tables: FxHashSet<TableId>,
    /// The tables that are filled before any code runs, and never written.
    pub constant_tables: FxHashSet<TableId>,
    /// The globals that only carry a value from the end of a function to the statements just after its call.
    pub carriers: FxHashMap<TableId, FunctionId>,
    /// The lists that do so for a function's result.
    pub list_carriers: FxHashSet<TableId>,
    /// Where each string literal first appears.
    pub literal_spans: FxHashMap<String, Span>,
    /// The resources by their handles, each with the place in the source that first names it.
    pub resources: BTreeMap<i32, (Resource, Span)>,
    /// The origin of each function that waits or is started as a script, other than dispatchers.
    pub origins: FxHashMap<FunctionId, Origin>,
    pub utterances: Vec<Utterance>,
}

/// A call that has its string said.
pub struct Utterance {
    /// The name of a declared object or of its class, or the empty string if it could be anyone.
    pub speaker: String,
    pub span: Span,
}

/// What a save records of a function, so as to find it again in a later build.
#[derive(Default)]
pub struct Origin {
    pub key: Key,
    /// A hash of the function's tokens, by which saves of version 1 know it.
    pub fingerprint: u32,
    pub role: Role,
}

impl Program {
    /// A program with no code, and an empty column for each attribute.
    pub fn empty() -> Program {
        let mut program = Program {
            manifest: Manifest::default(),
            functions: vec![Function {
                is_cold: true,
                ..Function::new("declarations".into(), Purpose::Handler)
            }],
            handlers: Vec::new(),
            utterances: Vec::new(),
            table_names: Vec::new(),
            shared_tables: FxHashSet::default(),
            constant_tables: FxHashSet::default(),
            carriers: FxHashMap::default(),
            list_carriers: FxHashSet::default(),
            literal_spans: FxHashMap::default(),
            resources: BTreeMap::new(),
            origins: FxHashMap::default(),
        };
        program.manifest.tables = TablePlan::of_attributes();
        let columns = Attribute::ALL.iter().map(|attribute| format!(".{}", attribute.info().name));
        program.table_names = ["empty".into()].into_iter().chain(columns).collect();
        program
    }

    pub fn add_table(&mut self, name: String, ty: Type, length: Option<u32>) -> TableId {
        self.add_table_for(name, Leaf::scalar(ty), length)
    }

    /// A table each of whose elements is such a leaf.
    pub fn add_table_for(&mut self, name: String, leaf: Leaf, length: Option<u32>) -> TableId {
        self.manifest
            .tables
            .push(TablePlan { owns: leaf.is_list(), ..TablePlan::new(leaf.storage(), length) });
        self.table_names.push(name);
        TableId(self.table_names.len() as u32 - 1)
    }

    pub fn add_function(&mut self, function: Function) -> FunctionId {
        self.functions.push(function);
        FunctionId(self.functions.len() as u32 - 1)
    }

    /// Empties the functions that nothing can reach, so a game pays nothing for what it does not call.
    pub fn drop_unused_functions(&mut self, graph: &CallGraph) {
        let mut is_used: Vec<_> =
            self.functions.iter().map(|function| function.purpose.is_entry()).collect();
        self.handlers.iter().for_each(|(_, function)| is_used[function.index()] = true);
        graph.spread_to_callees(&mut is_used);
        for (function, _) in self.functions.iter_mut().zip(is_used).filter(|(_, is_used)| !is_used)
        {
            function.purpose = Purpose::Unused;
            function.body = Vec::new();
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub name: String,
    pub purpose: Purpose,
    /// Where a runaway recursion is reported. A function that only passes a call on has none.
    pub site: Option<SiteId>,
    pub parameters: Vec<LocalId>,
    /// The type of each local. All start as zero.
    pub locals: Vec<Type>,
    /// The locals that number a table of the function's own, which it frees as it returns.
    pub arrays: Vec<LocalId>,
    /// What the source calls the locals. A temporary is not here.
    pub names: Vec<(LocalId, String)>,
    /// A save of version 1 knows a frame by the numbers of its locals, which these must not shift.
    pub added_since_version_1: Vec<LocalId>,
    /// Whether its first parameter is an object that is known to exist as it starts.
    pub has_living_receiver: bool,
    /// The ints that are not just numbers.
    pub standings: Vec<(LocalId, Standing)>,
    pub label_count: u32,
    /// Whether it is the block of an `object`, which runs again for each heir.
    pub is_object_block: bool,
    /// Whether it is called from so many places that copies of it would only slow the build.
    pub is_never_inlined: bool,
    /// Whether it runs only once, or once for something that the player does. Such a function is
    /// compiled for a short build and not for speed.
    pub is_cold: bool,
    /// Whether it is known to do little in any tick, so that it is cold whatever calls it.
    pub is_light: bool,
    /// Whether it is called again and again, from a loop or a recursion, so that all of it is worth more code.
    pub is_hot: bool,
    /// Whether it may be abandoned because the game is ending. Then so is its caller.
    pub may_abandon: bool,
    pub body: Vec<Statement>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Purpose {
    /// The runtime runs it, with no arguments.
    Handler,
    /// An animation block. It takes its object, until [`batch`] makes it a loop over many.
    Animation,
    /// Other functions call it.
    Function { result: Option<Type> },
    /// A call starts it as a script. Lowering leaves none of these.
    Script,
    /// The runtime runs it with a frame and a resume point.
    Resumable,
    /// Nothing can reach it, and its body has been dropped.
    #[default]
    Unused,
}

impl Purpose {
    /// Whether the runtime calls it.
    pub fn is_entry(self) -> bool {
        matches!(self, Purpose::Handler | Purpose::Animation | Purpose::Resumable)
    }
}

impl Function {
    pub fn new(name: String, purpose: Purpose) -> Function {
        Function { name, purpose, ..Function::default() }
    }

    pub fn add_local(&mut self, ty: Type) -> LocalId {
        self.locals.push(ty);
        LocalId(self.locals.len() as u32 - 1)
    }

    pub fn add_parameter(&mut self, ty: Type) -> LocalId {
        let local = self.add_local(ty);
        self.parameters.push(local);
        local
    }

    pub fn load(&self, local: LocalId) -> Expression {
        Expression::local(local, self.locals[local.index()])
    }

    pub fn add_label(&mut self) -> Label {
        self.label_count += 1;
        Label(self.label_count - 1)
    }

    /// Makes each `return` in a body go on after that body, with its value in `result`.
    pub fn without_returns(
        &mut self,
        mut body: Vec<Statement>,
        result: Option<LocalId>,
    ) -> Vec<Statement> {
        let keep = |value: Option<Expression>| match result {
            Some(result) => value.map(|value| Statement::set_local(result, value)),
            None => value.map(Statement::Evaluate),
        };
        if let Some(Statement::Return(value)) =
            body.pop_if(|last| matches!(last, Statement::Return(_)))
        {
            body.extend(keep(value));
        }
        let mut end = None;
        replace_statements(&mut body, &mut |statement, output| match statement {
            Statement::Return(value) => {
                output.extend(keep(value));
                output.push(Statement::Break(*end.get_or_insert_with(|| self.add_label())));
            }
            other => output.push(other),
        });
        Statement::labelled(end, body)
    }
}

/// Names a [`Statement::Labelled`] within its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
    /// An element of an array or a column. Its operand is an index that is known to be in range.
    Element(TableId),
    /// An element of a table that is chosen at run time. The operands are its number and the index.
    Indirect,
    /// How many elements a table has, and how many it has room for. The operand is its number.
    Length,
    Capacity,
}

impl Place {
    pub fn local(self) -> Option<LocalId> {
        match self {
            Place::Local(local) => Some(local),
            _ => None,
        }
    }
    pub fn table(self) -> Option<TableId> {
        match self {
            Place::Global(table) | Place::Element(table) => Some(table),
            _ => None,
        }
    }
}
