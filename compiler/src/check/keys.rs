//! Tells the runtime the names under which everything is saved, and how to know a function again.

use gpl_runtime::manifest::{BlockId, Standing, Symbol, Upgrade};
use gpl_runtime::save::keys::{Key, Variable};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Checker;
use super::scope::Meaning;
use crate::ir::{self, Expression, Operation, Origin, Place, Purpose, Statement};
use crate::source::Span;
use crate::syntax::lexer;

/// The functions and events, each with its key and all of its source.
pub type Definitions = Vec<(BlockId, Key, Span)>;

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
        Key { name, file: self.program.manifest.files[self.scope.module].clone() }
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
        let (key, keys) = (self.key(name), &mut self.program.manifest.keys);
        let (row_length, is_const) = match meaning {
            Meaning::Array(array) => {
                (array.dimensions.get(1).and_then(Expression::as_int), array.is_const)
            }
            _ => (None, is_known),
        };
        let (row_length, is_array) = (row_length.unwrap_or(0) as u32, meaning.is_array());
        match symbol {
            Some(Symbol::Variable(table) | Symbol::Array(table)) => keys.variables.push(Variable {
                key,
                table,
                row_length,
                can_change: !is_const,
                is_array,
            }),
            Some(Symbol::Objects { group, .. }) => keys.groups[group as usize].1 = row_length,
            _ => {}
        }
    }

    pub(super) fn name_definition(&mut self, block: BlockId, name: &str, source: Span) {
        self.definitions.push((block, self.key(name), source));
    }

    /// Says what an int in a local stands for, if it is in one.
    pub(super) fn mark(&mut self, value: &Expression, standing: Standing) {
        if let Operation::Load(Place::Local(local)) = value.operation {
            self.block().standings.push((local, standing));
        }
    }

    pub(super) fn find_changing_globals(&mut self) {
        let mut assigned = FxHashSet::default();
        for block in &self.program.blocks[BlockId::DECLARATIONS.index() + 1..] {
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

    /// A fingerprint is of the tokens, so neither a comment nor the layout changes it.
    pub(super) fn fingerprint_waiting(&mut self, waits: &[bool]) {
        let mut tokens_by_file = FxHashMap::default();
        for (block, key, source) in std::mem::take(&mut self.definitions) {
            let purpose = self.program.blocks[block.index()].purpose;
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
            let upgrade = if self.project.modules[file].path.is_none() {
                Upgrade::Restart
            } else {
                Upgrade::End
            };
            self.program
                .origins
                .insert(block, Origin { key, fingerprint: hasher.finalize(), upgrade });
        }
    }
}
