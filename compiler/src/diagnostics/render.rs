//! The three formats of `--error-format`.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use gpl_runtime::options::ErrorFormat;
use serde_json::json;

use super::{Diagnostic, MAX_SHOWN, Severity};
use crate::source::{Source, Span};

/// The text for standard error.
pub fn render(
    diagnostics: &[Diagnostic],
    source: &Source,
    format: ErrorFormat,
    in_colour: bool,
) -> String {
    let causes: Vec<_> = diagnostics.iter().filter(|diagnostic| !diagnostic.is_follow_on).collect();
    let shown = causes.iter().take(MAX_SHOWN);
    match format {
        ErrorFormat::Classic => {
            diagnostics.iter().map(|diagnostic| diagnostic.classic.clone() + "\n").collect()
        }
        ErrorFormat::Json => shown.map(|diagnostic| to_json(diagnostic, source) + "\n").collect(),
        ErrorFormat::Human => {
            let renderer = if in_colour { Renderer::styled() } else { Renderer::plain() };
            let groups =
                shown.map(|diagnostic| to_group(diagnostic, source)).chain(summary(&causes));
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

fn to_group<'a>(diagnostic: &'a Diagnostic, source: &'a Source) -> Group<'a> {
    let level = if diagnostic.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    // The library scans all the text that it is given, so it gets only the lines in question.
    let other = diagnostic.related.as_ref().map_or(diagnostic.span, |(span, _)| *span);
    let both = Span {
        start: diagnostic.span.start.min(other.start),
        end: diagnostic.span.end.max(other.end),
    };
    let lines = source.lines_around(both);
    let mark = |kind: AnnotationKind, span: Span, label: &'a str| {
        let range = (span.start - lines.start) as usize..(span.end - lines.start) as usize;
        kind.span(range).label((!label.is_empty()).then_some(label))
    };
    let snippet = Snippet::source(source.slice(lines))
        .path(&source.name)
        .line_start(source.line(lines.start) as usize)
        .annotation(mark(AnnotationKind::Primary, diagnostic.span, &diagnostic.label))
        .annotations(
            diagnostic
                .related
                .iter()
                .map(|(span, label)| mark(AnnotationKind::Context, *span, label)),
        );
    let help = diagnostic.help.iter().map(|help| Level::HELP.message(help));
    level.primary_title(&diagnostic.message).element(snippet).elements(help)
}

fn to_json(diagnostic: &Diagnostic, source: &Source) -> String {
    let located = |span: Span, message: &str| {
        json!({
            "message": message,
            "file": source.name,
            "line": source.line(span.start),
            "column": source.column(span.start),
            "end_line": source.line(span.end),
            "end_column": source.column(span.end),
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
