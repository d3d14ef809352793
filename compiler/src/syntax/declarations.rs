//! Lists what a file declares, with the signature and the comment that describe each name.
//!
//! The index of the standard library and the editor's hover are both made from this list.

use super::ast::{Body, Declaration, Function, Item, Name, StatementKind};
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
        let line = sources.slice(self.source).split(['{', '\n']).next().unwrap_or_default();
        format!("{}{}", self.prefix, line.trim_end().replace(", int _site", ""))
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
    }

    fn item(&mut self, item: &Item<'a>) {
        match item {
            Item::Declaration(declaration) => self.variable(declaration, Some(Sort::Global)),
            Item::Member(declaration) => self.variable(declaration, Some(Sort::Member)),
            Item::Function(function) => self.function(function, Sort::Function),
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
        for parameter in &function.parameters {
            self.add(parameter.name, None, "", parameter.span);
        }
        self.body(&function.body);
    }

    fn body(&mut self, body: &Body<'a>) {
        for statement in body {
            self.statement(&statement.kind);
            statement.bodies().into_iter().for_each(|inner| self.body(inner));
        }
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
                let element = each.element.map_or(String::new(), |element| format!("{element} "));
                self.add(each.item, None, &element, each.item.span.to(each.collection.span));
            }
            _ => {}
        }
    }
}
