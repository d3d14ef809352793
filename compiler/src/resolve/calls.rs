//! Finds what a call may mean: functions, a method of the active object, or something that is built in.

use super::definitions::Meaning;
use super::definitions::RoutineId;
use super::element::Element;
use super::errors::{Outcome, wrong_count};
use super::fields::Field;
use super::methods::SelectorId;
use super::namespaces::Namespace;
use super::{Resolver, Use};
use crate::diagnostics::{Diagnostic, did_you_mean};
use crate::library::index::Sort;
use crate::syntax::ast::{Call, Expression, Name};

/// The checker chooses among these by the types of the arguments. At least one is there.
#[derive(Default)]
pub struct Candidates {
    /// The nearest functions with so many parameters. Only the library can have several.
    pub functions: Vec<RoutineId>,
    pub method: Option<SelectorId>,
    pub intrinsic: Option<Intrinsic>,
    /// A variable or a member that may hold a function.
    pub value: Option<Use>,
    /// A struct, of which the call makes a value.
    pub structure: Option<Element>,
}

/// The functions that are part of the language, because they take values of any type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Intrinsic {
    Length,
    IndexOf,
    Push,
    Insert,
    Pop,
    Remove,
    Clear,
    Contains,
    Destroy,
    Assert,
    /// These two are for the keys of dictionaries, and only the library has them.
    Hash,
    IsSameKey,
}

/// Each with its name and its number of arguments.
const INTRINSICS: [(&str, usize, Intrinsic); 13] = [
    ("contains", 2, Intrinsic::Contains),
    ("_hash", 1, Intrinsic::Hash),
    ("_is_same_key", 2, Intrinsic::IsSameKey),
    ("length", 1, Intrinsic::Length),
    ("index_of", 2, Intrinsic::IndexOf),
    ("push", 2, Intrinsic::Push),
    ("insert", 3, Intrinsic::Insert),
    ("pop", 1, Intrinsic::Pop),
    ("remove", 2, Intrinsic::Remove),
    ("clear", 1, Intrinsic::Clear),
    ("destroy", 1, Intrinsic::Destroy),
    ("assert", 1, Intrinsic::Assert),
    ("assert", 2, Intrinsic::Assert),
];

const RESERVED_FUNCTIONS: &str =
    "sin cos tan asin acos atan sqrt abs floor random print exit if for while switch";

impl<'a> Resolver<'a> {
    pub(super) fn call(&mut self, call: &'a Call<'a>) {
        let word = plain_receiver(call).filter(|word| self.locals.find(word.text).is_none());
        let scene = word.and_then(|word| self.scene_called(word));
        match (word, scene) {
            (Some(word), Some(_)) => _ = self.names.uses.insert(word.span.start, Use::Scene),
            (Some(word), _) if word.text == "super" && self.globals_called(word).is_empty() => {
                _ = self.names.uses.insert(word.span.start, Use::Super)
            }
            _ => self.expressions(&call.receiver),
        }
        self.expressions(&call.arguments);
        let found = match scene {
            Some(scene) => self.function_of_scene(call, scene),
            None if call.receiver.is_none() && !call.is_builtin => self.bare_call(call),
            None => return,
        };
        self.note_candidates(call.name, found);
    }

    /// A string alone is a call of `say`, by the active object.
    pub(super) fn say(&mut self, text: &'a Expression<'a>) {
        self.expression(text);
        let name = Name { text: "say", span: text.span };
        let found = self.candidates(name, 1, true).and_then(|found| {
            found.ok_or_else(|| {
                let error = Diagnostic::error(
                    text.span,
                    "a string alone is speech, but nothing here can `say` it",
                );
                error.help("add `import adventure;`, or write `print(...);` for the console").into()
            })
        });
        self.note_candidates(name, found);
    }

    fn note_candidates(&mut self, name: Name, found: Outcome<Candidates>) {
        match found {
            Ok(candidates) => _ = self.names.calls.insert(name.span.start, candidates),
            // The function may be in the part of the file that a syntax error has cut off.
            Err(_) if !self.names.is_whole => {}
            Err(error) => self.report.error(*error),
        }
    }

    fn function_of_scene(&self, call: &Call, scene: u32) -> Outcome<Candidates> {
        let circle = vec![self.names.namespaces.of_scene(scene)];
        let functions =
            self.nearest_functions(call.name, call.arguments.len(), [circle.clone()].into_iter())?;
        match functions.is_empty() {
            true => Err(self.unknown_function(call, &circle).into()),
            false => Ok(Candidates { functions, ..Candidates::default() }),
        }
    }

    fn bare_call(&mut self, call: &Call) -> Outcome<Candidates> {
        let found = self.candidates(call.name, call.arguments.len(), self.sees_members)?;
        let value = self.holder_of_function(call.name);
        let structure = self
            .type_called(call.name)?
            .filter(|(_, element)| matches!(element, Element::Struct(_)));
        // The program's own function hides the library's struct.
        let is_hidden =
            |declared: Name| found.is_some() && self.names.project.is_from_library(declared.span);
        let structure =
            structure.filter(|(declared, _)| !is_hidden(*declared)).map(|(declared, element)| {
                self.index.mention(&self.names.project.sources, call.name, declared);
                element
            });
        if found.is_none() && value.is_none() && structure.is_none() {
            let in_sight: Vec<_> =
                self.names.namespaces.circles(self.home, call.name.text).flatten().collect();
            return Err(self.unknown_function(call, &in_sight).into());
        }
        Ok(Candidates { value, structure, ..found.unwrap_or_default() })
    }

