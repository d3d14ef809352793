//! Functions as values: named ones, unnamed ones, and the blocks of `start { }`.

use super::tree::{
    Body, Call, Callee, Expression, ExpressionKind, Heading, Parameter, Passing, Receiver,
    Statement, StatementKind,
};
use super::types::Type;
use super::{Checker, Here};
use crate::diagnostics::Diagnostic;
use crate::resolve::definitions::{DefinitionId, Meaning, RoutineId};
use crate::resolve::element::{Element, FunctionType};
use crate::source::Span;
use crate::syntax::ast::{self, Name, Unnamed};

/// An unnamed function that is being checked.
pub struct Enclosure {
    span: Span,
    /// The locals from outside that it uses, each with the place of its first use.
    captures: Vec<(DefinitionId, Span)>,
    /// A script runs once, so it can change its copies without anyone expecting the change to last.
    is_script: bool,
}

/// A list or a dictionary is the caller's own, as it is for a named function.
fn parameter_for(id: Option<DefinitionId>, element: Element) -> Parameter {
    let is_alias = matches!(element, Element::List(_) | Element::Dictionary(_));
    Parameter {
        id,
        ty: element.into(),
        passing: if is_alias { Passing::Alias { is_const: false } } else { Passing::Value },
    }
}

fn is_known(element: &Element) -> bool {
    !element.any(&|part| matches!(part, Element::Parameter(_)))
}

