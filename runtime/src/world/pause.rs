//! Pausing. Time stands still for the story, and its blocks hear nothing of what the player does meanwhile.

use gpl_abi::input::{Event, Key};

use super::World;

impl World<'_> {
    pub(crate) fn set_paused(&mut self, is_wanted: bool) {
        if std::mem::replace(&mut self.story.is_paused, is_wanted) != is_wanted {
            self.session.sound.hold(is_wanted);
            // The key that has begun or ended the pause is not news on the other side of it.
            self.session.controls.end_tick();
        }
    }

    /// Whether the blocks for an input's event are to run. They hear of a key's release just if they have
    /// heard of its press, so that no key seems to stick and none seems to come from nowhere.
    pub(crate) fn hears(&mut self, event: Event) -> bool {
        let (unheard, is_paused) = (&mut self.session.unheard_keys, self.story.is_paused);
        let is_heard = |key: Key| !unheard.contains(&key);
        match event {
            Event::Down(key) if is_paused => {
                unheard.push(key);
                false
            }
            Event::Up(key) => {
                let was_heard = is_heard(key);
                unheard.retain(|own| *own != key);
                was_heard
            }
            Event::Key(key) => !is_paused && is_heard(key),
            _ => !is_paused,
        }
    }
}
