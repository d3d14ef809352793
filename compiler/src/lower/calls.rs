//! Calls, and how their arguments are passed.

use gpl_abi::builtins::{Builtin, Effect};
use gpl_abi::manifest::FunctionId;
use gpl_abi::value::Type;

use super::arrays::{Array, Storage};
use super::expressions::reference_to;
use super::routines::result_of;
use super::saving::extents;
use super::{Lowered, Lowerer, function_of};
use crate::check::tree::{self, Call, Callee, ExpressionKind, Receiver};
use crate::ir::{Expression, Statement};
use crate::library::Hook;
use crate::resolve::definitions::{Meaning, RoutineId, Signature};
use crate::resolve::methods::SelectorId;
use crate::source::Span;

/// What a call can be given. An array is not a value anywhere else.
pub enum Argument {
    Value(Lowered),
    Array(Array),
}

impl Argument {
    pub fn into_value(self) -> Lowered {
        let Argument::Value(value) = self else { unreachable!("the checker allows no array here") };
        value
    }
}

/// The object that a method is called for.
pub struct Recipient<'a> {
    pub reference: Expression,
    pub span: Span,
    /// What an error calls it.
    pub name: &'a str,
}

impl<'a> Lowerer<'a> {
    pub(super) fn call_for_effect(&mut self, call: &Call) {
        if let Some(result) =
            self.call(call).filter(|result| result.any(&mut Expression::has_own_effect))
        {
            self.emit(Statement::Evaluate(result));
        }
    }

    /// Returns the result, if there is one.
    pub(super) fn call(&mut self, call: &Call) -> Option<Expression> {
        let given = self.arguments(call);
        match &call.callee {
            Callee::Builtin(builtin) => self.call_builtin(*builtin, given),
            Callee::Intrinsic(intrinsic) => self.intrinsic(*intrinsic, call, given),
            Callee::Function(routine) => {
                let signature = self.signature(*routine);
                let arguments = self.pass(signature, call, given);
                self.finish_call(function_of(*routine), signature, arguments, call.span)
            }
            Callee::Method(selector, receiver) => {
                self.call_method(*selector, receiver, call, given)
            }
        }
    }

    pub(super) fn signature(&self, function: RoutineId) -> Signature<'a> {
        self.names.routine(function).signature().expect("only a function is called directly")
    }

    /// The object before the dot comes first, if there is one.
    pub(super) fn arguments(&mut self, call: &Call) -> Vec<Argument> {
        self.in_order(call.operands(), Self::argument, |argument| match argument {
            Argument::Value(value) => Some(value),
            Argument::Array(_) => None,
        })
    }

    /// A row comes as an array with fewer dimensions, which is good only for its length.
    pub(super) fn argument(&mut self, argument: &tree::Expression) -> Argument {
        let (ExpressionKind::Array(id, indexes), tree::Type::Array(_) | tree::Type::Row(_)) =
            (&argument.kind, argument.ty)
        else {
            return Argument::Value(self.expression(argument));
        };
        self.values(indexes);
        let mut array = self.arrays[id].clone();
        array.dimensions.drain(..indexes.len());
        Argument::Array(array)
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
    ) -> Option<Expression> {
        let selector = self.names.methods.selector(id);
        let recipient = self.recipient(receiver, call, &mut given);
        let own = self.pass(selector.signature, call, given);
        let hidden = match recipient {
            Some(Recipient { reference, span, name }) => {
                let object = self.dereference(reference, span, name);
                let site = self.site(call.name_span, &call.name);
                let object = self.keep(object);
                self.dispatch(id, object, site.into())
            }
            None => self.dispatch_upwards(id, call),
        };
        self.finish_call(
            function_of(selector.dispatcher),
            selector.signature,
            [hidden, own].concat(),
            call.span,
        )
    }

    fn finish_call(
        &mut self,
        function: FunctionId,
        signature: Signature,
        arguments: Vec<Expression>,
        span: Span,
    ) -> Option<Expression> {
        let result = result_of(signature).map(|ty| self.temporary(ty));
        self.emit(Statement::Call { function, arguments, result, span });
        result.map(|result| self.function().load(result))
    }

    pub(super) fn call_hook(&mut self, hook: Hook, arguments: Vec<Expression>, span: Span) {
        self.emit(Statement::Call { function: self.hook(hook), arguments, result: None, span });
    }

    /// The IR's arguments for those that a call gives.
    pub(super) fn pass(
        &mut self,
        signature: Signature,
        call: &Call,
        given: Vec<Argument>,
    ) -> Vec<Expression> {
        let mut arguments = Vec::new();
        for (parameter, argument) in signature.parameters().iter().zip(given) {
            match (argument, signature.meaning_of(parameter)) {
                (Argument::Value(object), Meaning::Subject(_)) => {
                    arguments.push(self.object_itself(object))
                }
                (Argument::Value(value), _) => {
                    arguments.push(self.convert(value, parameter.element.into()))
                }
                (Argument::Array(array), _) => {
                    arguments.push(self.shared_number(&array));
                    arguments
                        .extend(array.dimensions.into_iter().filter(|_| parameter.dimensions > 1));
                }
            }
        }
        // A method gets the site from its dispatcher.
        if signature.takes_site() && !signature.is_method {
            arguments.push(self.callers_site(call.span, &call.name));
        }
        arguments
    }

    /// The site that a library function was given, or else a new one.
    pub(super) fn callers_site(&mut self, span: Span, name: &str) -> Expression {
        self.builder.given_site.clone().unwrap_or_else(|| self.site(span, name).into())
    }

    /// The number by which other code reaches an array. Declared objects are listed in a table first.
    fn shared_number(&mut self, array: &Array) -> Expression {
        match &array.storage {
            Storage::Table(table) => _ = self.program.shared_tables.insert(*table),
            Storage::Numbered(_) => {}
            Storage::Objects(first) => {
                let first_object = extents(std::slice::from_ref(first)).pop();
                let table =
                    self.local_table(Type::Reference, extents(&array.dimensions), first_object);
                self.emit(Statement::call(
                    Builtin::ListObjects,
                    [table.clone(), first.clone(), array.element_count()],
                ));
                return table;
            }
        }
        array.storage.number()
    }

    fn call_builtin(&mut self, builtin: Builtin, given: Vec<Argument>) -> Option<Expression> {
        let signature = builtin.signature();
        let pass = |(argument, ty): (Argument, &Type)| match argument {
            Argument::Array(array) => self.shared_number(&array),
            Argument::Value(Lowered { ir, .. }) if ir.ty == Type::Reference => ir.resolved(),
            Argument::Value(value) => self.convert(value, tree::Type::Scalar(*ty)),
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
