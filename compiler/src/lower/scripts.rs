//! `delay` and `start`.

use gpl_abi::builtins::Builtin;
use gpl_abi::frame_plan::Standing;
use gpl_abi::manifest::FunctionId;
use gpl_abi::value::Type;

use super::calls::Recipient;
use super::routines::result_of;
use super::{Lowerer, function_of};
use crate::check::tree::{self, Call, Callee};
use crate::ir::{Comparison, Expression, Function, Purpose, Statement};
use crate::resolve::definitions::{RoutineId, RoutineKind, Signature};
use crate::source::Span;

impl Lowerer<'_> {
    pub(super) fn delay(&mut self, ticks: &tree::Expression, span: Span) {
        let ticks = self.expression(ticks).ir;
        let ticks = self.keep(ticks);
        let sleep = sleep(ticks.clone(), span);
        self.emit(match ticks.as_int() {
            Some(1..) => sleep,
            _ => Statement::when(ticks.compare(Comparison::Greater, Expression::int(0)), [sleep]),
        });
    }

    /// `delay until` if `wanted`, or else `delay while`.
    pub(super) fn await_condition(
        &mut self,
        condition: &tree::Expression,
        wanted: bool,
        span: Span,
    ) {
        let (mut body, condition) = self.collect(|lowerer| lowerer.expression(condition).ir);
        let end = self.function().add_label();
        let comparison = if wanted { Comparison::NotEqual } else { Comparison::Equal };
        body.push(Statement::when(
            condition.compare(comparison, Expression::int(0)),
            [Statement::Break(end)],
        ));
        body.push(sleep(Expression::int(1), span));
        self.emit(Statement::Labelled(
            end,
            vec![Statement::Loop { condition: Expression::int(1), body, step: Vec::new() }],
        ));
    }

    /// Starts a call as a script. The arguments are evaluated now.
    pub(super) fn start(&mut self, call: &Call) {
        let mut given = self.arguments(call);
        let mut arguments = Vec::new();
        let (routine, signature) = match &call.callee {
            Callee::Function(routine) => (*routine, self.signature(*routine)),
            Callee::Method(selector, receiver) => {
                let Recipient { reference, span, name } =
                    self.recipient(receiver, call, &mut given).expect("`super` cannot be started");
                arguments = vec![
                    self.dereference(reference, span, name).referred(),
                    self.site(call.name_span, &call.name).into(),
                ];
                let selector = self.names.methods.selector(*selector);
                (selector.dispatcher, selector.signature)
            }
            Callee::Intrinsic(_) | Callee::Builtin(_) => {
                unreachable!("what is built in cannot be started")
            }
        };
        arguments.extend(self.pass(signature, call, given));
        let known = self.starters.get(&function_of(routine)).copied();
        let function = known.unwrap_or_else(|| self.add_starter(routine, signature, call));
        self.emit(Statement::Call { function, arguments, result: None, span: call.name_span });
    }

    /// Makes the script that calls a routine. `call` is the first `start` of that.
    fn add_starter(&mut self, routine: RoutineId, signature: Signature, call: &Call) -> FunctionId {
        let site = Some(self.site(call.name_span, &call.name));
        let starter = self.program.add_function(Function {
            site,
            ..Function::new(format!("{}.start", call.name), Purpose::Script)
        });
        self.starters.insert(function_of(routine), starter);
        self.define(starter, self.builder.home, |lowerer| {
            let mut arguments = lowerer.starters_parameters(signature);
            // A method is looked up when the script first runs. If its object is gone by then, nothing happens.
            if let RoutineKind::Dispatcher(selector) = lowerer.names.routine(routine).kind {
                let object = lowerer.keep(arguments[0].clone().resolved());
                let hidden = lowerer.dispatch(selector, object, arguments[1].clone());
                arguments.splice(..2, hidden);
            }
            // A string has to be returned to somewhere, even if it is not wanted.
            let result = result_of(signature)
                .filter(|ty| *ty == Type::String)
                .map(|ty| lowerer.temporary(ty));
            lowerer.emit(Statement::Call {
                function: function_of(routine),
                arguments,
                result,
                span: call.name_span,
            });
        });
        starter
    }

    /// They are declared as the function's own are, since a save may hold them. For a method, a reference
    /// and a site come first.
    fn starters_parameters(&mut self, started: Signature) -> Vec<Expression> {
        if started.is_method {
            self.new_parameter(Type::Reference);
            self.int_parameter(Standing::Site);
        }
        for parameter in
            if started.is_method { started.parameters() } else { &started.source.parameters }
        {
            self.parameter(started.meaning_of(parameter));
        }
        let function = self.function();
        function.parameters.iter().map(|parameter| function.load(*parameter)).collect()
    }
}

fn sleep(ticks: Expression, span: Span) -> Statement {
    Statement::Evaluate(Expression { span, ..Expression::call(Builtin::Sleep, [ticks]) })
}
