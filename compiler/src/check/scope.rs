//! What each name means, and from where it can be seen.

use gpl_runtime::manifest::{BlockId, Symbol};
use gpl_runtime::memory::TableId;
use gpl_runtime::value::Type;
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
}

#[derive(Clone)]
pub enum Meaning {
    Value { ty: Ty, ir: Expression, access: Access },
    Array(Array),
    Animation(Animation),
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
    pub block: BlockId,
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

    pub fn element_count(&self) -> Expression {
        product(&self.dimensions)
    }
}

impl Storage {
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
        }
    }

    pub fn is_array(&self) -> bool {
        matches!(self, Meaning::Array(_))
    }
}

#[derive(Default)]
pub struct Module<'a> {
    pub globals: FxHashMap<&'a str, Binding<'a>>,
    /// The objects that forwards make for their parameter names.
    pub placeholders: FxHashMap<&'a str, Binding<'a>>,
    /// Positions in the checker's list of functions.
    pub functions: FxHashMap<&'a str, Vec<usize>>,
    /// The modules whose names it sees, the nearer hiding the further: itself, the program's files
    /// that it imports, and the standard library's modules that any of those import.
    circles: [Vec<usize>; 3],
}

pub struct Scope<'a> {
    pub modules: Vec<Module<'a>>,
    /// The one being checked.
    pub module: usize,
    /// For each name, its locals from the outermost to the innermost, each with its depth.
    locals: FxHashMap<&'a str, Vec<(usize, Binding<'a>)>>,
    /// For each open pair of braces, the names that it declares.
    levels: Vec<Vec<&'a str>>,
}

impl<'a> Scope<'a> {
    pub fn new(project: &Project) -> Scope<'a> {
        let module = |index| Module { circles: circles(project, index), ..Module::default() };
        let modules = (0..project.modules.len()).map(module).collect();
        Scope { modules, module: 0, locals: FxHashMap::default(), levels: Vec::new() }
    }

    pub fn own(&mut self) -> &mut Module<'a> {
        &mut self.modules[self.module]
    }

    /// The modules in which to look for a name, nearest first. The library's `_names` are private.
    pub fn circles(&self, name: &str) -> impl Iterator<Item = impl Iterator<Item = &Module<'a>>> {
        let circles =
            &self.modules[self.module].circles[..if name.starts_with('_') { 2 } else { 3 }];
        circles.iter().map(|circle| circle.iter().map(|module| &self.modules[*module]))
    }

    /// What a name means where it is used. There is more than one meaning if imports clash.
    pub fn find(&self, name: Name) -> Vec<&Binding<'a>> {
        if let Some((_, local)) = self.locals.get(name.text).and_then(|locals| locals.last()) {
            return vec![local];
        }
        let own = &self.modules[self.module];
        let mut at_home =
            [&own.globals, &own.placeholders].into_iter().filter_map(|names| names.get(name.text));
        if let Some(earlier) = at_home.find(|binding| binding.name.span.start < name.span.start) {
            return vec![earlier];
        }
        let mut imported = self.circles(name.text).skip(1).map(|circle| {
            circle.filter_map(|module| module.globals.get(name.text)).collect::<Vec<_>>()
        });
        imported.find(|found| !found.is_empty()).unwrap_or_default()
    }

    pub fn is_global(&self) -> bool {
        self.levels.is_empty()
    }

    /// The name that a new declaration here would clash with.
    pub fn clash(&self, name: &str) -> Option<Name<'a>> {
        if self.is_global() {
            return self.modules[self.module].globals.get(name).map(|global| global.name);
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
            None => _ = self.own().globals.insert(name, binding),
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

fn circles(project: &Project, module: usize) -> [Vec<usize>; 3] {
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
    [vec![module], files.split_off(1), library]
}
