//! Where each name is declared and where it is used, for an editor and for the warnings of what is unused.

use std::path::PathBuf;

use gpl_abi::attribute::Attribute;
use rustc_hash::FxHashMap;

use super::Checker;
use super::scope::{Access, Binding, Meaning, Storage};
use super::types::Ty;
use crate::source::Span;
use crate::syntax::ast::{Kind, Name};

#[derive(Default)]
pub struct Index {
    /// By where the name starts.
    pub definitions: FxHashMap<u32, Definition>,
    pub mentions: Vec<Mention>,
}

#[derive(Clone, Copy)]
pub struct Definition {
    pub name: Span,
    pub role: Role,
    /// If it is an object, or an array of them, or returns one.
    pub kind: Option<Kind>,
    pub is_local: bool,
    /// The one that it is in, or 0.
    pub scene: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Variable,
    Constant,
    /// Or the item of a loop.
    Parameter,
    Object,
    Animation,
    Function,
    Method,
    Member,
    Scene(u32),
    Notification,
}

#[derive(Clone)]
pub struct Mention {
    pub span: Span,
    pub target: Referent,
    pub usage: Usage,
}

#[derive(Clone, PartialEq)]
pub enum Referent {
    /// By where the name of its first declaration starts.
    Defined(u32),
    Attribute(Attribute),
    Resource(PathBuf),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Usage {
    /// A member, a method or an animation block can have several.
    Declaration,
    Use,
    /// A plain `=`.
    Assignment,
}

impl Checker<'_> {
    pub(super) fn note_definition(&self, name: Name, role: Role, ty: Option<Ty>) {
        if self.is_written(name) {
            let kind = if let Some(Ty::Object(kind)) = ty { Some(kind) } else { None };
            let (is_local, scene) = (!self.scope.is_global(), self.scope.scene);
            self.index.borrow_mut().definitions.insert(
                name.span.start,
                Definition { name: name.span, role, kind, is_local, scene },
            );
            self.mention_again(name, name);
        }
    }

    pub(super) fn define_binding(&self, Binding { name, meaning, declaration, .. }: &Binding) {
        let role = match meaning {
            _ if *declaration != 0 => Role::Object,
            Meaning::Value { access: Access::Constant, .. } => Role::Constant,
            Meaning::Value { access: Access::Item, .. } => Role::Parameter,
            Meaning::Value { access: Access::Itself, .. } => Role::Object,
            Meaning::Array(array) if matches!(array.storage, Storage::Objects(_)) => Role::Object,
            Meaning::Array(array) if array.is_const => Role::Constant,
            Meaning::Value { .. } | Meaning::Array(_) => Role::Variable,
            Meaning::Animation(_) => Role::Animation,
            Meaning::Scene(number) => Role::Scene(*number),
            Meaning::Notification { .. } => Role::Notification,
        };
        self.note_definition(*name, role, Some(meaning.ty()));
    }

    /// For one more declaration of what has been defined.
    pub(super) fn mention_again(&self, name: Name, first: Name) {
        self.note(name, Referent::Defined(first.span.start), Usage::Declaration);
    }

    pub(super) fn mention(&self, name: Name, declared: Name) {
        if self.is_written(declared) && name.span != declared.span {
            self.note(name, Referent::Defined(declared.span.start), Usage::Use);
        }
    }

    pub(super) fn note(&self, name: Name, target: Referent, usage: Usage) {
        if self.is_written(name) {
            self.index.borrow_mut().mentions.push(Mention { span: name.span, target, usage });
        }
    }

    /// The name that was looked up last is only being assigned.
    pub(super) fn note_assignment(&self, name: Name) {
        if let Some(mention) =
            self.index.borrow_mut().mentions.last_mut().filter(|last| last.span == name.span)
        {
            mention.usage = Usage::Assignment;
        }
    }

    /// The checker makes some names up, such as an event's `target`.
    fn is_written(&self, name: Name) -> bool {
        self.sources.slice(name.span) == name.text
    }
}
