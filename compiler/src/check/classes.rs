//! `object` declarations and their blocks.
//!
//! When blocks run, and what assigning `class` entails, is written in `stdlib/objects.gpl`.

use gpl_abi::attribute::Shape;
use gpl_abi::builtins::Builtin;
use gpl_abi::keys::Group;
use gpl_abi::manifest::{self, FunctionId, Symbol};
use gpl_abi::value::Type;
use rustc_hash::FxHashMap;

use super::Checker;
use super::constants::SetUp;
use super::scope::{Binding, Meaning};
use crate::diagnostics::Diagnostic;
use crate::ir::{Comparison, Expression, Operation, Purpose, Statement};
use crate::library;
use crate::source::Span;
use crate::syntax::ast::{
    self, AssignOperator, Assignment, Declaration, ExpressionKind, Form, Kind, Name, ObjectBlock,
    StatementKind,
};

#[derive(Default)]
pub struct Classes<'a> {
    /// In the order of the source.
    all: Vec<Class<'a>>,
    /// By item, a position in `all`.
    positions: FxHashMap<usize, usize>,
    /// The objects that are not arrays. The place of each is the number of its declaration.
    named_count: u32,
    /// For one of those whose block always sets its class to another, that other and where.
    links: FxHashMap<u32, (u32, Span)>,
}

/// One `object` item.
#[derive(Clone)]
pub struct Class<'a> {
    pub name: &'a str,
    /// 0 for `object default`.
    pub declaration: u32,
    pub is_array: bool,
    /// `None` if it has no statement.
    block: Option<FunctionId>,
    pub methods: Vec<FunctionId>,
}

impl<'a> Checker<'a> {
    pub(super) fn register_object(
        &mut self,
        declaration: Option<&Declaration<'a>>,
        source: &'a ObjectBlock<'a>,
        span: Span,
    ) {
        let name =
            declaration.map_or(Name { text: "default", span }, |declaration| declaration.name);
        let is_array =
            declaration.is_some_and(|declaration| matches!(declaration.form, Form::Array { .. }));
        let mut class =
            Class { name: name.text, declaration: 0, is_array, block: None, methods: Vec::new() };
        match declaration {
            Some(_) if !is_array => class.declaration = self.register_named(name, source),
            None if self.scope.scene != 0 => self.complain(Diagnostic::error(
                span,
                "`object default` is for all objects, so it cannot be in a scene",
            )),
            _ => {}
        }
        if !source.body.is_empty() {
            let block =
                self.add_function(name.text.into(), Purpose::Function { result: None }, name);
            (
                self.program.functions[block.index()].is_never_inlined,
                self.program.functions[block.index()].is_cold,
            ) = (true, true);
            self.waiting.bar(block, "an object's block");
            class.block = Some(block);
        }
        let position = self.classes.all.len();
        class.methods = source
            .methods
            .iter()
            .map(|method| self.register_method(method, position, &class))
            .collect();
        self.classes.positions.insert(self.item, position);
        self.classes.all.push(class);
    }

    fn register_named(&mut self, name: Name<'a>, source: &ObjectBlock) -> u32 {
        self.classes.named_count += 1;
        let number = self.classes.named_count;
        let methods = source.methods.iter().map(|method| method.name.span.to(method.closing_brace));
        let fingerprint = self.fingerprint(
            name.text,
            source.body.iter().map(|statement| statement.span).chain(methods),
        );
        let key = self.key(name.text);
        self.program.manifest.keys.groups.push(Group { key, dimensions: Vec::new(), fingerprint });
        if self.is_new(name, name.span) {
            let meaning = Meaning::object(Kind::OBJECT, Expression::int(number as i32));
            let symbol =
                Some(Symbol::Objects { shape: Shape::Object, group: number - 1, is_array: false });
            self.declare_name(Binding {
                symbol,
                declaration: number,
                ..Binding::new(name, meaning)
            });
        }
        number
    }

