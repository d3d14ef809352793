//! `delay`, `start` and speech.

use gpl_abi::builtins::Builtin;
use gpl_abi::frame_plan::Standing;
use gpl_abi::value::Type;

use super::functions::Function;
use super::types::{Ty, Typed};
use super::{Checker, errors};
use crate::ir::{Comparison, Expression, Purpose, Statement};
use crate::source::Span;
use crate::syntax::ast::{self, Name};

impl<'a> Checker<'a> {
    pub(super) fn delay(&mut self, ticks: Option<&'a ast::Expression<'a>>, span: Span) {
        let ticks =
            ticks.map_or(Typed::scalar(Expression::int(1), span), |ticks| self.expression(ticks));
        let wrong = |ticks: &_| {
            errors::wrong_type(
                "`delay` takes a number of ticks, which is an int".into(),
                Ty::INT,
                ticks,
            )
        };
        let ticks = self.require_int(ticks, wrong, span);
        let ticks = self.keep(ticks);
        let sleep = self.sleep(ticks.clone(), span);
        self.emit(match ticks.as_int() {
            Some(1..) => sleep,
            _ => Statement::when(ticks.compare(Comparison::Greater, Expression::int(0)), [sleep]),
        });
    }

    /// `delay until` if `wanted`, or else `delay while`.
    pub(super) fn await_condition(
        &mut self,
        condition: &'a ast::Expression<'a>,
        wanted: bool,
        span: Span,
    ) {
        let (mut body, condition) = self.collect(|checker| checker.expression(condition));
        let condition = self.require_int(
            condition,
            |condition| errors::wrong_condition("delay", condition),
            span,
        );
        let (end, comparison) = (
            self.block().add_label(),
            if wanted { Comparison::NotEqual } else { Comparison::Equal },
        );
        body.push(Statement::when(
            condition.compare(comparison, Expression::int(0)),
            [Statement::Break(end)],
        ));
        body.push(self.sleep(Expression::int(1), span));
        self.emit(Statement::Labelled(
            end,
            vec![Statement::Loop { condition: Expression::int(1), body, step: Vec::new() }],
        ));
    }

    fn sleep(&mut self, ticks: Expression, span: Span) -> Statement {
        self.waiting.note_delay(self.frame.block, span);
        Statement::Evaluate(Expression { span, ..Expression::call(Builtin::Sleep, [ticks]) })
    }

    /// Starts a function as a script. The arguments are evaluated now.
    pub(super) fn start_function(
        &mut self,
        function: &Function,
        arguments: Vec<Expression>,
        name: Name,
    ) {
        self.start(function, arguments, name, |_, parameters| parameters);
    }

    /// The same for a method, which is looked up when the script first runs. If its object is gone by
    /// then, nothing happens. The arguments are a reference, the site, and the method's own.
    pub(super) fn start_method(&mut self, selector: usize, arguments: Vec<Expression>, name: Name) {
        self.start(
            &self.selector(selector).function.clone(),
            arguments,
            name,
            |checker, parameters| {
                let object = checker.keep(parameters[0].clone().resolved());
                [&checker.dispatch(selector, object, parameters[1].clone()), &parameters[2..]]
                    .concat()
            },
        );
    }

    /// Calls the function's starter. `adapt` makes the function's arguments of the starter's parameters.
    fn start(
        &mut self,
        started: &Function,
        arguments: Vec<Expression>,
        name: Name,
        adapt: impl FnOnce(&mut Self, Vec<Expression>) -> Vec<Expression>,
    ) {
        let function = started.block;
        if !self.starters.contains_key(&function) {
            let starter = self.add_function(format!("{}.start", name.text), Purpose::Script, name);
            self.starters.insert(function, starter);
            self.name_starter(starter, function);
            self.define_block(starter, |checker| {
                let parameters = checker.starters_parameters(started);
                let arguments = adapt(checker, parameters);
                // A string has to be returned to somewhere, even if it is not wanted.
                let result = match checker.program.functions[function.index()].purpose {
                    Purpose::Function { result } => {
                        result.filter(|ty| *ty == Type::String).map(|ty| checker.temporary(ty))
                    }
                    _ => None,
                };
                checker.emit(Statement::Call { function, arguments, result, span: name.span });
            });
        }
        self.emit(Statement::Call {
            function: self.starters[&function],
            arguments,
            result: None,
            span: name.span,
        });
    }

    /// They are declared as the function's own are, since a save may hold them.
    fn starters_parameters(&mut self, started: &Function) -> Vec<Expression> {
        if started.is_method {
            self.block().add_parameter(Type::Reference);
            self.int_parameter(Standing::Site);
        }
        for parameter in
            if started.is_method { started.parameters() } else { &started.source.parameters }
        {
            self.parameter(parameter, started.takes_checked(parameter.element));
        }
        let block = self.block();
        block.parameters.iter().map(|parameter| block.load(*parameter)).collect()
    }
}
