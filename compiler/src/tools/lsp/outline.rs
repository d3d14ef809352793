//! What concerns a file as a whole: its outline, and its layout.

use super::view::{Places, View, position};
use crate::source::{Sources, Span};
use crate::syntax;
use crate::syntax::ast::{Function, Item, Name, StatementKind};
use crate::syntax::lexer::{self, Token};
use line_index::LineIndex;
use lsp_types::{DocumentSymbol, Range, SymbolKind, TextEdit};

pub fn outline(view: &View) -> Vec<DocumentSymbol> {
    let sources = &view.project.sources;
    let outliner = Outliner {
        sources,
        places: view.places(),
        tokens: lexer::tokens(sources, view.file).flatten().collect(),
    };
    let items = &syntax::parse_recovering(sources).files[view.file].items;
    items.iter().filter_map(|item| outliner.item(item)).collect()
}

struct Outliner<'a> {
    sources: &'a Sources,
    places: Places<'a>,
    tokens: Vec<(u32, Token<'a>, u32)>,
}

impl Outliner<'_> {
    fn item(&self, item: &Item) -> Option<DocumentSymbol> {
        let (name, kind, children) = match item {
            Item::Declaration(own) => (
                own.name.span,
                if own.is_const { SymbolKind::Constant } else { SymbolKind::Variable },
                Vec::new(),
            ),
            Item::Member(own) => (own.name.span, SymbolKind::Field, Vec::new()),
            Item::Forward { .. } => return None,
            Item::Struct { name, fields } => (
                name.span,
                SymbolKind::Struct,
                fields
                    .iter()
                    .map(|field| self.symbol(field.name.span, SymbolKind::Field, Vec::new()))
                    .collect(),
            ),
            Item::Enum { name, values } => {
                let value = |name: &Name| DocumentSymbol {
                    range: self.places.range(name.span),
                    ..self.symbol(name.span, SymbolKind::EnumMember, Vec::new())
                };
                (name.span, SymbolKind::Enum, values.iter().map(value).collect())
            }
            Item::Handler { span, .. } | Item::Event { span, .. } => {
                (*span, SymbolKind::Event, Vec::new())
            }
            Item::Notification { name, .. } => (name.span, SymbolKind::Event, Vec::new()),
            Item::Function(Function { name, .. }) => (name.span, SymbolKind::Function, Vec::new()),
            Item::Animation { header, .. } => (header.name.span, SymbolKind::Function, Vec::new()),
            Item::Scene { name, items, .. } => (
                name.span,
                SymbolKind::Namespace,
                items.iter().filter_map(|item| self.item(item)).collect(),
            ),
            Item::Object { declaration, block, span } => {
                let members = block.body.iter().filter_map(|statement| match &statement.kind {
                    StatementKind::Member(own) => {
                        Some(self.symbol(own.name.span, SymbolKind::Field, Vec::new()))
                    }
                    _ => None,
                });
                let methods = block
                    .methods
                    .iter()
                    .map(|method| self.symbol(method.name.span, SymbolKind::Method, Vec::new()));
                (
                    declaration.as_ref().map_or(*span, |own| own.name.span),
                    SymbolKind::Class,
                    members.chain(methods).collect(),
                )
            }
        };
        Some(self.symbol(name, kind, children))
    }

    /// A symbol reaches from its name to its semicolon or its closing brace.
    fn symbol(
        &self,
        name: Span,
        kind: SymbolKind,
        children: Vec<DocumentSymbol>,
    ) -> DocumentSymbol {
        let mut depth = 0;
        let last = self.tokens[self.tokens.partition_point(|(start, ..)| *start < name.start)..]
            .iter()
            .find(|(_, token, _)| {
                depth +=
                    i32::from(*token == Token::OpenBrace) - i32::from(*token == Token::CloseBrace);
                depth == 0 && matches!(token, Token::Semicolon | Token::CloseBrace)
            });
        #[expect(deprecated, reason = "the protocol still has the field `deprecated`")]
        DocumentSymbol {
            name: self.sources.slice(name).split_whitespace().collect::<Vec<_>>().join(" "),
            kind,
            range: self.places.range(Span { end: last.map_or(name.end, |(.., end)| *end), ..name }),
            selection_range: self.places.range(name),
            children: Some(children),
            detail: None,
            tags: None,
            deprecated: None,
        }
    }
}

/// The edit that lays a whole file out. A file that does not parse is left alone.
pub fn format(text: &str) -> Vec<TextEdit> {
    let mut sources = Sources::default();
    sources.add(String::new(), text.as_bytes());
    let [start, end] = [0, text.len()].map(|offset| position(&LineIndex::new(text), offset));
    let changed = crate::tools::format::format(&sources).ok().filter(|new_text| new_text != text);
    Vec::from_iter(changed.map(|new_text| TextEdit { range: Range { start, end }, new_text }))
}
