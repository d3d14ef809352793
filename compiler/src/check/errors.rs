//! The semantic errors of gpl itself, worded for people and in the classic format's exact words.

use gpl_abi::fault::Fault;
use gpl_abi::value::Type;

use super::expressions::Operands;
use super::scope::{Binding, Meaning};
use super::types::{Ty, Typed, array_in_words};
use crate::diagnostics::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{
    AssignOperator, Assignment, BinaryOperator, Header, Kind, Name, Variable,
};

// References

pub fn undeclared(variable: &Variable) -> Diagnostic {
    let (name, brackets) =
        (variable.name.text, if variable.indexes.is_empty() { "" } else { "[]" });
    Diagnostic::error(variable.name.span, format!("`{name}` has not been declared"))
        .classic(format!("Variable '{name}{brackets}' was not declared before it was used."))
}

pub fn not_an_array(variable: &Variable, binding: &Binding) -> Diagnostic {
    let name = variable.name.text;
    let fault = if binding.meaning.is_array() {
        "has too many indexes"
    } else {
        "is not an array, so it takes no index"
    };
    Diagnostic::error(variable.span, format!("`{name}` {fault}"))
        .related(binding.name.span, declared_as(binding))
        .follow_on_if(binding.meaning.ty() == Ty::Invalid)
        .classic(format!("Variable '{name}' is not an array."))
}

pub fn whole_array(variable: &Variable, binding: &Binding) -> Diagnostic {
    let name = variable.name.text;
    let Meaning::Array(array) = &binding.meaning else { unreachable!("only an array is whole") };
    Diagnostic::error(variable.name.span, format!("`{name}` is an array, so it needs an index"))
        .related(binding.name.span, declared_as(binding))
        .help(format!(
            "choose one element, such as `{name}{}`",
            "[0]".repeat(array.dimensions.len())
        ))
        .classic(format!("Variable '{name}' is an array."))
}

pub fn index_type(variable: &Variable, index: &Typed) -> Diagnostic {
    let (name, ty) = (variable.name.text, index.ty);
    wrong_type(format!("an index into `{name}` must be an int"), Ty::INT, index)
        .classic(format!("A {ty} expression is not a legal array index. The array is '{name}'."))
}

pub fn not_an_object(variable: &Variable, binding: &Binding, ty: Ty, member: Name) -> Diagnostic {
    let name = variable.name.text;
    Diagnostic::error(member.span, format!("{} has no attributes", ty.in_words()))
        .related(binding.name.span, declared_as(binding))
        .follow_on_if(ty == Ty::Invalid)
        .classic(format!(
            "Variable '{name}' is not an object.  Only objects may be on the left of a period."
        ))
}

pub fn unknown_member(variable: &Variable, kind: Kind, member: Name) -> Diagnostic {
    let (name, member_name) = (variable.name.text, member.text);
    unknown_attribute(kind, member)
        .classic(format!("Object '{name}' does not contain the member variable '{member_name}'."))
}

pub fn function_or_method(name: Name, function: Name) -> Diagnostic {
    Diagnostic::error(
        name.span,
        format!("`{}` here could be a function or a method of `this`", name.text),
    )
    .related(function.span, "the function")
    .help(format!(
        "write `this.{}(...)` for the method, or give the function another name",
        name.text
    ))
}

// Operators

pub fn operand(side: &str, operator: &str, allowed: Operands, found: &Typed) -> Diagnostic {
    let (takes, wanted) = match allowed {
        Operands::UpTo(Type::Int) => ("ints", Ty::INT),
        Operands::UpTo(Type::Double) => ("numbers", Ty::Scalar(Type::Double)),
        Operands::UpTo(_) => ("numbers and strings", Ty::Scalar(Type::String)),
        Operands::Objects => ("objects", Ty::Invalid),
    };
    wrong_type(format!("`{operator}` works only on {takes}"), wanted, found)
        .classic(format!("Invalid {side} operand for operator '{operator}'."))
}

// Declarations

pub fn at_build_time(fault: &Fault, array: &str, span: Span) -> Diagnostic {
    let ending = match fault {
        Fault::DivisionByZero | Fault::RemainderByZero => {
            " at parse time. Using zero as the result so parse can continue."
        }
        _ => "",
    };
    Diagnostic::error(span, fault.cause(array)).classic(fault.classic_cause(array) + ending)
}

pub fn initial_type(variable: Name, ty: Ty, value: &Typed) -> Diagnostic {
    let (name, found) = (variable.text, value.ty);
    cannot_hold(name, ty, value).classic(format!(
        "Incorrect type ({found}) for initial value of variable '{name}' of type ({ty})."
    ))
}

pub fn size_type(array: Name, size: &Typed) -> Diagnostic {
    let (name, ty) = (array.text, size.ty);
    wrong_type(format!("the size of `{name}` must be an int"), Ty::INT, size).classic(format!(
        "The given expression is not a legal type for the size of array <{name}>.  \
         The size must be an integer.  Given expression is of type {ty}."
    ))
}

