//! The types of the language, of which only the scalars reach the IR.

use std::fmt;

use gpl_runtime::attribute::{Attribute, Shape};
use gpl_runtime::value::Type;

use crate::ir::Expression;
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ty {
    Scalar(Type),
    Object(Shape),
    /// The name of an animation block for this shape.
    Code(Shape),
    /// The `animation_block` attribute of an object of this shape.
    Slot(Shape),
    /// Something that had an error. It counts as an int.
    Invalid,
}

impl Ty {
    pub const INT: Ty = Ty::Scalar(Type::Int);

    pub fn of_attribute(attribute: Attribute, shape: Shape) -> Ty {
        match attribute {
            Attribute::AnimationBlock => Ty::Slot(shape),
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

    /// Whether it is that type, or widens to it.
    pub fn fits(self, wanted: Type) -> bool {
        self.scalar().is_some_and(|ty| ty <= wanted)
    }

    /// With its article, for a sentence.
    pub fn in_words(self) -> String {
        match self {
            Ty::Code(shape) | Ty::Slot(shape) => format!("an animation block for a {shape}"),
            Ty::INT | Ty::Invalid => "an int".into(),
            _ => format!("a {self}"),
        }
    }
}

/// As the classic format names it.
impl fmt::Display for Ty {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Ty::Scalar(ty) => ty.fmt(formatter),
            Ty::Object(shape) => shape.fmt(formatter),
            Ty::Code(_) => formatter.write_str("animation code"),
            Ty::Slot(_) => formatter.write_str("animation_block"),
            Ty::Invalid => Type::Int.fmt(formatter),
        }
    }
}

/// A checked expression.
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

/// Why a value cannot be stored in a target.
pub enum Mismatch {
    Type,
    /// It is an animation block, but for another shape than the target's.
    Shape {
        target: Shape,
        block: Shape,
    },
}

pub fn mismatch(target: Ty, value: Ty) -> Option<Mismatch> {
    match (target, value) {
        (Ty::Slot(target), Ty::Code(block) | Ty::Slot(block)) => {
            (target != block).then_some(Mismatch::Shape { target, block })
        }
        _ if target.scalar().is_some_and(|wanted| value.fits(wanted)) => None,
        _ => Some(Mismatch::Type),
    }
}
