//! Methods. A name with a number of arguments is one *selector*, whose bodies are numbered from 1.
//!
//! A call looks up the number of the body in its object's row of the method table, and hands that to
//! the selector's *dispatcher*, a function that switches on it. So every call in the IR is a direct
//! one, which the optimiser can inline.

use gpl_abi::attribute::Attribute;
use gpl_abi::builtins::Builtin;
use gpl_abi::frame_plan::Standing;
use gpl_abi::manifest::FunctionId;
use gpl_abi::value::Type;
use rustc_hash::FxHashMap;

use super::Checker;
use super::classes::Class;
use super::functions::Function;
use super::index::Role;
use super::members::Owners;
use super::names::{library_hint, two_spellings};
use super::types::Ty;
use crate::diagnostics::{Diagnostic, did_you_mean};
use crate::ir::{Expression, Function as Block, Operation, Place, Purpose, Statement};
use crate::source::Span;
use crate::syntax::ast::{self, Call, Name};

/// What a dispatcher takes before the method's own arguments: the object, the number of the body,
/// the object from which the search began, and the site of the call.
const HIDDEN_ARGUMENTS: usize = 4;

#[derive(Default)]
pub struct Methods<'a> {
    selectors: Vec<Selector<'a>>,
    /// Positions in that list, by name in small letters.
    by_name: FxHashMap<String, Vec<usize>>,
}

pub struct Selector<'a> {
    /// Its source is the first body's, and its block is the dispatcher.
    pub function: Function<'a>,
    pub owners: Owners,
    bodies: Vec<Body<'a>>,
}

struct Body<'a> {
    name: Name<'a>,
    block: FunctionId,
    /// The position of its `object` item.
    class: usize,
    /// The file, if it is in `object default`.
    default_of: Option<usize>,
}

/// What `super` needs to know of the method that is being checked.
#[derive(Clone)]
pub struct Owner {
    class: usize,
    receiver: Expression,
    /// The object whose block the method is in.
    holder: Expression,
}

impl<'a> Checker<'a> {
    /// `position` is the one that its class is about to get.
    pub(super) fn register_method(
        &mut self,
        source: &'a ast::Function<'a>,
        position: usize,
        class: &Class,
    ) -> FunctionId {
        let (name, is_library) = (source.name, self.is_in_library());
        let block = self.add_user_function(format!("{}::{}", class.name, name.text), source, true);
        let function = self.functions[&block].clone();
        let number = self.selector_for(&function);
        match self.selector(number).function.source.name {
            first if first.span == name.span => {
                self.note_definition(name, Role::Method, source.result.map(Ty::from))
            }
            first => self.mention_again(name, first),
        }
        let default_of = (class.declaration == 0 && !class.is_array).then_some(self.scope.module);
        let selector = &mut self.methods.selectors[number];
        selector.owners.add(is_library);
        let is_rival = |other: &&Body| {
            other.class == position || default_of.is_some() && other.default_of == default_of
        };
        let (first, rival) = (
            selector.function.clone(),
            selector
                .bodies
                .iter()
                .rev()
                .take_while(|other| other.class == position || default_of.is_some())
                .find(is_rival),
        );
        match rival.map(|rival| rival.name) {
            Some(rival) => self.complain(super::errors::redeclared(name, rival)),
            None if !have_one_signature(&first, &function) => {
                let first = first.source.name;
                let (own, other) = if is_library { (first, name) } else { (name, first) };
                let error = Diagnostic::error(
                    own.span,
                    format!("the method `{}` has other types elsewhere", own.text),
                );
                self.complain(error.related(other.span, "declared here").help("methods with one name and number of parameters have the same types in all objects"));
            }
            None => selector.bodies.push(Body { name, block, class: position, default_of }),
        }
        block
    }

    /// A program that overrides one of the library's methods may spell it in another letter case.
    fn selector_for(&mut self, body: &Function<'a>) -> usize {
        let source = body.source;
        let (name, is_library) = (source.name.text, self.is_in_library());
        let spellings = self.methods.by_name.entry(name.to_ascii_lowercase()).or_default();
        let known = spellings.iter().copied().find(|known| {
            let Selector { function, owners, .. } = &self.methods.selectors[*known];
            function.parameters().len() == body.parameters().len()
                && owners.share(name, is_library)
                && (function.source.name.text == name || owners.library)
        });
        known.unwrap_or_else(|| {
            spellings.push(self.methods.selectors.len());
            let result = source.result.map(|result| Ty::from(result).storage());
            let block = self
                .program
                .add_block(Block::new(format!("{name}.dispatch"), Purpose::Function { result }));
            let function = Function { source, block, is_library, is_method: true };
            self.methods.selectors.push(Selector {
                function,
                owners: Owners::default(),
                bodies: Vec::new(),
            });
            self.methods.selectors.len() - 1
        })
    }

