//! Functions: their signatures, their bodies and `return`.

use gpl_abi::frame_plan::Standing;
use gpl_abi::manifest::FunctionId;
use gpl_abi::value::Type;

use super::Checker;
use super::index::Role;
use super::scope::{Access, Array, Growth, Meaning, Storage};
use super::types::Ty;
use crate::diagnostics::Diagnostic;
use crate::ir::operators;
use crate::ir::{Expression, Function as Block, Place, Purpose, Statement};
use crate::source::Span;
use crate::syntax::ast::{self, Element, Kind, Name, Parameter};

/// A last parameter of this name, in the library, is not written in calls. It gets the caller's site,
/// so that an error is reported at the line of the program and not at one of the library's.
pub const SITE_PARAMETER: &str = "_site";

#[derive(Clone)]
pub struct Function<'a> {
    pub source: &'a ast::Function<'a>,
    pub block: FunctionId,
    /// The library's functions may differ by type alone.
    pub is_library: bool,
    pub is_method: bool,
}

impl<'a> Function<'a> {
    /// Whether it takes the object itself, which its caller has checked, and not a reference. That
    /// puts an error at the program's line. But an `object` may well be `none`.
    pub fn takes_checked(&self, parameter: Element) -> bool {
        self.is_library
            && !self.is_method
            && matches!(parameter, Element::Object(kind) if kind != Kind::OBJECT)
    }

    /// Those that a call gives.
    pub fn parameters(&self) -> &'a [Parameter<'a>] {
        match &self.source.parameters[..] {
            [given @ .., last] if self.is_library && last.name.text == SITE_PARAMETER => given,
            all => all,
        }
    }

    pub fn takes_site(&self) -> bool {
        self.parameters().len() < self.source.parameters.len()
    }
}

impl<'a> Checker<'a> {
    /// A block that is called or started. `origin` is what an error at run time blames.
    pub(super) fn add_function(
        &mut self,
        name: String,
        purpose: Purpose,
        origin: Name,
    ) -> FunctionId {
        let site = Some(self.site(origin.span, origin.text));
        self.program.add_block(Block { site, ..Block::new(name, purpose) })
    }

    pub(super) fn add_user_function(
        &mut self,
        name: String,
        source: &'a ast::Function<'a>,
        is_method: bool,
    ) -> FunctionId {
        let result = source.result.map(|result| Ty::from(result).storage());
        let block = self.add_function(name.clone(), Purpose::Function { result }, source.name);
        self.name_definition(block, &name, source.name.span.to(source.closing_brace), &source.body);
        self.functions
            .insert(block, Function { source, block, is_library: self.is_in_library(), is_method });
        block
    }

    pub(super) fn register_function(&mut self, source: &'a ast::Function<'a>) {
        let (name, block) =
            (source.name, self.add_user_function(source.name.text.into(), source, false));
        self.bodies[self.item] = block;
        self.note_definition(name, Role::Function, source.result.map(Ty::from));
        let overloads = self.scope.own().functions.entry(name.text).or_default();
        let is_rival = |other: &&Function| {
            !other.is_library && other.parameters().len() == source.parameters.len()
        };
        match overloads.iter().map(|other| &self.functions[other]).find(is_rival) {
            None => overloads.push(block),
            Some(earlier) => {
                let error =
                    Diagnostic::error(name.span, format!("`{}` is declared twice", name.text))
                        .related(earlier.source.name.span, "first declared here")
                        .help("functions of one name must differ in their number of parameters");
                self.complain(error);
            }
        }
    }

