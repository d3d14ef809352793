//! Embeds the resources that a program names, the images that it can name, its translations and its voices, and no other files.

mod coverage;
mod flow;
mod maps;
mod masks;
mod names;
pub mod sprites;
pub mod translations;
pub mod voices;

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use gpl_abi::fault::Fault;
use gpl_abi::manifest::{self, EmbeddedImage, SoundFile};
use image::RgbaImage;

use crate::diagnostics::Diagnostic;
use crate::ir::Program;
use crate::modules::resources::{Kind, Resource};
use crate::modules::{Files, Node, Project, similar_file};
use crate::source::Span;
use names::Names;

/// How many folders deep a computed name is followed.
const MAX_FOLDER_DEPTH: usize = 8;
/// Keeps all of a game within reach of a 32-bit offset.
const MAX_EMBEDDED_BYTES: u64 = 1 << 30;

/// The runtime's judgement of files, which the tools hand in. Each error is a reason for the user, such
/// as "it is truncated".
pub trait Decoders {
    /// Whether a file starts as an image in a known format does.
    fn is_image(&self, file: &[u8]) -> bool;
    /// Whether a pixmap may have this `filename`, which has to keep to the game's folder.
    fn is_image_name(&self, name: &str) -> bool;
    fn decode_image(&self, file: &[u8]) -> Result<RgbaImage, String>;
    fn check_sound(&self, file: &[u8]) -> Result<SoundFile<'static>, String>;
    fn check_font(&self, file: &[u8]) -> Result<(), String>;
    /// Those of some characters that need a glyph, and have none in these fonts or the bundled ones.
    fn uncovered(&self, characters: BTreeSet<char>, fonts: &[&[u8]]) -> BTreeSet<char>;
}

/// Adds the program's files to its manifest, and returns the problems and the paths that it has read.
/// A bad resource is an error, and a bad `filename` is a warning.
pub fn embed(
    program: &mut Program,
    project: &Project,
    files: &dyn Files,
    decoders: &dyn Decoders,
) -> (Vec<Diagnostic>, Vec<PathBuf>) {
    let Project { sources, home: folder, .. } = project;
    let mut reader =
        Reader { files, decoders, folder, bytes_read: 0, paths: Vec::new(), warnings: Vec::new() };
    let mut warnings = Vec::new();
    let mut diagnostics = Vec::new();
    let mut refuse = |path: &Path, kind: &dyn Display, reason: String, span| {
        let error =
            Diagnostic::error(span, format!("{} is not a usable {kind}: {reason}", path.display()));
        diagnostics.push(error.with_classic_line("Semantic error", span, sources));
    };
    for (handle, (resource, span)) in &program.resources {
        match load_resource(resource, &mut reader) {
            Ok(loaded) => _ = program.manifest.resources.insert(*handle, loaded),
            Err(reason) => refuse(&resource.path, &resource.kind, reason, *span),
        }
        warnings.extend(reader.warnings.drain(..).map(|words| Diagnostic::warning(*span, words)));
    }
    let catalogues = translations::files(program, files, folder);
    let originals =
        if catalogues.is_empty() { Vec::new() } else { translations::originals(program) };
    for path in catalogues {
        match reader.read(&path).and_then(|bytes| translations::load(&path, &bytes, &originals)) {
            Ok(catalogue) => program.manifest.catalogues.push(catalogue),
            Err(reason) => refuse(&path, &"translation", reason, Span::default()),
        }
    }
    for (path, reason) in voices::embed(program, &mut reader, &mut warnings) {
        refuse(&path, &"voice", reason, Span::default());
    }
    warnings.extend(embed_images(program, &mut reader));
    warnings.extend(coverage::warnings(program, decoders));
    diagnostics.extend(warnings.into_iter().map(|diagnostic| {
        let span = diagnostic.span;
        diagnostic.with_classic_line("Warning", span, sources)
    }));
    diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
    (diagnostics, reader.paths)
}

/// Reads what is to be embedded, and keeps count so that the total stays within the limit.
struct Reader<'a> {
    files: &'a dyn Files,
    decoders: &'a dyn Decoders,
    /// The folder of the main source file.
    folder: &'a Path,
    bytes_read: u64,
    paths: Vec<PathBuf>,
    /// They are about the resource that is being read.
    warnings: Vec<String>,
}

