//! The globals that a save leaves out: those that are `unsaved`, and those that are `stored`.

use std::time::Duration;

use gpl_abi::data::{Datum, Fitter};
use gpl_abi::fault::Fault;
use gpl_abi::keys::{Keeping, Variable};
use gpl_abi::manifest::SiteId;
use gpl_abi::memory::TableId;

use super::World;
use crate::save::{json, keys};

/// Looking for changes takes time in step with the size of the values, so it is not done in every tick.
const CHECK_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(crate) struct StoredGlobals {
    /// Each with the value that it had when it was last loaded or stored.
    known: Vec<(TableId, Datum, SiteId)>,
    last_check: Option<Duration>,
}

impl<'a> World<'a> {
    fn stored_name(&self, holder: TableId) -> &'a str {
        let variable =
            self.manifest.keys.variables.iter().find(|variable| variable.table == holder);
        &variable.expect("it is a global").key.name
    }

    pub(crate) fn load_stored(&mut self, holder: TableId, site: SiteId) {
        let opened = self.session.storage.open();
        self.or_report(opened, site);
        let name = self.stored_name(holder);
        if let Some(text) = self.session.storage.get(name) {
            let old = json::from_text(text, &self.manifest.holders[&holder]);
            if !old.is_some_and(|old| self.take_global(holder, &old)) {
                let problem = format!(
                    "the value that is stored as `{name}` is of another type, and is not used"
                );
                self.report(site, Fault::Storage(problem));
            }
        }
        self.story.stored.known.push((holder, self.story.heap.read_holder(holder, 0), site));
    }

    /// Returns whether the value fits. It holds no object.
    fn take_global(&mut self, holder: TableId, old: &Datum) -> bool {
        let fitter = Fitter { closures: &self.manifest.closures, object: &|_| 0 };
        let fresh = self.story.heap.read_holder(holder, 0);
        let value = fitter.fit(old, &self.manifest.holders[&holder], Some(&fresh));
        value.map(|value| self.story.heap.write_holder(holder, 0, &value)).is_some()
    }

    /// Stores those that have changed.
    #[inline]
    pub(crate) fn store_globals(&mut self, is_urgent: bool) {
        if self.story.stored.known.is_empty() {
            return;
        }
        let now = self.session.host.now();
        if is_urgent || self.story.stored.last_check.is_none_or(|last| now - last >= CHECK_INTERVAL)
        {
            self.story.stored.last_check = Some(now);
            (0..self.story.stored.known.len()).for_each(|position| self.store_global(position));
        }
    }

    fn store_global(&mut self, position: usize) {
        let &(holder, ref known, site) = &self.story.stored.known[position];
        let value = self.story.heap.read_holder(holder, 0);
        if value != *known {
            let name = self.stored_name(holder);
            let stored = self.session.storage.set(name, Some(&json::to_text(&value)), site);
            self.or_report(stored, site);
            self.story.stored.known[position].1 = value;
        }
    }

    /// Carries them over from the world that this one takes the place of. That world's objects are not
    /// this one's, so a value that holds any starts afresh.
    pub(crate) fn take_unsaved(&mut self, old: &World) {
        let unsaved = |variables: &[Variable]| {
            let unsaved = variables.iter().filter(|variable| variable.keeping != Keeping::Saved);
            unsaved.map(|variable| (variable.key.clone(), variable.table)).collect::<Vec<_>>()
        };
        let [then, now] =
            [old.manifest, self.manifest].map(|manifest| unsaved(&manifest.keys.variables));
        let positions = keys::pair(then.iter().map(|(key, _)| key), now.iter().map(|(key, _)| key));
        for ((_, holder), position) in then.iter().zip(positions) {
            let value = old.story.heap.read_holder(*holder, 0);
            if let Some(position) =
                position.filter(|_| !value.any(&mut |part| matches!(part, Datum::Object(1..))))
            {
                self.take_global(now[position].1, &value);
            }
        }
    }
}
