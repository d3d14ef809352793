//! From the syntax trees to the IR, finding every semantic error on the way.
//!
//! 1. All that can be used before it appears is registered: `members` first, and then `functions`,
//!    `classes` with their `methods`, and the scenes and notifications of `events`.
//! 2. `declarations`, `arrays` and `objects` make the globals in order, and try each out in
//!    `build_time` to find the errors that depend on values.
//! 3. `blocks` checks and lowers the bodies, through `statements`, `assignments`, `expressions`,
//!    `references`, `calls`, `lists` and `scripts`. `attributes` spells out what writing one entails.
//! 4. `whole_program` does what needs the graph of calls, with `active` for `this` and `waiting` for
//!    what can wait. `keys` names all that a save holds.
//!
//! A construct is checked after those inside it, and one with an error stands for the int 0, so that
//! checking can go on. `errors` words the mistakes that gpl's classic format has its own text for,
//! and `warnings` what is only suspect. `index` notes each name on the way.

mod active;
mod arrays;
mod assertions;
mod assignments;
mod attributes;
mod blocks;
mod build_time;
mod callees;
mod calls;
mod classes;
mod constants;
mod declarations;
mod errors;
mod events;
mod expressions;
mod frame;
mod functions;
mod game_name;
pub mod index;
mod keys;
mod letter_case;
mod lifetimes;
mod lists;
mod loops;
mod members;
mod methods;
mod names;
mod objects;
mod placeholders;
mod plain_strings;
mod references;
mod scope;
mod scripts;
mod statements;
mod types;
mod waiting;
mod warnings;
mod whole_program;

use std::cell::RefCell;
use std::path::Path;

use gpl_abi::fault::Budget;
use gpl_abi::manifest::{FunctionId, Site, SiteId};
use rustc_hash::FxHashMap;

use crate::diagnostics::{Diagnostic, MAX_SHOWN, Severity};
use crate::ir::Program;
use crate::modules::Project;
use crate::source::{Sources, Span};
use crate::syntax::Parsed;
use crate::syntax::ast::Item;
use active::Actives;
use build_time::Evaluator;
use classes::Classes;
use events::Events;
use frame::Frame;
use functions::Function;
use index::Index;
use keys::Definitions;
use members::Members;
use methods::Methods;
use scope::Scope;
use waiting::Waiting;
use whole_program::StartUp;

#[derive(Default)]
pub struct Checked {
    /// `None` if there is an error among the diagnostics.
    pub program: Option<Program>,
    pub diagnostics: Vec<Diagnostic>,
    pub index: Index,
}

pub fn check(project: &Project, files: &[Parsed]) -> Checked {
    // With a module missing or cut short, every use of its names would be one more error.
    let broken = files[1..].iter().flat_map(|file| file.errors.clone());
    let import_errors: Vec<_> = project.errors.iter().cloned().chain(broken).collect();
    if !import_errors.is_empty() {
        return Checked { diagnostics: import_errors, ..Checked::default() };
    }
    let mut checker = Checker::new(project, files);
    checker.each_item(Checker::register_members);
    checker.each_item(Checker::register);
    checker.create_named_objects();
    checker.each_item(Checker::declare);
    checker.finish_block();
    checker.each_item(Checker::define);
    checker.item = usize::MAX;
    match files[0].errors.first() {
        Some(_) => {
            // Objects and members can be used before they appear, so those cut off would all be missed.
            if checker.has_objects() {
                checker.diagnostics.clear();
            }
            checker
                .diagnostics
                .extend(files[0].errors.iter().map(|error| (usize::MAX, error.clone())))
        }
        None => checker.whole_program(),
    }
    checker.diagnostics.sort_by_key(|(item, _)| *item);
    let diagnostics: Vec<_> =
        checker.diagnostics.into_iter().map(|(_, diagnostic)| diagnostic).collect();
    let is_sound = diagnostics.iter().all(|diagnostic| diagnostic.severity == Severity::Warning);
    Checked {
        program: is_sound.then_some(checker.program),
        diagnostics,
        index: checker.index.into_inner(),
    }
}

