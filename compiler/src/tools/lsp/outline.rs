//! What concerns a file as a whole: its outline, and its layout.

use line_index::LineIndex;
use serde_json::{Value, json};

use super::Answer;
use super::view::{Places, View, position};
use crate::source::{Sources, Span};
use crate::syntax;
use crate::syntax::ast::{Function, Item, StatementKind};
use crate::syntax::lexer::{self, Token};

// The protocol's numbers for kinds of symbol.
const NAMESPACE: u8 = 3;
const CLASS: u8 = 5;
const METHOD: u8 = 6;
const FIELD: u8 = 8;
const FUNCTION: u8 = 12;
const VARIABLE: u8 = 13;
const CONSTANT: u8 = 14;
const EVENT: u8 = 24;

pub fn outline(view: &View, _: &Value) -> Answer {
    let sources = &view.project.sources;
    let outliner = Outliner {
        sources,
        places: view.places(),
        tokens: lexer::tokens(sources, view.file).flatten().collect(),
    };
    Ok(syntax::parse(sources)[view.file]
        .items
        .iter()
        .filter_map(|item| outliner.item(item))
        .collect())
}

struct Outliner<'a> {
    sources: &'a Sources,
    places: Places<'a>,
    tokens: Vec<(u32, Token<'a>, u32)>,
}

impl Outliner<'_> {
    fn item(&self, item: &Item) -> Option<Value> {
        let (name, kind, children) = match item {
            Item::Declaration(own) => {
                (own.name.span, if own.is_const { CONSTANT } else { VARIABLE }, Vec::new())
            }
            Item::Member(own) => (own.name.span, FIELD, Vec::new()),
            Item::Forward { .. } => return None,
            Item::Handler { span, .. } | Item::Event { span, .. } => (*span, EVENT, Vec::new()),
            Item::Notification { name, .. } => (name.span, EVENT, Vec::new()),
            Item::Function(Function { name, .. }) => (name.span, FUNCTION, Vec::new()),
            Item::Animation { header, .. } => (header.name.span, FUNCTION, Vec::new()),
            Item::Scene { name, items, .. } => {
                (name.span, NAMESPACE, items.iter().filter_map(|item| self.item(item)).collect())
            }
            Item::Object { declaration, block, span } => {
                let members = block.body.iter().filter_map(|statement| match &statement.kind {
                    StatementKind::Member(own) => {
                        Some(self.symbol(own.name.span, FIELD, Vec::new()))
                    }
                    _ => None,
                });
                let methods = block
                    .methods
                    .iter()
                    .map(|method| self.symbol(method.name.span, METHOD, Vec::new()));
                (
                    declaration.as_ref().map_or(*span, |own| own.name.span),
                    CLASS,
                    members.chain(methods).collect(),
                )
            }
        };
        Some(self.symbol(name, kind, children))
    }

    /// It reaches from its name to its semicolon or its closing brace.
    fn symbol(&self, name: Span, kind: u8, children: Vec<Value>) -> Value {
        let mut depth = 0;
        let last = self.tokens[self.tokens.partition_point(|(start, ..)| *start < name.start)..]
            .iter()
            .find(|(_, token, _)| {
                depth +=
                    i32::from(*token == Token::OpenBrace) - i32::from(*token == Token::CloseBrace);
                depth == 0 && matches!(token, Token::Semicolon | Token::CloseBrace)
            });
        json!({
            "name": self.sources.slice(name).split_whitespace().collect::<Vec<_>>().join(" "),
            "kind": kind,
            "range": self.places.range(Span { end: last.map_or(name.end, |(.., end)| *end), ..name }),
            "selectionRange": self.places.range(name),
            "children": children,
        })
    }
}

/// A file that does not parse is left alone.
pub fn format(view: &View, _: &Value) -> Answer {
    let mut sources = Sources::default();
    sources.add(String::new(), view.text.as_bytes());
    let [start, end] =
        [0, view.text.len()].map(|offset| position(&LineIndex::new(&view.text), offset));
    let changed = crate::tools::format::format(&sources).ok().filter(|text| *text != *view.text);
    Ok(changed
        .into_iter()
        .map(|text| json!({ "range": { "start": start, "end": end }, "newText": text }))
        .collect())
}
