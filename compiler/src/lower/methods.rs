//! How a call finds the body of a method.
//!
//! It looks up the number of the body in its object's row of the method table, and hands that to the
//! selector's *dispatcher*, a function that switches on it. So every call in the IR is a direct one, which
//! the optimiser can inline.

use gpl_abi::attribute::Attribute;
use gpl_abi::builtins::Builtin;
use gpl_abi::frame_plan::Standing;
use gpl_abi::value::Type;

use super::Lowerer;
use super::arguments::Argument;
use crate::check::tree::Call;
use crate::ir::{Expression, Operation, Place, Statement};
use crate::resolve::methods::{Body, Selector, SelectorId};

/// What `super` needs to know of the method that is being lowered.
#[derive(Clone)]
pub struct Owner {
    class: usize,
    receiver: Expression,
    /// The object whose function the method is in.
    holder: Expression,
}

impl Lowerer<'_> {
    /// A method takes its object, and in an array's block the element that holds it.
    pub(super) fn begin_method(&mut self, class: usize) {
        let declaration = &self.names.classes[class];
        let mut parameter = || {
            let object = self.int_parameter(Standing::Object);
            self.name_local(&object, "this.object");
            object
        };
        let object = parameter();
        let holder = if declaration.is_array {
            parameter()
        } else {
            Expression::int(declaration.number as i32)
        };
        // `Name:` changes the active object, but not the one that `super` is called for.
        self.begin_with_active(object.clone().referred());
        let receiver = self.function().add_local(Type::Reference);
        self.emit(Statement::set_local(receiver, object.referred()));
        self.function().has_living_receiver = true;
        self.function().names.push((receiver, "super".into()));
        self.builder.owner =
            Some(Owner { class, receiver: self.function().load(receiver), holder });
    }

    /// The hidden arguments of a call on `object`, which is an int that can be used twice.
    pub(super) fn dispatch(
        &mut self,
        selector: SelectorId,
        object: Expression,
        site: Expression,
    ) -> Vec<Expression> {
        vec![object.clone(), self.body_number(selector, object.clone()), object, site]
    }

    /// The same for a call through `super`.
    pub(super) fn dispatch_upwards(
        &mut self,
        selector: SelectorId,
        call: &Call,
    ) -> Vec<Expression> {
        let Owner { class, receiver, holder } =
            self.builder.owner.clone().expect("`super` is only in a method");
        let start = self.keep(Expression::attribute(Attribute::Class, holder).resolved());
        let number = match self.names.classes[class].number {
            0 => Expression::int(default_before(self.names.methods.selector(selector), class)),
            _ => self.body_number(selector, start.clone()),
        };
        vec![
            self.dereference(receiver, call.span, "this"),
            number,
            start,
            self.callers_site(call.name_span, &call.name),
        ]
    }

    /// The row of object 0 has the defaults, which is just what `super` needs at the top of a chain.
    fn body_number(&mut self, id: SelectorId, start: Expression) -> Expression {
        let selector = self.names.methods.selector(id);
        if selector.bodies.iter().all(|body| body.default_of.is_some()) {
            return Expression::int(default_before(selector, usize::MAX));
        }
        let known = self.program.manifest.classes.method_table;
        let table =
            known.unwrap_or_else(|| self.program.add_table("methods".into(), Type::Int, None));
        self.program.manifest.classes.method_table = Some(table);
        let position = Expression::attribute(Attribute::Methods, start).plus(id.0 as i32);
        Expression::new(Type::Int, Operation::Load(Place::Element(table)), [position])
    }

    /// Tells the runtime which declaration has which bodies.
    pub(super) fn connect_methods(&mut self) {
        for (number, selector) in (0..).zip(&self.names.methods.selectors) {
            let classes = &mut self.program.manifest.classes;
            classes.default_methods.push(default_before(selector, usize::MAX));
            for (body_number, body) in (1..).zip(&selector.bodies) {
                if let Some(position) = self.names.classes[body.class].number.checked_sub(1) {
                    classes.declarations[position as usize].methods.push((number, body_number));
                }
            }
        }
    }

    /// What a dispatcher takes before the method's own arguments: the object, the number of the body, the
    /// object from which the search began, and the site of the call.
    pub(super) fn begin_dispatcher(&mut self) -> Vec<Expression> {
        let hidden = [Standing::Object, Standing::Plain, Standing::Object, Standing::Site]
            .map(|standing| self.int_parameter(standing));
        self.builder.given_site = Some(hidden[3].clone());
        hidden.into()
    }

    pub(super) fn dispatcher(
        &mut self,
        selector: SelectorId,
        hidden: &[Expression],
        arguments: Vec<Argument>,
    ) {
        let [object, number, start, site] = hidden else { unreachable!("there are four") };
        let bodies = &self.names.methods.selector(selector).bodies;
        let case = |(number, body): (i32, &Body)| {
            let class = &self.names.classes[body.class];
            let holder = class.is_array.then(|| {
                Expression::call(
                    Builtin::Holder,
                    [start.clone(), Expression::int(class.number as i32)],
                )
            });
            let hidden = [object.clone()].into_iter().chain(holder).collect();
            let place = (self.routine(body.routine).name.span, "");
            let call = |lowerer: &mut Self| {
                let result = lowerer.invoke(body.routine, hidden, arguments.clone(), place);
                lowerer.return_parts(result);
            };
            (vec![number], self.collect(call).0)
        };
        let switch = Statement::Switch {
            value: number.clone(),
            cases: (1..).zip(bodies).map(case).collect(),
            otherwise: vec![Statement::call(Builtin::NoMethod, [object.clone(), site.clone()])],
        };
        // A use of `none` has been reported by the caller.
        self.emit(Statement::when(object.clone(), [switch]));
        self.return_default();
    }
}

/// The number of the last default body in the `object` items before one, or 0.
fn default_before(selector: &Selector, class: usize) -> i32 {
    let position =
        selector.bodies.iter().rposition(|body| body.default_of.is_some() && body.class < class);
    position.map_or(0, |position| position as i32 + 1)
}
