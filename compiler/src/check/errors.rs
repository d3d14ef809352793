//! The errors about types, worded for people and in the classic format's exact words.

use gpl_abi::fault::Fault;

use super::tree::{Expression, ExpressionKind};
use super::types::{Operands, Scalar, Type};
use crate::diagnostics::Diagnostic;
use crate::resolve::element::Element;
use crate::source::Span;
use crate::syntax::ast::{AssignOperator, Assignment, BinaryOperator, Kind, Name, Step, Variable};

pub type Outcome<T> = Result<T, Box<Diagnostic>>;

/// What a variable starts with: where that is declared, and as what.
#[derive(Clone, Copy)]
pub struct Root {
    pub declared: Span,
    pub ty: Type,
}

// Variables

/// `whole` is what has been given the index.
pub fn not_an_array(variable: &Variable, root: Root, whole: &Expression) -> Diagnostic {
    let name = variable.name.text;
    if matches!(
        whole.kind,
        ExpressionKind::Field(..) | ExpressionKind::Part(..) | ExpressionKind::Index(_)
    ) {
        let help = (whole.ty == Type::STRING)
            .then(|| "`char_at`, from `import text;`, gives one character".into());
        let error = Diagnostic::error(
            whole.span,
            format!("this is {}, so it takes no index", whole.ty.in_words()),
        );
        return error.maybe_help(help).follow_on_if(whole.ty == Type::Invalid);
    }
    let fault = if let Type::Array(_) = root.ty {
        "has too many indexes"
    } else {
        "is not an array, so it takes no index"
    };
    Diagnostic::error(variable.span, format!("`{name}` {fault}"))
        .related(root.declared, declared_as(root.ty))
        .follow_on_if(root.ty == Type::Invalid)
        .classic(format!("Variable '{name}' is not an array."))
}

pub fn whole_array(variable: &Variable, root: Root, dimensions: usize) -> Diagnostic {
    let name = variable.name.text;
    Diagnostic::error(variable.name.span, format!("`{name}` is an array, so it needs an index"))
        .related(root.declared, declared_as(root.ty))
        .help(format!("choose one element, such as `{name}{}`", "[0]".repeat(dimensions)))
        .classic(format!("Variable '{name}' is an array."))
}

pub fn index_type(variable: &Variable, index: &Expression) -> Diagnostic {
    let name = variable.name.text;
    let ty = index.ty;
    wrong_type(format!("an index into `{name}` must be an int"), Type::INT, index)
        .classic(format!("A {ty} expression is not a legal array index. The array is '{name}'."))
}

pub fn not_an_object(variable: &Variable, root: Root, ty: Type, member: Name) -> Diagnostic {
    let name = variable.name.text;
    Diagnostic::error(member.span, format!("{} has no attributes", ty.in_words()))
        .related(root.declared, declared_as(root.ty))
        .follow_on_if(ty == Type::Invalid)
        .classic(format!(
            "Variable '{name}' is not an object.  Only objects may be on the left of a period."
        ))
}

