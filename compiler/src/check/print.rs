//! Writes a typed tree as text, for `--emit tree`. Each node has a line, with its parts indented below it.

use super::tree::{
    Callee, Declaration, DeclarationKind, Expression, ExpressionKind, Program, Receiver, Size,
    Statement, StatementKind, Type,
};
use crate::resolve::Names;
use crate::resolve::definitions::{DefinitionId, RoutineId};
use crate::resolve::fields::Field;
use crate::source::Span;

/// The standard library is left out.
pub fn print(program: &Program, names: &Names) -> String {
    let mut printer = Printer { program, names, text: String::new(), depth: 0 };
    let own = program
        .declarations
        .iter()
        .filter(|declaration| !names.project.is_from_library(declaration.span));
    own.for_each(|declaration| printer.declaration(declaration));
    for (id, body) in &program.bodies {
        let routine = names.routine(program.headings[id.index()].origin);
        if names.is_in_library(routine.home) {
            continue;
        }
        let heading = format!(
            "routine {}{}",
            printer.symbol(*id),
            if program.waits[id.index()] { ", which waits" } else { "" }
        );
        printer.body(&heading, routine.name.span, body);
    }
    printer.text
}

struct Printer<'a> {
    program: &'a Program,
    names: &'a Names<'a>,
    text: String,
    depth: usize,
}

impl<'a> Printer<'a> {
    fn node(&mut self, words: &str, span: Span, parts: impl FnOnce(&mut Self)) {
        let sources = &self.names.project.sources;
        let indented = "  ".repeat(self.depth) + words;
        self.text += &format!(
            "{indented:<48} {}:{}\n",
            sources.line(span.start),
            sources.column(span.start)
        );
        self.depth += 1;
        parts(self);
        self.depth -= 1;
    }

