//! Which attributes an object has, and what a write to one entails besides storing the value.

use gpl_abi::attribute::{Attribute, Shape, TRIANGLE_HEIGHT};
use gpl_abi::builtins::Builtin;
use gpl_abi::value::{Type, Value};

use super::Checker;
use super::types::Ty;
use crate::diagnostics::{did_you_mean, either};
use crate::ir::{Expression, Operation, Statement};
use crate::source::Span;
use crate::syntax::ast::Kind;

impl Checker<'_> {
    pub(super) fn attribute(&self, kind: Kind, name: &str) -> Option<Attribute> {
        let private =
            || Attribute::ALL.iter().copied().find(|attribute| attribute.info().name == name);
        match name.starts_with('_') {
            true => private().filter(|_| self.is_in_library()),
            false => named(kind, name)
                .filter(|attribute| self.project.lacks_module_for(*attribute).is_none()),
        }
    }

    /// For an attribute that other kinds of object have, or that comes with a module.
    pub(super) fn lack_hint(&self, kind: Kind, name: &str) -> Option<String> {
        if let Some(attribute) = named(kind, name) {
            let module = self.project.lacks_module_for(attribute)?;
            return Some(format!("it comes with `import {module};`"));
        }
        let mut owners: Vec<_> = Shape::ALL
            .into_iter()
            .filter_map(|shape| Some((shape, shape.attribute(name)?)))
            .collect();
        if owners.iter().any(|(_, own)| self.project.lacks_module_for(*own).is_none()) {
            owners.retain(|(_, own)| self.project.lacks_module_for(*own).is_none());
        }
        let &(owner, attribute) = owners.first()?;
        let import = (self.project.lacks_module_for(attribute))
            .map_or(String::new(), |module| format!(", with `import {module};`"));
        let owners: Vec<_> =
            owners.iter().map(|(shape, _)| Ty::Object(Kind::Shape(*shape)).in_words()).collect();
        let advice = instead_of(attribute, kind, owner);
        Some(format!("only {} has `{name}`{import}; {advice}", either(&owners)))
    }

    pub(super) fn attribute_hint(&self, kind: Kind, name: &str) -> Option<String> {
        if let Some(hint) = self.lack_hint(kind, name) {
            return Some(hint);
        }
        if self.has_objects() && self.field_names().any(|member| member == name) {
            return Some(format!(
                "only an object has the member `{name}`; declare this as `object`"
            ));
        }
        let own = Attribute::ALL
            .iter()
            .filter(|attribute| self.attribute(kind, attribute.info().name) == Some(**attribute));
        let mut names: Vec<_> = own.map(|attribute| attribute.info().name).collect();
        // These are too far from `w` and `h` to count as slips, yet they are the likeliest guesses.
        if ["width", "height"].contains(&name) {
            return Some(format!("did you mean `{}`?", &name[..1]));
        }
        did_you_mean(name, names.iter().copied()).or_else(|| {
            names.retain(|name| !name.starts_with("user_"));
            Some(format!(
                "a {kind} has {}, and `user_int` and its kin for your own values",
                names.join(", ")
            ))
        })
    }

    /// `object` is evaluated several times, so it must be a constant or a plain load.
    pub(super) fn write_attribute(
        &mut self,
        kind: Kind,
        attribute: Attribute,
        object: &Expression,
        value: Expression,
        span: Span,
    ) {
        if attribute == Attribute::Class {
            let arguments = vec![object.clone().referred(), value, self.callers_site(span, "")];
            return self.call_objects("_set_class", arguments, span);
        }
        let site = matches!(
            attribute,
            Attribute::Filename | Attribute::Image | Attribute::Font | Attribute::Sprite
        )
        .then(|| self.callers_site(span, ""));
        let for_shape = |shape, value| write(shape, attribute, object, value, site.clone());
        if let Kind::Shape(shape) = kind {
            return self.frame.code.extend(for_shape(shape, value));
        }
        let value = self.keep(value);
        let plain = for_shape(Shape::Rectangle, value.clone());
        let cases = Shape::ALL
            .into_iter()
            .map(|shape| (vec![shape as i32], for_shape(shape, value.clone())));
        let cases: Vec<_> = cases.filter(|(_, special)| *special != plain).collect();
        if cases.is_empty() {
            return self.frame.code.extend(plain);
        }
        self.emit(Statement::Switch {
            value: Expression::call(Builtin::ShapeOf, [object.clone()]),
            cases,
            otherwise: plain,
        });
    }
}

/// What to write for an attribute that `kind` lacks and `owner` has.
fn instead_of(attribute: Attribute, kind: Kind, owner: Shape) -> String {
    let info = attribute.info();
    let is_size = ["radius", "size", "scale"].contains(&info.name);
    match kind {
        Kind::Any => format!("declare this as `{owner}` in place of `shape`"),
        Kind::Shape(Shape::Object) => format!(
            "declare a separate `{owner}` to show it, or `member {} {};` for a value of your own",
            info.ty, info.name
        ),
        Kind::Shape(shape) if is_size => {
            let own = match shape {
                Shape::Circle => "`radius`",
                Shape::Triangle | Shape::Textbox => "`size`",
                Shape::Pixmap => "`scale`",
                _ => "`w` and `h`",
            };
            format!("for the size of a {shape}, write {own}")
        }
        Kind::Shape(shape) => format!("declare this as `{owner}` in place of `{shape}`"),
    }
}

/// An object of any shape has the attributes that all shapes have.
fn named(kind: Kind, name: &str) -> Option<Attribute> {
    match kind {
        Kind::Shape(shape) => shape.attribute(name),
        Kind::Any => {
            let is_common = |attribute: &Attribute| {
                Shape::ALL.into_iter().all(|shape| attribute.belongs_to(shape))
            };
            Shape::Rectangle.attribute(name).filter(is_common)
        }
    }
}

fn write(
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
        (Shape::Textbox, X | Width | Height | Text | TextSize | Spacing | Align | Font)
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