struct Checker<'a> {
    project: &'a Project,
    sources: &'a Sources,
    files: &'a [Parsed<'a>],
    program: Program,
    /// Each after the number of its item, by which they are put into source order.
    diagnostics: Vec<(usize, Diagnostic)>,
    /// The number of the item being checked.
    item: usize,
    /// By item, the block that its body goes into.
    bodies: Vec<FunctionId>,
    scope: Scope<'a>,
    functions: FxHashMap<FunctionId, Function<'a>>,
    members: Members<'a>,
    methods: Methods<'a>,
    classes: Classes<'a>,
    events: Events,
    actives: Actives,
    waiting: Waiting,
    /// By function, the block that starts it as a script.
    starters: FxHashMap<FunctionId, FunctionId>,
    definitions: Definitions,
    lifetimes: lifetimes::Lifetimes,
    placeholders: placeholders::Placeholders,
    /// It is added to by lookups, which change nothing else.
    index: RefCell<Index>,
    frame: Frame,
    /// Indexed by `SiteId`.
    site_spans: Vec<Span>,
    evaluator: Evaluator,
    budget: Budget,
    start_up: StartUp<'a>,
}

impl<'a> Checker<'a> {
    fn new(project: &'a Project, files: &'a [Parsed<'a>]) -> Checker<'a> {
        let mut program = Program::empty();
        project.views.iter().for_each(|(view, span)| _ = program.handle_of(view, *span));
        let without_folder =
            |name| Path::new(name).file_name().unwrap_or_default().display().to_string();
        program.manifest.files =
            project.sources.files.iter().map(|file| without_folder(&file.name)).collect();
        Checker {
            project,
            sources: &project.sources,
            files,
            program,
            diagnostics: Vec::new(),
            item: 0,
            bodies: Vec::new(),
            scope: Scope::new(project),
            functions: FxHashMap::default(),
            members: Members::default(),
            methods: Methods::default(),
            classes: Classes::default(),
            events: Events::default(),
            actives: Actives::default(),
            waiting: Waiting::default(),
            starters: FxHashMap::default(),
            definitions: Vec::new(),
            lifetimes: Default::default(),
            placeholders: Default::default(),
            index: RefCell::default(),
            frame: Frame::new(FunctionId::DECLARATIONS),
            site_spans: Vec::new(),
            evaluator: Evaluator::default(),
            budget: Budget::default(),
            start_up: StartUp::default(),
        }
    }

    /// One pass over all modules, each after those that it imports.
    fn each_item(&mut self, pass: fn(&mut Self, &'a Item<'a>)) {
        self.item = 0;
        let visit = |checker: &mut Self, item| {
            checker
                .bodies
                .resize(checker.bodies.len().max(checker.item + 1), FunctionId::DECLARATIONS);
            pass(checker, item);
            checker.item += 1;
        };
        let mut scenes = 1..;
        for &module in &self.project.order {
            for item in &self.files[module].items {
                self.scope.visit(module, 0);
                visit(self, item);
                if let Item::Scene { items, .. } = item {
                    self.scope.visit(module, scenes.next().unwrap_or_default());
                    items.iter().for_each(|inner| visit(self, inner));
                }
            }
        }
    }

    fn is_in_library(&self) -> bool {
        self.project.modules[self.scope.module].path.is_none()
    }

    /// The classic format puts an error on the line where its whole construct ends.
    fn report(&mut self, diagnostic: Diagnostic, construct: Span) {
        let kind =
            if diagnostic.severity == Severity::Error { "Semantic error" } else { "Warning" };
        self.diagnostics
            .push((self.item, diagnostic.with_classic_line(kind, construct, self.sources)));
    }

    /// Reports something for which the classic format has no rule.
    fn complain(&mut self, diagnostic: Diagnostic) {
        let span = diagnostic.span;
        self.report(diagnostic, span);
    }

    /// A hint may search every name, so none is worked out for an error that will not be shown.
    fn hint(&self, search: impl FnOnce() -> Option<String>) -> Option<String> {
        (self.diagnostics.len() < MAX_SHOWN).then(search)?
    }

    /// Registers a place where something can go wrong at run time, and the name that it concerns.
    fn site(&mut self, span: Span, name: &str) -> SiteId {
        let (line, column) = (self.sources.line(span.start), self.sources.column(span.start));
        let file = self.sources.file_index(span.start) as u32;
        self.program.manifest.sites.push(Site { file, line, column, name: name.into() });
        self.site_spans.push(span);
        SiteId(self.site_spans.len() as u32 - 1)
    }
}