    fn values<'e>(
        &mut self,
        words: &str,
        span: Span,
        values: impl IntoIterator<Item = &'e Expression>,
    ) {
        self.node(words, span, |printer| {
            values.into_iter().for_each(|value| printer.expression(value))
        });
    }

    fn body(&mut self, words: &str, span: Span, body: &[Statement]) {
        self.node(words, span, |printer| {
            body.iter().for_each(|statement| printer.statement(statement))
        });
    }

    /// One of the bodies of a statement, unless it is empty.
    fn part(&mut self, words: &str, body: &[Statement]) {
        body.first().into_iter().for_each(|first| self.body(words, first.span, body));
    }

    fn fields(&mut self, fields: &[(Field, Expression)]) {
        for (field, value) in fields {
            self.values(&format!("set .{}", self.names.name_of(*field)), value.span, [value]);
        }
    }

    fn declaration(&mut self, Declaration { id, ty, kind, span, .. }: &Declaration) {
        let element = if let Type::Array(form) = ty { form.element.into() } else { *ty };
        self.node(&format!("declare {element} {}", self.name(*id)), *span, |printer| match kind {
            DeclarationKind::Variable { value, .. } => {
                value.iter().for_each(|value| printer.expression(value))
            }
            DeclarationKind::Array { sizes, rows, value } => {
                sizes.iter().for_each(|size| match size {
                    Size::Known(size) => printer.values(&format!("size {size}"), *span, []),
                    Size::Computed(size) => printer.values("size", size.span, [size]),
                });
                rows.iter().flatten().chain(value).for_each(|value| printer.expression(value));
            }
            DeclarationKind::Object(fields) => {
                printer.fields(fields.as_deref().unwrap_or_default())
            }
            DeclarationKind::Placeholder => {}
        });
    }

    fn statement(&mut self, &Statement { ref kind, span }: &Statement) {
        match kind {
            StatementKind::Declaration(declaration) => self.declaration(declaration),
            StatementKind::Assign(assignment) => {
                let operator = assignment.operator.map_or("", |operator| operator.spelling());
                self.values(
                    &format!("assign {operator}="),
                    span,
                    [&assignment.target, &assignment.value],
                )
            }
            StatementKind::Evaluate(value) => self.expression(value),
            StatementKind::Initialise(field, _, value) => {
                self.values(&format!("set .{}", self.names.name_of(*field)), span, [value])
            }
            StatementKind::Activate(object) => self.values("activate", span, [object]),
            StatementKind::Delay(ticks) => self.values("delay", span, [ticks]),
            StatementKind::Await { condition, wanted } => {
                self.values(if *wanted { "delay until" } else { "delay while" }, span, [condition])
            }
            StatementKind::Print(value) => self.values("print", span, [value]),
            StatementKind::Exit(status) => self.values("exit", span, [status]),
            StatementKind::Block(body) => self.body("block", span, body),
            StatementKind::If { condition, then, otherwise } => self.node("if", span, |printer| {
                printer.expression(condition);
                printer.part("then", then);
                printer.part("else", otherwise);
            }),
            StatementKind::Loop(repeat) => self.node("loop", span, |printer| {
                printer.part("start", &repeat.start);
                printer.expression(&repeat.condition);
                printer.part("body", &repeat.body);
                printer.part("step", &repeat.step);
            }),
            StatementKind::Each(each) => self.node(
                &format!("for {}: {}", self.name(each.item), each.item_type),
                span,
                |printer| {
                    printer.expression(&each.collection);
                    printer.part("body", &each.body);
                },
            ),
            StatementKind::Switch { value, cases } => self.node("switch", span, |printer| {
                printer.expression(value);
                for case in cases {
                    let labels: Vec<_> =
                        case.labels.iter().map(|(value, _)| value.to_string()).collect();
                    printer.part(
                        &if labels.is_empty() {
                            "default".into()
                        } else {
                            format!("case {}", labels.join(", "))
                        },
                        &case.body,
                    );
                }
            }),
            StatementKind::Break => self.values("break", span, []),
            StatementKind::Continue => self.values("continue", span, []),
            StatementKind::Return(value) => self.values("return", span, value),
        }
    }

    fn expression(&mut self, expression: &Expression) {
        let words = format!("{}: {}", self.describe(&expression.kind), expression.ty);
        match &expression.kind {
            ExpressionKind::Spawn(_, fields) => {
                self.node(&words, expression.span, |printer| printer.fields(fields))
            }
            _ => self.values(&words, expression.span, expression.operands()),
        }
    }

    fn describe(&self, kind: &ExpressionKind) -> String {
        match kind {
            ExpressionKind::Literal(gpl_abi::value::Value::String(text))
            | ExpressionKind::Constant(gpl_abi::value::Value::String(text)) => {
                format!("{:?}", text.to_string())
            }
            ExpressionKind::Literal(value) | ExpressionKind::Constant(value) => value.to_string(),
            ExpressionKind::None => "none".into(),
            ExpressionKind::This => "this".into(),
            ExpressionKind::Variable(id) => self.name(*id).into(),
            ExpressionKind::Array(id, indexes) => {
                format!("{}{}", self.name(*id), "[]".repeat(indexes.len()))
            }
            ExpressionKind::Animation(id) => self.symbol(*id).into(),
            ExpressionKind::Field(_, field) => format!(".{}", self.names.name_of(*field)),
            ExpressionKind::Template(_) => "template".into(),
            ExpressionKind::Unary(operator, _) => operator.spelling().into(),
            ExpressionKind::Binary(operator, _) => operator.spelling().into(),
            ExpressionKind::Choice(_) => "choice".into(),
            ExpressionKind::Call(call) => format!("call {} {}", sort_of(&call.callee), call.name),
            ExpressionKind::Start(call) => format!("start {} {}", sort_of(&call.callee), call.name),
            ExpressionKind::SpawnHeir(..) | ExpressionKind::Spawn(..) => "spawn".into(),
            ExpressionKind::Part(whole, position) => {
                let fields = self.names.types.fields(whole.ty.element().expect("it is a struct"));
                format!(".{}", fields[*position].0)
            }
            ExpressionKind::Index(_) => "[]".into(),
            ExpressionKind::Record(_) => "struct".into(),
            ExpressionKind::List(_) => "list".into(),
            ExpressionKind::Dictionary(_) => "dictionary".into(),
            ExpressionKind::Data(_) => "constant".into(),
            ExpressionKind::Function(id, _) => format!("function {}", self.symbol(*id)),
            ExpressionKind::Copy(_) => "copy".into(),
            ExpressionKind::Text(_) => "text".into(),
            ExpressionKind::Invalid => "invalid".into(),
        }
    }

    fn name(&self, id: DefinitionId) -> &'a str {
        self.names.definition(id).name.text
    }

    fn symbol(&self, id: RoutineId) -> &'a str {
        &self.program.headings[id.index()].symbol
    }
}

fn sort_of(callee: &Callee) -> &'static str {
    match callee {
        Callee::Function(_) => "function",
        Callee::Method(_, Receiver::Super(_)) => "inherited method",
        Callee::Method(..) => "method",
        Callee::Intrinsic(_) => "intrinsic",
        Callee::Builtin(_) => "builtin",
    }
}
