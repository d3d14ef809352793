//! `delay` and `start`.

use gpl_abi::builtins::Builtin;
use gpl_abi::frame_plan::Standing;
use gpl_abi::manifest::FunctionId;
use gpl_abi::value::Type;

use super::Lowerer;
use super::calls::{Recipient, single_result};
use super::instances::Instance;
use crate::check::tree::{self, Call, Callee};
use crate::ir::{Comparison, Expression, Function, Purpose, Statement};
use crate::resolve::definitions::RoutineKind;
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
        let routine = self.callee_of(call).expect("what is built in cannot be started");
        let mut arguments = Vec::new();
        if let Callee::Method(_, receiver) = &call.callee {
            let Recipient { reference, span, name } =
                self.recipient(receiver, call, &mut given).expect("`super` cannot be started");
            arguments = vec![
                self.dereference(reference, span, name).referred(),
                self.site(call.name_span, &call.name).into(),
            ];
        }
        let (instance, own) = self.pass(routine, &given, true, call.span);
        arguments.extend(own);
        arguments.extend(self.site_for(routine, (call.span, &call.name)));
        let known = self.starters.get(&instance.function).copied();
        let function = known.unwrap_or_else(|| self.add_starter(&instance, call));
        self.emit(Statement::Call { function, arguments, result: None, span: call.name_span });
    }

    /// Makes the script that calls a function. `call` is the first `start` of that.
    fn add_starter(&mut self, instance: &Instance, call: &Call) -> FunctionId {
        let site = Some(self.site(call.name_span, &call.name));
        let starter = self.add_function(
            Function { site, ..Function::new(format!("{}.start", call.name), Purpose::Script) },
            None,
        );
        self.starters.insert(instance.function, starter);
        self.define(starter, self.builder.home, |lowerer| {
            let mut arguments = lowerer.starters_parameters(instance);
            // A method is looked up when the script first runs. If its object is gone by then, nothing happens.
            if let RoutineKind::Dispatcher(selector) = lowerer.routine(instance.routine).kind {
                let object = lowerer.keep(arguments[0].clone().resolved());
                let hidden = lowerer.dispatch(selector, object, arguments[1].clone());
                arguments.splice(..2, hidden);
            }
            // A string has to be returned to somewhere, even if it is not wanted.
            let result = single_result(lowerer.heading(instance.routine).result)
                .filter(|ty| *ty == Type::String)
                .map(|ty| lowerer.temporary(ty));
            lowerer.emit(Statement::Call {
                function: instance.function,
                arguments,
                result,
                span: call.name_span,
            });
        });
        starter
    }

    /// They are declared as the function's own are, since a save may hold them. For a method, a reference
    /// and a site come first.
    fn starters_parameters(&mut self, started: &Instance) -> Vec<Expression> {
        if let RoutineKind::Dispatcher(_) = self.routine(started.routine).kind {
            self.new_parameter(Type::Reference);
            self.int_parameter(Standing::Site);
        }
        self.receive(started);
        let function = self.function();
        function.parameters.iter().map(|parameter| function.load(*parameter)).collect()
    }
}

fn sleep(ticks: Expression, span: Span) -> Statement {
    Statement::Evaluate(Expression { span, ..Expression::call(Builtin::Sleep, [ticks]) })
}
