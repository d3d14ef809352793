//! Hover, definition, references and rename, all from the checker's index.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use gpl_abi::settings;
use serde_json::{Value, json};

use super::Answer;
use super::importers::Search;
use super::view::{View, uri_of};
use crate::check::index::{Mention, Referent, Usage};
use crate::diagnostics::Severity;
use crate::modules::{Unsaved, identity};
use crate::source::{Sources, Span};

pub fn hover(view: &View, params: &Value) -> Answer {
    let Some(Mention { span, target, .. }) = view.mention(params) else { return Ok(Value::Null) };
    let (code, words) = match target {
        Referent::Defined(start) => declaration(&view.project.sources, *start),
        Referent::Attribute(attribute) => (
            format!("{} {}", attribute.info().ty, attribute.info().name),
            attribute.info().help.into(),
        ),
        Referent::Resource(path) => (
            format!("const int {}", view.project.sources.slice(*span)),
            format!("The file `{}`", path.file_name().unwrap_or_default().display()),
        ),
    };
    let contents = json!({ "kind": "markdown", "value": format!("```gpl\n{code}\n```\n{words}") });
    Ok(json!({ "contents": contents, "range": view.places().range(*span) }))
}

/// The declaration whose name starts here, without a body, and the comment above it or its neighbours.
pub fn declaration(sources: &Sources, name: u32) -> (String, String) {
    const MAX_LINES_UP: usize = 12;
    let file = sources.file(name).span;
    let (before, after) =
        (sources.slice(Span { end: name, ..file }), sources.slice(Span { start: name, ..file }));
    let start = before.rfind([';', '{', '}', '(', ',', '\n']).map_or(0, |end| end + 1);
    let mut depth = 0;
    let is_end = |character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        depth < 0 || ";{\n".contains(character) || depth == 0 && character == ','
    };
    let code = [&before[start..], &after[..after.find(is_end).unwrap_or(after.len())]].concat();
    let code = code.replace(", int _site", "").trim().trim_end_matches(" =").to_owned();
    // Declarations with no gap between them share a comment, if it is a `///` one.
    let above = before.rsplit('\n').skip(1).map(str::trim).take(MAX_LINES_UP);
    let neighbours = above
        .clone()
        .take_while(|line| line.ends_with([';', '}']) && !line.starts_with('/'))
        .count();
    let mark = if neighbours == 0 { "//" } else { "///" };
    let mut comment: Vec<_> =
        above.skip(neighbours).map_while(|line| line.strip_prefix(mark)).collect();
    comment.reverse();
    let is_first_on_line =
        before[..start].rsplit('\n').next().is_none_or(|line| line.trim().is_empty());
    let comment =
        comment.iter().filter(|_| is_first_on_line).map(|line| line.trim_start_matches('/').trim());
    (code, comment.collect::<Vec<_>>().join(" "))
}

pub fn definition(view: &View, params: &Value) -> Answer {
    Ok(match view.mention(params).map(|mention| &mention.target) {
        Some(Referent::Resource(path)) => {
            let start = json!({ "line": 0, "character": 0 });
            json!([{ "uri": uri_of(path), "range": { "start": start, "end": start } }])
        }
        Some(target) => {
            let places = view.places();
            spans_of(view, target, |usage| usage == Usage::Declaration)
                .into_iter()
                .map(|span| places.location(span))
                .collect()
        }
        None => Value::Null,
    })
}

fn spans_of(view: &View, target: &Referent, is_wanted: impl Fn(Usage) -> bool) -> Vec<Span> {
    let mentions = view
        .checked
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
    /// They are those that have the file of the mention, or of any declaration of its name.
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
    view.checked.index.definitions.get(start).is_none_or(|definition| !definition.is_local)
}

fn declarations(view: &View, target: &Referent) -> Vec<(PathBuf, usize)> {
    let spans = spans_of(view, target, |usage| usage == Usage::Declaration);
    spans.into_iter().filter_map(|span| view.place_of(span)).collect()
}

