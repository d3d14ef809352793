//! Finds a script's `//` comments, which are not what only looks like one in a string or in `/* */`.

use crate::source::{Sources, Span};
use crate::syntax::lexer;

pub struct Comment {
    pub line: usize,
    /// The text of the comment, with the slashes that start it.
    pub text: String,
    /// Whether no code comes before it on its line.
    pub is_alone: bool,
}

pub fn comments(script: &str) -> Vec<Comment> {
    let mut sources = Sources::default();
    sources.add(String::new(), script.as_bytes());
    let text = sources.slice(sources.files[0].span);
    let comment = |start: usize| Comment {
        line: sources.line(start as u32) as usize,
        text: text[start..].lines().next().unwrap_or_default().into(),
        is_alone: text[..start].rsplit('\n').next().is_none_or(|code| code.trim().is_empty()),
    };
    gaps(&sources).into_iter().flat_map(|gap| starts_in(gap, &sources)).map(comment).collect()
}

/// What lies between the tokens. A test may be of a mistake in those, and then all the rest is a gap.
fn gaps(sources: &Sources) -> Vec<Span> {
    let mut gaps = Vec::new();
    let mut rest = sources.files[0].span;
    for lexed in lexer::tokens(sources, 0) {
        match lexed {
            Ok((start, _, end)) => {
                gaps.push(Span { end: start, ..rest });
                rest.start = end;
            }
            Err((_, mistake)) => {
                gaps.retain(|gap| gap.end <= mistake.start);
                rest.start = rest.start.min(mistake.start);
                break;
            }
        }
    }
    gaps.push(rest);
    gaps
}

fn starts_in(gap: Span, sources: &Sources) -> Vec<usize> {
    let mut starts = Vec::new();
    let mut rest = sources.slice(gap);
    while let Some((_, after)) = rest.split_once('/') {
        rest = if after.starts_with('/') {
            starts.push(gap.end as usize - after.len() - 1);
            after.split_once('\n').map_or("", |(_, rest)| rest)
        } else {
            let block = after.strip_prefix('*').and_then(|inside| inside.split_once("*/"));
            block.map_or(after, |(_, rest)| rest)
        };
    }
    starts
}
