//! Gathers a program's files: the one that was named, and all that it imports.

mod files;
pub mod resources;

use std::io;
use std::path::{Path, PathBuf};

use gpl_abi::attribute::{Attribute, Role};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostics::{Diagnostic, did_you_mean};
use crate::library;
use crate::source::{Sources, Span};
use crate::syntax::lexer::{self, Token};

pub use files::{Files, Node, similar_file};
use resources::{Kind, Resource};

/// The limit for all of a program's files together. It is room for more than half a million lines.
const MAX_SOURCE_BYTES: usize = 32 << 20;
const MAX_FILES: usize = 1000;
const MAX_DATA_BYTES: usize = 16 << 20;

/// A program's source files, and how they import one another.
#[derive(Default)]
pub struct Project {
    /// Where images that go by name and translations are looked for.
    pub home: PathBuf,
    pub is_test: bool,
    pub is_for_web: bool,
    /// Whether the main file imports nothing, as in the gpl course.
    pub is_plain: bool,
    pub sources: Sources,
    /// There is one module for each file in `sources`, and the first is the main file.
    pub modules: Vec<Module>,
    /// Each module after those that it imports, as far as cycles allow.
    pub order: Vec<usize>,
    /// The imports that failed.
    pub errors: Vec<Diagnostic>,
    /// The number of each module, by its identity.
    loaded: FxHashMap<PathBuf, usize>,
    needs_objects: bool,
    needs_dictionaries: bool,
    /// For each file of data or text that a script may name, the module that stands for it, or why there is none.
    pub data_files: FxHashMap<PathBuf, Result<usize, String>>,

    /// The numbered view files beside the main file, each with the import of `view` that brings it in.
    pub views: Vec<(Resource, Span)>,
}

#[derive(Default)]
pub struct Module {
    /// The path as it was given or imported. A module of the standard library has none.
    pub path: Option<PathBuf>,
    /// The canonical path, which is the same for all ways to name the file. For a module of the
    /// standard library it is the module's name.
    pub identity: PathBuf,
    pub imports: Vec<usize>,
    /// The files in and below the module's folder that it can use as resources.
    pub resources: Vec<Resource>,
}

enum Import {
    Library(String),
    File(String),
}

impl Project {
    /// Reads the main file and all that it imports. Only a main file that cannot be read makes this fail.
    pub fn load(main: &Path, files: &dyn Files) -> io::Result<Project> {
        let mut project = Project { home: folder_of(main).into(), ..Project::default() };
        project.add_file(main, files)?;
        project.is_plain = project.modules[0].imports.is_empty();
        if project.needs_dictionaries {
            project.add_library(library::DICTIONARIES, files);
        }
        if project.needs_objects {
            let objects =
                project.add_library(library::OBJECTS, files).expect("the library has this module");
            // It runs the objects' blocks, which come before any other module's initialization.
            project.order.retain(|module| *module != objects);
            project.order.insert(0, objects);
            project.modules.iter_mut().for_each(|module| module.imports.push(objects));
        }
        Ok(project)
    }

    /// A module's file without its folder, which is the author's own business.
    pub fn file_name(&self, module: usize) -> String {
        Path::new(&self.sources.files[module].name)
            .file_name()
            .unwrap_or_default()
            .display()
            .to_string()
    }

    pub fn is_from_library(&self, span: Span) -> bool {
        self.modules[self.sources.file_index(span.start)].path.is_none()
    }

    pub fn imports_library(&self, name: &str) -> bool {
        self.library(name).is_some()
    }

