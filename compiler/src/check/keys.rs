//! Tells the runtime the names under which everything is saved, and how to know it again after an edit.

use std::path::Path;

use gpl_abi::frame_plan::{Extent, Role, Standing};
use gpl_abi::input::Event;
use gpl_abi::keys::{Key, Number, Variable};
use gpl_abi::manifest::{FunctionId, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Checker;
use super::scope::Meaning;
use crate::ir::{self, CallGraph, Expression, Operation, Origin, Place, Purpose, Statement};
use crate::modules::folder_of;
use crate::source::Span;
use crate::syntax::ast::{self, ExpressionKind, Name, StatementKind};
use crate::syntax::lexer;

/// The functions and events, in the order of their blocks.
pub type Definitions = Vec<Definition>;

pub struct Definition {
    block: FunctionId,
    key: Key,
    source: Span,
    role: Role,
}

impl Checker<'_> {
    /// For a name that is declared where the checker now is.
    pub(super) fn key(&self, name: &str) -> Key {
        let scene =
            self.scope.scene.checked_sub(1).map(|scene| &self.events.scene_names[scene as usize]);
        let name = match scene {
            _ if self.is_in_library() => format!("@{name}"),
            Some(scene) => format!("{scene}.{name}"),
            None => name.into(),
        };
        let file = match &self.project.modules[self.scope.module].path {
            Some(path) => self.file_key(path),
            None => self.program.manifest.files[self.scope.module].clone(),
        };
        Key { name, file }
    }

    /// The folder is hashed, since its name is the author's own business.
    fn file_key(&self, path: &Path) -> String {
        let name = path.file_name().unwrap_or_default().display();
        let folder = folder_of(path).strip_prefix(&self.project.home).unwrap_or(folder_of(path));
        let parts: Vec<_> =
            folder.iter().filter(|part| *part != ".").map(|part| part.to_string_lossy()).collect();
        match parts.is_empty() {
            true => name.to_string(),
            false => format!("{name}#{:08x}", crc32fast::hash(parts.join("/").as_bytes())),
        }
    }

    /// For a scene or a notification.
    pub(super) fn name_number(&mut self, name: Name, value: i32) {
        let key = self.key(&format!("event {}", name.text));
        self.program.manifest.keys.numbers.push(Number { key, value, fingerprint: 0 });
    }

    pub(super) fn name_resources(&mut self) {
        let number =
            |(handle, (resource, _)): (&i32, &(crate::modules::resources::Resource, Span))| {
                let key = Key { name: resource.name.clone(), file: self.file_key(&resource.path) };
                Number { key, value: *handle, fingerprint: 0 }
            };
        let numbers: Vec<_> = self.program.resources.iter().map(number).collect();
        self.program.manifest.keys.numbers.extend(numbers);
        if self.project.imports_library("conversations") {
            let texts = &mut self.program.manifest.keys.texts;
            texts.extend(
                self.program.literal_spans.keys().map(|text| crc32fast::hash(text.as_bytes())),
            );
            texts.sort_unstable();
        }
    }

    /// `is_known` says that its initial value was worked out at build time.
    pub(super) fn name_global(
        &mut self,
        name: &str,
        meaning: &Meaning,
        symbol: Option<Symbol>,
        is_known: bool,
    ) {
        if !self.scope.is_global() {
            return;
        }
        let key = self.key(name);
        let keys = &mut self.program.manifest.keys;
        let (dimensions, is_const) = match meaning {
            Meaning::Array(array) => (extents(&array.dimensions), array.is_const),
            _ => (Vec::new(), is_known),
        };
        let is_array = meaning.is_array();
        match symbol {
            Some(Symbol::Variable(table) | Symbol::Array(table)) => keys.variables.push(Variable {
                key,
                table,
                dimensions,
                can_change: !is_const,
                is_array,
            }),
            Some(Symbol::Objects { group, .. }) => {
                keys.groups[group as usize].dimensions = dimensions
            }
            _ => {}
        }
    }

    pub(super) fn name_definition(
        &mut self,
        block: FunctionId,
        name: &str,
        source: Span,
        body: &[ast::Statement],
    ) {
        let role = match () {
            _ if self.is_in_library() => Role::Library,
            _ if body.iter().any(never_ends) => Role::Background,
            _ => Role::Task,
        };
        self.definitions.push(Definition { block, key: self.key(name), source, role });
    }

    /// A starter goes by the name of what it starts. Only one of the two has a frame before the first turn.
    pub(super) fn name_starter(&mut self, starter: FunctionId, function: FunctionId) {
        let key = match self
            .definitions
            .binary_search_by_key(&function.0, |definition| definition.block.0)
        {
            Ok(position) => self.definitions[position].key.clone(),
            Err(_) => Key {
                name: self.program.functions[function.index()].name.clone(),
                file: String::new(),
            },
        };
        self.program.origins.insert(starter, Origin { key, ..Origin::default() });
    }

    /// Of the words in a block, by which its owner is known again under another name.
    pub(super) fn fingerprint(&self, owner: &str, parts: impl Iterator<Item = Span>) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        for part in parts {
            let words = self
                .sources
                .slice(part)
                .split(|letter: char| !letter.is_alphanumeric() && letter != '_');
            words.filter(|word| *word != owner).for_each(|word| hasher.update(word.as_bytes()));
        }
        hasher.finalize()
    }

    /// Says what an int in a local stands for, if it is in one.
    pub(super) fn mark(&mut self, value: &Expression, standing: Standing) {
        if let Operation::Load(Place::Local(local)) = value.operation {
            self.block().standings.push((local, standing));
        }
    }

    /// Says what a value is called, if it is in a local.
    pub(super) fn name_local(&mut self, value: &Expression, name: impl Into<String>) {
        if let Operation::Load(Place::Local(local)) = value.operation {
            self.block().names.push((local, name.into()));
        }
    }

    pub(super) fn name_locals_of(&mut self, name: &str, meaning: &Meaning) {
        match meaning {
            _ if self.scope.is_global() => {}
            Meaning::Value { ir, .. } => self.name_local(ir, name),
            Meaning::Array(array) => {
                self.name_local(&array.storage.number(), name);
                for (axis, dimension) in array.dimensions.iter().enumerate() {
                    self.name_local(dimension, format!("{name}.{axis}"));
                }
            }
            _ => {}
        }
    }

    pub(super) fn find_changing_globals(&mut self) {
        let mut assigned = FxHashSet::default();
        for block in &self.program.functions[FunctionId::DECLARATIONS.index() + 1..] {
            ir::visit_statements(&block.body, &mut |statement| {
                if let Statement::Assign(target, _) = statement {
                    assigned.extend(target.place.table());
                }
            });
        }
        for variable in &mut self.program.manifest.keys.variables {
            variable.can_change |= assigned.contains(&variable.table) && !variable.is_array;
        }
    }

    /// A game keeps a checkpoint before each of these, in case an update ends a script that it begins.
    pub(super) fn find_starting_events(&mut self, graph: &CallGraph) {
        let has = |block: &ir::Function, mut test: fn(&Statement) -> bool| {
            block.body.iter().any(|statement| statement.any(&mut test))
        };
        let blocks = &self.program.functions;
        let mut starts: Vec<_> =
            blocks.iter().map(|block| has(block, Statement::starts_script)).collect();
        graph.spread_to_callers(&mut starts);
        let manifest = &mut self.program.manifest;
        let starting = manifest
            .events
            .iter()
            .filter(|(_, blocks)| blocks.iter().any(|block| starts[block.index()]));
        manifest.starting_events = starting.map(|(event, _)| *event).collect::<Vec<Event>>();
        let saves =
            |statement: &Statement| statement.builtin() == Some(gpl_abi::builtins::Builtin::Save);
        manifest.saves = blocks.iter().any(|block| has(block, saves));
    }

    /// A fingerprint is of the tokens, so neither a comment nor the layout changes it.
    pub(super) fn fingerprint_waiting(&mut self, waits: &[bool]) {
        let mut tokens_by_file = FxHashMap::default();
        for Definition { block, key, source, role } in std::mem::take(&mut self.definitions) {
            let purpose = self.program.functions[block.index()].purpose;
            if purpose != Purpose::Script && !(waits[block.index()] && purpose != Purpose::Unused) {
                continue;
            }
            let file = self.sources.file_index(source.start);
            let tokens = tokens_by_file.entry(file).or_insert_with(|| {
                let tokens = lexer::tokens(self.sources, file).flatten();
                tokens.map(|(start, _, end)| Span { start, end }).collect::<Vec<_>>()
            });
            let mut hasher = crc32fast::Hasher::new();
            let own = &tokens[tokens.partition_point(|token| token.start < source.start)..];
            for token in own.iter().take_while(|token| token.end <= source.end) {
                self.sources
                    .slice(*token)
                    .split('\r')
                    .for_each(|part| hasher.update(part.as_bytes()));
                hasher.update(b" ");
            }
            self.program
                .origins
                .insert(block, Origin { key, fingerprint: hasher.finalize(), role });
        }
    }
}

