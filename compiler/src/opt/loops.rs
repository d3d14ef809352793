//! What several passes need to know of a loop: how it counts, and which locals are its own.

use gpl_abi::value::Type;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{self, Comparison, Expression, Function, LocalId, Operation, Place, Statement};

/// How a loop counts.
pub struct Count<'a> {
    pub counter: Place,
    /// 1 or -1.
    pub stride: i32,
    pub limit: &'a Expression,
    /// Whether the counter stops short of the limit.
    pub is_exclusive: bool,
}

impl<'a> Count<'a> {
    pub fn recognise(condition: &'a Expression, step: &[Statement]) -> Option<Count<'a>> {
        let [Statement::Assign(target, next)] = step else { return None };
        let counter = target.operands.is_empty().then_some(target.place)?;
        let stride = match (&next.operation, &next.operands[..]) {
            (Operation::Add, [old, amount]) if old.is_load_of(counter) => amount.as_int()?,
            (Operation::Subtract, [old, amount]) if old.is_load_of(counter) => {
                amount.as_int()?.wrapping_neg()
            }
            _ => return None,
        };
        let (comparison, limit) = match (&condition.operation, &condition.operands[..]) {
            (Operation::Compare(comparison), [left, right]) if left.is_load_of(counter) => {
                (*comparison, right)
            }
            (Operation::Compare(comparison), [left, right]) if right.is_load_of(counter) => {
                (comparison.mirrored(), left)
            }
            _ => return None,
        };
        let is_exclusive = match (stride, comparison) {
            (1, Comparison::Less) | (-1, Comparison::Greater) => true,
            (1, Comparison::LessOrEqual) | (-1, Comparison::GreaterOrEqual) => false,
            _ => return None,
        };
        Some(Count { counter, stride, limit, is_exclusive }).filter(|count| count.is_steady(limit))
    }

    pub fn is_read_by(&self, expression: &Expression) -> bool {
        expression.any(&mut |inner| inner.is_load_of(self.counter))
    }

    /// Whether it gives the same in every skipped round, and does nothing else.
    pub fn is_steady(&self, expression: &Expression) -> bool {
        !self.is_read_by(expression) && !expression.any(&mut Expression::has_own_effect)
    }
}

/// The parts of a chain of `&&`, in order.
pub fn conjuncts(condition: &Expression) -> Vec<&Expression> {
    let mut found = Vec::new();
    let mut pending = vec![condition];
    while let Some(part) = pending.pop() {
        match part.operation {
            Operation::And => pending.extend(part.operands.iter().rev()),
            _ => found.push(part),
        }
    }
    found
}

/// Makes `while (...) { ...; i++; }` look like a `for`.
pub fn move_steps(function: &mut Function) {
    ir::replace_statements(&mut function.body, &mut |mut statement, output| {
        if let Statement::Loop { condition, body, step } = &mut statement
            && step.is_empty()
        {
            let counts = |last: &mut Statement| {
                Count::recognise(conjuncts(condition)[0], std::slice::from_ref(last)).is_some()
            };
            step.extend(body.pop_if(counts));
        }
        output.push(statement);
    });
}

/// How often some code reads or writes each local.
pub struct Mentions(FxHashMap<LocalId, u32>);

impl Mentions {
    pub fn of(function: &Function) -> Mentions {
        let mut mentions = Mentions::within(&function.body);
        function.parameters.iter().for_each(|parameter| mentions.add(Some(*parameter)));
        mentions
    }

    fn within(body: &[Statement]) -> Mentions {
        let mut mentions = Mentions(FxHashMap::default());
        ir::visit_statements(body, &mut |statement| mentions.add(statement.local_set()));
        ir::visit_expressions(body, &mut |expression| mentions.add(expression.as_local()));
        mentions
    }

    fn add(&mut self, local: Option<LocalId>) {
        local.into_iter().for_each(|local| *self.0.entry(local).or_default() += 1);
    }

    /// The locals that only this loop mentions. A local is set before any use, so these carry nothing
    /// from one round to the next.
    pub fn private_to(&self, statement: &Statement) -> FxHashSet<LocalId> {
        let own = Mentions::within(std::slice::from_ref(statement)).0.into_iter();
        own.filter(|(local, count)| self.0.get(local) == Some(count))
            .map(|(local, _)| local)
            .collect()
    }
}

/// The local or global that an int is the load of.
pub fn int_variable(expression: &Expression) -> Option<Place> {
    match expression.operation {
        Operation::Load(place @ (Place::Local(_) | Place::Global(_)))
            if expression.ty == Type::Int =>
        {
            Some(place)
        }
        _ => None,
    }
}