pub fn unknown_member(variable: &Variable, kind: Kind, member: Name) -> Diagnostic {
    let name = variable.name.text;
    let member_name = member.text;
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

pub fn operand(side: &str, operator: &str, allowed: Operands, found: &Expression) -> Diagnostic {
    let (takes, wanted) = match allowed {
        Operands::UpTo(Scalar::Int) => ("ints", Type::INT),
        Operands::UpTo(Scalar::Double) => ("numbers", Type::Scalar(Scalar::Double)),
        Operands::UpTo(_) => ("numbers and strings", Type::Scalar(Scalar::String)),
        Operands::Objects => ("objects", Type::Invalid),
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

pub fn initial_type(variable: Name, ty: Type, value: &Expression) -> Diagnostic {
    let name = variable.text;
    let found = value.ty;
    cannot_hold(name, ty, value).classic(format!(
        "Incorrect type ({found}) for initial value of variable '{name}' of type ({ty})."
    ))
}

pub fn size_type(array: Name, size: &Expression) -> Diagnostic {
    let name = array.text;
    let ty = size.ty;
    wrong_type(format!("the size of `{name}` must be an int"), Type::INT, size).classic(format!(
        "The given expression is not a legal type for the size of array <{name}>.  The size must \
         be an integer.  Given expression is of type {ty}."
    ))
}

pub fn unknown_parameter(object: &str, shape: Kind, attribute: Name) -> Diagnostic {
    unknown_attribute(shape, attribute).classic(format!(
        "Game object '{}' does not have a parameter called '{}'.",
        object, attribute.text
    ))
}

pub fn parameter_type(
    object: &str,
    attribute: Name,
    wanted: Type,
    value: &Expression,
) -> Diagnostic {
    cannot_hold(attribute.text, wanted, value)
        .classic(format!("Incorrect type for parameter '{}' of object {}.", attribute.text, object))
}

pub fn initial_block_shape(target: Kind, block: Kind, value: &Expression) -> Diagnostic {
    wrong_block_shape(target, value).classic(format!(
        "Cannot initialize the animation_block attribute of a '{target}' with an animation block \
         designed for a '{block}'."
    ))
}

// Assignments

pub fn assigned_to_code(assignment: &Assignment) -> Diagnostic {
    let name = assignment.target.name.text;
    Diagnostic::error(
        assignment.target.span,
        format!("`{name}` is an animation block, and cannot be assigned"),
    )
    .help(format!("to run it for an object, write `OBJECT.animation_block = {name};`"))
    .classic(format!(
        "Cannot assign to code block '{name}'. Can only assign to a game_object's animation_block \
         attribute."
    ))
}

pub fn target_type(assignment: &Assignment, ty: Type) -> Diagnostic {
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
        .maybe_help(matches!(ty, Type::Object(_)).then(attribute_help))
        .classic(format!("LHS of {rule}.  Variable '{name}' is of type '{ty}'."))
}

pub fn assigned_type(assignment: &Assignment, target: Type, value: &Expression) -> Diagnostic {
    let (verb, preposition) = match spelling(assignment.operator) {
        verb if verb == "=" => ("assign".into(), "to"),
        verb if verb == "-=" => (verb, "from"),
        verb => (verb, "to"),
    };
    let found = value.ty;
    cannot_hold(&target_name(assignment), target, value)
        .follow_on_if(target == Type::Invalid || found == Type::Invalid)
        .classic(format!(
            "Cannot {verb} an expression of type '{found}' {preposition} a variable of type \
             '{target}'."
        ))
}

pub fn assigned_block_shape(target: Kind, block: Kind, value: &Expression) -> Diagnostic {
    wrong_block_shape(target, value).classic(format!(
        "Cannot assign an animation block with parameter of type '{block}' to an animation block \
         with parameter of type '{target}'."
    ))
}

// Other statements

pub fn if_condition(condition: &Expression) -> Diagnostic {
    wrong_condition("if", condition).classic(
        "Incorrect type for expression in an if statement.  Expressions in if statements must be \
         of type INT.",
    )
}

pub fn loop_condition(word: &str, condition: &Expression) -> Diagnostic {
    wrong_condition(word, condition).classic(format!(
        "Incorrect type for expression in {word} statement.  Expressions in {word} statements \
         must be of type INT."
    ))
}

pub fn unprintable(value: &Expression) -> Diagnostic {
    wrong_type("`print` cannot show this".into(), Type::Scalar(Scalar::String), value).classic(
        "Incorrect type for expression in a print statement.  Expressions in print statements \
             must be of type INT, DOUBLE, or STRING.",
    )
}

pub fn exit_status(status: &Expression) -> Diagnostic {
    wrong_type("`exit` takes an int".into(), Type::INT, status).classic(format!(
        "Value passed to exit() must be an integer. Value passed was of type '{}'.",
        status.ty
    ))
}

// The end of the file

pub fn no_body(forward: Name, shape: Kind, first_use: Span) -> Diagnostic {
    let name = forward.text;
    Diagnostic::error(forward.span, format!("the animation block `{name}` has no body"))
        .related(first_use, "it is used here")
        .help(format!("add `animation {name}({shape} self) {{ }}` after the declarations"))
        .classic(format!(
            "No body was provided for animation block '{name}' which was declared in a forward \
             statement."
        ))
}

pub fn reserved_type(name: Name, ty: Type, wanted: Scalar) -> Diagnostic {
    let Name { text, span } = name;
    let message = format!(
        "`{text}` configures the window, so it must be {}",
        Type::Scalar(wanted).in_words()
    );
    Diagnostic::error(span, message).label(declared_as(ty)).classic(format!(
        "Runtime error: Incorrect type for reserved variable '{text}'. It was declared with type \
         '{ty}'. It must be of type '{wanted}'."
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

pub fn wrong_type(message: String, wanted: Type, found: &Expression) -> Diagnostic {
    let help = match (wanted, found.ty) {
        (Type::INT, Type::Scalar(Scalar::Double)) => {
            Some("`floor(...)` turns a double into an int".into())
        }
        (Type::Scalar(_), Type::Object(_)) => Some(attribute_help()),
        (Type::Scalar(_), Type::Data(Element::Function(_))) => {
            Some("to call it, put parentheses after it".into())
        }
        (Type::Data(element @ Element::Enum(_)), Type::INT) => {
            Some(format!("`{element}[number]` gives the value at a position"))
        }
        _ => None,
    };
    Diagnostic::error(found.span, message)
        .label(format!("this is {}", found.ty.in_words()))
        .maybe_help(help)
        .follow_on_if(found.ty == Type::Invalid)
}

pub fn wrong_element(element: Element, value: &Expression) -> Diagnostic {
    wrong_type(format!("each of these has to be {}", element.in_words()), element.into(), value)
}

pub fn cannot_hold(name: &str, ty: Type, value: &Expression) -> Diagnostic {
    wrong_type(format!("`{name}` holds {}, not {}", ty.in_words(), value.ty.in_words()), ty, value)
}

fn wrong_block_shape(target: Kind, value: &Expression) -> Diagnostic {
    wrong_type(
        format!(
            "{} cannot run an animation block for another shape",
            Type::Object(target).in_words()
        ),
        Type::Slot(target),
        value,
    )
}

pub fn wrong_condition(word: &str, condition: &Expression) -> Diagnostic {
    let zero = match condition.ty {
        Type::Scalar(Scalar::Double) => Some("0"),
        Type::Scalar(Scalar::String) => Some("\"\""),
        Type::Object(_) => Some("none"),
        _ => None,
    };
    wrong_type(format!("the condition of `{word}` must be an int"), Type::INT, condition)
        .maybe_help(zero.map(|zero| format!("compare it, as in `... != {zero}`")))
}

fn unknown_attribute(kind: Kind, name: Name) -> Diagnostic {
    Diagnostic::error(
        name.span,
        format!("{} has no attribute called `{}`", Type::Object(kind).in_words(), name.text),
    )
}

fn attribute_help() -> String {
    "name one of the object's attributes, such as `.x`".into()
}

fn target_name(assignment: &Assignment) -> String {
    let Variable { name, steps, .. } = &assignment.target;
    let members = steps
        .iter()
        .filter_map(|step| if let Step::Member(name) = step { Some(name) } else { None });
    std::iter::once(name).chain(members).map(|name| name.text).collect::<Vec<_>>().join(".")
}

fn spelling(operator: AssignOperator) -> String {
    match operator {
        AssignOperator::Set => "=".into(),
        AssignOperator::Update(operator) => format!("{}=", operator.spelling()),
        AssignOperator::Step(operator) => operator.spelling().repeat(2),
    }
}

fn declared_as(ty: Type) -> String {
    format!("declared as {}", ty.in_words())
}
