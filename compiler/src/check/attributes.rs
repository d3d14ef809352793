//! What a write to an attribute entails besides storing the value.

use gpl_runtime::attribute::{Attribute, Shape, TRIANGLE_HEIGHT};
use gpl_runtime::builtins::Builtin;
use gpl_runtime::value::{Type, Value};

use super::Checker;
use crate::ir::{Expression, Operation, Statement};
use crate::source::Span;

impl Checker<'_> {
    /// `object` is evaluated several times, so it must be a constant or a plain load.
    pub(super) fn write_attribute(
        &mut self,
        shape: Shape,
        attribute: Attribute,
        object: &Expression,
        value: Expression,
        span: Span,
    ) -> Vec<Statement> {
        use Attribute::*;
        if matches!((shape, attribute), (Shape::Circle | Shape::Pixmap, Width | Height)) {
            return vec![Statement::Evaluate(value)];
        }
        let get = |attribute| Expression::attribute(attribute, object.clone());
        let set = |attribute, value| Statement::set_attribute(attribute, object.clone(), value);
        let notify = |builtin| Statement::call(builtin, [object.clone()]);
        let diameter = || get(Radius).combine(Operation::Multiply, Expression::int(2));
        let consequences = match (shape, attribute) {
            (_, DrawingOrder) => vec![notify(Builtin::Reorder)],
            (_, AnimationBlock) => vec![notify(Builtin::Reschedule)],
            (_, Visible) if shape.is_measured() => vec![notify(Builtin::Remeasure)],
            (Shape::Circle, Radius) => vec![set(Width, diameter()), set(Height, diameter())],
            (Shape::Triangle, TriangleSize) => {
                vec![set(Width, get(TriangleSize)), set(Height, triangle_height(get))]
            }
            (Shape::Triangle, Width) => vec![set(Width, get(TriangleSize))],
            (Shape::Triangle, Skew | Y | Height) => vec![set(Height, triangle_height(get))],
            (Shape::Textbox, X | Width | Height | Text | TextSize | Spacing) => {
                vec![notify(Builtin::Remeasure)]
            }
            (Shape::Pixmap, Filename) => {
                vec![set(FilenameSite, self.site(span, "").into()), notify(Builtin::Remeasure)]
            }
            _ => vec![],
        };
        std::iter::once(set(attribute, value)).chain(consequences).collect()
    }
}

/// The apex is rounded where it lies in the window, so the height depends on `y` too.
fn triangle_height(get: impl Fn(Attribute) -> Expression) -> Expression {
    let apex = Expression::constant(Value::Double(TRIANGLE_HEIGHT))
        .combine(Operation::Multiply, get(Attribute::TriangleSize).widened())
        .combine(Operation::Multiply, get(Attribute::Skew))
        .combine(Operation::Add, get(Attribute::Y).widened());
    Expression::new(Type::Int, Operation::Truncate, [apex])
        .combine(Operation::Subtract, get(Attribute::Y))
}
