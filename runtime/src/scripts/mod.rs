//! Scripts: code that can wait, and goes on later.
//!
//! A script is plain data, a stack of [`Call`]s. The compiler has turned each function that waits into
//! a function that takes a frame and a resume point, runs up to its next wait, and returns one of:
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
mod turns;
mod waits;

use gpl_abi::limits::MAX_SCRIPTS;
use gpl_abi::manifest::Manifest;
use rustc_hash::FxHashMap;

use crate::objects::Heap;
use frames::{Call, Frames};
use queue::Queue;

pub(crate) use queue::Ticket;
pub(crate) use restored::{Losses, Occasion};

/// So many stopped scripts are always allowed to linger in the queue.
const MIN_PURGE: usize = 1024;

struct Script {
    /// The default one if this slot is free.
    ticket: Ticket,
    /// The call that runs next.
    top: Call,
    /// The calls that wait for the innermost one to return, with the outermost first.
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
    /// A script is listed here only once its handle has been asked for.
    handles: FxHashMap<i32, Ticket>,
    /// Whose turn it is, or last was.
    running: Option<usize>,
    newest: Ticket,
    /// The next frame that is pushed is the first of a new script.
    is_starting: bool,
    /// What the running function has asked for: a call, a sleep longer than one tick, or its own end.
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

    /// Returns the handle of the script that was started last, or 0 if it could not be started.
    pub fn newest_handle(&mut self) -> i32 {
        if self.newest == Ticket::default() || self.slots[self.newest.slot()].ticket != self.newest
        {
            return 0;
        }
        self.handle_of(self.newest)
    }

    /// Returns the handle of the script whose turn it is, or 0.
    pub fn own_handle(&mut self) -> i32 {
        self.running.map_or(0, |slot| self.handle_of(self.slots[slot].ticket))
    }

    /// Returns the plan and the frame of the function that the running script began with.
    pub fn outermost_call(&self) -> Option<(u32, usize)> {
        let script = &self.slots[self.running?];
        let call = script.callers.first().unwrap_or(&script.top);
        Some((call.plan, call.frame as usize))
    }

    fn handle_of(&mut self, ticket: Ticket) -> i32 {
        self.slots[ticket.slot()].has_handle = true;
        self.handles.insert(ticket.handle(), ticket);
        ticket.handle()
    }

    /// Whether any script has yet to have its first turn.
    pub fn has_fresh(&self) -> bool {
        !self.queue.fresh.is_empty()
    }

    /// Returns how many scripts have ever been started.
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

    /// Returns whether there is room for another script. If so, the caller pushes its first frame next.
    pub fn prepare_to_start(&mut self) -> bool {
        self.newest = Ticket::default();
        self.is_starting = self.count() < MAX_SCRIPTS;
        self.is_starting
    }

    /// Opens a frame for a call, and returns it for the caller to put the arguments into.
    pub fn push_frame(&mut self, plan: usize, heap: &mut Heap) -> usize {
        let call = self.frames.open(plan, heap.manifest, &mut heap.memory);
        match std::mem::take(&mut self.is_starting) {
            true => self.start(call, heap.scenes.current),
            false => self.callee = Some(call),
        }
        call.frame as usize
    }

    /// Stops the script with a handle. One that stops itself runs on until it next waits.
    pub fn stop(&mut self, handle: i32, heap: &mut Heap) {
        match self.handles.remove(&handle).map(Ticket::slot) {
            Some(slot) if Some(slot) == self.running => self.is_stopping = true,
            Some(slot) => self.stop_slot(slot, heap),
            None => {}
        }
    }

    /// Stops all the scripts that were started in a scene, except the one that is running.
    pub fn stop_those_of(&mut self, scene: u32, heap: &mut Heap) {
        for slot in 0..self.slots.len() {
            let script = &self.slots[slot];
            if script.scene == scene
                && script.ticket != Ticket::default()
                && Some(slot) != self.running
            {
                self.stop_slot(slot, heap);
            }
        }
    }

    /// Ends every script, and empties the queue.
    pub fn end_all(&mut self, heap: &mut Heap) {
        for slot in 0..self.slots.len() {
            if self.slots[slot].ticket != Ticket::default() {
                self.end(slot, heap);
            }
        }
        self.queue = Queue::default();
        self.newest = Ticket::default();
    }

    fn stop_slot(&mut self, slot: usize, heap: &mut Heap) {
        self.end(slot, heap);
        self.stopped_since_purge += 1;
        if self.stopped_since_purge > self.count() + MIN_PURGE {
            self.queue.purge(|ticket| self.slots[ticket.slot()].ticket == *ticket);
            self.stopped_since_purge = 0;
        }
    }

    /// Closes all the frames of the script in a slot, and frees the slot.
    pub fn end(&mut self, slot: usize, heap: &mut Heap) {
        let script = &mut self.slots[slot];
        for call in std::mem::take(&mut script.callers).into_iter().chain([script.top]) {
            self.frames.close(call, heap.manifest, &mut heap.memory);
        }
        let ticket = std::mem::take(&mut script.ticket);
        if script.has_handle {
            self.handles.remove(&ticket.handle());
        }
        self.free_slots.push(slot);
    }
}
