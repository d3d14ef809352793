//! The parts of an expression, and the operators on them.

use gpl_abi::builtins::Builtin;
use gpl_abi::data::Datum;
use gpl_abi::value::Type;

use super::{Parts, Path};
use crate::check::tree::{self, Assignment, ExpressionKind};
use crate::ir::{Comparison, Expression, Operation, Statement};
use crate::lower::{Lowered, Lowerer};
use crate::resolve::element::Element;
use crate::semantics::operators;
use crate::source::Span;
use crate::syntax::ast::BinaryOperator;

impl Lowerer<'_> {
    /// Lowers a value for a variable of a type that holds it.
    pub(in crate::lower) fn parts(&mut self, value: &tree::Expression, element: Element) -> Parts {
        match &value.kind {
            _ if element.is_single() => vec![self.converted(value, element.into())],
            ExpressionKind::None => self.default_parts(element),
            ExpressionKind::Data(datum) => {
                self.note_literals(datum, value.span);
                self.constant_parts(datum, element)
            }
            ExpressionKind::Record(given) => self.record(given, element),
            ExpressionKind::List(values) => self.list_of(values, element, value.span),
            ExpressionKind::Dictionary(entries) => self.dictionary_of(entries, element),
            ExpressionKind::Copy(original) => self.parts(original, element),
            ExpressionKind::Choice(operands) => self.choose_parts(operands, element),
            ExpressionKind::Call(call) => self.call(call).expect("a call for a value returns one"),
            ExpressionKind::Unary(_, vector) => {
                let negate = |part| Expression::new(Type::Double, Operation::Negate, [part]);
                self.parts(vector, element).into_iter().map(negate).collect()
            }
            ExpressionKind::Binary(operator, operands) => {
                let [left, right] = self.operands_of_vector(operands);
                self.vector_arithmetic(*operator, left, right, value.span)
            }
            _ if let Some(known) = self.known_function(value) => {
                self.closure(known, element, value.span)
            }
            _ => {
                let path = self.path_to(value);
                self.read(&path, value.bare_span)
            }
        }
    }

    /// A constant list, as tables that can be looked into.
    pub(super) fn constant_data(&mut self, datum: &Datum, element: Element, span: Span) -> Parts {
        self.note_literals(datum, span);
        self.constant_holder(datum, element)
    }

    fn note_literals(&mut self, datum: &Datum, span: Span) {
        datum.any(&mut |part| {
            if let Datum::Text(text) = part {
                self.program.literal_spans.entry(text.clone()).or_insert(span);
            }
            false
        });
    }

    /// Keeps a value as it is now, through whatever the operands that follow it do.
    pub(in crate::lower) fn guard(
        &mut self,
        value: Parts,
        element: Element,
        later: &[&tree::Expression],
    ) -> Parts {
        match later.iter().any(|operand| operand.any(&tree::Expression::is_call)) {
            false => value,
            true if later.iter().any(|operand| self.may_change_lists(operand)) => {
                self.copy_of(value, element)
            }
            true => self.settled(value),
        }
    }

    /// Lowers values from left to right, each for a type.
    pub(in crate::lower) fn parts_in_order(
        &mut self,
        values: &[(&tree::Expression, Element)],
    ) -> Vec<Parts> {
        let sources: Vec<_> = values.iter().map(|(value, _)| *value).collect();
        let lower = |(position, &(value, element))| {
            let parts = self.parts(value, element);
            self.guard(parts, element, &sources[position + 1..])
        };
        values.iter().enumerate().map(lower).collect()
    }

    fn record(&mut self, given: &[(usize, tree::Expression)], element: Element) -> Parts {
        let types: Vec<_> =
            self.names.types.fields(element).into_iter().map(|(_, element)| element).collect();
        let values: Vec<_> =
            given.iter().map(|(position, value)| (value, types[*position])).collect();
        let has_several_lists =
            types.iter().filter(|field| self.names.types.has_lists(**field)).count() > 1;
        let mut parts = self.default_parts(element);
        for ((position, _), mut value) in given.iter().zip(self.parts_in_order(&values)) {
            // In `pair = Pair(pair.second, pair.first)`, storing one list would change the other.
            if has_several_lists && self.names.types.has_lists(types[*position]) {
                value = self.copy_of(value, types[*position]);
            }
            let start: usize =
                types[..*position].iter().map(|field| self.names.types.width(*field)).sum();
            parts.splice(start..start + value.len(), value);
        }
        parts
    }

    fn list_of(&mut self, values: &[tree::Expression], element: Element, span: Span) -> Parts {
        let tables = self.temporary_holder(element);
        let list = self.certain_list(tables.clone(), element.parts()[0], span);
        for value in values {
            let value = self.parts(value, element.parts()[0]);
            self.push(&list, value);
        }
        tables
    }

    fn choose_parts(
        &mut self,
        [condition, one, other]: &[tree::Expression; 3],
        element: Element,
    ) -> Parts {
        let condition = self.expression(condition).ir;
        let result = self.temporary_holder(element);
        // A wait in an arm saves the result as it is by then, so it has to be a whole value.
        if self.is_resumable() {
            let default = self.default_parts(element);
            self.copy_parts(&result, default, element);
        }
        let [then, otherwise] = [one, other].map(|arm| {
            let fill = |lowerer: &mut Self| {
                let value = lowerer.parts(arm, element);
                lowerer.copy_parts(&result, value, element);
            };
            self.collect(fill).0
        });
        self.emit(Statement::If { condition, then, otherwise });
        result
    }

    /// Each side as two doubles. A number stands for both.
    fn operands_of_vector(&mut self, operands: &[tree::Expression; 2]) -> [Parts; 2] {
        let sides = self
            .parts_in_order(&operands.each_ref().map(|operand| (operand, vector_operand(operand))));
        let mut sides = sides.into_iter().map(|side| self.as_pair(side));
        [(); 2].map(|()| sides.next().expect("there are two"))
    }

    fn as_pair(&mut self, mut side: Parts) -> Parts {
        if side.len() == 1 { vec![self.frozen(side.remove(0)); 2] } else { side }
    }

    fn vector_arithmetic(
        &mut self,
        operator: BinaryOperator,
        left: Parts,
        right: Parts,
        span: Span,
    ) -> Parts {
        let combine =
            |(left, right)| operators::binary(operator, left, right, || self.site(span, ""));
        left.into_iter().zip(right).map(combine).collect()
    }

    pub(in crate::lower) fn assign_to_path(
        &mut self,
        Assignment { target, operator, value }: &Assignment,
    ) {
        let mut path = self.path_to(target);
        if value.any(&tree::Expression::is_call) {
            self.freeze(&mut path);
        }
        let span = target.bare_span;
        let Some(operator) = *operator else {
            let value = self.parts(value, path.element);
            return self.write(&path, value, span);
        };
        if target.ty.is_compound() {
            let operand = self.parts(value, vector_operand(value));
            let operand = self.settled(operand);
            let operand = self.as_pair(operand);
            return self.update(&path, span, |lowerer, old| {
                lowerer.vector_arithmetic(operator, old, operand, span)
            });
        }
        let mut operand = self.expression(value);
        if !path.steps.is_empty() {
            operand.ir = self.keep(operand.ir);
        }
        self.update(&path, span, |lowerer, mut old| {
            vec![lowerer.binary(
                operator,
                Lowered { ir: old.remove(0), ty: target.ty, span },
                operand,
            )]
        });
    }

    /// `==` or `!=`, with a struct, a list, a dictionary or a function on either side.
    pub(in crate::lower) fn compare_wholes(
        &mut self,
        operator: BinaryOperator,
        operands: &[tree::Expression; 2],
    ) -> Expression {
        let element =
            operands.iter().find_map(|operand| operand.ty.element()).expect("one side has a type");
        let mut sides = self.parts_in_order(&operands.each_ref().map(|operand| (operand, element)));
        let [left, right] = [sides.remove(0), sides.remove(0)];
        let is_equal = match operands.iter().any(|operand| operand.ty == tree::Type::None) {
            true => left[0].clone().compare(Comparison::Equal, right[0].clone()),
            false => self.are_equal(left, right, element),
        };
        if operator == BinaryOperator::Equal {
            is_equal
        } else {
            is_equal.compare(Comparison::Equal, Expression::int(0))
        }
    }

    pub(in crate::lower) fn are_equal(
        &mut self,
        left: Parts,
        right: Parts,
        element: Element,
    ) -> Expression {
        // Two dictionaries can be equal although their tables differ.
        if self.names.types.holds_any(element, &|part| {
            matches!(part, Element::Dictionary(_) | Element::Function(_))
        }) {
            let holders =
                [self.show_to_runtime(left, element, 0), self.show_to_runtime(right, element, 1)];
            return self.keep(Expression::call(Builtin::AreEqual, holders));
        }
        let leaves = self.leaves(element);
        let compare = |((left, right), leaf): ((Expression, Expression), gpl_abi::data::Leaf)| {
            match leaf.ty {
                _ if leaf.is_list() => {
                    self.keep(Expression::call(Builtin::AreListsEqual, [left, right]))
                }
                Type::Reference => left.resolved().compare(Comparison::Equal, right.resolved()),
                _ => operators::compare(left, Comparison::Equal, right),
            }
        };
        all_of(left.into_iter().zip(right).zip(leaves).map(compare))
    }

    /// A value as source would write it.
    pub(in crate::lower) fn text_of(
        &mut self,
        value: Parts,
        element: Element,
        span: Span,
    ) -> Expression {
        let holder = self.show_to_runtime(value, element, 0);
        let site = self.site(span, "");
        self.keep(Expression::call(Builtin::Describe, [holder, site.into()]))
    }

    /// A variable that stays in its holder, however often it is read.
    pub(in crate::lower) fn pin(&mut self, path: &Path) {
        if let super::Root::Variable { parts, .. } = &path.root {
            parts
                .iter()
                .filter_map(super::local_in)
                .for_each(|local| _ = self.builder.movable.remove(&local));
        }
    }
}

pub fn all_of(conditions: impl Iterator<Item = Expression>) -> Expression {
    conditions.reduce(|all, next| all.combine(Operation::And, next)).expect("a value has a leaf")
}

fn vector_operand(operand: &tree::Expression) -> Element {
    operand
        .ty
        .element()
        .filter(|_| operand.ty.is_compound())
        .unwrap_or(Element::Scalar(Type::Double))
}
