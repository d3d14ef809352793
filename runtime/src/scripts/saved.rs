//! Scripts in a save.
//!
//! A call goes on from its resume point only if its function is as it was. If one of the library's has
//! changed, it starts again, which for them does no harm. If one of the program's has, the script is lost.

use rustc_hash::FxHashMap;

use super::Script;
use super::frames::Call;
use super::queue::Ticket;
use crate::limits::{MAX_ARRAY_LENGTH, MAX_SCRIPTS, MAX_WAITING_CALLS};
use crate::manifest::{FramePlan, Standing, Upgrade};
use crate::memory::TableId;
use crate::save::format::{self, Local, Values};
use crate::save::{Translation, keys};
use crate::value::{Type, Value};
use crate::world::World;

/// A call that can go on, with what goes into each slot of its frame.
struct Resumed<'a> {
    plan: usize,
    point: i32,
    locals: Vec<&'a Local>,
}

impl World<'_> {
    /// A script that has not had its first turn is left out.
    pub(crate) fn capture_scripts(&self) -> format::Scripts {
        let (scripts, mut plans) = (&self.scripts, Vec::new());
        let wake_ticks: FxHashMap<_, _> = scripts.queue.long_sleepers().collect();
        let mut alive: Vec<_> = scripts
            .slots
            .iter()
            .filter(|script| script.ticket != Ticket::default() && script.top.point != 0)
            .collect();
        alive.sort_unstable_by_key(|script| script.ticket);
        let mut positions = vec![None; self.manifest.frames.len()];
        let mut position_of = |plan: u32| {
            *positions[plan as usize].get_or_insert_with(|| {
                plans.push(&self.manifest.frames[plan as usize]);
                plans.len() as u32 - 1
            })
        };
        let waiting = alive.into_iter().map(|script| format::Script {
            serial: script.ticket.serial(),
            has_handle: script.has_handle,
            scene: self.scenes.value_of(script.scene),
            sleep: wake_ticks.get(&script.ticket).map_or(1, |tick| (tick - self.ticks) as i32),
            calls: self.capture_calls(script, &mut position_of),
        });
        let waiting = waiting.collect();
        let function = |plan: &FramePlan| format::Function {
            key: plan.key.clone(),
            fingerprint: plan.fingerprint,
            parameters: plan.parameter_positions(),
        };
        format::Scripts {
            started_count: scripts.started_count,
            functions: plans.into_iter().map(function).collect(),
            waiting,
        }
    }

    fn capture_calls(
        &self,
        script: &Script,
        position_of: &mut impl FnMut(u32) -> u32,
    ) -> Vec<format::Call> {
        let plan_of = |call: &Call| &self.manifest.frames[call.plan as usize];
        let calls = script
            .callers
            .iter()
            .chain([&script.top])
            .filter(|call| plan_of(call).upgrade != Upgrade::Omit);
        let (mut owners, mut captured) = (FxHashMap::default(), Vec::new());
        for (position, call) in (0..).zip(calls) {
            let (plan, frame) = (plan_of(call), call.frame as usize);
            let local = |(number, (slot, standing)): (u32, (&TableId, &Standing))| match standing {
                Standing::Site => Local::Nothing,
                Standing::Object => {
                    // It may have been destroyed during the wait.
                    let object = Some(self.memory.int(*slot, frame) as u32)
                        .filter(|object| self.exists(*object as usize));
                    Local::Value(Values::Object(vec![(1, object.unwrap_or(0))]))
                }
                Standing::Table { .. } => match TableId(self.memory.int(*slot, frame) as u32) {
                    TableId(0) => Local::Nothing,
                    table if plan.arrays.contains(slot) => {
                        owners.insert(table, (position, number));
                        Local::Array {
                            is_fixed: self.memory.is_fixed(table),
                            is_empty: self.memory.length(table) == 0,
                            values: self.capture_table(table),
                        }
                    }
                    table if let Some(&(call, local)) = owners.get(&table) => {
                        Local::Borrowed { call, local }
                    }
                    table => {
                        let global = self
                            .manifest
                            .keys
                            .variables
                            .iter()
                            .find(|global| global.table == table);
                        global.map_or(Local::Nothing, |global| Local::Global(global.key.clone()))
                    }
                },
                _ => Local::Value(self.capture_elements(*slot, frame..frame + 1)),
            };
            let locals = (0..).zip(plan.slots.iter().zip(&plan.standings)).map(local).collect();
            captured.push(format::Call {
                function: position_of(call.plan),
                point: call.point,
                locals,
            });
        }
        captured
    }

    pub(crate) fn end_all_scripts(&mut self) {
        for slot in 0..self.scripts.slots.len() {
            if self.scripts.slots[slot].ticket != Ticket::default() {
                self.end_script(slot);
            }
        }
        (self.scripts.queue, self.scripts.newest) = Default::default();
    }

    /// Returns how many are lost.
    pub(crate) fn restore_scripts(
        &mut self,
        saved: &format::Scripts,
        translation: &Translation,
        upgrade: Upgrade,
    ) -> Result<usize, String> {
        let serials = saved
            .waiting
            .iter()
            .map(|script| script.serial)
            .chain([saved.started_count.saturating_add(1)]);
        let is_whole = saved.waiting.len() <= MAX_SCRIPTS
            && saved.started_count < Ticket::MAX_SERIAL
            && [0].into_iter().chain(serials).is_sorted_by(|earlier, later| earlier < later)
            && saved.waiting.iter().all(|script| script.sleep >= 1 && !script.calls.is_empty())
            && saved.waiting.iter().map(|script| script.calls.len()).sum::<usize>()
                <= MAX_WAITING_CALLS;
        if !is_whole {
            return Err(format::damaged());
        }
        let plans = self.find_plans(&saved.functions);
        let mut lost_count = 0;
        for script in &saved.waiting {
            let calls = self.resumable(script, &saved.functions, &plans, translation, upgrade);
            match calls.zip(self.scenes.numbered(script.scene)) {
                Some((calls, scene)) => self.resume(script, &calls, scene, translation)?,
                None => lost_count += 1,
            }
        }
        self.scripts.started_count = saved.started_count;
        Ok(lost_count)
    }

    /// Functions can share a name, so one that is as it was comes before one that only has the name.
    fn find_plans(&self, saved: &[format::Function]) -> Vec<Option<usize>> {
        let mut by_name = FxHashMap::<&str, Vec<_>>::default();
        for (number, plan) in self.manifest.frames.iter().enumerate() {
            by_name.entry(&plan.key.name).or_default().push((number, plan));
        }
        let find = |function: &format::Function| {
            let likeness = |(_, plan): &&(usize, &FramePlan)| {
                (
                    plan.fingerprint == function.fingerprint,
                    plan.key == function.key,
                    plan.parameters.len() == function.parameters.len(),
                )
            };
            Some(by_name.get(&*function.key.name)?.iter().max_by_key(likeness)?.0)
        };
        saved.iter().map(find).collect()
    }

    fn resumable<'s>(
        &self,
        script: &'s format::Script,
        functions: &[format::Function],
        plans: &[Option<usize>],
        translation: &Translation,
        upgrade: Upgrade,
    ) -> Option<Vec<Resumed<'s>>> {
        let mut calls = Vec::new();
        for call in &script.calls {
            let (function, number) =
                (functions.get(call.function as usize)?, plans[call.function as usize]?);
            let plan = &self.manifest.frames[number];
            let resumed = match plan.upgrade {
                Upgrade::Omit => return None,
                _ if plan.fingerprint == function.fingerprint => {
                    let is_sound = (1..=plan.wait_count).contains(&call.point)
                        && call.locals.len() == plan.slots.len();
                    is_sound.then(|| Resumed {
                        plan: number,
                        point: call.point,
                        locals: call.locals.iter().collect(),
                    })?
                }
                Upgrade::End if upgrade == Upgrade::End => return None,
                _ => Resumed { plan: number, point: 0, locals: arguments(call, function, plan)? },
            };
            let mut locals = resumed.locals.iter().zip(plan.slots.iter().zip(&plan.standings));
            if !locals.all(|(local, (slot, standing))| {
                self.suits(local, plan, *slot, *standing, &calls, translation)
            }) {
                return None;
            }
            let starts_again = resumed.point == 0;
            calls.push(resumed);
            if starts_again {
                break;
            }
        }
        Some(calls)
    }

    /// The code trusts some of its locals, and does not check them again after a wait.
    fn suits(
        &self,
        local: &Local,
        plan: &FramePlan,
        slot: TableId,
        standing: Standing,
        callers: &[Resumed],
        translation: &Translation,
    ) -> bool {
        let is_own_array = plan.arrays.contains(&slot);
        match (local, standing) {
            (Local::Nothing, _) => true,
            (Local::Value(values), _) if values.count() != 1 => false,
            (Local::Value(Values::Object(runs)), _) => {
                let is_here = format::elements(runs)
                    .all(|number| *number == 0 || translation.object(*number) != 0);
                is_here && (standing == Standing::Object || self.memory.ty(slot) == Type::Reference)
            }
            (Local::Value(Values::Int(runs)), Standing::Position { is_in_objects }) => {
                format::elements(runs).all(|position| (0..=MAX_ARRAY_LENGTH).contains(position))
                    && !(is_in_objects && translation.has_shrunk)
            }
            (Local::Value(values), Standing::Plain) => values.ty() == self.memory.ty(slot),
            (Local::Array { values, .. }, Standing::Table { ty, length }) => {
                is_own_array
                    && values.ty() == ty
                    && length.is_none_or(|length| values.count() == length as usize)
            }
            (Local::Borrowed { call, local }, Standing::Table { ty, .. }) => {
                let owner =
                    callers.get(*call as usize).and_then(|call| call.locals.get(*local as usize));
                !is_own_array
                    && matches!(owner, Some(Local::Array { values, .. }) if values.ty() == ty)
            }
            (Local::Global(key), Standing::Table { ty, .. }) => {
                !is_own_array
                    && !translation.has_shrunk
                    && self.global_array(key).is_some_and(|table| self.memory.ty(table) == ty)
            }
            _ => false,
        }
    }

    fn global_array(&self, key: &keys::Key) -> Option<TableId> {
        let globals = &self.manifest.keys.variables;
        let position = keys::pair([key].into_iter(), globals.iter().map(|global| &global.key))[0]?;
        globals[position].is_array.then_some(globals[position].table)
    }

    fn resume(
        &mut self,
        saved: &format::Script,
        resumed: &[Resumed],
        scene: u32,
        translation: &Translation,
    ) -> Result<(), String> {
        let mut calls: Vec<Call> = Vec::with_capacity(resumed.len());
        for Resumed { plan, point, locals } in resumed {
            let call = self.scripts.frames.open(*plan, self.manifest, &mut self.memory);
            let plan = &self.manifest.frames[*plan];
            for (local, (slot, standing)) in
                locals.iter().zip(plan.slots.iter().zip(&plan.standings))
            {
                let number = match (local, standing) {
                    (_, Standing::Site) => plan.site.0,
                    (Local::Nothing, _) => continue,
                    (Local::Value(Values::Object(runs)), Standing::Object) => {
                        format::elements(runs)
                            .map(|number| translation.object(*number) as u32)
                            .sum()
                    }
                    (Local::Value(values), _) => {
                        self.fill_from(*slot, values, translation, |_| Some(call.frame as usize));
                        continue;
                    }
                    (Local::Array { is_fixed, is_empty, values }, _) => {
                        self.restore_array(values, *is_fixed, *is_empty, translation)?.0
                    }
                    (Local::Borrowed { call, local }, _) => {
                        let Call { plan, frame, .. } = calls[*call as usize];
                        self.memory.int(
                            self.manifest.frames[plan as usize].slots[*local as usize],
                            frame as usize,
                        ) as u32
                    }
                    (Local::Global(key), _) => self.global_array(key).expect("it suits").0,
                };
                self.memory.set(*slot, call.frame as usize, Value::Int(number as i32));
            }
            calls.push(Call { point: *point, ..call });
        }
        let top = calls.pop().expect("a script has a call");
        let scripts = &mut self.scripts;
        let ticket = scripts.add(saved.serial, top, scene);
        scripts.slots[ticket.slot()].callers = calls;
        if saved.has_handle {
            scripts.handle_of(ticket);
        }
        scripts.queue.sleep(ticket, self.ticks, if top.point == 0 { 1 } else { saved.sleep });
        Ok(())
    }

    fn restore_array(
        &mut self,
        values: &Values,
        is_fixed: bool,
        is_empty: bool,
        translation: &Translation,
    ) -> Result<TableId, String> {
        let table = self.memory.add_table(values.ty());
        self.make_room(table, values, is_empty)?;
        self.memory.allocate(table, self.memory.length(table), is_fixed);
        self.fill_from(table, values, translation, Some);
        Ok(table)
    }
}

/// The locals of a call that starts again: its arguments, and nothing else.
fn arguments<'a>(
    call: &'a format::Call,
    saved: &format::Function,
    plan: &FramePlan,
) -> Option<Vec<&'a Local>> {
    let mut locals = vec![&Local::Nothing; plan.slots.len()];
    for (old, new) in saved.parameters.iter().zip(plan.parameter_positions()) {
        if let Some(new) = new {
            locals[new as usize] = call.locals.get((*old)? as usize)?;
        }
    }
    (saved.parameters.len() == plan.parameters.len()).then_some(locals)
}
