//! Follows one round of a loop along all its branches at once, and finds what it does as one formula
//! for each variable and element that it writes.

use gpl_abi::value::Type;

use super::Tables;
use super::guards::Guards;
use super::values::{Formula, Linear};
use crate::ir::sweep::{self, Cell, Node, Sweep};
use crate::ir::{Comparison, Destination, Expression, Label, Operation, Place, Statement};
use crate::opt::loops::Count;

/// One body of an `if`, which is known by where it is.
pub type Branch = *const Vec<Statement>;

pub enum Obstacle {
    /// Something that vectors cannot do, with the innermost branch that it is in.
    In(Option<Branch>),
    /// A value passes from one round to the next in this variable.
    Variable(Place),
}

pub type Outcome<T> = Result<T, Obstacle>;

#[derive(Clone, PartialEq)]
pub enum Key {
    Variable(Place),
    Cell(Cell),
    /// The load of an element that all rounds add to.
    Total(Expression),
}

/// What has happened on one way through the round.
#[derive(Clone, Default)]
pub struct Path {
    /// The lanes that come this way, unless all do.
    mask: Option<usize>,
    /// `None` is for a variable that only some of the lanes have set.
    pub written: Vec<(Key, Option<Formula>)>,
}

pub struct Round<'a> {
    pub count: &'a Count<'a>,
    pub tables: &'a Tables<'a>,
    body: &'a [Statement],
    /// A sweep stops where it would have to take one of these.
    skipped: &'a [Branch],
    /// The variables that the rest of the round sets.
    pub assigned: Vec<Place>,
    pub nodes: Vec<Node>,
    pub guards: Guards,
    /// The objects that are known to exist.
    pub living: Vec<Linear>,
    pub path: Path,
    pub branch: Option<Branch>,
    /// The open labels, each with the ways that have jumped to its end.
    labels: Vec<(Label, Vec<Path>)>,
    stop: Option<usize>,
}

