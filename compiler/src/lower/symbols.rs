//! Tells the runtime about the program's files, members and globals.

use gpl_abi::keys::Key;
use gpl_abi::manifest::Symbol;
use gpl_abi::settings;
use rustc_hash::FxHashMap;

use super::Lowerer;

use crate::resolve::definitions::{DefinitionId, Meaning};

/// Where each global that takes up memory has it.
pub type Symbols = FxHashMap<DefinitionId, Symbol>;

impl Lowerer<'_> {
    /// This comes before any other table is made, as the members' columns follow the attributes'.
    pub(super) fn describe_program(&mut self) {
        let project = self.names.project;
        for member in &self.names.members.all {
            let name = member.name.text;
            for (leaf, name) in self
                .leaves(member.element)
                .into_iter()
                .zip(self.leaf_names(format!(".{name}"), member.element))
            {
                self.program.add_table_for(name, leaf, Some(0));
            }
            if !member.element.is_plain() {
                self.publish_holder(member.column, member.element);
            }
            // Members belong to the whole program, but the library keeps its `_names` apart.
            let prefix = if project.is_from_library(member.name.span) && name.starts_with('_') {
                "@"
            } else {
                ""
            };
            self.program.manifest.keys.members.push((
                Key { name: format!("{prefix}{name}"), file: String::new() },
                member.column,
            ));
        }
        self.program.resources = self.names.resources.clone();
        let manifest = &mut self.program.manifest;
        manifest.files =
            (0..project.modules.len()).map(|module| project.file_name(module)).collect();
        manifest.scenes = self.names.scenes.iter().map(|scene| scene.value).collect();
        manifest.member_column_count = self.names.members.column_count;
        manifest.game_name = self.tree.game_name.clone();
    }

    /// Where two modules have one name, the importing one's counts.
    pub(super) fn publish_names(&mut self) {
        let project = self.names.project;
        let mut globals: Vec<_> = self
            .names
            .definitions()
            .filter_map(|(id, definition)| {
                Some((definition.home, self.tree.name_of(id, self.names), self.symbol_of(id)?))
            })
            .collect();
        globals.sort_by_cached_key(|(home, ..)| {
            project.order.iter().position(|module| *module == home.module)
        });
        // A module's `tick_rate` is only a default, which gpl's own way to set the pace overrides too.
        let sets_own_speed = globals.iter().any(|(_, name, _)| *name == "animation_speed");
        let manifest = &mut self.program.manifest;
        for (home, name, symbol) in globals {
            let is_own = !self.names.is_in_library(home);
            if let Some(scene) = home.scene.checked_sub(1) {
                manifest
                    .symbols
                    .insert(format!("{}.{name}", self.names.scenes[scene as usize].name), symbol);
                continue;
            }
            manifest.symbols.extend(is_own.then(|| (name.into(), symbol)));
            let is_setting =
                settings::is_reserved(name) && (is_own || name != "tick_rate" || !sets_own_speed);
            if let (Symbol::Variable(table), true) = (symbol, is_setting) {
                manifest.reserved.insert(0, (name.into(), table));
            }
        }
        manifest.function_names =
            self.program.functions.iter().map(|function| function.name.clone()).collect();
        manifest.reads_gamepads = project.imports_library("input")
            || manifest.events.keys().any(|event| event.is_from_gamepad());
    }

    fn symbol_of(&self, id: DefinitionId) -> Option<Symbol> {
        match self.names.definition(id).meaning {
            Meaning::Animation { .. } => {
                self.names.exists_at_run_time(id).then_some(Symbol::Animation)
            }
            _ => self.symbols.get(&id).copied(),
        }
    }
}
