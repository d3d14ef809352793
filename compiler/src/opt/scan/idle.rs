//! Proves that a round of a loop does nothing unless two objects collide.
//!
//! It follows every way through the round, as if the collision were a miss. A way is *idle* if it gets to
//! the end, reports nothing, and sets only locals that no later code reads.

use gpl_abi::collision::Reach;
use gpl_abi::value::Type;
use rustc_hash::FxHashSet;

use crate::ir::{Expression, Label, LocalId, Operation, Place, Statement, operators};
use crate::opt::facts::{claim_of, drop_check, is_check};
use crate::opt::loops::Count;

/// The most statements and operations that are looked at, on all the ways together.
const BUDGET: u32 = 3000;

#[derive(Clone, PartialEq)]
pub enum Collection {
    /// The first object of an array.
    Declared(Expression),
    /// The number of a table of references.
    List(Expression),
}

/// The collision that a loop looks for.
#[derive(Clone, PartialEq)]
pub struct Target {
    pub reach: Reach,
    pub subject: Expression,
    pub collection: Collection,
}

pub struct Scan {
    pub target: Target,
    /// The conditions under which rounds can be skipped. Each may rely on the earlier ones.
    pub needs: Vec<Expression>,
    /// The counter has to stay below these.
    pub lengths: Vec<Expression>,
    /// Whether a round does something for an element that has been destroyed.
    pub minds_destroyed: bool,
    /// Whether the last round has to run, because it sets locals that are read after the loop.
    pub needs_last_round: bool,
}

/// `conditions` are those of the loop besides its count, and `private` the locals that only it mentions.
pub fn find_scan(
    count: &Count,
    conditions: &[&Expression],
    body: &[Statement],
    private: &FxHashSet<LocalId>,
    end_of_columns: usize,
) -> Option<Scan> {
    // The last round sets these again before it can leave.
    let prologue = body.iter().map_while(|statement| statement.local_set());
    let needs_last_round = prologue.clone().any(|local| !private.contains(&local));
    let disposable = private
        .iter()
        .copied()
        .chain(prologue)
        .filter(|local| count.counter != Place::Local(*local))
        .collect();
    let blank = Proof {
        count,
        end_of_columns,
        disposable: &disposable,
        target: None,
        is_alive: true,
        budget: BUDGET,
        needs: Vec::new(),
        lengths: Vec::new(),
        carried: FxHashSet::default(),
        set: FxHashSet::default(),
    };

    let mut search = blank.clone();
    search.round(conditions, body);
    let mut living = Proof { target: Some(search.target?), ..blank };
    living.round(conditions, body)?;
    let mut dead = Proof { is_alive: false, budget: BUDGET, ..living.clone() };
    let minds_destroyed =
        dead.round(conditions, body).is_none() || dead.needs.len() > living.needs.len();

    let Proof { target, needs, mut lengths, .. } = if minds_destroyed { living } else { dead };
    let target = target?;
    if let Collection::List(list) = &target.collection {
        add_new(&mut lengths, Expression::length(list.clone()));
    }
    Some(Scan { target, needs, lengths, minds_destroyed, needs_last_round })
}

fn add_new(list: &mut Vec<Expression>, item: Expression) {
    list.extend((!list.contains(&item)).then_some(item));
}

#[derive(Clone)]
struct Proof<'a> {
    count: &'a Count<'a>,
    /// The number of the first table that is not a column.
    end_of_columns: usize,
    /// The locals that a skipped round need not set.
    disposable: &'a FxHashSet<LocalId>,
    /// While it is `None`, the ways are followed only to find one.
    target: Option<Target>,
    /// What is supposed of the round's element.
    is_alive: bool,
    budget: u32,
    needs: Vec<Expression>,
    lengths: Vec<Expression>,
    /// The locals that some way reads before it sets them, and those that some way sets.
    carried: FxHashSet<LocalId>,
    set: FxHashSet<LocalId>,
}

/// What has happened on one way through the round.
#[derive(Clone, Default)]
struct Way {
    values: Vec<(LocalId, Expression)>,
    /// Whether it has passed a condition that is not known.
    is_conditional: bool,
}

/// What is left of each body that a way is in, with its label if it has one.
struct Rest<'a> {
    statements: &'a [Statement],
    label: Option<Label>,
    outer: Option<&'a Rest<'a>>,
}

