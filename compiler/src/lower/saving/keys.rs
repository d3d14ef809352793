//! The names under which everything is saved, and the fingerprints by which it is known after a renaming.

use std::path::Path;

use gpl_abi::data::Schema;
use gpl_abi::frame_plan::{Extent, Standing};
use gpl_abi::keys::{Keeping, Key, Number, Variable};
use gpl_abi::manifest::{FunctionId, Symbol};
use rustc_hash::FxHashSet;

use crate::ir::{self, Expression, Operation, Place, Statement};
use crate::lower::Lowerer;
use crate::modules::{Project, folder_of};
use crate::resolve::Names;
use crate::resolve::definitions::{DefinitionId, Home, Meaning};
use crate::source::{Sources, Span};

/// The key for a name that is declared in some place.
pub fn key(names: &Names, home: Home, name: &str) -> Key {
    let project = names.project;
    let Some(path) = &project.modules[home.module].path else {
        return Key { name: format!("@{name}"), file: project.file_name(home.module) };
    };
    let scene = home.scene.checked_sub(1).map(|scene| names.scenes[scene as usize].name);
    Key {
        name: scene.map_or(name.into(), |scene| format!("{scene}.{name}")),
        file: file_key(project, path),
    }
}

/// The folder is hashed, since its name is the author's own business.
fn file_key(project: &Project, path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().display();
    let folder = folder_of(path).strip_prefix(&project.home).unwrap_or(folder_of(path));
    let parts: Vec<_> =
        folder.iter().filter(|part| *part != ".").map(|part| part.to_string_lossy()).collect();
    match parts.is_empty() {
        true => name.to_string(),
        false => format!("{name}#{:08x}", crc32fast::hash(parts.join("/").as_bytes())),
    }
}

/// Hashes the words in a block, by which its owner is known again under another name.
pub fn fingerprint(sources: &Sources, owner: &str, parts: impl Iterator<Item = Span>) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    for part in parts {
        let words =
            sources.slice(part).split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        words.filter(|word| *word != owner).for_each(|word| hasher.update(word.as_bytes()));
    }
    hasher.finalize()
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

impl Lowerer<'_> {
    /// A scene, a notification and an animation block are each an int, which a save may hold.
    pub(super) fn name_numbers(&mut self) {
        let sources = self.sources();
        let keys = &mut self.program.manifest.keys;
        for (_, definition) in self.names.definitions() {
            let name = definition.name.text;
            let event = |value| Number {
                key: key(self.names, definition.home, &format!("event {name}")),
                value,
                fingerprint: 0,
            };
            match definition.meaning {
                Meaning::Scene(scene) => keys.numbers.push(event(self.names.scene_value(scene))),
                Meaning::Notification { value, .. } => keys.numbers.push(event(value)),
                Meaning::Animation { routine, .. } => {
                    let parts = self
                        .names
                        .routine(routine)
                        .body
                        .unwrap_or_default()
                        .iter()
                        .map(|statement| statement.span);
                    let key = key(self.names, definition.home, name);
                    keys.animations.push(Number {
                        key,
                        value: routine.0 as i32,
                        fingerprint: fingerprint(sources, name, parts),
                    });
                }
                _ => {}
            }
        }
    }

    pub(super) fn name_resources(&mut self) {
        let keys = &mut self.program.manifest.keys;
        for (handle, (resource, _)) in &self.names.resources {
            let key = Key {
                name: resource.name.clone(),
                file: file_key(self.names.project, &resource.path),
            };
            keys.numbers.push(Number { key, value: *handle, fingerprint: 0 });
        }
        // A conversation remembers its choices by their texts.
        if self.names.project.imports_library("conversations") {
            keys.texts.extend(
                self.program.literal_spans.keys().map(|text| crc32fast::hash(text.as_bytes())),
            );
            keys.texts.sort_unstable();
        }
    }

    /// `can_change` says whether its value may differ from run to run even if nothing assigns it.
    pub(in crate::lower) fn name_global(
        &mut self,
        id: DefinitionId,
        symbol: Symbol,
        dimensions: Vec<Extent>,
        can_change: bool,
    ) {
        self.symbols.insert(id, symbol);
        let definition = self.names.definition(id);
        let keys = &mut self.program.manifest.keys;
        match symbol {
            Symbol::Variable(table) | Symbol::Array(table) | Symbol::Data(table) => {
                let is_enum =
                    matches!(self.program.manifest.holders.get(&table), Some(Schema::Enum(..)));
                let key = key(self.names, definition.home, self.tree.name_of(id, self.names));
                keys.variables.push(Variable {
                    key,
                    table,
                    dimensions,
                    can_change,
                    is_array: !matches!(symbol, Symbol::Variable(_)) && !is_enum,
                    keeping: Keeping::Saved,
                });
            }
            Symbol::Objects { group, .. } => keys.groups[group as usize].dimensions = dimensions,
            Symbol::Animation => {}
        }
    }

    /// Says what an int in a local stands for, if it is in one.
    pub(in crate::lower) fn mark(&mut self, value: &Expression, standing: Standing) {
        if let Operation::Load(Place::Local(local)) = value.operation {
            self.function().standings.push((local, standing));
        }
    }

    /// Says what a value is called, if it is in a local.
    pub(in crate::lower) fn name_local(&mut self, value: &Expression, name: impl Into<String>) {
        if let Operation::Load(Place::Local(local)) = value.operation {
            self.function().names.push((local, name.into()));
        }
    }

    pub(super) fn find_changing_globals(&mut self) {
        let mut assigned = FxHashSet::default();
        for function in &self.program.functions[FunctionId::DECLARATIONS.index() + 1..] {
            ir::visit_statements(&function.body, &mut |statement| {
                if let Statement::Assign(target, _) = statement {
                    assigned.extend(target.place.table());
                }
            });
        }
        for variable in &mut self.program.manifest.keys.variables {
            variable.can_change |= assigned.contains(&variable.table)
                && !variable.is_array
                && variable.keeping == Keeping::Saved;
        }
    }
}
