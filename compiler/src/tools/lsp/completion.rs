//! What could be typed at the cursor.
//!
//! The line there is seldom valid yet, so the tokens before it say what is wanted, and the index what there is.

use std::collections::BTreeSet;

use gpl_abi::attribute::{Attribute, Shape};
use gpl_abi::input::Event;
use lsp_types::{CompletionItem, CompletionItemKind};

use super::descriptions::Description;
use super::view::View;
use crate::library;
use crate::modules::{folder_of, resources};
use crate::resolve::element::Element;
use crate::resolve::fields::Field;
use crate::resolve::index::{Definition, Role};
use crate::source::Sources;
use crate::syntax::ast::Kind;
use crate::syntax::lexer::{self, KEYWORDS, Token};

const WORDS: &str = "abs acos animation asin assert atan bool circle class clear contains cos destroy double else enum \
    event exit false floor for forward if in index_of initialization insert int length line member near object on \
    pixmap pop print push random rectangle ref remove scene shape sin spawn sqrt start static stored string struct \
    super tan termination textbox this touches triangle true unsaved until";

pub fn complete(view: &View, cursor: usize) -> Vec<CompletionItem> {
    let before = &view.text()[..cursor];
    let mut sources = Sources::default();
    sources.add(
        String::new(),
        before
            .trim_end_matches(|last: char| last.is_ascii_alphanumeric() || last == '_')
            .as_bytes(),
    );
    let tokens: Vec<_> = lexer::tokens(&sources, 0).flatten().map(|(_, token, _)| token).collect();
    let scope = Scope::new(view, view.absolute(cursor));
    let plain = |kind| move |label: &str| plain_item(label, kind);
    let items: Vec<_> = match &tokens[..] {
        [.., Token::On] => Event::all_inputs()
            .map(|event| plain(CompletionItemKind::Event)(&event.to_string()))
            .collect(),
        [.., Token::Import] => library::names().map(plain(CompletionItemKind::Module)).collect(),
        [receiver @ .., Token::Period] => scope.parts_of(receiver),
        _ if let Some(fields) = scope.struct_being_made(&tokens) => fields,
        _ if let Some(kind) = shape_being_made(&tokens) => scope.fields_of(kind),
        _ => {
            let words = KEYWORDS
                .iter()
                .map(|(word, _)| *word)
                .chain(WORDS.split(' '))
                .map(plain(CompletionItemKind::Keyword));
            let files = view.project.modules[view.file]
                .path
                .iter()
                .flat_map(|path| resources::list(view.texts, folder_of(path), None));
            scope
                .visible
                .iter()
                .filter(|own| !matches!(own.role, Role::Field(_)))
                .map(|own| scope.item(own))
                .chain(files.map(|file| plain(CompletionItemKind::File)(&file.name)))
                .chain(words)
                .collect()
        }
    };
    let mut seen = BTreeSet::new();
    items.into_iter().filter(|item| seen.insert(item.label.clone())).collect()
}

fn plain_item(label: &str, kind: CompletionItemKind) -> CompletionItem {
    CompletionItem { label: label.into(), kind: Some(kind), ..CompletionItem::default() }
}

fn described_item(
    label: &str,
    kind: CompletionItemKind,
    description: Description,
) -> CompletionItem {
    CompletionItem {
        detail: Some(description.signature),
        documentation: Some(description.comment.into()),
        ..plain_item(label, kind)
    }
}

/// The shape whose attribute comes next, if the tokens end as `circle ball(x = 1, ` or `spawn circle(` do.
fn shape_being_made(tokens: &[Token]) -> Option<Kind> {
    let [.., Token::OpenParenthesis | Token::Comma] = tokens else { return None };
    let kind = |token: &Token| match token {
        Token::Shape(kind) => Some(*kind),
        _ => (*token == Token::Object).then_some(Kind::OBJECT),
    };
    match &tokens[..opening(tokens, Token::OpenParenthesis, Token::CloseParenthesis)?] {
        [.., Token::Spawn, Token::Name(_)] => Some(Kind::OBJECT),
        [.., Token::Spawn, shape] | [.., shape, Token::Name(_)] => kind(shape),
        _ => None,
    }
}

