//! The last pass, which walks every statement and expression with the locals in scope.

use super::definitions::{DefinitionId, Meaning, RoutineId, RoutineKind};
use super::index::Role;
use super::{Resolver, Use};
use crate::syntax::ast::{
    AssignOperator, Assignment, Binder, Case, Expression, ExpressionKind, Item, Name, ObjectBlock,
    Statement, StatementKind, Step, Unnamed, Variable,
};
use gpl_abi::value::Value;

impl<'a> Resolver<'a> {
    pub(super) fn resolve_bodies(&mut self, item: &'a Item<'a>) {
        let routine =
            self.routines_of_items.get(&(item as _)).copied().unwrap_or(RoutineId::DECLARATIONS);
        match item {
            Item::Handler { body, end, .. } => {
                self.routine_body(routine, body, *end, |_| Vec::new())
            }
            Item::Animation { header, body, end } => {
                self.routine_body(routine, body, *end, |resolver| {
                    vec![resolver.define(
                        header.parameter,
                        Meaning::Subject(header.kind),
                        0,
                        header.span,
                    )]
                })
            }
            Item::Function(_) => self.function_body(routine),
            Item::Object { block, .. } => {
                self.object_bodies(block, self.classes_of_items[&(item as _)])
            }
            Item::Event { header, body, span, end } => self.event(header, body, *span, *end),
            _ => {}
        }
    }

