//! Finds the `event` that answers one object's use on another, or a notification.

use gpl_abi::manifest::{Cause, Occasion, SiteId};
use gpl_abi::value::Value;
use rustc_hash::FxHashMap;

use super::World;

/// For each `event`, the position of its function in the manifest's frames.
pub type Handlers = FxHashMap<Occasion, u32>;

const DEFAULT: u32 = 0;

impl World<'_> {
    /// Starts the handler for `verb -> target`, and returns whether there is one.
    pub(crate) fn trigger(&mut self, verb: usize, target: usize, site: SiteId) -> bool {
        let verbs = self.declarations(verb).map(Cause::Verb);
        let targets = self.declarations(target);
        let scene = self.story.heap.scenes.current;
        let any_verb = || [Cause::Verb(DEFAULT)].into_iter();
        let handler = (self.search(scene, targets.clone(), verbs.clone()))
            .or_else(|| self.search(scene, targets, any_verb()))
            .or_else(|| {
                verbs
                    .chain(any_verb())
                    .find_map(|verb| self.search(scene, [DEFAULT], [verb].into_iter()))
            });
        self.start_handler(handler, verb, target, site)
    }

    /// Starts the handler for a notification, and returns whether there is one. With target 0 the
    /// notification is to no object, as `enter` is.
    pub(crate) fn notify(
        &mut self,
        notification: i32,
        target: usize,
        scene: u32,
        site: SiteId,
    ) -> bool {
        let targets = self.declarations(target).chain((target == 0).then_some(DEFAULT));
        let handler = self.search(scene, targets, [Cause::Notification(notification)].into_iter());
        self.start_handler(handler, 0, target, site)
    }

    /// A spawned object has no declaration, and so no handlers of its own.
    fn declarations(&self, object: usize) -> impl Iterator<Item = u32> + Clone {
        self.story
            .heap
            .chain(object)
            .map(|link| self.story.heap.declaration_of(link))
            .filter(|declaration| *declaration != 0)
    }

    /// The target counts for most, then the scope, then the cause.
    fn search(
        &self,
        scene: u32,
        targets: impl IntoIterator<Item = u32>,
        causes: impl Iterator<Item = Cause> + Clone,
    ) -> Option<u32> {
        let mut scopes = targets.into_iter().flat_map(|target| [(target, scene), (target, 0)]);
        scopes.find_map(|(target, scene)| {
            causes.clone().find_map(|cause| {
                self.assets.handlers.get(&Occasion { scene, cause, target }).copied()
            })
        })
    }

    fn start_handler(
        &mut self,
        handler: Option<u32>,
        verb: usize,
        target: usize,
        site: SiteId,
    ) -> bool {
        let Some(plan) = handler else { return false };
        if self.start_script(site) {
            let frame = self.story.scripts.push_frame(plan as usize, &mut self.story.heap);
            let plan = &self.manifest.frames[plan as usize];
            for (position, object) in plan.parameters.iter().zip([verb, target]) {
                let table = plan.slots[*position as usize].table;
                self.story.heap.memory.set(
                    table,
                    frame,
                    Value::Reference(self.story.heap.refer(object)),
                );
            }
        }
        true
    }
}
