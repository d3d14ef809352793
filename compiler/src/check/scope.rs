//! What each name means, and from where it can be seen.

use gpl_abi::limits::MAX_ARRAY_LENGTH;
use gpl_abi::manifest::{FunctionId, SiteId, Symbol};
use gpl_abi::memory::TableId;
use gpl_abi::value::Type;
use rustc_hash::FxHashMap;

use super::types::Ty;
use crate::ir::{Expression, Operation, Place};
use crate::modules::Project;
use crate::source::Span;
use crate::syntax::ast::{Element, Kind, Name};

#[derive(Clone)]
pub struct Binding<'a> {
    /// Where it was declared.
    pub name: Name<'a>,
    pub meaning: Meaning,
    /// What the runtime is told of a global.
    pub symbol: Option<Symbol>,
    /// How many declarations have to run before it exists.
    pub ready_after: usize,
    /// Its number if it is declared as an `object`, or else 0.
    pub declaration: u32,
}

impl<'a> Binding<'a> {
    pub fn new(name: Name<'a>, meaning: Meaning) -> Binding<'a> {
        Binding { name, meaning, symbol: None, ready_after: 0, declaration: 0 }
    }

    /// Whether it can be named before it appears, and in another letter case.
    pub fn is_program_wide(&self) -> bool {
        self.declaration != 0
            || matches!(self.meaning, Meaning::Scene(_) | Meaning::Notification { .. })
    }
}

#[derive(Clone)]
pub enum Meaning {
    Value {
        ty: Ty,
        ir: Expression,
        access: Access,
    },
    Array(Array),
    Animation(Animation),
    /// As values, these two are ints.
    Scene(u32),
    Notification {
        number: i32,
        has_target: bool,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// The IR is the load of a place that can be assigned.
    Writable,
    Constant,
    /// The variable of a `for (item in ...)`.
    Item,
    /// An object, a block or a result, which is not a variable at all.
    Itself,
}

#[derive(Clone)]
pub struct Array {
    pub storage: Storage,
    pub element: Element,
    /// The length of each, the outermost first. Elements lie row by row.
    pub dimensions: Vec<Expression>,
    pub growth: Growth,
    pub is_const: bool,
    /// Some of the indexes have been given. A row has a length, and no other use.
    pub is_row: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Growth {
    Fixed,
    List,
    /// A parameter, which may be given either.
    Unknown,
}

#[derive(Clone)]
pub enum Storage {
    Table(TableId),
    /// In the table whose number this gives.
    Numbered(Expression),
    /// It consists of declared objects, of which this is the first.
    Objects(Expression),
}

#[derive(Clone, Copy)]
pub struct Animation {
    pub block: FunctionId,
    pub kind: Kind,
    pub body: Option<Span>,
}

impl Array {
    /// The element at a position that is known to be in range.
    pub fn at(&self, position: Expression) -> Expression {
        let ty = Ty::from(self.element).storage();
        match &self.storage {
            Storage::Table(table) => {
                Expression::new(ty, Operation::Load(Place::Element(*table)), [position])
            }
            Storage::Numbered(table) => {
                Expression::new(ty, Operation::Load(Place::Indirect), [table.clone(), position])
            }
            Storage::Objects(first) => first.clone().combine(Operation::Add, position),
        }
    }

    /// The position of the element with these indexes, each of which is checked at its site.
    pub fn position(&self, indexes: Vec<(Expression, SiteId)>) -> Expression {
        let last = indexes.len() - 1;
        let mut position: Option<Expression> = None;
        for (axis, ((index, site), length)) in indexes.into_iter().zip(&self.dimensions).enumerate()
        {
            // After a bad index the position has to end up negative, without overflowing on the way.
            let spare = if axis == last { self.storage.spare() } else { Expression::int(-1) };
            let check = |spare| {
                Expression::new(
                    Type::Int,
                    Operation::CheckIndex(site),
                    [index, length.clone(), spare],
                )
            };
            position = Some(match position {
                None => check(spare),
                Some(row) => row
                    .combine(Operation::Multiply, length.clone())
                    .combine(Operation::Add, check(Expression::int(-MAX_ARRAY_LENGTH)))
                    .combine(Operation::OrSpare, spare),
            });
        }
        position.expect("an array has a dimension")
    }

