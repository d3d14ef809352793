//! What a write to an attribute entails besides storing the value.

use gpl_abi::attribute::{Attribute, Shape, TRIANGLE_HEIGHT};
use gpl_abi::builtins::Builtin;
use gpl_abi::value::{Type, Value};

use crate::ir::{Expression, Operation, Statement};

/// `object` is evaluated several times, so it must be a constant or a plain load. `site` is the place to
/// blame if the value names a resource that cannot be used.
pub fn write(
    shape: Shape,
    attribute: Attribute,
    object: &Expression,
    value: Expression,
    site: Option<Expression>,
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
        (Shape::Object, Sprite) | (Shape::Line, Width | Height) => vec![notify(Builtin::Measure)],
        (Shape::Object, Loop | Cel | Scale) => {
            vec![Statement::when(get(Sprite), [notify(Builtin::Measure)])]
        }
        (Shape::Pixmap, Image) => vec![
            set(Filename, Expression::constant(Type::String.zero())),
            notify(Builtin::Remeasure),
        ],
        (
            Shape::Textbox,
            X | Width | Height | Text | TextSize | Spacing | Align | Font | WrapWidth,
        )
        | (Shape::Pixmap, Filename | Scale | FrameWidth | FrameHeight) => {
            vec![notify(Builtin::Remeasure)]
        }
        _ => vec![],
    };
    let blame = site.map(|site| set(ResourceSite, site));
    std::iter::once(set(attribute, value)).chain(blame).chain(consequences).collect()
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
