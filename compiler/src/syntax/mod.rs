//! From text to a syntax tree: [`lexer`] makes tokens, and `grammar.lalrpop` arranges them.

pub mod ast;
mod errors;
pub mod lexer;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, clippy::restriction)]
    grammar,
    "/syntax/grammar.rs"
);

use crate::diagnostics::Diagnostic;
use crate::source::Source;

/// Later phases recurse over the tree, on a stack that is sized for this depth.
pub const MAX_DEPTH: u32 = 10_000;

pub struct Parsed<'a> {
    /// After a syntax error, those that were complete before it.
    pub items: Vec<ast::Item<'a>>,
    pub error: Option<Diagnostic>,
}

pub fn parse(source: &Source) -> Parsed<'_> {
    let mut items = Vec::new();
    let outcome = grammar::ProgramParser::new().parse(&mut items, lexer::tokens(source));
    Parsed { items, error: outcome.err().map(|error| errors::describe(error, source)) }
}
