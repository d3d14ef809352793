//! From text to a syntax tree: [`lexer`] makes tokens, and `grammar.lalrpop` arranges them.

pub mod ast;
mod errors;
pub mod lexer;
mod template;
mod token;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, clippy::restriction)]
    grammar,
    "/syntax/grammar.rs"
);

use crate::diagnostics::Diagnostic;
use crate::source::Sources;

/// Later phases recurse over the tree, on a stack that is sized for this depth.
pub const MAX_DEPTH: u32 = 10_000;

pub struct Parsed<'a> {
    /// After a syntax error, those that were complete before it.
    pub items: Vec<ast::Item<'a>>,
    pub errors: Vec<Diagnostic>,
}

/// One result for each file.
pub fn parse(sources: &Sources) -> Vec<Parsed<'_>> {
    let parse_file = |file| {
        let mut items = Vec::new();
        let outcome = grammar::ProgramParser::new().parse(&mut items, lexer::tokens(sources, file));
        Parsed {
            items,
            errors: Vec::from_iter(
                outcome.err().map(|error| errors::describe(error, sources, file)),
            ),
        }
    };
    (0..sources.files.len()).map(parse_file).collect()
}
