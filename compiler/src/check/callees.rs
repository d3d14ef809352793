//! Finds what a call means: a function, a method, or something that is built in.

use super::calls::accepts;
use super::functions::Function;
use super::lists::INTRINSICS;
use super::methods::method_import_hint;
use super::names::import_hint;
use super::scope::Module;
use super::types::{Argument, Ty, Typed};
use super::{Checker, errors};
use crate::diagnostics::{Diagnostic, did_you_mean, either};
use crate::ir::Expression;
use crate::source::Span;
use crate::syntax::ast::{Call, ExpressionKind, Name};

const RESERVED_FUNCTIONS: &str =
    "sin cos tan asin acos atan sqrt abs floor random print exit if for while switch";

pub enum Callee<'a> {
    Function(Function<'a>),
    /// With the number of its selector.
    Method(usize, Receiver<'a>),
    Intrinsic,
    Builtin,
}

pub enum Receiver<'a> {
    /// A reference, where it is written, and what an error calls it.
    Object(Expression, Span, &'a str),
    Super(Span),
}

type Outcome<T> = Result<T, Box<Diagnostic>>;

impl<'a> Checker<'a> {
    /// Also lowers the arguments, since they help to choose.
    pub(super) fn resolve_call(
        &mut self,
        call: &'a Call<'a>,
    ) -> (Outcome<Callee<'a>>, Vec<Argument>) {
        let word = plain_receiver(call).filter(|word| self.scope.local(word.text).is_none());
        let is_super =
            word.is_some_and(|word| word.text == "super" && self.scope.find(word).is_empty());
        let scene = word.and_then(|word| self.scene_called(word));
        let object = call.receiver.as_ref().filter(|_| !is_super && scene.is_none());
        let mut arguments =
            self.in_order(object.into_iter().chain(&call.arguments), Self::argument, |argument| {
                match argument {
                    Argument::Value(value) => Some(value),
                    Argument::Array(..) => None,
                }
            });
        let callee = match (&call.receiver, scene) {
            (None, _) if call.is_builtin => Ok(Callee::Builtin),
            (None, _) => self.bare_callee(call, &arguments),
            (_, Some(scene)) => self.function_of_scene(scene, call, &arguments),
            (Some(word), _) if is_super => self.method(call, Receiver::Super(word.span)),
            _ => {
                self.receiver(arguments.remove(0)).and_then(|receiver| self.method(call, receiver))
            }
        };
        (callee, arguments)
    }

    fn receiver(&mut self, object: Argument) -> Outcome<Receiver<'a>> {
        match object {
            Argument::Value(object @ Typed { ty: Ty::OBJECT, span, .. }) => {
                Ok(Receiver::Object(self.reference_to(object), span, self.written_name(span)))
            }
            other => Err(Diagnostic::error(other.span(), "only an `object` has methods")
                .label(format!("this is {}", other.in_words()))
                .follow_on_if(other.is_invalid())
                .into()),
        }
    }

    fn method(&self, call: &Call, receiver: Receiver<'a>) -> Outcome<Callee<'a>> {
        let selector = self.find_selector(call.name, call.arguments.len())?;
        Ok(Callee::Method(selector.ok_or_else(|| self.unknown_method(call))?, receiver))
    }

    fn function_of_scene(
        &self,
        scene: u32,
        call: &Call,
        arguments: &[Argument],
    ) -> Outcome<Callee<'a>> {
        let module = self.scope.of_scene(scene);
        let function =
            self.choose_function(call.name, arguments, [[module].into_iter()].into_iter())?;
        Ok(Callee::Function(function.ok_or_else(|| self.unknown_function(call, &[module]))?))
    }

    fn bare_callee(&mut self, call: &Call, arguments: &[Argument]) -> Outcome<Callee<'a>> {
        let is_intrinsic = INTRINSICS.contains(&(call.name.text, arguments.len()));
        match self.function_or_method(call.name, arguments, self.frame.sees_members)? {
            Some(Callee::Method(selector, _))
                if is_intrinsic && !self.fits_exactly(selector, call.name, arguments) =>
            {
                Ok(Callee::Intrinsic)
            }
            Some(callee) => Ok(callee),
            None if is_intrinsic => Ok(Callee::Intrinsic),
            None => Err(self
                .unknown_function(
                    call,
                    &self.scope.circles(call.name.text).flatten().collect::<Vec<_>>(),
                )
                .into()),
        }
    }

    /// Where it could be either, the program's own hides the library's.
    pub(super) fn function_or_method(
        &mut self,
        name: Name,
        arguments: &[Argument],
        sees_methods: bool,
    ) -> Outcome<Option<Callee<'a>>> {
        let function = self.choose_function(name, arguments, self.scope.circles(name.text))?;
        let selector = if sees_methods { self.find_selector(name, arguments.len())? } else { None };
        let selector = match (&function, selector) {
            (Some(function), Some(selector)) if takes(function, arguments) => {
                match self.selector(selector) {
                    _ if !self.fits_exactly(selector, name, arguments) => None,
                    _ if function.is_library => Some(selector),
                    method if !method.owners.program => None,
                    _ => return Err(errors::function_or_method(name, function.source.name).into()),
                }
            }
            _ => selector,
        };
        let on_this = |selector| {
            Callee::Method(selector, Receiver::Object(self.this(name.span).ir, name.span, "this"))
        };
        Ok(selector.map(on_this).or(function.map(Callee::Function)))
    }

    fn fits_exactly(&self, selector: usize, name: Name, arguments: &[Argument]) -> bool {
        let method = &self.selector(selector).function;
        method.source.name.text == name.text && takes(method, arguments)
    }

    /// The nearest with so many parameters. Of the library's, the first that takes these types.
    fn choose_function<'s>(
        &self,
        name: Name,
        arguments: &[Argument],
        circles: impl Iterator<Item = impl Iterator<Item = &'s Module<'a>>>,
    ) -> Outcome<Option<Function<'a>>>
    where
        'a: 's,
    {
        for circle in circles {
            let overloads = circle
                .filter_map(|module| module.functions.get(name.text))
                .flatten()
                .map(|block| &self.functions[block]);
            let candidates: Vec<_> = overloads
                .filter(|function| function.parameters().len() == arguments.len())
                .collect();
            match candidates[..] {
                [] => {}
                [one, other, ..] if !one.is_library => {
                    return Err(self.ambiguous(name, one.source.name, other.source.name).into());
                }
                [.., last] => {
                    return Ok(Some(
                        candidates
                            .iter()
                            .copied()
                            .find(|function| takes(function, arguments))
                            .unwrap_or(last)
                            .clone(),
                    ));
                }
            }
        }
        Ok(None)
    }

    fn unknown_function(&self, call: &Call, modules: &[&Module]) -> Diagnostic {
        let (name, sees_methods) = (call.name.text, self.frame.sees_members);
        let overloads = modules.iter().filter_map(|module| module.functions.get(name)).flatten();
        let intrinsics = INTRINSICS.iter().filter(|(own, _)| *own == name).map(|(_, count)| *count);
        let methods = self.method_arities(name);
        let counts =
            overloads.map(|block| self.functions[block].parameters().len()).chain(intrinsics);
        wrong_count(call, counts.chain(methods.iter().copied().filter(|_| sees_methods)).collect())
            .unwrap_or_else(|| {
                let functions = modules.iter().flat_map(|module| module.functions.keys().copied());
                let known = functions.chain(self.method_names().filter(|_| sees_methods));
                let built_in =
                    INTRINSICS.iter().map(|(name, _)| *name).chain(RESERVED_FUNCTIONS.split(' '));
                let hint = self.hint(|| {
                    let as_method = format!(
                        "it is a method; outside an object or an event, \
                     write `this.{name}(...)` or name its object"
                    );
                    (methods.first().map(|_| as_method))
                        .or_else(|| import_hint(&format!(" {name}(")))
                        .or_else(|| did_you_mean(name, known.chain(built_in)))
                        .or_else(|| method_import_hint(name))
                });
                let what = if sees_methods { "function or method" } else { "function" };
                Diagnostic::error(call.name.span, format!("there is no {what} called `{name}`"))
                    .maybe_help(hint)
            })
    }
}

/// The name before the dot, if that is all that is there.
fn plain_receiver<'a>(call: &Call<'a>) -> Option<Name<'a>> {
    let ExpressionKind::Variable(variable) = &call.receiver.as_ref()?.kind else { return None };
    (variable.indexes.is_empty() && variable.members.is_empty()).then_some(variable.name)
}

fn takes(function: &Function, arguments: &[Argument]) -> bool {
    function
        .parameters()
        .iter()
        .zip(arguments)
        .all(|(parameter, argument)| accepts(parameter, argument))
}

/// `counts` are the numbers of arguments that it could have had, if it exists at all.
pub fn wrong_count(call: &Call, mut counts: Vec<usize>) -> Option<Diagnostic> {
    counts.sort_unstable();
    counts.dedup();
    let noun = if counts == [1] { "argument" } else { "arguments" };
    let choices = either(&counts.iter().map(usize::to_string).collect::<Vec<_>>());
    let message =
        format!("`{}` takes {choices} {noun}, not {}", call.name.text, call.arguments.len());
    counts.first().map(|_| Diagnostic::error(call.span, message))
}