    /// The variable or the member with this name, if it holds a function or its type is not known yet.
    fn holder_of_function(&self, name: Name) -> Option<Use> {
        let may_be_function = |element| {
            matches!(
                element,
                None | Some(Element::Function(_) | Element::Parameter(_) | Element::Invalid)
            )
        };
        let variable = |id| match self.names.definition(id).meaning {
            meaning @ (Meaning::Variable { .. }
            | Meaning::Item(_)
            | Meaning::Alias(_)
            | Meaning::Argument(_)) => {
                may_be_function(meaning.element()).then_some(Use::Definition(id))
            }
            _ => None,
        };
        let member = || match self.view().fields(name.text)[..] {
            [field @ Field::Member(position)]
                if may_be_function(Some(self.names.members.all[position].element)) =>
            {
                Some(Use::Field(field))
            }
            _ => None,
        };
        let local = self.locals.find(name.text).and_then(variable);
        local
            .or_else(|| self.sees_members.then(member)?)
            .or_else(|| variable(*self.globals_called(name).first()?))
    }

    /// For a function's name that is used as a value.
    pub(super) fn function_value(&mut self, name: Name) -> Option<Use> {
        let circles = self.names.namespaces.circles(self.home, name.text);
        let mut circles = circles
            .map(|circle| self.overloads(&circle, name.text).map(|(id, _)| id).collect::<Vec<_>>());
        let functions = circles.find(|found| !found.is_empty())?;
        drop(circles);
        self.names.calls.insert(name.span.start, Candidates { functions, ..Candidates::default() });
        Some(Use::Function)
    }

    fn candidates(
        &self,
        name: Name,
        arity: usize,
        sees_methods: bool,
    ) -> Outcome<Option<Candidates>> {
        let functions = self.nearest_functions(
            name,
            arity,
            self.names.namespaces.circles(self.home, name.text),
        )?;
        let method = if sees_methods { self.view().find_selector(name, arity)? } else { None };
        let intrinsic = INTRINSICS
            .iter()
            .find(|(own, count, _)| *own == name.text && *count == arity)
            .map(|found| found.2)
            .filter(|_| !name.text.starts_with('_') || self.view().is_in_library());
        let has_any = !functions.is_empty() || method.is_some() || intrinsic.is_some();
        Ok(has_any.then_some(Candidates { functions, method, intrinsic, ..Candidates::default() }))
    }

    fn nearest_functions<'n>(
        &self,
        name: Name,
        arity: usize,
        circles: impl Iterator<Item = Vec<&'n Namespace<'a>>>,
    ) -> Outcome<Vec<RoutineId>>
    where
        'a: 'n,
    {
        let mut circles = circles.map(|circle| {
            self.overloads(&circle, name.text)
                .filter(|(_, count)| *count == arity)
                .map(|(id, _)| id)
                .collect::<Vec<_>>()
        });
        let found = circles.find(|found| !found.is_empty()).unwrap_or_default();
        match found[..] {
            [one, other, ..] if !self.names.is_in_library(self.names.routine(one).home) => {
                Err(self
                    .ambiguous(name, self.names.routine(one).name, self.names.routine(other).name)
                    .into())
            }
            _ => Ok(found),
        }
    }

    /// The functions with a name in some namespaces, each with its number of parameters.
    fn overloads(
        &self,
        namespaces: &[&Namespace],
        name: &str,
    ) -> impl Iterator<Item = (RoutineId, usize)> {
        let all =
            namespaces.iter().filter_map(move |namespace| namespace.functions.get(name)).flatten();
        all.filter_map(|id| Some((*id, self.names.routine(*id).signature()?.parameters().len())))
    }

    fn unknown_function(&self, call: &Call, namespaces: &[&Namespace]) -> Diagnostic {
        let name = call.name.text;
        let functions = self.overloads(namespaces, name).map(|(_, count)| count);
        let intrinsics =
            INTRINSICS.iter().filter(|(own, ..)| *own == name).map(|(_, count, _)| *count);
        let methods = self.view().method_arities(name).into_iter().filter(|_| self.sees_members);
        wrong_count(call, functions.chain(intrinsics).chain(methods).collect()).unwrap_or_else(
            || {
                let what = if self.sees_members { "function or method" } else { "function" };
                Diagnostic::error(call.name.span, format!("there is no {what} called `{name}`"))
                    .maybe_help(self.report.hint(|| self.function_hint(name, namespaces)))
            },
        )
    }

    fn function_hint(&self, name: &str, namespaces: &[&Namespace]) -> Option<String> {
        if !self.view().method_arities(name).is_empty() {
            return Some(format!(
                "it is a method; outside an object or an event, write `this.{name}(...)` or name \
                 its object"
            ));
        }
        let functions = namespaces.iter().flat_map(|namespace| namespace.functions.keys().copied());
        let methods = self.view().method_names().filter(|_| self.sees_members);
        let built_in =
            INTRINSICS.iter().map(|(name, ..)| *name).chain(RESERVED_FUNCTIONS.split(' '));
        super::hints::import_hint(name, Sort::Function)
            .or_else(|| did_you_mean(name, functions.chain(methods).chain(built_in)))
            .or_else(|| super::hints::import_hint(name, Sort::Method))
    }
}

/// The name before the dot, if that is all that is there.
pub fn plain_receiver<'a>(call: &Call<'a>) -> Option<Name<'a>> {
    call.receiver.as_ref()?.plain_name()
}
