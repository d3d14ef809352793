//! The open files, the programs that they belong to, and what is wrong with those.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use lsp_types::{
    DiagnosticRelatedInformation, DiagnosticSeverity, DidCloseTextDocumentParams,
    DidSaveTextDocumentParams, PublishDiagnosticsParams, Uri, WorkspaceFolder,
};
use serde::Deserialize;

use super::Unsaved;
use super::view::{Places, Uris, View, library_folder, path_of};
use crate::diagnostics::{Diagnostic, MAX_SHOWN, Severity};
use crate::modules::Project;
use crate::pipeline::{self, Analysis};
use crate::tools;

/// What gplc reads of the editor's first request. The editor's capabilities are left unread, so that an
/// unusual one cannot make the rest unreadable.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Setup {
    workspace_folders: Option<Vec<WorkspaceFolder>>,
    root_uri: Option<Uri>,
}

/// What gplc reads of the news that a file was opened or changed. Some clients leave out its version and language.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Edit {
    text_document: EditedFile,
    #[serde(default)]
    content_changes: Vec<Change>,
}

#[derive(Deserialize)]
struct EditedFile {
    uri: Uri,
    text: Option<String>,
}

#[derive(Deserialize)]
struct Change {
    text: String,
}

/// All that the server remembers between messages. Files go by their canonical paths.
#[derive(Default)]
pub struct Workspace {
    texts: Unsaved,
    uris: Uris,
    /// The folders that the editor has open.
    folders: Vec<PathBuf>,
    /// For each open file, the script that it is checked as a part of.
    roots: BTreeMap<PathBuf, PathBuf>,
    is_changed: bool,
    /// Images and sounds are read only when a file is opened or saved.
    is_saved: bool,
    /// The addresses of the files for which the editor is showing diagnostics.
    with_diagnostics: BTreeSet<String>,
}

impl Workspace {
    pub fn new(setup: Setup) -> Workspace {
        let listed = setup.workspace_folders.into_iter().flatten().map(|folder| folder.uri);
        let folders = listed.chain(setup.root_uri).filter_map(|uri| path_of(&uri)).collect();
        Workspace { folders, ..Workspace::default() }
    }

    pub fn open(&mut self, edit: Edit) {
        self.change(edit);
        self.refresh();
    }

    pub fn change(&mut self, Edit { text_document, mut content_changes }: Edit) {
        // The server has asked for whole texts, so the last change holds all of the file.
        if let Some(text) = content_changes.pop().map(|change| change.text).or(text_document.text) {
            self.set_text(text_document.uri, &text);
        }
    }

    pub fn save(&mut self, _: DidSaveTextDocumentParams) {
        self.refresh();
    }

    pub fn close(&mut self, params: DidCloseTextDocumentParams) {
        let Some(path) = path_of(&params.text_document.uri) else { return };
        self.texts.0.remove(&path);
        self.uris.remove(&path);
        self.refresh();
    }

    fn set_text(&mut self, uri: Uri, text: &str) {
        // The library's files have no errors but in the eyes of another program.
        if let Some(path) = path_of(&uri).filter(|path| !path.starts_with(library_folder())) {
            self.texts.0.insert(path.clone(), text.into());
            self.uris.insert(path, uri);
            self.is_changed = true;
            self.is_saved = false;
        }
    }

    /// Works out again which program each open file belongs to, and asks for a full check.
    fn refresh(&mut self) {
        self.roots = self.texts.0.keys().map(|open| (open.clone(), self.root_of(open))).collect();
        self.is_changed = true;
        self.is_saved = true;
    }

    /// The nearest `main.gpl` above a file that imports it, since members and objects belong to the whole
    /// program, or else the file itself.
    fn root_of(&self, file: &Path) -> PathBuf {
        let has_file = |project: Project| project.modules.iter().any(|own| own.identity == file);
        let mut mains = file.ancestors().skip(1).map(|folder| folder.join("main.gpl"));
        let main = mains.find(|main| main.is_file() && self.load(main).is_some_and(has_file));
        main.unwrap_or_else(|| file.into())
    }

    fn load(&self, root: &Path) -> Option<Project> {
        Project::load(root, &self.texts).ok()
    }

    /// Checks the file of a request as a part of its program.
    pub fn view(&self, uri: &Uri) -> Option<View<'_>> {
        let file = path_of(uri)?;
        let root = self.roots.get(&file).unwrap_or(&file);
        let mut view = View::new(&file, root, &self.texts, &self.uris)?;
        view.folders = &self.folders;
        Some(view)
    }

    /// A message for each file whose diagnostics may have changed.
    pub fn new_diagnostics(&mut self) -> Vec<PublishDiagnosticsParams> {
        if !std::mem::take(&mut self.is_changed) {
            return Vec::new();
        }
        let stale = std::mem::take(&mut self.with_diagnostics)
            .into_iter()
            .chain(self.uris.values().map(Uri::to_string));
        let mut by_file: BTreeMap<_, _> = stale.map(|uri| (uri, Vec::new())).collect();
        let roots: BTreeSet<_> = self.roots.values().collect();
        for project in roots.into_iter().filter_map(|root| self.load(root)) {
            let (project, diagnostics) = self.diagnose(project);
            let places = Places::new(&project, &self.uris);
            for diagnostic in
                diagnostics.iter().filter(|diagnostic| !diagnostic.is_follow_on).take(MAX_SHOWN)
            {
                let list = by_file.entry(places.uri(diagnostic.span).to_string()).or_default();
                let described = describe(diagnostic, &places);
                list.extend((!list.contains(&described)).then_some(described));
            }
        }
        self.with_diagnostics.extend(
            by_file.iter().filter(|(_, list)| !list.is_empty()).map(|(uri, _)| uri.clone()),
        );
        let message = |(uri, diagnostics): (String, _)| PublishDiagnosticsParams {
            uri: uri.into(),
            version: None,
            diagnostics,
        };
        by_file.into_iter().map(message).collect()
    }

    fn diagnose(&self, project: Project) -> (Project, Vec<Diagnostic>) {
        if self.is_saved {
            let Analysis { project, diagnostics, .. } = tools::analyse(project);
            return (project, diagnostics);
        }
        let diagnostics = pipeline::check(&project).diagnostics;
        (project, diagnostics)
    }
}

fn describe(diagnostic: &Diagnostic, places: &Places) -> lsp_types::Diagnostic {
    let details =
        [Some(&diagnostic.label).filter(|label| !label.is_empty()), diagnostic.help.as_ref()];
    let lines: Vec<_> =
        [&diagnostic.message].into_iter().chain(details.into_iter().flatten()).cloned().collect();
    let related = diagnostic.related.iter().map(|(span, message)| DiagnosticRelatedInformation {
        location: places.location(*span),
        message: message.clone(),
    });
    let severity = match diagnostic.severity {
        Severity::Error => DiagnosticSeverity::Error,
        Severity::Warning => DiagnosticSeverity::Warning,
    };
    lsp_types::Diagnostic {
        range: places.range(diagnostic.span),
        severity: Some(severity),
        source: Some("gplc".into()),
        message: lines.join("\n").into(),
        related_information: Some(related.collect()),
        ..Default::default()
    }
}