    pub(super) fn function_body(&mut self, function: &'a ast::Function<'a>) {
        for parameter in &function.parameters {
            let is_checked = self.functions[&self.frame.block].takes_checked(parameter.element);
            let meaning = self.parameter(parameter, is_checked);
            if self.is_new(parameter.name, parameter.name.span) {
                self.bind(parameter.name, meaning, None);
                self.note_definition(
                    parameter.name,
                    Role::Parameter,
                    Some(parameter.element.into()),
                );
            }
        }
        self.statements(&function.body);
        if let Some(result) = function.result.filter(|_| reaches_its_end(&self.frame.code)) {
            let message = format!(
                "`{}` can end without returning {}",
                function.name.text,
                Ty::from(result).in_words()
            );
            self.complain(
                Diagnostic::error(function.closing_brace, message)
                    .help("add a `return` before this brace"),
            );
        }
    }

    /// An array comes as the number of its table, and then its dimensions if it has several.
    pub(super) fn parameter(
        &mut self,
        &Parameter { is_const, element, dimensions, name, .. }: &Parameter,
        is_checked: bool,
    ) -> Meaning {
        match (element, dimensions) {
            (Element::Object(kind), 0) if is_checked => {
                Meaning::object(kind, self.int_parameter(Standing::Object))
            }
            _ if name.text == SITE_PARAMETER && self.is_in_library() => Meaning::Value {
                ty: Ty::INT,
                ir: self.int_parameter(Standing::Site),
                access: Access::Constant,
            },
            (_, 0) => {
                let place = Place::Local(self.block().add_parameter(Ty::from(element).storage()));
                Meaning::variable(
                    element.into(),
                    place,
                    if is_const { Access::Constant } else { Access::Writable },
                )
            }
            (_, count) => {
                let table = Expression::local(self.block().add_parameter(Type::Int), Type::Int);
                let dimensions = if count == 1 {
                    vec![Expression::length(table.clone())]
                } else {
                    (0..count).map(|_| self.int_parameter(Standing::Dimension)).collect()
                };
                let ty = Ty::from(element).storage();
                self.mark(
                    &table,
                    Standing::GivenArray { ty, dimensions: super::keys::extents(&dimensions) },
                );
                let storage = Storage::Numbered(table);
                Meaning::Array(Array {
                    storage,
                    element,
                    dimensions,
                    growth: if count > 1 { Growth::Fixed } else { Growth::Unknown },
                    is_const,
                    is_row: false,
                })
            }
        }
    }

    pub(super) fn int_parameter(&mut self, standing: Standing) -> Expression {
        let parameter = Expression::local(self.block().add_parameter(Type::Int), Type::Int);
        self.mark(&parameter, standing);
        parameter
    }

    pub(super) fn return_statement(&mut self, value: Option<&'a ast::Expression<'a>>, span: Span) {
        let wanted = self
            .functions
            .get(&self.frame.block)
            .and_then(|function| function.source.result)
            .map(Ty::from);
        let name = self.block().name.replace("::", ".");
        let value = match (value.map(|value| self.expression(value)), wanted) {
            (None, None) => None,
            (Some(value), Some(wanted)) if wanted.holds(value.ty) => {
                Some(self.coerce(value, wanted))
            }
            (found, _) => {
                let in_words = |ty: Option<Ty>| ty.map_or("nothing".into(), Ty::in_words);
                let (place, found) =
                    (found.as_ref().map_or(span, |found| found.span), found.map(|found| found.ty));
                let message =
                    format!("`{name}` returns {}, not {}", in_words(wanted), in_words(found));
                self.complain(
                    Diagnostic::error(place, message).follow_on_if(found == Some(Ty::Invalid)),
                );
                None
            }
        };
        self.emit(Statement::Return(value));
    }
}

fn reaches_its_end(body: &[Statement]) -> bool {
    body.iter().all(|statement| match statement {
        Statement::Return(_) | Statement::Abandon | Statement::Break(_) => false,
        Statement::If { .. } | Statement::Switch { .. } => {
            statement.bodies().any(|body| reaches_its_end(body))
        }
        Statement::Loop { condition, .. } => {
            operators::constant_value(condition).is_none_or(|value| value.int() == 0)
        }
        _ => true,
    })
}
