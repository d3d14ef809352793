//! The conditions under which a sweep is safe: every index is in range in every round that is left,
//! and no round uses an element that an earlier one of its group writes.

use gpl_abi::memory::TableId;
use gpl_abi::value::Type;

use super::Tables;
use super::values::Linear;
use crate::ir::operators;
use crate::ir::{Comparison, Expression, Operation};
use crate::opt::loops::Count;

#[derive(PartialEq)]
struct Access {
    ty: Type,
    table: Expression,
    index: Linear,
}

#[derive(PartialEq)]
enum Need {
    InRange(Linear, Expression),
    NotZero(Expression),
}

#[derive(Default)]
pub struct Guards {
    /// The conditions to test. Their order matters, as each may rely on the earlier ones.
    needs: Vec<Need>,
    reads: Vec<Access>,
    writes: Vec<Access>,
    /// The elements that all rounds add to.
    totals: Vec<Access>,
}

fn add_new<T: PartialEq>(list: &mut Vec<T>, item: T) {
    list.extend((!list.contains(&item)).then_some(item));
}

impl Guards {
    pub fn check(&mut self, index: Linear, length: Expression) {
        add_new(&mut self.needs, Need::InRange(index, length));
    }

    pub fn require(&mut self, value: Expression) {
        add_new(&mut self.needs, Need::NotZero(value));
    }

    pub fn note_read(&mut self, ty: Type, table: Expression, index: Linear) {
        add_new(&mut self.reads, Access { ty, table, index });
    }

    pub fn note_write(&mut self, ty: Type, table: Expression, index: Linear) {
        add_new(&mut self.writes, Access { ty, table, index });
    }

    pub fn has_other_write(&self, table: &Expression, index: &Linear) -> bool {
        self.writes.iter().any(|write| write.table == *table && write.index != *index)
    }

    pub fn note_total(&mut self, ty: Type, table: Expression, index: Linear) {
        add_new(&mut self.totals, Access { ty, table, index });
    }

    /// The conditions under which nothing else uses a total. `None` if something is sure to.
    fn keep_totals_apart(
        &self,
        span: &[Expression; 2],
        tables: &Tables,
    ) -> Option<Vec<Expression>> {
        let mut guards = Vec::new();
        for (position, total) in self.totals.iter().enumerate() {
            let others = self.reads.iter().chain(&self.writes).chain(&self.totals[..position]);
            for other in others.filter(|other| may_share_table(total, other, tables)) {
                (other != total).then_some(())?;
                let is_other_table =
                    total.table.clone().compare(Comparison::NotEqual, other.table.clone());
                add_new(
                    &mut guards,
                    is_other_table
                        .combine(Operation::Or, is_outside(&total.index, &other.index, span)),
                );
            }
        }
        Some(guards)
    }

    /// How many rounds are left, and the conditions. `None` if one of those can never hold.
    pub fn finish(
        &self,
        count: &Count,
        limit: Expression,
        lanes: i32,
        tables: &Tables,
    ) -> Option<(Expression, Vec<Expression>)> {
        let counter = Expression::load(count.counter, Type::Int);
        let last = limit.clone().plus(if count.is_exclusive { -count.stride } else { 0 });
        let (has_round, span) = match count.stride {
            1 => (counter.clone().compare(Comparison::Less, limit), [counter, last]),
            _ => (counter.clone().compare(Comparison::Greater, limit), [last, counter]),
        };
        let rounds = span[1].clone().combine(Operation::Subtract, span[0].clone()).plus(1);
        let mut guards = vec![has_round];
        for need in &self.needs {
            match need {
                Need::NotZero(value) => guards.push(value.clone()),
                Need::InRange(index, length) if !self.lies_between(index, length) => {
                    guards.extend(in_range(index, &span, length))
                }
                Need::InRange(..) => {}
            }
        }
        for (position, write) in self.writes.iter().enumerate() {
            let others = self
                .reads
                .iter()
                .map(|read| (read, false))
                .chain(self.writes[..position].iter().map(|other| (other, true)));
            for (other, is_write) in
                others.filter(|(other, _)| *other != write && may_share_table(write, other, tables))
            {
                let is_other_table =
                    write.table.clone().compare(Comparison::NotEqual, other.table.clone());
                guards.push(is_other_table.combine(
                    Operation::Or,
                    are_apart(&write.index, &other.index, is_write, count.stride, lanes, &span),
                ));
            }
        }
        guards.extend(self.keep_totals_apart(&span, tables)?);
        let verdict =
            |guard: &Expression| operators::constant_value(guard).map(|value| value.int() != 0);
        guards.retain(|guard| verdict(guard) != Some(true));
        guards.iter().all(|guard| verdict(guard).is_none()).then_some((rounds, guards))
    }