impl Reader<'_> {
    fn read(&mut self, path: &Path) -> Result<Vec<u8>, String> {
        self.paths.push(path.into());
        let Node::File { bytes } = self.files.node(path).map_err(|error| error.to_string())? else {
            return Err("it is not a file".into());
        };
        self.bytes_read += bytes;
        if self.bytes_read > MAX_EMBEDDED_BYTES {
            let limit = MAX_EMBEDDED_BYTES >> 20;
            return Err(format!("a game's files cannot come to more than {limit} MB"));
        }
        self.files.read(path, MAX_EMBEDDED_BYTES).map_err(|error| error.to_string())
    }
}

fn load_resource(
    resource: &Resource,
    reader: &mut Reader,
) -> Result<manifest::Resource<'static>, String> {
    if resource.kind == Kind::Map {
        return maps::load(&resource.path, reader).map(manifest::Resource::Map);
    }
    if resource.kind == Kind::Mask {
        return masks::load(&resource.path, reader)
            .map(|mask| manifest::Resource::Mask(mask.to_bytes().into()));
    }
    let file = reader.read(&resource.path)?;
    let decoders = reader.decoders;
    match resource.kind {
        Kind::Image => decoders.decode_image(&file).map(|_| manifest::Resource::Image(file.into())),
        Kind::Sprite => sprites::load(&resource.path, &file, decoders, &mut reader.warnings)
            .map(manifest::Resource::Sprite),
        Kind::Sound => decoders.check_sound(&file).map(manifest::Resource::Sound),
        _ => decoders.check_font(&file).map(|()| manifest::Resource::Font(file.into())),
    }
}

fn embed_images(program: &mut Program, reader: &mut Reader) -> Vec<Diagnostic> {
    let names = Names::of_images(program);
    let mut wanted: BTreeSet<String> = names.literals().map(String::from).collect();
    if names.are_computed() {
        find_files(&names, reader, "", &mut wanted);
    }
    let mut warnings = Vec::new();
    for name in wanted {
        let (bytes, fault) = load_image(&name, reader);
        if let Some(fault) = fault {
            // A file that only a computed name leads to has no place in the source.
            let span = program.literal_spans.get(&name).copied().unwrap_or(Span::default());
            warnings
                .push(Diagnostic::warning(span, fault.cause("")).maybe_help(hint(&fault, reader)));
        }
        program
            .manifest
            .images
            .extend(bytes.map(|bytes| EmbeddedImage { name, bytes: bytes.into() }));
    }
    warnings
}

/// Returns the bytes to embed for a name if it is a file's, and what is wrong with it if anything is.
fn load_image(name: &str, reader: &mut Reader) -> (Option<Vec<u8>>, Option<Fault>) {
    let decoders = reader.decoders;
    let path = reader.folder.join(name);
    if !decoders.is_image_name(name) || !matches!(reader.files.node(&path), Ok(Node::File { .. })) {
        return (None, Some(Fault::MissingImage(name.into())));
    }
    let file = reader.read(&path);
    let reason = match &file {
        Ok(file) => decoders.decode_image(file).err(),
        Err(reason) => Some(reason.clone()),
    };
    // The game must know that the file was there, but whatever else it holds is not the players' to see.
    let file = file.ok().filter(|file| decoders.is_image(file)).unwrap_or_default();
    (Some(file), reason.map(|reason| Fault::UnusableImage { name: name.into(), reason }))
}

/// Adds the files under `prefix`, which is empty or ends in `/`, that the program could name.
fn find_files(names: &Names, reader: &Reader, prefix: &str, found: &mut BTreeSet<String>) {
    let Reader { files, folder, .. } = reader;
    // `./ship.bmp` is another name for `ship.bmp`.
    let here = prefix.is_empty().then(|| ".".to_owned());
    for entry in files.entries(&folder.join(prefix)).into_iter().chain(here) {
        let name = format!("{prefix}{entry}");
        if !matches!(files.node(&folder.join(&name)), Ok(Node::Folder)) {
            found.extend(names.include(&name).then_some(name));
        } else if prefix.matches('/').count() < MAX_FOLDER_DEPTH
            && names.may_start_with(&format!("{name}/"))
        {
            find_files(names, reader, &format!("{name}/"), found);
        }
    }
}

fn hint(fault: &Fault, reader: &Reader) -> Option<String> {
    let Fault::MissingImage(name) = fault else { return None };
    if !reader.decoders.is_image_name(name) {
        return Some("an image must be in the source file's folder, or in one below it".into());
    }
    similar_file(reader.files, reader.folder, name)
        .or(Some("names are relative to the source file's folder, with `/` between folders".into()))
}