impl<'a> Round<'a> {
    pub fn new(
        count: &'a Count<'a>,
        body: &'a [Statement],
        skipped: &'a [Branch],
        tables: &'a Tables<'a>,
    ) -> Round<'a> {
        let mut assigned = Vec::new();
        visit_followed(body, None, skipped, &mut |statement, _| {
            if let Statement::Assign(target, _) = statement
                && target.operands.is_empty()
                && !assigned.contains(&target.place)
            {
                assigned.push(target.place);
            }
        });
        Round {
            count,
            tables,
            body,
            skipped,
            assigned,
            nodes: Vec::new(),
            guards: Guards::default(),
            living: Vec::new(),
            path: Path::default(),
            branch: None,
            labels: Vec::new(),
            stop: None,
        }
    }

    /// `conditions` are those of the loop besides its count.
    pub fn follow(
        mut self,
        conditions: &[&Expression],
        is_private: &impl Fn(Place) -> bool,
    ) -> Outcome<(Sweep, Vec<Expression>)> {
        if self.assigned.contains(&self.count.counter) {
            return Err(Obstacle::Variable(self.count.counter));
        }
        let limit = self.steady(self.count.limit)?;
        let sums = self.begin_sums(conditions);
        for condition in conditions {
            let holds = self.wide(condition)?;
            self.stop_unless(holds);
        }
        if !self.statements(self.body)? {
            return Err(Obstacle::In(None));
        }
        let Count { counter, stride, .. } = *self.count;
        let mut stores = Vec::new();
        let mut totals = Vec::new();
        let mut finals = Vec::new();
        for (key, formula) in std::mem::take(&mut self.path.written) {
            match (key, formula) {
                (Key::Variable(place), _) if is_private(place) && !sums.contains(&place) => {}
                (Key::Variable(place), None | Some(Formula::References(_))) => {
                    return Err(Obstacle::Variable(place));
                }
                (Key::Variable(place), Some(Formula::Steady(value)))
                    if value.ty == Type::Reference =>
                {
                    return Err(Obstacle::Variable(place));
                }
                (Key::Total(Expression { operation, operands, .. }), formula) => {
                    let (Operation::Load(place), Some(formula)) = (operation, formula) else {
                        unreachable!("it has a value on every way")
                    };
                    totals.push((Destination { place, operands }, self.node_of(formula)));
                }
                (Key::Variable(place), Some(formula)) => {
                    if sums.contains(&place) { &mut totals } else { &mut finals }
                        .push((place.into(), self.node_of(formula)))
                }
                (Key::Cell(cell), formula) => {
                    stores.extend(formula.map(|formula| (cell, self.node_of(formula))))
                }
            }
        }
        let sum_conditions = totals
            .iter()
            .filter_map(|(_, node)| Some((*node, self.adding_lanes(*node)?)))
            .collect();
        // Two vectors of ints at a time, or two of doubles.
        let lanes = if self.nodes.iter().any(|node| node.ty() == Type::Double) { 4 } else { 8 };
        let (rounds, guards) =
            self.guards.finish(self.count, limit, lanes, self.tables).ok_or(Obstacle::In(None))?;
        Ok((
            Sweep {
                counter,
                stride,
                lanes,
                rounds,
                nodes: self.nodes,
                stop: self.stop,
                stores,
                sums: totals,
                sum_conditions,
                finals,
            },
            guards,
        ))
    }

    /// If a node chooses between doubles of which some change no sum, the lanes where it chooses another.
    fn adding_lanes(&mut self, node: usize) -> Option<usize> {
        match self.nodes[node].clone() {
            Node::Steady(value) if value == sweep::nothing(Type::Double) => {
                Some(self.node(Node::Steady(Expression::int(0))))
            }
            Node::Apply(Type::Double, Operation::Select, operands) => {
                let [one, other] =
                    [operands[1], operands[2]].map(|choice| self.adding_lanes(choice));
                one.or(other)?;
                let [one, other] =
                    [(operands[0], one), (self.not(operands[0]), other)].map(|(chosen, adds)| {
                        adds.map_or(chosen, |adds| {
                            self.apply(Type::Int, Operation::And, [chosen, adds])
                        })
                    });
                Some(self.apply(Type::Int, Operation::Or, [one, other]))
            }
            _ => None,
        }
    }

    /// Finds the variables that are only added to. Within the round each stands for what is added.
    fn begin_sums(&mut self, conditions: &[&Expression]) -> Vec<Place> {
        let mut sums = Vec::new();
        for place in self.assigned.clone() {
            let mut reads = 0;
            let mut additions = 0;
            let mut others = 0;
            let mut ty = Type::Int;
            let mut count_reads = |expression: &Expression| {
                expression.visit(&mut |part| reads += u32::from(part.is_load_of(place)))
            };
            conditions.iter().for_each(|condition| count_reads(condition));
            visit_followed(self.body, None, self.skipped, &mut |statement, _| {
                statement.expressions().for_each(&mut count_reads);
                if let Statement::Assign(target, value) = statement
                    && target.place == place
                {
                    *if adds_to(place, value) { &mut additions } else { &mut others } += 1;
                    ty = value.ty;
                }
            });
            // Adding doubles in another order would round them differently.
            let can_sum = ty == Type::Int || ty == Type::Double && additions == 1;
            if can_sum && others == 0 && reads == additions {
                sums.push(place);
                self.write(Key::Variable(place), Formula::steady(sweep::nothing(ty)));
            }
        }
        sums
    }

    /// Returns whether any lane reaches the end.
    fn statements(&mut self, body: &[Statement]) -> Outcome<bool> {
        for statement in body {
            let goes_on = match statement {
                Statement::Assign(target, value) => {
                    let (key, formula) = match (target.place, value.ty) {
                        (Place::Local(_), _) | (Place::Global(_), Type::Int | Type::Double) => {
                            (Key::Variable(target.place), self.formula(value)?)
                        }
                        (_, Type::Int | Type::Double) => self.store(target, value)?,
                        _ => return self.refuse(),
                    };
                    self.write(key, formula);
                    true
                }
                Statement::If { condition, then, otherwise } => {
                    self.choose(condition, [then, otherwise])?
                }
                Statement::Labelled(label, body) => self.labelled(*label, body)?,
                Statement::Break(label)
                    if let Some((_, jumps)) =
                        self.labels.iter_mut().rfind(|(open, _)| open == label) =>
                {
                    jumps.push(self.path.clone());
                    false
                }
                _ => return Err(Obstacle::In(self.branch)),
            };
            if !goes_on {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn choose(&mut self, condition: &Expression, bodies: [&Vec<Statement>; 2]) -> Outcome<bool> {
        let formula = self.formula(condition)?;
        if matches!(&formula, Formula::Linear(objects) if self.living.contains(objects))
            && !self.skipped.contains(&std::ptr::from_ref(bodies[0]))
        {
            return self.statements(bodies[0]);
        }
        let holds = self.node_of(formula);
        let before = self.path.clone();
        let outer = self.branch;
        let jumps_before = self.jump_count();
        let mut ends = Vec::new();
        for (body, condition) in bodies.into_iter().zip([holds, self.not(holds)]) {
            let mask = before
                .mask
                .map_or(condition, |mask| self.apply(Type::Int, Operation::And, [mask, condition]));
            self.path = Path { mask: Some(mask), ..before.clone() };
            self.branch = Some(std::ptr::from_ref(body));
            if self.skipped.contains(&std::ptr::from_ref(body)) {
                self.stop_if(mask);
            } else if self.statements(body)? {
                ends.push(std::mem::take(&mut self.path));
            }
        }
        self.branch = outer;
        let Some(last) = ends.pop() else { return Ok(false) };
        self.path = last;
        ends.into_iter().for_each(|then| self.merge(then, holds));
        if self.jump_count() == jumps_before {
            self.path.mask = before.mask;
        }
        Ok(true)
    }

    pub fn is_under_condition(&self) -> bool {
        self.path.mask.is_some()
    }

    fn jump_count(&self) -> usize {
        self.labels.iter().map(|(_, jumps)| jumps.len()).sum()
    }

    fn labelled(&mut self, label: Label, body: &[Statement]) -> Outcome<bool> {
        let mask = self.path.mask;
        let jumps_before = self.jump_count();
        self.labels.push((label, Vec::new()));
        let goes_on = self.statements(body)?;
        let mut jumps = self.labels.pop().map_or(Vec::new(), |(_, jumps)| jumps);
        if !goes_on {
            let Some(last) = jumps.pop() else { return Ok(false) };
            self.path = last;
        }
        for jump in jumps {
            let lanes = jump.mask.ok_or(Obstacle::In(self.branch))?;
            self.merge(jump, lanes);
        }
        if self.jump_count() == jumps_before {
            self.path.mask = mask;
        }
        Ok(true)
    }

    /// Joins another way to the current one. `chosen` tells its lanes from the current one's.
    fn merge(&mut self, other: Path, chosen: usize) {
        let own = std::mem::take(&mut self.path);
        self.path.mask = own
            .mask
            .zip(other.mask)
            .map(|masks| self.apply(Type::Int, Operation::Or, [masks.0, masks.1]));
        for (key, _) in own.written.iter().chain(&other.written) {
            if self.path.written.iter().all(|(known, _)| known != key) {
                let merged = match [&other, &own].map(|path| self.value_on(path, key)) {
                    [Some(one), Some(two)] if one == two => Some(one),
                    [Some(one), Some(two)] if !one.is_reference() && !two.is_reference() => {
                        Some(self.select(chosen, one, two))
                    }
                    _ => None,
                };
                self.path.written.push((key.clone(), merged));
            }
        }
    }

    fn value_on(&mut self, path: &Path, key: &Key) -> Option<Formula> {
        match (path.written.iter().find(|(known, _)| known == key), key) {
            (Some((_, formula)), _) => formula.clone(),
            (None, Key::Cell(cell)) => Some(Formula::Wide(self.node(Node::Load(cell.clone())))),
            (None, Key::Total(load)) => Some(Formula::steady(sweep::nothing(load.ty))),
            (None, Key::Variable(_)) => None,
        }
    }

    fn write(&mut self, key: Key, formula: Formula) {
        self.path.written.retain(|(known, _)| *known != key);
        self.path.written.push((key, Some(formula)));
    }

    fn not(&mut self, condition: usize) -> usize {
        let zero = self.node(Node::Steady(Expression::int(0)));
        self.apply(Type::Int, Operation::Compare(Comparison::Equal), [condition, zero])
    }

    /// Stops the sweep unless the condition holds in all the lanes that come this way.
    pub fn stop_unless(&mut self, condition: usize) {
        let fails = self.not(condition);
        let mask = self.path.mask;
        let fails_here =
            mask.map_or(fails, |mask| self.apply(Type::Int, Operation::And, [mask, fails]));
        self.stop_if(fails_here);
    }

    fn stop_if(&mut self, condition: usize) {
        self.stop = Some(self.stop.map_or(condition, |earlier| {
            self.apply(Type::Int, Operation::Or, [earlier, condition])
        }));
    }
}

/// `place + ...` or `place - ...`, with as many terms as you like if they are ints.
fn adds_to(place: Place, value: &Expression) -> bool {
    matches!(value.operation, Operation::Add | Operation::Subtract)
        && (value.operands[0].is_load_of(place)
            || value.ty == Type::Int && adds_to(place, &value.operands[0]))
}

/// Visits the statements outside the skipped branches, each with the branch that it is in.
fn visit_followed(
    body: &[Statement],
    branch: Option<Branch>,
    skipped: &[Branch],
    visitor: &mut impl FnMut(&Statement, Option<Branch>),
) {
    for statement in body {
        visitor(statement, branch);
        for inner in
            statement.bodies().filter(|inner| !skipped.contains(&std::ptr::from_ref(*inner)))
        {
            let is_branch = matches!(statement, Statement::If { .. });
            visit_followed(inner, if is_branch { Some(inner) } else { branch }, skipped, visitor);
        }
    }
}

/// `None` if the variable is set outside any branch too.
pub fn branches_setting(
    place: Place,
    body: &[Statement],
    skipped: &[Branch],
) -> Option<Vec<Branch>> {
    let mut branches = Vec::new();
    visit_followed(body, None, skipped, &mut |statement, branch| {
        branches.extend(
            matches!(statement, Statement::Assign(target, _) if target.place == place)
                .then_some(branch),
        );
    });
    branches.into_iter().collect()
}
