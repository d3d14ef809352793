//! The signature and the comment that hover and completion show for a name.

use rustc_hash::FxHashMap;

use crate::library;
use crate::modules::Project;
use crate::source::{Sources, Span};
use crate::syntax::{Parsed, declarations};

#[derive(Default)]
pub struct Description {
    pub signature: String,
    pub comment: String,
}

/// The signature of every declaration in a program, by the offset at which its name starts.
pub struct Descriptions(FxHashMap<u32, String>);

impl Descriptions {
    pub fn new(sources: &Sources, files: &[Parsed]) -> Descriptions {
        let declared = files.iter().flat_map(|file| declarations::list(&file.items));
        Descriptions(declared.map(|own| (own.name.span.start, own.signature(sources))).collect())
    }

    /// Describes the declaration whose name starts at this offset.
    pub fn of(&self, project: &Project, name: u32) -> Description {
        let Some(signature) = self.0.get(&name) else { return Description::default() };
        Description {
            signature: signature.trim_end_matches(" =").into(),
            comment: library_comment(project, name)
                .unwrap_or_else(|| comment_above(&project.sources, name)),
        }
    }
}

fn library_comment(project: &Project, name: u32) -> Option<String> {
    let file = project.sources.file_index(name);
    let module = Some(&project.modules[file]).filter(|module| module.path.is_none())?;
    let offset = name - project.sources.files[file].span.start;
    let entries = &library::index::module(module.identity.to_str()?)?.entries;
    let entry = entries.iter().find(|entry| entry.offset == offset)?;
    Some(entry.comment.as_ref()?.text.replace('\n', " "))
}

/// The comment on the lines above a declaration that starts its line. Declarations with no gap between
/// them share a comment, if it is a `///` one.
fn comment_above(sources: &Sources, name: u32) -> String {
    const MAX_LINES_UP: usize = 12;
    let mut lines = sources.slice(Span { end: name, ..sources.file(name).span }).rsplit('\n');
    if lines.next().is_some_and(|own| own.contains([';', '{', '}', '(', ','])) {
        return String::new();
    }
    let above = lines.map(str::trim).take(MAX_LINES_UP);
    let is_neighbour = |line: &&str| line.ends_with([';', '}']) && !line.starts_with('/');
    let neighbours = above.clone().take_while(is_neighbour).count();
    let mark = if neighbours == 0 { "//" } else { "///" };
    let comment = above.skip(neighbours).map_while(|line| line.strip_prefix(mark));
    let mut words: Vec<_> = comment.map(|line| line.trim_start_matches('/').trim()).collect();
    words.reverse();
    words.join(" ")
}
