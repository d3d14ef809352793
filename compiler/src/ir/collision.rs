//! What `touches` and `near` mean, as plain arithmetic on the attributes of two objects.

use gpl_abi::attribute::Attribute;
use gpl_abi::collision::Reach;
use gpl_abi::memory::TablePlan;
use gpl_abi::value::Type;

use super::{Comparison, Expression, Operation};

/// The condition that the boxes of two objects overlap.
///
/// `read` gives an attribute of the first object (0) or of the second (1). What it returns may be
/// used more than once, so it must have no effect. The caller has to rule out object 0, which
/// collides with nothing.
pub fn overlap(
    reach: Reach,
    tables: &[TablePlan],
    mut read: impl FnMut(usize, Attribute) -> Expression,
) -> Expression {
    let [across, up] = Attribute::AXES.map(|axis| {
        let [(low, high), (other_low, other_high)] =
            [0, 1].map(|object| edges(axis, reach, tables, |attribute| read(object, attribute)));
        high.compare(Comparison::GreaterOrEqual, other_low)
            .combine(Operation::And, low.compare(Comparison::LessOrEqual, other_high))
    });
    across.combine(Operation::And, up)
}

/// The lower and the upper edge of one object's box along one axis.
fn edges(
    [position, size, offset]: [Attribute; 3],
    reach: Reach,
    tables: &[TablePlan],
    mut read: impl FnMut(Attribute) -> Expression,
) -> (Expression, Expression) {
    let mut low = read(position);
    let mut size = read(size);
    // The offsets have a column only in a game where a box can lie away from its object's position.
    if tables[offset.column().index()].length != Some(0) {
        let offset = read(offset);
        low = low.combine(Operation::Add, offset.clone());
        // A line that runs backwards has its negative size as its offset.
        let runs_backwards = size.clone().compare(Comparison::Equal, offset);
        let length = Expression::new(Type::Int, Operation::Abs, [size.clone()]);
        size = Expression::new(Type::Int, Operation::Select, [runs_backwards, length, size]);
    }
    let high = low.clone().combine(Operation::Add, size);
    if reach == Reach::Touches {
        return (low, high);
    }
    let margin = read(Attribute::Proximity);
    (low.combine(Operation::Subtract, margin.clone()), high.combine(Operation::Add, margin))
}
