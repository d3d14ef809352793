//! The errors about names that gpl's classic format has its own words for, and those that several files give.

use crate::diagnostics::{Diagnostic, either};
use crate::source::Span;
use crate::syntax::ast::{Call, Header, Kind, Name, Step, Variable};

pub type Outcome<T> = Result<T, Box<Diagnostic>>;

pub fn undeclared(variable: &Variable) -> Diagnostic {
    let name = variable.name.text;
    let brackets = if matches!(variable.steps[..], [Step::Index(..), ..]) { "[]" } else { "" };
    Diagnostic::error(variable.name.span, format!("`{name}` has not been declared"))
        .classic(format!("Variable '{name}{brackets}' was not declared before it was used."))
}

pub fn redeclared(name: Name, earlier: Name) -> Diagnostic {
    // An object is known before a variable that comes ahead of it.
    let [first, second] =
        if name.span.start < earlier.span.start { [name, earlier] } else { [earlier, name] };
    Diagnostic::error(second.span, format!("`{}` is declared twice", second.text))
        .related(first.span, "first declared here")
        .classic(format!("Variable '{}' previously declared.", second.text))
}

pub fn two_spellings(name: Name, one: &str, other: &str) -> Box<Diagnostic> {
    let error =
        Diagnostic::error(name.span, format!("`{}` could be `{one}` or `{other}`", name.text));
    error.help("write it in the letter case of the one that you mean").into()
}

/// `counts` are the numbers of arguments that it could have had. With none, there is no such function at all.
pub fn wrong_count(call: &Call, mut counts: Vec<usize>) -> Option<Diagnostic> {
    counts.sort_unstable();
    counts.dedup();
    let noun = if counts == [1] { "argument" } else { "arguments" };
    let choices = either(&counts.iter().map(usize::to_string).collect::<Vec<_>>());
    let message =
        format!("`{}` takes {choices} {noun}, not {}", call.name.text, call.arguments.len());
    counts.first().map(|_| Diagnostic::error(call.span, message))
}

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
    let Header { name, kind, span, .. } = *header;
    Diagnostic::error(
        span,
        format!("`{}` takes a {kind} here, but a {promised} in its forward", name.text),
    )
    .related(forward.span, "the forward")
    .classic(format!(
        "The animation block's parameter type ({kind}) does not match the parameter type \
         specified in the forward statement ({promised})."
    ))
}
