//! Checks the arguments of a call against the parameters of the routine that it runs.

use super::Checker;
use super::assignments::Access;
use super::tree::{Expression, ExpressionKind, Parameter, Passing};
use super::types::{Type, array_in_words};
use crate::diagnostics::Diagnostic;
use crate::library::index;
use crate::resolve::definitions::{ArrayForm, Meaning, RoutineId};
use crate::resolve::element::Element;
use crate::semantics::operators::comparison;
use crate::syntax::ast::{self, Name};

/// The arguments of a call. Each whose type is still [`Type::Pending`] has its source beside it.
pub struct Arguments<'s> {
    pub values: Vec<Expression>,
    pub sources: Vec<Option<&'s ast::Expression<'s>>>,
}

impl From<Vec<Expression>> for Arguments<'_> {
    fn from(values: Vec<Expression>) -> Self {
        Arguments { sources: vec![None; values.len()], values }
    }
}

impl Checker<'_> {
    /// Checks those that can help to choose a function. The others wait until it has been chosen.
    pub(super) fn arguments<'s>(&mut self, sources: &'s [ast::Expression<'s>]) -> Arguments<'s> {
        let check = |source: &'s ast::Expression<'s>| match self.needs_context(source) {
            true => {
                (Expression { ty: Type::Pending, ..Expression::invalid(source.span) }, Some(source))
            }
            false => (self.argument(source), None),
        };
        let (values, sources) = sources.iter().map(check).unzip();
        Arguments { values, sources }
    }

    pub(super) fn settle_argument(
        &mut self,
        arguments: &mut Arguments,
        position: usize,
        expected: Option<Element>,
    ) {
        if let Some(source) = arguments.sources[position].take() {
            arguments.values[position] = self.value_for(source, expected);
        }
    }

    pub(super) fn takes(&self, routine: RoutineId, arguments: &Arguments) -> bool {
        let inference = self.infer(routine, &arguments.values);
        let parameters =
            self.heading(routine).given().iter().map(|parameter| inference.parameter(*parameter));
        parameters.zip(&arguments.values).zip(&arguments.sources).all(
            |((parameter, value), source)| match source {
                Some(source) => could_be(&source.kind, parameter.ty),
                None => accepts(parameter, value.ty),
            },
        )
    }

    /// Checks the arguments that were waiting, and returns the routine for their types.
    pub(super) fn settle_arguments(
        &mut self,
        routine: RoutineId,
        name: Name,
        arguments: &mut Arguments,
    ) -> Option<RoutineId> {
        let mut inference = self.infer(routine, &arguments.values);
        for position in 0..arguments.values.len() {
            let pattern = self.heading(routine).parameters[position].ty;
            self.settle_argument(
                arguments,
                position,
                pattern.element().map(|pattern| inference.apply(pattern)),
            );
            inference.learn_from(pattern, arguments.values[position].ty);
        }
        match inference.types() {
            Ok(types) => self.instance(routine, types, name.span),
            Err(unknown) => {
                let parameters = self
                    .heading(routine)
                    .given()
                    .iter()
                    .map(|parameter| inference.parameter(*parameter));
                let misfit = parameters
                    .zip(&arguments.values)
                    .find(|(parameter, value)| !accepts(*parameter, value.ty));
                let error = misfit
                    .map(|(parameter, value)| self.wrong_argument(name, parameter, value))
                    .unwrap_or_else(|| {
                        let source = self
                            .routine(routine)
                            .signature()
                            .expect("only a function is generic")
                            .source;
                        let message = format!(
                            "the arguments do not say what `{}` is",
                            source.type_parameters[unknown].text
                        );
                        Diagnostic::error(name.span, message)
                    });
                self.report.error(error);
                None
            }
        }
    }

    pub(super) fn pass(&mut self, routine: RoutineId, name: Name, arguments: &mut [Expression]) {
        self.index.mention(self.sources(), name, self.routine(routine).name);
        for (position, argument) in arguments.iter_mut().enumerate() {
            let parameter = self.heading(routine).parameters[position];
            let is_held = parameter.id.is_none() && parameter.ty.holds(argument.ty);
            if !is_held && !accepts(parameter, argument.ty) {
                self.report.error(self.wrong_argument(name, parameter, argument));
            } else if parameter.passing == (Passing::Alias { is_const: false }) {
                self.lend(name, parameter, argument);
            }
            let declared = parameter.id.map(|id| self.names.definition(id).name);
            self.require_class(declared, argument);
            if declared.is_some_and(|name| {
                name.text == "order" && self.names.project.is_from_library(name.span)
            }) {
                self.refuse_comparison_as_order(argument);
            }
        }
    }

    /// Other languages sort by a function that says true or false. Here that would silently sort nothing.
    fn refuse_comparison_as_order(&mut self, order: &Expression) {
        if let ExpressionKind::Function(routine, _) = order.kind
            && let Some([only]) = self.routine(routine).body
            && let ast::StatementKind::Return(Some(value)) = &only.kind
            && let ast::ExpressionKind::Binary(operator, _) = value.kind
            && comparison(operator).is_some()
        {
            let error = Diagnostic::error(
                order.span,
                "an order gives a number below 0 for \"before\", and a comparison never does",
            );
            self.report.error(error.help("subtract, as in `(a, b) => a.size - b.size`, or write `sort_by(list, (a) => a.name)`"));
        }
    }

    /// For an argument that the function may change.
    fn lend(&mut self, function: Name, parameter: Parameter, argument: &mut Expression) {
        let is_ref = parameter
            .id
            .is_some_and(|id| matches!(self.names.definition(id).meaning, Meaning::Alias(_)));
        let access = self.note_change(argument);
        let error = match access {
            Access::Writable if is_ref => return self.usage.lent.extend(argument.root_variable()),
            _ if is_ref => self.refusal_to_change(argument, access).unwrap_or_else(|| {
                Diagnostic::error(
                    argument.span,
                    format!(
                        "`{}` changes this argument, so it has to be a variable",
                        function.text
                    ),
                )
            }),
            Access::Writable | Access::Itself => return,
            Access::Constant if parameter.id.is_some() => {
                let error = Diagnostic::error(
                    argument.span,
                    format!("this is a constant, but `{}` could change it", function.text),
                );
                error.help(CONST_HELP)
            }
            Access::Constant | Access::Item | Access::Captured => {
                let original = std::mem::replace(argument, Expression::invalid(argument.span));
                let ty = original.ty;
                return *argument =
                    Expression::new(ExpressionKind::Copy(Box::new(original)), ty, argument.span);
            }
        };
        self.report.error(error);
    }

    fn wrong_argument(
        &self,
        function: Name,
        parameter: Parameter,
        argument: &Expression,
    ) -> Diagnostic {
        let wanted = match parameter.ty {
            Type::Array(form) => array_in_words(form.element, form.dimensions),
            other => other.in_words(),
        };
        let as_const = Parameter { passing: Passing::Alias { is_const: true }, ..parameter };
        let help = match (argument.ty, parameter.ty) {
            (Type::Array(_), _) if accepts(as_const, argument.ty) => Some(CONST_HELP),
            (
                Type::Array(ArrayForm { element: Element::List(_), .. }),
                Type::Array(ArrayForm { dimensions: 2, .. }),
            ) => Some(
                "a list of lists is another type than an array with two dimensions; it is written as `int[][] rows`",
            ),
            (Type::DOUBLE, Type::INT) => Some("`floor(...)` turns a double into an int"),
            _ => None,
        };
        let role = parameter
            .id
            .map_or("here".into(), |id| format!("as `{}`", self.names.definition(id).name.text));
        Diagnostic::error(argument.span, format!("`{}` takes {wanted} {role}", function.text))
            .label(format!("this is {}", argument.ty.in_words()))
            .maybe_help(help.map(String::from).or_else(|| self.other_forms(function, parameter)))
            .follow_on_if(argument.ty == Type::Invalid)
    }

    /// A forgotten argument can make a call look like a wrong use of a shorter form, so all are listed.
    fn other_forms(&self, function: Name, parameter: Parameter) -> Option<String> {
        let declared = self.names.definition(parameter.id?).name.span;
        if !self.names.project.is_from_library(declared) {
            return None;
        }
        let module = index::modules().find(|module| {
            self.names.project.library(module.name)
                == Some(self.sources().file_index(declared.start))
        })?;
        let forms = module.entries.iter().filter(|entry| entry.name == function.text);
        let forms: Vec<_> = forms.map(|entry| format!("`{}`", entry.signature)).collect();
        (forms.len() > 1).then(|| format!("its forms are {}", forms.join(", ")))
    }
}