pub fn references(view: &View, params: &Value) -> Answer {
    let (with_declarations, mut found) =
        (params["context"]["includeDeclaration"] != false, Vec::new());
    let mut seen = BTreeSet::new();
    let Some(mention) = view.mention(params) else { return Ok(found.into()) };
    let others = Others::find(view, mention, None);
    for (view, target) in [(view, &mention.target)].into_iter().chain(others.iter()) {
        let places = view.places();
        let spans =
            spans_of(view, target, |usage| with_declarations || usage != Usage::Declaration);
        let is_shown =
            |span: &Span| !view.is_in_library(*span) || *target == Referent::Defined(span.start);
        let locations = spans.into_iter().filter(is_shown).map(|span| places.location(span));
        found.extend(locations.filter(|location| seen.insert(location.to_string())));
    }
    Ok(found.into())
}

pub fn rename(view: &View, params: &Value) -> Answer {
    let new_name = params["newName"].as_str().unwrap_or_default();
    let is_letter = |character: char| character.is_ascii_alphanumeric() || character == '_';
    if !new_name.chars().all(is_letter)
        || new_name.chars().next().is_none_or(|first| first.is_ascii_digit())
    {
        return Err(format!("`{new_name}` cannot be a name"));
    }
    let old = view.mention(params).ok_or("there is no name here to rename")?;
    if let Some(reserved) = [view.project.sources.slice(old.span), new_name]
        .into_iter()
        .find(|name| settings::is_reserved(name))
    {
        return Err(format!("`{reserved}` has a meaning of its own to the game"));
    }
    let (mut changes, mut seen) = (BTreeMap::<_, Vec<_>>::new(), BTreeSet::new());
    let others = Others::find(view, old, Some(new_name));
    for (view, target) in [(view, &old.target)].into_iter().chain(others.iter()) {
        let spans = spans_to_rename(view, target, new_name)?;
        let places = view.places();
        for span in spans.into_iter().filter(|span| seen.insert(places.location(*span).to_string()))
        {
            changes
                .entry(places.uri(span))
                .or_default()
                .push(json!({ "range": places.range(span), "newText": new_name }));
        }
    }
    match others.gap {
        Some(gap) => Err(format!("{gap}, or a use of the name could be missed")),
        None => Ok(json!({ "changes": changes })),
    }
}

fn spans_to_rename(view: &View, target: &Referent, new_name: &str) -> Result<Vec<Span>, String> {
    let spans = spans_of(view, target, |_| true);
    if !matches!(target, Referent::Defined(_)) || spans.iter().any(|span| view.is_in_library(*span))
    {
        return Err("this name is not the program's own".into());
    }
    if view.was_repaired {
        let root = &view.project.sources.files[0].name;
        return Err(format!(
            "fix the syntax error in {root} or its imports first, or a use of the name could be missed"
        ));
    }
    if !keeps_meaning(view, &spans, new_name) {
        return Err(format!("`{new_name}` would clash with another name or a keyword"));
    }
    Ok(spans)
}

/// Tries it out. There must be no new error, and every name must lead to the same declaration as before.
fn keeps_meaning(view: &View, spans: &[Span], new_name: &str) -> bool {
    let (sources, mut texts): (_, Unsaved) = (&view.project.sources, view.texts.clone());
    let paths: Vec<Option<PathBuf>> =
        view.project.modules.iter().map(|module| module.path.as_deref().map(identity)).collect();
    for (path, file) in paths.iter().zip(&sources.files) {
        let mut text = sources.slice(file.span).to_owned();
        for span in
            spans.iter().rev().filter(|span| file.span.range().contains(&(span.start as usize)))
        {
            text.replace_range(
                (span.start - file.span.start) as usize..(span.end - file.span.start) as usize,
                new_name,
            );
        }
        texts.extend(path.clone().map(|path| (path, text.into())));
    }
    let renamed = paths[0].as_ref().and_then(|root| View::new(root, root, &texts, view.uris));
    renamed.is_some_and(|renamed| !renamed.was_repaired && shape(&renamed) == shape(view))
}

/// The count of errors, and for each mention the position of the first that has its target.
fn shape(view: &View) -> (usize, Vec<Option<usize>>) {
    let errors = view
        .checked
        .diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.severity == Severity::Error)
        .count();
    let mut firsts = BTreeMap::new();
    let first_of = |(position, mention): (usize, &Mention)| match mention.target {
        Referent::Defined(start) => Some(*firsts.entry(start).or_insert(position)),
        _ => None,
    };
    (errors, view.checked.index.mentions.iter().enumerate().map(first_of).collect())
}
