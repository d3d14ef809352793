//! Finds the programs that have a file, directly or not, and may use one of its names.
//!
//! Checking a program costs far more than reading its imports, so a program is left out if all of its
//! files that spell the name are in one that has been found already.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Unsaved;
use crate::modules::{Files, Node, folder_of, read_source};
use crate::source::Sources;
use crate::syntax::lexer::{self, Token};
use crate::tools::disk::identity;

/// Listing so many files and folders takes about a second.
const MAX_ENTRIES: usize = 500_000;

/// One search through the scripts on the disk, in which files go by their [`identity`].
pub struct Search<'a> {
    texts: &'a Unsaved,
    editor_folders: &'a [PathBuf],
    names: Vec<&'a str>,
    scripts: FxHashMap<PathBuf, Script>,
    /// The folders that have been searched with all that is below them.
    searched: FxHashSet<PathBuf>,
    entry_count: usize,
    /// The folder in which the search ran out of entries.
    too_large: Option<PathBuf>,
    /// The files whose programs have been asked for.
    asked: FxHashSet<PathBuf>,
    /// The files of the programs that have been found.
    covered: FxHashSet<PathBuf>,
}

#[derive(Default)]
struct Script {
    imports: Vec<PathBuf>,
    spells_name: bool,
}

impl<'a> Search<'a> {
    pub fn new(texts: &'a Unsaved, editor_folders: &'a [PathBuf], names: Vec<&'a str>) -> Self {
        Search {
            texts,
            editor_folders,
            names,
            scripts: FxHashMap::default(),
            searched: FxHashSet::default(),
            entry_count: 0,
            too_large: None,
            asked: FxHashSet::default(),
            covered: FxHashSet::default(),
        }
    }

    /// What the user has to do for the search to be complete, if it was not.
    pub fn gap(&self) -> Option<String> {
        let folder = self.too_large.as_ref()?.display();
        Some(format!(
            "{folder} is too large to search; give the game a folder of its own and open that"
        ))
    }

    /// The main files of the programs that have this file and have not been found yet. The largest
    /// come first, since a part of a program may not check alone.
    pub fn new_programs_with(&mut self, file: &Path) -> Vec<PathBuf> {
        if !self.asked.insert(file.into()) {
            return Vec::new();
        }
        self.explore_around(file);
        let with_files = |root: PathBuf| (self.files_of(&root), root);
        let mut programs: Vec<_> = self.importers_of(file).into_iter().map(with_files).collect();
        programs.sort_by_cached_key(|(files, root)| (Reverse(files.len()), root.clone()));
        let mut roots = Vec::new();
        for (files, root) in programs {
            if files.iter().any(|own| self.scripts[own].spells_name && !self.covered.contains(own))
            {
                self.covered.extend(files);
                roots.push(root);
            }
        }
        roots
    }

    fn explore_around(&mut self, file: &Path) {
        self.read(file.into());
        self.texts.0.keys().for_each(|open| self.read(open.clone()));
        for folder in file.ancestors().skip(1) {
            self.list(folder);
            self.search(&folder.join("tests"));
        }
        // The game reaches as far up as a script that imports the file.
        let importers = self.importers_of(file);
        let is_in_game = |folder: &&Path| {
            folder.join("main.gpl").is_file()
                || importers.iter().any(|importer| folder_of(importer) == *folder)
        };
        let game = file.ancestors().skip(1).filter(is_in_game).last();
        for folder in game.into_iter().chain(self.editor_folders.iter().map(PathBuf::as_path)) {
            self.search(folder);
        }
    }

    fn search(&mut self, top: &Path) {
        let mut pending = vec![top.to_owned()];
        while let Some(folder) = pending.pop() {
            if self.entry_count > MAX_ENTRIES {
                self.too_large.get_or_insert(top.into());
                return;
            }
            if self.searched.insert(folder.clone()) {
                pending.extend(self.list(&folder));
            }
        }
    }

    /// Reads the scripts in a folder, and returns the folders in it that are not hidden.
    fn list(&mut self, folder: &Path) -> Vec<PathBuf> {
        let mut folders = Vec::new();
        for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
            self.entry_count += 1;
            let path = entry.path();
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
                folders.extend((!is_hidden).then_some(path));
            } else if path.extension().is_some_and(|own| own.eq_ignore_ascii_case("gpl")) {
                self.read(identity(&path));
            }
        }
        folders
    }

    /// Reads a script and all that it imports.
    fn read(&mut self, first: PathBuf) {
        let mut pending = vec![first];
        while let Some(path) = pending.pop() {
            if !self.scripts.contains_key(&path) {
                let script = self.script_at(&path).unwrap_or_default();
                pending.extend(script.imports.iter().cloned());
                self.scripts.insert(path, script);
            }
        }
    }

    fn script_at(&self, path: &Path) -> Option<Script> {
        let Ok(Node::File { .. }) = self.texts.node(path) else { return None };
        let mut sources = Sources::default();
        sources.add(String::new(), &read_source(self.texts, path).ok()?);
        let mut words = (sources.slice(sources.files[0].span))
            .split(|character: char| !character.is_ascii_alphanumeric() && character != '_');
        let spells_name =
            words.any(|word| self.names.iter().any(|name| name.eq_ignore_ascii_case(word)));
        Some(Script { imports: imports_in(&sources, folder_of(path)), spells_name })
    }

    /// The file itself, and every script that imports it directly or through others.
    fn importers_of(&self, file: &Path) -> FxHashSet<PathBuf> {
        let mut direct = FxHashMap::<&Path, Vec<PathBuf>>::default();
        for (path, script) in &self.scripts {
            script.imports.iter().for_each(|own| direct.entry(own).or_default().push(path.clone()));
        }
        reached_from(file, |path| direct.get(path).map_or(&[], Vec::as_slice))
    }

    fn files_of(&self, root: &Path) -> FxHashSet<PathBuf> {
        reached_from(root, |path| &self.scripts[path].imports)
    }
}

fn imports_in(sources: &Sources, folder: &Path) -> Vec<PathBuf> {
    let mut imports = Vec::new();
    let mut follows_import = false;
    for (_, token, _) in lexer::tokens(sources, 0).map_while(Result::ok) {
        if follows_import && let Token::String(name) = token {
            imports.push(identity(&folder.join(name)));
        }
        follows_import = token == Token::Import;
    }
    imports
}

fn reached_from<'a>(first: &Path, next: impl Fn(&Path) -> &'a [PathBuf]) -> FxHashSet<PathBuf> {
    let mut reached = FxHashSet::default();
    let mut pending = vec![first];
    while let Some(path) = pending.pop() {
        if reached.insert(path.to_owned()) {
            pending.extend(next(path).iter().map(PathBuf::as_path));
        }
    }
    reached
}
