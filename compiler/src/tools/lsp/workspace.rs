//! The open files, the programs that they belong to, and what is wrong with those.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use url::Url;

use super::view::{Places, View, library_folder};
use crate::diagnostics::{Diagnostic, MAX_SHOWN, Severity};
use crate::modules::{Project, Unsaved, identity};
use crate::pipeline::{self, Analysis};

/// Files go by their [`identity`].
#[derive(Default)]
pub struct Workspace {
    texts: Unsaved,
    /// As the editor spells them.
    uris: FxHashMap<PathBuf, String>,
    /// Those that the editor has open.
    folders: Vec<PathBuf>,
    /// For each open file, the script that it is checked as a part of.
    roots: BTreeMap<PathBuf, PathBuf>,
    is_changed: bool,
    /// Images and sounds are read only when a file is opened or saved.
    is_saved: bool,
    with_diagnostics: BTreeSet<String>,
}

impl Workspace {
    /// From the parameters of the editor's first request.
    pub fn new(setup: &Value) -> Workspace {
        let listed = setup["workspaceFolders"].as_array().into_iter().flatten();
        let uris = listed.map(|folder| &folder["uri"]).chain([&setup["rootUri"]]);
        let paths = uris.filter_map(|uri| Url::parse(uri.as_str()?).ok()?.to_file_path().ok());
        Workspace { folders: paths.map(|path| identity(&path)).collect(), ..Workspace::default() }
    }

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
            self.roots = self.texts.keys().map(|open| (open.clone(), self.root_of(open))).collect();
        }
    }

    /// The nearest `main.gpl` above it that imports it, since members and objects belong to the whole
    /// program, or else the file itself.
    fn root_of(&self, file: &Path) -> PathBuf {
        let has_file = |project: Project| {
            project
                .modules
                .iter()
                .flat_map(|module| &module.path)
                .any(|path| identity(path) == file)
        };
        let mut mains = file.ancestors().skip(1).map(|folder| folder.join("main.gpl"));
        let main = mains.find(|main| main.is_file() && self.load(main).is_some_and(has_file));
        main.unwrap_or_else(|| file.into())
    }

    fn load(&self, root: &Path) -> Option<Project> {
        Project::load_with(root, self.texts.clone()).ok()
    }

    /// The file of a request, in its program.
    pub fn view(&self, params: &Value) -> Option<View<'_>> {
        let file = path_in(params)?;
        let view =
            View::new(&file, self.roots.get(&file).unwrap_or(&file), &self.texts, &self.uris)?;
        Some(View { folders: &self.folders, ..view })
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
        let roots: BTreeSet<_> = self.roots.values().collect();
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
