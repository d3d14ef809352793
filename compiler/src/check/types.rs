//! The types of the language. Only the scalars and references reach the IR.

use std::fmt;

use gpl_abi::attribute::Attribute;
pub use gpl_abi::value::Type as Scalar;

use crate::resolve::Names;
use crate::resolve::definitions::{ArrayForm, in_words};
use crate::resolve::fields::Field;
use crate::syntax::ast::{BinaryOperator, Element, Kind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    /// An int, a double or a string.
    Scalar(Scalar),
    Object(Kind),
    None,
    /// The name of an animation block for this kind of object.
    Code(Kind),
    /// The `animation_block` attribute of such an object.
    Slot(Kind),
    /// An array is a value only as an argument, or after the `in` of a loop.
    Array(ArrayForm),
    /// An array with some of its indexes given. It has a length, and no other use.
    Row(ArrayForm),
    /// The type of a call that returns nothing.
    Void,
    /// Something that had an error. It counts as an int, so that checking can go on.
    Invalid,
}

impl Type {
    pub const INT: Type = Type::Scalar(Scalar::Int);
    pub const DOUBLE: Type = Type::Scalar(Scalar::Double);
    pub const STRING: Type = Type::Scalar(Scalar::String);
    pub const OBJECT: Type = Type::Object(Kind::OBJECT);

    pub fn of_field(field: Field, owner: Kind, names: &Names) -> Type {
        match field {
            Field::Attribute(Attribute::AnimationBlock) => Type::Slot(owner),
            Field::Attribute(Attribute::Class) => Type::OBJECT,
            Field::Attribute(attribute) => Type::Scalar(attribute.info().ty),
            Field::Member(position) => names.members.all[position].element.into(),
        }
    }

    pub fn scalar(self) -> Option<Scalar> {
        match self {
            Type::Scalar(ty) => Some(ty),
            Type::Invalid => Some(Scalar::Int),
            _ => None,
        }
    }

    /// How a variable of this type is stored.
    pub fn storage(self) -> Scalar {
        match self {
            Type::Object(_) | Type::None => Scalar::Reference,
            _ => self.scalar().unwrap_or(Scalar::Int),
        }
    }

    /// Whether it is that scalar type, or widens to it.
    pub fn fits(self, wanted: Scalar) -> bool {
        self.scalar().is_some_and(|ty| ty <= wanted)
    }

    /// Whether a variable of this type can hold that value.
    pub fn holds(self, value: Type) -> bool {
        match (self, value) {
            (Type::Object(_) | Type::Slot(_), Type::None) => true,
            (Type::Object(own), Type::Object(other)) => own == Kind::Any || own == other,
            (Type::Slot(own), Type::Code(block)) => block == Kind::Any || block == own,
            (Type::Slot(own), Type::Slot(block)) => block != Kind::Any && block == own,
            _ => self.scalar().is_some_and(|wanted| value.fits(wanted)),
        }
    }

    /// The type with its article, for a sentence.
    pub fn in_words(self) -> String {
        match self {
            Type::Scalar(scalar) => in_words(Element::Scalar(scalar)),
            Type::Object(kind) => in_words(Element::Object(kind)),
            Type::None => "`none`".into(),
            Type::Code(kind) | Type::Slot(kind) => {
                format!("an animation block for {}", Type::Object(kind).in_words())
            }
            Type::Array(form) => array_in_words(form.element, form.dimensions),
            Type::Row(_) => "one row of an array".into(),
            Type::Void => "nothing".into(),
            Type::Invalid => Type::INT.in_words(),
        }
    }
}

impl From<Element> for Type {
    fn from(element: Element) -> Type {
        match element {
            Element::Scalar(ty) => Type::Scalar(ty),
            Element::Object(kind) => Type::Object(kind),
        }
    }
}

/// Writes a type as the classic format names it.
impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Type::Scalar(ty) => ty.fmt(formatter),
            Type::Object(kind) => kind.fmt(formatter),
            Type::None => formatter.write_str("none"),
            Type::Code(_) => formatter.write_str("animation code"),
            Type::Slot(_) => formatter.write_str("animation_block"),
            Type::Array(form) | Type::Row(form) => write!(formatter, "{} array", form.element),
            Type::Void => formatter.write_str("void"),
            Type::Invalid => Scalar::Int.fmt(formatter),
        }
    }
}

pub fn array_in_words(element: Element, dimensions: usize) -> String {
    let element = Type::from(element);
    match dimensions {
        1 => format!("an array of {element}"),
        _ => format!("an array of {element} with {dimensions} dimensions"),
    }
}

/// What an operator takes.
#[derive(Clone, Copy)]
pub enum Operands {
    /// This type, or one that widens to it.
    UpTo(Scalar),
    Objects,
}

impl Operands {
    pub fn of(operator: BinaryOperator) -> Operands {
        use BinaryOperator::*;
        match operator {
            Remainder | BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight => {
                Operands::UpTo(Scalar::Int)
            }
            Or | And | Subtract | Multiply | Divide => Operands::UpTo(Scalar::Double),
            Add | Equal | NotEqual | Less | Greater | LessOrEqual | GreaterOrEqual => {
                Operands::UpTo(Scalar::String)
            }
            Touches | Near => Operands::Objects,
        }
    }

    pub fn allow(self, ty: Type) -> bool {
        match self {
            Operands::UpTo(widest) => ty.fits(widest),
            Operands::Objects => matches!(ty, Type::Object(_)),
        }
    }
}
