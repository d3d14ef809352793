//! Turns text into a syntax tree. The [`lexer`] makes tokens, `grammar.lalrpop` arranges them, and
//! `recovery` carries on after an error.

pub mod ast;
pub mod declarations;
pub mod errors;
pub mod foreign;
pub mod lexer;
mod recovery;
mod template;
mod token;
mod type_words;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, clippy::restriction)]
    grammar,
    "/syntax/grammar.rs"
);

use crate::diagnostics::Diagnostic;
use crate::source::{Sources, Span};

/// Later phases recurse over the tree, on a stack that is sized for this depth.
pub const MAX_DEPTH: u32 = 10_000;

/// What the parser makes of one file.
pub struct Parsed<'a> {
    /// If there is a syntax error, these are only the items that were complete before the first one.
    pub items: Vec<ast::Item<'a>>,
    /// The syntax errors in the order of the source. Only the first has a line in the classic format.
    pub errors: Vec<Diagnostic>,
}

/// What the parser makes of a program when it skips whatever is broken.
pub struct Recovered<'a> {
    /// No errors are listed in these, so that the later phases look at all of their items.
    pub files: Vec<Parsed<'a>>,
    /// Whether anything had to be skipped or filled in.
    pub had_errors: bool,
}

/// Parses every file, and returns the results in the order of the files.
pub fn parse(sources: &Sources) -> Vec<Parsed<'_>> {
    (0..sources.files.len()).map(|file| parse_file(sources, file).0).collect()
}

/// Parses every file for an editor, which needs the items that come after an error too.
pub fn parse_recovering(sources: &Sources) -> Recovered<'_> {
    let mut recovered = Recovered { files: Vec::new(), had_errors: false };
    for file in 0..sources.files.len() {
        let (Parsed { mut items, errors }, later_items) = parse_file(sources, file);
        items.extend(later_items);
        recovered.had_errors |= !errors.is_empty();
        recovered.files.push(Parsed { items, errors: Vec::new() });
    }
    recovered
}

/// Besides the result for a build, it returns the items that were recovered after the first error.
fn parse_file(sources: &Sources, file: usize) -> (Parsed<'_>, Vec<ast::Item<'_>>) {
    let mut progress = Progress::default();
    let outcome = grammar::ProgramParser::new().parse(&mut progress, lexer::tokens(sources, file));
    let items = std::mem::take(&mut progress.items);
    let mut errors = Vec::new();
    if let Err(failure) = outcome {
        errors.push(errors::describe(failure, lexer::tokens(sources, file), sources, file));
        errors.extend(recovery::resume(sources, file, &mut progress));
    }
    (Parsed { items, errors }, progress.items)
}

/// The reason why the generated parser has stopped.
type Failure<'a> = lalrpop_util::ParseError<u32, lexer::Token<'a>, (lexer::Mistake, Span)>;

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
