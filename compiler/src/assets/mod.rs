//! Embeds the images that a program can name, and no others.

mod names;

use std::collections::BTreeSet;
use std::path::Path;

use gpl_runtime::fault::Fault;
use gpl_runtime::images;
use gpl_runtime::manifest::EmbeddedImage;

use crate::diagnostics::{Diagnostic, did_you_mean};
use crate::ir::Program;
use crate::source::Source;
use names::Names;

/// How many folders deep a computed name is followed.
const MAX_FOLDER_DEPTH: usize = 8;
/// Keeps all of a game within reach of a 32-bit offset.
const MAX_EMBEDDED_BYTES: usize = 1 << 30;

/// `folder` is the source file's. Returns warnings about the images that cannot be shown.
pub fn embed(
    program: &mut Program,
    source: &Source,
    folder: &Path,
) -> Result<Vec<Diagnostic>, String> {
    let names = Names::of_images(program);
    let mut wanted: BTreeSet<String> = names.literals().map(String::from).collect();
    if names.are_computed() {
        find_files(&names, folder, "", &mut wanted);
    }
    let (mut warnings, mut total_bytes) = (Vec::new(), 0);
    for name in wanted {
        let (bytes, fault) = load(folder, &name);
        if let Some((fault, span)) = fault.zip(program.literal_spans.get(&name)) {
            let message = fault.cause("");
            let classic = format!("Warning on line {}: {message}", source.line(span.start));
            warnings.push(
                Diagnostic::warning(*span, message)
                    .maybe_help(hint(&fault, folder))
                    .classic(classic),
            );
        }
        total_bytes += bytes.as_ref().map_or(0, Vec::len);
        if total_bytes > MAX_EMBEDDED_BYTES {
            return Err(format!(
                "the images up to {name} come to more than {} MB",
                MAX_EMBEDDED_BYTES >> 20
            ));
        }
        program
            .manifest
            .images
            .extend(bytes.map(|bytes| EmbeddedImage { name, bytes: bytes.into() }));
    }
    warnings.sort_by_key(|warning| warning.span.start);
    Ok(warnings)
}

/// What to embed for a name, and what is wrong with it.
fn load(folder: &Path, name: &str) -> (Option<Vec<u8>>, Option<Fault>) {
    let Some(mut bytes) = images::read(folder, name) else {
        return (None, Some(Fault::MissingImage(name.into())));
    };
    let fault = images::decode(name, &bytes).err();
    // The game must know that the file was there, but whatever it holds is not the players' to see.
    if images::format(&bytes).is_none() {
        bytes.clear();
    }
    (Some(bytes), fault)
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

fn entries(folder: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
}

fn hint(fault: &Fault, folder: &Path) -> Option<String> {
    let Fault::MissingImage(name) = fault else { return None };
    if !images::stays_inside(name) {
        return Some("an image must be in the source file's folder, or in one below it".into());
    }
    let prefix = &name[..name.rfind('/').map_or(0, |slash| slash + 1)];
    let neighbours: Vec<_> =
        entries(&folder.join(prefix)).iter().map(|entry| format!("{prefix}{entry}")).collect();
    did_you_mean(name, neighbours.iter().map(String::as_str))
        .or(Some("names are relative to the source file's folder, with `/` between folders".into()))
}
