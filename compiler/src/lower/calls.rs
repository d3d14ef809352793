//! Calls, and the results that come back from them.

use gpl_abi::builtins::{Builtin, Effect};
use gpl_abi::value::Type;

use super::arguments::Argument;
use super::data::{Access, Parts, local_in};
use super::expressions::reference_to;
use super::instances::{Instance, carry};
use super::{Lowered, Lowerer};
use crate::check::tree::{self, Call, Callee, Receiver};
use crate::ir::{Expression, Statement};
use crate::library::Hook;
use crate::resolve::definitions::{RoutineId, RoutineKind};
use crate::resolve::element::Element;
use crate::resolve::methods::SelectorId;
use crate::source::Span;

/// The object that a method is called for.
pub struct Recipient<'a> {
    pub reference: Expression,
    pub span: Span,
    /// What an error calls it.
    pub name: &'a str,
}

/// The type of the IR's own result. Any that is not a single value comes back through globals.
pub fn single_result(result: Option<Element>) -> Option<Type> {
    result.filter(|element| element.is_single()).map(|element| tree::Type::from(element).storage())
}

impl<'a> Lowerer<'a> {
    pub(super) fn call_for_effect(&mut self, call: &Call) {
        for result in self
            .call(call)
            .into_iter()
            .flatten()
            .filter(|result| result.any(&mut Expression::has_own_effect))
        {
            self.emit(Statement::Evaluate(result));
        }
    }

    /// Returns the result, if there is one.
    pub(super) fn call(&mut self, call: &Call) -> Option<Parts> {
        let mut given = self.arguments(call);
        let place = (call.span, call.name.as_str());
        match &call.callee {
            Callee::Builtin(builtin) => {
                self.call_builtin(*builtin, given, call.span).map(|result| vec![result])
            }
            Callee::Intrinsic(intrinsic) => self.intrinsic(*intrinsic, call, given),
            Callee::Function(routine) => {
                match (self.routine(*routine).kind, given.first().cloned()) {
                    (RoutineKind::Caller, Some(Argument::Function(known))) => {
                        self.call_known(known, given.split_off(1), place)
                    }
                    _ => self.invoke(*routine, Vec::new(), given, place),
                }
            }
            Callee::Method(selector, receiver) => {
                self.call_method(*selector, receiver, call, given)
            }
        }
    }

