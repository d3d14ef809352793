//! The heading of each routine, and the routines that are made from generic functions.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::Checker;
use super::tree::{Body, DictionaryRoutines, Expression, Heading, Parameter, Passing};
use super::types::Type;
use crate::diagnostics::Diagnostic;
use crate::library::Hook;
use crate::resolve::Names;
use crate::resolve::definitions::{
    ArrayForm, DefinitionId, Meaning, Routine, RoutineId, RoutineKind,
};
use crate::resolve::element::Element;
use crate::source::Span;

/// How many sets of types all generic functions together can be used with.
const MAX_INSTANCES: usize = 5000;

pub struct Routines {
    pub headings: Vec<Heading>,
    /// The bodies of the routines that the checker has made.
    pub bodies: Vec<(RoutineId, Body)>,
    pub closures: Vec<(RoutineId, Element)>,
    /// For each type of function that is called as a value, the routine that does so.
    pub callers: FxHashMap<Element, RoutineId>,
    pub dictionaries: FxHashMap<Element, DictionaryRoutines>,
    instances: FxHashMap<(RoutineId, Vec<Element>), RoutineId>,
    /// Those whose bodies have yet to be checked, each with its types and the program's call that wants it.
    pending: VecDeque<(RoutineId, Vec<Element>, (Span, String))>,
    has_run_away: bool,
}

impl Routines {
    pub fn new(names: &Names) -> Routines {
        let headings =
            (0..names.routines.len() as u32).map(|id| heading_of(RoutineId(id), names, &[]));
        Routines {
            headings: headings.collect(),
            bodies: Vec::new(),
            closures: Vec::new(),
            callers: FxHashMap::default(),
            dictionaries: FxHashMap::default(),
            instances: FxHashMap::default(),
            pending: VecDeque::new(),
            has_run_away: false,
        }
    }

    pub fn add(&mut self, heading: Heading) -> RoutineId {
        self.headings.push(heading);
        RoutineId(self.headings.len() as u32 - 1)
    }
}

/// `types` are those of a generic function's parameters, as far as they are known.
fn heading_of(id: RoutineId, names: &Names, types: &[Element]) -> Heading {
    let routine = names.routine(id);
    let symbol = routine.symbol.clone();
    if let RoutineKind::Dispatcher(selector) = routine.kind {
        let first = heading_of(names.methods.selector(selector).bodies[0].routine, names, types);
        return Heading { origin: id, symbol, parameters: first.given().to_vec(), ..first };
    }
    let signature = routine.signature();
    let parameter = |id: &DefinitionId| parameter_of(*id, names.definition(*id).meaning, types);
    let parameters =
        routine.parameters.iter().filter(|_| signature.is_some()).map(parameter).collect();
    let result = signature.and_then(|signature| signature.result(&names.types));
    Heading {
        origin: id,
        symbol,
        parameters,
        captures: 0,
        result: result.map(|result| substitute(result, types)),
    }
}

pub fn substitute(element: Element, types: &[Element]) -> Element {
    if types.is_empty() {
        element
    } else {
        element.substitute(&|position| types.get(position).copied())
    }
}

fn parameter_of(id: DefinitionId, meaning: Meaning, types: &[Element]) -> Parameter {
    let element = substitute(meaning.element().unwrap_or(Element::INT), types);
    let (ty, passing) = match meaning {
        Meaning::Array(form) => {
            (Type::Array(ArrayForm { element, ..form }), Passing::Alias { is_const: form.is_const })
        }
        Meaning::Variable { element: Element::Dictionary(_), is_const } => {
            (element.into(), Passing::Alias { is_const })
        }
        Meaning::Alias(_) => (element.into(), Passing::Alias { is_const: false }),
        Meaning::Subject(_) => (element.into(), Passing::Subject),
        Meaning::Site => (Type::INT, Passing::Site),
        _ => (element.into(), Passing::Value),
    };
    Parameter { id: Some(id), ty, passing }
}

/// What is known so far of the types of a generic function's parameters.
pub struct Inference(Vec<Option<Element>>);

impl Inference {
    pub fn apply(&self, pattern: Element) -> Element {
        if self.0.is_empty() {
            pattern
        } else {
            pattern.substitute(&|position| *self.0.get(position)?)
        }
    }

    /// The same parameter, with the types that are known.
    pub fn parameter(&self, parameter: Parameter) -> Parameter {
        let ty = match parameter.ty {
            Type::Array(form) => {
                Type::Array(ArrayForm { element: self.apply(form.element), ..form })
            }
            Type::Data(element) => self.apply(element).into(),
            other => other,
        };
        Parameter { ty, ..parameter }
    }

    /// The first type that is found for a parameter counts.
    pub fn learn(&mut self, pattern: Element, found: Element) {
        match pattern {
            Element::Parameter(named) => self
                .0
                .get_mut(named.position)
                .into_iter()
                .for_each(|known| _ = known.get_or_insert(found)),
            _ if std::mem::discriminant(&pattern) == std::mem::discriminant(&found) => pattern
                .parts()
                .into_iter()
                .zip(found.parts())
                .for_each(|(pattern, found)| self.learn(pattern, found)),
            _ => {}
        }
    }