    pub fn element_count(&self) -> Expression {
        product(&self.dimensions)
    }
}

impl Storage {
    /// What tells the runtime where a bad index leads: to the table's spare element, or to object 0.
    fn spare(&self) -> Expression {
        match self {
            Storage::Objects(first) if let Some(first) = first.as_int() => Expression::int(-first),
            Storage::Objects(first) => {
                Expression::new(Type::Int, Operation::Negate, [first.clone()])
            }
            _ => self.number(),
        }
    }

    /// The number of its table.
    pub fn number(&self) -> Expression {
        match self {
            Storage::Table(table) => (*table).into(),
            Storage::Numbered(number) => number.clone(),
            Storage::Objects(_) => unreachable!("declared objects are not in a table"),
        }
    }
}

pub fn product(factors: &[Expression]) -> Expression {
    let multiply = |left: Expression, right: Expression| match left.as_int().zip(right.as_int()) {
        Some((left, right)) => Expression::int(left.saturating_mul(right)),
        None => left.combine(Operation::Multiply, right),
    };
    factors.iter().cloned().reduce(multiply).unwrap_or(Expression::int(1))
}

impl Meaning {
    pub fn variable(ty: Ty, place: Place, access: Access) -> Meaning {
        Meaning::Value { ty, ir: Expression::load(place, ty.storage()), access }
    }

    /// `object` is an int, not a reference.
    pub fn object(kind: Kind, object: Expression) -> Meaning {
        debug_assert!(object.ty == Type::Int);
        Meaning::Value { ty: Ty::Object(kind), ir: object, access: Access::Itself }
    }

    /// For an array, that of its elements.
    pub fn ty(&self) -> Ty {
        match self {
            Meaning::Value { ty, .. } => *ty,
            Meaning::Array(array) => array.element.into(),
            Meaning::Animation(animation) => Ty::Code(animation.kind),
            Meaning::Scene(_) | Meaning::Notification { .. } => Ty::INT,
        }
    }

    pub fn is_array(&self) -> bool {
        matches!(self, Meaning::Array(_))
    }
}

/// The names of a file or of a scene.
#[derive(Default)]
pub struct Module<'a> {
    pub globals: FxHashMap<&'a str, Binding<'a>>,
    /// The objects that forwards make for their parameter names.
    pub placeholders: FxHashMap<&'a str, Binding<'a>>,
    pub functions: FxHashMap<&'a str, Vec<FunctionId>>,
    /// The names that match in any letter case, by their small letters.
    spellings: FxHashMap<String, Vec<&'a str>>,
    /// The modules whose names it sees, the nearer hiding the further: its scene, its file, the
    /// program's files that it imports, and the standard library's modules that any of those import.
    circles: [Vec<usize>; 4],
}

/// How many of the circles are in the same file.
const AT_HOME: usize = 2;

impl<'a> Module<'a> {
    pub fn in_any_case(&self, name: &str) -> Vec<&Binding<'a>> {
        if let Some(exact) = self.globals.get(name) {
            return vec![exact];
        }
        self.spellings
            .get(&name.to_ascii_lowercase())
            .into_iter()
            .flatten()
            .map(|own| &self.globals[own])
            .collect()
    }
}

pub struct Scope<'a> {
    /// One for each file, and then one for each scene.
    pub modules: Vec<Module<'a>>,
    file_count: usize,
    /// The file that is being checked.
    pub module: usize,
    /// The scene within it, or 0.
    pub scene: u32,
    /// For each name, its locals from the outermost to the innermost, each with its depth.
    locals: FxHashMap<&'a str, Vec<(usize, Binding<'a>)>>,
    /// For each open pair of braces, the names that it declares.
    levels: Vec<Vec<&'a str>>,
}

