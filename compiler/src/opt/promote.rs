//! Keeps a loop's busiest globals in locals, and so in registers, while it runs.
//!
//! Every counter and temporary in gpl is a global. Nothing but the running block can see one, so it
//! is enough to load it before the loop and to store it on each way out.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use gpl_runtime::memory::TableId;
use gpl_runtime::value::Type;

use crate::ir::{Block, Expression, LocalId, Operation, Place, Statement};

/// For one loop. More would not fit in the registers.
const MAX_PROMOTED: usize = 10;
/// Each level walks all that is inside it, so the levels are bounded.
const MAX_LEVELS: u32 = 4;
/// How much more a use counts for each loop around it.
const LOOP_WEIGHT: u64 = 8;

pub fn run(block: &mut Block) {
    let mut body = std::mem::take(&mut block.body);
    Promoter { block, spare_locals: Vec::new() }.body(&mut body, 0);
    block.body = body;
}

#[derive(Clone, Copy)]
struct Usage {
    ty: Type,
    weight: u64,
    is_written: bool,
}

struct Promotion {
    table: TableId,
    local: LocalId,
    usage: Usage,
}

struct Promoter<'a> {
    block: &'a mut Block,
    /// Those of earlier loops. Cranelift's memory grows with locals times branches.
    spare_locals: Vec<LocalId>,
}

impl Promoter<'_> {
    fn body(&mut self, body: &mut Vec<Statement>, level: u32) {
        for mut statement in std::mem::take(body) {
            if !matches!(statement, Statement::Loop { .. }) {
                statement.bodies_mut().for_each(|inner| self.body(inner, level));
                body.push(statement);
                continue;
            }
            let promotions = self.choose(&statement);
            rewrite(&mut statement, &promotions);
            if level + 1 < MAX_LEVELS {
                statement.bodies_mut().for_each(|inner| self.body(inner, level + 1));
            }
            body.extend(loads(&promotions).chain([statement]).chain(stores(&promotions)));
            self.spare_locals.extend(promotions.iter().map(|promotion| promotion.local));
        }
    }

    fn choose(&mut self, statement: &Statement) -> Vec<Promotion> {
        let mut usages = BTreeMap::new();
        count_uses(statement, 1, &mut usages);
        let mut busiest: Vec<_> =
            usages.into_iter().filter(|(_, usage)| usage.ty != Type::String).collect();
        busiest.sort_by_key(|(_, usage)| Reverse(usage.weight));
        let promote = |(table, usage): (TableId, Usage)| Promotion {
            table,
            local: self.local(usage.ty),
            usage,
        };
        busiest.into_iter().take(MAX_PROMOTED).map(promote).collect()
    }

    fn local(&mut self, ty: Type) -> LocalId {
        match self.spare_locals.iter().position(|spare| self.block.locals[spare.index()] == ty) {
            Some(position) => self.spare_locals.remove(position),
            None => self.block.add_local(ty),
        }
    }
}

fn count_uses(statement: &Statement, mut weight: u64, usages: &mut BTreeMap<TableId, Usage>) {
    if let Statement::Loop { .. } = statement {
        weight = weight.saturating_mul(LOOP_WEIGHT);
    }
    let mut count = |place, ty, is_written| {
        if let Place::Global(table) = place {
            let usage = usages.entry(table).or_insert(Usage { ty, weight: 0, is_written });
            usage.weight = usage.weight.saturating_add(weight);
            usage.is_written |= is_written;
        }
    };
    if let Statement::Assign(target, value) = statement {
        count(target.place, value.ty, true);
    }
    for expression in statement.expressions() {
        expression.visit(&mut |expression| {
            if let Operation::Load(place) = expression.operation {
                count(place, expression.ty, false);
            }
        });
    }
    statement.bodies().flatten().for_each(|inner| count_uses(inner, weight, usages));
}

fn rewrite(statement: &mut Statement, promotions: &[Promotion]) {
    let redirect = |place: &mut Place| {
        if let Some(promotion) =
            promotions.iter().find(|promotion| *place == Place::Global(promotion.table))
        {
            *place = Place::Local(promotion.local);
        }
    };
    if let Statement::Assign(target, _) = statement {
        redirect(&mut target.place);
    }
    for expression in statement.expressions_mut() {
        expression.visit_mut(&mut |expression| {
            if let Operation::Load(place) = &mut expression.operation {
                redirect(place);
            }
        });
    }
    for body in statement.bodies_mut() {
        for mut inner in std::mem::take(body) {
            rewrite(&mut inner, promotions);
            if let Statement::Return(_) = inner {
                body.extend(stores(promotions));
            }
            body.push(inner);
        }
    }
}

fn loads(promotions: &[Promotion]) -> impl Iterator<Item = Statement> {
    promotions.iter().map(|&Promotion { table, local, usage }| {
        Statement::set_local(
            local,
            Expression::new(usage.ty, Operation::Load(Place::Global(table)), []),
        )
    })
}

fn stores(promotions: &[Promotion]) -> impl Iterator<Item = Statement> {
    promotions.iter().filter(|promotion| promotion.usage.is_written).map(
        |&Promotion { table, local, usage }| {
            Statement::Assign(Place::Global(table).into(), Expression::local(local, usage.ty))
        },
    )
}
