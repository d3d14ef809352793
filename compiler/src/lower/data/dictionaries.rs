//! Dictionaries. Finding, adding and removing a key are written in gpl, in `stdlib/dictionaries.gpl`.

use std::ops::Range;

use gpl_abi::builtins::Builtin;
use gpl_abi::manifest::SiteId;
use gpl_abi::value::Type;

use super::paths::Reached;
use super::values::all_of;
use super::{Access, Parts, Path};
use crate::check::tree;
use crate::ir::{Comparison, Expression, Operation, Statement};
use crate::lower::Lowerer;
use crate::lower::arguments::Argument;
use crate::resolve::Intrinsic;
use crate::resolve::definitions::RoutineId;
use crate::resolve::element::Element;
use crate::semantics::operators::compare;
use crate::source::Span;

impl Lowerer<'_> {
    /// Calls one of the library's functions on a dictionary's tables. Returns the position that it gives.
    fn search(
        &mut self,
        routine: RoutineId,
        tables: &Parts,
        dictionary: Element,
        key: &Parts,
        span: Span,
    ) -> Expression {
        let arguments = vec![
            Argument::Path(Path::of(tables.clone(), dictionary, "")),
            Argument::Parts(key.clone()),
        ];
        self.invoke(routine, Vec::new(), arguments, (span, ""))
            .expect("each gives a position")
            .remove(0)
    }

    /// The value for a key. To read a missing one gives the default, and to write one adds it.
    pub(super) fn entry_of(
        &mut self,
        reached: &Reached,
        (key, span): (&Parts, Span),
        dictionary: Element,
        wanted: Option<Range<usize>>,
        access: Access,
    ) -> Reached {
        let tables: Parts =
            (0..reached.parts.len()).map(|leaf| self.table_at(reached, leaf, access)).collect();
        let routines = self.tree.dictionaries[&dictionary];
        let routine = if access == Access::Read { routines.find } else { routines.add };
        let position = self.search(routine, &tables, dictionary, key, span);
        let value = dictionary.parts()[1];
        let defaults = self.default_parts(value);
        self.share(&defaults, value);
        let leaves = self.leaves(value);
        let wanted = wanted.unwrap_or(0..leaves.len());
        let part = |leaf: usize| {
            let table = tables[key.len() + leaf].clone();
            let ty = leaves[leaf].storage();
            if access == Access::Read {
                let is_there =
                    position.clone().compare(Comparison::GreaterOrEqual, Expression::int(0));
                let element = Expression::element(ty, table, position.clone());
                return Expression::new(
                    ty,
                    Operation::Select,
                    [is_there, element, defaults[leaf].clone()],
                );
            }
            // A dictionary that is full has reported that, and gives -1.
            let operands = [position.clone(), Expression::length(table.clone()), table.clone()];
            Expression::element(
                ty,
                table,
                Expression::new(Type::Int, Operation::CheckIndex(SiteId::SILENT), operands),
            )
        };
        Reached {
            parts: wanted.clone().map(part).collect(),
            leaves: leaves[wanted].to_vec(),
            are_elements: true,
        }
    }

    pub(super) fn dictionary_of(
        &mut self,
        entries: &[[tree::Expression; 2]],
        element: Element,
    ) -> Parts {
        let tables = self.temporary_holder(element);
        for [key, value] in entries {
            let mut entry =
                self.parts_in_order(&[(key, element.parts()[0]), (value, element.parts()[1])]);
            let path = Path::of(tables.clone(), element, "").key(self.settled(entry.remove(0)));
            self.write(&path, entry.remove(0), key.span);
        }
        tables
    }

    /// `length`, `contains`, `remove` or `clear`.
    pub(in crate::lower) fn dictionary_operation(
        &mut self,
        intrinsic: Intrinsic,
        path: &Path,
        key: Option<Argument>,
        span: Span,
    ) -> Option<Expression> {
        let key =
            key.map(|key| self.parts_of(key, path.element.parts()[0], span)).unwrap_or_default();
        let key = self.settled(key);
        let access = if matches!(intrinsic, Intrinsic::Length | Intrinsic::Contains) {
            Access::Read
        } else {
            Access::Write
        };
        let tables = self.tables(path, span, access);
        let routines = self.tree.dictionaries[&path.element];
        match intrinsic {
            Intrinsic::Length => {
                let removed = mark(&tables, Expression::int(0));
                return Some(
                    Expression::length(tables[0].clone()).combine(Operation::Subtract, removed),
                );
            }
            Intrinsic::Contains => {
                let position = self.search(routines.find, &tables, path.element, &key, span);
                return Some(position.compare(Comparison::GreaterOrEqual, Expression::int(0)));
            }
            Intrinsic::Remove => {
                _ = self.search(routines.remove, &tables, path.element, &key, span)
            }
            _ => tables.into_iter().for_each(|table| {
                self.emit(Statement::call(Builtin::Clear, [table, SiteId::SILENT.into()]))
            }),
        }
        None
    }

    /// Stirs a key's parts into one int. The library mixes that further.
    pub(in crate::lower) fn hash(&self, key: Parts) -> Expression {
        const MULTIPLIER: i32 = 0x2F0B_4C47;
        let ints = key.into_iter().map(|part| match part.ty {
            Type::String => Expression::call(Builtin::HashText, [part]),
            Type::Reference => Expression::new(Type::Int, Operation::Referent, [part]),
            _ => part,
        });
        let stir = |hash: Expression, next| {
            hash.combine(Operation::Multiply, Expression::int(MULTIPLIER))
                .combine(Operation::Add, next)
        };
        ints.reduce(stir).expect("a key has a leaf")
    }

    /// Unlike `==`, this tells destroyed objects apart, so that their entries can still be removed.
    pub(in crate::lower) fn is_same_key(&self, one: Parts, other: Parts) -> Expression {
        all_of(
            one.into_iter().zip(other).map(|(one, other)| compare(one, Comparison::Equal, other)),
        )
    }
}

/// The first mark is the count of removed entries, and each later one says whether an entry is one of them.
/// Those that are not there are 0.
pub fn mark(tables: &[Expression], position: Expression) -> Expression {
    let marks = tables[tables.len() - 2].clone();
    let is_there = position.clone().compare(Comparison::Less, Expression::length(marks.clone()));
    Expression::new(
        Type::Int,
        Operation::Select,
        [is_there, Expression::element(Type::Int, marks, position), Expression::int(0)],
    )
}
