//! Calls: passes the arguments to whatever `callees` finds.

use gpl_abi::builtins::{Builtin, Effect};
use gpl_abi::manifest::FunctionId;
use gpl_abi::value::Type;

use super::Checker;
use super::callees::{Callee, Receiver};
use super::functions::{Function, SITE_PARAMETER};
use super::keys::extents;
use super::scope::{Array, Meaning, Storage};
use super::types::{Argument, Ty, Typed, array_in_words};
use crate::diagnostics::Diagnostic;
use crate::ir::{Expression, LocalId, Statement};
use crate::source::Span;
use crate::syntax::ast::{self, Call, ExpressionKind, Name, Parameter};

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
        match self.resolve_call(call) {
            (Ok(Callee::Builtin), arguments) => self.call_builtin(call, arguments),
            (Ok(Callee::Intrinsic), arguments) => self.intrinsic(call, arguments),
            (Ok(Callee::Function(function)), arguments) => {
                self.call_function(&function, call.name, call.span, arguments)
            }
            (Ok(Callee::Method(selector, receiver)), arguments) => {
                self.call_method(selector, receiver, call.name, call.span, arguments)
            }
            (Err(error), _) => {
                self.complain_of_callee(*error);
                Some(Typed::invalid(call.span))
            }
        }
    }

    /// `start f(...)`
    pub(super) fn start_call(&mut self, call: &'a Call<'a>) {
        let (callee, given) = self.resolve_call(call);
        for argument in &given {
            if let Argument::Array(
                Array { storage: Storage::Numbered(_) | Storage::Objects(_), .. },
                span,
            ) = argument
            {
                let error = Diagnostic::error(*span, "a started script could outlast this array");
                self.complain(error.help(
                    "it can be given a global list, or a global array of numbers or strings",
                ));
            }
        }
        match callee {
            Ok(Callee::Function(function)) => {
                let arguments = self.pass(&function, call.name, call.span, given);
                self.start_function(&function, arguments, call.name);
            }
            Ok(Callee::Method(selector, Receiver::Object(reference, span, name))) => {
                let hidden = [
                    self.dereference(reference, span, name).referred(),
                    self.site(call.name.span, call.name.text).into(),
                ];
                let own = self.pass(
                    &self.selector(selector).function.clone(),
                    call.name,
                    call.span,
                    given,
                );
                self.start_method(selector, hidden.into_iter().chain(own).collect(), call.name);
            }
            Ok(_) => self.complain(
                Diagnostic::error(call.span, "`start` cannot start this")
                    .help("put the call into a function of your own, and start that"),
            ),
            Err(error) => self.complain_of_callee(*error),
        }
    }

    /// A string alone is `say(string)`, by the active object.
    pub(super) fn say(&mut self, text: &'a ast::Expression<'a>) {
        let (name, arguments) =
            (Name { text: "say", span: text.span }, vec![Argument::Value(self.expression(text))]);
        match self.function_or_method(name, &arguments, true) {
            Ok(Some(Callee::Function(function))) => {
                _ = self.call_function(&function, name, text.span, arguments)
            }
            Ok(Some(Callee::Method(selector, receiver))) => {
                _ = self.call_method(selector, receiver, name, text.span, arguments)
            }
            Ok(_) => {
                let error = Diagnostic::error(
                    text.span,
                    "a string alone is speech, but nothing here can `say` it",
                );
                self.complain_of_callee(
                    error.help("add `import adventure;`, or write `print(...);` for the console"),
                );
            }
            Err(error) => self.complain(*error),
        }
    }

    /// The function may be in the part of the file that a syntax error has cut off.
    fn complain_of_callee(&mut self, error: Diagnostic) {
        if self.files[0].errors.is_empty() {
            self.complain(error);
        }
    }

    fn call_function(
        &mut self,
        function: &Function<'a>,
        name: Name,
        span: Span,
        given: Vec<Argument>,
    ) -> Option<Typed> {
        let arguments = self.pass(function, name, span, given);
        self.finish_call(function, arguments, span)
    }

    fn call_method(
        &mut self,
        selector: usize,
        receiver: Receiver,
        name: Name,
        span: Span,
        given: Vec<Argument>,
    ) -> Option<Typed> {
        let function = self.selector(selector).function.clone();
        let own = self.pass(&function, name, span, given);
        let hidden = match receiver {
            Receiver::Object(reference, place, written) => {
                let (object, site) =
                    (self.dereference(reference, place, written), self.site(name.span, name.text));
                let object = self.keep(object);
                self.dispatch(selector, object, site.into())
            }
            Receiver::Super(place) => {
                self.dispatch_upwards(selector, name, place).unwrap_or_else(|error| {
                    self.complain(*error);
                    Vec::new()
                })
            }
        };
        self.finish_call(&function, [hidden, own].concat(), span)
    }

    fn finish_call(
        &mut self,
        function: &Function,
        arguments: Vec<Expression>,
        span: Span,
    ) -> Option<Typed> {
        let ty = function.source.result.map(Ty::from);
        let result = ty.map(|ty| self.temporary(ty.storage()));
        self.emit_call(function.block, arguments, result, span);
        ty.zip(result).map(|(ty, result)| Typed {
            ty,
            ir: Expression::local(result, ty.storage()),
            span,
        })
    }

    pub(super) fn emit_call(
        &mut self,
        function: FunctionId,
        arguments: Vec<Expression>,
        result: Option<LocalId>,
        span: Span,
    ) {
        self.start_up.note_call(self.frame.block, function, span);
        self.waiting.note_call(self.frame.block, function, span);
        self.emit(Statement::Call { function, arguments, result, span });
    }

    /// The IR's arguments for those that a call gives.
    fn pass(
        &mut self,
        function: &Function<'a>,
        name: Name,
        span: Span,
        given: Vec<Argument>,
    ) -> Vec<Expression> {
        self.mention(name, function.source.name);
        let mut arguments = Vec::new();
        for (parameter, argument) in function.parameters().iter().zip(given) {
            match argument {
                _ if !accepts(parameter, &argument) => {
                    self.complain(wrong_argument(name, parameter, &argument))
                }
                Argument::Value(object) if function.takes_checked(parameter.element) => {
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
        // A method gets the site from its dispatcher.
        if function.takes_site() && !function.is_method {
            arguments.push(self.callers_site(span, name.text));
        }
        arguments
    }

    /// The site that a library function was given, or else a new one.
    pub(super) fn callers_site(&mut self, span: Span, name: &str) -> Expression {
        match self
            .scope
            .local(SITE_PARAMETER)
            .filter(|_| self.is_in_library())
            .map(|binding| &binding.meaning)
        {
            Some(Meaning::Value { ir, .. }) => ir.clone(),
            _ => self.site(span, name).into(),
        }
    }

    /// The number by which other code reaches an array. Declared objects are listed in a table first.
    pub(super) fn shared_number(&mut self, array: &Array) -> Expression {
        match &array.storage {
            Storage::Table(table) => _ = self.program.shared_tables.insert(*table),
            Storage::Numbered(_) => {}
            Storage::Objects(first) => {
                let first_object = extents(std::slice::from_ref(first)).pop();
                let table =
                    self.local_table(Type::Reference, extents(&array.dimensions), first_object);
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
            Argument::Value(Typed { ir, .. }) if ir.ty == Type::Reference => ir.resolved(),
            Argument::Value(Typed { ty: Ty::Object(_), ir, .. }) => ir,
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

pub fn accepts(parameter: &Parameter, argument: &Argument) -> bool {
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