impl<'a> Scope<'a> {
    pub fn new(project: &Project) -> Scope<'a> {
        let module = |index| Module { circles: circles(project, index), ..Module::default() };
        let (file_count, locals, levels) =
            (project.modules.len(), FxHashMap::default(), Vec::new());
        Scope {
            modules: (0..file_count).map(module).collect(),
            file_count,
            module: 0,
            scene: 0,
            locals,
            levels,
        }
    }

    /// Scenes are first visited in the order of their numbers.
    pub fn visit(&mut self, module: usize, scene: u32) {
        (self.module, self.scene) = (module, scene);
        if self.innermost() == self.modules.len() {
            let mut circles = self.modules[module].circles.clone();
            circles[0] = vec![self.modules.len()];
            self.modules.push(Module { circles, ..Module::default() });
        }
    }

    fn innermost(&self) -> usize {
        if self.scene == 0 { self.module } else { self.file_count + self.scene as usize - 1 }
    }

    pub fn of_scene(&self, scene: u32) -> &Module<'a> {
        &self.modules[self.file_count + scene as usize - 1]
    }

    pub fn own(&mut self) -> &mut Module<'a> {
        let innermost = self.innermost();
        &mut self.modules[innermost]
    }

    /// The modules in which to look for a name, nearest first. The library's `_names` are private.
    pub fn circles(&self, name: &str) -> impl Iterator<Item = impl Iterator<Item = &Module<'a>>> {
        let circles = &self.modules[self.innermost()].circles;
        let circles = &circles[..circles.len() - usize::from(name.starts_with('_'))];
        circles.iter().map(|circle| circle.iter().map(|module| &self.modules[*module]))
    }

    pub fn local(&self, name: &str) -> Option<&Binding<'a>> {
        Some(&self.locals.get(name)?.last()?.1)
    }

    /// What a global name means where it is used. There is more than one meaning if imports clash.
    pub fn find(&self, name: Name) -> Vec<&Binding<'a>> {
        let at_home = self.circles(name.text).take(AT_HOME).flatten();
        let mut at_home = at_home
            .flat_map(|module| [&module.globals, &module.placeholders])
            .filter_map(|names| names.get(name.text));
        if let Some(found) = at_home
            .find(|binding| binding.name.span.start < name.span.start || binding.is_program_wide())
        {
            return vec![found];
        }
        let mut imported = self.circles(name.text).skip(AT_HOME).map(|circle| {
            circle.filter_map(|module| module.globals.get(name.text)).collect::<Vec<_>>()
        });
        imported.find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// The nearest objects, scenes and notifications that are spelled like this but for letter case.
    pub fn find_in_any_case(&self, name: &str) -> Vec<&Binding<'a>> {
        let mut circles = self.circles(name).map(|circle| {
            circle
                .flat_map(|module| module.in_any_case(name))
                .filter(|binding| binding.is_program_wide())
                .collect::<Vec<_>>()
        });
        circles.find(|found| !found.is_empty()).unwrap_or_default()
    }

    pub fn is_global(&self) -> bool {
        self.levels.is_empty()
    }

    /// The name that a new declaration here would clash with.
    pub fn clash(&self, name: &str) -> Option<Name<'a>> {
        if self.is_global() {
            return self.modules[self.innermost()].globals.get(name).map(|global| global.name);
        }
        let (depth, local) = self.locals.get(name)?.last()?;
        (*depth == self.levels.len()).then_some(local.name)
    }

    pub fn declare(&mut self, binding: Binding<'a>) {
        let (name, depth) = (binding.name.text, self.levels.len());
        match self.levels.last_mut() {
            Some(level) => {
                level.push(name);
                self.locals.entry(name).or_default().push((depth, binding));
            }
            None => {
                if binding.is_program_wide() {
                    self.own().spellings.entry(name.to_ascii_lowercase()).or_default().push(name);
                }
                self.own().globals.insert(name, binding);
            }
        }
    }

    pub fn open(&mut self) {
        self.levels.push(Vec::new());
    }

    pub fn close(&mut self) {
        for name in self.levels.pop().into_iter().flatten() {
            self.locals.get_mut(name).and_then(Vec::pop);
        }
    }

    pub fn locals(&self) -> impl Iterator<Item = &Binding<'a>> {
        self.levels.iter().flatten().filter_map(|name| Some(&self.locals[name].last()?.1))
    }
}

fn circles(project: &Project, module: usize) -> [Vec<usize>; 4] {
    let (mut files, mut library, mut visited) = (vec![module], Vec::new(), 0);
    let mut is_seen = vec![false; project.modules.len()];
    is_seen[module] = true;
    while let Some(&importer) = files.get(visited) {
        visited += 1;
        for &imported in &project.modules[importer].imports {
            if !std::mem::replace(&mut is_seen[imported], true) {
                if project.modules[imported].path.is_some() { &mut files } else { &mut library }
                    .push(imported);
            }
        }
    }
    [Vec::new(), vec![module], files.split_off(1), library]
}
