//! Where each name is declared and where it is used, for an editor and for the warnings of what is unused.

use std::path::PathBuf;

use gpl_abi::attribute::Attribute;
use rustc_hash::FxHashMap;

use super::element::Element;
use crate::source::{Sources, Span};
use crate::syntax::ast::Name;

#[derive(Default)]
pub struct Index {
    /// The key is the offset at which the name starts.
    pub definitions: FxHashMap<u32, Definition>,
    pub mentions: Vec<Mention>,
}

#[derive(Clone, Copy)]
pub struct Definition {
    pub name: Span,
    pub role: Role,
    /// The type that it has or returns. For an array that is the type of the elements.
    pub element: Option<Element>,
    pub is_local: bool,
    /// For a local, the stretch of source in which it can be named. For a scene, what its braces hold.
    pub scope: Span,
    /// The scene that it is in, or 0.
    pub scene: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Variable,
    Constant,
    /// The item of a loop counts as one too.
    Parameter,
    Object,
    Animation,
    Function,
    Method,
    Member,
    Scene(u32),
    Notification,
    /// A struct, an enum or a generic function's parameter.
    Type,
    /// These two come with their struct or their enum.
    Field(Element),
    EnumValue(Element),
}

#[derive(Clone)]
pub struct Mention {
    pub span: Span,
    pub target: Referent,
    pub usage: Usage,
}

#[derive(Clone, PartialEq)]
pub enum Referent {
    /// By the offset at which the name of its first declaration starts.
    Defined(u32),
    Attribute(Attribute),
    Resource(PathBuf),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Usage {
    /// A member, a method or an animation block can have several.
    Declaration,
    Use,
    /// It is only the target of a plain `=`.
    Assignment,
}

impl Index {
    pub fn define(&mut self, sources: &Sources, name: Name, definition: Definition) {
        if is_written(sources, name) {
            self.definitions.insert(name.span.start, definition);
            self.declare_again(sources, name, name);
        }
    }

    /// Notes one more declaration of what has been defined.
    pub fn declare_again(&mut self, sources: &Sources, name: Name, first: Name) {
        self.note(sources, name, Referent::Defined(first.span.start), Usage::Declaration);
    }

    pub fn mention(&mut self, sources: &Sources, name: Name, declared: Name) {
        if is_written(sources, declared) && name.span != declared.span {
            self.note(sources, name, Referent::Defined(declared.span.start), Usage::Use);
        }
    }

    pub fn note(&mut self, sources: &Sources, name: Name, target: Referent, usage: Usage) {
        if is_written(sources, name) {
            self.mentions.push(Mention { span: name.span, target, usage });
        }
    }

    /// The body of a generic function is checked more than once.
    pub fn without_repeats(mut self) -> Index {
        let mut seen = rustc_hash::FxHashSet::default();
        self.mentions.retain(|mention| seen.insert(mention.span.start));
        self
    }

    /// Says that the name that was mentioned last is only being assigned.
    pub fn note_assignment(&mut self, name: Name) {
        if let Some(mention) = self.mentions.last_mut().filter(|last| last.span == name.span) {
            mention.usage = Usage::Assignment;
        }
    }
}

/// The compiler makes some names up, such as an event's `target`.
fn is_written(sources: &Sources, name: Name) -> bool {
    sources.slice(name.span) == name.text
}
