//! Loops, and the jumps out of them.

use gpl_abi::attribute::Attribute;
use gpl_abi::builtins::Builtin;
use gpl_abi::frame_plan::Standing;
use gpl_abi::value::Type;

use super::frame::Exits;
use super::keys::extents;
use super::scope::{Access, Array, Growth, Meaning, Storage};
use super::types::{Argument, Ty, Typed};
use super::{Checker, errors};
use crate::diagnostics::Diagnostic;
use crate::ir::{Comparison, Expression, Label, Place, Statement};
use crate::source::Span;
use crate::syntax::ast::{self, Each, Element, Kind, Loop};

/// Cranelift's time grows with the cube of this.
const MAX_LOOP_DEPTH: usize = 100;

impl<'a> Checker<'a> {
    /// `for (start; condition; step)` and `while (condition)`.
    pub(super) fn repeat(&mut self, repeat: &'a Loop<'a>, span: Span) {
        self.scope.open();
        self.statements(repeat.start.as_slice());
        let (mut test, condition) = self.collect(|checker| checker.expression(&repeat.condition));
        let step = self.body(repeat.step.as_slice());
        let (mut body, mut end) = self.loop_body(&repeat.body, condition.span);
        self.scope.close();
        let mut condition = self.require_int(
            condition,
            |condition| errors::loop_condition(repeat.word, condition),
            span,
        );
        // A condition that takes statements is tested at the top of the body.
        if !test.is_empty() {
            let leave = Statement::Break(*end.get_or_insert_with(|| self.block().add_label()));
            let condition = std::mem::replace(&mut condition, Expression::int(1));
            test.push(Statement::If { condition, then: Vec::new(), otherwise: vec![leave] });
            body.splice(0..0, test);
        }
        self.frame
            .code
            .extend(Statement::labelled(end, vec![Statement::Loop { condition, body, step }]));
    }

