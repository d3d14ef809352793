//! Settles the name under which a game keeps its stored values and saves.

use gpl_abi::game_name;
use gpl_abi::keys::Keeping;
use gpl_abi::value::Value;

use super::Checker;
use super::tree::{Declaration, DeclarationKind};
use super::types::Scalar;
use crate::diagnostics::Diagnostic;
use crate::source::Span;

impl Checker<'_> {
    /// A declaration may read a stored value, so the name has to be settled before any of them runs.
    pub(super) fn game_name(&mut self, declarations: &[Declaration]) -> String {
        let given = ["game_name", "window_title"]
            .into_iter()
            .find_map(|name| self.constant_start_of(name, declarations));
        given
            .filter(|name| name.ty() == Scalar::String)
            .map_or_else(|| self.name_after_file(declarations), |name| name.to_string())
    }

    fn constant_start_of(&self, name: &str, declarations: &[Declaration]) -> Option<Value> {
        let id = self
            .names
            .project
            .order
            .iter()
            .rev()
            .find_map(|module| self.names.global_in(*module, name))?;
        match &declarations.iter().find(|declaration| declaration.id == id)?.kind {
            DeclarationKind::Variable { value: Some(value), .. } => {
                super::evaluator::convert(self.constant(value)?, self.type_of(id))
            }
            _ => None,
        }
    }

    /// Only a game that keeps data depends on its path, so any other builds the same everywhere.
    fn name_after_file(&mut self, declarations: &[Declaration]) -> String {
        let project = self.names.project;
        let file = project.file_name(0);
        let stem = file.trim_end_matches(".gpl");
        let has_stored =
            declarations.iter().any(|declaration| declaration.keeping == Keeping::Stored);
        if !has_stored && !["storage", "saves"].iter().any(|module| project.imports_library(module))
        {
            return stem.into();
        }
        let name = game_name::for_unnamed(
            stem,
            project.modules[0].identity.as_os_str().as_encoded_bytes(),
        );
        let start = self.sources().files[0].span.start;
        let message = "this game has no name, so its stored values and saves are tied to where \
                       its source lies";
        let help = format!(
            "to keep them when the source moves, add `string game_name = {};`",
            literal(&name)
        );
        self.report.error(Diagnostic::warning(Span { start, end: start }, message).help(help));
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
