//! Methods. A name with a number of arguments is one *selector*, whose bodies are numbered from 1.

use rustc_hash::FxHashMap;

use super::definitions::{Meaning, RoutineId, RoutineKind, Signature};
use super::element::Element;
use super::errors::{self, Outcome, two_spellings, wrong_count};
use super::fields::Owners;
use super::index::Role;
use super::report::Report;
use super::types::Types;
use super::{Resolver, Viewpoint};
use crate::diagnostics::Diagnostic;
use crate::syntax::ast::{self, Call, Name};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SelectorId(pub usize);

#[derive(Default)]
pub struct Methods<'a> {
    pub selectors: Vec<Selector<'a>>,
    /// The selectors, under their names in small letters.
    by_name: FxHashMap<String, Vec<SelectorId>>,
}

pub struct Selector<'a> {
    /// That of its first body, which all the others have too.
    pub signature: Signature<'a>,
    pub dispatcher: RoutineId,
    pub owners: Owners,
    pub bodies: Vec<Body>,
}

pub struct Body {
    pub routine: RoutineId,
    /// The position of its `object` item.
    pub class: usize,
    /// The file, if it is in `object default`.
    pub default_of: Option<usize>,
}

impl<'a> Methods<'a> {
    pub fn selector(&self, id: SelectorId) -> &Selector<'a> {
        &self.selectors[id.0]
    }
}

impl<'a> Selector<'a> {
    pub fn name(&self) -> Name<'a> {
        self.signature.source.name
    }
}

impl<'a> Viewpoint<'_, 'a> {
    fn selectors_called(self, name: &str) -> impl Iterator<Item = SelectorId> {
        let methods = &self.names.methods;
        let all = methods.by_name.get(&name.to_ascii_lowercase()).into_iter().flatten().copied();
        all.filter(move |id| methods.selector(*id).owners.show(name, self.is_in_library()))
    }

    pub(super) fn find_selector(self, name: Name, arity: usize) -> Outcome<Option<SelectorId>> {
        let selector = |id: &SelectorId| self.names.methods.selector(*id);
        let fitting = self
            .selectors_called(name.text)
            .filter(|id| selector(id).signature.parameters().len() == arity);
        let found: Vec<_> = fitting.collect();
        match (found.iter().find(|id| selector(id).name().text == name.text), &found[..]) {
            (None, [one, other, ..]) => {
                Err(two_spellings(name, selector(one).name().text, selector(other).name().text))
            }
            (exact, _) => Ok(exact.or(found.first()).copied()),
        }
    }

    /// What a call means after an `object` or `super` and a dot.
    pub fn method(self, call: &Call, report: &Report) -> Outcome<SelectorId> {
        let name = call.name.text;
        let unknown = || {
            Diagnostic::error(call.name.span, format!("no object has a method called `{name}`"))
                .maybe_help(report.hint(|| self.method_hint(name)))
        };
        let selector = self.find_selector(call.name, call.arguments.len())?;
        selector.ok_or_else(|| {
            wrong_count(call, self.method_arities(name)).unwrap_or_else(unknown).into()
        })
    }

    /// The numbers of arguments that methods of this name take.
    pub(super) fn method_arities(self, name: &str) -> Vec<usize> {
        self.selectors_called(name)
            .map(|id| self.names.methods.selector(id).signature.parameters().len())
            .collect()
    }

    pub(super) fn method_names(self) -> impl Iterator<Item = &'a str> {
        let visible = self
            .names
            .methods
            .selectors
            .iter()
            .filter(|own| own.owners.show(own.name().text, false));
        visible.map(|selector| selector.name().text)
    }
}

