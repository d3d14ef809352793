//! Paths, such as `rooms[i].doors`: a variable or a member, and the steps into it.
//!
//! A path holds its indexes and keys, and never an address. It is followed afresh, with its checks, each
//! time that it is used. So whatever happens to a list meanwhile, a path into it cannot dangle.

use std::ops::Range;

use gpl_abi::attribute::Attribute;
use gpl_abi::builtins::Builtin;
use gpl_abi::data::Leaf;
use gpl_abi::manifest::SiteId;
use gpl_abi::value::Type;

use super::{Parts, is_number};
use crate::check::tree::{self, ExpressionKind};
use crate::ir::{Comparison, Expression, Operation, Place, Statement};
use crate::lower::arrays::{Array, Storage, product};
use crate::lower::expressions::reference_to;
use crate::lower::{Lowered, Lowerer};
use crate::resolve::definitions::DefinitionId;
use crate::resolve::element::Element;
use crate::resolve::fields::Field;
use crate::source::Span;
use crate::syntax::ast::Kind;

#[derive(Clone, PartialEq)]
pub struct Path {
    pub root: Root,
    pub steps: Vec<Step>,
    /// The type at its end.
    pub element: Element,
    /// What an error calls it.
    pub name: String,
}

#[derive(Clone, PartialEq)]
pub enum Root {
    Variable {
        parts: Parts,
        element: Element,
        /// A list has none.
        dimensions: Vec<Expression>,
        /// Whether it is an array of plain values that a save knows by itself, and not as part of a whole.
        is_plain: bool,
    },
    /// The object is an int or a reference.
    Field { object: Expression, kind: Kind, field: Field },
}

#[derive(Clone, PartialEq)]
pub enum Step {
    /// Some of the leaves, which are a field.
    Part(Range<usize>),
    /// It has the name of the list.
    Index(Vec<Expression>, String),
    /// It has the type of the dictionary.
    Key(Parts, Element),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    /// A number is written, which is harmless even in the empty table.
    WriteNumber,
    /// Each list on the way gets a table of its own, and a missing key is added.
    Write,
}

/// Where a path has led so far.
pub struct Reached {
    pub parts: Parts,
    pub leaves: Vec<Leaf>,
    /// Whether the parts are elements of tables, which own the lists among them.
    pub are_elements: bool,
}

impl Step {
    pub fn operands_mut(&mut self) -> &mut [Expression] {
        match self {
            Step::Part(_) => &mut [],
            Step::Index(operands, _) | Step::Key(operands, _) => operands,
        }
    }
}

impl Path {
    pub fn of(parts: Parts, element: Element, name: &str) -> Path {
        let root = Root::Variable { parts, element, dimensions: Vec::new(), is_plain: false };
        Path { root, steps: Vec::new(), element, name: name.into() }
    }

    pub fn with_dimensions(mut self, sizes: Vec<Expression>) -> Path {
        if let Root::Variable { dimensions, .. } = &mut self.root {
            *dimensions = sizes;
        }
        self
    }

    /// The same elements, with only one dimension.
    pub fn flattened(self) -> Path {
        let count = (self.dimensions().len() > 1).then(|| product(self.dimensions()));
        count.into_iter().fold(self, |path, count| path.with_dimensions(vec![count]))
    }

    /// Those of the array that it ends at. A list has none.
    pub fn dimensions(&self) -> &[Expression] {
        match &self.root {
            Root::Variable { dimensions, .. } if self.steps.is_empty() => dimensions,
            _ => &[],
        }
    }

    /// The parts of the variable, if it goes no further than that.
    pub fn variable(&self) -> Option<&Parts> {
        match &self.root {
            Root::Variable { parts, .. } if self.steps.is_empty() => Some(parts),
            _ => None,
        }
    }

