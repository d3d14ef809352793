//! The functions that are built into the language, because they work on lists of any type.

use gpl_abi::builtins::Builtin;
use gpl_abi::value::Type;

use super::Checker;
use super::expressions::compare;
use super::scope::{Array, Growth};
use super::types::{Argument, Ty, Typed};
use crate::diagnostics::Diagnostic;
use crate::ir::{Comparison, Expression, Operation, Place, Statement};
use crate::syntax::ast::{Call, ExpressionKind};

/// Each with its number of arguments.
pub const INTRINSICS: [(&str, usize); 10] = [
    ("length", 1),
    ("index_of", 2),
    ("push", 2),
    ("insert", 3),
    ("pop", 1),
    ("remove", 2),
    ("clear", 1),
    ("destroy", 1),
    ("assert", 1),
    ("assert", 2),
];

/// A list that is being changed.
struct List<'a> {
    array: Array,
    name: &'a str,
    site: Expression,
}

impl<'a> Checker<'a> {
    /// `None` if it gives no value.
    pub(super) fn intrinsic(
        &mut self,
        call: &'a Call<'a>,
        arguments: Vec<Argument>,
    ) -> Option<Typed> {
        self.lower_intrinsic(call, arguments).unwrap_or_else(|error| {
            self.complain(*error);
            Some(Typed::invalid(call.span))
        })
    }

    fn lower_intrinsic(
        &mut self,
        call: &'a Call<'a>,
        mut arguments: Vec<Argument>,
    ) -> Result<Option<Typed>, Box<Diagnostic>> {
        let first = arguments.remove(0);
        let value = |argument| match argument {
            Argument::Value(value) => Ok(value),
            array => Err(misuse(call, "a value", &array)),
        };
        let mut rest = arguments.into_iter().map(value).collect::<Result<Vec<_>, _>>()?;
        let result = match (call.name.text, first) {
            ("length", Argument::Array(array, _)) => array.dimensions[0].clone(),
            ("length", Argument::Value(text)) if text.ty == Ty::Scalar(Type::String) => {
                Expression::call(Builtin::TextLength, [text.ir])
            }
            ("length", other) => return Err(misuse(call, "an array, a list or a string", &other)),
            ("index_of", Argument::Array(array, _)) if !array.is_row => {
                self.index_of(&array, name_of_list(call), rest.remove(0))
            }
            ("destroy", Argument::Value(object @ Typed { ty: Ty::Object(_), .. })) => {
                self.lifetimes.note_destroyed(object.ty);
                let reference = self.reference_to(object);
                self.emit(Statement::call(Builtin::Destroy, [reference.resolved()]));
                return Ok(None);
            }
            ("assert", Argument::Value(condition)) => {
                self.assertion(condition, rest.pop(), call.span);
                return Ok(None);
            }
            ("assert", other) => return Err(misuse(call, "a condition", &other)),
            ("destroy", other) => return Err(misuse(call, "an object", &other)),
            (_, Argument::Array(array, _)) if array.growth != Growth::Fixed && !array.is_const => {
                return Ok(self.change_list(call, array, rest));
            }
            (_, other) => {
                return Err(misuse(call, "a list", &other)
                    .help("a list is declared with empty brackets, as in `int scores[];`")
                    .into());
            }
        };
        Ok(Some(Typed::scalar(result, call.span)))
    }

    fn change_list(
        &mut self,
        call: &'a Call<'a>,
        array: Array,
        mut arguments: Vec<Typed>,
    ) -> Option<Typed> {
        let name = name_of_list(call);
        let list = List { array, name, site: self.site(call.span, name).into() };
        match call.name.text {
            "push" => self.push(&list, arguments.remove(0)),
            "insert" => self.insert(&list, arguments.remove(0), arguments.remove(0)),
            "remove" => self.remove(&list, arguments.remove(0)),
            "pop" => {
                return Some(Typed {
                    ty: list.array.element.into(),
                    ir: self.pop(&list),
                    span: call.span,
                });
            }
            _ => self.emit(Statement::call(Builtin::Clear, [list.table(), list.site])),
        }
        None
    }