/// Where the runtime finds an array's dimensions. A list's length is not among them.
pub fn extents(dimensions: &[Expression]) -> Vec<Extent> {
    let extent = |dimension: &Expression| match dimension.operation {
        Operation::Load(Place::Global(table)) => Some(Extent::Global(table)),
        Operation::Load(Place::Local(local)) => Some(Extent::Slot(local.0)),
        _ => dimension.as_int().map(Extent::Constant),
    };
    dimensions.iter().filter_map(extent).collect()
}

/// Whether it is a `while (true)` with no way out.
fn never_ends(statement: &ast::Statement) -> bool {
    fn leaves(statement: &ast::Statement, is_nested: bool) -> bool {
        let takes_breaks = matches!(
            statement.kind,
            StatementKind::Loop(_) | StatementKind::Each(_) | StatementKind::Switch { .. }
        );
        match statement.kind {
            StatementKind::Return(_) => true,
            StatementKind::Break => !is_nested,
            _ => statement
                .bodies()
                .into_iter()
                .flatten()
                .any(|inner| leaves(inner, is_nested || takes_breaks)),
        }
    }
    let StatementKind::Loop(repeat) = &statement.kind else { return false };
    matches!(&repeat.condition.kind, ExpressionKind::Literal(value) if *value == true.into())
        && !repeat.body.iter().any(|inner| leaves(inner, false))
}