    /// Whether reading it may lead into a field of the default for a missing key. All readers share that, so
    /// a write has to follow the path itself, which adds the key.
    pub fn may_end_in_default(&self) -> bool {
        let mut after_key = self.steps.iter().skip_while(|step| !matches!(step, Step::Key(..)));
        after_key.any(|step| matches!(step, Step::Part(_)))
    }

    pub fn index(mut self, indexes: Vec<Expression>) -> Path {
        self.steps.push(Step::Index(indexes, self.name.clone()));
        Path { element: self.element.parts()[0], name: self.name + "[]", ..self }
    }

    pub fn key(mut self, key: Parts) -> Path {
        self.steps.push(Step::Key(key, self.element));
        Path { element: self.element.parts()[1], name: self.name + "[]", ..self }
    }

    /// An int for an object means nothing after the object's place has been reused.
    pub fn refer_to_object(&mut self) {
        if let Root::Field { object, .. } = &mut self.root {
            *object = reference_to(object.clone());
        }
    }
}

impl Lowerer<'_> {
    /// Whether an expression has to be reached through a path. A plain variable, element or member need not be.
    pub(in crate::lower) fn is_path(&self, value: &tree::Expression) -> bool {
        match &value.kind {
            ExpressionKind::Part(..) | ExpressionKind::Index(_) => true,
            ExpressionKind::Variable(id) | ExpressionKind::Array(id, _)
                if self.paths.contains_key(id) =>
            {
                true
            }
            ExpressionKind::Variable(_) | ExpressionKind::Array(..) | ExpressionKind::Field(..) => {
                value.ty.is_compound()
            }
            _ => false,
        }
    }

    /// Evaluates the indexes and the keys. A value that is in no variable is put into one.
    pub(in crate::lower) fn path_to(&mut self, value: &tree::Expression) -> Path {
        match &value.kind {
            ExpressionKind::Variable(id) if !self.known.contains_key(id) => {
                self.variable_path(*id, value.ty)
            }
            ExpressionKind::Array(id, indexes) if indexes.is_empty() => {
                self.variable_path(*id, value.ty)
            }
            ExpressionKind::Array(id, indexes) => {
                let indexes =
                    self.values(indexes).into_iter().map(|index| self.keep(index.ir)).collect();
                self.variable_path(*id, value.ty).index(indexes)
            }
            ExpressionKind::Field(object, field) => self.field_path(object, *field),
            ExpressionKind::Part(whole, position) => {
                let whole = self.path_to(whole);
                self.part_of(whole, *position)
            }
            ExpressionKind::Index(operands) => self.step_into(&operands[0], &operands[1]),
            _ => {
                let element = value.ty.element().expect("it is a value");
                let parts = match &value.kind {
                    ExpressionKind::Data(datum) if matches!(element, Element::List(_)) => {
                        self.constant_data(datum, element, value.span)
                    }
                    _ => {
                        let parts = self.parts(value, element);
                        self.copy_of(parts, element)
                    }
                };
                Path::of(parts, element, self.names.written_name(value.span))
            }
        }
    }

    fn variable_path(&mut self, id: DefinitionId, ty: tree::Type) -> Path {
        let name = self.names.definition(id).name.text;
        match (self.paths.get(&id), self.arrays.get(&id)) {
            (Some(path), _) => path.clone(),
            (_, Some(array)) => self.array_path(array.clone(), name),
            _ => Path::of(vec![self.variable(id)], ty.element().expect("it is a value"), name),
        }
    }

    pub(in crate::lower) fn array_path(&mut self, array: Array, name: &str) -> Path {
        let table = if let Storage::Objects(_) = array.storage {
            self.shared_number(&array)
        } else {
            array.storage.number()
        };
        let is_list = array.dimensions[0].is_load_of(Place::Length);
        let dimensions = if is_list { Vec::new() } else { array.dimensions };
        let element = array.element.listed();
        let root = Root::Variable { parts: vec![table], element, dimensions, is_plain: true };
        Path { root, steps: Vec::new(), element, name: name.into() }
    }

    fn field_path(&mut self, object: &tree::Expression, field: Field) -> Path {
        let Lowered { mut ir, ty, span } = self.expression(object);
        let tree::Type::Object(kind) = ty else { unreachable!("only an object has fields") };
        match ir.ty {
            Type::Int => self.keep_object_at(self.builder.code.len(), &mut ir),
            _ => ir = self.keep(ir),
        }
        self.field_of(ir, kind, field, self.names.written_name(span))
    }

    pub(in crate::lower) fn field_of(
        &self,
        object: Expression,
        kind: Kind,
        field: Field,
        owner: &str,
    ) -> Path {
        let element =
            tree::Type::of_field(field, kind, self.names).element().expect("it is a value");
        let owner = owner.strip_suffix(self.names.name_of(field)).map_or(owner, |_| "this");
        let name = format!("{owner}.{}", self.names.name_of(field));
        Path { root: Root::Field { object, kind, field }, steps: Vec::new(), element, name }
    }

    /// A variable's field is as good as a variable, so that takes no step.
    pub(in crate::lower) fn part_of(&self, mut whole: Path, position: usize) -> Path {
        let fields = self.names.types.fields(whole.element);
        let start =
            fields[..position].iter().map(|(_, element)| self.names.types.width(*element)).sum();
        let (name, element) = fields[position];
        let leaves = start..start + self.names.types.width(element);
        let name = format!("{}.{name}", whole.name);
        if let Some(parts) = whole.variable() {
            return Path::of(parts[leaves].to_vec(), element, &name);
        }
        match whole.steps.last_mut() {
            Some(Step::Part(outer)) => {
                *outer = outer.start + leaves.start..outer.start + leaves.end
            }
            _ => whole.steps.push(Step::Part(leaves)),
        }
        Path { element, name, ..whole }
    }

    fn step_into(&mut self, whole: &tree::Expression, index: &tree::Expression) -> Path {
        let mut path = self.path_to(whole);
        if index.any(&tree::Expression::is_call) {
            self.freeze(&mut path);
        }
        let Element::Dictionary(entry) = path.element else {
            let index = self.expression(index).ir;
            return path.index(vec![self.keep(index)]);
        };
        let key = self.parts(index, entry[0]);
        path.key(key.into_iter().map(|part| self.keep(part)).collect())
    }

    /// Has a path go on leading to the same place, whatever becomes of the variables in its indexes.
    pub(in crate::lower) fn freeze(&mut self, path: &mut Path) {
        path.refer_to_object();
        let object =
            if let Root::Field { object, .. } = &mut path.root { Some(object) } else { None };
        let operands = object.into_iter().chain(path.steps.iter_mut().flat_map(Step::operands_mut));
        operands.for_each(|operand| *operand = self.frozen(operand.clone()));
    }

    pub(in crate::lower) fn read(&mut self, path: &Path, span: Span) -> Parts {
        self.follow(path, span, Access::Read).parts
    }

    /// The tables of the list or the dictionary at the end of a path.
    pub(in crate::lower) fn tables(&mut self, path: &Path, span: Span, access: Access) -> Parts {
        let reached = self.follow(path, span, access);
        (0..reached.parts.len()).map(|leaf| self.table_at(&reached, leaf, access)).collect()
    }

    /// The length of the list or the first dimension of the array at the end of a path.
    pub(in crate::lower) fn length_of(&mut self, path: &Path, span: Span) -> Expression {
        path.dimensions()
            .first()
            .cloned()
            .unwrap_or_else(|| Expression::length(self.read(path, span).swap_remove(0)))
    }

    fn follow(&mut self, path: &Path, span: Span, access: Access) -> Reached {
        let mut reached = self.start_of(path, span);
        let mut dimensions =
            if let Root::Variable { dimensions, .. } = &path.root { &dimensions[..] } else { &[] };
        let mut steps = path.steps.iter().peekable();
        while let Some(step) = steps.next() {
            // Only the leaves that are wanted afterwards are fetched.
            let wanted = match steps.next_if(|next| matches!(next, Step::Part(_))) {
                Some(Step::Part(leaves)) => Some(leaves.clone()),
                _ => None,
            };
            reached = match step {
                Step::Part(leaves) => Reached {
                    parts: reached.parts[leaves.clone()].to_vec(),
                    leaves: reached.leaves[leaves.clone()].to_vec(),
                    ..reached
                },
                Step::Index(indexes, name) => {
                    let site = self.site(span, name);
                    self.element_of(
                        &reached,
                        (indexes, site),
                        std::mem::take(&mut dimensions),
                        wanted,
                        access,
                    )
                }
                Step::Key(key, dictionary) => {
                    self.entry_of(&reached, (key, span), *dictionary, wanted, access)
                }
            };
        }
        reached
    }

    fn start_of(&mut self, path: &Path, span: Span) -> Reached {
        let (object, kind, field) = match &path.root {
            Root::Variable { parts, element, .. } => {
                return Reached {
                    parts: parts.clone(),
                    leaves: self.leaves(*element),
                    are_elements: false,
                };
            }
            Root::Field { object, kind, field } => (object.clone(), *kind, *field),
        };
        let object = self.checked_object(object, kind, span, &path.name);
        let leaves = self.leaves(
            tree::Type::of_field(field, kind, self.names).element().expect("it is a value"),
        );
        let columns = self.names.column_of(field).and_next(leaves.len());
        let load = |(column, leaf): (_, &Leaf)| {
            Expression::element(leaf.storage(), Expression::from(column), object.clone())
        };
        Reached { parts: columns.zip(&leaves).map(load).collect(), leaves, are_elements: true }
    }

    /// The int that an object is, as something that can be used many times.
    fn checked_object(
        &mut self,
        object: Expression,
        kind: Kind,
        span: Span,
        path: &str,
    ) -> Expression {
        let name = path.split('.').next().unwrap_or(path);
        let object = self
            .named_object_itself(Lowered { ir: object, ty: tree::Type::Object(kind), span }, name);
        self.keep(object)
    }

    /// The number of one of the lists that have been reached, as something that can be used many times.
    pub(super) fn table_at(
        &mut self,
        reached: &Reached,
        leaf: usize,
        access: Access,
    ) -> Expression {
        let mut list = reached.parts[leaf].clone();
        if access != Access::Write || !reached.are_elements {
            return self.keep(list);
        }
        list.operands.iter_mut().for_each(|operand| *operand = self.keep(operand.clone()));
        let table = self.frozen(list.clone());
        let element = reached.leaves[leaf].element();
        let kind = [element.storage() as i32, element.is_list().into()].map(Expression::int);
        let made = Expression::call(Builtin::OwnList, [table_and_index(list), kind].concat());
        let is_empty_table = table.clone().compare(Comparison::Equal, Expression::int(0));
        self.emit(Statement::when(is_empty_table, [Statement::store(table.clone(), made)]));
        table
    }

    /// Every column is checked against the length of the first, so that one fact proves all the checks.
    fn element_of(
        &mut self,
        list: &Reached,
        (indexes, site): (&[Expression], SiteId),
        dimensions: &[Expression],
        wanted: Option<Range<usize>>,
        access: Access,
    ) -> Reached {
        let wanted = wanted.unwrap_or(0..list.parts.len());
        let first = self.table_at(list, 0, if wanted.start == 0 { access } else { Access::Read });
        let dimensions = if dimensions.is_empty() {
            vec![Expression::length(first.clone())]
        } else {
            dimensions.to_vec()
        };
        let mut reached = Reached { parts: Vec::new(), leaves: Vec::new(), are_elements: true };
        for leaf in wanted.clone() {
            let table = if leaf == 0 { first.clone() } else { self.table_at(list, leaf, access) };
            let site = if leaf == wanted.start { site } else { SiteId::SILENT };
            let array = Array {
                storage: Storage::Numbered(table.clone()),
                element: Element::INT,
                dimensions: dimensions.clone(),
            };
            let position =
                array.position(indexes.iter().map(|index| (index.clone(), site)).collect());
            let element = list.leaves[leaf].element();
            reached.parts.push(Expression::element(element.storage(), table, position));
            reached.leaves.push(element);
        }
        reached
    }

    /// Follows a path in order to write all that is at its end.
    fn follow_to_write(&mut self, path: &Path, span: Span) -> Reached {
        let has_key = path.steps.iter().any(|step| matches!(step, Step::Key(..)));
        let is_number = !has_key && self.leaves(path.element).iter().all(is_number);
        self.follow(path, span, if is_number { Access::WriteNumber } else { Access::Write })
    }

    pub(in crate::lower) fn write(&mut self, path: &Path, value: Parts, span: Span) {
        let is_simple = value.len() == 1 && path.steps.is_empty();
        let value = if is_simple { value } else { self.settled(value) };
        let reached = self.follow_to_write(path, span);
        self.store(path, reached, value, span);
    }

    /// `path += value` and the like. `change` works out the new parts from the old ones.
    pub(in crate::lower) fn update(
        &mut self,
        path: &Path,
        span: Span,
        change: impl FnOnce(&mut Self, Parts) -> Parts,
    ) {
        let mut reached = self.follow_to_write(path, span);
        for operand in reached.parts.iter_mut().flat_map(|part| &mut part.operands) {
            *operand = self.keep(operand.clone());
        }
        let value = change(self, reached.parts.clone());
        self.store(path, reached, value, span);
    }

    fn store(&mut self, path: &Path, target: Reached, mut value: Parts, span: Span) {
        let object = target.parts[0].operands.first().cloned();
        if let (&Root::Field { kind, field: Field::Attribute(attribute), .. }, Some(object)) =
            (&path.root, &object)
        {
            return self.write_attribute(kind, attribute, object, value.remove(0), span);
        }
        let mut site = None;
        for ((place, source), leaf) in target.parts.iter().cloned().zip(value).zip(target.leaves) {
            let may_move = self.may_move(&source);
            let statement = match (leaf.is_list(), target.are_elements) {
                (false, _) => Statement::store(place, source),
                (true, true) => Statement::call(
                    Builtin::PutList,
                    [table_and_index(place), [source, may_move]].concat(),
                ),
                (true, false) => {
                    let site =
                        site.replace(SiteId::SILENT).unwrap_or_else(|| self.site(span, &path.name));
                    Statement::call(Builtin::AssignList, [place, source, may_move, site.into()])
                }
            };
            self.emit(statement);
        }
        if let (&Root::Field { kind, field: Field::Position, .. }, Some(object)) =
            (&path.root, &object)
        {
            self.follow_position(kind, object, &target.parts, span);
        }
    }

    /// Makes `x` and `y` the floor of those parts of `position` that have been written.
    fn follow_position(
        &mut self,
        kind: Kind,
        object: &Expression,
        written: &[Expression],
        span: Span,
    ) {
        for [whole, exact] in Attribute::POSITION {
            if let Some(exact) =
                written.iter().find(|part| part.is_load_of(Place::Element(exact.column())))
            {
                let floor = Expression::new(Type::Int, Operation::Floor, [exact.clone()]);
                self.write_attribute_alone(kind, whole, object, floor, span);
            }
        }
    }
}

/// The number of the table, and the index, that the load of an element has.
fn table_and_index(mut load: Expression) -> [Expression; 2] {
    let index = load.operands.pop().expect("an element has an index");
    match load.operation {
        Operation::Load(Place::Element(table)) => [table.into(), index],
        _ => [load.operands.remove(0), index],
    }
}