const CONST_HELP: &str =
    "declare the parameter `const`, to promise that the function does not change the array";

fn accepts(parameter: Parameter, argument: Type) -> bool {
    let Passing::Alias { is_const } = parameter.passing else {
        return parameter.ty.holds(argument);
    };
    let (Type::Array(wanted), Type::Array(array)) = (parameter.ty, argument) else {
        return parameter.ty == argument;
    };
    // A function could put any shape into an array that it takes as one of shapes.
    let is_untouched = is_const || array.holds_objects;
    let is_wider = is_untouched
        && matches!(wanted.element, Element::Object(_))
        && Type::from(wanted.element).holds(array.element.into());
    array.dimensions == wanted.dimensions
        && (array.element == wanted.element || is_wider)
        && (is_const || !array.is_const)
}

/// Whether an argument that has not been checked yet might be of a type.
fn could_be(source: &ast::ExpressionKind, ty: Type) -> bool {
    match (source, ty) {
        (_, Type::Data(Element::Parameter(_))) => true,
        (ast::ExpressionKind::List(_), _) => {
            matches!(ty, Type::Array(_) | Type::Data(Element::Dictionary(_)))
        }
        (ast::ExpressionKind::Dictionary(_), _) => matches!(ty, Type::Data(Element::Dictionary(_))),
        (ast::ExpressionKind::Function(_), _) => matches!(ty, Type::Data(Element::Function(_))),
        _ => matches!(ty, Type::Array(_) | Type::Data(_)),
    }
}
