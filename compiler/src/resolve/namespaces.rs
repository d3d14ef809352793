//! From where each name can be seen.

use rustc_hash::FxHashMap;

use super::definitions::{DefinitionId, Home, RoutineId};
use super::element::Element;
use crate::modules::Project;
use crate::syntax::ast::Name;

/// The names of one file or of one scene.
#[derive(Default)]
pub struct Namespace<'a> {
    pub globals: FxHashMap<&'a str, DefinitionId>,
    /// The objects that forwards make for the names of their parameters.
    pub placeholders: FxHashMap<&'a str, DefinitionId>,
    pub functions: FxHashMap<&'a str, Vec<RoutineId>>,
    /// The structs, enums and classes, each after the name in its declaration.
    pub types: FxHashMap<&'a str, (Name<'a>, Element)>,
    /// Each with its enum and its position there.
    pub enum_values: FxHashMap<&'a str, Vec<(Element, usize)>>,
    /// The globals that match in any letter case, by their names in small letters.
    pub spellings: FxHashMap<String, Vec<DefinitionId>>,
}

impl Namespace<'_> {
    /// The global with just this name, or else those that match it in another letter case.
    pub fn in_any_case(&self, name: &str) -> Vec<DefinitionId> {
        match self.globals.get(name) {
            Some(exact) => vec![*exact],
            None => self.spellings.get(&name.to_ascii_lowercase()).cloned().unwrap_or_default(),
        }
    }
}

pub struct Namespaces<'a> {
    files: Vec<Namespace<'a>>,
    scenes: Vec<Namespace<'a>>,
    /// For each file, the program's other files that it imports, directly or not, and then the modules of
    /// the library that any of those import.
    imports: Vec<[Vec<usize>; 2]>,
}

/// How many of the circles around a place are in the same file.
pub const CIRCLES_AT_HOME: usize = 2;

impl<'a> Namespaces<'a> {
    pub fn new(project: &Project) -> Namespaces<'a> {
        let modules = 0..project.modules.len();
        Namespaces {
            files: modules.clone().map(|_| Namespace::default()).collect(),
            scenes: Vec::new(),
            imports: modules.map(|module| imports_of(project, module)).collect(),
        }
    }

    pub fn add_scene(&mut self) {
        self.scenes.push(Namespace::default());
    }

    pub fn of(&self, home: Home) -> &Namespace<'a> {
        if home.scene == 0 { &self.files[home.module] } else { self.of_scene(home.scene) }
    }

    pub fn of_mut(&mut self, home: Home) -> &mut Namespace<'a> {
        match home.scene {
            0 => &mut self.files[home.module],
            scene => &mut self.scenes[scene as usize - 1],
        }
    }

    pub fn of_scene(&self, scene: u32) -> &Namespace<'a> {
        &self.scenes[scene as usize - 1]
    }

    /// Where to look for a name, in circles of which the nearer hide the further: the scene, the file, the
    /// files that it imports, and the library. The library's `_names` are private.
    pub fn circles(&self, home: Home, name: &str) -> impl Iterator<Item = Vec<&Namespace<'a>>> {
        let scene = Vec::from_iter((home.scene != 0).then(|| self.of_scene(home.scene)));
        let imported =
            self.imports[home.module].iter().take(if name.starts_with('_') { 1 } else { 2 });
        let imported =
            imported.map(|modules| modules.iter().map(|module| &self.files[*module]).collect());
        [scene]
            .into_iter()
            .chain(std::iter::once_with(move || vec![&self.files[home.module]]))
            .chain(imported)
    }
}

fn imports_of(project: &Project, module: usize) -> [Vec<usize>; 2] {
    let mut files = vec![module];
    let mut library = Vec::new();
    let mut is_seen = vec![false; project.modules.len()];
    is_seen[module] = true;
    let mut visited = 0;
    while let Some(&importer) = files.get(visited) {
        visited += 1;
        for &imported in &project.modules[importer].imports {
            if !std::mem::replace(&mut is_seen[imported], true) {
                let circle = if project.modules[imported].path.is_some() {
                    &mut files
                } else {
                    &mut library
                };
                circle.push(imported);
            }
        }
    }
    [files.split_off(1), library]
}

/// The locals that are in scope.
#[derive(Default)]
pub struct Locals<'a> {
    /// For each name, its locals from the outermost to the innermost, each with the depth of its level.
    by_name: FxHashMap<&'a str, Vec<(usize, DefinitionId)>>,
    levels: Vec<Level<'a>>,
}

/// An open pair of braces, or a body that has none.
struct Level<'a> {
    names: Vec<&'a str>,
    end: u32,
}

impl<'a> Locals<'a> {
    pub fn open(&mut self, end: u32) {
        self.levels.push(Level { names: Vec::new(), end });
    }

    pub fn close(&mut self) {
        for name in self.levels.pop().into_iter().flat_map(|level| level.names) {
            self.by_name.get_mut(name).and_then(Vec::pop);
        }
    }

    /// The offset at which the innermost level ends. There is none among the globals.
    pub fn end(&self) -> Option<u32> {
        self.levels.last().map(|level| level.end)
    }

    pub fn add(&mut self, name: &'a str, local: DefinitionId) {
        self.by_name.entry(name).or_default().push((self.levels.len(), local));
        self.levels.last_mut().expect("a local is in some level").names.push(name);
    }

    pub fn find(&self, name: &str) -> Option<DefinitionId> {
        Some(self.by_name.get(name)?.last()?.1)
    }

    /// The same, but only in the innermost level.
    pub fn find_here(&self, name: &str) -> Option<DefinitionId> {
        let (depth, local) = self.by_name.get(name)?.last()?;
        (*depth == self.levels.len()).then_some(*local)
    }

    pub fn all(&self) -> impl Iterator<Item = DefinitionId> {
        self.levels.iter().flat_map(|level| &level.names).filter_map(|name| self.find(name))
    }
}
