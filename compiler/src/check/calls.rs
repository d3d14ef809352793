//! Chooses what a call means by the types of its arguments, and checks those against the parameters.

use gpl_abi::builtins::Builtin;

use super::Checker;
use super::errors::{self, Outcome};
use super::tree::{Call, Callee, Expression, ExpressionKind, Receiver};
use super::types::{Type, array_in_words};
use crate::diagnostics::Diagnostic;
use crate::resolve::definitions::{RoutineId, RoutineKind, Signature};
use crate::resolve::methods::SelectorId;
use crate::resolve::{Candidates, Use, plain_receiver};
use crate::source::Span;
use crate::syntax::ast::{self, Name, Parameter};

impl<'a> Checker<'a> {
    pub(super) fn call_for_value(&mut self, source: &ast::Call) -> Expression {
        let call = self.call(source);
        if call.ty != Type::Void {
            return call;
        }
        self.report.error(Diagnostic::error(
            source.span,
            format!("`{}` does not return a value", source.name.text),
        ));
        Expression::invalid(source.span)
    }

    pub(super) fn call(&mut self, source: &ast::Call) -> Expression {
        let (callee, arguments) = self.callee(source);
        self.finish_call(callee, source.name, arguments, source.span)
    }

    /// A string alone is `say(string)`, by the active object.
    pub(super) fn say(&mut self, text: &ast::Expression) -> Expression {
        let name = Name { text: "say", span: text.span };
        let arguments = vec![self.expression(text)];
        let callee = self.choose(name, &arguments);
        self.finish_call(callee, name, arguments, text.span)
    }

    /// `start f(...)`, whose value is the number of the new script.
    pub(super) fn start(&mut self, source: &ast::Call, span: Span) -> Expression {
        let (callee, arguments) = self.callee(source);
        arguments.iter().for_each(|argument| self.refuse_short_lived_array(argument));
        let Some(callee) = callee else { return Expression::invalid(span) };
        let is_super = matches!(callee, Callee::Method(_, Receiver::Super(_)));
        let Some((routine, signature)) = self.routine_of(&callee).filter(|_| !is_super) else {
            let error = Diagnostic::error(source.span, "`start` cannot start this");
            self.report
                .error(error.help("put the call into a function of your own, and start that"));
            return Expression::invalid(span);
        };
        self.pass(signature, source.name, &arguments);
        self.start_up.note_lead(self.here.routine, routine);
        Expression::new(
            ExpressionKind::Start(new_call(callee, source.name, arguments, source.span)),
            Type::INT,
            span,
        )
    }

    fn refuse_short_lived_array(&mut self, argument: &Expression) {
        if let (ExpressionKind::Array(id, _), Type::Array(form) | Type::Row(form)) =
            (&argument.kind, argument.ty)
            && (form.holds_objects || self.names.definition(*id).is_local)
            && !self.statics.names.contains_key(id)
        {
            let error =
                Diagnostic::error(argument.span, "a started script could outlast this array");
            self.report
                .error(error.help(
                    "it can be given a global list, or a global array of numbers or strings",
                ));
        }
    }

    /// Also checks the arguments, since they help to choose. There is no callee after an error.
    fn callee(&mut self, call: &ast::Call) -> (Option<Callee>, Vec<Expression>) {
        let word = plain_receiver(call).and_then(|word| self.names.use_of(word));
        let receiver = match (&call.receiver, word) {
            (None, _) | (_, Some(Use::Scene)) => None,
            (Some(word), Some(Use::Super)) => Some(Receiver::Super(word.span)),
            (Some(object), _) => Some(Receiver::Object(self.argument(object))),
        };
        let arguments: Vec<_> =
            call.arguments.iter().map(|argument| self.argument(argument)).collect();
        let callee = match receiver {
            None if call.is_builtin => self.builtin(call),
            None => self.choose(call.name, &arguments),
            // The method may be in a part of the program that a syntax error has left out.
            Some(receiver) => self
                .method(call, receiver)
                .map_err(|error| self.names.is_whole.then(|| self.report.error(*error)))
                .ok(),
        };
        (callee, arguments)
    }

