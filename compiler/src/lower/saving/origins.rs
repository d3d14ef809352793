//! Says how a save knows each function that can be waiting in it.

use gpl_abi::frame_plan::Role;
use gpl_abi::keys::Key;
use gpl_abi::manifest::FunctionId;
use rustc_hash::FxHashMap;

use super::key;
use crate::check::tree::{self, ExpressionKind, StatementKind};
use crate::ir::{Origin, Purpose};
use crate::lower::{Lowerer, function_of};
use crate::resolve::definitions::Routine;
use crate::source::{Sources, Span};
use crate::syntax::lexer;

impl Lowerer<'_> {
    pub(super) fn name_waiting_functions(&mut self, waits: &[bool]) {
        let mut tokens = Tokens { sources: self.sources(), by_file: FxHashMap::default() };
        for (id, body) in &self.tree.bodies {
            let purpose = self.program.functions[id.index()].purpose;
            if purpose != Purpose::Script && !(waits[id.index()] && purpose != Purpose::Unused) {
                continue;
            }
            let routine = self.names.routine(*id);
            let role = match self.names.is_in_library(routine.home) {
                true => Role::Library,
                false if body.iter().any(never_ends) => Role::Background,
                false => Role::Task,
            };
            let origin = Origin {
                key: self.key_of(function_of(*id)),
                fingerprint: tokens.fingerprint(source_of(routine)),
                role,
            };
            self.program.origins.insert(function_of(*id), origin);
        }
        // A starter goes by the name of what it starts. Only one of the two has a frame before the first turn.
        for (function, starter) in &self.starters {
            self.program
                .origins
                .insert(*starter, Origin { key: self.key_of(*function), ..Origin::default() });
        }
    }

    /// A dispatcher has no body, and belongs to no file.
    fn key_of(&self, function: FunctionId) -> Key {
        let routine = &self.names.routines[function.index()];
        match routine.body {
            Some(_) => key(self.names, routine.home, &routine.symbol),
            None => Key { name: routine.symbol.clone(), file: String::new() },
        }
    }
}

/// The stretch of source that a save of version 1 has a fingerprint of.
fn source_of(routine: &Routine) -> Span {
    let closing_brace = routine.signature().map(|signature| signature.source.closing_brace);
    let end = closing_brace.or_else(|| Some(routine.body?.last()?.span));
    routine.name.span.to(end.unwrap_or(routine.name.span))
}

struct Tokens<'a> {
    sources: &'a Sources,
    by_file: FxHashMap<usize, Vec<Span>>,
}

impl Tokens<'_> {
    /// It covers only the tokens, so neither a comment nor the layout changes it.
    fn fingerprint(&mut self, source: Span) -> u32 {
        let file = self.sources.file_index(source.start);
        let lex = || {
            lexer::tokens(self.sources, file)
                .flatten()
                .map(|(start, _, end)| Span { start, end })
                .collect()
        };
        let tokens = self.by_file.entry(file).or_insert_with(lex);
        let own = &tokens[tokens.partition_point(|token| token.start < source.start)..];
        let mut hasher = crc32fast::Hasher::new();
        for token in own.iter().take_while(|token| token.end <= source.end) {
            self.sources.slice(*token).split('\r').for_each(|part| hasher.update(part.as_bytes()));
            hasher.update(b" ");
        }
        hasher.finalize()
    }
}

/// Whether it is a `while (true)` with no way out.
fn never_ends(statement: &tree::Statement) -> bool {
    let StatementKind::Loop(repeat) = &statement.kind else { return false };
    matches!(&repeat.condition.kind, ExpressionKind::Literal(value) if *value == true.into())
        && !statement.has_break()
        && !statement.returns()
}
