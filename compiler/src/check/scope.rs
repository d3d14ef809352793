//! What each name means.

use gpl_runtime::attribute::Shape;
use gpl_runtime::manifest::{BlockId, Symbol};
use gpl_runtime::memory::TableId;
use gpl_runtime::value::Type;
use rustc_hash::FxHashMap;

use super::types::Ty;
use crate::ir::{Expression, LocalId};
use crate::source::Span;
use crate::syntax::ast::Name;

#[derive(Clone)]
pub struct Binding<'a> {
    /// Where it was declared.
    pub name: Name<'a>,
    pub meaning: Meaning,
}

#[derive(Clone)]
pub enum Meaning {
    /// A variable, or an array if it has a length.
    Scalars {
        table: TableId,
        ty: Type,
        length: Option<Expression>,
    },
    Objects(Objects),
    Animation(Animation),
}

/// An object, or an array of them if it has a length.
#[derive(Clone)]
pub struct Objects {
    pub shape: Shape,
    pub first: Expression,
    pub length: Option<Expression>,
    /// Which declaration of objects made them. A parameter has none.
    pub group: Option<u32>,
}

#[derive(Clone, Copy)]
pub struct Animation {
    pub block: BlockId,
    pub shape: Shape,
    pub body: Option<Span>,
    pub first_use: Option<Span>,
}

impl Objects {
    pub fn parameter(shape: Shape, local: LocalId) -> Objects {
        Objects { shape, first: Expression::local(local, Type::Int), length: None, group: None }
    }
}

impl Meaning {
    /// For an array, that of its elements.
    pub fn ty(&self) -> Ty {
        match self {
            Meaning::Scalars { ty, .. } => Ty::Scalar(*ty),
            Meaning::Objects(objects) => Ty::Object(objects.shape),
            Meaning::Animation(animation) => Ty::Code(animation.shape),
        }
    }

    pub fn length(&self) -> Option<&Expression> {
        match self {
            Meaning::Scalars { length, .. } | Meaning::Objects(Objects { length, .. }) => {
                length.as_ref()
            }
            Meaning::Animation(_) => None,
        }
    }

    pub fn is_array(&self) -> bool {
        self.length().is_some()
    }
}

impl<'a> Binding<'a> {
    /// What the runtime is told of it. A forward that never got a body is dropped.
    pub fn symbol(&self) -> Option<Symbol> {
        let is_array = self.meaning.is_array();
        match self.meaning {
            Meaning::Scalars { table, .. } if is_array => Some(Symbol::Array(table)),
            Meaning::Scalars { table, .. } => Some(Symbol::Variable(table)),
            Meaning::Objects(Objects { shape, group, .. }) => {
                Some(Symbol::Objects { shape, group: group?, is_array })
            }
            Meaning::Animation(animation) => {
                animation.body.map(|_| Symbol::Animation(animation.block))
            }
        }
    }

    /// The name, shape and first use of a forward that needs a body and has none.
    pub fn used_without_body(&self) -> Option<(Name<'a>, Shape, Span)> {
        match self.meaning {
            Meaning::Animation(Animation { shape, body: None, first_use, .. }) => {
                Some((self.name, shape, first_use?))
            }
            _ => None,
        }
    }
}

/// A name is looked for in the order of these fields.
#[derive(Default)]
pub struct Scope<'a> {
    /// That of the animation block being checked.
    pub parameter: Option<Binding<'a>>,
    globals: FxHashMap<&'a str, Binding<'a>>,
    /// The objects that forwards make for their parameter names.
    pub placeholders: FxHashMap<&'a str, Binding<'a>>,
}

impl<'a> Scope<'a> {
    pub fn find(&self, name: &str) -> Option<&Binding<'a>> {
        let parameter = self.parameter.as_ref().filter(|parameter| parameter.name.text == name);
        parameter.or_else(|| self.globals.get(name)).or_else(|| self.placeholders.get(name))
    }

    pub fn global(&self, name: &str) -> Option<&Binding<'a>> {
        self.globals.get(name)
    }

    pub fn global_mut(&mut self, name: &str) -> &mut Binding<'a> {
        self.globals.get_mut(name).expect("the name has been declared")
    }

    pub fn globals(&self) -> impl Iterator<Item = &Binding<'a>> {
        self.globals.values()
    }

    pub fn declare(&mut self, name: Name<'a>, meaning: Meaning) {
        self.globals.insert(name.text, Binding { name, meaning });
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        let bindings =
            self.parameter.iter().chain(self.globals.values()).chain(self.placeholders.values());
        bindings.map(|binding| binding.name.text)
    }
}
