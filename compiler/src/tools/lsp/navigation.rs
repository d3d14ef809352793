//! Hover, definition, references and rename, all from the checker's index.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use gpl_abi::settings;
use lsp_types::{
    Hover, Location, MarkupContent, MarkupKind, Range, ReferenceContext, TextEdit, WorkspaceEdit,
};

use super::descriptions::Description;
use super::importers::Search;
use super::view::{View, uri_of};
use crate::diagnostics::Severity;
use crate::resolve::index::{Mention, Referent, Usage};
use crate::source::Span;

pub fn hover(view: &View, cursor: usize) -> Option<Hover> {
    let Mention { span, target, .. } = view.mention_at(cursor)?;
    let Description { signature, comment } = match target {
        Referent::Defined(start) => view.describe(*start),
        Referent::Attribute(attribute) => Description {
            signature: format!("{} {}", attribute.info().ty, attribute.info().name),
            comment: attribute.info().help.into(),
        },
        Referent::Resource(path) => Description {
            signature: format!("const int {}", view.project.sources.slice(*span)),
            comment: format!("The file `{}`", path.file_name().unwrap_or_default().display()),
        },
    };
    let value = format!("```gpl\n{signature}\n```\n{comment}");
    let contents = MarkupContent { kind: MarkupKind::Markdown, value };
    Some(Hover { contents: contents.into(), range: Some(view.places().range(*span)) })
}

pub fn definition(view: &View, cursor: usize) -> Option<Vec<Location>> {
    let target = &view.mention_at(cursor)?.target;
    if let Referent::Resource(path) = target {
        return Some(vec![Location { uri: uri_of(path), range: Range::default() }]);
    }
    let places = view.places();
    let spans = spans_of(view, target, |usage| usage == Usage::Declaration);
    Some(spans.into_iter().map(|span| places.location(span)).collect())
}

fn spans_of(view: &View, target: &Referent, is_wanted: impl Fn(Usage) -> bool) -> Vec<Span> {
    let mentions = view
        .findings
        .index
        .mentions
        .iter()
        .filter(|mention| mention.target == *target && is_wanted(mention.usage));
    let mut spans: Vec<_> = mentions.map(|mention| mention.span).collect();
    spans.sort_by_key(|span| span.start);
    spans.dedup();
    spans
}

/// The other programs that share a name, such as a game's tests.
#[derive(Default)]
struct Others<'a> {
    views: Vec<(View<'a>, Referent)>,
    /// Why there may be uses that none of them shows.
    gap: Option<String>,
}