    /// Also returns the label for after the loop, if a `break` needs one.
    fn loop_body(
        &mut self,
        body: &'a [ast::Statement<'a>],
        header: Span,
    ) -> (Vec<Statement>, Option<Label>) {
        if self.frame.exits.iter().filter(|exits| exits.is_loop).count() == MAX_LOOP_DEPTH {
            self.complain(Diagnostic::error(
                header,
                format!("loops nest more than {MAX_LOOP_DEPTH} deep here"),
            ));
        }
        self.frame.exits.push(Exits { is_loop: true, ..Exits::default() });
        let body = self.body(body);
        let exits = self.frame.exits.pop().unwrap_or_default();
        (Statement::labelled(exits.end_of_round, body), exits.end)
    }

    /// `continue`, or else `break`.
    pub(super) fn jump(&mut self, is_continue: bool, span: Span) {
        let Some(exits) = self.frame.exits.iter_mut().rfind(|exits| exits.is_loop || !is_continue)
        else {
            let message = if is_continue {
                "`continue` is outside any loop"
            } else {
                "`break` is outside any loop or switch"
            };
            return self.complain(Diagnostic::error(span, message));
        };
        let label = if is_continue { &mut exits.end_of_round } else { &mut exits.end };
        let label = *label
            .get_or_insert_with(|| self.program.functions[self.frame.block.index()].add_label());
        self.emit(Statement::Break(label));
    }

    /// `for (item in collection)`
    pub(super) fn each(&mut self, each: &'a Each<'a>) {
        let (collection, is_own_copy) = match self.argument(&each.collection) {
            Argument::Value(class) if class.ty == Ty::OBJECT => (self.heirs(class), true),
            other => (other, false),
        };
        let position = Expression::local(self.block().add_local(Type::Int), Type::Int);
        let dimensions = match &collection {
            Argument::Array(Array { storage: Storage::Objects(_), dimensions, .. }, _) => {
                extents(dimensions)
            }
            _ => Vec::new(),
        };
        let may_be_destroyed = !dimensions.is_empty() && self.project.destroys;
        self.mark(&position, Standing::Position { dimensions });
        self.name_local(&position, "for");
        let item = self.item_of(each, &collection, &position);
        self.scope.open();
        self.bind(
            each.item,
            Meaning::Value { ty: item.ty, ir: item.ir.clone(), access: Access::Item },
            None,
        );
        let (mut body, end) = self.loop_body(&each.body, each.item.span);
        self.scope.close();

        let (count, element) = match collection {
            Argument::Array(array, _) if matches!(array.storage, Storage::Objects(_)) => {
                (array.element_count(), None)
            }
            Argument::Array(array, _) => {
                let array = if !is_own_copy && may_change(&array, &body) {
                    self.snapshot(&array)
                } else {
                    array
                };
                (array.element_count(), Some(array.at(position.clone())))
            }
            Argument::Value(text) => {
                let copy = Expression::local(self.temporary(Type::String), Type::String);
                let text = self.coerce(text, Ty::Scalar(Type::String));
                self.emit(Statement::store(copy.clone(), text));
                let text = copy;
                let character = Expression::call(
                    Builtin::Slice,
                    [text.clone(), position.clone(), position.clone().plus(1)],
                );
                (Expression::call(Builtin::TextLength, [text]), Some(character))
            }
        };
        if item.ir.ty == Type::Reference {
            body = vec![Statement::when(item.ir.clone().resolved(), body)];
        }
        if may_be_destroyed {
            body = vec![Statement::when(item.ir.clone().is_alive(), body)];
        }
        if let Some(element) = element {
            let value = self.coerce(Typed::scalar(element, item.span), item.ty);
            body.insert(0, Statement::store(item.ir, value));
        }
        let (condition, step) = (
            position.clone().compare(Comparison::Less, count),
            Statement::store(position.clone(), position.clone().plus(1)),
        );
        self.emit(Statement::store(position, Expression::int(0)));
        self.frame.code.extend(Statement::labelled(
            end,
            vec![Statement::Loop { condition, body, step: vec![step] }],
        ));
    }

    /// The objects in play that inherit from a class, as they are now.
    fn heirs(&mut self, class: Typed) -> Argument {
        let (span, class) = (class.span, self.object_itself(class));
        let table = self.local_table(Type::Reference, Vec::new(), None);
        self.emit(Statement::call(Builtin::ListHeirs, [table.clone(), class]));
        let (dimensions, element) =
            (vec![Expression::length(table.clone())], Element::Object(Kind::OBJECT));
        Argument::Array(
            Array {
                storage: Storage::Numbered(table),
                element,
                dimensions,
                growth: Growth::Fixed,
                is_const: true,
                is_row: false,
            },
            span,
        )
    }

    /// What the loop's variable stands for: a local, or one of the declared objects.
    fn item_of(&mut self, each: &Each, collection: &Argument, position: &Expression) -> Typed {
        let span = each.item.span;
        let found = match collection {
            Argument::Array(array, _) if !array.is_row => Ty::from(array.element),
            Argument::Value(Typed { ty: text @ Ty::Scalar(Type::String), .. }) => *text,
            other => {
                let error = Diagnostic::error(
                    other.span(),
                    "`in` takes an array, a list, a string or a class",
                );
                self.complain(
                    error
                        .label(format!("this is {}", other.in_words()))
                        .follow_on_if(other.is_invalid()),
                );
                Ty::Invalid
            }
        };
        let ty = each.element.map_or(found, Ty::from);
        if !ty.holds(found) {
            self.complain(errors::cannot_hold(
                each.item.text,
                ty,
                &Typed { ty: found, ..Typed::invalid(collection.span()) },
            ));
        }
        let ir = match collection {
            Argument::Array(array @ Array { storage: Storage::Objects(_), .. }, _) => {
                array.at(position.clone())
            }
            _ => Expression::local(self.block().add_local(ty.storage()), ty.storage()),
        };
        Typed { ty, ir, span }
    }

    /// A loop visits the elements that there were when it began, so one that may change them works on a copy.
    fn snapshot(&mut self, array: &Array) -> Array {
        let copy = self.local_table(Ty::from(array.element).storage(), Vec::new(), None);
        self.emit(Statement::call(Builtin::CopyTable, [copy.clone(), array.storage.number()]));
        Array {
            dimensions: vec![Expression::length(copy.clone())],
            storage: Storage::Numbered(copy),
            ..array.clone()
        }
    }
}

fn may_change(array: &Array, body: &[Statement]) -> bool {
    let is_in_array = |place| match (place, &array.storage) {
        (Place::Element(written), Storage::Table(own)) => written == *own,
        (Place::Element(written), _) => Attribute::of_column(written).is_none(),
        _ => matches!(place, Place::Indirect | Place::Length),
    };
    let mut changes = |statement: &Statement| match statement {
        Statement::Call { .. } => true,
        Statement::Assign(target, _) if is_in_array(target.place) => true,
        _ => statement.changes_memory(),
    };
    body.iter().any(|statement| statement.any(&mut changes))
}