impl Checker<'_> {
    /// Notes the use of a local in each unnamed function that it lies outside.
    pub(super) fn capture(&mut self, id: DefinitionId, span: Span) {
        let definition = self.names.definition(id);
        if definition.is_local && !self.statics.names.contains_key(&id) {
            let outside = self
                .enclosures
                .iter_mut()
                .filter(|own| definition.name.span.start < own.span.start);
            for enclosure in outside {
                if enclosure.captures.iter().all(|(known, _)| *known != id) {
                    enclosure.captures.push((id, span));
                }
            }
        }
    }

    /// Whether the unnamed function that is being checked has only a copy of this, and cannot change that.
    pub(super) fn is_captured(&self, id: DefinitionId) -> bool {
        self.enclosures
            .last()
            .is_some_and(|own| !own.is_script && own.captures.iter().any(|(known, _)| *known == id))
    }

    /// `expected` may still have a generic function's parameters in it.
    pub(super) fn unnamed_function(
        &mut self,
        source: &Unnamed,
        expected: Option<Element>,
    ) -> Expression {
        let expected = if let Some(Element::Function(function)) = expected {
            Some((*function).clone())
        } else {
            None
        };
        let parameters = self.unnamed_parameters(source, expected.as_ref());
        let result =
            expected.map(|function| function.result).filter(|result| result.iter().all(is_known));
        let (id, captures) = self.enclose(source, &parameters, result, false);
        if parameters.contains(&Element::Invalid) {
            return Expression::invalid(source.span);
        }
        let ty = Element::function(parameters, self.heading(id).result);
        self.routines.closures.push((id, ty));
        Expression::new(ExpressionKind::Function(id, captures), ty.into(), source.span)
    }

    fn unnamed_parameters(
        &mut self,
        source: &Unnamed,
        expected: Option<&FunctionType>,
    ) -> Vec<Element> {
        let count = source.parameters.len();
        if let Some(wanted) =
            expected.map(|function| function.parameters.len()).filter(|wanted| *wanted != count)
        {
            let noun = if wanted == 1 { "parameter" } else { "parameters" };
            self.report.error(Diagnostic::error(
                source.span,
                format!("this function needs {wanted} {noun}, not {count}"),
            ));
            return vec![Element::Invalid; count];
        }
        let parameter = |(position, binder): (usize, &ast::Binder)| {
            let written = binder.ty.as_ref().map(|ty| self.concrete(self.names.types.of(ty)));
            let element = written.or_else(|| Some(expected?.parameters[position]).filter(is_known));
            let name = binder.name.text;
            let error = match element {
                Some(element) if !binder.is_ref => return element,
                Some(_) => Diagnostic::error(
                    binder.name.span,
                    "a function value cannot have a `ref` parameter",
                ),
                None => Diagnostic::error(
                    binder.name.span,
                    format!("the type of `{name}` is not known here"),
                )
                .help(format!("write it before the name, as in `(int {name}) => ...`")),
            };
            self.report.error(error);
            Element::Invalid
        };
        source.parameters.iter().enumerate().map(parameter).collect()
    }

    /// `start { }`
    pub(super) fn start_block(&mut self, source: &Unnamed) -> Expression {
        let span = source.span;
        let (id, arguments) = self.enclose(source, &[], Some(None), true);
        self.start_up.note_lead(self.here.routine, id);
        let call = Call {
            callee: Callee::Function(id),
            name: "start".into(),
            name_span: span,
            arguments,
            span,
        };
        Expression::new(ExpressionKind::Start(Box::new(call)), Type::INT, span)
    }

    /// Checks the body as a routine of its own. Returns that, and the values that it copies.
    fn enclose(
        &mut self,
        source: &Unnamed,
        types: &[Element],
        result: Option<Option<Element>>,
        is_script: bool,
    ) -> (RoutineId, Vec<Expression>) {
        let origin = self.names.unnamed_at(source.span);
        let routine = self.names.routine(origin);
        let symbol = format!("{}::{}", self.heading(self.here.routine).symbol, routine.name.text);
        let id = self.routines.add(Heading {
            origin,
            symbol,
            parameters: Vec::new(),
            captures: 0,
            result: None,
        });
        routine
            .parameters
            .iter()
            .zip(types)
            .for_each(|(id, element)| self.settle_type(*id, (*element).into()));

        let inner = Here { routine: id, result, loops: 0, switches: 0, ..self.here.clone() };
        let outer = std::mem::replace(&mut self.here, inner);
        self.enclosures.push(Enclosure { span: source.span, captures: Vec::new(), is_script });
        let body = self.unnamed_body(source);
        let enclosure = self.enclosures.pop().expect("it has just been pushed");
        let result = std::mem::replace(&mut self.here, outer).result.flatten();

        let (mut parameters, captures) = self.copies(&enclosure, &body);
        parameters.extend(
            routine
                .parameters
                .iter()
                .zip(types)
                .map(|(id, element)| parameter_for(Some(*id), *element)),
        );
        let heading = &mut self.routines.headings[id.index()];
        (heading.parameters, heading.captures, heading.result) =
            (parameters, captures.len(), result);
        self.routines.bodies.push((id, body));
        (id, captures)
    }

    fn unnamed_body(&mut self, source: &Unnamed) -> Body {
        if let [ast::Statement { kind: ast::StatementKind::Return(Some(value)), span, .. }] =
            &source.body[..]
            && source.is_value
            && self.here.result.flatten().is_none()
        {
            let value = match &value.kind {
                ast::ExpressionKind::Call(call) => self.call(call),
                _ => self.expression(value),
            };
            let is_dropped =
                value.ty == Type::Void || self.here.result.is_some() && value.is_call();
            let kind = if is_dropped {
                StatementKind::Evaluate(value)
            } else {
                self.returning(Some(value), *span)
            };
            return vec![Statement { kind, span: *span }];
        }
        let body = self.body(&source.body);
        self.require_return(
            &body,
            "this function",
            Span { start: source.span.end - 1, ..source.span },
        );
        body
    }

    /// The parameters for what an unnamed function copies, and the arguments for them.
    fn copies(&mut self, enclosure: &Enclosure, body: &Body) -> (Vec<Parameter>, Vec<Expression>) {
        let mut copies = Vec::new();
        for &(id, span) in &enclosure.captures {
            let value = self.defined(id, span);
            match value.ty.element() {
                Some(element) => copies.push((
                    Parameter { id: Some(id), ty: element.into(), passing: Passing::Value },
                    value,
                )),
                None => {
                    let name = self.names.definition(id).name.text;
                    let error = Diagnostic::error(
                        span,
                        format!("`{name}` has several dimensions, so it cannot be copied"),
                    );
                    self.report.error(
                        error.help("make it a global, or a list of lists such as `int[][]`"),
                    );
                }
            }
        }
        if uses_this(body) {
            let this = Expression::new(ExpressionKind::This, Type::OBJECT, enclosure.span);
            copies.push((Parameter { id: None, ty: Type::OBJECT, passing: Passing::This }, this));
        }
        copies.into_iter().unzip()
    }

    /// A function's name, with no call.
    pub(super) fn named_function(&mut self, name: Name, expected: Option<Element>) -> Expression {
        let Some(candidates) = self.names.candidates_for(name) else {
            return Expression::invalid(name.span);
        };
        let fitting: Vec<_> =
            candidates.functions.iter().filter_map(|id| self.as_value(*id, expected)).collect();
        let text = name.text;
        let error = match (&fitting[..], expected) {
            ([(function, types, ty)], _) | ([(function, types, ty), ..], Some(Element::Function(_))) => {
                let Some(id) = self.instance(*function, types.clone(), name.span) else {
                    return Expression::invalid(name.span);
                };
                self.index.mention(self.sources(), name, self.routine(id).name);
                if !self.routines.closures.contains(&(id, *ty)) {
                    self.routines.closures.push((id, *ty));
                }
                return Expression::new(ExpressionKind::Function(id, Vec::new()), (*ty).into(), name.span);
            }
            (_, Some(wanted @ Element::Function(_))) => {
                Diagnostic::error(name.span, format!("no function called `{text}` has the type `{wanted}`"))
                    .help("the types have to be just the same, with no `ref`; an unnamed function can call it")
            }
            _ => Diagnostic::error(name.span, format!("`{text}` is a function, and its type is not known here"))
                .help(format!("call it with `{text}(...)`")),
        };
        self.report.error(error);
        Expression::invalid(name.span)
    }

    /// The function with the types that it needs if it is generic, and its own type, if that is as expected.
    fn as_value(
        &self,
        function: RoutineId,
        expected: Option<Element>,
    ) -> Option<(RoutineId, Vec<Element>, Element)> {
        let heading = self.heading(function);
        let is_ref =
            |id: DefinitionId| matches!(self.names.definition(id).meaning, Meaning::Alias(_));
        let plain = heading
            .given()
            .iter()
            .map(|own| own.ty.element().filter(|_| !own.id.is_some_and(is_ref)));
        let pattern = Element::function(plain.collect::<Option<_>>()?, heading.result);
        let mut inference = self.infer(function, &[]);
        let expected = expected.filter(|expected| matches!(expected, Element::Function(_)));
        let known = expected
            .into_iter()
            .flat_map(|expected| pattern.parts().into_iter().zip(expected.parts()));
        known
            .filter(|(_, wanted)| is_known(wanted))
            .for_each(|(own, wanted)| inference.learn(own, wanted));
        let ty = inference.apply(pattern);
        let fits = expected.is_none_or(|expected| {
            let [own, wanted] = [ty, expected].map(Element::parts);
            own.len() == wanted.len()
                && own.iter().zip(&wanted).all(|(own, wanted)| own == wanted || !is_known(wanted))
        });
        Some((function, inference.types().ok().filter(|_| fits)?, ty))
    }

    /// The routine that calls a function value of some type. It takes the value before the arguments.
    pub(super) fn caller_for(&mut self, ty: Element) -> RoutineId {
        let Element::Function(function) = ty else { unreachable!("only a function is called") };
        self.routines.callers.get(&ty).copied().unwrap_or_else(|| {
            let parameters = [ty].into_iter().chain(function.parameters.iter().copied());
            let site = Parameter { id: None, ty: Type::INT, passing: Passing::Site };
            let parameters =
                parameters.map(|element| parameter_for(None, element)).chain([site]).collect();
            let symbol = format!("call<{ty}>");
            let heading = Heading {
                origin: self.names.caller(),
                symbol,
                parameters,
                captures: 0,
                result: function.result,
            };
            let id = self.routines.add(heading);
            self.routines.callers.insert(ty, id);
            id
        })
    }

    /// A call of a value may lead to any function of its type.
    pub(super) fn note_calls_of_values(&mut self) {
        for &(function, ty) in &self.routines.closures {
            if let Some(&caller) = self.routines.callers.get(&ty) {
                self.start_up.note_lead(caller, function);
                self.waiting.note_call(caller, function, self.routine(function).name.span);
            }
        }
    }
}

fn uses_this(body: &Body) -> bool {
    let is_this = |part: &Expression| match &part.kind {
        ExpressionKind::Call(call) | ExpressionKind::Start(call) => {
            matches!(call.callee, Callee::Method(_, Receiver::Active))
        }
        other => matches!(other, ExpressionKind::This),
    };
    let mut is_found = false;
    for statement in body {
        statement.visit(&mut |inner| {
            is_found |= inner.expressions().into_iter().any(|value| value.any(&is_this))
        });
    }
    is_found
}
