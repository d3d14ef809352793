//! Embeds the resources that a program names, the images that it can name and its translations, and no other files.

mod flow;
mod maps;
mod names;
pub mod sprites;
pub mod translations;

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use gpl_abi::fault::Fault;
use gpl_abi::manifest::{self, EmbeddedImage};
use gpl_runtime::{font, images, sound};

use crate::diagnostics::Diagnostic;
use crate::ir::Program;
use crate::modules::resources::{Kind, Resource};
use crate::modules::{entries, similar_file};
use crate::source::{Sources, Span};
use names::Names;

/// How many folders deep a computed name is followed.
const MAX_FOLDER_DEPTH: usize = 8;
/// Keeps all of a game within reach of a 32-bit offset.
const MAX_EMBEDDED_BYTES: u64 = 1 << 30;

/// `folder` is the main source file's. A bad resource is an error, and a bad `filename` a warning.
/// It also returns the files that it has read.
pub fn embed(
    program: &mut Program,
    sources: &Sources,
    folder: &Path,
) -> (Vec<Diagnostic>, Vec<PathBuf>) {
    let mut files = Files { folder, bytes_read: 0, paths: Vec::new() };
    let mut diagnostics = Vec::new();
    let mut refuse = |path: &Path, kind: &dyn Display, reason: String, span| {
        let error =
            Diagnostic::error(span, format!("{} is not a usable {kind}: {reason}", path.display()));
        diagnostics.push(error.with_classic_line("Semantic error", span, sources));
    };
    for (handle, (resource, span)) in &program.resources {
        match load_resource(resource, &mut files) {
            Ok(loaded) => _ = program.manifest.resources.insert(*handle, loaded),
            Err(reason) => refuse(&resource.path, &resource.kind, reason, *span),
        }
    }
    let catalogues = translations::files(program, folder);
    let originals =
        if catalogues.is_empty() { Vec::new() } else { translations::originals(program) };
    for path in catalogues {
        match files.read(&path).and_then(|bytes| translations::load(&path, &bytes, &originals)) {
            Ok(catalogue) => program.manifest.catalogues.push(catalogue),
            Err(reason) => refuse(&path, &"translation", reason, Span::default()),
        }
    }
    diagnostics.extend(embed_images(program, &mut files).into_iter().map(|diagnostic| {
        let span = diagnostic.span;
        diagnostic.with_classic_line("Warning", span, sources)
    }));
    diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
    (diagnostics, files.paths)
}

/// Reads what is to be embedded, up to the limit.
struct Files<'a> {
    folder: &'a Path,
    bytes_read: u64,
    paths: Vec<PathBuf>,
}

impl Files<'_> {
    fn read(&mut self, path: &Path) -> Result<Vec<u8>, String> {
        self.paths.push(path.into());
        let metadata = path.metadata().map_err(|error| error.to_string())?;
        self.bytes_read += metadata.len();
        match () {
            _ if !metadata.is_file() => Err("it is not a file".into()),
            _ if self.bytes_read > MAX_EMBEDDED_BYTES => Err(format!(
                "a game's files cannot come to more than {} MB",
                MAX_EMBEDDED_BYTES >> 20
            )),
            _ => std::fs::read(path).map_err(|error| error.to_string()),
        }
    }
}

fn load_resource(
    resource: &Resource,
    files: &mut Files,
) -> Result<manifest::Resource<'static>, String> {
    if resource.kind == Kind::Map {
        return maps::load(&resource.path, files).map(manifest::Resource::Map);
    }
    let file = files.read(&resource.path)?;
    Ok(match resource.kind {
        Kind::Image => {
            images::decode(&file).map(drop).map(|()| manifest::Resource::Image(file.into()))?
        }
        Kind::Sprite => manifest::Resource::Sprite(sprites::load(&resource.path, &file)?),
        Kind::Sound => sound::check(&file).map(|()| manifest::Resource::Sound(file.into()))?,
        _ => font::Font::new(&file).map(drop).map(|()| manifest::Resource::Font(file.into()))?,
    })
}

fn embed_images(program: &mut Program, files: &mut Files) -> Vec<Diagnostic> {
    let names = Names::of_images(program);
    let mut wanted: BTreeSet<String> = names.literals().map(String::from).collect();
    if names.are_computed() {
        find_files(&names, files.folder, "", &mut wanted);
    }
    let mut warnings = Vec::new();
    for name in wanted {
        let (bytes, fault) = load_image(&name, files);
        if let Some(fault) = fault {
            // A file that only a computed name leads to has no place in the source.
            let span = program.literal_spans.get(&name).copied().unwrap_or(Span::default());
            warnings.push(
                Diagnostic::warning(span, fault.cause("")).maybe_help(hint(&fault, files.folder)),
            );
        }
        program
            .manifest
            .images
            .extend(bytes.map(|bytes| EmbeddedImage { name, bytes: bytes.into() }));
    }
    warnings
}

/// What to embed for a name, and what is wrong with it.
fn load_image(name: &str, files: &mut Files) -> (Option<Vec<u8>>, Option<Fault>) {
    let Some(path) = gpl_runtime::files::locate(files.folder, name) else {
        return (None, Some(Fault::MissingImage(name.into())));
    };
    let file = files.read(&path);
    let reason =
        file.as_ref().map_or_else(|reason| Some(reason.clone()), |file| images::decode(file).err());
    // The game must know that the file was there, but whatever else it holds is not the players' to see.
    let file = file.ok().filter(|file| images::format(file).is_some()).unwrap_or_default();
    (Some(file), reason.map(|reason| Fault::UnusableImage { name: name.into(), reason }))
}

/// Adds the files under `prefix`, which is empty or ends in `/`, that the program could name.
fn find_files(names: &Names, folder: &Path, prefix: &str, found: &mut BTreeSet<String>) {
    // `./ship.bmp` is another name for `ship.bmp`.
    let here = prefix.is_empty().then(|| ".".to_owned());
    for entry in entries(&folder.join(prefix)).into_iter().chain(here) {
        let name = format!("{prefix}{entry}");
        if !folder.join(&name).is_dir() {
            found.extend(names.include(&name).then_some(name));
        } else if prefix.matches('/').count() < MAX_FOLDER_DEPTH
            && names.may_start_with(&format!("{name}/"))
        {
            find_files(names, folder, &format!("{name}/"), found);
        }
    }
}

fn hint(fault: &Fault, folder: &Path) -> Option<String> {
    let Fault::MissingImage(name) = fault else { return None };
    if !images::stays_inside(name) {
        return Some("an image must be in the source file's folder, or in one below it".into());
    }
    similar_file(folder, name)
        .or(Some("names are relative to the source file's folder, with `/` between folders".into()))
}