impl Proof<'_> {
    /// Like the other methods, this gives `None` if some way is not idle.
    fn round(&mut self, conditions: &[&Expression], body: &[Statement]) -> Option<()> {
        for condition in conditions.iter().chain([&self.count.limit]) {
            self.value(condition, &Way::default()).filter(|value| self.count.is_steady(value))?;
        }
        self.follow(Some(&Rest { statements: body, label: None, outer: None }), Way::default())?;
        self.carried.is_disjoint(&self.set).then_some(())
    }

    fn follow(&mut self, rest: Option<&Rest>, mut way: Way) -> Option<()> {
        let Some(rest) = rest else { return Some(()) };
        let Some((statement, statements)) = rest.statements.split_first() else {
            return self.follow(rest.outer, way);
        };
        let after = Rest { statements, ..*rest };
        self.budget = self.budget.checked_sub(1)?;
        match statement {
            Statement::Assign(target, value) => {
                let local = target.place.local().filter(|local| self.disposable.contains(local))?;
                let value = self.value(value, &way)?;
                self.set.insert(local);
                way.values.insert(0, (local, value));
                self.follow(Some(&after), way)
            }
            Statement::If { condition, then, otherwise } => {
                self.choose(condition, [then, otherwise], &after, way)
            }
            Statement::Labelled(label, statements) => self
                .follow(Some(&Rest { statements, label: Some(*label), outer: Some(&after) }), way),
            Statement::Break(label) => {
                let left = std::iter::successors(Some(rest), |rest| rest.outer)
                    .find(|rest| rest.label == Some(*label))?;
                self.follow(left.outer, way)
            }
            _ => None,
        }
    }

    fn choose(
        &mut self,
        condition: &Expression,
        bodies: [&[Statement]; 2],
        after: &Rest,
        way: Way,
    ) -> Option<()> {
        let condition = self.value(condition, &way)?;
        let [then, otherwise] =
            bodies.map(|statements| Rest { statements, label: None, outer: Some(after) });
        if let Some(truth) = self.truth(&condition) {
            return self.follow(Some(if truth { &then } else { &otherwise }), way);
        }
        let way = Way { is_conditional: true, ..way };
        let are_idle =
            [then, otherwise].map(|rest| self.follow(Some(&rest), way.clone()).is_some());
        // A condition that is the same in every round can be tested before any is skipped.
        match are_idle {
            [true, true] => {}
            [true, false] if self.count.is_steady(&condition) => {
                add_new(&mut self.needs, condition)
            }
            [false, true] if self.count.is_steady(&condition) => {
                add_new(&mut self.needs, condition.negated())
            }
            _ => return None,
        }
        Some(())
    }

    /// What an expression gives, in terms of what there is when the round begins, and with no checks.
    fn value(&mut self, expression: &Expression, way: &Way) -> Option<Expression> {
        self.budget = self.budget.checked_sub(1)?;
        if let Some(local) = expression.as_local() {
            let known =
                way.values.iter().find(|(own, _)| *own == local).map(|(_, value)| value.clone());
            self.carried.extend(known.is_none().then_some(local));
            known.iter().for_each(|value| {
                value.visit(&mut |_| self.budget = self.budget.saturating_sub(1))
            });
            return Some(known.unwrap_or_else(|| expression.clone()));
        }
        if let Operation::And | Operation::Or | Operation::Select = expression.operation {
            return self.choice(expression, way);
        }
        let operands = expression
            .operands
            .iter()
            .map(|operand| self.value(operand, way))
            .collect::<Option<Vec<_>>>()?;
        let mut value = Expression::new(expression.ty, expression.operation.clone(), operands);
        match value.operation {
            Operation::Collides(reach) => return Some(self.collision(reach, value)),
            Operation::OrSpare => value.replace_with_operand(0),
            _ if is_check(&value) => {
                self.pass(&value)?;
                drop_check(&mut value);
            }
            _ if value.has_own_effect()
                || way.is_conditional && self.is_unguarded(expression, &value) =>
            {
                return None;
            }
            _ => {}
        }
        Some(self.settled(value))
    }

    /// Whether it is an element that may be there only under a condition, and so cannot be loaded early.
    fn is_unguarded(&self, load: &Expression, value: &Expression) -> bool {
        let is_unchecked = |index: &Expression| !index.any(&mut is_check);
        let is_of_array = match load.operation {
            Operation::Load(Place::Element(table)) => {
                table.index() >= self.end_of_columns
                    && is_unchecked(&load.operands[0])
                    && load.operands[0].as_int().is_none()
            }
            Operation::Load(Place::Indirect) => is_unchecked(&load.operands[1]),
            _ => false,
        };
        is_of_array && !self.count.is_read_by(value)
    }

    fn choice(&mut self, expression: &Expression, way: &Way) -> Option<Expression> {
        let first = self.value(&expression.operands[0], way)?;
        let truth = self.truth(&first);
        let deciding = expression.operation == Operation::Or;
        let way = &Way { is_conditional: way.is_conditional || truth.is_none(), ..way.clone() };
        match (&expression.operation, truth) {
            (Operation::Select, Some(truth)) => {
                return self.value(&expression.operands[if truth { 1 } else { 2 }], way);
            }
            (Operation::And | Operation::Or, Some(truth)) if truth == deciding => {
                return Some(Expression::int(truth.into()));
            }
            _ => {}
        }
        let mut operands = vec![first];
        for operand in &expression.operands[1..] {
            operands.push(self.value(operand, way)?);
        }
        Some(match (&expression.operation, truth, self.truth(&operands[1])) {
            (Operation::And | Operation::Or, _, Some(second))
                if second == deciding || truth.is_some() =>
            {
                Expression::int(second.into())
            }
            _ => Expression::new(expression.ty, expression.operation.clone(), operands),
        })
    }

    /// Sees to it that a check passes in every round that is skipped.
    fn pass(&mut self, check: &Expression) -> Option<()> {
        let claim = claim_of(check)?;
        match &check.operands[..] {
            _ if self.count.is_steady(&claim) => add_new(&mut self.needs, claim),
            [index, length, _]
                if index.is_load_of(self.count.counter) && self.count.is_steady(length) =>
            {
                add_new(&mut self.lengths, length.clone())
            }
            [element] if self.target.is_none() || self.is_alive && self.is_element(element) => {}
            _ => return None,
        }
        Some(())
    }

    fn collision(&mut self, reach: Reach, collision: Expression) -> Expression {
        let [left, right] = &collision.operands[..] else { unreachable!("it takes two objects") };
        let target = [(left, right), (right, left)].into_iter().find_map(|(subject, other)| {
            let collection = self.collection_of(other).filter(|_| self.count.is_steady(subject))?;
            Some(Target { reach, subject: subject.clone(), collection })
        });
        self.target = self.target.take().or(target.clone());
        if target.is_some() && target == self.target { Expression::int(0) } else { collision }
    }

    /// What an object or a reference is the element at the counter of.
    fn collection_of(&self, element: &Expression) -> Option<Collection> {
        let (collection, index) = match (&element.operation, &element.operands[..]) {
            (Operation::Referent | Operation::Refer, [inner]) => return self.collection_of(inner),
            (Operation::Add, [first, index]) if self.count.is_steady(first) => {
                (Collection::Declared(first.clone()), index)
            }
            _ if element.ty != Type::Reference => return None,
            (Operation::Load(Place::Element(list)), [index]) => {
                (Collection::List((*list).into()), index)
            }
            (Operation::Load(Place::Indirect), [list, index]) if self.count.is_steady(list) => {
                (Collection::List(list.clone()), index)
            }
            _ => return None,
        };
        index.is_load_of(self.count.counter).then_some(collection)
    }

    fn is_element(&self, element: &Expression) -> bool {
        self.collection_of(element).is_some_and(|collection| {
            self.target.as_ref().is_none_or(|target| target.collection == collection)
        })
    }

    /// Works out what follows from the constants, and from whether the element exists.
    fn settled(&self, mut value: Expression) -> Expression {
        match (&value.operation, &value.operands[..]) {
            (Operation::Resolve, [element]) if self.is_element(element) && self.is_alive => {
                drop_check(&mut value)
            }
            (Operation::Resolve, [element]) if self.is_element(element) => {
                return Expression::int(0);
            }
            (Operation::Compare(_), [bit, _])
                if let Some(object) =
                    bit.operands.first().and_then(|load| load.operands.first())
                    && self.is_element(object)
                    && value == object.clone().is_alive() =>
            {
                return Expression::int(self.is_alive.into());
            }
            (Operation::Compare(comparison), [object, zero])
                if zero.as_int() == Some(0) && self.is_living_element(object) =>
            {
                value = Expression::int(1).compare(*comparison, Expression::int(0));
            }
            _ => {}
        }
        operators::constant_value(&value).map_or(value, Expression::constant)
    }

    fn is_living_element(&self, object: &Expression) -> bool {
        self.is_alive && object.operation == Operation::Referent && self.is_element(object)
    }

    fn truth(&self, condition: &Expression) -> Option<bool> {
        condition
            .as_int()
            .map(|value| value != 0)
            .or(self.is_living_element(condition).then_some(true))
    }
}
