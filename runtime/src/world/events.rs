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
        let handler = self.handlers_of_use(verb, target).next();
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
        let handler = self.handlers_of_notification(notification, target, scene).next();
        self.start_handler(handler, 0, target, site)
    }

    /// Starts the handler that would have been found but for the one that is running, and returns whether there is one.
    pub(crate) fn pass_on(&mut self, site: SiteId) -> bool {
        let Some((own, frame)) = self.story.scripts.outermost_call() else { return false };
        let Some((occasion, _)) = self.manifest.handlers.iter().find(|(_, plan)| *plan == own)
        else {
            return false;
        };
        let (plan, heap) = (&self.manifest.frames[own as usize], &self.story.heap);
        let [verb, target] = [0, 1].map(|parameter| {
            let table = plan.slots[plan.parameters[parameter] as usize].table;
            heap.resolve(heap.memory.table::<u64>(table)[frame])
        });
        let all: Vec<_> = match occasion.cause {
            Cause::Verb(_) => self.handlers_of_use(verb, target).collect(),
            Cause::Notification(value) => {
                self.handlers_of_notification(value, target, heap.scenes.current).collect()
            }
        };
        let next = all.into_iter().skip_while(|plan| *plan != own).nth(1);
        self.start_handler(next, verb, target, site)
    }

    /// They come in the order of search.
    fn handlers_of_use(&self, verb: usize, target: usize) -> impl Iterator<Item = u32> {
        let (verbs, targets) =
            (self.declarations(verb).map(Cause::Verb), self.declarations(target));
        let scene = self.story.heap.scenes.current;
        let any_verb = [Cause::Verb(DEFAULT)].into_iter();
        let for_any_target = verbs
            .clone()
            .chain(any_verb.clone())
            .flat_map(move |verb| self.search(scene, [DEFAULT], [verb].into_iter()));
        self.search(scene, targets.clone(), verbs)
            .chain(self.search(scene, targets, any_verb))
            .chain(for_any_target)
    }

    fn handlers_of_notification(
        &self,
        notification: i32,
        target: usize,
        scene: u32,
    ) -> impl Iterator<Item = u32> {
        let targets = self.declarations(target).chain((target == 0).then_some(DEFAULT));
        self.search(scene, targets, [Cause::Notification(notification)].into_iter())
    }

    /// A spawned object has no declaration, and so no handlers of its own.
    pub(crate) fn declarations(&self, object: usize) -> impl Iterator<Item = u32> + Clone {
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
    ) -> impl Iterator<Item = u32> {
        let scopes = (scene != 0).then_some(scene).into_iter().chain([0]);
        let places = targets
            .into_iter()
            .flat_map(move |target| scopes.clone().map(move |scene| (target, scene)));
        let occasions = places.flat_map(move |(target, scene)| {
            causes.clone().map(move |cause| Occasion { scene, cause, target })
        });
        occasions.filter_map(|occasion| self.assets.handlers.get(&occasion).copied())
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
