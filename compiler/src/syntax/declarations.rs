//! Lists what a file declares, with the signature and the comment that describe each name.
//!
//! The index of the standard library and the editor's hover are both made from this list.

use super::ast::{
    Binder, Body, Declaration, Expression, ExpressionKind, Function, Item, Name, StatementKind,
};
use crate::source::{Sources, Span};

/// The sorts of name that can be used outside the block that declares them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Function,
    /// A variable, a constant or an object.
    Global,
    Notification,
    Member,
    Method,
    /// A struct or an enum.
    Type,
}

/// One declaration of a name.
pub struct Declared<'a> {
    pub name: Name<'a>,
    /// This is `None` for locals, parameters, scenes and animation blocks.
    pub sort: Option<Sort>,
    /// Where the object starts, if the name is declared in an object's block.
    pub owner: Option<u32>,
    /// The words that belong before `source`, where the tree keeps no span for them.
    prefix: String,
    source: Span,
}

impl Declared<'_> {
    /// The first line of the declaration, without a body or a list of initial values. The parameter
    /// `_site` is left out, because the compiler fills it in.
    pub fn signature(&self, sources: &Sources) -> String {
        let text = sources.slice(self.source);
        if self.sort == Some(Sort::Type) {
            return format!(
                "{}{} }}",
                self.prefix,
                text.split_whitespace().collect::<Vec<_>>().join(" ")
            );
        }
        let line = text.split(['{', '\n']).next().unwrap_or_default();
        format!(
            "{}{}",
            self.prefix,
            line.trim_end().replace(", int _site", "").replace("(int _site)", "()")
        )
    }
}

/// Every declaration in these items, however deeply it is nested, in the order of the source.
pub fn list<'a>(items: &[Item<'a>]) -> Vec<Declared<'a>> {
    let mut lister = Lister::default();
    items.iter().for_each(|item| lister.item(item));
    lister.found.sort_by_key(|declared| declared.name.span.start);
    lister.found
}

#[derive(Default)]
struct Lister<'a> {
    found: Vec<Declared<'a>>,
    owner: Option<u32>,
}

impl<'a> Lister<'a> {
    fn add(&mut self, name: Name<'a>, sort: Option<Sort>, prefix: &str, source: Span) {
        self.found.push(Declared { name, sort, owner: self.owner, prefix: prefix.into(), source });
    }

    fn variable(&mut self, declaration: &Declaration<'a>, sort: Option<Sort>) {
        let prefix = if sort == Some(Sort::Member) { "member " } else { "" };
        self.add(declaration.name, sort, prefix, declaration.span);
        declaration
            .expressions()
            .into_iter()
            .filter(|_| sort == Some(Sort::Global))
            .for_each(|value| self.unnamed_in(value));
    }

    fn item(&mut self, item: &Item<'a>) {
        match item {
            Item::Declaration(declaration) => self.variable(declaration, Some(Sort::Global)),
            Item::Member(declaration) => self.variable(declaration, Some(Sort::Member)),
            Item::Function(function) => self.function(function, Sort::Function),
            Item::Struct { name, fields } => {
                let end = fields.last().map_or(name.span.end, |last| last.span.end + 1);
                self.add(*name, Some(Sort::Type), "struct ", Span { end, ..name.span });
                fields.iter().for_each(|field| self.variable(field, None));
            }
            Item::Enum { name, values } => {
                self.add(
                    *name,
                    Some(Sort::Type),
                    "enum ",
                    name.span.to(values.last().unwrap_or(name).span),
                );
                values.iter().for_each(|value| {
                    self.add(*value, None, &format!("{}.", name.text), value.span)
                });
            }
            Item::Forward { name, span, .. } => self.add(*name, None, "", *span),
            Item::Handler { body, .. } | Item::Event { body, .. } => self.body(body),
            Item::Notification { name, has_target } => {
                let target = if *has_target { "(object)" } else { "" };
                let signature = format!("event {}{target}", name.text);
                self.add(*name, Some(Sort::Notification), &signature, name.span.after());
            }
            Item::Animation { header, body, .. } => {
                self.add(header.name, None, "", header.span);
                let parameter = header.parameter;
                self.add(parameter, None, &format!("{} ", header.kind), parameter.span);
                self.body(body);
            }
            Item::Object { declaration, block, span } => {
                declaration.iter().for_each(|object| self.variable(object, Some(Sort::Global)));
                self.owner = Some(span.start);
                self.body(&block.body);
                block.methods.iter().for_each(|method| self.function(method, Sort::Method));
                self.owner = None;
            }
            Item::Scene { name, items, .. } => {
                self.add(*name, None, "scene ", name.span);
                items.iter().for_each(|inner| self.item(inner));
            }
        }
    }

    fn function(&mut self, function: &Function<'a>, sort: Sort) {
        self.add(function.name, Some(sort), "", function.heading);
        function.type_parameters.iter().for_each(|name| self.add(*name, None, "", name.span));
        for parameter in &function.parameters {
            self.add(parameter.name, None, "", parameter.span);
        }
        self.body(&function.body);
    }

    fn body(&mut self, body: &Body<'a>) {
        for statement in body {
            self.statement(&statement.kind);
            statement.expressions().into_iter().for_each(|value| self.unnamed_in(value));
            statement.bodies().into_iter().for_each(|inner| self.body(inner));
        }
    }

    fn unnamed_in(&mut self, expression: &Expression<'a>) {
        match &expression.kind {
            ExpressionKind::Function(unnamed) | ExpressionKind::StartBlock(unnamed) => {
                unnamed
                    .parameters
                    .iter()
                    .for_each(|parameter| self.binder(parameter, parameter.name.span));
                self.body(&unnamed.body);
            }
            _ if expression.has_body => expression.each_operand(|operand| self.unnamed_in(operand)),
            _ => {}
        }
    }

    fn binder(&mut self, binder: &Binder<'a>, last: Span) {
        let first = binder.ty.as_ref().map_or(binder.name.span, |ty| ty.span);
        self.add(binder.name, None, if binder.is_ref { "ref " } else { "" }, first.to(last));
    }

    fn statement(&mut self, statement: &StatementKind<'a>) {
        match statement {
            StatementKind::Declaration(local) | StatementKind::Static(local) => {
                self.variable(local, None)
            }
            StatementKind::Member(member) => self.variable(member, Some(Sort::Member)),
            StatementKind::Loop(repeat) => {
                repeat.start.iter().for_each(|start| self.statement(&start.kind))
            }
            StatementKind::Each(each) => {
                [&each.item]
                    .into_iter()
                    .chain(&each.value)
                    .for_each(|binder| self.binder(binder, each.collection.span));
            }
            _ => {}
        }
    }
}
