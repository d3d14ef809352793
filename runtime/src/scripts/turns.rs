//! The steps of a script's turn. `world::turns` takes them, since running code needs the whole world.

use gpl_abi::fault::Fault;
use gpl_abi::frame_plan::{FramePlan, Role};
use gpl_abi::limits::{MAX_RECURSION, MAX_WAITING_CALLS};
use gpl_abi::manifest::Manifest;

use super::frames::Call;
use super::{Scripts, Ticket};
use crate::objects::Heap;

impl Scripts {
    /// Takes the scripts that wake in this tick, in order. The list should come back to `reuse`.
    #[inline]
    pub fn wake(&mut self, tick: u64) -> Vec<Ticket> {
        let mut due = std::mem::take(&mut self.due);
        self.queue.wake(tick, &mut due);
        due
    }

    /// Keeps the list from `wake`, so that the next tick does not allocate one.
    #[inline]
    pub fn reuse(&mut self, due: Vec<Ticket>) {
        self.due = due;
    }

    /// Takes the next script that has not had a turn yet. When there is none, no script is running.
    #[inline]
    pub fn next_fresh(&mut self) -> Option<Ticket> {
        let next = self.queue.fresh.pop_front();
        if next.is_none() {
            self.running = None;
        }
        next
    }

    /// Returns the plan of the function that a script is in.
    pub fn plan_of<'a>(&self, ticket: Ticket, manifest: &'a Manifest) -> &'a FramePlan {
        &manifest.frames[self.slots[ticket.slot()].top.plan as usize]
    }

    /// Whether a script that is about to have its first turn could be left half done by an update.
    pub fn may_need_checkpoint(&self, ticket: Ticket, manifest: &Manifest) -> bool {
        let plan = self.plan_of(ticket, manifest);
        !plan.waits.is_empty()
            && matches!(plan.role, Role::Task | Role::Relay)
            && self.next_call(ticket).is_some()
    }

    pub fn set_checkpoint(&mut self, ticket: Ticket, number: u32) {
        self.slots[ticket.slot()].checkpoint = number;
    }

    #[inline]
    pub fn begin_turn(&mut self, ticket: Ticket) {
        self.running = Some(ticket.slot());
    }

    /// Returns the call that a script goes on with, or `None` if the script has ended.
    #[inline]
    pub fn next_call(&self, ticket: Ticket) -> Option<Call> {
        let script = &self.slots[ticket.slot()];
        (script.ticket == ticket).then_some(script.top)
    }

    /// Sets where the innermost call of a script goes on.
    #[inline]
    pub fn set_point(&mut self, slot: usize, point: i32) {
        self.slots[slot].top.point = point;
    }

    /// Ends the turn of a script that will not wake again.
    #[inline]
    pub fn end_last_turn(&mut self) {
        self.is_stopping = false;
    }

    /// Ends a turn at a wait. A script that has stopped itself ends here.
    #[inline]
    pub fn put_to_sleep(&mut self, ticket: Ticket, now: u64, heap: &mut Heap) {
        let ticks = self.sleep.take().unwrap_or(1);
        match std::mem::take(&mut self.is_stopping) {
            true => self.end(ticket.slot(), heap),
            false => self.queue.sleep(ticket, now, ticks),
        }
    }

    /// Goes into the call whose frame has just been pushed, and returns a fault if that passes a limit.
    pub fn enter_call(&mut self, slot: usize) -> Result<(), Fault> {
        let callee = self.callee.take().expect("the function has pushed a frame");
        let script = &mut self.slots[slot];
        // Most scripts never go deeper than one call, and there may be very many.
        script.callers.reserve_exact(usize::from(script.callers.is_empty()));
        script.callers.push(std::mem::replace(&mut script.top, callee));
        if script.callers.len() > MAX_RECURSION {
            Err(Fault::TooDeep)
        } else if self.frames.in_use > MAX_WAITING_CALLS {
            Err(Fault::TooManyWaitingCalls)
        } else {
            Ok(())
        }
    }

    /// Goes back to the caller of the innermost call, or ends the script if there is none.
    pub fn return_from_call(&mut self, slot: usize, heap: &mut Heap) {
        let script = &mut self.slots[slot];
        match script.callers.pop() {
            Some(caller) => {
                let finished = std::mem::replace(&mut script.top, caller);
                self.frames.close(finished, heap.manifest, &mut heap.memory);
            }
            None => self.end(slot, heap),
        }
    }
}