    pub fn learn_from(&mut self, parameter: Type, argument: Type) {
        match (parameter, argument) {
            (Type::Array(pattern), Type::Array(found)) => {
                self.learn(pattern.element, found.element)
            }
            (Type::Data(pattern), _) => {
                argument.element().into_iter().for_each(|found| self.learn(pattern, found))
            }
            _ => {}
        }
    }

    pub fn types(&self) -> Result<Vec<Element>, usize> {
        self.0.iter().enumerate().map(|(position, known)| known.ok_or(position)).collect()
    }
}

impl<'a> Checker<'a> {
    pub(super) fn heading(&self, id: RoutineId) -> &Heading {
        &self.routines.headings[id.index()]
    }

    /// The resolver's routine that one is, or is made from.
    pub(super) fn routine(&self, id: RoutineId) -> &'a Routine<'a> {
        self.names.routine(self.heading(id).origin)
    }

    /// A type in a generic function, for the types that it is being checked with.
    pub(super) fn concrete(&self, element: Element) -> Element {
        substitute(element, &self.here.types)
    }

    /// A list settles its type exactly, whereas a number could widen. So lists come first, and then doubles.
    pub(super) fn infer(&self, function: RoutineId, arguments: &[Expression]) -> Inference {
        let count = self
            .routine(function)
            .signature()
            .map_or(0, |signature| signature.source.type_parameters.len());
        let mut inference = Inference(vec![None; count]);
        if count > 0 {
            let mut pairs: Vec<_> =
                self.heading(function).parameters.iter().zip(arguments).collect();
            pairs.sort_by_key(|(parameter, argument)| {
                (parameter.passing == Passing::Value, argument.ty != Type::DOUBLE)
            });
            pairs
                .into_iter()
                .for_each(|(parameter, argument)| inference.learn_from(parameter.ty, argument.ty));
        }
        inference
    }

    /// The routine for a function with these types, which are none unless it is generic.
    pub(super) fn instance(
        &mut self,
        function: RoutineId,
        types: Vec<Element>,
        call: Span,
    ) -> Option<RoutineId> {
        if types.is_empty() {
            return Some(function);
        }
        let key = (function, types);
        if let Some(known) = self.routines.instances.get(&key) {
            return Some(*known);
        }
        let types = key.1.clone();
        if self.routines.has_run_away
            || types.iter().any(|ty| ty.any(&|part| part == Element::Invalid))
        {
            return None;
        }
        let heading = heading_of(function, self.names, &types);
        let passed = heading
            .parameters
            .iter()
            .filter_map(|parameter| parameter.ty.element())
            .chain(heading.result);
        let objection = types
            .iter()
            .copied()
            .chain(passed)
            // One that calls itself is stopped while its body still has room for a list of its type.
            .map(|ty| if self.report.instance.is_some() { ty.listed() } else { ty })
            .find_map(|ty| self.names.types.objection_to(ty, call));
        if let Some(error) = objection.or_else(|| self.too_many_instances(call)) {
            self.routines.has_run_away = true;
            let error = match self.report.instance {
                Some(_) => Diagnostic::error(call, format!("`{}` is used with ever larger types", heading.symbol))
                    .help("a generic function is made once for each type, so it cannot call itself with a new one each time"),
                None => error,
            };
            self.report.error(error);
            return None;
        }
        let written: Vec<_> = types.iter().map(Element::to_string).collect();
        let symbol = format!("{}<{}>", heading.symbol, written.join(", "));
        let blame = match self.report.instance.clone() {
            Some(outer) if self.names.project.is_from_library(call) => outer,
            _ => (call, symbol.clone()),
        };
        let id = self.routines.add(Heading { symbol, ..heading });
        self.routines.instances.insert(key, id);
        self.routines.pending.push_back((id, types, blame));
        Some(id)
    }

    fn too_many_instances(&self, call: Span) -> Option<Diagnostic> {
        let message = format!(
            "generic functions cannot be used with more than {MAX_INSTANCES} sets of types"
        );
        (self.routines.instances.len() == MAX_INSTANCES).then(|| Diagnostic::error(call, message))
    }

    /// Checks the body of each generic function, once for each set of types that it is used with.
    pub(super) fn check_instances(&mut self) {
        while let Some((id, types, blame)) =
            self.routines.pending.pop_front().filter(|_| !self.routines.has_run_away)
        {
            self.report.instance = Some(blame);
            let body = self.routine_body(id, types);
            self.routines.bodies.push((id, body));
        }
        self.report.instance = None;
    }

    /// Has the library's functions made for a type of dictionary.
    pub(super) fn use_dictionary(&mut self, dictionary: Element, span: Span) {
        if self.routines.dictionaries.contains_key(&dictionary) {
            return;
        }
        let [Some(find), Some(add), Some(remove)] =
            [Hook::Find, Hook::Add, Hook::Remove].map(|hook| self.names.hook(hook))
        else {
            let error = Diagnostic::error(span, "this dictionary needs a type");
            return self
                .report
                .error(error.help("give it to a variable, as in `int[string] stock = ...;`"));
        };
        if let [Some(find), Some(add), Some(remove)] =
            [find, add, remove].map(|id| self.instance(id, dictionary.parts(), span))
        {
            self.routines.dictionaries.insert(dictionary, DictionaryRoutines { find, add, remove });
        }
    }
}
