//! Scripts: code that can wait, and goes on later.
//!
//! A script is plain data, a stack of [`Call`]s. The compiler has turned each function that waits into
//! a block that takes a frame and a resume point, runs up to its next wait, and returns one of:
//!
//! | Result | Meaning |
//! |---|---|
//! | 0 | The function has returned. |
//! | `point` | It has pushed the frame of another, and goes on at `point` when that returns. |
//! | `-point` | It sleeps, and goes on at `point` when it wakes. |

mod captured;
mod frames;
mod matching;
mod queue;
mod restored;
mod waits;

use rustc_hash::FxHashMap;

use crate::fault::Fault;
use crate::game::Code;
use crate::limits::{MAX_RECURSION, MAX_SCRIPTS, MAX_STARTS_IN_A_TICK, MAX_WAITING_CALLS};
use crate::manifest::{Manifest, SiteId};
use crate::world::World;
use frames::{Call, Frames};
use queue::{Queue, Ticket};
pub(crate) use restored::{Losses, Occasion};

/// So many stopped scripts are always allowed to linger in the queue.
const MIN_PURGE: usize = 1024;

struct Script {
    /// The default one if this slot is free.
    ticket: Ticket,
    /// The call that runs next.
    top: Call,
    /// Those that wait for it to return, the outermost first.
    callers: Vec<Call>,
    scene: u32,
    has_handle: bool,
    /// The number of the checkpoint from before it began, or 0.
    checkpoint: u32,
}

#[derive(Default)]
pub struct Scripts {
    slots: Vec<Script>,
    free_slots: Vec<usize>,
    frames: Frames,
    queue: Queue,
    due: Vec<Ticket>,
    started_count: u64,
    stopped_since_purge: usize,
    /// Only for the scripts whose handles have been asked for.
    handles: FxHashMap<i32, Ticket>,
    /// Whose turn it is, or last was.
    running: Option<usize>,
    newest: Ticket,
    /// The next frame that is pushed is the first of a new script.
    is_starting: bool,
    /// What the running block has asked for: a call, a sleep longer than one tick, or its own end.
    callee: Option<Call>,
    sleep: Option<i32>,
    is_stopping: bool,
}

impl Scripts {
    pub fn new(manifest: &Manifest) -> Scripts {
        Scripts { frames: Frames::new(manifest), ..Scripts::default() }
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.slots.len() - self.free_slots.len()
    }

    pub fn sleep(&mut self, ticks: i32) {
        self.sleep = Some(ticks);
    }

    /// That of the script that was started last, or 0 if it could not be.
    pub fn newest_handle(&mut self) -> i32 {
        if self.newest == Ticket::default() || self.slots[self.newest.slot()].ticket != self.newest
        {
            return 0;
        }
        self.handle_of(self.newest)
    }

    /// That of the script whose turn it is, or 0.
    pub fn own_handle(&mut self) -> i32 {
        self.running.map_or(0, |slot| self.handle_of(self.slots[slot].ticket))
    }

    fn handle_of(&mut self, ticket: Ticket) -> i32 {
        self.slots[ticket.slot()].has_handle = true;
        self.handles.insert(ticket.handle(), ticket);
        ticket.handle()
    }

    /// Whether any has yet to have its first turn.
    pub fn has_fresh(&self) -> bool {
        !self.queue.fresh.is_empty()
    }

    /// How many have ever been started.
    pub fn started_count(&self) -> u64 {
        self.started_count
    }

    pub fn is_running(&self, handle: i32) -> bool {
        self.handles.contains_key(&handle)
    }

    fn start(&mut self, top: Call, scene: u32) {
        self.started_count += 1;
        self.newest = self.add(self.started_count, top, scene);
        self.queue.fresh.push_back(self.newest);
    }

    fn add(&mut self, serial: u64, top: Call, scene: u32) -> Ticket {
        let slot = self.free_slots.pop().unwrap_or(self.slots.len());
        let ticket = Ticket::new(serial, slot);
        let script =
            Script { ticket, top, callers: Vec::new(), scene, has_handle: false, checkpoint: 0 };
        match self.slots.get_mut(slot) {
            Some(free) => *free = script,
            None => self.slots.push(script),
        }
        ticket
    }
}

