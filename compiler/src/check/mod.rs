//! From the syntax tree to the IR, in one pass that also finds every semantic error.
//!
//! The pass follows the source, since gpl declares each name before its use. A construct is checked
//! after those inside it, and one with an error stands for the int 0, so that checking can go on.
//!
//! - `declarations` makes tables and objects, and runs each through `build_time` to find the
//!   errors that depend on values.
//! - `statements`, `expressions` and `references` check and lower what is in blocks.
//! - `attributes` spells out what writing an attribute entails.
//! - `errors` words the mistakes that all of these find.

mod attributes;
mod build_time;
mod declarations;
mod errors;
mod expressions;
mod references;
mod scope;
mod statements;
mod types;

use std::path::Path;

use gpl_runtime::attribute::{Attribute, Role, Shape};
use gpl_runtime::fault::Budget;
use gpl_runtime::input::Event;
use gpl_runtime::manifest::{BlockId, Site, SiteId};
use gpl_runtime::settings::RESERVED;
use gpl_runtime::value::Type;
use rustc_hash::FxHashSet;

use crate::diagnostics::{Diagnostic, MAX_SHOWN};
use crate::ir::{Block, LocalId, Program};
use crate::source::{Source, Span};
use crate::syntax::{Parsed, ast};
use build_time::Evaluator;
use scope::{Animation, Binding, Meaning, Objects, Scope};

pub fn check(parsed: &Parsed, source: &Source) -> Result<Program, Vec<Diagnostic>> {
    let mut checker = Checker::new(source, &parsed.items);
    for item in &parsed.items {
        match item {
            ast::Item::Declaration(declaration) => checker.declaration(declaration),
            ast::Item::Handler { event, body } => checker.handler(*event, body),
            ast::Item::Animation { header, body } => checker.animation(header, body),
        }
    }
    match &parsed.error {
        Some(syntax_error) => checker.errors.push(syntax_error.clone()),
        None => checker.end_of_file(),
    }
    if checker.errors.is_empty() { Ok(checker.into_program()) } else { Err(checker.errors) }
}

struct Checker<'a> {
    source: &'a Source,
    items: &'a [ast::Item<'a>],
    program: Program,
    errors: Vec<Diagnostic>,
    scope: Scope<'a>,
    /// The block that statements are being made for.
    block: BlockId,
    /// Holds an assignment's index while the rest of it runs.
    index_local: Option<LocalId>,
    loop_depth: u32,
    /// Indexed by `SiteId`.
    site_spans: Vec<Span>,
    evaluator: Evaluator,
    budget: Budget,
    /// The objects declared so far, unless some array's size is not known until start-up.
    object_count: Option<i32>,
    group_count: u32,
    shapes_in_use: FxHashSet<Shape>,
    attributes_in_use: FxHashSet<Attribute>,
}

