//! Chooses what a call means by the types of its arguments.

use gpl_abi::builtins::Builtin;

use super::Checker;
use super::arguments::Arguments;
use super::errors::{self, Outcome};
use super::tree::{Call, Callee, Expression, ExpressionKind, Passing, Receiver};
use super::types::Type;
use crate::diagnostics::Diagnostic;
use crate::resolve::definitions::{Meaning, RoutineId, RoutineKind};
use crate::resolve::element::Element;
use crate::resolve::fields::Field;
use crate::resolve::methods::SelectorId;
use crate::resolve::{Candidates, Intrinsic, Use, plain_receiver};
use crate::source::Span;
use crate::syntax::ast::{self, Name};

/// What a call is of, before its arguments are looked at.
enum Target {
    /// A function that is held in a variable, a field or a member.
    Value(Expression),
    Method(Receiver),
    /// The name alone says what it may be.
    Named,
}

impl Checker<'_> {
    pub(super) fn call_for_value(&mut self, source: &ast::Call) -> Expression {
        let call = self.call(source);
        if call.ty != Type::Void {
            return call;
        }
        let name = self.name_of_call(source).text;
        self.report
            .error(Diagnostic::error(source.span, format!("`{name}` does not return a value")));
        Expression::invalid(source.span)
    }

    pub(super) fn call(&mut self, source: &ast::Call) -> Expression {
        let candidates =
            self.names.candidates_for(source.name).filter(|_| source.receiver.is_none());
        if let Some(element) = candidates.and_then(|candidates| candidates.structure) {
            return self.record(source, element);
        }
        let (callee, arguments) = self.callee(source);
        self.finish_call(callee, self.name_of_call(source), arguments, source.span)
    }

    /// A string alone is `say(string)`, by the active object.
    pub(super) fn say(&mut self, text: &ast::Expression) -> Expression {
        let name = Name { text: "say", span: text.span };
        let mut arguments = Arguments::from(vec![self.expression(text)]);
        let callee = self
            .choose(name, &arguments)
            .and_then(|callee| self.settle(callee, name, &mut arguments));
        self.finish_call(callee, name, arguments.values, text.span)
    }

    /// `start f(...)`, whose value is the number of the new script.
    pub(super) fn start(&mut self, source: &ast::Call, span: Span) -> Expression {
        let (callee, mut arguments) = self.callee(source);
        let Some(callee) = callee else { return Expression::invalid(span) };
        let is_super = matches!(callee, Callee::Method(_, Receiver::Super(_)));
        let Some(routine) = self.routine_of(&callee).filter(|_| !is_super) else {
            let error = Diagnostic::error(source.span, "`start` cannot start this");
            self.report
                .error(error.help("put the call into a function of your own, and start that"));
            return Expression::invalid(span);
        };
        let name = self.name_of_call(source);
        self.pass(routine, name, &mut arguments);
        for (position, argument) in arguments.iter().enumerate() {
            if let Passing::Alias { .. } = self.heading(routine).parameters[position].passing {
                self.refuse_short_lived(argument);
            }
        }
        self.start_up.note_lead(self.here.routine, routine);
        Expression::new(
            ExpressionKind::Start(new_call(callee, name, arguments, source.span)),
            Type::INT,
            span,
        )
    }

    fn refuse_short_lived(&mut self, argument: &Expression) {
        let is_lasting = match argument.root().kind {
            ExpressionKind::Variable(id) | ExpressionKind::Array(id, _) => {
                let definition = self.names.definition(id);
                !matches!(definition.meaning, Meaning::Array(form) if form.holds_objects)
                    && (!definition.is_local || self.statics.names.contains_key(&id))
            }
            ExpressionKind::Field(..) | ExpressionKind::Invalid => true,
            _ => false,
        };
        if !is_lasting {
            let what = if let Type::Array(_) = argument.ty { "array" } else { "variable" };
            let error = Diagnostic::error(
                argument.span,
                format!("a started script could outlast this {what}"),
            );
            self.report.error(error.help(
                "give it a global or a member, or write `start { ... }`, which copies the locals",
            ));
        }
    }

    /// There is no callee after an error.
    fn callee(&mut self, call: &ast::Call) -> (Option<Callee>, Vec<Expression>) {
        if let Some((_, label)) = call.labels.first() {
            let error =
                Diagnostic::error(label.span, "only the fields of a struct can be given by name");
            self.report.error(error.help("leave the name out; to compare two values, write `==`"));
        }
        let target = self.target(call);
        let mut arguments = self.arguments(&call.arguments);
        let callee = match target {
            Target::Value(function) => self.call_of_value(function, call, &mut arguments),
            Target::Named if call.is_builtin => self.builtin(call),
            Target::Named => self.choose(call.name, &arguments),
            // The method may be in a part of the program that a syntax error has left out.
            Target::Method(receiver) => self
                .method(call, receiver)
                .map_err(|error| self.names.is_whole.then(|| self.report.error(*error)))
                .ok(),
        };
        let callee =
            callee.and_then(|callee| self.settle(callee, self.name_of_call(call), &mut arguments));
        (callee, arguments.values)
    }

    fn target(&mut self, call: &ast::Call) -> Target {
        let word = plain_receiver(call).and_then(|word| self.names.use_of(word));
        let receiver = match (&call.receiver, word) {
            (None, _) | (_, Some(Use::Scene)) => {
                return self.variable_called(call.name).map_or(Target::Named, Target::Value);
            }
            (Some(word), Some(Use::Super)) => return Target::Method(Receiver::Super(word.span)),
            (Some(receiver), _) => self.argument(receiver),
        };
        let span = receiver.span.to(call.name.span);
        match receiver.ty {
            _ if call.name.text.is_empty() => Target::Value(receiver),
            Type::Data(element @ Element::Struct(_)) => {
                let field = self
                    .part_of(receiver, element, call.name, span)
                    .map_err(|error| self.report.error(*error));
                Target::Value(field.unwrap_or(Expression::invalid(span)))
            }
            Type::Object(kind)
                if let [field @ Field::Member(position)] =
                    self.view().fields(call.name.text)[..]
                    && let Element::Function(_) = self.names.members.all[position].element =>
            {
                self.names.mention_field(&mut self.index, call.name, field);
                Target::Value(self.field_of(receiver, kind, field, span))
            }
            _ => Target::Method(Receiver::Object(receiver)),
        }
    }

    /// The variable or the member that a call names, if it holds a function or there is nothing else to call.
    fn variable_called(&mut self, name: Name) -> Option<Expression> {
        let candidates = self.names.candidates_for(name)?;
        let found = candidates.value?;
        let has_others = !candidates.functions.is_empty()
            || candidates.method.is_some()
            || candidates.intrinsic.is_some();
        match found {
            Use::Definition(id)
                if has_others && !matches!(self.type_of(id), Type::Data(Element::Function(_))) =>
            {
                return None;
            }
            Use::Definition(id) => {
                self.index.mention(self.sources(), name, self.names.definition(id).name)
            }
            Use::Field(field) => self.names.mention_field(&mut self.index, name, field),
            _ => {}
        }
        self.used(found, name, name.span, None)
    }

    fn call_of_value(
        &mut self,
        function: Expression,
        call: &ast::Call,
        arguments: &mut Arguments,
    ) -> Option<Callee> {
        let name = self.name_of_call(call).text;
        let count = call.arguments.len();
        let error = match function.ty {
            Type::Data(ty @ Element::Function(own)) if own.parameters.len() == count => {
                arguments.values.insert(0, function);
                arguments.sources.insert(0, None);
                return Some(Callee::Function(self.caller_for(ty)));
            }
            Type::Data(Element::Function(own)) => {
                let noun = if own.parameters.len() == 1 { "argument" } else { "arguments" };
                Diagnostic::error(
                    call.span,
                    format!("`{name}` takes {} {noun}, not {count}", own.parameters.len()),
                )
            }
            other => Diagnostic::error(
                function.span,
                format!("`{name}` is {}, so it cannot be called", other.in_words()),
            ),
        };
        self.report.error(error.follow_on_if(function.ty == Type::Invalid));
        None
    }

    fn method(&self, call: &ast::Call, receiver: Receiver) -> Outcome<Callee> {
        if let Receiver::Object(other) = &receiver
            && other.ty != Type::OBJECT
        {
            let help = other.ty.is_compound().then(|| {
                format!("a function takes it as an argument: `{}(..., ...)`", call.name.text)
            });
            let error =
                Diagnostic::error(other.span, "only an `object` has methods").maybe_help(help);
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
    fn choose(&mut self, name: Name, arguments: &Arguments) -> Option<Callee> {
        let Candidates { functions, method, intrinsic, .. } = self.names.candidates_for(name)?;
        let fitting = functions.iter().find(|function| self.takes(**function, arguments));
        let exact_method = method.filter(|method| {
            let selector = self.names.methods.selector(*method);
            selector.name().text == name.text && self.takes(selector.dispatcher, arguments)
        });
        let on_this = |method| Callee::Method(method, Receiver::Active);
        let is_on_dictionary = matches!(
            arguments.values[..],
            [Expression { ty: Type::Data(Element::Dictionary(_)), .. }, ..]
        );
        match (fitting, exact_method) {
            (Some(function), Some(method)) => self.function_or_method(name, *function, method),
            (Some(function), None) => Some(Callee::Function(*function)),
            (None, Some(method)) => Some(on_this(method)),
            (None, None) => {
                let is_other = *intrinsic == Some(Intrinsic::Contains) && !is_on_dictionary;
                let method = method.filter(|_| intrinsic.is_none() || is_other).map(on_this);
                let function = self
                    .likeliest(functions, arguments)
                    .filter(|_| intrinsic.is_none() || !is_on_dictionary);
                method.or(function.map(Callee::Function)).or(intrinsic.map(Callee::Intrinsic))
            }
        }
    }

    /// Of functions that do not fit, the one to explain that for.
    fn likeliest(&self, functions: &[RoutineId], arguments: &Arguments) -> Option<RoutineId> {
        let begins_with_array =
            matches!(arguments.values[..], [Expression { ty: Type::Array(_), .. }, ..]);
        let takes_array = |function: RoutineId| {
            self.heading(function)
                .given()
                .first()
                .is_some_and(|first| matches!(first.ty, Type::Array(_)))
        };
        functions.iter().copied().max_by_key(|function| takes_array(*function) == begins_with_array)
    }

    /// Where a call could be either, the program's own hides the library's.
    fn function_or_method(
        &mut self,
        name: Name,
        function: RoutineId,
        method: SelectorId,
    ) -> Option<Callee> {
        let routine = self.routine(function);
        if self.names.is_in_library(routine.home) {
            return Some(Callee::Method(method, Receiver::Active));
        }
        if self.names.methods.selector(method).owners.program {
            self.report.error(errors::function_or_method(name, routine.name));
            return None;
        }
        Some(Callee::Function(function))
    }

    /// Checks the arguments that have waited for the choice. A generic function becomes that for their types.
    fn settle(&mut self, callee: Callee, name: Name, arguments: &mut Arguments) -> Option<Callee> {
        let Some(routine) = self.routine_of(&callee) else {
            for position in 0..arguments.values.len() {
                let held = arguments.values[0]
                    .ty
                    .element()
                    .and_then(|collection| collection.parts().first().copied());
                self.settle_argument(arguments, position, held);
            }
            return Some(callee);
        };
        let routine = self.settle_arguments(routine, name, arguments)?;
        Some(if let Callee::Function(_) = callee { Callee::Function(routine) } else { callee })
    }

    /// The routine that a call runs, unless it is built in. For a method that is its dispatcher.
    fn routine_of(&self, callee: &Callee) -> Option<RoutineId> {
        match *callee {
            Callee::Function(function) => Some(function),
            Callee::Method(method, _) => Some(self.names.methods.selector(method).dispatcher),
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
        let mut call = new_call(callee, name, arguments, span);
        let ty = match call.callee {
            Callee::Intrinsic(intrinsic) => {
                self.intrinsic(intrinsic, &call).unwrap_or_else(|error| {
                    self.report.error(*error);
                    Type::Invalid
                })
            }
            Callee::Builtin(builtin) => self.pass_to_builtin(builtin, &call),
            Callee::Function(_) | Callee::Method(..) => self.call_of_routine(name, &mut call),
        };
        Expression::new(
            if ty == Type::Invalid { ExpressionKind::Invalid } else { ExpressionKind::Call(call) },
            ty,
            span,
        )
    }

    fn call_of_routine(&mut self, name: Name, call: &mut Call) -> Type {
        let routine = self.routine_of(&call.callee).expect("it is not built in");
        self.pass(routine, name, &mut call.arguments);
        self.note_call(routine, call.span);
        self.note_call_of_spawn(&call.callee, &call.arguments);
        let is_in_method =
            matches!(self.routine(self.here.routine).kind, RoutineKind::Method { .. });
        if let (Callee::Method(_, Receiver::Super(span)), false) = (&call.callee, is_in_method) {
            self.report.error(Diagnostic::error(*span, "`super` can only be used in a method"));
        }
        self.heading(routine).result.map_or(Type::Void, Type::from)
    }

    /// The runtime takes an array or an object as an int.
    fn pass_to_builtin(&mut self, builtin: Builtin, call: &Call) -> Type {
        let signature = builtin.signature();
        for (argument, parameter) in call.arguments.iter().zip(signature.parameters) {
            if argument.ty.scalar().is_some() {
                self.require(&call.name, Type::Scalar(*parameter), argument);
            }
        }
        match builtin {
            Builtin::SpawnHeir => Type::OBJECT,
            _ => signature.result.map_or(Type::Void, Type::Scalar),
        }
    }
}

impl<'a> Checker<'a> {
    /// A call of an element goes by the name of its list.
    fn name_of_call<'c>(&self, call: &ast::Call<'c>) -> Name<'c>
    where
        'a: 'c,
    {
        if call.name.text.is_empty() {
            Name { text: self.names.written_name(call.span), ..call.name }
        } else {
            call.name
        }
    }
}

fn new_call(callee: Callee, name: Name, arguments: Vec<Expression>, span: Span) -> Box<Call> {
    Box::new(Call { callee, name: name.text.into(), name_span: name.span, arguments, span })
}
