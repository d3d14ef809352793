//! Keeps a loop's busiest globals in locals, and so in registers, while it runs.
//!
//! Every counter and temporary in gpl is a global. Unless the loop calls a function that may use
//! it, it is enough to load one before the loop and to store it on each way out.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use gpl_abi::memory::TableId;
use gpl_abi::value::Type;
use rustc_hash::FxHashSet;

use crate::ir::effects::{Effects, Scope, Table};
use crate::ir::{Expression, Function, LocalId, Operation, Place, Program, Statement};
use crate::ir::{replace_statements, visit_statements};

/// The most values that one loop keeps in locals. More would not fit in the registers.
const MAX_PROMOTED: usize = 10;
/// Each level walks all that is inside it, so the levels are bounded.
const MAX_LEVELS: u32 = 4;
/// How much more a use counts for each loop around it.
const LOOP_WEIGHT: u64 = 8;

pub fn run(program: &mut Program) {
    let may_abandon: Vec<_> =
        program.functions.iter().map(|function| function.may_abandon).collect();
    super::with_scopes(program, |function, scope| {
        let mut body = std::mem::take(&mut function.body);
        Promoter { function, scope, may_abandon: &may_abandon, spare_locals: Vec::new() }
            .body(&mut body, 0);
        function.body = body;
    });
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
    function: &'a mut Function,
    scope: &'a Scope<'a>,
    /// For each function in the program, whether it may abandon its caller.
    may_abandon: &'a [bool],
    /// Locals that earlier loops have finished with. They are reused because the memory that
    /// Cranelift needs grows with the number of locals times the number of branches.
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
            let mut statement = self.rewrite(statement, &promotions);
            if level + 1 < MAX_LEVELS {
                statement.bodies_mut().for_each(|inner| self.body(inner, level + 1));
            }
            let span = statement.span();
            body.extend(loads(&promotions).map(|load| load.with_span(span)));
            body.push(statement);
            body.extend(stores(&promotions).map(|store| store.with_span(span)));
            self.spare_locals.extend(promotions.iter().map(|promotion| promotion.local));
        }
    }

    fn choose(&mut self, statement: &Statement) -> Vec<Promotion> {
        let mut usages = BTreeMap::new();
        count_uses(statement, 1, &mut usages);
        let mut called = Effects::default();
        visit_statements(std::slice::from_ref(statement), &mut |inner| {
            if let Statement::Call { function, .. } = inner {
                called.add(self.scope.analysis.of_function(*function));
            }
        });
        usages.retain(|table, usage| {
            !self.scope.includes(
                if usage.is_written { &called.globals } else { &called.assigned },
                Table::Known(*table),
            )
        });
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

    fn rewrite(&self, statement: Statement, promotions: &[Promotion]) -> Statement {
        let span = statement.span();
        let mut body = vec![statement];
        let mut own_labels = FxHashSet::default();
        visit_statements(&body, &mut |statement| {
            if let Statement::Labelled(label, _) = statement {
                own_labels.insert(*label);
            }
        });
        replace_statements(&mut body, &mut |mut statement, output| {
            statement.change_places(&mut |place, _| {
                if let Some(promotion) =
                    promotions.iter().find(|promotion| *place == Place::Global(promotion.table))
                {
                    *place = Place::Local(promotion.local);
                }
            });
            let may_leave = match &statement {
                Statement::Break(label) => !own_labels.contains(label),
                Statement::Call { function, .. } => self.may_abandon[function.index()],
                other => matches!(other, Statement::Return(_) | Statement::Abandon),
            };
            if may_leave {
                output.extend(stores(promotions).map(|store| store.with_span(span)));
            }
            output.push(statement);
        });
        body.remove(0)
    }

    fn local(&mut self, ty: Type) -> LocalId {
        match self.spare_locals.iter().position(|spare| self.function.locals[spare.index()] == ty) {
            Some(position) => self.spare_locals.remove(position),
            None => self.function.add_local(ty),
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

fn loads(promotions: &[Promotion]) -> impl Iterator<Item = Statement> {
    promotions.iter().map(|&Promotion { table, local, usage }| {
        Statement::set_local(local, Expression::load(Place::Global(table), usage.ty))
    })
}

fn stores(promotions: &[Promotion]) -> impl Iterator<Item = Statement> {
    promotions.iter().filter(|promotion| promotion.usage.is_written).map(
        |&Promotion { table, local, usage }| {
            Statement::Assign(Place::Global(table).into(), Expression::local(local, usage.ty))
        },
    )
}
