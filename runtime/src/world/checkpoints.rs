//! Keeps the game as it was before each running script began.
//!
//! An update may change a script so much that it cannot go on. Ending it would leave its puzzle half
//! done, so a save holds these too, and the restore then goes back to one of them.

use rustc_hash::FxHashSet;

use super::World;
use crate::save::format::{Checkpoint, State};

/// Beyond so many, a new script shares the latest, and so goes back further than it would have to.
const MAX_KEPT: usize = 8;

/// When the player has set so many other scripts going meanwhile, a script is in the background. Going
/// back would lose more than it saves, so it starts again.
const MAX_AGE: u32 = 30;

/// How many values may be copied for each tick of play, and how many in advance. So a game that is both
/// large and busy shares its checkpoints, and is not slowed by them.
const VALUES_PER_TICK: u64 = 10_000;
const VALUES_IN_ADVANCE: u64 = 1_000_000;

#[derive(Default)]
pub(crate) struct Checkpoints {
    /// Only a game that can be saved keeps checkpoints.
    pub are_kept: bool,
    /// The oldest first.
    pub kept: Vec<Kept>,
    /// The one for the scripts that begin before this tick is over, or 0.
    current: u32,
    last_number: u32,
    /// The values that have been copied so far.
    cost: u64,
    /// The tick from which they are counted.
    first_tick: u64,
}

pub(crate) struct Kept {
    pub checkpoint: Checkpoint,
    /// Whether its untouched values have been worked out, which is left until it is saved.
    pub is_marked: bool,
}

impl Checkpoints {
    pub fn new(are_kept: bool, saved: Vec<Checkpoint>, ticks: u64) -> Checkpoints {
        let last_number = saved.iter().map(|checkpoint| checkpoint.number).max().unwrap_or(0);
        let kept =
            saved.into_iter().map(|checkpoint| Kept { checkpoint, is_marked: true }).collect();
        Checkpoints { are_kept, kept, last_number, first_tick: ticks, ..Checkpoints::default() }
    }

    /// The scripts that `initialization` starts go back to a new game.
    pub fn begin_new_game(&mut self) {
        self.add(None);
    }

    pub fn end_tick(&mut self) {
        self.current = 0;
    }

    /// Notes that a click or a key has started a script.
    pub fn grow_older(&mut self) {
        self.kept.retain(|kept| kept.checkpoint.age < MAX_AGE);
        self.kept.iter_mut().for_each(|kept| kept.checkpoint.age += 1);
    }

    fn add(&mut self, state: Option<State>) {
        self.last_number = self.last_number.wrapping_add(1);
        self.current = self.last_number;
        let checkpoint = Checkpoint { number: self.current, age: 0, state };
        self.kept.push(Kept { checkpoint, is_marked: false });
    }
}

impl World<'_> {
    /// The number of a checkpoint from no later than now, or 0 if there is none.
    pub(crate) fn current_checkpoint(&mut self) -> u32 {
        if self.story.checkpoints.current == 0 {
            self.take_checkpoint();
        }
        self.story.checkpoints.current
    }

    pub(crate) fn take_checkpoint(&mut self) {
        let checkpoints = &mut self.story.checkpoints;
        checkpoints.current = checkpoints.kept.last().map_or(0, |latest| latest.checkpoint.number);
        let allowance = (self.story.ticks - checkpoints.first_tick) * VALUES_PER_TICK;
        if checkpoints.cost > allowance + VALUES_IN_ADVANCE {
            return;
        }
        let values = self.story.heap.memory.element_count() + self.story.made_images.pixel_count;
        checkpoints.cost = checkpoints.cost.max(allowance) + values as u64;
        self.drop_unused_checkpoints(MAX_KEPT - 1);
        if self.story.checkpoints.kept.len() < MAX_KEPT {
            let state = self.capture();
            self.story.checkpoints.add(Some(state));
        }
    }

    /// Going back to one brings back the scripts that were running then, so theirs are kept too, as long
    /// as there are no more than `room` in all.
    pub(crate) fn drop_unused_checkpoints(&mut self, room: usize) {
        let mut wanted = self.story.scripts.checkpoints_in_use(&self.story.heap);
        if self.story.scripts.has_fresh() {
            wanted.insert(self.story.checkpoints.current);
        }
        let kept = &mut self.story.checkpoints.kept;
        let mut count = kept.iter().filter(|kept| wanted.contains(&kept.checkpoint.number)).count();
        let mut behind = FxHashSet::default();
        for Kept { checkpoint, .. } in kept.iter().rev() {
            if count < room
                && behind.contains(&checkpoint.number)
                && wanted.insert(checkpoint.number)
            {
                count += 1;
            }
            if let Some(state) =
                checkpoint.state.as_ref().filter(|_| wanted.contains(&checkpoint.number))
            {
                behind.extend(state.scripts.waiting.iter().map(|script| script.checkpoint));
            }
        }
        kept.retain(|kept| wanted.contains(&kept.checkpoint.number));
    }
}