impl<'a> Resolver<'a> {
    /// `class` is the position that its `object` item is about to get.
    pub(super) fn register_method(
        &mut self,
        source: &'a ast::Function<'a>,
        owner: &str,
        class: usize,
        is_default: bool,
    ) -> RoutineId {
        let signature =
            Signature { source, is_library: self.view().is_in_library(), is_method: true };
        let symbol = format!("{owner}::{}", source.name.text);
        let routine =
            self.add_routine(symbol, source.name, RoutineKind::Method { signature, class });
        self.resolve_signature(source);
        if let Some(first) = source.type_parameters.first() {
            let error = Diagnostic::error(first.span, "a method cannot be generic");
            self.report.error(error.help("make it a function, outside the object"));
        }
        let id = self.selector_for(signature);
        match self.names.methods.selector(id).name() {
            first if first.span == source.name.span => {
                self.add_to_index(first, Role::Method, signature.result(&self.names.types))
            }
            first => self.index.declare_again(&self.names.project.sources, source.name, first),
        }
        self.names.methods.selectors[id.0].owners.add(signature.is_library);
        let body = Body { routine, class, default_of: is_default.then_some(self.home.module) };
        match self.objection_to(&body, signature, id) {
            Some(error) => self.report.error(error),
            None => self.names.methods.selectors[id.0].bodies.push(body),
        }
        routine
    }

    fn objection_to(
        &self,
        body: &Body,
        signature: Signature,
        id: SelectorId,
    ) -> Option<Diagnostic> {
        let selector = self.names.methods.selector(id);
        let name = signature.source.name;
        let is_default = body.default_of.is_some();
        let mut near = selector
            .bodies
            .iter()
            .rev()
            .take_while(|other| other.class == body.class || is_default);
        if let Some(rival) = near.find(|other| {
            other.class == body.class || is_default && other.default_of == body.default_of
        }) {
            return Some(errors::redeclared(name, self.names.routine(rival.routine).name));
        }
        let [own, other] =
            if signature.is_library { [selector.name(), name] } else { [name, selector.name()] };
        (!have_same_types([selector.signature, signature], &self.names.types)).then(|| {
            Diagnostic::error(
                own.span,
                format!("the method `{}` has other types elsewhere", own.text),
            )
            .related(other.span, "declared here")
            .help(
                "methods with one name and number of parameters have the same types in all objects",
            )
        })
    }

    /// A program that overrides one of the library's methods may spell it in another letter case.
    fn selector_for(&mut self, signature: Signature<'a>) -> SelectorId {
        let name = signature.source.name;
        let methods = &self.names.methods;
        let spellings = methods.by_name.get(&name.text.to_ascii_lowercase()).into_iter().flatten();
        let known = spellings.copied().find(|id| {
            let selector = methods.selector(*id);
            selector.signature.parameters().len() == signature.parameters().len()
                && selector.owners.share(name.text, signature.is_library)
                && (selector.name().text == name.text || selector.owners.library)
        });
        known.unwrap_or_else(|| {
            let id = SelectorId(self.names.methods.selectors.len());
            let dispatcher = self.add_routine(
                format!("{}.dispatch", name.text),
                name,
                RoutineKind::Dispatcher(id),
            );
            let methods = &mut self.names.methods;
            methods.by_name.entry(name.text.to_ascii_lowercase()).or_default().push(id);
            methods.selectors.push(Selector {
                signature,
                dispatcher,
                owners: Owners::default(),
                bodies: Vec::new(),
            });
            id
        })
    }
}

fn have_same_types([one, other]: [Signature; 2], types: &Types) -> bool {
    let form = |parameter: &ast::Parameter| match one.meaning_of(parameter, types) {
        Meaning::Array(form) => (Some(form.element), form.dimensions, form.is_const),
        Meaning::Variable { element: element @ Element::Dictionary(_), is_const } => {
            (Some(element), 0, is_const)
        }
        meaning => (meaning.element(), 0, matches!(meaning, Meaning::Alias(_))),
    };
    one.result(types) == other.result(types)
        && one.parameters().iter().map(form).eq(other.parameters().iter().map(form))
}