impl World<'_> {
    /// Returns whether there is room. If so, the caller pushes the script's first frame next.
    pub(crate) fn start_script(&mut self, site: SiteId) -> bool {
        self.scripts.newest = Ticket::default();
        self.scripts.is_starting = self.scripts.count() < MAX_SCRIPTS;
        if !self.scripts.is_starting {
            self.report(site, Fault::TooManyScripts);
        }
        self.scripts.is_starting
    }

    /// Returns the frame, for the caller to put the arguments into.
    pub(crate) fn push_frame(&mut self, plan: usize) -> usize {
        let scripts = &mut self.scripts;
        let call = scripts.frames.open(plan, self.manifest, &mut self.memory);
        match std::mem::take(&mut scripts.is_starting) {
            true => scripts.start(call, self.scenes.current),
            false => scripts.callee = Some(call),
        }
        call.frame as usize
    }

    /// A script that stops itself runs on until it next waits.
    pub(crate) fn stop_script(&mut self, handle: i32) {
        match self.scripts.handles.remove(&handle).map(Ticket::slot) {
            Some(slot) if Some(slot) == self.scripts.running => self.scripts.is_stopping = true,
            Some(slot) => self.stop(slot),
            None => {}
        }
    }

    /// All that were started in the scene, but the one that is running.
    pub(crate) fn stop_scripts_of(&mut self, scene: u32) {
        for slot in 0..self.scripts.slots.len() {
            let script = &self.scripts.slots[slot];
            if script.scene == scene
                && script.ticket != Ticket::default()
                && Some(slot) != self.scripts.running
            {
                self.stop(slot);
            }
        }
    }

    fn stop(&mut self, slot: usize) {
        self.end_script(slot);
        let scripts = &mut self.scripts;
        scripts.stopped_since_purge += 1;
        if scripts.stopped_since_purge > scripts.count() + MIN_PURGE {
            scripts.queue.purge(|ticket| scripts.slots[ticket.slot()].ticket == *ticket);
            scripts.stopped_since_purge = 0;
        }
    }

    fn end_script(&mut self, slot: usize) {
        let Scripts { slots, free_slots, frames, handles, .. } = &mut self.scripts;
        let script = &mut slots[slot];
        for call in std::mem::take(&mut script.callers).into_iter().chain([script.top]) {
            frames.close(call, self.manifest, &mut self.memory);
        }
        let ticket = std::mem::take(&mut script.ticket);
        if script.has_handle {
            handles.remove(&ticket.handle());
        }
        free_slots.push(slot);
    }

    /// Gives a turn to each script that wakes in this tick, and then to the new ones.
    pub(crate) fn run_due_scripts(&mut self, code: &mut impl Code) {
        let mut due = std::mem::take(&mut self.scripts.due);
        self.scripts.queue.wake(self.ticks, &mut due);
        due.iter().for_each(|ticket| self.take_turn(*ticket, code));
        self.scripts.due = due;
        self.run_fresh_scripts(code);
    }

    pub(crate) fn run_fresh_scripts(&mut self, code: &mut impl Code) {
        let mut count = 0;
        while let Some(ticket) = self.scripts.queue.fresh.pop_front() {
            count += 1;
            if count == MAX_STARTS_IN_A_TICK + 1 {
                self.fail(
                    self.manifest.frames[self.scripts.slots[ticket.slot()].top.plan as usize].site,
                    Fault::Restless,
                );
            }
            if self.checkpoints.are_kept {
                self.give_checkpoint(ticket);
            }
            self.take_turn(ticket, code);
        }
        self.scripts.running = None;
    }

    #[inline]
    fn take_turn(&mut self, ticket: Ticket, code: &mut impl Code) {
        let slot = ticket.slot();
        self.scripts.running = Some(slot);
        while self.scripts.slots[slot].ticket == ticket && self.ending().is_none() {
            let Call { block, frame, point, .. } = self.scripts.slots[slot].top;
            let next = code.resume(self, block, frame as i32, point);
            self.scripts.slots[slot].top.point = next.abs();
            match next {
                // It has been abandoned, so its callers must not go on in a save.
                0 if self.ending().is_some() => self.end_script(slot),
                0 => self.return_from_call(slot),
                1.. => self.enter_call(slot),
                _ => return self.put_to_sleep(ticket),
            }
        }
        self.scripts.is_stopping = false;
    }

    #[inline]
    fn put_to_sleep(&mut self, ticket: Ticket) {
        let ticks = self.scripts.sleep.take().unwrap_or(1);
        match std::mem::take(&mut self.scripts.is_stopping) {
            true => self.end_script(ticket.slot()),
            false => self.scripts.queue.sleep(ticket, self.ticks, ticks),
        }
    }

    fn enter_call(&mut self, slot: usize) {
        let callee = self.scripts.callee.take().expect("the block has pushed a frame");
        let script = &mut self.scripts.slots[slot];
        // Most scripts never go deeper than one call, and there may be very many.
        script.callers.reserve_exact(usize::from(script.callers.is_empty()));
        script.callers.push(std::mem::replace(&mut script.top, callee));
        let site = self.manifest.frames[callee.plan as usize].site;
        if script.callers.len() > MAX_RECURSION {
            self.fail(site, Fault::TooDeep);
        } else if self.scripts.frames.in_use > MAX_WAITING_CALLS {
            self.fail(site, Fault::TooManyWaitingCalls);
        }
    }

    fn return_from_call(&mut self, slot: usize) {
        let script = &mut self.scripts.slots[slot];
        match script.callers.pop() {
            Some(caller) => {
                let finished = std::mem::replace(&mut script.top, caller);
                self.scripts.frames.close(finished, self.manifest, &mut self.memory);
            }
            None => self.end_script(slot),
        }
    }
}
