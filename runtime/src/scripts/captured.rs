//! Puts the scripts into a save.

use gpl_abi::frame_plan::{Extent, FramePlan, Role, Slot, Standing};
use gpl_abi::memory::TableId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::frames::Call;
use super::queue::Ticket;
use super::{Script, Scripts};
use crate::objects::{Heap, Part};
use crate::save::format::{self, Identity, Local, Values};

/// For each array that a call of the script owns, the positions of that call and of its slot.
type Owners = FxHashMap<TableId, (u32, u32)>;

impl Scripts {
    /// Returns the scripts as a save holds them. `now` is the current tick.
    pub fn capture(&self, heap: &Heap, now: u64) -> format::Scripts {
        Capturer { scripts: self, heap }.capture(now)
    }

    /// Returns the numbers of the checkpoints that the scripts may have to go back to.
    pub fn checkpoints_in_use(&self, heap: &Heap) -> FxHashSet<u32> {
        let capturer = Capturer { scripts: self, heap };
        capturer.living_scripts().map(|script| capturer.checkpoint_of(script)).collect()
    }
}

/// The scripts, with the heap that holds their frames.
struct Capturer<'a> {
    scripts: &'a Scripts,
    heap: &'a Heap<'a>,
}

impl<'a> Capturer<'a> {
    fn capture(&self, now: u64) -> format::Scripts {
        let wake_ticks: FxHashMap<_, _> = self.scripts.queue.long_sleepers().collect();
        let mut alive: Vec<_> = self.living_scripts().collect();
        alive.sort_unstable_by_key(|script| script.ticket);
        let mut functions = Vec::new();
        let mut positions = vec![None; self.heap.manifest.frames.len()];
        let mut position_of = |plan: u32| {
            *positions[plan as usize].get_or_insert_with(|| {
                functions.push(describe(&self.heap.manifest.frames[plan as usize]));
                functions.len() as u32 - 1
            })
        };
        let waiting = alive.into_iter().map(|script| format::Script {
            serial: script.ticket.serial(),
            has_handle: script.has_handle,
            scene: self.heap.scenes.value_of(script.scene),
            sleep: wake_ticks.get(&script.ticket).map_or(1, |tick| (tick - now) as i32),
            checkpoint: self.checkpoint_of(script),
            calls: self.capture_calls(script, &mut position_of),
        });
        let waiting = waiting.filter(|script| !script.calls.is_empty()).collect();
        format::Scripts { started_count: self.scripts.started_count, functions, waiting }
    }

    fn living_scripts(&self) -> impl Iterator<Item = &Script> {
        self.scripts.slots.iter().filter(|script| script.ticket != Ticket::default())
    }

    fn plan_of(&self, call: &Call) -> &'a FramePlan {
        &self.heap.manifest.frames[call.plan as usize]
    }

    /// A relay counts only until it has passed its call on.
    fn saved_calls<'s>(&'s self, script: &'s Script) -> impl Iterator<Item = &'s Call> {
        let is_fresh = script.callers.is_empty() && script.top.point == 0;
        let calls = script.callers.iter().chain([&script.top]);
        calls.filter(move |call| is_fresh || self.plan_of(call).role != Role::Relay)
    }

    /// What a relay starts is not known until it has run, and may turn out to need none.
    fn checkpoint_of(&self, script: &Script) -> u32 {
        let root = self.saved_calls(script).next().map(|call| self.plan_of(call).role);
        if root == Some(Role::Task) { script.checkpoint } else { 0 }
    }

    fn capture_calls(
        &self,
        script: &Script,
        position_of: &mut impl FnMut(u32) -> u32,
    ) -> Vec<format::Call> {
        let mut owners = Owners::default();
        let mut captured = Vec::new();
        for (position, call) in (0..).zip(self.saved_calls(script)) {
            let plan = self.plan_of(call);
            let mut locals: Vec<_> = plan.slots.iter().map(|_| Local::Nothing).collect();
            for held in &plan.held[call.point as usize] {
                let slot = &plan.slots[held.slot as usize];
                if let Standing::OwnArray { .. } = slot.standing {
                    owners.insert(self.table_in(slot, call), (position, held.slot));
                }
                locals[held.slot as usize] = self.capture_local(slot, call, &owners);
            }
            captured.push(format::Call {
                function: position_of(call.plan),
                point: call.point,
                locals,
            });
        }
        captured
    }

    fn capture_local(&self, slot: &Slot, call: &Call, owners: &Owners) -> Local {
        let frame = call.frame as usize;
        match &slot.standing {
            Standing::Site | Standing::Leaf => Local::Nothing,
            Standing::Data { schema, dimensions } => {
                let parts: Vec<_> = slot
                    .table
                    .and_next(schema.width())
                    .map(|table| Part::Element(table, frame))
                    .collect();
                let values = Values::Data(vec![(1, self.heap.read(schema, &parts))]);
                Local::Array {
                    is_fixed: !dimensions.is_empty(),
                    inner_dimensions: self.inner_dimensions(dimensions, call),
                    values,
                }
            }
            Standing::Object => {
                // It may have been destroyed during the wait.
                let object = self.heap.memory.int(slot.table, frame) as u32;
                let number = if self.heap.exists(object as usize) { object } else { 0 };
                Local::Value(Values::Object(vec![(1, number)]))
            }
            Standing::OwnArray { dimensions, .. } => match self.table_in(slot, call) {
                TableId(0) => Local::Nothing,
                table => Local::Array {
                    is_fixed: self.heap.memory.is_fixed(table),
                    inner_dimensions: self.inner_dimensions(dimensions, call),
                    values: self.heap.capture_table(table),
                },
            },
            Standing::GivenArray { .. } => self.capture_given(self.table_in(slot, call), owners),
            _ => Local::Value(self.heap.capture_elements(slot.table, frame..frame + 1)),
        }
    }

    fn capture_given(&self, table: TableId, owners: &Owners) -> Local {
        if let Some(&(call, local)) = owners.get(&table) {
            return Local::Borrowed { call, local };
        }
        let global = self.heap.manifest.keys.variables.iter().find(|global| global.table == table);
        global.map_or(Local::Nothing, |global| Local::Global(global.key.clone()))
    }

    fn table_in(&self, slot: &Slot, call: &Call) -> TableId {
        TableId(self.heap.memory.int(slot.table, call.frame as usize) as u32)
    }

    fn inner_dimensions(&self, dimensions: &[Extent], call: &Call) -> Vec<u32> {
        dimensions.iter().skip(1).map(|extent| self.extent_in(*extent, call) as u32).collect()
    }

    fn extent_in(&self, extent: Extent, call: &Call) -> i32 {
        match extent {
            Extent::Slot(position) => self
                .heap
                .memory
                .int(self.plan_of(call).slots[position as usize].table, call.frame as usize),
            _ => self.heap.global_extent(extent),
        }
    }
}

fn describe(plan: &FramePlan) -> format::Function {
    let names = plan.slots.iter().map(|slot| slot.name.clone()).collect();
    format::Function {
        key: plan.key.clone(),
        parameters: plan.parameters.iter().copied().map(Some).collect(),
        identity: Identity::Outline { names, waits: plan.waits.clone() },
    }
}
