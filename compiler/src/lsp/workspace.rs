//! The open files, the programs that they belong to, and what is wrong with those.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use url::Url;

use super::view::{Places, View, library_folder};
use crate::diagnostics::{Diagnostic, MAX_SHOWN, Severity};
use crate::modules::{Project, Unsaved, entries, folder_of, identity, read_source};
use crate::pipeline::{self, Analysis};

/// So many files near an open one are asked whether they import it.
const MAX_NEIGHBOURS: usize = 100;

/// Files go by their [`identity`].
#[derive(Default)]
pub struct Workspace {
    texts: Unsaved,
    /// As the editor spells them.
    uris: FxHashMap<PathBuf, String>,
    /// For each open file, the scripts that import it or are it. The one that it is checked with is first.
    roots: BTreeMap<PathBuf, Vec<PathBuf>>,
    is_changed: bool,
    /// Images and sounds are read only when a file is opened or saved.
    is_saved: bool,
    with_diagnostics: BTreeSet<String>,
}

impl Workspace {
    pub fn hear(&mut self, method: &str, params: &Value) {
        let (document, Some(path)) = (&params["textDocument"], path_in(params)) else { return };
        let changes = params["contentChanges"].as_array().and_then(|changes| changes.last());
        match (method, changes.unwrap_or(document)["text"].as_str()) {
            // The library's files have no errors but in the eyes of another program.
            _ if path.starts_with(library_folder()) => return,
            ("textDocument/didOpen" | "textDocument/didChange", Some(text)) => {
                self.texts.insert(path.clone(), text.into());
                self.uris.insert(path.clone(), document["uri"].as_str().unwrap_or_default().into());
            }
            ("textDocument/didClose", _) => _ = (self.texts.remove(&path), self.uris.remove(&path)),
            ("textDocument/didSave", _) => {}
            _ => return,
        }
        (self.is_changed, self.is_saved) = (true, method != "textDocument/didChange");
        if self.is_saved {
            self.roots =
                self.texts.keys().map(|open| (open.clone(), self.importers(open))).collect();
        }
    }

    /// A `main.gpl` that imports it comes first, since members and objects belong to the whole program.
    fn importers(&self, file: &Path) -> Vec<PathBuf> {
        let own = folder_of(file);
        let folders =
            [own.into(), folder_of(own).into(), own.join("tests"), folder_of(own).join("tests")];
        let near = folders.iter().flat_map(|folder: &PathBuf| {
            entries(folder).into_iter().map(move |name| folder.join(name))
        });
        let near = near.filter(|path| {
            path.extension().is_some_and(|extension| extension == "gpl") && path.is_file()
        });
        let name = file.file_name().unwrap_or_default().as_encoded_bytes();
        let imports = |script: &PathBuf| {
            let might = |bytes: Vec<u8>| {
                script.ends_with("main.gpl")
                    || bytes.windows(name.len().max(1)).any(|part| part == name)
            };
            let has_file = |project: Project| {
                project.modules[1..]
                    .iter()
                    .flat_map(|module| &module.path)
                    .any(|path| identity(path) == file)
            };
            read_source(script).is_ok_and(might) && self.load(script).is_some_and(has_file)
        };
        let mut roots: Vec<_> =
            [file.into()].into_iter().chain(near.take(MAX_NEIGHBOURS).filter(imports)).collect();
        roots.sort_by_key(|root| !root.ends_with("main.gpl"));
        roots
    }

    fn load(&self, root: &Path) -> Option<Project> {
        Project::load_with(root, self.texts.clone()).ok()
    }

    /// The file of a request, in its program.
    pub fn view(&self, params: &Value) -> Option<View<'_>> {
        let file = path_in(params)?;
        let roots = self.roots.get(&file).cloned().unwrap_or(vec![file.clone()]);
        View::new(&file, roots, &self.texts, &self.uris)
    }

    /// The parameters for each file whose diagnostics may have changed.
    pub fn new_diagnostics(&mut self) -> Vec<Value> {
        if !std::mem::take(&mut self.is_changed) {
            return Vec::new();
        }
        let stale = std::mem::take(&mut self.with_diagnostics)
            .into_iter()
            .chain(self.uris.values().cloned());
        let mut by_file: BTreeMap<_, Vec<Value>> = stale.map(|uri| (uri, Vec::new())).collect();
        let roots: BTreeSet<_> = self.roots.values().map(|roots| &roots[0]).collect();
        for project in roots.into_iter().filter_map(|root| self.load(root)) {
            let (diagnostics, project) = match self.is_saved {
                true => {
                    let Analysis { diagnostics, project, .. } = pipeline::analyse(project);
                    (diagnostics, project)
                }
                false => (pipeline::check(&project).diagnostics, project),
            };
            let places = Places::new(&project, &self.uris);
            for diagnostic in
                diagnostics.iter().filter(|diagnostic| !diagnostic.is_follow_on).take(MAX_SHOWN)
            {
                let (list, described) = (
                    by_file.entry(places.uri(diagnostic.span)).or_default(),
                    describe(diagnostic, &places),
                );
                list.extend((!list.contains(&described)).then_some(described));
            }
        }
        self.with_diagnostics.extend(
            by_file.iter().filter(|(_, list)| !list.is_empty()).map(|(uri, _)| uri.clone()),
        );
        by_file
            .into_iter()
            .map(|(uri, diagnostics)| json!({ "uri": uri, "diagnostics": diagnostics }))
            .collect()
    }
}

/// A text that has never been saved has no path, and gets one that is no file's.
fn path_in(params: &Value) -> Option<PathBuf> {
    let uri = Url::parse(params["textDocument"]["uri"].as_str()?).ok()?;
    let path = uri.to_file_path().ok().filter(|_| uri.scheme() == "file");
    Some(identity(&path.unwrap_or_else(|| Path::new("/").join(uri.as_str()))))
}

fn describe(diagnostic: &Diagnostic, places: &Places) -> Value {
    let details =
        [Some(&diagnostic.label).filter(|label| !label.is_empty()), diagnostic.help.as_ref()];
    let lines: Vec<_> =
        [&diagnostic.message].into_iter().chain(details.into_iter().flatten()).cloned().collect();
    let related = diagnostic
        .related
        .iter()
        .map(|(span, message)| json!({ "location": places.location(*span), "message": message }));
    json!({
        "range": places.range(diagnostic.span),
        "severity": if diagnostic.severity == Severity::Error { 1 } else { 2 },
        "source": "gplc",
        "message": lines.join("\n"),
        "relatedInformation": related.collect::<Vec<_>>(),
    })
}
