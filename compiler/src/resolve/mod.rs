//! Finds the definition of every name, and reports the names that have none or too many.
//!
//! It takes the syntax trees and returns [`Names`]. There are four passes over the items, each of which
//! visits a module after those that it imports:
//!
//! 1. `types` enters the structs, enums and classes, and then the fields of the structs.
//! 2. `register` enters all else that can be used before it appears: members, functions, objects with their
//!    methods, scenes and notifications.
//! 3. `declare` enters the other globals in order, so that each sees only the earlier ones.
//! 4. `bodies` walks the statements, with the locals in scope.
//!
//! What follows a dot depends on the type of what comes before it, and so does the choice among functions
//! of one name. The checker settles those, from the tables that a [`Viewpoint`] offers.

mod bodies;
mod calls;
mod declare;
pub mod definitions;
pub mod element;
mod errors;
mod events;
pub mod fields;
mod hints;
pub mod index;
mod lookup;
pub mod methods;
mod namespaces;
mod register;
pub mod report;
pub mod types;
mod warnings;

use std::collections::BTreeMap;

use gpl_abi::keys;
use gpl_abi::manifest::Occasion;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::library::{self, Hook};
use crate::modules::Project;
use crate::modules::resources::Resource;
use crate::source::Span;
use crate::syntax::Parsed;
use crate::syntax::ast::{Item, Name};
pub use calls::{Candidates, Intrinsic, plain_receiver};
use definitions::{
    Class, Definition, DefinitionId, Home, Meaning, Routine, RoutineId, RoutineKind, Scene,
};
use element::Element;
use fields::{Field, Members};
use index::Index;
use methods::Methods;
use namespaces::{Locals, Namespaces};
use report::Report;
use types::Types;

/// All that a program declares, and what each use of a name means.
pub struct Names<'a> {
    pub project: &'a Project,
    /// It is false if a syntax error has left part of the program out.
    pub is_whole: bool,
    definitions: Vec<Definition<'a>>,
    /// The first is the one that runs the declarations.
    pub routines: Vec<Routine<'a>>,
    /// The routines that have a body, in the order of the source.
    pub bodies: Vec<RoutineId>,
    /// The items that run at start-up, in order.
    pub declarations: Vec<(Home, &'a Item<'a>)>,
    /// The `object` items, in the order of the source.
    pub classes: Vec<Class<'a>>,
    /// They are numbered from 1.
    pub scenes: Vec<Scene<'a>>,
    /// The animation blocks that have been given a body, each with the name in that body's header.
    pub animation_bodies: FxHashMap<RoutineId, Span>,
    pub types: Types<'a>,
    pub members: Members<'a>,
    pub methods: Methods<'a>,
    /// The resources by their handles, each with the place that first names it.
    pub resources: BTreeMap<i32, (Resource, Span)>,
    namespaces: Namespaces<'a>,
    /// These are by the offset at which a name or an unnamed function starts.
    unnamed: FxHashMap<u32, RoutineId>,
    enum_values: FxHashMap<u32, Vec<(Element, usize)>>,
    /// For a variable that is declared with a class as its type, the name in the declaration of that class.
    classes_of_variables: FxHashMap<u32, Name<'a>>,
    declared: FxHashMap<u32, DefinitionId>,
    uses: FxHashMap<u32, Use>,
    calls: FxHashMap<u32, Candidates>,
}

/// What a name means where it is used.
#[derive(Clone, Copy)]
pub enum Use {
    Definition(DefinitionId),
    /// A member or an attribute of the active object.
    Field(Field),
    This,
    /// A resource's handle, `TRUE` or `FALSE`.
    Constant(i32),
    /// The name of an enum.
    Enum(Element),
    /// [`Names::enum_values_for`] has what it may mean.
    EnumValue,
    /// A function that is not called. [`Names::candidates_for`] has those that it may be.
    Function,
    /// The module that stands for a file of data, or for one of text.
    Data(usize),
    Text(usize),
    /// These two stand only before a dot.
    Super,
    Scene,
}

pub struct Resolved<'a> {
    pub names: Names<'a>,
    pub report: Report<'a>,
    pub index: Index,
}