    fn method(&self, call: &ast::Call, receiver: Receiver) -> Outcome<Callee> {
        if let Receiver::Object(other) = &receiver
            && other.ty != Type::OBJECT
        {
            let error = Diagnostic::error(other.span, "only an `object` has methods");
            return Err(error
                .label(format!("this is {}", other.ty.in_words()))
                .follow_on_if(other.ty == Type::Invalid)
                .into());
        }
        Ok(Callee::Method(self.view().method(call, &self.report)?, receiver))
    }

    /// `@name(...)`. Only the library can write one, so its mistakes need no fine words.
    fn builtin(&mut self, call: &ast::Call) -> Option<Callee> {
        let is_meant = |builtin: &&Builtin| {
            let signature = builtin.signature();
            signature.symbol.strip_prefix("gpl.") == Some(call.name.text)
                && signature.parameters.len() == call.arguments.len()
        };
        let builtin = Builtin::ALL.iter().find(is_meant).filter(|_| self.view().is_in_library());
        if builtin.is_none() {
            self.report.error(Diagnostic::error(
                call.name.span,
                "`@` is for the standard library's calls to the runtime",
            ));
        }
        builtin.copied().map(Callee::Builtin)
    }

    /// Chooses among the candidates for a call that has no object before it.
    fn choose(&mut self, name: Name, arguments: &[Expression]) -> Option<Callee> {
        let Candidates { functions, method, intrinsic } = self.names.candidates_for(name)?;
        let fitting =
            functions.iter().find(|function| takes(self.signature(**function), arguments));
        let exact_method = method.filter(|method| {
            let signature = self.names.methods.selector(*method).signature;
            signature.source.name.text == name.text && takes(signature, arguments)
        });
        let on_this = |method| Callee::Method(method, Receiver::Active);
        match (fitting, exact_method) {
            (Some(function), Some(method)) => self.function_or_method(name, *function, method),
            (Some(function), None) => Some(Callee::Function(*function)),
            (None, Some(method)) => Some(on_this(method)),
            (None, None) => {
                let intrinsic = intrinsic.map(Callee::Intrinsic);
                let function = functions.last().copied().map(Callee::Function);
                let method = method.filter(|_| intrinsic.is_none()).map(on_this);
                method.or(function).or(intrinsic)
            }
        }
    }

    /// Where a call could be either, the program's own hides the library's.
    fn function_or_method(
        &mut self,
        name: Name,
        function: RoutineId,
        method: SelectorId,
    ) -> Option<Callee> {
        let signature = self.signature(function);
        if signature.is_library {
            return Some(Callee::Method(method, Receiver::Active));
        }
        if self.names.methods.selector(method).owners.program {
            self.report.error(errors::function_or_method(name, signature.source.name));
            return None;
        }
        Some(Callee::Function(function))
    }