impl<'a> Checker<'a> {
    fn new(source: &'a Source, items: &'a [ast::Item<'a>]) -> Checker<'a> {
        let file_name = Path::new(&source.name).file_name().unwrap_or_default();
        Checker {
            source,
            items,
            program: Program::new(file_name.to_string_lossy().into_owned()),
            errors: Vec::new(),
            scope: Scope::default(),
            block: BlockId::DECLARATIONS,
            index_local: None,
            loop_depth: 0,
            site_spans: Vec::new(),
            evaluator: Evaluator::default(),
            budget: Budget::default(),
            object_count: Some(0),
            group_count: 0,
            shapes_in_use: FxHashSet::default(),
            attributes_in_use: FxHashSet::default(),
        }
    }

    fn handler(&mut self, event: Event, body: &'a [ast::Statement<'a>]) {
        let is_input = !matches!(event, Event::Initialization | Event::Termination);
        let block = self.add_block(format!("{}{event}", if is_input { "on_" } else { "" }));
        self.program.manifest.events.entry(event).or_default().push(block);
        self.fill_block(block, body);
    }

    fn animation(&mut self, header: &ast::Header<'a>, body: &'a [ast::Statement<'a>]) {
        // After an error the body is still checked, as that of a block that nothing can run.
        let block = self.animation_header(header).unwrap_or_else(|error| {
            self.report(*error, header.span);
            self.add_block(header.name.text.into())
        });
        let object = self.program.blocks[block.index()].add_local(Type::Int);
        self.program.blocks[block.index()].parameters.push(object);
        let meaning = Meaning::Objects(Objects::parameter(header.shape, object));
        self.scope.parameter = Some(Binding { name: header.parameter, meaning });
        self.fill_block(block, body);
        self.scope.parameter = None;
    }

    fn animation_header(&mut self, header: &ast::Header<'a>) -> Result<BlockId, Box<Diagnostic>> {
        let ast::Header { name, shape, .. } = *header;
        if self.scope.global(name.text).is_none() {
            self.declare_animation(name, shape);
        }
        let binding = self.scope.global_mut(name.text);
        let Meaning::Animation(animation) = &mut binding.meaning else {
            return Err(errors::not_an_animation(name, binding.name).into());
        };
        if let Some(first_body) = animation.body {
            return Err(errors::second_body(name, first_body).into());
        }
        animation.body = Some(name.span);
        if animation.shape != shape {
            return Err(errors::header_differs(header, animation.shape, binding.name).into());
        }
        Ok(animation.block)
    }

    fn declare_animation(&mut self, name: ast::Name<'a>, shape: Shape) {
        let block = self.add_block(name.text.into());
        self.scope.declare(
            name,
            Meaning::Animation(Animation { block, shape, body: None, first_use: None }),
        );
    }

    fn add_block(&mut self, name: String) -> BlockId {
        self.program.blocks.push(Block::new(name));
        BlockId(self.program.blocks.len() as u32 - 1)
    }

    fn fill_block(&mut self, block: BlockId, body: &'a [ast::Statement<'a>]) {
        (self.block, self.index_local) = (block, None);
        self.program.blocks[block.index()].body = self.body(body);
    }

    fn end_of_file(&mut self) {
        let mut bodiless: Vec<_> =
            self.scope.globals().filter_map(Binding::used_without_body).collect();
        bodiless.sort_by_key(|(name, ..)| name.text);
        for (name, shape, first_use) in bodiless {
            self.report(errors::no_body(name, shape, first_use), self.source.end());
        }
        for (name, wanted) in RESERVED {
            let Some(binding) =
                self.scope.global(name).filter(|binding| binding.symbol().is_some())
            else {
                continue;
            };
            if binding.meaning.is_array() || !binding.meaning.ty().fits(wanted) {
                self.errors.push(errors::reserved_type(binding, wanted));
            }
        }
    }

    fn into_program(mut self) -> Program {
        let symbols = self
            .scope
            .globals()
            .filter_map(|global| Some((global.name.text.into(), global.symbol()?)));
        self.program.manifest.symbols = symbols.collect();
        for &attribute in Attribute::ALL {
            let is_read_by_runtime = attribute.info().role != Role::User
                && self.shapes_in_use.iter().any(|shape| attribute.belongs_to(*shape));
            if is_read_by_runtime || self.attributes_in_use.contains(&attribute) {
                let length = self.object_count.map(|count| count as u32);
                self.program.manifest.tables[attribute.column().index()].length = length;
            }
        }
        self.program
    }

    /// The classic format puts an error on the line where its whole construct ends.
    fn report(&mut self, mut error: Diagnostic, construct: Span) {
        error.classic = format!(
            "Semantic error on line {}: {}",
            self.source.line(construct.end),
            error.classic
        );
        self.errors.push(error);
    }

    /// A hint may search every name, so none is worked out for an error that will not be shown.
    fn hint(&self, search: impl FnOnce() -> Option<String>) -> Option<String> {
        (self.errors.len() < MAX_SHOWN).then(search)?
    }

    /// Registers a place where something can go wrong at run time.
    fn site(&mut self, span: Span, array: &str) -> SiteId {
        let (line, column) = (self.source.line(span.start), self.source.column(span.start));
        self.program.manifest.sites.push(Site { line, column, array: array.into() });
        self.site_spans.push(span);
        SiteId(self.site_spans.len() as u32 - 1)
    }
}