pub fn resolve<'a>(project: &'a Project, files: &'a [Parsed<'a>]) -> Resolved<'a> {
    let mut resolver = Resolver {
        names: Names::new(project, files.iter().all(|file| file.errors.is_empty())),
        report: Report::new(project),
        index: Index::default(),
        files,
        home: Home::default(),
        locals: Locals::default(),
        sees_members: false,
        routines_of_items: FxHashMap::default(),
        classes_of_items: FxHashMap::default(),
        structs_of_items: FxHashMap::default(),
        are_structs_measured: false,
        type_parameters: &[],
        routine: RoutineId::DECLARATIONS,
        named_object_count: 0,
        taken_values: FxHashSet::default(),
        occasions: FxHashMap::default(),
    };
    project.views.iter().for_each(|(view, span)| _ = resolver.names.handle_of(view, *span));
    resolver.each_item(Resolver::register_type);
    resolver.each_item(Resolver::register_fields);
    resolver.measure_structs();
    resolver.each_item(Resolver::register_members);
    resolver.each_item(Resolver::register);
    resolver.number_classes();
    resolver.each_item(Resolver::declare);
    resolver.each_item(Resolver::resolve_bodies);
    resolver.home = Home::default();
    resolver.add_routine(
        "call".into(),
        Name { text: "call", span: Span::default() },
        RoutineKind::Caller,
    );
    Resolved { names: resolver.names, report: resolver.report, index: resolver.index }
}

struct Resolver<'a> {
    names: Names<'a>,
    report: Report<'a>,
    index: Index,
    files: &'a [Parsed<'a>],
    /// Where the item that is being visited lies.
    home: Home,
    locals: Locals<'a>,
    /// Whether a bare name can be a member or a method of `this`.
    sees_members: bool,
    /// By its address, the routine that an earlier pass has made for an item's body.
    routines_of_items: FxHashMap<*const Item<'a>, RoutineId>,
    /// The same for the position of an `object` item among the classes.
    classes_of_items: FxHashMap<*const Item<'a>, usize>,
    /// The same for the position of a struct.
    structs_of_items: FxHashMap<*const Item<'a>, usize>,
    are_structs_measured: bool,
    /// Those of the function that is being visited.
    type_parameters: &'a [Name<'a>],
    /// The routine whose body is being visited.
    routine: RoutineId,
    named_object_count: u32,
    /// The ints that stand for scenes and notifications.
    taken_values: FxHashSet<i32>,
    /// Where each has its `event`.
    occasions: FxHashMap<Occasion, Span>,
}

impl<'a> Resolver<'a> {
    fn each_item(&mut self, pass: fn(&mut Self, &'a Item<'a>)) {
        let mut scene_count = 0;
        for &module in &self.names.project.order {
            for item in &self.files[module].items {
                self.home = Home { module, scene: 0 };
                pass(self, item);
                if let Item::Scene { items, .. } = item {
                    scene_count += 1;
                    self.home = Home { module, scene: scene_count };
                    items.iter().for_each(|inner| pass(self, inner));
                }
            }
        }
    }

    fn view(&self) -> Viewpoint<'_, 'a> {
        self.names.seen_from(self.home)
    }
}

/// The program's names as the code in one place sees them.
#[derive(Clone, Copy)]
pub struct Viewpoint<'n, 'a> {
    names: &'n Names<'a>,
    home: Home,
}

impl Viewpoint<'_, '_> {
    /// The library sees its own private names, and none of the program's.
    pub fn is_in_library(self) -> bool {
        self.names.is_in_library(self.home)
    }
}

impl<'a> Names<'a> {
    fn new(project: &'a Project, is_whole: bool) -> Names<'a> {
        Names {
            project,
            is_whole,
            definitions: Vec::new(),
            routines: vec![Routine::for_declarations()],
            bodies: Vec::new(),
            declarations: Vec::new(),
            classes: Vec::new(),
            scenes: Vec::new(),
            animation_bodies: FxHashMap::default(),
            types: Types::default(),
            unnamed: FxHashMap::default(),
            enum_values: FxHashMap::default(),
            classes_of_variables: FxHashMap::default(),
            members: Members::default(),
            methods: Methods::default(),
            resources: BTreeMap::new(),
            namespaces: Namespaces::new(project),
            declared: FxHashMap::default(),
            uses: FxHashMap::default(),
            calls: FxHashMap::default(),
        }
    }

    pub fn seen_from(&self, home: Home) -> Viewpoint<'_, 'a> {
        Viewpoint { names: self, home }
    }

    pub fn definition(&self, id: DefinitionId) -> &Definition<'a> {
        &self.definitions[id.0 as usize]
    }

