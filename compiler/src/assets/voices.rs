//! Lists the lines that a game speaks, and embeds the clips that voice them.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::PathBuf;

use gpl_abi::lines;
use gpl_abi::manifest::{Catalogue, Resource};

use super::{Reader, flow};
use crate::diagnostics::Diagnostic;
use crate::ir::Program;
use crate::source::{Sources, Span};

/// The clips are in this folder, and those of a translation in a folder with its name within that.
const FOLDER: &str = "voices";
const EXTENSIONS: [&str; 4] = ["wav", "ogg", "mp3", "flac"];

struct Line<'a> {
    speaker: &'a str,
    text: String,
    place: u32,
}

/// By their ids.
fn lines_of(program: &Program) -> BTreeMap<String, Line<'_>> {
    let mut lines = BTreeMap::new();
    for (utterance, texts) in program.utterances.iter().zip(flow::spoken(program)) {
        for text in texts.into_iter().filter(|text| !text.trim().is_empty()) {
            let (speaker, place) = (&*utterance.speaker, utterance.span.start);
            lines.entry(lines::id(speaker, &text)).or_insert(Line { speaker, text, place });
        }
    }
    lines
}

/// The script for actors: each speaker's lines in the order of the source, in the original or in a translation.
pub fn script(program: &Program, sources: &Sources, translation: Option<&Catalogue>) -> String {
    let mut lines: Vec<_> = lines_of(program).into_iter().collect();
    lines.sort_by_key(|(_, line)| {
        (line.speaker.is_empty(), line.speaker.to_ascii_lowercase(), line.place)
    });
    let mut script = String::new();
    for part in lines.chunk_by(|(_, one), (_, next)| one.speaker.eq_ignore_ascii_case(next.speaker))
    {
        let speaker = Some(part[0].1.speaker).filter(|name| !name.is_empty());
        _ = writeln!(script, "# {}\n", speaker.unwrap_or("Anyone"));
        for (id, Line { text, place, .. }) in part {
            let mut entries = translation.iter().flat_map(|catalogue| &catalogue.entries);
            let text = entries.find(|(original, _)| original == text).map_or(text, |(_, own)| own);
            let (file, line) =
                (&program.manifest.files[sources.file_index(*place)], sources.line(*place));
            _ = writeln!(
                script,
                "{id}  ({file}:{line})\n    {}\n",
                lines::split(text).1.replace('\n', "\n    ")
            );
        }
    }
    script
}

/// Returns the clips that cannot be used, each with the reason.
pub(super) fn embed(
    program: &mut Program,
    reader: &mut Reader,
    warnings: &mut Vec<Diagnostic>,
) -> Vec<(PathBuf, String)> {
    let languages = program.manifest.catalogues.iter().map(|catalogue| &*catalogue.language);
    let clips: Vec<_> =
        [""].into_iter().chain(languages).flat_map(|language| clips_in(language, reader)).collect();
    if clips.is_empty() || program.utterances.is_empty() {
        return Vec::new();
    }
    let (ids, mut refused): (Vec<_>, _) = (lines_of(program).into_keys().collect(), Vec::new());
    // No other resource has such a handle.
    for (handle, (language, id, path)) in (i32::MIN..).zip(clips) {
        if ids.binary_search(&id).is_err() {
            let help = format!(
                "`gplc strings --script` lists the ids; if a line has been reworded, start it with `[#{id}] ` to keep its clip"
            );
            warnings.push(
                Diagnostic::warning(
                    Span::default(),
                    format!("{} is the voice of no line", path.display()),
                )
                .help(help),
            );
            continue;
        }
        match reader.read(&path).and_then(|file| reader.decoders.check_sound(&file)) {
            _ if program.manifest.voices.insert(format!("{language}/{id}"), handle).is_some() => {
                refused.push((path, "its line has another clip already".into()))
            }
            Ok(sound) => _ = program.manifest.resources.insert(handle, Resource::Sound(sound)),
            Err(reason) => refused.push((path, reason)),
        }
    }
    refused
}

/// Each with its language and the id that its name gives.
fn clips_in(language: &str, reader: &Reader) -> Vec<(String, String, PathBuf)> {
    let folder = reader.folder.join(FOLDER).join(language);
    let clip = |name: String| {
        let (id, extension) = name
            .to_ascii_lowercase()
            .split_once('.')
            .map(|(id, rest)| (id.to_owned(), rest.to_owned()))?;
        // A name with more parts is that of a resource or of a hidden file.
        EXTENSIONS.contains(&&*extension).then(|| (language.into(), id, folder.join(&name)))
    };
    reader.files.entries(&folder).into_iter().filter_map(clip).collect()
}