pub fn redeclared(name: Name, earlier: Name) -> Diagnostic {
    // An object is known before a variable that comes ahead of it.
    let (name, earlier) =
        if name.span.start < earlier.span.start { (earlier, name) } else { (name, earlier) };
    Diagnostic::error(name.span, format!("`{}` is declared twice", name.text))
        .related(earlier.span, "first declared here")
        .classic(format!("Variable '{}' previously declared.", name.text))
}

pub fn unknown_parameter(object: &str, shape: Kind, attribute: Name) -> Diagnostic {
    unknown_attribute(shape, attribute).classic(format!(
        "Game object '{}' does not have a parameter called '{}'.",
        object, attribute.text
    ))
}

pub fn parameter_type(object: &str, attribute: Name, wanted: Ty, value: &Typed) -> Diagnostic {
    cannot_hold(attribute.text, wanted, value)
        .classic(format!("Incorrect type for parameter '{}' of object {}.", attribute.text, object))
}

pub fn initial_block_shape(target: Kind, block: Kind, value: &Typed) -> Diagnostic {
    wrong_block_shape(target, value).classic(format!(
        "Cannot initialize the animation_block attribute of a '{target}' \
         with an animation block designed for a '{block}'."
    ))
}

// Assignments

pub fn assigned_to_code(assignment: &Assignment) -> Diagnostic {
    let name = assignment.target.name.text;
    Diagnostic::error(assignment.target.span, format!("`{name}` is an animation block, and cannot be assigned"))
        .help(format!("to run it for an object, write `OBJECT.animation_block = {name};`"))
        .classic(format!(
            "Cannot assign to code block '{name}'. Can only assign to a game_object's animation_block attribute."
        ))
}

pub fn target_type(assignment: &Assignment, ty: Ty) -> Diagnostic {
    let operator = spelling(assignment.operator);
    let (takes, rule) = match assignment.operator {
        AssignOperator::Set => (
            "a variable or an attribute",
            "assignment must be (INT || DOUBLE || STRING || ANIMATION_BLOCK)",
        ),
        AssignOperator::Update(BinaryOperator::Add) => {
            ("a number or a string", "plus-assignment must be (INT || DOUBLE || STRING)")
        }
        AssignOperator::Update(BinaryOperator::Subtract) => {
            ("a number", "minus-assignment must be (INT || DOUBLE)")
        }
        AssignOperator::Update(BinaryOperator::Multiply | BinaryOperator::Divide) => {
            ("a number", &*format!("{operator} must be (INT || DOUBLE)"))
        }
        _ => ("an int", &*format!("{operator} must be INT")),
    };
    let name = target_name(assignment);
    Diagnostic::error(assignment.target.span, format!("`{operator}` can only change {takes}"))
        .label(format!("this is {}", ty.in_words()))
        .maybe_help(matches!(ty, Ty::Object(_)).then(attribute_help))
        .classic(format!("LHS of {rule}.  Variable '{name}' is of type '{ty}'."))
}

pub fn assigned_type(assignment: &Assignment, target: Ty, value: &Typed) -> Diagnostic {
    let (verb, preposition) = match spelling(assignment.operator) {
        verb if verb == "=" => ("assign".into(), "to"),
        verb if verb == "-=" => (verb, "from"),
        verb => (verb, "to"),
    };
    let found = value.ty;
    cannot_hold(&target_name(assignment), target, value)
        .follow_on_if(target == Ty::Invalid || found == Ty::Invalid)
        .classic(format!("Cannot {verb} an expression of type '{found}' {preposition} a variable of type '{target}'."))
}

pub fn assigned_block_shape(target: Kind, block: Kind, value: &Typed) -> Diagnostic {
    wrong_block_shape(target, value).classic(format!(
        "Cannot assign an animation block with parameter of type '{block}' \
         to an animation block with parameter of type '{target}'."
    ))
}

// Other statements

pub fn if_condition(condition: &Typed) -> Diagnostic {
    wrong_condition("if", condition)
        .classic("Incorrect type for expression in an if statement.  Expressions in if statements must be of type INT.")
}

pub fn loop_condition(word: &str, condition: &Typed) -> Diagnostic {
    wrong_condition(word, condition).classic(format!(
        "Incorrect type for expression in {word} statement.  Expressions in {word} statements must be of type INT."
    ))
}

pub fn unprintable(value: &Typed) -> Diagnostic {
    wrong_type("`print` takes a number or a string".into(), Ty::Scalar(Type::String), value)
        .classic(
            "Incorrect type for expression in a print statement.  \
         Expressions in print statements must be of type INT, DOUBLE, or STRING.",
        )
}

pub fn exit_status(status: &Typed) -> Diagnostic {
    wrong_type("`exit` takes an int".into(), Ty::INT, status).classic(format!(
        "Value passed to exit() must be an integer. Value passed was of type '{}'.",
        status.ty
    ))
}

// Animation headers

