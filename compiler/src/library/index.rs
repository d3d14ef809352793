//! What the standard library declares, as the real parser reads it.
//!
//! The hints that suggest an import, the editor's hover and `docs/library.md` all come from here. A
//! module is parsed when it is first asked about, so a program without errors never pays for it.

use std::sync::OnceLock;

use super::MODULES;
use crate::source::{Sources, Span};
pub use crate::syntax::declarations::Sort;
use crate::syntax::{self, declarations};

/// The public declarations of one module.
pub struct Module {
    pub name: &'static str,
    /// The module's first comment, which describes it as a whole.
    pub introduction: String,
    /// They are in the order of the source.
    pub entries: Vec<Entry>,
}

/// One declaration whose name does not start with `_`.
pub struct Entry {
    pub module: &'static str,
    pub name: String,
    pub sort: Sort,
    /// The declaration as it is written, without a body.
    pub signature: String,
    /// Neighbouring declarations share a comment. A method that overrides another has none.
    pub comment: Option<Comment>,
    /// Where the name starts in the module's text.
    pub offset: u32,
}

/// A run of lines that start with `///`.
#[derive(Clone, Debug, PartialEq)]
pub struct Comment {
    /// The lines without their marks, joined by line feeds.
    pub text: String,
    span: Span,
}

/// Every module, in the order of [`super::names`].
pub fn modules() -> impl Iterator<Item = &'static Module> {
    (0..MODULES.len()).map(module_at)
}

/// The module with this name, if the library has one.
pub fn module(name: &str) -> Option<&'static Module> {
    super::names().position(|own| own == name).map(module_at)
}

/// The first module that has a public declaration of this name and sort.
pub fn module_declaring(name: &str, sort: Sort) -> Option<&'static str> {
    let mut entries = modules().flat_map(|module| &module.entries);
    entries.find(|entry| entry.name == name && entry.sort == sort).map(|entry| entry.module)
}

fn module_at(position: usize) -> &'static Module {
    static PARSED: [OnceLock<Module>; MODULES.len()] = [const { OnceLock::new() }; MODULES.len()];
    PARSED[position].get_or_init(|| read(MODULES[position].0))
}

fn read(module: &'static str) -> Module {
    let text = super::text(module).expect("the name is from the list of modules");
    let mut sources = Sources::default();
    sources.add(String::new(), text.as_bytes());
    let mut comments = comments_in(&text).into_iter();
    let introduction = comments.next().map(|comment| comment.text).unwrap_or_default();
    let entry = |declared: declarations::Declared| {
        Some(Entry {
            module,
            name: Some(declared.name.text).filter(|name| !name.starts_with('_'))?.into(),
            sort: declared.sort?,
            signature: declared.signature(&sources),
            comment: comment_for(&declared, comments.as_slice(), &text).cloned(),
            offset: declared.name.span.start,
        })
    };
    let declared = declarations::list(&syntax::parse(&sources)[0].items);
    Module { name: module, introduction, entries: declared.into_iter().filter_map(entry).collect() }
}

/// The parser skips comments, so they are gathered from the lines of the text.
fn comments_in(text: &str) -> Vec<Comment> {
    let mut comments: Vec<Comment> = Vec::new();
    let mut span = Span::default();
    for line in text.split_inclusive('\n') {
        span = Span { start: span.end, end: span.end + line.len() as u32 };
        let Some(words) = line.trim().strip_prefix("/// ") else { continue };
        match comments.last_mut().filter(|last| last.span.end == span.start) {
            Some(last) => {
                last.text.extend(["\n", words]);
                last.span.end = span.end;
            }
            None => comments.push(Comment { text: words.into(), span }),
        }
    }
    comments
}

/// A declaration takes the nearest comment above it. For a member or a method, that comment has to be
/// in the same object, with no blank line in between.
fn comment_for<'a>(
    declared: &declarations::Declared,
    comments: &'a [Comment],
    text: &str,
) -> Option<&'a Comment> {
    let start = declared.name.span.start;
    let nearest = comments.iter().rfind(|comment| comment.span.end <= start)?;
    let has_gap = text[nearest.span.end as usize..start as usize].lines().any(str::is_empty);
    declared.owner.is_none_or(|owner| owner < nearest.span.start && !has_gap).then_some(nearest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_public_names_by_their_sort() {
        assert_eq!(module_declaring("held", Sort::Function), Some("input"));
        assert_eq!(module_declaring("held", Sort::Notification), None);
        assert_eq!(module_declaring("KEY_A", Sort::Global), Some("input"));
        assert_eq!(module_declaring("mouse_x", Sort::Global), Some("input"));
        assert_eq!(module_declaring("Prop", Sort::Global), Some("actors"));
        assert_eq!(module_declaring("Gained", Sort::Notification), Some("inventory"));
        assert_eq!(module_declaring("cycleSpeed", Sort::Member), Some("actors"));
        assert_eq!(module_declaring("setCycle", Sort::Method), Some("actors"));
        assert_eq!(module_declaring("_topmost", Sort::Function), None);
    }
}
