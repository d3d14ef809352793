//! One file within its checked program, and places in that as the protocol has them.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use etcetera::BaseStrategy;
use line_index::{LineIndex, TextSize, WideEncoding, WideLineCol};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use url::Url;

use super::repair;
use crate::check::Checked;
use crate::check::index::Mention;
use crate::modules::{Project, Unsaved, identity};
use crate::pipeline;
use crate::source::Span;

pub struct View<'a> {
    /// With its syntax errors blanked out, so that all else is where it was.
    pub project: Project,
    pub checked: Checked,
    pub was_repaired: bool,
    pub file: usize,
    /// The file as it really is.
    pub text: Rc<str>,
    /// Those that the editor has open, where other programs may import this file.
    pub folders: &'a [PathBuf],
    pub texts: &'a Unsaved,
    pub uris: &'a FxHashMap<PathBuf, String>,
}

impl<'a> View<'a> {
    pub fn new(
        path: &Path,
        root: &Path,
        texts: &'a Unsaved,
        uris: &'a FxHashMap<PathBuf, String>,
    ) -> Option<View<'a>> {
        let mut project = Project::load_with(root, texts.clone()).ok()?;
        let find = |project: &Project| {
            project
                .modules
                .iter()
                .position(|module| module.path.as_deref().is_some_and(|own| identity(own) == path))
        };
        // An edit may have taken the import away.
        let Some(file) = find(&project) else {
            return View::new(path, path, texts, uris).filter(|_| root != path);
        };
        let text = project.sources.slice(project.sources.files[file].span).into();
        let repairs = repair::all(&project);
        let was_repaired = !repairs.is_empty();
        if was_repaired {
            project = Project::load_with(root, texts.clone().into_iter().chain(repairs).collect())
                .ok()?;
        }
        let (file, checked) = (find(&project)?, pipeline::check(&project));
        Some(View { project, checked, was_repaired, file, text, folders: &[], texts, uris })
    }

    pub fn places(&self) -> Places<'_> {
        Places::new(&self.project, self.uris)
    }

    /// Within the file. A position past the end of its line means that end.
    pub fn cursor(&self, params: &Value) -> usize {
        let [line, column] = ["line", "character"]
            .map(|key| params["position"][key].as_u64().unwrap_or(0).min(1 << 30) as u32);
        let lines = LineIndex::new(&self.text);
        let Some(range) = lines.line(line) else { return self.text.len() };
        let within = lines
            .to_utf8(WideEncoding::Utf16, WideLineCol { line, col: column })
            .map_or(0, |place| place.col as usize);
        let length = self.text[range].trim_end_matches(['\r', '\n']).len();
        self.text.floor_char_boundary(usize::from(range.start()) + within.min(length))
    }

    /// From an offset within the file to one within all the sources.
    pub fn absolute(&self, offset: usize) -> u32 {
        self.project.sources.files[self.file].span.start + offset as u32
    }

    /// The name that the cursor is in or just after.
    pub fn mention(&self, params: &Value) -> Option<&Mention> {
        self.mention_at(self.cursor(params))
    }

    pub fn mention_at(&self, offset: usize) -> Option<&Mention> {
        let offset = self.absolute(offset);
        self.checked
            .index
            .mentions
            .iter()
            .find(|mention| (mention.span.start..=mention.span.end).contains(&offset))
    }

    /// The file and the offset within it, which are the same in every program that has the file.
    pub fn place_of(&self, span: Span) -> Option<(PathBuf, usize)> {
        let file = self.project.sources.file_index(span.start);
        let offset = span.start - self.project.sources.files[file].span.start;
        Some((identity(self.project.modules[file].path.as_deref()?), offset as usize))
    }

    pub fn is_in_library(&self, span: Span) -> bool {
        self.project.modules[self.project.sources.file_index(span.start)].path.is_none()
    }
}

pub struct Places<'a> {
    project: &'a Project,
    uris: &'a FxHashMap<PathBuf, String>,
    /// By file, made when they are first needed.
    files: Vec<OnceCell<(String, LineIndex)>>,
}

impl<'a> Places<'a> {
    pub fn new(project: &'a Project, uris: &'a FxHashMap<PathBuf, String>) -> Places<'a> {
        Places { project, uris, files: project.modules.iter().map(|_| OnceCell::new()).collect() }
    }

    fn file(&self, span: Span) -> &(String, LineIndex) {
        let (sources, number) =
            (&self.project.sources, self.project.sources.file_index(span.start));
        self.files[number].get_or_init(|| {
            let file = &sources.files[number];
            let path = self.project.modules[number]
                .path
                .as_deref()
                .map_or_else(|| library_file(&file.name, sources.slice(file.span)), identity);
            (
                self.uris.get(&path).cloned().unwrap_or_else(|| uri_of(&path)),
                LineIndex::new(sources.slice(file.span)),
            )
        })
    }

    pub fn uri(&self, span: Span) -> String {
        self.file(span).0.clone()
    }

    pub fn range(&self, span: Span) -> Value {
        let file = self.project.sources.file(span.start).span;
        let [start, end] = [span.start, span.end].map(|offset| {
            position(&self.file(span).1, (offset.min(file.end) - file.start) as usize)
        });
        json!({ "start": start, "end": end })
    }

    pub fn location(&self, span: Span) -> Value {
        json!({ "uri": self.uri(span), "range": self.range(span) })
    }
}

/// The protocol counts in UTF-16.
pub fn position(lines: &LineIndex, offset: usize) -> Value {
    let place = lines
        .try_line_col(TextSize::new(offset as u32))
        .and_then(|place| lines.to_wide(WideEncoding::Utf16, place));
    let WideLineCol { line, col } = place.unwrap_or(WideLineCol { line: 0, col: 0 });
    json!({ "line": line, "character": col })
}

pub fn uri_of(path: &Path) -> String {
    Url::from_file_path(identity(path)).map(String::from).unwrap_or_default()
}

/// An editor can show only files, so the library is written out to the user's cache.
pub fn library_folder() -> PathBuf {
    let cache = etcetera::choose_base_strategy()
        .map_or_else(|_| std::env::temp_dir(), |folders| folders.cache_dir());
    identity(&cache).join("gplc")
}

fn library_file(name: &str, text: &str) -> PathBuf {
    let path = library_folder().join(name);
    if std::fs::read(&path).ok().as_deref() != Some(text.as_bytes()) {
        // If it cannot be written, the editor will say that it is not there.
        let _ = gpl_runtime::files::replace(&path, text.as_bytes());
    }
    path
}