    /// Evaluates a new element before the list moves, as it may be one of the list's own.
    fn new_element(&mut self, array: &Array, name: &str, value: Typed) -> Expression {
        let ty = Ty::from(array.element);
        let value =
            self.require(name, ty, value).unwrap_or(Expression::constant(ty.storage().zero()));
        self.keep(value)
    }

    /// The runtime is called only when the list is full.
    fn push(&mut self, list: &List, value: Typed) {
        let value = self.new_element(&list.array, list.name, value);
        let (end, capacity) = (
            self.keep(list.length()),
            Expression::new(Type::Int, Operation::Load(Place::Capacity), [list.table()]),
        );
        let (is_full, done) =
            (end.clone().compare(Comparison::Equal, capacity), self.block().add_label());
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

    fn insert(&mut self, list: &List, index: Typed, value: Typed) {
        let index = self.require("index", Ty::INT, index).unwrap_or(Expression::int(0));
        let (index, value) = (self.keep(index), self.new_element(&list.array, list.name, value));
        let has_room = self.keep(Expression::call(
            Builtin::Insert,
            [list.table(), index.clone(), list.site.clone()],
        ));
        self.emit(Statement::when(has_room, [Statement::store(list.array.at(index), value)]));
    }

    /// The runtime is called only if there may be something to report.
    fn pop(&mut self, list: &List) -> Expression {
        let (ty, last) =
            (Ty::from(list.array.element).storage(), self.keep(list.length().plus(-1)));
        let (value, element, zero) = (
            Expression::local(self.temporary(ty), ty),
            list.array.at(last.clone()),
            Expression::constant(ty.zero()),
        );
        let remove =
            Statement::call(Builtin::Remove, [list.table(), last.clone(), list.site.clone()]);
        let report = Statement::call(
            Builtin::BadPosition,
            [last.clone(), Expression::int(0), list.site.clone()],
        );
        let mut then = vec![Statement::store(value.clone(), element.clone())];
        match list.array.growth {
            Growth::List => then.extend([
                Statement::store(element, zero.clone()),
                Statement::store(list.length(), last.clone()),
            ]),
            _ => then.push(remove),
        }
        let condition = last.compare(Comparison::GreaterOrEqual, Expression::int(0));
        self.emit(Statement::If {
            condition,
            then,
            otherwise: vec![Statement::store(value.clone(), zero), report],
        });
        value
    }

    /// An int is an index. Anything else is an element, which need not be there.
    fn remove(&mut self, list: &List, which: Typed) {
        let remove_at =
            |index| Statement::call(Builtin::Remove, [list.table(), index, list.site.clone()]);
        if which.ty.fits(Type::Int) {
            return self.emit(remove_at(which.ir));
        }
        let index = self.index_of(&list.array, list.name, which);
        self.emit(Statement::when(
            index.clone().compare(Comparison::GreaterOrEqual, Expression::int(0)),
            [remove_at(index)],
        ));
    }

    fn index_of(&mut self, array: &Array, name: &str, wanted: Typed) -> Expression {
        let (wanted, span) = (self.new_element(array, name, wanted.clone()), wanted.span);
        let (index, found) =
            (Expression::local(self.temporary(Type::Int), Type::Int), self.block().add_label());
        let element = self.coerce(
            Typed { ty: array.element.into(), ir: array.at(index.clone()), span },
            array.element.into(),
        );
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

impl List<'_> {
    fn table(&self) -> Expression {
        self.array.storage.number()
    }

    fn length(&self) -> Expression {
        Expression::length(self.table())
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

fn name_of_list<'a>(call: &Call<'a>) -> &'a str {
    match &call.arguments[0].kind {
        ExpressionKind::Variable(variable) => {
            variable.members.last().unwrap_or(&variable.name).text
        }
        _ => unreachable!("only a variable can be an array"),
    }
}

fn misuse(call: &Call, wanted: &str, found: &Argument) -> Box<Diagnostic> {
    let fixed = match found {
        Argument::Array(array, _) if array.is_const => ", which is constant",
        Argument::Array(array, _) if array.growth == Growth::Fixed => ", whose size is fixed",
        _ => "",
    };
    let error =
        Diagnostic::error(found.span(), format!("`{}` takes {wanted} here", call.name.text));
    error
        .label(format!("this is {}{fixed}", found.in_words()))
        .follow_on_if(found.is_invalid())
        .into()
}
