//! What can be settled only when every block has been checked.

use gpl_abi::attribute::{Attribute, Role, Shape};
use gpl_abi::builtins::Builtin;
use gpl_abi::limits::{LIBRARY_RECURSION, MAX_RECURSION};
use gpl_abi::manifest::{FunctionId, Symbol};
use gpl_abi::settings::{self, RESERVED};
use gpl_abi::value::Type;
use rustc_hash::{FxHashMap, FxHashSet};

use super::scope::Meaning;
use super::{Checker, errors};
use crate::diagnostics::{Diagnostic, Severity};
use crate::ir::{self, CallGraph, Comparison, Expression, Operation, Purpose, Statement};
use crate::lower;
use crate::source::Span;
use crate::syntax::ast::Name;

/// What is noted on the way about the order of things at start-up.
#[derive(Default)]
pub struct StartUp<'a> {
    /// Whether some objects get their places only when the game runs.
    pub has_unplaced_objects: bool,
    /// By block, where it is first given to an object.
    pub first_uses: FxHashMap<u32, Span>,
    /// The globals in the order that they come to exist.
    globals: Vec<Name<'a>>,
    /// By block, how many of those have to exist for it to run.
    needs: FxHashMap<FunctionId, usize>,
    /// The calls in declarations, each with how many globals exist by then.
    calls: Vec<(FunctionId, Span, usize)>,
}

impl<'a> StartUp<'a> {
    /// Returns how many globals exist with this one.
    pub fn add(&mut self, global: Name<'a>) -> usize {
        self.globals.push(global);
        self.globals.len()
    }

    pub fn note_need(&mut self, block: FunctionId, global_count: usize) {
        let need = self.needs.entry(block).or_default();
        *need = global_count.max(*need);
    }

    pub fn note_call(&mut self, caller: FunctionId, callee: FunctionId, span: Span) {
        if caller == FunctionId::DECLARATIONS {
            self.calls.push((callee, span, self.globals.len()));
        }
    }
}

