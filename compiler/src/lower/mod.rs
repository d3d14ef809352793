//! From the typed tree to the IR. The checker has found every error, so nothing here can fail.
//!
//! 1. `routines` makes a function for each routine, with the same number.
//! 2. `declarations` lowers the globals into the function that runs at start-up.
//! 3. `statements` lowers each body, through `expressions`, `variables`, `calls` and their neighbours.
//!    `data` flattens every value that is not plain, and `instances` passes those to functions.
//! 4. `methods` and `classes` write the functions that no source has.
//! 5. [`Lowerer::finish`] runs the steps that need the whole program. One of them is `waiting`, which turns
//!    the functions that wait into plain code.
//!
//! `saving` tells the runtime, on the way, what it needs to carry a save through an update.
//!
//! A save of version 1 knows a waiting function by the numbers of its locals. So the order in which locals
//! are made here must not change, and any new one has to be listed in `added_since_version_1`.

mod active;
mod arguments;
mod arrays;
mod assignments;
mod builder;
mod calls;
mod classes;
mod columns;
mod data;
mod declarations;
mod expressions;
mod instances;
mod lists;
mod loops;
mod methods;
mod objects;
mod recursion;
mod routines;
mod saving;
mod scripts;
mod speakers;
mod statements;
mod symbols;
mod variables;
mod waiting;

use std::cell::OnceCell;

use gpl_abi::manifest::{FunctionId, Site, SiteId};
use rustc_hash::FxHashMap;

use crate::check::tree::{self, Heading};
use crate::ir::{CallGraph, Expression, Program};
use crate::library::Hook;
use crate::resolve::Names;
use crate::resolve::definitions::{DefinitionId, Home, Routine, RoutineId};
use crate::source::{Sources, Span};
use active::Actives;
use arrays::Array;
use builder::Builder;
use data::effects::Effects;
use data::{Holders, Known, Path};
use instances::Instances;
use symbols::Symbols;

pub fn lower(tree: &tree::Program, names: &Names) -> Program {
    let mut lowerer = Lowerer {
        tree,
        names,
        program: Program::empty(),
        builder: Builder::new(FunctionId::DECLARATIONS, Home::default()),
        values: FxHashMap::default(),
        arrays: FxHashMap::default(),
        paths: FxHashMap::default(),
        known: FxHashMap::default(),
        routines: vec![None],
        holders: Holders::default(),
        instances: Instances::default(),
        effects: OnceCell::new(),
        symbols: Symbols::default(),
        actives: Actives::default(),
        starters: FxHashMap::default(),
        running_objects: FxHashMap::default(),
        has_unplaced_objects: false,
    };
    lowerer.describe_program();
    lowerer.add_routines();
    lowerer.declarations();
    lowerer.routine_bodies();
    lowerer.describe_closures();
    lowerer.program.utterances = speakers::find(tree, names);
    if names.has_objects() {
        lowerer.connect_object_blocks();
        lowerer.connect_methods();
    }
    lowerer.finish()
}

struct Lowerer<'a> {
    tree: &'a tree::Program,
    names: &'a Names<'a>,
    program: Program,
    builder: Builder,
    /// The IR for each variable or object that has been declared so far.
    values: FxHashMap<DefinitionId, Expression>,
    arrays: FxHashMap<DefinitionId, Array>,
    /// A variable is in one of these instead if it is not plain, or is another name for something.
    paths: FxHashMap<DefinitionId, Path>,
    known: FxHashMap<DefinitionId, Known>,
    /// For each function, the routine that it is made of.
    routines: Vec<Option<RoutineId>>,
    holders: Holders,
    instances: Instances,
    effects: OnceCell<Effects>,
    symbols: Symbols,
    actives: Actives,
    /// For each function that is started, the one that runs it as a script.
    starters: FxHashMap<FunctionId, FunctionId>,
    /// For each placeholder that a function names, the global with the object that its block is running for.
    running_objects: FxHashMap<DefinitionId, Expression>,
    /// Whether some declared objects get their places only when the game runs.
    has_unplaced_objects: bool,
}

/// An expression that has been lowered. An object is an int if it is the object itself, or else a reference.
#[derive(Clone)]
struct Lowered {
    ir: Expression,
    ty: tree::Type,
    span: Span,
}

impl<'a> Lowerer<'a> {
    /// The steps that need every function.
    fn finish(mut self) -> Program {
        let waits: Vec<_> = (0..self.routines.len() as u32)
            .map(|function| self.waits(FunctionId(function)))
            .collect();
        let graph = CallGraph::new(&self.program.functions);
        self.program.drop_unused_functions(&graph);
        self.publish_running_objects();
        self.find_varying_declarations(&graph);
        self.pass_active_objects();

        self.describe_for_saves(&waits);
        waiting::run(&mut self.program, waits, &self.names.project.sources);

        let graph = CallGraph::new(&self.program.functions);
        saving::find_starting_events(&mut self.program, &graph);
        recursion::limit(&mut self.program, &graph, self.names);
        recursion::mark_abandoners(&mut self.program, &graph);
        columns::plan(&mut self.program, self.names.has_objects(), self.has_unplaced_objects);
        self.publish_names();
        self.program
    }

    fn sources(&self) -> &'a Sources {
        &self.names.project.sources
    }

    fn heading(&self, routine: RoutineId) -> &'a Heading {
        &self.tree.headings[routine.index()]
    }

    /// The resolver's routine that one is, or is made from.
    fn routine(&self, id: RoutineId) -> &'a Routine<'a> {
        self.names.routine(self.heading(id).origin)
    }

    fn is_global(&self) -> bool {
        self.builder.function == FunctionId::DECLARATIONS
    }

    fn is_in_library(&self) -> bool {
        self.names.is_in_library(self.builder.home)
    }

    fn hook(&self, hook: Hook) -> FunctionId {
        function_of(self.names.hook(hook).expect("a program with objects has their hooks"))
    }

    /// Registers a place where something can go wrong at run time, and the name that it concerns.
    fn site(&mut self, span: Span, name: &str) -> SiteId {
        let sources = self.sources();
        let sites = &mut self.program.manifest.sites;
        sites.push(Site {
            file: sources.file_index(span.start) as u32,
            line: sources.line(span.start),
            column: sources.column(span.start),
            name: name.into(),
        });
        SiteId(sites.len() as u32 - 1)
    }
}

fn function_of(routine: RoutineId) -> FunctionId {
    FunctionId(routine.0)
}