/// The position of the last bracket that is still open.
fn opening(tokens: &[Token], open: Token, close: Token) -> Option<usize> {
    let mut depth = 0;
    tokens.iter().rposition(|token| {
        depth += i32::from(*token == close) - i32::from(*token == open);
        depth < 0
    })
}

struct Scope<'a> {
    view: &'a View<'a>,
    /// The names that can be used at the cursor, with the nearest first.
    visible: Vec<&'a Definition>,
}

impl<'a> Scope<'a> {
    fn new(view: &'a View, cursor: u32) -> Scope<'a> {
        let definitions = &view.findings.index.definitions;
        let around =
            definitions.values().filter(|own| (own.scope.start..own.scope.end).contains(&cursor));
        let (mut locals, scenes): (Vec<&Definition>, Vec<_>) = around.partition(|own| own.is_local);
        locals.sort_by_key(|own| std::cmp::Reverse(own.name.start));
        let scene = scenes.first().map(|own| own.role);
        let modules = &view.project.modules;
        let imported: BTreeSet<_> = modules
            .iter()
            .filter(|module| module.path.is_some())
            .flat_map(|module| &module.imports)
            .collect();
        let is_visible = |own: &&Definition| {
            let file = view.project.sources.file_index(own.name.start);
            let is_everywhere = matches!(own.role, Role::Member | Role::Method | Role::Field(_));
            let is_private = view.is_in_library(own.name)
                && view.project.sources.slice(own.name).starts_with('_');
            let is_in_reach = (file == view.file || imported.contains(&file))
                && (own.scene == 0 || scene == Some(Role::Scene(own.scene)));
            !own.is_local && !is_private && (is_everywhere || is_in_reach)
        };
        let mut globals: Vec<_> = definitions.values().filter(is_visible).collect();
        globals.sort_by_key(|own| (own.scene == 0, view.is_in_library(own.name), own.name.start));
        Scope { view, visible: [locals, globals].concat() }
    }

    fn name(&self, definition: &Definition) -> &str {
        self.view.project.sources.slice(definition.name)
    }

    fn residents(&self, scene: u32) -> impl Iterator<Item = &'a Definition> {
        let is_resident = move |own: &&Definition| {
            own.scene == scene && !own.is_local && !matches!(own.role, Role::Member | Role::Method)
        };
        self.view.findings.index.definitions.values().filter(is_resident)
    }

