//! The functions that are part of the language, most of which work on lists of any type.

use gpl_abi::builtins::Builtin;
use gpl_abi::value::Type;

use super::arrays::Array;
use super::calls::Argument;
use super::expressions::reference_to;
use super::{Lowered, Lowerer};
use crate::check::tree::{self, Call, ExpressionKind};
use crate::ir::{Comparison, Expression, Operation, Place, Statement};
use crate::resolve::Intrinsic;
use crate::resolve::definitions::Growth;
use crate::semantics::operators::compare;

/// A list that is being changed.
struct List {
    array: Array,
    /// A parameter may turn out to be an array of a fixed size.
    is_certain: bool,
    site: Expression,
}

impl Lowerer<'_> {
    /// Returns the result, if there is one.
    pub(super) fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        call: &Call,
        mut given: Vec<Argument>,
    ) -> Option<Expression> {
        let first = given.remove(0);
        let mut rest: Vec<_> = given.into_iter().map(Argument::into_value).collect();
        match (intrinsic, first) {
            (Intrinsic::Length, Argument::Array(array)) => {
                return Some(array.dimensions[0].clone());
            }
            (Intrinsic::Length, Argument::Value(text)) => {
                return Some(Expression::call(Builtin::TextLength, [text.ir]));
            }
            (Intrinsic::IndexOf, Argument::Array(array)) => {
                return Some(self.index_of(&array, rest.remove(0)));
            }
            (_, Argument::Array(array)) => return self.change_list(intrinsic, call, array, rest),
            (Intrinsic::Assert, Argument::Value(condition)) => {
                self.assertion(condition, rest.pop(), call.span)
            }
            (_, Argument::Value(object)) => {
                self.emit(Statement::call(Builtin::Destroy, [reference_to(object.ir).resolved()]))
            }
        }
        None
    }

    fn change_list(
        &mut self,
        intrinsic: Intrinsic,
        call: &Call,
        array: Array,
        mut arguments: Vec<Lowered>,
    ) -> Option<Expression> {
        let (ExpressionKind::Array(id, _), tree::Type::Array(form)) =
            (&call.arguments[0].kind, call.arguments[0].ty)
        else {
            unreachable!("the first argument is the list");
        };
        let site = self.site(call.span, self.names.definition(*id).name.text).into();
        let list = List { array, is_certain: form.growth == Growth::List, site };
        match intrinsic {
            Intrinsic::Push => self.push(&list, arguments.remove(0)),
            Intrinsic::Insert => self.insert(&list, arguments.remove(0), arguments.remove(0)),
            Intrinsic::Remove => self.remove(&list, arguments.remove(0)),
            Intrinsic::Pop => return Some(self.pop(&list)),
            _ => self.emit(Statement::call(Builtin::Clear, [list.table(), list.site])),
        }
        None
    }

    /// Evaluates a new element before the list moves, as it may be one of the list's own.
    fn new_element(&mut self, array: &Array, value: Lowered) -> Expression {
        let value = self.convert(value, array.element.into());
        self.keep(value)
    }

    /// The runtime is called only when the list is full.
    fn push(&mut self, list: &List, value: Lowered) {
        let value = self.new_element(&list.array, value);
        let end = self.keep(list.length());
        let capacity = Expression::new(Type::Int, Operation::Load(Place::Capacity), [list.table()]);
        let is_full = end.clone().compare(Comparison::Equal, capacity);
        let done = self.function().add_label();
        let grow = Statement::call(Builtin::Grow, [list.table(), list.site.clone()]);
        let append = vec![
            Statement::when(
                is_full.clone(),
                [grow, Statement::when(is_full, [Statement::Break(done)])],
            ),
            Statement::store(list.length(), end.clone().plus(1)),
            Statement::store(list.array.at(end), value),
        ];
        self.emit(Statement::Labelled(done, append));
    }

    fn insert(&mut self, list: &List, index: Lowered, value: Lowered) {
        let index = self.keep(index.ir);
        let value = self.new_element(&list.array, value);
        let has_room = self.keep(Expression::call(
            Builtin::Insert,
            [list.table(), index.clone(), list.site.clone()],
        ));
        self.emit(Statement::when(has_room, [Statement::store(list.array.at(index), value)]));
    }

    /// The runtime is called only if there may be something to report.
    fn pop(&mut self, list: &List) -> Expression {
        let last = self.keep(list.length().plus(-1));
        let element = list.array.at(last.clone());
        let value = Expression::local(self.temporary(element.ty), element.ty);
        let zero = Expression::constant(element.ty.zero());
        let mut then = vec![Statement::store(value.clone(), element.clone())];
        match list.is_certain {
            true => then.extend([
                Statement::store(element, zero.clone()),
                Statement::store(list.length(), last.clone()),
            ]),
            false => then.push(list.remove_at(last.clone())),
        }
        let report = Statement::call(
            Builtin::BadPosition,
            [last.clone(), Expression::int(0), list.site.clone()],
        );
        let condition = last.compare(Comparison::GreaterOrEqual, Expression::int(0));
        self.emit(Statement::If {
            condition,
            then,
            otherwise: vec![Statement::store(value.clone(), zero), report],
        });
        value
    }

    /// An int is an index. Anything else is an element, which need not be there.
    fn remove(&mut self, list: &List, which: Lowered) {
        if which.ty == tree::Type::INT {
            return self.emit(list.remove_at(which.ir));
        }
        let index = self.index_of(&list.array, which);
        self.emit(Statement::when(
            index.clone().compare(Comparison::GreaterOrEqual, Expression::int(0)),
            [list.remove_at(index)],
        ));
    }

    fn index_of(&mut self, array: &Array, wanted: Lowered) -> Expression {
        let wanted = self.new_element(array, wanted);
        let index = Expression::local(self.temporary(Type::Int), Type::Int);
        let found = self.function().add_label();
        let element = array.at(index.clone());
        let element = if wanted.ty == Type::Reference { reference_to(element) } else { element };
        let search = Statement::Loop {
            condition: index.clone().compare(Comparison::Less, array.element_count()),
            body: vec![Statement::when(is_same(element, wanted), [Statement::Break(found)])],
            step: vec![Statement::store(index.clone(), index.clone().plus(1))],
        };
        let set = |value| Statement::store(index.clone(), Expression::int(value));
        self.emit(Statement::Labelled(found, vec![set(0), search, set(-1)]));
        index
    }
}

impl List {
    fn table(&self) -> Expression {
        self.array.storage.number()
    }

    fn length(&self) -> Expression {
        Expression::length(self.table())
    }

    fn remove_at(&self, index: Expression) -> Statement {
        Statement::call(Builtin::Remove, [self.table(), index, self.site.clone()])
    }
}

/// All references to objects that are gone are equal, although their bits differ.
fn is_same(element: Expression, wanted: Expression) -> Expression {
    let is_equal = compare(element.clone(), Comparison::Equal, wanted.clone());
    if wanted.ty != Type::Reference {
        return is_equal;
    }
    let is_none =
        |reference: Expression| reference.resolved().compare(Comparison::Equal, Expression::int(0));
    is_equal.combine(Operation::Or, is_none(wanted).combine(Operation::And, is_none(element)))
}
