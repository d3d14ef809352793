//! Calls: finds the function that is meant, and passes its arguments.

use gpl_runtime::builtins::{Builtin, Effect};
use gpl_runtime::value::Type;

use super::Checker;
use super::functions::{Function, SITE_PARAMETER};
use super::lists::INTRINSICS;
use super::names::import_hint;
use super::scope::{Array, Meaning, Storage};
use super::types::{Argument, Ty, Typed, array_in_words};
use crate::diagnostics::{Diagnostic, did_you_mean, either};
use crate::ir::{Expression, Statement};
use crate::source::Span;
use crate::syntax::ast::{self, Call, ExpressionKind, Name, Parameter};

const RESERVED_FUNCTIONS: &str =
    "sin cos tan asin acos atan sqrt abs floor random print exit if for while switch";

impl<'a> Checker<'a> {
    pub(super) fn call_for_value(&mut self, call: &'a Call<'a>) -> Typed {
        self.call(call).unwrap_or_else(|| {
            self.complain(Diagnostic::error(
                call.span,
                format!("`{}` does not return a value", call.name.text),
            ));
            Typed::invalid(call.span)
        })
    }

    pub(super) fn call_for_effect(&mut self, call: &'a Call<'a>) {
        if let Some(result) =
            self.call(call).filter(|result| result.ir.any(&mut Expression::has_own_effect))
        {
            self.emit(Statement::Evaluate(result.ir));
        }
    }

    pub(super) fn argument(&mut self, argument: &'a ast::Expression<'a>) -> Argument {
        match &argument.kind {
            ExpressionKind::Variable(variable) => self.value_or_array(variable),
            _ => Argument::Value(self.expression(argument)),
        }
    }

    /// `None` if the function is `void`.
    fn call(&mut self, call: &'a Call<'a>) -> Option<Typed> {
        let arguments = self.in_order(&call.arguments, Self::argument, |argument| match argument {
            Argument::Value(value) => Some(&mut value.ir),
            Argument::Array(..) => None,
        });
        if call.is_builtin {
            return self.call_builtin(call, arguments);
        }
        let error = match self.choose_function(call.name, &arguments) {
            Ok(Some(function)) => return self.call_function(&function, call, arguments),
            Ok(None) if INTRINSICS.contains(&(call.name.text, arguments.len())) => {
                return self.intrinsic(call, arguments);
            }
            Ok(None) => self.unknown_function(call),
            Err(error) => *error,
        };
        // The function may be in the part of the file that a syntax error has cut off.
        if self.files[0].error.is_none() {
            self.complain(error);
        }
        Some(Typed::invalid(call.span))
    }

