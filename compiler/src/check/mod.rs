//! Gives every expression a type, chooses what each call means, and finds the mistakes that remain.
//!
//! It takes the resolved [`Names`], which lead to the syntax trees, and returns a [`tree::Program`].
//!
//! 1. `declarations` checks the globals in order. The `evaluator` runs each as far as it can, which gives
//!    constants their values and finds the errors that depend on those.
//! 2. `statements` checks each body, through `expressions`, `variables` and `calls`.
//! 3. `routines` checks each generic function again for each set of types that it has been used with.
//! 4. `whole_program` does what needs every body, such as working out what can wait.
//!
//! A construct is checked after those inside it. One that has an error stands for the int 0, so that checking
//! can go on. `errors` words the mistakes that gpl's classic format has its own text for, and `warnings` has
//! what is only suspect.

mod arguments;
mod arrays;
mod assignments;
mod calls;
mod class_cycles;
mod classes;
mod data_files;
mod declarations;
mod errors;
mod evaluator;
mod expressions;
mod functions;
mod game_name;
mod intrinsics;
mod letter_case;
mod literals;
mod loops;
mod objects;
mod print;
mod routines;
mod schemas;
mod start_up;
mod statements;
mod statics;
mod switches;
pub mod tree;
mod types;
mod variables;
mod waiting;
mod warnings;
mod whole_program;

use gpl_abi::attribute::Shape;
use gpl_abi::data::Schema;
use gpl_abi::fault::Budget;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::library::Hook;
use crate::resolve::definitions::{DefinitionId, Home, RoutineId};
use crate::resolve::element::Element;
use crate::resolve::index::Index;
use crate::resolve::report::Report;
use crate::resolve::{Names, Viewpoint};
use crate::source::{Sources, Span};
use evaluator::{Evaluator, Known};
pub use print::print;
use start_up::StartUp;
use types::Type;
use waiting::Waiting;

pub struct Checked<'a> {
    /// It is `None` if the report has an error, or if a syntax error has left part of the program out.
    pub program: Option<tree::Program>,
    pub report: Report<'a>,
    pub index: Index,
}

/// Adds to the report and the index that resolving has begun.
pub fn check<'a>(names: &'a Names<'a>, mut report: Report<'a>, index: Index) -> Checked<'a> {
    report.begin_phase();
    let mut checker = Checker {
        names,
        report,
        index,
        here: Here::default(),
        known: Known::default(),
        item_types: FxHashMap::default(),
        evaluator: Evaluator::default(),
        budget: Budget::default(),
        start_up: StartUp::default(),
        statics: statics::Statics::default(),
        waiting: Waiting::default(),
        routines: routines::Routines::new(names),
        enclosures: Vec::new(),
        structs: vec![None; names.types.structs.len()],
        usage: tree::Usage::default(),
        class_uses: classes::ClassUses::default(),
        first_uses: FxHashMap::default(),
        destroyed: FxHashSet::default(),
    };
    let declarations =
        names.declarations.iter().filter_map(|(home, item)| checker.global(*home, item)).collect();
    let is_generic = |routine: &RoutineId| {
        names.routine(*routine).signature().is_some_and(|signature| signature.is_generic())
    };
    let plain = names.bodies.iter().copied().filter(|routine| !is_generic(routine));
    let mut bodies: Vec<_> =
        plain.map(|routine| (routine, checker.routine_body(routine, Vec::new()))).collect();
    checker.check_instances();
    bodies.append(&mut checker.routines.bodies);
    let program = if names.is_whole { checker.whole_program(declarations, bodies) } else { None };
    Checked { program, report: checker.report, index: checker.index }
}

struct Checker<'a> {
    names: &'a Names<'a>,
    report: Report<'a>,
    index: Index,
    here: Here,
    known: Known,
    /// The types of the variables of loops and the parameters of unnamed functions, which need not be written.
    item_types: FxHashMap<DefinitionId, Type>,
    /// It holds the state of the globals after the declarations so far.
    evaluator: Evaluator,
    budget: Budget,
    start_up: StartUp,
    statics: statics::Statics,
    waiting: Waiting,
    routines: routines::Routines,
    /// The unnamed functions around what is being checked, the innermost last.
    enclosures: Vec<functions::Enclosure>,
    /// Each struct with its defaults, once those have been checked.
    structs: Vec<Option<Schema>>,
    usage: tree::Usage,
    class_uses: classes::ClassUses,
    /// Where each animation block is first given to an object.
    first_uses: FxHashMap<RoutineId, Span>,
    destroyed: FxHashSet<Shape>,
}

/// Where the checker is.
#[derive(Clone, Default)]
struct Here {
    home: Home,
    routine: RoutineId,
    /// In a generic function, the types that its parameters stand for.
    types: Vec<Element>,
    /// What the routine returns. For an unnamed function that may not be known before its first `return`.
    result: Option<Option<Element>>,
    /// How many loops are around the statement that is being checked, and how many switches.
    loops: usize,
    switches: usize,
}

impl<'a> Checker<'a> {
    fn sources(&self) -> &'a Sources {
        &self.names.project.sources
    }

    fn view(&self) -> Viewpoint<'a, 'a> {
        self.names.seen_from(self.here.home)
    }

    fn is_global(&self) -> bool {
        self.here.routine == RoutineId::DECLARATIONS
    }

    fn note_call(&mut self, callee: RoutineId, span: Span) {
        self.start_up.note_call(self.here.routine, callee, span);
        self.waiting.note_call(self.here.routine, callee, span);
    }

    /// Notes a call that is not written, but that lowering will make.
    fn note_call_of_hook(&mut self, hook: Hook, span: Span) {
        self.note_call(
            self.names.hook(hook).expect("a program with objects has their hooks"),
            span,
        );
    }
}
