//! Matches the functions in a save to those of the game that it is restored into.

use gpl_abi::frame_plan::{FramePlan, Held, Role, Standing};
use rustc_hash::FxHashMap;

use super::waits;
use crate::save::format::{self, Function, Identity, Local};

pub struct Matcher<'a> {
    plans: &'a [FramePlan],
    saved: &'a [Function],
    /// For each saved function, the position of the plan that it is now.
    matches: Vec<Option<usize>>,
    /// By saved function and resume point. Very many scripts may be waiting at one place.
    points: FxHashMap<(u32, i32), Option<usize>>,
}

/// A call in the new game's terms, before its values have been checked.
pub struct Matched<'a> {
    pub plan: usize,
    pub point: usize,
    /// For each slot of the plan, the position of its saved local, and that local.
    pub locals: Vec<Option<(usize, &'a Local)>>,
}

impl<'a> Matcher<'a> {
    pub fn new(plans: &'a [FramePlan], saved: &'a [Function]) -> Matcher<'a> {
        let mut by_name = FxHashMap::<String, Vec<usize>>::default();
        for (position, plan) in plans.iter().enumerate() {
            by_name.entry(plan.key.name.to_ascii_lowercase()).or_default().push(position);
        }
        let best = |function: &Function| {
            let namesakes = by_name.get(&function.key.name.to_ascii_lowercase())?;
            namesakes.iter().copied().max_by_key(|plan| likeness(function, &plans[*plan]))
        };
        Matcher {
            plans,
            saved,
            matches: saved.iter().map(best).collect(),
            points: FxHashMap::default(),
        }
    }

    fn pair(&self, call: &format::Call) -> Option<(&'a Function, usize)> {
        Some((self.saved.get(call.function as usize)?, self.matches[call.function as usize]?))
    }

    pub fn is_from_library(&self, call: &format::Call) -> bool {
        self.pair(call).is_some_and(|(_, plan)| self.plans[plan].role == Role::Library)
    }

    pub fn is_from_version_1(&self, call: &format::Call) -> bool {
        let function = self.saved.get(call.function as usize);
        function.is_some_and(|function| matches!(function.identity, Identity::Fingerprint(_)))
    }

    /// The call as it goes on from its wait.
    pub fn going_on(&mut self, call: &'a format::Call) -> Option<Matched<'a>> {
        let (function, number) = self.pair(call)?;
        let plan = &self.plans[number];
        let wait = usize::try_from(call.point).ok()?.checked_sub(1);
        match (&function.identity, wait) {
            (_, None) => self.starting_again(call),
            _ if plan.role == Role::Relay => None,
            (Identity::Fingerprint(fingerprint), Some(wait)) => {
                let mut saved = call.locals.iter().enumerate();
                let locals =
                    plan.slots.iter().map(|slot| slot.is_in_version_1.then(|| saved.next())?);
                let matched = Matched { plan: number, point: wait + 1, locals: locals.collect() };
                (*fingerprint == plan.fingerprint && wait < plan.waits.len()).then_some(matched)
            }
            (Identity::Outline { names, waits }, Some(wait)) => {
                let find = || waits::find(waits, &plan.waits, wait);
                let point =
                    1 + (*self.points.entry((call.function, call.point)).or_insert_with(find))?;
                Some(Matched { plan: number, point, locals: by_name(names, call, plan, point) })
            }
        }
    }

    /// The call at its start, with its arguments as they are now.
    pub fn starting_again(&self, call: &'a format::Call) -> Option<Matched<'a>> {
        let (function, number) = self.pair(call)?;
        let plan = &self.plans[number];
        let mut locals = vec![None; plan.slots.len()];
        // `this` comes last, and only a function that uses it has it.
        let is_this = |slot: usize| plan.slots[slot].name == "this";
        let own_count = plan.parameters.iter().filter(|slot| !is_this(**slot as usize)).count();
        for (position, slot) in function.parameters.iter().zip(&plan.parameters) {
            let position = position.map(|position| position as usize);
            locals[*slot as usize] =
                position.and_then(|position| Some((position, call.locals.get(position)?)));
        }
        let has_them_all = (own_count..=own_count + 1).contains(&function.parameters.len());
        has_them_all.then_some(Matched { plan: number, point: 0, locals })
    }
}

/// Functions can share a name, so the most alike is chosen.
fn likeness(function: &Function, plan: &FramePlan) -> [bool; 5] {
    let is_unchanged = match &function.identity {
        Identity::Fingerprint(fingerprint) => *fingerprint == plan.fingerprint,
        Identity::Outline { names, waits } => {
            *waits == plan.waits && names.iter().eq(plan.slots.iter().map(|slot| &slot.name))
        }
    };
    let is_exact = plan.key == function.key;
    [
        is_unchanged && is_exact,
        is_unchanged,
        is_exact,
        plan.key.file == function.key.file,
        plan.parameters.len() == function.parameters.len(),
    ]
}

/// Locals that share a name, as temporaries do, go by their order. If their count has changed, there is
/// no telling which is which.
fn by_name<'a>(
    names: &[String],
    call: &'a format::Call,
    plan: &FramePlan,
    point: usize,
) -> Vec<Option<(usize, &'a Local)>> {
    let mut namesakes = FxHashMap::<&str, (Vec<_>, Vec<_>)>::default();
    for (position, (name, local)) in names.iter().zip(&call.locals).enumerate() {
        if !matches!(local, Local::Nothing) {
            namesakes.entry(name).or_default().0.push((position, local));
        }
    }
    let is_saved = |held: &&Held| plan.slots[held.slot as usize].standing != Standing::Leaf;
    for held in plan.held[point].iter().filter(is_saved) {
        namesakes
            .entry(&plan.slots[held.slot as usize].name)
            .or_default()
            .1
            .push(held.slot as usize);
    }
    let mut locals = vec![None; plan.slots.len()];
    for (saved, slots) in
        namesakes.into_values().filter(|(saved, slots)| saved.len() == slots.len())
    {
        slots.into_iter().zip(saved).for_each(|(slot, local)| locals[slot] = Some(local));
    }
    locals
}
