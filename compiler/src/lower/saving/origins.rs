//! Says how a save knows each function that can be waiting in it.

use gpl_abi::frame_plan::Role;
use gpl_abi::keys::Key;
use gpl_abi::manifest::FunctionId;
use rustc_hash::FxHashMap;

use super::key;
use crate::check::tree::{self, ExpressionKind, StatementKind};
use crate::ir::{Origin, Purpose};
use crate::lower::{Lowerer, function_of};
use crate::resolve::definitions::{Routine, RoutineId, RoutineKind};
use crate::source::{Sources, Span};
use crate::syntax::lexer;

impl Lowerer<'_> {
    pub(super) fn name_waiting_functions(&mut self, waits: &[bool]) {
        let mut tokens = Tokens { sources: self.sources(), by_file: FxHashMap::default() };
        let bodies: FxHashMap<_, _> =
            self.tree.bodies.iter().map(|(routine, body)| (*routine, body)).collect();
        for (function, id) in (0..).map(FunctionId).zip(self.routines.clone()) {
            let purpose = self.program.functions[function.index()].purpose;
            let Some(id) = id.filter(|_| {
                purpose == Purpose::Script || waits[function.index()] && purpose != Purpose::Unused
            }) else {
                continue;
            };
            let routine = self.routine(id);
            let role = match bodies.get(&id) {
                None if !self.has_work_after_call(function, id) => continue,
                Some(body) if !self.names.is_in_library(routine.home) => {
                    if body.iter().any(never_ends) { Role::Background } else { Role::Task }
                }
                _ => Role::Library,
            };
            let origin = Origin {
                key: self.key_of(function),
                fingerprint: tokens.fingerprint(source_of(routine)),
                role,
            };
            self.program.origins.insert(function, origin);
        }
        // A starter goes by the name of what it starts. Only one of the two has a frame before the first turn.
        for (function, starter) in &self.starters {
            self.program
                .origins
                .insert(*starter, Origin { key: self.key_of(*function), ..Origin::default() });
        }
    }

    /// Whether a function that passes a call on has values to pass back, so that a save has to hold it.
    fn has_work_after_call(&self, function: FunctionId, routine: RoutineId) -> bool {
        function != function_of(routine)
            || self.heading(routine).result.is_some_and(|result| !result.is_single())
    }

    /// One that only passes a call on has no body, and belongs to no file.
    fn key_of(&self, function: FunctionId) -> Key {
        let id = self.routines[function.index()].expect("it is made of a routine");
        let routine = self.routine(id);
        let name = &self.program.functions[function.index()].name;
        let mut key = match routine.body {
            Some(_) => key(self.names, routine.home, name),
            None => Key { name: name.clone(), file: String::new() },
        };
        // The unnamed functions of one block have one name. Unless an edit has changed them, their waits tell them apart.
        if let RoutineKind::Unnamed = routine.kind {
            let earlier = self.tree.headings[self.names.routines.len()..id.index()].iter();
            key.file += &format!(
                "#{}",
                earlier.filter(|other| other.symbol == self.heading(id).symbol).count()
            );
        }
        key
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