pub fn not_an_animation(name: Name, earlier: Name) -> Diagnostic {
    redeclared(name, earlier)
        .classic(format!("Redeclaration of symbol {} as animation_block.", name.text))
}

pub fn second_body(name: Name, first_body: Span) -> Diagnostic {
    Diagnostic::error(name.span, format!("the animation block `{}` has two bodies", name.text))
        .related(first_body, "the first is here")
        .classic(format!(
            "A statement block for the animation block '{}' has already been defined.",
            name.text
        ))
}

pub fn header_differs(header: &Header, promised: Kind, forward: Name) -> Diagnostic {
    let (name, shape) = (header.name.text, header.kind);
    Diagnostic::error(
        header.span,
        format!("`{name}` takes a {shape} here, but a {promised} in its forward"),
    )
    .related(forward.span, "the forward")
    .classic(format!(
        "The animation block's parameter type ({shape}) does not match \
             the parameter type specified in the forward statement ({promised})."
    ))
}

// The end of the file

pub fn no_body(forward: Name, shape: Kind, first_use: Span) -> Diagnostic {
    let name = forward.text;
    Diagnostic::error(forward.span, format!("the animation block `{name}` has no body"))
        .related(first_use, "it is used here")
        .help(format!("add `animation {name}({shape} self) {{ }}` after the declarations"))
        .classic(format!(
            "No body was provided for animation block '{name}' which was declared in a forward statement."
        ))
}

pub fn reserved_type(binding: &Binding, wanted: Type) -> Diagnostic {
    let (name, ty) = (binding.name.text, binding.meaning.ty());
    let array = if binding.meaning.is_array() { " array" } else { "" };
    let message =
        format!("`{name}` configures the window, so it must be {}", Ty::Scalar(wanted).in_words());
    Diagnostic::error(binding.name.span, message).label(declared_as(binding)).classic(format!(
        "Runtime error: Incorrect type for reserved variable '{name}'. \
         It was declared with type '{ty}{array}'. It must be of type '{wanted}'."
    ))
}

// Shared wording

/// `a -> b -> c`, with the middle of a long one left out.
pub fn chain(names: &[String]) -> String {
    const END: usize = 5;
    match names.len().checked_sub(2 * END) {
        Some(left_out @ 2..) => {
            [&names[..END], &["...".into()], &names[END + left_out..]].concat().join(" -> ")
        }
        _ => names.join(" -> "),
    }
}

pub fn wrong_type(message: String, wanted: Ty, found: &Typed) -> Diagnostic {
    let help = match (wanted, found.ty) {
        (Ty::INT, Ty::Scalar(Type::Double)) => {
            Some("`floor(...)` turns a double into an int".into())
        }
        (Ty::Scalar(_), Ty::Object(_)) => Some(attribute_help()),
        _ => None,
    };
    Diagnostic::error(found.span, message)
        .label(format!("this is {}", found.ty.in_words()))
        .maybe_help(help)
        .follow_on_if(found.ty == Ty::Invalid)
}

pub fn cannot_hold(name: &str, ty: Ty, value: &Typed) -> Diagnostic {
    wrong_type(format!("`{name}` holds {}, not {}", ty.in_words(), value.ty.in_words()), ty, value)
}

fn wrong_block_shape(target: Kind, value: &Typed) -> Diagnostic {
    wrong_type(
        format!(
            "{} cannot run an animation block for another shape",
            Ty::Object(target).in_words()
        ),
        Ty::Slot(target),
        value,
    )
}

pub fn wrong_condition(word: &str, condition: &Typed) -> Diagnostic {
    let zero = match condition.ty {
        Ty::Scalar(Type::Double) => Some("0"),
        Ty::Scalar(Type::String) => Some("\"\""),
        Ty::Object(_) => Some("none"),
        _ => None,
    };
    wrong_type(format!("the condition of `{word}` must be an int"), Ty::INT, condition)
        .maybe_help(zero.map(|zero| format!("compare it, as in `... != {zero}`")))
}

fn unknown_attribute(kind: Kind, name: Name) -> Diagnostic {
    Diagnostic::error(
        name.span,
        format!("{} has no attribute called `{}`", Ty::Object(kind).in_words(), name.text),
    )
}

fn attribute_help() -> String {
    "name one of the object's attributes, such as `.x`".into()
}

fn declared_as(binding: &Binding) -> String {
    match &binding.meaning {
        Meaning::Array(array) => {
            format!("declared as {}", array_in_words(array.element, array.dimensions.len()))
        }
        other => format!("declared as {}", other.ty().in_words()),
    }
}

fn target_name(assignment: &Assignment) -> String {
    let Variable { name, members, .. } = &assignment.target;
    std::iter::once(name).chain(members).map(|name| name.text).collect::<Vec<_>>().join(".")
}

fn spelling(operator: AssignOperator) -> String {
    match operator {
        AssignOperator::Set => "=".into(),
        AssignOperator::Update(operator) => format!("{}=", operator.spelling()),
        AssignOperator::Step(operator) => operator.spelling().repeat(2),
    }
}