impl Checker<'_> {
    pub(super) fn whole_program(&mut self) {
        for &module in &self.project.order {
            self.check_forwards(module);
            self.check_reserved_variables(module);
        }
        (self.project.modules.len()..self.scope.modules.len())
            .for_each(|scene| self.check_forwards(scene));
        if self.has_objects() {
            self.check_class_cycles();
            self.connect_object_blocks();
            self.connect_methods();
        }
        let (waits, graph) = (self.infer_waiting(), CallGraph::new(&self.program.functions));
        self.check_early_calls(&graph);
        if self.diagnostics.iter().any(|(_, diagnostic)| diagnostic.severity == Severity::Error) {
            return;
        }
        self.warn_of_unused();
        self.warn_of_letter_case();
        self.program.drop_unused_functions(&graph);
        self.drop_needless_checks();
        self.publish_running_objects();
        self.find_varying_declarations(&graph);
        self.name_resources();
        self.pass_active_objects();
        self.blame_dispatchers(&waits);
        self.find_changing_globals();
        self.fingerprint_waiting(&waits);
        lower::run(&mut self.program, waits, self.sources);
        let graph = CallGraph::new(&self.program.functions);
        self.find_starting_events(&graph);
        self.limit_recursion(&graph);
        self.mark_abandoners(&graph);
        self.plan_columns();
        self.publish_names();
        self.name_storage();
    }

    fn check_forwards(&mut self, module: usize) {
        let mut bodiless = Vec::new();
        for global in self.scope.modules[module].globals.values() {
            if let Meaning::Animation(animation) = global.meaning
                && let (None, Some(first_use)) =
                    (animation.body, self.start_up.first_uses.get(&animation.block.0))
            {
                bodiless.push((
                    global.name.text,
                    errors::no_body(global.name, animation.kind, *first_use),
                ));
            }
        }
        bodiless.sort_by_key(|(name, _)| *name);
        bodiless.into_iter().for_each(|(_, error)| {
            let file = self.sources.file(error.span.start).span;
            self.report(error, file)
        });
    }

    fn check_reserved_variables(&mut self, module: usize) {
        for (name, wanted) in RESERVED {
            let binding = self.scope.modules[module]
                .globals
                .get(name)
                .filter(|binding| binding.symbol.is_some());
            if let Some(binding) = binding
                .filter(|binding| binding.meaning.is_array() || !binding.meaning.ty().fits(wanted))
            {
                self.diagnostics.push((self.item, errors::reserved_type(binding, wanted)));
            }
        }
    }

    /// A function may be written after a declaration that calls it, and so use globals that come later.
    fn check_early_calls(&mut self, graph: &CallGraph) {
        let need = |block| self.start_up.needs.get(&FunctionId(block as u32)).copied().unwrap_or(0);
        let mut needs: Vec<_> = (0..self.program.functions.len()).map(need).collect();
        graph.spread_to_callers(&mut needs);
        for (function, span, existing) in std::mem::take(&mut self.start_up.calls) {
            if needs[function.index()] > existing {
                let (global, name) =
                    (self.start_up.globals[needs[function.index()] - 1], self.written_name(span));
                let error = Diagnostic::error(
                    span,
                    format!("`{name}` uses `{}`, which does not exist yet here", global.text),
                );
                self.complain(
                    error
                        .related(global.span, "declared here")
                        .help("move this call below that declaration"),
                );
            }
        }
    }

    /// Each function that can lead to a recursion takes its depth as one more argument, and checks it.
    fn limit_recursion(&mut self, graph: &CallGraph) {
        let mut is_counted = vec![true; self.program.functions.len()];
        graph.leaves_first().into_iter().for_each(|block| is_counted[block] = false);
        for index in (0..is_counted.len()).filter(|index| is_counted[*index]) {
            let mut inner_depth = Expression::int(1);
            if let Purpose::Function { .. } = self.program.functions[index].purpose {
                let is_library = self
                    .functions
                    .get(&FunctionId(index as u32))
                    .is_some_and(|function| function.is_library);
                let limit = MAX_RECURSION + if is_library { LIBRARY_RECURSION } else { 0 };
                let block = &mut self.program.functions[index];
                inner_depth = Expression::local(block.add_parameter(Type::Int), Type::Int);
                if let Some(site) = block.site {
                    let is_too_deep = inner_depth
                        .clone()
                        .compare(Comparison::Greater, Expression::int(limit as i32));
                    block.body.insert(
                        0,
                        Statement::when(
                            is_too_deep,
                            [Statement::call(Builtin::TooDeep, [site.into()]), Statement::Abandon],
                        ),
                    );
                    inner_depth = inner_depth.plus(1);
                }
            }
            ir::replace_statements(
                &mut self.program.functions[index].body,
                &mut |mut statement, output| {
                    if let Statement::Call { function, arguments, .. } = &mut statement {
                        arguments.extend(is_counted[function.index()].then(|| inner_depth.clone()));
                    }
                    output.push(statement);
                },
            );
        }
    }

    fn mark_abandoners(&mut self, graph: &CallGraph) {
        let abandons = |block: &ir::Function| {
            block
                .body
                .iter()
                .any(|statement| statement.any(&mut |inner| *inner == Statement::Abandon))
        };
        let mut may_abandon: Vec<_> = self.program.functions.iter().map(abandons).collect();
        graph.spread_to_callers(&mut may_abandon);
        self.program
            .functions
            .iter_mut()
            .zip(may_abandon)
            .for_each(|(block, may_abandon)| block.may_abandon = may_abandon);
    }

    /// A column exists if the code names it, or makes a shape that the runtime needs it for.
    fn plan_columns(&mut self) {
        let (mut columns, mut shapes, mut spawned) =
            (FxHashSet::default(), FxHashSet::default(), FxHashSet::default());
        for block in &self.program.functions {
            ir::visit_statements(&block.body, &mut |statement| {
                if let Statement::Assign(target, _) = statement {
                    columns.extend(target.place.table());
                }
            });
            ir::visit_expressions(&block.body, &mut |expression| match expression.operation {
                Operation::Load(place) => columns.extend(place.table()),
                Operation::Collides(_) => columns.extend(Attribute::BOX.map(Attribute::column)),
                Operation::Refer
                | Operation::Resolve
                | Operation::Dereference(_)
                | Operation::CheckAlive(..)
                | Operation::Call(Builtin::ListObjects) => {
                    columns.insert(Attribute::Generation.column());
                }
                Operation::Call(
                    maker @ (Builtin::CreateObjects | Builtin::CreatePlaceholder | Builtin::Spawn),
                ) => {
                    let shape =
                        expression.operands[0].as_int().map(|shape| Shape::ALL[shape as usize]);
                    shapes.extend(shape);
                    spawned.extend(shape.filter(|_| maker == Builtin::Spawn));
                }
                _ => {}
            });
        }
        shapes.extend(self.has_objects().then_some(Shape::Object));
        let has_colliding_lines =
            shapes.contains(&Shape::Line) && columns.contains(&Attribute::Proximity.column());
        for (is_needed, attribute) in [
            (has_colliding_lines, Attribute::BoxOffsetX),
            (has_colliding_lines, Attribute::BoxOffsetY),
            (self.has_objects() || !spawned.is_empty(), Attribute::Generation),
            (
                columns.contains(&Attribute::Align.column())
                    || columns.contains(&Attribute::Sprite.column()),
                Attribute::BoxOffsetX,
            ),
            (columns.contains(&Attribute::Sprite.column()), Attribute::BoxOffsetY),
        ] {
            columns.extend(is_needed.then_some(attribute.column()));
        }
        let manifest = &mut self.program.manifest;
        manifest.keys.spawned =
            Shape::ALL.into_iter().filter(|shape| spawned.contains(shape)).collect();
        // Object 0 is not a real one. It takes the reads and writes that go through `none`.
        let length = (spawned.is_empty() && !self.start_up.has_unplaced_objects)
            .then_some(1 + manifest.placed_objects);
        let is_essential = |attribute: Attribute| {
            matches!(attribute.info().role, Role::Engine | Role::Hidden)
                && shapes.iter().any(|shape| attribute.belongs_to(*shape))
        };
        for column in manifest.columns() {
            if columns.contains(&column) || Attribute::of_column(column).is_some_and(is_essential) {
                manifest.tables[column.index()].length = length;
            }
        }
    }

    /// Where two modules have one name, the importing one's counts.
    fn publish_names(&mut self) {
        let manifest = &mut self.program.manifest;
        // A module's `tick_rate` is only a default, which gpl's own way to set the pace overrides too.
        let sets_own_speed =
            self.scope.modules.iter().any(|module| module.globals.contains_key("animation_speed"));
        for (number, scene) in (1..).zip(&self.events.scene_names) {
            let globals = self.scope.of_scene(number).globals.iter();
            manifest
                .symbols
                .extend(globals.filter_map(|(name, global)| {
                    Some((format!("{scene}.{name}"), global.symbol?))
                }));
        }
        manifest.block_names =
            self.program.functions.iter().map(|block| block.name.clone()).collect();
        for &module in &self.project.order {
            let globals = &self.scope.modules[module].globals;
            let is_own = self.project.modules[module].path.is_some();
            if is_own {
                manifest.symbols.extend(
                    globals
                        .iter()
                        .filter_map(|(name, global)| Some((name.to_string(), global.symbol?))),
                );
            }
            for name in settings::all_names()
                .filter(|name| is_own || *name != "tick_rate" || !sets_own_speed)
            {
                if let Some(Symbol::Variable(table)) =
                    globals.get(name).and_then(|global| global.symbol)
                {
                    manifest.reserved.insert(0, (name.into(), table));
                }
            }
        }
        manifest.reads_gamepads = self.project.imports_library("input")
            || manifest.events.keys().any(|event| event.is_from_gamepad());
    }
}
