//! Gives the scripts and the `on draw` blocks their turns.

use gpl_abi::fault::Fault;
use gpl_abi::input::Event;
use gpl_abi::limits::MAX_STARTS_IN_A_TICK;
use gpl_abi::manifest::{FunctionId, SiteId};

use super::{Story, World};
use crate::scripts::Ticket;

/// A program's functions, interpreted or native. All methods return early when the game is ending.
pub trait Code {
    /// Runs a function that has no parameter.
    fn run(&mut self, world: &mut World, function: FunctionId);

    /// Runs a function that waits, from a resume point up to the next. `scripts` explains the result.
    fn resume(&mut self, world: &mut World, function: FunctionId, frame: i32, point: i32) -> i32;

    /// Runs each object's animation block, in the order as it is now.
    fn animate(&mut self, world: &mut World);
}

impl World<'_> {
    /// Returns whether there is room for another script. If so, the caller pushes its first frame next.
    pub(crate) fn start_script(&mut self, site: SiteId) -> bool {
        let has_room = self.story.scripts.prepare_to_start();
        if !has_room {
            self.report(site, Fault::TooManyScripts);
        }
        has_room
    }

    /// They see the sizes that the frame will show. Each begins with a fresh pen, so that no module has
    /// to know what another has left in it.
    pub(crate) fn run_draw_blocks(&mut self, code: &mut impl Code) {
        for block in self.manifest.events.get(&Event::Draw).into_iter().flatten() {
            if self.ending().is_none() {
                self.measure();
                self.story.sketch.renew_pen();
                code.run(self, *block);
            }
        }
    }

    /// Gives a turn to each script that wakes in this tick, and then to the new ones.
    pub(crate) fn run_due_scripts(&mut self, code: &mut impl Code) {
        let due = self.story.scripts.wake(self.story.ticks);
        due.iter().for_each(|ticket| self.take_turn(*ticket, code));
        self.story.scripts.reuse(due);
        self.run_fresh_scripts(code);
    }

    /// Gives each new script its first turn, including those that are started meanwhile.
    pub(crate) fn run_fresh_scripts(&mut self, code: &mut impl Code) {
        let mut count = 0;
        while let Some(ticket) = self.story.scripts.next_fresh() {
            count += 1;
            if count == MAX_STARTS_IN_A_TICK + 1 {
                self.fail_in(ticket, Fault::Restless);
            }
            if self.story.checkpoints.are_kept {
                self.give_checkpoint(ticket);
            }
            self.take_turn(ticket, code);
        }
    }

    #[inline]
    fn take_turn(&mut self, ticket: Ticket, code: &mut impl Code) {
        let slot = ticket.slot();
        self.story.scripts.begin_turn(ticket);
        while let Some(call) = self.story.scripts.next_call(ticket)
            && self.ending().is_none()
        {
            let next = code.resume(self, call.function, call.frame as i32, call.point);
            let Story { scripts, heap, ticks, ending, .. } = &mut self.story;
            scripts.set_point(slot, next.abs());
            match next {
                // The call has been abandoned, so its callers must not go on in a save.
                0 if ending.is_some() => scripts.end(slot, heap),
                0 => scripts.return_from_call(slot, heap),
                1.. => scripts.enter_call(slot).unwrap_or_else(|fault| self.fail_in(ticket, fault)),
                _ => return scripts.put_to_sleep(ticket, *ticks, heap),
            }
        }
        self.story.scripts.end_last_turn();
    }

    /// Ends the game with a fault that is blamed on the function that a script is in.
    #[cold]
    fn fail_in(&mut self, ticket: Ticket, fault: Fault) {
        self.fail(self.story.scripts.plan_of(ticket, self.manifest).site, fault);
    }

    #[cold]
    fn give_checkpoint(&mut self, ticket: Ticket) {
        if self.story.scripts.may_need_checkpoint(ticket, self.manifest) && self.ending().is_none()
        {
            let number = self.current_checkpoint();
            self.story.scripts.set_checkpoint(ticket, number);
        }
    }
}
