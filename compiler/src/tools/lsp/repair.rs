//! Blanks out syntax errors, so that the rest of a file can be checked while a line is being typed.

use std::ops::Range;

use crate::modules::{Project, Unsaved, identity};
use crate::source::Sources;
use crate::syntax;

/// After so many errors, what is before the next one has to do.
const MAX_REPAIRS: usize = 12;

/// New texts for the files that need them. Nothing moves, so an offset means the same in both.
pub fn all(project: &Project) -> Unsaved {
    let files = project.modules.iter().zip(&project.sources.files);
    let repaired = files.filter_map(|(module, file)| {
        Some((identity(module.path.as_deref()?), repair(project.sources.slice(file.span))?.into()))
    });
    repaired.collect()
}

fn repair(text: &str) -> Option<String> {
    let (mut text, mut error) = (text.to_owned(), first_error(text)?);
    for _ in 0..MAX_REPAIRS {
        // An attempt is better the further the parser then gets.
        let mut attempts = attempts(&text, error)
            .map(|attempt| (first_error(&attempt).unwrap_or(usize::MAX), attempt));
        let Some(better) = attempts.find(|(next, _)| *next > error) else { break };
        drop(attempts);
        (error, text) = better;
        if error == usize::MAX {
            break;
        }
    }
    Some(text)
}

fn first_error(text: &str) -> Option<usize> {
    let mut sources = Sources::default();
    sources.add(String::new(), text.as_bytes());
    Some(syntax::parse(&sources).remove(0).errors.first()?.span.start as usize)
}

/// From the least to the most that could be at fault.
fn attempts(text: &str, error: usize) -> impl Iterator<Item = String> {
    let line_start = |offset: usize| text[..offset].rfind('\n').map_or(0, |end| end + 1);
    let line_end =
        |offset: usize| text[offset..].find('\n').map_or(text.len(), |length| offset + length);
    let statement_start =
        |offset: usize| text[..offset].rfind([';', '{', '}', '\n']).map_or(0, |end| end + 1);
    let (own, before) = (line_start(error)..line_end(error), text[..error].trim_end().len());
    let starts_item =
        |offset: &usize| text[*offset..].starts_with(|first: char| first.is_alphabetic());
    let mut line_starts =
        [0].into_iter().chain(text.match_indices('\n').map(|(end, _)| end + 1)).filter(starts_item);
    let item = line_starts.clone().take_while(|start| *start < before).last().unwrap_or(0);
    let next_item = line_starts.find(|start| *start > error).unwrap_or(text.len());
    let blanks = [
        (statement_start(before)..error, true),
        (own.clone(), true),
        (line_start(before)..own.end, true),
        (own, false),
    ];
    let blanked = blanks.into_iter().map(|(range, keeps_braces)| blank(text, range, keeps_braces));
    blanked.chain((1..4).map(move |count| format!("{text}\n{}", "}".repeat(count)))).chain([blank(
        text,
        item..next_item,
        false,
    )])
}

fn blank(text: &str, range: Range<usize>, keeps_braces: bool) -> String {
    let is_kept = |byte: u8| byte == b'\n' || keeps_braces && b"{}".contains(&byte);
    let spaces =
        text[range.clone()].bytes().map(|byte| if is_kept(byte) { char::from(byte) } else { ' ' });
    [&text[..range.start], &spaces.collect::<String>(), &text[range.end..]].concat()
}