    /// Whether an index that moves is covered by the checks of one below it and one above it.
    fn lies_between(&self, index: &Linear, length: &Expression) -> bool {
        let offsets = self.needs.iter().filter_map(|need| match need {
            Need::InRange(other, own)
                if other.moves && other.base == index.base && own == length =>
            {
                Some(other.offset)
            }
            _ => None,
        });
        let is_near = |offset: &i32| offset.abs_diff(index.offset) < 1 << 24;
        index.moves
            && offsets.clone().filter(is_near).any(|offset| offset < index.offset)
            && offsets.filter(is_near).any(|offset| offset > index.offset)
    }
}

/// An index at the lowest and at the highest value of the counter.
fn ends(index: &Linear, span: &[Expression; 2]) -> [Expression; 2] {
    span.clone().map(|counter| {
        if index.moves {
            index.without_counter().combine(Operation::Add, counter)
        } else {
            index.without_counter()
        }
    })
}

fn in_range(index: &Linear, span: &[Expression; 2], length: &Expression) -> [Expression; 3] {
    let [low, high] = ends(index, span);
    // The second fails if the index wraps round on the way.
    [
        low.clone().compare(Comparison::GreaterOrEqual, Expression::int(0)),
        low.compare(Comparison::LessOrEqual, high.clone()),
        high.compare(Comparison::Less, length.clone()),
    ]
}

fn may_share_table(one: &Access, other: &Access, tables: &Tables) -> bool {
    one.ty == other.ty
        && match (one.table.as_int(), other.table.as_int()) {
            (Some(one), Some(other)) => one == other,
            (Some(known), None) | (None, Some(known)) => {
                tables.shared.contains(&TableId(known as u32))
            }
            (None, None) => true,
        }
}

/// Whether an index that does not move is none of those that another takes.
fn is_outside(steady: &Linear, other: &Linear, span: &[Expression; 2]) -> Expression {
    let [low, high] = ends(other, span);
    let index = steady.without_counter();
    index
        .clone()
        .compare(Comparison::Less, low)
        .combine(Operation::Or, index.compare(Comparison::Greater, high))
}

/// A group reads before it writes, so it may read ahead of its writes, but not just behind them.
fn are_apart(
    write: &Linear,
    other: &Linear,
    is_write: bool,
    stride: i32,
    lanes: i32,
    span: &[Expression; 2],
) -> Expression {
    if !other.moves {
        return is_outside(other, write, span);
    }
    let gap = match write.base == other.base {
        true => Expression::int(write.offset.wrapping_sub(other.offset)),
        false => write.without_counter().combine(Operation::Subtract, other.without_counter()),
    };
    let lead = gap.combine(Operation::Multiply, Expression::int(stride));
    let is_behind = lead
        .clone()
        .compare(Comparison::LessOrEqual, Expression::int(if is_write { -lanes } else { -1 }));
    is_behind
        .combine(Operation::Or, lead.compare(Comparison::GreaterOrEqual, Expression::int(lanes)))
}
