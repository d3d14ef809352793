//! One file within its checked program, and places in that as the protocol has them.

use etcetera::BaseStrategy;
use line_index::{LineIndex, TextSize, WideEncoding, WideLineCol};
use lsp_types::{Location, Position, Range, Uri};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use url::Url;

use super::Unsaved;
use super::descriptions::{Description, Descriptions};
use crate::modules::Project;
use crate::pipeline::Findings;
use crate::resolve::index::Mention;
use crate::source::Span;
use crate::tools::disk::identity;
use crate::{pipeline, syntax};

/// The editor's own spelling of the address of each open file, by the file's [`identity`].
pub type Uris = FxHashMap<PathBuf, Uri>;

pub struct View<'a> {
    pub project: Project,
    /// The result of checking all that the parser could recover.
    pub findings: Findings,
    pub has_syntax_errors: bool,
    /// The position of the file among the project's modules.
    pub file: usize,
    /// The folders that the editor has open, where other programs may import this file.
    pub folders: &'a [PathBuf],
    pub texts: &'a Unsaved,
    pub uris: &'a Uris,
    descriptions: Descriptions,
}

impl<'a> View<'a> {
    /// Checks the file at `path` as a part of the program whose main file is `root`.
    pub fn new(path: &Path, root: &Path, texts: &'a Unsaved, uris: &'a Uris) -> Option<View<'a>> {
        let project = Project::load(root, texts).ok()?;
        // An edit may have taken the import away.
        let Some(file) = project.modules.iter().position(|module| module.identity == path) else {
            return (root != path).then(|| View::new(path, path, texts, uris))?;
        };
        let recovered = syntax::parse_recovering(&project.sources);
        Some(View {
            findings: pipeline::check_parsed(&project, &recovered.files),
            descriptions: Descriptions::new(&project.sources, &recovered.files),
            has_syntax_errors: recovered.had_errors,
            project,
            file,
            folders: &[],
            texts,
            uris,
        })
    }

    pub fn text(&self) -> &str {
        self.project.sources.slice(self.project.sources.files[self.file].span)
    }

    /// Describes the declaration whose name starts at this offset within all the sources.
    pub fn describe(&self, name: u32) -> Description {
        self.descriptions.of(&self.project, name)
    }

    pub fn places(&self) -> Places<'_> {
        Places::new(&self.project, self.uris)
    }

    /// The offset of a position within the file. A position past the end of its line means that end.
    pub fn cursor(&self, position: Position) -> usize {
        let [line, column] = [position.line, position.character].map(|count| count.min(1 << 30));
        let text = self.text();
        let lines = LineIndex::new(text);
        let Some(range) = lines.line(line) else { return text.len() };
        let within = lines
            .to_utf8(WideEncoding::Utf16, WideLineCol { line, col: column })
            .map_or(0, |place| place.col as usize);
        let length = text[range].trim_end_matches(['\r', '\n']).len();
        text.floor_char_boundary(usize::from(range.start()) + within.min(length))
    }

    /// Turns an offset within the file into one within all the sources.
    pub fn absolute(&self, offset: usize) -> u32 {
        self.project.sources.files[self.file].span.start + offset as u32
    }

    /// The name that an offset within the file is in, or just after.
    pub fn mention_at(&self, offset: usize) -> Option<&Mention> {
        let offset = self.absolute(offset);
        self.findings
            .index
            .mentions
            .iter()
            .find(|mention| (mention.span.start..=mention.span.end).contains(&offset))
    }

    /// The file and the offset within it, which are the same in every program that has the file.
    pub fn place_of(&self, span: Span) -> Option<(PathBuf, usize)> {
        let file = self.project.sources.file_index(span.start);
        let offset = span.start - self.project.sources.files[file].span.start;
        let module = &self.project.modules[file];
        module.path.is_some().then(|| (module.identity.clone(), offset as usize))
    }

    pub fn is_in_library(&self, span: Span) -> bool {
        self.project.modules[self.project.sources.file_index(span.start)].path.is_none()
    }
}

/// Turns spans into the addresses, lines and columns of the protocol.
pub struct Places<'a> {
    project: &'a Project,
    uris: &'a Uris,
    /// The address and the lines of each file, which are worked out when they are first needed.
    files: Vec<OnceCell<(Uri, LineIndex)>>,
}

impl<'a> Places<'a> {
    pub fn new(project: &'a Project, uris: &'a Uris) -> Places<'a> {
        Places { project, uris, files: project.modules.iter().map(|_| OnceCell::new()).collect() }
    }

    fn file(&self, span: Span) -> &(Uri, LineIndex) {
        let sources = &self.project.sources;
        let number = sources.file_index(span.start);
        self.files[number].get_or_init(|| {
            let file = &sources.files[number];
            let module = &self.project.modules[number];
            let path = match module.path {
                Some(_) => module.identity.clone(),
                None => library_file(&file.name, sources.slice(file.span)),
            };
            let uri = self.uris.get(&path).cloned().unwrap_or_else(|| uri_of(&path));
            (uri, LineIndex::new(sources.slice(file.span)))
        })
    }

    pub fn uri(&self, span: Span) -> Uri {
        self.file(span).0.clone()
    }

    pub fn range(&self, span: Span) -> Range {
        let file = self.project.sources.file(span.start).span;
        let [start, end] = [span.start, span.end].map(|offset| {
            position(&self.file(span).1, (offset.min(file.end) - file.start) as usize)
        });
        Range { start, end }
    }

    pub fn location(&self, span: Span) -> Location {
        Location { uri: self.uri(span), range: self.range(span) }
    }
}

/// The line and the column of an offset. The protocol counts columns in UTF-16.
pub fn position(lines: &LineIndex, offset: usize) -> Position {
    let place = lines
        .try_line_col(TextSize::new(offset as u32))
        .and_then(|place| lines.to_wide(WideEncoding::Utf16, place));
    place.map_or(Position::default(), |place| Position { line: place.line, character: place.col })
}

pub fn uri_of(path: &Path) -> Uri {
    Url::from_file_path(identity(path)).map(String::from).unwrap_or_default().into()
}

/// The [`identity`] of the file at an address. A text that has never been saved has no path, and gets
/// one that is no file's.
pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    let url = Url::parse(uri.as_ref()).ok()?;
    let path = url.to_file_path().ok().filter(|_| url.scheme() == "file");
    Some(identity(&path.unwrap_or_else(|| Path::new("/").join(url.as_str()))))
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
