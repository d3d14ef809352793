//! Reports the errors of a running game, and chooses the values that it goes on with.

use gpl_abi::fault::Fault;
use gpl_abi::manifest::SiteId;

use super::{Ending, World};

impl World<'_> {
    #[cold]
    pub fn report(&mut self, site: SiteId, fault: Fault) {
        self.session.console.report(site, fault);
    }

    /// Reports an error that ends the game.
    pub(crate) fn fail(&mut self, site: SiteId, fault: Fault) {
        self.report(site, fault);
        self.set_ending(Some(Ending::Fault));
    }

    /// Reports a failure, and gives the type's zero for it.
    #[inline(always)]
    pub(crate) fn or_report<T: Default>(&mut self, outcome: Result<T, Fault>, site: SiteId) -> T {
        outcome.map_err(|fault| self.report(site, fault)).unwrap_or_default()
    }

    /// Returns the object that a reference leads to. If there is none, it reports that and returns 0.
    pub fn dereference(&mut self, reference: u64, site: SiteId) -> usize {
        let object = self.story.heap.resolve(reference);
        if object == 0 {
            self.report_none(site);
        }
        object
    }

    /// A declared object if it has not been destroyed, or else 0. Object 0 itself comes from a bad
    /// index, which has been reported already.
    pub fn check_alive(&mut self, object: usize, site: SiteId) -> usize {
        if object != 0 && !self.story.heap.exists(object) {
            self.report_none(site);
            return 0;
        }
        object
    }

    pub(crate) fn report_none(&mut self, site: SiteId) {
        self.report(site, Fault::NoObject);
        self.story.heap.clear_no_object();
    }

    /// Reports an index outside its array, and returns the one to use. The classic format means the
    /// gpl course's exact behaviour, which is to use element 0.
    pub fn replace_bad_index(&mut self, index: i32, length: i32, spare: i32, site: SiteId) -> i32 {
        self.report(site, Fault::BadIndex { index, length });
        self.story.heap.spare_index(if self.session.console.is_classic() && length > 0 {
            0
        } else {
            spare
        })
    }
}