    /// Takes a method's object from the arguments, unless it is `this`. A call through `super` has none.
    pub(super) fn recipient(
        &mut self,
        receiver: &Receiver,
        call: &Call,
        given: &mut Vec<Argument>,
    ) -> Option<Recipient<'a>> {
        match receiver {
            Receiver::Object(object) => {
                let reference = reference_to(given.remove(0).into_value().ir);
                Some(Recipient {
                    reference,
                    span: object.span,
                    name: self.names.written_name(object.span),
                })
            }
            Receiver::Active => {
                Some(Recipient { reference: self.this(), span: call.name_span, name: "this" })
            }
            Receiver::Super(_) => None,
        }
    }

    fn call_method(
        &mut self,
        id: SelectorId,
        receiver: &Receiver,
        call: &Call,
        mut given: Vec<Argument>,
    ) -> Option<Parts> {
        let recipient = self.recipient(receiver, call, &mut given);
        let (instance, own) =
            self.pass(self.names.methods.selector(id).dispatcher, &given, false, call.span);
        let hidden = match recipient {
            Some(Recipient { reference, span, name }) => {
                let object = self.dereference(reference, span, name);
                let site = self.site(call.name_span, &call.name);
                let object = self.keep(object);
                self.dispatch(id, object, site.into())
            }
            None => self.dispatch_upwards(id, call),
        };
        self.finish_call(&instance, [hidden, own].concat(), &given, call.span)
    }

    /// Calls a routine with some `hidden` arguments before those that it declares. `place` is where the call
    /// is, and what an error calls it.
    pub(super) fn invoke(
        &mut self,
        routine: RoutineId,
        hidden: Vec<Expression>,
        given: Vec<Argument>,
        place: (Span, &str),
    ) -> Option<Parts> {
        let (instance, own) = self.pass(routine, &given, false, place.0);
        let site = self.site_for(routine, place);
        self.finish_call(&instance, [hidden, own, site].concat(), &given, place.0)
    }

    /// The last argument of a routine that takes the place of its call.
    pub(super) fn site_for(
        &mut self,
        routine: RoutineId,
        (span, name): (Span, &str),
    ) -> Vec<Expression> {
        let heading = self.heading(routine);
        Vec::from_iter(
            (heading.given().len() < heading.parameters.len())
                .then(|| self.callers_site(span, name)),
        )
    }

    fn finish_call(
        &mut self,
        instance: &Instance,
        arguments: Vec<Expression>,
        given: &[Argument],
        span: Span,
    ) -> Option<Parts> {
        let element = self.heading(instance.routine).result;
        let result = single_result(element).map(|ty| self.temporary(ty));
        self.emit(Statement::Call { function: instance.function, arguments, result, span });
        self.take_back(instance, given);
        if let Some(result) = result {
            return Some(vec![self.function().load(result)]);
        }
        let element = element?;
        let value = self.temporary_holder(element);
        let carriers = self.carriers(instance.function, None, element);
        for ((part, carrier), leaf) in value.iter().zip(carriers).zip(self.leaves(element)) {
            self.emit(carry(part.clone(), carrier, leaf.is_list()));
        }
        Some(value)
    }

    /// Returns from the function that is being lowered.
    pub(super) fn return_parts(&mut self, value: Option<Parts>) {
        let (value, element) = match value.zip(self.heading(self.builder.routine).result) {
            Some((mut value, element)) if element.is_single() => {
                return self.emit(Statement::Return(value.pop()));
            }
            Some(whole) => whole,
            None => return self.emit(Statement::Return(None)),
        };
        // The function's own lists are about to be freed, unless they are to be handed back.
        let function = &self.program.functions[self.builder.function.index()];
        let is_own =
            |local: &_| function.arrays.contains(local) && !function.parameters.contains(local);
        let own: Vec<_> = value.iter().filter_map(local_in).filter(is_own).collect();
        let is_once = |local: &_| own.iter().filter(|other| *other == local).count() == 1;
        let moved: Vec<_> = own
            .iter()
            .copied()
            .filter(|local| is_once(local) && self.builder.movable.insert(*local))
            .collect();
        let carriers = self.carriers(self.builder.function, None, element);
        self.copy_parts(&carriers, value, element);
        moved.iter().for_each(|local| _ = self.builder.movable.remove(local));
        self.emit(Statement::Return(None));
    }

    /// The same, with the default of its result's type.
    pub(super) fn return_default(&mut self) {
        let default =
            self.heading(self.builder.routine).result.map(|element| self.default_parts(element));
        self.return_parts(default);
    }

    pub(super) fn call_hook(&mut self, hook: Hook, arguments: Vec<Expression>, span: Span) {
        self.emit(Statement::Call { function: self.hook(hook), arguments, result: None, span });
    }

    /// The site that a library function was given, or else a new one.
    pub(super) fn callers_site(&mut self, span: Span, name: &str) -> Expression {
        self.builder.given_site.clone().unwrap_or_else(|| self.site(span, name).into())
    }

    fn call_builtin(
        &mut self,
        builtin: Builtin,
        given: Vec<Argument>,
        span: Span,
    ) -> Option<Expression> {
        let signature = builtin.signature();
        let pass = |(argument, ty): (Argument, &Type)| match argument {
            Argument::Array(array) => self.shared_number(&array),
            Argument::Path(path) => self.tables(&path, span, Access::Write).remove(0),
            Argument::Value(Lowered { ir, .. }) if ir.ty == Type::Reference => ir.resolved(),
            other => self.convert(other.into_value(), tree::Type::Scalar(*ty)),
        };
        let call = Expression::call(
            builtin,
            given.into_iter().zip(signature.parameters).map(pass).collect::<Vec<_>>(),
        );
        if signature.result.is_none() {
            self.emit(Statement::Evaluate(call));
            return None;
        }
        Some(if signature.effect == Effect::Memory { self.keep(call) } else { call })
    }
}
