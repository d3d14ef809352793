//! `object` declarations and their blocks.
//!
//! When blocks run, and what assigning `class` entails, is written in `stdlib/objects.gpl`.

use gpl_abi::attribute::Shape;
use gpl_abi::builtins::Builtin;
use gpl_abi::keys::Group;
use gpl_abi::manifest::{self, FunctionId, Symbol};
use gpl_abi::value::Type;

use super::saving::{SetUp, fingerprint, key};
use super::{Lowerer, function_of};
use crate::check::tree;
use crate::ir::{Comparison, Expression, Operation, Statement};
use crate::library::Hook;
use crate::resolve::definitions::Class;
use crate::source::Span;

impl Lowerer<'_> {
    /// They exist from the very start, so that even a global's initial value can name one.
    pub(super) fn create_named_objects(&mut self) {
        let mut classes: Vec<_> =
            self.names.classes.iter().filter(|class| class.number != 0).collect();
        classes.sort_by_key(|class| class.number);
        for class in classes {
            let declaration = manifest::Declaration {
                name: class.name.text.into(),
                methods: Vec::new(),
                is_pattern: class.source.is_pattern,
            };
            self.program.manifest.classes.declarations.push(declaration);
            if !class.is_array {
                self.place_named_object(class);
            }
        }
        if self.names.has_objects() {
            let count = Expression::int(self.program.manifest.placed_objects as i32);
            self.emit(Statement::call(Builtin::CreateNamedObjects, [count]));
        }
    }

    fn place_named_object(&mut self, &Class { name, source, number, .. }: &Class) {
        let id = self.names.declared_by(name);
        let methods = source.methods.iter().map(|method| method.name.span.to(method.closing_brace));
        let parts = source.body.iter().map(|statement| statement.span).chain(methods);
        let group = Group {
            key: key(self.names, self.names.definition(id).home, name.text),
            dimensions: Vec::new(),
            fingerprint: fingerprint(self.sources(), name.text, parts),
        };
        self.program.manifest.keys.groups.push(group);
        self.program.manifest.placed_objects = number;
        self.symbols.insert(
            id,
            Symbol::Objects { shape: Shape::Object, group: number - 1, is_array: false },
        );
        self.bind(id, Expression::int(number as i32));
    }

    /// It takes an object, and whether it is being replayed for one of the class's heirs.
    pub(super) fn object_block(&mut self, body: &[tree::Statement]) {
        let [object, is_replay] = [Type::Reference, Type::Int].map(|ty| self.new_parameter(ty));
        let active = self.begin_with_active(object.clone());
        let is_other = self.function().load(active).compare(Comparison::NotEqual, object);
        self.builder.may_set_class = Some(
            is_replay
                .compare(Comparison::Equal, Expression::int(0))
                .combine(Operation::Or, is_other),
        );
        self.set_up_statements(body, SetUp::Object);
    }

    /// Writes the hooks that lead from the library to the program's own blocks.
    pub(super) fn connect_object_blocks(&mut self) {
        let [run_block, run_defaults, has_defaults, set_class, spawn_by_steps] = [
            Hook::RunBlock,
            Hook::RunDefaults,
            Hook::HasDefaults,
            Hook::SetClass,
            Hook::SpawnBySteps,
        ]
        .map(|hook| self.hook(hook));
        let functions = &mut self.program.functions;
        let parameter = |hook: FunctionId, position: usize| {
            functions[hook.index()].load(functions[hook.index()].parameters[position])
        };
        let mut cases = Vec::new();
        let mut defaults = Vec::new();
        for (number, block) in
            self.names.classes.iter().filter_map(|class| Some((class.number, class.block?)))
        {
            let call = |arguments: [Expression; 2]| Statement::Call {
                function: function_of(block),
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
        functions[run_block.index()].body = vec![Statement::Switch {
            value: parameter(run_block, 0),
            cases,
            otherwise: Vec::new(),
        }];
        functions[has_defaults.index()].body =
            vec![Statement::Return(Some(Expression::int((!defaults.is_empty()).into())))];
        functions[run_defaults.index()].body = defaults;
        functions[set_class.index()].is_never_inlined = true;
        functions[spawn_by_steps.index()].is_never_inlined = true;
    }
}