    /// The nearest with so many parameters. Of the library's, the first that takes these types.
    fn choose_function(
        &self,
        name: Name,
        arguments: &[Argument],
    ) -> Result<Option<Function<'a>>, Box<Diagnostic>> {
        for circle in self.scope.circles(name.text) {
            let overloads = circle.filter_map(|module| module.functions.get(name.text)).flatten();
            let overloads = overloads.map(|position| &self.functions[*position]);
            let candidates: Vec<_> = overloads
                .filter(|function| function.parameters().len() == arguments.len())
                .collect();
            match candidates[..] {
                [] => {}
                [one, other, ..] if !one.is_library => {
                    return Err(self.ambiguous(name, one.source.name, other.source.name).into());
                }
                [.., last] => {
                    let takes = |function: &&Function| {
                        function
                            .parameters()
                            .iter()
                            .zip(arguments)
                            .all(|(parameter, argument)| accepts(parameter, argument))
                    };
                    return Ok(Some(
                        candidates.iter().copied().find(takes).unwrap_or(last).clone(),
                    ));
                }
            }
        }
        Ok(None)
    }

    fn unknown_function(&self, call: &Call) -> Diagnostic {
        let name = call.name.text;
        let modules = || self.scope.circles(name).flatten();
        let overloads = modules().filter_map(|module| module.functions.get(name)).flatten();
        let intrinsics = INTRINSICS.iter().filter(|(own, _)| *own == name).map(|(_, count)| *count);
        let mut counts: Vec<_> = overloads
            .map(|position| self.functions[*position].parameters().len())
            .chain(intrinsics)
            .collect();
        counts.sort_unstable();
        counts.dedup();
        if !counts.is_empty() {
            let noun = if counts == [1] { "argument" } else { "arguments" };
            let counts = either(&counts.iter().map(usize::to_string).collect::<Vec<_>>());
            return Diagnostic::error(
                call.span,
                format!("`{name}` takes {counts} {noun}, not {}", call.arguments.len()),
            );
        }
        let hint = self.hint(|| {
            let known = modules().flat_map(|module| module.functions.keys().copied());
            let built_in =
                INTRINSICS.iter().map(|(name, _)| *name).chain(RESERVED_FUNCTIONS.split(' '));
            import_hint(&format!(" {name}(")).or_else(|| did_you_mean(name, known.chain(built_in)))
        });
        Diagnostic::error(call.name.span, format!("there is no function called `{name}`"))
            .maybe_help(hint)
    }

    fn call_function(
        &mut self,
        function: &Function<'a>,
        call: &Call,
        given: Vec<Argument>,
    ) -> Option<Typed> {
        let mut arguments = Vec::new();
        for (parameter, argument) in function.parameters().iter().zip(given) {
            match argument {
                _ if !accepts(parameter, &argument) => {
                    self.complain(wrong_argument(call.name, parameter, &argument))
                }
                Argument::Value(object) if function.is_library && object.ty.scalar().is_none() => {
                    arguments.push(self.object_itself(object))
                }
                Argument::Value(value) => {
                    arguments.push(self.coerce(value, parameter.element.into()))
                }
                Argument::Array(array, _) => {
                    arguments.push(self.shared_number(&array));
                    arguments
                        .extend(array.dimensions.into_iter().filter(|_| parameter.dimensions > 1));
                }
            }
        }
        if function.parameters().len() < function.source.parameters.len() {
            arguments.push(self.callers_site(call.span));
        }
        self.start_up.note_call(self.frame.block, function.block, call.name);

        let ty = function.source.result.map(Ty::from);
        let result = ty.map(|ty| self.temporary(ty.storage()));
        self.emit(Statement::Call { function: function.block, arguments, result });
        ty.zip(result).map(|(ty, result)| Typed {
            ty,
            ir: Expression::local(result, ty.storage()),
            span: call.span,
        })
    }

    fn callers_site(&mut self, span: Span) -> Expression {
        let own = self
            .scope
            .find(Name { text: SITE_PARAMETER, span })
            .pop()
            .filter(|_| self.is_in_library());
        match own.map(|binding| &binding.meaning) {
            Some(Meaning::Value { ir, .. }) => ir.clone(),
            _ => self.site(span, "").into(),
        }
    }

    /// The number by which other code reaches an array. Declared objects are listed in a table first.
    pub(super) fn shared_number(&mut self, array: &Array) -> Expression {
        match &array.storage {
            Storage::Table(table) => _ = self.program.shared_tables.insert(*table),
            Storage::Numbered(_) => {}
            Storage::Objects(first) => {
                let table = self.local_table(Type::Reference);
                self.emit(Statement::call(
                    Builtin::ListObjects,
                    [table.clone(), first.clone(), array.element_count()],
                ));
                return table;
            }
        }
        array.storage.number()
    }

    /// `@name(...)`. Only the library can write one, so its mistakes need no fine words.
    fn call_builtin(&mut self, call: &Call, given: Vec<Argument>) -> Option<Typed> {
        let is_meant = |builtin: &&Builtin| {
            let signature = builtin.signature();
            signature.symbol.strip_prefix("gpl.") == Some(call.name.text)
                && signature.parameters.len() == given.len()
        };
        let Some(&builtin) = Builtin::ALL.iter().find(is_meant).filter(|_| self.is_in_library())
        else {
            self.complain(Diagnostic::error(
                call.name.span,
                "`@` is for the standard library's calls to the runtime",
            ));
            return Some(Typed::invalid(call.span));
        };
        let signature = builtin.signature();
        let pass = |(argument, ty): (Argument, &Type)| match argument {
            Argument::Array(array, _) => self.shared_number(&array),
            Argument::Value(object @ Typed { ty: Ty::Object(_), .. }) => self.object_itself(object),
            Argument::Value(value) => {
                self.require(call.name.text, Ty::Scalar(*ty), value).unwrap_or(Expression::int(0))
            }
        };
        let ir = Expression::call(
            builtin,
            given.into_iter().zip(signature.parameters).map(pass).collect::<Vec<_>>(),
        );
        match (signature.result, signature.effect) {
            (None, _) => self.emit(Statement::Evaluate(ir)),
            (Some(_), Effect::Memory) => return Some(Typed::scalar(self.keep(ir), call.span)),
            (Some(_), _) => return Some(Typed::scalar(ir, call.span)),
        }
        None
    }
}

fn accepts(parameter: &Parameter, argument: &Argument) -> bool {
    let wanted = Ty::from(parameter.element);
    match argument {
        Argument::Value(value) => parameter.dimensions == 0 && wanted.holds(value.ty),
        Argument::Array(array, _) => {
            // A function could put any shape into an array that it takes as one of shapes.
            let is_untouched = parameter.is_const || matches!(array.storage, Storage::Objects(_));
            let is_wider =
                is_untouched && wanted.scalar().is_none() && wanted.holds(array.element.into());
            let has_same_form = !array.is_row && array.dimensions.len() == parameter.dimensions;
            has_same_form
                && (array.element == parameter.element || is_wider)
                && (parameter.is_const || !array.is_const)
        }
    }
}

fn wrong_argument(function: Name, parameter: &Parameter, argument: &Argument) -> Diagnostic {
    let wanted = match parameter.dimensions {
        0 => Ty::from(parameter.element).in_words(),
        dimensions => array_in_words(parameter.element, dimensions),
    };
    let help = match argument {
        Argument::Array(..) if accepts(&Parameter { is_const: true, ..*parameter }, argument) => {
            Some(
                "declare the parameter `const`, to promise that the function does not change the array",
            )
        }
        Argument::Value(Typed { ty: Ty::Scalar(Type::Double), .. })
            if wanted == Ty::INT.in_words() =>
        {
            Some("`floor(...)` turns a double into an int")
        }
        _ => None,
    };
    Diagnostic::error(
        argument.span(),
        format!("`{}` takes {wanted} as `{}`", function.text, parameter.name.text),
    )
    .label(format!("this is {}", argument.in_words()))
    .maybe_help(help.map(String::from))
    .follow_on_if(argument.is_invalid())
}