    fn signature(&self, function: RoutineId) -> Signature<'a> {
        self.names.routine(function).signature().expect("a candidate is a function")
    }

    /// The routine that a call runs, unless it is built in. For a method that is its dispatcher.
    fn routine_of(&self, callee: &Callee) -> Option<(RoutineId, Signature<'a>)> {
        match *callee {
            Callee::Function(function) => Some((function, self.signature(function))),
            Callee::Method(method, _) => {
                let selector = self.names.methods.selector(method);
                Some((selector.dispatcher, selector.signature))
            }
            Callee::Intrinsic(_) | Callee::Builtin(_) => None,
        }
    }

    fn finish_call(
        &mut self,
        callee: Option<Callee>,
        name: Name,
        arguments: Vec<Expression>,
        span: Span,
    ) -> Expression {
        let Some(callee) = callee else { return Expression::invalid(span) };
        let call = new_call(callee, name, arguments, span);
        let ty = match call.callee {
            Callee::Intrinsic(intrinsic) => {
                self.intrinsic(intrinsic, &call).unwrap_or_else(|error| {
                    self.report.error(*error);
                    Type::Invalid
                })
            }
            Callee::Builtin(builtin) => self.pass_to_builtin(builtin, &call),
            Callee::Function(_) | Callee::Method(..) => self.call_of_routine(name, &call),
        };
        Expression::new(
            if ty == Type::Invalid { ExpressionKind::Invalid } else { ExpressionKind::Call(call) },
            ty,
            span,
        )
    }

    fn call_of_routine(&mut self, name: Name, call: &Call) -> Type {
        let (routine, signature) = self.routine_of(&call.callee).expect("it is not built in");
        self.pass(signature, name, &call.arguments);
        self.note_call(routine, call.span);
        let is_in_method =
            matches!(self.names.routine(self.here.routine).kind, RoutineKind::Method { .. });
        if let (Callee::Method(_, Receiver::Super(span)), false) = (&call.callee, is_in_method) {
            self.report.error(Diagnostic::error(*span, "`super` can only be used in a method"));
        }
        signature.source.result.map_or(Type::Void, Type::from)
    }

    fn pass(&mut self, signature: Signature, name: Name, arguments: &[Expression]) {
        self.index.mention(self.sources(), name, signature.source.name);
        for (parameter, argument) in signature.parameters().iter().zip(arguments) {
            if !accepts(parameter, argument.ty) {
                self.report.error(wrong_argument(name, parameter, argument));
            }
        }
    }

    /// The runtime takes an array or an object as an int.
    fn pass_to_builtin(&mut self, builtin: Builtin, call: &Call) -> Type {
        let signature = builtin.signature();
        for (argument, parameter) in call.arguments.iter().zip(signature.parameters) {
            if argument.ty.scalar().is_some() {
                self.require(&call.name, Type::Scalar(*parameter), argument);
            }
        }
        signature.result.map_or(Type::Void, Type::Scalar)
    }
}

fn new_call(callee: Callee, name: Name, arguments: Vec<Expression>, span: Span) -> Box<Call> {
    Box::new(Call { callee, name: name.text.into(), name_span: name.span, arguments, span })
}

fn takes(signature: Signature, arguments: &[Expression]) -> bool {
    signature
        .parameters()
        .iter()
        .zip(arguments)
        .all(|(parameter, argument)| accepts(parameter, argument.ty))
}

fn accepts(parameter: &Parameter, argument: Type) -> bool {
    let wanted = Type::from(parameter.element);
    let Type::Array(array) = argument else {
        return parameter.dimensions == 0 && wanted.holds(argument);
    };
    // A function could put any shape into an array that it takes as one of shapes.
    let is_untouched = parameter.is_const || array.holds_objects;
    let is_wider = is_untouched && wanted.scalar().is_none() && wanted.holds(array.element.into());
    array.dimensions == parameter.dimensions
        && (array.element == parameter.element || is_wider)
        && (parameter.is_const || !array.is_const)
}

fn wrong_argument(function: Name, parameter: &Parameter, argument: &Expression) -> Diagnostic {
    let wanted = match parameter.dimensions {
        0 => Type::from(parameter.element).in_words(),
        dimensions => array_in_words(parameter.element, dimensions),
    };
    let help = match argument.ty {
        Type::Array(_) if accepts(&Parameter { is_const: true, ..*parameter }, argument.ty) => {
            Some(
                "declare the parameter `const`, to promise that the function does not change the \
                 array",
            )
        }
        Type::DOUBLE if wanted == Type::INT.in_words() => {
            Some("`floor(...)` turns a double into an int")
        }
        _ => None,
    };
    Diagnostic::error(
        argument.span,
        format!("`{}` takes {wanted} as `{}`", function.text, parameter.name.text),
    )
    .label(format!("this is {}", argument.ty.in_words()))
    .maybe_help(help.map(String::from))
    .follow_on_if(argument.ty == Type::Invalid)
}
