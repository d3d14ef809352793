//! Function values.
//!
//! The whole program is known, so a value is just the function's number among those that are used as
//! values, and a list of what it has copied. A call switches on that number, as a method's does. Where a
//! function is handed straight to another, not even that is needed: the other is made anew for it.

use gpl_abi::builtins::Builtin;
use gpl_abi::data::{Closure, Field, Schema};
use gpl_abi::value::Type;
use rustc_hash::FxHashMap;

use super::{Parts, local_in};
use crate::check::tree::{self, ExpressionKind, Parameter};
use crate::ir::{Expression, Statement};
use crate::lower::Lowerer;
use crate::lower::arguments::Argument;
use crate::lower::saving::{fingerprint, key};
use crate::resolve::definitions::{RoutineId, RoutineKind};
use crate::resolve::element::Element;
use crate::source::Span;

/// A function value of which it is known which function it is.
#[derive(Clone)]
pub struct Known {
    pub routine: RoutineId,
    pub captures: Vec<Parts>,
}

fn type_of(parameter: &Parameter) -> Element {
    parameter.ty.element().expect("what is copied is a value")
}

impl Lowerer<'_> {
    /// The types of what a function copies.
    pub(in crate::lower) fn captured_types(&self, routine: RoutineId) -> Vec<Element> {
        let heading = self.heading(routine);
        heading.parameters[..heading.captures].iter().map(type_of).collect()
    }

    pub(in crate::lower) fn known_function(&mut self, value: &tree::Expression) -> Option<Known> {
        match &value.kind {
            ExpressionKind::Variable(id) => self.known.get(id).cloned(),
            ExpressionKind::Function(routine, captures) => {
                let typed = captures.iter().zip(self.captured_types(*routine));
                let captures = typed.map(|(value, element)| self.parts(value, element)).collect();
                Some(Known { routine: *routine, captures })
            }
            _ => None,
        }
    }

    /// The parts of a value of the type `element`.
    pub(in crate::lower) fn closure(
        &mut self,
        known: Known,
        element: Element,
        span: Span,
    ) -> Parts {
        let position = self.tree.closures.iter().position(|(routine, _)| *routine == known.routine);
        let number = Expression::int(position.expect("it is used as a value") as i32 + 1);
        if known.captures.is_empty() {
            return vec![number, Expression::int(0)];
        }
        let types = self.captured_types(known.routine);
        let leaves: Vec<_> = types.iter().flat_map(|element| self.leaves(*element)).collect();
        let value = self.temporary_holder(element);
        let copies = value[1].clone();
        self.emit(Statement::store(value[0].clone(), number));
        self.emit(allocate(&copies, leaves.len()));
        for ((index, part), leaf) in
            (0..).map(Expression::int).zip(known.captures.concat()).zip(leaves)
        {
            if leaf.is_list() {
                self.emit(Statement::call(
                    Builtin::PutList,
                    [copies.clone(), index, part, Expression::int(0)],
                ));
                continue;
            }
            let kind = [leaf.ty as i32, 0].map(Expression::int);
            let cell = self
                .keep(Expression::call(Builtin::OwnList, [[copies.clone(), index], kind].concat()));
            self.emit(allocate(&cell, 1));
            self.emit(Statement::store(
                Expression::element(leaf.ty, cell, Expression::int(0)),
                part,
            ));
        }
        if types
            .iter()
            .any(|ty| self.names.types.holds_any(*ty, &|part| matches!(part, Element::Function(_))))
        {
            let site = self.site(span, "");
            let is_too_nested =
                self.keep(Expression::call(Builtin::IsTooNested, [copies, site.into()]));
            self.emit(Statement::when(is_too_nested, [Statement::Abandon]));
        }
        value
    }

    pub(in crate::lower) fn call_known(
        &mut self,
        known: Known,
        given: Vec<Argument>,
        place: (Span, &str),
    ) -> Option<Parts> {
        let arguments = known.captures.into_iter().map(Argument::Parts).chain(given).collect();
        self.invoke(known.routine, Vec::new(), arguments, place)
    }

    /// The body of the routine that calls the function values of one type.
    pub(in crate::lower) fn caller_body(&mut self, mut arguments: Vec<Argument>) {
        let ty = type_of(&self.heading(self.builder.routine).parameters[0]);
        let value = self.parts_of(arguments.remove(0), ty, Span::default());
        let mut cases = Vec::new();
        for (number, &(routine, _)) in
            (1..).zip(&self.tree.closures).filter(|(_, (_, own))| *own == ty)
        {
            let call = |lowerer: &mut Self| {
                let known = Known { routine, captures: lowerer.unpack(routine, &value[1]) };
                let result = lowerer.call_known(
                    known,
                    arguments.clone(),
                    (lowerer.routine(routine).name.span, ""),
                );
                lowerer.return_parts(result);
            };
            cases.push((vec![number], self.collect(call).0));
        }
        let site = self.builder.given_site.clone().expect("it takes the place of the call");
        let otherwise = vec![Statement::call(Builtin::NoFunction, [site])];
        self.emit(Statement::Switch { value: value[0].clone(), cases, otherwise });
        self.return_default();
    }

    fn unpack(&mut self, routine: RoutineId, copies: &Expression) -> Vec<Parts> {
        let mut indexes = (0..).map(Expression::int);
        let mut captures = Vec::new();
        for element in self.captured_types(routine) {
            let leaves = self.leaves(element).into_iter().zip(&mut indexes);
            let fetch = |(leaf, index): (gpl_abi::data::Leaf, _)| {
                let table = self.keep(Expression::element(Type::Int, copies.clone(), index));
                self.builder.private.extend(local_in(&table));
                if leaf.is_list() {
                    table
                } else {
                    Expression::element(leaf.ty, table, Expression::int(0))
                }
            };
            captures.push(leaves.map(fetch).collect());
        }
        captures
    }

    /// Tells the runtime how to save and to print each function value.
    pub(in crate::lower) fn describe_closures(&mut self) {
        let name_of = |(routine, _): &(RoutineId, _)| {
            key(self.names, self.routine(*routine).home, &self.heading(*routine).symbol).name
        };
        let names: Vec<_> = self.tree.closures.iter().map(name_of).collect();
        let mut namesakes = FxHashMap::<_, Vec<_>>::default();
        for (name, (routine, ty)) in names.iter().zip(&self.tree.closures) {
            namesakes.entry((name, ty)).or_default().push(*routine);
        }
        for (name, (id, ty)) in names.iter().zip(&self.tree.closures) {
            let routine = self.routine(*id);
            let all = &namesakes[&(name, ty)];
            let is_unnamed = matches!(routine.kind, RoutineKind::Unnamed);
            // Only while none has been added or removed does its position say which one it is.
            let position = format!(
                "#{} of {}",
                all.iter().take_while(|other| *other != id).count() + 1,
                all.len()
            );
            let closure = Closure {
                name: format!("{name}{}", if is_unnamed || all.len() > 1 { &position } else { "" })
                    .into(),
                fingerprint: if is_unnamed || all.len() > 1 { self.words_of(*id) } else { 0 },
                signature: ty.to_string().into(),
                captures: self.captures_schema(*id),
            };
            self.program.manifest.closures.push(closure);
        }
    }

    fn words_of(&self, routine: RoutineId) -> u32 {
        fingerprint(
            self.sources(),
            "",
            self.routine(routine).body.unwrap_or_default().iter().map(|statement| statement.span),
        )
    }

    fn captures_schema(&mut self, routine: RoutineId) -> Schema {
        let heading = self.heading(routine);
        let field = |parameter: &Parameter| {
            let schema = self.schema(type_of(parameter));
            let name = parameter.id.map_or("this", |id| self.names.definition(id).name.text);
            Field { name: name.into(), default: schema.default_value(), schema }
        };
        Schema::Struct(
            "".into(),
            heading.parameters[..heading.captures].iter().map(field).collect(),
        )
    }
}

fn allocate(table: &Expression, length: usize) -> Statement {
    Statement::call(
        Builtin::Allocate,
        [table.clone(), Expression::int(length as i32), Expression::int(0)],
    )
}
