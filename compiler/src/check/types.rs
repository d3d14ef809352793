//! The types of the language, of which only the scalars and references reach the IR.

use std::fmt;

use gpl_abi::attribute::Attribute;
use gpl_abi::value::Type;

use super::scope::Array;
use crate::ir::Expression;
use crate::source::Span;
use crate::syntax::ast::{Element, Kind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ty {
    /// An int, a double or a string.
    Scalar(Type),
    /// Its IR is an int if it is the object itself, or else a reference.
    Object(Kind),
    None,
    /// The name of an animation block for this kind of object.
    Code(Kind),
    /// The `animation_block` attribute of such an object.
    Slot(Kind),
    /// Something that had an error. It counts as an int.
    Invalid,
}

impl Ty {
    pub const INT: Ty = Ty::Scalar(Type::Int);

    pub const OBJECT: Ty = Ty::Object(Kind::OBJECT);

    pub fn of_attribute(attribute: Attribute, owner: Kind) -> Ty {
        match attribute {
            Attribute::AnimationBlock => Ty::Slot(owner),
            Attribute::Class => Ty::OBJECT,
            _ => Ty::Scalar(attribute.info().ty),
        }
    }

    pub fn scalar(self) -> Option<Type> {
        match self {
            Ty::Scalar(ty) => Some(ty),
            Ty::Invalid => Some(Type::Int),
            _ => None,
        }
    }

    /// How a variable of this type is stored.
    pub fn storage(self) -> Type {
        match self {
            Ty::Object(_) | Ty::None => Type::Reference,
            _ => self.scalar().unwrap_or(Type::Int),
        }
    }

    /// Whether it is that scalar type, or widens to it.
    pub fn fits(self, wanted: Type) -> bool {
        self.scalar().is_some_and(|ty| ty <= wanted)
    }

    /// Whether a variable of this type can hold that value.
    pub fn holds(self, value: Ty) -> bool {
        match (self, value) {
            (Ty::Object(_) | Ty::Slot(_), Ty::None) => true,
            (Ty::Object(own), Ty::Object(other)) => own == Kind::Any || own == other,
            (Ty::Slot(own), Ty::Code(block)) => block == Kind::Any || block == own,
            (Ty::Slot(own), Ty::Slot(block)) => block != Kind::Any && block == own,
            _ => self.scalar().is_some_and(|wanted| value.fits(wanted)),
        }
    }

    /// With its article, for a sentence.
    pub fn in_words(self) -> String {
        match self {
            Ty::Code(kind) | Ty::Slot(kind) => {
                format!("an animation block for {}", Ty::Object(kind).in_words())
            }
            Ty::INT | Ty::Invalid => "an int".into(),
            Ty::OBJECT => "an object".into(),
            Ty::None => "`none`".into(),
            _ => format!("a {self}"),
        }
    }
}

impl From<Element> for Ty {
    fn from(element: Element) -> Ty {
        match element {
            Element::Scalar(ty) => Ty::Scalar(ty),
            Element::Object(kind) => Ty::Object(kind),
        }
    }
}

/// As the classic format names it.
impl fmt::Display for Ty {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Ty::Scalar(ty) => ty.fmt(formatter),
            Ty::Object(kind) => kind.fmt(formatter),
            Ty::None => formatter.write_str("none"),
            Ty::Code(_) => formatter.write_str("animation code"),
            Ty::Slot(_) => formatter.write_str("animation_block"),
            Ty::Invalid => Type::Int.fmt(formatter),
        }
    }
}

/// A checked expression.
#[derive(Clone)]
pub struct Typed {
    pub ty: Ty,
    pub ir: Expression,
    pub span: Span,
}

impl Typed {
    pub fn scalar(ir: Expression, span: Span) -> Typed {
        Typed { ty: Ty::Scalar(ir.ty), ir, span }
    }

    pub fn invalid(span: Span) -> Typed {
        Typed { ty: Ty::Invalid, ir: Expression::int(0), span }
    }
}

/// What a call can be given. An array is not a value anywhere else.
pub enum Argument {
    Value(Typed),
    Array(Array, Span),
}

impl Argument {
    pub fn span(&self) -> Span {
        match self {
            Argument::Value(value) => value.span,
            Argument::Array(_, span) => *span,
        }
    }

    pub fn in_words(&self) -> String {
        match self {
            Argument::Value(value) => value.ty.in_words(),
            Argument::Array(array, _) if array.is_row => "one row of an array".into(),
            Argument::Array(array, _) => array_in_words(array.element, array.dimensions.len()),
        }
    }

    pub fn is_invalid(&self) -> bool {
        matches!(self, Argument::Value(Typed { ty: Ty::Invalid, .. }))
    }
}

pub fn array_in_words(element: Element, dimensions: usize) -> String {
    let element = Ty::from(element);
    match dimensions {
        1 => format!("an array of {element}"),
        _ => format!("an array of {element} with {dimensions} dimensions"),
    }
}