    /// Whether a block is the dispatcher of a method that the library declares.
    pub(super) fn is_library_method(&self, dispatcher: FunctionId) -> bool {
        let selectors = &self.methods.selectors;
        let position =
            selectors.binary_search_by_key(&dispatcher.0, |selector| selector.function.block.0);
        position.is_ok_and(|position| !selectors[position].owners.program)
    }

    pub(super) fn selector(&self, number: usize) -> &Selector<'a> {
        &self.methods.selectors[number]
    }

    fn selectors_called(&self, name: &str) -> impl Iterator<Item = usize> {
        let numbers =
            self.methods.by_name.get(&name.to_ascii_lowercase()).into_iter().flatten().copied();
        numbers.filter(move |number| self.selector(*number).owners.show(name, self.is_in_library()))
    }

    pub(super) fn find_selector(
        &self,
        name: Name,
        arity: usize,
    ) -> Result<Option<usize>, Box<Diagnostic>> {
        let source = |number: usize| self.selector(number).function.source;
        let found: Vec<_> = self
            .selectors_called(name.text)
            .filter(|number| self.selector(*number).function.parameters().len() == arity)
            .collect();
        match (found.iter().find(|number| source(**number).name.text == name.text), &found[..]) {
            (None, [one, other, ..]) => {
                Err(two_spellings(name, source(*one).name.text, source(*other).name.text))
            }
            (exact, _) => Ok(exact.or(found.first()).copied()),
        }
    }

    /// The numbers of arguments that methods of this name take.
    pub(super) fn method_arities(&self, name: &str) -> Vec<usize> {
        self.selectors_called(name)
            .map(|number| self.selector(number).function.parameters().len())
            .collect()
    }

    pub(super) fn method_names(&self) -> impl Iterator<Item = &'a str> {
        let visible = self
            .methods
            .selectors
            .iter()
            .filter(|selector| selector.owners.show(selector.function.source.name.text, false));
        visible.map(|selector| selector.function.source.name.text)
    }

    pub(super) fn unknown_method(&self, call: &Call) -> Diagnostic {
        let name = call.name.text;
        super::callees::wrong_count(call, self.method_arities(name)).unwrap_or_else(|| {
            let is_member = !self.fields(name).is_empty();
            let hint = self.hint(|| {
                (is_member.then(|| "it is a member, so leave the parentheses out".into()))
                    .or_else(|| did_you_mean(name, self.method_names()))
                    .or_else(|| method_import_hint(name))
            });
            Diagnostic::error(call.name.span, format!("no object has a method called `{name}`"))
                .maybe_help(hint)
        })
    }

    /// It takes its object, and in an array's block the element that holds it.
    pub(super) fn method_body(&mut self, source: &'a ast::Function<'a>, class: usize) {
        let &Class { declaration, is_array, .. } = self.class_at(class);
        let mut parameter = || {
            let object = self.int_parameter(Standing::Object);
            self.name_local(&object, "this.object");
            object
        };
        let (object, holder) =
            (parameter(), if is_array { parameter() } else { Expression::int(declaration as i32) });
        // `Name:` changes the active object, but not the one that `super` is called for.
        let (active, receiver) = (
            self.begin_with_active(object.clone().referred()),
            self.block().add_local(Type::Reference),
        );
        self.emit(Statement::set_local(receiver, object.referred()));
        self.block().receivers = vec![active, receiver];
        self.block().names.push((receiver, "super".into()));
        self.frame.owner = Some(Owner { class, receiver: self.block().load(receiver), holder });
        self.function_body(source);
    }

    /// The hidden arguments of a call on `object`, which is an int that can be used twice.
    pub(super) fn dispatch(
        &mut self,
        selector: usize,
        object: Expression,
        site: Expression,
    ) -> Vec<Expression> {
        vec![object.clone(), self.body_number(selector, object.clone()), object, site]
    }

    /// The same for a call through `super`.
    pub(super) fn dispatch_upwards(
        &mut self,
        selector: usize,
        name: Name,
        span: Span,
    ) -> Result<Vec<Expression>, Box<Diagnostic>> {
        let Some(Owner { class, receiver, holder }) = self.frame.owner.clone() else {
            return Err(Diagnostic::error(span, "`super` can only be used in a method").into());
        };
        let start = self.keep(Expression::attribute(Attribute::Class, holder).resolved());
        let number = match self.class_at(class).declaration {
            0 => Expression::int(self.default_before(selector, class)),
            _ => self.body_number(selector, start.clone()),
        };
        Ok(vec![
            self.dereference(receiver, span, "this"),
            number,
            start,
            self.callers_site(name.span, name.text),
        ])
    }

    /// The last default body in the `object` items before one, or 0.
    fn default_before(&self, selector: usize, class: usize) -> i32 {
        let bodies = &self.selector(selector).bodies;
        bodies
            .iter()
            .rposition(|body| body.default_of.is_some() && body.class < class)
            .map_or(0, |position| position as i32 + 1)
    }

    /// The row of object 0 has the defaults, which is just what `super` needs at the top of a chain.
    fn body_number(&mut self, selector: usize, start: Expression) -> Expression {
        if self.selector(selector).bodies.iter().all(|body| body.default_of.is_some()) {
            return Expression::int(self.default_before(selector, usize::MAX));
        }
        let table = match self.program.manifest.classes.method_table {
            Some(table) => table,
            None => self.program.add_table("methods".into(), Type::Int, None),
        };
        self.program.manifest.classes.method_table = Some(table);
        let position = Expression::attribute(Attribute::Methods, start).plus(selector as i32);
        Expression::new(Type::Int, Operation::Load(Place::Element(table)), [position])
    }

    /// Writes the dispatchers, and tells the runtime which declaration has which bodies.
    pub(super) fn connect_methods(&mut self) {
        for number in 0..self.methods.selectors.len() {
            let default = self.default_before(number, usize::MAX);
            self.program.manifest.classes.default_methods.push(default);
            for (body_number, body) in (1..).zip(&self.methods.selectors[number].bodies) {
                if let Some(position) = self.class_at(body.class).declaration.checked_sub(1) {
                    self.program.manifest.classes.declarations[position as usize]
                        .methods
                        .push((number as u32, body_number));
                }
                self.waiting.note_call(
                    self.methods.selectors[number].function.block,
                    body.block,
                    body.name.span,
                );
            }
            let id = self.selector(number).function.block;
            self.program.functions[id.index()] = self.dispatcher(self.selector(number));
        }
    }

    /// A dispatcher that waits has a frame, and so needs a site to blame if there are too many.
    pub(super) fn blame_dispatchers(&mut self, waits: &[bool]) {
        for selector in
            self.methods.selectors.iter().filter(|selector| waits[selector.function.block.index()])
        {
            let site = self.program.functions[selector.bodies[0].block.index()].site;
            self.program.functions[selector.function.block.index()].site = site;
        }
    }

    fn dispatcher(&self, selector: &Selector) -> Block {
        let mut block = self.program.functions[selector.function.block.index()].clone();
        let Some(first) = selector.bodies.first() else { return block };
        let (model, hidden) = (
            &self.program.functions[first.block.index()],
            1 + usize::from(self.class_at(first.class).is_array),
        );
        let takes_site = |body: &Body| self.functions[&body.block].takes_site();
        let written = hidden..model.parameters.len() - usize::from(takes_site(first));
        let types = [Type::Int; HIDDEN_ARGUMENTS]
            .into_iter()
            .chain(model.parameters[written].iter().map(|local| model.locals[local.index()]));
        let parameters: Vec<_> =
            types.map(|ty| Expression::local(block.add_parameter(ty), ty)).collect();
        let [object, number, start, site, given @ ..] = &parameters[..] else {
            unreachable!("the hidden ones are there")
        };
        let result_type = selector.function.source.result.map(|result| Ty::from(result).storage());
        let result = result_type.map(|ty| block.add_local(ty));
        let case = |(body_number, body): (i32, &Body)| {
            let class = self.class_at(body.class);
            let holder = || {
                Expression::call(
                    Builtin::Holder,
                    [start.clone(), Expression::int(class.declaration as i32)],
                )
            };
            let arguments = [object.clone()]
                .into_iter()
                .chain(class.is_array.then(holder))
                .chain(given.iter().cloned())
                .chain(takes_site(body).then(|| site.clone()))
                .collect();
            let call =
                Statement::Call { function: body.block, arguments, result, span: body.name.span };
            (
                vec![body_number],
                vec![call, Statement::Return(result.map(|result| block.load(result)))],
            )
        };
        let otherwise = vec![Statement::call(Builtin::NoMethod, [object.clone(), site.clone()])];
        let switch = Statement::Switch {
            value: number.clone(),
            cases: (1..).zip(&selector.bodies).map(case).collect(),
            otherwise,
        };
        // A use of `none` has been reported by the caller.
        block.body = vec![
            Statement::when(object.clone(), [switch]),
            Statement::Return(result_type.map(|ty| Expression::constant(ty.zero()))),
        ];
        block
    }
}

pub fn method_import_hint(name: &str) -> Option<String> {
    let pattern = format!(" {name}(");
    let declares = |line: &str| {
        ["    void", "    int"]
            .iter()
            .any(|start| line.strip_prefix(start).is_some_and(|rest| rest.starts_with(&pattern)))
    };
    library_hint(|text| !name.starts_with('_') && text.lines().any(declares))
}

fn have_one_signature(one: &Function, other: &Function) -> bool {
    let form = |parameter: &ast::Parameter| {
        (parameter.element, parameter.dimensions, parameter.is_const && parameter.dimensions > 0)
    };
    one.source.result == other.source.result
        && one.parameters().iter().map(form).eq(other.parameters().iter().map(form))
}