    /// They exist from the very start, so that even a global's initial value can name one.
    pub(super) fn create_named_objects(&mut self) {
        let Classes { all, named_count, .. } = &mut self.classes;
        let (mut named, arrays): (Vec<_>, Vec<_>) =
            all.iter_mut().partition(|class| !class.is_array);
        named.retain(|class| class.declaration != 0);
        for (number, class) in (1..).zip(named.into_iter().chain(arrays)) {
            class.declaration = number;
            self.program
                .manifest
                .classes
                .declarations
                .push(manifest::Declaration { name: class.name.into(), methods: Vec::new() });
        }
        self.program.manifest.placed_objects = *named_count;
        if self.has_objects() {
            self.emit(Statement::call(
                Builtin::CreateNamedObjects,
                [Expression::int(self.classes.named_count as i32)],
            ));
        }
    }

    pub(super) fn class_at(&self, position: usize) -> &Class<'a> {
        &self.classes.all[position]
    }

    /// The number of the `object` item that is being checked, or 0 if it is another kind.
    pub(super) fn declaration_number(&self) -> u32 {
        self.classes
            .positions
            .get(&self.item)
            .map_or(0, |position| self.class_at(*position).declaration)
    }

    /// It takes its place in the order of drawing here.
    pub(super) fn declare_object(&mut self, declaration: &'a Declaration<'a>) {
        let object = Expression::int(self.declaration_number() as i32);
        match &declaration.form {
            Form::Array { sizes, .. } if !matches!(sizes[..], [None]) => {
                return self.global_declaration(declaration);
            }
            Form::Array { .. } => {
                return self.complain(Diagnostic::error(
                    declaration.span,
                    "an array of objects with a block needs a size",
                ));
            }
            _ => self.enrol(object.clone(), Expression::int(1)),
        }
        if let Form::Attributes(attributes) = &declaration.form {
            self.with_temporaries(|checker| {
                let values = checker.values(attributes.iter().map(|(_, value)| value));
                checker.call_objects(
                    "_prepare",
                    vec![object.clone().referred()],
                    declaration.name.span,
                );
                checker.initial_attributes(
                    declaration.name.text,
                    Shape::Object,
                    &object,
                    attributes.iter().zip(values),
                    declaration.span,
                );
            });
        }
    }

    /// Gives objects to the scene that is being checked, or to the whole game.
    pub(super) fn enrol(&mut self, first: Expression, count: Expression) {
        let scene = self.scene_value(self.scope.scene);
        // Neighbours are enrolled together, or a large game would start with a thousand calls.
        if let Some(Statement::Evaluate(Expression {
            operation: Operation::Call(Builtin::Enrol),
            operands,
            ..
        })) = self.frame.code.last_mut()
            && let [Some(start), Some(length), Some(first), Some(count)] =
                [&operands[0], &operands[1], &first, &count].map(Expression::as_int)
            && start + length == first
            && operands[2] == scene
        {
            return operands[1] = Expression::int(length + count);
        }
        self.emit(Statement::call(Builtin::Enrol, [first, count, scene]));
    }

    pub(super) fn define_object(&mut self, source: &'a ObjectBlock<'a>) {
        let position = self.classes.positions[&self.item];
        let class = self.class_at(position).clone();
        if let Some(block) = class.block {
            self.define_block(block, |checker| checker.object_block(&source.body, &class));
        }
        for (method, block) in source.methods.iter().zip(class.methods) {
            self.define_block(block, |checker| checker.method_body(method, position));
        }
    }

    /// It takes an object, and whether it is being replayed for one of the class's heirs.
    fn object_block(&mut self, body: &'a [ast::Statement<'a>], class: &Class) {
        let [object, is_replay] = [Type::Reference, Type::Int]
            .map(|ty| Expression::local(self.block().add_parameter(ty), ty));
        let active = self.begin_with_active(object.clone());
        let is_other = self.block().load(active).compare(Comparison::NotEqual, object);
        self.frame.may_set_class = Some(
            is_replay
                .compare(Comparison::Equal, Expression::int(0))
                .combine(Operation::Or, is_other),
        );
        self.set_up_statements(body, SetUp::Object);
        for statement in body
            .iter()
            .take_while(|statement| !matches!(statement.kind, StatementKind::Activate(_)))
        {
            if let StatementKind::Assign(assignment) = &statement.kind
                && sets_own_class(assignment)
                && !class.is_array
            {
                match self.named_object(assignment.value.as_ref()) {
                    Some(named) => {
                        self.classes.links.insert(class.declaration, (named, statement.span))
                    }
                    None => self.classes.links.remove(&class.declaration),
                };
            }
        }
    }

    fn named_object(&self, value: Option<&ast::Expression>) -> Option<u32> {
        let ExpressionKind::Variable(variable) = &value?.kind else { return None };
        let is_plain = variable.members.is_empty()
            && variable.indexes.is_empty()
            && self.scope.local(variable.name.text).is_none();
        let is_member =
            self.fields(variable.name.text).iter().any(|field| field.name == variable.name.text);
        Some(self.global(variable.name).ok()??.declaration)
            .filter(|number| is_plain && !is_member && *number != 0)
    }

    /// An assignment, which is skipped in a block that is being replayed if it sets the class.
    pub(super) fn assignment_statement(&mut self, assignment: &'a Assignment<'a>) {
        match self.frame.may_set_class.clone().filter(|_| sets_own_class(assignment)) {
            Some(condition) => {
                let (code, ()) = self.collect(|checker| checker.assignment(assignment));
                self.emit(Statement::when(condition, code));
            }
            None => self.assignment(assignment),
        }
    }

    fn objects_function(&self, name: &str) -> FunctionId {
        let module =
            self.project.library(library::OBJECTS).expect("a program with objects has this module");
        self.scope.modules[module].functions[name][0]
    }

    /// Calls one of the private functions of the module that every program with objects has.
    pub(super) fn call_objects(&mut self, name: &str, arguments: Vec<Expression>, span: Span) {
        self.emit_call(self.objects_function(name), arguments, None, span);
    }

    /// Writes the two functions of that module that lead to the program's own blocks.
    pub(super) fn connect_object_blocks(&mut self) {
        let [run_block, run_defaults] =
            ["_run_block", "_run_defaults"].map(|name| self.objects_function(name).index());
        let parameter = |block: usize, position: usize| {
            let block = &self.program.functions[block];
            block.load(block.parameters[position])
        };
        let (mut cases, mut defaults) = (Vec::new(), Vec::new());
        for (number, function) in
            self.classes.all.iter().filter_map(|class| Some((class.declaration, class.block?)))
        {
            let call = |arguments: [Expression; 2]| Statement::Call {
                function,
                arguments: arguments.into(),
                result: None,
                span: Span::default(),
            };
            match number {
                0 => defaults.push(call([parameter(run_defaults, 0), Expression::int(0)])),
                _ => cases.push((
                    vec![number as i32],
                    vec![call([parameter(run_block, 1), parameter(run_block, 2)])],
                )),
            }
        }
        let switch =
            Statement::Switch { value: parameter(run_block, 0), cases, otherwise: Vec::new() };
        (self.program.functions[run_block].body, self.program.functions[run_defaults].body) =
            (vec![switch], defaults);
        for name in ["_run_block", "_set_class"] {
            let block = self.objects_function(name);
            self.program.functions[block.index()].is_never_inlined = true;
        }
    }

    pub(super) fn check_class_cycles(&mut self) {
        // By object, the first object from which it was reached.
        let mut reached_from = FxHashMap::default();
        for start in 1..=self.classes.named_count {
            let mut object = start;
            while let Some((class, _)) =
                self.classes.links.get(&object).filter(|_| !reached_from.contains_key(&object))
            {
                reached_from.insert(object, start);
                object = *class;
            }
            if reached_from.get(&object) == Some(&start) {
                self.complain(self.cycle_error(object));
            }
        }
    }

    fn cycle_error(&self, first: u32) -> Diagnostic {
        let (links, declarations) =
            (&self.classes.links, &self.program.manifest.classes.declarations);
        let cycle = std::iter::successors(Some(first), |object| {
            Some(links[object].0).filter(|class| *class != first)
        });
        let names: Vec<_> = cycle
            .chain([first])
            .map(|object| format!("`{}`", declarations[object as usize - 1].name))
            .collect();
        Diagnostic::error(
            links[&first].1,
            format!("the classes form a cycle: {}", super::errors::chain(&names)),
        )
        .help("an object cannot inherit from itself; take one of these `class = ...;` out")
    }
}

/// `class = ...` or `this.class = ...`
fn sets_own_class(Assignment { target, operator, .. }: &Assignment) -> bool {
    let member = match target.members[..] {
        [] => target.name,
        [member] if target.name.text == "this" => member,
        _ => return false,
    };
    *operator == AssignOperator::Set && member.text.eq_ignore_ascii_case("class")
}