    /// `parameters` declares those, in the same scope as the body's own locals.
    pub(super) fn routine_body(
        &mut self,
        routine: RoutineId,
        body: &'a [Statement<'a>],
        end: u32,
        parameters: impl FnOnce(&mut Self) -> Vec<DefinitionId>,
    ) {
        self.locals.open(end);
        self.names.routines[routine.index()].parameters = parameters(self);
        self.names.routines[routine.index()].body = Some(body);
        self.routine = routine;
        self.names.bodies.push(routine);
        body.iter().for_each(|statement| self.statement(statement));
        self.locals.close();
        self.type_parameters = &[];
        self.sees_members = false;
    }

    fn function_body(&mut self, routine: RoutineId) {
        let signature =
            self.names.routine(routine).signature().expect("it is a function or a method");
        let source = signature.source;
        self.sees_members = signature.is_method;
        self.type_parameters = &source.type_parameters;
        self.routine_body(routine, &source.body, source.closing_brace.end, |resolver| {
            let declare = |parameter: &'a crate::syntax::ast::Parameter<'a>| {
                let id = resolver.define(
                    parameter.name,
                    signature.meaning_of(parameter, &resolver.names.types),
                    0,
                    parameter.name.span,
                );
                if let Some(definition) =
                    resolver.index.definitions.get_mut(&parameter.name.span.start)
                {
                    definition.role = Role::Parameter;
                }
                id
            };
            source.parameters.iter().map(declare).collect()
        });
    }

    /// It sees the locals around it. The checker finds which of them it has to copy.
    fn unnamed(&mut self, source: &'a Unnamed<'a>, word: &'static str) {
        let symbol = format!("{}::{word}", self.names.routine(self.routine).symbol);
        let routine =
            self.add_routine(symbol, Name { text: word, span: source.span }, RoutineKind::Unnamed);
        self.names.unnamed.insert(source.span.start, routine);
        let sees_members = self.sees_members;
        self.locals.open(source.span.end);
        let parameters = source
            .parameters
            .iter()
            .map(|parameter| self.bind(parameter, Meaning::Argument))
            .collect();
        self.names.routines[routine.index()].parameters = parameters;
        self.names.routines[routine.index()].body = Some(&source.body);
        source.body.iter().for_each(|statement| self.statement(statement));
        self.locals.close();
        self.sees_members = sees_members;
    }

    fn bind(
        &mut self,
        binder: &'a Binder<'a>,
        plain: fn(Option<super::Element>) -> Meaning,
    ) -> DefinitionId {
        let element = binder.ty.as_ref().map(|ty| self.type_of_variable(binder.name, ty));
        let meaning = if binder.is_ref { Meaning::Alias(element) } else { plain(element) };
        self.define(binder.name, meaning, 0, binder.name.span)
    }

    fn object_bodies(&mut self, source: &'a ObjectBlock<'a>, class: usize) {
        if let Some(routine) = self.names.classes[class].block {
            self.sees_members = true;
            self.routine_body(routine, &source.body, source.end, |_| Vec::new());
        }
        self.names.classes[class]
            .methods
            .clone()
            .into_iter()
            .for_each(|method| self.function_body(method));
    }

    /// Resolves statements in a scope of their own, which reaches to `end`.
    fn body(&mut self, body: &'a [Statement<'a>], end: u32) {
        self.locals.open(end);
        body.iter().for_each(|statement| self.statement(statement));
        self.locals.close();
    }

    fn statement(&mut self, statement: &'a Statement<'a>) {
        let end = statement.span.end;
        match &statement.kind {
            StatementKind::Declaration(declaration) | StatementKind::Static(declaration) => {
                self.declaration(declaration, 0)
            }
            StatementKind::Assign(assignment) => self.assignment(assignment),
            StatementKind::Call(call) => self.call(call),
            StatementKind::Member(declaration) => self.expressions(declaration.value()),
            StatementKind::Activate(object) => {
                self.expression(object);
                self.sees_members = true;
            }
            StatementKind::Say(text) => self.say(text),
            StatementKind::Discard(value)
            | StatementKind::Print(value)
            | StatementKind::Exit(value)
            | StatementKind::Await { condition: value, .. } => self.expression(value),
            StatementKind::Delay(value) | StatementKind::Return(value) => self.expressions(value),
            StatementKind::Block(body) => self.body(body, end),
            StatementKind::If { condition, then, otherwise, then_end } => {
                self.expression(condition);
                self.body(then, *then_end);
                self.body(otherwise, end);
            }
            StatementKind::Loop(repeat) => {
                self.locals.open(end);
                repeat.start.iter().for_each(|start| self.statement(start));
                self.expression(&repeat.condition);
                self.body(repeat.step.as_slice(), end);
                self.body(&repeat.body, end);
                self.locals.close();
            }
            StatementKind::Each(each) => {
                self.expression(&each.collection);
                self.locals.open(end);
                [&each.item]
                    .into_iter()
                    .chain(&each.value)
                    .for_each(|binder| _ = self.bind(binder, Meaning::Item));
                self.body(&each.body, end);
                self.locals.close();
            }
            StatementKind::Switch { value, cases } => self.switch(value, cases, end),
            StatementKind::Break | StatementKind::Continue => {}
        }
    }

    fn assignment(&mut self, Assignment { target, operator, value, .. }: &'a Assignment<'a>) {
        self.variable(target);
        if *operator == AssignOperator::Set && target.plain_name().is_some() {
            self.index.note_assignment(target.name);
        }
        self.expressions(value);
    }

    fn switch(&mut self, value: &'a Expression<'a>, cases: &'a [Case<'a>], end: u32) {
        self.expression(value);
        self.expressions(cases.iter().flat_map(|case| &case.labels));
        let ends = cases.iter().skip(1).map(|next| next.span.start).chain([end]);
        cases.iter().zip(ends).for_each(|(case, end)| self.body(&case.body, end));
    }

    pub(super) fn expressions(
        &mut self,
        expressions: impl IntoIterator<Item = &'a Expression<'a>>,
    ) {
        expressions.into_iter().for_each(|expression| self.expression(expression));
    }

    pub(super) fn expression(&mut self, expression: &'a Expression<'a>) {
        match &expression.kind {
            ExpressionKind::Literal(Value::String(text)) => {
                self.warn_of_plain_string(text, expression.span)
            }
            ExpressionKind::Function(unnamed) => self.unnamed(unnamed, "function"),
            ExpressionKind::StartBlock(unnamed) => self.unnamed(unnamed, "start"),
            ExpressionKind::Variable(variable) => self.variable(variable),
            ExpressionKind::Call(call) | ExpressionKind::Start(call) => self.call(call),
            _ => expression.each_operand(|operand| self.expression(operand)),
        }
    }

    /// In `Scene.name`, the use is noted for the name after the dot.
    fn variable(&mut self, variable: &'a Variable<'a>) {
        self.expressions(variable.operands());
        let name = &variable.name;
        let found = match variable.steps.first() {
            _ if variable.head.is_some() => return,
            Some(Step::Member(first)) if let Some(number) = self.scene_called(*name) => {
                self.names.uses.insert(name.span.start, Use::Scene);
                self.look_up_in(*name, number, *first).map(|found| (*first, Use::Definition(found)))
            }
            _ => self.look_up(variable).map(|found| (*name, found)),
        };
        match found {
            Ok((name, found)) => _ = self.names.uses.insert(name.span.start, found),
            Err(error) => self.report.error_in(variable.span, *error),
        }
    }
}