    pub fn definitions(&self) -> impl Iterator<Item = (DefinitionId, &Definition<'a>)> {
        (0..).map(DefinitionId).zip(&self.definitions)
    }

    pub fn routine(&self, id: RoutineId) -> &Routine<'a> {
        &self.routines[id.index()]
    }

    /// What the name in a declaration declares.
    pub fn declared_by(&self, name: Name) -> DefinitionId {
        self.declared[&name.span.start]
    }

    /// It is `None` if the name has been reported as an error.
    pub fn use_of(&self, name: Name) -> Option<Use> {
        self.uses.get(&name.span.start).copied()
    }

    /// What a call with no object before it may mean. It is `None` after an error.
    pub fn candidates_for(&self, name: Name) -> Option<&Candidates> {
        self.calls.get(&name.span.start)
    }

    /// The enums that a bare value may be from, each with the position of that value.
    pub fn enum_values_for(&self, name: Name) -> &[(Element, usize)] {
        &self.enum_values[&name.span.start]
    }

    /// The routine for the unnamed function or the `start` block that is written here.
    pub fn unnamed_at(&self, span: Span) -> RoutineId {
        self.unnamed[&span.start]
    }

    /// The routine that every [`RoutineKind::Caller`] is made from.
    pub fn caller(&self) -> RoutineId {
        RoutineId(self.routines.len() as u32 - 1)
    }

    /// The class that a variable's or a member's declaration gives as its type, by the name in that declaration.
    pub fn class_of_variable(&self, name: Name) -> Option<Name<'a>> {
        self.classes_of_variables.get(&name.span.start).copied()
    }

    /// The global with exactly this name that a file itself declares.
    pub fn global_in(&self, module: usize, name: &str) -> Option<DefinitionId> {
        self.namespaces.of(Home { module, scene: 0 }).globals.get(name).copied()
    }

    /// The function that the library has for a hook, if the program has its module.
    pub fn hook(&self, hook: Hook) -> Option<RoutineId> {
        let home = Home { module: self.project.library(hook.module())?, scene: 0 };
        Some(self.namespaces.of(home).functions.get(hook.name())?[0])
    }

    /// The same for a hook that is a variable.
    pub fn hooked_global(&self, hook: Hook) -> Option<DefinitionId> {
        self.global_in(self.project.library(hook.module())?, hook.name())
    }

    /// Scenes and notifications are only numbers, and a forward that never gets a body is dropped.
    pub fn exists_at_run_time(&self, id: DefinitionId) -> bool {
        match self.definition(id).meaning {
            Meaning::Animation { routine, .. } => self.animation_bodies.contains_key(&routine),
            Meaning::Scene(_) | Meaning::Notification { .. } | Meaning::Invalid => false,
            _ => true,
        }
    }

    pub fn is_in_library(&self, home: Home) -> bool {
        self.project.modules[home.module].path.is_none()
    }

    /// A program has this module of the library if it uses objects, events, scenes or scripts.
    pub fn has_objects(&self) -> bool {
        self.project.imports_library(library::OBJECTS)
    }

    /// What a scene is as an int. For 0, which is no scene, that is 0.
    pub fn scene_value(&self, scene: u32) -> i32 {
        scene.checked_sub(1).map_or(0, |position| self.scenes[position as usize].value)
    }

    /// The names and dots that an expression starts with, which is what an error calls it.
    pub fn written_name(&self, span: Span) -> &'a str {
        let is_other =
            |character: char| !character.is_ascii_alphanumeric() && !"_.".contains(character);
        self.project
            .sources
            .slice(span)
            .split(is_other)
            .next()
            .unwrap_or_default()
            .trim_end_matches('.')
    }

    /// A handle follows from the resource's name, since a save may hold it in any int.
    fn handle_of(&mut self, resource: &Resource, span: Span) -> i32 {
        let is_anothers = |handle| {
            self.resources.get(&handle).is_some_and(|(other, _)| other.path != resource.path)
        };
        let handle = keys::number_for(&resource.name, is_anothers);
        self.resources.entry(handle).or_insert_with(|| (resource.clone(), span));
        handle
    }
}
