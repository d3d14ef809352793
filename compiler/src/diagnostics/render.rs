//! The three formats of `--error-format`.

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use gpl_abi::ErrorFormat;
use serde_json::json;

use super::{Diagnostic, MAX_SHOWN, Severity};
use crate::source::{Sources, Span};

/// Quoting from more source than this takes too long, so only the place is given.
const MAX_QUOTED_BYTES: usize = 1 << 16;

/// Formats the diagnostics as the text that a command prints to standard error.
pub fn render(
    diagnostics: &[Diagnostic],
    sources: &Sources,
    format: ErrorFormat,
    in_colour: bool,
) -> String {
    let causes: Vec<_> = diagnostics.iter().filter(|diagnostic| !diagnostic.is_follow_on).collect();
    let shown = causes.iter().take(MAX_SHOWN);
    match format {
        ErrorFormat::Classic => {
            let lines = diagnostics.iter().map(|diagnostic| &diagnostic.classic);
            lines.filter(|line| !line.is_empty()).map(|line| format!("{line}\n")).collect()
        }
        ErrorFormat::Json => shown.map(|diagnostic| to_json(diagnostic, sources) + "\n").collect(),
        ErrorFormat::Human => {
            let renderer = if in_colour { Renderer::styled() } else { Renderer::plain() };
            let groups =
                shown.map(|diagnostic| to_group(diagnostic, sources)).chain(summary(&causes));
            groups.map(|group| renderer.render(&[group]) + "\n\n").collect()
        }
    }
}

fn summary(diagnostics: &[&Diagnostic]) -> Option<Group<'static>> {
    let errors =
        diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).count();
    let title = match errors {
        ..=1 => return None,
        2..=MAX_SHOWN => format!("found {errors} errors"),
        _ => format!("found {errors} errors; the first {MAX_SHOWN} are shown"),
    };
    Some(Group::with_title(Level::ERROR.primary_title(title)))
}

fn to_group<'a>(diagnostic: &'a Diagnostic, sources: &'a Sources) -> Group<'a> {
    let level = if diagnostic.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let mut marks = vec![(AnnotationKind::Primary, diagnostic.span, &*diagnostic.label)];
    marks.extend(
        diagnostic.related.iter().map(|(span, label)| (AnnotationKind::Context, *span, &**label)),
    );
    // What is wrong with some other file has no place in the source.
    marks.retain(|(_, span, _)| *span != Span::default());
    let by_file = marks.chunk_by(|one, other| {
        sources.file_index(one.1.start) == sources.file_index(other.1.start)
    });
    let help = diagnostic.help.iter().map(|help| Level::HELP.message(help));
    Group::with_title(level.primary_title(&diagnostic.message))
        .elements(by_file.map(|marks| snippet(marks, sources)))
        .elements(help)
}

/// Quotes the source around some marks, which must all be in one file.
fn snippet<'a>(marks: &[(AnnotationKind, Span, &'a str)], sources: &'a Sources) -> Element<'a> {
    // The library scans all the text that it is given, so it gets only the lines in question.
    let cover =
        |all: Span, one: Span| Span { start: all.start.min(one.start), end: all.end.max(one.end) };
    let lines =
        sources.lines_around(marks.iter().map(|(_, span, _)| *span).fold(marks[0].1, cover));
    let start = marks[0].1.start;
    let name = &sources.file(lines.start).name;
    if lines.range().len() > MAX_QUOTED_BYTES {
        return Origin::path(name)
            .line(sources.line(start) as usize)
            .char_column(sources.column(start) as usize)
            .into();
    }
    let annotation = |&(kind, span, label): &(AnnotationKind, Span, &'a str)| {
        let range = (span.start - lines.start) as usize..(span.end - lines.start) as usize;
        kind.span(range).label((!label.is_empty()).then_some(label))
    };
    Snippet::source(sources.slice(lines))
        .path(name)
        .line_start(sources.line(lines.start) as usize)
        .annotations(marks.iter().map(annotation))
        .into()
}

fn to_json(diagnostic: &Diagnostic, sources: &Sources) -> String {
    let located = |span: Span, message: &str| {
        json!({
            "message": message,
            "file": sources.file(span.start).name,
            "line": sources.line(span.start),
            "column": sources.column(span.start),
            "end_line": sources.line(span.end),
            "end_column": sources.column(span.end),
        })
    };
    let mut object = located(diagnostic.span, &diagnostic.message);
    object["severity"] =
        json!(if diagnostic.severity == Severity::Error { "error" } else { "warning" });
    object["label"] = json!((!diagnostic.label.is_empty()).then_some(&diagnostic.label));
    object["help"] = json!(diagnostic.help);
    object["related"] =
        json!(diagnostic.related.as_ref().map(|(span, label)| located(*span, label)));
    object.to_string()
}
