//! Settles the name under which a game keeps its stored values and saves.

use gpl_abi::game_name;
use gpl_abi::manifest::{FunctionId, Symbol};
use gpl_abi::value::{Type, Value};

use super::Checker;
use crate::diagnostics::Diagnostic;
use crate::ir::operators;
use crate::ir::{Place, Statement};
use crate::modules::identity;
use crate::source::Span;

impl Checker<'_> {
    /// A declaration may read a stored value, so the name has to be settled before any of them runs.
    pub(super) fn name_storage(&mut self) {
        let given = ["game_name", "window_title"]
            .into_iter()
            .find_map(|name| self.constant_start_of(name))
            .filter(|name| name.ty() == Type::String);
        self.program.manifest.game_name =
            given.map_or_else(|| self.name_after_file(), |name| name.to_string());
    }

    fn constant_start_of(&self, name: &str) -> Option<Value> {
        let mut modules = self.project.order.iter().rev();
        let global = modules.find_map(|module| self.scope.modules[*module].globals.get(name))?;
        let Some(Symbol::Variable(table)) = global.symbol else { return None };
        let declarations = &self.program.functions[FunctionId::DECLARATIONS.index()];
        declarations.body.iter().find_map(|statement| match statement {
            Statement::Assign(target, value) if target.place == Place::Global(table) => {
                operators::constant_value(value)
            }
            _ => None,
        })
    }

    /// Only a game that keeps data depends on its path, so any other builds the same everywhere.
    fn name_after_file(&mut self) -> String {
        let stem = self.program.manifest.files[0].trim_end_matches(".gpl");
        let keeps_data =
            ["storage", "saves"].iter().any(|module| self.project.imports_library(module));
        let Some(path) = self.project.modules[0].path.as_deref().filter(|_| keeps_data) else {
            return stem.into();
        };
        let name = game_name::for_unnamed(stem, identity(path).as_os_str().as_encoded_bytes());
        let start = self.sources.files[0].span.start;
        let warning = Diagnostic::warning(
            Span { start, end: start },
            "this game has no name, so its stored values and saves are tied to where its source lies",
        );
        self.complain(warning.help(format!(
            "to keep them when the source moves, add `string game_name = {};`",
            literal(&name)
        )));
        name
    }
}

/// A string in quotes has no escapes, so a name that needs any is written as a template.
fn literal(name: &str) -> String {
    if !name.contains(|character: char| character == '"' || character.is_control()) {
        return format!("\"{name}\"");
    }
    let escape = |character: char| match character {
        _ if character.is_control() || "`{}\\".contains(character) => {
            character.escape_unicode().to_string()
        }
        _ => character.to_string(),
    };
    format!("`{}`", name.chars().map(escape).collect::<String>())
}
