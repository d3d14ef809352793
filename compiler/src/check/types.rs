//! The types of the language. Only the scalars and references reach the IR, since lowering flattens the rest.

use std::fmt;

use gpl_abi::attribute::Attribute;
pub use gpl_abi::value::Type as Scalar;

use crate::resolve::Names;
use crate::resolve::definitions::{ArrayForm, Growth};
use crate::resolve::element::Element;
use crate::resolve::fields::Field;
use crate::syntax::ast::{BinaryOperator, Kind};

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
    /// An enum, a struct, a dictionary or a function.
    Data(Element),
    /// An argument whose type depends on the parameter that it is for, and has not been checked yet.
    Pending,
    /// An array or a list. One with several dimensions can only be an argument, or follow the `in` of a loop.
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
            Field::Position => names.vector().map_or(Type::Invalid, Type::from),
        }
    }

    /// The type that a variable would be declared with to hold a copy of such a value, if any could.
    pub fn element(self) -> Option<Element> {
        match self {
            Type::Scalar(ty) => Some(Element::Scalar(ty)),
            Type::Object(kind) => Some(Element::Object(kind)),
            Type::Data(element) => Some(element),
            Type::Array(form) if form.dimensions == 1 => Some(form.element.listed()),
            Type::Invalid => Some(Element::Invalid),
            _ => None,
        }
    }

    pub fn is_enum(self) -> bool {
        matches!(self, Type::Data(Element::Enum(_)))
    }

    /// Whether it takes anything but one number, string or reference to hold it.
    pub fn is_compound(self) -> bool {
        matches!(self, Type::Data(_) | Type::Array(_) | Type::Row(_)) && !self.is_enum()
    }

    pub fn scalar(self) -> Option<Scalar> {
        match self {
            Type::Scalar(ty) => Some(ty),
            Type::Invalid | Type::Data(Element::Enum(_)) => Some(Scalar::Int),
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
            (Type::Object(_) | Type::Slot(_) | Type::Data(Element::Function(_)), Type::None) => {
                true
            }
            (Type::Data(_), _) => self == value,
            (Type::Array(own), Type::Array(other)) => {
                let is_wider = matches!(own.element, Element::Object(_))
                    && Type::from(own.element).holds(other.element.into());
                own.dimensions == 1
                    && other.dimensions == 1
                    && (own.element == other.element || is_wider)
            }
            (Type::Object(own), Type::Object(other)) => own == Kind::Any || own == other,
            (Type::Slot(own), Type::Code(block)) => block == Kind::Any || block == own,
            (Type::Slot(own), Type::Slot(block)) => block != Kind::Any && block == own,
            _ => self.scalar().is_some_and(|wanted| value.fits(wanted)),
        }
    }

    /// The type with its article, for a sentence.
    pub fn in_words(self) -> String {
        match self {
            Type::Scalar(scalar) => Element::Scalar(scalar).in_words(),
            Type::Object(kind) => Element::Object(kind).in_words(),
            Type::Data(element) => element.in_words(),
            Type::Pending => "a value".into(),
            Type::Array(form) if form.growth == Growth::List => form.element.listed().in_words(),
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
            Element::List(element) => Type::Array(ArrayForm::list(*element)),
            Element::Invalid => Type::Invalid,
            _ => Type::Data(element),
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
            Type::Data(element) => element.fmt(formatter),
            Type::Invalid | Type::Pending => Scalar::Int.fmt(formatter),
        }
    }
}

pub fn array_in_words(element: Element, dimensions: usize) -> String {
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