    /// What the expression that ends here names, if that is a declaration.
    fn meaning_of(&self, tokens: &[Token]) -> Option<&'a Definition> {
        match tokens {
            [rest @ .., Token::CloseBracket] => {
                self.meaning_of(&rest[..opening(rest, Token::OpenBracket, Token::CloseBracket)?])
            }
            [rest @ .., Token::CloseParenthesis] => self.meaning_of(
                &rest[..opening(rest, Token::OpenParenthesis, Token::CloseParenthesis)?],
            ),
            [owner @ .., Token::Period, Token::Name(name)]
                if let Some(Definition { role: Role::Scene(scene), .. }) =
                    self.meaning_of(owner) =>
            {
                self.residents(*scene).find(|own| self.name(own) == *name)
            }
            [owner @ .., Token::Period, Token::Name(name)]
                if let Some(owner @ Element::Struct(_)) = self.type_of(owner) =>
            {
                self.with_role(Role::Field(owner)).find(|own| self.name(own) == *name)
            }
            [.., Token::Name(name)] => self
                .visible
                .iter()
                .copied()
                .find(|own| self.name(own) == *name && !matches!(own.role, Role::Field(_))),
            _ => None,
        }
    }

    fn with_role(&self, role: Role) -> impl Iterator<Item = &'a Definition> {
        self.visible.iter().copied().filter(move |own| own.role == role)
    }

    /// The type of the expression that ends here, or of what that holds if it is a collection.
    fn type_of(&self, tokens: &[Token]) -> Option<Element> {
        let Some(definition) = self.meaning_of(tokens) else {
            let vector = self.view.findings.index.definitions.values().find(|own| {
                self.view.is_in_library(own.name) && self.name(own) == library::Hook::Vector.name()
            });
            return vector
                .filter(|_| tokens.last() == Some(&Token::Name(Field::POSITION)))?
                .element;
        };
        let held = |element: &Element| {
            matches!(element, Element::List(_) | Element::Dictionary(_))
                .then(|| element.parts().pop())?
        };
        std::iter::successors(definition.element, held).last()
    }

    /// What can follow a dot. What nothing declares, such as `this`, is most likely an `object`.
    fn parts_of(&self, owner: &[Token]) -> Vec<CompletionItem> {
        let items = |role| self.with_role(role).map(|own| self.item(own)).collect();
        match (self.meaning_of(owner).map(|own| own.role), self.type_of(owner)) {
            (Some(Role::Scene(scene)), _) => {
                self.residents(scene).map(|own| self.item(own)).collect()
            }
            (Some(Role::Type), Some(element)) if let Element::Enum(_) = element => {
                items(Role::EnumValue(element))
            }
            (_, Some(element @ Element::Struct(_))) => items(Role::Field(element)),
            (_, Some(Element::Object(kind))) => self.fields_of(kind),
            (None, _) => self.fields_of(Kind::OBJECT),
            _ => Vec::new(),
        }
    }

    /// The fields, if the tokens end as `Room(x = 1, ` does. A first value need have no name.
    fn struct_being_made(&self, tokens: &[Token]) -> Option<Vec<CompletionItem>> {
        let [.., Token::Comma] = tokens else { return None };
        let (name, inside) =
            tokens.split_at(opening(tokens, Token::OpenParenthesis, Token::CloseParenthesis)?);
        let is_type = self.meaning_of(name)?.role == Role::Type;
        (is_type && inside.contains(&Token::Assign)).then(|| self.parts_of(name))
    }

    fn fields_of(&self, kind: Kind) -> Vec<CompletionItem> {
        let shapes =
            if let Kind::Shape(shape) = &kind { std::slice::from_ref(shape) } else { &Shape::ALL };
        let is_there = |attribute: &Attribute| {
            shapes.iter().all(|shape| attribute.belongs_to(*shape))
                && self.view.project.lacks_module_for(*attribute).is_none()
        };
        let attributes = shapes[0].attributes().filter(is_there).map(Attribute::info);
        let attributes = attributes.map(|info| {
            let description =
                Description { signature: info.ty.to_string(), comment: info.help.into() };
            described_item(info.name, CompletionItemKind::Field, description)
        });
        let members = self.visible.iter().filter(|own| match own.role {
            Role::Member => kind == Kind::OBJECT || !self.view.is_in_library(own.name),
            role => kind == Kind::OBJECT && role == Role::Method,
        });
        let position = self.view.project.imports_library("graphics").then(|| {
            let description = Description {
                signature: "vec2".into(),
                comment: "What `x` and `y` are the floor of".into(),
            };
            described_item(Field::POSITION, CompletionItemKind::Field, description)
        });
        members.map(|own| self.item(own)).chain(attributes).chain(position).collect()
    }

    fn item(&self, definition: &Definition) -> CompletionItem {
        let kind = match definition.role {
            Role::Method => CompletionItemKind::Method,
            Role::Function | Role::Animation => CompletionItemKind::Function,
            Role::Member | Role::Field(_) => CompletionItemKind::Field,
            Role::Type => CompletionItemKind::Struct,
            Role::EnumValue(_) => CompletionItemKind::EnumMember,
            Role::Variable | Role::Parameter => CompletionItemKind::Variable,
            Role::Object => CompletionItemKind::Class,
            Role::Scene(_) => CompletionItemKind::Module,
            Role::Constant => CompletionItemKind::Constant,
            Role::Notification => CompletionItemKind::Event,
        };
        described_item(self.name(definition), kind, self.view.describe(definition.name.start))
    }
}