impl<'a> Others<'a> {
    /// Finds the programs that have the file of the mention, or of any declaration of its name.
    fn find(view: &View<'a>, mention: &Mention, new_name: Option<&str>) -> Others<'a> {
        let mut others = Others::default();
        if !may_be_shared(view, &mention.target) {
            return others;
        }
        let names = [view.project.sources.slice(mention.span)].into_iter().chain(new_name);
        let mut search = Search::new(view.texts, view.folders, names.collect());
        let mut pending = declarations(view, &mention.target);
        pending.extend(view.place_of(mention.span));
        while let Some((file, offset)) = pending.pop() {
            for root in search.new_programs_with(&file) {
                let other = View::new(&file, &root, view.texts, view.uris);
                let Some(other) = other.filter(|other| other.project.errors.is_empty()) else {
                    others.gap = Some(format!("fix the imports of {} first", root.display()));
                    continue;
                };
                let Some(target) = other.mention_at(offset).map(|same| same.target.clone()) else {
                    continue;
                };
                pending.extend(declarations(&other, &target));
                others.views.push((other, target));
            }
        }
        Others { gap: others.gap.or(search.gap()), ..others }
    }

    fn iter(&self) -> impl Iterator<Item = (&View<'a>, &Referent)> {
        self.views.iter().map(|(view, target)| (view, target))
    }
}

fn may_be_shared(view: &View, target: &Referent) -> bool {
    let Referent::Defined(start) = target else { return true };
    view.findings.index.definitions.get(start).is_none_or(|definition| !definition.is_local)
}

fn declarations(view: &View, target: &Referent) -> Vec<(PathBuf, usize)> {
    let spans = spans_of(view, target, |usage| usage == Usage::Declaration);
    spans.into_iter().filter_map(|span| view.place_of(span)).collect()
}

pub fn references(view: &View, cursor: usize, context: ReferenceContext) -> Vec<Location> {
    let with_declarations = context.include_declaration;
    let mut found = Vec::new();
    let mut seen = HashSet::new();
    let Some(mention) = view.mention_at(cursor) else { return found };
    let others = Others::find(view, mention, None);
    for (view, target) in [(view, &mention.target)].into_iter().chain(others.iter()) {
        let places = view.places();
        let spans =
            spans_of(view, target, |usage| with_declarations || usage != Usage::Declaration);
        let is_shown =
            |span: &Span| !view.is_in_library(*span) || *target == Referent::Defined(span.start);
        let locations = spans.into_iter().filter(is_shown).map(|span| places.location(span));
        found.extend(locations.filter(|location| seen.insert(location.clone())));
    }
    found
}

/// An error is a sentence that tells the user why the name cannot be changed.
pub fn rename(view: &View, cursor: usize, new_name: &str) -> Result<WorkspaceEdit, String> {
    let is_letter = |character: char| character.is_ascii_alphanumeric() || character == '_';
    if !new_name.chars().all(is_letter)
        || new_name.chars().next().is_none_or(|first| first.is_ascii_digit())
    {
        return Err(format!("`{new_name}` cannot be a name"));
    }
    let old = view.mention_at(cursor).ok_or("there is no name here to rename")?;
    if let Some(reserved) = [view.project.sources.slice(old.span), new_name]
        .into_iter()
        .find(|name| settings::is_reserved(name))
    {
        return Err(format!("`{reserved}` has a meaning of its own to the game"));
    }
    let mut changes = HashMap::<_, Vec<_>>::new();
    let mut seen = HashSet::new();
    let others = Others::find(view, old, Some(new_name));
    for (view, target) in [(view, &old.target)].into_iter().chain(others.iter()) {
        let spans = spans_to_rename(view, target, new_name)?;
        let places = view.places();
        for span in spans.into_iter().filter(|span| seen.insert(places.location(*span))) {
            changes
                .entry(places.uri(span))
                .or_default()
                .push(TextEdit { range: places.range(span), new_text: new_name.into() });
        }
    }
    match others.gap {
        Some(gap) => Err(format!("{gap}, or a use of the name could be missed")),
        None => Ok(WorkspaceEdit { changes: Some(changes), ..WorkspaceEdit::default() }),
    }
}

fn spans_to_rename(view: &View, target: &Referent, new_name: &str) -> Result<Vec<Span>, String> {
    let spans = spans_of(view, target, |_| true);
    if !matches!(target, Referent::Defined(_)) || spans.iter().any(|span| view.is_in_library(*span))
    {
        return Err("this name is not the program's own".into());
    }
    if view.has_syntax_errors {
        let root = &view.project.sources.files[0].name;
        return Err(format!(
            "fix the syntax error in {root} or its imports first, or a use of the name could be \
             missed"
        ));
    }
    if !keeps_meaning(view, &spans, new_name) {
        return Err(format!("`{new_name}` would clash with another name or a keyword"));
    }
    Ok(spans)
}

/// Tries a rename out. There must be no new error, and every name must lead to the same declaration as before.
fn keeps_meaning(view: &View, spans: &[Span], new_name: &str) -> bool {
    let sources = &view.project.sources;
    let mut texts = view.texts.clone();
    let files = view.project.modules.iter().zip(&sources.files);
    for (module, file) in files.filter(|(module, _)| module.path.is_some()) {
        let mut text = sources.slice(file.span).to_owned();
        for span in
            spans.iter().rev().filter(|span| file.span.range().contains(&(span.start as usize)))
        {
            text.replace_range(
                (span.start - file.span.start) as usize..(span.end - file.span.start) as usize,
                new_name,
            );
        }
        texts.0.insert(module.identity.clone(), text.into());
    }
    let root = &view.project.modules[0].identity;
    let renamed = View::new(root, root, &texts, view.uris);
    renamed.is_some_and(|renamed| !renamed.has_syntax_errors && shape(&renamed) == shape(view))
}

/// The count of errors, and for each mention the position of the first that has its target.
fn shape(view: &View) -> (usize, Vec<Option<usize>>) {
    let errors = view
        .findings
        .diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.severity == Severity::Error)
        .count();
    let mut firsts = BTreeMap::new();
    let first_of = |(position, mention): (usize, &Mention)| match mention.target {
        Referent::Defined(start) => Some(*firsts.entry(start).or_insert(position)),
        _ => None,
    };
    (errors, view.findings.index.mentions.iter().enumerate().map(first_of).collect())
}