    /// The module that is missing for an attribute, if any. To gpl itself, a pixmap's `rotation` is an error.
    pub fn lacks_module_for(&self, attribute: Attribute) -> Option<&'static str> {
        let module = match attribute.info().role {
            Role::Graphics => "graphics",
            Role::Sprite => "sprites",
            _ => return None,
        };
        (!self.imports_library(module)).then_some(module)
    }

    /// The number of one of the standard library's modules, if the program has it.
    pub fn library(&self, name: &str) -> Option<usize> {
        self.loaded.get(Path::new(name)).copied()
    }

    fn add_file(&mut self, path: &Path, files: &dyn Files) -> io::Result<usize> {
        let identity = files.identity(path);
        if let Some(known) = self.loaded.get(&identity) {
            return Ok(*known);
        }
        let bytes = read_source(files, path)?;
        if self.sources.total_bytes() + bytes.len() > MAX_SOURCE_BYTES
            || self.modules.len() >= MAX_FILES
        {
            return Err(too_large());
        }
        self.sources.add(path.display().to_string(), &bytes);
        Ok(self.add_module(identity, Some(path.into()), files))
    }

    fn add_library(&mut self, name: &str, files: &dyn Files) -> Option<usize> {
        if let Some(known) = self.library(name) {
            return Some(known);
        }
        self.sources.add(format!("stdlib/{name}.gpl"), library::text(name)?.as_bytes());
        Some(self.add_module(name.into(), None, files))
    }

    /// Registers the file that was added last, and loads its imports.
    fn add_module(&mut self, identity: PathBuf, path: Option<PathBuf>, files: &dyn Files) -> usize {
        let index = self.modules.len();
        self.loaded.insert(identity.clone(), index);
        let (imports, resource_names) = self.scan(index);
        let folder = folder_of(path.as_deref().unwrap_or(Path::new(""))).to_owned();
        let resources = if !resource_names.is_empty() && path.is_some() {
            resources::list(files, &folder, Some(&resource_names))
        } else {
            vec![]
        };
        self.modules.push(Module { path, identity, imports: Vec::new(), resources });
        self.add_data_files(index, &resource_names, files);
        for (import, span) in imports {
            match self.follow(&import, span, &folder, files) {
                Ok(imported) => self.add_import(index, imported, &import, span, files),
                Err(error) => {
                    self.errors.push(error.with_classic_line("Semantic error", span, &self.sources))
                }
            }
        }
        self.order.push(index);
        index
    }

    /// They are among the sources, so that an error can point into one.
    fn add_data_files(&mut self, module: usize, names: &FxHashSet<String>, files: &dyn Files) {
        for Resource { name, kind, path } in self.modules[module].resources.clone() {
            if matches!(kind, Kind::Data | Kind::Text)
                && names.contains(&name.to_ascii_lowercase())
                && !self.data_files.contains_key(&path)
            {
                let added = self.add_data_file(&path, files).map_err(|error| error.to_string());
                self.data_files.insert(path, added);
            }
        }
    }

    fn add_data_file(&mut self, path: &Path, files: &dyn Files) -> io::Result<usize> {
        let Node::File { .. } = files.node(path)? else {
            return Err(io::Error::other("it is not a file"));
        };
        let bytes = files.read(path, MAX_DATA_BYTES as u64 + 1)?;
        if bytes.len() > MAX_DATA_BYTES {
            return Err(io::Error::other(format!("it is larger than {} MB", MAX_DATA_BYTES >> 20)));
        }
        if self.sources.total_bytes() + bytes.len() > MAX_SOURCE_BYTES {
            return Err(too_large());
        }
        self.sources.add(path.strip_prefix(".").unwrap_or(path).display().to_string(), &bytes);
        self.sources.files[self.modules.len()].is_data = true;
        self.modules.push(Module {
            path: Some(path.into()),
            identity: files.identity(path),
            ..Module::default()
        });
        Ok(self.modules.len() - 1)
    }

    fn add_import(
        &mut self,
        importer: usize,
        imported: usize,
        import: &Import,
        span: Span,
        files: &dyn Files,
    ) {
        self.modules[importer].imports.push(imported);
        if let Import::Library(name) = import {
            let companions: Vec<_> =
                library::companions(name).iter().filter_map(|name| self.library(name)).collect();
            self.modules[importer].imports.extend(companions);
        }
        if matches!(import, Import::Library(name) if library::VIEW.contains(&&**name))
            && self.modules[importer].path.is_some()
        {
            let both: Vec<_> = library::VIEW.iter().filter_map(|name| self.library(name)).collect();
            self.modules[importer].imports.extend(both);
            let folder = folder_of(self.modules[0].path.as_deref().unwrap_or(Path::new("")));
            self.views =
                resources::numbered_views(files, folder).map(|view| (view, span)).collect();
        }
    }

    /// A file's imports, and those of its names that look like a resource's, in small letters.
    fn scan(&mut self, index: usize) -> (Vec<(Import, Span)>, FxHashSet<String>) {
        let mut imports = Vec::new();
        let mut resource_names = FxHashSet::default();
        let mut before = [Token::Semicolon; 2];
        for (start, token, end) in lexer::tokens(&self.sources, index).flatten() {
            let follows_import = before[1] == Token::Import;
            self.needs_dictionaries |= may_begin_dictionary(before, token);
            match token {
                Token::Name(name) if follows_import => {
                    imports.push((Import::Library(name.into()), Span { start, end }))
                }
                Token::String(name) if follows_import => {
                    imports.push((Import::File(name.into()), Span { start, end }))
                }

                Token::Name(name) if resources::split_name(name).is_some() => {
                    _ = resource_names.insert(name.to_ascii_lowercase())
                }
                Token::Class
                | Token::Object
                | Token::EventWord
                | Token::Scene
                | Token::Start
                | Token::Delay
                | Token::Member => self.needs_objects = true,
                _ => {}
            }
            before = [before[1], token];
        }
        (imports, resource_names)
    }

    fn follow(
        &mut self,
        import: &Import,
        span: Span,
        folder: &Path,
        files: &dyn Files,
    ) -> Result<usize, Box<Diagnostic>> {
        match import {
            Import::Library(name) => self.add_library(name, files).ok_or_else(|| {
                let all = library::names().collect::<Vec<_>>().join(", ");
                let general =
                    format!("it has {all}; for a file of your own, write `import \"{name}.gpl\";`");
                Diagnostic::error(
                    span,
                    format!("the standard library has no module called `{name}`"),
                )
                .help(did_you_mean(name, library::names()).unwrap_or(general))
                .into()
            }),
            Import::File(name) => {
                let path = folder.join(name);
                let path = path.strip_prefix(".").unwrap_or(&path);
                let added = match files.node(path) {
                    Ok(Node::Folder | Node::Special) => Err(io::Error::other("it is not a file")),
                    _ => self.add_file(path, files),
                };
                added.map_err(|error| {
                    let hint = similar_file(files, folder, name);
                    Diagnostic::error(span, format!("cannot import `{name}`: {error}"))
                        .maybe_help(hint)
                        .into()
                })
            }
        }
    }
}

/// Whether the tokens are like those of `[string` in a type, or of `{"key":` in a value.
fn may_begin_dictionary(before: [Token; 2], token: Token) -> bool {
    use Token::*;
    matches!(
        (before, token),
        ([_, OpenBracket], Scalar(_) | Shape(_) | Object | TypeName(_))
            | ([OpenBrace, String(_) | Int(_)], Colon)
    )
}

/// Reads a script, unless it is larger than a whole program may be.
pub fn read_source(files: &dyn Files, path: &Path) -> io::Result<Vec<u8>> {
    let bytes = files.read(path, MAX_SOURCE_BYTES as u64 + 1)?;
    if bytes.len() > MAX_SOURCE_BYTES { Err(too_large()) } else { Ok(bytes) }
}

fn too_large() -> io::Error {
    let limits = format!(
        "a program cannot be larger than {} MB or {MAX_FILES} files",
        MAX_SOURCE_BYTES >> 20
    );
    io::Error::new(io::ErrorKind::FileTooLarge, limits)
}

/// The folder that holds a file, which is `.` for a bare name.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
