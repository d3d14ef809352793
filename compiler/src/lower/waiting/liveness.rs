//! Finds the locals whose values have to outlast each wait. The others stay in registers.
//!
//! It walks the function backwards. A local is *live* at a wait if some way from there reads it before it
//! sets it.

use std::collections::BTreeSet;

use gpl_abi::builtins::Builtin;
use gpl_abi::frame_plan::{Extent, Standing};
use rustc_hash::FxHashMap;

use super::Context;
use crate::ir::{self, Expression, Function, Label, LocalId, Operation, Place, Statement};

pub type Live = BTreeSet<LocalId>;

/// Returns the live locals at each resume point. Point 0 is the function's start.
pub fn live_at_each_point(function: &Function, context: &Context) -> Vec<Live> {
    let mut walk = Walk {
        function,
        context,
        companions: companions(function),
        is_leaf: leaves(function),
        after_labels: FxHashMap::default(),
        at_waits: FxHashMap::default(),
        is_recording: true,
    };
    let mut points = vec![walk.body(&function.body, Live::new())];
    ir::visit_statements(&function.body, &mut |statement| {
        points.extend(walk.at_waits.remove(&std::ptr::from_ref(statement)));
    });
    points
}

/// For a local, those that a restore needs along with it. An array of the function's own is made from its
/// dimensions, and the dimensions of one that it is given come from that array. The leaves of
/// one value are saved together.
pub fn companions(function: &Function) -> FxHashMap<LocalId, Vec<LocalId>> {
    let mut companions = FxHashMap::<_, Vec<_>>::default();
    for (array, standing) in &function.standings {
        if let Standing::Data { schema, dimensions } = standing {
            let leaves = (array.0..array.0 + schema.width() as u32).map(LocalId);
            let sizes = dimensions.iter().filter_map(|extent| {
                if let Extent::Slot(size) = extent { Some(LocalId(*size)) } else { None }
            });
            let all: Vec<_> = leaves.clone().chain(sizes).collect();
            leaves.for_each(|leaf| _ = companions.insert(leaf, all.clone()));
        }
        let (Standing::OwnArray { dimensions, .. } | Standing::GivenArray { dimensions, .. }) =
            standing
        else {
            continue;
        };
        for extent in dimensions {
            match (standing, *extent) {
                (Standing::OwnArray { .. }, Extent::Slot(size)) => {
                    companions.entry(*array).or_default().push(LocalId(size))
                }
                (_, Extent::Slot(size)) => {
                    companions.entry(LocalId(size)).or_default().push(*array)
                }
                _ => {}
            }
        }
    }
    companions
}

/// The locals that are the leaves of values which are saved whole.
pub fn leaves(function: &Function) -> Live {
    let standings = function.standings.iter();
    standings
        .filter(|(_, standing)| matches!(standing, Standing::Data { .. } | Standing::Leaf))
        .map(|(local, _)| *local)
        .collect()
}

struct Walk<'a> {
    function: &'a Function,
    context: &'a Context<'a>,
    companions: FxHashMap<LocalId, Vec<LocalId>>,
    is_leaf: Live,
    after_labels: FxHashMap<Label, Live>,
    at_waits: FxHashMap<*const Statement, Live>,
    /// It is not while a loop is being walked just to find what its next round reads.
    is_recording: bool,
}

impl Walk<'_> {
    /// Takes what is live after a body, and returns what is live before it.
    fn body(&mut self, body: &[Statement], after: Live) -> Live {
        body.iter().rev().fold(after, |live, statement| self.statement(statement, live))
    }

    fn statement(&mut self, statement: &Statement, mut live: Live) -> Live {
        match statement {
            Statement::Assign(target, _) if let Place::Local(local) = target.place => {
                _ = live.remove(&local)
            }
            Statement::Call { result: Some(result), .. } => _ = live.remove(result),
            Statement::Return(_) | Statement::Abandon => live.clear(),
            Statement::Break(label) => live = self.after_labels[label].clone(),
            Statement::Labelled(label, body) => {
                self.after_labels.insert(*label, live.clone());
                live = self.body(body, live);
            }
            Statement::Loop { condition, body, step } => {
                live = self.repeat(condition, [body, step], live)
            }
            Statement::If { .. } | Statement::Switch { .. } => {
                live = statement.bodies().flat_map(|body| self.body(body, live.clone())).collect();
            }
            _ => {}
        }
        if self.is_recording && self.context.is_wait(statement) {
            self.record(statement, live.clone());
        }
        // A table that is only being freed is not wanted for its elements.
        if !matches!(statement.builtin(), Some(Builtin::RenewTable | Builtin::FreeTable)) {
            statement.expressions().for_each(|expression| self.read(expression, &mut live));
        }
        live
    }

    /// One walk finds all that a round can read, so a second has the right answer at each wait.
    fn repeat(
        &mut self,
        condition: &Expression,
        [body, step]: [&[Statement]; 2],
        mut live: Live,
    ) -> Live {
        self.read(condition, &mut live);
        let was_recording = std::mem::replace(&mut self.is_recording, false);
        let before_step = self.body(step, live.clone());
        live.extend(self.body(body, before_step));
        self.is_recording = was_recording;
        if was_recording {
            let before_step = self.body(step, live.clone());
            self.body(body, before_step);
        }
        live
    }

    /// The callee works on the arrays that it has been lent, so those are live too.
    fn record(&mut self, wait: &Statement, mut live: Live) {
        let is_lent = |argument: &&Expression| {
            self.function.arrays.iter().any(|array| argument.is_load_of(Place::Local(*array)))
        };
        wait.expressions().filter(is_lent).for_each(|array| self.read(array, &mut live));
        // A write to one leaf of a value does not make the others dead.
        let leaves = live.iter().filter(|local| self.is_leaf.contains(local));
        let others: Vec<_> = leaves.flat_map(|leaf| &self.companions[leaf]).collect();
        live.extend(others);
        self.at_waits.insert(wait, live);
    }

    fn read(&self, expression: &Expression, live: &mut Live) {
        expression.visit(&mut |part| {
            if let Operation::Load(Place::Local(local)) = part.operation {
                live.insert(local);
                live.extend(self.companions.get(&local).into_iter().flatten());
            }
        });
    }
}
