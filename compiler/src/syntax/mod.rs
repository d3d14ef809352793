//! From text to a syntax tree: [`lexer`] makes tokens, and `grammar.lalrpop` arranges them.

pub mod ast;
pub mod declarations;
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

/// What the parser has finished so far. It outlives a syntax error, unlike the parser's own stack.
#[derive(Default)]
struct Progress<'a> {
    items: Vec<ast::Item<'a>>,
    /// The offset just past the last item or import.
    end: u32,
}

impl<'a> Progress<'a> {
    fn finish(&mut self, item: Option<ast::Item<'a>>, end: u32) {
        self.items.extend(item);
        self.end = end;
    }
}

/// Parses every file, and returns the results in the order of the files.
pub fn parse(sources: &Sources) -> Vec<Parsed<'_>> {
    let parse_file = |file| {
        let mut progress = Progress::default();
        let outcome =
            grammar::ProgramParser::new().parse(&mut progress, lexer::tokens(sources, file));
        Parsed {
            items: progress.items,
            errors: Vec::from_iter(
                outcome.err().map(|error| errors::describe(error, sources, file)),
            ),
        }
    };
    (0..sources.files.len()).map(parse_file).collect()
}
